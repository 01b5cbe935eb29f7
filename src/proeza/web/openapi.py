"""The API's description, gathered from what each route says of itself."""

from collections.abc import Sequence
from importlib.metadata import version
from typing import Any, get_args

from litestar import get

from proeza.text import LANGUAGES, ErrorCode
from proeza.web.settings import settings_of
from proeza.web.visitors import Request

Json = dict[str, Any]

_ERROR = {
    "type": "object",
    "required": ["error"],
    "properties": {
        "error": {
            "type": "object",
            "required": ["code", "message"],
            "properties": {
                "code": {"enum": list(get_args(ErrorCode))},
                "message": {"type": "string"},
                "field": {"type": "string"},
                "position": {"type": "integer"},
            },
        }
    },
}
_LANGUAGE = {
    "name": "lang",
    "in": "query",
    "description": "The language of messages. Without it, Accept-Language decides.",
    "schema": {"type": "string", "enum": list(LANGUAGES)},
}


def operation(
    name: str,
    summary: str,
    *,
    reply: Json,
    body: Json | None = None,
    status: int = 200,
    parameters: Sequence[Json] = (),
    bearer: bool = False,
) -> Json:
    """An operation with these JSON Schemas, for a handler's `opt={"openapi": operation(…)}`."""
    refusal = _content({"$ref": "#/components/schemas/Error"})
    described: Json = {
        "operationId": name,
        "summary": summary,
        "parameters": [*parameters, _LANGUAGE],
        "responses": {
            str(status): {"description": "Done.", **_content(reply)},
            "4XX": {"description": "Refused, with the reason.", **refusal},
        },
    }
    if body is not None:
        described["requestBody"] = {"required": True, **_content(body)}
    if bearer:
        described["security"] = [{"bearer": []}]
    return described


def _content(schema: Json) -> Json:
    return {"content": {"application/json": {"schema": schema}}}


@get("/openapi.json")
async def document(request: Request) -> Json:
    paths: dict[str, Json] = {}
    for route in request.app.routes:
        in_path = [
            {
                "name": name,
                "in": "path",
                "required": True,
                "schema": {"type": "integer" if parameter.type is int else "string"},
            }
            for name, parameter in route.path_parameters.items()
        ]
        for handler in getattr(route, "route_handlers", ()):
            if described := handler.opt.get("openapi"):
                whole = described | {"parameters": in_path + described["parameters"]}
                methods = {method.lower(): whole for method in handler.http_methods}
                paths.setdefault(route.path_format, {}).update(methods)
    return {
        "openapi": "3.1.0",
        "info": {"title": "Proeza", "version": version("proeza")},
        "servers": [{"url": settings_of(request).public_url or "/"}],
        "paths": paths,
        "components": {
            "schemas": {"Error": _ERROR},
            "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}},
        },
    }
