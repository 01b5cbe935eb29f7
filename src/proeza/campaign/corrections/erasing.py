"""Erasing a character's text or an entry's, which changes no hash."""

from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import Annotated

from msgspec.structs import replace

from proeza.campaign.characters.editing import Confirm
from proeza.campaign.context import Command, CommandContext, Verbs
from proeza.campaign.log import events as e
from proeza.campaign.log.values import CallText
from proeza.campaign.registry import sealed_by, texts_in
from proeza.campaign.state.current import State
from proeza.campaign.state.lookups import call_text, proposers
from proeza.campaign.state.records import CallRecord, Character
from proeza.sheets.changes import BELONGINGS, differences
from proeza.sheets.sheet import Sheet
from proeza.terms.campaign_kinds import ENTRY, CharacterName
from proeza.terms.fields import Term
from proeza.text import Catalogue, ProezaError, all_of, fold

_ = Catalogue(__name__)

#: A character's number, or the names in a call where nobody has a sheet.
_Actor = int | tuple[str, ...]


class Erase(Command, frozen=True, kw_only=True):
    verb = "erase"
    translated = Verbs("apagar", "borrar")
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
            # What a proposal asked for has the same text, and leads back to it.
            done = context.state.get("approved", self.entry, int)
            _erase_entry(context, context.state.entry(done or self.entry), confirm=self.confirm)
            return
        for number in _called(context, self.character):
            digests = _texts_of(context.state, number)
            erased = e.Erased(seals=_present(context, digests), character=number)
            removed = context.state.character(number).removed
            context.write([e.Retired(character=number, removed=removed), erased])


def _called(context: CommandContext, name: str) -> list[int]:
    """The character of this name, and any that had it before their import was voided."""
    state = context.state
    sheets = {c.id: state.unsealed(c.sheet, Sheet) for c in state.all("character", Character)}
    alike = [number for number, sheet in sheets.items() if sheet and fold(sheet.name) == fold(name)]
    return alike or [context.character(name)[0].id]


def _texts_of(state: State, character: int) -> Iterator[str]:
    """The seals of a character's text, wherever play has put it."""
    own = set()
    for entry in state.entries_of(character):
        own.add(entry.number)
        yield from texts_in(state, entry, character)
        yield from _of_approved(state, entry)
        # Earlier releases did not list every void under its character.
        if void := state.void_of(entry.number):
            yield from texts_in(state, state.entry(void[0]), character)
    # Their proposal's text is in each call of a party, and a retry has the text of the first try
    # even if they were dropped from it.
    proposed = set()
    for call in sorted(state.all("call", CallRecord), key=attrgetter("entry")):
        if call.called.proposal in own:
            proposed.add(call.entry)
        if call.entry not in own and (call.called.batch in proposed or call.called.retry in own):
            own.add(call.entry)
            yield from (digest for digest, seal in sealed_by([call.called]) if seal.erased_with)


def _of_approved(state: State, entry: e.Entry) -> Iterator[str]:
    """The text of the proposal that an entry carried out."""
    for event in entry.events:
        if isinstance(event, e.Approved):
            yield from texts_in(state, state.entry(event.proposal), None)


def _present(context: CommandContext, digests: Iterable[str | None]) -> tuple[str, ...]:
    if not (present := context.state.store.seals(set(filter(None, digests)))):
        raise ProezaError("wrong_state", _("That entry has no text to erase."), "entry")
    return tuple(sorted(present))


def _erase_entry(context: CommandContext, entry: e.Entry, *, confirm: bool) -> None:
    """Erase an entry's text, and that same text wherever it was copied to."""
    digests: list[str | None] = [
        *texts_in(context.state, entry, None),
        *_of_approved(context.state, entry),
    ]
    if copies := _copies(context.state, entry):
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
            names = {each.name for each in changed if each.section == BELONGINGS}
            if after and not event.was:  # a copy of a character has what the other had
                names = set(after.belongings)
            if names:
                things[event.character] = names
    return things


def _sheets_with(state: State, character: int, things: set[str]) -> list[str]:
    versions = state.sheets_saved(character, state.entries_of(character))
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


def _copies(state: State, entry: e.Entry) -> list[int]:
    """Where else the entry's action is: calls, retries and a party's calls each copy that text."""
    if not (action := _action(state, entry)):
        return []
    found, searched, actors = {entry.number}, set[_Actor](), _actors(state, entry)
    while actors := actors - searched:
        searched.add(actor := actors.pop())
        for other in _entries_of(state, actor):
            if _action(state, other) == action and actor in (theirs := _actors(state, other)):
                found.add(other.number)
                actors |= theirs
    return sorted(found - {entry.number})


def _text(state: State, entry: e.Entry) -> CallText:
    about = (event.about for event in entry.events if isinstance(event, e.Proposed | e.Called))
    return call_text(next(about, None), state.unsealed)


def _action(state: State, entry: e.Entry) -> str:
    """The action that an entry proposes or calls for, in words."""
    return _text(state, entry).words.get("action", "")


def _actors(state: State, entry: e.Entry) -> set[_Actor]:
    """Who proposed an entry's action, and who rolls for it in its call or its party's."""
    if isinstance(event := entry.events[0], e.Proposed):
        return set(filter(None, [event.character]))
    calls = [call.called for call in state.made_with(entry.number)]
    rolling = {seat.character for called in calls for seat in called.seats if seat.character}
    return {*proposers(state, calls[0]), *(rolling or [_text(state, entry).names])}


def _entries_of(state: State, actor: _Actor) -> Iterator[e.Entry]:
    if isinstance(actor, int):
        return state.entries_of(actor)
    calls = state.store.scan("call")
    return (state.entry(number) for number in calls if not any(state.called_characters(number)))
