"""Which mission an entry belongs to, and which others hear of it."""

from proeza.campaign.handler import EntryScope
from proeza.campaign.log.events import MissionSet
from proeza.campaign.state.lookups import current_scene
from proeza.campaign.state.records import Character


def mission_for(scope: EntryScope, played: int | None) -> int:
    """The mission of an entry that is about to be written while that one, if any, is `played`."""
    state = scope.state
    if not (state.head.has_missions or isinstance(scope.entry.events[0], MissionSet)):
        return 0
    handlers = scope.handlers()
    for handler in handlers:
        if (mission := handler.mission()) is not None:
            return mission
    if played == 0 or any(handler.is_play() for handler in handlers):
        return played or 0
    # A setting, or a change to someone who is not in this mission, is the whole campaign's.
    about = [state.get("character", n, Character) for h in handlers for n in h.characters()]
    party = {each.id for each in about if each and not each.npc}
    if not (about and all(about) and (played or party)):
        return 0
    missions = [state.mission(played)] if played else [m for m in state.missions() if not m.ended]
    theirs = [each for each in missions if played or not party.isdisjoint(each.cast)]
    return theirs[0].id if len(theirs) == 1 and party.issubset(theirs[0].cast) else 0


def heard_in(scope: EntryScope) -> tuple[int, ...]:
    """The missions whose posts tell of an entry.

    One that was made outside any, such as a new house rule or a wound, reaches those it concerns.
    """
    state, entry = scope.state, scope.entry
    if entry.mission or not state.head.has_missions:
        return (entry.mission,)
    handlers = scope.handlers()
    starts_session = state.get("session", entry.clock.session, int) == entry.number
    if not starts_session and any(handler.is_play() for handler in handlers):
        return (0,)
    about = set() if starts_session else {n for each in handlers for n in each.characters()}
    missions = (
        each.id
        for each in state.missions()
        if each.id < entry.number
        and not (about and about.isdisjoint((*each.cast, *current_scene(state, each.id)[1].order)))
    )
    return 0, *missions
