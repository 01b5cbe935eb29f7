"""Moving play on: a scene's order, the next turn, round or session, and lost actions served."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Annotated

from msgspec.structs import replace

from proeza.campaign.calls.spending import lapsing
from proeza.campaign.characters.editing import Who
from proeza.campaign.conditions.turns import turn_changes
from proeza.campaign.context import Command, CommandContext, Verbs
from proeza.campaign.log import events as e
from proeza.campaign.log.values import Amount
from proeza.campaign.missions.choosing import enter_mission, name_mission
from proeza.campaign.state.current import State
from proeza.campaign.state.lookups import current_scene
from proeza.campaign.state.records import SceneRecord
from proeza.dice import as_written_today, parse_amount
from proeza.rules.campaign_options import InMission
from proeza.rules.game import Clock
from proeza.terms.fields import Term
from proeza.terms.kinds import Flag
from proeza.text import Catalogue, ProezaError, all_of

_ = Catalogue(__name__)


def not_retired(state: State, order: Sequence[int]) -> tuple[int, ...]:
    """The order without those who have been retired since it was set."""
    return tuple(number for number in order if not state.character(number).retired)


def by_rolls(
    order: Sequence[int], rolls: Mapping[int, Amount], earlier: Mapping[int, Amount]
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


def _rank(amount: Amount) -> tuple[int, int]:
    """The total and, for a tie, the most that it could have been, which tells the higher bonus."""
    return amount.total, parse_amount(as_written_today(amount.notation, 1)).high


def earlier_rolls(state: State, mission: int) -> dict[int, Amount]:
    """The latest roll for the order of each who has made one in the scene in play."""
    rolls: dict[int, Amount] = {}
    number = state.thread(mission).scene
    while (record := state.get("scene", number, SceneRecord)) and record.scene.order:
        for event in state.entry(number).events:
            if isinstance(event, e.OrderRolled) and (roll := state.unsealed(event.amount, Amount)):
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
    order, done, served = not_retired(state, order), set(acted) - {first}, Counter[int]()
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


class NextSession(Command, frozen=True, kw_only=True):
    verb = "next-session"
    translated = Verbs("sessão", "sesión")
    summary = _("Start the next game session, in its first round.")

    def decide(self, context: CommandContext) -> None:
        context.mission = 0  # a game session is the whole campaign's
        clock = Clock(context.state.head.clock.session + 1)
        _start_round(context, e.ClockSet(clock=clock, lapsed=lapsing(context.state)))


class NextRound(Command, frozen=True, kw_only=True):
    verb = "next-round"
    translated = Verbs("rodada", "ronda")
    summary = _("Start the next round.")

    last: Annotated[
        bool, Term(Flag(), _("Last round"), _("Announce it as the session's last."))
    ] = False
    mission: InMission = ""

    def decide(self, context: CommandContext) -> None:
        name_mission(context, self.mission)
        now = context.state.clock(enter_mission(context))
        clock = Clock(now.session, now.round + 1, self.last or now.last)
        _start_round(context, e.ClockSet(clock=clock))
        _note_round(context, now)


def _start_round(context: CommandContext, start: e.ClockSet) -> None:
    """Write a new round, in which a scene starts again from the top of its order."""
    _entry, scene = current_scene(context.state, context.mission or 0)
    if scene.order:
        events, clock = turn_events(context.state, scene.order, (), start.clock)
        write_scene(context, [replace(start, clock=clock), *events])
    else:
        context.write([start])


def write_scene(context: CommandContext, events: Sequence[e.Event]) -> None:
    """Write events that set the scene, with what that does to the conditions of those in it."""
    changes = turn_changes(context.state, context.mission or 0, events, context.state.unsealed)
    context.write([*events, *changes])


def write_turn(
    context: CommandContext,
    order: Sequence[int],
    acted: Collection[int],
    *,
    first: int | None = None,
    before: Sequence[e.Event] = (),
) -> None:
    """Write the next turn of a scene, and the next round if all have acted in this one."""
    now = context.clock
    events, clock = turn_events(context.state, order, acted, now, first)
    write_scene(context, [*before, *([e.ClockSet(clock=clock)] if clock != now else ()), *events])
    if clock != now:
        _note_round(context, now)


def _note_round(context: CommandContext, before: Clock) -> None:
    state, keeper = context.state, context.game.bookkeeper
    clock, cast = context.clock, state.mission(context.mission).cast if context.mission else None
    if before.last:
        context.notices.append(_("The last round was already announced. Is it a new session?"))
    for what in context.game.declarable:
        bound = [
            sheet.name
            for character, sheet in state.roster()
            if not character.retired
            and (cast is None or character.id in cast)
            and keeper.compels(what, state.character_status(character), clock, state.rules())
        ]
        if bound:
            context.notices.append(
                _(
                    "{what} goes with the next action of {names}.",
                    what=keeper.label(what),
                    names=all_of(bound),
                )
            )


class Served(Command, frozen=True, kw_only=True):
    verb = "served"
    translated = Verbs("cumprida", "cumplida")
    summary = _("Mark one of a character's lost actions as served.")

    character: Who

    def decide(self, context: CommandContext) -> None:
        character, sheet = context.character(self.character)
        if not character.lost:
            raise ProezaError("wrong_state", _("{name} has no lost action.", name=sheet.name))
        context.write([e.ActionServed(character=character.id)])
