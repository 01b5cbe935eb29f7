"""A change to a sheet, and the amount behind it: in words, and checked."""

from collections.abc import Iterator

from proeza.campaign.calls.words import ORIGINS
from proeza.campaign.handler import BLANK
from proeza.campaign.log import events as e
from proeza.campaign.log.hashing import Unseal
from proeza.campaign.state.current import State, name_of
from proeza.campaign.verify.findings import wrong
from proeza.dice import as_written_today, roll
from proeza.rules.throw import MEASURES
from proeza.sheets.changes import BELONGINGS, Difference, differences
from proeza.sheets.sheet import Sheet
from proeza.sheets.tracked import Tracked, tracked
from proeza.text import Catalogue, Message, Text, formula, joined

_ = Catalogue(__name__)

_MOST_FACES = 20
_NOT_AS_STATED = _("It does not change the sheet by what it says.")


def change_words(event: e.SheetSaved, state: State, unseal: Unseal) -> Message | None:
    """A change made in play, as in `Iria: Vida 12 → 8/12 · margin of call 7`, if it can be seen."""
    sheet, was = unseal(event.sheet, Sheet), unseal(event.was, Sheet)
    amount = unseal(event.amount, e.Amount)
    if amount is None:
        return None
    if not (sheet and was):  # erased, along with a belonging's name
        by = formula("{name}: {n}", name=name_of(state, event.character, unseal), n=amount.total)
        return joined(filter(None, [by, *amount_words(amount), unseal(event.reason, str)]), " · ")
    now = {(each.section, each.name): each for each in tracked(sheet, state.game.layout)}
    changed = [(each, now.get(each[:2])) for each in differences(was, sheet)]
    said = [_difference(*pair) for pair in changed] or [*_tracking(was, sheet, state)]
    parts: list[Text | None] = [
        formula("{name}: {changes}", name=sheet.name, changes=joined(said or [_("no change")])),
        *amount_words(amount),
        _limit(amount),
        unseal(event.reason, str),
        *(warning for _each, value in changed if value and (warning := _warning(value))),
    ]
    return joined(filter(None, parts), " · ")


def _difference(change: Difference, value: Tracked | None) -> Message:
    name = change.name if change.section else _("Level")
    new = value.amount() if value and change.section != BELONGINGS else change.new
    return formula("{name} {old} → {new}", name=name, old=change.old, new=new)


def _tracking(was: Sheet, sheet: Sheet, state: State) -> Iterator[Message]:
    before, after = tracked(was, state.game.layout), tracked(sheet, state.game.layout)
    yield from (each.words() for each in after if each not in before)
    for each in before:
        if all(each.path != other.path for other in after):
            yield _("{name} is no longer tracked", name=each.name)


def _warning(value: Tracked) -> Message | None:
    if value.is_out:
        return at_zero(value)
    return _("above the maximum") if value.maximum and value.value > value.maximum else None


def _limit(amount: e.Amount) -> Message | None:
    if amount.unlimited is None:
        return None
    if amount.total:
        return _("{n}, stopped at the maximum", n=amount.unlimited)
    return _("it came to less than zero")


def amount_words(amount: e.Amount) -> Iterator[Message]:
    if amount.dice and amount.dice.faces and amount.origin:
        faces = amount.dice.faces
        listed = joined([*faces[:_MOST_FACES], *([formula("…")] if faces[_MOST_FACES:] else ())])
        yield formula("{dice} ({faces})", dice=amount.notation, faces=listed)
        yield ORIGINS[amount.origin]
    elif amount.call and amount.measure:
        yield _("{what} of call {n}", what=MEASURES[amount.measure], n=amount.call)
    elif amount.call:
        yield _("found in call {n}", n=amount.call)


def at_zero(value: Tracked) -> Message:
    return _("{name} at zero or less", name=value.name)


def edit_words(event: e.SheetSaved, sheet: Sheet, was: Sheet | None) -> Message:
    if event.was is None:
        return _("{name} joins the campaign.", name=sheet.name)
    old, new = _values(was) if was else {}, _values(sheet)
    changes = [
        formula(
            "{name} {old} → {new}", name=key[1], old=old.get(key, BLANK), new=new.get(key, BLANK)
        )
        for key in old | new
        if was and old.get(key) != new.get(key)
    ]
    if not changes:
        return _("The sheet of {name} changed.", name=sheet.name)
    return formula("{name}: {changes}", name=sheet.name, changes=joined(changes))


def _values(sheet: Sheet) -> dict[tuple[str, Text], int | str]:
    values: dict[tuple[str, Text], int | str] = {("", _("Name")): sheet.name}
    if sheet.level is not None:
        values["", _("Level")] = sheet.level
    values |= {(BELONGINGS, name): n for name, n in sheet.belongings.items()}
    return values | {(k, n): v for k, named in sheet.sections.items() for n, v in named.items()}


def check_change(state: State, event: e.SheetSaved, unseal: Unseal) -> None:
    if event.was != state.character(event.character).sheet:
        raise wrong(_NOT_AS_STATED)
    if (amount := unseal(event.amount, e.Amount)) is None:
        return
    check_amount(state, amount, unseal)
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


def check_amount(state: State, amount: e.Amount, unseal: Unseal) -> None:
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
