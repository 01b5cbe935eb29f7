"""The file in which characters travel. It is a stored format: docs/log-format.md describes it."""

import json
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from proeza.campaign.characters.editing import MOST_CHARACTERS
from proeza.campaign.log.values import ExtraId, SavedRoll, Travels
from proeza.sheets.sheet import Sheet
from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)

FORMAT = 1
_MARK = "proeza_characters"


class Extra(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What a character has beside their sheet: a note, a forum name or a saved roll."""

    #: The same in every campaign that it reaches.
    id: ExtraId
    note: str = ""
    forum_name: str = ""
    roll: SavedRoll | None = None
    secret: bool = False

    def says_the_same(self, other: "Extra") -> bool:
        return (self.note, self.forum_name, self.roll) == (other.note, other.forum_name, other.roll)


class Traveller(Struct, frozen=True, kw_only=True):
    sheet: Sheet
    extras: list[Extra] = []
    #: The ids of the extras that they have had, and no longer do.
    gone: list[str] = []
    travels: Travels


class CharacterFile(Struct, frozen=True, kw_only=True):
    format: int = msgspec.field(name=_MARK)
    #: The game's key.
    game: str
    characters: Annotated[list[Traveller], Meta(min_length=1, max_length=MOST_CHARACTERS)]

    def text(self) -> str:
        """In ASCII, so that no shell or chat can re-encode it wrongly."""
        return json.dumps(msgspec.to_builtins(self), indent=1) + "\n"


def is_character_file(text: str) -> bool:
    return f'"{_MARK}"' in text


def read_character_file(text: str) -> CharacterFile:
    try:
        if msgspec.json.decode(text, type=_Versioned).format > FORMAT:
            message = _("This file is from a newer Proeza. Update yours to read it.")
            raise ProezaError("newer_format", message)
        return msgspec.json.decode(text, type=CharacterFile)
    except (msgspec.DecodeError, RecursionError):
        raise damaged() from None


def damaged() -> ProezaError:
    message = _("This character's file is damaged or cut short. Ask for it again.")
    return ProezaError("invalid_file", message)


class _Versioned(Struct):
    format: int = msgspec.field(name=_MARK)
