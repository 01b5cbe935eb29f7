"""Putting a sheet's numbers in place of the names in a free roll."""

import re
from collections.abc import Sequence

from msgspec import Struct

from proeza import dice
from proeza.campaign.views.models import CharacterView, Overview
from proeza.sheets.numbers import SheetNumber, sheet_numbers
from proeza.text import Catalogue, ProezaError, any_of, fold, quoted

_ = Catalogue(__name__)

_BETWEEN = " · "


class PlainRoll(Struct, frozen=True):
    """A roll with numbers alone. Its `basis` is as in `1d20+Força · Força C = 3`, or blank."""

    notation: str
    basis: str = ""

    def secretly_named(self, name: str) -> "PlainRoll":
        """With the name in its basis, which is hidden with its terms, where a label is not."""
        basis = self.basis or dice.parse(self.notation).text
        return PlainRoll(self.notation, basis + _BETWEEN + name)


def is_plain(text: str) -> bool:
    """Whether the text is a roll as it stands, and so means the same for every character."""
    try:
        dice.parse(text)
    except ProezaError:
        return False
    return True


def with_numbers(
    text: str, numbers: Sequence[SheetNumber], edition: int = dice.EDITION
) -> PlainRoll:
    """The plain roll for a text in that edition of the dice language."""
    by_name = _by_name(numbers)
    # A value with no number stands in as 1, so that it is found and can be refused by name.
    values = {
        name: 1 if first.number is None else first.number for name, (first, *_) in by_name.items()
    }
    notation, names = dice.with_values(text, values, edition)
    if not names:
        return PlainRoll(notation)
    used = list(dict.fromkeys(_the_one(by_name[name]) for name in names))
    expression = dice.parse(notation)
    formula = " ".join(text.split()).removesuffix(expression.label).rstrip(" #")
    for each in used:
        # Most who write `1d20-Fear` mean the penalty, and would get a bonus.
        if each.sign == "-" and each.number and f"-({each.number})" in expression.text:
            message = _(
                "{value} is negative already. Add it, as in {example}.",
                value=quoted(each.words),
                example=f"1d20+{each.name}",
            )
            raise ProezaError("ambiguous_notation", message)
    return PlainRoll(notation, formula + _BETWEEN + ", ".join(each.words for each in used))


def follows_from(plain: PlainRoll, numbers: Sequence[SheetNumber]) -> bool:
    """Whether a sheet with these numbers gives this roll, from the formula in its basis."""
    # A name may itself hold the separator.
    for end in list(re.finditer(_BETWEEN, plain.basis))[:20]:
        try:
            # The first edition reads every formula that a later one does.
            again = with_numbers(plain.basis[: end.start()], numbers, edition=1)
        except ProezaError:
            continue
        is_same = dice.parse(again.notation).text == plain.notation
        if is_same and (plain.basis + _BETWEEN).startswith(again.basis and again.basis + _BETWEEN):
            return True
    return False


def _by_name(numbers: Sequence[SheetNumber]) -> dict[str, list[SheetNumber]]:
    """The values that each name may mean. A value's own name goes before another's translation."""
    own: dict[str, list[SheetNumber]] = {}
    for each in numbers:
        own.setdefault(fold(each.name), []).append(each)
    translated = {s: [each] for each in numbers for s in each.spellings if fold(s) not in own}
    return {alike[0].name: alike for alike in own.values()} | translated


def _the_one(alike: Sequence[SheetNumber]) -> SheetNumber:
    first = alike[0]
    if unnumbered := next((each for each in alike if each.number is None), None):
        message = _(
            "{name} is {value} on the sheet, which stands for no number.",
            name=unnumbered.name,
            value=quoted(unnumbered.value),
        )
        raise ProezaError("invalid_value", message)
    if any(each.number != first.number for each in alike):
        message = _(
            "The sheet has {name} twice: it could be {values}. Rename one, or write the number.",
            name=quoted(first.name),
            values=any_of(each.words for each in alike),
        )
        raise ProezaError("ambiguous_name", message)
    return first


def value_names(character: CharacterView, overview: Overview) -> list[str]:
    """The names that a roll by this character may use, with those of tracked values last."""
    numbers = sheet_numbers(character.sheet, overview.game.layout, overview.rules)
    tracked = {each.name for each in character.tracked}
    names = dict.fromkeys(each.name for each in numbers if each.number is not None)
    return sorted(names, key=tracked.__contains__)
