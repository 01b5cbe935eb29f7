"""What whoever runs a server may choose."""

from typing import Any

from litestar.connection import ASGIConnection
from msgspec import Struct

from proeza.kernel.game import Game


class Limits(Struct, frozen=True, kw_only=True):
    body_bytes: int = 128 * 1024
    #: For a form that carries a file.
    upload_bytes: int = 5 * 1024 * 1024
    #: From one address, in one process. A table's phones often share an address.
    requests_per_minute: int = 1200
    #: How many costly odds may be in hand before more are refused.
    waiting_odds: int = 8


class Settings(Struct, frozen=True, kw_only=True):
    games: tuple[Game, ...]
    #: The address at which others reach this server.
    public_url: str | None = None
    limits: Limits = Limits()


def settings_of(request: ASGIConnection[Any, Any, Any, Any]) -> Settings:
    settings: Settings = request.app.state.settings
    return settings
