"""A campaign's data: backing it up or exporting it, leaving it on this browser, and deleting it."""

from litestar import get, post

from proeza.campaign.views.models import Written
from proeza.service.campaign import Campaign
from proeza.text import Catalogue, ProezaError, fold, whole_number
from proeza.web.campaign import backups
from proeza.web.campaign.layout import (
    LINK_COOKIE,
    authenticate,
    authenticate_narrator,
    campaign_page,
    done,
)
from proeza.web.forms import text_in
from proeza.web.hosting import in_thread, referee_of
from proeza.web.limits.write_locks import with_write_lock
from proeza.web.replies.pages import attachment, spooled_export
from proeza.web.settings import settings_of
from proeza.web.visitors import Request, Response, forget, language, leave_for

_ = Catalogue(__name__)


@get("/c/{uid:str}/records")
async def records(request: Request) -> Response:
    campaign = await authenticate(request)
    overview = await in_thread(campaign.overview, most_calls=0)
    backup = backups.last_backup(request, campaign)
    return campaign_page(request, campaign, "campaign/data.html", overview=overview, backup=backup)


@get("/c/{uid:str}/export")
async def export(request: Request) -> Response:
    """The log with the seals that the viewer may have, or with `?public` those that all may."""
    campaign = await authenticate(request)
    if "public" in request.query_params:
        campaign = campaign.as_player()
    public = _("{name} (public)", name=campaign.name).text(language(request))
    name = campaign.name if campaign.viewer.narrates else public
    entries = await in_thread(campaign.length)  # first, so the file has them all
    chunks = await in_thread(spooled_export, campaign)
    response = attachment(chunks, backups.file_name(request, name), "application/x-ndjson")
    # With no server, a browser may drop the download in silence, so the page says when it has not.
    if campaign.viewer.narrates and not settings_of(request).standalone:
        backups.note_backup(request, response, campaign, entries)
    return response


@post("/c/{uid:str}/backups", status_code=200, writes_no_entry=True)
async def backed_up(request: Request) -> Response:
    """The narrator has a file with this many `entries`."""
    campaign = await authenticate_narrator(request)
    length = await in_thread(campaign.length)
    entries = whole_number(text_in(await request.form(), "entries"), 1, length)
    response = done(request, campaign, Written(()))
    backups.note_backup(request, response, campaign, entries)
    return response


@post("/c/{uid:str}/leave", status_code=200)
async def leave(request: Request) -> Response:
    return _forgetting(request, await authenticate(request))


@post("/c/{uid:str}/delete", status_code=200, writes_no_entry=True)
async def delete(request: Request) -> Response:
    campaign = await authenticate_narrator(request)
    if fold(text_in(await request.form(), "name")) != fold(campaign.name):
        raise ProezaError("invalid_value", _("That is not this campaign's name."), "name")
    table = request.state.distance if settings_of(request).standalone else None
    if table and table.links and table.status == "hosting":
        message = _("Revoke your friends' links first, so that their pages know that it is over.")
        raise ProezaError("wrong_state", message)
    await with_write_lock(request, referee_of(request).remove, campaign)
    return _forgetting(request, campaign)


def _forgetting(request: Request, campaign: Campaign) -> Response:
    response = leave_for(request, "/campaigns")
    forget(request, response, LINK_COOKIE + campaign.id)
    backups.forget_backup(request, response, campaign)
    return response


ROUTES = (records, export, backed_up, leave, delete)
