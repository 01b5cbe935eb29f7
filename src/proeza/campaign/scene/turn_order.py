"""A scene's order: setting it by rolls, and passing the turn on through it, round after round."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from proeza.campaign.log import events as e
from proeza.campaign.state.current import State
from proeza.campaign.state.records import SceneRecord
from proeza.dice import as_written_today, parse_amount
from proeza.rules.game import Clock


def in_play(state: State, order: Sequence[int]) -> tuple[int, ...]:
    """The order without those who have been retired since it was set."""
    return tuple(number for number in order if not state.character(number).retired)


def by_rolls(
    order: Sequence[int], rolls: Mapping[int, e.Amount], earlier: Mapping[int, e.Amount]
) -> list[int]:
    """The order with each who has just rolled put before the first who is known to be lower."""
    known = {number: _rank(amount) for number, amount in {**earlier, **rolls}.items()}
    placed = [number for number in order if number not in rolls]
    for number in rolls:
        lower = (
            i for i, each in enumerate(placed) if known.get(each, known[number]) < known[number]
        )
        placed.insert(next(lower, len(placed)), number)
    return placed


def _rank(amount: e.Amount) -> tuple[int, int]:
    """The total and, for a tie, the most that it could have been, which tells the higher bonus."""
    return amount.total, parse_amount(as_written_today(amount.notation, 1)).high


def earlier_rolls(state: State) -> dict[int, e.Amount]:
    """The latest roll for the order of each who has made one in the scene in play."""
    rolls: dict[int, e.Amount] = {}
    number = state.head.scene
    while (record := state.get("scene", number, SceneRecord)) and record.scene.order:
        for event in state.entry(number).events:
            if isinstance(event, e.OrderRolled) and (
                roll := state.unsealed(event.amount, e.Amount)
            ):
                rolls.setdefault(event.character, roll)
        number = record.earlier
    return rolls


def turn_events(
    state: State,
    order: Sequence[int],
    acted: Collection[int],
    clock: Clock,
    first: int | None = None,
) -> tuple[list[e.Event], Clock]:
    """The events that give the turn to `first`, or else to the next who has yet to act.

    Whoever has lost an action serves it in place of their turn. Once all have acted, a new round
    starts, so the clock is returned too.
    """
    order, done, served = in_play(state, order), set(acted) - {first}, Counter[int]()
    events: list[e.Event] = []
    while order:
        turn = first or next((number for number in order if number not in done), None)
        if turn is None:
            clock, done = Clock(clock.session, clock.round + 1, clock.last), set()
        elif served[turn] < state.character(turn).lost:
            events.append(e.ActionServed(character=turn))
            served[turn] += 1
            done.add(turn)
        else:
            acted = tuple(number for number in order if number in done)
            return [*events, e.SceneSet(order=order, turn=turn, acted=acted)], clock
        first = None
    return [e.SceneSet()], clock
