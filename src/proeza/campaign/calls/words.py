"""A call in words. It reads only the view, so it can tell nothing that the viewer may not see."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from proeza.campaign.calls.call import BlindThrow
from proeza.campaign.log import events as e
from proeza.campaign.views.models import CallView, SeatView
from proeza.dice import GivenDice
from proeza.reports.report import (
    Block,
    Die,
    Faces,
    Line,
    Part,
    Report,
    Verbatim,
    Verdict,
    line,
    note,
    notice,
)
from proeza.rules.game import Game
from proeza.rules.roller import Roller
from proeza.rules.throw import heading
from proeza.text import Catalogue, Message, Text, all_of, formula, joined

_ = Catalogue(__name__)

_MOST_VOIDED_FACES = 10
ORIGINS: dict[e.Origin, Message] = {
    "proved": _("proved dice"),
    "host": _("rolled by the host"),
    "entered": _("entered by hand"),
}
_MOST_FACES = 100


def seat_name(seat: SeatView) -> Text:
    return seat.name or _("Narrator")


def _name_in(call: CallView, seat: SeatView) -> Text:
    """Several seats with no name are told apart by the number that answers for each."""
    if not seat.name and sum(not other.name for other in call.seats) > 1:
        return _("Seat {n}", n=seat.seat)
    return seat_name(seat)


def call_title(call: CallView) -> Message:
    if call.throw:
        return call.throw.heading()
    who = "" if call.kind.info.seating == "group" else call.seats[0].name
    title = heading(call.kind.info, who, call.action)
    if call.target is None or len(call.seats) > 1:
        return title
    return joined([title, _("against {name}", name=call.target.name)], " · ")


def call_report(call: CallView, game: Game) -> Report:
    """The whole call as it stands."""
    blocks = (*_body(call, game, call.seats), *_footnotes(call, call.seats))
    return Report(call_title(call), (*_since(call), *_voided(call, blocks)))


def call_blocks(call: CallView, game: Game) -> tuple[Block, ...]:
    """A call under its number, to stand among others."""
    report = call_report(call, game)
    return (notice(_("Call {n}", n=call.number), report.title), *report.blocks)


def entry_report(calls: Sequence[CallView], entry: e.Entry, game: Game) -> Report:
    """The calls that an entry is about, as they stood after it."""
    if len(calls) == 1:
        return _after_entry(calls[0], entry, game)
    shown = calls[: e.MOST_CALLS_IN_AN_ENTRY]
    more = [line(_("and {n} more", n=len(calls) - len(shown)))] if len(calls) > len(shown) else []
    return Report(None, (*(block for call in shown for block in call_blocks(call, game)), *more))


def _after_entry(call: CallView, entry: e.Entry, game: Game) -> Report:
    """An answer that does not finish the call shows only its own dice."""
    answered = {event.seat for event in entry.events if isinstance(event, e.Answered)}
    seats: Sequence[SeatView] = call.seats
    if answered and call.status == "waiting":
        seats = [seat for seat in call.seats if seat.seat in answered]
    # Whoever answers or publishes needs the call's number.
    numbered = entry.number != call.number or call.status in ("waiting", "unpublished")
    # Without a word, an entry that only publishes would read as the same throw made twice.
    publishes = not answered and any(isinstance(event, e.Ruled) for event in entry.events)
    published = _("outcome published") if publishes else None
    lead = [note(_("Call {n}", n=call.number), published)] if numbered else []
    # The entry that voids a call has already said so.
    since = _since(call) if call.voided_in != entry.number else ()
    blocks = (*lead, *_body(call, game, seats), *_footnotes(call, seats))
    return Report(call_title(call), (*since, *_voided(call, blocks)))


def _body(call: CallView, game: Game, seats: Sequence[SeatView]) -> Iterator[Block]:
    if call.kind is BlindThrow and call.status != "waiting":
        yield line(_("Something was rolled in secret."))
    elif call.result:
        yield from call.result.explain()
    else:
        if call.throw and call.outcome is None and len(seats) == len(call.seats):
            yield from call.throw.statement(call.rules)
        for seat in seats:
            yield from own_lines(call, seat) or _seat_lines(seat, call, game)
        yield from _standing(call, game)
    if call.description and call.outcome is not None:
        yield line(_("In the narrator's words: {words}", words=call.description))
    if call.basis or call.trait:
        yield note(call.basis or call.trait, call.kind.trait_note(call.trait))


def _seat_lines(seat: SeatView, call: CallView, game: Game) -> Iterator[Line]:
    name = _name_in(call, seat)
    if seat.state == "absent" and call.status != "void":
        yield line(name, _("did not roll"))
    if seat.state != "rolled":
        return
    if carried := seat.carried:
        label, face = game.bookkeeper.label(carried.what), carried.face
        reading = game.bookkeeper.reading(carried.what, face, call.rules)
        yield line(name, formula("{die}: {face}", die=label, face=face), reading)
    if seat.dice is None:
        yield line(name, _("faces hidden"), *map(game.bookkeeper.label, seat.declared))
        return
    dice = [Die(*die) for die in zip(seat.dice.faces, seat.dice.sides, strict=True)]
    for what, die in zip(seat.declared, dice, strict=False):
        reading = game.bookkeeper.reading(what, die.face, call.rules)
        yield line(name, Faces(game.bookkeeper.label(what), (die,)), reading)
    if rest := dice[len(seat.declared) :]:
        yield line(name, *faces_by_kind(rest))


def _standing(call: CallView, game: Game) -> Iterator[Line]:
    info = call.kind.info
    if call.verdict:
        # Between two sides, the outcome alone would not say whose it is.
        side = call.seats[0].name if info.seating == "opposed" else None
        yield line(side, call.verdict, own_total(call))
        if call.remark:
            yield note(info.remarks[call.remark])
        if call.throw:
            yield notice(_("This is what was ruled. Today's rules do not explain it."))
    elif call.status == "waiting":
        names = (
            formula(
                "{name} ({what})",
                name=_name_in(call, seat),
                what=joined(map(game.bookkeeper.label, seat.declared)),
            )
            if seat.declared
            else _name_in(call, seat)
            for seat in call.seats
            if seat.state == "waiting"
        )
        if call.now.status == "waiting":
            yield line(_("Waiting for {names}", names=all_of(names)), call.progress)
        else:
            yield note(_("Called: {names}", names=all_of(names)), _("no longer waiting"))


def _footnotes(call: CallView, seats: Sequence[SeatView]) -> Iterator[Line]:
    yield from caveats(call)
    if call.kind is BlindThrow:
        return
    if dropped := [seat_name(seat) for seat in call.seats if seat.state == "dropped"]:
        yield note(_("Left out: {names}", names=all_of(dropped)))
    facts = [
        *_origins(seats),
        _("another try at {n}", n=call.retry_of) if call.retry_of else None,
        *(
            _("with the die of call {n}", n=seat.carried.call)
            for seat in seats
            if seat.carried and seat.state == "rolled"
        ),
        _("terms revealed in entry {n}", n=call.revealed_in) if call.revealed_in else None,
    ]
    if any(facts):
        yield note(*facts)
    for address in dict.fromkeys(seat.address for seat in seats if seat.address):
        yield note(Verbatim(address))
    if call.hidden and call.throw:
        yield notice(
            _("Blind: the players see only that something was rolled.")
            if call.blind and call.outcome is None
            else _("Hidden: the players see neither these terms nor the faces.")
            if call.blind or call.throw.faces_tell_terms
            else _("Hidden: the players do not see these terms.")
        )
    elif call.hidden:
        yield note(call.kind.info.hidden)
    elif call.keeps_numbers and call.throw:
        yield note(_("Players see the outcome and their own side, but no secret numbers."))
    elif call.keeps_numbers:
        yield note(_("The narrator's numbers are secret."))
    if call.status == call.now.status == "unpublished" and call.hidden:
        yield note(_("The narrator has yet to publish the outcome."))


def caveats(call: CallView) -> Iterator[Line]:
    """What stands behind a result besides its dice. A notice, so that no format folds it away."""
    parts: list[Text] = []
    if count := len(call.voided_dice):
        said = _.plural("after {n} voided die", "after {n} voided dice", count)
        faces = [face for each in call.voided_dice if each.dice for face in each.dice.faces]
        listed = 0 < len(faces) <= _MOST_VOIDED_FACES
        parts.append(
            formula("{said} ({faces})", said=said, faces=joined(faces)) if listed else said
        )
    if count := call.voided_throws:
        parts.append(_.plural("after {n} voided throw", "after {n} voided throws", count))
    if call.rolled_first:
        parts.append(_("the die came before the call"))
    if call.overridden:
        parts.append(_("the narrator overrode a rule"))
    if parts:
        yield notice(*parts)


def _since(call: CallView) -> Iterator[Line]:
    """What has become of the call since the moment shown. It goes first, to be read first."""
    change, now = call.now.change, call.now
    if call.voided_in:
        yield void_notice(call.voided_in, call.void_reason)
    elif change and change.reason is None:
        yield notice(_("Ruled anew in entry {n}", n=change.entry), now.verdict)
    elif change:
        yield notice(_("A die was voided in entry {n}", n=change.entry), change.reason)
        if now.verdict:
            yield line(_("The outcome now"), now.verdict)
        else:
            yield line(_("The throw has no outcome now."))


def _voided(call: CallView, blocks: Iterable[Block]) -> Iterator[Block]:
    """The blocks, with no verdict left that could be taken for one that stands."""
    for block in blocks:
        if call.is_undone and isinstance(block, Line):
            yield replace(block, parts=tuple(map(_cancelled, block.parts)))
        else:
            yield block


def _cancelled(part: Part) -> Part:
    if not isinstance(part, Verdict):
        return part
    return Verdict(_("Voided: {outcome}", outcome=part.words), "neutral", part.reason)


def _origins(seats: Iterable[SeatView]) -> Iterator[Message]:
    """How the dice were rolled, and by whom if not all alike."""
    by_origin: dict[Message, list[Text]] = {}
    for seat in seats:
        if seat.origin:
            label = _("rolled on the forum") if seat.from_forum else ORIGINS[seat.origin]
            by_origin.setdefault(label, []).append(seat_name(seat))
    for label, names in by_origin.items():
        yield formula("{how}: {who}", how=label, who=joined(names)) if len(by_origin) > 1 else label


def void_notice(entry: int, reason: str) -> Line:
    return notice(_("Voided in entry {n}", n=entry), reason)


def declined_notice(entry: int, reason: str) -> Line:
    return notice(_("Declined in entry {n}", n=entry), reason)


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
