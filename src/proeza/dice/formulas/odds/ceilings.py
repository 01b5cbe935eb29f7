"""Finding where a value stops mattering: seven successes are as good as six, if six are needed."""

import operator
from collections.abc import Mapping, Sequence
from math import inf

from proeza.dice.formulas.odds.program import Instruction, Operation, Variable, limits

#: How far past a number a value must go for comparing them to give one answer from there on.
_PAST = {
    operator.ge: 0,
    operator.lt: 0,
    operator.gt: 1,
    operator.le: 1,
    operator.eq: 1,
    operator.ne: 1,
}


def set_ceilings(order: Mapping[Instruction, Sequence[Variable]]) -> None:
    """Give each variable the highest ceiling that any of its readers needs."""
    for reader, variables in reversed([*order.items()]):
        if isinstance(reader, Operation) and len(reader.inputs) == 2:
            for variable in variables:
                variable.ceiling = max(variable.ceiling, _needed(reader, variable))
        else:
            for variable in variables:
                variable.ceiling = inf


def _needed(operation: Operation, variable: Variable) -> float:
    function, (left, right) = operation.function, operation.inputs
    if function in _PAST and isinstance(right, int):
        return right + _PAST[function]
    if abs(ceiling := operation.output.ceiling) == inf:
        return inf
    other = right if left is variable else left
    if function is operator.add:
        return ceiling - limits(other)[0]
    if isinstance(other, int) and other > 0:
        if function is operator.mul:
            return -(-ceiling // other)
        if function is operator.floordiv and left is variable:
            return ceiling * other
    return inf
