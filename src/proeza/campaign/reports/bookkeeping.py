"""The events of a scene in words: changes to sheets, notes, rolls for the order, and turns."""

from collections.abc import Iterator

from proeza.campaign.log import events as e
from proeza.campaign.reports.calls import ORIGINS
from proeza.campaign.state.current import State, name_of
from proeza.campaign.state.ruling import Unseal
from proeza.rules.throw import MEASURES
from proeza.sheets.changes import BELONGINGS, Difference, differences
from proeza.sheets.sheet import Sheet
from proeza.sheets.tracked import Tracked, tracked
from proeza.text import Catalogue, Message, Text, formula, joined

_ = Catalogue(__name__)

_MOST_FACES = 20


def change_words(event: e.SheetSaved, state: State, unseal: Unseal) -> Message | None:
    """A change made in play, as in `Iria: Vida 12 → 8/12 · margin of call 7`, if it can be seen."""
    sheet, was = unseal(event.sheet, Sheet), unseal(event.was, Sheet)
    amount = unseal(event.amount, e.Amount)
    if amount is None:
        return None
    if not (sheet and was):  # erased, along with a belonging's name
        by = formula("{name}: {n}", name=name_of(state, event.character, unseal), n=amount.total)
        return joined(filter(None, [by, *_source(amount), unseal(event.reason, str)]), " · ")
    now = {(each.section, each.name): each for each in tracked(sheet, state.game.layout)}
    changed = [(each, now.get(each[:2])) for each in differences(was, sheet)]
    said = [_difference(*pair) for pair in changed] or [*_tracking(was, sheet, state)]
    parts: list[Text | None] = [
        formula("{name}: {changes}", name=sheet.name, changes=joined(said or [_("no change")])),
        *_source(amount),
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


def at_zero(value: Tracked) -> Message:
    return _("{name} at zero or less", name=value.name)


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


def _source(amount: e.Amount) -> Iterator[Message]:
    if amount.dice and amount.dice.faces and amount.origin:
        faces = amount.dice.faces
        listed = joined([*faces[:_MOST_FACES], *([formula("…")] if faces[_MOST_FACES:] else ())])
        yield formula("{dice} ({faces})", dice=amount.notation, faces=listed)
        yield ORIGINS[amount.origin]
    elif amount.call and amount.measure:
        yield _("{what} of call {n}", what=MEASURES[amount.measure], n=amount.call)
    elif amount.call:
        yield _("found in call {n}", n=amount.call)


def order_roll_words(event: e.OrderRolled, state: State, unseal: Unseal) -> Message | None:
    if (amount := unseal(event.amount, e.Amount)) is None:
        return None
    name = name_of(state, event.character, unseal)
    rolled = _("Initiative of {name}: {n}", name=name, n=amount.total)
    return joined([rolled, *_source(amount)], " · ")


def note_words(event: e.Noted, state: State, unseal: Unseal) -> Message:
    if (text := unseal(event.text, str)) is None:
        return _("A note that is secret, or was erased.")
    return _("Note on {name}: {text}", name=name_of(state, event.character, unseal), text=text)


def scene_words(event: e.SceneSet, state: State, unseal: Unseal) -> Message:
    if event.turn is None:
        return _("The scene ends.")
    said = [_("Turn of {name}", name=name_of(state, event.turn, unseal))]
    rest = [number for number in event.order if number not in (event.turn, *event.acted)]
    if rest:
        names = joined(name_of(state, number, unseal) for number in rest)
        said.append(_("yet to act: {names}", names=names))
    return joined(said, " · ")
