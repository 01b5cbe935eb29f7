"""Builds a viewer's cards from entries of the log, through `Visibility`."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from msgspec.structs import replace

from proeza.campaign.calls.call import Call
from proeza.campaign.calls.summary import summary
from proeza.campaign.characters.events import ON_SECRET_CHARACTER
from proeza.campaign.handler import EntryScope, Handler
from proeza.campaign.log import events as e
from proeza.campaign.state.current import State
from proeza.campaign.state.lookups import current_scene
from proeza.campaign.state.records import CallRecord
from proeza.campaign.state.store import DurableStore, StoredEntry
from proeza.campaign.views.call_models import CallView
from proeza.campaign.views.cards import Cards, Consequence, ThrowCard
from proeza.campaign.views.models import EntryView, PlaceView
from proeza.campaign.views.viewer import Viewer
from proeza.campaign.views.visibility import Visibility
from proeza.reports.report import line
from proeza.rules.throw import AnyThrow
from proeza.text import Catalogue, Message

_ = Catalogue(__name__)

#: How many calls that wait are added to a page of cards.
_MOST_WAITING = 20


class CardBuilder:
    def __init__(
        self,
        store: DurableStore,
        state: State,
        viewer: Viewer,
        visibility: Visibility,
        mission: int | None,
    ) -> None:
        self._mission = mission
        self._state, self._viewer, self._visibility = state, viewer, visibility
        self._store = store
        self._blows: dict[tuple[int, type[AnyThrow]], dict[int, int | None]] = {}

    def latest(self, page: Sequence[StoredEntry]) -> Cards:
        """The log's last page, and any older call that waits for the viewer."""
        pending = self._state.calls_listed("pending", self._mission)
        cards = self.of(page, self.awaited(), pending)
        return replace(cards, others=tuple(filter(_is_news, cards.others)))

    def awaited(self) -> list[int]:
        """The calls that wait for the viewer."""
        # A player must not miss a call for looking at another mission.
        pending = self._state.calls_listed(
            "pending", self._mission if self._viewer.narrates else None
        )
        return list(islice(filter(self._waits_for_viewer, pending), _MOST_WAITING))

    def changed_by(self, page: Sequence[StoredEntry]) -> Cards | None:
        """The cards that the newest entries change, or None if those may be any of them."""
        state, entries = self._state, list(map(StoredEntry.entry, page))
        if any(map(self._changes_other_cards, entries)):
            return None
        numbers = {number for entry in entries for number in self._calls_of(entry)}
        # What a character spends in one throw is no longer on offer in another that waits.
        seated = {each for number in numbers for each in state.called_characters(number) if each}
        pending = (
            state.calls_listed("pending", self._mission) if seated and state.game.declarable else []
        )
        alike = (n for n in pending if not seated.isdisjoint(state.called_characters(n)))
        return Cards(
            entries=state.store.length,
            throws=self._throws({*numbers, *islice(alike, _MOST_WAITING)}),
            is_whole=False,
            players_enter_faces=state.head.players_enter_faces,
        )

    def of(
        self, page: Sequence[StoredEntry], calls: Iterable[int] = (), pending: Sequence[int] = ()
    ) -> Cards:
        """The cards of these entries and these calls."""
        entries = list(map(StoredEntry.entry, page))
        self._state.preload(entries)
        belong = {entry.number: self._calls_of(entry) for entry in entries}
        throws = self._throws({*calls, *(n for own in belong.values() for n in own)})
        # A proposal that became a throw is told by that throw, and one that waits has its own card.
        told = {card.call.proposal for card in throws} | {p.entry for p in self._state.proposals()}
        others = [
            stored
            for stored, entry in zip(page, entries, strict=True)
            if not (
                belong[entry.number]
                or entry.number in told
                or self._is_told_elsewhere(entry, belong)
                or self._is_unread_note(entry)
            )
        ]
        return Cards(
            entries=self._state.store.length,
            throws=throws,
            others=tuple(self._visibility.entries(others)),
            oldest=page[0].number if page and page[0].number > 1 else None,
            more_waiting=len(set(pending) - {card.call.number for card in throws}),
            players_enter_faces=self._state.head.players_enter_faces,
        )

    def _waits_for_viewer(self, number: int) -> bool:
        if self._viewer.narrates:
            return self._state.call(number).status == "unpublished"
        return self._visibility.waits_for_viewer(number)

    def _handlers(self, entry: e.Entry) -> list[Handler[object]]:
        return EntryScope(self._state, entry, self._visibility.unsealed).handlers()

    def _calls_of(self, entry: e.Entry) -> list[int]:
        """The calls that an entry makes, moves on or follows from."""
        if numbers := e.call_numbers(entry):
            return numbers
        causes = filter(None, (handler.cause() for handler in self._handlers(entry)))
        return [n for n in dict.fromkeys(causes) if self._state.store.get("call", n)]

    def _changes_other_cards(self, entry: e.Entry) -> bool:
        """Whether it may change a card that is not its own."""
        if self._mission not in (None, entry.mission):
            return True
        return not self._calls_of(entry) or any(
            isinstance(event, e.Voided)
            or (isinstance(event, e.Called) and (event.retry or event.proposal or event.place))
            for event in entry.events
        )

    def _is_unread_note(self, entry: e.Entry) -> bool:
        """In a character's history, even its bare card would tell whom it is about."""
        return all(
            isinstance(event, e.Noted) and self._visibility.unsealed(event.text, str) is None
            for event in entry.events
        )

    def _is_told_elsewhere(self, entry: e.Entry, belong: dict[int, list[int]]) -> bool:
        """Whether it is a void that another card tells of already."""
        if not isinstance(void := entry.events[0], e.Voided):
            return False
        calls = self._calls_of(self._state.entry(void.entry))
        if not calls:
            return void.entry in belong
        return all(self._state.call(number).status != "ruled" for number in calls)

    def _throws(self, numbers: Iterable[int]) -> tuple[ThrowCard, ...]:
        records = [self._state.call_record(number) for number in sorted(numbers)]
        calls = [self._visibility.call(record) for record in records]
        retried = {call.retry_of for call in calls if call.status != "void"}
        return tuple(
            self._throw(record, call, is_retried=call.number in retried)
            for record, call in zip(records, calls, strict=True)
        )

    def _throw(self, record: CallRecord, call: CallView, *, is_retried: bool) -> ThrowCard:
        is_npc = [self._state.character(n).npc for n in _sides(call) if n]
        consequences = tuple(self._consequences(call))
        narrates = self._viewer.narrates
        loser = call.loser.character if call.loser and narrates and not consequences else None
        return ThrowCard(
            call=call,
            summary=summary(call, self._state.game),
            place=_last_move(record),
            consequences=consequences,
            dealt=None if narrates or consequences else self._dealt(call),
            waits_for_viewer=call.status == "unpublished" and not call.blind
            if narrates
            else any(seat.may_answer for seat in call.seats),
            takers=self._takers(call) if narrates else (),
            is_against_party=is_npc == [True, False] and call.kind.info.seating != "group",
            loser=self._visibility.character(loser) if loser else None,
            gone=tuple(self._left_the_scene(call)) if narrates and call.status == "void" else (),
            is_retried=is_retried,
            is_search=narrates and bool(record.called.place),
            place_to_search=self._place_opened_by(call)
            if narrates and record.called.place
            else None,
        )

    def _consequences(self, call: CallView) -> Iterator[Consequence]:
        for number in sorted({*call.caused, *call.applied_in, *filter(None, [call.taken_in])}):
            for handler in self._handlers(self._state.entry(number)):
                if words := handler.brief_words():
                    yield Consequence(number, words, isinstance(handler.event, e.SheetSaved))

    def _dealt(self, call: CallView) -> Message | None:
        """The sum of the blows of this kind up to this one, if the players were told each."""
        target = call.target
        is_blow = call.status == "ruled" and call.kind.info.has_effects and not call.hidden
        if not (target and target.character and is_blow):
            return None
        if not self._state.character(target.character).npc:
            return None
        if (key := (target.character, call.kind)) not in self._blows:
            self._blows[key] = dict(self._blows_on(*key))
        blows = [dealt for number, dealt in self._blows[key].items() if number <= call.number]
        if None in blows or not (total := sum(filter(None, blows))):
            return None
        return _("{name}: {amount} in all", name=target.name, amount=call.kind.total_words(total))

    def _blows_on(self, character: int, kind: type[AnyThrow]) -> Iterator[tuple[int, int | None]]:
        """By call, what each open throw of this kind has dealt them in this game session.

        None for one that the narrator has since given another amount, which is secret.
        """
        state, theirs = self._state, set[int]()
        after = state.get("session", state.head.clock.session, int) or 0
        while page := self._store.page(after=after, character=character):
            after = page[-1].number
            theirs.update(stored.number for stored in page)
        state.store.preload("call", theirs)
        state.store.preload("caused", theirs)
        for record in filter(None, (state.get("call", n, CallRecord) for n in theirs)):
            call, caused = Call(record), state.caused_by(record.entry)
            is_blow = record.called.sides[1] == character and state.kind_of(record.called) is kind
            if not (is_blow and call.ruled) or call.hidden or theirs.isdisjoint(caused):
                continue
            # A ruling's own effects come straight after it.
            if max(caused) > _last_move(record) + len(caused):
                yield record.entry, None
            elif call.sealed:
                yield record.entry, call.ruled.total
            elif result := self._visibility.call(record).result:
                yield record.entry, result.measures().get("total")

    def _takers(self, call: CallView) -> tuple[str, ...]:
        is_left = call.status == "ruled" and call.taken_in is None and not call.may_take
        if not (is_left and call.result and call.result.found()):
            return ()
        return tuple(sheet.name for c, sheet in self._state.roster() if not (c.npc or c.retired))

    def _left_the_scene(self, call: CallView) -> Iterator[str]:
        entry, scene = current_scene(self._state, self._state.mission_of_call(call.number) or 0)
        for number in _sides(call) if scene.order and entry > call.number else ():
            character = number and number not in scene.order and self._visibility.character(number)
            if character and not character.retired:
                yield character.name

    def _place_opened_by(self, call: CallView) -> PlaceView | None:
        maps = self._state.game.maps
        if not (maps and call.kind is maps.guard and call.status == "ruled"):
            return None
        return next((p for p in self._visibility.places() if p.passed_in == call.number), None)


def _is_news(entry: EntryView) -> bool:
    """Whether it tells the table anything that the scene's strip does not."""
    is_round = {*entry.events} == {"scene", "clock"} and entry.clock.round > 1
    is_turn = is_round or entry.events == ("scene",)
    return not is_turn and any(block != line(ON_SECRET_CHARACTER) for block in entry.account.blocks)


def _last_move(record: CallRecord) -> int:
    """The entry in which a call was last rolled or ruled, or else made."""
    moves = (n for n, step in record.steps if isinstance(step, e.Answered | e.Ruled))
    return max(moves, default=record.entry)


def _sides(call: CallView) -> list[int | None]:
    unseated = [call.target] if call.target and len(call.seats) == 1 else []
    return [seat.character for seat in (*call.seats, *unseated)]
