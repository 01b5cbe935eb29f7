"""What is new in a campaign, for those who watch it live."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from threading import Event, Thread

from msgspec import Struct

from proeza.campaign.desk import PUBLIC, Viewer
from proeza.campaign.proof import Seal
from proeza.campaign.records import Stored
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
        last = after + len(page)
        return News(
            after=after,
            last=last,
            more=last < store.length,
            entries=_seen(state, page, viewers),
            links=access.hashes_of(connection, number),
        )


class _PublicSight(Sight):
    """Notes whether the narrator would have seen any more."""

    withheld = False

    def _sees(self, seal: Seal | None) -> bool:
        sees = super()._sees(seal)
        self.withheld |= seal is not None and not sees
        return sees


def _seen(
    state: State, page: Sequence[Stored], viewers: Collection[Viewer]
) -> dict[Viewer, tuple[EntryView, ...]]:
    """A view differs from the public's only by secrets, and by seats where one may answer."""
    sight = _PublicSight(state, PUBLIC)
    public = tuple(sight.entries(page))
    seats = (seat for entry in public for call in entry.calls for seat in call.seats)
    waiting = {seat.character for seat in seats if seat.state == "waiting"}
    return {
        viewer: tuple(Sight(state, viewer).entries(page))
        if (viewer.narrates and sight.withheld) or any(map(viewer.plays, waiting))
        else public
        for viewer in viewers
    }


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
