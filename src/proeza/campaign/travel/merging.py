"""Merging a character's file into the sheet that is here, so that each change counts once.

Each side knows how far it has seen each campaign's log, and where each value last changed. A value
that only one side has changed takes that side's. Where both have, what play added adds up, and
anything else is the narrator's to choose.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from msgspec.structs import replace

from proeza.campaign.log.values import CopyState, LastChange, Travels
from proeza.campaign.travel.file import Traveller
from proeza.campaign.travel.packing import value_of
from proeza.sheets.changes import within_maxima
from proeza.sheets.parts import SheetPart, parts_of, with_part
from proeza.sheets.sheet import Layout, Sheet, Value


class Conflict(NamedTuple):
    """A part that the file has as `theirs`, and that is otherwise here."""

    theirs: SheetPart
    here: Value | None


class MergedSheet(NamedTuple):
    sheet: Sheet
    travels: Travels
    #: Whether the file has anything that was not seen here before.
    has_news: bool
    #: Whether the two have no past in common, so that nothing tells which is the newer.
    are_strangers: bool


def merged(
    own: Traveller,
    theirs: Traveller,
    layout: Layout[Any],
    now: LastChange,
    takes: Callable[[Conflict], bool],
) -> MergedSheet:
    """`now` is the entry that will hold it. `takes` says whether a conflict goes to the file."""
    ours, known = own.travels, theirs.travels
    strangers = ours.copies.keys().isdisjoint(known.copies)
    newer = {
        name: copy
        for name, copy in known.copies.items()
        if name not in ours.copies or copy.entry > ours.copies[name].entry
    }
    here, there = parts_of(own.sheet, layout), parts_of(theirs.sheet, layout)
    sheet, changes, has_news = _with_maxima_shown(own.sheet, here), dict(ours.changes), False
    # A value that followed its maximum up on both sides would otherwise gain that twice.
    resized = {
        (part.section, part.name)
        for key, part in there.items()
        if part.kind == "maximum"
        and _is_unseen(ours, known.changes.get(key))
        and _is_unseen(known, changes.get(key))
    }
    for key in here | there | dict.fromkeys(known.changes):
        our_change, their_change = changes.get(key), known.changes.get(key)
        if their_change is None or _has_seen(ours, their_change):
            continue
        has_news, was = True, value_of(here, key)
        if key not in here and key not in there:
            changes.setdefault(key, their_change)
            continue
        part = there.get(key) or here[key]._replace(value=None)
        if our_change is None or _has_seen(known, our_change):
            changes[key] = their_change
        elif (
            not strangers
            and (part.section, part.name) not in resized
            and _adds_up(part, was, our_change, their_change)
        ):
            gained = sum(
                _added(copy, key) - _added(ours.copies.get(n), key) for n, copy in newer.items()
            )
            part = part._replace(value=int(was or 0) + gained)
            changes[key] = replace(now, by_play=True)
        elif part.value == was or takes(Conflict(part, was)):
            changes[key] = their_change if strangers or part.value != was else our_change
        else:
            continue
        sheet = with_part(sheet, part)
    sheet = within_maxima(sheet, [own.sheet, theirs.sheet], layout)
    travels = Travels(copies=ours.copies | newer, changes=changes)
    return MergedSheet(sheet, travels, has_news, strangers)


def _has_seen(travels: Travels, change: LastChange) -> bool:
    return change.copy in travels.copies and change.entry <= travels.copies[change.copy].entry


def _is_unseen(travels: Travels, change: LastChange | None) -> bool:
    return change is not None and not _has_seen(travels, change)


def _adds_up(part: SheetPart, was: Value | None, ours: LastChange, theirs: LastChange) -> bool:
    if isinstance(part.value, str) or isinstance(was, str) or part.kind == "maximum":
        return False
    is_cleared = part.kind == "value" and None in (part.value, was)
    return not is_cleared and (part.counts or (ours.by_play and theirs.by_play))


def _added(copy: CopyState | None, key: str) -> int:
    return copy.added.get(key, 0) if copy else 0


def _with_maxima_shown(sheet: Sheet, parts: dict[str, SheetPart]) -> Sheet:
    """An unhurt value is its own maximum, which would follow it down."""
    for part in parts.values():
        sheet = with_part(sheet, part) if part.kind == "maximum" else sheet
    return sheet
