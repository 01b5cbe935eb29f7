"""The part of the JSON API that needs no campaign."""

from collections.abc import Iterable
from typing import Any

import litestar
import msgspec
from litestar import get, post
from litestar.handlers import HTTPRouteHandler

from proeza.kernel.free_roll import FreeRoll
from proeza.kernel.game import Game
from proeza.kernel.request import perform, request_fields
from proeza.kernel.terms import schema
from proeza.kernel.throw import Throw
from proeza.text import Catalogue, ProezaError
from proeza.web.openapi import Json, operation
from proeza.web.visitors import Request, Response
from proeza.web.workshop import workshop_of

_ = Catalogue(__name__)

_ANSWER = {
    "type": "object",
    "required": ["throw", "terms"],
    "properties": {
        "throw": {"type": "string"},
        "terms": {"type": "object"},
        "faces": {"type": "array", "items": {"type": "integer"}},
        "outcome": {"type": "string"},
        "odds": {"type": "object", "additionalProperties": {"type": "string"}},
        "mean": {"type": "string"},
    },
}


async def json_object(request: Request) -> Json:
    """The request's body, which must be a JSON object or nothing."""
    body = (await request.body()).removeprefix(b"\xef\xbb\xbf")
    try:
        return msgspec.json.decode(body.strip() or b"{}", type=Json)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise ProezaError("usage", _("The body must be a JSON object, in UTF-8.")) from None


@get(
    "/healthz", opt={"openapi": operation("health", "Whether it is up.", reply={"type": "object"})}
)
async def health() -> Json:
    return {"status": "ok"}


def throw_routes(games: Iterable[Game]) -> list[HTTPRouteHandler]:
    """A route for each throw, so that each has its own schema."""
    return [_route(FreeRoll), *(_route(throw) for game in games for throw in game.throws)]


def _route(throw: type[Throw[Any, Any]]) -> HTTPRouteHandler:
    info = throw.info
    body = schema(request_fields(throw))
    described = operation(info.name, info.summary.text(), body=body, reply=_ANSWER)

    @post(f"/api/v1/throws/{info.name}", status_code=200, opt={"openapi": described})
    async def make(request: Request) -> Response:
        options = await json_object(request)
        answer = await workshop_of(request).run(
            lambda budget: msgspec.json.encode(perform(throw, options, budget=budget).data())
        )
        return litestar.Response(answer, media_type="application/json")

    return make
