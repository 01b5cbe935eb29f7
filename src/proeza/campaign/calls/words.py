"""A call in words, long or short. It reads only the view, so it can give away no secret."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from msgspec import Struct
from msgspec.structs import replace

from proeza.campaign.calls.call import BlindThrow
from proeza.campaign.calls.dice_words import own_lines, own_total, rolled_parts, to_roll
from proeza.campaign.log import events as e
from proeza.campaign.log.values import Origin
from proeza.campaign.views.call_models import CallView, SeatView
from proeza.reports.report import (
    Block,
    Heading,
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
from proeza.rules.throw import heading
from proeza.text import Catalogue, Message, Text, all_of, formula, joined

_ = Catalogue(__name__)

_MOST_VOIDED_FACES = 10
ORIGINS: dict[Origin, Message] = {
    "proved": _("proved dice"),
    "host": _("rolled by the host"),
    "entered": _("entered by hand"),
}
_MOST_MERGED = 3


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
    blocks = _Account(call, game).whole(call.seats)
    return Report(call_title(call), (*_since(call), *_voided(call, blocks)))


def call_blocks(call: CallView, game: Game) -> tuple[Block, ...]:
    """A call under its number, to stand among others."""
    report = call_report(call, game)
    return (notice(_("Call {n}", n=call.number), call.mission, report.title), *report.blocks)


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
    blocks = (*lead, *_Account(call, game).whole(seats))
    return Report(call_title(call), (*since, *_voided(call, blocks)))


def call_lines(
    call: CallView,
    game: Game,
    *,
    terms: bool = True,
    says_roll: bool = False,
    void: Sequence[Part] = (),
) -> list[Block]:
    """The call in as few lines as it can take: one, where one character rolls.

    Without `terms`, it leaves out the sum, which was posted with the call. `void` is what to say
    of the call's latest void.
    """
    lines = _short_lines(call, game, terms=terms, says_roll=says_roll, void=void)
    # A post of earlier entries must still say what has become of them.
    return lines if call.status == "void" else [*_voided(call, lines), *_since(call)]


def _short_lines(
    call: CallView, game: Game, *, terms: bool, says_roll: bool, void: Sequence[Part]
) -> list[Block]:
    account = _Account(call, game, short=True, says_roll=says_roll)
    states = terms and call.status != "void"
    blocks = list(account.body(call.seats, states=states))
    if call.throw and not terms:
        stated = (block for block in account.statement() if isinstance(block, Line))
        said = {part for block in stated for part in block.parts}
        blocks = [_without(block, said) for block in blocks]
    lines = [block for block in blocks if not isinstance(block, Line) or block.parts]
    name, basis = seat_name(call.seats[0]), game.layout.translated(call.basis) if states else ""
    after = [*(part for each in account.details(call.seats) for part in each.parts), *void]
    if call.kind.info.seating != "solo" or call.kind is BlindThrow:
        lead = [line(basis)] if basis and call.status == "waiting" else []
        return [*lead, *lines, *([line(*after)] if after else [])]
    against = _("against {name}", name=call.target.name) if call.target else None
    if len(lines) > _MOST_MERGED or not all(isinstance(block, Line) for block in lines):
        return [line(name, against, basis, *after), *lines]
    parts = (part for block in lines if isinstance(block, Line) for part in block.parts)
    return [line(name, against, basis, *(part for part in parts if part != name), *after)]


class _Account(Struct, frozen=True):
    """The one walk over a call: its terms, each seat, the outcome, and the details behind them."""

    call: CallView
    game: Game
    #: For a forum's short post, where a seat takes one line and only what players need is told.
    short: bool = False
    #: Whether a seat that waits says which dice to roll.
    says_roll: bool = False

    def whole(self, seats: Sequence[SeatView]) -> tuple[Block, ...]:
        states = self.call.outcome is None and len(seats) == len(self.call.seats)
        return (*self.body(seats, states=states), *self.details(seats))

    def statement(self) -> Iterable[Block]:
        blocks = self.call.throw.statement(self.call.rules) if self.call.throw else ()
        return _plain(blocks, notices=True) if self.short else blocks

    def body(self, seats: Sequence[SeatView], *, states: bool) -> Iterator[Block]:
        call, short = self.call, self.short
        if call.kind is BlindThrow and call.status != "waiting" and not short:
            yield line(_("Something was rolled in secret."))
        elif call.result and not short:
            yield from call.result.explain()
        elif call.result and call.status != "void":
            # A notice of what the narrator may still decide is not for the players.
            yield from _plain(call.result.briefly(), notices=not call.result.decisions())
        else:
            if states:
                yield from map(_stressed, self.statement()) if short else self.statement()
            if short and seats[1:] and not self.says_roll and all(map(_waits, seats)):
                yield line(_("To roll: {names}", names=all_of(map(seat_name, seats))))
            else:
                yield from (each for seat in seats for each in self._seat(seat))
            yield from self._standing()

    def _seat(self, seat: SeatView) -> Iterator[Line]:
        call, is_blind = self.call, self.call.kind is BlindThrow
        name = seat_name(seat) if self.short else _name_in(call, seat)
        rolled = rolled_parts(call, seat, self.game, short=self.short)
        if not self.short and (own := own_lines(call, seat)):
            yield from own
        elif seat.state == "absent" and not (call.status == "void" and call.void_reason):
            yield line(name, _("did not roll"))
        elif seat.state == "rolled" and not self.short:
            yield from (line(name, *parts) for parts in rolled)
        elif seat.state == "rolled" and not is_blind:
            parts = (part for each in own_lines(call, seat) for part in each.parts)
            said = [part for part in parts if part not in (name, Heading(name))]
            yield line(name, *(said or chain.from_iterable(rolled)))
        elif _waits(seat) and self.short and (seat.name or not is_blind):
            late = _("still to roll") if any(s.state == "rolled" for s in call.seats) else None
            yield line(name, late, to_roll(call, seat, self.game) if self.says_roll else None)

    def _standing(self) -> Iterator[Line]:
        call, info = self.call, self.call.kind.info
        if call.status == "void" and self.short:
            yield line(Verdict(_("Voided")))
        elif call.verdict:
            # Between two sides, the outcome alone would not say whose it is.
            side = call.seats[0].name if info.seating == "opposed" else None
            group = _("Group") if info.seating == "group" and self.short else None
            yield line(side or group, call.verdict, own_total(call))
            if call.remark and not self.short:
                yield note(info.remarks[call.remark])
            if call.throw and not self.short:
                yield notice(_("This is what was ruled. Today's rules do not explain it."))
        elif call.status == "unpublished" and self.short:
            yield line(_("outcome to come"))
        elif call.status == "waiting" and not self.short:
            names = all_of(map(self._awaited, filter(_waits, call.seats)))
            if call.now.status == "waiting":
                yield line(_("Waiting for {names}", names=names), call.progress)
            else:
                yield note(_("Called: {names}", names=names), _("no longer waiting"))

    def _awaited(self, seat: SeatView) -> Text:
        name, what = _name_in(self.call, seat), map(self.game.bookkeeper.label, seat.declared)
        return formula("{name} ({what})", name=name, what=joined(what)) if seat.declared else name

    def details(self, seats: Sequence[SeatView]) -> Iterator[Line]:
        """What a reader must know besides the dice and the outcome."""
        call = self.call
        dropped = [seat_name(seat) for seat in call.seats if seat.state == "dropped"]
        left_out = [note(_("Left out: {names}", names=all_of(dropped)))] if dropped else []
        if self.short:
            remark = call.result.published()[1] if call.result else call.remark
            yield note(
                *(call.result.narrators_rulings() if call.result and call.status != "void" else ()),
                call.kind.info.remarks[remark] if remark and call.status != "void" else None,
                call.description if call.status == "ruled" else None,
            )
            yield from left_out
            # A forum's own dice are in the thread for all to see. Any others are pointed out.
            origins = dict.fromkeys(s.origin for s in seats if s.origin != "entered")
            retry = _("another try") if call.retry_of else None
            yield note(*(ORIGINS[origin] for origin in origins if origin), retry)
            yield from caveats(call)
            return
        if call.description and call.outcome is not None:
            yield line(_("In the narrator's words: {words}", words=call.description))
        if call.basis or call.trait:
            yield note(
                self.game.layout.translated(call.basis or call.trait),
                call.kind.trait_note(call.trait),
            )
        yield from caveats(call)
        if call.kind is not BlindThrow:
            yield from (*left_out, *_provenance(call, seats), *_secrecy(call))


def _waits(seat: SeatView) -> bool:
    return seat.state == "waiting"


def _provenance(call: CallView, seats: Sequence[SeatView]) -> Iterator[Line]:
    """How the dice were rolled, by whom if not all alike, and the entries that bear on them."""
    by_origin: dict[Message, list[Text]] = {}
    for seat in seats:
        if seat.origin:
            label = _("rolled on the forum") if seat.from_forum else ORIGINS[seat.origin]
            by_origin.setdefault(label, []).append(seat_name(seat))
    whose = (formula("{how}: {who}", how=how, who=joined(who)) for how, who in by_origin.items())
    carried = (seat.carried.call for seat in seats if seat.carried and seat.state == "rolled")
    facts = [
        *(whose if len(by_origin) > 1 else by_origin),
        _("another try at {n}", n=call.retry_of) if call.retry_of else None,
        *(_("with the die of call {n}", n=number) for number in carried),
        _("terms revealed in entry {n}", n=call.revealed_in) if call.revealed_in else None,
    ]
    if any(facts):
        yield note(*facts)
    for address in dict.fromkeys(seat.address for seat in seats if seat.address):
        yield note(Verbatim(address))


def _secrecy(call: CallView) -> Iterator[Line]:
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
    if call.conditions:
        parts.append(_("Conditions: {names}", names=joined(call.conditions)))
    if count := len(call.voided_dice):
        said = _.plural("after {n} voided die", "after {n} voided dice", count)
        faces = [face for each in call.voided_dice if each.dice for face in each.dice.faces]
        listed = 0 < len(faces) <= _MOST_VOIDED_FACES
        parts.append(
            formula("{said} ({faces})", said=said, faces=joined(faces)) if listed else said
        )
    if count := call.voided_throws:
        parts.append(_.plural("after {n} voided throw", "after {n} voided throws", count))
    if call.rolled_first and call.added_dice is None:
        parts.append(_("corrected by the narrator"))
    elif call.rolled_first and call.has_same_dice:
        parts.append(_("corrected by the narrator, with the same dice"))
        if added := call.added_dice:
            parts.append(
                _.plural("Proeza rolled {n} more die", "Proeza rolled {n} more dice", added)
            )
    elif call.rolled_first:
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


def void_notice(entry: int, reason: str) -> Line:
    return notice(_("Voided in entry {n}", n=entry), reason)


def declined_notice(entry: int, reason: str) -> Line:
    return notice(_("Declined in entry {n}", n=entry), reason)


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
