"""Changing a sheet in play: its numbers, and which of them are tracked."""

from typing import Annotated

from msgspec.structs import replace

from proeza.campaign.characters.amounts import limited, one_way, rolled, sheet_changed
from proeza.campaign.characters.older_sheets import was_a_counter
from proeza.campaign.conditions.active import in_play, with_formulas
from proeza.campaign.context import Command, CommandContext, Verbs
from proeza.campaign.log.values import Amount
from proeza.campaign.players.changes import is_proposed
from proeza.campaign.scene.amounts import (
    Cause,
    Disclose,
    Reason,
    Whose,
    cause_of,
    characters_named,
    check_not_disclosed,
    check_not_taken,
    dice_from,
    measure_in,
    measured,
    ruled_call,
)
from proeza.campaign.state.records import Actor
from proeza.dice import parse
from proeza.rules.campaign_options import EnteredDice
from proeza.sheets.changes import with_value
from proeza.sheets.derived import is_derived, with_offset
from proeza.sheets.edits import HIGHEST_MAXIMUM, find
from proeza.sheets.in_play import is_level
from proeza.sheets.sheet import Sheet
from proeza.sheets.tracked import maximum_key, room_in, tracked, with_maximum
from proeza.terms.campaign_kinds import HowMuch
from proeza.terms.fields import Term
from proeza.terms.kinds import NAME, Flag, Whole
from proeza.text import Catalogue, ProezaError, all_of, joined

_ = Catalogue(__name__)


class Adjust(Command, frozen=True, kw_only=True):
    verb = "adjust"
    translated = Verbs("ajustar", "ajustar")
    summary = _("Add to a number on a sheet, or take from it, such as PV -3.")
    for_players = True

    character: Whose
    value: Annotated[str, Term(NAME, _("Value"), _("What changes, such as PV."), "argument")]
    by: Annotated[
        int | str,
        Term(
            HowMuch(), _("By"), _("How much, such as +5, -3, -1d6, -margin or -total."), "argument"
        ),
    ]
    call: Cause = None
    dice: EnteredDice = None
    reason: Reason = ""
    confirm: Disclose = False
    override: Annotated[
        bool, Term(Flag(), _("Past the maximum"), _("Let a tracked value go above its maximum."))
    ] = False

    def decide(self, context: CommandContext) -> None:
        actors, events, full = characters_named(context, self.character), [], []
        if measure_in(self.by) and self.call is None:
            raise ProezaError("missing_term", _("Say which throw's number to use."), "call")
        is_own = context.viewer.narrates or all(self._is_tracked(context, each) for each in actors)
        if is_proposed(context, self, actors, always=not is_own):
            return
        cause = None if measure_in(self.by) else cause_of(context, self.call)
        for actor, asked in zip(actors, self._amounts(context, actors), strict=True):
            changed, amount = self._changed(context, actor, asked)
            if asked.total > 0 == amount.total:
                full.append(changed.name)
            elif amount.dice or amount.unlimited or (amount.total and changed != actor[1]):
                reason = self.reason or (parse(str(self.by)).label if amount.dice else "")
                events.append(sheet_changed(context, actor[0], changed, amount, reason, cause))
        at_most = _("Already at the maximum: {names}.", names=all_of(full))
        if full and not events:
            advice = _("To go past it, raise the maximum or override.")
            raise ProezaError("rule_forbids", joined([at_most, advice], " "), "override")
        if full:
            context.notices.append(at_most)
        context.write_changes(events)

    def _is_tracked(self, context: CommandContext, actor: Actor) -> bool:
        sheet, layout = with_formulas(context.state, actor[1]), context.game.layout
        if is_level(sheet, self.value):
            return False
        found = find(sheet, self.value, layout)
        return any((each.section, each.name) == found[:2] for each in tracked(sheet, layout))

    def _changed(
        self, context: CommandContext, actor: Actor, amount: Amount
    ) -> tuple[Sheet, Amount]:
        """The new sheet, and the amount as far as the value's maximum lets it go."""
        state, (character, sheet) = context.state, actor
        layout, play = state.game.layout, in_play(state, character, state.unsealed)
        if is_level(sheet, self.value):
            return play.adjusted(sheet, self.value, amount.total), amount
        section, name, _value = find(shown := play.shown(sheet), self.value, layout)
        amount = replace(amount, value=f"{section}.{name}", modifiers=play.modifiers)
        if self.call is not None and not self.confirm:
            check_not_taken(context, state.call(self.call), actor, amount.value)
        room = None if self.override else room_in(shown, section, name, layout)
        if room is not None and was_a_counter(state, character.id, maximum_key(section, name)):
            sheet = with_maximum(sheet, section, name, 0)
        elif room is not None:
            amount = limited(amount, min(amount.total, room))
        sheet, rest = play.absorbed(sheet, name, amount.total)
        return play.adjusted(sheet, self.value, rest), amount

    def _amounts(self, context: CommandContext, actors: list[Actor]) -> list[Amount]:
        """What each character's value changes by. Dice are rolled for each of them."""
        measure = measure_in(self.by)
        with dice_from(context, self.dice) as source:
            if isinstance(self.by, int):
                return [Amount(total=self.by)] * len(actors)
            if measure is None or self.call is None:
                return [one_way(rolled(self.by, source), self.by) for _actor in actors]
            call = ruled_call(context, self.call)
            if not self.confirm:
                check_not_disclosed(context, call, actors, is_damage=self.by != measure)
            amount = measured(context, call, measure, taken=self.by != measure)
            return [one_way(amount, self.by)] * len(actors)


class Track(Command, frozen=True, kw_only=True):
    verb = "track"
    translated = Verbs("acompanhar", "seguir")
    summary = _("Show a number against a maximum, as in PV 27/30, or change that maximum.")

    character: Whose
    value: Annotated[str, Term(NAME, _("Value"), _("What to track, such as PV."), "argument")]
    max: Annotated[
        int | None,
        Term(Whole(1, HIGHEST_MAXIMUM), _("Maximum"), _("Its maximum, if not its present value.")),
    ] = None
    stop: Annotated[bool, Term(Flag(), _("Stop"), _("Stop tracking it."))] = False

    def decide(self, context: CommandContext) -> None:
        layout, events = context.game.layout, []
        for character, sheet in characters_named(context, self.character):
            shown = with_formulas(context.state, sheet)
            section, name, value = find(shown, self.value, layout)
            known = {(each.section, each.name): each.maximum for each in tracked(shown, layout)}
            if isinstance(value, str):
                raise ProezaError("invalid_value", _("Only a number can be tracked."), "value")
            maximum = self.max or known.get((section, name)) or value
            if maximum < 1 and not self.stop:
                raise ProezaError("missing_term", _("Give its maximum."), "max")
            changed = with_maximum(sheet, section, name, None if self.stop else maximum)
            if self.max and is_derived(sheet, layout, section, name):  # which it no longer follows
                changed = with_value(changed, section, name, value)
                changed = with_offset(changed, name, -sheet.offsets.get(name, 0))
            if tracked(with_formulas(context.state, changed), layout) != tracked(shown, layout):
                events.append(sheet_changed(context, character, changed, Amount(total=0)))
        context.write_changes(events)
