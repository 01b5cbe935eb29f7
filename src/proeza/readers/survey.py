"""Checking a workbook's size, and finding its errors and merged cells, before it is loaded.

Calamine sets aside memory for every cell up to the farthest, and ends the process if there is not
enough, so sizes are checked here first. It also gives a failed formula as an empty cell.
"""

import io
import re
import zipfile
from collections.abc import Callable
from xml.parsers import expat

from proeza.readers.decoding import MEGABYTE
from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)

MOST_UNPACKED = 20 * MEGABYTE
_BYTES_OF_A_CELL = 50
_MOST_WORKSHEETS = 100
_MOST_MERGES = 10_000
_REFERENCE = re.compile(r"\$?([A-Za-z]{1,3})\$?([0-9]{1,9})")
_Attributes = dict[str, str]
MOST_ROWS = 10_000
MOST_COLUMNS = 256
MOST_CELLS = 1_000_000


class Survey:
    """One worksheet's size, failed formulas and merged cells. Rows and columns count from 0."""

    def __init__(self) -> None:
        self.height = self.width = 0
        #: What each formula that has no result shows.
        self.failures: dict[tuple[int, int], str] = {}
        #: The last row and column of each merged cell.
        self.merges: dict[tuple[int, int], tuple[int, int]] = {}

    def reach(self, row: int, column: int) -> None:
        if not (0 <= row < MOST_ROWS and 0 <= column < MOST_COLUMNS):
            raise too_big()
        self.height, self.width = max(self.height, row + 1), max(self.width, column + 1)


def survey(data: bytes, most_cells: int) -> dict[str, Survey]:
    """Each worksheet by name. Refuses a workbook that is too large once unpacked."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = [
            one for one in archive.infolist() if not re.search("media/|Pictures/", one.filename)
        ]
        if sum(part.file_size for part in parts) > min(
            MOST_UNPACKED, most_cells * _BYTES_OF_A_CELL
        ):
            raise _too_large()
        members = {part.filename.lower().replace("\\", "/"): part for part in parts}
        if len(members) < len(parts) or ("content.xml" in members) == (
            "xl/workbook.xml" in members
        ):
            raise ValueError("neither one kind of workbook nor the other")
        # Unlike calamine, zipfile notices a part that unpacks to more than it declares.
        for part in parts:
            with archive.open(part) as file:
                file.read(MOST_UNPACKED)
        scanner = _Ods if "content.xml" in members else _Xlsx
        sheets = scanner(lambda name: archive.read(members[name.lower()]), set(members)).run()
    merged = sum(
        min(bottom, sheet.height) - top
        for sheet in sheets.values()
        for (top, _left), (bottom, _right) in sheet.merges.items()
        if top < sheet.height
    )
    if max(merged, sum(sheet.height * sheet.width for sheet in sheets.values())) > most_cells:
        raise _too_large()
    return sheets


def _too_large() -> ProezaError:
    message = _(
        "The spreadsheet is too large once unpacked. "
        "Save the worksheet you need in a file of its own."
    )
    return ProezaError("too_large", message)


def _count(attributes: _Attributes, name: str) -> int:
    if (count := int(attributes.get(name, 1))) < 0:
        raise ValueError(name)
    return count


def _no_doctype(*_details: object) -> None:
    raise ValueError("a workbook declares no entities")


class _Scanner:
    def __init__(self, read: Callable[[str], bytes], members: set[str]) -> None:
        self.read = read
        self.members = members
        self.sheets: dict[str, Survey] = {}
        self.sheet = Survey()
        self.row = self.column = 0
        self.text: list[str] = []
        self._characters = 0

    def scan(
        self,
        member: str,
        start: Callable[[str, _Attributes], None],
        end: Callable[[str], None] = lambda tag: None,
    ) -> None:
        """Goes through a part's elements, with the namespace prefixes taken off."""
        xml = self.read(member)
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartDoctypeDeclHandler = _no_doctype
        parser.StartElementHandler = lambda tag, attributes: start(
            tag.rpartition(":")[2],
            {name.rpartition(":")[2]: value for name, value in attributes.items()},
        )
        parser.EndElementHandler = lambda tag: end(tag.rpartition(":")[2])
        parser.CharacterDataHandler = self.text.append
        parser.Parse(xml, True)

    def open_sheet(self, name: str) -> None:
        if name in self.sheets or len(self.sheets) >= _MOST_WORKSHEETS:
            raise _too_large()
        self.sheet = self.sheets[name] = Survey()
        self.row = self.column = 0

    def spend(self, characters: int) -> None:
        """Counts text that is stored once but read into many cells."""
        self._characters += characters
        if self._characters > MOST_UNPACKED or len(self.sheet.merges) > _MOST_MERGES:
            raise _too_large()


class _Xlsx(_Scanner):
    def run(self) -> dict[str, Survey]:
        self._lengths: list[int] = []
        self._kind = self._formula = self._value = ""
        if "xl/sharedstrings.xml" in self.members:
            self.scan("xl/sharedstrings.xml", self._start_string, self._end_string)
        targets = {
            link["Id"]: link["Target"]
            for link in self._elements("xl/_rels/workbook.xml.rels", "Relationship")
        }
        # Each part is read once, however many worksheets claim it.
        for sheet in self._elements("xl/workbook.xml", "sheet"):
            target = targets[sheet["id"]].lstrip("/").lower()
            member = target if target.startswith("xl/") else f"xl/{target}"
            self.members.remove(member)
            self.open_sheet(sheet["name"])
            self.scan(member, self._start, self._end)
        return self.sheets

    def _elements(self, member: str, wanted: str) -> list[_Attributes]:
        found: list[_Attributes] = []
        self.scan(member, lambda tag, details: found.append(details) if tag == wanted else None)
        return found

    def _start_string(self, tag: str, attributes: _Attributes) -> None:
        if tag == "sst" and _count(attributes, "uniqueCount") > MOST_CELLS:
            raise _too_large()
        if tag == "si":
            self.text.clear()

    def _end_string(self, tag: str) -> None:
        if tag == "si":
            self._lengths.append(sum(map(len, self.text)))

    def _start(self, tag: str, attributes: _Attributes) -> None:
        self.text.clear()
        if tag == "row":
            self.row, self.column = int(attributes.get("r", self.row + 1)) - 1, 0
        elif tag == "c":
            if "r" in attributes:
                self.row, self.column = _position(attributes["r"])
            self._kind = attributes.get("t", "")
            self._formula = self._value = ""
        elif tag == "mergeCell":
            first, _colon, last = attributes["ref"].partition(":")
            self.sheet.merges[_position(first)] = _position(last or first)
            self.spend(0)

    def _end(self, tag: str) -> None:
        if tag == "f":
            self._formula = "=" + "".join(self.text)
        elif tag in ("v", "is"):
            self._value = "".join(self.text)
            self.sheet.reach(self.row, self.column)
            if self._kind == "s" and self._value:
                self.spend(self._lengths[int(self._value)])
        elif tag == "c":
            # A program that is not a spreadsheet saves formulas without working them out.
            unworked = self._formula and not self._value and self._kind != "str"
            if self._kind == "e" or unworked:
                self.sheet.reach(self.row, self.column)
                self.sheet.failures[self.row, self.column] = self._value or self._formula or "#"
            self.column += 1
        elif tag == "row":
            self.row += 1


def _position(reference: str) -> tuple[int, int]:
    if (match := _REFERENCE.fullmatch(reference)) is None:
        raise ValueError(reference)
    column = 0
    for letter in match[1].upper():
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(match[2]) - 1, column - 1


class _Ods(_Scanner):
    def run(self) -> dict[str, Survey]:
        self._cell: _Attributes = {}
        self._rows = 1
        self._spaces = 0
        self.scan("content.xml", self._start, self._end)
        return self.sheets

    def _start(self, tag: str, attributes: _Attributes) -> None:
        if tag == "table":
            self.open_sheet(attributes.get("name", ""))
        elif tag == "table-row":
            self._rows, self.column = _count(attributes, "number-rows-repeated"), 0
        elif tag in ("table-cell", "covered-table-cell"):
            self._cell, self._spaces = attributes, 0
            self.text.clear()
        elif tag == "s":
            self._spaces += _count(attributes, "c")

    def _end(self, tag: str) -> None:
        if tag == "table-row":
            self.row += self._rows
        elif tag in ("table-cell", "covered-table-cell"):
            cell, text = self._cell, "".join(self.text)
            columns = _count(cell, "number-columns-repeated")
            if any("value" in name or name == "formula" for name in cell):
                self.sheet.reach(self.row + self._rows - 1, self.column + columns - 1)
                length = len(text) + self._spaces + sum(map(len, cell.values()))
                self.spend(length * columns * self._rows)
            if cell.get("value-type") == "error" or (
                "formula" in cell and "value-type" not in cell
            ):
                for column in range(self.column, self.column + columns):
                    self.sheet.failures[self.row, column] = text or cell.get("formula", "#")
            down = _count(cell, "number-rows-spanned")
            across = _count(cell, "number-columns-spanned")
            if down > 1 or (across > 1 and "value-type" in cell):
                last = self.row + down - 1, self.column + across - 1
                self.sheet.merges[self.row, self.column] = last
            self.column += columns


def too_big() -> ProezaError:
    message = _(
        "The table goes past the limit of {rows} rows or {columns} columns. "
        "Look for a stray cell far from the others.",
        rows=MOST_ROWS,
        columns=MOST_COLUMNS,
    )
    return ProezaError("limit_exceeded", message)
