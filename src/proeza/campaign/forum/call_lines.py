"""A call in as few lines as it can take: one, where one character rolls."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from proeza.campaign.calls.call import BlindThrow
from proeza.campaign.calls.words import ORIGINS, caveats, own_lines, own_total, seat_name
from proeza.campaign.views.models import CallView, SeatView
from proeza.reports.report import Block, Die, Faces, Heading, Line, Part, Verdict, line
from proeza.rules.game import Game
from proeza.rules.trials import DiceToRoll, dice_to_roll
from proeza.text import Catalogue, Message, all_of, formula, joined

_ = Catalogue(__name__)

_MOST_MERGED = 3
_MOST_FACES = 100


def call_lines(
    call: CallView,
    game: Game,
    *,
    terms: bool = True,
    says_roll: bool = False,
    void: Sequence[Part] = (),
) -> list[Block]:
    """Without `terms`, it leaves out the sum, which was posted with the call.

    `void` is what to say of the call's latest void.
    """
    alone = call.kind.info.seating == "solo" and call.kind is not BlindThrow
    stated = [] if call.throw is None else _plain(call.throw.statement(call.rules), notices=True)
    if call.result and call.status != "void":
        # A notice of what the narrator may still decide is not for the players.
        blocks = _plain(call.result.briefly(), notices=not call.result.decisions())
    else:
        shown = list(map(_stressed, stated)) if terms and call.status != "void" else []
        blocks = [*shown, *_seats(call, game, says_roll=says_roll), *_verdict(call)]
    if not terms:
        said = {part for block in stated if isinstance(block, Line) for part in block.parts}
        blocks = [_without(block, said) for block in blocks]
    name = seat_name(call.seats[0])
    lines = [block for block in blocks if not isinstance(block, Line) or block.parts]
    basis = call.basis if terms and call.status != "void" else ""
    after = [*_remarks(call), *void]
    if not alone:
        lead = [line(basis)] if basis and call.status == "waiting" else []
        return [*lead, *lines, *([line(*after)] if after else [])]
    against = _("against {name}", name=call.target.name) if call.target else None
    if len(lines) > _MOST_MERGED or not all(isinstance(block, Line) for block in lines):
        return [line(name, against, basis, *after), *lines]
    parts = (part for block in lines if isinstance(block, Line) for part in block.parts)
    return [line(name, against, basis, *(part for part in parts if part != name), *after)]


def _plain(blocks: Iterable[Block], *, notices: bool) -> list[Block]:
    kept = ("body", "notice") if notices else ("body",)
    return [block for block in blocks if not isinstance(block, Line) or block.role in kept]


def _stressed(block: Block) -> Block:
    """A warning about the terms, which must stand out once it is part of a longer line."""
    if not isinstance(block, Line) or block.role != "notice":
        return block
    return line(*(Verdict(p, "bad") if isinstance(p, Message) else p for p in block.parts))


def _without(block: Block, said: set[Part]) -> Block:
    if not isinstance(block, Line):
        return block
    return Line(tuple(part for part in block.parts if part not in said), block.role)


def _seats(call: CallView, game: Game, *, says_roll: bool) -> Iterator[Line]:
    if len(call.seats) > 1 and not says_roll and all(s.state == "waiting" for s in call.seats):
        yield line(_("To roll: {names}", names=all_of(map(seat_name, call.seats))))
        return
    for seat in call.seats:
        if seat.state == "waiting" and (seat.name or call.kind is not BlindThrow):
            others_rolled = any(other.state == "rolled" for other in call.seats)
            waits = _("still to roll") if others_rolled else None
            yield line(seat_name(seat), waits, to_roll(call, seat, game) if says_roll else None)
        elif seat.state == "absent" and call.status != "void":
            yield line(seat_name(seat), _("did not roll"))
        elif seat.state == "rolled" and call.kind is not BlindThrow:
            name = seat_name(seat)
            own = [p for each in own_lines(call, seat) for p in each.parts]
            said = [part for part in own if part not in (name, Heading(name))]
            yield line(name, *(said or _faces(call, seat, game)))


def _faces(call: CallView, seat: SeatView, game: Game) -> Iterator[Part | None]:
    keeper = game.bookkeeper
    if carried := seat.carried:
        yield formula("{die}: {face}", die=keeper.label(carried.what), face=carried.face)
        yield keeper.reading(carried.what, carried.face, call.rules)
    if seat.dice is None:
        yield _("faces hidden")
        return
    dice = [Die(*die) for die in zip(seat.dice.faces, seat.dice.sides, strict=True)]
    for what, die in zip(seat.declared, dice, strict=False):
        yield Faces(keeper.label(what), (die,))
        yield keeper.reading(what, die.face, call.rules)
    rest = dice[len(seat.declared) :]
    for sides in dict.fromkeys(die.sides for die in rest):
        alike = [die for die in rest if die.sides == sides]
        omitted = max(0, len(alike) - _MOST_FACES)
        yield Faces(formula(f"d{sides or 'F'}"), tuple(alike[:_MOST_FACES]), omitted)


def _verdict(call: CallView) -> Iterator[Line]:
    seating = call.kind.info.seating
    if call.status == "void":
        yield line(Verdict(_("Voided")))
    elif call.verdict:
        # Between two sides, the outcome alone would not say whose it is.
        whose = {"solo": None, "opposed": call.seats[0].name, "group": _("Group")}[seating]
        yield line(whose, call.verdict, own_total(call))
    elif call.status == "unpublished":
        yield line(_("outcome to come"))


def _remarks(call: CallView) -> Iterator[Part]:
    """What a reader must know besides the dice and the outcome."""
    remark = call.result.published()[1] if call.result else call.remark
    if remark and call.status != "void":
        yield call.kind.info.remarks[remark]
    if call.description and call.status == "ruled":
        yield call.description
    if dropped := [seat_name(seat) for seat in call.seats if seat.state == "dropped"]:
        yield _("Left out: {names}", names=all_of(dropped))
    # A forum's own dice are in the thread for all to see. Any others are pointed out.
    origins = dict.fromkeys(seat.origin for seat in call.seats)
    yield from (ORIGINS[origin] for origin in origins if origin and origin != "entered")
    if call.retry_of:
        yield _("another try")
    for caveat in caveats(call):
        yield from caveat.parts


def to_roll(call: CallView, seat: SeatView, game: Game) -> Message:
    """As in `Roll 1d10`. Where the dice are among the hidden terms, it names none."""
    fixed = call.kind.info.dice
    dice, perhaps = ([formula(fixed)], []) if fixed else map(_counted, _dice_of(call, seat))
    if not dice:
        return _("Roll your dice")
    sure = joined([*map(game.bookkeeper.label, seat.declared), *dice], " + ")
    if perhaps:
        return _("Roll {dice}, then {more} if needed", dice=sure, more=joined(perhaps, " + "))
    return _("Roll {dice}", dice=sure)


def _dice_of(call: CallView, seat: SeatView) -> DiceToRoll:
    throw = call.own_sides.throw_at(seat.seat) if call.own_sides else call.throw
    if throw is None:
        return DiceToRoll([], [])
    place = [each.seat for each in call.seats if each.state != "dropped"].index(seat.seat)
    dice = dice_to_roll(throw, place, call.rules)
    if seat.declared:  # its die may end the throw, and the others are asked for all the same
        return DiceToRoll([*dice.sure, *dice.perhaps][len(seat.declared) :], [])
    return dice


def _counted(sides: Sequence[int]) -> list[Message]:
    return [formula(f"{count}d{each or 'F'}") for each, count in Counter(sides).items()]
