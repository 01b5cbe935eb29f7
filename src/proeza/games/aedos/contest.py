"""The contest: two characters each make a Total, and the greater wins."""

from collections.abc import Collection, Iterator, Mapping
from typing import Annotated, Any, Self

from proeza.dice import parse
from proeza.games.aedos import from_sheets, terms
from proeza.games.aedos.destiny import SPEND
from proeza.games.aedos.opposed import OUTCOMES, Opposed
from proeza.games.aedos.rules import Rules
from proeza.games.aedos.sides import Side
from proeza.reports.report import Line, line
from proeza.rules.roller import Roller
from proeza.rules.throw import FilledTerms, SeatSheets, ThrowInfo
from proeza.terms.fields import Term
from proeza.terms.kinds import Flag, Notation, Sum, Whole
from proeza.text import Catalogue, Message, Text

_ = Catalogue(__name__)


class Contest(Opposed, frozen=True, kw_only=True):
    """One character against another. `Contest(subtotal=12, against=11).resolve()`."""

    info = ThrowInfo(
        name="aedos.contest",
        title=_("Contest"),
        summary=_("Each side makes a Total, and the greater wins."),
        rules=Rules,
        example={"subtotal": 11, "against": 10},
        words={"pt": "confronto", "es": "enfrentamiento"},
        outcomes=OUTCOMES,
        seating="opposed",
        picks=from_sheets.OURS + from_sheets.THEIRS,
        may_retry=True,
        narrators=("roll",),
    )

    subtotal: terms.Subtotal
    against: Annotated[
        int,
        Term(Whole(), _("Opponent's subtotal"), _("The other side's subtotal."), "sheet", seat=1),
    ]
    modifier: terms.Modifier = 0
    against_modifier: Annotated[
        int, Term(Sum(), _("Opponent's modifier"), _("Added to the other side's Total."), seat=1)
    ] = 0
    roll: terms.Dice = None
    against_roll: Annotated[
        str | None,
        Term(
            Notation(),
            _("Opponent's dice"),
            _("The other side's dice; 1d6 unless the house rules say otherwise."),
            seat=1,
        ),
    ] = None
    destiny: terms.Declared = False
    against_destiny: Annotated[
        bool,
        Term(
            Flag(),
            _("Opponent's destiny"),
            _("The other side throws the destiny die."),
            "declaration",
            seat=1,
            declares=SPEND,
        ),
    ] = False

    def sides(self, rules: Rules) -> tuple[Side, Side]:
        ours, theirs = parse(self.roll or rules.roll), parse(self.against_roll or rules.roll)
        return (
            Side(ours, self.subtotal, self.modifier, self.destiny, 0, self.carried_at(0)),
            Side(
                theirs,
                self.against,
                self.against_modifier,
                self.against_destiny,
                1,
                self.carried_at(1),
            ),
        )

    @classmethod
    def with_stand_ins(cls, open_terms: Mapping[str, Any]) -> Self:
        return cls.read({"subtotal": 0, "against": 0, **open_terms})

    def own_side(
        self, seat: int, roller: Roller | None, secret_sides: Collection[int], rules: Rules
    ) -> Iterator[Line]:
        side, label = self.sides(rules)[seat], self.seat_labels()[seat]
        if roller is None:
            yield line(label, side.sum(), _("with destiny") if side.has_destiny else None)
            return
        if destiny := side.fate(roller, rules):
            yield destiny.line(label)
        while not roller.exhausted(seat):  # a tie may have been rolled again
            yield line(label, *side.play(roller, destiny).parts())

    def own_sum(
        self, seat: int, roller: Roller, secret_sides: Collection[int], rules: Rules
    ) -> Message | None:
        side, total = self.sides(rules)[seat], None
        destiny = side.fate(roller, rules)
        while not roller.exhausted(seat):
            total = side.play(roller, destiny).total
        return self.total_words(total) if isinstance(total, int) else None

    def sheet_values(self) -> tuple[int, int]:
        return self.subtotal, self.against

    def seat_labels(self) -> tuple[Text, Text]:
        return self.who or _("Character"), self.opponent or _("Opponent")

    @classmethod
    def fill(cls, options: dict[str, Any], seated: SeatSheets, rules: Rules) -> FilledTerms:
        return from_sheets.contest(options, seated)
