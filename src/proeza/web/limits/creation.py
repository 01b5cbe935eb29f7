"""Creating a campaign on a server, within the limits that keep strangers from filling it."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from proeza.rules.game import Game
from proeza.text import Catalogue, ProezaError
from proeza.web.hosting import per_app, referee_of
from proeza.web.limits.protection import RecentUses
from proeza.web.limits.write_locks import with_write_lock
from proeza.web.settings import settings_of
from proeza.web.visitors import Request

if TYPE_CHECKING:
    from proeza.service.campaign import Campaign

_ = Catalogue(__name__)


class _Creations(RecentUses):
    seconds = 3600


async def create_campaign(
    request: Request,
    name: str,
    system: str | Game,
    rules: Mapping[str, Any] | None,
    *,
    by_owner: bool,
) -> "Campaign":
    """A new campaign. The caller has checked that the visitor is the owner, or creation is open."""
    settings, referee = settings_of(request), referee_of(request)
    limits, creations = settings.limits, per_app(request.app, _Creations)

    def by_stranger() -> "Campaign":
        if referee.backend.count_campaigns() >= limits.open_campaigns:
            message = _("This server has no room for more campaigns. Ask whoever runs it.")
            raise ProezaError("forbidden", message)
        if creations.of(request) >= limits.creations_per_hour:
            message = _("You have created many campaigns in a short time. Try again in an hour.")
            raise ProezaError("rate_limited", message)
        campaign = referee.create(name, system, rules)
        creations.add(request)
        return campaign

    if by_owner or settings.standalone:
        return await with_write_lock(request, referee.create, name, system, rules)
    return await with_write_lock(request, by_stranger)
