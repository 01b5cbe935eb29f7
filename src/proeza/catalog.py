"""The games that Proeza plays. No other shared module names one."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from proeza.campaign.definitions import game_from as game_from
from proeza.rules.game import Game
from proeza.rules.house_rules import A_GAME
from proeza.text import Message, choose, fold

if TYPE_CHECKING:
    from proeza.gamefiles.shelf import ReadyGame


# Each is imported on use, so that a plain roll starts without them.


def games() -> tuple[Game, ...]:
    """Those that are written in Python."""
    from proeza.games import acoes, aedos

    return acoes.GAME, aedos.GAME


def ready_titles() -> Mapping[str, Message]:
    """By key, the games that come as files. Listing them loads none."""
    from proeza.gamefiles import ready_games

    return ready_games()


def ready_summaries() -> "Sequence[ReadyGame]":
    from proeza import gamefiles

    return gamefiles.ready_summaries()


def named(key: str, built_in: Iterable[Game]) -> Game:
    """One of these games, or else a ready one."""
    known = {game.key: game for game in built_in}
    if fold(key) not in map(fold, known):
        key = choose(key, {each: each for each in (*known, *ready_titles())}, A_GAME)
        from proeza.gamefiles import ready_game

        return ready_game(key)
    return choose(key, known, A_GAME)
