"""The panel of where play stands: waiting calls, proposals and the clock, a page at a time."""

from collections.abc import Sequence

from markupsafe import Markup

from proeza.campaign.views.call_models import CallView
from proeza.campaign.views.models import EntryView, Overview
from proeza.service.campaign import Campaign
from proeza.service.throws import call_to_post
from proeza.web.campaign.layout import campaign_values, number_in
from proeza.web.questions import weighing
from proeza.web.templating import macros
from proeza.web.visitors import Request

_PAGE = 20
_CALLS_READ = 5


class Standing:
    """The panel for one viewer, at the page of calls and proposals that the address asks for."""

    def __init__(self, request: Request, campaign: Campaign) -> None:
        self._request = request
        self._campaign = campaign
        #: How many of each come before this page, by their names in the address.
        self.skipped = {name: number_in(request, name) or 0 for name in ("calls", "proposals")}

    def overview(self) -> Overview:
        return self._campaign.overview(most_calls=_PAGE, skip_calls=self.skipped["calls"])

    def parts(self, overview: Overview, csrf: str = "", key: str = "") -> dict[str, Markup]:
        """The panel's elements in order, by their ids."""
        campaign = self._campaign
        values = campaign_values(self._request, campaign) | {"csrf": csrf, "key": key}
        values |= {"overview": overview, "weighing": weighing}
        draw = macros(self._request, "campaign/standing.html", **values)
        is_asked = any(map(_may_answer, overview.calls))  # which must stay in sight
        last = self._last_ruling() if overview.scene and not is_asked else None
        parts = {"scene": draw.scene(last), "opening": draw.opening()}
        for call in sorted(overview.calls, key=_may_answer, reverse=True):
            post = call_to_post(campaign, call.number) if campaign.viewer.narrates else None
            parts[f"call-{call.number}"] = draw.waiting_call(call, post)
        # A blind throw need never be published, so only the latest stays in the way.
        blind = [call for call in overview.calls if call.blind and call.status == "unpublished"]
        earlier = [parts.pop(f"call-{call.number}") for call in blind[-2::-1]]
        parts["earlier-blind"] = draw.earlier_blind(earlier)
        parts["other-calls"] = draw.pages("calls", *self._around("calls", overview.open_calls))
        for proposal in overview.proposals[self.skipped["proposals"] :][:_PAGE]:
            parts[f"proposal-{proposal.entry}"] = draw.waiting_proposal(proposal)
        around = self._around("proposals", len(overview.proposals))
        parts["other-proposals"] = draw.pages("proposals", *around)
        parts["saved"] = draw.saved()
        parts["clock"] = draw.clock()
        return {name: part for name, part in parts.items() if part.strip()}

    def _last_ruling(self) -> CallView | None:
        calls = self._campaign.calls(_CALLS_READ)
        return next((call for call in calls if call.status == "ruled"), None)

    def _around(self, name: str, count: int) -> tuple[int, int, int]:
        """How many come before this page, how many before the next, and how many after this."""
        before = self.skipped[name]
        return before, before + _PAGE, max(count - before - _PAGE, 0)

    def depends_on(self, overview: Overview) -> object:
        """What the parts are drawn from. For all but the narrator, the public's overview will do.

        While it stays equal so do the parts, and they need not be drawn again.
        """
        plays = self._campaign.viewer.plays
        return (
            overview.open_calls,
            overview.calls,
            overview.proposals,
            overview.clock,
            overview.scene and overview.entries,  # any entry may change a scene's last ruling
            overview.saved_rolls,
            overview.players_enter_faces,
            [character for character in overview.characters if plays(character.id)],
        )

    def may_miss(self, overview: Overview, entries: Sequence[EntryView]) -> bool:
        """Whether these entries may change a player's calls that the public's page lacks."""
        if self._campaign.viewer.role != "player" or overview.open_calls <= _PAGE:
            return False
        return not all(map(_is_settled_at_once, entries))


def _is_settled_at_once(entry: EntryView) -> bool:
    return bool(entry.calls) and all(
        call.number == entry.number and call.status == "ruled" for call in entry.calls
    )


def _may_answer(call: CallView) -> bool:
    return any(seat.may_answer for seat in call.seats)
