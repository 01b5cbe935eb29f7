"""The API's description, gathered from what each route says of itself."""

from collections.abc import Iterable, Sequence
from importlib.metadata import version
from typing import Any, NotRequired, TypeAlias, TypedDict

import msgspec
from litestar import get

from proeza.terms.fields import Field
from proeza.text import LANGUAGES, ErrorCode
from proeza.web.settings import settings_of
from proeza.web.visitors import Request

Json: TypeAlias = dict[str, Any]

JSON = "application/json"
TEXT: Json = {"type": "string"}
TABLE: Json = {"type": "object"}

_LANGUAGE = {
    "name": "lang",
    "in": "query",
    "description": "The language of messages. Without it, Accept-Language decides.",
    "schema": {"type": "string", "enum": list(LANGUAGES)},
}


class Refusal(TypedDict):
    code: ErrorCode
    message: str
    field: NotRequired[str]
    position: NotRequired[int]
    suggestion: NotRequired[str]
    suggestions: NotRequired[list[str]]


class ErrorReply(TypedDict):
    error: Refusal


def operation(
    name: str,
    summary: str,
    *,
    reply: object,
    body: Json | None = None,
    status: int = 200,
    parameters: Sequence[Json] = (),
    bearer: bool = False,
    takes: str = JSON,
    gives: str = JSON,
) -> Json:
    """For a handler's `opt={"openapi": operation(…)}`. `reply` is a type, and `body` a schema."""
    described: Json = {
        "operationId": name,
        "summary": summary,
        "parameters": [*parameters, _LANGUAGE],
        "responses": {
            str(status): {"description": "Done.", **(_content(reply, gives) if reply else {})},
            "4XX": {"description": "Refused, with the reason.", **_content(ErrorReply, JSON)},
        },
    }
    if body is not None:
        described["requestBody"] = {"required": True, **_content(body, takes)}
    if bearer:
        described["security"] = [{"bearer": []}]
    return described


def in_query(fields: Iterable[Field]) -> list[Json]:
    return [
        {
            "name": field.key,
            "in": "query",
            "required": field.required,
            "description": field.term.help.text(),
            "schema": field.term.kind.schema(),
        }
        for field in fields
    ]


def in_header(name: str, description: str, schema: Json) -> Json:
    return {"name": name, "in": "header", "description": description, "schema": schema}


def _content(schema: object, media_type: str) -> Json:
    return {"content": {media_type: {"schema": schema}}}


def _with_schemas(paths: Json) -> tuple[Json, Json]:
    """The paths with a schema in place of each reply's type, and the schemas that those name."""
    components: Json = {}

    def schema_of(reply: object) -> Json:
        (own,), named = msgspec.json.schema_components(
            [reply], ref_template="#/components/schemas/{name}"
        )
        components.update(named)
        return own

    paths = msgspec.to_builtins(paths, enc_hook=schema_of)
    for schema in components.values():  # a reply has every field, with a default or not
        schema["required"] += [k for k, field in schema["properties"].items() if "default" in field]
    if entry := components.get("ApiEntry"):  # one about a single call has that call's keys
        entry["properties"] |= components["CallReply"]["properties"]
    return paths, components


@get("/openapi.json")
async def document(request: Request) -> Json:
    settings = settings_of(request)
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
    paths, schemas = _with_schemas(paths)
    return {
        "openapi": "3.1.0",
        "info": {"title": "Proeza", "version": version("proeza")},
        "servers": [{"url": settings.public_url or settings.base_path or "/"}],
        "paths": paths,
        "components": {
            "schemas": schemas,
            "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}},
        },
    }
