"""Creating a campaign, and changing its house rules and settings."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from proeza.campaign.commands.context import Command, CommandContext
from proeza.campaign.log import events as e
from proeza.dice import EDITION as DICE_EDITION
from proeza.rules.game import Game
from proeza.rules.house_rules import check_new_rule
from proeza.terms.campaign_kinds import Assignments
from proeza.terms.fields import Term, Terms, as_json, given
from proeza.terms.kinds import Flag
from proeza.text import Catalogue, fold

_ = Catalogue(__name__)


def system_of(game: Game) -> str:
    """What the log calls a game. A file's own key could be anything, and may change."""
    return e.FROM_FILE if game.definition else game.key


def create(context: CommandContext, uid: str, name: str, game: Game, rules: Terms) -> None:
    """Write a campaign's first entry, with a copy of its game's file if it has one."""
    created = e.Created(id=uid, system=system_of(game), name=context.seal(name))
    defined = [e.GameSet(definition=game.definition)] if game.definition else []
    context.write([created, *defined, e.RulesSet(rules=as_json(rules), dice_edition=DICE_EDITION)])


class SetRules(Command, frozen=True, kw_only=True):
    verb = "set-rules"
    summary = _("Change house rules. Earlier calls keep the rules that they were made under.")

    set: Annotated[
        Mapping[str, Any],
        Term(Assignments(), _("Rules"), _("A rule and its value, such as upgrade_ten=true.")),
    ]

    def decide(self, context: CommandContext) -> None:
        kind, before = context.game.rules, as_json(context.state.rules())
        rules = as_json(before)
        for key, value in self.set.items():
            # A dotted key, such as levels.Regular, changes one value of a table.
            head, *path = key.split(".", 2)
            for name, changed in given({head: value}, kind.fields()).items():
                rules[name] = _with(rules[name], path, changed)
        for field in kind.fields():
            if rules[field.key] != before[field.key]:
                check_new_rule(field, rules[field.key])
        rules = as_json(kind.read(rules))
        if rules == before:
            context.notices.append(_("Nothing changed."))
        else:
            context.write([e.RulesSet(rules=rules, dice_edition=DICE_EDITION)])


def _with(table: object, path: Sequence[str], value: object) -> object:
    if not path:
        return value
    known = table if isinstance(table, dict) else {}
    name = next((name for name in known if fold(name) == fold(path[0])), path[0])
    return known | {name: _with(known.get(name), path[1:], value)}


class AllowFaces(Command, frozen=True, kw_only=True):
    verb = "allow-faces"
    summary = _("Say whether players may enter faces that they rolled elsewhere.")

    allowed: Annotated[bool, Term(Flag(), _("Allowed"), _("Yes or no."), "argument")]

    def decide(self, context: CommandContext) -> None:
        if self.allowed != context.state.head.players_enter_faces:
            context.write([e.FacesAllowed(entered=self.allowed)])
        else:
            context.notices.append(_("Nothing changed."))


class ShowNumbers(Command, frozen=True, kw_only=True):
    verb = "show-numbers"
    summary = _("Say whether throws show the players the numbers of non-player characters.")

    shown: Annotated[bool, Term(Flag(), _("Shown"), _("Yes or no."), "argument")]

    def decide(self, context: CommandContext) -> None:
        if self.shown != context.state.head.shows_npc_numbers:
            context.write([e.NumbersShown(shown=self.shown)])
        else:
            context.notices.append(_("Nothing changed."))
