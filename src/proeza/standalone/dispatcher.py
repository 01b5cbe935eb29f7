"""Answers the host page's requests, and shows nothing of a write until the device has stored it."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Protocol

from litestar import get
from litestar.exceptions import HTTPException
from msgspec.structs import replace

from proeza.catalog import games
from proeza.rounds.settle import MOST_WORK
from proeza.standalone.exchange import CookieJar, Exchange, PageRequest, ResponseHead
from proeza.text import Catalogue, ProezaError
from proeza.web.app import create_app
from proeza.web.settings import Limits, Settings
from proeza.web.visitors import Request

if TYPE_CHECKING:
    from proeza.standalone.campaigns import OpenCampaigns

_ = Catalogue(__name__)

#: `stale` means that another tab has saved since this one loaded.
StorageState = Literal["ok", "stale", "full", "refused"]

_FAILURES = {
    "full": _(
        "This device has no room left, so that was not recorded. Everything before it is safe. "
        "Download a backup, then delete a campaign or free some space, and try again."
    ),
    "refused": _(
        "This browser does not let Proeza store data, so nothing was recorded. Leave private "
        "browsing or allow site data, then reload. Throws and dice work without it."
    ),
    "stale": _("Another tab keeps changing the campaigns. Nothing was recorded; try again."),
}
_NOT_DOWNLOADED = _("The campaign pages could not be downloaded. Check your connection and reload.")
_NO_HELP = _("The guides could not be downloaded. Check your connection and reload.")
_ATTEMPTS = 3


class DeviceStore(Protocol):
    """The browser's lasting copy of the data folder. `static/store.js` is the real one."""

    async def check(self) -> StorageState:
        """Whether the folder is still what the device holds."""

    async def load(self) -> StorageState:
        """Replace the folder's files with the device's."""

    async def save(self, may_use_reserve: bool, /) -> StorageState:
        """Store all that has changed in the folder, or none of it.

        Some room is held back, for the writes that free more.
        """


@get("/refusal")
async def _refusal(request: Request) -> None:
    """Words an error from outside the application as any page's error is worded."""
    if error := request.state.get("error"):
        # A server hides its other faults from visitors. Here the visitor is the one who can act.
        raise ProezaError("storage_failure", error.message)
    raise HTTPException(status_code=404)


class BrowserApp:
    """Pages that need no campaign are answered at once; the rest wait for their pack and storage.

    `install` unpacks a late pack by its name, and says whether it came.
    """

    def __init__(
        self, folder: Path, store: DeviceStore, install: Callable[[str], Awaitable[bool]]
    ) -> None:
        self._database, self._store, self._install = folder / "proeza.db", store, install
        self._cookies = CookieJar(folder / "cookies.json")
        # The only visitor is the device's owner.
        limits = Limits(
            requests_per_minute=10**9, verify_seconds=None, round_cells=None, round_work=MOST_WORK
        )
        self._settings = Settings(games=games(), standalone=True, limits=limits)
        self._tools = create_app(self._settings, [_refusal])
        self._campaigns: OpenCampaigns | None = None
        self._turn = asyncio.Lock()

    async def respond(self, request: PageRequest) -> AsyncGenerator[ResponseHead | bytes]:
        """The response's head, then its body in pieces."""
        campaigns = None
        try:
            if request.path.startswith("/help") and not await self._install("help"):
                raise ProezaError("storage_failure", _NO_HELP)
            if self._needs_campaigns(request):
                async with self._turn:
                    campaigns, exchange, head = await self._stored_exchange(request)
            else:
                if b'; filename="' in request.body:
                    await self._install("campaigns")  # which has the spreadsheet reader
                exchange = Exchange(self._tools, self._cookies.added_to(request))
                head = await self._head(exchange)
        except ProezaError as error:
            refused = replace(request, method="GET", address="/refusal", body=b"")
            refused.headers.pop("content-type", None)
            exchange = Exchange(self._tools, self._cookies.added_to(refused), error=error)
            head = await self._head(exchange)
        is_live = campaigns and "text/event-stream" in dict(head.headers).get("content-type", "")
        try:
            yield head
            async for piece in exchange.body():
                if campaigns and is_live:
                    # A live update may tell of a write that is still being stored, or was undone.
                    async with self._turn:
                        if campaigns.closed:
                            return
                yield piece
        finally:
            exchange.disconnect()

    async def close(self) -> None:
        """Forget the copy in memory. Live streams end, and the next request loads it afresh."""
        async with self._turn:
            await self._close()

    def _needs_campaigns(self, request: PageRequest) -> bool:
        try:
            self._tools.asgi_router.handle_routing(request.path, request.method)
        except HTTPException:
            return True
        return False

    async def _head(self, exchange: Exchange) -> ResponseHead:
        head = await exchange.head()
        self._cookies.take(head.headers)
        return head

    async def _stored_exchange(
        self, request: PageRequest
    ) -> "tuple[OpenCampaigns, Exchange, ResponseHead]":
        for _attempt in range(_ATTEMPTS):
            campaigns = await self._current()
            exchange = Exchange(campaigns.app, self._cookies.added_to(request))
            head = await self._head(exchange)
            state = await self._store.save(request.path.endswith(("/delete", "/links/revoke")))
            # A GET makes no entry, and a backup must still download when the device is full.
            if state == "ok" or request.method == "GET":
                return campaigns, exchange, head
            exchange.disconnect()
            await self._close()
            if state != "stale":
                break
        raise ProezaError("storage_failure", _FAILURES[state])

    async def _current(self) -> "OpenCampaigns":
        if self._campaigns and await self._store.check() == "ok":
            return self._campaigns
        await self._close()
        loading = asyncio.ensure_future(self._store.load())  # read while Python imports
        try:
            if not await self._install("campaigns"):
                raise ProezaError("storage_failure", _NOT_DOWNLOADED)
            from proeza.standalone.campaigns import OpenCampaigns
        finally:
            state = await loading
        if state != "ok":
            raise ProezaError("storage_failure", _FAILURES[state])
        self._cookies.load()
        self._campaigns = OpenCampaigns(self._database, self._settings)
        await asyncio.sleep(0)  # lets its lifespan begin
        return self._campaigns

    async def _close(self) -> None:
        campaigns, self._campaigns = self._campaigns, None
        if campaigns:
            await campaigns.close()
