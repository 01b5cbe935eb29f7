"""The kinds of value that a term can take, each with the one function that reads it."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar

from msgspec import Struct

from proeza import dice
from proeza.terms.ranges import refuse_number_range
from proeza.text import (
    Catalogue,
    Message,
    ProezaError,
    Text,
    choose,
    fold,
    formula,
    printable,
    quoted,
    read_integer,
    whole_number,
)

_ = Catalogue(__name__)

LARGEST = 1_000_000
LONGEST_NAME = 80
LONGEST_TEXT = 300
MOST_ITEMS = 100

YES = {"true", "yes", "on", "1", "sim", "si", "s", "y", "x", "verdadeiro", "verdadero", "✓"}
NO = {"false", "no", "off", "0", "nao", "n", "falso"}


class Kind(Struct, frozen=True):
    """How a term is read, and what a door needs to know to ask for it.

    `read` takes whatever a door or a program may give, and accepts its own results.
    """

    placeholder: ClassVar[str] = "TEXT"
    repeats: ClassVar[bool] = False
    #: The parts of each value, for a form to ask for in a row of boxes.
    boxes: "ClassVar[tuple[Box, ...]]" = ()

    def read(self, raw: object) -> Any:
        raise NotImplementedError

    def schema(self) -> dict[str, Any]:
        """The JSON Schema of what `read` accepts."""
        return {"type": "string"}

    def suggestions(self, rules: Any) -> Sequence[str]:
        """Names worth offering under these house rules."""
        return ()

    def label(self, suggestion: str) -> Text:
        """What a form calls one of the `suggestions`."""
        return suggestion

    def rows(self, raw: object) -> list[Mapping[str, object]]:
        """What each row of `boxes` shows for a value, even for one that `read` would refuse."""
        return []


class Box(Struct, frozen=True):
    """One part of a value, which a form asks for by itself and `read` takes under `key`."""

    key: str
    label: Message
    kind: Kind


def items(raw: object, separators: str) -> list[object]:
    """The values in a list, or in one text with `separators` between them."""
    found: list[object] = []
    for value in raw if isinstance(raw, list | tuple) else [raw]:
        if isinstance(value, str):
            found.extend(part for part in re.split(separators, value) if part.strip())
        else:
            found.append(value)
        if len(found) > MOST_ITEMS:
            raise ProezaError("limit_exceeded", _("At most {n} are accepted.", n=MOST_ITEMS))
    return found


def one_or_many(schema: dict[str, Any]) -> dict[str, Any]:
    return {"anyOf": [schema, {"type": "array", "items": schema, "maxItems": MOST_ITEMS}]}


class Flag(Kind, frozen=True):
    def read(self, raw: object) -> bool:
        word = fold(str(raw)) if isinstance(raw, str) or raw in (0, 1) else None
        if word in YES or word in NO:
            return word in YES
        message = _("{value} is neither true nor false.", value=quoted(raw))
        raise ProezaError("invalid_value", message)

    def schema(self) -> dict[str, Any]:
        return {"type": "boolean"}


class Whole(Kind, frozen=True):
    placeholder = "N"
    low: int = -LARGEST
    high: int = LARGEST

    def read(self, raw: object) -> int:
        return whole_number(raw, self.low, self.high)

    def schema(self) -> dict[str, Any]:
        return {"type": "integer", "minimum": self.low, "maximum": self.high}


class Sum(Kind, frozen=True):
    """Numbers that add up, such as `1 +2`. With `unsigned`, 2 and −2 both add 2."""

    placeholder = "N"
    repeats = True
    unsigned: bool = False

    def read(self, raw: object) -> int:
        for value in items(raw, r"\n"):
            if isinstance(value, str):
                refuse_number_range(value)
        # A bare comma is left to be refused, since 1,5 is a decimal to most of our users.
        parts = items(raw, r"[;\n]|, |(?<=\d) ?(?=[-+−–] ?\d)|(?<=\d) (?=\d)")
        numbers = [Whole().read(part) for part in parts]
        return Whole().read(sum(map(abs, numbers) if self.unsigned else numbers))

    def schema(self) -> dict[str, Any]:
        return one_or_many(Whole().schema())


class Words(Kind, frozen=True):
    """A user's own text, on one line. It never decides a ruling, so it can be erased."""

    longest: int = LONGEST_TEXT

    def read(self, raw: object) -> str:
        if not isinstance(raw, str):
            raise ProezaError("invalid_value", _("{value} is not a text.", value=quoted(raw)))
        if len(raw) > self.longest:
            message = _("{value} has more than {n} characters.", value=quoted(raw), n=self.longest)
            raise ProezaError("limit_exceeded", message)
        return " ".join(unicodedata.normalize("NFC", printable(raw)).split())

    def schema(self) -> dict[str, Any]:
        return {"type": "string", "maxLength": self.longest}


NAME = Words(LONGEST_NAME)


class Option(Struct, frozen=True):
    key: str
    label: Message
    aliases: tuple[str, ...] = ()


class Choice(Kind, frozen=True):
    options: tuple[Option, ...]

    def read(self, raw: object) -> str:
        typed = NAME.read(raw)
        for option in self.options:
            if fold(typed) in map(fold, option.aliases):
                return option.key
        return choose(typed, {o.key: o.key for o in self.options}, _("one of the choices"))

    def schema(self) -> dict[str, Any]:
        return {"type": "string", "enum": [option.key for option in self.options]}

    def suggestions(self, rules: Any) -> Sequence[str]:
        return [option.key for option in self.options]


def words_choice(*keys: str) -> Choice:
    """A choice among words that are the same in every language."""
    return Choice(tuple(Option(key, formula(key)) for key in keys))


class NumberOrName(Kind, frozen=True):
    """A number, or a name that the house rules give a value when the throw is ruled."""

    placeholder = "N|NAME"
    names: Callable[[Any], Iterable[str]]

    def read(self, raw: object) -> int | str:
        if isinstance(raw, str) and read_integer(raw) is None and (name := NAME.read(raw)):
            return name
        return Whole().read(raw)

    def schema(self) -> dict[str, Any]:
        return {"anyOf": [Whole().schema(), NAME.schema()]}

    def suggestions(self, rules: Any) -> Sequence[str]:
        return list(self.names(rules))


class Notation(Kind, frozen=True):
    """A dice expression, kept as it was typed. Only a free roll may be `repeated`."""

    placeholder = "DICE"
    repeated: bool = False
    #: Whether a plain number will do, as a fixed amount.
    or_number: bool = False

    def parse(self, text: str) -> dice.Expression:
        return dice.parse_amount(text) if self.or_number else dice.parse(text)

    def read(self, raw: object) -> str:
        if not isinstance(raw, str):
            raw = str(Whole().read(raw))
        if self.parse(raw).repeats > 1 and not self.repeated:
            message = _("{value} is several rolls, and this takes one.", value=quoted(raw))
            raise ProezaError("invalid_notation", message)
        # A label typed in another encoding holds lone surrogates, which JSON cannot carry.
        return raw.encode(errors="ignore").decode()


class GivenFaces(Kind, frozen=True):
    placeholder = "4,8"

    def read(self, raw: object) -> tuple[int, ...]:
        return dice.read_faces(raw)

    def schema(self) -> dict[str, Any]:
        return {"anyOf": [{"type": "array", "items": {"type": "integer"}}, {"type": "string"}]}


class Seed(Kind, frozen=True):
    def read(self, raw: object) -> str:
        text = str(raw) if type(raw) is int and abs(raw) < 2**64 else raw
        Words().read(text)
        return str(text)  # untidied, so that it is the very seed that `proeza.roll` would use


class Trait(Kind, frozen=True):
    """The name of something in one of these `sections` of a sheet."""

    placeholder = "NAME"
    sections: tuple[str, ...]
    #: Names that are accepted, but too seldom meant to be offered.
    unlisted: tuple[str, ...] = ()

    def read(self, raw: object) -> Any:
        return NAME.read(raw)


class Traits(Trait, frozen=True):
    repeats = True

    def read(self, raw: object) -> tuple[str, ...]:
        return tuple(Words().read(name) for name in items(raw, r"[;,\n]"))

    def schema(self) -> dict[str, Any]:
        return one_or_many({"type": "string"})


class Names(Kind, frozen=True):
    """A house rule that is a table of named values, which add to or replace those of `standard`."""

    values: Kind
    standard: tuple[tuple[str, Any], ...]

    def read(self, raw: object) -> dict[str, Any]:
        table = dict(self.standard)
        spelling = {fold(name): name for name in table}
        seen = set()
        for typed, value in table_items(raw):
            name = NAME.read(typed)
            key = fold(name)
            if not key or read_integer(name) is not None or key in seen:
                message = _("The name {name} is blank, a number or repeated.", name=quoted(typed))
                raise ProezaError("invalid_value", message)
            seen.add(key)
            try:
                table[spelling.get(key, name)] = self.values.read(value)
            except ProezaError as error:
                raise error.at(name) from None
        return table

    def schema(self) -> dict[str, Any]:
        return {"type": "object", "additionalProperties": self.values.schema()}


def table_items(raw: object) -> list[tuple[str, object]]:
    """The names and values of what should be a table."""
    if not isinstance(raw, Mapping):
        message = _("{value} is not a table of names and values.", value=quoted(raw))
        raise ProezaError("invalid_value", message)
    if len(raw) > MOST_ITEMS:
        raise ProezaError("limit_exceeded", _("At most {n} are accepted.", n=MOST_ITEMS))
    # A program may well number the rows of a table with integers.
    return [
        (name if isinstance(name, str) else str(Whole().read(name)), value)
        for name, value in raw.items()
    ]
