"""`proeza game`: listing, showing and checking games from files."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from proeza.cli.commands import CliCommand, CliGroup, Games, Options
from proeza.cli.console import Console
from proeza.cli.games import GAME, game_named
from proeza.cli.play import advice_commands, play_command
from proeza.reports.report import Heading, Report, line, note
from proeza.text import Catalogue, ProezaError

if TYPE_CHECKING:
    from proeza.gamefiles import FileGame

_ = Catalogue(__name__)


def _from_file(options: Options, games: Games) -> "FileGame":
    from proeza.gamefiles import FileGame

    game = game_named(options[GAME.key], games)
    if not isinstance(game, FileGame):
        message = _("{game} is written in Python, and has no file.", game=game.title)
        raise ProezaError("usage", message, GAME.key)
    return game


def _list(console: Console, options: Options) -> None:
    from proeza.gamefiles import ready_summaries

    ready, language = ready_summaries(), console.language
    listed = [
        {"key": game.key, "name": game.title.text(language), "summary": game.summary.text(language)}
        for game in ready
    ]
    lines = [(line(Heading(game.key), game.title), note(game.summary)) for game in ready]
    console.answer(Report(None, tuple(each for pair in lines for each in pair)), listed)


def _show(games: Games, console: Console, options: Options) -> None:
    game = _from_file(options, games)
    if console.wants_json:
        console.dump([{"key": game.key, "definition": game.definition}])
    else:
        console.write_file(game.definition or "")


def _check(games: Games, console: Console, options: Options) -> None:
    from proeza.gamefiles import check_examples

    played = check_examples(_from_file(options, games))
    console.answer(played.report(), played.data(console.language))
    console.status = 0 if played.passed else 1


def commands(games: Games) -> Iterator[CliCommand | CliGroup]:

    yield play_command(games)
    yield CliGroup(
        "game",
        _("Games from files: those that come with Proeza, and your own."),
        [partial(_of_files, games)],
        aliases=("jogo", "juego"),
    )


def _of_files(games: Games) -> Iterator[CliCommand]:

    yield CliCommand(
        "list",
        _("The games that come with Proeza as files."),
        [],
        _list,
        aliases=("listar", "lista"),
    )
    yield CliCommand(
        "show",
        _("Print a game's file, to start your own from."),
        [GAME],
        partial(_show, games),
        aliases=("mostrar", "ver"),
        output=["json"],
    )
    yield CliCommand(
        "check",
        _("Check a game file, and run its examples."),
        [GAME],
        partial(_check, games),
        aliases=("conferir", "verificar", "comprobar"),
    )
    yield from advice_commands(games)
