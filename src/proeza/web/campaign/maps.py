"""The narrator's maps, and the places that the players have found."""

from litestar import get, post

from proeza.campaign.views.models import PlaceView
from proeza.text import Catalogue, ProezaError, fold
from proeza.web.campaign.layout import (
    authenticate,
    authenticate_narrator,
    campaign_page,
    done,
    number_in,
)
from proeza.web.forms import file_in, text_in
from proeza.web.hosting import in_thread
from proeza.web.limits.compute import compute_pool
from proeza.web.visitors import Request, Response

_ = Catalogue(__name__)

_PLACES = 50


@get("/c/{uid:str}/maps")
async def maps(request: Request) -> Response:
    campaign = await authenticate(request)
    if campaign.game.maps is None:
        raise ProezaError("not_found", _("This game has no maps."))
    finds, characters = await in_thread(lambda: (campaign.places(), campaign.characters()))
    by_place: dict[tuple[str, str], list[PlaceView]] = {}
    for find in sorted(finds, key=lambda find: find.map):
        by_place.setdefault((find.map, fold(find.name)), []).append(find)
    every = list(by_place.values())
    query = request.query_params
    start = number_in(request, "after") or 0
    return campaign_page(
        request,
        campaign,
        "campaign/maps.html",
        places=every[start : start + _PLACES],
        start=start,
        earlier=max(start - _PLACES, 0),
        later=start + _PLACES if len(every) > start + _PLACES else None,
        # Only one place has its form at a time, since each form lists every character. It goes by
        # name, or it would pass to another place when the list changes.
        opened=(query.get("map"), query.get("place")),
        is_editing="edit" in query,
        maps=list(dict.fromkeys(name for name, _place in by_place)),
        names=[character.name for character in characters if not character.retired],
    )


@post("/c/{uid:str}/maps", status_code=200)
async def import_map(request: Request) -> Response:
    campaign, form = await authenticate_narrator(request), await request.form()
    if (data := await file_in(form)) is None:
        raise ProezaError("missing_term", _("Choose a file."), "file")
    if not (name := text_in(form, "name")):
        raise ProezaError("missing_term", _("A map needs a name."), "name")
    worksheet = text_in(form, "worksheet") or None
    written = await compute_pool(request).run_long(
        lambda: campaign.import_map(name, data, worksheet=worksheet)
    )
    return done(request, campaign, written)


ROUTES = (maps, import_map)
