"""Saving a roll by name, for a character or for the whole table, and removing one."""

import re
from collections.abc import Mapping, Sequence
from typing import Annotated

from msgspec.structs import replace

from proeza.campaign.context import Command, CommandContext, Verbs
from proeza.campaign.log import events as e
from proeza.campaign.rolls.events import KeptRoll, kept_rolls, seals_of
from proeza.campaign.rolls.reading import likeliest_users, name_key, numbers_of
from proeza.campaign.rolls.values import is_plain, with_numbers
from proeza.campaign.state.records import Character
from proeza.dice import EDITION as DICE_EDITION
from proeza.dice.formulas.sheet_values import with_names
from proeza.sheets.sheet import Sheet
from proeza.terms.campaign_kinds import CharacterName
from proeza.terms.fields import Term
from proeza.terms.kinds import Flag, Words
from proeza.text import Catalogue, ProezaError, choose, quoted

_ = Catalogue(__name__)

MOST_SAVED = 30
_LONGEST_NAME = 40
_LONGEST_DICE = 200
_ARITHMETIC = re.compile(r"[+<>=≥≤#]|[-−–] *[0-9]")

_Name = Annotated[
    str, Term(Words(_LONGEST_NAME), _("Name"), _("The roll's name, such as Attack."), "argument")
]
_Whose = Annotated[
    str,
    Term(
        CharacterName(),
        _("Character"),
        _("Whose roll it is. With none, the narrator's is the table's."),
    ),
]


class SaveRoll(Command, frozen=True, kw_only=True):
    verb = "save-roll"
    translated = Verbs("salvar-rolagem", "guardar-tirada")
    summary = _("Save a roll by name, for a character or for the whole table.")
    for_players = True

    name: _Name
    notation: Annotated[
        str,
        Term(
            Words(_LONGEST_DICE),
            _("Dice"),
            _("The dice, which may name the sheet's values, as in 1d20+Força."),
            "argument",
        ),
    ]
    character: _Whose = ""
    secret: Annotated[
        bool, Term(Flag(), _("Secret"), _("Only the narrator sees it, and it is rolled hidden."))
    ] = False

    def decide(self, context: CommandContext) -> None:
        if self.secret:
            context.viewer.check_narrates()
        owner = _owner(context, self.character)
        number = owner[0].id if owner else None
        _check_name(self.name)
        self._check_dice(context, [owner] if owner else likeliest_users(context, self.notation))
        kept = _kept(context, number)
        secret = self.secret or bool(owner and owner[0].npc)
        namesakes = [roll for roll in kept if name_key(roll.name) == name_key(self.name)]
        replaced = [e.RollRemoved(character=number, roll=roll.seal) for roll in namesakes]
        if self.secret and any(not roll.secret for roll in namesakes):
            message = _(
                "The players already have a roll called {name}. Give the secret one another name.",
                name=quoted(self.name),
            )
            raise ProezaError("already_exists", message, "name")
        if len(kept) - len(replaced) >= MOST_SAVED:
            message = _("At most {n} rolls can be saved here. Remove one first.", n=MOST_SAVED)
            raise ProezaError("limit_exceeded", message)
        roll = e.SavedRoll(name=self.name, notation=self.notation, dice_edition=DICE_EDITION)
        seal = context.seal(roll, secret=secret)
        saved = e.RollSaved(character=number, roll=seal, dice_edition=DICE_EDITION)
        context.write([*replaced, saved])

    def _check_dice(
        self, context: CommandContext, users: Sequence[tuple[Character, Sheet]]
    ) -> None:
        """They must be a roll for someone who could use them."""
        refusals = []
        for numbers in [numbers_of(context, sheet) for _each, sheet in users] or [[]]:
            try:
                with_numbers(self.notation, numbers)
            except ProezaError as error:
                refusals.append(error)
            else:
                return
        refusals[0].field = "notation"
        raise refusals[0]


class RemoveRoll(Command, frozen=True, kw_only=True):
    verb = "remove-roll"
    translated = Verbs("remover-rolagem", "quitar-tirada")
    summary = _("Remove a saved roll.")
    for_players = True

    name: _Name
    character: _Whose = ""

    def decide(self, context: CommandContext) -> None:
        owner = _owner(context, self.character)
        number = owner[0].id if owner else None
        kept = _kept(context, number)
        what = (
            _("a saved roll of {name}", name=owner[1].name) if owner else _("a roll of the table")
        )
        roll = choose(self.name, {roll.name: roll for roll in kept}, what)
        context.write([e.RollRemoved(character=number, roll=roll.seal)])


def copy_rolls(context: CommandContext, original: Character, copies: Sequence[int]) -> None:
    """Give the copies of a character its saved rolls, as one entry."""
    events = [
        e.RollSaved(
            character=number,
            roll=context.seal(context.unsealed(roll.seal, e.SavedRoll), secret=roll.secret),
            dice_edition=DICE_EDITION,
        )
        for roll in _kept(context, original.id)
        for number in copies
    ]
    if events:
        context.write(events)


def renamed_rolls(context: CommandContext, renamed: Mapping[str, str]) -> list[e.Event]:
    """The events that put a game's new names for its values into the saved rolls."""
    if not renamed:
        return []
    roster, events = context.state.roster(), list[e.Event]()
    names = {
        spelling: renamed.get(number.name, spelling)
        for _character, sheet in roster
        for number in numbers_of(context, sheet)
        for spelling in (number.name, *number.spellings)
    }
    for owner in (None, *(character.id for character, _sheet in roster)):
        for kept in _kept(context, owner):
            if (notation := with_names(kept.notation, names)) != kept.notation:
                roll = replace(context.unsealed(kept.seal, e.SavedRoll), notation=notation)
                seal = context.seal(roll, secret=kept.secret)
                events.append(e.RollRemoved(character=owner, roll=kept.seal))
                events.append(e.RollSaved(character=owner, roll=seal, dice_edition=DICE_EDITION))
    return events


def _owner(context: CommandContext, typed: str) -> tuple[Character, Sheet] | None:
    """The table's rolls are the narrator's to change. A player's are their character's."""
    return context.character(typed) if typed or not context.viewer.narrates else None


def _kept(context: CommandContext, character: int | None) -> list[KeptRoll]:
    return kept_rolls(context.state, seals_of(context.state, character), context.viewer.sees)


def _check_name(name: str) -> None:
    if is_plain(name) or name[0].isdecimal() or _ARITHMETIC.search(name) or not name_key(name):
        message = _(
            "{name} could be read as dice or as a sum. Give the roll a name in words.",
            name=quoted(name),
        )
        raise ProezaError("invalid_value", message, "name")
