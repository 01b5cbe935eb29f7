"""A game file's `[sheet]` as the layout of its character sheets."""

from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple

from proeza.gamefiles.parsing.mistakes import KeyPath, blaming, claim
from proeza.gamefiles.parsing.model import SectionSpec
from proeza.gamefiles.parsing.shape import LARGEST_NUMBER
from proeza.gamefiles.tables import NumberTable, bounds, number_or_row, table_named
from proeza.gamefiles.wording import said, spellings
from proeza.sheets.edits import KIND, NAME, NPC, PLAYER
from proeza.sheets.lists import can_be_listed
from proeza.sheets.sheet import Layout, Section, Value
from proeza.tabular.cells import read_name, without_decimals
from proeza.tabular.columns import bare_heading
from proeza.terms.kinds import Whole
from proeza.text import LANGUAGES, Catalogue, ProezaError, choose, fold, quoted

_ = Catalogue(__name__)

# A section's key stands beside these in a character's JSON.
_OWN_KEYS = (
    *("name", "player", "kind", "npc", "level", "id", "retired", "spent"),
    *("lost_actions", "forum_names", "tracked", "belongings", "notes"),
)
_OWN_HEADINGS = {
    bare_heading(name) for column in (NAME, PLAYER, KIND, NPC) for name in column.spellings
}


class SheetSource(NamedTuple):
    """Where a term is found on a sheet. With no `name`, the narrator picks one in the section."""

    section: Section[Any]
    name: str
    table: NumberTable


class SheetPlan:
    """The layout, and the table of each of its sections."""

    def __init__(self, specs: Mapping[str, SectionSpec], tables: Mapping[str, NumberTable]) -> None:
        self._tables: dict[str, NumberTable] = {}
        self._headings: dict[str, KeyPath] = {}
        keys: dict[str, str] = {}
        sections = []
        for key, spec in specs.items():
            with blaming("sheet", key):
                claim(keys, key, key)
                if fold(key) in map(fold, _OWN_KEYS):
                    raise _taken(key)
            self._tables[key] = table_named(spec.table, tables, ("sheet", key))
            sections.append(self._section(key, spec, ("sheet", key)))
        self.layout: Layout[Any] = Layout(sections=tuple(sections))

    def source(self, written: str) -> SheetSource:
        """What a term's `sheet = "section"` or `"section.Name"` points to."""
        key, _dot, name = map(str.strip, written.partition("."))
        sections = {section.key: section for section in self.layout.sections}
        section = choose(key, sections, _("a section of the sheet"))
        return SheetSource(
            section, name and _name_in(section.names, name), self._tables[section.key]
        )

    def _section(self, key: str, spec: SectionSpec, path: KeyPath) -> Section[Any]:
        label = said(spec.label, key)
        titles = (*map(label.text, LANGUAGES), key)
        names = {}
        for index, wording in enumerate(spec.names):
            first, *others = spellings(wording) or ("",)
            self._claim_headings((first, *others), (*path, "names", index))
            names[first] = tuple(others)
        if not names:  # then the whole section is one column
            self._claim_headings(titles, path)
        with blaming(*path, "tracked"):
            tracked = tuple(dict.fromkeys(_name_in(names, name) for name in spec.tracked))
        numbers = bounds(spec.min, spec.max, LARGEST_NUMBER, path)
        table = self._tables[key]
        return Section(
            key=key,
            label=label,
            read=partial(_value, table, numbers),
            number=lambda name, _rules: row.value if (row := table.get(name)) else None,
            names=names,
            spellings=titles,
            tracked=tracked,
            counters=spec.counters,
        )

    def _claim_headings(self, names: tuple[str, ...], path: KeyPath) -> None:
        """Spreadsheets and forms know a value by its name alone, so no two may share one."""
        with blaming(*path):
            for name in map(read_name, names):
                if bare_heading(name) in _OWN_HEADINGS:
                    raise _taken(name)
                if self._headings.setdefault(bare_heading(name), path) != path:
                    message = _(
                        "{name} is on the sheet twice. Give each value a name of its own.",
                        name=quoted(name),
                    )
                    raise ProezaError("invalid_file", message)


def _taken(name: str) -> ProezaError:
    message = _("Every sheet has {name} already. Choose another name.", name=quoted(name))
    return ProezaError("invalid_file", message)


def _name_in(names: Mapping[str, tuple[str, ...]], typed: str) -> str:
    """The name as sheets store it. Any will do in a section where players name their own."""
    if names:
        known = {each: name for name, others in names.items() for each in (name, *others)}
        return choose(typed, known, _("a name in that section"))
    if not can_be_listed(read_name(typed)):
        message = _("{name} cannot be a name on a sheet.", name=quoted(typed))
        raise ProezaError("invalid_file", message)
    return typed


def _value(table: NumberTable, numbers: Whole, raw: object, rules: object) -> Value:
    return number_or_row(without_decimals(raw), table, numbers)
