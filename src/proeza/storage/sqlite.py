"""Connecting to a SQLite file, and rewriting it without erased text."""

import os
import sqlite3
from pathlib import Path

from sqlalchemy import Connection

from proeza.text import Catalogue, ProezaError, quoted

_ = Catalogue(__name__)

_PRAGMAS = (
    "synchronous=FULL",
    "fullfsync=ON",  # on macOS, a plain fsync leaves the data in the drive's own cache
    "foreign_keys=ON",
    "secure_delete=ON",
    "wal_autocheckpoint=4000",
)


def create(path: Path) -> None:
    """Make the file, empty and private, unless it is there."""
    try:
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600)  # it will hold the narrator's secrets
    except (OSError, ValueError) as error:
        message = _("The database {path} cannot be created there.", path=quoted(path))
        raise ProezaError("storage_failure", message) from error


def connect(path: Path, timeout: float) -> sqlite3.Connection:
    frozen = _is_frozen(path)
    connection = sqlite3.connect(
        f"{path.absolute().as_uri()}?immutable=1" if frozen else path,
        uri=frozen,
        timeout=timeout,
        check_same_thread=False,
    )
    for setting in _PRAGMAS:
        connection.execute(f"PRAGMA {setting}")
    return connection


def _is_frozen(path: Path) -> bool:
    """Whether the file is read-only and whole by itself, as a backup is.

    Unless told so, SQLite makes two files beside it even to read, and fails where it cannot.
    """
    real = path.resolve()
    if os.access(real, os.W_OK) and os.access(real.parent, os.W_OK):
        return False
    return not any(Path(f"{real}-{beside}").exists() for beside in ("wal", "journal"))


def mark_for_rewrite(connection: Connection) -> None:
    """Note in this transaction that text is erased, so that a crash cannot skip the rewrite."""
    connection.exec_driver_sql("PRAGMA user_version=1")


def needs_rewrite(connection: Connection) -> bool:
    return bool(connection.exec_driver_sql("PRAGMA user_version").scalar())


def rewrite(connection: Connection) -> None:
    """Drop the copies that a row leaves as it moves between pages, which `secure_delete` misses."""
    connection.exec_driver_sql("VACUUM")
    connection.exec_driver_sql("PRAGMA user_version=0")
