"""Sums of dice as products of polynomials, where the coefficient of x^t counts the ways to t."""

from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from decimal import MAX_EMAX, MAX_PREC, Context, Decimal

from proeza.dice.exact.costs import Weights


def dense(weights: Weights) -> list[int]:
    """The coefficients from the least outcome to the greatest."""
    return [weights.get(total, 0) for total in range(min(weights), max(weights) + 1)]


def sparse(coefficients: Sequence[int], low: int) -> Weights:
    return {total: ways for total, ways in enumerate(coefficients, low) if ways}


def _mirrored(half: list[int], length: int) -> list[int]:
    """Plain dice are symmetric, so half of the coefficients give the rest."""
    return half + half[: length - len(half)][::-1]


def like_dice(count: int, sides: int) -> list[int]:
    """Q = ((1 − x^s) / (1 − x))^n, by the recurrence that its derivative gives:

    k Q[k] = n (Q[k − 1] + Q[k − 2] + … − s (Q[k − s] + Q[k − 2s] + …)).
    """
    top = count * (sides - 1)
    ways, running, by_remainder = [1], 1, [sides] + [0] * (sides - 1)
    for k in range(1, top // 2 + 1):
        remainder = k % sides
        term = count * (running - by_remainder[remainder]) // k
        ways.append(term)
        running += term
        by_remainder[remainder] += sides * term
    return _mirrored(ways, top + 1)


def mixed_dice(counts: Mapping[int, int]) -> list[int]:
    """Plain dice of several sizes, `counts[s]` of s sides, by the logarithmic derivative:

    x Q′ / Q = Σ n (x / (1 − x) − s x^s / (1 − x^s)).

    Dividing by 1 − x^s is a running sum for each remainder modulo s.
    """
    top = sum(count * (sides - 1) for sides, count in counts.items())
    dice = sum(counts.values())
    # For each size of die, the sums by remainder. A full deque rotates as it is appended to.
    sizes = [(count * sides, deque([0] * sides, sides)) for sides, count in counts.items()]
    ways, term, running = [1], 1, 0
    for k in range(1, top // 2 + 1):
        running += term
        total = dice * running
        for factor, by_remainder in sizes:
            by_remainder.append(by_remainder[0] + term)
            total -= factor * by_remainder[0]
        ways.append(term := total // k)
    return _mirrored(ways, top + 1)


def power(die: Weights, count: int, divisor: Weights) -> Weights:
    """The sum of `count` of any die, by J. C. P. Miller's recurrence for a quotient.

    With the die as A / B, Q = (A / B)^n satisfies A B Q′ = n (A′ B − A B′) Q. Any `divisor` B with
    a constant term gives the same answer; one that leaves A few terms gives it quickly.
    """
    if count <= 1:
        return die if count else {0: 1}
    low = min(die)
    dividend = add_pairwise({face - low: ways for face, ways in die.items()}, divisor)
    # Term by term, that is Σ_j (fixed[j] − k falling[j]) Q[k − j] = 0.
    fixed: Weights = defaultdict(int)
    falling: Weights = defaultdict(int)
    for i, a in dividend.items():
        for j, b in divisor.items():
            fixed[i + j] += a * b * (count * (i - j) + i + j)
            falling[i + j] += a * b
    lead = falling.pop(0)
    terms = [(-j, fixed[j], falling[j]) for j in falling if fixed[j] or falling[j]]
    padding = max(falling, default=0)
    ways = [0] * padding + [die[low] ** count]
    for k in range(1, (max(die) - low) * count + 1):
        total = 0
        for back, constant, slope in terms:
            if earlier := ways[back]:
                total += (constant - k * slope) * earlier
        ways.append(total // (k * lead))
    return sparse(ways[padding:], low * count)


def add_pairwise(left: Weights, right: Weights) -> Weights:
    """The schoolbook product, for few or scattered outcomes."""
    result: Weights = defaultdict(int)
    for a, ways in left.items():
        for b, other in right.items():
            result[a + b] += ways * other
    return {total: ways for total, ways in result.items() if ways}


def add_packed(left: Weights, right: Weights) -> Weights:
    """Kronecker substitution: at x = 10^width, the polynomials' product is one of two numbers.

    `decimal` multiplies huge numbers in n log n time, which `int` does not.
    """
    width = Decimal(sum(left.values()) * sum(right.values())).adjusted() + 1

    def packed(weights: Weights) -> Decimal:
        return Decimal("".join(str(Decimal(ways)).zfill(width) for ways in dense(weights)))

    low = min(left) + min(right)
    length = (max(left) + max(right) - low + 1) * width
    product = Context(prec=MAX_PREC, Emax=MAX_EMAX).multiply(packed(left), packed(right))
    digits = str(product).zfill(length)
    return sparse([int(Decimal(digits[at : at + width])) for at in range(0, length, width)], low)
