"""The chance of succeeding within so many tries."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import takewhile

from proeza.reports.report import Block, Chart, Line, line, note
from proeza.rules.throw import AnyThrow, Odds, Outcome, bar
from proeza.terms.fields import Terms
from proeza.text import Catalogue, fraction_text, percent

_ = Catalogue(__name__)

_MOST_BARS = 10


def within(throw: AnyThrow, attempts: int, rules: Terms, budget: int) -> Odds:
    """Odds of success by the last try, easing a point after each failure while that is allowed.

    What was declared, such as destiny, goes with the first try alone.
    """
    undeclared = {f.name: False for f in throw.fields() if f.term.role == "declaration"}
    # A longer run makes longer fractions, so each try gets its share of the budget.
    share = budget // attempts
    first = throw.odds(rules=rules, budget=share)
    current, chance = throw, first.success
    failing = Fraction(1)
    by_try = []
    for attempt in range(attempts):
        if attempt:
            again = current.replace(**undeclared).eased_by(min(1, current.easing_left(rules)))
            if again != current:
                current, chance = again, again.odds(rules=rules, budget=share).success
        failing *= 1 - chance
        by_try.append(1 - failing)
    easing = min(attempts - 1, throw.easing_left(rules))

    def explain(odds: Odds) -> Iterator[Block]:
        # What comes before the chart of one try is the statement of its terms.
        yield from takewhile(lambda block: isinstance(block, Line), first.report().blocks)
        yield line(
            _.plural(
                "Success in {n} try: {chance}",
                "Success within {n} tries: {chance}",
                attempts,
                chance=percent(odds["success"]),
            )
        )
        shown = [*range(1, min(attempts, _MOST_BARS)), attempts]
        labels = {n: _.plural("{n} try", "{n} tries", n) for n in shown}
        yield Chart(tuple(bar(Outcome(labels[n], "good"), by_try[n - 1]) for n in shown))
        if easing:
            yield note(_("Eased by a point after each failure, {n} in all.", n=easing))

    return Odds(
        throw,
        {"success": 1 - failing, "failure": failing},
        explain,
        attempts=attempts,
        chance=fraction_text(1 - failing),
    )
