"""A CSV, TSV, XLSX or ODS file as rows of text."""

import csv
import io
import re
from collections.abc import Iterator

from proeza.readers.decoding import check_size, decode
from proeza.readers.survey import MOST_CELLS, MOST_COLUMNS, MOST_ROWS, too_big
from proeza.tabular.cells import is_error
from proeza.tabular.rows import ErrorCell, Row, unguarded
from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)

_SEPARATORS = "\t;|,"
_DECLARED = re.compile(r'"?sep=([^\n"])"?[,;\t]*\n', re.IGNORECASE)
_SAMPLE = 100_000


def read_rows(
    data: bytes, worksheet: str | None = None, most_cells: int | None = None
) -> list[Row]:
    """The rows that are not empty, whatever the file is called.

    A workbook gives the rows of every visible worksheet, or of the one named `worksheet`.
    `most_cells` is a limit below the usual ones, which counts blank cells too.
    """
    check_size(data)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        message = _(
            "This is an old Excel file, or one with a password. "
            "Save it as XLSX, ODS or CSV, with no password."
        )
        raise ProezaError("invalid_file", message)
    if data.startswith(b"PK\x03\x04"):
        from proeza.readers.workbooks import workbook_rows

        rows = workbook_rows(data, worksheet, most_cells or MOST_CELLS)
    else:
        text = decode(data)
        # Counted before it is split. Each cell ends at a separator or with its line.
        if most_cells and max(map(text.count, _SEPARATORS)) + text.count("\n") > most_cells:
            message = _("The table has more than {n} cells. Split it in parts.", n=most_cells)
            raise ProezaError("too_large", message)
        rows = _text_rows(text)
    return [row._replace(cells=tuple(map(_cell, row.cells))) for row in _unfolded(rows)]


def _cell(text: str) -> str:
    return ErrorCell(text) if is_error(text) else unguarded(text)


def _text_rows(text: str) -> list[Row]:
    if declared := _DECLARED.match(text):
        text, separator = text[declared.end() :], declared[1]
    else:
        # The one that most lines have. `csv.Sniffer` gives up on a title or a short row.
        lines = re.sub('"[^"]*"', "", text[:_SAMPLE]).splitlines()
        separator = max(_SEPARATORS, key=lambda one: sum(one in line for line in lines))
    try:
        return list(_parsed(text, separator))
    except ProezaError:
        # Columns lined up by hand leave spaces after the closing quotes.
        padding = f'" +(?={re.escape(separator)}|$)'
        return list(_parsed(re.sub(padding, '"', text, flags=re.MULTILINE), separator))


def _parsed(text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    number = filled = 0
    try:
        for number, cells in enumerate(reader, 1):
            if any(cells):
                filled += 1
                if filled > MOST_ROWS or any(cells[MOST_COLUMNS:]):
                    raise too_big()
                yield Row(number, tuple(cells[:MOST_COLUMNS]))
    except csv.Error:
        message = _(
            "Row {row} has a double quote that is out of place or never closed, "
            "or a cell that is far too long.",
            row=number + 1,
        )
        raise ProezaError("invalid_file", message) from None


def _unfolded(rows: list[Row]) -> list[Row]:
    """Undoes what Excel does to a CSV with another separator: each whole line in one cell."""
    if len(rows) < 2 or any(any(row.cells[1:]) or "\n" in row.cells[0] for row in rows):
        return rows
    try:
        split = _text_rows("\n".join(row.cells[0] for row in rows))
    except ProezaError:
        return rows
    if len(split) != len(rows) or any(len(row.cells) < 2 for row in split):
        return rows
    return [row._replace(cells=new.cells) for row, new in zip(rows, split, strict=True)]
