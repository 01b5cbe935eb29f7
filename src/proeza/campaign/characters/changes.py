"""A change to a sheet, and the amount behind it: in words, and checked."""

from collections.abc import Iterator
from typing import Any

from proeza.campaign.calls.words import ORIGINS
from proeza.campaign.characters.renamed import layout_then
from proeza.campaign.conditions.active import named_conditions
from proeza.campaign.handler import BLANK
from proeza.campaign.log import events as e
from proeza.campaign.log.hashing import Unseal
from proeza.campaign.log.values import Amount
from proeza.campaign.state.current import State
from proeza.campaign.state.lookups import name_of
from proeza.campaign.verify.findings import wrong
from proeza.dice import as_written_today, roll
from proeza.rules.throw import MEASURES
from proeza.sheets.changes import BELONGINGS, OFFSETS, Difference, differences
from proeza.sheets.derived import as_played
from proeza.sheets.sheet import Layout, Sheet
from proeza.sheets.tracked import Tracked, tracked
from proeza.text import Catalogue, Message, Text, formula, joined

_ = Catalogue(__name__)

_MOST_FACES = 20
_NOT_AS_STATED = _("It does not change the sheet by what it says.")


def change_words(
    event: e.SheetSaved, entry: int, state: State, unseal: Unseal, *, brief: bool = False
) -> Message | None:
    """A change made in play, as in `Iria: Vida 12 → 8/12 · margin of call 7`, if it can be seen.

    `brief` leaves out where it came from.
    """
    sheet, was = unseal(event.sheet, Sheet), unseal(event.was, Sheet)
    amount = unseal(event.amount, Amount)
    if amount is None:
        return None
    if not (sheet and was):  # erased, along with a belonging's name
        by = formula("{name}: {n}", name=name_of(state, event.character, unseal), n=amount.total)
        return joined(filter(None, [by, *amount_words(amount), unseal(event.reason, str)]), " · ")
    layout = layout_then(state, entry)
    was, sheet = (as_played(each, layout, state.rules(), amount.modifiers) for each in (was, sheet))
    now = {(each.section, each.name): each for each in tracked(sheet, layout)}
    changed = [(x, now.get(x[:2])) for x in differences(was, sheet) if x.section != OFFSETS]
    said = [_difference(*pair, layout) for pair in changed] or [*_tracking(was, sheet, layout)]
    parts: list[Text | None] = [
        formula("{name}: {changes}", name=sheet.name, changes=joined(said or [_("no change")])),
        None if brief else _cause(event, amount, state, unseal),
        *(() if brief and not amount.dice else amount_words(amount)),
        _limit(amount),
        unseal(event.reason, str),
        *(warning for _each, value in changed if value and (warning := _warning(value, layout))),
    ]
    return joined(filter(None, parts), " · ")


def _cause(event: e.SheetSaved, amount: Amount, state: State, unseal: Unseal) -> Text | None:
    if amount.condition:
        return next(
            (each.name for each in named_conditions(state, [amount.condition], unseal)), None
        )
    is_call = event.cause and state.store.get("call", event.cause)
    return _("from call {n}", n=event.cause) if event.cause and is_call else None


def _difference(change: Difference, value: Tracked | None, layout: Layout[Any]) -> Message:
    name = layout.label(change.name) if change.section else _("Level")
    new = value.amount() if value and change.section != BELONGINGS else change.new
    return formula("{name} {old} → {new}", name=name, old=change.old, new=new)


def _tracking(was: Sheet, sheet: Sheet, layout: Layout[Any]) -> Iterator[Message]:
    before, after = tracked(was, layout), tracked(sheet, layout)
    yield from (each.words(layout) for each in after if each not in before)
    for each in before:
        if all(each.path != other.path for other in after):
            yield _("{name} is no longer tracked", name=layout.label(each.name))


def _warning(value: Tracked, layout: Layout[Any]) -> Message | None:
    if value.is_out:
        return at_zero(value, layout)
    return _("above the maximum") if value.maximum and value.value > value.maximum else None


def _limit(amount: Amount) -> Message | None:
    if amount.unlimited is None:
        return None
    if amount.stopped and amount.unlimited < 0:
        return _("{n}, stopped at the minimum", n=amount.unlimited)
    if amount.total or amount.stopped:
        return _("{n}, stopped at the maximum", n=amount.unlimited)
    return _("it came to less than zero")


def amount_words(amount: Amount) -> Iterator[Message]:
    if amount.dice and amount.dice.faces and amount.origin:
        faces = amount.dice.faces
        listed = joined([*faces[:_MOST_FACES], *([formula("…")] if faces[_MOST_FACES:] else ())])
        yield formula("{dice} ({faces})", dice=amount.notation, faces=listed)
        yield ORIGINS[amount.origin]
    elif amount.call and amount.measure:
        yield _("{what} of call {n}", what=MEASURES[amount.measure], n=amount.call)
    elif amount.call:
        yield _("found in call {n}", n=amount.call)


def at_zero(value: Tracked, layout: Layout[Any]) -> Message:
    return _("{name} at zero or less", name=layout.label(value.name))


def edit_words(sheet: Sheet, was: Sheet | None, entry: int, state: State) -> Message:
    layout = layout_then(state, entry)
    old, new = (_values(as_played(x, layout, state.rules()), layout) for x in (was or sheet, sheet))
    texts = {section.key for section in layout.sections if section.text}

    def change(key: tuple[str, Text]) -> Message:
        if key[0] in texts:  # which may run to pages
            return _("{name} (text)", name=key[1])
        was, now = old.get(key, BLANK), new.get(key, BLANK)
        return formula("{name} {old} → {new}", name=key[1], old=was, new=now)

    changes = [change(key) for key in old | new if old.get(key) != new.get(key)]
    if not changes:
        return _("The sheet of {name} changed.", name=sheet.name)
    return formula("{name}: {changes}", name=sheet.name, changes=joined(changes))


def _values(sheet: Sheet, layout: Layout[Any]) -> dict[tuple[str, Text], int | Text]:
    values: dict[tuple[str, Text], int | Text] = {("", _("Name")): sheet.name}
    if sheet.level is not None:
        values["", _("Level")] = sheet.level
    values |= {(BELONGINGS, name): n for name, n in sheet.belongings.items()}
    return values | {
        (key, layout.label(name)): layout.label(value) if isinstance(value, str) else value
        for key, named in sheet.sections.items()
        for name, value in named.items()
    }


def check_change(state: State, event: e.SheetSaved, unseal: Unseal, *, was_due: bool) -> None:
    if event.was != state.character(event.character).sheet:
        raise wrong(_NOT_AS_STATED)
    if (amount := unseal(event.amount, Amount)) is None:
        return
    check_amount(state, amount, unseal)
    before, after = unseal(event.was, Sheet), unseal(event.sheet, Sheet)
    if not (before and after):
        return
    if amount.effect:  # what was due has checked it
        if not was_due and _knows_cause(state, event, amount, unseal):
            raise wrong(_("It is an effect that the rules do not give."))
        return
    changes = differences(before, after)
    names = {each.name for each in changes}
    if amount.total < 0 and any(names == {*pair} for pair in state.game.layout.absorbed_by.items()):
        changes = [Difference("", "", sum(x.old for x in changes), sum(x.new for x in changes))]
    penalties = {section.key for section in state.game.layout.sections if section.sign == "-"}
    for section, _name, old, new in changes:
        due = old + amount.total
        if len(changes) > 1 or new != (max(due, 0) if section in penalties else due):
            raise wrong(_NOT_AS_STATED)
    # Only a penalty that is already at zero can stay as it was.
    if amount.total and not changes and not (amount.total < 0 and penalties):
        raise wrong(_NOT_AS_STATED)


def _knows_cause(state: State, event: e.SheetSaved, amount: Amount, unseal: Unseal) -> bool:
    """Whether this copy of the log has all that it takes to tell which effects were due."""
    if amount.condition:
        return any(named_conditions(state, [amount.condition], unseal))
    return not event.cause or state.ruling(state.call(event.cause), unseal) is not None


def check_amount(state: State, amount: Amount, unseal: Unseal) -> None:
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
