"""Tracked values: numbers on a sheet that go up and down in play, each with a maximum.

The sheet's own number is the present one. Until a maximum is set, it is that number, and the first
change in play fixes it there. One that starts at zero is a counter, and has none.
"""

from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from proeza.sheets.sheet import Layout, R, Sheet
from proeza.text import Message, fold, formula


class Tracked(Struct, frozen=True):
    """A tracked value as it stands."""

    section: str
    name: str
    value: int
    #: None for a counter.
    maximum: int | None

    @property
    def path(self) -> str:
        """A name for it that no value in another section shares."""
        return f"{self.section}.{self.name}"

    @property
    def is_out(self) -> bool:
        return self.value < 0 or (self.value == 0 and self.maximum is not None)

    def amount(self) -> Message:
        """As in `27/30`."""
        shape = "{value}" if self.maximum is None else "{value}/{maximum}"
        return formula(shape, value=self.value, maximum=self.maximum or 0)

    def words(self) -> Message:
        """As in `PV 27/30`."""
        return formula("{name} {amount}", name=self.name, amount=self.amount())


def maximum_key(section: str, name: str) -> str:
    return f"{section}/{fold(name)}"


def tracked(sheet: Sheet, layout: Layout[R]) -> list[Tracked]:
    """The sheet's tracked values: first those that the game tracks, in its order."""
    return [each for _rank, each in sorted(_ranked(sheet, layout), key=lambda pair: pair[0])]


def _ranked(sheet: Sheet, layout: Layout[R]) -> Iterator[tuple[float, Tracked]]:
    for section in layout.sections:
        if not (section.tracked or sheet.maxima):
            continue
        usual = _ranks(section.key, section.tracked)
        for name, value in sheet.sections.get(section.key, {}).items():
            key = maximum_key(section.key, name)
            is_tracked = sheet.maxima[key] is not None if key in sheet.maxima else key in usual
            listed = name in section.names or not section.names
            if is_tracked and listed and isinstance(value, int):
                starts_full = value > 0 and not section.counters
                maximum = sheet.maxima.get(key, value if starts_full else None) or None
                yield usual.get(key, float("inf")), Tracked(section.key, name, value, maximum)


@lru_cache(maxsize=256)
def _ranks(section: str, names: tuple[str, ...]) -> dict[str, int]:
    return {maximum_key(section, name): rank for rank, name in enumerate(names)}


def with_maximum(sheet: Sheet, section: str, name: str, maximum: int | None) -> Sheet:
    """The sheet with a value tracked up to `maximum` or, with None, not tracked."""
    return replace(sheet, maxima=sheet.maxima | {maximum_key(section, name): maximum})


def room_in(sheet: Sheet, section: str, name: str, layout: Layout[R]) -> int | None:
    """How much a value can gain before it passes its maximum, if it has one."""
    for each in tracked(sheet, layout):
        if (each.section, each.name) == (section, name) and each.maximum:
            return max(0, each.maximum - each.value)
    return None


def with_maxima_fixed(changed: Sheet, before: Sheet, layout: Layout[R]) -> Sheet:
    """A sheet that play has changed, with the maximum that each changed value had before."""
    for each in tracked(before, layout):
        if changed.sections[each.section].get(each.name) != each.value:
            changed = with_maximum(changed, each.section, each.name, each.maximum or 0)
    return changed


def with_maxima_fitted(edited: Sheet, before: Sheet | None) -> Sheet:
    """An edited sheet. A value written above its maximum raises it, and a cleared one drops it."""
    if not edited.maxima:
        return edited
    old, new = numbers(before) if before else {}, numbers(edited)
    maxima = {key: maximum for key, maximum in edited.maxima.items() if key in new}
    for key, maximum in maxima.items():
        if maximum and before and before.maxima.get(key) == maximum and old.get(key) != new[key]:
            maxima[key] = max(maximum, new[key])
    return replace(edited, maxima=maxima)


def numbers(sheet: Sheet) -> dict[str, int]:
    """The numbers in the sheet's sections, by `maximum_key`."""
    return {
        maximum_key(section, name): value
        for section, values in sheet.sections.items()
        for name, value in values.items()
        if isinstance(value, int)
    }
