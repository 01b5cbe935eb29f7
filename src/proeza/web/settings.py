"""What whoever runs a server may choose."""

from typing import TYPE_CHECKING, Any

from litestar.connection import ASGIConnection
from msgspec import Struct

from proeza.rules.game import Game

if TYPE_CHECKING:  # it brings in SQLAlchemy, which pages without a campaign do not need
    from proeza.service.referee import Referee


class Limits(Struct, frozen=True, kw_only=True):
    body_bytes: int = 128 * 1024
    #: For a form that carries a file.
    upload_bytes: int = 5 * 1024 * 1024
    #: From one address, in one process. A table's phones often share an address.
    requests_per_minute: int = 3000
    #: How many costly odds and uploads may be in hand: in campaigns, and as many outside them.
    waiting_odds: int = 8
    #: The processor time after which Verify gives up, in seconds. None is no limit.
    verify_seconds: float | None = 2
    #: The size of a round that anyone may settle, with no campaign. The work is `ThrowInfo`'s.
    round_cells: int | None = 20_000
    round_work: int = 65_000
    #: Live viewers in one process, and of one campaign there.
    streams: int = 2000
    campaign_streams: int = 200
    #: With open creation: the campaigns past which only the owner can create more, and how many
    #: one address may create in an hour.
    open_campaigns: int = 500
    creations_per_hour: int = 20


class Settings(Struct, frozen=True, kw_only=True):
    games: tuple[Game, ...]
    #: Without one, the server has only what needs no campaign.
    referee: "Referee | None" = None
    #: Whether anyone may create a campaign, and not only the owner.
    open_creation: bool = False
    #: The address at which others reach this server. Posts link to it.
    public_url: str | None = None
    #: This machine's address on the local network, when phones there are to come in.
    lan_url: str | None = None
    #: The sub-path that the server lives under, such as "/proeza". Empty at the root.
    base_path: str = ""
    #: Whether the application runs inside the visitor's browser, with no server.
    standalone: bool = False
    #: Whether it is the one that answers that browser's guests, who come through relays.
    distant: bool = False
    limits: Limits = Limits()


def settings_of(request: ASGIConnection[Any, Any, Any, Any]) -> Settings:
    settings: Settings = request.app.state.settings
    return settings
