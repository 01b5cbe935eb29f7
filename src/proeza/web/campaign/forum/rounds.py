"""A round from a sheet of actions, settled in a campaign."""

from litestar import get, post

from proeza.campaign.calls.rounds import SettleRound
from proeza.service.forum import for_posting
from proeza.service.idempotency import digest
from proeza.web.campaign.layout import authenticate_narrator, campaign_page
from proeza.web.limits.compute import compute_pool
from proeza.web.replies.failures import CaughtRefusal
from proeza.web.replies.pages import posts
from proeza.web.settings import settings_of
from proeza.web.tools.rounds import RoundForm, unsettled
from proeza.web.visitors import Request, Response, language


@get("/c/{uid:str}/forum/round")
async def round_form(request: Request) -> Response:
    campaign = await authenticate_narrator(request)
    return campaign_page(request, campaign, "forum/round.html", **unsettled(RoundForm()))


@post("/c/{uid:str}/forum/round", status_code=200)
async def settle_round(request: Request) -> Response:
    campaign, sent = (
        await authenticate_narrator(request),
        await RoundForm.sent(await request.form()),
    )

    def work() -> Response:
        given = sent.with_file_as_cells()
        with CaughtRefusal() as caught:
            command = SettleRound(given.rows(), given.throw.strip(), given.ignored)
            # The round is its own key, so that Back, a reload or a second tab cannot repeat it.
            written = campaign.run(command, key=f"round:{given.draw}:{digest(command)}")
        shown = unsettled(given) | {"error": caught.error}
        if not caught.error:
            public = for_posting(campaign, written, settings_of(request).public_url)
            shown.update(
                reports=[entry.report() for entry in written.entries],
                posts=posts(public, language(request)),
                notices=written.notices,
                repeated=written.repeated,
            )
        return campaign_page(request, campaign, "forum/round.html", caught.status, **shown)

    return await compute_pool(request).run_long(work)


ROUTES = (round_form, settle_round)
