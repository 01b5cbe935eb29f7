"""The joint odds of some variables: a column for each, and the ways to each row."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, repeat
from math import lcm
from operator import mul
from typing import Any

from proeza.dice.exact.costs import Weights, adding, holding, multiplying
from proeza.dice.formulas.odds.digits import Digit, every_sum
from proeza.dice.formulas.odds.meter import Meter
from proeza.dice.formulas.odds.program import Operation, Value, Variable
from proeza.dice.formulas.odds.readings import Columns, Row, stretched, summed

_CELL_STEPS, _CELL_BYTES = 0.04, 40
_FEW_ROWS, _FEW_COLUMNS = 100, 10


class JointTable:
    """No column is ever changed in place, so tables may share them."""

    def __init__(self, meter: Meter, variables: Iterable[Variable], odds: Columns) -> None:
        self._meter = meter
        self.columns: dict[Variable, Sequence[Any]] = dict(zip(variables, odds.values, strict=True))
        self.ways = odds.ways
        self._bits = sum(odds.ways).bit_length()  # in the sum of the ways
        self._merged = not odds.has_repeats

    def has(self, variables: Iterable[Variable]) -> bool:
        return all(map(self.columns.__contains__, variables))

    def columns_of(self, values: Iterable[Value]) -> list[Iterable[Any]]:
        rows, columns = len(self.ways), self.columns
        return [repeat(each, rows) if isinstance(each, int) else columns[each] for each in values]

    def _pay(self, rows: int, each: float, *more: Variable) -> None:
        """For a pass over all of `rows` rows, with `more` columns."""
        width = sum([variable.size for variable in (*self.columns, *more)])
        memory = holding(rows, self._bits) + rows * width * _CELL_BYTES
        self._meter.spend(10 + width + rows * (each + width * _CELL_STEPS), memory)

    def apply(self, operation: Operation) -> None:
        rows, width = len(self.ways), len(self.columns)
        # Many columns of large numbers no longer fit the processor's cache.
        each = operation.cost + (_CELL_STEPS if width > _FEW_COLUMNS else 0)
        self._meter.spend(rows * each, rows * width * _CELL_BYTES)
        function, inputs = operation.function, self.columns_of(operation.inputs)
        column = function(*inputs) if operation.takes_columns else list(map(function, *inputs))
        if operation.output.readers:  # a check may have none
            self.columns[operation.output] = column

    def marginal(self, variable: Variable) -> Weights:
        self._meter.spend(len(self.ways) * adding(self._bits))
        weights = summed(self.columns[variable], self.ways)
        if bool in map(type, weights):
            return {int(value): ways for value, ways in weights.items()}
        return weights

    def drop(self, variable: Variable) -> None:
        del self.columns[variable]
        self._merged = False

    def lower_to_ceilings(self) -> None:
        for variable, column in self.columns.items():
            if variable.low < (top := variable.ceiling) < variable.high:
                self._meter.spend(len(column) * _CELL_STEPS * 2)
                # Not `min`, whose call takes three times as long.
                self.columns[variable] = [n if n < top else top for n in column]  # noqa: FURB136
                self._merged = False
        if len(self.ways) > _FEW_ROWS:
            self.merge()

    def is_crowded(self) -> bool:
        """Whether merging is sure to halve the rows, and so pays before more work is done."""
        room = len(self.ways) // 2
        if room < _FEW_ROWS:
            return False
        for variable in self.columns:
            room //= variable.high - variable.low + 1
            if not room:
                return False
        return True

    def merge(self) -> None:
        if self._merged or not self.columns:
            return
        self._pay(len(self.ways), 0.4 + adding(self._bits))
        rows = summed(zip(*self.columns.values(), strict=True), self.ways)
        self.columns = dict(zip(self.columns, zip(*rows, strict=True), strict=True))
        self.ways, self._merged = list(rows.values()), True

    def join(self, other: "JointTable") -> None:
        """Pair each row with each of `other`."""
        self.merge()
        other.merge()
        rows, times = len(self.ways), len(other.ways)
        each = multiplying(self._bits, other._bits) - adding(0) / 2
        self._bits += other._bits
        self._pay(rows * times, each, *other.columns)
        self.columns = {variable: [*column] * times for variable, column in self.columns.items()}
        for variable, column in other.columns.items():
            self.columns[variable] = stretched(column, repeat(rows))
        self.ways = [ways * more for more in other.ways for ways in self.ways]

    @property
    def is_numeric(self) -> bool:
        return tuple not in [type(column[0]) for column in self.columns.values()]

    def join_adding(self, other: "JointTable", sums: Mapping[Variable, Sequence[Variable]]) -> None:
        """As `join`, with each of `sums` in place of its two parts, which are one from each table.

        With rows as numbers, that is a sum of two dice, and the pairs of rows need never be held.
        """
        columns, spent = self.columns | other.columns, set(chain(*sums.values()))
        parts = {variable: [variable] for variable in columns if variable not in spent} | {**sums}
        span, scales, digits = 1, {}, []
        for each in parts.values():
            low, base = 0, 1
            for part in each:
                values = set(columns[part])
                scales[part] = (least := min(values)), span
                low, base = low + least, base + max(values) - least
            digits.append(Digit(span, base, low))
            span *= base
        digit_cost = adding(span.bit_length() * len(parts))
        ours, theirs = self._packed(scales, digit_cost), other._packed(scales, digit_cost)
        pairs = len(ours) * len(theirs)
        self._meter.spend(pairs * (digit_cost + multiplying(self._bits, other._bits)))
        self._bits += other._bits
        self._pay(min(pairs, span), 0.3 + 2 * digit_cost * len(parts), *other.columns)
        rows = every_sum(ours, theirs, digits)
        self.columns = dict(zip(parts, rows.values, strict=True))
        self.ways, self._merged = rows.ways, True

    def _packed(self, scales: Mapping[Variable, tuple[int, int]], digit_cost: float) -> Weights:
        """The ways to each row as a number. `scales` has each column's least value and its unit."""
        self._meter.spend(
            10 + len(self.ways) * (adding(self._bits) + digit_cost * len(self.columns))
        )
        numbers = [0] * len(self.ways)
        for variable, column in self.columns.items():
            low, unit = scales[variable]
            numbers = [n + (value - low) * unit for n, value in zip(numbers, column, strict=True)]
        return summed(numbers, self.ways)

    def branch(self, keys: Sequence[Row], tables: Mapping[Row, "JointTable"]) -> None:
        """Pair each row with each of the table of its key. Those all have the same columns."""
        for table in tables.values():
            table.merge()
        totals = {key: sum(table.ways) for key, table in tables.items()}
        whole = lcm(*set(totals.values()))
        others = [tables[key] for key in keys]
        sizes, new = [len(other.ways) for other in others], others[0].columns
        each = multiplying(self._bits, whole.bit_length()) + adding(whole.bit_length())
        self._bits += whole.bit_length()
        self._pay(sum(sizes), each, *new, *new)
        self.columns = {name: stretched(column, sizes) for name, column in self.columns.items()}
        for variable in new:
            self.columns[variable] = list(chain(*[other.columns[variable] for other in others]))
        scales = {key: whole // total for key, total in totals.items()}
        scaled = zip(map(mul, self.ways, map(scales.__getitem__, keys)), others, strict=True)
        self.ways = [ways * more for ways, other in scaled for more in other.ways]
