"""A throw as instructions with no branches, each of which makes variables out of earlier ones.

What a formula would do only in one branch has a `guard`, which is 0 wherever that branch is not
taken. There the instruction is idle: it cannot fail, and gives a fixed value within its bounds.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import inf
from typing import Any, TypeAlias

from proeza.dice.exact.costs import Weights
from proeza.dice.formulas.odds.meter import Meter
from proeza.dice.formulas.term_dice import DiceSum
from proeza.dice.limits import Bounds
from proeza.dice.tree import Node

# What it takes to make an instruction, put it in order and start it.
_INSTRUCTION = 35
#: The cost for each row of a function that is written in C, and of a short one in Python.
NATIVE, INTERPRETED = 0.06, 0.14


@dataclass(eq=False, slots=True)
class Variable:
    """A value that depends on the dice. It is never outside `low` to `high`."""

    maker: "Operation | DiceOperation"
    low: int
    high: int
    size: int = 1  # in numbers, for the one reading that is a list of dice
    #: From here up, all its values lead to the same answers.
    ceiling: float = -inf
    #: The instructions that have yet to read it, by their place in the order of running.
    readers: set[int] = field(default_factory=set)


Value: TypeAlias = int | Variable


def limits(value: Value) -> Bounds:
    return (value, value) if isinstance(value, int) else (value.low, value.high)


@dataclass(eq=False, slots=True)
class Operation:
    """`function` gives one row's value, unless it `takes_columns` and gives a whole one."""

    function: Callable[..., Any]
    inputs: tuple[Value, ...]
    cost: float
    takes_columns: bool = False
    output: Variable = field(init=False)


@dataclass(eq=False, slots=True)
class DiceOperation:
    """A group of dice with `numbers` for its `slots`, or any plain roll if only its total is read.

    `outputs` has a variable for each kind of reading in `pools`, with the number that it needs.
    """

    dice: Node
    guard: Value
    place: str
    slots: tuple[str, ...] = ()
    numbers: tuple[Value, ...] = ()
    #: In place of `dice`, a term's roll, with as many times its dice as the one number says.
    roll: DiceSum = ()
    outputs: dict[tuple[str, Value], Variable] = field(default_factory=dict)

    @property
    def inputs(self) -> tuple[Value, ...]:
        return (self.guard, *self.numbers, *[number for _kind, number in self.outputs])

    def read(self, kind: str, bounds: Bounds, number: Value = 0, size: int = 1) -> Variable:
        return self.outputs.setdefault((kind, number), Variable(self, *bounds, size))


@dataclass(eq=False, slots=True)
class Marginal:
    """An answer: once the program has run, `weights` are the ways to each value of its input."""

    inputs: tuple[Value]
    weights: Weights


Instruction: TypeAlias = Operation | DiceOperation | Marginal


class Program:
    """`goals` are the answers and the checks. What none of them needs is never run."""

    def __init__(self, meter: Meter) -> None:
        self.meter = meter
        self.goals: list[Instruction] = []
        self._made: dict[tuple[Any, ...], Variable] = {}

    def apply(
        self, function: Callable[..., int], inputs: tuple[Value, ...], bounds: Bounds, cost: float
    ) -> Value:
        """The value of a function that cannot fail. Asked for twice, it is worked out once."""
        if isinstance(inputs[0], int) and Variable not in map(type, inputs):
            return int(function(*inputs))
        if bounds[0] == bounds[1]:
            return bounds[0]
        if (made := self._made.get((function, inputs))) is None:
            made = self._output_of(Operation(function, inputs, cost), bounds)
            self._made[function, inputs] = made
        return made

    def apply_to_columns(
        self,
        function: Callable[..., list[int]],
        inputs: tuple[Value, ...],
        bounds: Bounds,
        cost: float,
    ) -> Value:
        """As `apply`, for a function that is quicker over all the rows at once."""
        if Variable not in map(type, inputs):
            return function(*zip(inputs))[0]
        return self._output_of(Operation(function, inputs, cost, takes_columns=True), bounds)

    def check(
        self, function: Callable[..., int], inputs: tuple[Value, ...], bounds: Bounds, cost: float
    ) -> Value:
        """The value of a function that may refuse the throw, and so runs even if it is not read."""
        if Variable not in map(type, inputs):
            return function(*inputs)
        variable = self._output_of(Operation(function, inputs, cost), bounds)
        self.goals.append(variable.maker)
        return variable

    def marginal(self, value: Value) -> Marginal:
        marginal = Marginal((value,), {value: 1} if isinstance(value, int) else {})
        if not marginal.weights:
            self.goals.append(marginal)
        return marginal

    def _output_of(self, operation: Operation, bounds: Bounds) -> Variable:
        self.meter.spend(_INSTRUCTION)
        operation.output = Variable(operation, *bounds)
        return operation.output


def in_order(goals: Sequence[Instruction]) -> dict[Instruction, list[Variable]]:
    """The goals and all that they need, each as late as it can be, with the variables it reads."""
    order: dict[Instruction, list[Variable]] = {}
    waiting: list[tuple[Instruction, list[Variable] | None]] = [(g, None) for g in reversed(goals)]
    while waiting:
        instruction, reads = waiting.pop()
        if reads is not None:
            order[instruction] = reads
        elif instruction not in order:
            reads = []
            waiting.append((instruction, reads))
            for value in reversed(instruction.inputs):
                if isinstance(value, Variable) and value not in reads:
                    reads.append(value)
                    waiting.append((value.maker, None))
    return order
