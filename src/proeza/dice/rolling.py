"""Rolling a tree with a source of faces."""

from collections import defaultdict
from functools import reduce
from itertools import chain
from typing import Literal

from msgspec import Struct

from proeza.dice.sources import Source
from proeza.dice.spelling import spelt
from proeza.dice.tree import (
    MOST_EXPLOSIONS,
    OPERATIONS,
    RELATIONS,
    Call,
    Chain,
    Comparison,
    Dice,
    Negation,
    Node,
    faces_of,
)

Mark = Literal["dropped", "rerolled", "exploded", "counted"]


class Group(Struct, frozen=True):
    """What one group of dice showed, in the order drawn, and what it came to."""

    dice: Dice
    total: int
    faces: tuple[int, ...]
    marked: tuple[tuple[Mark, ...], ...] | None = None

    @property
    def text(self) -> str:
        return spelt(self.dice)

    @property
    def marks(self) -> tuple[tuple[Mark, ...], ...]:
        """The marks of each face."""
        return self.marked or ((),) * len(self.faces)


class Roll(Struct, frozen=True):
    """One roll. A comparison's `total` is 1 or 0, and `compared` is as in `(14, ">=", 12)`."""

    total: int
    groups: tuple[Group, ...]
    compared: tuple[int, str, int] | None = None

    @property
    def faces(self) -> tuple[int, ...]:
        """Every face in the order drawn. Given as dice, they make this roll again."""
        return tuple(chain.from_iterable(group.faces for group in self.groups))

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


def roll_tree(root: Node, source: Source) -> Roll:
    groups: list[Group] = []
    if isinstance(root, Comparison):
        left = _value(root.left, source, groups)
        right = _value(root.right, source, groups)
        total = int(RELATIONS[root.relation](left, right))
        return Roll(total, tuple(groups), (left, root.relation, right))
    return Roll(_value(root, source, groups), tuple(groups))


def _value(node: Node, source: Source, groups: list[Group]) -> int:
    match node:
        case int():
            return node
        case Dice():
            groups.append(group := _roll_group(node, source))
            return group.total
        case Chain():
            total = _value(node.first, source, groups)
            for sign, operand in node.steps:
                total = OPERATIONS[sign](total, _value(operand, source, groups))
            return total
        case Negation():
            return -_value(node.operand, source, groups)
        case Call():
            values = [_value(argument, source, groups) for argument in node.arguments]
            return abs(values[0]) if node.name == "abs" else reduce(OPERATIONS[node.name], values)
        case Comparison():
            left = _value(node.left, source, groups)
            return int(RELATIONS[node.relation](left, _value(node.right, source, groups)))


def _roll_group(dice: Dice, source: Source) -> Group:
    faces = source.faces(dice.count, dice.sides)
    if dice.is_plain:
        return Group(dice, sum(faces), tuple(faces))
    return _Pool(dice, source, list(faces)).group()


class _Pool:
    """A group being rolled. A die is the list of the places, in `faces`, that add up to it."""

    def __init__(self, dice: Dice, source: Source, faces: list[int]) -> None:
        self._dice = dice
        self._source = source
        self._faces = faces
        self._marks: defaultdict[int, tuple[Mark, ...]] = defaultdict(tuple)

    def group(self) -> Group:
        dice, faces = self._dice, self._faces
        chains = [self._chain(place) for place in range(dice.count)]
        pool = chains if dice.explosion == "!!" else [[p] for p in sorted(chain(*chains))]

        def worth(die: list[int]) -> int:
            return sum(faces[place] for place in die)

        if dice.selection:
            pool.sort(key=worth, reverse=dice.selection.keeps_highest)
            kept = dice.selection.kept(len(pool))
            for place in chain(*pool[kept:]):
                self._marks[place] += ("dropped",)
            del pool[kept:]
        if dice.target:
            pool = [die for die in pool if dice.target.holds(worth(die))]
            for die in pool:
                self._marks[die[-1]] += ("counted",)
        total = len(pool) if dice.target else sum(map(worth, pool))
        return Group(dice, total, tuple(faces), tuple(self._marks[p] for p in range(len(faces))))

    def _chain(self, place: int) -> list[int]:
        """A die's rerolls and explosions. Gives the places of the faces that stand."""
        dice = self._dice
        highest = faces_of(dice.sides)[-1]
        places = [self._settle(place)]
        while (
            dice.explosion and self._faces[places[-1]] == highest and len(places) <= MOST_EXPLOSIONS
        ):
            self._marks[places[-1]] += ("exploded",)
            places.append(self._settle(self._add(self._source.face(dice.sides))))
        return places

    def _settle(self, place: int) -> int:
        dice = self._dice
        while dice.reroll and dice.reroll.when.holds(self._faces[place]):
            self._marks[place] += ("rerolled",)
            if dice.reroll.once:
                return self._add(self._source.face(dice.sides))
            place = self._add(self._source.face_avoiding(dice.sides, dice.rerolled))
        return place

    def _add(self, face: int) -> int:
        self._faces.append(face)
        return len(self._faces) - 1
