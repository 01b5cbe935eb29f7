"""The log, its projections, and access to it."""

from alembic import op
from sqlalchemy import Boolean, Column, ForeignKey, Index, Integer, LargeBinary, Text

revision = "0001"
down_revision = None


def _campaign(*, in_key: bool = True) -> Column[int]:
    owner = ForeignKey("campaigns.id", ondelete="CASCADE")
    return Column("campaign", Integer, owner, primary_key=in_key, index=not in_key)


def upgrade() -> None:
    op.create_table(
        "campaigns",
        Column("id", Integer, primary_key=True),
        Column("uid", Text, nullable=False, unique=True),
        Column("name", Text, nullable=False),
        Column("folded_name", Text, nullable=False, unique=True),
        Column("system", Text, nullable=False),
        Column("length", Integer, nullable=False),
        Column("last_hash", Text, nullable=False),
        sqlite_autoincrement=True,
    )

    op.create_table(
        "entries",
        _campaign(),
        Column("number", Integer, primary_key=True),
        Column("body", LargeBinary, nullable=False),
        Column("hash", Text, nullable=False),
        Column("token", Text, nullable=False, unique=True),
        Column("request_key", Text),
        Column("request_hash", Text),
        Index("entries_by_request", "campaign", "request_key"),
    )

    op.create_table(
        "seals",
        _campaign(),
        Column("digest", Text, primary_key=True),
        Column("salt", LargeBinary, nullable=False),
        Column("value", LargeBinary, nullable=False),
        Column("open", Boolean, nullable=False),
        sqlite_with_rowid=False,
    )

    op.create_table(
        "records",
        _campaign(),
        Column("kind", Text, primary_key=True),
        Column("number", Integer, primary_key=True),
        Column("data", LargeBinary, nullable=False),
        sqlite_with_rowid=False,
    )

    op.create_table(
        "mentions",
        _campaign(),
        Column("character", Integer, primary_key=True),
        Column("number", Integer, primary_key=True),
        sqlite_with_rowid=False,
    )

    op.create_table(
        "secrets",
        _campaign(),
        Column("commitment", Text, primary_key=True),
        Column("secret", LargeBinary, nullable=False),
    )

    op.create_table(
        "links",
        Column("id", Integer, primary_key=True),
        _campaign(in_key=False),
        Column("hash", Text, nullable=False, unique=True),
        Column("role", Text, nullable=False),
        Column("characters", Text, nullable=False),
        Column("created", Text, nullable=False),
        sqlite_autoincrement=True,
    )

    op.create_table(
        "ties",
        _campaign(),
        Column("kind", Text, primary_key=True),
        Column("outside", Text, primary_key=True),
        Column("value", Integer, primary_key=True),
        Index("ties_by_outside", "kind", "outside"),
    )
