"""A director's map: a row for each find, with its place, its dice and any possibility throw."""

from collections.abc import Iterable
from typing import Any

from proeza.games.aedos.fortune import Possibility
from proeza.sheets.sheet import Place
from proeza.tabular.cells import read_dice, read_flag, read_name
from proeza.tabular.columns import Column, Record, read_records
from proeza.tabular.rows import Row
from proeza.terms.kinds import Notation
from proeza.text import Catalogue, Message, ProezaError, fold, formula, joined, quoted, read_integer

_ = Catalogue(__name__)

MOST_PLACES = 1000

_COLUMNS = (
    Column(
        "name",
        ("Local", "Lugar", "Place", "Nome", "Nombre", "Name", "Sitio", "Ubicación", "Location"),
        required=True,
    ),
    Column("notation", ("Dados", "Dados", "Dice", "Dado", "Rolagem", "Tirada", "Roll"), True),
    Column(
        "of",
        (
            *("Achado", "Hallazgo", "Find", "Found", "Finding", "Descoberta", "Of"),
            *("Objeto", "Objetos", "Item", "Itens", "Items", "Tesouro", "Tesoro", "Botín", "Loot"),
        ),
    ),
    Column("tens", ("Dezenas", "Decenas", "Tens", "Em dezenas", "En decenas", "In tens")),
    Column(
        "guard",
        ("Possibilidade", "Posibilidad", "Possibility", "Lance de posibilidad", "Guard"),
    ),
)


def read_places(rows: Iterable[Row]) -> tuple[list[Place], list[Message]]:
    """The places with the terms of their quantity throws, and notices of what was left out."""
    records, notices = read_records(rows, _COLUMNS)
    if len(records) > MOST_PLACES:
        message = _("A map holds at most {limit} places.", limit=MOST_PLACES)
        raise ProezaError("limit_exceeded", message)
    places = [_place(record) for record in records]
    _check_unique(records, places, notices)
    return places, notices


def _check_unique(records: list[Record], places: list[Place], left_out: list[Message]) -> None:
    """A place may have several rows, each for a different find."""
    seen: dict[tuple[str, str], int] = {}
    for record, place in zip(records, places, strict=True):
        first = seen.setdefault((fold(place.name), fold(place.terms["of"])), record.row)
        if first != record.row:
            message = _(
                "{name} is also in row {row}, with the same find. Keep one.",
                name=quoted(place.name),
                row=first,
            )
            # The finds may differ in a column that was not understood.
            said = joined([message, *left_out], " ")
            raise ProezaError("invalid_file", said).at(record.place("name"))


def read_guard(text: str) -> dict[str, Any] | None:
    """The terms of a possibility throw: yes or no, the second die's modifier, or `first/second`."""
    first, _slash, second = text.rpartition("/")
    if not first and read_integer(second) is None:
        return {} if read_flag(text) else None
    if not first and not second.strip().startswith(("+", "-", "−", "–")):
        message = _(
            "{value} could be yes, no or a modifier. Write the word, or a sign as in +1 or -1.",
            value=quoted(text),
        )
        raise ProezaError("invalid_value", message)
    return Possibility.read({"first": first, "second": second}).options()


def write_guard(terms: dict[str, Any]) -> str:
    second = f"{terms.get('second', 0):+}"
    return f"{terms['first']:+}/{second}" if terms.get("first") else second


def _place(record: Record) -> Place:
    with record.at("name") as text:
        name = read_name(text)
    with record.at("notation") as notation:
        read_dice(notation, Notation(or_number=True))
    with record.at("tens") as text:
        tens = read_flag(text)
    with record.at("of") as text:
        found = text and read_name(text)
    with record.at("guard") as text:
        guard = read_guard(text)
    return Place(name, {"notation": notation, "tens": tens, "of": found}, guard)


def describe_place(terms: dict[str, Any]) -> Message:
    """As in `1d6 × 10 flechas`."""
    parts = (terms["notation"], formula("× 10") if terms["tens"] else None, terms["of"])
    return joined(filter(None, parts), " ")
