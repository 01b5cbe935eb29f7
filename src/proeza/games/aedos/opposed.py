"""Two sides against each other: the greater Total wins. Luck and contests share this."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from proeza.dice import SERVER_BUDGET
from proeza.games.aedos.destiny import Fate
from proeza.games.aedos.rules import DestinyRow, Rules
from proeza.games.aedos.sides import Played, Side, Total, comparison, fails
from proeza.reports.gist import Gist
from proeza.reports.report import Block, line, note, notice
from proeza.rules.roller import Roller
from proeza.rules.throw import Decision, Measure, Odds, Outcome, Result, Throw, shares
from proeza.terms.fields import Term
from proeza.terms.kinds import NAME, Choice, Option
from proeza.text import Catalogue, Message, ProezaError, Text

if TYPE_CHECKING:
    from fractions import Fraction

_ = Catalogue(__name__)

Winner = Literal["win", "tie", "loss"]
Rule = Literal["greater", "equal", "defender", "settled", "one_fails", "both_fail"]

OUTCOMES = {
    "win": Outcome(_("Win"), "good"),
    "tie": Outcome(_("Tie"), "mixed"),
    "loss": Outcome(_("Loss"), "bad"),
}
_NOTES: dict[Rule, Message] = {
    "defender": _("By house rule, a tie goes to the defender."),
    "settled": _("The director settled the tie."),
    "one_fails": _("The side that destiny fails loses, whatever the Totals."),
    "both_fail": _("Destiny fails both sides, which is a tie."),
}
_SETTLEMENTS = (
    Decision("tie-wins", _("Settle the tie for the one who acts"), "settle", "win"),
    Decision("tie-loses", _("Settle the tie for the other side"), "settle", "loss"),
)
_WIN = Option("win", _("Win"), ("vitória", "victoria"))
_LOSS = Option("loss", _("Loss"), ("derrota",))
_MOST_FACES = 50_000
_MOST_REROLLS_SHOWN = 5


class Opposed(Throw[Rules, "OpposedResult"], frozen=True, kw_only=True):
    """A throw of two sides. Each kind says what makes up their Totals."""

    opponent: Annotated[
        str, Term(NAME, _("Opponent"), _("Who stands against them."), "opponent", seat=1)
    ] = ""
    settle: Annotated[
        str | None,
        Term(
            Choice((_WIN, _LOSS)),
            _("On a tie"),
            _("The director's word on a tie."),
            "decision",
        ),
    ] = None

    def sides(self, rules: Rules) -> tuple[Side, Side]:
        raise NotImplementedError

    def seat_labels(self) -> tuple[Text, Text]:
        raise NotImplementedError

    def grade(self, ours: Total, theirs: Total, rules: Rules) -> tuple[Winner, Rule]:
        if ours is not None and theirs is not None and ours != theirs:
            return "win" if ours > theirs else "loss", "greater"
        if (ours is None) != (theirs is None):
            return "loss" if ours is None else "win", "one_fails"
        if ours is not None and rules.opposed_tie == "defender":
            return "loss", "defender"
        if self.settle:
            return "win" if self.settle == "win" else "loss", "settled"
        return "tie", "both_fail" if ours is None else "equal"

    def rule(self, roller: Roller, rules: Rules) -> "OpposedResult":
        us, them = self.sides(rules)
        our_fate, their_fate = us.fate(roller, rules), them.fate(roller, rules)
        # Once destiny has decided, the action's faces may be left out.
        decided = fails(our_fate) or fails(their_fate)
        skip_ours, skip_theirs = (decided and roller.exhausted(seat) for seat in (0, 1))
        ours = us.play(roller, our_fate, skip=skip_ours)
        theirs = them.play(roller, their_fate, skip=skip_theirs)
        rounds = [(ours, theirs)]
        while not decided and _rolls_again(ours, theirs, rules, first=len(rounds) == 1):
            if len(roller.draws) > _MOST_FACES:
                message = _("The sides still tie after {n} dice.", n=_MOST_FACES)
                raise ProezaError("limit_exceeded", message)
            ours, theirs = us.play(roller, our_fate), them.play(roller, their_fate)
            rounds.append((ours, theirs))
        if decided:
            outcome, rule = self.grade(ours.row.total(0), theirs.row.total(0), rules)
        else:
            outcome, rule = self.grade(ours.total, theirs.total, rules)
        return OpposedResult(
            terms=self,
            faces=roller.faces,
            rounds=tuple(rounds),
            outcome=outcome,
            rule=rule,
            totals=(ours.total, theirs.total),
            margin=None
            if ours.total is None or theirs.total is None
            else ours.total - theirs.total,
            destiny=our_fate,
            against_destiny=their_fate,
        )

    def chances(self, rules: Rules, budget: int) -> Odds:
        us, them = self.sides(rules)
        our_rows, their_rows = us.rows(rules), them.rows(rules)
        # Each pair of rows takes a pass over both sides' Totals.
        budget //= max(2, len(our_rows) * len(their_rows))
        ours = {row: us.weights(row, budget) for row in our_rows}
        theirs = {row: them.weights(row, budget) for row in their_rows}
        weights: dict[str, Any] = dict.fromkeys(OUTCOMES, 0)
        for our_row, our_faces in our_rows.items():
            for their_row, their_faces in their_rows.items():
                for outcome, share in self._shares(ours[our_row], theirs[their_row], rules).items():
                    weights[outcome] += our_faces * their_faces * share

        def explain(odds: Odds) -> Iterator[Block]:
            yield from self.statement(rules)
            yield odds.chart()

        return Odds(self, shares(OUTCOMES, weights), explain)

    def statement(self, rules: Rules) -> Iterator[Block]:
        for label, side in zip(self.seat_labels(), self.sides(rules), strict=True):
            yield line(label, side.sum(), _("with destiny") if side.has_destiny else None)

    def _shares(
        self, ours: Counter[Total], theirs: Counter[Total], rules: Rules
    ) -> dict[str, "Fraction"]:
        cases = _cases(ours, theirs)
        # Rolling until the tie breaks leaves the other cases in the same proportion.
        if rules.opposed_tie == "reroll" and len(cases) > 1:
            cases.pop((0, 0), None)
        weights: Counter[str] = Counter()
        for totals, ways in cases.items():
            weights[self.grade(*totals, rules)[0]] += ways
        return shares(OUTCOMES, weights)

    def draw(self, roller: Roller, seat: int, rules: Rules) -> None:
        self.sides(rules)[seat].alone(roller, rules)

    def names(self) -> Sequence[str]:
        return self.who, self.opponent

    def named(self, names: Sequence[str]) -> Self:
        return self.replace(who=names[0], opponent=names[1])


def _cases(ours: Counter[Total], theirs: Counter[Total]) -> Counter[tuple[Total, Total]]:
    """The ways to be ahead, level or behind, each under one pair of Totals that stands for it."""
    if None in ours or None in theirs:
        return Counter([(None if None in ours else 0, None if None in theirs else 0)])
    totals = sorted(total for total in theirs if total is not None)
    below = [0, *accumulate(theirs[total] for total in totals)]
    cases: Counter[tuple[Total, Total]] = Counter()
    for total, ways in ours.items():
        if total is not None:
            cases[1, 0] += ways * below[bisect_left(totals, total)]
            cases[0, 0] += ways * theirs[total]
            cases[0, 1] += ways * (below[-1] - below[bisect_right(totals, total)])
    return +cases


def _rolls_again(ours: Played, theirs: Played, rules: Rules, *, first: bool) -> bool:
    """Whether this is a tie that the house rule rerolls and that the dice could break."""
    if rules.opposed_tie != "reroll" or ours.total != theirs.total:
        return False
    return not first or _varies(ours.side, ours.row) or _varies(theirs.side, theirs.row)


def _varies(side: Side, row: DestinyRow) -> bool:
    try:
        return len(side.weights(row, SERVER_BUDGET)) > 1
    except ProezaError:  # too many Totals to list
        return side.dice.low != side.dice.high


class OpposedResult(Result[Opposed], frozen=True, kw_only=True):
    unlisted = ("rounds",)

    rounds: tuple[tuple[Played, Played], ...]
    outcome: Winner
    rule: Rule
    totals: tuple[Total, Total]
    margin: int | None
    destiny: Fate | None
    against_destiny: Fate | None

    def explain(self) -> Iterator[Block]:
        labels = self.terms.seat_labels()
        for label, destiny in zip(labels, (self.destiny, self.against_destiny), strict=True):
            if destiny:
                yield destiny.line(label)
        for index, played in enumerate(self.rounds[-_MOST_REROLLS_SHOWN:]):
            if index or len(self.rounds) > _MOST_REROLLS_SHOWN:
                yield note(_("A tie: the dice are rolled again."))
            for label, side in zip(labels, played, strict=True):
                if side.roll:
                    yield line(label, *side.parts())
        verdict = self.terms.info.verdict(self.outcome, self._reason())
        yield line(None if self.outcome == "tie" else labels[0], verdict)
        if self.rule in _NOTES:
            yield note(_NOTES[self.rule])
        if self.outcome == "tie":
            yield notice(_("The director settles the tie."))

    def _reason(self) -> Message | None:
        ours, theirs = self.totals
        if ours is None or theirs is None:
            return None
        return comparison(ours, theirs)

    def gist(self) -> Gist:
        ours, theirs = self.totals
        if ours is None or theirs is None:
            return super().gist().because(_NOTES.get(self.rule))
        return super().gist().because(_("{ours} against {theirs}", ours=ours, theirs=theirs))

    def narrators_rulings(self) -> Iterator[Message]:
        if self.rule == "settled":
            yield _NOTES[self.rule]

    def decisions(self) -> tuple[Decision, ...]:
        return _SETTLEMENTS if self.outcome == "tie" else ()

    def measures(self) -> dict[Measure, int]:
        """The margin, and the Total of the side that won."""
        total = self.totals[self.outcome == "loss"]
        known: dict[Measure, int] = {} if self.margin is None else {"margin": abs(self.margin)}
        return known if total is None else known | {"total": total}

    def lost_actions(self, seat: int) -> int:
        return self.rounds[0][seat].row.lost_actions
