"""The game that a page outside any campaign plays: built in, ready, or carried by its address."""

import base64
import zlib
from typing import NamedTuple

from proeza import catalog
from proeza.rules.game import Game
from proeza.text import Catalogue, ProezaError, fold
from proeza.web.limits.compute import compute_pool
from proeza.web.replies.failures import named_by_address
from proeza.web.settings import settings_of
from proeza.web.visitors import Request

_ = Catalogue(__name__)

#: No game's key starts with this.
_PACKED = "~"
_MOST_BYTES = 64 * 1024


class AddressedGame(NamedTuple):
    """A game, and what the next address must say to play it again."""

    game: Game
    #: Empty but for a game that came by link: a throw's or a question's name tells any other.
    carried: dict[str, str]

    @property
    def word(self) -> str:
        return self.carried.get("game", self.game.key)


async def addressed_game(request: Request, name: str = "") -> AddressedGame:
    """The game of `?game=`, or else that of a throw or question called `name`, or the first."""
    games, word = settings_of(request).games, request.query_params.get("game", "").strip()
    if word.startswith(_PACKED):
        return AddressedGame(await loaded(request, unpacked(word)), {"game": word})
    key = word or name.partition(".")[0] or games[0].key
    if game := next((game for game in games if fold(game.key) == fold(key)), None):
        return AddressedGame(game, {})
    return AddressedGame(await keyed(request, key), {})


async def loaded(request: Request, definition: str) -> Game:
    """The game that a visitor's text defines, read where it holds up nobody else."""
    return await compute_pool(request).run(lambda _budget: catalog.game_from(definition))


async def keyed(request: Request, key: str) -> Game:
    """The built-in or ready game that an address names."""
    games = settings_of(request).games
    with named_by_address():
        return await compute_pool(request).run(lambda _budget: catalog.named(key, games))


def packed(definition: str) -> str:
    """A game's file as one word of an address: raw deflate, in base64url with no padding."""
    deflated = zlib.compress(definition.encode(errors="replace"), 9, wbits=-zlib.MAX_WBITS)
    return _PACKED + base64.urlsafe_b64encode(deflated).decode().rstrip("=")


def unpacked(word: str) -> str:
    """The text that `packed` was given. It never inflates more than a game's file may hold."""
    inflater, letters = zlib.decompressobj(-zlib.MAX_WBITS), word.strip().removeprefix(_PACKED)
    try:
        data = inflater.decompress(base64.urlsafe_b64decode(letters + "=="), _MOST_BYTES + 1)
        if inflater.eof and len(data) <= _MOST_BYTES:
            return data.decode()
    except (ValueError, zlib.error):
        pass
    message = _("This link holds no whole game. It may have been cut short: ask for the file.")
    raise ProezaError("invalid_file", message)
