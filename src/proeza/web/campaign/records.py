"""A campaign's data: exporting it, leaving it on this browser, and deleting it."""

from collections.abc import Iterator
from functools import partial
from tempfile import TemporaryFile
from typing import IO

from litestar import get, post

from proeza.service.campaign import Campaign
from proeza.text import Catalogue, ProezaError, fold
from proeza.web.campaign.shell import (
    LINK_COOKIE,
    attachment,
    campaign_page,
    leave_for,
    narrated,
    text_in,
    visited,
)
from proeza.web.hosting import in_thread, referee_of
from proeza.web.visitors import Request, Response

_ = Catalogue(__name__)

_CHUNK = 256 * 1024


@get("/c/{uid:str}/records")
async def records(request: Request) -> Response:
    campaign = await visited(request)
    overview = await in_thread(campaign.overview)
    return campaign_page(request, campaign, "campaign/records.html", overview=overview)


@get("/c/{uid:str}/export")
async def export(request: Request) -> Response:
    """The log with the seals that the viewer may have, or with `?public` those that all may."""
    campaign = await visited(request)
    if "public" in request.query_params:
        campaign = campaign.as_player()
    name = campaign.name + ("" if campaign.viewer.narrates else " (public)")
    file = await in_thread(_spooled, campaign)
    return attachment(_chunks(file), f"{name}.jsonl", "application/x-ndjson")


def _spooled(campaign: Campaign) -> IO[bytes]:
    """The export in a file, so that a slow download holds no connection to the database."""
    file = TemporaryFile()  # noqa: SIM115 - `_chunks` closes it
    file.writelines(line.encode() for line in campaign.export())
    file.seek(0)
    return file


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        yield from iter(partial(file.read, _CHUNK), b"")


@post("/c/{uid:str}/leave", status_code=200)
async def leave(request: Request) -> Response:
    return _forgetting(request, await visited(request))


@post("/c/{uid:str}/delete", status_code=200)
async def delete(request: Request) -> Response:
    campaign = await narrated(request)
    if fold(text_in(await request.form(), "name")) != fold(campaign.name):
        raise ProezaError("invalid_value", _("That is not this campaign's name."), "name")
    await in_thread(referee_of(request).delete, campaign.name)
    return _forgetting(request, campaign)


def _forgetting(request: Request, campaign: Campaign) -> Response:
    response = leave_for(request, "/campaigns")
    response.delete_cookie(LINK_COOKIE + campaign.listed.id)
    return response


ROUTES = (records, export, leave, delete)
