"""A player's own side of a throw whose other numbers are secret, in words."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from proeza.campaign.views.models import CallView, SeatView
from proeza.dice import GivenDice
from proeza.reports.report import Die, Faces, Line, Part, line
from proeza.rules.roller import Roller
from proeza.text import Catalogue, Message, formula

_ = Catalogue(__name__)

_MOST_FACES = 100


def own_lines(call: CallView, seat: SeatView) -> list[Line]:
    """The seat's terms and any arithmetic, or nothing if the viewer has more or less than that."""
    own = call.own_sides
    if own is None or (throw := own.throw_at(seat.seat)) is None:
        return []
    if seat.dice is None:
        return list(throw.own_side(seat.seat, None, own.secret_sides, call.rules))
    roller = Roller([GivenDice(seat.dice.faces)] * throw.seats)
    lines = list(throw.own_side(seat.seat, roller, own.secret_sides, call.rules))
    dice = [Die(*die) for die in zip(seat.dice.faces, seat.dice.sides, strict=True)]
    rest = dice[len(roller.draws) :]
    return [*lines, line(*faces_by_kind(rest))] if rest else lines


def own_total(call: CallView) -> Message | None:
    """The number that goes with the outcome, as in `Damage: 8`."""
    if call.own_sides is None or call.own_sides.total is None:
        return None
    return formula("{label}: {n}", label=call.kind.result_label(), n=call.own_sides.total)


def faces_by_kind(dice: Sequence[Die]) -> Iterator[Part]:
    for sides, alike in groupby(dice[:_MOST_FACES], lambda die: die.sides):
        yield Faces(formula(f"d{sides or 'F'}"), tuple(alike))
    if (more := len(dice) - _MOST_FACES) > 0:
        yield _("and {n} more", n=more)
