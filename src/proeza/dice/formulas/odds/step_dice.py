"""`count`, `highest` and `lowest` of a step, as readings of its groups of dice."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from proeza.dice.formulas.odds.operations import binary, choice
from proeza.dice.formulas.odds.program import DiceOperation, Program, Value, in_order
from proeza.dice.formulas.odds.readings import OF_NO_DICE
from proeza.dice.limits import LARGEST_VALUE
from proeza.dice.tree import RELATIONS

_READING = 10


class Pool(NamedTuple):
    """A group of dice, and the most that it can keep."""

    draw: DiceOperation
    most: int


class StepDice:
    """The groups of one step, in whichever of its branches."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._pools: list[Pool] = []

    def add(self, pool: Pool) -> None:
        self._pools.append(pool)

    def count(self, relation: str, number: Value) -> Value:
        decisive = {} if isinstance(number, int) else in_order([number.maker])
        self._program.meter.spend(3 * len(decisive) + _READING * len(self._pools))
        counts: list[Value] = []
        for draw, size in self._pools:
            if draw not in decisive:
                counts.append(draw.read(relation, (0, size), number))
                continue
            # As in count(pool = highest(pool)): the dice must be kept until the number is known.
            inputs = draw.read("dice", (0, LARGEST_VALUE), size=size), number
            counting = partial(_count, relation)
            counts.append(self._program.apply(counting, inputs, (0, size), 0.8 + size / 10))
        return self._folded("+", counts)

    def extreme(self, *, highest: bool) -> Value:
        if not self._pools:
            return 0
        self._program.meter.spend(_READING * len(self._pools))
        kind = "highest" if highest else "lowest"
        bounds = OF_NO_DICE["highest"], OF_NO_DICE["lowest"]
        each = [draw.read(kind, bounds) for draw, _most in self._pools]
        extreme = self._folded("max" if highest else "min", each)
        has_none = binary(self._program, "=", extreme, OF_NO_DICE[kind])
        return choice(self._program, has_none, 0, extreme)

    def _folded(self, operation: str, values: Sequence[Value]) -> Value:
        so_far, *others = values or [0]
        for value in others:
            so_far = binary(self._program, operation, so_far, value)
        return so_far


def _count(relation: str, dice: Sequence[int], number: int) -> int:
    meets = RELATIONS[relation]
    return sum(meets(die, number) for die in dice)
