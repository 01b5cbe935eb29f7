"""House rules of AEDOS, with the two tables that a director may rewrite."""

import re
from collections.abc import Mapping
from typing import Annotated, Any

from msgspec import field

from proeza.terms.fields import Term, Terms, as_json, given, schema
from proeza.terms.kinds import (
    NAME,
    Choice,
    Flag,
    Kind,
    Names,
    Notation,
    Option,
    Whole,
    Words,
    table_items,
)
from proeza.text import Catalogue, Message, ProezaError, Text, joined, quoted, read_integer

_ = Catalogue(__name__)

_BY_LEVEL = re.compile(r"(\d{1,6})?[*×X]?[LN]([-+]\d{1,6})?")
_DIFFICULTIES = (
    ("Fácil", "10L-3"),
    ("Difícil", "15L"),
    ("Proeza", "20L"),
    ("Increíble", "25L"),
    ("Imposible", "30L"),
)
_TIES = (
    Option("tie", _("The director settles it")),
    Option("defender", _("The defender wins")),
    Option("reroll", _("Roll again")),
)
_READINGS = (
    Option("six-is-zero", _("A 6 is row 0; the other faces keep their number")),
    Option("minus-one", _("The row is the face minus 1")),
)


def by_level(difficulty: int | str) -> tuple[int, int]:
    """How much a difficulty rises with each level, and its fixed part."""
    if isinstance(difficulty, int):
        return 0, difficulty
    match = _BY_LEVEL.fullmatch(difficulty)
    if match is None:
        message = _(
            '{value} is neither a whole number nor a difficulty by level, such as "10L-3".',
            value=quoted(difficulty),
        )
        raise ProezaError("invalid_value", message)
    return int(match[1] or 1), int(match[2] or 0)


class Difficulty(Kind, frozen=True):
    """A fixed number, or a text such as `10L-3` in which L is the character's level."""

    def read(self, raw: object) -> int | str:
        if not isinstance(raw, str) or read_integer(raw) is not None:
            return Whole().read(raw)
        text = NAME.read(raw).upper().replace(" ", "").replace("−", "-").replace("–", "-")
        by_level(text)
        return text

    def schema(self) -> dict[str, Any]:
        return {"type": ["integer", "string"]}


class DestinyRow(Terms, frozen=True, kw_only=True):
    """What one row of the destiny table does."""

    fails: Annotated[bool, Term(Flag(), _("Fails"), _("The action fails, whatever the Total."))] = (
        False
    )
    percent: Annotated[
        int, Term(Whole(1, 1000), _("Percent"), _("The share of the Total that counts."))
    ] = 100
    lost_actions: Annotated[
        int, Term(Whole(0, 10), _("Lost actions"), _("How many actions the character loses."))
    ] = 0
    words: Annotated[str, Term(Words(), _("Words"), _("The director's own description."))] = ""

    def total(self, plain: int) -> int | None:
        """A Total after this row, rounded down, or None if the row fails the action."""
        return None if self.fails else plain * self.percent // 100

    def wording(self, number: int) -> Text:
        if self.words:
            return self.words
        standard, words = _STANDARD[number]
        if self == standard:
            return words
        effects = [
            _("The action fails.")
            if self.fails
            else _("The Total counts {percent}%.", percent=self.percent)
        ]
        if n := self.lost_actions:
            effects.append(_.plural("Loses {n} action.", "Loses {n} actions.", n))
        return joined(effects, " ")


_STANDARD: tuple[tuple[DestinyRow, Message], ...] = (
    (
        DestinyRow(fails=True, lost_actions=1),
        _("The action fails: the character is hurt and loses an action."),
    ),
    (DestinyRow(fails=True), _("The action fails, and allies are hurt.")),
    (
        DestinyRow(fails=True, lost_actions=1),
        _("The action misses, and the character loses an action."),
    ),
    (DestinyRow(), _("The action goes on as normal.")),
    (DestinyRow(percent=150), _("The Total grows by half.")),
    (DestinyRow(percent=200), _("The Total is doubled.")),
)
STANDARD_ROWS = {str(number): row for number, (row, _words) in enumerate(_STANDARD)}


class Rows(Kind, frozen=True):
    """The destiny table. What is given of a row merges over the standard one."""

    def read(self, raw: object) -> dict[str, DestinyRow]:
        rows = dict(STANDARD_ROWS)
        for typed, value in table_items(raw):
            number = str(Whole(0, 5).read(typed))
            try:
                rows[number] = _merged(rows[number], value)
            except ProezaError as error:
                raise error.at(number) from None
        return rows

    def schema(self) -> dict[str, Any]:
        return {"type": "object", "additionalProperties": schema(DestinyRow.fields())}


def _merged(standard: DestinyRow, value: object) -> DestinyRow:
    if isinstance(value, DestinyRow):
        return value
    changes = {"words": value} if isinstance(value, str) else dict(table_items(value))
    row = DestinyRow.read(as_json(standard) | given(changes, DestinyRow.fields()))
    if row.fails and row.percent not in (100, standard.percent):
        message = _("A row that fails has no Total to change. Add fails = false.")
        raise ProezaError("invalid_value", message)
    return row


class Rules(Terms, frozen=True, kw_only=True):
    """The table's reading of the places where the text is silent."""

    roll: Annotated[
        str, Term(Notation(), _("The action's dice"), _("The dice of checks and contests."))
    ] = "1d6"
    ties_succeed: Annotated[
        bool,
        Term(Flag(), _("Equal is enough"), _("A Total equal to the difficulty succeeds.")),
    ] = False
    opposed_tie: Annotated[
        str,
        Term(
            Choice(_TIES),
            _("A tie between two sides"),
            _("What happens when the two Totals are equal."),
        ),
    ] = "tie"
    max_easing: Annotated[
        int,
        Term(
            Whole(0, 1000),
            _("Most easing"),
            _("How many points in all a difficulty may drop over repeated tries."),
        ),
    ] = 2
    destiny: Annotated[
        bool, Term(Flag(), _("Play with destiny"), _("Whether a campaign uses the destiny throw."))
    ] = True
    npc_destiny: Annotated[
        bool,
        Term(
            Flag(),
            _("Destiny for non-player characters"),
            _("Non-player characters may also use destiny once a session."),
        ),
    ] = False
    destiny_reading: Annotated[
        str,
        Term(
            Choice(_READINGS),
            _("How the destiny die is read"),
            _("The rows run from 0 to 5, and the faces from 1 to 6."),
            "setup",
        ),
    ] = "six-is-zero"
    difficulties: Annotated[
        Mapping[str, int | str],
        Term(
            Names(Difficulty(), _DIFFICULTIES),
            _("Difficulties"),
            _("Each is a number, or a formula in which L is the character's level. Add your own."),
        ),
    ] = field(default_factory=dict)
    destiny_rows: Annotated[
        Mapping[str, DestinyRow],
        Term(
            Rows(),
            _("Rows of destiny"),
            _(
                "For each row: whether the action fails, the percent of the Total that counts, "
                "how many actions are lost, and your own words for it."
            ),
        ),
    ] = field(default_factory=dict)
