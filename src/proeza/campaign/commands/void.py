"""Cancelling a throw, one answer, a proposal or a change made in play. Nothing leaves the log."""

from typing import Annotated

from proeza.campaign.commands.context import Command, CommandContext
from proeza.campaign.log import events as e
from proeza.campaign.scene.undo import void_bookkeeping, void_consequences
from proeza.campaign.state.bookkeeping import is_bookkeeping
from proeza.campaign.state.call import Call
from proeza.campaign.state.call_effects import returns
from proeza.campaign.state.current import call_numbers
from proeza.campaign.state.projection import waiting_proposal
from proeza.terms.campaign_kinds import ENTRY
from proeza.terms.fields import Term
from proeza.terms.kinds import Words
from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)


def forget_secrets(context: CommandContext, call: Call) -> None:
    for seat in call.seats:
        if seat.commitment and not seat.answers:
            context.state.store.take_secret(seat.commitment)


class Void(Command, frozen=True, kw_only=True):
    verb = "void"
    summary = _("Cancel a throw, an answer, a proposal or a change. It stays in the log, as void.")

    entry: Annotated[int, Term(ENTRY, _("Entry"), _("The entry to cancel."), "argument")]
    reason: Annotated[
        str,
        Term(Words(), _("Reason"), _("Why. The players read it, unless what is voided is secret.")),
    ]

    def decide(self, context: CommandContext) -> None:
        entry = context.state.entry(self.entry)
        if any(isinstance(event, e.Proposed) for event in entry.events):
            waiting_proposal(context.state, self.entry)
            context.write([e.Voided(entry=self.entry, reason=context.seal(self.reason))])
            return
        if is_bookkeeping(entry):
            _check_sheets_kept(context, entry)
            void_bookkeeping(context, entry, self.reason)
            return
        if not call_numbers(entry):
            message = _(
                "Entry {n} is of a kind that cannot be voided. Correct it with a new change.",
                n=self.entry,
            )
            raise ProezaError("wrong_state", message)
        call = context.state.call(self.entry)
        _check_die_unused(context, call)
        given_back = returns(context.state, call, self.entry)
        reason = context.seal(self.reason, secret=call.sealed)
        voided = e.Voided(entry=self.entry, reason=reason, call=call.number, returns=given_back)
        call.take(context.next_number, voided)
        # A seat that may answer again needs a secret that nobody has seen.
        renewed = recommitted(context, call)
        if call.voided:
            forget_secrets(context, call)
        context.write([voided, *renewed])
        void_consequences(context, call, self.reason)


def _check_sheets_kept(context: CommandContext, entry: e.Entry) -> None:
    state = context.state
    for event in entry.events:
        if not isinstance(event, e.SheetSaved):
            continue
        is_kept = all(map(state.seal, filter(None, (event.sheet, event.was))))
        if not is_kept and state.seal(state.character(event.character).sheet):
            message = _("What that entry did was erased. Correct it with a new change.")
            raise ProezaError("wrong_state", message)


def _check_die_unused(context: CommandContext, call: Call) -> None:
    """A die that was rolled ahead cannot be taken from under the throw that used it."""
    characters = (context.state.character(seat.character) for seat in call.seats if seat.character)
    for spend in (spend for character in characters for spend in character.spent):
        if spend.call == call.number and spend.used_in:
            message = _("That die went with call {n}. Void that one first.", n=spend.used_in)
            raise ProezaError("wrong_state", message)


def recommitted(context: CommandContext, call: Call) -> list[e.Recommitted]:
    """New secrets for the seats that wait, in place of any that the store has."""
    for seat in call.waiting:
        if seat.commitment:
            context.state.store.take_secret(seat.commitment)
    return [
        e.Recommitted(call=call.number, seat=seat.index, commitment=context.commitment())
        for seat in call.waiting
    ]
