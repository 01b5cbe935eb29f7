"""The events of a player's proposal, its approval, and their taking a character."""

from collections.abc import Iterable

from proeza.campaign.characters.events import CharacterHandler
from proeza.campaign.handler import Handler, News, Sealed, Voiding, nothing_to_check, register
from proeza.campaign.log import events as e
from proeza.campaign.log.values import CallText, Request
from proeza.campaign.players.words import proposal_words
from proeza.campaign.state.lookups import waiting_proposal
from proeza.campaign.state.records import Proposal
from proeza.text import Catalogue, Message

_ = Catalogue(__name__)


@register
class ProposedHandler(Handler[e.Proposed]):
    seals = (
        Sealed("about", CallText, erased_with="entry"),
        Sealed("request", Request, erased_with="entry"),
        Sealed("guest", str, erased_with="entry"),
    )
    voiding, check = Voiding.DECLINE, nothing_to_check

    @property
    def news(self) -> News:
        return News.SETUP if self.event.request else News.STORY

    @property
    def proposal(self) -> Proposal:
        event = self.event
        return Proposal(
            self.entry.number,
            event.character,
            event.about,
            event.request,
            event.guest,
            event.opponent,
            self.entry.mission,
        )

    def characters(self) -> Iterable[int]:
        return filter(None, (self.event.character, self.event.opponent))

    def is_play(self) -> bool:
        return True

    def apply(self) -> None:
        self.state.put("proposal", self.entry.number, self.proposal)

    def check_undoable(self) -> None:
        waiting_proposal(self.state, self.entry.number)

    def undo(self) -> None:
        self.state.put("proposal", self.entry.number, None)

    def words(self) -> Message:
        return proposal_words(self.state, self.proposal, self.unseal)


@register
class ApprovedHandler(Handler[e.Approved]):
    voiding, news, check = Voiding.ALONG, News.NONE, nothing_to_check

    def characters(self) -> Iterable[int]:
        proposed = self.state.entry(self.event.proposal).events[0]
        return filter(None, [proposed.character]) if isinstance(proposed, e.Proposed) else ()

    def apply(self) -> None:
        proposal = waiting_proposal(self.state, self.event.proposal)
        self.state.put("proposal", proposal.entry, None)
        self.state.put("approved", proposal.entry, self.entry.number)

    def words(self) -> Message:
        return _("Proposal {n} approved", n=self.event.proposal)


@register
class ClaimedHandler(CharacterHandler[e.Claimed]):
    seals = (Sealed("guest", str, erased_with="character"),)
    voiding, news = Voiding.UNDO, News.NONE

    def apply(self) -> None:
        with self.state.changing(self.event.character) as character:
            character.guests += (self.event.guest,)

    def undo(self) -> None:
        with self.state.changing(self.event.character) as character:
            character.guests = tuple(seal for seal in character.guests if seal != self.event.guest)

    def words_of(self, name: str) -> Message:
        return _("{name} has a new player.", name=name)
