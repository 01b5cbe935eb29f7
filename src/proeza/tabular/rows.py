"""A spreadsheet's rows as text, the banners that head groups of them, and escaping formulas."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from proeza.tabular.cells import cleaned, is_blank

# A spreadsheet that expects semicolons starts a new cell after one, whatever the quotes say.
_CELL_START = r"(?:^|(?<=[;\t\r\n]))"
_FORMULA = r"""(?=[\s"']{0,200}[-=+@－＝＋＠])"""
_UNGUARDED = re.compile(_CELL_START + _FORMULA)
_GUARD = re.compile(f"{_CELL_START}'{_FORMULA}")
_DECORATED = re.compile(r"[-=*_~—–]{2,}.*\w.*|.+:")


class Row(NamedTuple):
    """A row and the number that a spreadsheet shows beside it.

    `merged` is the first and the last column that its only filled cell spans, if that is merged.
    """

    number: int
    cells: tuple[str, ...]
    worksheet: str = ""
    merged: tuple[int, int] | None = None


class DateCell(str):
    """A cell that the spreadsheet holds as a date or a time, so that what was typed is lost."""

    __slots__ = ()


class ErrorCell(str):
    """A cell that holds a failed formula, such as `#REF!`."""

    __slots__ = ()


def guarded(cell: str) -> str:
    """`cell` with an apostrophe wherever a spreadsheet might see the start of a formula."""
    return _UNGUARDED.sub("'", cell)


def unguarded(cell: str) -> str:
    """The inverse of `guarded`."""
    return _GUARD.sub("", cell) if "'" in cell else cell


def column_letters(index: int) -> str:
    """What a spreadsheet calls the column at `index`, counted from 0: `A`, `B`, … `AA`."""
    before, last = divmod(index, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)


class Banner(NamedTuple):
    """The number of a banner's row, and what it says."""

    row: int
    text: str


def banners_in(
    header: Row, body: Sequence[Row], names_group: Callable[[str], bool]
) -> dict[int, Banner]:
    """The banners among a table's rows, by row number.

    A lone cell is one if it is merged across columns of the table, is decorated (`== Crypt ==`),
    or names a group. So is one that opens a block: a blank row above, and a full row just below.
    """
    columns = [index for index, cell in enumerate(header.cells) if not is_blank(cell)]
    lone = {row.number: _lone(row) for row in body}
    found = {}
    for row in body:
        if not (text := lone[row.number]):
            continue
        first, last = row.merged or (0, 0)
        merged = sum(first <= index <= last for index in columns) > 1
        after_gap = row.number - 1 not in lone and row.number - 1 != header.number
        opens_block = after_gap and lone.get(row.number + 1) == ""
        is_note = text.startswith(("#", "//"))
        marked = not is_note and (opens_block or _DECORATED.fullmatch(text[:200]))
        if merged or marked or names_group(text):
            found[row.number] = Banner(row.number, text)
    return found


def opening_banner(
    rows: Sequence[Row], header: Row, names_group: Callable[[str], bool]
) -> Banner | None:
    """The row just above the first header, or else the worksheet's name, if it names a group."""
    titles = [Banner(row.number, _lone(row)) for row in rows if row.number < header.number]
    candidates = (*titles[-1:], Banner(header.number, header.worksheet))
    return next((banner for banner in candidates if names_group(banner.text)), None)


def _lone(row: Row) -> str:
    """The text of the row's only filled cell, or `""`."""
    filled = [cell for cell in row.cells if not is_blank(cell)]
    return cleaned(filled[0]) if len(filled) == 1 and not isinstance(filled[0], ErrorCell) else ""
