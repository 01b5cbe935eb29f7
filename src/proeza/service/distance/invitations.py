"""The narrator's links for play at a distance, and the relays that they lead through."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date, timedelta
from urllib.parse import quote

from proeza.campaign.context import new_commitment
from proeza.campaign.views.viewer import PUBLIC, Viewer
from proeza.service.campaign import Campaign
from proeza.service.distance.record import (
    MOST_LINKS,
    MOST_RELAYS,
    DistantLink,
    DistantRole,
    DistantTable,
    store_table,
    stored_table,
)
from proeza.text import Catalogue, Language, ProezaError, quoted

_ = Catalogue(__name__)

#: So many throws can be sent with proved dice while the narrator is away.
_COMMITMENTS = 3
#: Guests leave room, so that they can never keep the narrator from making a link.
_KEPT_FREE = 4
_FAREWELL = timedelta(days=7)
_HOST = r"[a-z0-9-]+(?:\.[a-z0-9-]+)+"
_LOOPBACK = r"(?:localhost|127\.0\.0\.1)"
_REST = r"(?::[0-9]{1,5})?(?:/[\w./~%-]*)?"
_RELAY = re.compile(
    rf"(?=.{{,100}}$)(?:wss://{_HOST}|ws://{_LOOPBACK}){_REST}", re.ASCII | re.IGNORECASE
)
_SITE = re.compile(
    rf"(?=.{{,200}}$)https?://(?:{_HOST}|{_LOOPBACK}){_REST}", re.ASCII | re.IGNORECASE
)


def distant_table(campaign: Campaign) -> DistantTable | None:
    campaign.viewer.check_narrates()
    with campaign.backend.reading(campaign.number) as store:
        return stored_table(store)


@contextmanager
def changing(campaign: Campaign) -> Iterator[DistantTable]:
    """The record, which is stored again once the block has changed it."""
    campaign.viewer.check_narrates()
    with campaign.backend.writing(campaign.number) as store:
        if (table := stored_table(store)) is None:
            raise ProezaError("not_found", _("Nobody has been invited to this campaign."))
        before = {each for link in table.links for each in link.commitments}
        yield table
        for spent in before.difference(*(link.commitments for link in table.links)):
            store.take_secret(spent)
        for link in (link for link in table.links if link.role in ("guest", "player")):
            while len(link.commitments) < _COMMITMENTS:
                link.commitments.append(new_commitment(store, campaign.backend.environment))
        store_table(store, table)


def new_key(campaign: Campaign) -> str:
    return campaign.backend.environment.random_bytes(32).hex()


def today(campaign: Campaign) -> str:
    return campaign.backend.environment.now()[:10]


def set_addresses(campaign: Campaign, site: str, relays: str) -> None:
    """Say where the players' page and the relays are, as the narrator typed them."""
    campaign.viewer.check_narrates()
    site, chosen = read_site(site), read_relays(relays)
    with campaign.backend.writing(campaign.number) as store:
        table = stored_table(store)
        if table is None or not table.uses_relays:
            secret, key, device = (new_key(campaign) for _each in range(3))
            table = DistantTable(secret=secret, key=key, site=site, relays=chosen, device=device)
        until = (date.fromisoformat(today(campaign)) + _FAREWELL).isoformat()
        former = table.former | dict.fromkeys(table.relays, until)
        left = [(relay, day) for relay, day in former.items() if relay not in chosen]
        table.site, table.relays, table.former = site, chosen, dict(left[-MOST_RELAYS:])
        store_table(store, table)


def read_site(typed: str) -> str:
    """The site's folder, from the address of any of its pages."""
    if not (address := re.split("[#?]", typed.strip())[0]):
        raise ProezaError("missing_term", _("Give the address of a site that has Proeza."), "site")
    address = re.sub(r"/(index|play)\.html$", "", address).rstrip("/")
    address = address if "://" in address else f"https://{address}"
    if not _SITE.fullmatch(address):
        message = _("{value} is not the address of a site.", value=quoted(typed))
        raise ProezaError("invalid_value", message, "site")
    scheme, rest = address.split("://", 1)
    return f"{scheme.lower()}://{rest}/"


def read_relays(typed: str) -> list[str]:
    relays = []
    for word in typed.replace(",", " ").replace(";", " ").split():
        scheme, _sign, rest = word.rstrip("/.").rpartition("://")
        host, slash, path = rest.partition("/")
        relay = f"{scheme.lower() or 'wss'}://{host.lower()}{slash}{path}"
        if not _RELAY.fullmatch(relay):
            message = _(
                "{value} is not the address of a relay, which starts with wss://.",
                value=quoted(word),
            )
            raise ProezaError("invalid_value", message, "relays")
        relays.append(relay)
    if not 1 <= len(relays := list(dict.fromkeys(relays))) <= MOST_RELAYS:
        raise ProezaError("invalid_value", _("Give 1 to {n} relays.", n=MOST_RELAYS), "relays")
    return relays


def relays_in_use(campaign: Campaign, table: DistantTable) -> list[str]:
    return [*table.relays, *(r for r, until in table.former.items() if until >= today(campaign))]


def invite(
    campaign: Campaign, role: DistantRole, language: Language, characters: Sequence[str] = ()
) -> DistantLink:
    """The link for the group, for spectators or for these characters, made if there is none."""
    numbers = tuple(sorted(campaign.as_player(*characters).viewer.characters))
    with changing(campaign) as table:
        alike = (k for k in table.links if k.secret and (k.role, k.characters) == (role, numbers))
        if (link := next(alike, None)) is None:
            link = add_link(campaign, table, role, language)
            link.secret, link.characters = new_key(campaign), numbers
        return link


def has_room(table: DistantTable) -> bool:
    """Whether one more may come by a link for many."""
    return len(table.links) < MOST_LINKS - _KEPT_FREE


def add_link(
    campaign: Campaign,
    table: DistantTable,
    role: DistantRole,
    language: Language,
    phone: str | None = None,
) -> DistantLink:
    if not (has_room(table) if phone else len(table.links) < MOST_LINKS):
        message = _("This table has no room for another link. The narrator must revoke some.")
        raise ProezaError("limit_exceeded", message)
    table.last_link += 1
    now = campaign.backend.environment.now()
    link = DistantLink(id=table.last_link, role=role, created=now, language=language, phone=phone)
    table.links.append(link)
    return link


def revoke(campaign: Campaign, number: int | None) -> None:
    """Revoke one link, or with None all. Whoever had it can read nothing that is sent later."""
    known = distant_table(campaign)
    links = known.links if known else []
    if not (gone := [link for link in links if number in (None, link.id)]):
        raise ProezaError("not_found", _("There is no such link."))
    if gone[0].role == "spectator":
        gone += [link for link in links if link.role == "spectator"]
    elif gone[0].role != "player":
        # A guest still has the group's link, and may have opened it in other browsers too.
        group = (link for link in links if link.role in ("invitation", "guest"))
        gone += [link for link in group if not as_holder(campaign, link).viewer.characters]
    with changing(campaign) as table:
        table.drop([link for link in table.links if link in gone], new_key(campaign))


def link_address(table: DistantTable, link: DistantLink) -> str:
    """All of it follows the `#`, which a browser never sends."""
    relays = (quote(relay.removeprefix("wss://"), safe="") for relay in table.relays)
    return f"{table.site}play.html#{','.join([f'{table.public}{link.secret}{link.id}', *relays])}"


def as_holder(campaign: Campaign, link: DistantLink) -> Campaign:
    """The campaign as whoever has this link has it."""
    if link.role in ("guest", "invitation"):
        return campaign.as_guest(f"phone {(link.phone or '')[:32]} {link.id}")
    return campaign.seen_by(Viewer("player", link.characters) if link.characters else PUBLIC)
