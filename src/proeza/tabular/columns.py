"""Finding a spreadsheet's header, and reading each row under it by column."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby, islice
from typing import NamedTuple

from msgspec import Struct

from proeza.tabular.cells import cleaned, formula_error, is_blank, says_blank
from proeza.tabular.rows import (
    Banner,
    DateCell,
    ErrorCell,
    Row,
    banners_in,
    column_letters,
    opening_banner,
)
from proeza.text import (
    Catalogue,
    Message,
    ProezaError,
    all_of,
    any_of,
    check_spelling,
    fold,
    formula,
    joined,
    nearest,
    quoted,
)

_ = Catalogue(__name__)

_LONGEST_HEADING = 100
_MOST_LISTED = 10
_PUNCTUATION = re.compile(r"[\s:*/.?¿#\"]+")
_ABBREVIATED = re.compile(r"([^()]+)\(([^()]+)\)")
# What a table copied from a chat has around it and under its header.
_RULE = re.compile(r"\s*+(?:```\w*+|[-=:+|_#\s]{3,}+)\s*+")
_TOTALS = ("total", "totais", "totales", "totals", "total geral", "total general", "grand total")


class Column(Struct, frozen=True):
    """A column that a reader knows. Its `spellings` start with Portuguese, Spanish and English."""

    key: str
    spellings: tuple[str, ...]
    required: bool = False


class Headings:
    """Tells which column a heading means, whatever its case, accents or punctuation."""

    def __init__(self, columns: Iterable[Column]) -> None:
        self.columns = tuple(columns)
        self.spellings = [one for column in self.columns for one in column.spellings]
        self._keys = {
            bare_heading(one): column.key for column in self.columns for one in column.spellings
        }

    def key(self, heading: str) -> str | None:
        """The key of the column. `Pontos de Vida (PV)` counts only if both halves agree."""
        if len(heading) > _LONGEST_HEADING:
            return None
        bare = bare_heading(heading)
        if bare not in self._keys and (halves := _ABBREVIATED.fullmatch(bare)):
            long, short = (self._keys.get(half.strip()) for half in halves.groups())
            return long if long == short else None
        return self._keys.get(bare)

    def hint(self, heading: str) -> list[Message]:
        """A sentence that offers the nearest known heading, if one is near."""
        close = nearest(heading, self.spellings, likeness=0.75)
        # Idade is inside Agilidade, but is no slip for it.
        if close is None or (len(close) > len(heading) + 1 and fold(heading) in fold(close)[1:]):
            return []
        return [_("Did you mean {name}?", name=quoted(close))]


def bare_heading(heading: str) -> str:
    """The form in which headings are compared."""
    return _PUNCTUATION.sub(" ", fold(heading)).strip()


class Record:
    """One row of data. `cells` has a key for each column in the file, even where it is blank.

    `banner` is the nearest row above it that heads a group of rows, such as `Enemies`.
    """

    def __init__(
        self, row: int, cells: dict[str, str], headings: dict[str, str], banner: Banner | None
    ) -> None:
        self.banner = banner
        self.row = row
        self.cells = cells
        self.headings = headings

    def place(self, key: str | None = None) -> Message:
        """The row, and the column as the file spells it."""
        if key not in self.headings:
            return _("Row {row}", row=self.row)
        return _("Row {row}, column {column}", row=self.row, column=quoted(self.headings[key]))

    @contextmanager
    def at(self, key: str | None = None) -> Iterator[str]:
        """Gives a cell's text, or `""`. A refusal raised inside gains the row and the column.

        A cell that the spreadsheet turned into a date, or that holds an error, is refused.
        """
        try:
            yield _text(self.cells.get(key or "", ""))
        except ProezaError as error:
            raise error.at(self.place(key)) from None

    def text(self, key: str) -> str:
        """A cell's text, or `""` if it is blank or the file lacks the column."""
        with self.at(key) as text:
            return text


def _text(cell: str) -> str:
    if isinstance(cell, ErrorCell):
        raise formula_error(cell)
    if isinstance(cell, DateCell):
        message = _(
            "The spreadsheet turned this cell into the date or time {value}. "
            "Format the column as text and type the value again.",
            value=quoted(cell),
        )
        raise ProezaError("invalid_file", message)
    return "" if is_blank(cell) else cleaned(cell)


class Records(NamedTuple):
    """What a table holds, and what was left out of it."""

    records: list[Record]
    notices: list[Message]


#: Given an unknown heading and the cells under it, a key to read them by, or None.
Adopt = Callable[[str, Sequence[str]], str | None]


def read_records(
    rows: Iterable[Row],
    columns: Iterable[Column],
    adopt: Adopt | None = None,
    names_group: Callable[[str], bool] = lambda text: False,
) -> Records:
    """The rows under the header, by column key.

    Titles, blank rows and repeated headers are passed over, and a different header further down
    starts a new table. Unknown columns, banners, comments, totals and `n/a` get a notice. Refuses
    a file with no header or no data, a column given twice, a blank required cell and a row with
    too many cells. `names_group` tells a text that is a banner wherever it stands alone.
    """
    headings = Headings(columns)
    filled = [row for row in rows if _filled(row) and not _RULE.fullmatch("".join(row.cells))]
    filled = _worksheet(filled, headings)
    result = Records([], [])
    tables = _tables(filled, headings, names_group)
    banner = opening_banner(filled, tables[0][0], names_group)
    for header, body in tables:
        banners = banners_in(header, body, names_group)
        data = _data(header, body, banners, result.notices)
        _check_shape(header, data, headings)
        keys = _keys(header, data, headings, adopt, result.notices)
        spelt = {key: cleaned(header.cells[index]) for key, index in keys.items()}
        kept = {row.number for row in data}
        for row in body:
            banner = banners.get(row.number, banner)
            if row.number in kept:
                cells = {key: _cell(row, index) for key, index in keys.items()}
                result.records.append(Record(row.number, cells, spelt, banner))
    if not result.records:
        raise ProezaError("invalid_file", _("The file has a header but no rows under it."))
    required = [column.key for column in headings.columns if column.required]
    for record in result.records:
        for key in required:
            with record.at(key) as text:
                if not text:
                    raise ProezaError("missing_term", _("This cell cannot be blank."))
    return Records(result.records, [*dict.fromkeys(result.notices), *_blanks(result.records)])


def _blanks(records: list[Record]) -> list[Message]:
    return blanks_notice(
        (record.place(key), cell)
        for record in records
        for key, cell in record.cells.items()
        if says_blank(cell)
    )


def blanks_notice(found: Iterable[tuple[Message, str]]) -> list[Message]:
    """One notice for all the places where a word such as `n/a` was read as blank, if any."""
    places: list[Message] = [
        formula("{place}: {cell}", place=place, cell=quoted(cell.strip()))
        for place, cell in islice(found, _MOST_LISTED + 1)
    ]
    if len(places) > _MOST_LISTED:
        places[-1] = formula("…")
    return [_("Read as blank. {places}.", places=joined(places, "; "))] if places else []


def _cell(row: Row, index: int) -> str:
    return row.cells[index] if index < len(row.cells) else ""


def _filled(row: Row) -> list[str]:
    return [cell for cell in row.cells if not is_blank(cell)]


def _known(row: Row, headings: Headings) -> int:
    """How many columns the row names, or 0 if it lacks a required one."""
    keys = {headings.key(cell) for cell in row.cells if cell} - {None}
    whole = all(column.key in keys for column in headings.columns if column.required)
    return len(keys) if whole else 0


def _worksheet(rows: list[Row], headings: Headings) -> list[Row]:
    """The rows of the one worksheet that has our columns."""
    sheets = {name: list(own) for name, own in groupby(rows, lambda row: row.worksheet)}
    if len(sheets) < 2:
        return rows
    fit = {name: min(2, max(_known(row, headings) for row in own)) for name, own in sheets.items()}
    best = [name for name in sheets if fit[name] == max(fit.values())]
    if len(best) > 1 and fit[best[0]]:
        message = _(
            "The worksheets {names} could each be the one to read. "
            "Choose one, or save it in a file of its own.",
            names=all_of(map(quoted, best)),
        )
        raise ProezaError("invalid_file", message, "worksheet")
    return sheets[best[0]]


def _tables(
    rows: list[Row], headings: Headings, names_group: Callable[[str], bool]
) -> list[tuple[Row, list[Row]]]:
    known = [_known(row, headings) for row in rows]
    if not any(known):
        raise _no_header(rows, headings)
    # A title may happen to spell one heading, so it takes two to be sure; else the widest wins.
    first = next((index for index, count in enumerate(known) if count > 1), None)
    if first is None:
        first = max(range(len(rows)), key=lambda index: known[index] * len(_filled(rows[index])))
    tables: list[tuple[Row, list[Row]]] = [(rows[first], [])]
    titles = {row.cells for row in rows[:first] if not names_group(_filled(row)[0])}
    for row, count in zip(rows[first + 1 :], known[first + 1 :], strict=True):
        header, body = tables[-1]
        if row.cells in titles or (count and _spelling(row) == _spelling(header)):
            continue
        if count > 1:
            tables.append((row, []))
        else:
            body.append(row)
    return tables


def _spelling(row: Row) -> dict[int, str]:
    return {index: bare_heading(cell) for index, cell in enumerate(row.cells) if not is_blank(cell)}


def _no_header(rows: list[Row], headings: Headings) -> ProezaError:
    if not rows:
        return ProezaError("invalid_file", _("The file is empty."))
    found = {row: set(map(headings.key, row.cells)) - {None} for row in rows[:50]}
    row = max(found, key=lambda row: (len(found[row]), len(_filled(row))))
    missing = (one for one in headings.columns if one.required and one.key not in found[row])
    column = next(missing, headings.columns[0])
    message = _(
        "No row is a header with the column {names}. Row {row} has: {cells}",
        names=any_of(map(quoted, dict.fromkeys(column.spellings[:3]))),
        row=row.number,
        cells=joined(map(quoted, _filled(row)[:12])),
    )
    return ProezaError("invalid_file", message)


def _data(
    header: Row, body: list[Row], banners: dict[int, Banner], notices: list[Message]
) -> list[Row]:
    """The body without banners, comments, totals, and text set apart below the table."""
    full = [row.number for row in body if len(_filled(row)) > 1]
    numbers = {header.number, *(row.number for row in body)}
    data = []
    apart = False
    for row in body:
        first, *others = map(cleaned, _filled(row))
        apart = not others and (apart or row.number - 1 not in numbers)
        footer = apart and bool(full) and row.number > full[-1] and full[0] - 1 in numbers
        totals = bare_heading(first) in _TOTALS and not any(map(str.isalpha, "".join(others)))
        fills_table = bool(others) and len(row.cells) == len(header.cells)
        comment = first.startswith(("#", "//")) and not fills_table
        if row.number in banners:
            message = _(
                "Row {row} ({text}) is a heading for the rows below it, and was left out.",
                row=row.number,
                text=quoted(first),
            )
            notices.append(message)
        elif footer or totals or (comment and not isinstance(_filled(row)[0], ErrorCell)):
            message = _(
                "Row {row} ({text}) looks like a note or a total, and was left out.",
                row=row.number,
                text=quoted(first),
            )
            notices.append(message)
        else:
            data.append(row)
    return data


def _check_shape(header: Row, data: list[Row], headings: Headings) -> None:
    width = len(header.cells)
    # Some programs end every row but the header with a separator.
    regular = len(data) > 1 and len({len(row.cells) for row in data}) == 1
    for row in data:
        if len(row.cells) > width and not (regular and all(map(is_blank, row.cells[width:]))):
            message = _(
                "Row {row} has {count} cells, but the header has {width}. "
                "If a cell holds a comma or a semicolon, put it in double quotes.",
                row=row.number,
                count=len(row.cells),
                width=width,
            )
            raise ProezaError("invalid_file", message)
    if _known(header, headings) == 1 and any(headings.key(_filled(row)[0]) for row in data):
        message = _(
            "The headings seem to run down the first column. "
            "Put them side by side in one row, with the data in the rows below."
        )
        raise ProezaError("invalid_file", message)


def _keys(
    header: Row, data: list[Row], headings: Headings, adopt: Adopt | None, notices: list[Message]
) -> dict[str, int]:
    """Where each column is."""
    keys: dict[str, int] = {}
    for index, heading in enumerate(map(cleaned, header.cells)):
        key = headings.key(heading)
        cells = [] if key else [c for row in data if not is_blank(c := _cell(row, index))]
        if key is None and heading and adopt:
            key = adopt(heading, cells)
        if key in keys:
            message = _(
                "Row {row}: the columns {first} ({a}) and {second} ({b}) are the same. Keep one.",
                row=header.number,
                first=quoted(cleaned(header.cells[keys[key]])),
                a=column_letters(keys[key]),
                second=quoted(heading),
                b=column_letters(index),
            )
            raise ProezaError("invalid_file", message)
        if key:
            keys[key] = index
        elif heading:
            check_spelling(heading)
            unknown = _("The column {name} is unknown, and was left out.", name=quoted(heading))
            notices.append(joined([unknown, *headings.hint(heading)], " "))
        elif cells:
            letters = column_letters(index)
            notices.append(_("Column {letters} has no heading, and was left out.", letters=letters))
    return keys


def check_unique(records: Iterable[Record], key: str) -> None:
    """Refuses two records that have the same name in a column."""
    seen: dict[str, int] = {}
    for record in records:
        with record.at(key) as name:
            if (first := seen.setdefault(fold(name), record.row)) != record.row:
                message = _("{name} is also in row {row}. Keep one.", name=quoted(name), row=first)
                raise ProezaError("invalid_file", message)
