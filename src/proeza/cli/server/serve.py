"""`proeza serve` and `proeza owner-link`. The server itself is imported only when it runs."""

import re
import sys
from collections.abc import Iterator
from functools import partial
from ipaddress import ip_address, ip_network
from typing import TYPE_CHECKING, Annotated
from urllib.parse import urlsplit

from proeza.cli.campaign.links import PORT, join_address
from proeza.cli.commands import CliCommand, Games, Options
from proeza.cli.console import Console, has_colour, is_unicode
from proeza.cli.in_campaign import DB, PUBLIC_URL, open_referee, public_address
from proeza.terms.campaign_kinds import Several
from proeza.terms.fields import Field, Term, Terms
from proeza.terms.kinds import Flag, Whole, Words
from proeza.text import Catalogue, Message, ProezaError, any_of, printable, quoted

if TYPE_CHECKING:
    from proeza.service.referee import Referee

_ = Catalogue(__name__)


class _Proxies(Several, frozen=True):
    placeholder = "IP"

    def read(self, raw: object) -> tuple[str, ...]:
        networks = []
        for typed in super().read(raw):
            try:
                networks.append(str(ip_network(typed, strict=False)))
            except ValueError:
                message = _("{value} is not an IP address or network.", value=quoted(typed))
                raise ProezaError("invalid_value", message) from None
        return tuple(networks)


class _Path(Words, frozen=True):
    placeholder = "PATH"

    def read(self, raw: object) -> str:
        typed = super().read(raw)
        parts = typed.strip("/").split("/") if typed.strip("/") else []
        if not all(re.fullmatch("[A-Za-z0-9._~-]+", part) and part.strip(".") for part in parts):
            message = _("{value} is not a plain path, such as /proeza.", value=quoted(typed))
            raise ProezaError("invalid_value", message)
        return "/" + "/".join(parts)


class _Serving(Terms, frozen=True, kw_only=True):
    open: Annotated[bool, Term(Flag(), _("Open"), _("Open the owner's page in the browser."))] = (
        False
    )
    lan: Annotated[
        bool,
        Term(Flag(), _("Local network"), _("Let in the phones on this Wi-Fi, and show QR codes.")),
    ] = False
    demo: Annotated[
        bool, Term(Flag(), _("Samples"), _("Add a sample campaign of each game, if not there yet."))
    ] = False
    host: Annotated[
        str, Term(Words(), _("Host"), _("The address to listen on; else this machine only."))
    ] = ""
    port: Annotated[
        int, Term(Whole(0, 65535), _("Port"), _("The port; else 8000. With 0, any that is free."))
    ] = PORT
    open_creation: Annotated[
        bool,
        Term(Flag(), _("Open creation"), _("Let anyone create campaigns, and not only the owner.")),
    ] = False
    most_campaigns: Annotated[
        int | None,
        Term(
            Whole(1, 1_000_000),
            _("Most campaigns"),
            _("With open creation, how many before only the owner can add more; else 500."),
        ),
    ] = None
    base_path: Annotated[
        str,
        Term(_Path(), _("Path"), _("The path to serve under; else that of the public address.")),
    ] = ""
    trusted_proxy: Annotated[
        tuple[str, ...],
        Term(_Proxies(), _("Proxy"), _("A proxy on another machine, whose headers are believed.")),
    ] = ()
    no_links: Annotated[
        bool, Term(Flag(), _("No links"), _("Print no secret link, for output that is logged."))
    ] = False


_REVOKE = Field(
    "revoke", "revoke", Term(Flag(), _("Revoke"), _("Revoke all of the owner's earlier links."))
)


def commands(games: Games) -> Iterator[CliCommand]:
    yield CliCommand(
        "serve",
        _("Run the table in a browser, with its API."),
        [*_Serving.fields(), DB, PUBLIC_URL],
        partial(_serve, games),
        aliases=("servir",),
        output=[],
    )
    yield CliCommand(
        "owner-link",
        _("Print a new link for the server's owner, who creates campaigns."),
        [_REVOKE, DB, PUBLIC_URL],
        partial(_owner_link, games),
        output=["json"],
    )


def _owner_link(games: Games, console: Console, options: Options) -> None:
    base = public_address(options)
    with open_referee(options, games) as referee:
        if _REVOKE.key in options:
            referee.revoke_owner_tokens()
        token = referee.issue_owner_token()
    if console.wants_json:
        console.dump([{"token": token, "url": join_address(base, token)}])
    else:
        console.write(join_address(base, token))


def _serve(games: Games, console: Console, options: Options) -> None:
    from proeza.cli.server import addresses
    from proeza.web import server
    from proeza.web.app import create_app
    from proeza.web.settings import Limits, Settings

    public_url, database = public_address(options), {DB.key: options.pop(DB.key, None)}
    serving = _Serving.read(options)
    path = _base_path(serving, public_url)
    if public_url and not urlsplit(public_url).path:
        public_url += path
    limits = Limits(open_campaigns=serving.most_campaigns or Limits().open_campaigns)
    host = serving.host or (addresses.EVERYWHERE if serving.lan else "127.0.0.1")
    with server.bind(host, serving.port) as listener:
        bound, port = listener.getsockname()[:2]
        lan = [addresses.url(each, port) + path for each in _lan(bound)] if serving.lan else []
        with open_referee(database, games) as referee:
            settings = Settings(
                games=tuple(games()),
                referee=referee,
                open_creation=serving.open_creation,
                public_url=public_url,
                lan_url=lan[0].removesuffix(path) if lan else None,
                base_path=path,
                limits=limits,
            )
            welcome = _Welcome(console, serving, addresses.url(bound, port) + path, lan, public_url)
            ready = partial(welcome.give, referee)
            server.run(create_app(settings), listener, ready, serving.trusted_proxy)


def _base_path(serving: _Serving, public_url: str | None) -> str:
    """The path that the server lives under, or blank at the root."""
    public = _Path().read(urlsplit(public_url or "").path or "/").rstrip("/")
    path = serving.base_path.rstrip("/") if serving.base_path else public
    if public and public != path:
        message = _("--base-path and the path of the public address must be the same.")
        raise ProezaError("usage", message, "base_path")
    return path


def _lan(bound: str) -> list[str]:
    from proeza.cli.server.addresses import lan_addresses

    if ip_address(bound).is_loopback:
        message = _("Phones cannot reach {host}. Leave out --host or --lan.", host=bound)
        raise ProezaError("usage", message, "host")
    return lan_addresses() if ip_address(bound).is_unspecified else [bound]


class _Welcome:
    """What whoever started the server needs in order to get there."""

    def __init__(
        self, console: Console, serving: _Serving, here: str, lan: list[str], public: str | None
    ) -> None:
        self._console, self._serving = console, serving
        self._here, self._lan, self._public = here, lan, public

    def give(self, referee: "Referee") -> None:
        serving, base = self._serving, self._public or self._here
        self._say(_("Proeza is running at {url}", url=self._here))
        if self._lan:
            self._say(_("For the phones on this Wi-Fi:"), self._lan[0], scan=True)
        if others := self._lan[1:]:
            hosts = any_of(other.removeprefix("http://").rpartition(":")[0] for other in others)
            self._say(_("If they cannot get in, start again with --host {hosts}.", hosts=hosts))
        if serving.demo:
            self._samples(referee, self._public or next(iter(self._lan), self._here))
        token = referee.issue_owner_token() if serving.open or not serving.no_links else ""
        if not serving.no_links:
            said = _("The owner's link, which creates campaigns. Keep it to yourself:")
            self._say(said, join_address(base, token))
            if self._lan:
                said = _("The same link, for your own phone:")
                self._say(said, join_address(self._lan[0], token), scan=True)
            self._say(_("If someone else gets it: proeza owner-link --revoke"))
        self._say(_("Leave this window open while you play. Ctrl+C stops the server."))
        sys.stdout.flush()
        if serving.open:
            import webbrowser
            from threading import Thread

            # Some browsers do not return until they are closed.
            address = join_address(self._here, token)
            Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    def _samples(self, referee: "Referee", base: str) -> None:
        from proeza.service.access import issue_link
        from proeza.service.samples import add_samples

        for campaign in add_samples(referee):
            self._say(_("Added the sample campaign {name}.", name=campaign.name))
            if self._serving.no_links:
                continue
            waiting = campaign.overview().calls[-1].seats
            name = next(seat.name for seat in waiting if seat.state == "waiting")
            narrator = issue_link(campaign, "narrator")[1]
            player = issue_link(campaign, "player", [name])[1]
            for who, token in (
                (_("Narrator").text(self._console.language), narrator),
                (name, player),
            ):
                self._console.write(f"  {who}: {join_address(base, token)}")

    def _say(self, message: Message, address: str = "", *, scan: bool = False) -> None:
        from proeza.cli.server.addresses import qr_code

        self._console.write("\n" + printable(message.text(self._console.language)))
        if address:
            self._console.write(f"  {address}")
        if scan and is_unicode(sys.stdout):
            self._console.write(qr_code(address, colour=has_colour(sys.stdout)))
