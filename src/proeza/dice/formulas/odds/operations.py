"""The operations of formulas on values that are not known yet."""

import operator
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Final

from proeza.dice.formulas.computed import DIVISIONS, in_formula, operate
from proeza.dice.formulas.odds.program import INTERPRETED, NATIVE, Program, Value, limits
from proeza.dice.limits import LARGEST_VALUE, Bounds, combined
from proeza.dice.tree import OPERATIONS, RELATIONS
from proeza.text import ProezaError

_YES_NO = (0, 1)
_CHECKED = 0.45
_FEW_CONDITIONS = 6


@dataclass(eq=False, slots=True)
class Branch:
    """The rolls of the `outer` branch in which `condition` holds, or in which it does not."""

    outer: "Branch | None"
    condition: Value
    holds: bool = True
    _guard: Value | None = None

    def guard(self, program: Program) -> Value:
        """1 where it is taken. Few branches roll dice or can fail, so it is made when needed."""
        # A loop, since branches nest as deep as a throw has outcomes.
        unmade, branch = [], self
        while (guard := branch._guard) is None:
            assert branch.outer is not None
            unmade.append(branch)
            branch = branch.outer
        for each in reversed(unmade):
            own = (truth if each.holds else denial)(program, each.condition)
            guard = each._guard = _logic(program, operator.and_, guard, own)
        return guard


ALWAYS: Final = Branch(None, 1, _guard=1)


def safe_bounds(operation: str, left: Bounds, right: Bounds) -> Bounds | None:
    """The bounds of the operation's value, or None if it might be refused."""
    if operation in RELATIONS:
        return _YES_NO
    if operation in DIVISIONS and right[0] <= 0 <= right[1]:
        return None
    if operation == "mod":
        return min(0, right[0] + 1), max(0, right[1] - 1)
    low, high = combined(operation, left, right)
    return (low, high) if low >= -LARGEST_VALUE and high <= LARGEST_VALUE else None


def binary(
    program: Program,
    operation: str,
    left: Value,
    right: Value,
    branch: Branch = ALWAYS,
    place: str = "",
) -> Value:
    """`branch` and `place` matter only to an operation that might be refused."""
    if operation in RELATIONS:
        return program.apply(RELATIONS[operation], (left, right), _YES_NO, NATIVE)
    if operation in ("and", "or"):
        function = operator.and_ if operation == "and" else operator.or_
        return _logic(program, function, truth(program, left), truth(program, right))
    of_left, of_right = limits(left), limits(right)
    if operation in ("min", "max") and (of_left[1] <= of_right[0] or of_right[1] <= of_left[0]):
        lesser, greater = (left, right) if of_left < of_right else (right, left)
        return lesser if operation == "min" else greater
    bounds = safe_bounds(operation, of_left, of_right)
    if bounds is None:
        checked = guarded(lambda a, b: operate(operation, a, b), place)
        widest = (-LARGEST_VALUE, LARGEST_VALUE)
        if operation in DIVISIONS:
            most = max(map(abs, of_right if operation == "mod" else of_left))
            widest = (-most, most)
        return program.check(checked, (branch.guard(program), left, right), widest, _CHECKED)
    if (operation, right) in (("+", 0), ("-", 0), ("*", 1)):
        return left
    cost = INTERPRETED if operation in ("min", "max", "ceil") else NATIVE
    return program.apply(OPERATIONS[operation], (left, right), bounds, cost)


def guarded(function: Callable[..., int], place: str) -> Callable[..., int]:
    """`function` with a guard before its arguments, and with `place` named in its refusals."""

    def run(guard: int, *arguments: int) -> int:
        try:
            return function(*arguments) if guard else 0
        except ProezaError as error:
            raise (error if error.code == "too_costly" else in_formula(error, place)) from None

    return run


def _logic(program: Program, function: Callable[..., int], left: Value, right: Value) -> Value:
    for known, other in ((left, right), (right, left)):
        if isinstance(known, int):
            return known if function(known, 0) == function(known, 1) else other
    return program.apply(function, (left, right), _YES_NO, NATIVE)


def truth(program: Program, value: Value) -> Value:
    """1 where `value` holds, and else 0."""
    if limits(value) == _YES_NO:
        return value
    return program.apply(operator.truth, (value,), _YES_NO, NATIVE)


def denial(program: Program, value: Value) -> Value:
    return program.apply(operator.not_, (value,), _YES_NO, NATIVE)


def magnitude(program: Program, value: Value) -> Value:
    low, high = limits(value)
    return program.apply(abs, (value,), (max(low, -high, 0), max(-low, high)), NATIVE)


def choice(program: Program, condition: Value, then: Value, otherwise: Value) -> Value:
    if isinstance(condition, int):
        return then if condition else otherwise
    ends = (*limits(then), *limits(otherwise))
    bounds = min(ends), max(ends)
    if otherwise == 0 and limits(condition) == _YES_NO:
        return program.apply(operator.mul, (condition, then), bounds, NATIVE)
    return program.apply(_choose, (condition, then, otherwise), bounds, INTERPRETED)


def _choose(condition: int, then: int, otherwise: int) -> int:
    return then if condition else otherwise


def first_true(program: Program, conditions: Sequence[Value], groups_of_dice: int) -> Value:
    """The place of the first condition that holds, or their number."""
    # Trying them together is quicker, but needs all their dice in one table at once.
    if groups_of_dice <= 2 and len(conditions) <= _FEW_CONDITIONS:
        inputs = (*[truth(program, condition) for condition in conditions], 1)
        return program.apply_to_columns(
            _place_of_first_1, inputs, (0, len(conditions)), INTERPRETED
        )
    first: Value = len(conditions)
    for place in reversed(range(len(conditions))):
        first = choice(program, conditions[place], place, first)
    return first


def _place_of_first_1(*columns: Iterable[int]) -> list[int]:
    """For each row, which must have a 1."""
    return list(map(tuple.index, zip(*columns, strict=True), repeat(True)))
