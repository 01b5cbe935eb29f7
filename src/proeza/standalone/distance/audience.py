"""A link's holder as the narrator's device draws for them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from jinja2 import Template

from proeza.campaign.log.hashing import hashed
from proeza.campaign.views.models import MissionView
from proeza.campaign.views.viewer import PUBLIC
from proeza.service.campaign import Campaign
from proeza.service.distance.invitations import as_holder
from proeza.service.distance.record import DistantLink, DistantTable
from proeza.text import Language
from proeza.web.campaign.layout import campaign_values, narrowed_to_own_mission
from proeza.web.settings import Settings
from proeza.web.templating import template_environment


def stamp_of(*things: object) -> str:
    """A short text that changes when any of these does."""
    return hashed(ascii(things).encode())[:16]


class Audience(NamedTuple):
    """Those who are sent the same table."""

    language: Language
    mission: int | None


class LinkHolder:
    def __init__(
        self,
        campaign: Campaign,
        table: DistantTable,
        link: DistantLink,
        missions: Sequence[MissionView],
        settings: Settings,
    ) -> None:
        self.link, self._table, self._settings = link, table, settings
        self.missions = missions
        holder, under_way = as_holder(campaign, link), [m.id for m in self.missions if not m.ended]
        if under_way and link.mission in (0, *under_way):
            self.campaign = holder.narrowed_to(link.mission)
        else:
            self.campaign = narrowed_to_own_mission(holder, self.missions)
        self.public = self.campaign.seen_by(PUBLIC)
        self.audience = Audience(link.language, self.campaign.mission)

    @property
    def topics(self) -> dict[str, str]:
        """The tags under which relays keep their bundles of pages. These tell a relay nothing."""
        table, role = self._table, self.campaign.viewer.role
        own = {name: stamp_of(table.secret, self.link.id, name) for name in ("own", "composer")}
        return own | {"party": stamp_of(table.key, self.audience, role)}

    @property
    def recipient(self) -> dict[str, str | None]:
        """Whose key their own parts are encrypted for."""
        return {"secret": self.link.secret} if self.link.secret else {"phone": self.link.phone}

    def template(self, name: str) -> Template:
        return template_environment(self.link.language, "").get_template(name)

    def values(self, seen: Campaign) -> dict[str, Any]:
        """What the campaign's templates count on. The phone adds its own tokens to a form."""
        return campaign_values(self._settings, seen, self.missions) | {"csrf": "", "key": ""}


def holders_of(campaign: Campaign, table: DistantTable, settings: Settings) -> list[LinkHolder]:
    missions = campaign.missions()
    return [LinkHolder(campaign, table, link, missions, settings) for link in table.links]
