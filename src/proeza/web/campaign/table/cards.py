"""What lies behind the table's cards: their details, voiding one, and the earlier ones."""

from litestar import get, post

from proeza.campaign.calls.summary import summary
from proeza.campaign.commands import COMMANDS
from proeza.campaign.missions.choosing import has_ended
from proeza.campaign.views.call_models import CallView
from proeza.campaign.views.cards import PAGE
from proeza.render.chat import chat_message
from proeza.reports.gist import Gist
from proeza.rules.game import Game
from proeza.service.throws import call_to_post
from proeza.terms.campaign_kinds import ENTRY
from proeza.text import Catalogue, Language, ProezaError
from proeza.web.campaign.layout import (
    authenticate,
    authenticate_narrator,
    campaign_page,
    done,
    home,
    number_in,
    submit,
)
from proeza.web.campaign.table.parts import parts_values
from proeza.web.forms import text_in
from proeza.web.hosting import in_thread
from proeza.web.visitors import Request, Response, language, leave_for

_ = Catalogue(__name__)

_REASONS = {"die": _("Wrong die"), "terms": _("Wrong terms"), "all": _("A wrong tap")}
_WAITING = 20


@get("/c/{uid:str}/cards/{call:int}")
async def details(request: Request) -> Response:
    """A throw's arithmetic, its receipt, and all else that can be done with it."""
    campaign = await authenticate(request)

    def read() -> Response:
        call = campaign.call(request.path_params["call"])
        cards = campaign.cards_of([call.number])
        post = call_to_post(campaign, call.number)
        public = campaign.as_player().call(call.number)
        values = parts_values(campaign.viewer, cards, campaign.overview(most_calls=0), ())
        return campaign_page(
            request,
            campaign,
            "table/details.html" if "details" in request.query_params else "table/card.html",
            **values | {"is_alone": True},
            card=next(card for card in cards.throws if card.call.number == call.number),
            post=post,
            message=_for_a_chat(public, campaign.game, post.receipt, language(request)),
        )

    return await in_thread(read)


def _for_a_chat(call: CallView, game: Game, receipt: str, tongue: Language) -> str:
    told, proof = summary(call, game), _("Receipt {receipt}", receipt=receipt)
    if call.status == "void":
        return chat_message(told.title, Gist(), _("Voided"), tongue, proof)
    return chat_message(told.title, told.gist, told.amount or told.standing, tongue, proof)


@post("/c/{uid:str}/again", status_code=200)
async def again(request: Request) -> Response:
    """A wrong die leaves its call waiting. Else the whole throw goes, and the composer gets it."""
    campaign, form = await authenticate_narrator(request), await request.form()
    wrong, _colon, answer = text_in(form, "wrong").partition(":")
    if wrong not in _REASONS:
        raise ProezaError("usage", _("Say what was wrong."))
    call = await in_thread(campaign.call, ENTRY.read(text_in(form, "call")))
    voided = ENTRY.read(answer) if answer else call.number
    if (await in_thread(campaign.call, voided)).number != call.number:
        raise ProezaError("usage", _("Say what was wrong."))
    if wrong != "all" and any(m.ended and m.name == call.mission for m in request.state.missions):
        raise has_ended(call.mission)  # or it would be voided, and its correction refused
    reason = text_in(form, "reason") or _REASONS[wrong].text(language(request))
    void = COMMANDS["void"].read({"entry": voided, "reason": reason})
    recorded = await submit(request, campaign, form, void)
    if wrong == "all" or voided != call.number:
        return done(request, campaign, recorded)
    if any(card.is_search for card in (await in_thread(campaign.cards_of, [call.number])).throws):
        return leave_for(request, f"{home(campaign)}/maps")  # or it would lose its place
    same_faces = "&faces=1" if wrong == "terms" else ""
    return leave_for(request, f"{home(campaign)}?redo={call.number}{same_faces}")


@get("/c/{uid:str}/history")
async def history(request: Request) -> Response:
    """Earlier cards, or those of one character or session."""
    campaign = await authenticate(request)
    character = request.query_params.get("character") or None
    session, before = number_in(request, "session"), number_in(request, "before")

    def read() -> Response:
        whose = campaign.narrowed_to(None) if character else campaign  # in any of their missions
        entries = whose.log(character=character, session=session, before=before, limit=PAGE + 1)
        numbers = [entry.number for entry in entries[-PAGE:]]
        filters = {"character": character or "", "session": session or ""}
        overview = campaign.overview(most_calls=0)
        values = parts_values(campaign.viewer, campaign.cards_of(numbers), overview, ())
        onward = filters | {"before": numbers[0]} if len(entries) > PAGE else None
        values |= {"filters": filters, "onward": onward}
        return campaign_page(request, campaign, "table/history.html", **values)

    return await in_thread(read)


@get("/c/{uid:str}/waiting")
async def waiting(request: Request) -> Response:
    """Every call and proposal that waits, a page at a time."""
    campaign, skip = await authenticate(request), number_in(request, "skip") or 0

    def read() -> Response:
        overview = campaign.overview(most_calls=_WAITING, skip_calls=skip)
        cards = campaign.cards_of([call.number for call in overview.calls])
        values = parts_values(
            campaign.viewer, cards, overview, overview.proposals[skip:][:_WAITING]
        )
        has_more = max(overview.open_calls, len(overview.proposals)) > skip + _WAITING
        values["filters"] = None
        onward = {"skip": skip + _WAITING} if has_more else None
        return campaign_page(request, campaign, "table/history.html", onward=onward, **values)

    return await in_thread(read)


ROUTES = (details, again, history, waiting)
