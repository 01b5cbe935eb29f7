"""What the sheets of log formats 1 and 2 did not record, worked out from their history."""

from collections.abc import Iterator
from itertools import takewhile

from msgspec.structs import replace

from proeza.campaign.log import events as e
from proeza.campaign.state.current import State
from proeza.sheets.changes import remembering_import, values_of
from proeza.sheets.sheet import Sheet
from proeza.sheets.tracked import numbers

_LAST_FORMAT = 2


def with_first_import(state: State, character: int, sheet: Sheet) -> Sheet:
    """The sheet, knowing what each value that was changed in those formats first came as."""
    older = [each for _event, each in _versions(state, character, up_to=_LAST_FORMAT)]
    if not older:
        return sheet
    then, now = values_of(older[-1]), values_of(sheet)
    first = remembering_import(older[-1], older[0]).imported
    unchanged = {key: value for key, value in first.items() if then.get(key) == now.get(key)}
    return replace(sheet, imported=unchanged | sheet.imported)


def was_a_counter(state: State, character: int, key: str) -> bool:
    """Whether a value began at 0 in those formats, which took its first gain for its maximum."""
    older = (numbers(each) for _event, each in _versions(state, character, up_to=_LAST_FORMAT))
    if next((values[key] for values in older if key in values), None) != 0:
        return False
    value, maximum = 0, None
    for event, sheet in _versions(state, character, up_to=e.FORMAT):
        new_value, new_maximum = numbers(sheet).get(key, 0), sheet.maxima.get(key) or None
        by_play = event.amount and new_value != value
        if not by_play and (new_maximum != maximum or (new_value != value and not maximum)):
            return False  # the narrator gave it its maximum
        value, maximum = new_value, new_maximum
    return True


def _versions(state: State, character: int, *, up_to: int) -> Iterator[tuple[e.SheetSaved, Sheet]]:
    if state.entry(1).format <= up_to:
        entries = state.entries_of(character)
        yield from state.sheets_saved(character, takewhile(lambda x: x.format <= up_to, entries))
