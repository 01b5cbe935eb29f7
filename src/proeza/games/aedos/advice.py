"""Advice for AEDOS: which difficulty to set, and whether to spend destiny."""

from collections import Counter
from typing import TYPE_CHECKING, Annotated

from proeza.games.aedos.check import Check, passing
from proeza.games.aedos.contest import Contest
from proeza.games.aedos.destiny import fates
from proeza.games.aedos.rules import Rules
from proeza.reports.report import Chart, Verdict, line, note
from proeza.rules.advice import Advice, AdviceResult, Question, Wanted
from proeza.rules.throw import Outcome, bar, shares
from proeza.terms.fields import Term
from proeza.terms.kinds import Whole
from proeza.text import Catalogue, ProezaError, fraction_text, percent

if TYPE_CHECKING:
    from fractions import Fraction

_ = Catalogue(__name__)

_NEIGHBOURS = 3
_MOST_COLUMNS = 12
_MOST_ROWS = 40
# The difficulty is varied as a number, so nothing that leads up to one is asked for.
_DIFFICULTY = {"difficulty": 0, "eased": 0, "level": 1, "kind": "attribute"}


def _steps(check: Check, rules: Rules, budget: int) -> "dict[int, Fraction]":
    """The hardest difficulty that has each chance, and the easiest that has none. Easiest first."""
    from fractions import Fraction

    totals = check.side(rules).totals(rules, budget)
    reached = sorted((total for total in totals if total is not None), reverse=True) or [0]
    margin = 0 if passing(0, 0, ties_succeed=rules.ties_succeed) == "success" else 1
    steps, ways, whole = {reached[0] - margin + 1: Fraction()}, 0, totals.total()
    for total in reached:
        ways += totals[total]
        steps[total - margin] = Fraction(ways, whole)
    return dict(reversed(steps.items()))


class Suggest(Advice[Rules], frozen=True, kw_only=True):
    question = Question(
        name="aedos.suggest",
        title=_("Which difficulty?"),
        summary=_("The difficulty that gives a character about the chance that you want."),
        words={"pt": "sugerir", "es": "sugerir"},
        throws=(Check,),
        varies=_DIFFICULTY,
    )

    chance: Wanted

    def advise(self, throw: Check, rules: Rules, budget: int) -> AdviceResult:
        from proeza.rules.sweep import Axis, Sweep

        steps = _steps(throw, rules, budget)
        sweep = Sweep.of(steps.__getitem__, Axis.of(_("Difficulty"), steps))
        best = sweep.nearest(self.chance, _NEIGHBOURS)
        terms = throw.replace(difficulty=best.value).statement(rules)
        blocks = best.blocks(lambda difficulty: _("Difficulty {n}", n=difficulty), terms)
        return self.answer(blocks, difficulty=best.value, chance=fraction_text(best.chance))


class HeatMap(Advice[Rules], frozen=True, kw_only=True):
    question = Question(
        name="aedos.heatmap",
        title=_("Chance of success by subtotal and difficulty"),
        summary=_("A heat map of the chance of success, by subtotal and difficulty."),
        words={"pt": "mapa-de-calor", "es": "mapa-de-calor"},
        throws=(Check,),
        varies=_DIFFICULTY | {"subtotal": 0},
        is_heat_map=True,
    )

    lowest: Annotated[
        int, Term(Whole(), _("Lowest subtotal"), _("The first column; 4 if not given."))
    ] = 4
    highest: Annotated[
        int | None,
        Term(
            Whole(),
            _("Highest subtotal"),
            _("The last column; 8 more than the first if not given."),
        ),
    ] = None

    def advise(self, throw: Check, rules: Rules, budget: int) -> AdviceResult:
        from proeza.rules.sweep import Axis, Sweep

        highest = self.lowest + 8 if self.highest is None else self.highest
        if highest < self.lowest:
            raise ProezaError(
                "invalid_value", _("The highest subtotal is below the lowest."), "highest"
            )
        subtotals = _spread(self.lowest, highest, _MOST_COLUMNS)
        share = budget // len(subtotals)
        columns = {each: _steps(throw.replace(subtotal=each), rules, share) for each in subtotals}

        def chance(difficulty: int, subtotal: int) -> "Fraction":
            steps = columns[subtotal]
            return steps[next((each for each in steps if each >= difficulty), max(steps))]

        every = [difficulty for steps in columns.values() for difficulty in steps]
        down = Axis.of(_("Difficulty"), _spread(min(every), max(every), _MOST_ROWS))
        heat = Sweep.of(chance, down, Axis.of(_("Subtotal"), subtotals)).grid()
        side = throw.side(rules)
        terms = note(
            _("Dice {dice}, modifier {n}", dice=side.dice.text, n=side.modifier),
            _("with destiny") if throw.destiny else None,
        )
        return self.answer([terms], heat)


def _spread(low: int, high: int, most: int) -> list[int]:
    """Every number from `low` to `high`, or `most` of them evenly apart, with both ends."""
    count = min(high - low + 1, most)
    return [low + (high - low) * index // max(1, count - 1) for index in range(count)]


class Worth(Advice[Rules], frozen=True, kw_only=True):
    question = Question(
        name="aedos.worth",
        title=_("Is destiny worth it?"),
        summary=_("Whether destiny raises the chance of a check or a contest, and what it risks."),
        words={"pt": "vale-a-pena", "es": "conviene"},
        throws=(Check, Contest),
        varies={"destiny": False},
    )

    def advise(self, throw: Check | Contest, rules: Rules, budget: int) -> AdviceResult:
        plain, spending = (throw.replace(destiny=spent) for spent in (False, True))
        without, with_it = (
            each.odds(rules=rules, budget=budget).success for each in (plain, spending)
        )
        rows = [fate.effect for fate in fates(rules)]
        fails = shares([True], Counter(row.fails for row in rows))[True]
        loses = shares([True], Counter(row.lost_actions > 0 for row in rows))[True]
        if with_it > without:
            verdict = Verdict(_("Yes: destiny raises the chance."), "good")
        elif with_it < without:
            verdict = Verdict(_("No: destiny lowers the chance."), "bad")
        else:
            verdict = Verdict(_("No: the chance is the same, and destiny can be kept."), "mixed")
        bars = (
            bar(Outcome(_("Without destiny"), "neutral"), without),
            bar(Outcome(_("With destiny"), verdict.tone), with_it),
        )
        risk = _(
            "Destiny fails the action outright {fails} of the time, and costs an action {loses}.",
            fails=percent(fails),
            loses=percent(loses),
        )
        return self.answer(
            (line(verdict), *spending.statement(rules), Chart(bars), note(risk)),
            worth=with_it > without,
            without_destiny=fraction_text(without),
            with_destiny=fraction_text(with_it),
            loses_action=fraction_text(loses),
        )
