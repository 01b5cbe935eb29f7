"""The operations of formulas on values that are not known yet."""

import operator
from collections.abc import Callable

from proeza.dice.formulas.computed import DIVISIONS, in_formula, operate
from proeza.dice.formulas.odds.program import INTERPRETED, NATIVE, Program, Value, limits
from proeza.dice.limits import LARGEST_VALUE, Bounds, combined
from proeza.dice.tree import OPERATIONS, RELATIONS
from proeza.text import ProezaError

_YES_NO = (0, 1)
_CHECKED = 0.45


def safe_bounds(operation: str, left: Bounds, right: Bounds) -> Bounds | None:
    """The bounds of the operation's value, or None if it might be refused."""
    if operation in RELATIONS:
        return _YES_NO
    if operation in DIVISIONS and right[0] <= 0 <= right[1]:
        return None
    if operation == "mod":
        return min(0, right[0] + 1), max(0, right[1] - 1)
    low, high = combined(operation, left, right)
    return (low, high) if max(-low, high) <= LARGEST_VALUE else None


def binary(
    program: Program, operation: str, left: Value, right: Value, guard: Value, place: str
) -> Value:
    if operation in ("and", "or"):
        function = operator.and_ if operation == "and" else operator.or_
        return _logic(program, function, truth(program, left), truth(program, right))
    bounds = safe_bounds(operation, limits(left), limits(right))
    if bounds is None:
        checked = guarded(lambda a, b: operate(operation, a, b), place)
        widest = (-LARGEST_VALUE, LARGEST_VALUE)
        if operation in DIVISIONS:
            most = max(map(abs, limits(right if operation == "mod" else left)))
            widest = (-most, most)
        return program.check(checked, (guard, left, right), widest, _CHECKED)
    if (operation, right) in (("+", 0), ("-", 0), ("*", 1)):
        return left
    cost = INTERPRETED if operation in ("min", "max", "ceil") else NATIVE
    apply = RELATIONS.get(operation) or OPERATIONS[operation]
    return program.apply(apply, (left, right), bounds, cost)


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
    return program.apply(_choose, (condition, then, otherwise), (min(ends), max(ends)), INTERPRETED)


def _choose(condition: int, then: int, otherwise: int) -> int:
    return then if condition else otherwise
