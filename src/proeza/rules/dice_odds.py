"""The odds of one dice expression, or of several to compare."""

import re
from typing import Self

from msgspec import Struct

from proeza.dice import DEFAULT_BUDGET, Distribution, Expression, check_cost, parse
from proeza.reports.histogram import side_by_side
from proeza.reports.report import Report
from proeza.rules.free_roll import explain_odds
from proeza.text import Catalogue, ProezaError, joined, quoted

_ = Catalogue(__name__)

MOST_COMPARED = 6


def read_expressions(*texts: str) -> tuple[Expression, ...]:
    """The expressions to compare. One text may hold several, with `;` between them."""
    parts = [part for text in texts for part in _split(text)] or [""]
    if len(parts) > MOST_COMPARED:
        why = _("At most {n} rolls can be compared at once.", n=MOST_COMPARED)
        raise ProezaError("limit_exceeded", why)
    expressions = []
    for place, part in enumerate(parts):
        try:
            expressions.append(parse(part))
        except ProezaError as error:
            error.suggestions = tuple(
                "; ".join(map(str.strip, (*parts[:place], meant, *parts[place + 1 :])))
                for meant in error.suggestions
            )
            raise (error.at(quoted(part)) if len(parts) > 1 else error) from None
    return tuple(expressions)


def _split(text: str) -> list[str]:
    # A semicolon with no digit after it is part of a label.
    parts = re.split(r";(?=[^;]*\d)", text, maxsplit=MOST_COMPARED)
    return [part for part in parts if part.strip()]


class DiceOdds(Struct, frozen=True):
    """Expressions, each with its exact odds."""

    columns: tuple[tuple[Expression, Distribution], ...]

    @classmethod
    def of(cls, expressions: tuple[Expression, ...], budget: int = DEFAULT_BUDGET) -> Self:
        """The expressions share one budget, which is checked before any work."""
        cost = sum(expression.cost for expression in expressions)
        check_cost("; ".join(expression.text for expression in expressions), cost, budget)
        return cls(tuple((expression, expression.odds(budget)) for expression in expressions))

    def report(self) -> Report:
        if len(self.columns) == 1:
            [(expression, totals)] = self.columns
            title = joined(filter(None, (_("Odds"), expression.label)), " · ")
            return Report(title, tuple(explain_odds(expression, totals)))
        return Report(_("Odds side by side"), tuple(side_by_side(self.columns)))

    @property
    def rows(self) -> int:
        return sum(len(totals) for _expression, totals in self.columns)
