"""The parsed form of an expression, from which its roll, its odds and its wording all come."""

import operator
from collections.abc import Callable, Iterator
from typing import Final, Generic, Literal, TypeAlias, TypeVar

from msgspec import Struct

FATE: Final = 0
"""The `sides` of a Fate die."""

MOST_EXPLOSIONS: Final = 20


def faces_of(sides: int) -> range:
    return range(1, sides + 1) if sides else range(-1, 2)


class FaceTest(Struct, frozen=True):
    relation: Literal["=", "<=", ">="]
    number: int

    def holds(self, value: int) -> bool:
        return RELATIONS[self.relation](value, self.number)

    def among(self, faces: range) -> range:
        """The faces that meet the condition."""
        start = faces.start if self.relation == "<=" else max(faces.start, self.number)
        stop = faces.stop if self.relation == ">=" else min(faces.stop, self.number + 1)
        return range(start, stop)


class Reroll(Struct, frozen=True):
    once: bool
    when: FaceTest


class Selection(Struct, frozen=True):
    """Keeping or dropping the highest or the lowest.

    `dl1dh1` keeps the middle. It is a `dl` with one of the highest dice `skipped`.
    """

    kind: Literal["kh", "kl", "dh", "dl"]
    number: int
    skipped: int = 0

    @property
    def keeps_highest(self) -> bool:
        return self.kind in ("kh", "dl")

    def kept(self, pool: int) -> int:
        """How many of `pool` dice stay."""
        named = min(self.number, pool)
        return named if self.kind in ("kh", "kl") else max(0, pool - named - self.skipped)

    def places(self, pool: int) -> slice:
        """The dice that stay, once `pool` dice are ranked from the end that is preferred."""
        return slice(self.skipped, self.skipped + self.kept(pool))


class Dice(Struct, frozen=True):
    """A group of like dice. Its modifiers apply in the order of these fields."""

    count: int
    sides: int
    reroll: Reroll | None = None
    explosion: Literal["!", "!!"] | None = None
    selection: Selection | None = None
    target: FaceTest | None = None

    @property
    def is_plain(self) -> bool:
        return not (self.reroll or self.explosion or self.selection or self.target)

    @property
    def rerolled(self) -> range:
        """The faces that are rolled again."""
        return self.reroll.when.among(faces_of(self.sides)) if self.reroll else range(0)

    @property
    def standing(self) -> range:
        """From the lowest to the highest face that a die can be left showing."""
        faces = faces_of(self.sides)
        if self.reroll is None or self.reroll.once or not (rerolled := self.rerolled):
            return faces
        if rerolled.start == faces.start:
            return range(rerolled.stop, faces.stop)
        return range(faces.start, rerolled.start) if rerolled.stop == faces.stop else faces

    @property
    def can_explode(self) -> bool:
        return self.explosion is not None and faces_of(self.sides)[-1] in self.standing

    @property
    def most_drawn(self) -> int:
        """What the group counts for against the limit on dice, which cannot depend on its faces."""
        return self.count * (2 if self.rerolled else 1)

    def kept(self, pool: int) -> int:
        return self.selection.kept(pool) if self.selection else pool


# What a tree holds besides numbers: `Dice` in a roll, and names too in a formula.
Leaf = TypeVar("Leaf")


class Negation(Struct, Generic[Leaf], frozen=True):
    operand: "Tree[Leaf]"


class Chain(Struct, Generic[Leaf], frozen=True):
    """Operators of one precedence, applied from left to right. Flat, so that depth stays small."""

    first: "Tree[Leaf]"
    steps: tuple[tuple[str, "Tree[Leaf]"], ...]

    @property
    def is_sum(self) -> bool:
        return self.steps[0][0] in "+-"


class FunctionCall(Struct, Generic[Leaf], frozen=True):
    """`abs`, `min` or `max`; or `floor` or `ceil`, whose arguments are dividend and divisor.

    A formula also has `if`, `mod`, `not`, `and` and `or`.
    """

    name: str
    arguments: tuple["Tree[Leaf]", ...]


class Comparison(Struct, Generic[Leaf], frozen=True):
    left: "Tree[Leaf]"
    relation: str
    right: "Tree[Leaf]"


Tree: TypeAlias = int | Leaf | Negation[Leaf] | Chain[Leaf] | FunctionCall[Leaf] | Comparison[Leaf]
Node: TypeAlias = Tree[Dice]


def operands(node: Tree[Leaf]) -> tuple[Tree[Leaf], ...]:
    """The parts right under `node`, from left to right."""
    match node:
        case Negation(operand):
            return (operand,)
        case Chain(first, steps):
            return (first, *(operand for _sign, operand in steps))
        case FunctionCall(_, arguments):
            return arguments
        case Comparison(left, _, right):
            return (left, right)
        case _:
            return ()


def summands(node: Node, sign: int = 1) -> Iterator[tuple[int, Node]]:
    """What `node` adds up, through any brackets, each with the 1 or -1 by which it counts."""
    if isinstance(node, Chain) and node.is_sum:
        for operation, operand in (("+", node.first), *node.steps):
            yield from summands(operand, sign if operation == "+" else -sign)
    elif isinstance(node, Negation):
        yield from summands(node.operand, -sign)
    else:
        yield sign, node


def dice_in(node: Node) -> Iterator[Dice]:
    """Every group of dice, from left to right."""
    if isinstance(node, Dice):
        yield node
    parts: tuple[Node, ...] = operands(node)
    for part in parts:
        yield from dice_in(part)


RELATIONS: dict[str, Callable[[int, int], bool]] = {
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "<>": operator.ne,
}

#: How the relations that take two keys to type are printed.
PRINTED_RELATIONS: Final = {">=": "≥", "<=": "≤", "<>": "≠"}
OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "floor": operator.floordiv,
    "ceil": lambda dividend, divisor: -(-dividend // divisor),
    "mod": operator.mod,
    "min": min,
    "max": max,
}


def rolls_no_die(root: Node) -> bool:
    return not any(dice.count for dice in dice_in(root))


class Parsed(Struct, frozen=True):
    """A text as it was read. `text` is canonical, with the repeats and without the label."""

    text: str
    label: str
    repeats: int
    root: Node

    @property
    def is_comparison(self) -> bool:
        return isinstance(self.root, Comparison)
