"""Advice outside any campaign."""

from litestar import get

from proeza.text import Catalogue, choose
from proeza.web.forms import controls, query_string, submitted
from proeza.web.games import addressed_game
from proeza.web.questions import (
    AdviceReply,
    answered,
    asked_of,
    download,
    named,
    own_controls,
    questions,
)
from proeza.web.replies.pages import page
from proeza.web.settings import settings_of
from proeza.web.visitors import (
    ADDRESS_HEADER,
    FRAGMENT_HEADER,
    Request,
    Response,
    url_for,
    wants_fragment,
)

_ = Catalogue(__name__)


@get("/advice")
async def advice(request: Request) -> Response:
    """The form, filled from the address, with its answer."""
    query, games = request.query_params, settings_of(request).games
    first = next((kinds[0].question.name for game in games if (kinds := questions(game))), "")
    name = query.get("question") or ("" if "game" in query else first)
    addressed = await addressed_game(request, name)
    game = addressed.game
    kind = named(questions(game), name)
    throws = {throw.info.name: throw for throw in kind.question.throws}
    throw = choose(query.get("throw") or next(iter(throws)), throws, _("a throw"))
    fields = (*asked_of(kind, throw), *kind.fields())
    options = submitted(fields, query)

    def work(budget: int) -> AdviceReply:
        advice_result = kind.ask(options, None, budget, meant=throw)
        return AdviceReply(advice_result, post=advice_result.report())

    answer = await answered(request, work)
    if "format" in query:
        return download(request, answer)
    said = {f.key: options[f.key] for f in fields if options.get(f.key) not in (None, f.default)}
    chosen = {"question": kind.question.name, "throw": throw.info.name}
    address = url_for(request, "/advice?") + query_string(chosen | said | addressed.carried)
    response = page(
        request,
        "advice_update.html" if wants_fragment(request) else "advice.html",
        addressed=addressed,
        game=game,
        kinds=questions(game),
        question=kind.question,
        throw=throw,
        controls=controls(asked_of(kind, throw), options, throw.info.rules()),
        own=own_controls(kind, options),
        answer=answer,
        # A missing term is one that they have not got to yet.
        error=answer.error if answer.error and answer.error.code != "missing_term" else None,
        address=address,
    )
    if wants_fragment(request):
        response.headers[ADDRESS_HEADER] = address
    response.headers["vary"] = FRAGMENT_HEADER
    return response


ROUTES = (advice,)
