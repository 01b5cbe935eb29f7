"""`proeza play` and the advice under `proeza game`, which take any game's terms as `NAME=VALUE`."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from proeza.cli import advice
from proeza.cli.commands import CliCommand, Games, Options, flag
from proeza.cli.console import Console
from proeza.cli.games import GAME, check_plays, game_named
from proeza.cli.in_campaign import CAMPAIGN, DB, PUBLIC_URL, open_campaign
from proeza.cli.rules import RULES
from proeza.cli.throws import make_throw
from proeza.rules.advice import WANTED, Advice
from proeza.rules.campaign_options import CALL, CHARACTERS, CampaignOptions
from proeza.rules.perform import RollOptions
from proeza.rules.throw import AnyThrow, Throw
from proeza.terms.campaign_kinds import Assignments
from proeza.terms.fields import Field, Term, given
from proeza.terms.kinds import NAME, Whole
from proeza.text import Catalogue, Message, ProezaError, any_of, formula, joined, quoted

if TYPE_CHECKING:
    from proeza.rules.game import Game

_ = Catalogue(__name__)

_THROW = Field("throw", "throw", Term(NAME, _("Throw"), _("One of the game's throws."), "argument"))
_TERMS = Field(
    "terms",
    "terms",
    Term(Assignments(), _("Name=value"), _("The throw's terms, as in bonus=2."), "argument"),
)
_OPPONENT = Field(
    "opponent", "opponent", Term(NAME, _("Opponent"), _("Who stands against them."), "opponent")
)


def _option(key: str, label: Message, explained: Message) -> Field:
    return Field(key, key, Term(NAME, label, explained))


_VARY = _option("vary", _("Term to find"), _("The term to find; else the one that is left out."))
_ROWS = _option("rows", _("Rows"), _("The term that changes from row to row."))
_COLUMNS = _option("columns", _("Columns"), _("The term that changes from column to column."))
_CHANCE = Field("chance", "chance", WANTED, True)
_GOAL = (
    _option("outcome", _("Outcome"), _("Count only this outcome, instead of every success.")),
    Field(
        "at_least",
        "at_least",
        Term(Whole(), _("At least"), _("Count the throws whose number reaches this.")),
    ),
)


class _AnyGameCommand(CliCommand):
    """A command whose help lists the game's throws, or a throw's terms, once they are named."""

    games: Games
    _typed: Sequence[str] = ()

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        self._typed = [word for word in args[:2] if not word.startswith("-")]
        return super().parse_args(ctx, args)

    def help_sections(self, ctx: click.Context) -> list[tuple[Message, list[tuple[str, Message]]]]:
        arguments, *others = super().help_sections(ctx)
        with suppress(ProezaError, IndexError):
            game = game_named(self._typed[0], self.games)
            arguments = _("Throws"), [(t.info.command, t.info.summary) for t in game.throws]
            terms = game.throw_named(self._typed[1]).plain_names()
            arguments = _("Terms"), [(f"{name}=", _described(f)) for name, f in terms.items()]
        return [arguments, *others]


def _described(field: Field) -> Message:
    words = formula("{label}: {help}", label=field.title, help=field.term.help)
    return joined([words, _("Required.")], " ") if field.required else words


def _game(options: Options, games: Games) -> "Game":
    """A campaign is played under its own copy of its game, whatever has become of the file."""
    word = options.pop(GAME.key)
    if CAMPAIGN.key not in options:
        return game_named(word, games)
    with open_campaign(dict(options), games) as campaign:
        check_plays(campaign.game, word, games, GAME.key)
        return campaign.game


def _throw(game: "Game", options: Options) -> type[AnyThrow]:
    """The throw that was named. Its terms take the place of their `NAME=VALUE` in the options."""
    word = options.pop(_THROW.key, "")
    if not word or "=" in word:
        throws = any_of(throw.info.command for throw in game.throws)
        raise ProezaError(
            "missing_term", _("Say which throw: {throws}.", throws=throws), _THROW.key
        )
    throw = game.throw_named(word)
    for pair in options.pop(_TERMS.key, ()):
        for key, value in given(_TERMS.read([pair]), throw.plain_names()).items():
            if key in options:
                name = quoted(pair.partition("=")[0])
                raise ProezaError("usage", _("{key} is given twice.", key=name))
            options[key] = value
    return throw


def _refuse_strays(options: Options, offered: Iterable[Field], taken: Iterable[Field]) -> None:
    keys = {field.key for field in taken}
    for field in offered:
        if field.key in options and field.key not in keys:
            message = _("This throw takes no {option}.", option=flag(field))
            raise ProezaError("usage", message, field.key)


def _with_form(error: ProezaError, throw: type[AnyThrow]) -> ProezaError:
    """The error under the term's plain name, saying how to give a term that is missing."""
    for name, field in throw.plain_names().items():
        if error.field == field.key:
            hint = [_("Use {option}.", option=f"{name}=N")] * (error.code == "missing_term")
            return ProezaError(
                error.code, joined([error.message, *hint], " "), name, error.position
            )
    return error


def _play(games: Games, console: Console, options: Options) -> None:
    throw = _throw(_game(options, games), options)
    _refuse_strays(options, [_OPPONENT], throw.fields())
    if not throw.info.may_retry:
        _refuse_strays(options, [f for f in RollOptions.fields() if f.key == "attempts"], ())
    try:
        make_throw(throw, games, console, options)
    except ProezaError as error:
        raise _with_form(error, throw) from None


def play_command(games: Games) -> CliCommand:
    alone = (*Throw.fields(), _OPPONENT, *RollOptions.fields(), RULES)
    fields = {field.key: field for field in (*CampaignOptions.fields(), DB, PUBLIC_URL)}
    recorded = [f for key, f in fields.items() if key not in {each.key for each in alone}]
    command = _AnyGameCommand(
        "play",
        _("Make a throw of any game, from a file or one that comes with Proeza."),
        [GAME, _THROW, _TERMS, *alone, CAMPAIGN, *recorded],
        partial(_play, games),
        aliases=("jogar", "jugar"),
    )
    command.games = games
    return command


def _advise(games: Games, question: str, console: Console, options: Options) -> None:
    game = _game(options, games)
    throw = _throw(game, options)
    kind = _question(game, throw, question)
    _refuse_strays(options, [_OPPONENT, *_GOAL], kind.asked())
    try:
        advice.give_advice(kind, games, console, options)
    except ProezaError as error:
        raise _with_form(error, throw) from None


def _question(game: "Game", throw: type[AnyThrow], question: str) -> type[Advice[Any]]:
    for kind in game.advice:
        if kind.question.name == f"{throw.info.name}-{question}":
            return kind
    if game.definition is None:
        message = _("This game has advice of its own: see “proeza {key} --help”.", key=game.key)
    else:
        message = _("This throw has too few terms to vary.")
    raise ProezaError("usage", message)


def advice_commands(games: Games) -> Iterator[CliCommand]:
    named = GAME, _THROW, _TERMS
    suggest = _AnyGameCommand(
        "suggest",
        _("The value of a term that gives about the chance that you want."),
        [*named, _CHANCE, _VARY, *_GOAL, _OPPONENT, advice.CAMPAIGN, CHARACTERS, CALL, DB],
        partial(_advise, games, "suggest"),
        aliases=("sugerir",),
    )
    heatmap = _AnyGameCommand(
        "heatmap",
        _("A heat map of the chance of success, by any two terms."),
        [*named, _ROWS, _COLUMNS, *_GOAL, advice.CAMPAIGN, DB, advice.DRAWN],
        partial(_advise, games, "heatmap"),
        aliases=("mapa-de-calor",),
        output=("json", "flavour"),
    )
    suggest.games = heatmap.games = games
    yield from (suggest, heatmap)
