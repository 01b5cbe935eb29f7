"""The members of a joint action, each a table of its parts or a text `NAME:CA+bonus-reducer`."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from proeza.games.acoes.wording import CLASS
from proeza.terms.kinds import MOST_ITEMS, NAME, Box, Kind, Sum, Words, items
from proeza.text import Catalogue, ProezaError, formula, quoted

_ = Catalogue(__name__)

_AFTER_NAME = re.compile(r"(.+?)((?: ?[-+−–] ?\d+)*)")
# A comma ends a member only after its class: a name may have commas of its own.
_UP_TO_COMMA = re.compile(r"(:[^:,]+),(?=[^:]*:)")


class Member(Struct, frozen=True):
    """One of those who act together, with their own numbers."""

    name: str
    ca: int | str
    bonus: int = 0
    reducer: int = 0

    def __str__(self) -> str:
        bonus = f"+{self.bonus}" if self.bonus else ""
        reducer = f"-{self.reducer}" if self.reducer else ""
        return f"{self.name}:{self.ca}{bonus}{reducer}"


class Members(Kind, frozen=True):
    """The members of a joint action, the leader first."""

    placeholder = "NAME:CA+N-N"
    repeats = True
    boxes = (
        Box("name", _("Name"), NAME),
        Box("ca", formula("CA"), CLASS),
        Box("bonus", _("Bonus"), Sum()),
        Box("reducer", _("Reducer"), Sum(unsigned=True)),
    )
    fewest: int = 2

    def read(self, raw: object) -> tuple[Member, ...]:
        members = tuple(_member(each, number) for number, each in enumerate(_each(raw), 1))
        if len(members) < self.fewest:
            message = _("A joint action needs a leader and at least one helper.")
            raise ProezaError("invalid_value", message)
        return members

    def rows(self, raw: object) -> list[Mapping[str, object]]:
        with suppress(ProezaError):  # too many, which `read` reports
            raw = _each(raw)
        return [_row(each) for each in (raw if isinstance(raw, list) else [raw])]

    def schema(self) -> dict[str, Any]:
        return {
            "type": "array",
            "items": {"type": "string", "examples": ["Ana:B+3-2"]},
            "minItems": self.fewest,
            "maxItems": MOST_ITEMS,
        }


def _each(raw: object) -> list[object]:
    lines = [
        _UP_TO_COMMA.sub(r"\1;", line) if isinstance(line, str) else line
        for line in items(raw, r"[;\r\n]")
    ]
    return items(lines, ";")


def _member(raw: object, number: int) -> Member:
    parts = {"name": f"#{number}", **_parts(raw)}
    name = NAME.read(parts["name"])
    if "ca" not in parts:
        raise ProezaError("missing_term", _("{name} has no CA.", name=quoted(name)))
    values = {}
    for box in Members.boxes:
        try:
            values[box.key] = box.kind.read(parts.get(box.key, 0))
        except ProezaError as error:
            raise error.at(formula("{name}, {part}", name=name, part=box.label)) from None
    return Member(**values)


def _row(raw: object) -> Mapping[str, object]:
    if isinstance(raw, Mapping):
        return raw
    try:
        parts = asdict(_member(raw, 1))
    except ProezaError:
        return {"name": raw}
    return {key: part for key, part in parts.items() if part != 0 or key == "ca"}


def _parts(raw: object) -> Mapping[str, object]:
    """A member's parts by key, not yet checked."""
    if isinstance(raw, Member):
        return asdict(raw)
    if isinstance(raw, Mapping) and raw.keys() <= set(Member.__struct_fields__):
        return raw
    name, _colon, rest = Words().read(raw).rpartition(":")
    match = _AFTER_NAME.fullmatch(rest.strip())
    # In Ana:+3 the class was forgotten, and the bonus must not pass for it.
    if not name.strip() or match is None or match[1].startswith("+"):
        message = _(
            "{value} is not a member. Write NAME:CA, then +bonus and -reducer if any: Ana:B+3-2.",
            value=quoted(raw),
        )
        raise ProezaError("invalid_value", message)
    bonuses, reducers = signed(match[2])
    return {"name": name, "ca": match[1], "bonus": bonuses, "reducer": reducers}


def signed(numbers: str) -> tuple[list[str], list[str]]:
    """The bonuses and the reducers in a text such as `+3-2`."""
    return re.findall(r"\+ ?\d+", numbers), re.findall(r"[-−–] ?\d+", numbers)
