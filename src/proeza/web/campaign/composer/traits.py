"""What a throw can take from the chosen sheets."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct

from proeza.campaign.views.models import CharacterView
from proeza.rules.throw import AnyThrow
from proeza.sheets.refitting import values_in
from proeza.sheets.sheet import Layout, Section, Value
from proeza.terms.fields import Field
from proeza.terms.kinds import Trait
from proeza.text import Catalogue, Message, Text, fold

_ = Catalogue(__name__)


class TraitChoice(Struct, frozen=True):
    #: The pick that takes it, and its name as the sheet stores it.
    key: str
    name: str
    label: Text
    #: The number or class on the sheet, where all who roll have the same.
    value: Text

    @property
    def pair(self) -> tuple[str, str]:
        return self.key, self.name


class TraitSlot(Struct, frozen=True, kw_only=True):
    """One place in a throw for a trait, or for `many`. A number for its `term` may stand in."""

    picks: tuple[Field, ...]
    label: Message
    traits: tuple[TraitChoice, ...]
    term: Field | None
    many: bool = False

    @property
    def key(self) -> str:
        return self.picks[0].key

    @property
    def seat(self) -> int:
        return self.picks[0].term.seat

    @property
    def keys(self) -> list[str]:
        return [field.key for field in (*self.picks, self.term) if field]


def slots_of(
    kind: type[AnyThrow], seat: int, sheets: Sequence[CharacterView], layout: Layout[Any]
) -> Iterator[TraitSlot]:
    picks = [pick for pick in kind.info.picks if pick.term.seat == seat and sheets]
    picks = [pick for pick in picks if isinstance(pick.term.kind, Trait)]
    # A side uses exactly one trait, whichever part of the sheet it is from.
    if single := [pick for pick in picks if not (pick.term.kind.repeats or pick.term.fills)]:
        numbers = (f for f in kind.fields() if f.term.role == "sheet" and f.term.seat == seat)
        traits = [trait for pick in single for trait in _traits(pick, sheets, layout)]
        # Life and the like are seldom what is tested, so they go last.
        tracked = {each.name for sheet in sheets for each in sheet.tracked}
        yield TraitSlot(
            picks=tuple(single),
            label=single[0].term.label if len(single) == 1 else _("Trait"),
            traits=tuple(sorted(traits, key=lambda trait: trait.name in tracked)),
            term=next((field for field in numbers if field.required), None),
        )
    for pick in (pick for pick in picks if pick not in single):
        term = next((field for field in kind.fields() if field.key == pick.term.fills), None)
        yield TraitSlot(
            picks=(pick,),
            label=term.title if term else pick.term.label,
            traits=tuple(_traits(pick, sheets, layout)),
            term=term,
            many=pick.term.kind.repeats,
        )


def _traits(
    pick: Field, sheets: Sequence[CharacterView], layout: Layout[Any]
) -> Iterator[TraitChoice]:
    """Those that all the sheets have. A skill that helps counts for whoever has it."""
    kind = pick.term.kind
    for section in layout.sections:
        if not isinstance(kind, Trait) or section.key not in kind.sections:
            continue
        found: dict[str, list[tuple[str, Value]]] = {}
        for character in sheets:
            for name, value in values_in(character.sheet, section).items():
                found.setdefault(fold(name), []).append((name, value))
        for alike in found.values():
            name, value = alike[0]
            if (kind.repeats or len(alike) == len(sheets)) and name not in kind.unlisted:
                same = all(other == value for _name, other in alike)
                label = section.labels.get(name, name)
                yield TraitChoice(pick.key, name, label, shown(value, section) if same else "")


def shown(value: Value, section: Section[Any]) -> Text:
    """A sheet's value with the sign that its section is written with."""
    if isinstance(value, int):
        return f"{section.sign}{value}".replace("-", "−")
    return section.labels.get(value, value)
