"""Each entry's permanent page."""

import json

from litestar import get

from proeza.campaign.calls.words import call_report
from proeza.campaign.scene.events import clock_words
from proeza.campaign.views.models import EntryView
from proeza.render.formats import formatted
from proeza.reports.report import Report
from proeza.service.campaign import Campaign
from proeza.text import plain
from proeza.web.hosting import in_thread, referee_of
from proeza.web.replies.pages import page
from proeza.web.settings import settings_of
from proeza.web.visitors import Request, Response, language

_LONGEST_PREVIEW = 300


@get("/e/{token:str}")
async def permanent(request: Request) -> Response:
    """One entry as the public has it, whoever asks. It leads to no other entry."""

    def read() -> tuple[Campaign, EntryView, str, list[Report]]:
        campaign, number = referee_of(request).page(request.path_params["token"])
        entry = campaign.entry(number)
        return campaign, entry, campaign.proof(number), _endings(campaign, entry)

    campaign, entry, proof, endings = await in_thread(read)
    tongue, public_url = language(request), settings_of(request).public_url
    summary = formatted(Report(None, entry.account.blocks), tongue, "text")
    response = page(
        request,
        "campaign/entry.html",
        name=campaign.name,
        entry=entry,
        clock=clock_words(entry.clock),
        endings=endings,
        public_url=public_url,
        heading=plain(entry.account.title or campaign.name, tongue),
        summary=" · ".join(summary.splitlines())[:_LONGEST_PREVIEW],
        proof=json.dumps(json.loads(proof), ensure_ascii=False, indent=1),
    )
    response.headers["x-robots-tag"] = "noindex, nofollow"
    return response


def _endings(public: Campaign, entry: EntryView) -> list[Report]:
    """The entry's calls as they stand, where an outcome was published or changed after it."""
    pairs = ((then, public.call(then.number)) for then in entry.calls)
    return [
        call_report(now, public.game)
        for then, now in pairs
        if now.outcome is not None
        and now.status != "void"
        and (now.outcome, now.remark, now.seats) != (then.outcome, then.remark, then.seats)
    ]


ROUTES = (permanent,)
