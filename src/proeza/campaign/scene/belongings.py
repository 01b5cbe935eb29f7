"""What characters carry: giving it, and taking what a search found."""

from typing import Annotated

from proeza.campaign.calls.answer import CallNumber
from proeza.campaign.calls.stored_terms import thaw
from proeza.campaign.characters.amounts import one_way, rolled, sheet_changed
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
    dice_from,
    measure_in,
    ruled_call,
)
from proeza.campaign.state.lookups import call_text
from proeza.rules.campaign_options import EnteredDice
from proeza.sheets.tracked import with_belonging
from proeza.terms.campaign_kinds import CharacterName, HowMuch
from proeza.terms.fields import Term
from proeza.terms.kinds import LONGEST_NAME, NAME
from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)


class Give(Command, frozen=True, kw_only=True):
    verb = "give"
    translated = Verbs("dar", "dar")
    summary = _("Add to a character's belongings, or take from them, such as arrows -2.")
    for_players = True

    character: Whose
    thing: Annotated[str, Term(NAME, _("Thing"), _("What they get or lose."), "argument")]
    amount: Annotated[
        int | str,
        Term(
            HowMuch(), _("Amount"), _("How many, such as 5, -2 or 2d6. With none, 1."), "argument"
        ),
    ] = 1
    call: Cause = None
    dice: EnteredDice = None
    reason: Reason = ""

    def decide(self, context: CommandContext) -> None:
        if measure_in(self.amount) or not self.amount:
            raise ProezaError("invalid_value", _("Give a number other than 0, or dice."), "amount")
        actors, events = characters_named(context, self.character), []
        if is_proposed(context, self, actors, always=False):
            return
        cause = cause_of(context, self.call)
        with dice_from(context, self.dice) as source:
            for character, sheet in actors:
                by = self.amount
                amount = (
                    Amount(total=by) if isinstance(by, int) else one_way(rolled(by, source), by)
                )
                changed = with_belonging(sheet, self.thing, amount.total)
                events.append(
                    sheet_changed(context, character, changed, amount, self.reason, cause)
                )
        context.write(events)


class Take(Command, frozen=True, kw_only=True):
    verb = "take"
    translated = Verbs("recolher", "recoger")
    summary = _("Put what a search found among the finder's belongings.")

    call: CallNumber
    character: Annotated[
        str, Term(CharacterName(), _("Character"), _("Who gets it, if not the finder."))
    ] = ""
    confirm: Disclose = False

    def decide(self, context: CommandContext) -> None:
        call = ruled_call(context, self.call)
        ruling = context.ruling(call)
        text = call_text(call.called.about, context.state.unsealed)
        ruling.frozen = thaw(type(ruling.frozen), ruling.frozen.options(), text.words)
        if (found := ruling.result().found()) is None:
            message = _("Call {n} found nothing that has a name.", n=call.number)
            raise ProezaError("wrong_state", message)
        for entry, seal in call.amounts:
            if context.unsealed(seal, Amount).measure is None:
                raise ProezaError(
                    "wrong_state", _("That was already taken, in entry {n}.", n=entry)
                )
        finder = call.seats[0]
        name = self.character or (context.name_at(call, finder) if finder.character else None)
        character, sheet = context.character(name)
        if not self.confirm:
            check_not_disclosed(context, call, [(character, sheet)])
        thing, count = found
        changed = with_belonging(sheet, thing[:LONGEST_NAME].strip(), count)
        amount = Amount(total=count, call=call.number)
        context.write([sheet_changed(context, character, changed, amount)])
