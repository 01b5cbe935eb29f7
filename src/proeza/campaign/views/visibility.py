"""The one place that decides what a viewer may see.

Every secret is a sealed value, and every sealed value is read through `Visibility.unsealed`. The
views are built from the public part of the log and from what that method lets through. The state
knows two more things that the public log does not, and they are guarded here too: what a blind call
is (`Visibility.masks`), and the details of a searched place (`Visibility.places`).
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from proeza.campaign.calls.call import Call
from proeza.campaign.calls.spending import spendable
from proeza.campaign.calls.words import declined_notice, entry_report, void_notice
from proeza.campaign.characters.renamed import request_now
from proeza.campaign.conditions.active import Active, conditions_of, under
from proeza.campaign.handler import EntryScope, Voiding, voiding_of
from proeza.campaign.log import events as e
from proeza.campaign.log.events import call_numbers
from proeza.campaign.log.hashing import Seal, receipt
from proeza.campaign.log.values import Request
from proeza.campaign.missions.entries import heard_in
from proeza.campaign.players.words import needed, proposal_words
from proeza.campaign.registry import event_lines
from proeza.campaign.rolls.events import kept_rolls
from proeza.campaign.state.current import State
from proeza.campaign.state.lookups import call_text, current_scene, mission_name, name_of
from proeza.campaign.state.records import Actor, CallRecord, Character
from proeza.campaign.state.store import StoredEntry
from proeza.campaign.views.call_models import CallView
from proeza.campaign.views.calls import call_view, masked_view
from proeza.campaign.views.models import (
    CharacterView,
    ConditionView,
    EntryView,
    MissionView,
    NoteView,
    Overview,
    PlaceView,
    ProposalView,
    SavedRollView,
    SceneMember,
    SceneView,
)
from proeza.campaign.views.places import place_views
from proeza.campaign.views.viewer import Viewer
from proeza.reports.report import Report
from proeza.rules.game import Clock
from proeza.sheets.sheet import Layout, Sheet
from proeza.sheets.tracked import tracked
from proeza.text import Catalogue, fold

_ = Catalogue(__name__)

# Blind throws need never be published, so they pile up for as long as a campaign lasts.
_MOST_BLIND = 20


class _PublicSheets(State):
    """The state as if non-player characters and secrets did not exist, so no refusal names one."""

    def seal(self, digest: str | None) -> Seal | None:
        seal = super().seal(digest)
        return seal if seal and seal.open else None

    def find(self, name: str) -> Actor | None:
        found = super().find(name)
        return None if found is None or found[0].npc else found

    def roster(self, layout: Layout[Any] | None = None) -> list[Actor]:
        return [pair for pair in super().roster(layout) if not pair[0].npc]


class Visibility:
    """Builds one viewer's views."""

    def __init__(self, state: State, viewer: Viewer, mission: int | None = None) -> None:
        """With a `mission`, the clock, the scene and what waits are that mission's."""
        self._mission = mission
        self._state = state
        self._viewer = viewer
        #: Whether anything so far has depended on a secret, whether or not it was shown.
        self.met_secret = False

    def _sees(self, seal: Seal | None) -> bool:
        self.met_secret |= seal is not None and not seal.open
        return seal is not None and self._viewer.sees(seal)

    def unsealed(self, digest: str | None, shape: type[Any]) -> Any:
        seal = self._state.seal(digest)
        return seal.read(shape) if seal and self._sees(seal) else None

    def seals(self, entry: e.Entry) -> dict[str, Seal]:
        """The seals of an entry that the viewer may have."""
        seals = self._state.store.seals(entry.seals)
        return {digest: seal for digest, seal in seals.items() if self._sees(seal)}

    def known(self) -> State:
        """The state without the sheets that the viewer may not see, to plan throws from."""
        return (
            self._state
            if self._viewer.narrates
            else _PublicSheets(self._state.store, self._state.game)
        )

    def masks(self, call: Call) -> bool:
        """Whether the viewer may know only that something was rolled."""
        self.met_secret |= call.masked
        return call.masked and not self._viewer.narrates

    def overview(self, most_calls: int | None = None, skip_calls: int = 0) -> Overview:
        state, head = self._state, self._state.head
        numbers = state.calls_listed("pending", self._mission)
        if self._viewer.narrates:
            blind = map(int, state.store.latest("blind", _MOST_BLIND))
            own = (
                n
                for n in blind
                if self._mission is None or state.mission_of_call(n) == self._mission
            )
            numbers = sorted([*numbers, *own])
        page = numbers if most_calls is None else self._page_of(numbers, most_calls, skip_calls)
        state.store.preload("call", page)
        characters, missions = self.characters(), self.missions()
        return Overview(
            id=head.id,
            name=self.unsealed(head.name, str) or "",
            game=state.game,
            clock=self._clock(),
            missions=missions,
            mission=next((each for each in missions if each.id == self._mission), None),
            rules=state.rules(),
            players_enter_faces=head.players_enter_faces,
            shows_npc_numbers=head.shows_npc_numbers,
            asks_first=head.asks_first,
            entries=state.store.length,
            receipt=receipt(state.store.length, state.store.last_hash),
            characters=tuple(characters),
            scene=self._scene(characters, self._mission or 0),
            calls=tuple(self.call(state.call_record(n)) for n in page),
            open_calls=len(numbers),
            proposals=tuple(self._proposals()),
            saved_rolls=self._saved_rolls(head.rolls),
            met=self._met(),
        )

    def _clock(self) -> Clock:
        return self._state.clock(self._mission or 0)

    def missions(self) -> tuple[MissionView, ...]:
        state, records = self._state, self._state.missions()
        state.store.seals([each.name for each in records])
        return tuple(
            MissionView(
                id=each.id,
                name=self.unsealed(each.name, str) or f"#{each.id}",
                cast=each.cast,
                ended=each.ended,
                round=state.clock(each.id).round if not each.ended else each.clock.round,
            )
            for each in records
        )

    def _met(self) -> tuple[str, ...]:
        secret = [c.known_as for c, _sheet in self._state.roster() if c.npc and not c.retired]
        self._state.store.seals([seal for seal in secret if seal])
        return tuple(filter(None, (self.unsealed(seal, str) for seal in secret)))

    def _page_of(self, numbers: list[int], most: int, skip: int) -> list[int]:
        """Some of these calls, the oldest first. A player's own come before the others."""
        if most and len(numbers) > most and self._viewer.role == "player":
            self._state.store.preload("call", numbers)
            own = dict.fromkeys(islice(filter(self.waits_for_viewer, numbers), skip + most))
            numbers = [*own, *(number for number in numbers if number not in own)]
        return numbers[skip : skip + most]

    def waits_for_viewer(self, number: int) -> bool:
        plays, state = self._viewer.plays, self._state
        return any(map(plays, state.called_characters(number))) and any(
            plays(seat.character) for seat in state.call(number).waiting
        )

    def characters(self) -> list[CharacterView]:
        roster = self._state.roster()
        notes = [seal for each, _sheet in roster for _entry, seal in each.notes]
        self._state.store.seals([*notes, *(seal for each, _sheet in roster for seal in each.rolls)])
        return [
            self._character(character, sheet)
            for character, sheet in roster
            if self._sees(self._state.seal(character.sheet))
        ]

    def character(self, number: int) -> CharacterView | None:
        """None if the viewer may not see the sheet."""
        character = self._state.character(number)
        seal = self._state.seal(character.sheet)
        return (
            self._character(character, self._state.sheet(seal))
            if seal and self._sees(seal)
            else None
        )

    def _character(self, character: Character, sheet: Sheet) -> CharacterView:
        state, status = self._state, self._state.character_status(character)
        badges = [*state.game.bookkeeper.status(status, self._clock(), state.rules())]
        if lost := character.lost:
            badges.append(_.plural("{n} lost action", "{n} lost actions", lost))
        allowed, compelled = spendable(state, state.game.declarable, character, self._clock())
        conditions = conditions_of(state, character, self.unsealed)
        played = under(state, sheet, conditions)
        return CharacterView(
            typed=sheet,
            active_conditions=tuple(map(_condition, conditions)),
            offers=tuple(allowed),
            compelled=tuple(compelled),
            waiting=status.waiting,
            id=character.id,
            sheet=played,
            retired=character.retired,
            spent=tuple(sorted(status.spent)),
            lost_actions=lost,
            tracked=tuple(tracked(played, state.game.layout)),
            notes=tuple(self._notes(character)),
            saved_rolls=self._saved_rolls(character.rolls),
            forum_names=tuple(filter(None, (self.unsealed(a, str) for a in character.aliases))),
            status=(_("retired"),) if character.retired else tuple(badges),
        )

    def _notes(self, character: Character) -> Iterator[NoteView]:
        for entry, digest in character.notes:
            if (seal := self._state.seal(digest)) and self._sees(seal):
                yield NoteView(entry, seal.read(str), not seal.open)

    def _saved_rolls(self, seals: tuple[str, ...]) -> tuple[SavedRollView, ...]:
        """In the order of their names. A player may save one under the name of a secret one."""
        rolls = sorted(kept_rolls(self._state, seals, self._sees), key=lambda r: fold(r.name))
        return tuple(SavedRollView(r.name, r.notation, r.secret, r.throw, r.terms) for r in rolls)

    def _scene(self, characters: Sequence[CharacterView], mission: int) -> SceneView | None:
        """The scene, with the values of those among `characters`, whose sheets the viewer sees."""
        state, seen = self._state, {character.id: character for character in characters}
        entry, scene = current_scene(state, mission)
        members = tuple(
            SceneMember(
                character=number,
                name=seen[number].name if number in seen else name_of(state, number, self.unsealed),
                has_turn=number == scene.turn,
                acted=number in scene.acted,
                tracked=seen[number].tracked if number in seen else (),
                lost_actions=seen[number].lost_actions if number in seen else 0,
                active_conditions=tuple(
                    map(_condition, conditions_of(state, state.character(number), self.unsealed))
                ),
            )
            for number in scene.order
            if not state.character(number).retired
        )
        return SceneView(entry, members) if members else None

    def _proposals(self) -> Iterator[ProposalView]:
        state = self._state
        for proposal in state.proposals():
            number = proposal.character
            is_elsewhere = self._mission is not None and proposal.mission not in (0, self._mission)
            if is_elsewhere or (number and state.character(number).retired):
                continue
            about = call_text(proposal.about, self.unsealed)
            request = self.unsealed(proposal.request, Request)
            yield ProposalView(
                entry=proposal.entry,
                character=number,
                name=name_of(state, number, self.unsealed) if number else "",
                action=about.words.get("action", ""),
                trait=about.trait,
                request=request and request_now(state, request, proposal.entry),
                words=proposal_words(state, proposal, self.unsealed),
                needs=needed(request, state.game) if request else (),
                opponent=proposal.opponent,
            )

    def places(self) -> list[PlaceView]:
        has_maps = self._state.game.maps is not None
        return place_views(self._state, self._viewer, self.unsealed) if has_maps else []

    def entries(self, page: Sequence[StoredEntry]) -> list[EntryView]:
        entries = list(map(StoredEntry.entry, page))
        self._state.preload(entries)
        self._state.store.preload("declined", (x.number for x in entries if not call_numbers(x)))
        return [self._entry(*pair) for pair in zip(page, entries, strict=True)]

    def _entry(self, stored: StoredEntry, entry: e.Entry) -> EntryView:
        records = [self._state.call_record(number) for number in call_numbers(entry)]
        calls = tuple(self.call(record, entry.number) for record in records)
        scope = EntryScope(self._state, entry, self.unsealed)
        handlers = scope.handlers()
        voiding, voided = voiding_of(handlers), self._void_of(entry, records)
        notices = []
        if voided and not (calls and calls[0].is_undone):  # which says so itself
            said = declined_notice if voiding is Voiding.DECLINE else void_notice
            notices = [said(voided[0], self.unsealed(voided[1].reason, str) or "")]
        told = entry_report(calls, entry, self._state.game)
        return EntryView(
            number=entry.number,
            receipt=receipt(entry.number, stored.hash),
            time=entry.time,
            clock=entry.clock,
            mission=entry.mission,
            mission_name=mission_name(self._state, entry.mission, self.unsealed),
            heard_in=heard_in(scope),
            token=stored.token,
            events=tuple(dict.fromkeys(map(e.event_name, entry.events))),
            calls=calls,
            is_bookkeeping=voiding is Voiding.UNDO,
            news=max(handler.news for handler in handlers),
            void=voided is not None or _all_undone(calls, entry.number),
            account=Report(told.title, (*event_lines(handlers), *told.blocks, *notices)),
        )

    def _void_of(
        self, entry: e.Entry, records: Sequence[CallRecord]
    ) -> tuple[int, e.Voided] | None:
        """The void that names this very entry, and the number of its own."""
        if not records:
            return self._state.void_of(entry.number)
        for number, step in records[0].steps if len(records) == 1 else ():
            if isinstance(step, e.Voided) and step.entry == entry.number:
                return number, step
        return None

    def call(self, record: CallRecord, until: int | None = None) -> CallView:
        """A call as it stood after the entry `until`, or as it stands now."""
        call = Call(record, until)
        now = call if len(call.steps) == len(record.steps) else Call(record)
        if self.masks(now):
            return masked_view(self._state, self._viewer, self.unsealed, call, now)
        return call_view(self._state, self._viewer, self.unsealed, call, now)


def _condition(active: Active) -> ConditionView:
    return ConditionView(
        entry=active.entry,
        key=active.details.key,
        name=active.name if isinstance(active.name, str) else active.details.key,
        turns_left=active.turns_left,
        modifies=active.modifies,
        each_turn=active.each_turn,
    )


def _all_undone(calls: Sequence[CallView], entry: int) -> bool:
    """Whether later voids have left nothing of what an entry did to its calls."""
    return bool(calls) and all(
        call.voided_in > entry
        if call.voided_in
        else call.is_undone and not any(seat.entry == entry for seat in call.seats)
        for call in calls
    )
