"""The check (suma al dado): subtotal + modifier + dice must exceed a difficulty."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from msgspec import Struct

from proeza.dice import parse
from proeza.games.aedos import from_sheets, terms
from proeza.games.aedos.destiny import Fate
from proeza.games.aedos.rules import Rules, by_level
from proeza.games.aedos.sides import Played, Side, Total, comparison
from proeza.reports.gist import Gist
from proeza.reports.report import Block, Line, line, note, notice
from proeza.rules.roller import Roller
from proeza.rules.throw import (
    FilledTerms,
    Measure,
    Odds,
    Outcome,
    Result,
    SeatSheets,
    Throw,
    ThrowInfo,
    shares,
)
from proeza.terms.fields import Term
from proeza.terms.kinds import Choice, NumberOrName, Option, Whole
from proeza.text import Catalogue, Message, ProezaError, choose, formula, joined

_ = Catalogue(__name__)

Passing = Literal["success", "failure"]
OUTCOMES = {"success": Outcome(_("Success"), "good"), "failure": Outcome(_("Failure"), "bad")}

_KINDS = (
    Option("attribute", _("Attribute"), ("atributo",)),
    Option("skill", _("Skill"), ("habilidad", "habilidade")),
    Option("faculty", _("Faculty"), ("facultad", "faculdade")),
)
_USUAL = {"attribute": "Fácil", "skill": "Difícil"}


class _TraitKind(Choice, frozen=True):
    """Directors also head with `Rasgo` a column that names the trait itself."""

    def read(self, raw: object) -> str:
        try:
            return super().read(raw)
        except ProezaError as error:
            hint = _("The trait's own name goes under Attribute, Skill or Faculty.")
            raise ProezaError(error.code, joined([error.message, hint], " ")) from None


def passing(total: Total, target: int, *, ties_succeed: bool = False) -> Passing:
    """To succeed is to exceed: an equal Total fails, unless the house says otherwise."""
    if total is not None and (total > target or (ties_succeed and total == target)):
        return "success"
    return "failure"


class Target(Struct, frozen=True):
    """A difficulty before easing, and where it came from."""

    value: int
    name: str = ""
    level: int | None = None


class Check(Throw[Rules, "CheckResult"], frozen=True, kw_only=True):
    """A character against a circumstance. `Check(subtotal=6, difficulty=10).resolve()`."""

    info = ThrowInfo(
        name="aedos.check",
        title=_("Check"),
        summary=_("Subtotal + modifier + dice must exceed the difficulty."),
        hidden=_("Difficulty hidden"),
        rules=Rules,
        example={"subtotal": 6, "difficulty": 9},
        words={"pt": "soma", "es": "suma"},
        outcomes=OUTCOMES,
        picks=from_sheets.OURS,
        may_retry=True,
        narrators=("difficulty", "roll", "eased"),
    )

    subtotal: terms.Subtotal
    difficulty: Annotated[
        int | str | None,
        Term(
            NumberOrName(lambda rules: rules.difficulties),
            _("Difficulty"),
            _("A number or a name. With none, Fácil for an attribute and Difícil for a skill."),
        ),
    ] = None
    modifier: terms.Modifier = 0
    level: Annotated[
        int,
        Term(
            Whole(1, 1000), _("Level"), _("The character's level, for a named difficulty."), "sheet"
        ),
    ] = 1
    kind: Annotated[
        str, Term(_TraitKind(_KINDS), _("Kind of trait"), _("What is being tested."), "sheet")
    ] = "attribute"
    roll: terms.Dice = None
    eased: Annotated[
        int, Term(Whole(0, 1000), _("Eased by"), _("Points taken off the difficulty on a new try."))
    ] = 0
    destiny: terms.Declared = False

    def side(self, rules: Rules) -> Side:
        dice = parse(self.roll or rules.roll)
        return Side(dice, self.subtotal, self.modifier, self.destiny, carried=self.carried_at(0))

    def sheet_values(self) -> tuple[int]:
        return (self.subtotal,)

    def target(self, rules: Rules) -> Target:
        if self.eased > rules.max_easing:
            message = _(
                "A difficulty can be eased by at most {most} in all, not by {n}.",
                most=rules.max_easing,
                n=self.eased,
            )
            raise ProezaError("rule_forbids", message, "eased")
        return _target(self.difficulty, self.kind, self.level, rules)

    def rule(self, roller: Roller, rules: Rules) -> "CheckResult":
        target = self.target(rules)
        difficulty = target.value - self.eased
        played = self.side(rules).alone(roller, rules)
        return CheckResult(
            terms=self,
            rules=rules,
            played=played,
            faces=roller.faces,
            outcome=passing(played.total, difficulty, ties_succeed=rules.ties_succeed),
            difficulty=difficulty,
            total=played.total,
            destiny=played.destiny,
            possible=self._possible(difficulty, rules),
        )

    def chances(self, rules: Rules, budget: int) -> Odds:
        difficulty = self.target(rules).value - self.eased
        weights: Counter[str] = Counter()
        for total, ways in self.side(rules).totals(rules, budget).items():
            weights[passing(total, difficulty, ties_succeed=rules.ties_succeed)] += ways

        def explain(odds: Odds) -> Iterator[Block]:
            yield from self.statement(rules)
            yield odds.chart()

        return Odds(self, shares(OUTCOMES, weights), explain, difficulty=difficulty)

    def statement(self, rules: Rules) -> Iterator[Block]:
        yield line(
            formula("Total = {sum}", sum=self.side(rules).sum()),
            _("with destiny") if self.side(rules).has_destiny else None,
            self.against(rules),
        )
        difficulty = self.target(rules).value - self.eased
        if self._possible(difficulty, rules):
            return
        side = self.side(rules)
        may_help = rules.destiny and not side.has_destiny
        if may_help and self.replace(destiny=True)._possible(difficulty, rules):
            message = _(
                "Without destiny, this check cannot succeed: {sum} never beats {difficulty}.",
                sum=side.sum(),
                difficulty=difficulty,
            )
            yield notice(message)
        else:
            yield self.hopeless(difficulty, rules)

    def _possible(self, difficulty: int, rules: Rules) -> bool:
        side = self.side(rules)
        return any(
            passing(side.total(side.dice.high, row), difficulty, ties_succeed=rules.ties_succeed)
            == "success"
            for row in side.rows(rules)
        )

    def hopeless(self, difficulty: int, rules: Rules) -> Line:
        if self.carried_at(0) and self.replace(carried=())._possible(difficulty, rules):
            return notice(_("With the destiny that waits, this check cannot succeed."))
        message = _(
            "This check cannot succeed: {sum} never beats {difficulty}.",
            sum=self.side(rules).sum(),
            difficulty=difficulty,
        )
        return notice(message)

    def against(self, rules: Rules) -> Message:
        """The difficulty, with its name and its easing."""
        target = self.target(rules)
        value: Message | int = target.value
        if target.level is not None:
            value = _("{n} ({name}, level {level})", n=value, name=target.name, level=target.level)
        elif target.name:
            value = formula("{n} ({name})", n=value, name=target.name)
        if self.eased:
            value = _("{before} eased to {n}", before=value, n=target.value - self.eased)
        return _("difficulty {value}", value=value)

    @classmethod
    def fill(cls, options: dict[str, Any], seated: SeatSheets, rules: Rules) -> FilledTerms:
        filled = from_sheets.check(options, seated)
        difficulty, kind = filled.options.get("difficulty"), filled.options.get("kind", "attribute")
        if "level" not in filled.options and _target(difficulty, kind, 1, rules).level:
            message = _("The sheet has no level, which this difficulty depends on. Give one.")
            raise ProezaError("missing_term", message, "level")
        return filled

    def easing_left(self, rules: Rules) -> int:
        return max(rules.max_easing - self.eased, 0)

    def within_limits(self, rules: Rules) -> Self:
        return self.replace(eased=min(self.eased, rules.max_easing))

    def eased_by(self, points: int) -> Self:
        return self.replace(eased=self.eased + points)


def _target(difficulty: int | str | None, kind: str, level: int, rules: Rules) -> Target:
    if isinstance(difficulty, int):
        return Target(difficulty)
    typed = difficulty or _USUAL.get(kind)
    if typed is None:
        message = _("A faculty has no standard difficulty. Give a number or a name.")
        raise ProezaError("missing_term", message, "difficulty")
    try:
        name = choose(
            typed, {n: n for n in rules.difficulties}, _("a whole number or a difficulty")
        )
    except ProezaError as error:
        raise error.at(_("Difficulty"), "difficulty") from None
    per_level, fixed = by_level(rules.difficulties[name])
    return Target(per_level * level + fixed, name, level if per_level else None)


class CheckResult(Result[Check], frozen=True, kw_only=True):
    unlisted = ("rules", "played")

    rules: Rules
    played: Played
    outcome: Passing
    difficulty: int
    total: Total
    destiny: Fate | None
    possible: bool

    def explain(self) -> Iterator[Block]:
        if self.destiny:
            yield self.destiny.line()
        why = _("by destiny") if self.total is None else comparison(self.total, self.difficulty)
        verdict = Check.info.verdict(self.outcome, why)
        yield line(*self.played.parts(), self.terms.against(self.rules), verdict)
        if self.total == self.difficulty:
            yield note(
                _("By house rule, a Total equal to the difficulty succeeds.")
                if self.outcome == "success"
                else _("The Total must exceed the difficulty; equalling it is not enough.")
            )
        if not self.possible:
            yield self.terms.hopeless(self.difficulty, self.rules)

    def gist(self) -> Gist:
        if self.total is None:
            return super().gist()
        needed = self.difficulty + (not self.rules.ties_succeed)
        return super().gist().because(_("{total}, and needed {n}", total=self.total, n=needed))

    def measures(self) -> dict[Measure, int]:
        if self.total is None:
            return {}
        return {"margin": abs(self.total - self.difficulty), "total": self.total}

    def lost_actions(self, seat: int) -> int:
        return self.played.row.lost_actions
