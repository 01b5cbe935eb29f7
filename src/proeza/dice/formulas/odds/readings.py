"""What formulas read of a group of dice.

A reading is a kind and a number. The kind is `total`, `highest`, `lowest`, `dice` for all of them
in order, or a relation, to count those that bear it to the number. Faces that no reading tells
apart are one class, so a pool of d10 with successes and botches is a pool of three-sided dice.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, repeat
from typing import Any, Final, NamedTuple, TypeAlias

from proeza.dice.exact.costs import Weights
from proeza.dice.limits import MOST_SIDES
from proeza.dice.tree import MOST_EXPLOSIONS, RELATIONS

Reading: TypeAlias = tuple[str, int]
#: A value for each reading, and the ways to each such row.
Row: TypeAlias = tuple[Any, ...]
Rows: TypeAlias = dict[Row, int]

#: What the readings that are not sums give for no dice. Any die is between the two extremes.
OF_NO_DICE: Final[dict[str, Any]] = {
    "highest": -2,
    "lowest": (MOST_EXPLOSIONS + 1) * MOST_SIDES + 1,
    "dice": (),
}


class Columns(NamedTuple):
    """Rows by their columns, and the ways to each."""

    values: list[list[Any]]
    ways: list[int]
    has_repeats: bool = False

    @classmethod
    def of(cls, rows: Rows) -> "Columns":
        return cls(list(map(list, zip(*rows, strict=True))), list(rows.values()))


def rows_of(readings: Sequence[Reading], values: Collection[int]) -> Iterator[Row]:
    """The readings of one kept die, for each of its `values`."""
    columns: list[Iterable[Any]] = []
    for kind, number in readings:
        if kind in RELATIONS:
            columns.append(map(int, map(RELATIONS[kind], values, repeat(number))))
        else:
            columns.append(zip(values) if kind == "dice" else values)
    return zip(*columns, strict=True)


def classes_of(readings: Sequence[Reading], die: Weights) -> Rows:
    return summed(rows_of(readings, die), die.values())


def are_sums(readings: Sequence[Reading]) -> bool:
    """Whether each is found for a group by adding it up over the dice."""
    return OF_NO_DICE.keys().isdisjoint(dict(readings))


def summed(keys: Iterable[Any], ways: Iterable[int]) -> dict[Any, int]:
    """The ways to each key, however often it comes."""
    sums: dict[Any, int] = {}
    for key, more in zip(keys, ways, strict=True):
        sums[key] = sums.get(key, 0) + more
    return sums


def stretched(column: Iterable[Any], times: Iterable[int]) -> list[Any]:
    """The column with each value repeated, as many times as stand beside it."""
    return list(chain.from_iterable(map(repeat, column, times)))
