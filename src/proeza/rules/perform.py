"""A throw outside any campaign, from a door's options to its answer."""

from collections.abc import Mapping
from typing import Annotated, Any

from proeza.dice import DEFAULT_BUDGET
from proeza.rules.throw import AnyThrow, Odds, Result
from proeza.terms.fields import Field, Term, Terms, given
from proeza.terms.kinds import Flag, GivenFaces, Seed, Whole
from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)


class RollOptions(Terms, frozen=True, kw_only=True):
    """How a throw is made: the options that go with every one."""

    dice: Annotated[
        tuple[int, ...] | None,
        Term(
            GivenFaces(),
            _("Your own faces"),
            _("Use these faces, in the order rolled. On a d10, 0 means 10."),
        ),
    ] = None
    seed: Annotated[
        str | None, Term(Seed(), _("Seed"), _("Repeatable dice: the same text, the same faces."))
    ] = None
    odds: Annotated[
        bool, Term(Flag(), _("Odds"), _("Roll nothing, and give the exact chance of each outcome."))
    ] = False
    attempts: Annotated[
        int | None,
        Term(
            Whole(1, 100),
            _("Tries"),
            _("With the odds: the chance of success within so many tries."),
        ),
    ] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.odds and (self.dice is not None or self.seed is not None):
            raise ProezaError("usage", _("The odds roll nothing, so they take no faces or seed."))
        if self.attempts is not None and not self.odds:
            raise ProezaError("usage", _("A number of tries goes only with the odds."), "attempts")

    def odds_of(self, throw: AnyThrow, rules: Terms | None, budget: int) -> Odds:
        if self.attempts is None:
            return throw.odds(rules=rules, budget=budget)
        from proeza.rules import attempts

        return attempts.within(throw, self.attempts, rules or throw.info.rules(), budget)


def take_odds_flag(options: dict[str, Any]) -> bool:
    """Whether a door's options ask for the odds. It takes `odds` out of them."""
    asked = {"odds": options.pop("odds", None), "attempts": options.get("attempts")}
    return RollOptions.read(asked).odds


def roll_option_fields(throw: type[AnyThrow]) -> tuple[Field, ...]:
    return tuple(f for f in RollOptions.fields() if f.key != "attempts" or throw.info.may_retry)


def request_fields(throw: type[AnyThrow]) -> tuple[Field, ...]:
    """Every option that `perform` takes for this throw."""
    return throw.fields() + roll_option_fields(throw)


def perform(
    throw: type[AnyThrow],
    options: Mapping[str, object],
    rules: Terms | None = None,
    budget: int = DEFAULT_BUDGET,
) -> Result[Any] | Odds:
    """Rule on a throw or give its odds. Either answer has `report()` and `data()`."""
    found = given(options, request_fields(throw))
    roll_options = RollOptions.read({f.key: found.pop(f.key, None) for f in RollOptions.fields()})
    terms = throw.read(found)
    if roll_options.odds:
        return roll_options.odds_of(terms, rules, budget)
    result: Result[Any] = terms.resolve(dice=roll_options.dice, seed=roll_options.seed, rules=rules)
    return result
