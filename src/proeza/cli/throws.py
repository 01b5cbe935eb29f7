"""A command for each throw of each game, made from the throw's declaration."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from proeza.cli.commands import Command, Group, Options
from proeza.cli.console import Console
from proeza.cli.rules import RULES, rules_in
from proeza.kernel.request import perform, request_fields
from proeza.kernel.throw import Odds, Throw

if TYPE_CHECKING:
    from proeza.kernel.game import Game


def throw_command(throw: type[Throw[Any, Any]], games: "Callable[[], Sequence[Game]]") -> Command:
    def run(console: Console, options: Options) -> None:
        path = options.pop("rules", None)
        house = rules_in(path, games()) if path else {}
        answer = perform(throw, options, house.get(throw.info.name.partition(".")[0]))
        if not console.wants_json:
            console.show(answer.report())
        else:
            console.dump([answer.data()] if isinstance(answer, Odds) else answer.objects())

    info = throw.info
    fields = [*request_fields(throw), RULES]
    return Command(info.command, info.summary, fields, run, aliases=info.words.values())


def commands(games: "Callable[[], Sequence[Game]]") -> Iterator[Group]:
    for game in games():
        yield Group(game.key, game.summary, [partial(_of_game, game, games)])


def _of_game(game: "Game", games: "Callable[[], Sequence[Game]]") -> Iterator[Command]:
    for throw in game.throws:
        yield throw_command(throw, games)
