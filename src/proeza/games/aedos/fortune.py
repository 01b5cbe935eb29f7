"""The throw of possibility, and luck, its opposed variant."""

from collections import Counter
from collections.abc import Iterator
from itertools import product
from typing import Annotated

from proeza.dice import parse
from proeza.games.aedos import opposed
from proeza.games.aedos.check import OUTCOMES, Passing, passing
from proeza.games.aedos.destiny import D6
from proeza.games.aedos.rules import Rules
from proeza.games.aedos.sides import Played, Side, comparison
from proeza.reports.report import Block, line, note
from proeza.rules.roller import Roller
from proeza.rules.throw import Measure, Odds, Result, Throw, ThrowInfo, shares
from proeza.terms.fields import Term
from proeza.terms.kinds import Sum
from proeza.text import Catalogue, Text

_ = Catalogue(__name__)

_ORDER = (_("First"), _("Second"))
_RULE = _("The second must be greater than the first.")


class Possibility(Throw[Rules, "PossibilityResult"], frozen=True, kw_only=True):
    """A slim chance, such as finding something. `Possibility(second=-1).odds()`."""

    info = ThrowInfo(
        name="aedos.possibility",
        title=_("Possibility throw"),
        summary=_("Two d6 in order; the second must be greater than the first."),
        rules=Rules,
        words={"pt": "possibilidade", "es": "posibilidad"},
        outcomes=OUTCOMES,
        may_retry=True,
    )

    first: Annotated[int, Term(Sum(), _("First modifier"), _("Added to the first d6."))] = 0
    second: Annotated[int, Term(Sum(), _("Second modifier"), _("Added to the second d6."))] = 0

    def sides(self) -> tuple[Side, Side]:
        return _one_die(self.first), _one_die(self.second)

    def grade(self, first: int, second: int) -> Passing:
        return passing(second + self.second, first + self.first)

    def rule(self, roller: Roller, rules: Rules) -> "PossibilityResult":
        played = tuple(side.play(roller, None) for side in self.sides())
        first, second = roller.faces
        totals = (first + self.first, second + self.second)
        return PossibilityResult(
            terms=self,
            faces=roller.faces,
            played=played,
            outcome=self.grade(first, second),
            totals=totals,
            margin=totals[1] - totals[0],
        )

    def chances(self, rules: Rules, budget: int) -> Odds:
        ways = Counter(self.grade(*faces) for faces in product(range(1, D6 + 1), repeat=2))

        def explain(odds: Odds) -> Iterator[Block]:
            yield from self.statement(rules)
            yield odds.chart()

        return Odds(self, shares(OUTCOMES, ways), explain)

    def statement(self, rules: Rules) -> Iterator[Block]:
        for label, side in zip(_ORDER, self.sides(), strict=True):
            yield line(label, side.sum())


class PossibilityResult(Result[Possibility], frozen=True, kw_only=True):
    unlisted = ("played",)

    played: tuple[Played, ...]
    outcome: Passing
    totals: tuple[int, int]
    margin: int

    def explain(self) -> Iterator[Block]:
        for label, played in zip(_ORDER, self.played, strict=True):
            yield line(label, *played.parts())
        first, second = self.totals
        yield line(Possibility.info.verdict(self.outcome, comparison(second, first)))
        yield note(_RULE)

    def measures(self) -> dict[Measure, int]:
        return {"margin": abs(self.margin)}


class Luck(opposed.Opposed, frozen=True, kw_only=True):
    """Whom fortune favours. `Luck(player=1).resolve()`."""

    info = ThrowInfo(
        name="aedos.luck",
        title=_("Luck throw"),
        summary=_("The player's d6 against the director's; the greater is favoured."),
        rules=Rules,
        words={"pt": "sorte", "es": "suerte"},
        outcomes=opposed.OUTCOMES,
        seating="opposed",
        may_retry=True,
        narrators=("director",),
    )

    player: Annotated[int, Term(Sum(), _("Player's modifier"), _("Added to the player's d6."))] = 0
    director: Annotated[
        int, Term(Sum(), _("Director's modifier"), _("Added to the director's d6."))
    ] = 0

    def sides(self, rules: Rules) -> tuple[Side, Side]:
        return _one_die(self.player), _one_die(self.director, seat=1)

    def seat_labels(self) -> tuple[Text, Text]:
        return self.who or _("Player"), self.opponent or _("Director")


def _one_die(modifier: int, seat: int = 0) -> Side:
    return Side(parse("1d6"), modifier=modifier, seat=seat)
