"""A roll of any notation, declared as a throw so that every door and campaign can make one."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, Any

from msgspec.structs import replace

from proeza.dice import Expression, Roll, check_drawn, parse
from proeza.dice.reading import reading
from proeza.dice.tree import PRINTED_RELATIONS, Parsed
from proeza.reports.faces import shown
from proeza.reports.gist import Gist
from proeza.reports.report import Block, Chart, Report, Verdict, line, note
from proeza.rules.roller import Roller
from proeza.rules.throw import Measure, Odds, Outcome, Result, Throw, ThrowInfo, bar, shares
from proeza.terms.campaign_kinds import Assignments, CharacterName
from proeza.terms.fields import Field, Term, Terms
from proeza.terms.kinds import Notation
from proeza.text import Catalogue, Message, formula, joined

if TYPE_CHECKING:
    from proeza.dice import Distribution

_ = Catalogue(__name__)

COMPARED = {1: Outcome(_("Success"), "good"), 0: Outcome(_("Failure"), "bad")}
_NEGATED = {">": "<=", ">=": "<", "<": ">=", "<=": ">", "=": "<>", "<>": "="}
_MOST_FACES = 100


#: In a campaign, what goes with the name of a saved throw.
OPPONENT = Field(
    "opponent",
    "opponent",
    Term(CharacterName(), _("Opponent"), _("Whom a saved throw is made against.")),
)
SET = Field(
    "set",
    "set",
    Term(Assignments(), _("Terms"), _("A saved throw's term for this once, such as bonus=2.")),
)


class FreeRoll(Throw[Terms, "FreeRollResult"], frozen=True, kw_only=True):
    info = ThrowInfo(
        name="roll",
        title=_.within("noun", "Roll"),
        summary=_("Roll any dice, such as 1d20+5 or 4d6kh3."),
        rules=Terms,
        words={"pt": "rolar", "es": "tirar"},
        picks=(OPPONENT, SET),
    )

    notation: Annotated[
        str, Term(Notation(repeated=True), _("Dice"), _("The dice, such as 2d6+1."), "argument")
    ]

    def rule(self, roller: Roller, rules: Terms) -> "FreeRollResult":
        expression = parse(self.notation)
        rolls = []
        for _each in range(expression.repeats):
            rolls.append(roller.roll(expression))
            check_drawn(len(roller.draws))
        return FreeRollResult(terms=self, faces=roller.faces, rolls=tuple(rolls))

    def chances(self, rules: Terms, budget: int) -> Odds:
        expression = parse(self.notation)
        totals = expression.odds(budget)
        chances = shares((0, 1), totals.weights) if expression.is_comparison else totals
        return Odds(
            self,
            chances,
            lambda _odds: explain_odds(expression, totals),
            mean=totals.mean,
        )

    @property
    def gives_number(self) -> bool:
        return not parse(self.notation).is_comparison

    @property
    def label(self) -> str:
        """What the notation calls the roll, such as a saved roll's name."""
        return parse(self.notation).label

    def heading(self) -> Message:
        return joined([super().heading(), self.label], " · ") if self.label else super().heading()


def explain_odds(expression: Expression, totals: "Distribution") -> Iterator[Block]:
    from proeza.reports.histogram import histogram

    yield note(expression.text, expression.reading())
    if expression.repeats > 1:
        yield note(_("These are the odds of each roll."))
    if expression.is_comparison:
        chances = shares(COMPARED, totals.weights)
        yield Chart(tuple(bar(COMPARED[value], chance) for value, chance in chances.items()))
    else:
        yield from histogram(totals)


class FreeRollResult(Result[FreeRoll], frozen=True, kw_only=True):
    unlisted = ("rolls",)

    rolls: tuple[Roll, ...]

    def explain(self) -> Iterator[Block]:
        return _explain_rolls(parse(self.terms.notation), self.rolls)

    def gist(self) -> Gist:
        gist = super().gist()
        if len(self.rolls) == 1:
            return gist
        return replace(gist, verdict=Verdict(joined(_verdict(roll).words for roll in self.rolls)))

    def objects(self) -> list[dict[str, Any]]:
        shared = super().data()
        return [shared | _roll_data(roll) for roll in self.rolls]

    def data(self) -> dict[str, Any]:
        """One roll's object or, for a repeated roll, all the faces with each roll in `rolls`."""
        objects = self.objects()
        if len(objects) == 1:
            return objects[0]
        return super().data() | {"rolls": objects}

    def measures(self) -> dict[Measure, int]:
        first, *others = self.rolls
        if others:
            return {}
        if first.compared is None:
            return {"total": first.total}
        return {"margin": abs(first.margin or 0), "total": first.compared[0]}

    def published(self) -> tuple[str, None]:
        return ", ".join(str(roll.total) for roll in self.rolls), None


def rolls_report(rolls: Sequence[Roll]) -> Report:
    """Rolls of one expression that were made with no throw, shown as a throw would show them."""
    expression = rolls[0].expression
    label = expression.label if expression else ""
    title = joined(filter(None, (FreeRoll.info.title, label)), " · ")
    return Report(title, tuple(_explain_rolls(expression, rolls)))


def _explain_rolls(expression: Parsed | None, rolls: Sequence[Roll]) -> Iterator[Block]:
    for number, roll in enumerate(rolls, 1):
        place = formula("#{number}", number=number) if len(rolls) > 1 else None
        yield line(place, *shown(roll, max(10, _MOST_FACES // len(rolls))), _verdict(roll))
    if expression:
        yield note(expression.text, reading(expression.root, expression.repeats))


def _verdict(roll: Roll) -> Verdict:
    if roll.compared is None or roll.margin is None:
        return Verdict(formula("{total}", total=roll.total))
    left, relation, right = roll.compared
    true = relation if roll.total else _NEGATED[relation]
    sign = formula(PRINTED_RELATIONS.get(true, true))
    reason = _(
        "{left} {sign} {right}, margin {margin}",
        left=left,
        sign=sign,
        right=right,
        margin=roll.margin,
    )
    return Verdict(COMPARED[roll.total].label, COMPARED[roll.total].tone, reason)


def _roll_data(roll: Roll) -> dict[str, Any]:
    data: dict[str, Any] = {"faces": list(roll.faces), "total": roll.total}
    if roll.compared:
        data |= {"outcome": "success" if roll.total else "failure", "margin": roll.margin}
    if not all(group.dice.is_plain for group in roll.groups):
        data["marks"] = [list(marks) for group in roll.groups for marks in group.marks]
    return data
