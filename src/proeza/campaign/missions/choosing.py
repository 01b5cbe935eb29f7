"""Which mission a command is for: the one that it names, or else the one that is implied."""

from collections.abc import Iterable, Sequence

from proeza.campaign.context import CommandContext
from proeza.campaign.state.current import State
from proeza.campaign.state.lookups import current_scene, mission_name, name_of
from proeza.campaign.state.records import Character, MissionRecord
from proeza.campaign.state.store import RecordKind
from proeza.text import Catalogue, ProezaError, any_of, choose, fold, quoted

_ = Catalogue(__name__)

#: What stands for the campaign's own thread, outside every mission.
OUTSIDE = ("none", "nenhuma", "ninguna")


def by_name(state: State) -> dict[str, MissionRecord]:
    """Every mission, those under way first."""
    missions = sorted(state.missions(), key=lambda each: each.ended)
    return {mission_name(state, each.id, state.unsealed): each for each in missions}


def mission_named(state: State, typed: str) -> int:
    if fold(typed) in OUTSIDE:
        return 0
    return choose(typed, by_name(state), _("a mission here"), "mission").id


def name_mission(context: CommandContext, typed: str) -> None:
    """Play in the mission that a command's option names, if it does."""
    if typed:
        context.mission = mission_named(context.state, typed)


def enter_mission(context: CommandContext, characters: Iterable[Character | None] = ()) -> int:
    """The mission in which these characters now act, which the context then keeps."""
    state, acting = context.state, [each for each in characters if each]
    if context.mission is None:
        context.mission = implied_mission(state, acting)
    if not context.mission:
        return 0
    mission = state.mission(context.mission)
    name = mission_name(state, mission.id, state.unsealed)
    if mission.ended:
        raise has_ended(name)
    # The narrator may call on anyone. A player acts only where their character is.
    for each in () if context.viewer.narrates else acting[:1]:
        if each.id not in mission.cast:
            who = name_of(state, each.id, state.unsealed)
            message = _("{who} is not in the mission {name}.", who=who, name=name)
            raise ProezaError("forbidden", message, "mission")
    return mission.id


def has_ended(name: str) -> ProezaError:
    message = _("The mission {name} has ended. Its narrator can take it up again.", name=name)
    return ProezaError("wrong_state", message, "mission")


def implied_mission(state: State, characters: Sequence[Character] = ()) -> int:
    """The one mission that these characters are in, or 0 if they are in none. Else it asks."""
    missions = [each for each in state.missions() if not each.ended]
    if party := {each.id for each in characters if not each.npc}:
        missions = [each for each in missions if not party.isdisjoint(each.cast)]
        fitting = [each for each in missions if party.issubset(each.cast)]
    else:
        others = {each.id for each in characters}
        fitting = [m for m in missions if others & {*current_scene(state, m.id)[1].order}]
        fitting = fitting or missions
    if not missions:
        return 0
    if len(fitting) == 1:
        return fitting[0].id
    raise which_mission(state, [each.id for each in fitting or missions])


def mission_with_the_scene(state: State) -> int:
    """The one mission that has a scene in play, or else the one that is implied."""
    threads = (0, *(each.id for each in state.missions()))
    playing = [number for number in threads if current_scene(state, number)[1].order]
    if playing[1:]:
        raise which_mission(state, playing)
    return playing[0] if playing else implied_mission(state)


def only_mission_in(state: State, listing: RecordKind) -> int:
    """The one mission that has calls on a list, so that `all` never reaches another narrator's."""
    listed = state.all(listing, int) if state.head.has_missions else []
    missions = sorted({state.mission_of_call(number) or 0 for number in listed})
    if missions[1:]:
        raise which_mission(state, missions)
    return missions[0] if missions else 0


def which_mission(state: State, missions: Iterable[int]) -> ProezaError:
    names = tuple(mission_name(state, number, state.unsealed) for number in missions if number)
    message = _(
        "Say which mission: {names}, or “none” for outside them.", names=any_of(map(quoted, names))
    )
    return ProezaError("missing_term", message, "mission", suggestions=names)
