"""Declared fields as the controls of a form, and a filled form as options."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import zip_longest
from typing import Any, Literal, TypeAlias
from urllib.parse import urlencode

from litestar.datastructures import MultiDict, MultiMixin, UploadFile
from msgspec import Struct

from proeza.terms import kinds
from proeza.terms.fields import Field, Terms
from proeza.text import Catalogue, Message, ProezaError, Text, fold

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
_FEWEST_ROWS = 3


class RowBox(Struct, frozen=True):
    """One column of a control that has a row of boxes for each value."""

    key: str
    label: Message
    kind: kinds.Kind
    suggestions: Sequence[str] = ()

    @property
    def numeric(self) -> bool:
        return isinstance(self.kind, kinds.Sum)

    @property
    def digits_only(self) -> bool:
        return digits_only(self.kind)


class Control(Struct, frozen=True):
    """A field with all that the macros in `fields.html` need to draw it."""

    field: Field
    widget: Widget
    value: str
    #: The values to offer as chips, with their labels.
    chips: tuple[tuple[str, Text], ...] = ()
    columns: tuple[RowBox, ...] = ()
    rows: tuple[tuple[str, ...], ...] = ()

    @property
    def chosen(self) -> str | None:
        """The chip that stands for the value, if one does."""
        return next((key for key, _label in self.chips if fold(key) == fold(self.value)), None)

    @property
    def digits_only(self) -> bool:
        return digits_only(self.field.term.kind)

    @property
    def changed(self) -> bool:
        return self.value not in ("", _text(self.field.default))

    @property
    def essential(self) -> bool:
        """Whether most throws need it, so that it is never folded away."""
        field = self.field
        usual = isinstance(field.term.kind, kinds.Sum | kinds.NumberOrName)
        usual |= bool(field.term.alias)  # a game's file does not say which of its terms are rare
        return field.required or usual or field.term.role in ("declaration", "setup")


def controls(
    fields: Iterable[Field],
    options: Mapping[str, Any],
    rules: Terms | None = None,
) -> list[Control]:
    """A control for each field, but for tables of values, which are edited as a file.

    `rules` give the names to offer.
    """
    return [
        _control(field, options.get(field.key), rules)
        for field in fields
        if field.term.kind.schema().get("type") != "object"
    ]


def _control(field: Field, raw: Any, rules: Terms | None) -> Control:
    kind = field.term.kind
    if boxes := kind.boxes:
        rows = [tuple(_text(row.get(box.key)) for box in boxes) for row in kind.rows(raw or ())]
        rows += [("",) * len(boxes)] * max(1, _FEWEST_ROWS - len(rows))
        columns = tuple(
            RowBox(box.key, box.label, box.kind, box.kind.suggestions(rules) if rules else ())
            for box in boxes
        )
        return Control(field, "rows", "", columns=columns, rows=tuple(rows))
    widget: Widget = next((w for base, w in _WIDGETS if isinstance(kind, base)), "text")
    chips: list[tuple[str, Text]]
    if isinstance(kind, kinds.Choice):
        chips = [(option.key, option.label) for option in kind.options]
    else:
        names = kind.suggestions(rules) if rules is not None else ()
        chips = [(name, kind.label(name)) for name in names]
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


def digits_only(kind: kinds.Kind) -> bool:
    """Whether a keypad of digits will do. On iOS it has no minus sign."""
    if isinstance(kind, kinds.Whole):
        return kind.low >= 0
    return isinstance(kind, kinds.Sum) and kind.unsigned


def submitted(fields: Iterable[Field], form: Form) -> dict[str, Any]:
    """The options, for `Terms.read`, that a form or an address gives these fields."""
    options: dict[str, Any] = {}
    for field in fields:
        kind = field.term.kind
        values: list[object] = [value for value in _all(form, field.key) if value]
        if boxes := kind.boxes:
            columns = [_all(form, f"{field.key}.{box.key}") for box in boxes]
            values += [
                {box.key: cell for box, cell in zip(boxes, row, strict=True) if cell}
                for row in zip_longest(*columns, fillvalue="")
                if any(row)
            ]
        if values:
            # A box comes after its chips, and a tick after its hidden "false": the last one wins.
            several = boxes or (kind.repeats and len(values) > 1)
            options[field.key] = values[: kinds.MOST_ITEMS + 1] if several else values[-1]
    return options


def query_string(options: Mapping[str, Any]) -> str:
    """The part of an address from which `submitted` reads these options back."""
    pairs: list[tuple[str, object]] = []
    for key, value in options.items():
        values = value if isinstance(value, list | tuple) else [value]
        rows = [each for each in values if isinstance(each, Mapping)]
        boxes = dict.fromkeys(box for row in rows for box in row)
        pairs += [(key, each) for each in values if not isinstance(each, Mapping)]
        pairs += [(f"{key}.{box}", row.get(box, "")) for row in rows for box in boxes]
    return urlencode(pairs, safe=":")


def pairs_in(form: Form) -> list[tuple[str, Any]]:
    """Every name and value in the order sent. `multi_items` has another order in each process."""
    return list(form.items())


def fields_under(form: Form, prefix: str) -> MultiDict[Any]:
    """The fields whose names start with `prefix`, without it."""
    pairs = pairs_in(form)
    return MultiDict([(k.removeprefix(prefix), v) for k, v in pairs if k.startswith(prefix)])


def without(form: Form, *prefixes: str) -> MultiDict[Any]:
    return MultiDict([pair for pair in pairs_in(form) if not pair[0].startswith(prefixes)])


def text_in(form: Form, name: str) -> str:
    """The last text that a form gives under this name."""
    texts = _all(form, name)
    return texts[-1] if texts else ""


async def file_in(form: Form) -> bytes | None:
    upload = form.get("file")
    return await upload.read() if isinstance(upload, UploadFile) and upload.filename else None


def _all(form: Form, key: str) -> list[str]:
    return [value.strip() for value in form.getall(key, []) if isinstance(value, str)]
