"""Reading a log in which an entry was damaged on disk: name that entry, and keep the rest."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from msgspec import MsgspecError

from proeza.campaign.log.export import export_line
from proeza.campaign.log.hashing import hashed
from proeza.campaign.state.store import LAST_ENTRY, DamagedEntryError, Store, StoredEntry
from proeza.campaign.views.visibility import Visibility

T = TypeVar("T")


def naming_damage(
    show: Callable[[Sequence[StoredEntry]], list[T]], page: Sequence[StoredEntry]
) -> list[T]:
    """`show(page)`. If a seal or record behind it cannot be decoded, the error names the entry."""
    try:
        return show(page)
    except (MsgspecError, UnicodeDecodeError) as error:
        if len(page) == 1:
            raise DamagedEntryError(page[0].number) from error
    return [shown for stored in page for shown in naming_damage(show, [stored])]


def around_damage(
    read: Callable[[int, int], Sequence[T]], number: Callable[[T], int], after: int = 0
) -> Iterator[T]:
    """All that `read(after, before)` gives, page by page, stepping over damaged entries.

    The error for the first of those is raised at the end, once everything else has been given.
    """
    damaged: list[int] = []
    before = LAST_ENTRY
    while True:
        try:
            page = read(after, before)
        except DamagedEntryError as error:
            if not after < error.number < before:
                raise
            before = error.number
            continue
        if page:
            yield from page
            after = number(page[-1])
        elif before < LAST_ENTRY:
            damaged.append(before)
            after, before = before, LAST_ENTRY
        elif damaged:
            raise DamagedEntryError(damaged[0])
        else:
            return


def exported(
    store: Store, visibility: Visibility, page: Sequence[StoredEntry]
) -> list[tuple[int, str]]:
    """Each entry's number and line of the export, checked so that no backup is silently bad."""
    entries = list(map(StoredEntry.entry, page))
    store.seals([digest for entry in entries for digest in entry.seals])  # in one query
    lines = []
    for stored, entry in zip(page, entries, strict=True):
        seals = visibility.seals(entry)
        intact = all(seal.digest == digest for digest, seal in seals.items())
        if not intact or hashed(stored.token.encode()) != entry.page:
            raise DamagedEntryError(stored.number)
        lines.append((stored.number, export_line(stored, seals)))
    return lines
