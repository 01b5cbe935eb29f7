"""New entries for everyone who is watching, read once for each campaign.

A wake-up says only that a campaign may have changed. What a viewer gets is always what the
log has past the last entry that they had, so a lost or repeated wake-up loses and doubles nothing.
"""

import asyncio
import logging
import time
from collections import deque
from collections.abc import AsyncIterator, Callable, Hashable, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any, NamedTuple, TypeVar

from litestar import Litestar

from proeza.campaign.views.models import EntryView
from proeza.campaign.views.viewer import Viewer
from proeza.service.access import token_hash
from proeza.service.campaign import LONGEST_PAGE, Campaign
from proeza.service.referee import Referee
from proeza.service.updates import Updates, read_updates, watching
from proeza.text import Catalogue, ProezaError
from proeza.web.hosting import in_thread, referee_of
from proeza.web.limits.write_locks import writes_in_hand
from proeza.web.settings import Limits
from proeza.web.visitors import Request

_ = Catalogue(__name__)
_log = logging.getLogger("proeza.web")
T = TypeVar("T")

# In seconds.
POLL = 1.0
HEARTBEAT = 15.0
_LONGEST_REST = 1.5
_REST_CHECK = 0.02
_GIVING_WAY = 0.03
#: The server counts as busy while at least this many campaigns are being written to.
_BUSY = 4
#: How many times longer the reader rests than it worked, while the server is busy.
_REST = 8
#: A viewer who falls further behind than this many reads goes to the log by themselves.
_BACKLOG = 8


class Batch:
    """Entries in the log's order, shared by the viewers who see them alike. Empty: a heartbeat."""

    def __init__(self, entries: Sequence[EntryView] = ()) -> None:
        self.entries = entries
        self._made: dict[Hashable, Any] = {}

    def once(self, key: Hashable, make: Callable[[Sequence[EntryView]], T]) -> T:
        """`make(entries)`, worked out once for all. `key` names all else that it depends on."""
        if key not in self._made:
            self._made[key] = make(self.entries)
        made: T = self._made[key]
        return made


class _Delivery(NamedTuple):
    """What one read found, and each viewer's batch of it."""

    updates: Updates
    batches: dict[Viewer, Batch]


def _read(
    campaign: Campaign, after: int, viewers: set[Viewer], fresh: Sequence[EntryView] = ()
) -> _Delivery:
    found = read_updates(campaign, after, viewers, fresh)
    shared = {id(entries): Batch(entries) for entries in found.entries.values()}
    return _Delivery(found, {viewer: shared[id(seen)] for viewer, seen in found.entries.items()})


class _Follower:
    """One open stream, and the deliveries that it has yet to send."""

    def __init__(self, viewer: Viewer) -> None:
        self.viewer = viewer
        self.inbox: deque[_Delivery] = deque(maxlen=_BACKLOG)
        self.woken = asyncio.Event()


class _Room:
    """The viewers of one campaign, and the last entry that was read for them."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.followers: set[_Follower] = set()
        self.last: int | None = None
        #: What this process has written since the last read, as it handed it over.
        self.fresh: deque[EntryView] = deque(maxlen=LONGEST_PAGE)
        self.closed = False

    def wake(self) -> None:
        for follower in self.followers:
            follower.woken.set()

    def close(self) -> None:
        self.closed = True
        self.wake()


class LiveUpdates:
    """One process's viewers, and the tasks that keep them up to date."""

    def __init__(self, referee: Referee, limits: Limits) -> None:
        self._referee = referee
        self._limits = limits
        self._rooms: dict[int, _Room] = {}
        self._stale: set[int] = set()
        self._wanted = asyncio.Event()
        self._closed = False
        self._gives_way_until = 0.0

    @asynccontextmanager
    async def running(self, app: Litestar) -> AsyncIterator[None]:
        loop = asyncio.get_running_loop()

        def changed(number: int, fresh: Sequence[EntryView] = ()) -> None:
            if number in self._rooms:
                with suppress(RuntimeError):  # the loop has closed
                    loop.call_soon_threadsafe(self._mark_stale, number, fresh)

        self._closed, self._wanted = False, asyncio.Event()
        tasks = [loop.create_task(self._deliver(app)), loop.create_task(self._poll())]
        try:
            with watching(self._referee.backend, changed):
                yield
        finally:
            self.close()
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    def close(self) -> None:
        """End every stream, which would otherwise keep the server from stopping."""
        self._closed = True
        for room in self._rooms.values():
            room.close()

    def give_way(self) -> None:
        """Wait a moment for a request that is about to write, and whose reply has the result."""
        self._gives_way_until = time.monotonic() + _GIVING_WAY

    def has_place(self, campaign: Campaign) -> bool:
        room = self._rooms.get(campaign.number)
        if room and len(room.followers) >= self._limits.campaign_streams:
            return False
        return sum(len(each.followers) for each in self._rooms.values()) < self._limits.streams

    async def stream(self, campaign: Campaign, link: str, after: int) -> AsyncIterator[Batch]:
        if self._closed or not self.has_place(campaign):
            return
        number, follower = campaign.number, _Follower(campaign.viewer)
        if (room := self._rooms.get(number)) is None or room.closed:
            room = self._rooms[number] = _Room(campaign)
        room.followers.add(follower)
        try:
            # The viewer's next request learns why: the campaign is gone, or the database is down.
            with suppress(ProezaError):
                async for batch in self._batches(room, follower, link, after):
                    yield batch
        finally:
            room.followers.remove(follower)
            if not room.followers and self._rooms.get(number) is room:
                del self._rooms[number]

    async def _batches(
        self, room: _Room, follower: _Follower, link: str, after: int
    ) -> AsyncIterator[Batch]:
        viewer, behind, sent = follower.viewer, True, 0.0
        while not room.closed:
            if behind:
                delivery = await in_thread(_read, room.campaign, after, {viewer})
                after, behind = delivery.updates.after, delivery.updates.more
                if room.last is None:
                    room.last = delivery.updates.last
                    self._mark_stale(room.campaign.number)
            elif follower.inbox:
                delivery = follower.inbox.popleft()
            else:
                await follower.woken.wait()
                follower.woken.clear()
                continue
            if link not in delivery.updates.links:
                return
            if delivery.updates.last <= after:
                if not sent or time.monotonic() - sent > HEARTBEAT / 2:
                    sent = time.monotonic()
                    yield Batch()
            elif delivery.updates.after > after or viewer not in delivery.batches:
                behind = True
            else:
                batch, had = delivery.batches[viewer], after - delivery.updates.after
                after, sent = delivery.updates.last, time.monotonic()
                yield Batch(batch.entries[had:]) if had else batch

    def _mark_stale(self, number: int, fresh: Sequence[EntryView] = ()) -> None:
        if room := self._rooms.get(number):
            room.fresh.extend(fresh)
        self._stale.add(number)
        self._wanted.set()

    async def _deliver(self, app: Litestar) -> None:
        # One reader for all. A quiet server delivers at once; a busy one puts recording first,
        # and covers more entries with each read.
        while await self._wanted.wait():
            if (wait := self._gives_way_until - time.monotonic()) > 0:
                await asyncio.sleep(wait)
            self._wanted.clear()
            start = time.monotonic()
            stale, self._stale = self._stale, set()
            for number in stale:
                if (room := self._rooms.get(number)) and room.last is not None:
                    self._stale.discard(number)
                    await self._refresh(room, room.last)
            now = time.monotonic()
            rested = now + min(_REST * (now - start), _LONGEST_REST)
            while time.monotonic() < rested:
                if writes_in_hand(app) < _BUSY:
                    break
                await asyncio.sleep(_REST_CHECK)

    async def _refresh(self, room: _Room, after: int) -> None:
        viewers = {follower.viewer for follower in room.followers}
        fresh = tuple(room.fresh)
        room.fresh.clear()
        try:
            delivery = await in_thread(_read, room.campaign, after, viewers, fresh)
        except Exception as error:  # noqa: BLE001 - one campaign must not stop the others
            if not isinstance(error, ProezaError) or error.is_fault:
                _log.error("%s while reading for live viewers", type(error).__name__)
            room.close()
            return
        room.last = delivery.updates.last
        if delivery.updates.more:
            self._mark_stale(room.campaign.number)
        for follower in room.followers:
            follower.inbox.append(delivery)
        room.wake()

    async def _poll(self) -> None:
        beat = time.monotonic()
        while True:
            await asyncio.sleep(POLL)
            if not (rooms := dict(self._rooms)):
                continue
            lengths: dict[int, int] = {}
            # A heartbeat reads every campaign, and so finds links that another process revoked.
            if time.monotonic() - beat > HEARTBEAT:
                beat = time.monotonic()
            else:
                with suppress(ProezaError):
                    lengths = await in_thread(self._referee.lengths, list(rooms))
            for number, room in rooms.items():
                if lengths.get(number) != room.last:
                    self._mark_stale(number)


async def follow(request: Request, token: str, after: int | None = None) -> AsyncIterator[Batch]:
    """The entries past `after`, or from now on, as the holder of a link's token sees them.

    A bad link or a full server is refused here, before any response has begun. The stream opens
    at once with a batch, and ends when the link is revoked, the campaign deleted or the server
    stops. `Last-Event-ID`, which a browser sends on reconnecting, takes the place of `after`.
    """
    campaign = await in_thread(referee_of(request).enter, token)
    live: LiveUpdates = request.app.state.live
    if not live.has_place(campaign):
        raise ProezaError("rate_limited", _("Too many people are watching. Try again later."))
    if last := request.headers.get("last-event-id"):
        if not (last.isascii() and last.isdecimal() and len(last) < 10):
            raise ProezaError("invalid_value", _("Last-Event-ID must be an entry's number."))
        after = int(last)
    if after is None:
        number = campaign.number
        after = (await in_thread(referee_of(request).lengths, [number])).get(number, 0)
    return live.stream(campaign, token_hash(token), max(after, 0))
