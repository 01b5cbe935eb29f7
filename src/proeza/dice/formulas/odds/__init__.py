"""The exact odds of a throw's outcomes and result, from the formulas that roll it.

`translation` turns the formulas into a `program` of draws and operations, with the terms put in.
`running` takes it over every way that the dice can fall, in `tables` of the values still to be
read, and `pools` gives the ways of each group of dice. `meter` holds them all to the budget.
"""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from proeza.dice.distribution import Distribution
from proeza.dice.exact.costs import printing
from proeza.dice.expression import DEFAULT_BUDGET
from proeza.dice.formulas.odds.meter import Meter
from proeza.dice.formulas.odds.program import Program
from proeza.dice.formulas.odds.readings import summed
from proeza.dice.formulas.odds.running import run
from proeza.dice.formulas.odds.translation import Translator
from proeza.dice.formulas.term_dice import TermValue
from proeza.dice.formulas.tree import Formula, Name, Step

__all__ = ["ThrowOdds", "throw_odds"]


class ThrowOdds(Struct, frozen=True):
    #: Over the place of the first condition that holds, which is their number if none does.
    outcomes: Distribution
    result: Distribution | None
    #: How much of the budget they took.
    cost: int


def throw_odds(
    steps: Sequence[Step],
    terms: Mapping[str, TermValue],
    *,
    whens: Sequence[Formula] = (),
    result: str | None = None,
    against: Mapping[str, TermValue] | None = None,
    closing: Sequence[Step] = (),
    budget: int = DEFAULT_BUDGET,
) -> ThrowOdds:
    """The odds of `whens` and of the step `result`. `against` is the other side's terms, if any.

    They are refused if they pass `budget`, or if some roll would be, as for dividing by zero.
    """
    meter = Meter(budget)
    program = Program(meter)
    mentions = [Name(result or "")]
    inspected: set[str] = set()
    for formula in [*[step.formula for step in (*steps, *closing)], *whens]:
        mentions += formula.mentions
        inspected |= formula.inspected
    if against is not None:
        mentions += [Name(own.name, True) for step in steps for own in step.formula.mentions]
    translator = Translator(program, inspected, summed(mentions, [1] * len(mentions)))
    translator.add_side(steps, terms, against=False)
    if against is not None:
        translator.add_side(steps, against, against=True)
    translator.add_steps(closing)
    translator.check_dice()
    outcomes = program.marginal(translator.first_that_holds(whens))
    totals = None if result is None else program.marginal(translator.value_of(result))
    run(program)
    for marginal in filter(None, (outcomes, totals)):
        bits = sum(marginal.weights.values()).bit_length()
        meter.reserve(len(marginal.weights) * printing(bits))
    by_total = None if totals is None else Distribution(totals.weights)
    return ThrowOdds(Distribution(outcomes.weights), by_total, meter.spent)
