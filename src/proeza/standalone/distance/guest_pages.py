"""The application that guests reach: a few of the campaign's routes, with no owner or cookies."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from proeza.service.campaign import Campaign
from proeza.standalone.exchange import Exchange, PageRequest
from proeza.text import Language
from proeza.web.app import app_of
from proeza.web.campaign.routes import GUEST_ROUTES
from proeza.web.limits.protection import CSRF_COOKIE
from proeza.web.settings import Settings
from proeza.web.visitors import FRAGMENT_HEADER

# A guest's request is signed, so nobody can forge their form.
_NO_TOKEN = "0" * 32


class GuestReply(Struct, frozen=True):
    status: int
    headers: dict[str, str]
    text: str


class GuestPages:
    def __init__(self, narrators: Settings) -> None:
        self.settings = replace(narrators, standalone=False, distant=True)
        self._app = app_of(self.settings, GUEST_ROUTES)

    async def fetch(
        self,
        holder: Campaign,
        language: Language,
        address: str,
        body: str | None = None,
        *,
        is_fragment: bool = False,
        **state: object,
    ) -> GuestReply:
        """Get an address or post a form to it, as whoever has the campaign as `holder`."""
        headers = {"accept-language": language, "cookie": f"{CSRF_COOKIE}={_NO_TOKEN}"}
        method: Literal["GET", "POST"] = "GET" if body is None else "POST"
        if method == "POST":
            headers["content-type"] = "application/x-www-form-urlencoded"
            headers["x-csrf-token"] = _NO_TOKEN
        if is_fragment or method == "POST":
            headers[FRAGMENT_HEADER] = "1"
        request = PageRequest(method, address, headers, (body or "").encode())
        exchange = Exchange(self._app, request, campaign=holder, **state)
        try:
            head = await exchange.head()
            content = b"".join([piece async for piece in exchange.body()])
        finally:
            exchange.disconnect()
        kept = {k: v for k, v in head.headers if k in ("content-type", "content-disposition")}
        return GuestReply(head.status, kept, content.decode())
