"""Advice from a campaign's sheets and house rules, and the characters' luck."""

from contextlib import suppress
from typing import Any
from urllib.parse import urlencode

from litestar import get, post

from proeza.campaign.ruling import AnyThrow
from proeza.campaign.staging import CALL, CHARACTERS, advice_fields, order_fields
from proeza.kernel.report import Report
from proeza.service import advice as service
from proeza.service.campaign import Campaign
from proeza.text import ProezaError
from proeza.web.campaign.casting import Casting
from proeza.web.campaign.shell import campaign_page, home, visited
from proeza.web.forms import Form, controls, submitted, text_in
from proeza.web.hosting import in_thread
from proeza.web.questions import (
    Answer,
    AnyAdvice,
    answered,
    asked_of,
    difficulty_found,
    download,
    named,
    own_controls,
    questions,
)
from proeza.web.visitors import Request, Response
from proeza.web.workshop import workshop_of

#: Fewer than the command line reads, since others wait for the same thread.
LUCK_THROWS = 2000


@get("/c/{uid:str}/advice")
async def blank(request: Request) -> Response:
    return await _page(request, await visited(request), request.query_params)


@post("/c/{uid:str}/advice", status_code=200)
async def filled(request: Request) -> Response:
    """A narrator's terms may be secret, so they stay out of the address."""
    return await _page(request, await visited(request), await request.form())


async def _page(request: Request, campaign: Campaign, form: Form) -> Response:
    kinds = questions(campaign.game)
    kind = named(kinds, request.query_params.get("question", ""))
    overview = await in_thread(campaign.overview)
    casting = Casting(overview, kind.question.throws, form, several=False)
    asked = {field.key for field in advice_fields(kind)}
    call = request.query_params.get(CALL.key) if CALL.key in asked else None
    options = submitted(kind.fields(), form)
    if call:
        options[CALL.key] = call
    else:
        options |= {k: v for k, v in casting.options.items() if k in asked - {CALL.key}}
    answer = await answered(request, lambda b: _answer(campaign, kind, casting.kind, options, b))
    if "format" in request.query_params:
        return download(request, answer)
    chosen = {"question": kind.question.name} | ({CALL.key: call} if call else {})
    action = f"{home(campaign)}/advice?{urlencode(chosen)}"
    terms = [f for f in asked_of(kind, casting.kind) if f != casting.opposing]
    drawn = controls(terms, casting.options, overview.rules)
    found = difficulty_found(kind, casting.kind) if campaign.viewer.narrates else None
    return campaign_page(
        request,
        campaign,
        "campaign/advice.html",
        kinds=kinds,
        question=kind.question,
        casting=casting,
        controls=[control for control in drawn if control.widget != "rows"],
        own=own_controls(kind, options),
        answer=answer,
        call=call,
        action=action,
        address=f"{action}&{urlencode(options, doseq=True)}",
        found=found,
        carried=_carried(form, casting.kind, asked | {found}) if found else [],
    )


def _answer(
    campaign: Campaign, kind: AnyAdvice, throw: type[AnyThrow], options: dict[str, Any], budget: int
) -> Answer:
    counsel = service.advise(campaign, kind, options, budget, meant=throw)
    if not campaign.viewer.narrates:
        return Answer(counsel, post=counsel.report())
    with suppress(ProezaError):  # it names a sheet that the players do not have
        public = service.advise(campaign.as_player(), kind, options, budget, meant=throw)
        if public.data() == counsel.data():
            return Answer(counsel, post=public.report())
    return Answer(counsel)


def _carried(form: Form, throw: type[AnyThrow], asked: set[str]) -> list[tuple[str, str]]:
    """What the calling form held that the question does not ask, to take back there."""
    keys = ["secrecy", *(field.key for field in order_fields(throw) if field.key not in asked)]
    return [(key, text) for key in keys if (text := text_in(form, key))]


@get("/c/{uid:str}/luck")
async def luck(request: Request) -> Response:
    campaign, name = await visited(request), request.query_params.get(CHARACTERS.key) or None
    characters = await in_thread(campaign.as_player().characters)
    found = await workshop_of(request).run_long(lambda: service.luck(campaign, name, LUCK_THROWS))
    report = found.report()
    return campaign_page(
        request,
        campaign,
        "campaign/luck.html",
        kinds=questions(campaign.game),
        characters=characters,
        chosen=name,
        report=report,
        words=Report(None, report.blocks),
    )


ROUTES = (blank, filled, luck)
