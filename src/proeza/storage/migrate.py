"""Bringing a database's tables up to date when it is opened."""

from pathlib import Path

from sqlalchemy import Connection, inspect

from proeza.storage.schema import REVISIONS
from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)


def is_current(connection: Connection) -> bool:
    """Whether nothing needs migrating. Data from a newer release is refused, and only read."""
    if not inspect(connection).has_table("alembic_version"):
        return False
    revision = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    if revision is not None and revision not in REVISIONS:
        message = _("This database is from a newer Proeza, and was left untouched. Update yours.")
        raise ProezaError("newer_format", message)
    return bool(revision == REVISIONS[-1])


def migrate(connection: Connection) -> None:
    """Apply what is missing, in the caller's transaction and under the caller's lock."""
    if is_current(connection):  # another process got there first
        return
    # Slow to import, and seldom needed.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    folder = str(Path(__file__).with_name("migrations"))
    config.set_main_option("script_location", folder.replace("%", "%%"))
    command.upgrade(config, "head")
