"""Keeping the best of a pool, by conditioning on the last die kept.

If that die shows t and `a` dice beat it, the kept dice total k·t plus the excess of those `a`.
So the answer is Σ_t x^(k·t) Σ_a W(t, a) P_t^a, where P_t is the excess of one die over t.
"""

from collections.abc import Sequence
from itertools import accumulate

from proeza.dice.exact.costs import Weights
from proeza.dice.exact.sums import sparse


def _binomials(n: int, most: int) -> list[int]:
    """C(n, 0) to C(n, most)."""
    return list(accumulate(range(most), lambda c, i: c * (n - i) // (i + 1), initial=1))


def _ways_by_better(chosen: Sequence[int], count: int, equal: int, worse: int) -> list[int]:
    """W(t, a) for each a: C(n, a) times the ways that the other dice leave t as the last kept.

    They do when no more than the d dropped dice are worse than t. For m dice, those ways are
    S(m + 1) = (equal + worse) S(m) − C(m, d) worse^(d + 1) equal^(m − d).
    """
    dropped = count - len(chosen)
    ways, too_many = (equal + worse) ** dropped, worse ** (dropped + 1)
    result = []
    for m in range(dropped, count):
        ways = (equal + worse) * ways - too_many
        too_many = too_many * (equal * (m + 1)) // (m + 1 - dropped)
        result.append(ways * chosen[count - m - 1])
    return result[::-1]


def highest_of_plain(count: int, sides: int, kept: int) -> list[int]:
    """The `kept` highest of plain dice, from the least total up.

    Here P_t = x (1 − x^m) / (1 − x), with m faces above t. The numerators expand by the binomial
    theorem, and every t shares the divisions by 1 − x: running sums, nested by Horner's rule.
    """
    chosen = _binomials(count, kept - 1)
    by_last = [_ways_by_better(chosen, count, 1, worse) for worse in range(sides)]
    length = kept * (sides - 1) + 1
    ways = [0] * (length + kept)
    for better in reversed(range(kept)):
        ways = list(accumulate(ways))
        signed = [-c if i % 2 else c for i, c in enumerate(_binomials(better, better))]
        for last in range(sides):
            weight, place, above = by_last[last][better], kept * last + better, sides - 1 - last
            for coefficient in signed:
                ways[place] += weight * coefficient
                place += above
    return ways[:length]


def highest_of_any(die: Weights, count: int, kept: int) -> Weights:
    """The `kept` highest of any die, by Horner's rule on polynomials packed into integers."""
    low, whole = min(die), sum(die.values())
    width = (whole**count).bit_length() // 8 + 1
    chosen = _binomials(count, kept - 1)
    faces = sorted(die, reverse=True)
    packed = excess = 0
    worse, previous = whole, faces[0]
    for face in faces:
        worse -= die[face]
        gap = 8 * width * (previous - face)
        excess <<= gap
        part = 0
        for weight in reversed(_ways_by_better(chosen, count, die[face], worse)):
            part = part * excess + weight
        packed = (packed << gap * kept) + part
        excess += die[face]
        previous = face
    data = packed.to_bytes(width * (kept * (faces[0] - low) + 1), "little")
    ways = [int.from_bytes(data[at : at + width], "little") for at in range(0, len(data), width)]
    return sparse(ways, kept * low)
