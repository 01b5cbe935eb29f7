"""The characters of a campaign: adding, changing, retiring and erasing them."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, Any

import msgspec
from msgspec import Struct

from proeza.campaign import events as e
from proeza.campaign.desk import Command, Desk
from proeza.campaign.proof import canonical
from proeza.campaign.records import Character
from proeza.campaign.staging import ENTRY, Name, Settings
from proeza.campaign.state import entry_in
from proeza.kernel.kinds import NAME, Flag, Kind, Whole
from proeza.kernel.rows import Row
from proeza.kernel.sheet import Sheet
from proeza.kernel.sheet_edits import adjust, edit, new_sheet
from proeza.kernel.sheet_paste import paste_sheet
from proeza.kernel.sheet_rows import Imported, import_sheets
from proeza.kernel.terms import Term
from proeza.text import Catalogue, ProezaError, all_of, fold, quoted

_ = Catalogue(__name__)

MOST_CHARACTERS = 1000

Who = Annotated[str, Term(Name(), _("Character"), _("The character's name."), "argument")]
_Changes = Annotated[
    Mapping[str, Any] | None,
    Term(Settings(), _("Values"), _("A part of the sheet and its value, such as Destreza=B.")),
]
_Confirm = Annotated[
    bool, Term(Flag(), _("Confirm"), _("Accept a value that looks like a placeholder."))
]


def _save(desk: Desk, sheets: Iterable[tuple[Character | None, Sheet]]) -> None:
    """Write the sheets that are new or have changed, as one entry."""
    roster = desk.state.roster()
    owners = {fold(sheet.name): character.id for character, sheet in roster}
    before = {character.id: _comparable(sheet) for character, sheet in roster}
    last = len(desk.state.store.scan("character"))
    events = []
    for character, sheet in sheets:
        if character is None:
            last += 1
        number = character.id if character else last
        if owners.setdefault(fold(sheet.name), number) != number:
            message = _("There is already a character called {name}.", name=quoted(sheet.name))
            raise ProezaError("already_exists", message, "name")
        if last > MOST_CHARACTERS:
            message = _("A campaign has at most {n} characters.", n=MOST_CHARACTERS)
            raise ProezaError("limit_exceeded", message)
        if _comparable(sheet) != before.get(number):
            sealed = desk.seal(sheet, secret=sheet.npc)
            was = character.sheet if character else None
            events.append(e.Sheeted(character=number, sheet=sealed, was=was, npc=sheet.npc))
    if events:
        desk.write(events)
    else:
        desk.notices.append(_("Nothing changed."))


def _comparable(sheet: Sheet) -> bytes:
    filled = {key: values for key, values in sheet.sections.items() if values}
    return canonical(msgspec.structs.replace(sheet, sections=filled))


def _edited(desk: Desk, sheet: Sheet, changes: Mapping[str, Any] | None, *, confirm: bool) -> Sheet:
    texts = {}
    for name, value in (changes or {}).items():
        if isinstance(value, bool) or not isinstance(value, str | int | None):
            message = _("{value} is neither a text nor a whole number.", value=quoted(value))
            raise ProezaError("invalid_value", message, name)
        texts[name] = value if isinstance(value, str) else "" if value is None else _digits(value)
    return edit(sheet, texts, desk.game.layout, desk.state.rules(), confirm=confirm)


def _digits(number: int) -> str:
    return str(Whole(-(10**12), 10**12).read(number))


class Add(Command, frozen=True, kw_only=True):
    verb = "add"
    summary = _("Add a character.")

    name: Annotated[str, Term(NAME, _("Name"), _("The character's name."), "argument")]
    set: _Changes = None
    npc: Annotated[
        bool,
        Term(Flag(), _("Non-player character"), _("Players never see such a character's sheet.")),
    ] = False
    confirm: _Confirm = False

    def decide(self, desk: Desk) -> None:
        blank = new_sheet(self.name, desk.game.layout, desk.state.rules())
        blank = msgspec.structs.replace(blank, npc=self.npc)
        _save(desk, [(None, _edited(desk, blank, self.set, confirm=self.confirm))])


class Edit(Command, frozen=True, kw_only=True):
    verb = "edit"
    summary = _("Change a character's sheet. An empty value clears that part.")

    character: Who
    set: _Changes = None
    confirm: _Confirm = False

    def decide(self, desk: Desk) -> None:
        character, sheet = desk.character(self.character)
        _save(desk, [(character, _edited(desk, sheet, self.set, confirm=self.confirm))])


class Adjust(Command, frozen=True, kw_only=True):
    verb = "adjust"
    summary = _("Add to a number on a sheet, or take from it, such as PV -3.")

    character: Who
    value: Annotated[str, Term(NAME, _("Value"), _("What changes, such as PV."), "argument")]
    by: Annotated[int, Term(Whole(), _("By"), _("How much, such as +5 or -3."), "argument")]

    def decide(self, desk: Desk) -> None:
        character, sheet = desk.character(self.character)
        changed = adjust(sheet, self.value, self.by, desk.game.layout, desk.state.rules())
        _save(desk, [(character, changed)])


def _merge(desk: Desk, imported: Imported) -> None:
    known = {fold(sheet.name): character for character, sheet in desk.state.roster()}
    desk.notices += imported.notices
    _save(desk, [(known.get(fold(sheet.name)), sheet) for sheet in imported.sheets])


class ImportSheets(Struct, frozen=True):
    """The rows of a spreadsheet of characters. Importing again updates."""

    rows: list[Row]
    confirm: bool = False

    for_players = False

    def decide(self, desk: Desk) -> None:
        sheets = [sheet for _character, sheet in desk.state.roster()]
        layout, rules = desk.game.layout, desk.state.rules()
        _merge(desk, import_sheets(self.rows, sheets, layout, rules, confirm=self.confirm))


class Pasted(Kind, frozen=True):
    """Text with its line breaks. Whoever reads it sets the limit."""

    def read(self, raw: object) -> str:
        if not isinstance(raw, str):
            raise ProezaError("invalid_value", _("{value} is not a text.", value=quoted(raw)))
        return raw.encode(errors="replace").decode()


class Paste(Command, frozen=True, kw_only=True):
    verb = "paste"
    summary = _("Add or update a character from a sheet pasted from a forum profile.")

    text: Annotated[str, Term(Pasted(), _("Sheet"), _("The sheet, as copied from the forum."))]
    name: Annotated[str, Term(NAME, _("Name"), _("The name, if the sheet has none."))] = ""
    confirm: _Confirm = False

    def decide(self, desk: Desk) -> None:
        sheets = [sheet for _character, sheet in desk.state.roster()]
        layout, rules = desk.game.layout, desk.state.rules()
        _merge(
            desk,
            paste_sheet(self.text, sheets, layout, rules, name=self.name, confirm=self.confirm),
        )


class Retire(Command, frozen=True, kw_only=True):
    verb = "retire"
    summary = _("Take a character out of play. Their sheet and their entries stay.")

    character: Who
    back: Annotated[bool, Term(Flag(), _("Bring back"), _("Bring them back into play."))] = False

    def decide(self, desk: Desk) -> None:
        character, _sheet = desk.character(self.character)
        if character.retired == self.back:
            desk.write([e.Retired(character=character.id, back=self.back)])
        else:
            desk.notices.append(_("Nothing changed."))


class Alias(Command, frozen=True, kw_only=True):
    verb = "alias"
    summary = _("Remember the forum name of a character's player.")

    character: Who
    name: Annotated[str, Term(NAME, _("Forum name"), _("Their name on the forum."), "argument")]

    def decide(self, desk: Desk) -> None:
        character, _sheet = desk.character(self.character)
        known = (desk.state.unsealed(alias, str) or "" for alias in character.aliases)
        if fold(self.name) not in map(fold, known):
            name = desk.seal(self.name, secret=character.npc)
            desk.write([e.Aliased(character=character.id, name=name)])


class Erase(Command, frozen=True, kw_only=True):
    verb = "erase"
    summary = _("Erase for good a person's text, or one entry's. Faces and receipts stay.")

    character: Annotated[
        str,
        Term(Name(), _("Character"), _("Erase their name, their sheets and their throws' text.")),
    ] = ""
    entry: Annotated[int | None, Term(ENTRY, _("Entry"), _("Erase this entry's text."))] = None

    def decide(self, desk: Desk) -> None:
        if bool(self.character) == bool(self.entry):
            raise ProezaError("usage", _("Name either a character or an entry."), "character")
        number = desk.character(self.character)[0].id if self.character else None
        if number is None:
            entries: Iterable[e.Entry] = [desk.state.entry(self.entry or 0)]
        else:
            entries = map(entry_in, desk.state.store.entries_of(number))
        digests = {digest for entry in entries for digest in _texts(desk, entry, number) if digest}
        if not (present := desk.state.store.seals(digests)):
            raise ProezaError("wrong_state", _("That entry has no text to erase."), "entry")
        if self.entry and (copies := _copies(desk, desk.state.entry(self.entry))):
            message = _("The same action is also written in: {entries}.", entries=all_of(copies))
            desk.notices.append(message)
        retired = [] if number is None else [e.Retired(character=number)]
        desk.write([*retired, e.Erased(seals=tuple(sorted(present)), character=number)])


def _copies(desk: Desk, entry: e.Entry) -> list[int]:
    """Where else this entry's characters have its action: calls and retries copy that text."""
    action, characters = _action(desk, entry)
    others = (
        entry_in(stored)
        for character in (characters if action else ())
        for stored in desk.state.store.entries_of(character)
    )
    found = {other.number for other in others if _action(desk, other)[0] == action}
    return sorted(found - {entry.number})


def _action(desk: Desk, entry: e.Entry) -> tuple[str, list[int]]:
    """The action that an entry proposes or calls for, in words, and whose it is."""
    for event in entry.events:
        if isinstance(event, e.Proposed | e.Called):
            about = desk.state.unsealed(event.about, e.About) or e.About()
            action = about.words.get("action", "")
            if isinstance(event, e.Proposed):
                return action, [event.character]
            return action, [seat.character for seat in event.seats if seat.character]
    return "", []


def _texts(desk: Desk, entry: e.Entry, character: int | None) -> Iterator[str | None]:
    """An entry's seals that hold a character's text, or else any text of play."""
    for event in entry.events:
        match event:
            case e.Sheeted(sheet=digest) | e.Aliased(name=digest) if event.character == character:
                yield digest
            case e.Proposed():
                yield event.about
            case e.Called():
                yield from (event.about, event.basis)
            case e.Voided():
                yield event.reason
            case e.Answered():
                seat = desk.state.story(event.call).called.seats[event.seat]
                yield event.address if character in (None, seat.character) else None
