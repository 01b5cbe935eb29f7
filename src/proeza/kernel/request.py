"""A throw outside any campaign, from a door's options to its answer."""

from collections.abc import Mapping
from typing import Annotated, Any

from proeza.dice import DEFAULT_BUDGET
from proeza.kernel.kinds import Flag, GivenFaces, Seed, Whole
from proeza.kernel.terms import Field, Term, Terms, given
from proeza.kernel.throw import Odds, Result, Throw
from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)


class Manner(Terms, frozen=True, kw_only=True):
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

    def odds_of(self, throw: Throw[Any, Any], rules: Terms | None, budget: int) -> Odds:
        if self.attempts is None:
            return throw.odds(rules=rules, budget=budget)
        from proeza.kernel import attempts

        return attempts.within(throw, self.attempts, rules or throw.info.rules(), budget)


def manner_fields(throw: type[Throw[Any, Any]]) -> tuple[Field, ...]:
    return tuple(f for f in Manner.fields() if f.key != "attempts" or throw.info.may_retry)


def request_fields(throw: type[Throw[Any, Any]]) -> tuple[Field, ...]:
    """Every option that `perform` takes for this throw."""
    return throw.fields() + manner_fields(throw)


def perform(
    throw: type[Throw[Any, Any]],
    options: Mapping[str, object],
    rules: Terms | None = None,
    budget: int = DEFAULT_BUDGET,
) -> Result[Any] | Odds:
    """Rule on a throw or give its odds. Either answer has `report()` and `data()`."""
    found = given(options, request_fields(throw))
    manner = Manner.read({f.key: found.pop(f.key, None) for f in Manner.fields()})
    terms = throw.read(found)
    if manner.odds:
        return manner.odds_of(terms, rules, budget)
    result: Result[Any] = terms.resolve(dice=manner.dice, seed=manner.seed, rules=rules)
    return result
