"""The pages that need no campaign: the home, the games, any game's throws, and free dice."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl

from litestar import get, post
from litestar.datastructures import MultiDict
from msgspec import Struct

from proeza.catalog import ready_summaries
from proeza.reports.report import Report
from proeza.rules.free_roll import FreeRoll
from proeza.rules.game import first_game
from proeza.rules.perform import RollOptions, perform, roll_option_fields
from proeza.rules.throw import AnyThrow, Odds
from proeza.terms.fields import Field
from proeza.text import Catalogue, Message, ProezaError, choose, percent
from proeza.web.forms import Form, controls, query_string, submitted
from proeza.web.games import AddressedGame, addressed_game
from proeza.web.limits.compute import compute_pool
from proeza.web.replies.failures import named_by_address, status_of
from proeza.web.replies.pages import page
from proeza.web.settings import settings_of
from proeza.web.tools.ruling import ruling_for
from proeza.web.visitors import (
    ADDRESS_HEADER,
    Request,
    Response,
    language,
    redirect,
    url_for,
    wants_fragment,
)

_ = Catalogue(__name__)

_FACES = tuple(field for field in RollOptions.fields() if field.key == "dice")


class _Odds(Struct, frozen=True):
    report: Report | None = None
    error: ProezaError | None = None
    success: Message | None = None
    #: How many tries that chance is for.
    attempts: int = 1


def _fields(throw: type[AnyThrow]) -> tuple[Field, ...]:
    """What the address holds: the terms, and the number of tries if a failure can be retried."""
    return throw.fields() + tuple(f for f in roll_option_fields(throw) if f.key == "attempts")


@get(["/", "/roll", "/dice"])
async def show(request: Request) -> Response:
    """The form, filled from the address, with its odds. With no throw in it, `/` is the home."""
    query = request.query_params
    if request.scope["path"] == "/" and not query.keys() - {"lang"}:
        return await _home(request)
    game, throw = await _chosen(request)
    if not submitted(_fields(throw) + _FACES, query):
        query = MultiDict(parse_qsl(query_string(throw.info.example)))
    return await _page(request, game, throw, query, rolling=False)


async def _home(request: Request) -> Response:
    """With no server, it shows at once, and its campaigns follow when their pack has loaded."""
    if settings_of(request).referee is None:
        return page(request, "home.html", own=None, others=(), owns=settings_of(request).standalone)
    from proeza.web.campaign.entrance import home_page

    return await home_page(request)


@post(["/", "/dice"], status_code=200)
async def submit(request: Request) -> Response:
    """Roll, or with `do=preview` only bring the odds and the address up to date."""
    game, throw = await _chosen(request)
    form = await request.form()
    rolling = form.get("do") not in ("preview", "odds")
    if rolling or wants_fragment(request):
        return await _page(request, game, throw, form, rolling=rolling)
    return redirect(request, _address(game, throw, submitted(_fields(throw), form)))


async def _chosen(request: Request) -> tuple[AddressedGame | None, type[AnyThrow]]:
    if request.scope["path"] == "/dice" or not settings_of(request).games:
        return None, FreeRoll
    name = request.query_params.get("throw", "")
    if request.scope["path"] == "/roll" and not (name or "game" in request.query_params):
        name = first_game(settings_of(request).games, language(request)).throws[0].info.name
    found = await addressed_game(request, name)
    with named_by_address():
        return found, choose(
            name or found.game.throws[0].info.name, found.game.by_name, _("a throw")
        )


def _address(game: AddressedGame | None, throw: type[AnyThrow], options: Mapping[str, Any]) -> str:
    query = {"throw": throw.info.name} if game else {}
    query |= {
        f.key: options[f.key] for f in _fields(throw) if options.get(f.key) not in (None, f.default)
    }
    return (
        f"/?{query_string(query | game.carried)}"
        if game
        else f"/dice?{query_string(query)}".rstrip("?")
    )


async def _page(
    request: Request,
    game: AddressedGame | None,
    throw: type[AnyThrow],
    form: Form,
    *,
    rolling: bool,
) -> Response:
    part, options = wants_fragment(request), submitted(_fields(throw) + _FACES, form)
    odds = _Odds()
    if not (rolling and part):
        odds = await _odds(request, throw, options | {"dice": None, "odds": True})
    ruling = await compute_pool(request).run(lambda _budget: ruling_for(throw, form, rolling))
    error = ruling.error or odds.error
    if error and error.code == "missing_term" and not rolling:
        error = None  # they have not got there yet
    drawn = controls(_fields(throw) + _FACES, options, throw.info.rules())
    response = page(
        request,
        "throw_update.html" if part else "throw.html" if game else "dice.html",
        status_of(ruling.error) if ruling.error and not part else 200,
        games=settings_of(request).games,
        game=game and game.game,
        addressed=game,
        info=throw.info,
        action=url_for(request, _address(game, throw, {})),
        controls=drawn[:-1],
        faces=drawn[-1],
        odds=odds,
        ruling=ruling,
        rolling=rolling,
        error=error,
    )
    if part:
        response.headers[ADDRESS_HEADER] = url_for(request, _address(game, throw, options))
    return response


async def _odds(request: Request, throw: type[AnyThrow], options: dict[str, Any]) -> _Odds:
    def work(budget: int) -> _Odds:
        answer = perform(throw, options, budget=budget)
        winnable = any(outcome.tone == "good" for outcome in throw.info.outcomes.values())
        success = percent(answer.success) if isinstance(answer, Odds) and winnable else None
        attempts = answer.data()["attempts"] if options.get("attempts") else 1
        return _Odds(answer.report(), success=success, attempts=attempts)

    try:
        return await compute_pool(request).run(work)
    except ProezaError as error:
        return _Odds(error=error)


@get("/games")
async def ready(request: Request) -> Response:
    """The games, each leading to the page that `?for=` names."""
    wanted = request.query_params.get("for", "")
    ready = await compute_pool(request).run(lambda _budget: ready_summaries())
    return page(
        request,
        "games.html",
        games=settings_of(request).games,
        ready=ready,
        leads_to=wanted if wanted == "advice" else "",
    )


ROUTES = (show, submit, ready)
