"""The events of a condition: it is laid on, its character's turns pass, and it ends."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from proeza.campaign.characters.events import ON_SECRET_CHARACTER
from proeza.campaign.conditions.active import (
    Active,
    condition_record,
    is_public,
    named_conditions,
    readable,
)
from proeza.campaign.effects.due import ValueChange
from proeza.campaign.handler import (
    Due,
    Handler,
    News,
    Sealed,
    Voiding,
    its_character,
    nothing_to_check,
    register,
)
from proeza.campaign.log import events as e
from proeza.campaign.log.values import ConditionDetails
from proeza.campaign.state.records import ConditionRecord
from proeza.rules.effects import condition_words
from proeza.text import Catalogue, Message, ProezaError, formula, joined

_ = Catalogue(__name__)

E = TypeVar("E", e.ConditionTurn, e.ConditionEnded)


@register
class ConditionLaidHandler(Handler[e.ConditionLaid]):
    seals = (
        Sealed("details", ConditionDetails, erased_with="character"),
        Sealed("name", str, erased_with="entry"),
    )
    voiding = Voiding.UNDO
    characters, check = its_character, nothing_to_check

    @property
    def news(self) -> News:
        return News.SETUP if self.event.details in self.entry.secrets else News.STORY

    def apply(self) -> None:
        state, number = self.state, self.entry.number
        if state.store.get("condition", number):
            raise ProezaError("wrong_state", _("An entry lays at most one condition."))
        state.put("condition", number, ConditionRecord(entry=number, laid=self.event))
        with state.changing(self.event.character) as character:
            character.conditions += (number,)
        state.set_cause(number, self.event.cause, stands=True)

    def undo(self) -> None:
        with self.state.changing(self.event.character) as character:
            character.conditions = tuple(n for n in character.conditions if n != self.entry.number)
        self.state.set_cause(self.entry.number, self.event.cause, stands=False)

    def cause(self) -> int | None:
        return self.event.cause

    def words(self) -> Message:
        if (said := self.brief_words()) is None:
            return _("A condition that is secret, or was erased.")
        cause = [_("from call {n}", n=self.event.cause)] if self.event.cause else []
        return self.marked(joined([said, *cause], " · "), self.event.details)

    def brief_words(self) -> Message | None:
        record = ConditionRecord(entry=self.entry.number, laid=self.event)
        if (condition := readable(self.state, record, self.unseal)) is None:
            return None
        # What one of the game's does may have changed since, so only its name is told.
        own = condition.details
        words = condition_words(
            condition.name, own.turns, own.modifies, own.each_turn, self.state.game.layout
        )
        return formula("{name}: {words}", name=self.name_of(self.event.character), words=words)


class _LaterHandler(Handler[E]):
    """An event of a condition that an earlier entry laid."""

    check = nothing_to_check

    @property
    def record(self) -> ConditionRecord:
        return condition_record(self.state, self.event.condition)

    def characters(self) -> Iterable[int]:
        return (self.record.laid.character,)

    def check_in_force(self) -> None:
        if self.event.condition not in self.state.character(self.record.laid.character).conditions:
            raise ProezaError("wrong_state", _("The character does not have that condition."))

    def condition(self) -> Active | None:
        return readable(self.state, self.record, self.unseal)


@register
class ConditionTurnHandler(_LaterHandler[e.ConditionTurn]):
    """The entry's `SceneSet` checks that it has just those that are due."""

    voiding, news = Voiding.ALONG, News.NONE

    def apply(self) -> None:
        self.check_in_force()
        record = self.record
        record.turns += not self.event.ends
        record.in_turn = not self.event.ends
        self.state.put("condition", record.entry, record)

    def undo(self) -> None:
        record = self.record
        record.turns -= not self.event.ends
        record.in_turn = self.event.ends
        self.state.put("condition", record.entry, record)

    def due(self) -> Iterator[Due]:
        condition = self.condition()
        if condition and not self.event.ends and not self._is_repeated(condition):
            for path, by in condition.each_turn.items():
                character = condition.record.laid.character
                yield ValueChange(self.entry.number, character, path, by, condition=condition.entry)

    def _is_repeated(self, own: Active) -> bool:
        """One that is laid on twice acts once: as the later of the two."""
        begun = (
            x.condition for x in self.entry.events if isinstance(x, e.ConditionTurn) and not x.ends
        )
        later = named_conditions(self.state, (n for n in begun if n > own.entry), self.unseal)
        return any(map(own.is_like, later))

    def words(self) -> None:
        """What the turn does to a sheet has an entry of its own."""


@register
class ConditionEndedHandler(_LaterHandler[e.ConditionEnded]):
    voiding = Voiding.UNDO

    @property
    def news(self) -> News:
        return News.STORY if is_public(self.state, self.event.condition) else News.SETUP

    def apply(self) -> None:
        self.check_in_force()
        with self.state.changing(self.record.laid.character) as character:
            character.conditions = tuple(
                n for n in character.conditions if n != self.event.condition
            )

    def undo(self) -> None:
        with self.state.changing(self.record.laid.character) as character:
            if not self.state.void_of(self.event.condition):
                character.conditions = tuple(sorted({*character.conditions, self.event.condition}))

    def words(self) -> Message | None:
        if any(isinstance(event, e.ConditionLaid) for event in self.entry.events):
            return None  # it is only renewed
        if (condition := self.condition()) is None:
            return None if len(self.entry.events) > 1 else ON_SECRET_CHARACTER
        if self._goes_on(condition):
            return None
        name = self.name_of(self.record.laid.character)
        said = _("{name}: {condition} ends.", name=name, condition=condition.name)
        return self.marked(said, self.record.laid.details)

    def _goes_on(self, own: Active) -> bool:
        """Whether this turn counts for the same condition, as it was laid on another time."""
        events = self.entry.events
        counted = {x.condition for x in events if isinstance(x, e.ConditionTurn)}
        counted -= {x.condition for x in events if isinstance(x, e.ConditionEnded)}
        return any(
            other.is_like(own) for other in named_conditions(self.state, counted, self.unseal)
        )
