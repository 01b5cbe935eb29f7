"""Voiding an entry of bookkeeping, and the changes that were taken from a voided ruling."""

from collections.abc import Iterator

from proeza.campaign.commands.context import CommandContext
from proeza.campaign.log import events as e
from proeza.campaign.state.bookkeeping import check_may_take_back, restored_sheets
from proeza.campaign.state.call import Call
from proeza.campaign.state.current import decode_entry
from proeza.campaign.state.scene import current_scene
from proeza.sheets.sheet import Sheet
from proeza.text import Catalogue, ProezaError, quoted

_ = Catalogue(__name__)

_IN_PLAY = (e.Called, e.Proposed, e.Introduced, e.OrderRolled, e.Noted, e.RollSaved)


def void_bookkeeping(context: CommandContext, entry: e.Entry, reason: str) -> None:
    state = context.state
    check_may_take_back(state, entry)
    # The reason for voiding a secret is likely to tell of it.
    sealed = context.seal(reason, secret=bool(entry.secrets))
    events: list[e.Event] = [e.Voided(entry=entry.number, reason=sealed)]
    for character, sheet in restored_sheets(state, entry):
        namesake = state.find(sheet.name)
        if namesake and namesake[0].id != character.id:
            message = _("There is already a character called {name}.", name=quoted(sheet.name))
            raise ProezaError("already_exists", message)
        events.append(
            e.SheetSaved(
                character=character.id,
                sheet=context.seal(sheet, secret=sheet.npc),
                was=character.sheet,
                npc=sheet.npc,
            )
        )
    events += _removals(context, entry)
    if any(isinstance(x, e.ClockSet) for x in entry.events) and entry.clock == state.head.clock:
        events.append(e.ClockSet(clock=state.entry(entry.number - 1).clock))
    context.write(events)


def _removals(context: CommandContext, entry: e.Entry) -> Iterator[e.Retired]:
    """The characters that the entry added leave again, unless they have been in play since."""
    state = context.state
    for event in entry.events:
        if not isinstance(event, e.SheetSaved) or event.was:
            continue
        later = (decode_entry(stored) for stored in state.store.entries_of(event.character))
        in_scene = event.character in current_scene(state)[1].order
        if not (in_scene or any(_is_play(x) for each in later for x in each.events)):
            yield e.Retired(character=event.character, removed=True)
        elif sheet := state.unsealed(state.character(event.character).sheet, Sheet):
            context.notices.append(_("{name} has been in play since, and stays.", name=sheet.name))


def _is_play(event: e.Event) -> bool:
    return isinstance(event, _IN_PLAY) or (isinstance(event, e.SheetSaved) and bool(event.amount))


def void_consequences(context: CommandContext, call: Call, reason: str) -> None:
    """Each has a void of its own, since one entry would tell the players what a ruling changed."""
    for number in sorted(
        {entry for entry, _seal in call.amounts + call.descriptions}, reverse=True
    ):
        void_bookkeeping(context, context.state.entry(number), reason)
