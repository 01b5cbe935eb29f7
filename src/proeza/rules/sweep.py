"""A throw's chance over many values of its terms, all within one budget.

A game may list the values that matter. Else a short range is tried whole, and in a long one
probes go out from the present value in doubling strides, and halving finds what lies between two.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple, Self, TypeAlias

from msgspec import Struct

from proeza.dice import SERVER_BUDGET
from proeza.reports.heat_map import HeatGrid
from proeza.reports.report import Block, Chart, Verdict, line
from proeza.rules.throw import Outcome, bar
from proeza.text import Catalogue, Message, ProezaError, percent

_ = Catalogue(__name__)

_SHORT_RANGE = 40
_STRIDES = tuple(2**power for power in range(13))
_NEIGHBOURS = 5
_MOST_CELLS = 1000
_MOST_ROWS, _MOST_COLUMNS, _FEWEST_COLUMNS = 21, 7, 3
_ROUND_STEPS = tuple(digit * 10**power for power in range(10) for digit in (1, 2, 5))
#: A heat map's rows span the values at which the chance is further than this from its extremes.
_FLAT = Fraction(1, 50)
#: With a budget for fewer tries than this, none is spent on looking around.
_PLENTY = 80
#: A value for each of a sweep's axes.
Point: TypeAlias = tuple[int, ...]


class Axis(Struct, frozen=True):
    """A term to vary: from its present value, within its limits."""

    title: Message
    start: int
    low: int
    high: int
    #: The values that have a name in the term's table.
    named: frozenset[int] = frozenset()
    #: All the values that matter, in ascending order, if the game knows them. Then none is sought.
    listed: tuple[int, ...] = ()

    @classmethod
    def of(cls, title: Message, values: Iterable[int]) -> Self:
        listed = tuple(sorted(values))
        return cls(title, listed[0], listed[0], listed[-1], listed=listed)


class Suggestion(NamedTuple):
    value: int
    #: The chances at that value and around it.
    chances: dict[int, Fraction]
    #: Whether a value that was too costly to try might have been nearer.
    is_doubtful: bool = False

    @property
    def chance(self) -> Fraction:
        return self.chances[self.value]

    def blocks(self, words: Callable[[int], Message], terms: Iterable[Block]) -> list[Block]:
        """The answer of a game whose throws succeed or fail, round its terms in words."""
        chance = _("Chance of success: {chance}", chance=percent(self.chance))
        return [line(Verdict(words(self.value), "good"), chance), *terms, self.chart(words)]

    def chart(self, words: Callable[[int], Message]) -> Chart:
        def outcome(value: int) -> Outcome:
            return Outcome(words(value), "good" if value == self.value else "neutral")

        return Chart(tuple(bar(outcome(value), chance) for value, chance in self.chances.items()))


class Sweep:
    """`work_out` gives the chance at a point, within a budget, and the steps that this took."""

    def __init__(
        self,
        axes: Sequence[Axis],
        work_out: Callable[[Point, int], tuple[Fraction, int]],
        budget: int,
    ) -> None:
        self.axes = axes
        self._start = tuple(axis.start for axis in axes)
        self._work_out = work_out
        self._left = budget
        self._known: dict[Point, Fraction | ProezaError] = {}
        # A server tries a small budget first, and gives more only if that one is refused.
        self._makes_do = budget >= SERVER_BUDGET
        if _is_costly(self.chance(self._start, share=1)):
            raise self.refusal()
        self.has_plenty = not self._makes_do or self._left >= _PLENTY * (budget - self._left)

    @classmethod
    def of(cls, chance: Callable[..., Fraction], *axes: Axis) -> Self:
        """A sweep of `chance(*point)`, whose cost the game has bounded itself."""
        return cls(axes, lambda point, _budget: (chance(*point), 0), 0)

    def nearest(self, percent: int, neighbours: int = _NEIGHBOURS) -> Suggestion:
        """The value on the one axis whose chance is nearest the one wanted."""
        line, wanted = _Line(self, self._start, 0), Fraction(percent, 100)
        if listed := self.axes[0].listed:
            line.try_all(listed)
            # Of two that are as near, the higher is the harder.
            place = listed.index(min(line.found()[::-1], key=lambda n: abs(line.seen[n] - wanted)))
            around = listed[max(0, place - neighbours) : place + neighbours + 1]
            return Suggestion(listed[place], {n: line.seen[n] for n in around if n in line.seen})

        def distance(value: int) -> tuple[Fraction, int]:
            return abs(line.seen[value] - wanted), abs(value - line.start)

        is_settled = False
        for _probe in line.probes():
            if crossing := line.crossing(wanted.__le__):
                near, far = line.narrow(*crossing, wanted.__le__)
                is_settled = abs(far - near) == 1
                break
        best = min(line.found(), key=distance)
        # Where many values give that chance, the least change from the present one is meant.
        if line.start in line.seen and not is_settled:
            line.narrow(line.start, best, line.seen[best].__eq__)
        best = min(line.seen, key=distance)
        is_doubtful = not is_settled and any(map(_is_costly, self._known.values()))
        beside = range(best - neighbours, best + neighbours + 1)
        line.try_all(_outwards(beside, best))
        shown = {value: line.seen[value] for value in beside if value in line.seen}
        return Suggestion(min(shown, key=distance), shown, is_doubtful)

    def grid(self) -> HeatGrid:
        """The chances with the first axis down and the second across.

        What cannot be rolled is left out, and so are the outer rows once the budget is spent.
        """
        down, across = self.axes
        columns = across.listed or _Line(self, self._start, 1).columns()
        line, rows = _Line(self, (down.start, columns[len(columns) // 2]), 0), {}
        values = down.listed or line.rows()
        if len(values) * len(columns) > _MOST_CELLS:
            message = _("A heat map has at most {n} cells.", n=_MOST_CELLS)
            raise ProezaError("limit_exceeded", message)
        for row in _outwards(values, down.start):
            cells = [self.chance((row, each), share=1) for each in columns]
            if len(chances := [cell for cell in cells if isinstance(cell, Fraction)]) == len(cells):
                rows[row] = tuple(chances)
        if not rows:
            raise self.refusal()
        return HeatGrid(across.title, tuple(columns), down.title, dict(sorted(rows.items())))

    def chance(self, point: Point, share: int) -> Fraction | ProezaError:
        """The chance, or why it has none. One try may take `1/share` of what budget is left."""
        if point not in self._known:
            allowed = max(0, self._left) // share
            try:
                self._known[point], spent = self._work_out(point, allowed)
            except ProezaError as error:
                if _is_costly(error) and not self._makes_do:
                    raise
                # A refusal does not say what it cost. Counting a part keeps many from adding up.
                self._known[point] = error
                spent = allowed if _is_costly(error) else allowed // _PLENTY
            self._left -= spent
        return self._known[point]

    def refusal(self) -> ProezaError:
        errors = [each for each in self._known.values() if isinstance(each, ProezaError)]
        return max(errors, key=_is_costly)


def _is_costly(tried: Fraction | ProezaError) -> bool:
    return isinstance(tried, ProezaError) and tried.code == "too_costly"


class _Line:
    """The chances found so far along one term, with the others held still."""

    def __init__(self, sweep: Sweep, through: Point, index: int) -> None:
        self._sweep, self._axis = sweep, sweep.axes[index]
        self._before, self._after = through[:index], through[index + 1 :]
        self._low, self._high, self.start = self._axis.low, self._axis.high, self._axis.start
        self.seen: dict[int, Fraction] = {}

    def at(self, value: int) -> Fraction | None:
        if self._low <= value <= self._high:
            chance = self._sweep.chance((*self._before, value, *self._after), share=4)
            if isinstance(chance, Fraction):
                self.seen[value] = chance
        return self.seen.get(value)

    def try_all(self, values: Iterable[int]) -> None:
        for value in values:
            self.at(value)

    def found(self) -> list[int]:
        if not self.seen:
            raise self._sweep.refusal()
        return sorted(self.seen)

    def probes(self) -> Iterator[None]:
        """Tries ever further each way, pausing after each stride, while there is more to learn."""
        if self._sweep.has_plenty and self._high - self._low <= _SHORT_RANGE:
            self.try_all(_outwards(range(self._low, self._high + 1), self.start))
        self.at(self.start)
        directions = [1, -1]
        for stride in _STRIDES:
            for sign in list(directions):
                value = min(max(self.start + sign * stride, self._low), self._high)
                if self._has_run_out(self.at(value), stride) or value in (self._low, self._high):
                    directions.remove(sign)
            yield

    def _has_run_out(self, chance: Fraction | None, stride: int) -> bool:
        """Whether the dice are refused this far out, or the chance has gone as far as it can."""
        if chance is None:
            return stride > _NEIGHBOURS
        has_moved = abs(chance - self.seen.get(self.start, chance)) > _FLAT
        return has_moved and min(chance, 1 - chance) < _FLAT / 4

    def crossing(self, test: Callable[[Fraction], bool]) -> tuple[int, int] | None:
        """Two neighbours among the values tried, of which one passes the test and one does not."""
        pairs = pairwise(sorted(self.seen))
        return next(((a, b) for a, b in pairs if test(self.seen[a]) != test(self.seen[b])), None)

    def narrow(self, near: int, far: int, test: Callable[[Fraction], bool]) -> tuple[int, int]:
        """Two values between these, as close as can be found, on which the test still differs."""
        while abs(far - near) > 1 and test(self.seen[near]) != test(self.seen[far]):
            if (chance := self.at(middle := (near + far) // 2)) is None:
                break
            near, far = (middle, far) if test(chance) == test(self.seen[near]) else (near, middle)
        return near, far

    def columns(self) -> list[int]:
        """A few values: the table's, or those at hand, which are round ones in a wide range."""
        most = _MOST_COLUMNS if self._sweep.has_plenty else _FEWEST_COLUMNS
        if named := self._named():
            values = _outwards(named, self.start)[:most]
        elif _SHORT_RANGE < self._high - self._low < _STRIDES[-1]:
            values = _outwards(_spread(self._low, self._high, _MOST_ROWS), self.start)[:most]
        else:
            values = self._at_hand(most)
        self.try_all(values)
        return self.found()

    def rows(self) -> list[int]:
        """The table's values, or those over which the chance goes from one extreme to the other."""
        if named := self._named():
            return _outwards(named, self.start)[:_MOST_ROWS]
        if not self._sweep.has_plenty:
            return self._at_hand(_MOST_ROWS)
        for _probe in self.probes():
            pass
        tried = self.found()
        first, last = self._edge(tried), self._edge(tried[::-1])
        if first is None or last is None:
            first = last = self.start
        # The other columns reach their extremes a little earlier or later.
        low, high = min(first, last) - _MOST_COLUMNS // 2, max(first, last) + _MOST_COLUMNS // 2
        return _spread(max(low, self._low), min(high, self._high), _MOST_ROWS)

    def _edge(self, tried: Sequence[int]) -> int | None:
        """From the first of these values on, the last before the chance starts to move."""

        def is_flat(chance: Fraction) -> bool:
            return abs(chance - self.seen[tried[0]]) <= _FLAT

        steps = ((a, b) for a, b in pairwise(tried) if not is_flat(self.seen[b]))
        return next((self.narrow(near, far, is_flat)[0] for near, far in steps), None)

    def _named(self) -> list[int]:
        """The table's values, if there are enough of them to make an axis."""
        allowed = [value for value in self._axis.named if self._low <= value <= self._high]
        return allowed if len(allowed) >= _FEWEST_COLUMNS else []

    def _at_hand(self, count: int) -> list[int]:
        near = range(max(self._low, self.start - count), min(self._high, self.start + count) + 1)
        return _outwards(near, self.start)[:count]


def _outwards(values: Iterable[int], centre: int) -> list[int]:
    return sorted(values, key=lambda value: (abs(value - centre), value))


def _spread(low: int, high: int, most: int) -> list[int]:
    """Round values from `low` to `high`, as close together as `most` of them allow."""
    every = (range(-(-low // step) * step, high + 1, step) for step in _ROUND_STEPS)
    return list(next(values for values in every if len(values) <= most))
