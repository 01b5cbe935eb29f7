"""Destiny: one bare d6 on a table, alone or ahead of an action, and who may or must use it."""

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from proeza.games.aedos.rules import STANDARD_ROWS, DestinyRow, Rules
from proeza.reports.gist import Gist
from proeza.reports.report import Block, Chart, Die, Faces, Line, Tone, Verdict, line, note
from proeza.rules.game import Bookkeeper, CharacterStatus, Clock
from proeza.rules.roller import Roller
from proeza.rules.throw import Odds, Outcome, Result, Throw, ThrowInfo, bar, shares
from proeza.text import Catalogue, Message, Text, formula, joined

_ = Catalogue(__name__)

SPEND = "destiny"
LABEL = _("Destiny")
D6 = 6


class Fate(Struct, frozen=True):
    """A face of the destiny die, its row, and what that row does."""

    face: int
    row: int
    effect: DestinyRow

    @property
    def wording(self) -> Text:
        return self.effect.wording(self.row)

    @property
    def outcome(self) -> Outcome:
        tone: Tone = "good" if self.effect.percent > 100 else "neutral"
        return Outcome(_row(self.row), "bad" if self.effect.fails else tone)

    def line(self, who: Text | None = None) -> Line:
        verdict = Verdict(self.outcome.label, self.outcome.tone)
        return line(who, Faces(LABEL, (Die(self.face, D6),)), verdict, self.wording)


def _row(number: int) -> Message:
    return _("Row {n}", n=number)


def fate(face: int, rules: Rules) -> Fate:
    row = face % D6 if rules.destiny_reading == "six-is-zero" else face - 1
    return Fate(face, row, rules.destiny_rows[str(row)])


def fates(rules: Rules) -> list[Fate]:
    return [fate(face, rules) for face in range(1, D6 + 1)]


class Destiny(Throw[Rules, "DestinyResult"], frozen=True, kw_only=True):
    """The destiny die by itself. `Destiny().resolve().destiny.row`."""

    info = ThrowInfo(
        name="aedos.destiny",
        title=_("Destiny throw"),
        summary=_("One unmodified d6 on the table of destiny."),
        rules=Rules,
        words={"pt": "destino", "es": "destino"},
        outcomes={row: Outcome(_row(int(row)), "neutral") for row in STANDARD_ROWS},
        spends=(SPEND,),
        die_waits=True,
    )

    def rule(self, roller: Roller, rules: Rules) -> "DestinyResult":
        destiny = fate(roller.die(D6), rules)
        return DestinyResult(terms=self, faces=roller.faces, destiny=destiny)

    def chances(self, rules: Rules, budget: int) -> Odds:
        table = sorted(fates(rules), key=lambda each: each.row)

        def explain(odds: Odds) -> Iterator[Block]:
            yield Chart(tuple(bar(each.outcome, odds[each.row]) for each in table))
            for each in table:
                yield note(formula("d6: {face}", face=each.face), _row(each.row), each.wording)

        rows = Counter(each.row for each in table)
        return Odds(self, shares(rows, rows), explain)


class DestinyResult(Result[Destiny], frozen=True, kw_only=True):
    destiny: Fate

    def explain(self) -> Iterator[Block]:
        yield self.destiny.line()

    def gist(self) -> Gist:
        return super().gist().because(self.destiny.wording)

    def published(self) -> tuple[str, None]:
        return str(self.destiny.row), None


class DestinyKeeper(Bookkeeper[Rules]):
    """Destiny: once a game session, and at the latest in its last round."""

    has_rounds = True

    def label(self, spend: str) -> Message:
        return LABEL

    def objection(self, spend: str, status: CharacterStatus, rules: Rules) -> Message | None:
        if not rules.destiny:
            return _("This campaign plays without destiny.")
        if status.npc and not rules.npc_destiny:
            return _("A non-player character uses destiny only if the director allows it.")
        if spend in status.spent:
            return _("Destiny was already used in this game session.")
        return None

    def compels(self, spend: str, status: CharacterStatus, clock: Clock, rules: Rules) -> bool:
        # In the last round, each player character who still has destiny is called on to use it.
        return clock.last and not status.npc and not self.objection(spend, status, rules)

    def lapses(self, spend: str, status: CharacterStatus, rules: Rules) -> bool:
        unused = spend in status.waiting or not self.objection(spend, status, rules)
        return unused and not status.npc

    def reading(self, spend: str, face: int, rules: Rules) -> Message:
        read = fate(face, rules)
        return joined([read.outcome.label, read.wording], " · ")

    def status(self, status: CharacterStatus, clock: Clock, rules: Rules) -> Iterator[Message]:
        if face := status.waiting.get(SPEND):
            yield _(
                "destiny waits for the next action: {row}", row=self.reading(SPEND, face, rules)
            )
        elif SPEND in status.spent:
            yield _("destiny used")
        elif self.compels(SPEND, status, clock, rules):
            yield _("must use destiny in this last round")
        elif not self.objection(SPEND, status, rules):
            yield _("destiny available")
