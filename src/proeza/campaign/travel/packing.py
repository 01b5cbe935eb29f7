"""A character as they would travel now, worked out from their entries in the log."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from proeza.campaign.log import events as e
from proeza.campaign.log.values import CopyState, LastChange, SavedRoll, Travels
from proeza.campaign.state.current import State
from proeza.campaign.state.lookups import named
from proeza.campaign.state.records import Character
from proeza.campaign.travel.file import FORMAT, CharacterFile, Extra, Traveller
from proeza.sheets.parts import SheetPart, parts_of
from proeza.sheets.sheet import Sheet
from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)

_LONGEST_TRAIL = 500


class GivenExtra(NamedTuple):
    id: str
    event: e.Noted | e.AliasAdded | e.RollSaved
    entry: int
    seal: str
    #: Whether the character still has it.
    is_held: bool


def copy_name(state: State, character: int) -> str:
    return f"{state.head.id}/{character}"


def character_file(state: State, names: Sequence[str], mission: int | None) -> CharacterFile:
    """It holds nothing that this state keeps from its viewer."""
    roster, cast = state.roster(), state.mission(mission).cast if mission else None
    party = [
        (c, s) for c, s in roster if not (c.npc or c.retired) and (cast is None or c.id in cast)
    ]
    chosen = {pair[0].id: pair for pair in [named(name, roster) for name in names] or party}
    if not chosen:
        raise ProezaError("missing_term", _("There are no characters yet."))
    travellers = [packed(state, *pair) for pair in chosen.values()]
    return CharacterFile(format=FORMAT, game=state.game.key, characters=travellers)


def packed(state: State, character: Character, sheet: Sheet) -> Traveller:
    entries = list(state.entries_of(character.id))
    ever = list(extras_given(character, entries))
    held = {each.id: opened(state, each) for each in ever if each.is_held}
    return Traveller(
        sheet=replace(sheet, imported={}),
        extras=list(filter(None, held.values())),
        gone=sorted({each.id for each in ever} - held.keys()),
        travels=_travels(state, character, sheet, entries),
    )


def extras_given(character: Character, entries: list[e.Entry]) -> Iterator[GivenExtra]:
    """Every note, forum name and saved roll that they have had, readable or not."""
    for entry in entries:
        for event in entry.events:
            match event:
                case e.Noted(text=seal):
                    is_held = (entry.number, seal) in character.notes
                case e.AliasAdded(name=seal) | e.RollSaved(roll=seal):
                    is_held = seal in character.aliases or seal in character.rolls
                case _:
                    continue
            if event.character == character.id:
                yield GivenExtra(event.origin or seal[:16], event, entry.number, seal, is_held)


def opened(state: State, given: GivenExtra) -> Extra | None:
    """None if it is erased, or kept from the viewer."""
    if (sealed := state.seal(given.seal)) is None:
        return None
    extra = Extra(id=given.id, secret=not sealed.open)
    if isinstance(given.event, e.RollSaved):
        roll = state.unsealed(given.seal, SavedRoll)
        return replace(extra, roll=roll) if roll else None
    if not (text := state.unsealed(given.seal, str)):
        return None
    is_note = isinstance(given.event, e.Noted)
    return replace(extra, note=text) if is_note else replace(extra, forum_name=text)


def _travels(state: State, character: Character, sheet: Sheet, entries: list[e.Entry]) -> Travels:
    """Those of the last import, with what has been done here since."""
    here, layout = copy_name(state, character.id), state.game.layout
    arrived = state.unsealed(character.travels, Travels) or Travels()
    changes, before = dict[str, LastChange](), dict[str, SheetPart]()
    for entry in entries:
        for event in entry.events:
            if isinstance(event, e.Arrived) and event.travels == character.travels:
                changes = dict(arrived.changes) or changes
            elif isinstance(event, e.SheetSaved) and event.character == character.id:
                saved = state.unsealed(event.sheet, Sheet)
                after = parts_of(saved, layout) if saved else before
                change = LastChange(copy=here, entry=entry.number, by_play=bool(event.amount))
                changed = (k for k in before | after if value_of(before, k) != value_of(after, k))
                changes |= dict.fromkeys(changed, change)
                before = after
    # What the other campaigns did not add is this one's.
    added = {k: x.value for k, x in parts_of(sheet, layout).items() if isinstance(x.value, int)}
    others = {name: copy for name, copy in arrived.copies.items() if name != here}
    for key, amount in (item for copy in others.values() for item in copy.added.items()):
        added[key] = added.get(key, 0) - amount
    own = {key: amount for key, amount in added.items() if amount}
    trail = tuple(entry.page[:8] for entry in entries[-_LONGEST_TRAIL:])
    now = CopyState(entry=entries[-1].number, trail=trail, added=own)
    return Travels(copies=others | {here: now}, changes=changes)


def value_of(parts: dict[str, SheetPart], key: str) -> int | str | None:
    return parts[key].value if key in parts else None
