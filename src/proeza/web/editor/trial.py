"""What a draft does: its first mistake, or a trial roll, its odds and what looks wrong."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

from msgspec import Struct

from proeza.dice import SERVER_BUDGET
from proeza.gamefiles import FileGame, check_examples, read_game
from proeza.gamefiles.editing.reach import Unreached, unreached
from proeza.gamefiles.examples import PlayedExample
from proeza.gamefiles.throws import FileResult, FileThrow
from proeza.reports.report import Report
from proeza.rules.throw import Odds, Outcome
from proeza.text import Message, ProezaError, decimal
from proeza.web.editor.draft import Draft
from proeza.web.forms import Control, Form, controls, submitted
from proeza.web.limits.compute import ComputeLanes

_TERM_PREFIXES = ("term_", "against_")


class Trial(Struct, kw_only=True):
    #: None if the text has a `mistake`.
    game: FileGame | None = None
    mistake: ProezaError | None = None
    examples: Sequence[PlayedExample] = ()
    kind: type[FileThrow] | None = None
    #: The boxes for the trial's terms, and what the form said for them.
    controls: Sequence[Control] = ()
    options: dict[str, Any] = {}
    result: FileResult | None = None
    #: Why there is no result, or no odds.
    refusal: ProezaError | None = None
    odds: Odds | None = None
    odds_report: Report | None = None
    unreached: Unreached = Unreached()

    @property
    def mean(self) -> Message | None:
        return decimal(self.odds.mean) if self.odds and self.odds.mean is not None else None

    @property
    def chances(self) -> list[tuple[Outcome, Fraction]]:
        """Those of the outcomes that can happen with the trial's terms."""
        if not (self.kind and self.odds):
            return []
        outcomes = self.kind.info.outcomes
        return [(outcomes[key], self.odds[key]) for key in outcomes if self.odds[key]]


def rolled(draft: Draft, form: Form | None) -> Trial:
    """The draft's game, and one roll with the terms in `form`."""
    try:
        game = read_game(draft.text)
    except ProezaError as error:
        sent = form.items() if form else ()
        kept = {key: value for key, value in sent if key.startswith(_TERM_PREFIXES)}
        return Trial(mistake=error, options=kept)
    kind = game.throws[draft.throw.place if draft.throw else 0]
    fields = [term.field for term in kind.procedure.terms]
    given = submitted(fields, form) if form else {}
    options = _needed_terms(game, kind) | given
    # A box that was emptied stays empty, or it could not be typed in anew.
    shown = {
        key: value for key, value in options.items() if key in given or key not in (form or ())
    }
    try:
        examples = check_examples(game).examples
    except ProezaError as error:  # too many to play, which only the editor can put right
        return Trial(mistake=error, options=options)
    trial = Trial(game=game, kind=kind, options=options, examples=examples)
    trial.controls = controls(fields, shown, game.rules())
    try:
        trial.result = kind.read(options).resolve(seed=draft.seed)
    except ProezaError as error:
        trial.refusal = error
    return trial


def _needed_terms(game: FileGame, kind: type[FileThrow]) -> dict[str, Any]:
    """A value for each term that has no default, from the throw's first example if it can."""
    example = next((each.spec.terms for each in game.examples if each.kind is kind), {})
    required = (term for term in kind.procedure.terms if term.field.required)
    return {term.key: example.get(term.plain_name, term.usual_value) for term in required}


async def weigh(trial: Trial, lanes: ComputeLanes) -> None:
    """Add the odds, and look for terms under which each outcome can happen."""
    game, kind, result = trial.game, trial.kind, trial.result
    if not (game and kind and result):
        return

    def work(budget: int) -> tuple[Odds, Report]:
        odds = result.terms.odds(budget=budget)
        return odds, odds.report()

    try:
        trial.odds, trial.odds_report = await lanes.run(work)
    except ProezaError as error:
        trial.refusal = error
        return
    played = (each.result for each in trial.examples if each.throw == kind.info.name)
    seen = {each.outcome for each in played if each and each.outcome}
    seen |= {key for key in kind.info.outcomes if trial.odds[key]}
    if len(seen) < len(kind.info.outcomes):
        spec = game.file.throws[kind.info.command]
        with suppress(ProezaError):  # on a busy server, the warning comes with a later change
            trial.unreached = await lanes.run_long(
                lambda: unreached(kind, spec, seen, SERVER_BUDGET)
            )
