"""The editor, for the game of a campaign."""

from litestar import get, post

from proeza.service.campaign import Campaign
from proeza.web.campaign.layout import authenticate_narrator, home
from proeza.web.editor.routes import FORM_LIMIT, opening_page
from proeza.web.forms import Form
from proeza.web.hosting import in_thread
from proeza.web.visitors import Request, Response, url_for


@get("/c/{uid:str}/editor")
async def show(request: Request) -> Response:
    campaign = await authenticate_narrator(request)
    if "draft" in request.query_params:
        return opening_page(request)
    return await _page(request, campaign, None)


@post("/c/{uid:str}/editor", status_code=200, opt=FORM_LIMIT)
async def edit(request: Request) -> Response:
    return await _page(request, await authenticate_narrator(request), await request.form())


async def _page(request: Request, campaign: Campaign, form: Form | None) -> Response:
    from proeza.web.editor.page import EditedCampaign, editor_page

    definition = await in_thread(campaign.definition)
    edited = EditedCampaign(
        name=campaign.name,
        home=url_for(request, home(campaign)),
        # As a form will send it back.
        text=definition.text.replace("\r\n", "\n"),
        version=definition.version,
    )
    return await editor_page(request, edited.text if form is None else form, edited)


ROUTES = (show, edit)
