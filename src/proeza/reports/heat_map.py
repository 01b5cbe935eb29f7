"""A heat map: the chance of success for each difficulty and each strength."""

from typing import TYPE_CHECKING, Any

from msgspec import Struct

from proeza.reports.report import Table
from proeza.text import Message, formula, fraction_text, percent

if TYPE_CHECKING:
    from fractions import Fraction


_SHADES = "·░▒▓█"


class HeatGrid(Struct, frozen=True):
    across: Message
    columns: tuple[str | int, ...]
    down: Message
    rows: "dict[int, tuple[Fraction, ...]]"

    @property
    def corner(self) -> Message:
        return formula("{down} / {across}", down=self.down, across=self.across)

    def table(self) -> Table:
        """Each chance beside a shade, so that the pattern shows without colour."""
        headings = (self.down, *(formula("{label}", label=label) for label in self.columns))
        rows = ((formula("{n}", n=n), *map(_shaded, chances)) for n, chances in self.rows.items())
        return Table(headings, tuple(rows))

    def data(self) -> dict[str, Any]:
        """Each row's chances, in the order of the columns."""
        rows = {str(row): list(map(fraction_text, chances)) for row, chances in self.rows.items()}
        return {"columns": list(self.columns), "rows": rows}


def _shaded(chance: "Fraction") -> Message:
    shade = _SHADES[min(4, 1 + int(4 * chance)) if chance else 0]
    return formula(shade + "{chance}", chance=percent(chance, 0))
