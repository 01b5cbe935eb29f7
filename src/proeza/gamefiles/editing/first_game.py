"""A first game from a few answers: which dice, what is added, against what, which results."""

import re
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from msgspec import Struct

from proeza.dice.formulas.names import in_language
from proeza.gamefiles.derived import in_formulas
from proeza.gamefiles.editing.document import Document
from proeza.gamefiles.editing.hits import HIT_STEP, hit_formula
from proeza.gamefiles.editing.questions import Answers
from proeza.gamefiles.loader import read_game
from proeza.gamefiles.parsing.mistakes import GameFileError
from proeza.gamefiles.parsing.model import FORMAT
from proeza.text import Catalogue, Language, Message, ProezaError, fold, joined

_ = Catalogue(__name__)

_SUMMED = re.compile(r"([1-9]\d?)?d([2-9]|[1-9]\d|100|f)")
_AND = re.compile(r"(?:^|\s)(?:and|e|y)\s")
_USUAL_POOL = 3


class _Dice(Struct, frozen=True):
    count: int
    #: 0 for Fate dice.
    sides: int

    @property
    def text(self) -> str:
        return f"{self.count}d{self.sides or 'F'}"

    @property
    def lowest(self) -> int:
        return self.count if self.sides else -self.count

    @property
    def highest(self) -> int:
        return self.count * (self.sides or 1)

    @property
    def middle(self) -> int:
        return (self.lowest + self.highest) // 2


def first_text(answers: Answers, language: Language) -> str:
    """The game's file, with its names and formulas in that language."""
    text = Document(_FirstGame(answers, language).tables()).text
    try:
        read_game(text)
    except GameFileError as error:  # any other mistake is shown at its place in the editor
        if "formulas" in error.path:
            hint = (
                []
                if answers.attribute_names
                else [_("To use an attribute, list their names above.")]
            )
            raise ProezaError("invalid_value", joined([error.reason, *hint], " "), "life") from None
    return text


def _dice(answers: Answers) -> _Dice:
    found = _SUMMED.fullmatch(answers.dice.lower().replace(" ", "").replace("%", "100"))
    if found is None:
        message = _("Write dice of one kind, as in 2d10. Others can be added in the next step.")
        raise ProezaError("invalid_value", message, "dice")
    return _Dice(int(found[1] or 1), 0 if found[2] == "f" else int(found[2]))


def _check(answers: Answers, dice: _Dice) -> None:
    if answers.against == "number" and answers.number is None:
        raise ProezaError("missing_term", _("Give the number to reach."), "number")
    _check_bands(answers)
    if answers.reading != "count":
        return
    if not dice.sides:
        raise ProezaError("invalid_value", _("Fate dice can only be added up."), "reading")
    if answers.against == "under":
        message = _("Successes are counted to reach a number. Choose another answer.")
        raise ProezaError("invalid_value", message, "against")
    if not 2 <= (answers.success_from or 0) <= dice.sides:
        message = _("Give a face from 2 to {n}.", n=dice.sides)
        raise ProezaError("invalid_value", message, "success_from")


def _bands(answers: Answers) -> tuple[int | None, int | None, int | None]:
    """The margins at which a critical starts, down to which a partial goes, and a fumble starts."""
    margins = answers.critical_by, answers.partial_by, answers.fumble_by
    if answers.against == "number" and (goal := answers.number) is not None:
        totals = answers.critical_from, answers.partial_from, answers.fumble_up_to
        critical, partial, fumble = (None if total is None else total - goal for total in totals)
        margins = critical, partial and -partial, fumble and -fumble
    wanted = answers.critical, answers.partial, answers.fumble
    critical, partial, fumble = (
        n if is_on else None for n, is_on in zip(margins, wanted, strict=True)
    )
    return critical, partial, fumble


def _check_bands(answers: Answers) -> None:
    critical, partial, fumble = _bands(answers)
    keys = ("critical_by", "partial_by", "fumble_by")
    if answers.against == "number":
        keys = ("critical_from", "partial_from", "fumble_up_to")
    if critical is not None and critical < 1:
        raise ProezaError("invalid_value", _("It must be above the number to reach."), keys[0])
    if partial is not None and partial < 1:
        raise ProezaError("invalid_value", _("It must be below the number to reach."), keys[1])
    if fumble is not None and fumble <= (partial or 0):
        raise ProezaError("invalid_value", _("It must be worse than any other outcome."), keys[2])


class _FirstGame:
    def __init__(self, answers: Answers, language: Language) -> None:
        self._answers, self._language, self._dice = answers, language, _dice(answers)
        _check(answers, self._dice)
        self._rolled = self._key(_("Dice"))
        self._total = self._key(_("Successes") if answers.reading == "count" else _("Total"))
        self._terms: dict[str, dict[str, Any]] = {}
        self._sheet: dict[str, dict[str, Any]] = {}
        self._steps: dict[str, dict[str, Any]] = {}

    def tables(self) -> dict[str, Any]:
        answers = self._answers
        goal = self._add_steps(self._added())
        throw: dict[str, Any] = {"name": self._said(_.within("throw", "Test"))}
        throw |= {"result": self._total, "terms": self._terms, "steps": self._steps}
        if answers.against == "opponent":
            margin = self._key(_("Margin"))
            closing = {"formula": f"{self._total} - {goal}", "label": self._said(_("Margin"))}
            throw |= {"opposed": True, "result": margin, "closing": {margin: closing}}
        throw["outcomes"] = [*self._outcomes(goal)]
        throws = {self._key(_.within("throw", "Test")): throw}
        if answers.has_life:
            self._add_life()
        if answers.has_life and answers.damage != "none":
            throws[self._key(_("Attack"))] = self._attack(deepcopy(throw), goal)
        name = answers.name or self._said(_("My game"))
        # The prefix keeps the key clear of those of the games that come with Proeza.
        key = "-".join(["rpg", *re.findall("[a-z0-9]+", fold(name))])[:32]
        sheet = {"sheet": self._sheet} if self._sheet else {}
        return {"format": FORMAT, "key": key, "name": name, **sheet, "throws": throws}

    def _add_life(self) -> None:
        life = self._said(_("Life"))
        section: dict[str, Any] = {
            "label": self._said(_("Combat")),
            "names": [life],
            "tracked": [life],
        }
        self._sheet[self._key(_("Combat"))] = section
        if not (formula := re.sub(r"(?<=[\d ])[x×](?=[\d ])|×", "*", self._answers.life)):
            return
        for name in sorted(_names_in(self._answers.attribute_names), key=len, reverse=True):
            formula = re.sub(f"(?i){re.escape(name)}", in_formulas(name), formula)
        section["formulas"] = {life: formula}

    def _attack(self, throw: dict[str, Any], goal: str) -> dict[str, Any]:
        """The test, made against somebody, with the damage that it does them."""
        damage, terms = self._key(_("Damage")), throw["terms"]
        if self._answers.against == "difficulty":
            combat, defence = self._key(_("Combat")), self._said(_("Defence"))
            self._sheet[combat]["names"].append(defence)
            terms[goal] |= {"label": defence, "sheet": f"{combat}.{defence}", "of": "opponent"}
            del terms[goal]["narrator"]
        over = (
            f"{goal} - {self._total}"
            if self._answers.against == "under"
            else f"{self._total} - {goal}"
        )
        amount = f"max(0, {over})"
        if self._answers.damage == "weapon":
            weapon = self._key(_("Weapon"))
            terms[weapon] = {"label": self._said(_("Weapon")), "dice": True, "default": "1d6"}
            amount = weapon
        steps, hits = throw["closing" if "closing" in throw else "steps"], HIT_STEP[self._language]
        steps[hits] = {"formula": hit_formula(throw["outcomes"], self._language)}
        steps[damage] = {
            "formula": in_language(f"if({hits}, {amount}, 0)", self._language),
            "label": self._said(_("Damage")),
        }
        effect = {"on": "opponent", "value": self._said(_("Life")), "by": f"-{damage}"}
        return throw | {"name": self._said(_("Attack")), "result": damage, "effects": [effect]}

    def _said(self, words: Message) -> str:
        return words.text(self._language)

    def _key(self, label: Message) -> str:
        return self._said(label).lower().replace(" ", "_")

    def _term(self, label: Message, **spec: object) -> str:
        self._terms[self._key(label)] = {"label": self._said(label), **spec}
        return self._key(label)

    def _step(self, label: Message, text: str) -> str:
        self._steps[self._key(label)] = {"formula": text, "label": self._said(label)}
        return self._key(label)

    def _sheet_term(self, label: Message, section: Message, names: str = "") -> str:
        listed = {fold(name): name for name in _names_in(names)}
        self._sheet[self._key(section)] = {"label": self._said(section)}
        if listed:
            self._sheet[self._key(section)]["names"] = list(listed.values())
        needed = {} if self._terms else {"needed": True}
        return self._term(label, sheet=self._key(section), default=self._usual_value(), **needed)

    def _usual_value(self) -> int:
        """Of the next term from the sheet. The first may be all that gives the throw a chance."""
        if self._terms:
            return 0
        if self._answers.reading == "count":
            return max(self._dice.count, _USUAL_POOL)
        return self._dice.middle if self._answers.against == "under" else 0

    def _added(self) -> list[str]:
        answers, added = self._answers, []
        if answers.attribute or (answers.against == "under" and not answers.skill):
            added.append(self._sheet_term(_("Attribute"), _("Attributes"), answers.attribute_names))
        if answers.skill:
            added.append(self._sheet_term(_("Skill"), _("Skills")))
        if answers.bonus:
            added.append(self._term(_("Bonus"), default=0))
        return added

    def _add_steps(self, added: list[str]) -> str:
        """Gives what the total is compared with."""
        answers, dice = self._answers, self._dice
        if answers.against == "under":
            goal = self._step(_("Target"), " + ".join(added))
            self._rolled = self._step(_("Total"), dice.text)
            return goal
        if answers.reading == "count":
            pool = (
                f"({' + '.join(added if self._sheet else [str(dice.count), *added])})d{dice.sides}"
            )
            self._step(_("Dice"), pool if added else dice.text)
            counted = f"{self._said(_.within('formula', 'count'))}({self._rolled} >= "
            self._step(_("Successes"), f"{counted}{answers.success_from})")
        elif added:
            self._step(_("Total"), " + ".join([self._step(_("Dice"), dice.text), *added]))
        else:
            self._rolled = self._step(_("Total"), dice.text)
        if answers.against == "difficulty":
            usual = 1 if answers.reading == "count" else dice.middle
            return self._term(_("Difficulty"), default=usual, narrator=True)
        theirs = in_language(f"against.{self._total}", self._language)
        return theirs if answers.against == "opponent" else str(answers.number)

    def _by_margin(self, goal: str, margin: int, *, at_least: bool) -> str:
        """That the total does at least, or at most, so much better than the goal."""
        is_under = self._answers.against == "under"
        by = -margin if is_under else margin
        edge = f"{goal} {'+' if by > 0 else '-'} {abs(by)}"
        if self._answers.against == "number":
            edge = str(int(goal) + by)
        return f"{self._total} {'>=' if at_least != is_under else '<='} {edge}"

    def _outcomes(self, goal: str) -> Iterator[dict[str, str]]:
        answers, dice, total = self._answers, self._dice, self._total
        best, worst = f"{self._rolled} = {dice.highest}", f"{self._rolled} = {dice.lowest}"
        near = max(1, round((dice.highest - dice.lowest) / 10))
        if answers.reading == "count":
            both, count = _.within("formula", "and"), _.within("formula", "count")
            best, near = f"{total} >= {goal} + 3", 1
            worst = f"{total} = 0 {self._said(both)} {self._said(count)}({self._rolled} = 1) > 0"
        success, partial = f"{total} >= {goal}", f"{total} >= {goal} - {near}"
        if answers.against == "under":
            best, worst = worst, best
            success, partial = f"{total} <= {goal}", f"{total} <= {goal} + {near}"
        elif answers.against == "opponent":
            success, partial = f"{total} > {goal}", f"{total} = {goal}"
        critical_by, partial_by, fumble_by = _bands(answers)
        if critical_by:
            best = self._by_margin(goal, critical_by, at_least=True)
        if partial_by:
            partial = self._by_margin(goal, -partial_by, at_least=True)
        if fumble_by:
            worst = self._by_margin(goal, -fumble_by, at_least=False)
        for is_wanted, name, when, tone in (
            (answers.critical, _("Critical success"), best, "triumph"),
            (answers.fumble, _("Critical failure"), worst, "disaster"),
            (True, _("Success"), success, "good"),
            (answers.partial, _("Partial success"), partial, "mixed"),
            (True, _("Failure"), "", "bad"),
        ):
            if is_wanted:
                outcome = {"key": self._key(name), "name": self._said(name), "when": when}
                yield {key: value for key, value in outcome.items() if value} | {"tone": tone}


def _names_in(text: str) -> list[str]:
    """A list as people write it: `Might, Wits and Faith.`"""
    *names, last = re.split("[,;]", text.strip().removesuffix("."))
    # Before the last comma, the word can only be part of a name, so it may be so after it too.
    names += [last] if any(map(_AND.search, names)) else _AND.split(last)
    return list(filter(None, map(str.strip, names)))
