"""The quantity throw: how many of something there are."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from proeza.dice import Roll, parse_amount
from proeza.games.aedos.rules import Rules
from proeza.reports.faces import shown
from proeza.reports.report import Block, Verdict, line, note
from proeza.rules.roller import Roller
from proeza.rules.throw import Measure, Odds, Result, Throw, ThrowInfo
from proeza.terms.fields import Term
from proeza.terms.kinds import Flag, Notation, Words
from proeza.text import Catalogue, Message, formula, joined, read_integer

_ = Catalogue(__name__)


class Quantity(Throw[Rules, "QuantityResult"], frozen=True, kw_only=True):
    """The sum of the director's dice. `Quantity(notation="2d6", of="monedas").resolve()`."""

    info = ThrowInfo(
        name="aedos.quantity",
        title=_("Quantity throw"),
        summary=_("How many there are: the sum of the dice, in units or in tens."),
        rules=Rules,
        example={"notation": "2d6"},
        narrators=("notation",),
        words={"pt": "quantidade", "es": "cantidad"},
    )

    notation: Annotated[
        str,
        Term(
            Notation(or_number=True),
            _("Dice"),
            _("The dice that the director picks, such as 2d6."),
            "argument",
        ),
    ]
    tens: Annotated[bool, Term(Flag(), _("In tens"), _("Each point is ten."))] = False
    of: Annotated[str, Term(Words(), _("Of what"), _("What is being counted."))] = ""

    @property
    def scale(self) -> int:
        return 10 if self.tens else 1

    @property
    def noun(self) -> str:
        """What is counted: `of`, or else the label of the dice."""
        return self.of or parse_amount(self.notation).label

    @classmethod
    def announce(cls, outcome: str, words: Mapping[str, str]) -> Verdict:
        total = read_integer(outcome)
        noun = words.get("of") or words.get("notation", "")
        return Verdict(outcome if total is None else _amount(total, noun))

    def rule(self, roller: Roller, rules: Rules) -> "QuantityResult":
        roll = roller.roll(parse_amount(self.notation))
        return QuantityResult(
            terms=self, faces=roller.faces, roll=roll, total=roll.total * self.scale
        )

    def chances(self, rules: Rules, budget: int) -> Odds:
        from proeza.reports.histogram import histogram

        totals = parse_amount(self.notation).odds(budget)

        def explain(odds: Odds) -> Iterator[Block]:
            yield from self.statement(rules)
            yield from histogram(totals, scale=self.scale)

        chances = {total * self.scale: chance for total, chance in totals.items()}
        return Odds(self, chances, explain, mean=totals.mean * self.scale, **self.facts())

    def statement(self, rules: Rules) -> Iterator[Block]:
        yield note(self.noun, self.reading())

    def facts(self) -> dict[str, Any]:
        """What the JSON of a result and of the odds both hold."""
        return {"of": self.noun} if self.noun else {}

    def reading(self) -> Message:
        dice = parse_amount(self.notation).reading()
        return joined([dice, _("in tens")], " · ") if self.tens else dice


class QuantityResult(Result[Quantity], frozen=True, kw_only=True):
    unlisted = ("roll",)

    roll: Roll
    total: int

    def explain(self) -> Iterator[Block]:
        why = formula("{n} × 10", n=self.roll.total) if self.terms.tens else None
        yield line(*shown(self.roll), Verdict(_amount(self.total, self.terms.noun), reason=why))
        yield note(self.terms.reading())

    def data(self) -> dict[str, Any]:
        return super().data() | self.terms.facts()

    def measures(self) -> dict[Measure, int]:
        return {"total": self.total}

    def found(self) -> tuple[str, int] | None:
        return (self.terms.noun, self.total) if self.terms.noun and self.total > 0 else None

    def published(self) -> tuple[str, None]:
        return str(self.total), None


def _amount(total: int, noun: str) -> Message:
    """As in `orcs: 1`, since a noun that a user typed cannot be made to agree with the number."""
    return joined([noun, total] if noun else [total], ": ")
