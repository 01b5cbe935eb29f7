"""Erasing users' text from the log, which changes no hash."""

from collections.abc import Iterable, Iterator
from typing import Annotated

from msgspec.structs import replace

from proeza.campaign.commands.characters import Confirm
from proeza.campaign.commands.context import Command, CommandContext
from proeza.campaign.log import events as e
from proeza.campaign.state.current import State, decode_entry
from proeza.campaign.state.records import Character
from proeza.sheets.changes import BELONGINGS, differences
from proeza.sheets.sheet import Sheet
from proeza.terms.campaign_kinds import ENTRY, CharacterName
from proeza.terms.fields import Term
from proeza.text import Catalogue, ProezaError, all_of, fold

_ = Catalogue(__name__)


class Erase(Command, frozen=True, kw_only=True):
    verb = "erase"
    summary = _("Erase for good a person's text, or one entry's. Faces and receipts stay.")

    character: Annotated[
        str,
        Term(
            CharacterName(),
            _("Character"),
            _("Erase their name, their sheets and their throws' text."),
        ),
    ] = ""
    entry: Annotated[int | None, Term(ENTRY, _("Entry"), _("Erase this entry's text."))] = None
    confirm: Confirm = False

    def decide(self, context: CommandContext) -> None:
        if bool(self.character) == bool(self.entry):
            raise ProezaError("usage", _("Name either a character or an entry."), "character")
        if self.entry:
            _erase_entry(context, context.state.entry(self.entry), confirm=self.confirm)
            return
        for number in _called(context, self.character):
            entries = map(decode_entry, context.state.store.entries_of(number))
            digests = {digest for entry in entries for digest in _texts(context, entry, number)}
            erased = e.Erased(seals=_present(context, digests), character=number)
            removed = context.state.character(number).removed
            context.write([e.Retired(character=number, removed=removed), erased])


def _called(context: CommandContext, name: str) -> list[int]:
    """The character of this name, and any that had it before their import was voided."""
    state = context.state
    sheets = {c.id: state.unsealed(c.sheet, Sheet) for c in state.all("character", Character)}
    alike = [number for number, sheet in sheets.items() if sheet and fold(sheet.name) == fold(name)]
    return alike or [context.character(name)[0].id]


def _present(context: CommandContext, digests: Iterable[str | None]) -> tuple[str, ...]:
    if not (present := context.state.store.seals(set(filter(None, digests)))):
        raise ProezaError("wrong_state", _("That entry has no text to erase."), "entry")
    return tuple(sorted(present))


def _erase_entry(context: CommandContext, entry: e.Entry, *, confirm: bool) -> None:
    """Erase an entry's text, and that same text wherever it was copied to."""
    digests = list(_texts(context, entry, None))
    if copies := _copies(context, entry):
        events = (event for number in copies for event in context.state.entry(number).events)
        digests += (event.about for event in events if isinstance(event, e.Proposed | e.Called))
        message = _("The same action was also erased from: {entries}.", entries=all_of(copies))
        context.notices.append(message)
    sheets: list[e.SheetSaved] = []
    for number, things in _things(context, entry).items():
        versions = _sheets_with(context.state, number, things)
        if len(versions) > 1 and not confirm:
            message = _(
                "That name is on {n} versions of the sheet. Their entries will keep their amounts "
                "and dice, but not what each changed, and can no longer be voided. "
                "Confirm to erase.",
                n=len(versions),
            )
            raise ProezaError("rule_forbids", message, "confirm")
        digests += versions
        sheets += _without_names(context, context.state.character(number), things, entry.number)
    context.write([*sheets, e.Erased(seals=_present(context, digests))])


def _things(context: CommandContext, entry: e.Entry) -> dict[int, set[str]]:
    """By character, the belongings that the entry gave or took."""
    things = {}
    for event in entry.events:
        if isinstance(event, e.SheetSaved):
            before, after = (context.unsealed(seal, Sheet) for seal in (event.was, event.sheet))
            changed = differences(before, after) if before and after else []
            if names := {each.name for each in changed if each.section == BELONGINGS}:
                things[event.character] = names
    return things


def _sheets_with(state: State, character: int, things: set[str]) -> list[str]:
    versions = state.sheets_saved(character, map(decode_entry, state.store.entries_of(character)))
    return [event.sheet for event, sheet in versions if things & sheet.belongings.keys()]


def _without_names(
    context: CommandContext, character: Character, things: set[str], entry: int
) -> Iterator[e.SheetSaved]:
    """A new sheet on which these belongings go by the entry's number, if it still has any."""
    sheet = context.unsealed(character.sheet, Sheet)
    if sheet and things & sheet.belongings.keys():
        kept = {f"#{entry}" if name in things else name: n for name, n in sheet.belongings.items()}
        sealed = context.seal(replace(sheet, belongings=kept), secret=character.npc)
        yield e.SheetSaved(
            character=character.id, sheet=sealed, was=character.sheet, npc=character.npc
        )


def _copies(context: CommandContext, entry: e.Entry) -> list[int]:
    """Where else this entry's characters have its action: calls and retries copy that text."""
    action, characters = _action(context, entry)
    others = (
        decode_entry(stored)
        for character in (characters if action else ())
        for stored in context.state.store.entries_of(character)
    )
    found = {other.number for other in others if _action(context, other)[0] == action}
    return sorted(found - {entry.number})


def _action(context: CommandContext, entry: e.Entry) -> tuple[str, list[int]]:
    """The action that an entry proposes or calls for, in words, and whose it is."""
    for event in entry.events:
        if isinstance(event, e.Proposed | e.Called):
            about = context.state.unsealed(event.about, e.CallText) or e.CallText()
            action = about.words.get("action", "")
            if isinstance(event, e.Proposed):
                return action, [event.character]
            return action, [seat.character for seat in event.seats if seat.character]
    return "", []


def _texts(context: CommandContext, entry: e.Entry, character: int | None) -> Iterator[str | None]:
    """An entry's seals that hold a character's text, or else any text of play."""
    for event in entry.events:
        match event:
            case e.SheetSaved() if character in (None, event.character):
                yield from (event.reason, event.sheet if character else None)
            case e.AliasAdded() | e.Introduced() if event.character == character:
                yield event.name
            case e.Noted() | e.Described():
                yield event.text
            case e.RollSaved() if character in (None, event.character):
                yield event.roll
            case e.Proposed():
                yield event.about
            case e.Called():
                yield from (event.about, event.basis)
            case e.Voided():
                yield event.reason
            case e.Answered():
                seat = context.state.call_record(event.call).called.seats[event.seat]
                yield event.address if character in (None, seat.character) else None
