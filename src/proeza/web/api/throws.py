"""The part of the JSON API that needs no campaign."""

from collections.abc import Iterable
from typing import Annotated, Any, NotRequired, TypedDict

import msgspec
from litestar import post
from litestar.handlers import HTTPRouteHandler
from msgspec import Meta

from proeza.rules.free_roll import FreeRoll
from proeza.rules.game import Game
from proeza.rules.perform import perform, request_fields
from proeza.rules.throw import AnyThrow
from proeza.terms.fields import schema
from proeza.web.api.openapi import Json, operation
from proeza.web.api.requests import json_object, reply
from proeza.web.limits.compute import compute_pool
from proeza.web.visitors import Request, Response


class ThrowReply(TypedDict):
    """A ruling or its odds, with the throw's own keys as on the command line."""

    throw: str
    terms: dict[str, Any]
    faces: NotRequired[list[int]]
    outcome: NotRequired[str]
    odds: NotRequired[Annotated[dict[str, str], Meta(description="Reduced fractions.")]]
    mean: NotRequired[str]


def every_throw(games: Iterable[Game]) -> list[type[AnyThrow]]:
    return [FreeRoll, *(throw for game in games for throw in game.throws)]


def routes(games: Iterable[Game]) -> list[HTTPRouteHandler]:
    """A route for each throw, so that each has its own schema."""
    return list(map(_route, every_throw(games)))


def _route(throw: type[AnyThrow]) -> HTTPRouteHandler:
    info = throw.info
    body = schema(request_fields(throw))
    described = operation(info.name, info.summary.text(), body=body, reply=ThrowReply)

    @post(f"/api/v1/throws/{info.name}", status_code=200, opt={"openapi": described})
    async def make(request: Request) -> Response:
        return await performed(request, throw, await json_object(request))

    return make


async def performed(request: Request, throw: type[AnyThrow], options: Json) -> Response:
    answer = await compute_pool(request).run(
        lambda budget: msgspec.json.encode(perform(throw, options, budget=budget).data())
    )
    return reply(answer)
