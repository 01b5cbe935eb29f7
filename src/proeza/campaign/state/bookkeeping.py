"""What entries of bookkeeping do to the state, and what voiding one takes back.

They are the changes to sheets, notes, saved rolls, descriptions, turns and the
editing of maps.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from proeza.campaign.log import events as e
from proeza.campaign.state.current import State
from proeza.campaign.state.records import Character, PlaceRecord
from proeza.campaign.state.saved_rolls import set_kept
from proeza.campaign.state.scene import unset_scene
from proeza.sheets.changes import undone, unedited, within_maxima
from proeza.sheets.refitting import refit
from proeza.sheets.sheet import Sheet
from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)

_VOIDABLE = (
    *(e.Noted, e.Described, e.SceneSet),
    *(e.PlaceSaved, e.PlaceRemoved, e.RollSaved, e.RollRemoved),
)


def is_bookkeeping(entry: e.Entry) -> bool:
    """Whether a void can take the entry back, though it is no throw and no proposal."""
    if any(isinstance(event, e.GameSet) for event in entry.events):
        return False
    if entry.format > 2 and all(isinstance(event, e.SheetSaved) for event in entry.events):
        return True
    return entry.format > 1 and any(
        isinstance(event, _VOIDABLE) or (isinstance(event, e.SheetSaved) and event.amount)
        for event in entry.events
    )


def save_place(state: State, event: e.PlaceSaved | e.PlaceRemoved) -> PlaceRecord:
    """Add, change or remove a place, and give the record that a void would put back.

    Its searches stay, but players do not know the new terms.
    """
    before = state.get("place", event.place, PlaceRecord)
    if isinstance(event, e.PlaceSaved):
        place = PlaceRecord(
            id=event.place,
            value=event.value,
            searches=before.searches if before else (),
            attempts=before.attempts if before else (),
            dice_edition=event.dice_edition,
        )
    elif before is None or before.removed:
        raise ProezaError("not_found", _("There is no such place."))
    else:
        place = replace(before, removed=True)
    state.put("place", place.id, place)
    return before or replace(place, removed=True)


def link_amount(state: State, entry: int, seal: str, amount: e.Amount) -> None:
    """Note on a call that its ruling changed a sheet, so that voiding it can undo that too."""
    if amount.call is not None:
        call = state.call_record(amount.call)
        state.put("call", call.entry, replace(call, amounts=(*call.amounts, (entry, seal))))


def add_description(state: State, entry: int, event: e.Described) -> None:
    call = state.call_record(event.call)
    described = replace(call, descriptions=(*call.descriptions, (entry, event.text)))
    state.put("call", call.entry, described)


def take_back(state: State, entry: e.Entry) -> None:
    """Undo an entry in the records. The void's own events restore the sheets and the clock."""
    check_may_take_back(state, entry)
    for event in entry.events:
        match event:
            case e.SheetSaved():
                amount = state.unsealed(event.amount, e.Amount)
                if amount and amount.call is not None:
                    _unlink(state, amount.call, entry.number)
            case e.Described():
                _unlink(state, event.call, entry.number)
            case e.Noted():
                character = state.character(event.character)
                character.notes = _without(character.notes, entry.number)
                state.put("character", character.id, character)
            case e.RollSaved() | e.RollRemoved():
                set_kept(state, event, kept=isinstance(event, e.RollRemoved))
            case e.ActionServed():
                character = state.character(event.character)
                character.lost += 1
                state.put("character", character.id, character)
            case e.SceneSet():
                unset_scene(state)
    if any(isinstance(event, e.PlaceSaved | e.PlaceRemoved) for event in entry.events):
        for before in state.get("earlier_places", entry.number, list[PlaceRecord]) or ():
            now = state.get("place", before.id, PlaceRecord) or before
            state.put(
                "place", before.id, replace(before, searches=now.searches, attempts=now.attempts)
            )
        state.put("earlier_places", entry.number, None)


def restored_sheets(
    state: State, entry: e.Entry, log_format: int = e.FORMAT
) -> Iterator[tuple[Character, Sheet]]:
    """Each sheet that the entry changed, as a void in that format leaves it.

    New and erased ones are left out.
    """
    layout, rules = state.game.layout, state.rules()
    for event in entry.events:
        if not isinstance(event, e.SheetSaved):
            continue
        character = state.character(event.character)
        seals = [state.seal(digest) for digest in (character.sheet, event.was, event.sheet)]
        if not all(seals):
            continue
        now, before, after = (state.sheet(seal) for seal in seals if seal)
        if log_format > 2:
            before, after = (_renamed(state, each, entry.number) for each in (before, after))
        sheet = (undone if event.amount else unedited)(now, before, after, layout, rules)
        yield character, within_maxima(sheet, [now, before], layout) if log_format > 2 else sheet


def _renamed(state: State, sheet: Sheet, since: int) -> Sheet:
    """An earlier sheet, with its values under the names that later versions of the game gave."""
    for version in state.store.scan("game") if (state.head.game or 0) > since else ():
        defined = state.entry(version).events[0] if version > since else None
        if isinstance(defined, e.GameSet) and defined.renamed:
            game = state.game_at(version)
            sheet = refit(sheet, game.layout, game.rules(), defined.renamed).sheet
    return sheet


def check_may_take_back(state: State, entry: e.Entry) -> None:
    """Refuse an entry that is void already, or that later ones have built on."""
    if state.store.get("declined", entry.number):
        raise ProezaError("wrong_state", _("Entry {n} is already void.", n=entry.number))
    later = 0
    if any(isinstance(event, e.SceneSet) for event in entry.events):
        later = state.head.scene
        if entry.clock.session != state.entry(entry.number - 1).clock.session:
            raise ProezaError("wrong_state", _("The start of a game session cannot be voided."))
    elif places := {x.place for x in entry.events if isinstance(x, e.PlaceSaved | e.PlaceRemoved)}:
        for number in state.store.scan("earlier_places"):
            if number > entry.number:
                changed = state.get("earlier_places", number, list[PlaceRecord]) or ()
                later = number if any(place.id in places for place in changed) else later
    if later > entry.number:
        message = _("Entry {n} has changed that since. Void that one first.", n=later)
        raise ProezaError("wrong_state", message)


def _unlink(state: State, number: int, entry: int) -> None:
    call = state.call_record(number)
    amounts, descriptions = _without(call.amounts, entry), _without(call.descriptions, entry)
    state.put("call", call.entry, replace(call, amounts=amounts, descriptions=descriptions))


def _without(seals: tuple[tuple[int, str], ...], entry: int) -> tuple[tuple[int, str], ...]:
    return tuple(pair for pair in seals if pair[0] != entry)
