"""How large a table may be."""

from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)

MOST_ROWS = 10_000
MOST_COLUMNS = 256
MOST_CELLS = 1_000_000


def too_big() -> ProezaError:
    message = _(
        "The table goes past the limit of {rows} rows or {columns} columns. "
        "Look for a stray cell far from the others.",
        rows=MOST_ROWS,
        columns=MOST_COLUMNS,
    )
    return ProezaError("limit_exceeded", message)
