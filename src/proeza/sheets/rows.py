"""Importing character sheets from a spreadsheet, and exporting them to one."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from msgspec.structs import replace

from proeza.sheets.changes import values_of, with_value
from proeza.sheets.derived import as_played
from proeza.sheets.edits import KIND, LEVEL, NAME, NPC, PLAYER, Editor, sheet_columns
from proeza.sheets.lists import write_list
from proeza.sheets.own_names import OwnNames
from proeza.sheets.sheet import Layout, R, Section, Sheet, Value
from proeza.sheets.whose import group_named, kind_named, mentions_enemies
from proeza.tabular.columns import Record, check_unique, read_records
from proeza.tabular.rows import Row
from proeza.text import (
    LANGUAGES,
    Catalogue,
    Language,
    Message,
    ProezaError,
    all_of,
    fold,
    plain,
    quoted,
)

_ = Catalogue(__name__)

MOST_SHEETS = 1000
_MOST_OWN_COLUMNS = 100
#: How the key starts of a column that says PC or NPC under a heading of its own, such as `Side`.
_OTHER_KIND = "kind under "


class Imported(NamedTuple):
    """The sheets that were read, in order, each written over the existing one of its name."""

    sheets: list[Sheet]
    notices: list[Message]


def import_sheets(
    rows: Iterable[Row],
    existing: Iterable[Sheet],
    layout: Layout[R],
    rules: R,
    *,
    confirm: bool = False,
    title: str = "",
) -> Imported:
    """One sheet for each row, or a refusal that names the row, the column and the cause.

    A blank cell, or a column that the file lacks, keeps the existing value. A doubtful value is
    refused, with `confirm` as the error's field, unless `confirm` is true. `title` is the file's.
    """
    old = {fold(sheet.name): sheet for sheet in existing}
    own = OwnNames(layout, rules, old.values())

    def adopt(heading: str, cells: Sequence[str]) -> str | None:
        if any(map(kind_named, cells)):
            return _OTHER_KIND + heading
        return own.adopt(heading, cells)

    records, notices = read_records(
        rows, sheet_columns(layout), adopt, lambda text: group_named(text) is not None
    )
    if len(records) > MOST_SHEETS:
        message = _("A file holds at most {limit} sheets.", limit=MOST_SHEETS)
        raise ProezaError("limit_exceeded", message)
    check_unique(records, NAME.key)
    editor = Editor(layout, rules, confirm)
    sheets, hidden = [], []
    party = {name for name, sheet in old.items() if not sheet.npc}
    for record, doubted in zip(records, _in_doubt(records, title, party), strict=True):
        with record.at(NAME.key) as name:
            before = old.get(fold(name)) or editor.blank(name)
        sheet = _merged(before, record, editor, own)
        if _is_narrators(record) or (doubted and fold(name) not in old):
            sheet = replace(sheet, npc=True)
        if sheet.npc and not (before.npc or _says_kind(record)):
            hidden.append(sheet.name)
        sheets.append(sheet)
        if len(record.cells) > 1 and sheet == editor.blank(name):
            message = _("Row {row} has only a name, {name}.", row=record.row, name=quoted(name))
            notices.append(message)
    if hidden:
        notices.append(
            _(
                "Kept secret, since nothing says that they are players' characters: {names}.",
                names=all_of(hidden),
            )
        )
    return Imported(sheets, own.notices() + notices)


def _says_kind(record: Record) -> bool:
    return bool(record.text(KIND.key) or record.text(NPC.key))


def _is_narrators(record: Record) -> bool:
    """Whether another column or a banner makes this a non-player character."""
    if _says_kind(record):
        return False
    banner = group_named(record.banner.text) if record.banner else None
    kinds = _other_kinds(record)
    return "npc" in kinds if kinds else banner == "npc"


def _other_kinds(record: Record) -> list[str]:
    cells = (record.text(key) for key in record.cells if key.startswith(_OTHER_KIND))
    return list(filter(None, map(kind_named, cells)))


def _in_doubt(records: Sequence[Record], title: str, party: set[str]) -> Iterator[bool]:
    """For each row, whether nothing shows that it is a player's, in a file where some may not be.

    Such a file says whose other rows are, has a heading over this one, is named for enemies, or has
    nobody from the campaign's `party`.
    """
    are_strangers = bool(party) and party.isdisjoint(fold(r.text(NAME.key)) for r in records)
    is_mixed = (
        are_strangers
        or mentions_enemies(title)
        or any(
            record.text(PLAYER.key) or record.text(KIND.key) or _other_kinds(record)
            for record in records
        )
    )
    under_a_name = False
    for record, following in zip_longest(records, records[1:]):
        group = group_named(record.banner.text) if record.banner else None
        under_a_name |= _is_only_a_name(record) and bool(
            following and not _is_only_a_name(following)
        )
        is_players = (
            _says_kind(record) or record.text(PLAYER.key) or "pc" in (group, *_other_kinds(record))
        )
        yield not is_players and (is_mixed or under_a_name or record.banner is not None)


def _is_only_a_name(record: Record) -> bool:
    return sum(bool(record.text(key)) for key in record.cells) == 1


def _merged(before: Sheet, record: Record, editor: Editor[R], own: OwnNames[R]) -> Sheet:
    # A whole list goes in before single values, which it would otherwise wipe out, and the type
    # has the last word on whose the sheet is.
    texts = editor.with_scores_read({key: record.text(key) for key in record.cells})
    sheet = before
    for key in sorted(texts, key=lambda key: ("/" in key, key in (KIND.key, NPC.key))):
        if texts[key] and key != NAME.key and not key.startswith(_OTHER_KIND):
            with record.at(key):
                sheet = editor.put(sheet, own.key_on(before, key), texts[key])
    return sheet


def sheets_to_rows(
    sheets: Sequence[Sheet], layout: Layout[R], language: Language
) -> list[tuple[str, ...]]:
    """A header and a row for each sheet, which `import_sheets` reads back to the same sheets."""
    sheets = [_with_present_numbers(sheet, layout) for sheet in sheets]
    tongue = list(LANGUAGES).index(language)
    kinds = ("PC", "NPC") if language == "en" else ("PJ", "PNJ")
    columns = [
        [NAME.spellings[tongue], *(sheet.name for sheet in sheets)],
        [PLAYER.spellings[tongue], *(sheet.player for sheet in sheets)],
        [KIND.spellings[tongue], *(kinds[sheet.npc] for sheet in sheets)],
    ]
    if layout.has_level:
        columns.append([LEVEL.spellings[tongue], *(str(sheet.level or "") for sheet in sheets)])
    for section in layout.sections:
        values = [sheet.sections.get(section.key, {}) for sheet in sheets]
        names = list(section.names) or _own_columns(sheets, section, layout)
        for name in names:
            is_own_text = section.text and not section.names
            heading = f"{section.spellings[tongue]}.{name}" if is_own_text else layout.label(name)
            cells = (_cell(own.get(name, ""), section) for own in values)
            columns.append([plain(heading, language), *cells])
        if not (names or section.text):
            lists = (write_list(own, section) for own in values)
            columns.append([section.spellings[tongue], *lists])
    return list(zip(*columns, strict=True))


def _with_present_numbers(sheet: Sheet, layout: Layout[Any]) -> Sheet:
    """A formula's value is left blank, unless play has changed it."""
    played = values_of(as_played(sheet, layout, None)).values() if sheet.offsets else ()
    for each in [each for each in played if each.name in sheet.offsets]:
        sheet = with_value(sheet, *each)
    return sheet


def _cell(value: Value, section: Section[R]) -> str:
    return f"{value:+}" if section.scores and isinstance(value, int) else str(value)


def _own_columns(sheets: Sequence[Sheet], section: Section[R], layout: Layout[R]) -> list[str]:
    """The section's names, if each can head a column of its own."""
    names = list({name: None for sheet in sheets for name in sheet.sections.get(section.key, {})})
    distinct = len(set(map(fold, names))) == len(names) <= _MOST_OWN_COLUMNS
    if section.text:
        return names
    # An unknown column goes to the first section that takes it.
    is_first = section is next((one for one in layout.sections if one.takes_columns), None)
    own = OwnNames[Any](layout, None)
    fit = is_first and distinct and all(own.fits(name) and "(" not in name for name in names)
    return names if fit else []
