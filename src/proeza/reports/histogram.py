"""Odds as a chart of readable length, or several rolls' side by side."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, TypeAlias

from proeza.dice import Distribution, Expression
from proeza.reports.report import Bar, Block, Chart, Line, Table, line, note
from proeza.text import Catalogue, Message, decimal, formula, percent

if TYPE_CHECKING:
    from fractions import Fraction

    from proeza.dice import Distribution

_ = Catalogue(__name__)

_MOST_ROWS = 25
_TAIL = 2000  # at either end, one roll in this many may be gathered into a single row
_LONGEST_HEADING = 12
_Columns: TypeAlias = Sequence[tuple[Expression, Distribution]]


def histogram(distribution: "Distribution", *, scale: int = 1) -> tuple[Block, ...]:
    """Mean, spread, and the chances of exactly, at least and at most. `scale` multiplies totals."""
    rows = rows_for([distribution])
    bars = tuple(
        Bar(row_label(row, scale), exactly, (percent(exactly), percent(least), percent(most)))
        for row, (exactly, least, most) in zip(rows, chances(distribution, rows), strict=True)
    )
    headings = (_("Total"), _("Exactly"), _("At least"), _("At most"))
    return summary(distribution, scale), Chart(bars, headings), *binning_note(rows)


def binning_note(rows: Sequence[tuple[int, int]]) -> Iterator[Line]:
    if any(first != last for first, last in rows):
        yield note(
            _("In a row of several totals, “at least” is of the first and “at most” of the last.")
        )


def summary(distribution: "Distribution", scale: int = 1) -> Line:
    return line(
        _("Mean {mean}", mean=decimal(distribution.mean * scale)),
        _("standard deviation {spread}", spread=decimal(distribution.spread * scale)),
        _("from {low} to {high}", low=distribution.low * scale, high=distribution.high * scale),
    )


def row_label(row: tuple[int, int], scale: int = 1) -> Message:
    first, last = row[0] * scale, row[1] * scale
    if first == last:
        return formula("{total}", total=first)
    return _("{first} to {last}", first=first, last=last)


def rows_for(distributions: Sequence["Distribution"]) -> list[tuple[int, int]]:
    """The first and last total of each row: one total a row, or equal bins between two tails."""
    from fractions import Fraction

    totals = sorted({total for distribution in distributions for total in distribution})
    if len(totals) <= _MOST_ROWS + 6:
        return [(total, total) for total in totals]
    start = bisect_left(totals, min(d.quantile(Fraction(1, _TAIL)) for d in distributions))
    stop = bisect_right(totals, max(d.quantile(1 - Fraction(1, _TAIL)) for d in distributions))
    below = [(totals[0], totals[start - 1])] if start else []
    above = [(totals[stop], totals[-1])] if stop < len(totals) else []
    return below + _bins(totals[start:stop]) + above


def _bins(totals: list[int]) -> list[tuple[int, int]]:
    from math import gcd

    if len(totals) <= _MOST_ROWS:
        return [(total, total) for total in totals]
    # Bins are a whole number of the totals' own steps, or some would hold more totals than others.
    first, last = totals[0], totals[-1]
    step = gcd(*(total - first for total in totals))
    width = step * ((last - first) // step // _MOST_ROWS + 1)
    return [(low, min(low + width - step, last)) for low in range(first, last + 1, width)]


def chances(
    distribution: "Distribution", rows: Sequence[tuple[int, int]]
) -> list[tuple["Fraction", "Fraction", "Fraction"]]:
    """For rows that cover every total: the chance of each, of it or above, and of it or below."""
    from fractions import Fraction

    lasts = [last for _first, last in rows]
    by_row = [0] * len(rows)
    for total, ways in distribution.weights.items():
        by_row[bisect_left(lasts, total)] += ways
    result, before = [], Fraction(0)
    for ways in by_row:
        exactly = Fraction(ways, distribution.denominator)
        result.append((exactly, 1 - before, before + exactly))
        before += exactly
    return result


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
