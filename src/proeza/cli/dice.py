"""`proeza roll` and `proeza odds`."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from proeza.cli.commands import Command, Options
from proeza.cli.console import Console
from proeza.cli.throws import throw_command
from proeza.kernel.free_roll import FreeRoll
from proeza.text import Catalogue

if TYPE_CHECKING:
    from proeza.kernel.game import Game

_ = Catalogue(__name__)


def commands(games: "Callable[[], Sequence[Game]]") -> Iterator[Command]:
    yield throw_command(FreeRoll, games)
    yield Command(
        "odds",
        _("The exact odds of any dice."),
        FreeRoll.fields()[:1],
        _odds,
        aliases=("chances", "probabilidades"),
    )


def _odds(console: Console, options: Options) -> None:
    odds = FreeRoll.read(options).odds()
    console.answer(odds.report(), odds.data())
