"""Turning a throw's formulas into a program, with its terms put in."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import TypeAlias

from proeza.dice.formulas.computed import check_dice, filled, within_limit
from proeza.dice.formulas.odds.operations import (
    ALWAYS,
    Branch,
    binary,
    choice,
    denial,
    first_true,
    guarded,
    magnitude,
    safe_bounds,
)
from proeza.dice.formulas.odds.program import (
    INTERPRETED,
    DiceOperation,
    Program,
    Value,
    Variable,
    limits,
)
from proeza.dice.formulas.odds.step_dice import Pool, StepDice
from proeza.dice.formulas.term_dice import DiceSum, TermValue, bounds_between, expanded, most
from proeza.dice.formulas.tree import (
    ComputedDice,
    Count,
    Extreme,
    Formula,
    Most,
    Name,
    Part,
    Step,
    TermDice,
)
from proeza.dice.limits import MOST_DICE, MOST_SIDES, Bounds, bounds
from proeza.dice.tree import (
    FATE,
    MOST_EXPLOSIONS,
    RELATIONS,
    Chain,
    Comparison,
    Dice,
    FunctionCall,
    Negation,
    Node,
    operands,
)
from proeza.text import ProezaError

# The costs of translating a part of a formula, and of putting numbers into a group of dice.
_PART, _FILLING = 12, 15
#: So few that no limit on dice or on values can be met.
_FEW_DICE = 200


@dataclass(slots=True)
class _Plain:
    """Dice and numbers that depend on nothing else. They stay whole, for the engine of rolls."""

    node: Node
    bounds: Bounds


_Operand: TypeAlias = Value | _Plain


class Translator:
    def __init__(
        self, program: Program, inspected: Collection[str], reads: Mapping[Name, int]
    ) -> None:
        """`inspected` are the steps whose dice are looked into. `reads` counts each mention."""
        self._program, self._inspected, self._reads = program, inspected, reads
        self._values: dict[Name, _Operand] = {}
        self._dice: dict[Name, StepDice] = {}
        self._rolls: dict[Name, DiceSum] = {}
        self._asked: list[tuple[Branch, Value, str]] = []  # each group's branch, dice and step
        # The formula in hand: its side, its name, and its dice if another formula looks into them.
        self._against = False
        self._place = ""
        self._pools: StepDice | None = None

    def add_side(
        self, steps: Sequence[Step], terms: Mapping[str, TermValue], *, against: bool
    ) -> None:
        self._against = against
        for term, value in terms.items():
            if isinstance(value, tuple):
                self._rolls[Name(term, against)] = value
            else:
                self._values[Name(term, against)] = within_limit(int(value))
        self.add_steps(steps)
        self._against = False

    def add_steps(self, steps: Sequence[Step]) -> None:
        for step in steps:
            name, self._place, self._pools = Name(step.name, self._against), step.name, None
            if step.name in self._inspected:
                self._pools = self._dice[name] = StepDice(self._program)
            operand = self._operand(step.formula.root, ALWAYS)
            # A plain roll that is read only once becomes part of whatever reads it.
            if isinstance(operand, _Plain) and self._reads.get(name, 0) > 1:
                operand = self._drawn(operand, ALWAYS)
            self._values[name] = operand

    def value_of(self, step: str) -> Value:
        return self._drawn(self._values[Name(step)], ALWAYS)

    def check_dice(self) -> None:
        """Hold all the steps to the limit on dice, if they might pass it."""
        if sum(limits(dice)[1] for _branch, dice, _place in self._asked) <= MOST_DICE:
            return
        so_far: Value = 0
        for branch, dice, place in self._asked:
            more = choice(self._program, branch.guard(self._program), dice, 0)
            add = guarded(_more_dice, place)
            so_far = self._program.check(add, (1, so_far, more), (0, MOST_DICE), 3 * INTERPRETED)

    def first_that_holds(self, whens: Sequence[Formula]) -> Value:
        conditions: list[Value] = []
        reached = ALWAYS
        for when in whens:
            self._place = when.text
            conditions.append(condition := self._value(when.root, reached))
            if isinstance(condition, int) and condition:
                break
            reached = Branch(reached, condition, holds=False)
        return first_true(self._program, conditions, len(self._asked))

    def _value(self, part: Part, branch: Branch) -> Value:
        return self._drawn(self._operand(part, branch), branch)

    def _drawn(self, operand: _Operand, branch: Branch) -> Value:
        if isinstance(operand, _Plain):
            guard = branch.guard(self._program)
            return DiceOperation(operand.node, guard, self._place).read("total", operand.bounds)
        return operand

    def _operand(self, part: Part, branch: Branch) -> _Operand:
        if isinstance(part, int):  # numbers and names are paid for by the part that holds them
            return part
        if isinstance(part, Name):
            return self._values[self._on_side(part)]
        self._program.meter.spend(_PART)
        match part:
            case Comparison():
                left, right = self._operand(part.left, branch), self._operand(part.right, branch)
                return self._binary(branch, part.relation, left, right)
            case Chain():
                return self._folded(branch, part.first, part.steps)
            case FunctionCall():
                return self._call(part.name, part.arguments, branch)
            case Count():
                number = self._value(part.number, branch)
                return self._dice[self._on_side(part.step)].count(part.relation, number)
            case Dice():
                return self._group(part, branch)
            case ComputedDice():
                return self._computed(part, branch)
            case TermDice() | Most():
                return self._of_term(part, branch)
            case Extreme():
                return self._dice[self._on_side(part.step)].extreme(highest=part.highest)
            case Negation():
                return self._binary(branch, "-", 0, self._operand(part.operand, branch))

    def _of_term(self, part: TermDice | Most, branch: Branch) -> _Operand:
        roll = self._rolls[self._on_side(part.term)]
        self._program.meter.spend(_PART * len(roll))
        if isinstance(part, Most):
            return most(roll)
        times = self._value(part.times, branch)
        if isinstance(times, int):
            return self._operand(expanded(roll, times), branch)
        each = sum(dice.most_drawn for _sign, dice in roll if isinstance(dice, Dice))
        fewest, highest = max(times.low, 0), max(times.high, 0)
        if self._pools is not None or each * highest > _FEW_DICE:
            self._values[held := Name(f"times {len(self._values)}", self._against)] = times
            return self._operand(expanded(roll, Name(held.name)), branch)
        # One sum for each number of times, where its groups drawn apart would have to be paired.
        asked = self._program.apply(
            lambda n: max(n, 0) * each, (times,), (0, each * highest), INTERPRETED
        )
        self._asked.append((branch, asked, self._place))
        guard = branch.guard(self._program)
        draw = DiceOperation(0, guard, self._place, numbers=(times,), roll=roll)
        return draw.read("total", bounds_between(roll, fewest, highest))

    def _on_side(self, name: Name) -> Name:
        return Name(name.name, against=True) if self._against else name

    def _call(self, name: str, arguments: Sequence[Part], branch: Branch) -> _Operand:
        first, *others = arguments
        if name == "not":
            return denial(self._program, self._value(first, branch))
        if name == "abs":
            return magnitude(self._program, self._value(first, branch))
        if name != "if":
            return self._folded(branch, first, [(name, other) for other in others])
        condition = self._value(first, branch)
        if isinstance(condition, int):
            return self._operand(others[0 if condition else 1], branch)
        then = self._value(others[0], Branch(branch, condition))
        otherwise = self._value(others[1], Branch(branch, condition, holds=False))
        return choice(self._program, condition, then, otherwise)

    def _folded(self, branch: Branch, first: Part, steps: Sequence[tuple[str, Part]]) -> _Operand:
        self._program.meter.spend(_PART * len(steps))
        so_far = self._operand(first, branch)
        for operation, part in steps:
            so_far = self._binary(branch, operation, so_far, self._operand(part, branch))
        return so_far

    def _binary(self, branch: Branch, operation: str, left: _Operand, right: _Operand) -> _Operand:
        if isinstance(left, _Plain) or isinstance(right, _Plain):
            if plain := _still_plain(operation, left, right):
                return plain
            left, right = self._drawn(left, branch), self._drawn(right, branch)
        return binary(self._program, operation, left, right, branch, self._place)

    def _group(self, dice: Dice, branch: Branch) -> _Operand:
        self._asked.append((branch, dice.most_drawn, self._place))
        if self._pools is None:
            return _Plain(dice, bounds(dice))
        draw = DiceOperation(dice, branch.guard(self._program), self._place)
        self._pools.add(Pool(draw, dice.count * _chain_length(dice)))
        return draw.read("total", bounds(dice))

    def _computed(self, group: ComputedDice, branch: Branch) -> _Operand:
        dice, slots, meter = group.dice, group.slots, self._program.meter
        numbers = tuple([self._value(number, branch) for number in group.numbers])
        if len(known := [each for each in numbers if isinstance(each, int)]) == len(numbers):
            meter.spend(_FILLING)
            with suppress(ProezaError):  # it is for the check below, since it may never be rolled
                return self._group(filled(dice, slots, known), branch)

        @cache
        def with_numbers(*numbers: int) -> Dice:
            meter.spend(_FILLING)
            return filled(dice, slots, numbers)

        guard = branch.guard(self._program)
        highest = {slot: limits(number)[1] for slot, number in zip(slots, numbers, strict=True)}
        count = min(max(0, highest.get("count", dice.count)), MOST_DICE)
        sides = min(max(1, highest.get("sides", dice.sides)), MOST_SIDES)
        asking = guarded(lambda *numbers: with_numbers(*numbers).most_drawn, self._place)
        asked = self._program.check(asking, (guard, *numbers), (0, 2 * count), 4 * INTERPRETED)
        self._asked.append((ALWAYS, asked, self._place))
        draw, faces = (
            DiceOperation(dice, guard, self._place, slots, numbers),
            count * _chain_length(dice),
        )
        if self._pools is not None:
            self._pools.add(Pool(draw, faces))
        return draw.read("total", (-count if dice.sides == FATE else 0, faces * sides))


def _chain_length(dice: Dice) -> int:
    return MOST_EXPLOSIONS + 1 if dice.explosion else 1


def _more_dice(so_far: int, more: int) -> int:
    check_dice(so_far + more)
    return so_far + more


def _still_plain(operation: str, left: _Operand, right: _Operand) -> _Plain | None:
    """The operation as part of a plain roll, if it can be one."""
    a = _Plain(left, (left, left)) if isinstance(left, int) else left
    b = _Plain(right, (right, right)) if isinstance(right, int) else right
    if operation in ("and", "or", "mod") or isinstance(a, Variable) or isinstance(b, Variable):
        return None
    safe = safe_bounds(operation, a.bounds, b.bounds)
    return safe and _Plain(_joined(operation, a.node, b.node), safe)


def _joined(operation: str, left: Node, right: Node) -> Node:
    """A run of like operations stays flat, as the parser leaves it."""
    if operation in RELATIONS:
        return Comparison(left, operation, right)
    if operation.isalpha():
        runs_on = isinstance(left, FunctionCall) and left.name == operation in ("min", "max")
        return FunctionCall(operation, (*operands(left), right) if runs_on else (left, right))
    if isinstance(left, Chain) and left.is_sum == (operation in "+-"):
        return Chain(left.first, (*left.steps, (operation, right)))
    return Chain(left, ((operation, right),))
