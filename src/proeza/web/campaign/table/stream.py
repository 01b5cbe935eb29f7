"""A page's live updates, as server-sent events.

What is sent is rendered once for all the viewers who see alike, so it holds no browser's tokens.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Hashable
from contextlib import suppress
from typing import TypeVar

from litestar import get
from litestar.response import Stream

from proeza.campaign.views.cards import Cards
from proeza.service.campaign import Campaign
from proeza.text import ProezaError
from proeza.web.campaign.backups import entries_at_risk
from proeza.web.campaign.layout import authenticate, campaign_values, link_token, number_in
from proeza.web.campaign.table.parts import parts_values
from proeza.web.hosting import in_thread
from proeza.web.live import Batch, follow
from proeza.web.settings import settings_of
from proeza.web.templating import render
from proeza.web.visitors import Request, language

T = TypeVar("T")

_HEARTBEAT = ":\n\n"


@get("/c/{uid:str}/live")
async def live(request: Request) -> Stream:
    """The parts of the table that change after the entry `after`."""
    campaign = await authenticate(request)
    batches = await follow(request, link_token(request), number_in(request, "after") or 0)

    async def events() -> AsyncIterator[str]:
        # The campaign is gone, as the browser's next request will learn.
        with suppress(ProezaError):
            async for batch in batches:
                if not batch.entries:
                    yield _HEARTBEAT
                    continue
                is_claim = any("claimed" in entry.events for entry in batch.entries)
                if is_claim and await _plays_others(request, campaign):
                    return  # the browser connects again, as who it now is
                yield await _update(request, campaign, batch)

    return _stream(events())


async def _plays_others(request: Request, campaign: Campaign) -> bool:
    return bool(campaign.viewer.guest) and (await authenticate(request)).viewer != campaign.viewer


async def _update(request: Request, campaign: Campaign, batch: Batch) -> str:
    """A player gets the public's update, unless it would lack something of theirs."""
    after, last = batch.entries[0].number - 1, batch.entries[-1].number

    def rendered(seen: Campaign) -> tuple[Cards, str]:
        cards = seen.cards(after)
        overview = seen.overview(most_calls=0) if cards.changes_sheets else None
        values = campaign_values(settings_of(request), seen, request.state.missions)
        values |= parts_values(seen.viewer, cards, overview)
        if values["standalone"]:  # whose only reader is the narrator
            values["at_risk"] = entries_at_risk(request, seen)
        html = render(request, "table/news.html", csrf="", key="", **values)
        data = html.replace("\r", "").replace("\n", "\ndata: ")
        return cards, f"id: {last}\ndata: {data}\n\n"

    async def shared(seen: Campaign) -> tuple[Cards, str]:
        return await _shared(
            batch, (seen.viewer, seen.mission, language(request)), lambda: rendered(seen)
        )

    if campaign.viewer.role == "player" and not any(entry.awaited for entry in batch.entries):
        cards, event = await shared(campaign.as_player())
        if _is_alike_for_all(cards):
            return event
    return (await shared(campaign))[1]


def _is_alike_for_all(cards: Cards) -> bool:
    """Whether players get just what spectators do: no button, and nothing about their sheets."""
    return not cards.changes_sheets and all(c.call.status != "waiting" for c in cards.throws)


@get("/c/{uid:str}/changes")
async def changes(request: Request) -> Stream:
    """The latest entry's number whenever the log grows, for a page that then redraws itself."""
    await authenticate(request)
    batches = await follow(request, link_token(request), number_in(request, "after") or 0)

    async def events() -> AsyncIterator[str]:
        async for batch in batches:
            yield f"id: {batch.entries[-1].number}\n\n" if batch.entries else _HEARTBEAT

    return _stream(events())


def _stream(events: AsyncIterator[str]) -> Stream:
    return Stream(events, media_type="text/event-stream", headers={"x-accel-buffering": "no"})


async def _shared(batch: Batch, key: Hashable, make: Callable[[], T]) -> T:
    """`make()` in a thread, once for all the viewers who share this key."""
    task = batch.once(key, lambda _entries: asyncio.ensure_future(in_thread(make)))
    return await asyncio.shield(task)  # one viewer's leaving must not cancel it for the rest


ROUTES = (live, changes)
