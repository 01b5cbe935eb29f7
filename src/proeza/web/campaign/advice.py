"""Advice from a campaign's sheets and house rules, and the characters' luck."""

from contextlib import suppress
from typing import Any
from urllib.parse import urlencode

from litestar import get, post

from proeza.reports.report import Report
from proeza.rules.campaign_options import CALL, CHARACTERS, advice_fields
from proeza.rules.throw import AnyThrow
from proeza.service import advice as service
from proeza.service.campaign import Campaign
from proeza.text import ProezaError
from proeza.web.campaign.composer.choices import ComposerScope
from proeza.web.campaign.composer.prompts import Prompts
from proeza.web.campaign.composer.taps import read_composer
from proeza.web.campaign.layout import authenticate, campaign_page, home
from proeza.web.forms import Form, query_string, submitted
from proeza.web.hosting import in_thread
from proeza.web.limits.compute import compute_pool
from proeza.web.questions import (
    AdviceReply,
    AnyAdvice,
    answered,
    difficulty_found,
    download,
    named,
    own_controls,
    questions,
)
from proeza.web.visitors import Request, Response, url_for

#: Fewer than the command line reads, since others wait for the same thread.
LUCK_THROWS = 2000
_THROW = "throw."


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
    asked = {field.key for field in advice_fields(kind)}
    playing = [character for character in overview.characters if not character.retired]
    scope = ComposerScope(
        throws=kind.question.throws,
        cast=playing if CHARACTERS.key in asked else [],
        one_actor=all(throw.info.seating != "group" for throw in kind.question.throws),
        allows=lambda field: field.key in asked,
        prefix=_THROW,
    )
    composer = read_composer(campaign, overview, scope, form).composer
    call = request.query_params.get(CALL.key) if CALL.key in asked else None
    options = submitted(kind.fields(), form)
    if call:
        options[CALL.key] = call
    else:  # a heat map's address, which its downloads use, holds the terms themselves
        options |= submitted(kind.asked(), form) if kind.question.is_heat_map else {}
        options |= {key: value for key, value in composer.options().items() if key in asked}
    meant = composer.kind or kind.question.throws[0]
    answer = await answered(request, lambda b: _answer(campaign, kind, meant, options, b))
    if "format" in request.query_params:
        return download(request, answer)
    chosen = {"question": kind.question.name} | ({CALL.key: call} if call else {})
    action = url_for(request, f"{home(campaign)}/advice?{urlencode(chosen)}")
    lacks_own = answer.error and any(answer.error.field == f.key for f in kind.fields())
    found = difficulty_found(kind, meant) if campaign.viewer.narrates else None
    advised = answer.advice_result.facts.get(found) if found and answer.advice_result else None
    to_use = [*composer.pairs, ("throw", meant.info.name), (found, advised)] if advised else ()
    return campaign_page(
        request,
        campaign,
        "campaign/advice.html",
        to_use=to_use,
        kinds=kinds,
        question=kind.question,
        prompts=Prompts(composer, None if lacks_own else answer.error),
        own=own_controls(kind, options),
        answer=answer,
        call=call,
        action=action,
        address=f"{action}&{query_string(options)}",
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
