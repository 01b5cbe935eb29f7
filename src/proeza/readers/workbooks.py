"""XLSX and ODS files, read by calamine once their size has been checked."""

import datetime
import io
import zipfile
import zlib
from xml.parsers.expat import ExpatError

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from proeza.readers.survey import Survey, survey
from proeza.tabular.rows import DateCell, ErrorCell, Row
from proeza.text import Catalogue, ProezaError, choose

_ = Catalogue(__name__)

# What zipfile, expat and calamine raise for a damaged file.
_DAMAGE = (
    *(CalamineError, ExpatError, zipfile.BadZipFile, zlib.error),
    *(EOFError, LookupError, OSError, OverflowError, RuntimeError, ValueError),
)


def workbook_rows(data: bytes, worksheet: str | None, most_cells: int) -> list[Row]:
    """The filled rows of the visible worksheets, or of the one named."""
    try:
        surveys = survey(data, most_cells)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            tables = {name: _rows(book, name, surveys[name]) for name in _names(book, worksheet)}
    except BaseException as error:
        # A panic in calamine is no Exception, and its class cannot be imported.
        if not isinstance(error, _DAMAGE) and type(error).__name__ != "PanicException":
            raise
        message = _("This is not an XLSX or ODS spreadsheet, or it is damaged.")
        raise ProezaError("invalid_file", message) from None
    return [row._replace(worksheet=name) for name, rows in tables.items() for row in rows]


def _names(book: CalamineWorkbook, wanted: str | None) -> list[str]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if wanted:
        return [choose(wanted, {sheet.name: sheet.name for sheet in sheets}, _("a worksheet"))]
    return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]


def _rows(book: CalamineWorkbook, name: str, found: Survey) -> list[Row]:
    values = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
    grid = [[_text(value) for value in row] for row in values]
    width = max(found.width, *map(len, grid), 0)
    grid += [[] for _row in range(found.height - len(grid))]
    for cells in grid:
        cells.extend([""] * (width - len(cells)))
    for (row, column), text in found.failures.items():
        grid[row][column] = ErrorCell(text)
    # A cell merged down several rows, such as a group's name, belongs to each of them.
    for (top, column), (bottom, _right) in found.merges.items():
        if top < len(grid) and column < width:
            for cells in grid[top + 1 : bottom + 1]:
                if any(cells):
                    cells[column] = grid[top][column]
    return [
        Row(index + 1, tuple(cells), merged=_merged_across(index, cells, found))
        for index, cells in enumerate(grid)
        if any(cells)
    ]


def _merged_across(row: int, cells: list[str], found: Survey) -> tuple[int, int] | None:
    first, *others = (column for column, cell in enumerate(cells) if cell)
    _bottom, last = found.merges.get((row, first), (row, first))
    return (first, last) if last > first and not others else None


def _text(value: object) -> str:
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return DateCell(value)
    if isinstance(value, float):
        # Fifteen digits are what a spreadsheet shows, so that 0.1 * 30 is 3.
        return f"{value:.15g}"
    return str(value)
