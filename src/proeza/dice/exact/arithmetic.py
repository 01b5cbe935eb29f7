"""The odds of a whole tree. Its operands never share a die, so they are independent."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable
from functools import partial, reduce
from itertools import accumulate

from msgspec.structs import replace

from proeza.dice.exact.costs import (
    Plan,
    Weights,
    adding,
    converting,
    holding,
    multiplying,
    transforming,
)
from proeza.dice.exact.groups import plan_group, plan_plain
from proeza.dice.exact.sums import add_packed
from proeza.dice.limits import Bounds, bounds, combined
from proeza.dice.tree import (
    OPERATIONS,
    RELATIONS,
    Chain,
    Comparison,
    Dice,
    FunctionCall,
    Negation,
    Node,
    faces_of,
    summands,
)


def plan(node: Node) -> Plan:
    match node:
        case int():
            return Plan(lambda: {node: 1}, node, node, 1, 0, 1, 0)
        case Dice():
            return _plan_sum(node) if node.is_plain else plan_group(node)
        case Negation():
            return _plan_sum(node)
        case Chain() if node.is_sum:
            return _plan_sum(node)
        case Chain():
            so_far = plan(node.first)
            for sign, operand in node.steps:
                so_far = _plan_operation(sign, so_far, plan(operand))
            return so_far
        case FunctionCall("abs", (operand,)):
            return _plan_each(abs, plan(operand), bounds(node))
        case FunctionCall():
            return _plan_call(node.name, [plan(argument) for argument in node.arguments])
        case Comparison():
            left, right = plan(node.left), plan(node.right)
            return _plan_sweep(partial(_compare, node.relation), left, right, (0, 1))


def _plan_sum(node: Node) -> Plan:
    """Numbers and plain dice go into one recurrence: taking a die away only shifts its faces."""
    counts: dict[int, int] = {}
    low, parts = 0, []
    for sign, term in summands(node):
        if isinstance(term, int):
            low += sign * term
        elif isinstance(term, Dice) and term.is_plain:
            faces = faces_of(term.sides)
            counts[len(faces)] = counts.get(len(faces), 0) + term.count
            low += term.count * (faces[0] if sign > 0 else -faces[-1])
        else:
            part = plan(term)
            parts.append(
                part if sign > 0 else _plan_each(int.__neg__, part, (-part.high, -part.low))
            )
    if low or counts or not parts:
        parts.append(plan_plain({sides: n for sides, n in counts.items() if n}, low))
    return _plan_call("+", parts) if len(parts) > 1 else parts[0]


def _plan_call(operation: str, parts: list[Plan]) -> Plan:
    """Fold the parts, smallest first where the order is free."""
    if operation in ("+", "min", "max"):
        parts.sort(key=lambda part: part.size)
    return reduce(partial(_plan_operation, operation), parts)


def _plan_each(change: Callable[[int], int], part: Plan, limits: Bounds) -> Plan:
    def run() -> Weights:
        result: Weights = defaultdict(int)
        for value, ways in part.run().items():
            result[change(value)] += ways
        return dict(result)

    work = part.work + 4 * part.size * adding(part.bits)
    memory = part.memory + holding(part.size, part.bits)
    return replace(part, run=run, low=limits[0], high=limits[1], work=work, memory=memory)


def _plan_operation(operation: str, left: Plan, right: Plan) -> Plan:
    limits = combined(operation, (left.low, left.high), (right.low, right.high))
    if operation in ("min", "max"):
        return _plan_sweep(partial(_extreme, operation == "max"), left, right, limits)
    pairs, bits = left.size * right.size, left.bits + right.bits
    work = pairs * (0.3 + multiplying(left.bits, right.bits))
    if operation == "+":
        span = left.span + right.span
        packing = 20 + 3 * span * converting(bits) + transforming(span * (bits + 4))
        if packing < work:
            return _joint(add_packed, left, right, limits, pairs, packing, 5 * holding(span, bits))
    return _joint(partial(_pairwise, OPERATIONS[operation]), left, right, limits, pairs, work)


def _plan_sweep(
    method: Callable[[Weights, Weights], Weights], left: Plan, right: Plan, limits: Bounds
) -> Plan:
    size = left.size + right.size
    work = size * (1 + 2 * multiplying(left.bits, right.bits))
    return _joint(method, left, right, limits, size, work, holding(size, left.bits + right.bits))


def _joint(
    method: Callable[[Weights, Weights], Weights],
    left: Plan,
    right: Plan,
    limits: Bounds,
    outcomes: int,
    work: float,
    scratch: float = 0,
) -> Plan:
    low, high = limits
    size, bits = min(outcomes, high - low + 1), left.bits + right.bits
    work += left.work + right.work + 3 * size * adding(bits)
    held = holding(left.size, left.bits)
    peak = held + holding(right.size, right.bits) + scratch + 1.5 * holding(size, bits)
    memory = max(left.memory, held + right.memory, peak)
    return Plan(_Step(method, left.run, right.run), low, high, size, bits, work, memory)


class _Step:
    """Runs two plans and joins them. A long chain is walked in a loop, to spare the stack."""

    def __init__(
        self,
        method: Callable[[Weights, Weights], Weights],
        left: Callable[[], Weights],
        right: Callable[[], Weights],
    ) -> None:
        self._first: Callable[[], Weights] = left._first if isinstance(left, _Step) else left
        earlier = left._steps if isinstance(left, _Step) else []
        self._steps: list[tuple[Callable[[Weights, Weights], Weights], Callable[[], Weights]]] = [
            *earlier,
            (method, right),
        ]

    def __call__(self) -> Weights:
        weights = self._first()
        for method, operand in self._steps:
            weights = method(weights, operand())
        return weights


def _pairwise(operation: Callable[[int, int], int], left: Weights, right: Weights) -> Weights:
    result: Weights = defaultdict(int)
    for a, ways in left.items():
        for b, other in right.items():
            result[operation(a, b)] += ways * other
    return dict(result)


def _extreme(greatest: bool, left: Weights, right: Weights) -> Weights:
    """The greater of two is at most t when both are, so cumulative weights multiply."""
    result, on_left, on_right, before = {}, 0, 0, 0
    for value in sorted(left.keys() | right.keys(), reverse=not greatest):
        on_left += left.get(value, 0)
        on_right += right.get(value, 0)
        if (both := on_left * on_right) > before:
            result[value], before = both - before, both
    return result


def _compare(relation: str, left: Weights, right: Weights) -> Weights:
    """Cumulative weights tell how often the right side is below, at or above each left value."""
    values = sorted(right)
    below = [0, *accumulate(right[value] for value in values)]
    greater = at_least = 0
    for value, ways in left.items():
        greater += ways * below[bisect_left(values, value)]
        at_least += ways * below[bisect_right(values, value)]
    by_sign = {1: greater, 0: at_least - greater, -1: sum(left.values()) * below[-1] - at_least}
    result: Weights = defaultdict(int)
    for sign, ways in by_sign.items():
        if ways:
            result[int(RELATIONS[relation](sign, 0))] += ways
    return dict(result)
