"""One seat's dice in words: those that it must roll, and those that it rolled."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TypeAlias

from proeza.campaign.views.call_models import CallView, SeatView
from proeza.dice import GivenDice
from proeza.reports.report import Die, Faces, Line, Part, line
from proeza.rules.game import Game
from proeza.rules.roller import DiceUse, Rolled, Roller
from proeza.rules.trials import DiceToRoll, dice_to_roll
from proeza.text import Catalogue, Message, formula, joined

_ = Catalogue(__name__)

_MOST_FACES = 100
Parts: TypeAlias = tuple[Part | None, ...]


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
    return [*lines, line(*_in_order(rest))] if rest else lines


def own_sum(call: CallView) -> Message | None:
    """What the dice of the viewer's side came to, in a throw against a secret number."""
    own = call.own_sides
    for seat in call.seats:
        if own and seat.dice and (throw := own.throw_at(seat.seat)):
            roller = Roller([GivenDice(seat.dice.faces)] * throw.seats)
            return throw.own_sum(seat.seat, roller, own.secret_sides, call.rules)
    return None


def own_total(call: CallView) -> Message | None:
    """The number that goes with the outcome, as in `Damage: 8`."""
    if call.own_sides is None or call.own_sides.total is None:
        return None
    return formula("{label}: {n}", label=call.kind.result_label(), n=call.own_sides.total)


def _in_order(dice: Sequence[Die]) -> Iterator[Part]:
    for sides, alike in groupby(dice[:_MOST_FACES], lambda die: die.sides):
        yield Faces(formula(f"d{sides or 'F'}"), tuple(alike))
    if (more := len(dice) - _MOST_FACES) > 0:
        yield _("and {n} more", n=more)


def to_roll(call: CallView, seat: SeatView, game: Game) -> Message:
    """As in `Roll 1d10`. Of dice that are among the hidden terms, it names only destiny."""
    fixed = call.kind.info.dice
    rolls = _dice_of(call, seat, game)
    # Where the viewer has no terms, the dice are known only if they never change.
    dice = _as_posted(rolls.sure, rolls) if rolls.sure else [formula(fixed)] if fixed else []
    perhaps = _as_posted(rolls.perhaps, rolls)
    if not (dice or seat.declared):
        return _("Roll your dice")
    dice = dice or [_("your dice")]
    sure = joined([*map(game.bookkeeper.label, seat.declared), *dice], " + ")
    if perhaps:
        return _("Roll {dice}, then {more} if needed", dice=sure, more=joined(perhaps, " + "))
    return _("Roll {dice}", dice=sure)


def _dice_of(call: CallView, seat: SeatView, game: Game) -> DiceToRoll:
    throw = call.own_sides.throw_at(seat.seat) if call.own_sides else call.throw
    if throw is None or (call.kind.info.dice and not game.definition):
        return DiceToRoll([], [])
    place = [each.seat for each in call.seats if each.state != "dropped"].index(seat.seat)
    dice = dice_to_roll(throw, place, call.rules)
    if seat.declared:  # its die may end the throw, and the others are asked for all the same
        return DiceToRoll([*dice.sure, *dice.perhaps][len(seat.declared) :], [])
    return dice


def _as_posted(rolls: Sequence[Rolled], every: DiceToRoll) -> list[Message]:
    """Each group as a player would post it. Any that could be taken for another has its name."""
    groups = Counter[tuple[DiceUse | None, int, bool]]()
    for roll in rolls:
        if roll.use and roll.roll:  # one group, whose explosions are no dice of their own
            dice = roll.roll.groups[0].dice
            groups[roll.use, dice.sides, bool(dice.explosion)] += dice.count
        else:
            groups.update((None, each, False) for each in roll.sides)
    words = []
    for (use, sides, explodes), count in groups.items():
        name = formula(f"{count}d{sides or 'F'}")
        others = (roll for roll in (*every.sure, *every.perhaps) if roll.use != use)
        is_unclear = use and (use.tens or any(sides in roll.sides for roll in others))
        notes = [use.label] if use and is_unclear else []
        notes += [_("again on a {face}", face=sides or 1)] if explodes else []
        words.append(formula("{dice} ({notes})", dice=name, notes=joined(notes)) if notes else name)
    return words


def rolled_parts(call: CallView, seat: SeatView, game: Game, *, short: bool) -> Iterator[Parts]:
    """What a seat rolled: a die from earlier, the die of each thing declared, then the rest."""
    keeper = game.bookkeeper
    if carried := seat.carried:
        die = formula("{die}: {face}", die=keeper.label(carried.what), face=carried.face)
        yield die, keeper.reading(carried.what, carried.face, call.rules)
    if seat.dice is None:
        yield _("faces hidden"), *(() if short else map(keeper.label, seat.declared))
        return
    dice = [Die(*die) for die in zip(seat.dice.faces, seat.dice.sides, strict=True)]
    for what, own in zip(seat.declared, dice, strict=False):
        yield Faces(keeper.label(what), (own,)), keeper.reading(what, own.face, call.rules)
    if rest := dice[len(seat.declared) :]:
        yield tuple(_gathered(rest) if short else _in_order(rest))


def _gathered(dice: Sequence[Die]) -> Iterator[Part]:
    for sides in dict.fromkeys(die.sides for die in dice):
        alike = [die for die in dice if die.sides == sides]
        omitted = max(0, len(alike) - _MOST_FACES)
        yield Faces(formula(f"d{sides or 'F'}"), tuple(alike[:_MOST_FACES]), omitted)
