"""The dice of a voided throw, which go on to the throw that corrects its terms."""

from collections.abc import Mapping, Sequence
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from proeza.campaign.calls.call import Call, SeatState
from proeza.campaign.calls.ruling import dice_at
from proeza.campaign.context import CommandContext
from proeza.campaign.log import events as e
from proeza.campaign.log.hashing import Unseal
from proeza.campaign.log.values import Origin
from proeza.campaign.state.current import State
from proeza.campaign.state.records import Character
from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)


class KeptDice(NamedTuple):
    faces: tuple[int, ...]
    sides: tuple[int, ...]
    #: The answer that they come from, and whether they were typed along with its terms.
    answer: e.Answered
    were_typed: bool

    @property
    def origin(self) -> Origin:
        """A die's proof stays with the call that it was made for."""
        return "entered" if self.answer.origin == "entered" else "host"


def first_fell_in(call: Call) -> int:
    return call.called.same_dice or call.number


def standing_correction(state: State, voided: Call) -> Call | None:
    """The call in which a voided call's dice now count, if any."""
    number = state.get("same_dice", first_fell_in(voided), int)
    correction = state.call(number) if number else None
    return None if correction is None or correction.voided else correction


def _earlier_seats(voided: Call, characters: Sequence[int | None]) -> list[SeatState | None]:
    """Each character keeps their own seat, and a newcomer gets the one left at that place."""
    own = {seat.character: seat for seat in voided.seated if seat.character}
    left = {
        index: seat
        for index, seat in enumerate(voided.seated)
        if seat.character is None or seat.character not in characters
    }
    return [own.get(each or 0) or left.get(index) for index, each in enumerate(characters)]


def added_dice(call: Call, first: Call, unseal: Unseal) -> int | None:
    """How many of a correction's dice did not fall in its `first` call. None if that is secret."""
    added, earlier = 0, _earlier_seats(first, [seat.character for seat in call.seats])
    for seat, old in zip(call.seats, earlier, strict=True):
        if not (old and old.answers and seat.answers and seat.answers[0].rolled_first):
            continue
        before, now = dice_at(old, unseal), dice_at(seat, unseal)
        if before is None or now is None:
            return None
        added += len(now.faces) - sum(takewhile(bool, map(eq, before.faces, now.faces)))
    return added


def check_same_sides(context: CommandContext, call: Call, kept: Mapping[int, KeptDice]) -> None:
    """A face of a d4 is no roll of a d10."""
    for index, old in kept.items():
        new = dice_at(call.seats[index], context.unsealed)
        if new and any(a != b for a, b in zip(old.sides, new.sides, strict=False)):
            message = _("The new throw rolls other dice, so it cannot keep those faces.")
            raise ProezaError("invalid_value", message, "same_dice")


def kept_dice(
    context: CommandContext, voided: Call, characters: Sequence[Character | None]
) -> dict[int, KeptDice]:
    """The dice of a voided call, by seat of the call that corrects it."""
    if not voided.voided:
        message = _("Call {n} is not void, so its dice are still its own.", n=voided.number)
        raise ProezaError("wrong_state", message, "same_dice")
    if correction := standing_correction(context.state, voided):
        message = _("Those dice already count in entry {n}.", n=correction.number)
        raise ProezaError("wrong_state", message, "same_dice")
    kept = {}
    for index, seat in enumerate(_earlier_seats(voided, [c.id if c else None for c in characters])):
        if seat and (dice := dice_at(seat, context.unsealed)):
            answer = seat.answers[0]
            typed = answer.origin == "entered" and seat.entry == voided.number
            kept[index] = KeptDice(
                dice.faces, dice.sides, answer, typed and not answer.rolled_first
            )
    return kept
