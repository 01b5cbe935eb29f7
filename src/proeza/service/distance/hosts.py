"""Which of the narrator's devices hosts. Relays cannot stop two, so each looks for the other."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from proeza.campaign.log.hashing import read_receipt, receipt
from proeza.service.campaign import Campaign
from proeza.service.distance.invitations import changing, distant_table, new_key
from proeza.service.distance.record import DistantTable
from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)

_ELSEWHERE = _(
    "This campaign has moved to another device, so nothing is recorded here. See More, Invitations."
)


class HostNote(Struct, frozen=True):
    """What a host publishes for its own other devices."""

    table: DistantTable
    receipt: str


def latest_receipts(campaign: Campaign, most: int) -> list[str]:
    with campaign.backend.reading(campaign.number) as store:
        return [receipt(each.number, each.hash) for each in store.page(limit=most, latest=True)]


def has_receipt(campaign: Campaign, text: str) -> bool:
    number, text = read_receipt(text)
    with campaign.backend.reading(campaign.number) as store:
        stored = store.entry(number) if 0 < number <= store.length else None
        return stored is not None and receipt(number, stored.hash) == text


def check_may_write(table: DistantTable | None) -> None:
    if table and table.links and table.status in ("behind", "replaced"):
        raise ProezaError("wrong_state", _ELSEWHERE)


def claim(campaign: Campaign, *, gives_up: bool = False) -> None:
    """Host here once the relays are read, or now if the narrator `gives_up` what it lacks."""
    length = campaign.length()
    with changing(campaign) as table:
        if gives_up and table.status == "behind":
            _take_over(campaign, table)
            table.rewound = table.term, length
        elif table.status != "hosting":
            table.status = "claiming"


def follow(campaign: Campaign, notes: Sequence[HostNote]) -> None:
    """Take in what the relays hold from hosts, which may be this one or none."""
    here = distant_table(campaign)
    if here is None or here.status not in ("hosting", "claiming"):
        return
    latest = max(notes, key=lambda note: note.table.age, default=None)
    # A revocation holds whoever made it, and however late the news of it comes.
    revoked = {mark for note in notes for mark in note.table.revoked}
    is_replaced = latest and (latest.table.term, latest.table.device) > (here.term, here.device)
    is_current = latest and has_receipt(campaign, latest.receipt)
    if here.status == "hosting" and not (is_replaced or revoked & {k.mark for k in here.links}):
        return
    with changing(campaign) as table:
        if latest and (latest.table.age >= here.age if here.status == "claiming" else is_replaced):
            _adopt(table, latest.table)
        if gone := [link for link in table.links if link.mark in {*revoked, *here.revoked}]:
            table.drop(gone, new_key(campaign))
        if here.status == "hosting":
            table.status = "replaced" if is_replaced else "hosting"
        elif is_current:
            _take_over(campaign, table)
        else:
            table.status, table.seen = "behind", read_receipt(latest.receipt)[0] if latest else 0


def _adopt(table: DistantTable, other: DistantTable) -> None:
    """Who joined, who was revoked and what was done since."""
    later = replace(other.portable(), status=table.status)
    for name in DistantTable.__struct_fields__:
        setattr(table, name, getattr(later, name))


def _take_over(campaign: Campaign, table: DistantTable) -> None:
    table.status, table.device, table.term = "hosting", new_key(campaign), table.term + 1
