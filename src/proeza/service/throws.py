"""What every door asks about a throw in a campaign: its odds, whether it waits, and its post."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from proeza.campaign.calls.throw import MakeThrow
from proeza.campaign.calls.words import call_report
from proeza.campaign.rolls.reading import needs_reading
from proeza.campaign.views.models import EntryView
from proeza.campaign.views.preview import ThrowPreview
from proeza.campaign.views.viewer import PUBLIC
from proeza.campaign.views.visibility import Visibility
from proeza.rules.free_roll import FreeRoll
from proeza.rules.perform import RollOptions
from proeza.rules.throw import Odds
from proeza.service.campaign import Campaign
from proeza.terms.fields import is_blank
from proeza.terms.kinds import Flag
from proeza.text import Catalogue, ProezaError, fold

_ = Catalogue(__name__)


def waits_for_players(campaign: Campaign, options: Mapping[str, Any]) -> bool:
    """The narrator's throw, search or retry waits if a player has a die in it."""
    if not campaign.viewer.narrates or options.get("blind") or options.get("dice"):
        return False
    players = campaign.as_player().characters()
    if "entry" in options:
        seated = [seat.character for seat in campaign.call(options["entry"]).seats]
        return any(character.id in seated for character in players)
    named = options.get("character", [])
    names = set(map(fold, [named] if isinstance(named, str) else named))
    return "proposal" in options or any(fold(each.name) in names for each in players)


def call_to_post(campaign: Campaign, number: int) -> EntryView:
    """A call as the public sees it now, under the receipt of the last entry that moved it on."""
    with campaign.backend.reading(campaign.number) as store:
        state = campaign.state_in(store)
        record, public = state.call_record(number), Visibility(state, PUBLIC)
        if not record.steps:
            return public.entries([state.stored(record.entry)])[0]
        (latest,) = public.entries([state.stored(record.steps[-1][0])])
        report = call_report(public.call(record), campaign.game)
        return replace(latest, account=report)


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
