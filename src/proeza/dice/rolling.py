"""Rolling a tree with a source of faces."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from typing import Literal, TypeAlias

from msgspec import Struct

from proeza.dice.sources import GivenDice, Source
from proeza.dice.spelling import spelt
from proeza.dice.tree import (
    MOST_EXPLOSIONS,
    OPERATIONS,
    RELATIONS,
    Chain,
    Comparison,
    Dice,
    FunctionCall,
    Negation,
    Node,
    Parsed,
    faces_of,
)

Mark = Literal["dropped", "rerolled", "exploded", "counted"]


class Group(Struct, frozen=True):
    """What one group of dice showed, in the order drawn, and what it came to."""

    dice: Dice
    total: int
    faces: tuple[int, ...]

    @property
    def text(self) -> str:
        return spelt(self.dice)

    @property
    def marks(self) -> tuple[tuple[Mark, ...], ...]:
        """The marks of each face."""
        return _marks(self)

    @property
    def kept(self) -> tuple[int, ...]:
        """The value of each die that was not rerolled or dropped. With `!!`, a chain is one."""
        pool, ranked, kept = _replayed(self)
        return tuple(map(pool.value, ranked[kept]))


class Roll(Struct, frozen=True):
    """One roll. A comparison's `total` is 1 or 0, and `compared` is as in `(14, ">=", 12)`."""

    total: int
    groups: tuple[Group, ...]
    compared: tuple[int, str, int] | None = None
    expression: Parsed | None = None  # what was rolled, for the roll's explanation

    def __repr__(self) -> str:
        return f"Roll(total={self.total}, groups={self.groups}, compared={self.compared})"

    @property
    def faces(self) -> tuple[int, ...]:
        """Every face in the order drawn. Given as dice, they make this roll again."""
        faces: tuple[int, ...] = ()
        for group in self.groups:
            faces += group.faces
        return faces

    @property
    def sides(self) -> tuple[int, ...]:
        """The sides of the die behind each face; 0 for a Fate die."""
        return tuple(group.dice.sides for group in self.groups for _face in group.faces)

    @property
    def margin(self) -> int | None:
        """For a comparison, left less right; the reverse for `<` and `<=`, where low is good."""
        if self.compared is None:
            return None
        left, relation, right = self.compared
        return right - left if relation in ("<", "<=") else left - right


# Gives a node's value, adding each group that it rolls to the list.
_Evaluator: TypeAlias = Callable[[Source, list[Group]], int]


def roller(expression: Parsed) -> Callable[[Source], Roll]:
    """A function that rolls once. The tree is walked here, and not at every roll."""
    root = expression.root
    if isinstance(root, Comparison):
        sides = _evaluator(root.left), root.relation, _evaluator(root.right)
        return partial(_compare, expression, *sides)
    value = _evaluator(root)

    def roll(source: Source) -> Roll:
        groups: list[Group] = []
        return Roll(value(source, groups), tuple(groups), None, expression)

    return roll


def _compare(
    expression: Parsed, left: _Evaluator, relation: str, right: _Evaluator, source: Source
) -> Roll:
    groups: list[Group] = []
    a, b = left(source, groups), right(source, groups)
    return Roll(int(RELATIONS[relation](a, b)), tuple(groups), (a, relation, b), expression)


def _evaluator(node: Node) -> _Evaluator:
    match node:
        case int():
            return lambda source, groups: node
        case Dice():
            return _group(node)
        case Negation(operand):
            return _folded(0, [(OPERATIONS["-"], operand)])
        case Chain(first, steps):
            return _folded(first, [(OPERATIONS[sign], operand) for sign, operand in steps])
        case FunctionCall("abs", (operand,)):
            value = _evaluator(operand)
            return lambda source, groups: abs(value(source, groups))
        case FunctionCall():
            first, *others = node.arguments
            return _folded(first, [(OPERATIONS[node.name], other) for other in others])
        case Comparison(left, relation, right):
            return _folded(left, [(lambda a, b: int(RELATIONS[relation](a, b)), right)])


def _folded(first: Node, steps: list[tuple[Callable[[int, int], int], Node]]) -> _Evaluator:
    start = _evaluator(first)
    rest = [(operation, _evaluator(operand)) for operation, operand in steps]

    def evaluate(source: Source, groups: list[Group]) -> int:
        total = start(source, groups)
        for operation, operand in rest:
            total = operation(total, operand(source, groups))
        return total

    return evaluate


def _group(dice: Dice) -> _Evaluator:
    selection, target = dice.selection, dice.target

    def evaluate(source: Source, groups: list[Group]) -> int:
        faces = values = source.faces(dice.count, dice.sides)
        if dice.reroll or dice.explosion:
            pool = _Pool(dice, source, faces)
            faces, values = pool.faces, [pool.value(die) for die in pool.dice]
        if selection:
            values = sorted(values, reverse=selection.keeps_highest)[selection.places(len(values))]
        total = sum(map(target.holds, values) if target else values)
        groups.append(Group(dice, total, tuple(faces)))
        return total

    return evaluate


def _replayed(group: Group) -> tuple["_Pool", list[list[int]], slice]:
    """The group's dice, their ranking and the places that stay. A plain roll pays for none."""
    dice, source = group.dice, GivenDice(group.faces)
    pool = _Pool(dice, source, source.faces(dice.count, dice.sides))
    best_first = bool(dice.selection and dice.selection.keeps_highest)
    ranked = sorted(pool.dice, key=pool.value, reverse=best_first)
    kept = dice.selection.places(len(ranked)) if dice.selection else slice(0, len(ranked))
    return pool, ranked, kept


def _marks(group: Group) -> tuple[tuple[Mark, ...], ...]:
    dice = group.dice
    pool, ranked, kept = _replayed(group)
    for place in chain(*ranked[: kept.start], *ranked[kept.stop :]):
        pool.marks[place] += ("dropped",)
    for die in ranked[kept]:
        if dice.target and dice.target.holds(pool.value(die)):
            pool.marks[die[-1]] += ("counted",)
    return tuple(pool.marks[place] for place in range(len(group.faces)))


class _Pool:
    """Rerolls and explodes a group. Each of `dice` is the places in `faces` that add up to it."""

    def __init__(self, dice: Dice, source: Source, first_faces: Sequence[int]) -> None:
        self._dice = dice
        self._source = source
        self.faces = list(first_faces)
        self.marks: defaultdict[int, tuple[Mark, ...]] = defaultdict(tuple)
        chains = [self._chain(place) for place in range(dice.count)]
        self.dice = chains if dice.explosion == "!!" else [[p] for p in sorted(chain(*chains))]

    def value(self, die: list[int]) -> int:
        return sum(self.faces[place] for place in die)

    def _chain(self, place: int) -> list[int]:
        """A die's rerolls and explosions. Gives the places of the faces that stand."""
        dice = self._dice
        highest = faces_of(dice.sides)[-1]
        places = [self._settle(place)]
        while (
            dice.explosion and self.faces[places[-1]] == highest and len(places) <= MOST_EXPLOSIONS
        ):
            self.marks[places[-1]] += ("exploded",)
            places.append(self._settle(self._add(self._source.face(dice.sides))))
        return places

    def _settle(self, place: int) -> int:
        dice = self._dice
        while dice.reroll and dice.reroll.when.holds(self.faces[place]):
            self.marks[place] += ("rerolled",)
            if dice.reroll.once:
                return self._add(self._source.face(dice.sides))
            place = self._add(self._source.face_avoiding(dice.sides, dice.rerolled))
        return place

    def _add(self, face: int) -> int:
        self.faces.append(face)
        return len(self.faces) - 1
