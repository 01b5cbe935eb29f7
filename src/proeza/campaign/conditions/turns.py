"""What a scene's next turn does to conditions: it counts for them, and may end them."""

from collections.abc import Iterator, Sequence

from proeza.campaign.conditions.active import Active, named_conditions
from proeza.campaign.log import events as e
from proeza.campaign.log.hashing import Unseal
from proeza.campaign.state.current import State
from proeza.campaign.state.lookups import current_scene


def turn_changes(
    state: State, mission: int, events: Sequence[e.Event], unseal: Unseal
) -> Iterator[e.ConditionTurn | e.ConditionEnded]:
    """The events that go with these, which set the scene, for the conditions that the reader sees.

    A turn that is put off stays open, and does not begin twice. One that is lost begins and ends.
    """
    scene = next(event for event in events if isinstance(event, e.SceneSet))
    lost = [event.character for event in events if isinstance(event, e.ActionServed)]
    new_round = any(isinstance(event, e.ClockSet) for event in events)
    before = current_scene(state, mission)[1]
    for number in dict.fromkeys((*before.order, *scene.order)):
        goes_on = not new_round and number in scene.order and number not in (*scene.acted, *lost)
        # One that is laid in the middle of a turn waits for the next.
        begins = number == scene.turn and not (goes_on and number == before.turn)
        for each in named_conditions(state, state.character(number).conditions, unseal):
            if each.details.turns is not None or each.each_turn:
                yield from _turns(each, goes_on, lost.count(number), has_turn=begins)


def _turns(
    condition: Active, goes_on: bool, lost: int, *, has_turn: bool
) -> Iterator[e.ConditionTurn | e.ConditionEnded]:
    entry, begun, is_open = condition.entry, condition.record.turns, condition.record.in_turn
    if is_open and goes_on:
        return
    begin, end = True, False
    for begins in [end] * is_open + [begin, end] * lost + [begin] * has_turn:
        begun += begins
        if not begins and condition.details.turns is not None and begun >= condition.details.turns:
            yield e.ConditionEnded(condition=entry)
            return
        yield e.ConditionTurn(condition=entry, ends=not begins)
