"""A plan, and the model of time and memory behind its cost.

Time is in steps of about a microsecond. The constants are fitted to CPython, erring high;
`benchmarks/dice.py budget` sets them against real runs.
"""

from collections.abc import Callable
from math import ceil, log2
from typing import TypeAlias

from msgspec import Struct

Weights: TypeAlias = dict[int, int]

_BYTES_PER_STEP = 80


class Plan(Struct, frozen=True):
    """A way to get some weights, with upper estimates of their shape and of the effort."""

    run: Callable[[], Weights]
    low: int
    high: int
    size: int  # outcomes
    bits: float  # in the denominator
    work: float
    memory: float

    @property
    def span(self) -> int:
        return self.high - self.low + 1

    @property
    def cost(self) -> int:
        """The greater of time and memory, for the work and the printing of every row."""
        work = self.work + self.size * printing(self.bits)
        memory = self.memory + 2 * holding(self.size, self.bits)
        return ceil(max(work, memory / _BYTES_PER_STEP))


def holding(size: float, bits: float) -> float:
    """Bytes for `size` outcomes and their weights."""
    return size * (130 + bits / 7)


def adding(bits: float) -> float:
    """One turn of a loop that adds a long integer, or scales it by a short one."""
    return 0.15 + bits / 12_000


def multiplying(bits: float, other: float) -> float:
    """One turn of a loop that multiplies: schoolbook up to 2,100 bits, then Karatsuba's method."""
    short, long = (bits + 30, other + 30) if bits < other else (other + 30, bits + 30)
    saving: float = (2100 / short) ** 0.415 if short > 2100 else 1
    return adding(short + long) + short * long * saving / 450_000


def converting(bits: float) -> float:
    """Between binary and decimal, which is quadratic."""
    return 0.5 + bits / 500 + bits**2 / 450_000


def transforming(bits: float) -> float:
    """One product of that many bits in `decimal`, by its number-theoretic transform."""
    return bits * log2(bits + 2) / 700


def printing(bits: float) -> float:
    """A row is three fractions to reduce and write: exactly, at least and at most."""
    return 16 + bits / 30 + bits**2 / 55_000
