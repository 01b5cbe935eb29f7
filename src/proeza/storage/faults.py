"""A database's failures, in words that a narrator can act on."""

from proeza.text import Catalogue, Message, ProezaError, printable

_ = Catalogue(__name__)

_FULL = _("The disk is full. Nothing was recorded, and the log is whole. Free some space.")

# By the start of SQLite's name for the error, or of PostgreSQL's SQLSTATE.
_CAUSES: dict[str, Message] = {
    "SQLITE_FULL": _FULL,
    "53100": _FULL,
    "SQLITE_IOERR": _("The database could not be read or written. Is the disk full?"),
    "SQLITE_BUSY": _("Another program is holding the database. Nothing was recorded; try again."),
    "SQLITE_NOTADB": _("That file is not a Proeza database."),
    "SQLITE_CORRUPT": _("The database file is damaged. Restore a backup or an export."),
    "SQLITE_CANTOPEN": _("The database file cannot be opened. Check its path and permissions."),
    "SQLITE_READONLY": _("The database file may not be written to. Check its permissions."),
}


def fault(error: Exception) -> ProezaError:
    cause = getattr(error, "orig", None) or error
    code = getattr(cause, "sqlite_errorname", None) or getattr(cause, "sqlstate", None) or ""
    known = (message for start, message in _CAUSES.items() if code.startswith(start))
    # Later lines of a driver's message may quote the data.
    detail = printable(str(cause).partition("\n")[0])[:200]
    return ProezaError(
        "storage_failure", next(known, _("The database failed: {detail}", detail=detail))
    )
