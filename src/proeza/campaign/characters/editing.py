"""The characters of a campaign: adding, changing and retiring them."""

import re
from collections.abc import Callable, Iterable, Mapping
from itertools import count, islice
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec.structs import replace

from proeza.campaign.characters.events import name_taken
from proeza.campaign.conditions.active import with_formulas
from proeza.campaign.context import Command, CommandContext, Verbs
from proeza.campaign.log import events as e
from proeza.campaign.log.hashing import canonical
from proeza.campaign.log.values import Request
from proeza.campaign.players.proposals import propose
from proeza.campaign.rolls.saving import copy_rolls
from proeza.campaign.state.records import Actor, Character
from proeza.sheets.changes import edits_between, remembering_import
from proeza.sheets.derived import with_offsets_fitted
from proeza.sheets.edits import edit, new_sheet
from proeza.sheets.sheet import Sheet
from proeza.sheets.tracked import tracked, with_maxima_fitted
from proeza.terms.campaign_kinds import Assignments, CharacterName
from proeza.terms.fields import Term
from proeza.terms.kinds import LONGEST_NAME, NAME, Flag, Whole
from proeza.text import Catalogue, Message, ProezaError, all_of, fold, joined, quoted

_ = Catalogue(__name__)

MOST_CHARACTERS = 1000
T = TypeVar("T")
Who = Annotated[str, Term(CharacterName(), _("Character"), _("The character's name."), "argument")]
_Changes = Annotated[
    Mapping[str, Any] | None,
    Term(Assignments(), _("Values"), _("A part of the sheet and its value, such as Destreza=B.")),
]
Confirm = Annotated[
    bool, Term(Flag(), _("Confirm"), _("Go ahead with what was refused until you confirm it."))
]


def save_sheets(context: CommandContext, sheets: Iterable[tuple[Character | None, Sheet]]) -> None:
    """Write the sheets that are new or have changed, as one entry."""
    roster = context.state.roster()
    owners = {fold(sheet.name): character.id for character, sheet in roster}
    before = {character.id: sheet for character, sheet in roster}
    last = context.state.last_character()
    events = []
    for character, written in sheets:
        if character is None:
            last += 1
        number = character.id if character else last
        sheet = with_maxima_fitted(written, before.get(number))
        sheet = with_offsets_fitted(sheet, before.get(number, sheet), context.game.layout)
        if character and character.npc and not sheet.npc:  # its earlier values stay secret
            sheet = replace(sheet, imported={})
        if owners.setdefault(fold(sheet.name), number) != number:
            raise name_taken(sheet.name, "name")
        if last > MOST_CHARACTERS:
            message = _("A campaign has at most {n} characters.", n=MOST_CHARACTERS)
            raise ProezaError("limit_exceeded", message)
        if number not in before or _comparable(sheet) != _comparable(before[number]):
            sealed = context.seal(sheet, secret=sheet.npc)
            was = character.sheet if character else None
            events.append(e.SheetSaved(character=number, sheet=sealed, was=was, npc=sheet.npc))
    context.write_changes(events)


def save_or_propose(context: CommandContext, was: Actor | None, sheet: Sheet) -> None:
    """Save the narrator's sheet. A player's waits for their approval, as the edits that make it."""
    if context.viewer.narrates:
        save_sheets(context, [(was and was[0], sheet)])
        return
    if sheet.npc:
        raise ProezaError("forbidden", _("Only the narrator has non-player characters."))
    if not (was or context.viewer.guest):
        raise ProezaError(
            "forbidden", _("To make a character, ask the narrator for an invitation.")
        )
    namesake = context.state.find(sheet.name)
    if namesake and not namesake[0].npc and namesake[0].id != (was and was[0].id):
        raise name_taken(sheet.name, "name")
    if edits := edits_between(was[1] if was else Sheet(name=""), sheet, context.game.layout):
        values = tracked(with_formulas(context.state, was[1]), context.game.layout) if was else ()
        stood = {each.path: each.value for each in values}
        request = Request(kind="edit" if was else "add", options=edits, tracked=stood)
        propose(context, was and was[0], request)
    else:
        context.notices.append(_("Nothing changed."))


def publication(changes: Iterable[tuple[Sheet, Sheet]]) -> list[Message]:
    """What to confirm, if any of these changes makes a secret sheet public."""
    names = [after.name for before, after in changes if before.npc and not after.npc]
    message = _("This shows the players, for good, the sheet of {names}.", names=all_of(names))
    return [message] if names else []


def confirmed(read: Callable[[bool], tuple[T, list[Message]]], confirm: bool) -> T:
    """What `read(confirm)` gives, or one refusal with all that there is to confirm.

    Otherwise, confirming the first doubt would let the others through unseen.
    """
    try:
        result, doubts = read(confirm)
    except ProezaError as error:
        if error.field == "confirm":
            error.message = joined([*read(True)[1], error.message], " ")
        raise
    if doubts and not confirm:
        advice = _("Correct it, or confirm that it is meant.")
        raise ProezaError("rule_forbids", joined([*doubts, advice], " "), "confirm")
    return result


def _comparable(sheet: Sheet) -> bytes:
    filled = {key: values for key, values in sheet.sections.items() if values}
    return canonical(msgspec.structs.replace(sheet, sections=filled, imported={}))


def edited(
    context: CommandContext, sheet: Sheet, changes: Mapping[str, Any] | None, *, confirm: bool
) -> Sheet:
    texts = {}
    for name, value in (changes or {}).items():
        if isinstance(value, bool) or not isinstance(value, str | int | None):
            message = _("{value} is neither a text nor a whole number.", value=quoted(value))
            raise ProezaError("invalid_value", message, name)
        texts[name] = value if isinstance(value, str) else "" if value is None else _digits(value)
    return edit(sheet, texts, context.game.layout, context.state.rules(), confirm=confirm)


def _digits(number: int) -> str:
    return str(Whole(-(10**12), 10**12).read(number))


class Add(Command, frozen=True, kw_only=True):
    verb = "add"
    translated = Verbs("adicionar", "añadir")
    summary = _("Add a character.")
    for_players = True

    name: Annotated[str, Term(NAME, _("Name"), _("The character's name."), "argument")]
    set: _Changes = None
    npc: Annotated[
        bool,
        Term(Flag(), _("Non-player character"), _("Players never see such a character's sheet.")),
    ] = False
    confirm: Confirm = False

    def decide(self, context: CommandContext) -> None:
        blank = new_sheet(self.name, context.game.layout, context.state.rules())
        blank = msgspec.structs.replace(blank, npc=self.npc)
        save_or_propose(context, None, edited(context, blank, self.set, confirm=self.confirm))


class Edit(Command, frozen=True, kw_only=True):
    verb = "edit"
    translated = Verbs("editar", "editar")
    summary = _("Change a character's sheet. An empty value clears that part.")
    for_players = True

    character: Who
    set: _Changes = None
    confirm: Confirm = False

    def decide(self, context: CommandContext) -> None:
        character, sheet = context.character(self.character)

        def read(confirm: bool) -> tuple[Sheet, list[Message]]:
            changed = edited(context, sheet, self.set, confirm=confirm)
            return changed, publication([(sheet, changed)])

        changed = confirmed(read, self.confirm)
        save_or_propose(context, (character, sheet), remembering_import(changed, sheet))


class Copy(Command, frozen=True, kw_only=True):
    verb = "copy"
    translated = Verbs("copiar", "copiar")
    summary = _("Add numbered copies of a character, with their tracked values at the maximum.")

    character: Who
    count: Annotated[int, Term(Whole(1, 100), _("Copies"), _("How many to add."))] = 1

    def decide(self, context: CommandContext) -> None:
        original, sheet = context.character(self.character)
        for each in tracked(sheet, context.game.layout):
            if each.maximum:
                values = sheet.sections[each.section] | {each.name: each.maximum}
                sheet = msgspec.structs.replace(
                    sheet, sections=sheet.sections | {each.section: values}
                )
        stem = re.sub(r" [0-9]{1,4}$", "", sheet.name)[: LONGEST_NAME - 5].rstrip()
        taken = {fold(other.name) for _other, other in context.state.roster()}
        free = (name for n in count(1) if fold(name := f"{stem} {n}") not in taken)
        names = islice(free, self.count)
        first = context.state.last_character() + 1
        save_sheets(
            context,
            [
                (None, msgspec.structs.replace(sheet, name=n, player="", imported={}, offsets={}))
                for n in names
            ],
        )
        copy_rolls(context, original, range(first, first + self.count))


class Retire(Command, frozen=True, kw_only=True):
    verb = "retire"
    translated = Verbs("aposentar", "retirar")
    summary = _("Take a character out of play. Their sheet and their entries stay.")

    character: Who
    back: Annotated[bool, Term(Flag(), _("Bring back"), _("Bring them back into play."))] = False

    def decide(self, context: CommandContext) -> None:
        character, _sheet = context.character(self.character)
        if character.retired == self.back:
            context.write([e.Retired(character=character.id, back=self.back)])
        else:
            context.notices.append(_("Nothing changed."))


class Alias(Command, frozen=True, kw_only=True):
    verb = "alias"
    translated = Verbs("apelido", "apodo")
    summary = _("Remember the forum name of a character's player.")

    character: Who
    name: Annotated[str, Term(NAME, _("Forum name"), _("Their name on the forum."), "argument")]
    remove: Annotated[bool, Term(Flag(), _("Remove"), _("Forget this forum name instead."))] = False

    def decide(self, context: CommandContext) -> None:
        character, sheet = context.character(self.character)
        known = aliases_called(context, character, self.name)
        if self.remove and known:
            context.write([e.AliasRemoved(character=character.id, alias=each) for each in known])
        elif self.remove:
            message = _("{who} does not post as {name}.", who=sheet.name, name=quoted(self.name))
            raise ProezaError("not_found", message, "name")
        elif not known:
            name = context.seal(self.name, secret=character.npc)
            context.write([e.AliasAdded(character=character.id, name=name)])


def aliases_called(context: CommandContext, character: Character, name: str) -> list[str]:
    """The seals under which the character has this forum name."""
    names = {alias: context.state.unsealed(alias, str) or "" for alias in character.aliases}
    return [alias for alias, known in names.items() if fold(known) == fold(name)]
