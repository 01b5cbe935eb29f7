"""Saving a roll by name, for a character or for the whole table, and removing one."""

import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from msgspec.structs import replace

from proeza.campaign.calls.asking import read_ask
from proeza.campaign.calls.planning import own_part
from proeza.campaign.characters.renamed import new_name
from proeza.campaign.context import Command, CommandContext, Verbs
from proeza.campaign.log import events as e
from proeza.campaign.log.values import SavedRoll
from proeza.campaign.rolls.events import KeptRoll, kept_rolls, seals_of
from proeza.campaign.rolls.reading import likeliest_users, name_key, numbers_of, weapon_named
from proeza.campaign.rolls.values import is_plain, with_numbers
from proeza.campaign.state.records import Actor, Character
from proeza.dice import EDITION as DICE_EDITION
from proeza.dice.formulas.sheet_values import with_names
from proeza.dice.spelling import with_sides
from proeza.rules.campaign_options import CampaignOptions
from proeza.rules.effects import LONGEST_ROLL_NAME
from proeza.terms.campaign_kinds import Assignments, CharacterName
from proeza.terms.fields import Term, as_json
from proeza.terms.kinds import NAME, Flag, Words
from proeza.text import Catalogue, ProezaError, choose, quoted

_ = Catalogue(__name__)

MOST_SAVED = 30
_LONGEST_DICE = 200
_ARITHMETIC = re.compile(r"[+<>=≥≤#]|[-−–] *[0-9]")

_Name = Annotated[
    str,
    Term(Words(LONGEST_ROLL_NAME), _("Name"), _("The roll's name, such as Attack."), "argument"),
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
    ] = ""
    throw: Annotated[
        str,
        Term(NAME, _("Throw"), _("In place of dice, a throw of the game or one of its weapons.")),
    ] = ""
    set: Annotated[
        Mapping[str, Any] | None,
        Term(Assignments(), _("Terms"), _("What that throw is always given, such as arma=1d8+1.")),
    ] = None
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
        roll = self._dice(context, owner) if self.notation else self._throw(context, owner)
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
        seal = context.seal(roll, secret=secret)
        saved = e.RollSaved(character=number, roll=seal, dice_edition=DICE_EDITION)
        context.write([*replaced, saved])

    def _dice(self, context: CommandContext, owner: Actor | None) -> SavedRoll:
        """They must be a roll for someone who could use them."""
        if self.throw or self.set:
            raise ProezaError("usage", _("Save either dice or a throw with its terms."), "throw")
        notation, refusals = with_sides(self.notation, context.game.only_die), []
        users = [owner] if owner else likeliest_users(context, notation)
        for numbers in [numbers_of(context, sheet) for _each, sheet in users] or [[]]:
            try:
                with_numbers(notation, numbers)
            except ProezaError as error:
                refusals.append(error)
            else:
                return SavedRoll(name=self.name, notation=notation, dice_edition=DICE_EDITION)
        refusals[0].field = "notation"
        raise refusals[0]

    def _throw(self, context: CommandContext, owner: Actor | None) -> SavedRoll:
        weapon = weapon_named(context.game, self.throw or self.name)
        if not (weapon or self.throw):
            raise ProezaError(
                "missing_term", _("Give its dice, or a throw of the game."), "notation"
            )
        kind = context.game.throw_named(weapon.throw if weapon else self.throw)
        # Whom it is against, and anything that is spent or ruled, are for each time.
        fields = {
            name: field
            for name, field in kind.plain_names().items()
            if field.term.role in ("plain", "sheet", "argument")
            and field.key not in ("who", "action")
        }
        typed = (weapon.terms if weapon else {}) | kind.given_terms(self.set or {}, fields)
        ask = read_ask(kind, typed, CampaignOptions())
        if owner and kind.info.seating != "group":
            try:
                own_part(context, ask, owner)
            except ProezaError as error:
                if error.code != "missing_term":  # which can be given as it is rolled
                    raise
        return SavedRoll(
            name=self.name,
            notation="",
            dice_edition=DICE_EDITION,
            throw=kind.info.name,
            terms=as_json(ask.options),
            by_narrator=context.viewer.narrates,
        )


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
            roll=context.seal(context.unsealed(roll.seal, SavedRoll), secret=roll.secret),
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
            notation = kept.notation and with_names(kept.notation, names)
            terms = {k: new_name(value, names) for k, value in kept.terms.items()}
            if (notation, terms) != (kept.notation, kept.terms):
                roll = replace(
                    context.unsealed(kept.seal, SavedRoll), notation=notation, terms=terms
                )
                seal = context.seal(roll, secret=kept.secret)
                events.append(e.RollRemoved(character=owner, roll=kept.seal))
                events.append(e.RollSaved(character=owner, roll=seal, dice_edition=DICE_EDITION))
    return events


def _owner(context: CommandContext, typed: str) -> Actor | None:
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
