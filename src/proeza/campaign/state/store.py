"""What a campaign needs from whatever keeps its entries, seals and records."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Literal, Protocol

from msgspec import Struct

from proeza.campaign.log.events import Entry, decode_entry
from proeza.campaign.log.hashing import Seal
from proeza.terms.campaign_kinds import ENTRY
from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)

#: The largest number that an entry can have.
LAST_ENTRY = ENTRY.high
#: A page of entries or of calls ends early once it holds this much, as huge rolls make it.
PAGE_BYTES = 4 * 1024 * 1024
RecordKind = Literal[
    "head",
    "game",  # by the entry that holds each version of a game from a file, its text's digest
    "rules",  # by the entry that set them
    "rules_edition",  # the edition of the dice language in which those were written
    "session",  # the entry with which each game session starts
    "mission",  # by the entry that started it
    "character",
    "place",
    "proposal",  # those still waiting
    "approved",  # by a proposal, the entry that did what it asked
    "condition",  # by the entry that laid it
    "caused",  # by a call or a turn, the entries that belong to it and still stand
    "declined",  # by the entry that it cancels, each void that is not of a call, with its own
    "scene",  # by each entry that set the scene and still stands
    "earlier_places",  # by each entry that changed places, how they were before it
    "call",
    "round",  # by mission, the calls of its latest sheet of actions
    "same_dice",  # by the voided call in which dice fell, the latest call that kept them
    "pending",  # calls with no published outcome, except the blind
    "blind",  # blind throws with none, which may well stay so
    "distance",  # the invitations to play at a distance, which alone are no part of the log
    "sealed",  # calls that have yet to be revealed
]


class StoredEntry(Struct, frozen=True):
    """An entry as it is kept: the very bytes that were hashed."""

    number: int
    body: bytes
    hash: str
    token: str

    def entry(self) -> Entry:
        return decode_entry(self.body)


class RequestMark(Struct, frozen=True):
    """Two hashes by which a request is known again: of its idempotency key, and of what it asks."""

    key: str
    asked: str


class DamagedEntryError(ProezaError):
    """What the database holds for an entry is not what was written."""

    def __init__(self, number: int) -> None:
        message = _(
            "Entry {n} is damaged in the database, and cannot be read. "
            "Restore a backup or an earlier export.",
            n=number,
        )
        super().__init__("storage_failure", message)
        self.number = number


class Store(Protocol):
    """One campaign's data inside one transaction. Reads see earlier writes."""

    @property
    def length(self) -> int:
        """How many entries there are."""

    @property
    def last_hash(self) -> str: ...

    def append(
        self,
        stored: StoredEntry,
        seals_made: Mapping[str, Seal],
        characters: Iterable[int],
        mission: int = 0,
    ) -> None:
        """Add an entry with its seals, and index it under its characters and its mission."""

    def entry(self, number: int) -> StoredEntry | None: ...

    def entries_of(self, character: int) -> Iterable[StoredEntry]: ...

    def get(self, kind: RecordKind, key: int) -> bytes | None: ...

    def preload(self, kind: RecordKind, keys: Iterable[int]) -> None:
        """Read these records at once, ahead of their use."""

    def scan(self, kind: RecordKind) -> Mapping[int, bytes]:
        """Every record of a kind, in the order of their keys."""

    def latest(self, kind: RecordKind, most: int) -> Sequence[bytes]:
        """The records of a kind that have the highest keys, the highest first, up to a page."""

    def put(self, kind: RecordKind, key: int, data: bytes | None) -> None:
        """Write a record, or with None remove it."""

    def seals(self, digests: Collection[str]) -> Mapping[str, Seal]:
        """Those of these seals whose values are there."""

    def open(self, digests: Collection[str]) -> None: ...

    def erase(self, digests: Collection[str]) -> None: ...

    def keep_secret(self, commitment: str, secret: bytes) -> None: ...

    def take_secret(self, commitment: str) -> bytes | None:
        """A seat's secret, which is forgotten as it is taken."""


class DurableStore(Store, Protocol):
    """A store in a database, with what the service needs besides. Writes may wait for `flush`."""

    def page(
        self,
        *,
        after: int = 0,
        before: int = LAST_ENTRY,
        character: int | None = None,
        mission: int | None = None,
        limit: int = ...,
        latest: bool = False,
    ) -> Sequence[StoredEntry]:
        """The first `limit` entries between two numbers, or the `latest`, in the log's order.

        There may be fewer, if they fill a page.
        """

    def claim(self, request: RequestMark) -> tuple[list[StoredEntry], RequestMark]:
        """The entries made earlier under this request's key, and the request that made them.

        Entries appended from now on are kept under this request.
        """

    def posted(self) -> dict[int, int]:
        """By mission, or 0 outside them, the last entry that is known to be posted on the forum."""

    def set_posted(self, mission: int, entry: int) -> None: ...

    def link_hashes(self) -> frozenset[str]:
        """The hashes of the tokens of the campaign's links."""

    def unlink(self, character: int) -> None:
        """Remove the links and ties that lead to this character's player."""

    def flush(self) -> None:
        """Send the writes that are held to the database."""

    def forget(self) -> None:
        """Flush, and drop what was read, so that memory stays level through a long log."""


class DraftStore:
    """Enough for making a throw. Opening and erasing seals, and taking secrets, have no effect."""

    def __init__(self, real: Store) -> None:
        self._real = real
        self.length, self.last_hash = real.length, real.last_hash
        self._entries: dict[int, StoredEntry] = {}
        self._records: dict[tuple[RecordKind, int], bytes | None] = {}
        self._seals: dict[str, Seal] = {}

    def append(
        self,
        stored: StoredEntry,
        seals_made: Mapping[str, Seal],
        characters: Iterable[int],
        mission: int = 0,
    ) -> None:
        self._entries[stored.number] = stored
        self._seals.update(seals_made)
        self.length, self.last_hash = stored.number, stored.hash

    def entry(self, number: int) -> StoredEntry | None:
        return self._entries.get(number) or self._real.entry(number)

    def entries_of(self, character: int) -> Iterable[StoredEntry]:
        return self._real.entries_of(character)

    def get(self, kind: RecordKind, key: int) -> bytes | None:
        own = (kind, key) in self._records
        return self._records[kind, key] if own else self._real.get(kind, key)

    def preload(self, kind: RecordKind, keys: Iterable[int]) -> None:
        self._real.preload(kind, keys)

    def scan(self, kind: RecordKind) -> Mapping[int, bytes]:
        own = {key: data for (each, key), data in self._records.items() if each == kind}
        both = {**self._real.scan(kind), **own}
        return {key: data for key in sorted(both) if (data := both[key]) is not None}

    def latest(self, kind: RecordKind, most: int) -> Sequence[bytes]:
        return list(self.scan(kind).values())[::-1][:most]

    def put(self, kind: RecordKind, key: int, data: bytes | None) -> None:
        self._records[kind, key] = data

    def seals(self, digests: Collection[str]) -> Mapping[str, Seal]:
        own = {digest: self._seals[digest] for digest in digests if digest in self._seals}
        return {**self._real.seals([digest for digest in digests if digest not in own]), **own}

    def open(self, digests: Collection[str]) -> None:
        pass

    def erase(self, digests: Collection[str]) -> None:
        pass

    def keep_secret(self, commitment: str, secret: bytes) -> None:
        pass

    def take_secret(self, commitment: str) -> bytes | None:
        return None
