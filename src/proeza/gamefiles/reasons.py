"""Why a condition held or did not, in a few facts such as `Total 14 < Difficulty 15`."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from proeza.dice.formulas import Formula, Worked, work_out_condition
from proeza.dice.formulas.tree import Count, Extreme, Name, Part
from proeza.dice.tree import PRINTED_RELATIONS, Comparison, FunctionCall, Negation
from proeza.gamefiles.procedure import Procedure
from proeza.text import Catalogue, Message, formula, joined

_ = Catalogue(__name__)

_MOST_FACTS = 3


def reason(condition: Formula, procedure: Procedure, sides: Sequence[Worked]) -> Message | None:
    """The facts that decided a formula with no dice, unless they are too many for one line."""
    facts = list(dict.fromkeys(_Facts(condition, procedure, sides).of(condition.root)))
    return joined(facts, "; ") if 0 < len(facts) <= _MOST_FACTS else None


def plain_reason(
    condition: Formula,
    procedure: Procedure,
    sides: Sequence[Worked],
    *,
    is_goal: bool,
    only_for: Message | None,
) -> Message | None:
    """The one fact to tell a player, as in `Total 6, and needed 7`.

    Only a condition that `is_goal` is told as something that was needed. `only_for` names
    the outcome that it gives, where that is less than a success.
    """
    return _PlainFacts(condition, procedure, sides, is_goal=is_goal, only_for=only_for).best()


def yes_or_no(holds: bool) -> Message:
    return _("yes") if holds else _("no")


class _Facts:
    def __init__(self, condition: Formula, procedure: Procedure, sides: Sequence[Worked]) -> None:
        self._condition = condition
        self._sides = sides
        self._flags = {term.name for term in procedure.terms if term.is_flag}
        self._labels = procedure.labels | {term.name: term.label for term in procedure.terms}
        #: Steps with no line of their own, each of which is looked into once.
        self._unexplained = {
            step.name: step.formula.root
            for step in procedure.every_step
            if step.name.startswith("_") and step.formula.is_yes_no and not step.formula.has_dice
        }

    def of(self, part: Part) -> Iterator[Message]:
        match part:
            case FunctionCall("not", (operand,)):
                yield from self.of(operand)
            case FunctionCall("and" | "or" as word, operands):
                # One operand that holds settles an `or`, and one that fails settles an `and`.
                settling = (each for each in operands if bool(self._value(each)) == (word == "or"))
                for each in operands if (first := next(settling, None)) is None else [first]:
                    yield from self.of(each)
            case Comparison():
                yield from filter(None, [self._compared(part)])
            case Name(name, against=False) if name in self._unexplained:
                yield from self.of(self._unexplained.pop(name))
            case Name(name, against=False) if name in self._flags:
                answer = yes_or_no(bool(self._value(part)))
                yield formula("{label}: {answer}", label=self._labels[name], answer=answer)

    def _compared(self, comparison: Comparison) -> Message | None:  # type: ignore[type-arg]
        left, relation, right = comparison.left, comparison.relation, comparison.right
        a, b = self._value(left), self._value(right)
        if not self._value(comparison):
            relation = "<" if a < b else ">" if a > b else "="
        if isinstance(right, int) and isinstance(left, Count):
            return self._counted(left, a)
        if isinstance(right, int) and relation == "=" and self._label(left):
            return self._named(left, a)
        return joined([self._named(left, a), _sign(relation), self._named(right, b)], " ")

    def _counted(self, count: Count, dice: int) -> Message:
        number = self._value(count.number)
        face = joined([number] if count.relation == "=" else [_sign(count.relation), number], " ")
        words = _.plural("{n} die showing {face}", "{n} dice showing {face}", dice, face=face)
        label = self._label(count.step)
        return formula("{label}: {words}", label=label, words=words) if label else words

    def _named(self, part: Part, value: int) -> Message:
        label = self._label(part)
        return joined([label, value] if label else [value], " ")

    def _label(self, part: Part) -> Message | None:
        match part:
            case Name(name, against=False) if not name.startswith("_"):
                return self._labels[name]
            case Extreme(Name(against=False), highest):
                return _("highest die") if highest else _("lowest die")
        return None

    def _value(self, part: Part) -> int:
        return work_out_condition(replace(self._condition, root=part), *self._sides).value


class _PlainFacts(_Facts):
    """Prefers the comparison with the target to a side condition, such as `natural > 1`."""

    def __init__(
        self,
        condition: Formula,
        procedure: Procedure,
        sides: Sequence[Worked],
        *,
        is_goal: bool,
        only_for: Message | None,
    ) -> None:
        super().__init__(condition, procedure, sides)
        self._is_goal, self._only_for = is_goal, only_for
        self._rules: list[Message] = []

    def best(self) -> Message | None:
        """The rule that was met, or else the last thing that stood in the way."""
        facts = list(self.of(self._condition.root))
        if self._rules and self._value(self._condition.root):
            return self._rules[-1]
        return facts[-1] if facts else None

    def _compared(self, comparison: Comparison) -> Message | None:  # type: ignore[type-arg]
        left, relation, right = comparison.left, comparison.relation, comparison.right
        if not (self._label(left) or self._label(right) or isinstance(left, Count)):
            return None  # `1 = 1` would tell nobody anything
        if relation in ("=", "<>") or not self._label(left):
            return super()._compared(comparison)
        got, other = self._named(left, self._value(left)), self._value(right)
        needed = other + {">": 1, "<": -1}.get(relation, 0)
        if isinstance(right, int | Negation):
            is_alone = comparison is self._condition.root
            if not (is_alone and self._is_goal) or (needed <= 1 and self._value(comparison)):
                return got
        if isinstance(right, Name) and right.against:
            said: Message | None = _("{got} against {n}", got=got, n=other)
        elif not self._is_goal:
            said = super()._compared(comparison)
        else:
            said = self._needed(got, needed, at_least=relation.startswith(">"))
        self._rules += filter(None, [said])
        return said

    def _needed(self, got: Message, number: int, *, at_least: bool) -> Message:
        if at_least:
            said = _("{got}, and needed {n}", got=got, n=number)
        else:
            said = _("{got}, and needed {n} or less", got=got, n=number)
        if self._only_for is None:
            return said
        return _("{needed} for “{outcome}”", needed=said, outcome=self._only_for)


def _sign(relation: str) -> Message:
    return formula(PRINTED_RELATIONS.get(relation, relation))
