"""Where a command is decided: who gives it, what it may read, and how it writes entries."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Literal, TypeVar

from msgspec import Struct

from proeza.campaign.call import Call, Chair
from proeza.campaign.events import FORMAT, Clocked, Entry, Event
from proeza.campaign.projection import project
from proeza.campaign.proof import Seal, canonical, hashed
from proeza.campaign.records import Character, Stored
from proeza.campaign.ruling import Ruling, held
from proeza.campaign.state import State, name_at, named
from proeza.dice import Source
from proeza.kernel.game import Clock
from proeza.kernel.sheet import Sheet
from proeza.kernel.terms import Terms
from proeza.text import Catalogue, Message, ProezaError

_ = Catalogue(__name__)
T = TypeVar("T")

Role = Literal["narrator", "player", "spectator"]


class Viewer(Struct, frozen=True):
    """Who is looking or acting. A player has the numbers of their characters."""

    role: Role
    characters: tuple[int, ...] = ()

    @property
    def narrates(self) -> bool:
        return self.role == "narrator"

    def plays(self, character: int | None) -> bool:
        return self.narrates or (self.role == "player" and character in self.characters)

    def sees(self, seal: Seal) -> bool:
        return seal.open or self.narrates

    def check_narrates(self) -> None:
        if not self.narrates:
            raise ProezaError("forbidden", _("Only the narrator can do that."))


NARRATOR = Viewer("narrator")
PUBLIC = Viewer("spectator")


class World(Struct, frozen=True):
    """The time and the randomness, which the campaign is handed so that it stays pure."""

    now: Callable[[], str]
    random_bytes: Callable[[int], bytes]
    dice: Source


class Desk:
    """One transaction's work. Each entry takes effect as it is written."""

    def __init__(self, state: State, viewer: Viewer, world: World) -> None:
        self.state = state
        self.game = state.game
        self.viewer = viewer
        self.world = world
        self.written: list[Stored] = []
        self.events: list[Event] = []
        self.notices: list[Message] = []
        self._seals: dict[str, Seal] = {}

    @property
    def next_number(self) -> int:
        return self.state.store.length + 1

    def seal(self, value: object, *, secret: bool = False) -> str:
        """Seal a value for the next entry. Unless `secret`, players can read it from the start."""
        seal = Seal(self.world.random_bytes(16), canonical(value), open=not secret)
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
        """The hash of a new secret, which the store keeps until a seat answers."""
        secret = self.world.random_bytes(32)
        self.state.store.keep_secret(hashed(secret), secret)
        return hashed(secret)

    def write(self, events: Sequence[Event]) -> None:
        store = self.state.store
        clocks = [event.clock for event in events if isinstance(event, Clocked)]
        token = self.world.random_bytes(16).hex()
        seals, self._seals = self._seals, {}
        entry = Entry(
            format=FORMAT,
            number=self.next_number,
            previous=store.last_hash,
            time=self.world.now(),
            clock=clocks[-1] if clocks else self.state.head.clock if store.length else Clock(),
            by="narrator" if self.viewer.narrates else "player",
            page=hashed(token.encode()),
            events=tuple(events),
            texts=tuple(digest for digest, seal in seals.items() if seal.open),
            secrets=tuple(digest for digest, seal in seals.items() if not seal.open),
        )
        body = canonical(entry)
        stored = Stored(entry.number, body, hashed(body), token)
        project(self.state, entry, stored, seals)
        self.written.append(stored)
        self.events += events

    def character(self, typed: str | None, field: str = "character") -> tuple[Character, Sheet]:
        """A character whom the viewer plays. A player with only one need not name them."""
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

    def name_at(self, call: Call, chair: Chair) -> str:
        """Who sits at a seat, as the viewer knows them: refusals and notices quote it."""
        return name_at(self.state, call, chair, self._seen)

    def _seen(self, digest: str | None, shape: type[Any]) -> Any:
        seal = self._seal(digest)
        return seal.read(shape) if seal and self.viewer.sees(seal) else None

    def ruling(self, call: Call) -> Ruling:
        terms = held(call.called.terms, dict, self.unsealed) or {}
        frozen = self.state.throw(call.called.throw).read(terms)
        return Ruling(call, frozen, self.state.rules(call.called.rules), self.unsealed)

    def check_may_enter_faces(self) -> None:
        if not self.viewer.narrates and not self.state.head.players_enter_faces:
            message = _("The narrator has not allowed players to enter their own faces.")
            raise ProezaError("forbidden", message, "dice")


class Command(Terms, frozen=True, kw_only=True):
    """Something done in a campaign. Doors build their options and forms from its terms."""

    #: Its word in the library, on the command line and in the API.
    verb: ClassVar[str]
    summary: ClassVar[Message]
    for_players: ClassVar[bool] = False

    def decide(self, desk: Desk) -> None:
        """Write the command's entries, or refuse it."""
        raise NotImplementedError
