"""The base of every command, and the context that lets one read the state and write entries."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar, NamedTuple, Protocol, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from proeza.campaign.calls.call import Call, SeatState
from proeza.campaign.calls.ruling import Ruling
from proeza.campaign.handler import EntryScope
from proeza.campaign.log.events import FORMAT, ClockSet, Entry, Event
from proeza.campaign.log.hashing import Seal, canonical, hashed
from proeza.campaign.missions.entries import mission_for
from proeza.campaign.registry import project
from proeza.campaign.state.current import State
from proeza.campaign.state.lookups import name_at, named
from proeza.campaign.state.records import Actor, Character
from proeza.campaign.state.store import Store, StoredEntry
from proeza.campaign.views.viewer import Viewer
from proeza.dice import Source
from proeza.rules.game import Clock, Game
from proeza.terms.fields import Terms
from proeza.text import Catalogue, Message, ProezaError

_ = Catalogue(__name__)

T = TypeVar("T")


class Environment(Struct, frozen=True):
    """The time and the randomness, which the campaign is handed so that it stays pure."""

    now: Callable[[], str]
    random_bytes: Callable[[int], bytes]
    dice: Source


def new_commitment(store: Store, environment: Environment) -> str:
    """The hash of a new secret, which the store keeps until a seat answers."""
    secret = environment.random_bytes(32)
    commitment = hashed(secret)
    store.keep_secret(commitment, secret)
    return commitment


class CommandContext:
    """What commands work with in one transaction. Each entry takes effect as it is written."""

    def __init__(
        self, state: State, viewer: Viewer, environment: Environment, mission: int | None = None
    ) -> None:
        self.state = state
        self.viewer = viewer
        self.environment = environment
        #: The mission that is being played, or 0 outside any. None until that is said or settled.
        self.mission = mission
        self.written: list[StoredEntry] = []
        self.events: list[Event] = []
        self.notices: list[Message] = []
        #: Events that go at the end of the next entry, whatever writes it.
        self.along: list[Event] = []
        #: A commitment that the player was given ahead, which the next seat takes.
        self.promised: str | None = None
        self._seals: dict[str, Seal] = {}

    @property
    def game(self) -> Game:
        return self.state.game

    @property
    def dice(self) -> Source:
        return self.environment.dice

    def sees(self, character: Character) -> bool:
        """Whether the viewer may see the character's sheet."""
        return self.viewer.narrates or not character.npc

    @property
    def next_number(self) -> int:
        return self.state.store.length + 1

    def seal(self, value: object, *, secret: bool = False) -> str:
        """Seal a value for the next entry. Unless `secret`, players can read it from the start."""
        seal = Seal(self.environment.random_bytes(16), canonical(value), open=not secret)
        digest = seal.digest
        self._seals[digest] = seal
        return digest

    def held(self, value: T, *, hidden: bool) -> T | str:
        """The value itself or, if it is hidden, its secret seal."""
        return self.seal(value, secret=True) if hidden else value

    def unsealed(self, digest: str | None, shape: type[Any]) -> Any:
        seal = self._seal(digest)
        return seal.read(shape) if seal else None

    def _seal(self, digest: str | None) -> Seal | None:
        return self._seals[digest] if digest in self._seals else self.state.seal(digest)

    def commitment(self) -> str:
        """For a seat: the one that was promised, or else a new one."""
        if promised := self.promised:
            self.promised = None
            return promised
        return new_commitment(self.state.store, self.environment)

    def forget_secrets(self, call: Call) -> None:
        """Drop the secrets of the seats that have not answered."""
        for seat in call.seats:
            if seat.commitment and not seat.answers:
                self.state.store.take_secret(seat.commitment)

    def write_changes(self, events: Sequence[Event]) -> None:
        """Write these events or, if there are none, say that nothing changed."""
        if events or self.along:
            self.write(events)
        else:
            self.notices.append(_("Nothing changed."))

    def write(self, events: Sequence[Event]) -> None:
        """Write one entry, and then one for each effect that the game gives it."""
        events, self.along = [*events, *self.along], []
        store = self.state.store
        token = self.environment.random_bytes(16).hex()
        entry = Entry(
            format=FORMAT,
            number=self.next_number,
            previous=store.last_hash,
            time=self.environment.now(),
            clock=Clock(),
            by="narrator" if self.viewer.narrates else "player",
            page=hashed(token.encode()),
            events=tuple(events),
            texts=tuple(digest for digest, seal in self._seals.items() if seal.open),
            secrets=tuple(digest for digest, seal in self._seals.items() if not seal.open),
        )
        entry = self._placed(entry) if store.length else entry
        body, seals, self._seals = canonical(entry), self._seals, {}
        stored = StoredEntry(entry.number, body, hashed(body), token)
        due = project(self.state, entry, stored, seals)
        self.written.append(stored)
        self.events += events
        for each in due:
            if effect := each.events(self):
                self.write(effect)

    def _placed(self, entry: Entry) -> Entry:
        """The entry in its mission, with that mission's clock."""
        mission = mission_for(EntryScope(self.state, entry, self.unsealed), self.mission)
        clocks = [event.clock for event in entry.events if isinstance(event, ClockSet)]
        is_known = mission != entry.number  # or this entry starts it
        clock = self.state.clock(mission) if is_known else Clock(self.state.head.clock.session)
        return replace(entry, mission=mission, clock=clocks[-1] if clocks else clock)

    @property
    def clock(self) -> Clock:
        return self.state.clock(self.mission or 0)

    @property
    def must_ask(self) -> bool:
        """Whether the viewer's throws and changes in play wait for the narrator's word."""
        return self.state.head.asks_first and not self.viewer.narrates

    def character(self, typed: str | None, field: str = "character") -> Actor:
        """A character whom the viewer plays. A player with only one need not name them."""
        found = self.state.find(typed) if typed else None
        if found and self.viewer.plays(found[0].id) and (self.viewer.narrates or not found[0].npc):
            return found
        roster = [pair for pair in self.state.roster() if self.viewer.narrates or not pair[0].npc]
        if not typed:
            own = [pair for pair in roster if pair[0].id in self.viewer.characters]
            if len(own) != 1:
                raise ProezaError("missing_term", _("Say which character."), field)
            return own[0]
        character, sheet = named(typed, roster, field)
        if not self.viewer.plays(character.id):
            raise ProezaError(
                "forbidden", _("{name} is not your character.", name=sheet.name), field
            )
        return character, sheet

    def name_at(self, call: Call, seat: SeatState) -> str:
        """Who sits at a seat, as the viewer knows them: refusals and notices quote it."""
        return name_at(self.state, call, seat, self._seen)

    def _seen(self, digest: str | None, shape: type[Any]) -> Any:
        seal = self._seal(digest)
        return seal.read(shape) if seal and self.viewer.sees(seal) else None

    def ruling(self, call: Call) -> Ruling:
        ruling = self.state.ruling(call, self.unsealed)
        if ruling is None:  # restoring refuses a log without them, so the database is damaged
            raise ProezaError(
                "storage_failure", _("The terms of call {n} are lost.", n=call.number)
            )
        return ruling

    def check_may_enter_faces(self) -> None:
        if not self.viewer.narrates and not self.state.head.players_enter_faces:
            message = _("The narrator has not allowed players to enter their own faces.")
            raise ProezaError("forbidden", message, "dice")


class Verbs(NamedTuple):
    """A command's word in the other languages. Scripts may use it, so it never changes."""

    pt: str
    es: str


class Command(Terms, frozen=True, kw_only=True, omit_defaults=True):
    """Something done in a campaign. Doors build their options and forms from its terms."""

    #: Its word in the library, on the command line and in the API.
    verb: ClassVar[str]
    translated: ClassVar[Verbs]
    summary: ClassVar[Message]
    for_players: ClassVar[bool] = False

    def decide(self, context: CommandContext) -> None:
        """Write the command's entries, or refuse it."""
        raise NotImplementedError


class AnyCommand(Protocol):
    """A command, a throw or an import."""

    @property
    def verb(self) -> str: ...

    @property
    def for_players(self) -> bool: ...

    def decide(self, context: CommandContext) -> None: ...


def check_allowed(command: AnyCommand, context: CommandContext) -> None:
    if context.viewer.role == "spectator":
        raise ProezaError("forbidden", _("Spectators can only watch."))
    if not command.for_players:
        context.viewer.check_narrates()
