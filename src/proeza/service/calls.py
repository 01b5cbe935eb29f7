"""Calls that wait: whether a throw should be one, and what to post about one."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from proeza.campaign.calls.words import call_report
from proeza.campaign.views.models import EntryView
from proeza.campaign.views.viewer import PUBLIC
from proeza.campaign.views.visibility import Visibility
from proeza.service.campaign import Campaign
from proeza.text import fold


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
