"""Exact odds, as whole-number weights over one denominator."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cached_property
from math import sqrt
from operator import mul
from types import MappingProxyType

from proeza.dice.tree import Parsed


class Distribution(Mapping[int, Fraction]):
    """A read-only mapping from each possible total, in ascending order, to its chance."""

    def __init__(self, weights: Mapping[int, int], expression: Parsed | None = None) -> None:
        """`weights` are how many ways each total of `expression` comes up, in any order."""
        self.expression = expression
        totals = sorted(weights)
        if totals == list(weights) and all(weights.values()):
            self._weights = dict(weights)  # several times quicker, and the usual case
        else:
            self._weights = {total: ways for total in totals if (ways := weights[total])}

    def __getitem__(self, total: int) -> Fraction:
        return Fraction(self._weights[total], self.denominator)

    def __iter__(self) -> Iterator[int]:
        return iter(self._weights)

    def __len__(self) -> int:
        return len(self._weights)

    def __repr__(self) -> str:
        return f"<Distribution from {self.low} to {self.high}, mean {float(self.mean):g}>"

    @property
    def weights(self) -> Mapping[int, int]:
        """The ways that each total comes up, out of `denominator`. None is zero."""
        return MappingProxyType(self._weights)

    @cached_property
    def denominator(self) -> int:
        return sum(self._weights.values())

    @property
    def low(self) -> int:
        return next(iter(self._weights))

    @property
    def high(self) -> int:
        return next(reversed(self._weights))

    @cached_property
    def mean(self) -> Fraction:
        return Fraction(sum(map(mul, self._weights, self._weights.values())), self.denominator)

    @cached_property
    def variance(self) -> Fraction:
        squares = sum(total * total * ways for total, ways in self._weights.items())
        return Fraction(squares, self.denominator) - self.mean**2

    @property
    def spread(self) -> float:
        """The standard deviation."""
        return sqrt(self.variance)

    def at_most(self, total: int) -> Fraction:
        ways = sum(ways for other, ways in self._weights.items() if other <= total)
        return Fraction(ways, self.denominator)

    def at_least(self, total: int) -> Fraction:
        return 1 - self.at_most(total - 1)

    def quantile(self, share: Fraction) -> int:
        """The least total at or below which `share` of the rolls fall."""
        missing = -(-self.denominator * share.numerator // share.denominator)
        for total, ways in self._weights.items():
            missing -= ways
            if missing <= 0:
                return total
        return self.high
