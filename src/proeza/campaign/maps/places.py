"""The places on a campaign's maps: finding one by its name, and what was found in each."""

from typing import Annotated, TypeAlias

from msgspec.structs import replace

from proeza.campaign.calls.call import Call
from proeza.campaign.calls.stored_terms import in_todays_notation
from proeza.campaign.log.hashing import Seal
from proeza.campaign.log.values import PlaceDetails
from proeza.campaign.state.current import State
from proeza.campaign.state.records import PlaceRecord
from proeza.rules.game import Game, MapFormat
from proeza.terms.fields import Term
from proeza.terms.kinds import NAME
from proeza.text import Catalogue, ProezaError, any_of, choose, fold, quoted

_ = Catalogue(__name__)

#: One find in a place. A place with several has a record for each, under one name.
Spot: TypeAlias = tuple[PlaceRecord, PlaceDetails]
PlaceName = Annotated[str, Term(NAME, _("Place"), _("The place's name."), "argument")]
MapName = Annotated[str, Term(NAME, _("Map"), _("The map, if several have such a place."))]


def places(state: State) -> list[tuple[PlaceRecord, PlaceDetails]]:
    every = [place for place in state.all("place", PlaceRecord) if not place.removed]
    seals = state.store.seals([place.value for place in every])
    return [(p, _details(state, p, seals[p.value])) for p in every if p.value in seals]


def _details(state: State, place: PlaceRecord, seal: Seal) -> PlaceDetails:
    details = seal.read(PlaceDetails)
    terms = in_todays_notation(maps_of(state.game).search, details.terms, place.dice_edition)
    return replace(details, terms=terms)


def is_shown(state: State, place: PlaceRecord) -> bool:
    """Whether players know the place as it is now, from a search that has not been voided."""
    seal = state.seal(place.value)
    # In format 1 a search opened the place's seal.
    searches = place.searches if seal and seal.open else place.shown_by
    return any(not state.call(number).voided for number in reversed(searches))


def finds(state: State, place: PlaceRecord) -> list[tuple[int, str]]:
    """The entry and the outcome of each search that stands."""
    calls = map(state.call, place.searches)
    return [(call.number, call.ruled.outcome) for call in calls if call.ruled and not call.voided]


def passed_guard(state: State, place: PlaceRecord) -> Call | None:
    """The throw that got past the place's guard, if what it found is still to be counted."""
    calls = (state.call(number) for number in reversed(place.attempts))
    last = next((call for call in calls if not call.voided), None)
    if not (last and last.ruled and maps_of(state.game).guard.info.succeeded(last.ruled.outcome)):
        return None
    searched = any(n > last.number and not state.call(n).voided for n in place.searches)
    return None if searched else last


def maps_of(game: Game) -> MapFormat:
    if game.maps is None:
        raise ProezaError("usage", _("{game} has no maps.", game=game.title))
    return game.maps


def record_search(state: State, call: Call) -> None:
    """Note on a place that this call searches it, or tries to get past its guard."""
    if place := state.get("place", call.called.place or 0, PlaceRecord):
        if call.called.throw == maps_of(state.game).guard.info.name:
            place.attempts += (call.number,)
        else:
            place.searches += (call.number,)
            if call.called.retry is None:  # a retry searches the place as it was before any edit
                place.shown_by += (call.number,)
        state.put("place", place.id, place)


def on_map(spots: list[Spot], typed: str) -> list[Spot]:
    name = choose(typed, {details.map: details.map for _p, details in spots}, _("a map here"))
    return [spot for spot in spots if spot[1].map == name]


def in_place(spots: list[Spot], typed: str, map_name: str = "") -> list[Spot]:
    spots = on_map(spots, map_name) if map_name else spots
    name = choose(typed, {details.name: details.name for _p, details in spots}, _("a place here"))
    found = [spot for spot in spots if fold(spot[1].name) == fold(name)]
    if len(maps := dict.fromkeys(details.map for _place, details in found)) > 1:
        message = _(
            "{place} is on several maps. Say which: {maps}.", place=quoted(name), maps=any_of(maps)
        )
        raise ProezaError("ambiguous_name", message, "map")
    return found


def with_find(spots: list[Spot], typed: str) -> Spot:
    return choose(typed, {spot[1].terms["of"]: spot for spot in spots}, _("a find of that place"))
