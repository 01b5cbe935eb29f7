"""The view of the maps. Players get only what searches have shown them."""

from typing import Any

from proeza.campaign.calls.call import Call
from proeza.campaign.log.hashing import Unseal
from proeza.campaign.log.values import Amount
from proeza.campaign.maps.places import finds, is_shown, maps_of, passed_guard, places
from proeza.campaign.state.current import State
from proeza.campaign.state.lookups import call_text, name_at
from proeza.campaign.views.models import Find, PlaceView
from proeza.campaign.views.viewer import Viewer


def place_views(state: State, viewer: Viewer, unseal: Unseal) -> list[PlaceView]:
    maps, views = maps_of(state.game), []
    for place, details in places(state):
        searches = [state.call(entry) for entry, _outcome in finds(state, place)]
        shown, name, terms = is_shown(state, place), details.name, details.terms
        if not (shown or viewer.narrates):
            if not searches:
                continue
            # It has changed since, so the players still know it as they last found it.
            name, terms = _as_searched(state, searches[-1], unseal)
        guard = details.guard if viewer.narrates else None
        passed = None if guard is None else passed_guard(state, place)
        views.append(
            PlaceView(
                map=details.map if viewer.narrates else "",
                name=name,
                terms=terms,
                secret=viewer.narrates and not shown,
                found=tuple(_find(state, call, unseal) for call in searches),
                holds=maps.describe(terms),
                guard="" if guard is None else maps.write_guard(guard),
                passed_in=passed.number if passed else None,
            )
        )
    return views


def _words(call: Call, unseal: Unseal) -> dict[str, str]:
    return call_text(call.called.about, unseal).words


def _as_searched(state: State, call: Call, unseal: Unseal) -> tuple[str, dict[str, Any]]:
    words, terms = _words(call, unseal), state.terms_of(call.called, unseal) or {}
    return words.get("action", "–"), {"tens": False} | terms | {"of": words.get("of", "")}


def _find(state: State, call: Call, unseal: Unseal) -> Find:
    words, amounts = _words(call, unseal), (unseal(seal, Amount) for _n, seal in call.amounts)
    return Find(
        entry=call.number,
        outcome=call.ruled.outcome if call.ruled else "",
        what=words.get("of") or words.get("notation", ""),
        finder=name_at(state, call, call.seats[0], unseal),
        taken=any(amount and not amount.measure for amount in amounts),
    )
