"""The rolls that the table and each character keep by name."""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from proeza.campaign.log import events as e
from proeza.campaign.log.hashing import Seal
from proeza.campaign.state.current import State
from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)


class KeptRoll(Struct, frozen=True):
    """A saved roll that stands, with the digest of its seal."""

    seal: str
    name: str
    notation: str
    secret: bool
    dice_edition: int


def seals_of(state: State, character: int | None) -> tuple[str, ...]:
    """The seals of a character's saved rolls, or with None the table's, the oldest first."""
    return state.head.rolls if character is None else state.character(character).rolls


def kept_rolls(
    state: State, seals: tuple[str, ...], sees: Callable[[Seal], bool]
) -> list[KeptRoll]:
    """Those of these rolls that are not erased, and that the reader `sees`."""
    state.store.seals(seals)  # in one query
    kept = []
    for digest in seals:
        if (seal := state.seal(digest)) and sees(seal):
            roll = seal.read(e.SavedRoll)
            kept.append(
                KeptRoll(digest, roll.name, roll.notation, not seal.open, roll.dice_edition)
            )
    return kept


def set_kept(state: State, event: e.RollSaved | e.RollRemoved, *, kept: bool) -> None:
    """Add the event's roll to its owner's, or take it away."""
    seals = seals_of(state, event.character)
    if not kept and event.roll not in seals:
        message = _("That saved roll has been replaced or removed since.")
        raise ProezaError("wrong_state", message)
    rolls = (*(each for each in seals if each != event.roll), *([event.roll] if kept else ()))
    if event.character is None:
        state.put("head", 0, replace(state.head, rolls=rolls))
    else:
        character = state.character(event.character)
        state.put("character", character.id, replace(character, rolls=rolls))
