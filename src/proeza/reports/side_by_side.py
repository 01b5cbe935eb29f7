"""The odds of several rolls, compared in tables."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

from proeza.dice import Distribution, Expression
from proeza.reports.histogram import binning_note, chances, row_label, rows_for
from proeza.reports.report import Bar, Block, Chart, Table, line, note
from proeza.text import Catalogue, decimal, formula, percent

_ = Catalogue(__name__)

_LONGEST_HEADING = 12

_Columns: TypeAlias = Sequence[tuple[Expression, Distribution]]


def side_by_side(columns: _Columns) -> Iterator[Block]:
    names = _names(columns)
    for name, (expression, _totals) in zip(names, columns, strict=True):
        known_as = dict.fromkeys([name, expression.text, expression.label])
        yield note(*known_as, expression.reading())
    distributions = [totals for _expression, totals in columns]
    if all(expression.is_comparison for expression, _totals in columns):
        successes = zip(names, (d.at_least(1) for d in distributions), strict=True)
        bars = tuple(Bar(name, chance, (percent(chance),)) for name, chance in successes)
        yield Chart(bars, (_("Dice"), _("Success")))
        return
    yield Table(
        (_("Dice"), _("Mean"), _("Deviation"), _("Totals")),
        tuple(
            (name, decimal(d.mean), decimal(d.spread), row_label((d.low, d.high)))
            for name, d in zip(names, distributions, strict=True)
        ),
    )
    rows = rows_for(distributions)
    by_row = list(zip(*(chances(d, rows) for d in distributions), strict=True))
    for which, title in enumerate((_("Exactly"), _("At least"), _("At most"))):
        cells = (
            (row_label(row), *(percent(column[which]) for column in of_row))
            for row, of_row in zip(rows, by_row, strict=True)
        )
        yield line(formula("{title}:", title=title))
        yield Table((_("Total"), *names), tuple(cells))
    yield from binning_note(rows)


def _names(columns: _Columns) -> list[str]:
    """Headings for the columns: labels or spellings while short and distinct, or letters."""
    names = [expression.label or expression.text for expression, _totals in columns]
    if len(set(names)) == len(names) and max(map(len, names)) <= _LONGEST_HEADING:
        return names
    return [chr(ord("A") + place) for place in range(len(names))]
