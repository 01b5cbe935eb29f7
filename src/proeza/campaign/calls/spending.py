"""What a call does to its characters: what they may spend, their turns and their lost actions."""

from collections.abc import Collection

from msgspec.structs import replace

from proeza.campaign.calls.call import Call
from proeza.campaign.log import events as e
from proeza.campaign.log.events import Carried, Lapse
from proeza.campaign.log.values import RolledDice
from proeza.campaign.state.current import State
from proeza.campaign.state.records import (
    CampaignRecord,
    Character,
    Spend,
)
from proeza.campaign.state.store import RecordKind
from proeza.rules.game import Clock
from proeza.rules.throw import AnyThrow, declarations


def offers(
    state: State, kind: type[AnyThrow], seat: int, character: Character | None, clock: Clock
) -> tuple[list[str], list[str]]:
    """What may be declared at a seat now, and the part of that which must be."""
    return spendable(state, declarations(kind, seat), character, clock)


def spendable(
    state: State, wanted: Collection[str], character: Character | None, clock: Clock
) -> tuple[list[str], list[str]]:
    """Which of these a character may spend now, and the part of that which they must."""
    if not wanted:
        return [], []
    keeper, rules, status = state.game.bookkeeper, state.rules(), state.character_status(character)
    allowed = [what for what in wanted if not keeper.objection(what, status, rules)]
    return allowed, [w for w in allowed if keeper.compels(w, status, clock, rules)]


def carried_by(
    state: State, kind: type[AnyThrow], seat: int, character: Character | None
) -> Carried | None:
    """The die that the character rolled ahead, if it goes with a throw of this kind."""
    waiting = state.waiting_dice(character) if character else ()
    return next((die for die in waiting if die.what in declarations(kind, seat)), None)


def lapsing(state: State) -> tuple[Lapse, ...]:
    """What the characters in play would lose, unused, if the game session ended now."""
    lapses, rules = state.game.bookkeeper.lapses, state.rules()
    return tuple(
        Lapse(character=character.id, what=what)
        for what in state.game.declarable
        for character in state.all("character", Character)
        if not character.retired and lapses(what, state.character_status(character), rules)
    )


def takes_turn(kind: type[AnyThrow], seat: int) -> bool:
    """Whether the character at this seat acts. One who only defends does not."""
    return kind.info.may_retry and (seat == 0 or kind.info.seating == "group")


def returns(state: State, call: Call, entry: int) -> tuple[e.Return, ...]:
    """What voiding an entry of this call gives back, and to whom."""
    undone = {seat.index for seat in call.undone_by(entry)}
    lost = dict(enumerate(call.ruled.lost if call.ruled else ()))
    session = state.head.clock.session
    given = []
    for seat in call.seats:
        if seat.character is None:
            continue
        character = state.character(seat.character)
        spent = tuple(
            spend.what
            for spend in character.spent
            if seat.index in undone and (spend.call, spend.session) == (call.number, session)
        )
        actions = min(character.lost, lost.get(seat.index, 0))
        if spent or actions:
            given.append(e.Return(character=character.id, spent=spent, lost=actions))
    return tuple(given)


def _acts(state: State, call: Call, seat: int) -> bool:
    # Players are not told whose a blind throw is unless it is called for, so it takes no turn.
    unasked = call.called.identity and not call.called.seats[seat].commitment
    has_rounds = state.game.bookkeeper.has_rounds
    return has_rounds and not unasked and takes_turn(state.kind_of(call.called), seat)


def record_answer(state: State, call: Call, answer: e.Answered) -> None:
    """Note that the character has acted, and what they spent."""
    number, info = call.seats[answer.seat].character, state.kind_of(call.called).info
    spends, acts = (*info.spends, *answer.declared), _acts(state, call, answer.seat)
    if number is None or not (spends or acts or answer.carried):
        return
    clock = state.clock(call.mission)
    dice = answer.dice
    face = dice.faces[0] if info.die_waits and isinstance(dice, RolledDice) else None
    used = answer.carried.call if answer.carried else None
    with state.changing(number) as character:
        if acts:
            character.acted, character.acted_in = (clock.session, clock.round), call.mission
        kept = (spend for spend in character.spent if spend.session == clock.session)
        character.spent = (
            *(replace(s, used_in=call.number) if s.call == used else s for s in kept),
            *(Spend(what, clock.session, call.number, face) for what in spends),
        )


def _undo_answers(state: State, call: Call, voided: e.Voided) -> None:
    """A voided action frees the turn that it took, and any die that was carried into it."""
    for seat in call.undone_by(voided.entry):
        if seat.character is None or seat.entry is None:
            continue
        with state.changing(seat.character) as character:
            if (
                character.acted
                and character.acted_in == call.mission
                and _acts(state, call, seat.index)
            ):
                then = state.entry(seat.entry).clock
                if character.acted == (then.session, then.round):
                    character.acted = None
            character.spent = tuple(
                replace(s, used_in=None) if s.used_in == call.number else s for s in character.spent
            )


# Voiding a whole throw and making it anew is a second chance too, so the new call is told of it.


def _count_voided(state: State, call: Call) -> None:
    if count := call.voided_before + bool(call.answers):
        key = _kind_key(call)
        for kind, number, record in _rollers(state, call.called):
            record.voided[key] = record.voided.get(key, 0) + count
            state.put(kind, number, record)


def take_voided_count(state: State, call: Call) -> int:
    """How many throws of this kind were just rolled and voided. The count then starts again."""
    key, most = _kind_key(call), 0
    for kind, number, record in _rollers(state, call.called):
        if key in record.voided:
            most = max(most, record.voided.pop(key))
            state.put(kind, number, record)
    return most


def _kind_key(call: Call) -> str:
    # Blind throws are counted apart, or an open one would tell whose the blind one was.
    blind, mission = f"{e.BLIND} " * call.called.blind, f" {call.mission}" * bool(call.mission)
    return blind + call.called.throw + mission


def _rollers(
    state: State, called: e.Called
) -> list[tuple[RecordKind, int, Character | CampaignRecord]]:
    """The records of a call's characters or, if it has none, the campaign's own."""
    numbers = [seat.character for seat in called.seats if seat.character is not None]
    if not numbers:
        return [("head", 0, state.head)]
    return [("character", number, state.character(number)) for number in numbers]


def void_in_call(state: State, call: Call, entry: int, voided: e.Voided) -> None:
    """Cancel a call or one answer to it, and give its characters back what it took."""
    _undo_answers(state, call, voided)
    call.take(entry, voided)
    for given in voided.returns:
        with state.changing(given.character) as character:
            character.lost = max(0, character.lost - given.lost)
            character.spent = tuple(
                s for s in character.spent if s.call != call.number or s.what not in given.spent
            )
    if call.voided:
        _count_voided(state, call)
