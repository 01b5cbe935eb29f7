"""Finding the game that a key or a path names."""

import os
import re
from contextlib import suppress
from typing import TYPE_CHECKING

from proeza.cli.commands import Games
from proeza.cli.files import File, contents
from proeza.terms.fields import Field, Term
from proeza.text import Catalogue, ProezaError, choose, fold

if TYPE_CHECKING:
    from proeza.rules.game import Game

_ = Catalogue(__name__)

GAME = Field(
    "game",
    "game",
    Term(File(), _("Game"), _("A key from “proeza game list”, or a game file."), "argument"),
    True,
)


def game_named(word: str, games: Games) -> "Game":
    """The game that comes with Proeza under this key, or else the one in this file."""
    for game in games():
        if fold(word) == fold(game.key):
            return game
    from proeza.gamefiles import read_game, ready_game, ready_games
    from proeza.readers.decoding import decode_nonblank

    keys = {key: key for key in (*(game.key for game in games()), *ready_games())}
    is_path = word == "-" or re.search(r"[./\\]", word) or os.path.isfile(word)  # noqa: PTH113
    if fold(word) in map(fold, keys) or not is_path:
        return ready_game(choose(word, keys, _("a game or a file")))
    with contents(word) as data:
        return read_game(decode_nonblank(data))


def check_plays(played: "Game", word: str, games: Games, option: str) -> None:
    """Refuse a key or a file that is not that of the game which a campaign plays."""
    if fold(word) == fold(played.key):
        return
    with suppress(ProezaError):
        if game_named(word, games).key == played.key:
            return
    message = _(
        "This campaign plays {game}, whose key is {key}.", game=played.title, key=played.key
    )
    raise ProezaError("usage", message, option)
