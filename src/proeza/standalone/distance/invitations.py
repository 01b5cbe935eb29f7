"""The narrator's page for inviting friends, revoking their links and choosing the relays."""

from litestar import get, post

from proeza.campaign.views.models import Written
from proeza.service.distance import hosts, invitations
from proeza.service.distance.record import DistantRole, DistantTable
from proeza.text import Catalogue, ProezaError
from proeza.web.campaign.backups import forget_backup
from proeza.web.campaign.layout import authenticate_narrator, campaign_page, done, home, number_in
from proeza.web.campaign.links import ShownLink, asked_link
from proeza.web.forms import text_in
from proeza.web.visitors import Request, Response, language, leave_for

_ = Catalogue(__name__)

#: By these the host page says where its site is, if it knows, and which relays it was built with.
SITE_HEADER, RELAYS_HEADER = "proeza-site", "proeza-relays"
_ROLES: dict[str, DistantRole] = {role: role for role in ("invitation", "player", "spectator")}


@get("/c/{uid:str}/links")
async def links(request: Request) -> Response:
    campaign = await authenticate_narrator(request)
    table: DistantTable | None = request.state.distance
    every = table.links if table else []
    addressed = [link for link in every if link.secret]
    chosen = [link for link in addressed if link.id == number_in(request, "link")]
    shown = next(iter(chosen or (link for link in addressed if link.role == "invitation")), None)
    return campaign_page(
        request,
        campaign,
        "distance/links.html",
        characters=campaign.characters(),
        links=[
            (link, invitations.as_holder(campaign, link).viewer.characters)
            for link in every
            if link.secret or link.role == "guest"
        ],
        shown=shown,
        address=ShownLink(invitations.link_address(table, shown)) if table and shown else None,
        site=table.site if table else request.headers.get(SITE_HEADER, ""),
        relays=table.relays if table else request.headers.get(RELAYS_HEADER, "").split(),
        in_use=invitations.relays_in_use(campaign, table) if table else (),
    )


@post("/c/{uid:str}/links", status_code=200)
async def invite(request: Request) -> Response:
    """The first link comes with the addresses, and with the narrator's consent."""
    campaign, form = await authenticate_narrator(request), await request.form()
    role, names = asked_link(form, _ROLES)
    if "relays" in form:
        invitations.set_addresses(campaign, text_in(form, "site"), text_in(form, "relays"))
    _check_hosting(invitations.distant_table(campaign))
    link = invitations.invite(campaign, role, language(request), names)
    query = "" if role == "invitation" else f"?link={link.id}"
    response = leave_for(request, f"{home(campaign)}/links{query}")
    forget_backup(request, response, campaign)  # no backup has this link
    return response


@post("/c/{uid:str}/links/addresses", status_code=200)
async def addresses(request: Request) -> Response:
    campaign, form = await authenticate_narrator(request), await request.form()
    _check_hosting(request.state.distance)
    invitations.set_addresses(campaign, text_in(form, "site"), text_in(form, "relays"))
    return done(request, campaign, Written(()))


@post(
    ["/c/{uid:str}/links/revoke", "/c/{uid:str}/links/{link:int}/revoke"],
    status_code=200,
    writes_no_entry=True,
)
async def revoke(request: Request) -> Response:
    campaign, number = await authenticate_narrator(request), request.path_params.get("link")
    if number is not None:
        _check_hosting(request.state.distance)
    invitations.revoke(campaign, number)
    response = done(request, campaign, Written(()))
    forget_backup(request, response, campaign)
    return response


@post("/c/{uid:str}/links/host", status_code=200, writes_no_entry=True)
async def host_here(request: Request) -> Response:
    campaign = await authenticate_narrator(request)
    hosts.claim(campaign, gives_up=bool(text_in(await request.form(), "give_up")))
    return done(request, campaign, Written(()))


def _check_hosting(table: DistantTable | None) -> None:
    if table is None or table.status != "hosting":
        raise ProezaError("wrong_state", _("This device is not the one that your friends reach."))


ROUTES = (links, invite, addresses, revoke, host_here)
