"""What every campaign page starts from: the visitor's link, the layout, and a form's reply."""

import re
import secrets
from collections.abc import Sequence
from operator import itemgetter
from typing import Any

import litestar
from msgspec.structs import replace

from proeza.campaign.calls.words import call_report
from proeza.campaign.context import AnyCommand
from proeza.campaign.scene.events import clock_words
from proeza.campaign.views.models import MissionView, Written
from proeza.service.campaign import Campaign
from proeza.service.distance.hosts import check_may_write
from proeza.service.distance.invitations import distant_table
from proeza.service.forum import is_on_a_forum
from proeza.terms.campaign_kinds import ENTRY
from proeza.text import Catalogue, Message, ProezaError, whole_number
from proeza.web.campaign.backups import entries_at_risk
from proeza.web.forms import Form, pairs_in, text_in
from proeza.web.hosting import campaign_id, in_thread, referee_of
from proeza.web.limits.protection import CSRF_FIELD
from proeza.web.limits.write_locks import with_write_lock
from proeza.web.replies.pages import page
from proeza.web.settings import Settings, settings_of
from proeza.web.visitors import Request, Response, language, redirect, url_for, wants_fragment

_ = Catalogue(__name__)


#: Followed by a campaign's id, it names the cookie that holds the token of a link to it.
LINK_COOKIE = "proeza_link_"
_NO_LINK = _("This browser has no link to this campaign. Open the link that the narrator gave you.")


_NOT_HERE = _(
    "This campaign is not open on this device. Find it on the first page, or restore its backup."
)


def _no_link(request: Request) -> ProezaError:
    return ProezaError("unauthorized", _NOT_HERE if settings_of(request).standalone else _NO_LINK)


def link_token(request: Request) -> str:
    """The browser's token for the campaign of a route under `/c/{uid:str}`."""
    if not (token := request.cookies.get(LINK_COOKIE + campaign_id(request))):
        raise _no_link(request)
    return token


async def authenticate(request: Request) -> Campaign:
    """The campaign of a route under `/c/{uid:str}`, as the browser's link has it."""
    settings = settings_of(request)

    def enter() -> tuple[Campaign, int]:
        if settings.distant:  # the guests' door has checked their link
            campaign: Campaign = request.state.campaign
        else:
            campaign = referee_of(request).enter(link_token(request))
        _game = campaign.playable_game  # loaded here, and not by a template on the event loop
        if campaign.viewer.narrates and not wants_fragment(request):  # which has no navigation
            request.state.on_a_forum = is_on_a_forum(campaign)
        if campaign.viewer.narrates and settings.standalone:
            request.state.distance = table = distant_table(campaign)
            if request.method == "POST" and not request.route_handler.opt.get("writes_no_entry"):
                check_may_write(table)
        entries, request.state.missions = campaign.length_and_missions()
        return _narrowed_by_address(request, campaign), entries

    # Counted before the page reads anything, so that its live updates miss nothing.
    campaign, request.state.entries_seen = await in_thread(enter)
    if campaign.id != campaign_id(request):
        raise _no_link(request)
    return campaign


def _narrowed_by_address(request: Request, campaign: Campaign) -> Campaign:
    """The mission is in the address, so that each tab keeps its own. A player starts in theirs."""
    missions: Sequence[MissionView] = request.state.missions
    if typed := request.path_params["uid"].partition("-")[2]:
        if typed not in ("0", *(str(each.id) for each in missions)):
            raise ProezaError("not_found", _("There is no such mission."))
        return campaign.narrowed_to(int(typed))
    return narrowed_to_own_mission(campaign, missions)


def narrowed_to_own_mission(campaign: Campaign, missions: Sequence[MissionView]) -> Campaign:
    """Where the viewer starts: in their latest mission, or outside the missions."""
    under_way = [each for each in missions if not each.ended]
    own = [each.id for each in under_way if set(each.cast) & set(campaign.viewer.characters)]
    return campaign.narrowed_to(max(own, default=0)) if under_way else campaign


async def authenticate_narrator(request: Request) -> Campaign:
    """As `authenticate`, but only the narrator is let in."""
    campaign = await authenticate(request)
    campaign.viewer.check_narrates()
    return campaign


def home(campaign: Campaign) -> str:
    """The path of its first page. `url_for` makes an address of it."""
    return f"/c/{campaign.id}" + ("" if campaign.mission is None else f"-{campaign.mission}")


def number_in(request: Request, name: str) -> int | None:
    """The number of an entry, a session or a page that the address gives under this name."""
    text = request.query_params.get(name)
    return whole_number(text, 0, ENTRY.high - 1) if text else None


def campaign_values(
    settings: Settings, campaign: Campaign, missions: Sequence[MissionView]
) -> dict[str, Any]:
    """What a campaign's templates may count on, in a page or in a live update."""
    return {
        "campaign": campaign,
        "home": settings.base_path + home(campaign),
        "missions": missions,
        "mission": next((each for each in missions if each.id == campaign.mission), None),
        "narrates": campaign.viewer.narrates,
        "call_report": call_report,
        "clock_words": clock_words,
        "standalone": settings.standalone,
        "distant": settings.distant,
        "public_url": settings.public_url,
    }


def campaign_page(
    request: Request, campaign: Campaign, template: str, /, status: int = 200, **values: Any
) -> Response:
    """A page that extends `campaign/layout.html`. Its forms get a fresh idempotency `key`."""
    shared = campaign_values(settings_of(request), campaign, request.state.get("missions", ()))
    table = request.state.get("distance")
    shared["distance"] = table if table and table.uses_relays else None
    shared["entries_seen"] = request.state.entries_seen
    shared["on_a_forum"] = request.state.get("on_a_forum", False)
    if shared["standalone"]:  # a server's owner looks after its backups
        shared["at_risk"] = entries_at_risk(request, campaign)
    return page(request, template, status, key=secrets.token_hex(16), **shared, **values)


async def submit(
    request: Request, campaign: Campaign, form: Form, *commands: AnyCommand
) -> Written:
    """Do what a form asks, once however often it is sent.

    What it says is part of the key, since one page's forms and buttons all carry the same `_key`.
    """
    # The token against forgery may be another by the time that the form is sent again.
    said = [pair for pair in pairs_in(form) if isinstance(pair[1], str) and pair[0] != CSRF_FIELD]
    # A restored draft may have its fields in another order, and more empty boxes.
    said = sorted(filter(itemgetter(1), said), key=itemgetter(0))
    key = ascii(([command.verb for command in commands], said)) if text_in(form, "_key") else None
    written = await with_write_lock(request, campaign.run, *commands, key=key)
    if written.entries:
        request.state.entries_seen = max(request.state.entries_seen, written.entries[-1].number)
    return written


def notices_of(written: Written) -> tuple[Message, ...]:
    if written.repeated:
        return (_("That was recorded already, and is not done twice."),)
    return written.notices


def done(request: Request, campaign: Campaign, written: Written, **more: object) -> Response:
    """The reply to a form that worked. `?then=sheets` names the page to show next.

    A script also gets `more`.
    """
    then = request.query_params.get("then", "")
    go = f"{home(campaign)}/{then if re.fullmatch('[a-z0-9/]+', then) else ''}".rstrip("/")
    written = replace(written, notices=notices_of(written))
    if wants_fragment(request):
        return litestar.Response(
            {
                "go": url_for(request, go) if "then" in request.query_params else None,
                "notices": [message.text(language(request)) for message in written.notices],
                "entry": written.entries[-1].number if written.entries else None,
                **more,
            }
        )
    if written.notices:
        return campaign_page(request, campaign, "campaign/done.html", written=written, go=go)
    return redirect(request, go)
