"""The ruling that table mode shows, what may follow from it, and the tries still open."""

from msgspec import Struct

from proeza.campaign.views.call_models import CallView
from proeza.campaign.views.models import CharacterView, EntryView, Overview
from proeza.rules.throw import Measure
from proeza.service.campaign import Campaign

_CALLS_READ = 30
_MOST_RETRIES = 6


class Aftermath(Struct, frozen=True):
    """A ruling, and the changes to sheets that have come of it or may."""

    call: CallView
    measures: dict[Measure, int]
    #: Who took part, and the one of them who came off worse, whose values are a tap away.
    seated: list[CharacterView]
    loser: CharacterView | None
    changes: list[EntryView]


def recent(
    campaign: Campaign, overview: Overview, shown: int | None
) -> tuple[Aftermath | None, list[CallView]]:
    """The call to show, and the earlier ones that failed and have not been tried again.

    Unless one is named, it is the last throw that everyone round the table may see.
    """
    calls = campaign.calls(_CALLS_READ)
    ruled = [call for call in calls if call.status in ("ruled", "void") and not call.hidden]
    latest = campaign.call(shown) if shown else next(iter(ruled), None)
    tried = {call.retry_of for call in calls if call.status != "void"}
    last_tries: dict[object, CallView] = {}
    for call in ruled:
        if call.status == "ruled" and call.kind.info.seating != "opposed":
            seats = tuple(seat.name for seat in call.seats)
            last_tries.setdefault((call.kind, seats, call.trait, call.action), call)
    failed = [
        call
        for call in last_tries.values()
        if call.may_retry and call.number not in tried and call != latest
    ]
    return _aftermath(campaign, overview, latest) if latest else None, failed[:_MOST_RETRIES]


def _aftermath(campaign: Campaign, overview: Overview, call: CallView) -> Aftermath:
    known = {character.id: character for character in overview.characters}
    seats = [known.get(seat.character or 0) for seat in (*call.seats, call.target) if seat]
    entries = [*call.applied_in, *filter(None, [call.taken_in])]
    return Aftermath(
        call,
        call.result.measures() if call.result and call.status != "void" else {},
        [character for character in seats if character],
        seats[call.loser.seat] if call.loser else None,
        [campaign.entry(number) for number in entries],
    )
