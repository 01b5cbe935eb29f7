"""The parts of the table that follow the log: the cards, the scene's strip and the sheets."""

from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import Any

from msgspec import Struct

from proeza.campaign.views.cards import Cards
from proeza.campaign.views.models import Overview, ProposalView
from proeza.campaign.views.viewer import Viewer
from proeza.terms.fields import Field
from proeza.text import Text
from proeza.web.campaign.composer.choices import named_values
from proeza.web.campaign.composer.traits import slots_of
from proeza.web.questions import weighing

#: So many proposals have a card at a time.
_MOST_PROPOSALS = 20
#: The cards that wait for the viewer count down from here, so the oldest stays by the composer.
_PINNED = 10**10


class QuickAnswer(Struct, frozen=True):
    """A button that gives a proposed throw the one thing that it waits for."""

    label: Text
    value: Text
    #: As `approve` takes it, such as `nd=Regular`.
    sets: str


def answers(proposal: ProposalView, overview: Overview) -> Iterator[QuickAnswer]:
    """The named difficulties, or the opponent's traits."""
    kind = overview.game.by_name.get(proposal.request.throw) if proposal.request else None
    if kind is None or len(proposal.needs) != 1:
        return
    (field,) = proposal.needs
    opponent = [each for each in overview.characters if each.id == proposal.opponent]
    for slot in slots_of(kind, 1, opponent, overview.game.layout):
        for trait in slot.traits if slot.term == field else ():
            key = plain_name(field) if slot.picks[0].term.fills else trait.key
            yield QuickAnswer(trait.label, trait.value, f"{key}={trait.name}")
    if not (opponent and field.term.seat):
        for value, label in named_values(field, overview):
            yield QuickAnswer(label, "", f"{plain_name(field)}={value}")


def plain_name(field: Field) -> str:
    return field.term.alias or field.key


def parts_values(
    viewer: Viewer,
    cards: Cards,
    overview: Overview | None,
    proposals: Sequence[ProposalView] | None = None,
) -> dict[str, Any]:
    """What the table's templates need. The overview is needed only where the sheets changed.

    `proposals` are given by a page that is not the table itself, where nothing is pinned.
    """
    at_table = proposals is None
    if proposals is None:
        proposals = overview.proposals[:_MOST_PROPOSALS] if overview and cards.is_whole else ()

    def place(entry: int, *, waits: bool) -> int:
        return _PINNED - entry if waits and at_table else entry

    ordered = [
        *((place(card.place, waits=card.waits_for_viewer), "throw", card) for card in cards.throws),
        *((place(each.entry, waits=viewer.narrates), "proposal", each) for each in proposals),
        *((entry.number, "other", entry) for entry in cards.others),
    ]
    return {
        "cards": cards,
        "ordered": sorted(ordered, key=itemgetter(0), reverse=True),
        "overview": overview,
        "at_table": at_table,
        "more_proposals": bool(overview and len(overview.proposals) > len(proposals)),
        "is_alone": False,
        "newest": None,
        "answers": answers,
        "plain_name": plain_name,
        "weighing": weighing,
    }
