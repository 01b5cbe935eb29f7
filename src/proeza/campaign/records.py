"""The projections of a log, and the store that keeps them."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, Literal, Protocol

from msgspec import Struct

from proeza.campaign.events import Called, Step
from proeza.campaign.proof import Seal
from proeza.kernel.game import Clock

Kind = Literal[
    "head",
    "rules",  # by the entry that set them
    "session",  # the entry with which each game session starts
    "character",
    "place",
    "proposal",  # those still waiting
    "declined",  # the void of each proposal that was, with its entry
    "call",
    "pending",  # calls with no published outcome, except the blind
    "blind",  # blind throws with none, which may well stay so
    "sealed",  # calls that have yet to be revealed
]


class Head(Struct, kw_only=True):
    id: str
    system: str
    name: str
    clock: Clock = Clock()
    rules: dict[str, Any] = {}
    rules_entry: int = 0
    players_enter_faces: bool = False


class Spend(Struct, frozen=True):
    what: str
    session: int
    call: int


class Character(Struct, kw_only=True):
    id: int
    sheet: str
    npc: bool
    retired: bool = False
    aliases: tuple[str, ...] = ()
    spent: tuple[Spend, ...] = ()
    lost: int = 0
    #: The session and round of their latest throw.
    acted: tuple[int, int] | None = None


class Place(Struct, kw_only=True):
    id: int
    value: str
    searches: tuple[int, ...] = ()


class Proposal(Struct, frozen=True):
    entry: int
    character: int
    about: str


class Story(Struct, frozen=True):
    """A call, and all that has happened to it, each step with its entry's number."""

    entry: int
    hash: str
    called: Called
    steps: tuple[tuple[int, Step], ...] = ()


class Stored(Struct, frozen=True):
    """An entry as it is kept: the very bytes that were hashed."""

    number: int
    body: bytes
    hash: str
    token: str


class Store(Protocol):
    """One campaign's data inside one transaction. Reads see earlier writes."""

    @property
    def length(self) -> int:
        """How many entries there are."""

    @property
    def last_hash(self) -> str: ...

    def append(
        self, stored: Stored, seals_made: Mapping[str, Seal], characters: Iterable[int]
    ) -> None:
        """Add an entry with its seals, and index it under the characters that it concerns."""

    def entry(self, number: int) -> Stored | None: ...

    def entries_of(self, character: int) -> Iterable[Stored]: ...

    def get(self, kind: Kind, key: int) -> bytes | None: ...

    def preload(self, kind: Kind, keys: Iterable[int]) -> None:
        """Read these records at once, ahead of their use."""

    def scan(self, kind: Kind) -> Mapping[int, bytes]:
        """Every record of a kind, in the order of their keys."""

    def latest(self, kind: Kind, most: int) -> Sequence[bytes]:
        """The records of a kind that have the highest keys, the highest first."""

    def put(self, kind: Kind, key: int, data: bytes | None) -> None:
        """Write a record, or with None remove it."""

    def seals(self, digests: Collection[str]) -> Mapping[str, Seal]:
        """Those of these seals whose values are there."""

    def open(self, digests: Collection[str]) -> None: ...

    def erase(self, digests: Collection[str]) -> None: ...

    def keep_secret(self, commitment: str, secret: bytes) -> None: ...

    def take_secret(self, commitment: str) -> bytes | None:
        """A seat's secret, which is forgotten as it is taken."""
