"""Builds the ASGI application from the routes, the middleware and the settings."""

from collections.abc import Sequence

from litestar import Litestar
from litestar.datastructures import MutableScopeHeaders, State
from litestar.types import (
    ControllerRouterHandler,
    LifeSpanReceive,
    LifeSpanScope,
    LifeSpanSend,
    Message,
    Receive,
    Scope,
    Send,
)

from proeza.web.editor import routes as editor
from proeza.web.help import pages as help_pages
from proeza.web.limits.compute import ComputePool
from proeza.web.limits.protection import RequestGuard, add_headers
from proeza.web.replies.failures import failure
from proeza.web.settings import Settings
from proeza.web.templating import static_file
from proeza.web.tools import advice, rounds, throws, verify


class _Application(Litestar):
    """Takes the sub-path off before routing, so a proxy may pass it on or strip it."""

    async def __call__(
        self,
        scope: Scope | LifeSpanScope,
        receive: Receive | LifeSpanReceive,
        send: Send | LifeSpanSend,
    ) -> None:
        base = self.state.settings.base_path
        if base and scope["type"] != "lifespan" and f"{scope['path']}/".startswith(f"{base}/"):
            scope["path"] = scope["path"].removeprefix(base) or "/"
        await super().__call__(scope, receive, send)


async def _mark_reply(message: Message, _scope: Scope) -> None:
    """By this header the pages' scripts tell our replies from a proxy's."""
    if message["type"] == "http.response.start":
        MutableScopeHeaders.from_message(message)["proeza-reply"] = "1"


def create_app(settings: Settings, routes: Sequence[ControllerRouterHandler] = ()) -> Litestar:
    """The ASGI application. Further `routes` get the same protection and error handling."""
    handlers: list[ControllerRouterHandler] = [
        static_file,
        *throws.ROUTES,
        *advice.ROUTES,
        *rounds.ROUTES,
        *verify.ROUTES,
        *editor.ROUTES,
        *help_pages.ROUTES,
    ]
    # Imported only if used, so that the edition with no server shows its first page sooner.
    if not settings.standalone:
        from proeza.web.api.routes import api_routes

        handlers += api_routes(settings)
    if settings.referee:
        from proeza.web.campaign.routes import ROUTES, SERVER_ROUTES

        handlers += ROUTES if settings.standalone else (*ROUTES, *SERVER_ROUTES)
    return app_of(settings, [*handlers, *routes])


def app_of(settings: Settings, routes: Sequence[ControllerRouterHandler]) -> Litestar:
    """An application with these routes and no others."""
    limits, live = settings.limits, None
    if settings.referee:
        from proeza.web.live import LiveUpdates

        live = LiveUpdates(settings.referee, limits)
    return _Application(
        route_handlers=routes,
        state=State(
            {"settings": settings, "compute_pool": ComputePool(limits.waiting_odds), "live": live}
        ),
        lifespan=[live.running] if live else [],
        middleware=[RequestGuard(limits)],
        before_send=[add_headers, _mark_reply],
        exception_handlers={Exception: failure},
        request_max_body_size=max(limits.body_bytes, limits.upload_bytes),
        # Litestar's own description loads a CDN, and its log and debug pages quote requests.
        openapi_config=None,
        logging_config=None,
        debug=False,
    )
