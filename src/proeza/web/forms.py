"""Declared fields as the controls of a form, and a filled form as options."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import zip_longest
from typing import Any, Literal, TypeAlias

from litestar.datastructures import MultiMixin, UploadFile
from msgspec import Struct

from proeza.kernel import kinds
from proeza.kernel.terms import Field, Terms
from proeza.text import Catalogue, Message, ProezaError, Text, fold, formula

_ = Catalogue(__name__)

Form: TypeAlias = MultiMixin[Any]
Widget = Literal["flag", "choice", "pick", "number", "notation", "rows", "text"]

_WIDGETS: tuple[tuple[type[kinds.Kind], Widget], ...] = (
    (kinds.Flag, "flag"),
    (kinds.Choice, "choice"),
    (kinds.NumberOrName, "pick"),
    (kinds.Whole, "number"),
    (kinds.Sum, "number"),
    (kinds.Notation, "notation"),
)
# A repeating kind whose placeholder is a pattern, as in NAME:CA+N-N, gets a box for each part.
_PART = re.compile(r"([:+-]?)([A-Z]+)")
_BLANK = "?"
_FEWEST_ROWS = 3


class Column(Struct, frozen=True):
    label: Message
    numeric: bool
    suggestions: Sequence[str] = ()


class Control(Struct, frozen=True):
    """A field with all that the macros in `fields.html` need to draw it."""

    field: Field
    widget: Widget
    value: str
    #: The values to offer as chips, with their labels.
    chips: tuple[tuple[str, Text], ...] = ()
    columns: tuple[Column, ...] = ()
    rows: tuple[tuple[str, ...], ...] = ()

    @property
    def chosen(self) -> str | None:
        """The chip that stands for the value, if one does."""
        return next((key for key, _label in self.chips if fold(key) == fold(self.value)), None)

    @property
    def changed(self) -> bool:
        return self.value not in ("", _text(self.field.default))

    @property
    def essential(self) -> bool:
        """Whether most throws need it, so that it is never folded away."""
        field = self.field
        usual = isinstance(field.term.kind, kinds.Sum | kinds.NumberOrName)
        return field.required or usual or field.term.role in ("declaration", "setup")


def controls(
    fields: Iterable[Field],
    options: Mapping[str, Any],
    rules: Terms | None = None,
    related: Iterable[Field] = (),
) -> list[Control]:
    """A control for each field, but for tables of values, which are edited as a file.

    `rules` give the names to offer. `related` fields explain the parts of a pattern.
    """
    known = {field.key: field for field in related}
    return [
        _control(field, options.get(field.key), rules, known)
        for field in fields
        if field.term.kind.schema().get("type") != "object"
    ]


def _control(field: Field, raw: Any, rules: Terms | None, known: Mapping[str, Field]) -> Control:
    kind = field.term.kind
    if parts := _parts(kind):
        rows = [_split(str(item), parts) for item in raw or ()]
        rows += [("",) * len(parts)] * max(1, _FEWEST_ROWS - len(rows))
        columns = tuple(_column(sign, word, rules, known) for sign, word in parts)
        return Control(field, "rows", "", columns=columns, rows=tuple(rows))
    widget: Widget = next((w for base, w in _WIDGETS if isinstance(kind, base)), "text")
    chips: list[tuple[str, Text]]
    if isinstance(kind, kinds.Choice):
        chips = [(option.key, option.label) for option in kind.options]
    else:
        chips = [(name, name) for name in kind.suggestions(rules)] if rules is not None else []
    if chips and not field.required and field.default is None:
        chips.insert(0, ("", _("Not set")))
    if widget in ("flag", "choice"):
        with suppress(ProezaError):  # whoever reads the options reports it
            raw = field.default if raw is None else kind.read(raw)
    return Control(field, widget, _text(raw), tuple(chips))


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list | tuple):
        return "; ".join(map(str, value))
    return "" if value is None else str(value)


def _parts(kind: kinds.Kind) -> list[tuple[str, str]]:
    return _PART.findall(kind.placeholder) if kind.repeats and ":" in kind.placeholder else []


def _column(sign: str, word: str, rules: Terms | None, known: Mapping[str, Field]) -> Column:
    if word == "N":
        return Column(_("Bonus") if sign == "+" else _("Reducer"), numeric=True)
    if field := known.get(word.lower()):
        names = field.term.kind.suggestions(rules) if rules is not None else ()
        return Column(field.term.label, False, names)
    return Column(_("Name") if word == "NAME" else formula(word), numeric=False)


def _split(item: str, parts: list[tuple[str, str]]) -> tuple[str, ...]:
    pattern = "".join(
        rf"(?:{re.escape(sign)}(\d+))?" if word == "N" else f"{re.escape(sign)}(.+?)"
        for sign, word in parts
    )
    match = re.fullmatch(pattern, item) if len(item) <= kinds.LONGEST_TEXT else None
    cells = match.groups("") if match else (item, *[""] * (len(parts) - 1))
    return tuple("" if cell == _BLANK else cell for cell in cells)


def _join(number: int, cells: Sequence[str], parts: list[tuple[str, str]]) -> str:
    item = ""
    for cell, (sign, word) in zip(cells, parts, strict=True):
        if word != "N":
            # Left empty, the number that follows would be read in its place.
            item += sign + (cell or (f"#{number}" if word == "NAME" else _BLANK))
        elif cell:
            item += sign + cell.removeprefix(sign)
    return item


def submitted(fields: Iterable[Field], form: Form) -> dict[str, Any]:
    """The options, for `Terms.read`, that a form or an address gives these fields."""
    options: dict[str, Any] = {}
    for field in fields:
        kind = field.term.kind
        values = [value for value in _all(form, field.key) if value]
        if parts := _parts(kind):
            columns = [_all(form, f"{field.key}.{index}") for index in range(len(parts))]
            rows = [row for row in zip_longest(*columns, fillvalue="") if any(row)]
            values += [_join(number, row, parts) for number, row in enumerate(rows, 1)]
        if values:
            # A box comes after its chips, and a tick after its hidden "false": the last one wins.
            several = parts or (kind.repeats and len(values) > 1)
            options[field.key] = values[: kinds.MOST_ITEMS + 1] if several else values[-1]
    return options


def text_in(form: Form, name: str) -> str:
    """The last text that a form gives under this name."""
    texts = _all(form, name)
    return texts[-1] if texts else ""


async def file_in(form: Form) -> bytes | None:
    upload = form.get("file")
    return await upload.read() if isinstance(upload, UploadFile) and upload.filename else None


def _all(form: Form, key: str) -> list[str]:
    return [value.strip() for value in form.getall(key, []) if isinstance(value, str)]
