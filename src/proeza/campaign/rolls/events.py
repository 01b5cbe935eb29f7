"""The rolls that the table and each character keep by name, and the events that change them."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import asdict

from proeza.campaign.handler import (
    Handler,
    News,
    Sealed,
    Voiding,
    its_character,
    nothing_to_check,
    register,
)
from proeza.campaign.log import events as e
from proeza.campaign.log.hashing import Seal
from proeza.campaign.log.values import SavedRoll
from proeza.campaign.players.words import throw_words
from proeza.campaign.state.current import State
from proeza.campaign.verify.findings import Audit, check_dice_edition
from proeza.text import Catalogue, Message, ProezaError, Text, joined

_ = Catalogue(__name__)

E = TypeVar("E", e.RollSaved, e.RollRemoved)


class KeptRoll(Struct, frozen=True):
    """A saved roll that stands, with the digest of its seal."""

    seal: str
    name: str
    notation: str
    secret: bool
    dice_edition: int
    #: As in `SavedRoll`.
    throw: str = ""
    terms: dict[str, Any] = {}
    by_narrator: bool = False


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
            roll = seal.read(SavedRoll)
            kept.append(KeptRoll(seal=digest, secret=not seal.open, **asdict(roll)))
    return kept


class _RollHandler(Handler[E]):
    news, characters = News.NONE, its_character

    def _keep(self) -> None:
        self._store((*self._others(), self.event.roll))

    def _drop(self) -> None:
        if self.event.roll not in seals_of(self.state, self.event.character):
            message = _("That saved roll has been replaced or removed since.")
            raise ProezaError("wrong_state", message)
        self._store(self._others())

    def _others(self) -> tuple[str, ...]:
        return tuple(x for x in seals_of(self.state, self.event.character) if x != self.event.roll)

    def _store(self, rolls: tuple[str, ...]) -> None:
        if self.event.character is None:
            self.state.change_head(rolls=rolls)
        else:
            with self.state.changing(self.event.character) as character:
                character.rolls = rolls

    def words(self) -> Message:
        event = self.event
        if (roll := self.unseal(event.roll, SavedRoll)) is None:
            return _("A change to a saved roll that is secret, or was erased.")
        whose = _("Whole table") if event.character is None else self.name_of(event.character)
        return self.marked(joined([whose, self.words_of(roll)], " · "), event.roll)

    def _dice(self, roll: SavedRoll) -> Text:
        return roll.notation or throw_words(roll.throw, roll.terms, self.state.game)

    @abstractmethod
    def words_of(self, roll: SavedRoll) -> Message: ...


@register
class RollSavedHandler(_RollHandler[e.RollSaved]):
    seals = (Sealed("roll", SavedRoll, erased_with="entry"),)
    plain = ("origin",)
    voiding = Voiding.UNDO
    apply, undo = _RollHandler._keep, _RollHandler._drop

    def check(self, audit: Audit) -> None:
        check_dice_edition(self.event.dice_edition)

    def words_of(self, roll: SavedRoll) -> Message:
        return _("Roll saved as {name}: {dice}", name=roll.name, dice=self._dice(roll))


@register
class RollRemovedHandler(_RollHandler[e.RollRemoved]):
    plain = ("roll",)
    voiding, check = Voiding.UNDO, nothing_to_check
    apply, undo = _RollHandler._drop, _RollHandler._keep

    def words_of(self, roll: SavedRoll) -> Message:
        return _("Saved roll removed: {name} ({dice})", name=roll.name, dice=self._dice(roll))
