"""Importing characters: a look at whose sheet each will be, and only then the entry."""

from base64 import b64decode, b64encode
from pathlib import PurePath
from typing import Any, TypeAlias

from litestar import get, post
from litestar.datastructures import UploadFile
from msgspec.structs import replace

from proeza.campaign.characters.imports import ImportSheets, Paste
from proeza.campaign.travel.arriving import ImportCharacters
from proeza.service.campaign import Campaign
from proeza.service.imports import import_of
from proeza.text import Catalogue, ProezaError
from proeza.web.campaign.layout import (
    authenticate,
    authenticate_narrator,
    campaign_page,
    done,
    submit,
)
from proeza.web.forms import Form, fields_under, file_in, text_in
from proeza.web.limits.compute import compute_pool
from proeza.web.visitors import Request, Response

_ = Catalogue(__name__)

# The file comes back in the form that records it, a third larger as Base64.
_MOST_BYTES = 7 * 1024 * 1024
_Import: TypeAlias = ImportCharacters | ImportSheets | Paste


@get("/c/{uid:str}/sheets/import")
async def blank(request: Request) -> Response:
    """A guest may paste a sheet, which goes to the narrator as a proposal."""
    if not (campaign := await authenticate(request)).viewer.guest:
        campaign.viewer.check_narrates()
    return campaign_page(request, campaign, "sheets/upload.html")


@post("/c/{uid:str}/sheets", status_code=200)
async def review(request: Request) -> Response:
    campaign, form = await authenticate_narrator(request), await request.form()
    given = {key: text_in(form, key) for key in ("worksheet", "text", "name")}
    if (data := await file_in(form)) is not None:
        upload: UploadFile = form["file"]
        given |= {"data": b64encode(data).decode(), "title": PurePath(upload.filename).stem}
    elif not given["text"]:
        raise ProezaError("missing_term", _("Choose a file."), "file")
    # Reading a file takes time, during which the campaign's other writes must not wait.
    found = await compute_pool(request).run_long(lambda: _previewed(campaign, _command(given)))
    template = "sheets/arrivals.html" if "arrivals" in found else "sheets/import.html"
    return campaign_page(request, campaign, template, given=given, **found)


def _previewed(campaign: Campaign, command: _Import) -> dict[str, Any]:
    if isinstance(command, ImportCharacters):
        return {"arrivals": campaign.preview_arrivals(command)}
    try:
        return {"plan": campaign.preview_import(command), "doubt": None}
    except ProezaError as error:
        if error.field != "confirm":
            raise
        plan = campaign.preview_import(replace(command, confirm=True))
        return {"plan": plan, "doubt": error.message}


@post(
    "/c/{uid:str}/sheets/record",
    status_code=200,
    request_max_body_size=_MOST_BYTES,
    opt={"most_bytes": _MOST_BYTES},
)
async def record(request: Request) -> Response:
    campaign, form = await authenticate_narrator(request), await request.form()
    given = {key: text_in(form, key) for key in ("worksheet", "text", "name", "data", "title")}
    read = await compute_pool(request).run_long(lambda: _command(given))
    if isinstance(read, ImportCharacters):
        command: _Import = replace(read, confirm=True, **_answers(form))
    else:
        command = replace(read, confirm=True, public=_ticked(form))
    written = await submit(request, campaign, form, command)
    return done(request, campaign, replace(written, notices=()))  # they were on the page


def _command(given: dict[str, str]) -> _Import:
    if given["text"]:
        return Paste(text=given["text"], name=given["name"])
    try:
        data = b64decode(given.get("data", ""), validate=True)
    except ValueError:
        raise ProezaError("missing_term", _("Choose a file."), "file") from None
    return import_of(data, worksheet=given["worksheet"] or None, title=given.get("title", ""))


def _answers(form: Form) -> dict[str, tuple[str, ...]]:
    """What was chosen for each value that both sides changed."""
    chosen = {key: text_in(form, f"answer.{key}") for key in fields_under(form, "answer.")}
    return {how: tuple(key for key in chosen if chosen[key] == how) for how in ("keep", "take")}


def _ticked(form: Form) -> tuple[str, ...]:
    return tuple(name for name in form.getall("public", []) if isinstance(name, str))


ROUTES = (blank, review, record)
