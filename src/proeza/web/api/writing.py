"""The API's routes that write to a campaign's log, most made from their declarations."""

from collections.abc import Callable, Iterable
from typing import Annotated, TypedDict

import msgspec
from litestar import post
from litestar.handlers import HTTPRouteHandler
from msgspec import Meta
from msgspec.structs import asdict

from proeza.campaign.calls.throw import MakeThrow
from proeza.campaign.commands import COMMANDS
from proeza.campaign.context import AnyCommand, Command
from proeza.campaign.settings.commands import SetGame
from proeza.campaign.views.models import Written
from proeza.rules.campaign_options import throw_fields
from proeza.rules.game import Game
from proeza.rules.perform import roll_option_fields
from proeza.rules.throw import AnyThrow
from proeza.service.campaign import Campaign
from proeza.service.throws import OddsQuery, odds_query
from proeza.terms.campaign_kinds import Several
from proeza.terms.fields import Field, Term, Terms, given, json_of, schema
from proeza.terms.kinds import NAME, Flag
from proeza.text import Catalogue
from proeza.web.api.openapi import TABLE, TEXT, Json, in_header, in_query, operation
from proeza.web.api.requests import (
    CAMPAIGN,
    KEY,
    WITH_A_GAME,
    ApiEntry,
    as_holder,
    as_narrator,
    as_writer,
    entry_data,
    idempotency_key,
    json_object,
    query,
    reply,
)
from proeza.web.api.throws import ThrowReply, every_throw
from proeza.web.limits.compute import compute_pool
from proeza.web.limits.write_locks import with_write_lock
from proeza.web.visitors import Request, Response, language

_ = Catalogue(__name__)

_ANY = "{throw:str}"
_IDEMPOTENCY = in_header(
    "Idempotency-Key",
    "Any text that is new for each action. The same request with the same key is done only once.",
    TEXT | {"pattern": KEY},
)


def routes(games: Iterable[Game]) -> list[HTTPRouteHandler]:
    throws = every_throw(games)
    return [
        *map(_throw, throws),
        *map(_odds, throws),
        _any_throw(),
        _any_odds,
        *map(_command, COMMANDS.values()),
        import_characters,
        import_map,
    ]


class WrittenReply(TypedDict):
    entries: list[ApiEntry]
    notices: list[str]
    repeated: Annotated[bool, Meta(description="The key had been used, and nothing was done.")]


def _written(request: Request, written: Written) -> Response:
    entries = [entry_data(request, entry) for entry in written.entries]
    notices = [notice.text(language(request)) for notice in written.notices]
    return reply(json_of(WrittenReply, written, entries=entries, notices=notices))


def _writing(
    path: str,
    summary: str,
    body: Json,
    command: Callable[[Request, Json], AnyCommand],
    *,
    for_players: bool,
    opt: Json | None = None,
) -> HTTPRouteHandler:
    described = operation(
        path.replace(_ANY, "any").replace("/", "."),
        summary,
        body=body,
        reply=WrittenReply,
        parameters=[_IDEMPOTENCY],
        bearer=True,
    )

    @post(f"{CAMPAIGN}/{path}", status_code=200, opt={"openapi": described, **(opt or {})})
    async def write(request: Request) -> Response:
        # Sorted, since a retry is the same request in whatever order its keys come.
        options, key = dict(sorted((await json_object(request)).items())), idempotency_key(request)

        def work(campaign: Campaign) -> Response:
            if not for_players:  # said before any complaint about the terms
                campaign.viewer.check_narrates()
            return _written(request, campaign.run(command(request, options), key=key))

        return await as_writer(request, work)

    return write


def _throw(throw: type[AnyThrow]) -> HTTPRouteHandler:
    name, body = throw.info.name, schema(throw_fields(throw))
    return _writing(
        f"throws/{name}",
        throw.info.summary.text(),
        body,
        lambda _request, options: MakeThrow(name, options),
        for_players=True,
    )


def _any_throw() -> HTTPRouteHandler:
    return _writing(
        f"throws/{_ANY}",
        "A throw of a game from a file. The campaign's `game` route gives the schema of its body.",
        TABLE,
        lambda request, options: MakeThrow(request.path_params["throw"], options),
        for_players=True,
    )


def _command(kind: type[Command]) -> HTTPRouteHandler:
    return _writing(
        f"commands/{kind.verb}",
        kind.summary.text(),
        schema(kind.fields()),
        lambda _request, options: kind.read(options),
        for_players=kind.for_players,
        opt={"upload": True, "most_bytes": WITH_A_GAME} if kind is SetGame else None,
    )


def _odds_fields(throw: type[AnyThrow]) -> list[Field]:
    fields = [field for field in throw_fields(throw) if field.key != "dice"]
    return fields + [field for field in roll_option_fields(throw) if field.key == "attempts"]


def _odds_operation(name: str, body: Json) -> Json:
    summary = "The odds of each throw that these options would make. Nothing is recorded."
    reply = list[ThrowReply]
    return {"openapi": operation(f"odds.{name}", summary, body=body, reply=reply, bearer=True)}


async def _odds_reply(request: Request, name: str) -> Response:
    body = await json_object(request)

    def ask(campaign: Campaign) -> OddsQuery:
        return odds_query(campaign, name, given(body, _odds_fields(campaign.throw_named(name))))

    asked = await as_holder(request, ask)

    def work(budget: int) -> bytes:
        return msgspec.json.encode([each.data() for each in asked.solve(budget)])

    return reply(await compute_pool(request).run(work))


def _odds(throw: type[AnyThrow]) -> HTTPRouteHandler:
    name = throw.info.name
    described = _odds_operation(name, schema(_odds_fields(throw)))

    @post(f"{CAMPAIGN}/odds/{name}", status_code=200, opt=described)
    async def odds(request: Request) -> Response:
        return await _odds_reply(request, name)

    return odds


@post(f"{CAMPAIGN}/odds/{_ANY}", status_code=200, opt=_odds_operation("any", TABLE))
async def _any_odds(request: Request) -> Response:
    return await _odds_reply(request, request.path_params["throw"])


class _Table(Terms, frozen=True, kw_only=True):
    worksheet: Annotated[
        str | None, Term(NAME, _("Worksheet"), _("Which one, if the file has several."))
    ] = None


class _Sheets(_Table, frozen=True, kw_only=True):
    confirm: Annotated[
        bool, Term(Flag(), _("Confirm"), _("Accept a value that looks like a placeholder."))
    ] = False
    keep: Annotated[
        tuple[str, ...],
        Term(
            Several(),
            _("Keep"),
            _("A value that both sides changed, and that stays as it is here."),
        ),
    ] = ()
    take: Annotated[
        tuple[str, ...], Term(Several(), _("Take"), _("One that becomes as in the file, or all."))
    ] = ()


class _Map(_Table, frozen=True, kw_only=True):
    map: Annotated[str, Term(NAME, _("Map"), _("The map's name."))]


Import = Callable[[Campaign, Request, bytes], Written]


def _importing(what: str, takes: type[Terms]) -> Callable[[Import], HTTPRouteHandler]:
    described = operation(
        f"imports.{what}",
        f"Add or update the {what} from the CSV, TSV, XLSX or ODS file that is the body.",
        body=TEXT | {"format": "binary"},
        takes="application/octet-stream",
        reply=WrittenReply,
        parameters=in_query(takes.fields()),
        bearer=True,
    )

    def route(read: Import) -> HTTPRouteHandler:
        opt = {"openapi": described, "upload": True}

        @post(f"{CAMPAIGN}/imports/{what}", status_code=200, opt=opt)
        async def upload(request: Request) -> Response:
            campaign = await as_narrator(request)
            data = await request.body()
            return await with_write_lock(
                request, lambda: _written(request, read(campaign, request, data))
            )

        return upload

    return route


@_importing("characters", _Sheets)
def import_characters(campaign: Campaign, request: Request, data: bytes) -> Written:
    sheets = query(request, _Sheets)
    return campaign.import_characters(data, **asdict(sheets))


@_importing("map", _Map)
def import_map(campaign: Campaign, request: Request, data: bytes) -> Written:
    wanted = query(request, _Map)
    return campaign.import_map(wanted.map, data, worksheet=wanted.worksheet)
