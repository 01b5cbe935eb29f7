"""Headings that a game does not list: a skill that a player named, or a text such as Poderes."""

import re
from collections.abc import Iterable, Sequence
from typing import Generic

from proeza.sheets.edits import sheet_columns, text_field, value_key
from proeza.sheets.lists import bare_name, can_be_listed, fits
from proeza.sheets.sheet import Layout, R, Section, Sheet
from proeza.sheets.written import is_fact
from proeza.tabular.cells import cleaned
from proeza.tabular.columns import Headings
from proeza.terms.kinds import LONGEST_NAME
from proeza.text import Catalogue, Message, all_of, fold, nearest, quoted

_ = Catalogue(__name__)

# Columns of numbers that programs and forms add, and that say nothing of a character.
_BOOKKEEPING = re.compile(r"\W*|id|no?\.?|n°|num(ero)?|index|indice|unnamed.*|colu(mn|na|mna) ?\d+")
_BRACKET = re.compile(r" ?\(([^()]{1,20})\)$")


class OwnNames(Generic[R]):
    """Decides which unknown headings name a value, in a game whose players name their own."""

    def __init__(self, layout: Layout[R], rules: R, existing: Iterable[Sheet] = ()) -> None:
        self._layout, self._rules = layout, rules
        self._sections = [one for one in layout.sections if one.takes_columns]
        self._headings = Headings(sheet_columns(layout))
        #: By folded name, the section in which some sheet has it already.
        self._old = {
            fold(name): section
            for sheet in existing
            for section in reversed(self._sections)
            for name in sheet.sections.get(section.key, {})
        }
        self._taken: dict[str, tuple[Section[R], str]] = {}
        #: The names that went to the section that adopted them, on some sheet.
        self._written: set[str] = set()

    def fits(self, heading: str) -> bool:
        """Whether the heading could be a name, and not a known column misspelt."""
        return (
            len(heading) <= LONGEST_NAME
            and can_be_listed(heading)
            and not self._headings.key(heading)
            and not _BOOKKEEPING.fullmatch(fold(heading))
            and not self._resembles_known(heading)
        )

    def _resembles_known(self, heading: str) -> bool:
        close = nearest(heading, self._headings.spellings, likeness=0.85)
        return close is not None and abs(len(close) - len(heading)) <= 1

    def adopt(self, heading: str, cells: Sequence[str]) -> str | None:
        """The key of the field, if the heading is a known name or has values under it."""
        if "." in heading and (key := text_field(heading, self._layout)):  # as in `Perfil.Edad`
            return key
        name = self._without_attribute(bare_name(heading))
        takers = (one for one in self._sections if any(self._is_value(c, one) for c in cells))
        is_text = is_fact(name) and text_field(name, self._layout)
        section = self._old.get(fold(name)) or (None if is_text else next(takers, None))
        if section is None or not self.fits(name):
            return text_field(heading, self._layout)
        return value_key(*self._taken.setdefault(fold(name), (section, name)))

    def key_on(self, sheet: Sheet, key: str) -> str:
        """The key of an adopted name on this sheet, which may have it in another list already."""
        section, _slash, name = key.partition("/")
        homes = [
            one
            for one in self._layout.sections
            if not (one.names or one.text)
            and fold(name) in map(fold, sheet.sections.get(one.key, {}))
        ]
        if fold(name) in self._taken and homes and section not in (one.key for one in homes):
            return value_key(homes[0], name)
        self._written.add(fold(name))
        return key

    def is_value(self, text: str) -> bool:
        """Whether the text is what a section that takes columns would hold, as `d8` may be."""
        return any(self._is_value(text, section) for section in self._sections)

    def _is_value(self, cell: str, section: Section[R]) -> bool:
        return fits(cleaned(cell), section, self._rules)

    def _without_attribute(self, heading: str) -> str:
        """`Percepción` for `Percepción (Sab) (C)`: sheets mark a skill's attribute and training."""
        name = heading
        while found := _BRACKET.search(name):
            name = name[: found.start()]
            if self._headings.key(found[1]):
                return name
            if len(found[1]) > 1:
                break
        return heading

    def notices(self) -> list[Message]:
        """Says which names are new, since a column such as Age looks like any other."""
        notices, unheard = [], self._written - self._old.keys()
        for section in self._sections:
            taken = (name for own, name in self._taken.values() if own is section)
            if new := [quoted(name) for name in taken if fold(name) in unheard]:
                message = _("Read as {section}: {names}.", section=section.label, names=all_of(new))
                notices.append(message)
        return notices
