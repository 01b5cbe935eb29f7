"""Marks the database as one that may hold entries of the log's format 3.

No table changes. An earlier release sees this revision and refuses the database, where it would
otherwise fail on the first new entry.
"""

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    pass
