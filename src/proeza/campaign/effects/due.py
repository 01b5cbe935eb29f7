"""The effects that are due after a ruling or as a turn begins: writing each, and checking it."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from proeza.campaign.calls.call import Call
from proeza.campaign.characters.amounts import introduced, limited, one_way, rolled, sheet_changed
from proeza.campaign.characters.renamed import path_now
from proeza.campaign.conditions.active import (
    in_play,
    kind_of,
    sees_every_condition,
)
from proeza.campaign.conditions.laying import MOST_CONDITIONS, ended, laid
from proeza.campaign.handler import Due, EntryScope, Writer
from proeza.campaign.log import events as e
from proeza.campaign.log.hashing import Unseal
from proeza.campaign.log.values import Amount, ConditionDetails
from proeza.campaign.state.current import State
from proeza.campaign.state.lookups import call_text, name_at
from proeza.campaign.verify.findings import wrong
from proeza.dice import GivenDice, Source
from proeza.rules.effects import value_label
from proeza.sheets.changes import differences
from proeza.sheets.in_play import InPlay
from proeza.sheets.sheet import Sheet
from proeza.text import Catalogue, read_integer

_ = Catalogue(__name__)

_NOT_DONE = _("It is not the effect that the rules give next.")


def after_ruling(state: State, call: Call, unseal: Unseal) -> Iterator[Due]:
    if not state.kind_of(call.called).info.has_effects or not (
        ruling := state.ruling(call, unseal)
    ):
        return
    names = [name_at(state, call, seat, unseal) for seat in call.seats]
    names.append(call_text(call.called.about, unseal).words.get("opponent", ""))
    for effect in ruling.result().effects():
        if (number := call.called.sides[effect.side]) is None:
            continue
        name = names[effect.side]
        if effect.condition:
            details = ConditionDetails(key=effect.condition, turns=effect.turns)
            yield Laying(call.number, number, details, name, call.hidden)
        else:
            path = path_now(state, effect.value, call.number)
            yield ValueChange(call.number, number, path, str(effect.by), name, effect.is_cost)


class ValueChange(Struct, frozen=True):
    """A number or dice, to be added to the value at `path`."""

    cause: int
    character: int
    path: str
    by: str
    #: What its call has told the players that the character is called.
    name: str = ""
    is_cost: bool = False
    condition: int | None = None

    def events(self, writer: Writer) -> list[e.Event]:
        state, character = writer.state, writer.state.character(self.character)
        if (seal := state.seal(character.sheet)) is None:
            return []
        sheet = state.sheet(seal)
        if done := self._done_to(in_play(state, character, state.unsealed), sheet, writer.dice):
            changed = sheet_changed(writer, character, *done, cause=self.cause)
            return [*introduced(writer, character, self.name), changed]
        if writer.sees(character):
            name = value_label(self.path, state.game.layout)
            message = _(
                "{who} has no number for {name}, so it did not change.", who=sheet.name, name=name
            )
            writer.notices.append(message)
        return []

    def _done_to(
        self, play: InPlay[Any], sheet: Sheet, dice: Source
    ) -> tuple[Sheet, Amount] | None:
        number = read_integer(self.by)
        amount = one_way(rolled(self.by, dice), self.by) if number is None else Amount(total=number)
        done = play.applied(sheet, self.path, amount.total, is_cost=self.is_cost)
        if done is None:
            return None
        amount = limited(amount, done.total, stopped=True)
        return done.sheet, replace(
            amount,
            effect=True,
            cost=self.is_cost,
            condition=self.condition,
            value=self.path,
            modifiers=play.modifiers,
        )

    def is_done_in(self, scope: EntryScope) -> bool:
        state, unseal = scope.state, scope.unseal
        last = scope.entry.events[-1]
        event = last if isinstance(last, e.SheetSaved) else None
        is_its = bool(event and (event.character, event.cause) == (self.character, self.cause))
        character = state.character(self.character)
        seal = state.seal(character.sheet)
        if seal is None or not sees_every_condition(state, character, unseal):
            return is_its
        before, play = state.sheet(seal), in_play(state, character, unseal)
        if play.applied(before, self.path, 0) is None:
            return False
        if not (event and is_its and (amount := unseal(event.amount, Amount))):
            raise wrong(_NOT_DONE)
        due = self._done_to(play, before, GivenDice(amount.dice.faces if amount.dice else ()))
        after = unseal(event.sheet, Sheet)
        if (
            not due
            or replace(due[1], origin=amount.origin) != amount
            or (after and differences(due[0], after))
        ):
            raise wrong(_NOT_DONE)
        return True


class Laying(Struct, frozen=True):
    """A condition, to be laid on. Players see it on a monster too, unless its call is hidden."""

    cause: int
    character: int
    details: ConditionDetails
    name: str
    hidden: bool

    def events(self, writer: Writer) -> list[e.Event]:
        character = writer.state.character(self.character)
        if writer.state.seal(character.sheet) is None:
            return []
        secret = character.npc and self.hidden
        # One that the character has already stays too, so that voiding either leaves the other.
        is_full = len(character.conditions) >= MOST_CONDITIONS
        return [
            *introduced(writer, character, self.name),
            *(ended(writer, character, kind_of(self.details.key, ""))[:1] if is_full else ()),
            laid(writer, character, self.details, secret=secret, cause=self.cause),
        ]

    def is_done_in(self, scope: EntryScope) -> bool:
        event, state = scope.entry.events[-1], scope.state
        if isinstance(event, e.ConditionLaid) and (event.character, event.cause) == (
            self.character,
            self.cause,
        ):
            if scope.unseal(event.details, ConditionDetails) in (None, self.details):
                return True
        elif state.seal(state.character(self.character).sheet) is None:
            return False
        raise wrong(_NOT_DONE)
