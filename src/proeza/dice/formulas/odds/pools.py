"""The joint odds of several readings of one group of dice."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import accumulate, combinations_with_replacement, groupby
from math import comb, log2
from operator import add, call, mul
from typing import Any

from msgspec.structs import replace

from proeza.dice.exact import plan
from proeza.dice.exact.costs import Weights, adding, holding, multiplying
from proeza.dice.exact.groups import (
    chained,
    geometric,
    growing_cases,
    growing_work,
    split_top,
    whole_die,
)
from proeza.dice.exact.keeping import single_highest, sweep
from proeza.dice.exact.sums import power
from proeza.dice.formulas.odds.digits import Digit, unpacked
from proeza.dice.formulas.odds.meter import Meter
from proeza.dice.formulas.odds.readings import (
    OF_NO_DICE,
    Columns,
    Reading,
    Row,
    Rows,
    are_sums,
    classes_of,
    rows_of,
)
from proeza.dice.limits import MOST_SIDES
from proeza.dice.tree import MOST_EXPLOSIONS, Dice, Node, Selection, faces_of

_CHAIN = MOST_EXPLOSIONS + 1
_MERGES: dict[str, Callable[[Any, Any], Any]] = {
    "highest": max,
    "lowest": min,
    "dice": lambda some, others: tuple(sorted(some + others)),
}
_PLANNING = 100
#: Work of at most this size is done the simple way, which is then quicker than choosing a method.
_SMALL = 1_000


def joint_odds(dice: Node, readings: Sequence[Reading], meter: Meter) -> Columns:
    meter.spend(_PLANNING)
    if [kind for kind, _number in readings] == ["total"]:
        return _with_advantage(dice, meter) or _totals(dice, meter)
    assert isinstance(dice, Dice)
    if dice.target:  # its total is a count too
        test = dice.target.relation, dice.target.number
        readings = [test if kind == "total" else (kind, number) for kind, number in readings]
    if dice.explosion and not dice.can_explode:
        dice = replace(dice, explosion=None)
    return _hand_by_hand(dice, readings, meter) or _Counter(dice, readings, meter).run()


def _totals(roll: Node, meter: Meter) -> Columns:
    planned = plan(roll)
    meter.spend(planned.work + planned.size * 0.3, planned.memory)
    if not all((totals := planned.run()).values()):
        totals = {total: ways for total, ways in totals.items() if ways}
    return Columns([list(totals)], list(totals.values()))


def _with_advantage(dice: Node, meter: Meter) -> Columns | None:
    """The best or the worst of a few plain dice, which takes less time to count than to plan."""
    match dice:
        case Dice(count, sides, None, None, Selection("kh" | "kl" as kind, 1), None):
            faces = faces_of(sides)
            if 0 < count * len(faces) <= _SMALL:
                meter.spend(len(faces))
                ways = list(single_highest(dict.fromkeys(faces, 1), count).values())
                return Columns([list(faces)], ways if kind == "kh" else ways[::-1])
    return None


def _hand_by_hand(dice: Dice, readings: Sequence[Reading], meter: Meter) -> Columns | None:
    """A row for each hand, or way to share a few dice among the classes. It is only for sums."""
    count = dice.count
    if (
        dice.explosion
        or dice.selection
        or max(count, dice.sides) > _SMALL
        or not are_sums(readings)
    ):
        return None
    meter.spend(dice.sides * len(readings) * 0.6)
    die = classes_of(readings, whole_die(dice))
    if (size := comb(count + len(die) - 1, count)) * (count + len(die)) > _SMALL:
        return None
    meter.spend(size * (len(die) / 2 + len(readings) * count / 30))
    *others, last = die.values()
    hands = [(count, 1)]  # the dice that are left, and the ways of those that are not
    for weight in others:
        hands = [
            (left - taken, ways * comb(left, taken) * weight**taken)
            for left, ways in hands
            for taken in range(left, -1, -1)
        ]
    columns = zip(*die, strict=True)  # their combinations come in the order of the hands
    sums = [list(map(sum, combinations_with_replacement(each, count))) for each in columns]
    return Columns(sums, [ways * last**left for left, ways in hands], has_repeats=True)


class _Counter:
    def __init__(self, dice: Dice, readings: Sequence[Reading], meter: Meter) -> None:
        self._dice = dice
        self._readings = readings
        self._meter = meter
        self._kinds = [kind for kind, _number in readings]
        self._nothing = tuple(OF_NO_DICE.get(kind, 0) for kind in self._kinds)
        self._merges = [_MERGES.get(kind, add) for kind in self._kinds]
        self._multiples: dict[Row, list[Row]] = {}
        self._most = dice.count * (_CHAIN if dice.explosion == "!" else 1)
        chain, self._faces = _CHAIN if dice.explosion else 1, len(faces_of(dice.sides))
        self._die_bits = chain * log2(self._faces) * (2 if dice.reroll and dice.reroll.once else 1)
        self._bits = dice.count * self._die_bits
        self._width = len(readings) + (self._most if "dice" in self._kinds else 0)
        self._merging = 1.2 + 0.3 * len(readings) + 0.05 * self._width

    def run(self) -> Columns:
        dice, selection = self._dice, self._dice.selection
        if dice.kept(self._most) == 0:
            return Columns.of({self._nothing: 1})
        values = self._faces * (_CHAIN if dice.explosion == "!!" else 1)
        self._meter.spend(values * (3 + len(self._readings) * 0.6))
        if selection is None or selection.kept(self._most) == self._most:
            return self._all_kept()
        if dice.explosion == "!":
            return Columns.of(self._growing(selection))
        places = range(dice.count)[selection.places(dice.count)]
        return Columns.of(self._kept(self._ranked(whole_die(dice), selection), dice.count, places))

    def _ranked(self, die: Weights, selection: Selection) -> list[tuple[Row, int]]:
        """The classes from the end that is preferred. Only neighbours can be one class here."""
        rows = dict(zip(die, rows_of(self._readings, die), strict=True))
        runs = groupby(sorted(die, reverse=selection.keeps_highest), rows.__getitem__)
        return [(row, sum(die[value] for value in values)) for row, values in runs]

    def _times(self, row: Row, times: int) -> Row:
        multiples = self._multiples.setdefault(row, [self._nothing])
        while len(multiples) <= times:
            self._meter.spend(self._merging)
            multiples.append(tuple(map(call, self._merges, multiples[-1], row)))
        return multiples[times]

    def _add_to(self, target: Rows, source: Rows, row: Row, times: int, factor: int) -> None:
        """Add to `target` each row of `source` with `times` more dice like `row`."""
        each = self._merging + multiplying(self._bits, factor.bit_length())
        memory = 2 * holding(len(target) + len(source), self._bits + 60 * self._width)
        self._meter.spend(3 + len(source) * each, memory)
        more, merges = self._times(row, times), self._merges
        for so_far, ways in source.items():
            target[tuple(map(call, merges, so_far, more))] += ways * factor

    def _all_kept(self) -> Columns:
        die, divisor = self._one_die()
        if self._kinds in (["highest"], ["lowest"]):
            self._meter.spend(len(die) * (1 + multiplying(self._bits, self._bits)))
            sign = 1 if self._kinds == ["highest"] else -1
            signed = {sign * value: ways for (value,), ways in die.items()}
            extremes = single_highest(signed, self._dice.count)
            return Columns([[sign * value for value in extremes]], list(extremes.values()))
        if are_sums(self._readings) and (sums := self._as_a_power(die, divisor)):
            return sums
        so_far = die
        for _more in range(self._dice.count - 1):
            before, so_far = so_far, defaultdict(int)
            for row, ways in die.items():
                self._add_to(so_far, before, row, 1, ways)
        return Columns.of(so_far)

    def _one_die(self) -> tuple[Rows, tuple[int, Row, int] | None]:
        """The classes of a die with its explosions, and what `geometric` needs if it has a `!`."""
        if self._dice.explosion != "!":
            return classes_of(self._readings, whole_die(self._dice)), None
        rest, top, top_ways = split_top(self._dice)
        classes, [top_row] = classes_of(self._readings, rest), rows_of(self._readings, [top])
        rows = list(classes)
        self._meter.spend(len(rows) * _CHAIN * 3)
        die: Rows = defaultdict(int)
        # A chain is counted as a number: its explosions, and then its last die's class as a digit.
        for chain, ways in chained(dict(enumerate(classes.values())), len(rows), top_ways).items():
            explosions, last = divmod(chain, len(rows))
            end = self._nothing if explosions == _CHAIN else rows[last]
            self._add_to(die, {end: ways}, top_row, explosions, 1)
        return die, (sum(rest.values()) + top_ways, top_row, top_ways)

    def _as_a_power(self, die: Rows, chain: tuple[int, Row, int] | None) -> Columns | None:
        """Sums are the digits of one number, whose odds are a power. None if that is slower."""
        count, columns = self._dice.count, list(zip(*die, strict=True))
        bases = [count * (max(column) - min(column)) + 1 for column in columns]
        *units, span = accumulate(bases, mul, initial=1)
        if count == 1 or span > MOST_SIDES:
            return None
        terms = min(len(die), 4 * (len(die) // _CHAIN + 1)) if chain else len(die)
        rows = min(span, comb(count + len(die) - 1, count))
        work = span * (0.3 + terms * 0.06) + rows * terms * multiplying(self._bits, self._die_bits)
        if work > rows * len(die) * count / 2 * (self._merging + adding(self._bits)):
            return None
        self._meter.spend(work + rows * (0.4 + 0.2 * len(units)), 2 * holding(rows, self._bits))

        def packed(row: Row) -> int:
            return sum(map(mul, row, units))

        divisor = geometric(chain[0], packed(chain[1]), chain[2]) if chain else {0: 1}
        lows = tuple(map(min, columns))
        sums = power(
            {packed(row) - packed(lows): ways for row, ways in die.items()}, count, divisor
        )
        return unpacked(sums, list(map(Digit, units, bases, (count * low for low in lows))))

    def _kept(self, ranked: Sequence[tuple[Row, int]], count: int, places: range) -> Rows:
        if not places:
            return {self._nothing: sum(ways for _row, ways in ranked) ** count}
        moves = len(ranked) * places.stop * (places.stop + 3) / 2
        self._meter.spend(moves * (1 + 2 * multiplying(self._bits, self._bits / 2)))
        return sweep(ranked, count, places, self._nothing, self._add_to)

    def _growing(self, selection: Selection) -> Rows:
        self._meter.spend(growing_work(self._dice, selection, self._bits))
        rest, top, _top_ways = split_top(self._dice)
        ranked, [top_row] = self._ranked(rest, selection), rows_of(self._readings, [top])
        result: Rows = defaultdict(int)
        for others, places, by_tops, factor in growing_cases(self._dice, selection):
            from_others = self._kept(ranked, others, places)
            for tops, ways in by_tops.items():
                self._add_to(result, from_others, top_row, tops, ways * factor)
        return result
