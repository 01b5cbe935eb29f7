"""Checking changes to sheets, rolls for a scene's order, and the voids of those changes."""

from collections.abc import Callable, Mapping
from typing import Any

from proeza.campaign.log import events as e
from proeza.campaign.log.hashing import Seal
from proeza.campaign.state.bookkeeping import restored_sheets
from proeza.campaign.state.current import State
from proeza.campaign.state.ruling import Unseal
from proeza.campaign.verify.calls import wrong
from proeza.dice import as_written_today, roll
from proeza.sheets.changes import differences
from proeza.sheets.sheet import Sheet
from proeza.text import Catalogue

_ = Catalogue(__name__)

_NOT_AS_STATED = _("It does not change the sheet by what it says.")


def check_bookkeeping(
    state: State, entry: e.Entry, seals: Mapping[str, Seal], tick: Callable[[], None]
) -> None:
    """Check an entry against the state before it, as far as this copy's seals allow."""

    def unseal(digest: str | None, shape: type[Any]) -> Any:
        seal = seals.get(digest or "")
        return seal.read(shape) if seal else state.unsealed(digest, shape)

    totals = {}
    for event in entry.events:
        tick()
        match event:
            case e.SheetSaved(amount=str()):
                _check_change(state, event, unseal)
            case e.OrderRolled() if amount := unseal(event.amount, e.Amount):
                _check_amount(state, amount, unseal)
                totals[event.character] = amount.total
            case e.SceneSet():
                known = [totals[number] for number in event.order if number in totals]
                if known != sorted(known, reverse=True):
                    raise wrong(_("Its order is not that of its rolls."))
            case e.Voided(call=None):
                _check_void(state, state.entry(event.entry), entry, unseal)


def _check_change(state: State, event: e.SheetSaved, unseal: Unseal) -> None:
    if event.was != state.character(event.character).sheet:
        raise wrong(_NOT_AS_STATED)
    if (amount := unseal(event.amount, e.Amount)) is None:
        return
    _check_amount(state, amount, unseal)
    before, after = unseal(event.was, Sheet), unseal(event.sheet, Sheet)
    if not (before and after):
        return
    changes = differences(before, after)
    penalties = {section.key for section in state.game.layout.sections if section.sign == "-"}
    for section, _name, old, new in changes:
        due = old + amount.total
        if len(changes) > 1 or new != (max(due, 0) if section in penalties else due):
            raise wrong(_NOT_AS_STATED)
    # Only a penalty that is already at zero can stay as it was.
    if amount.total and not changes and not (amount.total < 0 and penalties):
        raise wrong(_NOT_AS_STATED)


def _check_amount(state: State, amount: e.Amount, unseal: Unseal) -> None:
    whole = amount.total if amount.unlimited is None else amount.unlimited
    if not min(whole, 0) <= amount.total <= max(whole, 0):
        raise wrong(_NOT_AS_STATED)
    if amount.dice:
        # An amount has no label, so the first edition reads it as any later one does.
        again = roll(as_written_today(amount.notation, 1), dice=amount.dice.faces)
        if (again.total, again.sides) != (whole, amount.dice.sides):
            raise wrong(_("Its dice do not give its number."))
    if amount.call is not None:
        call = state.call(amount.call)
        call.check_in_play()
        if ruling := state.ruling(call, unseal):
            due = ruling.result().measures().get(amount.measure or "total")
            if due is None or abs(due) != abs(whole):
                raise wrong(_("Its number is not that of the ruling that it names."))


def _check_void(state: State, voided: e.Entry, entry: e.Entry, unseal: Unseal) -> None:
    saved = {x.character: x.sheet for x in entry.events if isinstance(x, e.SheetSaved)}
    for character, due in restored_sheets(state, voided, entry.format):
        sheet = unseal(saved.get(character.id), Sheet)
        if character.id not in saved or (sheet and differences(due, sheet)):
            raise wrong(_("It does not undo the change that it voids."))
