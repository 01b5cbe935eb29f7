"""The events that are not a call's own dice and outcome, in words."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import groupby

from proeza.campaign.log import events as e
from proeza.campaign.reports.bookkeeping import (
    change_words,
    note_words,
    order_roll_words,
    scene_words,
)
from proeza.campaign.reports.saved_rolls import saving_words
from proeza.campaign.state.current import State, name_of
from proeza.campaign.state.ruling import Unseal
from proeza.reports.report import Line, line
from proeza.rules.game import Clock
from proeza.sheets.changes import BELONGINGS
from proeza.sheets.sheet import Sheet
from proeza.terms.fields import Field
from proeza.terms.kinds import Choice
from proeza.text import Catalogue, Message, ProezaError, Text, all_of, formula, joined

_ = Catalogue(__name__)

_MOST_LINES = 40
_BLANK = formula("–")
#: All that players are told of what is done to a character whom they have not met.
ON_SECRET_CHARACTER = _("The narrator worked on a non-player character.")


def event_lines(entry: e.Entry, state: State, unseal: Unseal) -> Iterator[Line]:
    """A line for each thing that the entry did, as far as `unseal` lets on."""
    told = (
        _of_scene(event, state, unseal) or _told(event, entry, state, unseal)
        # The sheets and rolls that follow a new version only take its names.
        for event in (entry.events[:1] if isinstance(entry.events[0], e.GameSet) else entry.events)
    )
    lines = list(dict.fromkeys(filter(None, told)))
    yield from map(line, lines[:_MOST_LINES])
    if (more := len(lines) - _MOST_LINES) > 0:
        yield line(_("and {n} more", n=more))


def clock_words(clock: Clock) -> Message:
    if clock.last:
        return _(
            "Session {session}, round {round}, the last", session=clock.session, round=clock.round
        )
    return _("Session {session}, round {round}", session=clock.session, round=clock.round)


def _told(event: e.Event, entry: e.Entry, state: State, unseal: Unseal) -> Message | None:
    match event:
        case e.Retired() | e.AliasAdded() | e.AliasRemoved() | e.ActionServed() if _is_secret(
            event.character, state, unseal
        ):
            return ON_SECRET_CHARACTER
        case e.SheetSaved() | e.Retired() | e.AliasAdded() | e.ActionServed() | e.Proposed():
            said = _of_character(event, name_of(state, event.character, unseal), unseal)
            if isinstance(event, e.SheetSaved) and unseal(event.sheet, Sheet):
                return _marked(said, event.sheet, state)
            if isinstance(event, e.AliasAdded) and unseal(event.name, str):
                return _marked(said, event.name, state)
            return said
        case e.Created() | e.GameSet() | e.RulesSet() | e.FacesAllowed() | e.NumbersShown():
            return _of_table(event, entry, state, unseal)
        case e.AliasRemoved():
            name = name_of(state, event.character, unseal)
            return _("A forum name of {name} was removed.", name=name)
        case e.PlaceSaved():
            details = unseal(event.value, e.PlaceDetails)
            if details is None:
                return _("The narrator worked on a secret map.")
            said = _("Map {map}: {place}", map=details.map, place=details.name)
            return _marked(said, event.value, state)
        case e.Voided():
            return _voiding(event, state, unseal)
        # After a void they go without saying. A restore in format 2 made them a whole entry.
        case e.Recommitted() if not isinstance(entry.events[0], e.Voided):
            return _("Call {n} has new secrets for its proved dice.", n=event.call)
        case e.Erased():
            return _("Some text was erased for good. Faces and outcomes stand.")
    return None


def _is_secret(number: int, state: State, unseal: Unseal) -> bool:
    character = state.character(number)
    return character.npc and not (unseal(character.sheet, Sheet) or character.known_as)


def _of_scene(event: e.Event, state: State, unseal: Unseal) -> Message | None:
    match event:
        case e.SheetSaved(amount=str()) if changed := change_words(event, state, unseal):
            return _marked(changed, event.sheet, state)
        case e.SheetSaved(amount=str(), npc=True) if state.character(event.character).known_as:
            return _("The sheet of {name} changed.", name=name_of(state, event.character, unseal))
        case e.Noted():
            said = note_words(event, state, unseal)
            return _marked(said, event.text, state) if unseal(event.text, str) else said
        case e.RollSaved() | e.RollRemoved():
            said = saving_words(event, state, unseal)
            return _marked(said, event.roll, state) if unseal(event.roll, e.SavedRoll) else said
        case e.OrderRolled():
            rolled = order_roll_words(event, state, unseal)
            return rolled and _marked(rolled, event.amount, state)
        case e.ClockSet():
            return joined([clock_words(event.clock), *_lapses(event, state, unseal)], " · ")
        case e.SceneSet():
            return scene_words(event, state, unseal)
        case e.Described():
            words = unseal(event.text, str) or _BLANK
            return _("What came of call {n}: {words}", n=event.call, words=words)
        case e.PlaceRemoved():
            return _("The narrator worked on a secret map.")
    return None


def _marked(said: Message, digest: str, state: State) -> Message:
    """Words about a value that the viewer has read, marked if the players cannot read it."""
    seal = state.seal(digest)
    return said if seal and seal.open else joined([_("Hidden"), said], " · ")


def _of_table(
    event: e.Created | e.GameSet | e.RulesSet | e.FacesAllowed | e.NumbersShown,
    entry: e.Entry,
    state: State,
    unseal: Unseal,
) -> Message | None:
    match event:
        case e.Created():
            name = unseal(event.name, str) or ""
            return _("{name} begins, a campaign of {game}.", name=name, game=_first_title(state))
        case e.GameSet():
            changed = _("The game has a new version. Earlier calls keep their own.")
            renames = (formula("{old} → {new}", old=o, new=n) for o, n in event.renamed.items())
            return joined([changed, *renames], " · ") if entry.number > 1 else None
        case e.RulesSet():
            return _house_rules(entry.number, state)
        case e.FacesAllowed(entered=True):
            return _("Players may now enter faces rolled elsewhere.")
        case e.FacesAllowed():
            return _("Players may no longer enter faces rolled elsewhere.")
        case e.NumbersShown(shown=True):
            return _("Throws now show the numbers of non-player characters.")
        case e.NumbersShown():
            return _("Throws now keep the numbers of non-player characters secret.")


def _first_title(state: State) -> Message:
    with suppress(ProezaError):  # a version that no longer loads may have been replaced since
        return state.game_at(1).title
    return state.game.title


def _lapses(event: e.ClockSet, state: State, unseal: Unseal) -> Iterator[Message]:
    for what, lapses in groupby(event.lapsed, lambda lapse: lapse.what):
        names = all_of(name_of(state, lapse.character, unseal) for lapse in lapses)
        label = state.game.bookkeeper.label(what)
        yield _("{what} went unused, and is lost: {names}", what=label, names=names)


def _house_rules(number: int, state: State) -> Message | None:
    earlier = [entry for entry in state.store.scan("rules") if entry < number]
    before = state.rules(earlier[-1]) if earlier else state.game.rules()
    after = state.rules(number)
    changes = [
        _rule_change(field, getattr(after, field.name))
        for field in after.fields()
        if getattr(after, field.name) != getattr(before, field.name)
    ]
    return _("House rules: {changes}", changes=joined(changes, "; ")) if changes else None


def _rule_change(field: Field, value: object) -> Message:
    """A rule and its new value, in the words of the form. A table is only named."""
    kind, label = field.term.kind, field.term.label
    if isinstance(value, Mapping):
        return label
    said: Text | int = value if isinstance(value, int) else str(value)
    if isinstance(value, bool):
        said = _("yes") if value else _("no")
    elif isinstance(kind, Choice):
        said = next(option.label for option in kind.options if option.key == value)
    return formula("{rule}: {value}", rule=label, value=said)


def _of_character(
    event: e.SheetSaved | e.Retired | e.AliasAdded | e.ActionServed | e.Proposed,
    name: str,
    unseal: Unseal,
) -> Message:
    match event:
        case e.SheetSaved():
            return _sheet(event, unseal(event.sheet, Sheet), unseal(event.was, Sheet))
        case e.Retired(back=True):
            return _("{name} is back in play.", name=name)
        case e.Retired(removed=True):
            return _("{name} is taken out of the campaign.", name=name)
        case e.Retired():
            return _("{name} leaves play.", name=name)
        case e.AliasAdded():
            return _("{name} posts as {alias}.", name=name, alias=unseal(event.name, str) or _BLANK)
        case e.ActionServed():
            return _("{name} has served a lost action.", name=name)
        case e.Proposed():
            about = unseal(event.about, e.CallText) or e.CallText()
            action = joined(filter(None, (about.words.get("action") or _BLANK, about.trait)), " · ")
            return _("{name} proposes: {action}", name=name, action=action)


def _sheet(event: e.SheetSaved, sheet: Sheet | None, was: Sheet | None) -> Message:
    if sheet is None:
        return ON_SECRET_CHARACTER if event.npc else _("A sheet, since erased.")
    if event.was is None:
        return _("{name} joins the campaign.", name=sheet.name)
    old, new = _values(was) if was else {}, _values(sheet)
    changes = [
        formula(
            "{name} {old} → {new}", name=key[1], old=old.get(key, _BLANK), new=new.get(key, _BLANK)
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


def _voiding(event: e.Voided, state: State, unseal: Unseal) -> Message:
    told = unseal(event.reason, str)
    reason = told or _BLANK
    if event.call is None and isinstance(state.entry(event.entry).events[0], e.Proposed):
        return _("Proposal {n} declined: {reason}", n=event.entry, reason=reason)
    said = _("Entry {n} is void: {reason}", n=event.entry, reason=reason)
    parts = [_marked(said, event.reason, state) if told else _("Entry {n} is void", n=event.entry)]
    for given in event.returns:
        what: list[Message] = [*map(state.game.bookkeeper.label, given.spent)]
        if given.lost:
            what.append(_.plural("{n} lost action", "{n} lost actions", given.lost))
        name = name_of(state, given.character, unseal)
        parts.append(_("{name} gets back: {what}", name=name, what=all_of(what)))
    return joined(parts, " · ")
