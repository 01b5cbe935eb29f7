"""Changing one effect of a ruling, or any other change made in play, after the fact."""

from typing import Annotated

from msgspec.structs import replace

from proeza.campaign.characters.amounts import changed_value, limited, sheet_changed
from proeza.campaign.characters.editing import Confirm
from proeza.campaign.conditions.active import condition_record, in_play, readable
from proeza.campaign.conditions.laying import laid
from proeza.campaign.context import Command, CommandContext, Verbs
from proeza.campaign.corrections.voiding import take_back
from proeza.campaign.log import events as e
from proeza.campaign.log.values import Amount
from proeza.rules.effects import MOST_TURNS
from proeza.terms.campaign_kinds import ENTRY
from proeza.terms.fields import Term
from proeza.terms.kinds import Whole
from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)


class Amend(Command, frozen=True, kw_only=True):
    verb = "amend"
    translated = Verbs("corrigir", "corregir")
    summary = _("Give an effect another amount, or a condition other turns.")

    entry: Annotated[int, Term(ENTRY, _("Entry"), _("The entry of the effect."), "argument")]
    to: Annotated[
        int,
        Term(
            Whole(),
            _("New number"),
            _("The amount with its sign, such as -4, or the turns from now."),
            "argument",
        ),
    ]
    confirm: Confirm = False

    def decide(self, context: CommandContext) -> None:
        events = context.state.entry(self.entry).events
        changes = [event for event in events if isinstance(event, e.SheetSaved) and event.amount]
        if any(isinstance(event, e.ConditionLaid) for event in events):
            self._amend_turns(context)
        elif len(changes) == 1 and (path := changed_value(context.state, changes[0], self.entry)):
            self._amend_amount(context, changes[0], path)
        else:
            message = _("Entry {n} did not change one number or lay a condition.", n=self.entry)
            raise ProezaError("wrong_state", message, "entry")

    def _amend_turns(self, context: CommandContext) -> None:
        state = context.state
        old = readable(state, record := condition_record(state, self.entry), state.unsealed)
        if old is None or self.entry not in state.character(record.laid.character).conditions:
            raise ProezaError("wrong_state", _("The character does not have that condition."))
        details = replace(old.details, turns=Whole(1, MOST_TURNS).read(self.to))
        secret = record.laid.details in state.entry(self.entry).secrets
        name = old.name if isinstance(old.name, str) and not details.key else ""
        character = state.character(record.laid.character)
        anew = laid(context, character, details, name, secret=secret, cause=record.laid.cause)
        context.write([e.ConditionEnded(condition=self.entry), anew])

    def _amend_amount(self, context: CommandContext, event: e.SheetSaved, path: str) -> None:
        state = context.state
        was = context.unsealed(event.amount, Amount)
        if self.to > 0 > was.total and not self.confirm:
            message = _(
                "That took {n} away. To take {to} instead, write -{to}; to add it, confirm.",
                n=-was.total,
                to=self.to,
            )
            raise ProezaError("invalid_value", message, "confirm")
        take_back(context, self.entry)
        character = state.character(event.character)
        seal = state.seal(character.sheet)
        play = in_play(state, character, state.unsealed)
        done = seal and play.applied(state.sheet(seal), path, self.to, is_cost=was.cost)
        if not done:
            raise ProezaError("wrong_state", _("That number is no longer on the sheet."))
        if self.to:
            amount = Amount(
                total=self.to,
                cost=was.cost,
                condition=was.condition,
                value=path,
                modifiers=play.modifiers,
            )
            amount = limited(amount, done.total, stopped=True)
            cause = event.cause or was.call
            context.write([sheet_changed(context, character, done.sheet, amount, cause=cause)])
