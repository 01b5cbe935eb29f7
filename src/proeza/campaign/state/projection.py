"""How each entry changes the state. Playing, restoring and verifying all come through here."""

from collections.abc import Iterator, Mapping
from typing import Protocol

from msgspec.structs import replace

from proeza.campaign.definitions import digest_of, game_from
from proeza.campaign.log import events as e
from proeza.campaign.log.hashing import Seal
from proeza.campaign.state.blind import unmasked
from proeza.campaign.state.bookkeeping import (
    add_description,
    is_bookkeeping,
    link_amount,
    save_place,
    take_back,
)
from proeza.campaign.state.call import Call
from proeza.campaign.state.call_effects import apply_step, take_voided_count
from proeza.campaign.state.current import State, definition_in
from proeza.campaign.state.places import maps_of
from proeza.campaign.state.records import (
    CallRecord,
    CampaignRecord,
    Character,
    PlaceRecord,
    Proposal,
)
from proeza.campaign.state.saved_rolls import set_kept
from proeza.campaign.state.scene import set_scene
from proeza.campaign.state.store import RecordKind, StoredEntry
from proeza.rules.game import Game
from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)


class Checks(Protocol):
    """What a verifier adds: a look at each call and step, against the state just before it."""

    def called(self, call: Call) -> None: ...

    def step(self, call: Call, step: e.Step) -> None: ...


def project(
    state: State,
    entry: e.Entry,
    stored: StoredEntry,
    seals: Mapping[str, Seal],
    checks: Checks | None = None,
) -> None:
    """Append an entry and apply it, or refuse one that cannot follow from the state."""
    projection = _Projection(state, entry, stored.hash, seals, checks)
    for event in entry.events:
        projection.apply(event)
    projection.save_calls()
    if projection.earlier_places and is_bookkeeping(entry):
        state.put("earlier_places", entry.number, projection.earlier_places)
    state.store.append(stored, seals, projection.concerned)
    for event in entry.events:
        if isinstance(event, e.Revealed):
            state.store.open(event.seals)
        elif isinstance(event, e.Erased):
            state.store.erase(event.seals)


class _Projection:
    """Applies one entry's events to the state."""

    def __init__(
        self,
        state: State,
        entry: e.Entry,
        digest: str,
        seals: Mapping[str, Seal],
        checks: Checks | None,
    ) -> None:
        self._checks = checks
        self._seals = seals
        self.state = state
        self.entry, self.number = entry, entry.number
        self.hash = digest
        self.concerned: set[int] = set()
        self.earlier_places: list[PlaceRecord] = []
        self._game: Game | None = None
        self._calls: dict[int, Call] = {}
        self._was: dict[int, set[RecordKind]] = {}

    def apply(self, event: e.Event) -> None:
        match event:
            case e.Created() | e.RulesSet() | e.FacesAllowed() | e.NumbersShown() | e.ClockSet():
                self.state.put("head", 0, self._head(event))
            case e.GameSet():
                self._set_game(definition_in(self.entry, event))
            case e.SheetSaved() | e.Retired() | e.AliasAdded() | e.ActionServed():
                self._save(self._character(event))
            case e.AliasRemoved():
                self._save(self._without_alias(event))
            case e.Erased():
                if event.character is not None:
                    self.concerned.add(event.character)
            case e.Proposed():
                self.concerned.add(self.state.character(event.character).id)
                proposal = Proposal(self.number, event.character, event.about)
                self.state.put("proposal", self.number, proposal)
            case e.Called():
                self._call(event)
            case e.Voided(call=None):
                self._void(self.state.entry(event.entry))
                self.state.put("declined", event.entry, (self.number, event))
            case _ if not isinstance(event, e.Step):
                self._keep_books(event)
            case _ if event.call is not None:
                self._step(self._open_call(event.call), event)

    def _keep_books(self, event: e.Event) -> None:
        match event:
            case e.Noted():
                character = self.state.character(event.character)
                self._save(replace(character, notes=(*character.notes, (self.number, event.text))))
            case e.RollSaved() | e.RollRemoved():
                set_kept(self.state, event, kept=isinstance(event, e.RollSaved))
                self.concerned.update(filter(None, [event.character]))
            case e.Introduced():
                self._save(replace(self.state.character(event.character), known_as=event.name))
            case e.PlaceSaved() | e.PlaceRemoved():
                self.earlier_places.append(save_place(self.state, event))
            case e.SceneSet():
                set_scene(self.state, self.number, event)
            case e.OrderRolled():
                self.concerned.add(self.state.character(event.character).id)
            case e.Described():
                add_description(self.state, self.number, event)
                self.concerned.update(_characters(self.state.call_record(event.call).called))

    def _head(
        self, event: e.Created | e.RulesSet | e.FacesAllowed | e.NumbersShown | e.ClockSet
    ) -> CampaignRecord:
        if isinstance(event, e.Created):
            if self.state.store.get("head", 0):
                raise ProezaError("wrong_state", _("A campaign is created only once."))
            self.state.put("session", 1, self.number)
            return CampaignRecord(id=event.id, system=event.system, name=event.name)
        head = self.state.head
        if isinstance(event, e.RulesSet):
            head.rules, head.rules_entry = event.rules, self.number
            head.dice_edition = event.dice_edition
            self.state.put("rules", self.number, event.rules)
            self.state.put("rules_edition", self.number, event.dice_edition)
        elif isinstance(event, e.FacesAllowed):
            head.players_enter_faces = event.entered
        elif isinstance(event, e.NumbersShown):
            head.shows_npc_numbers = event.shown
        else:
            if event.clock.session != head.clock.session:
                self.state.put("session", event.clock.session, self.number)
            head.clock = event.clock
        return head

    def _set_game(self, definition: str) -> None:
        head = self.state.head
        check_from_file(head)
        if head.game == self.number:
            raise ProezaError("wrong_state", _("An entry holds at most one version of the game."))
        # Held, since the rest of the entry may need it before the entry can be read back.
        self._game = game_from(definition)
        head.game, head.game_digest = self.number, digest_of(definition)
        self.state.put("game", self.number, head.game_digest)
        self.state.put("head", 0, head)

    def _character(
        self, event: e.SheetSaved | e.Retired | e.AliasAdded | e.ActionServed
    ) -> Character:
        if isinstance(event, e.SheetSaved):
            new = Character(id=event.character, sheet=event.sheet, npc=event.npc)
            character = self.state.get("character", event.character, Character) or new
            character.sheet, character.npc = event.sheet, event.npc
            if event.amount and (seal := self._seals.get(event.amount)):
                link_amount(self.state, self.number, event.amount, seal.read(e.Amount))
            return character
        character = self.state.character(event.character)
        if isinstance(event, e.Retired):
            character.retired, character.removed = not event.back, event.removed
        elif isinstance(event, e.AliasAdded):
            character.aliases += (event.name,)
        else:
            character.lost = max(0, character.lost - 1)
        return character

    def _without_alias(self, event: e.AliasRemoved) -> Character:
        character = self.state.character(event.character)
        if event.alias not in character.aliases:
            raise ProezaError("wrong_state", _("The character has no such forum name."))
        character.aliases = tuple(each for each in character.aliases if each != event.alias)
        return character

    def _save(self, character: Character) -> None:
        self.concerned.add(character.id)
        self.state.put("character", character.id, character)

    def _place(self, place: PlaceRecord) -> None:
        self.state.put("place", place.id, place)

    def _void(self, entry: e.Entry) -> None:
        if not is_bookkeeping(entry):
            self._close_proposal(entry.number)
            return
        take_back(self.state, entry)
        owned = (x for x in entry.events if isinstance(x, e.Noted | e.RollSaved | e.RollRemoved))
        self.concerned.update(x.character for x in owned if x.character)

    def _close_proposal(self, entry: int) -> None:
        self.concerned.add(waiting_proposal(self.state, entry).character)
        self.state.put("proposal", entry, None)

    def _call(self, event: e.Called) -> None:
        if self.number in self._calls:
            raise ProezaError("wrong_state", _("An entry makes at most one call."))
        # A player's copy of the log lacks a blind call's identity, and the call stays masked.
        if identity := self._seals.get(event.identity or ""):
            event = unmasked(event, identity.read(e.Identity))
        voided = take_voided_count(self.state, event)
        self._calls[self.number] = Call(CallRecord(self.number, self.hash, event, (), voided))
        self._was[self.number] = set()
        if self._checks:
            self._checks.called(self._calls[self.number])
        self.concerned.update(self.state.character(c).id for c in _characters(event))
        if event.proposal is not None:
            self._close_proposal(event.proposal)
        if place := self.state.get("place", event.place, PlaceRecord) if event.place else None:
            if event.throw == maps_of(self.state.game).guard.info.name:
                place.attempts += (self.number,)
            else:
                place.searches += (self.number,)
                place.shown_by += (self.number,)
            self._place(place)

    def _open_call(self, number: int) -> Call:
        if number not in self._calls:
            call = self._calls[number] = self.state.call(number)
            self._was[number] = _listings(call)
            self.concerned.update(_characters(call.called))
        return self._calls[number]

    def _step(self, call: Call, step: e.Step) -> None:
        if self._checks:
            self._checks.step(call, step)
        apply_step(self.state, call, self.number, step)

    def save_calls(self) -> None:
        for number, call in self._calls.items():
            self.state.put("call", call.number, call.record)
            listings = _listings(call)
            for kind in listings ^ self._was[number]:
                self.state.put(kind, call.number, call.number if kind in listings else None)


def _listings(call: Call) -> set[RecordKind]:
    listings: set[RecordKind] = {"sealed"} if call.hidden else set()
    if call.is_open:
        listings.add("blind" if call.called.blind and not call.waiting else "pending")
    return listings


def _characters(called: e.Called) -> Iterator[int]:
    numbers = (*(seat.character for seat in called.seats), called.opponent)
    return (number for number in numbers if number is not None)


def check_from_file(head: CampaignRecord) -> None:
    if head.system != e.FROM_FILE:
        message = _("This campaign's game is not from a file. Change its house rules instead.")
        raise ProezaError("wrong_state", message)


def waiting_proposal(state: State, entry: int) -> Proposal:
    proposal = state.get("proposal", entry, Proposal)
    if proposal is None:
        raise ProezaError("not_found", _("Entry {n} is not a proposal that waits.", n=entry))
    return proposal
