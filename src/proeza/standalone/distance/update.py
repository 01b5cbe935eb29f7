"""The update that goes to all after each change: the table, and each link's own part of it.

It is whole, so that the latest is all that a phone needs.
"""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from proeza.campaign.views.cards import PAGE, Cards
from proeza.campaign.views.models import Overview
from proeza.service.campaign import Campaign
from proeza.service.distance.hosts import HostNote, latest_receipts
from proeza.service.distance.invitations import has_room
from proeza.service.distance.record import DistantTable
from proeza.standalone.distance.audience import Audience, LinkHolder, holders_of, stamp_of
from proeza.standalone.distance.door import MOST_PHONES
from proeza.web.campaign.layout import home
from proeza.web.campaign.table.parts import parts_values
from proeza.web.settings import Settings

#: Raised when a players' page from before could not read what is sent.
PROTOCOL = 1
#: The characters of HTML past which the earlier cards are left to the history.
_MOST_HTML = 120_000

#: By its id, a card's place and its HTML.
_DrawnCards = dict[str, tuple[int, str]]


class _DrawnTable(Struct):
    """The table as the public has it."""

    overview: Overview
    #: The clock, the strip and the party; and the list that the cards go in.
    scene: str
    frame: str
    cards: _DrawnCards
    #: How many entries it shows, and how many it showed when it was last drawn whole.
    entries: int
    whole_at: int


class TableUpdates:
    """It keeps what it drew, since a throw changes one card."""

    def __init__(self, campaign: Campaign, settings: Settings) -> None:
        self._campaign, self._settings = campaign, settings
        self._drawn: dict[Audience, _DrawnTable] = {}

    def latest(self, table: DistantTable) -> dict[str, Any]:
        """Each of its `parts` is to be encrypted for someone."""
        holders = holders_of(self._campaign, table, self._settings)
        by_audience = {holder.audience: holder for holder in holders}
        self._drawn = {key: self._table(holder) for key, holder in by_audience.items()}
        receipts = latest_receipts(self._campaign, PAGE)
        shared = {
            "protocol": PROTOCOL,
            "time": self._campaign.backend.environment.now(),
            "name": self._campaign.name,
            "receipts": receipts,
            "rewound": table.rewound,
            "relays": table.relays,
            "tables": [_shared_table(each) for each in self._drawn.values()],
            "phones": self._phones(table, holders),
        }
        parts = [
            ({"secret": table.key}, shared),
            ({"secret": table.secret}, HostNote(table.portable(), receipts[-1])),
            *((holder.recipient, self._own(table, holder)) for holder in holders),
        ]
        topics = list({topic for holder in holders for topic in holder.topics.values()})
        return {"term": table.term, "last_link": table.last_link, "topics": topics, "parts": parts}

    def _table(self, holder: LinkHolder) -> _DrawnTable:
        public, old = holder.public, self._drawn.get(holder.audience)
        cards = public.cards(
            old.entries if old and old.entries - old.whole_at < PAGE // 2 else None
        )
        if old and not cards.changes_sheets:
            overview, scene = old.overview, old.scene
        else:
            overview = public.overview(most_calls=0)
            parts = _macros(holder, "table/parts.html", _values(holder, public, cards, overview))
            scene = f"{parts.clock()}{parts.strip()}{parts.party()}"
        values = _values(holder, public, cards, overview)
        drawn = _cards(holder, values)
        if old and not cards.is_whole:
            whole_at, frame, drawn = old.whole_at, old.frame, old.cards | drawn
        else:
            whole_at = cards.entries
            frame = holder.template("table/played.html").render(values | {"ordered": ()})
        return _DrawnTable(overview, scene, frame, drawn, cards.entries, whole_at)

    def _phones(self, table: DistantTable, holders: Sequence[LinkHolder]) -> dict[str, Any]:
        """By these everyone can tell which of the rolls that were sent have been made."""
        names = {holder.link.id: self._name(holder) for holder in holders}
        return {
            key[:16]: {
                "name": names.get(phone.link, ""),
                "done": phone.done,
                "unrolled": [
                    number
                    for number, outcome in phone.outcomes.items()
                    if outcome.is_roll and outcome.refusal is not None
                ],
            }
            for key, phone in table.phones.items()
        }

    def _name(self, holder: LinkHolder) -> str:
        party = self._drawn[holder.audience].overview.characters
        return ", ".join(each.name for each in party if holder.campaign.viewer.plays(each.id))

    def _own(self, table: DistantTable, holder: LinkHolder) -> dict[str, Any]:
        link, seen = holder.link, holder.campaign
        overview = self._drawn[holder.audience].overview
        phones = {key[:16]: each for key, each in table.phones.items() if each.link == link.id}
        own: dict[str, Any] = {
            "link": link.id,
            "key": table.key,
            "is_for_many": link.is_for_many,
            "is_full": not has_room(table) if link.is_for_many else len(phones) >= MOST_PHONES,
            "language": link.language,
            "name": self._name(holder),
            "home": home(seen),
            "table": list(self._drawn).index(holder.audience),
            "topics": holder.topics,
            "sheets": sheets_stamps(holder, overview),
            "commitments": link.commitments,
            "outcomes": {key: phone.outcomes for key, phone in phones.items()},
            "clock": "",
            "cards": {},
        }
        if not seen.viewer.characters:
            return own
        cards, turn = seen.awaited_cards(), overview.scene and overview.scene.turn
        proposals = [each for each in overview.proposals if seen.viewer.plays(each.character)]
        values = _values(holder, seen, cards, replace(overview, proposals=tuple(proposals)))
        if cards.throws or proposals:
            own["cards"] = _fitting(_cards(holder, values))
        if turn and seen.viewer.plays(turn.character):
            own["clock"] = _macros(holder, "table/parts.html", values).clock()
        return own


def sheets_stamps(holder: LinkHolder, overview: Overview) -> dict[str, str]:
    """By a bundle's name, what tells whether its sheets are behind the table."""
    own = [each for each in overview.characters if holder.campaign.viewer.plays(each.id)]
    return {"party": stamp_of(overview.characters), "own": stamp_of(own)}


def _shared_table(drawn: _DrawnTable) -> dict[str, Any]:
    return {"scene": drawn.scene, "frame": drawn.frame, "cards": _fitting(drawn.cards)}


def _fitting(cards: _DrawnCards) -> _DrawnCards:
    kept, room = {}, _MOST_HTML
    for name, (place, html) in sorted(cards.items(), key=lambda card: -card[1][0]):
        if len(html) <= room:
            kept[name], room = (place, html), room - len(html)
    return kept


def _values(holder: LinkHolder, seen: Campaign, cards: Cards, overview: Overview) -> dict[str, Any]:
    return holder.values(seen) | parts_values(seen.viewer, cards, overview)


def _macros(holder: LinkHolder, template: str, values: dict[str, Any]) -> Any:
    return holder.template(template).make_module(values)


def _cards(holder: LinkHolder, values: dict[str, Any]) -> _DrawnCards:
    macros, drawn = _macros(holder, "table/cards.html", values), {}
    for place, kind, each in values["ordered"]:
        html = str(getattr(macros, kind)(each, place))
        drawn[html.split('"', 2)[1]] = place, html  # a card starts with its id
    return drawn
