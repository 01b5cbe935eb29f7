"""Advice from a campaign's sheets and house rules, and the characters' luck."""

from contextlib import suppress
from typing import Any
from urllib.parse import urlencode

from litestar import get, post

from proeza.reports.report import Report
from proeza.rules.campaign_options import CALL, CHARACTERS, advice_fields, throw_fields
from proeza.rules.throw import AnyThrow
from proeza.service import advice as service
from proeza.service.campaign import Campaign
from proeza.text import ProezaError
from proeza.web.campaign.layout import authenticate, campaign_page, home
from proeza.web.campaign.throw_setup import ThrowSetup
from proeza.web.forms import Form, controls, query_string, submitted, text_in
from proeza.web.hosting import in_thread
from proeza.web.limits.compute import compute_pool
from proeza.web.questions import (
    AdviceReply,
    AnyAdvice,
    answered,
    asked_of,
    difficulty_found,
    download,
    named,
    own_controls,
    questions,
)
from proeza.web.visitors import Request, Response, url_for

#: Fewer than the command line reads, since others wait for the same thread.
LUCK_THROWS = 2000


@get("/c/{uid:str}/advice")
async def blank(request: Request) -> Response:
    return await _page(request, await authenticate(request), request.query_params)


@post("/c/{uid:str}/advice", status_code=200)
async def filled(request: Request) -> Response:
    """A narrator's terms may be secret, so they stay out of the address."""
    return await _page(request, await authenticate(request), await request.form())


async def _page(request: Request, campaign: Campaign, form: Form) -> Response:
    kinds = questions(campaign.game)
    kind = named(kinds, request.query_params.get("question", ""))
    overview = await in_thread(campaign.overview, most_calls=0)
    setup = ThrowSetup(overview, kind.question.throws, form, several=False)
    asked = {field.key for field in advice_fields(kind)}
    call = request.query_params.get(CALL.key) if CALL.key in asked else None
    options = submitted(kind.fields(), form)
    if call:
        options[CALL.key] = call
    else:
        options |= {k: v for k, v in setup.options.items() if k in asked - {CALL.key}}
    answer = await answered(request, lambda b: _answer(campaign, kind, setup.kind, options, b))
    if "format" in request.query_params:
        return download(request, answer)
    chosen = {"question": kind.question.name} | ({CALL.key: call} if call else {})
    action = url_for(request, f"{home(campaign)}/advice?{urlencode(chosen)}")
    terms = [f for f in asked_of(kind, setup.kind) if f != setup.opposing]
    drawn = controls(terms, setup.options, overview.rules)
    found = difficulty_found(kind, setup.kind) if campaign.viewer.narrates else None
    return campaign_page(
        request,
        campaign,
        "campaign/advice.html",
        kinds=kinds,
        question=kind.question,
        setup=setup,
        controls=[control for control in drawn if control.widget != "rows"],
        own=own_controls(kind, options),
        answer=answer,
        call=call,
        action=action,
        address=f"{action}&{query_string(options)}",
        found=found,
        carried=_carried(form, setup.kind, asked | {found}) if found else [],
    )


def _answer(
    campaign: Campaign, kind: AnyAdvice, throw: type[AnyThrow], options: dict[str, Any], budget: int
) -> AdviceReply:
    advice_result = service.advise(campaign, kind, options, budget, meant=throw)
    if not campaign.viewer.narrates:
        return AdviceReply(advice_result, post=advice_result.report())
    with suppress(ProezaError):  # it names a sheet that the players do not have
        public = service.advise(campaign.as_player(), kind, options, budget, meant=throw)
        if public.data() == advice_result.data():
            return AdviceReply(advice_result, post=public.report())
    return AdviceReply(advice_result)


def _carried(form: Form, throw: type[AnyThrow], asked: set[str]) -> list[tuple[str, str]]:
    """What the calling form held that the question does not ask, to take back there."""
    keys = ["secrecy", *(field.key for field in throw_fields(throw) if field.key not in asked)]
    return [(key, text) for key in keys if (text := text_in(form, key))]


@get("/c/{uid:str}/luck")
async def luck(request: Request) -> Response:
    campaign, name = await authenticate(request), request.query_params.get(CHARACTERS.key) or None
    characters = await in_thread(campaign.as_player().characters)
    found = await compute_pool(request).run_long(lambda: service.luck(campaign, name, LUCK_THROWS))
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
