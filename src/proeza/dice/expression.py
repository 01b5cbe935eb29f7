"""A parsed expression, and the short ways to roll one or ask for its odds."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Final

from proeza.dice.limits import MOST_DICE, bounds
from proeza.dice.parser import read
from proeza.dice.reading import reading
from proeza.dice.rolling import Roll, roller
from proeza.dice.sources import GivenDice, SecureDice, SeededDice, Source, read_faces
from proeza.dice.spelling import spelt
from proeza.dice.tree import Parsed, rolls_no_die
from proeza.text import Catalogue, Message, ProezaError, any_of, joined, quoted

if TYPE_CHECKING:
    from proeza.dice.distribution import Distribution

_ = Catalogue(__name__)

# A step is about a microsecond of work, printing included, or 80 bytes of memory.
DEFAULT_BUDGET: Final = 4_000_000
SERVER_BUDGET: Final = 250_000

_SECURE = SecureDice()
# Each correction reads the text again, so a longer or faultier text gets no suggestion.
_MOST_FAULTS = 8
_LONGEST_CORRECTED = 200
_LONGEST_EXPLAINED = 40


class Expression(Parsed, frozen=True, dict=True):
    """What `parse` gives: dice that can be rolled, and asked for their odds."""

    may_overrun: bool  # whether explosions could take it past the limit on dice

    @property
    def low(self) -> int:
        """No roll comes to less."""
        return bounds(self.root)[0]

    @property
    def high(self) -> int:
        """No roll comes to more."""
        return bounds(self.root)[1]

    @property
    def cost(self) -> int:
        """The estimated steps to work out the odds and print every row."""
        from proeza.dice.exact import plan

        return plan(self.root).cost

    @cached_property
    def _roller(self) -> Callable[[Source], Roll]:
        return roller(self)

    def reading(self) -> Message:
        """How the text was read, in words."""
        return reading(self.root, self.repeats)

    def roll(self, source: Source) -> Roll:
        """One repetition."""
        result = self._roller(source)
        if self.may_overrun:
            check_drawn(len(result.faces))
        return result

    def rolls(self, source: Source) -> tuple[Roll, ...]:
        """Every repetition. They share the limit on dice."""
        results, drawn = [], 0
        for _repetition in range(self.repeats):
            results.append(self._roller(source))
            check_drawn(drawn := drawn + len(results[-1].faces))
        return tuple(results)

    def odds(self, budget: int = DEFAULT_BUDGET) -> "Distribution":
        """The exact odds of one repetition, refused before any work if `cost` passes `budget`."""
        from proeza.dice.distribution import Distribution
        from proeza.dice.exact import plan

        planned = plan(self.root)
        check_cost(self.text, planned.cost, budget)
        return Distribution(planned.run(), self)


def check_drawn(drawn: int) -> None:
    """Refuse a roll whose explosions have taken it to `drawn` dice, if that is too many."""
    if drawn > MOST_DICE:
        why = _("Explosions ran past the limit of {limit} dice. Roll fewer.", limit=MOST_DICE)
        raise ProezaError("limit_exceeded", why)


def check_cost(text: str, cost: int, budget: int) -> None:
    """Refuse odds of `text` that would cost more than `budget`."""
    if cost > budget:
        why = _(
            "The exact odds of {text} would take about {cost} steps, and the budget is {budget}. "
            "Try fewer dice or fewer sides.",
            text=quoted(text),
            cost=cost,
            budget=budget,
        )
        raise ProezaError("too_costly", why)


@lru_cache(maxsize=512)
def parse(text: str) -> Expression:
    """Read `text`, or refuse it with the position and what was probably meant. No die is drawn."""
    try:
        return _expression(text)
    except ProezaError as error:
        raise with_suggestions(error) from None


@lru_cache(maxsize=512)
def parse_amount(text: str) -> Expression:
    """As `parse`, where a plain number is a fixed amount."""
    try:
        return _expression(text, or_number=True)
    except ProezaError as error:
        raise with_suggestions(error) from None


def _expression(text: str, *, or_number: bool = False) -> Expression:
    root, repeats, canonical, label = read(text, or_number=or_number)
    return Expression(canonical, label, repeats, root, "!" in spelt(root))


def with_suggestions(error: ProezaError) -> ProezaError:
    """The refusal with "Did you mean …?" added, if all of the text's faults can be put right."""
    meant = list(filter(None, map(_corrected, error.suggestions)))
    texts = tuple(f"{each.text} # {each.label}" if each.label else each.text for each in meant)
    sentences = [error.message]
    if len(meant) == 1 and rolls_no_die(meant[0].root):
        sentences.append(_("For only the sum, write “{text}”.", text=texts[0]))
        texts = ()
    elif meant:
        offers = any_of(_offer(text, each) for text, each in zip(texts, meant, strict=True))
        sentences.append(_("Did you mean {name}?", name=offers))
    message = joined(sentences, " ")
    return ProezaError(error.code, message, position=error.position, suggestions=texts)


def _offer(text: str, meant: Expression) -> Message:
    if len(meant.text) > _LONGEST_EXPLAINED:
        return _("“{text}”", text=text)
    return _("“{text}” ({reading})", text=text, reading=meant.reading())


def _corrected(text: str) -> Expression | None:
    """Follows the parser's corrections, one fault at a time, while there is no choice."""
    for _fault in range(_MOST_FAULTS):
        if len(text) > _LONGEST_CORRECTED:
            break
        try:
            return _expression(text)
        except ProezaError as error:
            if len(error.suggestions) != 1 or error.suggestions[0].startswith("("):
                break
            (text,) = error.suggestions
    return None


def roll(text: str, *, dice: Sequence[int] | str | None = None, seed: str | None = None) -> Roll:
    """Roll once: with the faces in `dice`, from `seed`, or else from secure randomness.

    A repeat such as `6#4d6kh3` has no one total, and is refused: `rolls` takes it.
    """
    expression = parse(text)
    if expression.repeats > 1:
        why = _(
            "{text} is {n} separate rolls. Call proeza.rolls to get them all.",
            text=quoted(expression.text),
            n=expression.repeats,
        )
        raise ProezaError("usage", why)
    if dice is None and seed is None:
        return expression.roll(_SECURE)
    return rolls(text, dice=dice, seed=seed)[0]


def rolls(
    text: str, *, dice: Sequence[int] | str | None = None, seed: str | None = None
) -> tuple[Roll, ...]:
    """As `roll`, giving one roll for each repetition."""
    expression = parse(text)
    if dice is None:
        return expression.rolls(_SECURE if seed is None else SeededDice(str(seed)))
    if seed is not None:
        raise ProezaError("usage", _("Give either the faces or a seed, not both."))
    given = GivenDice(read_faces(dice))
    results = expression.rolls(given)
    given.finish()
    return results


def odds(text: str) -> "Distribution":
    """The exact chance of each total. For a repeat, these are the odds of each of its rolls."""
    return parse(text).odds()
