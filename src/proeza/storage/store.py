"""One campaign's log and projections, inside one transaction."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, Table, bindparam, delete, insert, select, text, update

from proeza.campaign.proof import Seal
from proeza.campaign.records import Kind, Stored
from proeza.storage.campaigns import announce
from proeza.storage.schema import campaigns, entries, mentions, records, seals, secrets
from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)

_BATCH = 500
_LAST = 2**31 - 1
# Nearly every command needs these, so they come in one read.
_AT_HAND: tuple[Kind, ...] = ("head", "character")


def _own(table: Table) -> Any:
    return table.c.campaign == bindparam("own")


# Built once: making a statement costs more than running it.
_TIP = select(campaigns.c.length, campaigns.c.last_hash).where(campaigns.c.id == bindparam("own"))
_LOCKED_TIP = _TIP.with_for_update(key_share=True)
_MOVE_TIP = update(campaigns).where(campaigns.c.id == bindparam("own"))
_STORED = select(entries.c.number, entries.c.body, entries.c.hash, entries.c.token)
_ENTRY = _STORED.where(_own(entries), entries.c.number == bindparam("number"))
_REQUESTED = _STORED.add_columns(entries.c.request_hash).where(
    _own(entries), entries.c.request_key == bindparam("key")
)
_RECORDS = select(records.c.kind, records.c.number, records.c.data).where(_own(records))
_KINDS = _RECORDS.where(records.c.kind.in_([bindparam("first"), bindparam("second")]))
_IS_RECORD = (records.c.kind == bindparam("kind"), records.c.number == bindparam("number"))
_RECORD = _RECORDS.where(*_IS_RECORD)
_DROP_RECORD = delete(records).where(_own(records), *_IS_RECORD)
_PUT_RECORD = text(
    "INSERT INTO records (campaign, kind, number, data) VALUES (:own, :kind, :number, :data) "
    "ON CONFLICT (campaign, kind, number) DO UPDATE SET data = excluded.data"
)
_THESE_SEALS = (_own(seals), seals.c.digest.in_(bindparam("digests", expanding=True)))
_SEALS = select(seals.c.digest, seals.c.salt, seals.c.value, seals.c.open).where(*_THESE_SEALS)
_OPEN_SEALS = update(seals).where(*_THESE_SEALS).values(open=True)
_ERASE_SEALS = delete(seals).where(*_THESE_SEALS)
_TAKE_SECRET = (
    delete(secrets)
    .where(_own(secrets), secrets.c.commitment == bindparam("commitment"))
    .returning(secrets.c.secret)
)
_INSERT = {table: insert(table) for table in (entries, seals, mentions, secrets)}


def _batches(digests: Iterable[str]) -> Iterator[list[str]]:
    listed = list(digests)
    return (listed[start : start + _BATCH] for start in range(0, len(listed), _BATCH))


class SqlStore:
    """Keeps what it has read, and holds its writes until `flush`.

    With `lock`, other writers of this campaign wait until the transaction ends.
    """

    def __init__(self, connection: Connection, campaign: int, *, lock: bool = False) -> None:
        self.connection = connection
        self._own = {"own": campaign}
        self._campaign = campaign
        tip = connection.execute(_LOCKED_TIP if lock else _TIP, self._own).first()
        if tip is None:
            raise ProezaError("not_found", _("That campaign has been deleted."))
        self.length: int = tip.length
        self.last_hash: str = tip.last_hash
        #: The key and the hash of the request, kept with each entry that is appended.
        self.request: tuple[str | None, str | None] = (None, None)
        self._rows: dict[Table, list[dict[str, Any]]] = {table: [] for table in _INSERT}
        self._changed: set[tuple[Kind, int]] = set()
        self._records: dict[Kind, dict[int, bytes | None]] = {}
        self._whole: set[Kind] = set()
        self._seals: dict[str, Seal | None] = {}

    def append(
        self, stored: Stored, seals_made: Mapping[str, Seal], characters: Iterable[int]
    ) -> None:
        key, request = self.request
        self._add(
            entries,
            number=stored.number,
            body=stored.body,
            hash=stored.hash,
            token=stored.token,
            request_key=key,
            request_hash=request,
        )
        for digest, seal in seals_made.items():
            self._add(seals, digest=digest, salt=seal.salt, value=seal.value, open=seal.open)
        for character in characters:
            self._add(mentions, character=character, number=stored.number)
        self._seals.update(seals_made)
        self.length, self.last_hash = stored.number, stored.hash

    def _add(self, table: Table, **row: object) -> None:
        self._rows[table].append({"campaign": self._campaign, **row})

    def flush(self) -> None:
        if self._rows[entries]:
            tip = {"length": self.length, "last_hash": self.last_hash}
            self.connection.execute(_MOVE_TIP, self._own | tip)
            announce(self.connection, self._campaign)
        for table, rows in self._rows.items():
            if rows:
                self.connection.execute(_INSERT[table], rows)
                self._rows[table] = []
        changed = [
            {**self._own, "kind": kind, "number": key, "data": self._records[kind][key]}
            for kind, key in self._changed
        ]
        self._changed.clear()
        if kept := [row for row in changed if row["data"] is not None]:
            self.connection.execute(_PUT_RECORD, kept)
        if dropped := [row for row in changed if row.pop("data") is None]:
            self.connection.execute(_DROP_RECORD, dropped)

    def forget(self) -> None:
        """Write what is held and drop what was read, so that a long run stays in flat memory."""
        self.flush()
        self._records, self._whole, self._seals = {}, set(), {}

    def entry(self, number: int) -> Stored | None:
        self.flush()
        row = self.connection.execute(_ENTRY, self._own | {"number": number}).first()
        return Stored(*row) if row else None

    def requested(self, key: str) -> tuple[list[Stored], str | None]:
        """The entries that a request with this key made, and the hash of that request."""
        rows = sorted(self.connection.execute(_REQUESTED, {**self._own, "key": key}))
        return [Stored(*row[:-1]) for row in rows], rows[0].request_hash if rows else None

    def page(
        self,
        *,
        after: int = 0,
        before: int = _LAST,
        character: int | None = None,
        limit: int = _BATCH,
        latest: bool = False,
    ) -> Sequence[Stored]:
        """The first `limit` entries between two numbers, or the `latest`, in the log's order."""
        self.flush()
        query, number = _STORED.where(_own(entries)), entries.c.number
        if character is not None:
            number = mentions.c.number
            query = query.where(
                _own(mentions), mentions.c.character == character, number == entries.c.number
            )
        query = query.where(number > after, number < before)
        query = query.order_by(number.desc() if latest else number).limit(limit)
        page = [Stored(*row) for row in self.connection.execute(query, self._own)]
        return page[::-1] if latest else page

    def entries_of(self, character: int) -> Iterator[Stored]:
        after = 0
        while page := self.page(after=after, character=character):
            yield from page
            after = page[-1].number

    def get(self, kind: Kind, key: int) -> bytes | None:
        if kind in _AT_HAND:
            self._load(kind)
        known = self._records.setdefault(kind, {})
        if key not in known and kind not in self._whole:
            row = self.connection.execute(
                _RECORD, {**self._own, "kind": kind, "number": key}
            ).first()
            known[key] = row.data if row else None
        return known.get(key)

    def scan(self, kind: Kind) -> Mapping[int, bytes]:
        self._load(kind)
        known = self._records[kind]
        return {key: data for key in sorted(known) if (data := known[key]) is not None}

    def _load(self, kind: Kind) -> None:
        if kind in self._whole:
            return
        first, second = _AT_HAND if kind in _AT_HAND else (kind, kind)
        for each in (first, second):
            self._whole.add(each)
            self._records.setdefault(each, {})
        for row in self.connection.execute(_KINDS, {**self._own, "first": first, "second": second}):
            self._records[row[0]].setdefault(row[1], row[2])

    def put(self, kind: Kind, key: int, data: bytes | None) -> None:
        self._records.setdefault(kind, {})[key] = data
        self._changed.add((kind, key))

    def seals(self, digests: Collection[str]) -> Mapping[str, Seal]:
        for batch in _batches(digest for digest in digests if digest not in self._seals):
            self._seals.update(dict.fromkeys(batch))
            for digest, *row in self.connection.execute(_SEALS, {**self._own, "digests": batch}):
                self._seals[digest] = Seal(*row)
        return {digest: seal for digest in digests if (seal := self._seals[digest])}

    def open(self, digests: Collection[str]) -> None:
        self._change_seals(_OPEN_SEALS, digests)

    def erase(self, digests: Collection[str]) -> None:
        self._change_seals(_ERASE_SEALS, digests)

    def _change_seals(self, statement: Any, digests: Collection[str]) -> None:
        self.flush()
        for batch in _batches(digests):
            self.connection.execute(statement, {**self._own, "digests": batch})
        for digest in digests:
            self._seals.pop(digest, None)

    def keep_secret(self, commitment: str, secret: bytes) -> None:
        self._add(secrets, commitment=commitment, secret=secret)

    def take_secret(self, commitment: str) -> bytes | None:
        self.flush()
        taken = self.connection.execute(_TAKE_SECRET, {**self._own, "commitment": commitment})
        secret: bytes | None = taken.scalar()
        return secret
