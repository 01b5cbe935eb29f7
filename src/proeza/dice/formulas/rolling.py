"""Working out a throw's steps with real dice."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache, partial, reduce
from typing import TypeAlias

from msgspec import Struct

from proeza.dice.expression import Expression, check_drawn
from proeza.dice.formulas.computed import check_dice, filled, in_formula, operate
from proeza.dice.formulas.term_dice import DiceSum, TermValue, checked, expanded, most
from proeza.dice.formulas.tree import (
    LOGIC,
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
from proeza.dice.rolling import Group, Roll
from proeza.dice.spelling import as_division, spelt
from proeza.dice.tree import (
    PRINTED_RELATIONS,
    RELATIONS,
    Chain,
    Comparison,
    Dice,
    FunctionCall,
    Negation,
    Tree,
)
from proeza.text import Catalogue, Message, ProezaError, formula, joined

_ = Catalogue(__name__)

#: A tree whose leaves are all numbers.
Working: TypeAlias = Tree[int]
#: Rolls one group of dice for the step of this name.
RollStep: TypeAlias = Callable[[Expression, str], Roll]
_SIGNS = PRINTED_RELATIONS | {"-": "−", "*": "×"}
_WORDS = {
    "not": _.within("formula", "not"),
    "and": _.within("formula", "and"),
    "or": _.within("formula", "or"),
    "mod": _.within("formula", "mod"),
}


def working(root: Working) -> Message:
    # One flat list, since a message for each bracket could be too deep to pickle or to print.
    return joined(_pieces(root), "")


def _precedence(part: Working) -> int:
    match part:
        case FunctionCall(name) if name in LOGIC:
            return 1 if name == "not" else 0
        case Comparison():
            return 2
        case Chain():
            return 3 if part.is_sum else 4
        case Negation():
            return 5
        case _:
            return 6


def _pieces(part: Working) -> Iterator[Message | int]:
    match part:
        case int():
            yield part
        case Negation(operand):
            yield formula("−")
            yield from _operand(operand, part, after_sign=True)
        case Chain(first, steps):
            yield from _operand(first, part)
            for sign, operand in steps:
                yield formula(f" {_SIGNS.get(sign, sign)} ")
                yield from _operand(operand, part, after_sign=True)
        case Comparison(left, relation, right):
            yield from _operand(left, part)
            yield formula(f" {_SIGNS.get(relation, relation)} ")
            yield from _operand(right, part)
        case FunctionCall():
            yield from _call(part)


def _call(call: FunctionCall[int]) -> Iterator[Message | int]:
    word = _WORDS.get(call.name) or formula(call.name)
    if call.name == "not":
        [operand] = call.arguments
        yield from (word, formula(" "))
        yield from _pieces(operand) if isinstance(operand, int) else _bracketed(operand)
    elif call.name in LOGIC:
        for place, operand in enumerate(call.arguments):
            if place:
                yield formula(" {word} ", word=word)
            yield from _operand(operand, call)
    else:
        yield word
        rounds = call.name in ("floor", "ceil")
        yield from _bracketed(as_division(call)) if rounds else _bracketed(*call.arguments)


def _operand(
    part: Working, parent: Working, *, after_sign: bool = False
) -> Iterator[Message | int]:
    signed = isinstance(part, Negation) or (isinstance(part, int) and part < 0)
    bare = _precedence(part) > _precedence(parent) and not (after_sign and signed)
    return _pieces(part) if bare else _bracketed(part)


def _bracketed(*parts: Working) -> Iterator[Message | int]:
    for place, part in enumerate(parts):
        yield formula(", " if place else "(")
        yield from _pieces(part)
    yield formula(")")


class WorkedStep(Struct, frozen=True, dict=True):
    """A formula's value, the dice that it rolled in the order drawn, and how they came to it."""

    value: int
    groups: tuple[Group, ...]
    with_values: Working

    @property
    def roll(self) -> Roll:
        return Roll(self.value, self.groups)

    @cached_property
    def kept(self) -> list[int]:
        """The dice that count, the lowest first, so that counting them never goes through all."""
        return sorted(die for group in self.groups for die in group.kept)

    @property
    def working(self) -> Message | None:
        """The branch that was taken, with its values put in, if that tells a player anything.

        A bare number does not, and nor does the remainder that turns a d10's 10 into a 0.
        """
        if isinstance(self.with_values, int) or _WORDS["mod"] in _pieces(self.with_values):
            return None
        return working(self.with_values)


class Worked(Struct, frozen=True):
    """One side's terms and steps."""

    terms: dict[str, TermValue]
    steps: dict[str, WorkedStep]

    @property
    def values(self) -> dict[str, int]:
        return {name: step.value for name, step in self.steps.items()}

    @property
    def groups(self) -> tuple[Group, ...]:
        return tuple(group for step in self.steps.values() for group in step.groups)

    @property
    def faces(self) -> tuple[int, ...]:
        """Every face in the order drawn."""
        return tuple(face for group in self.groups for face in group.faces)


def work_out(
    steps: Sequence[Step],
    terms: Mapping[str, TermValue],
    roll: RollStep,
    after: Worked | None = None,
) -> Worked:
    """Work out each step in turn, giving `roll` one group of dice at a time.

    The second side of an opposed throw comes `after` the first, and they share the limit on dice.
    """
    worked = Worked({name: checked(value) for name, value in terms.items()}, {})
    return _with_steps(worked, None, steps, _Tray(roll, after.groups if after else ()))


def work_out_closing(steps: Sequence[Step], own: Worked, against: Worked, roll: RollStep) -> Worked:
    """The side that acts, with the steps that come after both sides."""
    tray = _Tray(roll, own.groups + against.groups)
    return _with_steps(Worked(own.terms, dict(own.steps)), against, steps, tray)


def _with_steps(
    worked: Worked, against: Worked | None, steps: Sequence[Step], tray: "_Tray"
) -> Worked:
    for step in steps:
        worked.steps[step.name] = _Evaluator(worked, against, tray).run(step.formula, step.name)
    return worked


def work_out_condition(when: Formula, own: Worked, against: Worked | None = None) -> WorkedStep:
    """Work out a formula that has no dice, once every step is."""
    return _Evaluator(own, against, None).run(when, when.text)


def holds(when: Formula, own: Worked, against: Worked | None = None) -> bool:
    return work_out_condition(when, own, against).value != 0


@lru_cache(maxsize=512)
def _alone(dice: Dice) -> Expression:
    return Expression(spelt(dice), "", 1, dice, may_overrun=dice.explosion is not None)


class _Tray:
    """Rolls a throw's groups, and holds them all to the limit on dice."""

    def __init__(self, roll: RollStep, earlier: Sequence[Group]) -> None:
        self._roll = roll
        self._asked = sum(group.dice.most_drawn for group in earlier)
        self._drawn = sum(len(group.faces) for group in earlier)

    def roll(self, dice: Dice, step: str) -> Group:
        self._asked += dice.most_drawn
        check_dice(self._asked)
        [group] = self._roll(_alone(dice), step).groups
        self._drawn += len(group.faces)
        check_drawn(self._drawn)
        return group


class _Evaluator:
    """Works out one formula. Each part gives its value, and itself with values put in."""

    def __init__(self, own: Worked, against: Worked | None, tray: _Tray | None) -> None:
        self._own = own
        self._against = against
        self._tray = tray
        self._groups: list[Group] = []
        self._name = ""

    def run(self, formula: Formula, name: str) -> WorkedStep:
        self._name = name
        try:
            value, with_values = self._part(formula.root)
        except ProezaError as error:
            if error.code == "invalid_faces":  # the fault is not in the formula
                raise
            raise in_formula(error, name) from None
        return WorkedStep(value, tuple(self._groups), with_values)

    def _part(self, part: Part) -> tuple[int, Working]:
        match part:
            case TermDice(term, times):
                return self._part(expanded(self._roll_in(term), times))
            case Negation(operand):
                value, shown = self._part(operand)
                return -value, -value if shown == value and value >= 0 else Negation(shown)
            case Chain(first, steps):
                value, shown = self._part(first)
                shown_steps = []
                for sign, operand in steps:
                    other, other_shown = self._part(operand)
                    value = operate(sign, value, other)
                    shown_steps.append((sign, other_shown))
                return value, Chain(shown, tuple(shown_steps))
            case Comparison(left, relation, right):
                (a, a_shown), (b, b_shown) = self._part(left), self._part(right)
                return int(RELATIONS[relation](a, b)), Comparison(a_shown, relation, b_shown)
            case FunctionCall("if", (condition, then, otherwise)):
                return self._part(then if self._part(condition)[0] else otherwise)
            case FunctionCall(name, arguments):
                values, all_shown = zip(*map(self._part, arguments), strict=True)
                return _called(name, values), FunctionCall(name, all_shown)
            case _:
                value = self._leaf(part)
                return value, value

    def _leaf(self, leaf: int | Dice | ComputedDice | Name | Count | Extreme | Most) -> int:
        match leaf:
            case int():
                return leaf
            case Name(name):
                side = self._side(leaf)
                value = side.steps[name].value if name in side.steps else side.terms[name]
                assert isinstance(value, int)
                return value
            case Most(term):
                return most(self._roll_in(term))
            case Dice():
                return self._rolled(leaf)
            case ComputedDice(dice, slots, numbers):
                return self._rolled(filled(dice, slots, [self._part(n)[0] for n in numbers]))
            case Count(step, relation, number):
                return _counted(self._dice_of(step), relation, self._part(number)[0])
            case Extreme(step, highest):
                kept = self._dice_of(step)
                return kept[-1 if highest else 0] if kept else 0

    def _side(self, name: Name) -> Worked:
        side = self._against if name.against else self._own
        assert side is not None, "an opposed throw's conditions need both sides"
        return side

    def _roll_in(self, term: Name) -> DiceSum:
        roll = self._side(term).terms[term.name]
        assert isinstance(roll, tuple)
        return roll

    def _dice_of(self, step: Name) -> list[int]:
        return self._side(step).steps[step.name].kept

    def _rolled(self, dice: Dice) -> int:
        assert self._tray is not None, "a condition has no dice"
        self._groups.append(self._tray.roll(dice, self._name))
        return self._groups[-1].total


def _counted(dice: Sequence[int], relation: str, number: int) -> int:
    """How many of these sorted dice are in that relation to the number."""
    below, up_to = bisect_left(dice, number), bisect_right(dice, number)
    by_sign = {-1: below, 0: up_to - below, 1: len(dice) - up_to}
    return sum(count for sign, count in by_sign.items() if RELATIONS[relation](sign, 0))


def _called(name: str, values: Sequence[int]) -> int:
    match name:
        case "not":
            return int(not values[0])
        case "and":
            return int(all(values))
        case "or":
            return int(any(values))
        case "abs":
            return abs(values[0])
        case _:
            return reduce(partial(operate, name), values)
