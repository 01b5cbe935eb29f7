"""What is new in a campaign, for those who watch it live."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from threading import Event, Thread

from msgspec import Struct

from proeza.campaign.desk import NARRATOR, PUBLIC, Viewer
from proeza.campaign.sight import Sight
from proeza.campaign.state import State
from proeza.campaign.views import EntryView
from proeza.service.campaign import LONGEST_PAGE, Campaign, Host
from proeza.storage import access
from proeza.storage.listener import listen
from proeza.storage.store import SqlStore


class News(Struct, frozen=True, kw_only=True):
    """The entries past `after`, up to `last`, and the links that were good at that moment."""

    after: int
    last: int
    #: Whether the log goes on past `last`.
    more: bool
    #: Viewers who see the same share one tuple.
    entries: dict[Viewer, tuple[EntryView, ...]]
    #: The hashes of the links' tokens.
    links: frozenset[str]


def news(campaign: Campaign, after: int, viewers: Collection[Viewer]) -> News:
    """One read for all these viewers. An `after` past the end of the log counts as its end."""
    number = campaign.listed.number
    with campaign.host.database.reading() as connection:
        store = SqlStore(connection, number)
        state = State(store, campaign.game)
        after = min(after, store.length)
        page = store.page(after=after, limit=LONGEST_PAGE) if after < store.length else ()
        seen: dict[Viewer, tuple[EntryView, ...]] = {}

        def seen_by(viewer: Viewer) -> tuple[EntryView, ...]:
            if viewer not in seen:
                seen[viewer] = tuple(Sight(state, viewer).entries(page))
            return seen[viewer]

        def kind(viewer: Viewer) -> Viewer:
            if viewer.narrates:
                return NARRATOR
            # A player sees what the public does, but for the seats where they may answer.
            seats = (s for entry in seen_by(PUBLIC) for call in entry.calls for s in call.seats)
            asked = any(s.state == "waiting" and viewer.plays(s.character) for s in seats)
            return viewer if asked else PUBLIC

        last = after + len(page)
        return News(
            after=after,
            last=last,
            more=last < store.length,
            entries={viewer: seen_by(kind(viewer)) for viewer in viewers},
            links=access.hashes_of(connection, number),
        )


@contextmanager
def watching(host: Host, changed: Callable[[int], None]) -> Iterator[None]:
    """Have `changed` called, from any thread, with the number of each campaign that changes.

    Other processes are heard only on PostgreSQL, and may be missed, so callers also poll.
    """
    stop = Event()
    if host.database.is_postgres:
        Thread(target=listen, args=(host.database, changed, stop), daemon=True).start()
    host.watchers.append(changed)
    try:
        yield
    finally:
        host.watchers.remove(changed)
        stop.set()
