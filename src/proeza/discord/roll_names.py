"""Completing a free roll as it is typed: a saved roll's name, or a value of the sheet."""

import re
from collections.abc import Iterator, Sequence

from proeza.campaign.rolls.values import value_names
from proeza.campaign.views.models import CharacterView, Overview
from proeza.text import fold

_LAST_OPERAND = re.compile(r"(.*[-+*/(<>=] *)([^\W\d][^-+*/(<>=#]*|)")


def roll_completions(
    typed: str, overview: Overview, characters: Sequence[CharacterView], *, saved: bool
) -> list[str]:
    """Whole texts for the option. With `saved`, the names of saved rolls are among them."""
    found = list(dict.fromkeys(_completions(typed, overview, characters, saved=saved)))
    # Enter takes the first suggestion, which must not turn `1d20+2` into something else.
    return found or [typed.strip()]


def _completions(
    typed: str, overview: Overview, characters: Sequence[CharacterView], *, saved: bool
) -> Iterator[str]:
    if saved:
        owners: Sequence[CharacterView | None] = characters or [None]
        names = [roll.name for each in owners for roll in overview.rolls_for(each)]
        yield from _starting(typed, names)
    if "#" not in re.sub(r"^\d+#", "", typed) and (parts := _LAST_OPERAND.fullmatch(typed)):
        before, last = parts.groups()
        if re.fullmatch(r"(?i)d[\d%].*|df", last) is None:
            names = [name for each in characters for name in value_names(each, overview)]
            yield from (before + name for name in _starting(last, names))


def saved_names(typed: str, overview: Overview, characters: Sequence[CharacterView]) -> list[str]:
    """The rolls that these characters have saved or, with none, the table's."""
    rolls = [roll for each in characters for roll in each.saved_rolls]
    names = (roll.name for roll in (rolls if characters else overview.saved_rolls))
    return _starting(typed, list(dict.fromkeys(names)))


def _starting(typed: str, names: Sequence[str]) -> list[str]:
    """The names that have a word that starts as typed, an exact match first."""
    wanted = fold(typed)
    if re.match(r"(?i)\s*(?:\d|d[\d%])", typed):  # dice, and no name
        return []
    matches = [name for name in names if f" {wanted}" in f" {fold(name)}"]
    return sorted(matches, key=lambda name: fold(name) != wanted)
