"""The limits of the language, and the bounds of a value, known before any die is drawn."""

from collections.abc import Callable
from functools import partial, reduce
from typing import Final, TypeAlias

from proeza.dice.tree import (
    MOST_EXPLOSIONS,
    OPERATIONS,
    Chain,
    Comparison,
    Dice,
    FunctionCall,
    Negation,
    Node,
)

MOST_CHARACTERS: Final = 1_000
MOST_NESTING: Final = 50
MOST_REPEATS: Final = 100
MOST_DICE: Final = 10_000
MOST_SIDES: Final = 1_000_000
LARGEST_VALUE: Final = 2**53 - 1

Bounds: TypeAlias = tuple[int, int]


def bounds(node: Node) -> Bounds:
    """A least and a greatest value, which no roll of `node` passes."""
    return _of_dice(node) if isinstance(node, Dice) else bounds_from(node, bounds)


def bounds_from(node: Node, bounds: Callable[[Node], Bounds]) -> Bounds:
    """The bounds of `node`, given a way to get those of its operands."""
    match node:
        case int():
            return node, node
        case Dice():
            return _of_dice(node)
        case Negation(operand):
            low, high = bounds(operand)
            return -high, -low
        case Chain(first, steps):
            so_far = bounds(first)
            for sign, operand in steps:
                so_far = combined(sign, so_far, bounds(operand))
            return so_far
        case FunctionCall("abs", (operand,)):
            low, high = bounds(operand)
            return max(low, -high, 0), max(-low, high)
        case FunctionCall():
            return reduce(partial(combined, node.name), map(bounds, node.arguments))
        case Comparison():
            return 0, 1


def combined(operation: str, left: Bounds, right: Bounds) -> Bounds:
    """Each operation is monotonic in each operand, so its extremes lie at the corners."""
    if operation == "+":
        return left[0] + right[0], left[1] + right[1]
    if operation == "-":
        return left[0] - right[1], left[1] - right[0]
    corners = [OPERATIONS[operation](a, b) for a in left for b in right]
    return min(corners), max(corners)


def _of_dice(dice: Dice) -> Bounds:
    faces = dice.standing
    low, high = faces[0], faces[-1]
    if dice.is_plain:
        return low * dice.count, high * dice.count
    fewest = most = dice.kept(dice.count)
    if dice.can_explode and dice.explosion == "!!":
        high *= MOST_EXPLOSIONS + 1
    elif dice.can_explode:
        most = dice.kept(dice.count * (MOST_EXPLOSIONS + 1))
    if dice.target:
        hits = dice.target.holds(low), dice.target.holds(high)
        return fewest if all(hits) else 0, most if any(hits) else 0
    # A chain of explosions holds one low face at most, which matters when that face is negative.
    return low * (fewest if low >= 0 else min(most, dice.count)), high * most
