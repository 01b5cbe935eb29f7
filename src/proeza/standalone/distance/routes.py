"""What the narrator's script asks of Python: to take in letters, and for all that it must send."""

from typing import Any

import msgspec
from litestar import post
from msgspec import Struct

from proeza.service.campaign import Campaign
from proeza.service.distance.hosts import HostNote, follow
from proeza.service.distance.invitations import changing, distant_table, relays_in_use
from proeza.service.distance.record import DistantTable, Key
from proeza.standalone.distance import invitations
from proeza.standalone.distance.bundles import PageBundles
from proeza.standalone.distance.door import GuestDoor
from proeza.standalone.distance.guest_pages import GuestPages
from proeza.standalone.distance.update import TableUpdates
from proeza.web.campaign.layout import authenticate_narrator
from proeza.web.settings import Settings, settings_of
from proeza.web.visitors import Request


class _Mail(Struct):
    #: Whether the relays have been read. Until then nothing is done or sent.
    has_read: bool = False
    #: What they hold from a host, if it is news.
    notes: list[HostNote] = []
    #: Given once a relay has been shown to work.
    public: Key | None = None
    #: The phone that signed each, and its text.
    letters: list[tuple[Key, str]] = []
    #: The `version` of the last update that was sent.
    sent: str = ""
    #: Whether some relay has that one.
    has_arrived: bool = False


class DistantHost:
    """One campaign's door and what was drawn for it, while the device's database is open."""

    def __init__(self, campaign: Campaign, settings: Settings) -> None:
        self.campaign, pages = campaign.narrowed_to(None), GuestPages(settings)
        self.door = GuestDoor(self.campaign, pages)
        self.updates = TableUpdates(self.campaign, pages.settings)
        self.bundles = PageBundles(self.campaign, pages)


async def _host(request: Request) -> DistantHost:
    campaign, state = await authenticate_narrator(request), request.app.state
    if "host" not in state or state.host.campaign.number != campaign.number:
        state.host = DistantHost(campaign, settings_of(request))
    host: DistantHost = state.host
    return host


def _hosted(campaign: Campaign) -> DistantTable | None:
    table = distant_table(campaign)
    return table if table and table.status == "hosting" else None


def _version(campaign: Campaign, table: DistantTable) -> str:
    return f"{table.key} {table.age} {campaign.length()}"


@post("/c/{uid:str}/mail", status_code=200, writes_no_entry=True)
async def mail(request: Request) -> dict[str, Any]:
    host, given = await _host(request), msgspec.json.decode(await request.body(), type=_Mail)
    campaign, results = host.campaign, []
    if given.has_read:
        follow(campaign, given.notes)
    if given.has_read and (table := _hosted(campaign)):
        has_ended = (
            not table.links and given.has_arrived and given.sent == _version(campaign, table)
        )
        if has_ended or (given.public and table.links and not table.public):
            with changing(campaign) as table:
                table.public = None if has_ended else given.public
        results = [await host.door.receive(*letter) for letter in given.letters]
    if (table := distant_table(campaign)) is None or not table.uses_relays:
        return {"status": "ended"}
    version = _version(campaign, table)
    is_due = given.has_read and table.status == "hosting" and version != given.sent
    return {
        "status": table.status,
        "secret": table.secret,
        "is_public": bool(table.public),
        "relays": relays_in_use(campaign, table),
        "phones": [key for key, phone in table.phones.items() if phone.link],
        "has_links": bool(table.links),
        "results": results,
        "version": version,
        "update": host.updates.latest(table) if is_due else None,
    }


@post("/c/{uid:str}/bundle", status_code=200, writes_no_entry=True)
async def bundle(request: Request) -> dict[str, Any]:
    """The next bundle that is due. They come one at a time, so that no tap waits for all."""
    host, sent = (
        await _host(request),
        msgspec.json.decode(await request.body(), type=dict[str, str]),
    )
    table = _hosted(host.campaign)
    return {"bundle": await host.bundles.next(table, sent) if table else None}


ROUTES = (mail, bundle, *invitations.ROUTES)
