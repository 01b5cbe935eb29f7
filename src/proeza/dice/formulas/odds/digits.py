"""Rows as numbers, with a digit for each column, so that adding two numbers adds their rows."""

from collections.abc import Sequence
from itertools import compress, repeat
from typing import NamedTuple

from proeza.dice.exact.costs import Weights
from proeza.dice.exact.sums import add_pairwise
from proeza.dice.formulas.odds.readings import Columns, stretched


class Digit(NamedTuple):
    """A column of `base` values from `low` up. Each step up adds `unit` to the row's number."""

    unit: int
    base: int
    low: int


def unpacked(numbers: Weights, digits: Sequence[Digit]) -> Columns:
    columns = [[number // unit % base + low for number in numbers] for unit, base, low in digits]
    return Columns(columns, list(numbers.values()))


def every_sum(left: Weights, right: Weights, digits: Sequence[Digit]) -> Columns:
    """The rows that come of adding each number of `left` to each of `right`."""
    span = digits[-1].unit * digits[-1].base
    if span > 2 * len(left) * len(right):
        return unpacked(add_pairwise(left, right), digits)
    # With a place for every number, nothing is hashed and no digit is worked out.
    sums, others = [0] * span, list(left.items())
    for b, more in right.items():
        for a, ways in others:
            sums[a + b] += ways * more
    columns = []
    for unit, base, low in digits:
        period = stretched(range(low, low + base), repeat(unit))
        columns.append(list(compress(period * (span // len(period)), sums)))
    return Columns(columns, list(filter(None, sums)))
