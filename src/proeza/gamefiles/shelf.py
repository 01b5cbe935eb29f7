"""The games that come with Proeza as files. None is loaded until it is asked for."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from proeza.gamefiles.loader import FileGame, read_game
from proeza.gamefiles.wording import said
from proeza.text import Catalogue, Message, choose, formula

_ = Catalogue(__name__)


_FOLDER = Path(__file__).with_name("ready")
_KNOWN_FROM = {
    "2d6": formula("Apocalypse World, Dungeon World"),
    "3d6": formula("GURPS"),
    "4df": formula("Fate"),
    "d10-falha-critica": _("Vampire V20"),
    "d10-fome": _("Vampire V5"),
    "d100": _("Call of Cthulhu"),
    "d20": formula("D&D 5e"),
    "d20-ameaca": formula("Tormenta20"),
    "d6-ataque-defesa": formula("3D&T Alpha"),
    "dado-selvagem": formula("Savage Worlds"),
    "maior-d6": formula("Blades in the Dark"),
    "melhor-d20": formula("Ordem Paranormal"),
}


class ReadyGame(NamedTuple):
    key: str
    title: Message
    summary: Message

    @property
    def known_from(self) -> Message:
        """The game from which people know these dice."""
        return _KNOWN_FROM.get(self.key, self.title)


@cache
def _paths() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_FOLDER.glob("*.toml"), key=lambda p: p.stem)}


@cache
def ready_summaries() -> tuple[ReadyGame, ...]:
    """Each game's key, title and summary, from the lines above its first table."""
    heads = {key: re.split(r"(?m)^\[", ready_text(key), maxsplit=1)[0] for key in _paths()}
    tables = {key: tomllib.loads(head) for key, head in heads.items()}
    return tuple(
        ReadyGame(key, said(own.get("name", ""), key), said(own.get("summary", ""), key))
        for key, own in tables.items()
    )


def ready_games() -> dict[str, Message]:
    """Each game's title, by its key."""
    return {game.key: game.title for game in ready_summaries()}


def ready_text(key: str) -> str:
    return choose(key, _paths(), _("a game that comes with Proeza")).read_text(encoding="utf-8")


def ready_game(key: str) -> FileGame:
    return _loaded(ready_text(key))


@cache
def _loaded(text: str) -> FileGame:
    return read_game(text)
