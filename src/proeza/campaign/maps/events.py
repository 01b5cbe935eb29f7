"""The events that add, change and remove a map's places."""

from typing import TypeVar

from msgspec.structs import replace

from proeza.campaign.handler import (
    Handler,
    News,
    Sealed,
    Voiding,
    changed_since,
    nobody,
    nothing_to_check,
    register,
)
from proeza.campaign.log import events as e
from proeza.campaign.log.values import PlaceDetails
from proeza.campaign.maps.places import maps_of
from proeza.campaign.state.records import PlaceRecord
from proeza.campaign.verify.findings import Audit, check_dice_edition
from proeza.text import Catalogue, Message, ProezaError

_ = Catalogue(__name__)

E = TypeVar("E", e.PlaceSaved, e.PlaceRemoved)
_IN_SECRET = _("The narrator worked on a secret map.")


class _PlaceHandler(Handler[E]):
    """An entry may change thousands of places, so its first event keeps and undoes them all."""

    voiding = Voiding.UNDO
    characters = nobody

    @property
    def _leads(self) -> bool:
        return self.event is self.entry.events[0]

    def _earlier(self, entry: int) -> list[PlaceRecord]:
        return self.state.get("earlier_places", entry, list[PlaceRecord]) or []

    def _keep_earlier(self) -> None:
        """Store the places as they are before the entry. One that is new was removed."""
        if self._leads and self.entry.format > 1:
            earlier = [
                self.state.get("place", x.place, PlaceRecord)
                or PlaceRecord(id=x.place, value=getattr(x, "value", ""), removed=True)
                for x in self.entry.events
                if isinstance(x, e.PlaceSaved | e.PlaceRemoved)
            ]
            self.state.put("earlier_places", self.entry.number, earlier)

    def check_undoable(self) -> None:
        if self._leads:
            own = {place.id for place in self._earlier(self.entry.number)}
            for later in sorted(self.state.store.scan("earlier_places"), reverse=True):
                if later > self.entry.number and any(p.id in own for p in self._earlier(later)):
                    raise changed_since(later)

    def undo(self) -> None:
        if self._leads:
            for before in self._earlier(self.entry.number):
                now = self.state.get("place", before.id, PlaceRecord) or before
                restored = replace(before, searches=now.searches, attempts=now.attempts)
                self.state.put("place", before.id, restored)
            self.state.put("earlier_places", self.entry.number, None)


@register
class PlaceSavedHandler(_PlaceHandler[e.PlaceSaved]):
    seals = (Sealed("value", PlaceDetails, erased_with=None),)
    news = News.SETUP

    def check(self, audit: Audit) -> None:
        check_dice_edition(self.event.dice_edition)
        if audit.whole and (details := self.unseal(self.event.value, PlaceDetails)):
            maps_of(self.state.game).describe(details.terms)

    def apply(self) -> None:
        """The place's searches stay, but players do not know its new terms."""
        self._keep_earlier()
        event = self.event
        place = PlaceRecord(id=event.place, value=event.value, dice_edition=event.dice_edition)
        if before := self.state.get("place", place.id, PlaceRecord):
            place.searches, place.attempts = before.searches, before.attempts
        self.state.put("place", place.id, place)

    def words(self) -> Message:
        if (details := self.unseal(self.event.value, PlaceDetails)) is None:
            return _IN_SECRET
        said = _("Map {map}: {place}", map=details.map, place=details.name)
        return self.marked(said, self.event.value)


@register
class PlaceRemovedHandler(_PlaceHandler[e.PlaceRemoved]):
    news, check = News.STORY, nothing_to_check

    def apply(self) -> None:
        self._keep_earlier()
        place = self.state.get("place", self.event.place, PlaceRecord)
        if place is None or place.removed:
            raise ProezaError("not_found", _("There is no such place."))
        self.state.put("place", place.id, replace(place, removed=True))

    def words(self) -> Message:
        return _IN_SECRET
