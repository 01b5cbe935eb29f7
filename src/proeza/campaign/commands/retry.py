"""Trying a failed throw again."""

from typing import Annotated

from proeza.campaign.commands.context import Command, CommandContext
from proeza.campaign.commands.planning import PlannedCall, secret_sides
from proeza.campaign.commands.throw import write_calls
from proeza.campaign.log import events as e
from proeza.campaign.state.ruling import may_retry, without_dropped
from proeza.campaign.state.stored_terms import thaw
from proeza.rules.campaign_options import (
    CampaignOptions,
    Declare,
    EnteredDice,
    Override,
    PostAddress,
    Waits,
)
from proeza.rules.free_roll import FreeRoll
from proeza.terms.campaign_kinds import ENTRY
from proeza.terms.fields import Term
from proeza.terms.kinds import Whole
from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)


class Retry(Command, frozen=True, kw_only=True):
    verb = "retry"
    summary = _("Try a failed throw again, perhaps eased.")

    entry: Annotated[int, Term(ENTRY, _("Entry"), _("The entry of the failed throw."), "argument")]
    ease: Annotated[
        int, Term(Whole(0, 1000), _("Ease by"), _("Points to take off the difficulty this time."))
    ] = 0
    declare: Declare = ()
    call: Waits = False
    dice: EnteredDice = None
    address: PostAddress = ""
    override: Override = False

    def decide(self, context: CommandContext) -> None:
        write_calls(context, *self.plans(context))

    def plans(self, context: CommandContext) -> tuple[list[PlannedCall], CampaignOptions]:
        """The one call that trying again would make."""
        failed = context.state.call(self.entry)
        failed.check_in_play()
        if failed.called.game != context.state.head.game:
            message = _("The game has changed since. Make it as a new throw.")
            raise ProezaError("rule_forbids", message)
        kind = context.state.throw(failed.called.throw)
        if failed.ruled is None:
            raise ProezaError(
                "wrong_state", _("Call {n} has no published outcome.", n=failed.number)
            )
        if not (self.override or may_retry(kind, failed)):
            raise ProezaError("rule_forbids", _("Only a failed action can be tried again."))
        about = context.state.unsealed(failed.called.about, e.CallText) or e.CallText()
        throw = thaw(
            kind, context.state.terms_of(failed.called, context.unsealed) or {}, about.words
        )
        first = without_dropped(throw, failed)
        throw = first.within_limits(context.state.rules())
        if throw != first:
            context.notices.append(
                _("The house rules now allow less easing, so this try has less.")
            )
        characters = [
            context.state.character(seat.character) if seat.character else None
            for seat in failed.seated
        ]
        target = failed.called.opponent
        sides = [*characters, *([context.state.character(target)] if target else ())]
        plan = PlannedCall(
            throw=throw.eased_by(self.ease),
            characters=characters,
            names=[context.name_at(failed, seat) for seat in failed.seated],
            declared=[self.declare, *[()] * (len(characters) - 1)],
            trait=about.trait,
            basis=context.state.unsealed(failed.called.basis, str) or "",
            open_basis=about.basis,
            secret_sides=failed.called.secret_sides
            if kind is FreeRoll
            else secret_sides(context, kind, sides),
            retry=failed.number,
            place=failed.called.place,
            opponent=target,
        )
        how = CampaignOptions(
            call=self.call,
            hidden=failed.hidden,
            blind=failed.hidden and failed.called.blind,
            dice=self.dice,
            address=self.address,
            override=self.override,
        )
        return [plan], how
