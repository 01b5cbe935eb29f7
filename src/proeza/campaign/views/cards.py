"""The log as a table sees it: one card for each throw, with all that came of it."""

from msgspec import Struct

from proeza.campaign.calls.summary import Summary
from proeza.campaign.views.call_models import CallView
from proeza.campaign.views.models import CharacterView, EntryView, PlaceView
from proeza.text import Message

#: How many entries a page of cards covers.
PAGE = 30


class Consequence(Struct, frozen=True):
    """Something that a throw did, and the entry that holds it."""

    entry: int
    words: Message
    #: Whether it changed a number, and laid no condition.
    is_change: bool


class ThrowCard(Struct, frozen=True, kw_only=True):
    """A throw as it stands now."""

    call: CallView
    summary: Summary
    #: The entry in which it was last rolled or ruled, or else called. Cards go in this order.
    place: int
    consequences: tuple[Consequence, ...]
    #: Whether it waits for the viewer: for a player's die, or for the narrator to publish it.
    waits_for_viewer: bool
    #: Whether a non-player character makes it against a player's, for whom success is bad news.
    is_against_party: bool
    #: For a target whose sheet is secret: all that open blows have dealt it in this game session.
    dealt: Message | None = None
    #: For the narrator: who came off worse, while the ruling has changed nothing.
    loser: CharacterView | None = None
    #: For the narrator: those in a voided throw who have since left the scene.
    gone: tuple[str, ...] = ()
    #: For the narrator: who may get what it found, where nobody in particular searched.
    takers: tuple[str, ...] = ()
    #: For the narrator: whether it is of a place on a map.
    is_search: bool = False
    #: Whether another card on the page is a new try at it.
    is_retried: bool = False
    #: For the narrator: the place whose guard it passed, until what is there has been rolled.
    place_to_search: PlaceView | None = None


class Cards(Struct, frozen=True, kw_only=True):
    """The latest cards, or only those that some new entries change."""

    #: How many entries the log has.
    entries: int
    throws: tuple[ThrowCard, ...]
    #: The entries that belong to no throw.
    others: tuple[EntryView, ...] = ()
    #: Whether these replace all earlier cards.
    is_whole: bool = True
    #: The first entry that they cover, if there are earlier ones; and the open calls left out.
    oldest: int | None = None
    more_waiting: int = 0
    players_enter_faces: bool = False

    @property
    def changes_sheets(self) -> bool:
        """Whether anything but the cards may be different now."""
        return self.is_whole or any(
            call.caused
            or call.applied_in
            or call.taken_in
            or call.kind.info.spends
            or any(seat.declared or seat.carried for seat in call.seats)
            for call in (card.call for card in self.throws)
        )
