"""Starting, ordering and ending a scene, and passing the turn."""

from collections.abc import Sequence
from typing import Annotated

from proeza.campaign.characters.amounts import rolled
from proeza.campaign.conditions.active import played
from proeza.campaign.context import Command, CommandContext, Verbs
from proeza.campaign.log import events as e
from proeza.campaign.log.values import Amount
from proeza.campaign.missions.choosing import enter_mission, mission_with_the_scene, name_mission
from proeza.campaign.players.proposals import check_in_play
from proeza.campaign.scene.amounts import characters_named, dice_from
from proeza.campaign.scene.rounds import (
    by_rolls,
    earlier_rolls,
    not_retired,
    write_scene,
    write_turn,
)
from proeza.campaign.state.lookups import current_scene
from proeza.campaign.state.records import Actor
from proeza.dice import parse
from proeza.rules.campaign_options import EnteredDice, InMission
from proeza.sheets.edits import find
from proeza.sheets.sheet import Sheet
from proeza.terms.campaign_kinds import CharacterName, Several, TotalDice
from proeza.terms.fields import Term
from proeza.terms.kinds import NAME, Flag
from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)

MOST_IN_A_SCENE = 100
_NO_SCENE = _("No scene is in play. Start one by naming who is in it.")


class SetScene(Command, frozen=True, kw_only=True):
    verb = "scene"
    translated = Verbs("cena", "escena")
    summary = _("Start a scene, change who is in it or their order, or end it.")

    characters: Annotated[
        tuple[str, ...],
        Term(Several(), _("Characters"), _("Everyone in the scene, in their order."), "argument"),
    ] = ()
    add: Annotated[
        tuple[str, ...],
        Term(Several(), _("Add"), _("Who joins: last, or where their own roll puts them.")),
    ] = ()
    remove: Annotated[tuple[str, ...], Term(Several(), _("Remove"), _("Who leaves it."))] = ()
    roll: Annotated[
        str | None,
        Term(TotalDice(), _("Dice"), _("Order them by a roll of these dice, the highest first.")),
    ] = None
    trait: Annotated[
        str, Term(NAME, _("Trait"), _("Order them by this number on their sheets, plus any roll."))
    ] = ""
    dice: EnteredDice = None
    end: Annotated[bool, Term(Flag(), _("End"), _("End the scene."))] = False
    mission: InMission = ""

    def decide(self, context: CommandContext) -> None:
        state = context.state
        entering = characters_named(context, (*self.characters, *self.add))
        mission = _enter_scene(context, self.mission, entering)
        _entry, scene = current_scene(state, mission)
        if not (scene.order or self.characters or self.add):
            raise ProezaError("missing_term", _NO_SCENE, "characters")
        members = [] if self.end else self._members(context, scene)
        events: list[e.Event] = [
            e.Introduced(character=character.id, name=context.seal(sheet.name))
            for character, sheet in members
            if character.npc
            and (character.id not in scene.order or not character.known_as)
            and state.unsealed(character.known_as, str) != sheet.name
        ]
        # Whoever joins a scene rolls alone, and the others keep their places and their turn.
        joins = bool(scene.order and self.add and not self.characters)
        rolling = [each for each in members if not (joins and each[0].id in scene.order)]
        rolls = self._rolls(context, rolling)
        for character, _sheet in rolling if rolls else ():
            sealed = context.seal(rolls[character.id], secret=character.npc)
            events.append(e.OrderRolled(character=character.id, amount=sealed))
        order = [character.id for character, _sheet in members]
        if rolls:
            order = by_rolls(order, rolls, earlier_rolls(state, mission) if joins else {})
        starts_again = bool(rolls) and not joins
        if not rolls and tuple(order) == scene.order:
            context.notices.append(_("Nothing changed."))
        elif starts_again or (not scene.acted and self.characters) or scene.turn not in order:
            write_turn(context, order, () if starts_again else scene.acted, before=events)
        else:  # the turn goes on, so it serves no lost action that it has just brought
            acted = tuple(number for number in order if number in scene.acted)
            same = e.SceneSet(order=tuple(order), turn=scene.turn, acted=acted)
            write_scene(context, [*events, same])

    def _members(self, context: CommandContext, scene: e.SceneSet) -> list[Actor]:
        known = {pair[0].id: pair for pair in context.state.roster()}
        present = [known[n] for n in not_retired(context.state, scene.order) if n in known]
        named = characters_named(context, self.characters) or present
        members = {pair[0].id: pair for pair in (*named, *characters_named(context, self.add))}
        for character, sheet in characters_named(context, self.remove):
            if members.pop(character.id, None) is None:
                raise _not_in_scene(sheet, "remove")
        for character, sheet in members.values():
            check_in_play(character, sheet.name)
        if len(members) > MOST_IN_A_SCENE:
            message = _("A scene has at most {n} characters.", n=MOST_IN_A_SCENE)
            raise ProezaError("limit_exceeded", message)
        return list(members.values())

    def _rolls(self, context: CommandContext, members: Sequence[Actor]) -> dict[int, Amount]:
        """Each one's roll for the order, or none if it is set by hand."""
        with dice_from(context, self.dice) as source:
            if not (self.roll or self.trait):
                return {}
            return {
                each.id: rolled(self._notation(context, played(context.state, each, sheet)), source)
                for each, sheet in members
            }

    def _notation(self, context: CommandContext, sheet: Sheet) -> str:
        dice = parse(self.roll).text if self.roll else ""
        if not self.trait:
            return dice
        _section, name, value = find(sheet, self.trait, context.game.layout)
        if isinstance(value, str):
            message = _("{name} is not a number on the sheet of {who}.", name=name, who=sheet.name)
            raise ProezaError("invalid_value", message, "trait")
        return f"{dice}{value:+}" if dice else str(value)


class NextTurn(Command, frozen=True, kw_only=True):
    verb = "next-turn"
    translated = Verbs("turno", "turno")
    summary = _("Pass the turn on in the scene. After the last one, the next round starts.")

    character: Annotated[
        str,
        Term(CharacterName(), _("Character"), _("Who goes next, if out of order."), "argument"),
    ] = ""
    wait: Annotated[
        bool, Term(Flag(), _("Wait"), _("The one whose turn it was has yet to act."))
    ] = False
    mission: InMission = ""

    def decide(self, context: CommandContext) -> None:
        _entry, scene = current_scene(context.state, _enter_scene(context, self.mission))
        if scene.turn is None:
            raise ProezaError("wrong_state", _NO_SCENE)
        first = None
        if self.character:
            character, sheet = context.character(self.character)
            if (first := character.id) not in not_retired(context.state, scene.order):
                raise _not_in_scene(sheet, "character")
        elif self.wait:
            raise ProezaError("missing_term", _("Say which character."), "character")
        if first == scene.turn:
            context.notices.append(_("Nothing changed."))
            return
        acted = scene.acted if self.wait else (*scene.acted, scene.turn)
        write_turn(context, scene.order, acted, first=first)


def _enter_scene(context: CommandContext, typed: str, entering: Sequence[Actor] = ()) -> int:
    """The mission that is named, or else that of the players who enter, or of the only scene."""
    name_mission(context, typed)
    if context.mission is None and all(character.npc for character, _sheet in entering):
        context.mission = mission_with_the_scene(context.state)
    return enter_mission(context, (character for character, _sheet in entering))


def _not_in_scene(sheet: Sheet, field: str) -> ProezaError:
    return ProezaError("not_found", _("{name} is not in the scene.", name=sheet.name), field)
