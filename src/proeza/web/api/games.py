"""The API's routes that describe games, and play any that has no routes of its own."""

from collections.abc import Callable, Iterable
from typing import Annotated, Any

from litestar import get, post
from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import replace

from proeza.campaign.definitions import game_from
from proeza.catalog import ready_titles
from proeza.rules.campaign_options import throw_fields
from proeza.rules.game import Game
from proeza.rules.perform import request_fields
from proeza.rules.throw import AnyThrow
from proeza.service.campaign import Campaign
from proeza.terms.campaign_kinds import ENTRY, Assignments, Pasted
from proeza.terms.fields import Field, Term, Terms, schema
from proeza.terms.kinds import NAME
from proeza.text import Catalogue, Language
from proeza.web.api.openapi import TABLE, Json, in_query, operation
from proeza.web.api.requests import CAMPAIGN, WITH_A_GAME, as_holder, json_object, query, reply
from proeza.web.api.throws import ThrowReply, performed
from proeza.web.games import keyed, loaded
from proeza.web.hosting import in_thread
from proeza.web.replies.failures import named_by_address
from proeza.web.settings import settings_of
from proeza.web.visitors import Request, Response, language

_ = Catalogue(__name__)


class _Play(Terms, frozen=True, kw_only=True):
    definition: Annotated[str, Term(Pasted(), _("Game"), _("The text of the game's file."))]
    throw: Annotated[str, Term(NAME, _("Throw"), _("One of that game's throws."))]
    given: Annotated[
        dict[str, Any] | None,
        Term(Assignments(), _("Options"), _("The throw's terms and options."), key="options"),
    ] = None


class _Version(Terms, frozen=True, kw_only=True):
    version: Annotated[
        int | None, Term(ENTRY, _("Version"), _("The entry that holds an earlier version."))
    ] = None


class ListedGame(Struct):
    key: str
    name: str


class ThrowDescription(Struct):
    name: str
    title: str
    outcomes: dict[str, str]
    options: Annotated[Json, Meta(description="The JSON Schema of the throw's body.")]


class GameReply(ListedGame):
    definition: Annotated[str | None, Meta(description="Its file. A built-in game has none.")]
    throws: list[ThrowDescription]
    version: Annotated[int, Meta(description="The campaign's entry that holds it.")] | UnsetType = (
        UNSET
    )


def _described(
    game: Game, fields: Callable[[type[AnyThrow]], Iterable[Field]], tongue: Language
) -> GameReply:
    throws = [
        ThrowDescription(
            throw.info.name,
            throw.info.title.text(tongue),
            {key: each.label.text(tongue) for key, each in throw.info.outcomes.items()},
            schema(fields(throw)),
        )
        for throw in game.throws
    ]
    return GameReply(game.key, game.title.text(tongue), game.definition, throws)


def _throw_of(game: Game, name: str) -> type[AnyThrow]:
    with named_by_address():
        return game.throw_named(name)


_LIST = operation("games", "The built-in and ready games.", reply=list[ListedGame])


@get("/api/v1/games", opt={"openapi": _LIST})
async def listing(request: Request) -> Response:
    titles = {game.key: game.title for game in settings_of(request).games}
    titles |= await in_thread(ready_titles)
    tongue = language(request)
    return reply([ListedGame(key, title.text(tongue)) for key, title in titles.items()])


_ONE = operation("game", "A game's throws, and its file if it has one.", reply=GameReply)


@get("/api/v1/games/{game:str}", opt={"openapi": _ONE})
async def one(request: Request) -> Response:
    game = await keyed(request, request.path_params["game"])
    return reply(_described(game, request_fields, language(request)))


_READY = operation(
    "throw",
    "A ready game's throw, named as `KEY.THROW`. The game's route gives the schema of its body.",
    body=TABLE,
    reply=ThrowReply,
)


@post("/api/v1/throws/{throw:str}", status_code=200, opt={"openapi": _READY})
async def ready_throw(request: Request) -> Response:
    name = request.path_params["throw"]
    throw = _throw_of(await keyed(request, name.partition(".")[0]), name)
    return await performed(request, throw, await json_object(request))


_PLAY = operation(
    "play",
    "A throw of a game that is sent as the text of its file. Nothing is kept.",
    body=schema(_Play.fields()),
    reply=ThrowReply,
)


@post(
    "/api/v1/play",
    status_code=200,
    opt={"openapi": _PLAY, "upload": True, "most_bytes": WITH_A_GAME},
)
async def play(request: Request) -> Response:
    wanted = _Play.read(await json_object(request))
    throw = _throw_of(await loaded(request, wanted.definition), wanted.throw)
    return await performed(request, throw, wanted.given or {})


_OWN = operation(
    "campaign.game",
    "The campaign's game: its throws with their options here, and its file if it has one.",
    reply=GameReply,
    parameters=in_query(_Version.fields()),
    bearer=True,
)


@get(CAMPAIGN + "/game", opt={"openapi": _OWN})
async def of_campaign(request: Request) -> Response:
    def read(campaign: Campaign) -> GameReply:
        wanted = query(request, _Version).version
        if not (wanted or campaign.game.definition):
            return _described(campaign.game, throw_fields, language(request))
        version, text = campaign.definition(wanted)
        return replace(
            _described(game_from(text), throw_fields, language(request)), version=version
        )

    return reply(await as_holder(request, read))


ROUTES = (listing, one, ready_throw, play)
