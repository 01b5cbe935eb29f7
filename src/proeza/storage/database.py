"""Opening a database, and the transactions that everything else runs in."""

import os
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, Self, TypeVar

from sqlalchemy import URL, Connection, Engine, create_engine, delete, insert, select
from sqlalchemy.exc import SQLAlchemyError

from proeza.storage import sqlite
from proeza.storage.faults import busy, fault, is_refusal_to_write
from proeza.storage.migrate import migrate, revision_of
from proeza.storage.schema import READABLE, REVISIONS, campaigns, links
from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)
T = TypeVar("T")

_PATIENCE = 30  # seconds to wait for a lock or a connection
_MIGRATION_LOCK = 0x70726F657A61  # "proeza"
# Transactions are begun by hand, since each database needs its own kind.
_ENGINE: dict[str, Any] = {"isolation_level": "AUTOCOMMIT", "hide_parameters": True}
# The connection that was used last has the warmest cache.
_POOL = {"pool_size": 8, "max_overflow": 12, "pool_timeout": _PATIENCE, "pool_use_lifo": True}
_TRIAL_BYTES = 32 * 1024  # more than a roll writes

#: Calls its function with the number of each campaign that changes, until its event is set.
Listen = Callable[[Callable[[int], None], threading.Event], None]


class Database:
    """A pool of connections to SQLite or PostgreSQL. Every failure comes as a `ProezaError`."""

    def __init__(self, engine: Engine, listen: Listen | None = None) -> None:
        self.engine = engine
        self.is_postgres = engine.dialect.name == "postgresql"
        #: How to hear of other processes' changes, where the database tells of them.
        self.listen = listen
        # SQLite's waiting is a sleep loop. This process's own writers queue here instead.
        self._turn = None if self.is_postgres else threading.Lock()
        self._unmigrated: ProezaError | None = None
        self._last_write_failed = False

    @classmethod
    def open(cls, where: str | Path) -> Self:
        """The database at a SQLite path or a `postgresql://` URL, made ready for use."""
        is_url = isinstance(where, str) and "://" in where
        database = cls(*_postgres(str(where))) if is_url else cls(_sqlite(Path(where).expanduser()))
        try:
            database._prepare()
        except BaseException:
            database.close()
            raise
        return database

    def close(self) -> None:
        self.engine.dispose()

    def reading(self) -> AbstractContextManager[Connection]:
        """A transaction that sees one moment of the data, and blocks no writer."""
        snapshot = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
        return self._transaction(snapshot if self.is_postgres else "BEGIN")

    def read_once(self, read: Callable[[Connection], T]) -> T:
        """The result of a single statement that reads, which needs no transaction around it."""
        with self._connection() as connection:
            try:
                return read(connection)
            except (SQLAlchemyError, ProezaError):
                if not connection.invalidated:
                    raise
        with self.reading() as connection:  # the server had dropped it; this finds a good one
            return read(connection)

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A transaction that is on disk once it ends. On SQLite it holds the only write lock."""
        begin = "BEGIN ISOLATION LEVEL READ COMMITTED" if self.is_postgres else "BEGIN IMMEDIATE"
        if refusal := self._unmigrated:
            raise ProezaError(refusal.code, refusal.message)
        with self._writers_lock():
            try:
                with self._transaction(begin) as connection:
                    yield connection
            except ProezaError as error:
                self._last_write_failed |= error.code == "storage_failure"
                raise

    @contextmanager
    def _writers_lock(self) -> Iterator[None]:
        if self._turn and not self._turn.acquire(timeout=_PATIENCE):
            raise busy()
        try:
            yield
        finally:
            if self._turn:
                self._turn.release()

    def trouble(self) -> ProezaError | None:
        """What keeps the database from working now. After a failed write, writing is tried too."""
        try:
            with self.reading() as connection:
                connection.execute(select(campaigns.c.id).limit(1)).all()
            if self._last_write_failed:
                row = {"hash": "trial", "role": "", "characters": os.urandom(_TRIAL_BYTES).hex()}
                with self.writing() as connection:
                    connection.execute(insert(links).values(**row, created=""))
                    connection.execute(delete(links).where(links.c.hash == row["hash"]))
                self._last_write_failed = False
        except ProezaError as error:
            return error
        return None

    def scrub(self) -> None:
        """Leave no copy of deleted text in SQLite's write-ahead log, nor of erased text at all."""
        if self.is_postgres:
            return
        # Before SQLite 3.51.3, a checkpoint that runs beside a write can lose its commit.
        with self._writers_lock(), self._connection() as connection:
            if sqlite.needs_rewrite(connection):
                with suppress(SQLAlchemyError):  # with no room, it waits until the next opening
                    sqlite.rewrite(connection)
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        try:
            with self.engine.connect() as connection:
                yield connection
        except SQLAlchemyError as error:
            raise fault(error) from error

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        # On any failure, giving the connection back to the pool rolls it back.
        with self._connection() as connection:
            try:
                connection.exec_driver_sql(begin)
            except SQLAlchemyError:
                if not connection.invalidated:
                    raise
                connection.rollback()  # the server had dropped it; this takes a fresh one
                connection.exec_driver_sql(begin)
            yield connection
            connection.exec_driver_sql("COMMIT")

    def _prepare(self) -> None:
        with self.reading() as connection:
            revision = revision_of(connection)
            is_unscrubbed = not self.is_postgres and sqlite.needs_rewrite(connection)
        if is_unscrubbed:
            with suppress(ProezaError):  # a file that cannot be written can still be read
                self.scrub()
        if revision == REVISIONS[-1]:
            return
        try:
            self._migrate()
        except ProezaError as error:
            if revision not in READABLE or not is_refusal_to_write(error):
                raise
            self._unmigrated = error  # a backup or a replica, which can still be read and exported

    def _migrate(self) -> None:
        if not self.is_postgres:
            self._use_write_ahead_log()
        with self.writing() as connection:
            if self.is_postgres:
                connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
            migrate(connection)

    def _use_write_ahead_log(self) -> None:
        # This one statement does not wait for other processes, so it is tried again.
        deadline = time.monotonic() + _PATIENCE
        with self._connection() as connection:
            while True:
                try:
                    connection.exec_driver_sql("PRAGMA journal_mode=WAL")
                except SQLAlchemyError as error:
                    if "locked" not in str(error) or time.monotonic() > deadline:
                        raise
                    time.sleep(0.05)
                else:
                    return


def _sqlite(path: Path) -> Engine:
    sqlite.create(path)
    url, connect = (
        URL.create("sqlite", database=str(path)),
        partial(sqlite.connect, path, _PATIENCE),
    )
    return create_engine(url, creator=connect, **_ENGINE, **_POOL)


def _postgres(where: str) -> tuple[Engine, Listen]:
    # The address is not repeated, since it may hold a password.
    unreadable = _("A database is the path of a file, or an address that starts postgresql://.")
    if not re.match(r"postgres(ql)?(\+\w+)?://", where):
        raise ProezaError("invalid_value", unreadable, "db")
    try:
        from proeza.storage import postgres
    except ImportError:
        message = _("PostgreSQL needs Proeza's “postgres” extra. Install Proeza again with it.")
        raise ProezaError("missing_extra", message) from None
    if (options := postgres.options_in(where)) is None:
        raise ProezaError("invalid_value", unreadable, "db")
    connect = partial(postgres.connect, options)
    engine = create_engine(
        "postgresql+psycopg://", creator=connect, use_native_hstore=False, **_ENGINE, **_POOL
    )
    return engine, partial(postgres.listen, options)
