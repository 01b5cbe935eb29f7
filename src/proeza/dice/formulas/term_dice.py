"""The roll that a term may hold, such as a weapon's `1d8+3`, as part of a formula."""

from collections.abc import Sequence
from typing import TypeAlias

from msgspec.structs import replace

from proeza.dice.formulas.computed import within_limit
from proeza.dice.formulas.tree import ComputedDice, FormulaLeaf, Part
from proeza.dice.limits import Bounds, bounds, combined
from proeza.dice.tree import Chain, Dice, Leaf, Negation, Node, Tree, summands
from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)

#: Groups of dice and numbers, each with the sign by which it is added.
DiceSum: TypeAlias = tuple[tuple[str, Dice | int], ...]
TermValue: TypeAlias = int | DiceSum


def dice_sum(root: Node) -> DiceSum:
    """The roll as a sum. Any other is refused, since `times` could not tell its dice apart."""
    parts = []
    for sign, part in summands(root):
        if not isinstance(part, int | Dice):
            why = _("This takes dice and numbers that are added up, as in 1d8+3 or 2d6+1d4-1.")
            raise ProezaError("invalid_notation", why)
        parts.append(("+" if sign > 0 else "-", part))
    return tuple(parts)


def checked(value: TermValue) -> TermValue:
    return value if isinstance(value, tuple) else within_limit(int(value))


def expanded(roll: DiceSum, times: Part) -> Part:
    """The roll with `times` as many dice in each group, and its numbers once."""

    def group(dice: Dice) -> FormulaLeaf:
        if times == 1:
            return dice
        return ComputedDice(dice, ("count",), (Chain(times, (("*", dice.count),)),))

    return _sum([(sign, part if isinstance(part, int) else group(part)) for sign, part in roll])


def multiplied(roll: DiceSum, times: int) -> Node:
    """The same for a number that is known, as a plain roll."""
    return _sum([(sign, _times(part, times)) for sign, part in roll])


def _times(part: Dice | int, times: int) -> Dice | int:
    return part if isinstance(part, int) else replace(part, count=part.count * max(times, 0))


def _sum(parts: Sequence[tuple[str, Leaf | int]]) -> Tree[Leaf]:
    (sign, first), *rest = parts
    start: Tree[Leaf] = first if sign == "+" else Negation(first)
    return Chain(start, tuple(rest)) if rest else start


def most(roll: DiceSum) -> int:
    def extreme(sign: str, part: Dice | int) -> int:
        low, high = bounds(part if isinstance(part, int) else replace(part, explosion=None))
        return high if sign == "+" else -low

    return within_limit(sum(extreme(sign, part) for sign, part in roll))


def bounds_between(roll: DiceSum, least: int, greatest: int) -> Bounds:
    """What no total passes, with from `least` to `greatest` times as many dice."""
    low = high = 0
    for sign, part in roll:
        ends = (*bounds(_times(part, least)), *bounds(_times(part, greatest)))
        low, high = combined(sign, (low, high), (min(ends), max(ends)))
    return low, high
