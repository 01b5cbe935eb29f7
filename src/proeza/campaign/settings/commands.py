"""Creating a campaign, and changing its house rules, its settings or its game's version."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any

from proeza.campaign.context import Command, CommandContext, Verbs
from proeza.campaign.definitions import digest_of, new_game
from proeza.campaign.log import events as e
from proeza.campaign.rolls.saving import renamed_rolls
from proeza.campaign.state.current import State, check_from_file
from proeza.dice import EDITION as DICE_EDITION
from proeza.rules.game import Game
from proeza.rules.house_rules import check_new_rule
from proeza.sheets.refitting import Refit, has_place, homes_of, refit, unused_values
from proeza.terms.campaign_kinds import ENTRY, Assignments, Pasted
from proeza.terms.fields import Term, Terms, as_json, given
from proeza.terms.kinds import Flag
from proeza.text import (
    Catalogue,
    Message,
    ProezaError,
    Text,
    all_of,
    at_most,
    choose,
    fold,
    formula,
)

_ = Catalogue(__name__)

_MOST_NAMED = 12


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
    translated = Verbs("regras", "reglas")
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
        changed_to = e.RulesSet(rules=rules, dice_edition=DICE_EDITION)
        context.write_changes([changed_to] if rules != before else [])


def _with(table: object, path: Sequence[str], value: object) -> object:
    if not path:
        return value
    known = table if isinstance(table, dict) else {}
    name = next((name for name in known if fold(name) == fold(path[0])), path[0])
    return known | {name: _with(known.get(name), path[1:], value)}


class AllowFaces(Command, frozen=True, kw_only=True):
    verb = "allow-faces"
    translated = Verbs("permitir-faces", "permitir-caras")
    summary = _("Say whether players may enter faces that they rolled elsewhere.")

    allowed: Annotated[bool, Term(Flag(), _("Allowed"), _("Yes or no."), "argument")]

    def decide(self, context: CommandContext) -> None:
        changes = self.allowed != context.state.head.players_enter_faces
        context.write_changes([e.FacesAllowed(entered=self.allowed)] if changes else [])


class ShowNumbers(Command, frozen=True, kw_only=True):
    verb = "show-numbers"
    translated = Verbs("mostrar-números", "mostrar-números")
    summary = _("Say whether throws show the players the numbers of non-player characters.")

    shown: Annotated[bool, Term(Flag(), _("Shown"), _("Yes or no."), "argument")]

    def decide(self, context: CommandContext) -> None:
        changes = self.shown != context.state.head.shows_npc_numbers
        context.write_changes([e.NumbersShown(shown=self.shown)] if changes else [])


class AskFirst(Command, frozen=True, kw_only=True):
    verb = "ask-first"
    translated = Verbs("pedir-antes", "preguntar-antes")
    summary = _("Say whether players' throws and changes in play wait for the narrator's word.")

    required: Annotated[bool, Term(Flag(), _("Required"), _("Yes or no."), "argument")]

    def decide(self, context: CommandContext) -> None:
        changes = self.required != context.state.head.asks_first
        context.write_changes([e.ApprovalRequired(required=self.required)] if changes else [])


class SetGame(Command, frozen=True, kw_only=True):
    verb = "set-game"
    translated = Verbs("jogo", "juego")
    summary = _("Change to a new version of the game's file. Earlier calls keep their own.")

    definition: Annotated[str, Term(Pasted(), _("Game"), _("The text of the game's file."))]
    was: Annotated[
        int | None,
        Term(ENTRY, _("Version"), _("Refuse the change unless this entry's version is in force.")),
    ] = None
    rename: Annotated[
        Mapping[str, Any] | None,
        Term(
            Assignments(),
            _("Renamed"),
            _("A value's old name and its new one, or nothing if it is gone: Força=Vigor."),
        ),
    ] = None

    def decide(self, context: CommandContext) -> None:
        state, head = context.state, context.state.head
        check_from_file(head)
        if digest_of(self.definition) == head.game_digest:
            context.notices.append(_("Nothing changed."))
            return
        if self.was not in (None, head.game):
            message = _(
                "The game was changed meanwhile, in entry {n}. Nothing was saved: keep your text, "
                "and look at that version first.",
                n=head.game or 0,
            )
            raise ProezaError("wrong_state", message)
        game = new_game(self.definition)
        characters = state.roster(game.layout)
        renamed = self._renamed(state, game)
        refits = [refit(sheet, game.layout, game.rules(), renamed) for _each, sheet in characters]
        rolls = renamed_rolls(context, renamed)
        moved = [
            e.SheetSaved(
                character=character.id,
                sheet=context.seal(fit.sheet, secret=character.npc),
                was=character.sheet,
                npc=character.npc,
            )
            for (character, _sheet), fit in zip(characters, refits, strict=True)
            if fit.moved
        ]
        context.write([e.GameSet(definition=self.definition, renamed=renamed), *moved, *rolls])
        in_play = (not character.retired for character, _sheet in characters)
        context.notices += _of_sheets(
            [f for f, plays in zip(refits, in_play, strict=True) if plays], game
        )
        if waiting := len(state.store.scan("pending")):
            context.notices.append(
                _.plural(
                    "{n} call that waits keeps the version that it was made under.",
                    "{n} calls that wait keep the version that they were made under.",
                    waiting,
                )
            )

    def _renamed(self, state: State, game: Game) -> dict[str, str]:
        """By old name, the new one. Only the narrator can tell a new name from a new value."""
        gone, new = possible_renames(state, game)
        answers = {
            choose(old, {name: name for name in gone}, _("a value that this version lacks")): str(
                to
            )
            for old, to in (self.rename or {}).items()
        }
        if unasked := [name for name in gone if name not in answers]:
            message = _(
                "The sheets have {gone}, which this version lacks, and it adds {new}. Say what "
                "each is now called, as in {example}, or that it is gone, as in {old}=.",
                gone=_some(unasked),
                new=_some(new),
                example=f"{unasked[0]}={new[0]}",
                old=unasked[0],
            )
            raise ProezaError("missing_term", message, "rename")
        renamed = {
            old: choose(to, {name: name for name in new}, _("a value that this version adds"))
            for old, to in answers.items()
            if to
        }
        if len(set(renamed.values())) < len(renamed):
            raise ProezaError("invalid_value", _("Two values cannot take the same name."), "rename")
        return renamed


def possible_renames(state: State, game: Game) -> tuple[list[str], list[str]]:
    """The values that a new version would leave with no place, and the names that it adds.

    Both are empty unless there are some of each.
    """
    try:
        old = state.game.layout
    except ProezaError:  # the version in force cannot be loaded
        old = game.layout
    roster = state.roster(game.layout)
    gone = {
        name: None
        for _character, sheet in roster
        for section, name, _value in unused_values(
            refit(sheet, game.layout, game.rules()).sheet, game.layout
        )
        if has_place(old, section, name)
    }
    # A formula's value is on no sheet, but damage, conditions and calls that wait may name it.
    worked_out = (each.name for each in old.derived if roster)
    gone |= {name: None for name in worked_out if not any(homes_of(name, game.layout))}
    known = {fold(name) for section in old.sections for name in section.names}
    new = [name for part in game.layout.sections for name in part.names if fold(name) not in known]
    return (list(gone), new) if gone and new else ([], [])


def _of_sheets(refits: Sequence[Refit], game: Game) -> Iterator[Message]:
    label = game.layout.label
    if moved := [label(name) for fit in refits for name in fit.moved]:
        yield _("Moved to their new place on the sheets: {names}.", names=_some(moved))
    if unused := [name for fit in refits for name in fit.unused]:
        yield _(
            "The game no longer uses {names}. The sheets keep those values, in case it does again.",
            names=_some(unused),
        )
    unfit = [formula("{who}: {name}", who=f.sheet.name, name=n) for f in refits for n in f.unfit]
    if unfit:
        yield _("Kept, but the game no longer allows these values: {names}.", names=_some(unfit))
    if blank := [label(name) for fit in refits for name in fit.blank]:
        yield _("Still blank on some sheets: {names}.", names=_some(blank))


def _some(names: Sequence[Text]) -> Message:
    return all_of(at_most(list(dict.fromkeys(names)), _MOST_NAMED))
