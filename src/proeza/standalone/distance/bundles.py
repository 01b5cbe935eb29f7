"""The pages that a phone keeps, in bundles that are sent again only when they have changed.

`party` has the others' sheets, for all. `own` has a link's table and sheets. `composer` has what
changes least.
"""

from collections.abc import Awaitable, Callable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

from msgspec.structs import replace

from proeza.campaign.views.models import CharacterView, Overview
from proeza.campaign.views.viewer import Viewer
from proeza.service.campaign import Campaign
from proeza.service.distance.record import DistantTable
from proeza.standalone.distance.audience import LinkHolder, holders_of, stamp_of
from proeza.standalone.distance.guest_pages import GuestPages
from proeza.standalone.distance.screens import PreparedScreens
from proeza.standalone.distance.update import sheets_stamps
from proeza.web.campaign.layout import home
from proeza.web.campaign.table.composing import scope_of

#: Any other sheet is asked for.
_MOST_SHEETS = 12


class _Bundle(NamedTuple):
    topic: str
    stamp: str
    recipient: Mapping[str, str | None]
    draw: Callable[[], Awaitable[dict[str, Any]]]


class PageBundles:
    def __init__(self, campaign: Campaign, pages: GuestPages) -> None:
        self._campaign, self._pages = campaign, pages

    async def next(self, table: DistantTable, sent: Mapping[str, str]) -> dict[str, Any] | None:
        """The first whose stamp is not the one that was `sent` under its topic, if any."""
        holders = holders_of(self._campaign, table, self._pages.settings)
        later = None
        for holder in reversed(holders):  # whoever came last has nothing yet
            for order, bundle in enumerate(self._bundles(table, holder)):
                if sent.get(bundle.topic) != bundle.stamp:
                    if order == 0:
                        return await _drawn(bundle)
                    later = later or bundle
        return await _drawn(later) if later else None

    def _bundles(self, table: DistantTable, holder: LinkHolder) -> Iterator[_Bundle]:
        seen, topics = holder.campaign, holder.topics
        overview = seen.overview(most_calls=0)
        scope = scope_of(seen, overview, holder.link.language)
        screens = PreparedScreens(holder, overview, scope) if scope else None
        missions = [(each.id, each.name, each.cast, each.ended) for each in holder.missions]
        setting: tuple[object, ...] = (
            seen.name,
            holder.audience,
            missions,
            overview.game.definition,
        )
        setting += (overview.rules, overview.players_enter_faces, overview.asks_first)
        sheets, table_now = sheets_stamps(holder, overview), _as_the_composer_has_them(overview)
        own = stamp_of(setting, sheets["own"], table_now, screens and screens.at_rest)
        draw = partial(self._own, holder, overview, screens)
        yield _Bundle(topics["own"], own, holder.recipient, draw)
        choices = screens and (screens.offered, table_now)
        rest = stamp_of(setting, seen.viewer, choices)
        draw = partial(self._composer, holder, screens)
        yield _Bundle(topics["composer"], rest, holder.recipient, draw)
        draw = partial(self._party, holder, overview)
        yield _Bundle(
            topics["party"], stamp_of(setting, sheets["party"]), {"secret": table.key}, draw
        )

    async def _own(
        self, holder: LinkHolder, overview: Overview, screens: PreparedScreens | None
    ) -> dict[str, Any]:
        seen = holder.campaign
        own = [f"/sheets/{number}" for number in seen.viewer.characters[:_MOST_SHEETS]]
        pages = await self._fetched(holder, seen, "", "/more", *own, *(f"{p}/edit" for p in own))
        drawn = {"pages": pages, "sheets": sheets_stamps(holder, overview)["own"]}
        return drawn | (screens.after(screens.again) if screens else {})

    async def _composer(
        self, holder: LinkHolder, screens: PreparedScreens | None
    ) -> dict[str, Any]:
        joining = ("/sheets/new", "/sheets/import") if holder.campaign.viewer.guest else ()
        pages = await self._fetched(holder, holder.campaign, "/rules", *joining)
        return {"pages": pages} | (screens.after(screens.others) if screens else {})

    async def _party(self, holder: LinkHolder, overview: Overview) -> dict[str, Any]:
        anyone = holder.campaign.seen_by(Viewer(holder.campaign.viewer.role))
        party = sorted(overview.characters, key=lambda c: (c.retired, not overview.takes_part(c)))
        paths = (f"/sheets/{each.id}" for each in party[:_MOST_SHEETS])
        pages = await self._fetched(holder, anyone, "/sheets", *paths)
        return {"pages": pages, "sheets": sheets_stamps(holder, overview)["party"]}

    async def _fetched(self, holder: LinkHolder, seen: Campaign, *paths: str) -> dict[str, str]:
        pages = {}
        for address in (home(seen) + path for path in paths):
            reply = await self._pages.fetch(seen, holder.link.language, address, without_cards=True)
            if reply.status == 200:
                pages[address] = reply.text
        return pages


async def _drawn(bundle: _Bundle) -> dict[str, Any]:
    parts = [(bundle.recipient, await bundle.draw())]
    return {"topic": bundle.topic, "stamp": bundle.stamp, "parts": parts}


def _as_the_composer_has_them(overview: Overview) -> object:
    """The characters and the scene, but for life and turns, which change with every blow."""

    def lasting(character: CharacterView) -> object:
        tracked = {each.name for each in character.tracked if each.maximum}
        sections = character.sheet.sections.values()
        values = [pair for own in sections for pair in own.items() if pair[0] not in tracked]
        conditions = [each.label(overview.game) for each in character.active_conditions]
        is_out = [each.is_out for each in character.tracked]
        rest = replace(
            character, sheet=None, typed=None, tracked=(), active_conditions=(), notes=()
        )
        return character.name, values, conditions, is_out, rest

    present = [member.name for member in overview.scene.members] if overview.scene else None
    return [*map(lasting, overview.characters)], present, overview.met, overview.saved_rolls
