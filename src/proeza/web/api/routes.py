"""Every route of the API."""

from litestar.handlers import HTTPRouteHandler

from proeza.web.api import keeping, openapi, playing, reading, throwing
from proeza.web.settings import Settings


def api_routes(settings: Settings) -> list[HTTPRouteHandler]:
    games = settings.games
    routes = [throwing.health, openapi.document, *throwing.routes(games)]
    if settings.referee:
        routes += [*keeping.routes(games), *reading.ROUTES, *playing.routes(games)]
    return routes
