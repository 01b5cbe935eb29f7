"""A roll of any notation, declared as a throw so that every door and campaign can make one."""

from collections.abc import Iterator
from typing import Annotated, Any

from proeza.dice import Roll, parse
from proeza.kernel.faces import shown
from proeza.kernel.hands import Hands
from proeza.kernel.kinds import Notation
from proeza.kernel.report import Block, Verdict, line, note
from proeza.kernel.terms import Term, Terms
from proeza.kernel.throw import Info, Odds, Result, Throw
from proeza.text import Catalogue, Message, formula, joined

_ = Catalogue(__name__)


class FreeRoll(Throw[Terms, "FreeRollResult"], frozen=True, kw_only=True):
    info = Info(
        name="roll",
        title=_.within("noun", "Roll"),
        summary=_("Roll any dice, such as 1d20+5 or 4d6kh3."),
        rules=Terms,
        words={"pt": "rolar", "es": "tirar"},
    )

    notation: Annotated[
        str, Term(Notation(repeated=True), _("Dice"), _("The dice, such as 2d6+1."), "argument")
    ]

    def rule(self, hands: Hands, rules: Terms) -> "FreeRollResult":
        expression = parse(self.notation)
        rolls = tuple(hands.roll(expression) for _each in range(expression.repeats))
        return FreeRollResult(terms=self, faces=hands.faces, rolls=rolls)

    def chances(self, rules: Terms, budget: int) -> Odds:
        from proeza.kernel.histogram import histogram

        expression = parse(self.notation)
        totals = expression.odds(budget)

        def explain(odds: Odds) -> Iterator[Block]:
            yield note(expression.reading())
            yield from histogram(totals)

        return Odds(self, totals, explain, mean=totals.mean)

    def heading(self) -> Message:
        label = parse(self.notation).label
        return joined([super().heading(), label], " · ") if label else super().heading()


class FreeRollResult(Result[FreeRoll], frozen=True, kw_only=True):
    unlisted = ("rolls",)

    rolls: tuple[Roll, ...]

    def explain(self) -> Iterator[Block]:
        for roll in self.rolls:
            yield line(*shown(roll), Verdict(formula("{total}", total=roll.total)))
        yield note(parse(self.terms.notation).reading())

    def objects(self) -> list[dict[str, Any]]:
        shared = super().data()
        return [shared | {"faces": list(roll.faces), "total": roll.total} for roll in self.rolls]

    def data(self) -> dict[str, Any]:
        """One roll's object or, for a repeated roll, all the faces with each roll in `rolls`."""
        objects = self.objects()
        return objects[0] if len(objects) == 1 else super().data() | {"rolls": objects}

    def published(self) -> tuple[str, None]:
        return ", ".join(str(roll.total) for roll in self.rolls), None
