"""How one throw of a game file is played: its terms, steps and outcomes, checked and parsed."""

from collections.abc import Iterator, Mapping
from typing import Any

from msgspec import Struct

from proeza.dice import MOST_DICE
from proeza.dice.formulas import Formula, Scope, Step, check_name, name_key, parse_formula
from proeza.dice.formulas.tree import parts_of
from proeza.gamefiles.layout import SheetPlan
from proeza.gamefiles.parsing.mistakes import GameFileError, KeyPath, blaming, claim, used_twice
from proeza.gamefiles.parsing.model import ThrowSpec
from proeza.gamefiles.tables import NumberTable
from proeza.gamefiles.terms import FileTerm, other_side, read_terms
from proeza.gamefiles.wording import said
from proeza.sheets.sheet import Layout
from proeza.text import Catalogue, Message, choose

_ = Catalogue(__name__)


_WORK_OF_A_STEP = 10


class Procedure(Struct, frozen=True, kw_only=True):
    #: The actor's terms and then, in an opposed throw, the other side's.
    terms: tuple[FileTerm, ...]
    steps: tuple[Step, ...]
    labels: dict[str, Message]
    #: The key of each outcome, and the condition of each but the last.
    outcomes: tuple[str, ...]
    whens: tuple[Formula, ...]
    #: What is read out with an outcome, by its key.
    texts: dict[str, Message]
    result: str | None
    layout: Layout[Any]

    @property
    def work(self) -> int:
        """For one side, as in `ThrowInfo`: a unit for each part of a formula, more for a step."""
        formulas = (*(step.formula for step in self.steps), *self.whens)
        parts = sum(1 for formula in formulas for _part in parts_of(formula.root))
        return parts + _WORK_OF_A_STEP * len(self.steps)

    @property
    def fixed_dice(self) -> str:
        """What each seat rolls, if nothing can change it."""
        groups = [step.formula.fixed_dice for step in self.steps]
        return "" if None in groups else " + ".join(dice for own in groups for dice in own or ())

    @property
    def dice_depend_on_terms(self) -> bool:
        """Whether a term bears on which dice are rolled, directly or through a step."""
        tainted = {term.name for term in self.terms}
        for step in self.steps:
            if step.formula.dice_names & tainted:
                return True
            if step.formula.names & tainted:
                tainted.add(step.name)
        return False


def read_procedure(
    spec: ThrowSpec, tables: Mapping[str, NumberTable], sheet: SheetPlan, path: KeyPath
) -> Procedure:
    _check_names(spec, path)
    terms = read_terms(spec.terms, tables, sheet, (*path, "terms"))
    steps = _steps(spec, path)
    if spec.opposed and 2 * sum(step.formula.sure_dice for step in steps) > MOST_DICE:
        message = _("The two sides together would roll more than {n} dice.", n=MOST_DICE)
        raise GameFileError((*path, "opposed"), message, "limit_exceeded")
    if not (spec.outcomes or spec.result):
        raise GameFileError(path, _("A throw needs outcomes, a result, or both."))
    scope = Scope(tuple(spec.terms), steps, dice=False, against=spec.opposed)
    with blaming(*path, "result"):
        result = step_named(spec.result, steps) if spec.result else None
    return Procedure(
        terms=terms + tuple(map(other_side, terms if spec.opposed else ())),
        steps=steps,
        labels={name: said(step.label, name.lstrip("_")) for name, step in spec.steps.items()},
        outcomes=tuple(outcome.key for outcome in spec.outcomes),
        whens=tuple(_whens(spec, scope, (*path, "outcomes"))),
        texts={outcome.key: said(outcome.text) for outcome in spec.outcomes if outcome.text},
        result=result,
        layout=sheet.layout,
    )


def step_named(typed: str, steps: tuple[Step, ...]) -> str:
    # `choose` alone would take `_total` for `total`.
    exact = next((step.name for step in steps if name_key(step.name) == name_key(typed)), None)
    return exact or choose(typed, {s.name: s.name for s in steps}, _("a step of this throw"))


def _check_names(spec: ThrowSpec, path: KeyPath) -> None:
    in_formulas: set[str] = set()
    at_doors: dict[str, str] = {}
    for part, names in (("terms", spec.terms), ("steps", spec.steps)):
        for name in names:
            with blaming(*path, part, name):
                check_name(name)
                if name_key(name) in in_formulas:
                    raise used_twice(name)
                in_formulas.add(name_key(name))
                if part == "terms":
                    claim(at_doors, name, name)


def _steps(spec: ThrowSpec, path: KeyPath) -> tuple[Step, ...]:
    if not spec.steps:
        raise GameFileError((*path, "steps"), _("A throw needs at least one step."))
    terms, names = tuple(spec.terms), tuple(spec.steps)
    steps: tuple[Step, ...] = ()
    for index, (name, step) in enumerate(spec.steps.items()):
        with blaming(*path, "steps", name, "formula"):
            scope = Scope(terms, steps, later=names[index:])
            steps += (Step(name, parse_formula(step.formula, scope)),)
    return steps


def _whens(spec: ThrowSpec, scope: Scope, path: KeyPath) -> Iterator[Formula]:
    keys: dict[str, int] = {}
    for index, outcome in enumerate(spec.outcomes):
        with blaming(*path, index, "key"):
            claim(keys, outcome.key, index)
        if not outcome.key:
            raise GameFileError((*path, index, "key"), _("An outcome needs a key."))
        is_last, has_when = index == len(spec.outcomes) - 1, bool(outcome.when.strip())
        if is_last and has_when:
            message = _("The last outcome takes no “when”, so that there is always one.")
            raise GameFileError((*path, index, "when"), message)
        if not (is_last or has_when):
            message = _("Only the last outcome may be without a “when”.")
            raise GameFileError((*path, index, "when"), message)
        if has_when:
            with blaming(*path, index, "when"):
                yield parse_formula(outcome.when, scope)
