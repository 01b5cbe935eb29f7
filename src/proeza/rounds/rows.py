"""Reading a spreadsheet's rows as the actions of a round."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from msgspec import Struct

from proeza.dice import read_faces
from proeza.rounds.columns import FACES, GROUP, THROW, WHO, RoundColumns
from proeza.rules.game import Game, GroupRows
from proeza.rules.throw import AnyThrow
from proeza.tabular.cells import read_dice, without_decimals
from proeza.tabular.columns import Record
from proeza.tabular.rows import Row
from proeza.terms.fields import Field
from proeza.terms.kinds import NAME, Notation, Words
from proeza.text import Catalogue, Message, ProezaError, fold, quoted

_ = Catalogue(__name__)

MOST_ACTIONS = 1000

_ONLY_NUMBERS = re.compile(r"[\d\s,;.]+")
_NO_GROUP = ("", "0", "nao", "no", "false", "falso", "nenhum", "ninguno", "none", "solo")


class ActionRow(Struct):
    """One row of a round: its character's own throw, and any faces that were rolled elsewhere."""

    record: Record
    columns: RoundColumns
    kind: type[AnyThrow]
    options: dict[str, Any]
    faces: tuple[int, ...] | None
    faces_column: str

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """A refusal raised inside gains the row, and the column of the term at fault."""
        try:
            yield
        except ProezaError as error:
            column = self.columns.column(WHO if error.field == "character" else error.field)
            place = self.record.place(
                self.faces_column if error.code == "invalid_faces" else column
            )
            # The field is a column here, and no option that a door should offer.
            raise ProezaError(error.code, error.at(place).message) from None


class Action(Struct):
    """One throw of the round. A group has a `party`, and the options that its rows share."""

    parts: list[ActionRow]
    party: GroupRows | None = None
    shared: dict[str, Any] = {}

    def together(self, party: GroupRows, throws: Sequence[AnyThrow]) -> AnyThrow:
        """The group's throw, from those of its members."""
        terms = {field.key for field in party.throw.fields()}
        shared = {key: value for key, value in self.shared.items() if key in terms}
        return party.throw.read(shared | party.gather(throws))


class Round(NamedTuple):
    """The actions in the sheet's order, a group where its first row is."""

    actions: list[Action]
    notices: list[Message]


def read_round(
    rows: Sequence[Row],
    game: Game,
    *,
    throw: str | None = None,
    ignore: Sequence[str] = (),
    extra: Sequence[Field] = (),
) -> Round:
    """Every row's cells, read. `throw` is for rows that name none; `extra` adds columns."""
    columns = RoundColumns(game, extra)
    records, notices = columns.read(rows, ignore)
    if len(records) > MOST_ACTIONS:
        raise ProezaError("limit_exceeded", _("A round has at most {n} rows.", n=MOST_ACTIONS))
    reader = _Reader(columns, throw)
    groups: dict[str | int, list[Record]] = {}
    for index, record in enumerate(records):
        name = fold(str(without_decimals(record.text(GROUP))))
        groups.setdefault(index if name in _NO_GROUP else name, []).append(record)
    actions = [
        reader.alone(own[0]) if isinstance(name, int) else reader.group(own, notices)
        for name, own in groups.items()
    ]
    return Round(actions, notices)


class _Reader:
    def __init__(self, columns: RoundColumns, throw: str | None) -> None:
        self._columns = columns
        self._party = columns.game.rounds.party
        self._fields = {kind: columns.fields(kind) for kind in columns.game.throws}
        self._any = {key: f for own in reversed(self._fields.values()) for key, f in own.items()}
        self._solo = [kind for kind in self._fields if kind.info.seating != "group"]
        self._named = columns.game.throw_named
        self._given = self._named(throw) if throw else None

    def _kind_in(self, record: Record) -> type[AnyThrow] | None:
        with record.at(THROW) as typed:
            return self._named(typed) if typed else None

    def _cells(
        self, record: Record, own: Mapping[str, Field] = {}
    ) -> tuple[dict[str, Any], tuple[int, ...] | None, str]:
        """The row's values by column, its faces, and the column that they stand in.

        Two throws may read one column differently, so the `own` fields of the row's come first.
        """
        values, faces, faces_column = {}, None, FACES
        for column in record.cells:
            field = own.get(column) or self._any.get(column)
            with record.at(column) as text:
                kind = field.term.kind if field else None
                # Under “Dados”, 2d6 says what to roll, and 3, 5 what was rolled.
                numbers = isinstance(kind, Notation) and _ONLY_NUMBERS.fullmatch(text)
                if text and (column == FACES or (numbers and field and not field.term.seat)):
                    if faces is not None:
                        raise ProezaError("invalid_faces", _("This row gives its faces twice."))
                    faces, faces_column = read_faces(without_decimals(text)), column
                elif text and kind:
                    if numbers:
                        raise ProezaError("invalid_faces", _("Give all the faces in one column."))
                    if isinstance(kind, Notation):
                        read_dice(text, kind)
                    raw = text if isinstance(kind, Words) else without_decimals(text)
                    values[column] = kind.read(raw)
        return values, faces, faces_column

    def _strays(self, values: dict[str, Any], kind: type[AnyThrow]) -> list[str]:
        """The columns that say something, and that this throw has no term for."""
        return [
            column
            for column, value in values.items()
            if column not in self._fields[kind] and value != self._any[column].default
        ]

    def _options(
        self, record: Record, values: dict[str, Any], kind: type[AnyThrow]
    ) -> dict[str, Any]:
        for column in self._strays(values, kind):
            message = _("This does not apply to the row's throw ({throw}).", throw=kind.info.title)
            raise ProezaError("unknown_term", message).at(record.place(column))
        fields = self._fields[kind]
        return {fields[column].key: value for column, value in values.items() if column in fields}

    def _likeliest(self, record: Record) -> type[AnyThrow]:
        """The first throw that has terms for the most of what the row says."""

        def strays(kind: type[AnyThrow]) -> float:
            try:
                return len(self._strays(self._cells(record, self._fields[kind])[0], kind))
            except ProezaError:  # reported when the row is read as the throw that is chosen
                return float("inf")

        best, fewest = self._solo[0], float("inf")
        for kind in self._solo:
            if fewest and (count := strays(kind)) < fewest:
                best, fewest = kind, count
        return best

    def alone(self, record: Record) -> Action:
        kind = self._kind_in(record) or self._given or self._likeliest(record)
        values, faces, faces_column = self._cells(record, self._fields[kind])
        if kind.info.seating == "group":
            message = _("Give the rows of a joint action the same group.")
            raise ProezaError("missing_term", message).at(record.place(GROUP))
        options = self._options(record, values, kind)
        return Action([ActionRow(record, self._columns, kind, options, faces, faces_column)])

    def group(self, records: list[Record], notices: list[Message]) -> Action:
        party = self._checked_party(records)
        own = {self._columns.column(key) for key in (WHO, *party.own)}
        parts, shared, first_rows = [], dict[str, Any](), dict[str, Record]()
        for record in records:
            values, faces, faces_column = self._cells(record)
            mine = {column: values.pop(column) for column in list(values) if column in own}
            options = self._options(record, mine, party.member)
            parts.append(
                ActionRow(record, self._columns, party.member, options, faces, faces_column)
            )
            for key, value in self._options(record, values, party.throw).items():
                first = first_rows.setdefault(key, record)
                if fold(str(shared.setdefault(key, value))) != fold(str(value)):
                    self._disagree(key, first, record, notices)
        inherited = shared.keys() & {field.key for field in self._fields[party.member].values()}
        for part in parts:
            part.options |= {key: shared[key] for key in inherited}
        return Action(parts, party, shared)

    def _disagree(self, key: str, first: Record, other: Record, notices: list[Message]) -> None:
        column = self._columns.column(key) or key
        message = _(
            "Row {row}, in the same group, has {value}.",
            row=first.row,
            value=quoted(first.text(column)),
        )
        error = ProezaError("invalid_value", message).at(other.place(column))
        if not isinstance(self._any[column].term.kind, Words):
            raise error
        notices.append(_("{difference} That one is shown.", difference=error.message))

    def _checked_party(self, records: list[Record]) -> GroupRows:
        with records[0].at(GROUP) as name:
            if self._party is None:
                raise ProezaError("rule_forbids", _("This game has no joint actions."))
            if len(records) < 2:
                message = _("No other row is in the group {name}.", name=quoted(name))
                raise ProezaError("invalid_value", message)
        seen = set()
        for record in records:
            self._kind_in(record)
            with record.at(WHO) as who:
                if (folded := fold(NAME.read(who))) in seen:
                    message = _("{name} is already in this group.", name=quoted(who))
                    raise ProezaError("invalid_value", message)
                seen.add(folded)
        return self._party
