"""A page's live updates: server-sent events that hold the parts which have changed.

What is sent is rendered once for all the viewers who see alike, so it holds no browser's tokens.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Hashable, Sequence
from contextlib import suppress
from typing import TypeVar

from litestar import get
from litestar.response import Stream
from markupsafe import Markup

from proeza.campaign.views.models import EntryView
from proeza.service.campaign import Campaign
from proeza.text import ProezaError
from proeza.web.campaign.layout import authenticate, campaign_values, link_token, number_in
from proeza.web.campaign.play.log import PAGE, live_cards
from proeza.web.campaign.play.standing import Standing
from proeza.web.hosting import in_thread
from proeza.web.live import Batch, follow
from proeza.web.templating import render
from proeza.web.visitors import Request, language

T = TypeVar("T")


@get("/c/{uid:str}/live")
async def live(request: Request) -> Stream:
    """The log's entries past `after`, and with `standing` the panel of where play stands."""
    campaign = await authenticate(request)
    panel = _PanelUpdates(request, campaign) if "standing" in request.query_params else None
    batches = await follow(request, link_token(request), number_in(request, "after") or 0)
    alike = ("log", language(request), campaign.viewer.narrates)

    def log(entries: Sequence[EntryView]) -> str:
        return _log_event(request, campaign, entries)

    async def events() -> AsyncIterator[str]:
        # The campaign is gone, as the browser's next request will learn.
        with suppress(ProezaError):
            async for batch in batches:
                yield await _shared(batch, alike, log) if batch.entries else ":\n\n"
                if panel and (event := await panel.event(batch)):
                    yield event

    return _stream(events())


@get("/c/{uid:str}/changes")
async def changes(request: Request) -> Stream:
    """The latest entry's number whenever the log grows, for a page that then redraws itself."""
    await authenticate(request)
    batches = await follow(request, link_token(request), number_in(request, "after") or 0)

    async def events() -> AsyncIterator[str]:
        async for batch in batches:
            yield f"id: {batch.entries[-1].number}\n\n" if batch.entries else ":\n\n"

    return _stream(events())


def _stream(events: AsyncIterator[str]) -> Stream:
    return Stream(events, media_type="text/event-stream", headers={"x-accel-buffering": "no"})


def _log_event(request: Request, campaign: Campaign, entries: Sequence[EntryView]) -> str:
    """The new entries' cards, and those of the earlier ones on the page that they change."""
    first, last = entries[0].number, entries[-1].number
    afresh = len(entries) > PAGE or any({"voided", "erased"} & {*e.events} for e in entries)
    calls = [call for entry in entries for call in entry.calls]
    earlier = {n for call in calls for n in (call.number, call.retry_of) if n and n < first}
    oldest = None
    if afresh or earlier:
        latest = campaign.log(before=last + 1, limit=PAGE)
        if afresh or min(earlier) < latest[0].number:
            oldest = latest[0].number
        entries = [
            entry
            for entry in latest
            if afresh or entry.number >= first or any(c.number in earlier for c in entry.calls)
        ]
    values = campaign_values(request, campaign) | {"csrf": "", "key": "", "oldest": oldest}
    news = render(request, "campaign/news.html", cards=live_cards(campaign, entries), **values)
    return f"id: {last}\n{_event(news)}"


class _PanelUpdates:
    """Remembers what one connection was sent of the panel, so as to send only what differs."""

    def __init__(self, request: Request, campaign: Campaign) -> None:
        viewer = campaign.viewer
        self._standing = own = Standing(request, campaign)
        self._common = own if viewer.narrates else Standing(request, campaign.as_player())
        self._common_key = ("overview", viewer.narrates, own.skipped["calls"])
        self._key = ("panel", language(request), viewer, *own.skipped.values())
        self._narrates = viewer.narrates
        self._drawn_from: object = None
        self._sent: dict[str, Markup] = {}

    async def event(self, batch: Batch) -> str | None:
        if self._sent and not batch.entries:
            return None
        common = await _shared(batch, self._common_key, lambda _new: self._common.overview())
        source = self._standing.depends_on(common)
        if source == self._drawn_from and not self._standing.may_miss(common, batch.entries):
            return None

        def draw(_new: object) -> tuple[int, dict[str, Markup]]:
            overview = common if self._narrates else self._standing.overview()
            return overview.entries, self._standing.parts(overview)

        at, parts = await _shared(batch, self._key, draw)
        # If the log moved between the two reads, the parts are not those of `source`.
        self._drawn_from = source if at == common.entries else None
        sent, self._sent = self._sent, parts
        if parts == sent:
            return None
        inner = "".join(
            f'<i id="{name}" data-same></i>' if sent.get(name) == part else part
            for name, part in parts.items()
        )
        return _event(f'<div id="standing" class="stack" data-live data-at="{at}">{inner}</div>')


def _event(html: str) -> str:
    return "data: " + html.replace("\r", "").replace("\n", "\ndata: ") + "\n\n"


async def _shared(batch: Batch, key: Hashable, make: Callable[[Sequence[EntryView]], T]) -> T:
    """`make(entries)` in a thread, once for all the viewers who share this key."""
    task = batch.once(key, lambda entries: asyncio.ensure_future(in_thread(make, entries)))
    return await asyncio.shield(task)  # one viewer's leaving must not cancel it for the rest


ROUTES = (live, changes)
