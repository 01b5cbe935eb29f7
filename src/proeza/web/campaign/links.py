"""The secret links that a narrator hands out and revokes."""

import time
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, TypeVar, get_args
from urllib.parse import urlsplit

import segno
from litestar import get, post
from markupsafe import Markup
from msgspec import Struct

from proeza.campaign.views.models import Written
from proeza.service import access
from proeza.service.campaign import Campaign
from proeza.text import Catalogue, ProezaError, choose
from proeza.web.campaign.layout import authenticate_narrator, campaign_page, done, link_token
from proeza.web.forms import Form, text_in
from proeza.web.hosting import in_thread, join_url, per_app
from proeza.web.limits.write_locks import with_write_lock
from proeza.web.visitors import Request, Response

_ = Catalogue(__name__)

_ROLES: dict[str, access.IssuedRole] = {role: role for role in get_args(access.IssuedRole)}
T = TypeVar("T")
_REMEMBERED = 300  # seconds


class ShownLink(Struct, frozen=True):
    """A link's address, to hand out."""

    url: str

    @property
    def qr(self) -> Markup:
        return Markup(segno.make_qr(self.url).svg_inline(omitsize=True, light="#fff"))

    @property
    def local(self) -> bool:
        """Whether it works only on the machine that serves it."""
        return urlsplit(self.url).hostname in ("localhost", "127.0.0.1", "::1")


class IssuedLink(ShownLink, frozen=True):
    """A link at the only moment when its address is known."""

    link: access.AccessLink


class _RecentLinks:
    """The links just issued, so that a form which is sent twice gets the same one.

    They are held in memory, since the database must never hold a token.
    """

    def __init__(self) -> None:
        self._issued: dict[Hashable, tuple[float, access.AccessLink, str]] = {}

    def issue(
        self,
        asked: Hashable | None,
        campaign: Campaign,
        role: access.IssuedRole,
        names: Sequence[str],
    ) -> tuple[access.AccessLink, str]:
        now = time.monotonic()
        for key, (when, _link, _token) in list(self._issued.items()):
            if now - when > _REMEMBERED:
                self._issued.pop(key, None)
        if (earlier := self._issued.get(asked)) and earlier[1] in access.links(campaign):
            return earlier[1:]
        link, token = access.issue_link(campaign, role, names)
        if asked:
            self._issued[asked] = now, link, token
        return link, token


@get("/c/{uid:str}/links")
async def links(request: Request) -> Response:
    return await _page(request, await authenticate_narrator(request), None)


@post("/c/{uid:str}/links", status_code=200)
async def issue(request: Request) -> Response:
    campaign, form = await authenticate_narrator(request), await request.form()
    role, names = asked_link(form, _ROLES)
    recent, key = per_app(request.app, _RecentLinks), text_in(form, "_key")
    asked = (link_token(request), key, role, *names) if key else None
    link, token = await with_write_lock(request, recent.issue, asked, campaign, role, names)
    return await _page(request, campaign, IssuedLink(join_url(request, token), link))


def asked_link(form: Form, roles: Mapping[str, T]) -> tuple[T, list[str]]:
    """The role of the link that a form asks for, and for a player their characters."""
    role = choose(text_in(form, "role"), roles, _("a role"))
    names = [name for name in form.getall("character", []) if isinstance(name, str)]
    if role == "player" and not names:
        raise ProezaError("missing_term", _("Choose the player's character."), "character")
    return role, names


@post("/c/{uid:str}/links/{link:int}/revoke", status_code=200)
async def revoke(request: Request) -> Response:
    campaign, number = await authenticate_narrator(request), request.path_params["link"]
    every = await in_thread(access.links, campaign)
    if number not in (link.id for link in every):
        raise ProezaError("not_found", _("There is no such link."))
    if [link.id for link in every if link.role == "narrator"] == [number]:
        message = _("This is the only narrator's link. Make another before you revoke it.")
        raise ProezaError("wrong_state", message)
    await with_write_lock(request, access.revoke_links, campaign, [number])
    return done(request, campaign, Written(()))


async def _page(request: Request, campaign: Campaign, issued: IssuedLink | None) -> Response:
    def read() -> dict[str, Any]:
        own = access.link_number(campaign, link_token(request))
        return {
            "links": access.links_with_guests(campaign),
            "own": own,
            "characters": campaign.characters(),
        }

    values = await in_thread(read)
    return campaign_page(request, campaign, "campaign/links.html", issued=issued, **values)


ROUTES = (links, issue, revoke)
