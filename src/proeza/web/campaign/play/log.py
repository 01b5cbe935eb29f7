"""The log: its pages, and each entry's permanent page."""

import json
from collections.abc import Sequence

from litestar import get
from msgspec import Struct

from proeza.campaign.calls.words import call_report
from proeza.campaign.scene.events import clock_words
from proeza.campaign.views.call_models import CallView
from proeza.campaign.views.models import EntryView
from proeza.render.formats import formatted
from proeza.reports.report import Report
from proeza.service.campaign import Campaign
from proeza.text import plain
from proeza.web.campaign.layout import authenticate, campaign_page, number_in
from proeza.web.hosting import in_thread, referee_of
from proeza.web.replies.pages import page
from proeza.web.settings import settings_of
from proeza.web.visitors import Request, Response, language

PAGE = 20
_LONGEST_PREVIEW = 300


class Card(Struct, frozen=True):
    """An entry as its viewer has it, and as the public has it, which is the one to post."""

    entry: EntryView
    #: None in a live update, where what it takes to post the entry is fetched when it is wanted.
    public: EntryView | None
    #: For the narrator, the entry's call as it stands now, if something may still be done with it.
    call: CallView | None = None


def cards(campaign: Campaign, entries: Sequence[EntryView]) -> list[Card]:
    """The entries' cards, latest first."""
    if not campaign.viewer.narrates:
        return [Card(entry, entry) for entry in reversed(entries)]
    public = campaign.as_player()
    # Asking for a filtered page's span would fetch all that lies between its entries.
    run = entries and entries[-1].number - entries[0].number < len(entries)
    posts = public.log(after=entries[0].number - 1, limit=len(entries)) if run else []
    posts += (public.entry(entry.number) for entry in entries[len(posts) :])
    made = (Card(e, post, _open_call(campaign, e)) for e, post in zip(entries, posts, strict=True))
    return list(made)[::-1]


def live_cards(campaign: Campaign, entries: Sequence[EntryView]) -> list[Card]:
    narrates = campaign.viewer.narrates
    return [Card(e, None, _open_call(campaign, e) if narrates else None) for e in reversed(entries)]


def _open_call(campaign: Campaign, entry: EntryView) -> CallView | None:
    if len(entry.calls) != 1 or entry.void or (call := entry.calls[0]).status != "ruled":
        return None
    return campaign.call(call.number) if call.result and call.result.decisions() else call


@get("/c/{uid:str}/log")
async def log(request: Request) -> Response:
    campaign = await authenticate(request)
    character = request.query_params.get("character") or None
    session, before = number_in(request, "session"), number_in(request, "before")

    def read() -> Response:
        overview = campaign.overview(most_calls=0)
        entries = campaign.log(character=character, session=session, before=before, limit=PAGE + 1)
        return campaign_page(
            request,
            campaign,
            "campaign/log.html",
            overview=overview,
            cards=cards(campaign, entries[-PAGE:]),
            filters={"character": character or "", "session": session or ""},
            has_older=len(entries) > PAGE,
            before=before,
        )

    return await in_thread(read)


@get("/c/{uid:str}/log/{entry:int}")
async def tools(request: Request) -> Response:
    """What is under a card's "Copy and more"."""
    campaign, number = await authenticate(request), request.path_params["entry"]
    (card,) = await in_thread(lambda: cards(campaign, [campaign.entry(number)]))
    return campaign_page(request, campaign, "campaign/tools.html", card=card)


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


ROUTES = (log, tools, permanent)
