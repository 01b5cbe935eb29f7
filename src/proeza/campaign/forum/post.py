"""The post that a narrator would write: a heading for each action, and a line for each character.

It reads only views, so it can tell nothing that their viewer may not see.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from proeza.campaign.forum.call_lines import call_lines, to_roll
from proeza.campaign.forum.unasked import usual_throw
from proeza.campaign.log import events as e
from proeza.campaign.reports.calls import seat_name
from proeza.campaign.reports.events import ON_SECRET_CHARACTER
from proeza.campaign.state.blind import BlindThrow
from proeza.campaign.views.models import CallView, EntryView
from proeza.reports.report import Block, Heading, Line, Link, Part, Report, line, note
from proeza.rules.free_roll import FreeRoll
from proeza.rules.game import Game
from proeza.text import Catalogue, all_of

_ = Catalogue(__name__)

_HOUSEKEEPING = (
    e.AliasAdded,
    e.AliasRemoved,
    e.FacesAllowed,
    e.NumbersShown,
    e.Recommitted,
    e.PlaceSaved,
    e.RollSaved,
    e.RollRemoved,
    e.Erased,
)


def is_news(entry: e.Entry) -> bool:
    """Whether the players would care to read of it. Setting up is no part of the story."""

    def is_quiet(event: e.Event) -> bool:
        if isinstance(event, e.SheetSaved):
            return event.npc or event.was is None
        if isinstance(event, e.Noted):
            return event.text in entry.secrets
        return isinstance(event, _HOUSEKEEPING)

    return entry.number > 1 and not all(map(is_quiet, entry.events))


class ShortPost:
    """What the entries after `after` did, then the calls that wait, then one receipt."""

    def __init__(self, game: Game, after: int, entries: Sequence[EntryView]) -> None:
        self._game, self._after = game, after
        self._news = {
            entry.number: entry.account.blocks
            for entry in entries
            if not entry.calls and entry.account.blocks != (line(ON_SECRET_CHARACTER),)
        }
        self._calls = {call.number: call for entry in entries for call in entry.calls}
        #: By call, what its latest void said: the reason, and what was given back.
        self._voids = {
            entry.calls[0].number: entry.account.blocks[0]
            for entry in entries
            if "voided" in entry.events and entry.calls
        }

    def reports(
        self, last: EntryView, waiting: Sequence[CallView], public_url: str | None
    ) -> list[Report]:
        """A report for each action. `waiting` are older calls, of which players are reminded."""
        calls = {call.number: call for call in waiting} | self._calls
        told = sorted(filter(self._is_told, calls.values()), key=lambda call: call.number)
        asked = [call for call in told if call.status == "waiting"]
        if not (self._news or any(call.number in self._calls for call in told)):
            return []
        done = {call.number: call for call in told if call.status != "waiting"}
        parts: list[tuple[Block, ...]] = []
        for are_calls, numbers in groupby(sorted({*done, *self._news}), done.__contains__):
            if are_calls:
                parts += self._actions([done[number] for number in numbers])
            else:
                blocks = (block for number in numbers for block in self._news[number])
                parts.append(tuple(block for block, _repeats in groupby(blocks)))
        parts += self._actions(asked)
        first = min([self._after + 1, *(call.number for call in asked)])
        parts[-1] += (_receipt(first, last, public_url),)
        return [Report(None, blocks) for blocks in parts]

    def _is_told(self, call: CallView) -> bool:
        if call.kind is BlindThrow:  # only someone who is asked to roll need know of it
            return call.status == "waiting" and any(seat.name for seat in call.seats)
        # A call that was made and voided between two posts is news only if a die fell.
        rolled = call.voided_dice or any(seat.state == "rolled" for seat in call.seats)
        return call.status != "void" or call.number <= self._after or bool(rolled)

    def _actions(self, calls: Sequence[CallView]) -> Iterator[tuple[Block, ...]]:
        def action(call: CallView) -> object:
            alone = call.number if call.kind.info.seating != "solo" else None
            is_new = call.number in self._calls
            return call.kind, _name_of(call), call.trait, call.hidden, alone, is_new

        for _action, alike in groupby(calls, action):
            yield tuple(self._action(list(alike)))

    def _action(self, calls: Sequence[CallView]) -> Iterator[Block]:
        first, game = calls[0], self._game
        seats = [(call, seat) for call in calls for seat in call.seats if seat.state == "waiting"]
        rolls = dict.fromkeys(to_roll(call, seat, game) for call, seat in seats)
        roll = next(iter(rolls)) if len(rolls) == 1 else None
        names = all_of(seat_name(seat) for _call, seat in seats)
        if first.number not in self._calls and roll:
            yield line(*self._heading(first), _("Still to roll: {names}", names=names), roll)
            return
        each = [self._lines(call, says_roll=roll is None) for call in calls]
        blocks = [block for own in each for block in own]
        only_names = all(isinstance(one, Line) and len(one.parts) == 1 for one in blocks)
        if first.hidden and only_names and len(blocks) == len(seats) > 1:
            blocks = [line(_("To roll: {names}", names=names))]
        if len(calls) == len(blocks) == 1 and isinstance(only := blocks[0], Line):
            named = 1 if first.kind.info.seating == "solo" else 0
            who, rest = only.parts[:named], only.parts[named:]
            yield line(*self._heading(first, *who, trait=first.basis not in rest), *rest, roll)
        else:
            yield line(*self._heading(first), roll)
            yield from blocks

    def _heading(self, call: CallView, *who: Part, trait: bool = True) -> Iterator[Part | None]:
        yield Heading(_name_of(call) or call.kind.info.title)
        if call.action and call.kind.info.name != usual_throw(self._game).info.name:
            yield call.kind.info.title
        yield from who
        yield call.trait if trait else None
        yield call.kind.trait_note(call.trait)
        if call.hidden and call.status == "waiting" and call.kind is not BlindThrow:
            yield call.kind.info.hidden

    def _lines(self, call: CallView, *, says_roll: bool) -> list[Block]:
        revealed = (call.revealed_in or 0) > self._after
        posted = call.number <= self._after and not revealed and call.status != "waiting"
        void = self._voids.get(call.number)
        said = void.parts if isinstance(void, Line) else ()
        return call_lines(call, self._game, terms=not posted, says_roll=says_roll, void=said)


def _name_of(call: CallView) -> str:
    return call.action or (call.throw.label if isinstance(call.throw, FreeRoll) else "")


def _receipt(first: int, last: EntryView, public_url: str | None) -> Line:
    """The span tells a reader of the thread that every call in it was posted."""
    span = _("entries {first}–{last}", first=str(first), last=str(last.number))
    link = Link(_("check it"), last.url(public_url)) if public_url else None
    return replace(note(_("Receipt {receipt}", receipt=last.receipt), span, link), pinned=True)
