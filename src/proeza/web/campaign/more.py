"""The list of a campaign's other pages, and whether it is played on a forum."""

from litestar import get, post

from proeza.service.forum import set_on_a_forum
from proeza.web.campaign.layout import authenticate, authenticate_narrator, campaign_page, home
from proeza.web.forms import text_in
from proeza.web.limits.write_locks import with_write_lock
from proeza.web.visitors import Request, Response, leave_for


@get("/c/{uid:str}/more")
async def more(request: Request) -> Response:
    return campaign_page(request, await authenticate(request), "campaign/more.html")


@post("/c/{uid:str}/more", status_code=200)
async def choose_forum(request: Request) -> Response:
    campaign, form = await authenticate_narrator(request), await request.form()
    is_on = text_in(form, "forum") == "true"
    await with_write_lock(request, set_on_a_forum, campaign, is_on=is_on)
    return leave_for(request, home(campaign) + "/forum" * is_on)


ROUTES = (more, choose_forum)
