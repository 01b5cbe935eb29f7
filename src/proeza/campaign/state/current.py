"""A campaign's present state, read from its store as it is needed."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from proeza.campaign.calls.call import BlindThrow, Call, SeatState
from proeza.campaign.calls.ruling import Ruling
from proeza.campaign.calls.stored_terms import in_todays_notation
from proeza.campaign.definitions import cached_game
from proeza.campaign.log.events import (
    BLIND,
    FROM_FILE,
    Called,
    Carried,
    Entry,
    GameSet,
    Seat,
    SheetSaved,
    Voided,
    call_numbers,
    newer_log,
)
from proeza.campaign.log.hashing import Seal, Unseal, decoded, held
from proeza.campaign.state.records import (
    Actor,
    CallRecord,
    CampaignRecord,
    Character,
    MissionRecord,
    Proposal,
)
from proeza.campaign.state.store import RecordKind, Store, StoredEntry
from proeza.dice import EDITION as DICE_EDITION
from proeza.rules.free_roll import FreeRoll
from proeza.rules.game import CharacterStatus, Clock, Game
from proeza.rules.throw import AnyThrow, Result
from proeza.sheets.sheet import Layout, Sheet
from proeza.terms.fields import Terms
from proeza.text import Catalogue, ProezaError, choose, fold, quoted

_ = Catalogue(__name__)
T = TypeVar("T")

# So that a replay of the log gives the very same bytes.
_ENCODER = msgspec.json.Encoder(order="deterministic")
_MOST_THROWS = 500


def definition_in(entry: Entry, event: GameSet) -> str:
    """The game's text. Format 2 read one that Windows-1252 had garbled as the text that it was."""
    if entry.format < 3:
        with suppress(UnicodeError):
            return event.definition.encode("cp1252").decode()
    return event.definition


def throw_named(game: Game, name: str) -> type[AnyThrow]:
    """A throw that a campaign can log, by its full name or by its command in any language."""
    if name == FreeRoll.info.name:
        return FreeRoll
    if throw := game.by_name.get(name):
        return throw
    throws = game.by_name | {FreeRoll.info.name: FreeRoll}
    for throw in throws.values():
        if fold(name) in map(fold, (throw.info.command, *throw.info.words.values())):
            return throw
    return choose(name, throws, _("a throw of this campaign's game"))


@lru_cache(maxsize=256)
def _rules(kind: type[Terms], stored: bytes, dice_edition: int) -> Terms:
    return kind.read(in_todays_notation(kind, msgspec.json.decode(stored), dice_edition))


class _Named(msgspec.Struct):
    """A sheet, of which only the name is read."""

    name: str


class _Seat(msgspec.Struct):
    character: int | None = None


class _Seats(msgspec.Struct):
    seats: list[_Seat]


class _InMission(msgspec.Struct):
    """A call's record, of which only the mission is read."""

    mission: int = 0


class _Seated(msgspec.Struct):
    """A call's record, of which only who is at each seat is read."""

    called: _Seats


class State:
    """The whole campaign, secrets included. Only `Visibility` decides what a viewer gets of it."""

    def __init__(self, store: Store, game: Game | None) -> None:
        """`game` counts only if it is written in Python. One from a file is read from the log."""
        self.store = store
        self._coded = None if game is None or game.definition else game
        #: By call, the results just ruled in this transaction, so that views need not rule again.
        self.just_ruled: dict[int, Result[Any]] = {}
        self._kinds: dict[tuple[str, int, int], type[AnyThrow]] = {}
        self._head: CampaignRecord | None = None
        self._rules: dict[int, Terms] = {}
        #: The throws that have been read. Play comes back to the same terms again and again.
        self._throws: dict[tuple[type[AnyThrow], bytes], AnyThrow] = {}

    def get(self, kind: RecordKind, key: int, shape: type[T]) -> T | None:
        data = self.store.get(kind, key)
        return None if data is None else decoded(data, shape)

    def all(self, kind: RecordKind, shape: type[T]) -> list[T]:
        return [decoded(data, shape) for data in self.store.scan(kind).values()]

    def put(self, kind: RecordKind, key: int, record: object) -> None:
        if kind == "head":
            self._head = None
        elif kind == "game":  # or its earlier versions would be kept alive
            self._throws.clear()
        self.store.put(kind, key, None if record is None else _ENCODER.encode(record))

    def seal(self, digest: str | None) -> Seal | None:
        return self.store.seals([digest]).get(digest) if digest else None

    def unsealed(self, digest: str | None, shape: type[T]) -> T | None:
        """A sealed value, unless it was erased or is not in this copy of the log."""
        seal = self.seal(digest)
        return None if seal is None else seal.read(shape)

    @property
    def head(self) -> CampaignRecord:
        head = self._head = self._head or self.get("head", 0, CampaignRecord)
        if head is None:
            raise ProezaError("wrong_state", _("The log does not start by creating a campaign."))
        return head

    @property
    def game(self) -> Game:
        """The game in force."""
        return self._coded or self.game_at(self.head.game)

    def game_at(self, version: int | None) -> Game:
        """The game as this entry defined it."""
        if self._coded:
            return self._coded
        head = self.head
        if version is None:
            message = _("This Proeza does not have the game {key}.", key=quoted(head.system))
            raise ProezaError("unknown_name", message)
        digest = head.game_digest if version == head.game else self.get("game", version, str)
        try:
            return cached_game(digest or "", lambda: self.definition(version))
        except ProezaError as error:
            if error.code in ("not_found", "storage_failure"):
                raise
            message = _(
                "The game in entry {n} cannot be loaded. {why} The log can still be exported.",
                n=version,
                why=error.message,
            )
            raise ProezaError("wrong_state", message) from None

    def definition(self, version: int) -> str:
        """The text of the game's file, as this entry holds it."""
        entry = self.entry(version)
        for event in entry.events:
            if isinstance(event, GameSet):
                return definition_in(entry, event)
        raise ProezaError("not_found", _("Entry {n} holds no version of the game.", n=version))

    def rules(self, entry: int | None = None) -> Terms:
        """The house rules in force, or those that an earlier entry set."""
        head = self.head
        entry = head.rules_entry if entry is None else entry
        if entry not in self._rules:
            in_force = entry == head.rules_entry
            stored = msgspec.json.encode(head.rules) if in_force else self.store.get("rules", entry)
            if stored is None:
                raise ProezaError("not_found", _("Entry {n} sets no house rules.", n=entry))
            edition = head.dice_edition if in_force else self.get("rules_edition", entry, int)
            self._rules[entry] = _rules(self.game.rules, stored, edition or 1)
        return self._rules[entry]

    def kind_of(self, called: Called) -> type[AnyThrow]:
        """The class that rules on a call: its throw, in the edition that it was made under."""
        if called.game is not None:  # not kept, or a long log would keep every version alive
            return self._kind_of(called)
        key = called.throw, called.edition, called.dice_edition
        if key not in self._kinds:
            self._kinds[key] = self._kind_of(called)
        return self._kinds[key]

    def _kind_of(self, called: Called) -> type[AnyThrow]:
        if called.throw == BLIND:
            return BlindThrow
        game = self.game_at(called.game)
        if called.edition > game.edition or called.dice_edition > DICE_EDITION:
            raise newer_log()
        return game.as_of(called.edition, throw_named(game, called.throw))

    def terms_of(self, called: Called, unseal: Unseal) -> dict[str, Any] | None:
        """A call's terms, unless they are sealed from this reader."""
        terms = held(called.terms, dict, unseal)
        if terms is None:
            return None
        return in_todays_notation(self.kind_of(called), terms, called.dice_edition)

    def ruling(self, call: Call, unseal: Unseal) -> Ruling | None:
        """A call ready to be ruled on, unless its terms are sealed from this reader."""
        if (terms := self.terms_of(call.called, unseal)) is None:
            return None
        key = self.kind_of(call.called), _ENCODER.encode(terms)
        if key not in self._throws:
            if len(self._throws) == _MOST_THROWS:
                self._throws.clear()
            self._throws[key] = key[0].read(terms)
        return Ruling(call, self._throws[key], self.rules(call.called.rules), unseal)

    def throw(self, name: str) -> type[AnyThrow]:
        return throw_named(self.game, name)

    def stored(self, number: int) -> StoredEntry:
        stored = self.store.entry(number)
        if stored is None:
            message = _(
                "There is no entry {n}. The log has {last}.", n=number, last=self.store.length
            )
            raise ProezaError("not_found", message)
        return stored

    def entry(self, number: int) -> Entry:
        return self.stored(number).entry()

    def void_of(self, number: int) -> tuple[int, Voided] | None:
        """The entry that voided one that is no throw, with its event."""
        return self.get("declined", number, tuple[int, Voided])

    def entries_of(self, character: int) -> Iterator[Entry]:
        return map(StoredEntry.entry, self.store.entries_of(character))

    def preload(self, entries: Sequence[Entry]) -> None:
        """Read what showing these entries takes in a few queries, not a few for each."""
        self.store.preload("call", (n for entry in entries for n in call_numbers(entry)))
        calls = (event for entry in entries for event in entry.events if isinstance(event, Called))
        seated = {seat.character for called in calls for seat in called.seats if seat.character}
        digests = [digest for entry in entries for digest in entry.seals]
        self.store.seals([*digests, *(self.character(number).sheet for number in seated)])

    def call_record(self, number: int) -> CallRecord:
        """The call that an entry makes, answers or rules on."""
        if record := self.get("call", number, CallRecord):
            return record
        numbers = call_numbers(self.entry(number))
        record = self.get("call", numbers[0], CallRecord) if len(numbers) == 1 else None
        if record is None:
            raise ProezaError("not_found", _("Entry {n} is not a throw.", n=number))
        return record

    def call(self, number: int) -> Call:
        return Call(self.call_record(number))

    def called_characters(self, number: int) -> list[int | None]:
        """Who is at each seat of a call, found without reading the whole call."""
        record = self.get("call", number, _Seated)
        return [seat.character for seat in record.called.seats] if record else []

    def made_with(self, number: int) -> list[CallRecord]:
        """A call and the others that the same command made for a party, in order."""
        call = self.call_record(number)
        if not (first := call.called.batch):
            return [call]
        party = []
        for later in range(first, self.store.length + 1):
            record = self.get("call", later, CallRecord)
            if record and record.called.batch == first:
                party.append(record)
            elif record or not self.entry(later).cause:  # each call's effects follow it
                break
        return party

    def caused_by(self, cause: int) -> list[int]:
        """The entries that belong to a call or a turn, and still stand."""
        return self.get("caused", cause, list[int]) or []

    def set_cause(self, entry: int, cause: int | None, *, stands: bool) -> None:
        if cause is not None:
            if cause >= entry:
                raise ProezaError("wrong_state", _("It comes before its cause."))
            others = [number for number in self.caused_by(cause) if number != entry]
            self.put("caused", cause, [*others, entry] if stands else others or None)

    def character(self, number: int) -> Character:
        return decoded(self.check_character(number), Character)

    def last_character(self) -> int:
        """The number of the one who joined last, or 0."""
        return len(self.store.scan("character"))

    def check_character(self, number: int) -> bytes:
        """A character's record as it is stored, or a refusal."""
        if (record := self.store.get("character", number)) is None:
            raise ProezaError("not_found", _("There is no character {n}.", n=number))
        return record

    def character_at(self, seat: Seat | SeatState) -> Character | None:
        return self.character(seat.character) if seat.character else None

    @contextmanager
    def changing(self, number: int) -> Iterator[Character]:
        """A character's record, which is stored again once the block has changed it."""
        character = self.character(number)
        yield character
        self.put("character", number, character)

    def change_head(self, **changes: Any) -> None:
        self.put("head", 0, replace(self.head, **changes))

    def missions(self) -> list[MissionRecord]:
        return self.all("mission", MissionRecord) if self.head.has_missions else []

    def mission(self, number: int) -> MissionRecord:
        if (mission := self.get("mission", number, MissionRecord)) is None:
            raise ProezaError("not_found", _("Entry {n} starts no mission.", n=number))
        return mission

    def thread(self, mission: int) -> CampaignRecord | MissionRecord:
        """Whose clock and scene count in a mission. Outside any, the campaign has its own."""
        return self.mission(mission) if mission else self.head

    def change_thread(self, mission: int, **changes: Any) -> None:
        changed = replace(self.thread(mission), **changes)
        self.put("mission" if mission else "head", mission, changed)

    def clock(self, mission: int) -> Clock:
        """The game session is the whole campaign's. A new one starts every round count again."""
        clock, session = self.thread(mission).clock, self.head.clock.session
        return clock if clock.session == session else Clock(session)

    def calls_listed(self, kind: RecordKind, mission: int | None) -> list[int]:
        """The calls of one mission that are on a list such as `pending`, or with None of all."""
        numbers = self.all(kind, int)
        if mission is None or not self.head.has_missions:
            return numbers
        self.store.preload("call", numbers)
        return [number for number in numbers if self.mission_of_call(number) == mission]

    def mission_of_call(self, number: int) -> int | None:
        record = self.get("call", number, _InMission)
        return record.mission if record else None

    def sheets_saved(
        self, character: int, entries: Iterable[Entry]
    ) -> Iterator[tuple[SheetSaved, Sheet]]:
        """Each version of the character's sheet in these entries, unless it was erased."""
        saved = (x for entry in entries for x in entry.events if isinstance(x, SheetSaved))
        for event in saved:
            if event.character == character and (sheet := self.unsealed(event.sheet, Sheet)):
                yield event, sheet

    def _characters(self) -> list[Character]:
        return [each for each in self.all("character", Character) if not each.removed]

    def roster(self, layout: Layout[Any] | None = None) -> list[Actor]:
        """Every character who has not been erased or removed, in the order they joined."""
        characters = self._characters()
        seals = self.store.seals([character.sheet for character in characters])
        return [
            (character, self.sheet(seals[character.sheet], layout))
            for character in characters
            if character.sheet in seals
        ]

    def find(self, name: str) -> Actor | None:
        """The character of exactly this name, found without reading every sheet whole."""
        characters, key = self._characters(), fold(name)
        seals = self.store.seals([character.sheet for character in characters])
        for character in characters:
            if (seal := seals.get(character.sheet)) and fold(seal.read(_Named).name) == key:
                return character, self.sheet(seal)
        return None

    def sheet(self, seal: Seal, layout: Layout[Any] | None = None) -> Sheet:
        """A sheet with its fixed names in the game's order; canonical JSON had sorted them."""
        sheet = seal.read(Sheet)
        for section in (layout or self.game.layout).sections:
            values = sheet.sections.pop(section.key, {})
            if section.names and len(values) > 1:
                values = {name: values[name] for name in section.names if name in values} | values
            sheet.sections[section.key] = values
        return sheet

    def played_by(self, guest: str) -> tuple[int, ...]:
        """The characters that the narrator has given to whoever has this id."""
        claimed = [each for each in self._characters() if each.guests and not each.npc]
        seals = self.store.seals([seal for each in claimed for seal in each.guests])
        own = {digest for digest, seal in seals.items() if seal.read(str) == guest}
        return tuple(each.id for each in claimed if own.intersection(each.guests))

    def proposals(self) -> list[Proposal]:
        return self.all("proposal", Proposal)

    def character_status(self, character: Character | None) -> CharacterStatus:
        """Whoever has no sheet counts as a non-player character who has spent nothing."""
        if character is None:
            return CharacterStatus(npc=True)
        session = self.head.clock.session
        spent = frozenset(spend.what for spend in character.spent if spend.session == session)
        waiting = {die.what: die.face for die in reversed(self.waiting_dice(character))}
        return CharacterStatus(character.npc, spent, waiting)

    def waiting_dice(self, character: Character) -> list[Carried]:
        """The dice that a character rolled ahead in this session and has yet to use, in order."""
        session = self.head.clock.session
        return [
            Carried(what=spend.what, call=spend.call, face=spend.face)
            for spend in character.spent
            if spend.face and spend.session == session and spend.used_in is None
        ]


def check_from_file(head: CampaignRecord) -> None:
    if head.system != FROM_FILE:
        message = _("This campaign's game is not from a file. Change its house rules instead.")
        raise ProezaError("wrong_state", message)
