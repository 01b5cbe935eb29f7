"""Settling a round: every row is checked, and only then is any die rolled."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from proeza.dice import GivenDice, SecureDice, SeededDice, Source
from proeza.rounds.rows import Action, ActionRow, Round
from proeza.rules.game import Game
from proeza.rules.roller import Roller
from proeza.rules.throw import AnyThrow, Result
from proeza.terms.fields import Terms
from proeza.terms.kinds import Seed
from proeza.text import Catalogue, Message, ProezaError, quoted

_ = Catalogue(__name__)

MOST_DICE = 100_000
#: In the units of `ThrowInfo.work`. Reading a row and writing out its ruling count too.
MOST_WORK = 1_000_000
_WORK_OF_A_ROW, _WORK_OF_A_DIE = 50, 3


class DryRun:
    """Tries each row with its own faces, or with dice that do not count, to find any refusal."""

    def __init__(self, rules: Terms, most_work: int = MOST_WORK) -> None:
        self._rules, self._most_work = rules, most_work
        self._dice = self._work = 0

    def check(self, part: ActionRow, throw: AnyThrow) -> None:
        self._spend(_WORK_OF_A_ROW + throw.info.work + sum(map(len, part.record.cells.values())))
        result: Result[Any] = throw.resolve(
            dice=part.faces, seed="" if part.faces is None else None, rules=self._rules
        )
        self._dice += len(result.faces)
        if self._dice > MOST_DICE:
            raise ProezaError("limit_exceeded", _("A round rolls at most {n} dice.", n=MOST_DICE))
        self._spend(_WORK_OF_A_DIE * len(result.faces))

    def _spend(self, work: int) -> None:
        self._work += work
        if self._work > self._most_work:
            message = _("This is too much for one round. Settle it in parts.")
            raise ProezaError("limit_exceeded", message)


class SettledRound(NamedTuple):
    results: list[Result[Any]]
    notices: list[Message]


def settle(
    sheet: Round,
    game: Game,
    rules: Terms | None,
    seed: str | None = None,
    most_work: int = MOST_WORK,
) -> SettledRound:
    """The results of a round outside any campaign, in the sheet's order."""
    rules = rules or game.rules()
    dice: Source = SecureDice() if seed is None else SeededDice(Seed().read(seed))
    rehearsal, notices = DryRun(rules, most_work), list(sheet.notices)
    throws = []
    for action in sheet.actions:
        own = []
        for part in action.parts:
            with part.blamed():
                own.append(part.kind.read(_without_picks(part, game, notices)))
                rehearsal.check(part, own[-1])
        with action.parts[-1].blamed():
            throws.append(action.together(action.party, own) if action.party else own[0])
    results = [
        throw.rule(Roller(_sources(action, throw, rules, dice)), rules)
        for action, throw in zip(sheet.actions, throws, strict=True)
    ]
    return SettledRound(results, list(dict.fromkeys(notices)))


def _sources(action: Action, throw: AnyThrow, rules: Terms, dice: Source) -> Sequence[Source]:
    sources = [
        dice if part.faces is None else GivenDice(throw.faces_meant(part.faces, rules))
        for part in action.parts
    ]
    return sources if action.party else sources * throw.seats


def _without_picks(part: ActionRow, game: Game, notices: list[Message]) -> dict[str, Any]:
    options = dict(part.options)
    for pick in part.kind.info.picks:
        if not options.pop(pick.key, None):
            continue
        if pick.key not in game.rounds.captions:
            message = _(
                "This names something on a sheet, and only a campaign has sheets. "
                "Give the numbers in the row, and remove or ignore this column."
            )
            raise ProezaError("usage", message, pick.key)
        heading = part.record.headings[part.columns.column(pick.key) or pick.key]
        notices.append(
            _(
                "The column {name} counts only in a campaign, and was left out.",
                name=quoted(heading),
            )
        )
    return options
