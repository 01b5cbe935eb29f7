"""The narrator's command that lays a condition on, or ends it."""

import re
from collections.abc import Mapping
from typing import Annotated, Any

from proeza.campaign.characters.amounts import introduced
from proeza.campaign.conditions.active import conditions_of, kind_of, played
from proeza.campaign.conditions.laying import MOST_CONDITIONS, ended, laid
from proeza.campaign.context import Command, CommandContext, Verbs
from proeza.campaign.log import events as e
from proeza.campaign.log.values import ConditionDetails
from proeza.campaign.scene.amounts import Cause, Whose, cause_of, characters_named
from proeza.campaign.state.records import Character
from proeza.dice.spelling import with_sides
from proeza.rules.effects import MOST_TURNS
from proeza.sheets.edits import find
from proeza.sheets.sheet import Sheet
from proeza.terms.campaign_kinds import Assignments, dice_or_number
from proeza.terms.fields import Term
from proeza.terms.kinds import NAME, Flag, Whole
from proeza.text import Catalogue, ProezaError, choose, fold, nearest, plain, quoted

_ = Catalogue(__name__)

_MOST_VALUES = 10


class SetCondition(Command, frozen=True, kw_only=True):
    verb = "condition"
    translated = Verbs("condição", "condición")
    summary = _("Lay a condition on a character, such as poison, or end it.")

    character: Whose
    name: Annotated[
        str,
        Term(NAME, _("Condition"), _("One of the game's, or any that you make up."), "argument"),
    ]
    turns: Annotated[
        int | None,
        Term(
            Whole(1, MOST_TURNS),
            _("Turns"),
            _("How many of their turns it lasts. With none, until removed."),
        ),
    ] = None
    set: Annotated[
        Mapping[str, Any] | None,
        Term(
            Assignments(), _("Modifies"), _("What it adds to a value while it lasts: Destreza=-1.")
        ),
    ] = None
    each_turn: Annotated[
        Mapping[str, Any] | None,
        Term(Assignments(), _("Each turn"), _("What it does as their turn begins: PV=-1d4.")),
    ] = None
    call: Cause = None
    public: Annotated[
        bool, Term(Flag(), _("Public"), _("Let the players see it on a non-player character."))
    ] = False
    remove: Annotated[bool, Term(Flag(), _("Remove"), _("End the condition instead."))] = False
    confirm: Annotated[
        bool, Term(Flag(), _("Confirm"), _("Make it up, though the game has one of a like name."))
    ] = False

    def decide(self, context: CommandContext) -> None:
        if self.remove and (self.turns or self.set or self.each_turn or self.call):
            raise ProezaError("usage", _("To end a condition, give only its name."), "remove")
        cause = cause_of(context, self.call)
        for character, sheet in characters_named(context, self.character):
            if self.remove:
                context.write(self._ending(context, character, sheet))
                continue
            details = self._details(context, played(context.state, character, sheet))
            name, secret = "" if details.key else self.name, character.npc and not self.public
            replaced = ended(context, character, kind_of(details.key, name))
            if len(character.conditions) - len(replaced) >= MOST_CONDITIONS:
                message = _("A character has at most {n} conditions.", n=MOST_CONDITIONS)
                raise ProezaError("limit_exceeded", message)
            met = introduced(context, character, "" if secret else sheet.name)
            context.write(
                [
                    *met,
                    *replaced,
                    laid(context, character, details, name, secret=secret, cause=cause),
                ]
            )

    def _ending(self, context: CommandContext, character: Character, sheet: Sheet) -> list[e.Event]:
        known = {
            spelling: each
            for each in conditions_of(context.state, character, context.state.unsealed)
            for spelling in (each.defined.spellings if each.defined else [plain(each.name, "en")])
        }
        found = choose(self.name, known, _("a condition of {name}", name=sheet.name))
        return ended(context, character, found.kind)

    def _details(self, context: CommandContext, sheet: Sheet) -> ConditionDetails:
        game = context.game
        known = {name: each for each in game.conditions.values() for name in each.spellings}
        by_fold = {fold(name): each for name, each in known.items()}
        masculine = re.sub(r"a\b", "o", fold(self.name))
        defined = by_fold.get(fold(self.name)) or by_fold.get(masculine)
        if defined and (self.set or self.each_turn):
            message = _(
                "The game says what {name} does. To make one up, give it another name.",
                name=defined.name,
            )
            raise ProezaError("usage", message, "name")
        if defined:
            return ConditionDetails(key=defined.key, turns=self.turns)
        if not (self.confirm or self.set or self.each_turn) and (
            close := nearest(self.name, known, likeness=0.8)
        ):
            message = _(
                "The game has no {name}. Did you mean {close}? To make it up, confirm.",
                name=quoted(self.name),
                close=quoted(close),
            )
            raise ProezaError("unknown_name", message, "confirm", suggestions=(close,))
        each_turn = _by_path(context, sheet, self.each_turn, "each_turn")
        return ConditionDetails(
            modifies={
                path: Whole().read(by)
                for path, by in _by_path(context, sheet, self.set, "set").items()
            },
            each_turn={
                path: dice_or_number(with_sides(str(by), game.only_die))
                for path, by in each_turn.items()
            },
            turns=self.turns,
        )


def _by_path(
    context: CommandContext, sheet: Sheet, typed: Mapping[str, Any] | None, field: str
) -> dict[str, Any]:
    """What was given for each number on the sheet, under `section.Name`."""
    layout, found = context.game.layout, {}
    if len(typed or {}) > _MOST_VALUES:
        raise ProezaError("limit_exceeded", _("At most {n} are accepted.", n=_MOST_VALUES), field)
    for name, by in (typed or {}).items():
        section, known, value = find(sheet, name, layout)
        if layout.section(section).number_of(value, context.state.rules()) is None:
            raise ProezaError(
                "invalid_value", _("{name} is not a number.", name=quoted(name)), field
            )
        found[f"{section}.{known}"] = by
    return found
