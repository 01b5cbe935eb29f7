"""The odds of a throw in a campaign. Every door asks here, so all give the same answer."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct

from proeza.campaign.calls.throw import MakeThrow
from proeza.campaign.rolls.reading import needs_reading
from proeza.campaign.views.preview import ThrowPreview
from proeza.rules.free_roll import FreeRoll
from proeza.rules.perform import RollOptions
from proeza.rules.throw import Odds
from proeza.service.campaign import Campaign
from proeza.terms.fields import is_blank
from proeza.terms.kinds import Flag
from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)


class OddsQuery(Struct, frozen=True):
    """Throws that are ready for their odds, which a server works out away from the database."""

    previews: Sequence[ThrowPreview]
    options: RollOptions = RollOptions(odds=True)

    def solve(self, budget: int) -> list[Odds]:
        """The odds of each throw. They share the budget."""
        share = budget // len(self.previews)
        return [self.options.odds_of(each.throw, each.rules, share) for each in self.previews]


def odds_query(campaign: Campaign, throw: str, options: Mapping[str, Any]) -> OddsQuery:
    """The query for a throw's options, with any `attempts`.

    Anyone may ask. The answer rests only on the sheets that the viewer sees.
    """
    terms = dict(options)
    terms.pop("odds", None)
    if throw == FreeRoll.info.name and not terms.get("character"):
        # As when they roll, a player's names are those of their only character.
        own = [each.name for each in campaign.characters() if each.id in campaign.viewer.characters]
        terms["character"] = own if len(own) == 1 and needs_reading(terms.get("notation")) else None
    how = RollOptions(odds=True, attempts=terms.pop("attempts", None), dice=terms.get("dice"))
    query = OddsQuery(campaign.preview(MakeThrow(throw, terms)), how)
    if not campaign.viewer.narrates and any(map(_is_set, map(terms.get, ("hidden", "blind")))):
        raise ProezaError("usage", _("The odds of a hidden throw are not for posting."))
    return query


def _is_set(flag: object) -> bool:
    return not is_blank(flag) and Flag().read(flag)
