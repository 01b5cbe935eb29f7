"""A character's sheet, and the layout by which a game says what goes on one."""

from collections.abc import Callable
from typing import Any, Generic, Literal, TypeAlias, TypeVar

from msgspec import Struct

from proeza.text import Message

R = TypeVar("R")
Value: TypeAlias = int | str


class Sheet(Struct, frozen=True, kw_only=True):
    """One character. `sections` maps a section's key to its names and values; a blank is absent."""

    name: str
    player: str = ""
    npc: bool = False
    level: int | None = None
    sections: dict[str, dict[str, Value]] = {}
    #: By `tracked.maximum_key`, a tracked value's maximum: 0 for a counter, which has none, and
    #: None for a value that is not tracked.
    maxima: dict[str, int | None] = {}
    #: What the character carries, and how many of each.
    belongings: dict[str, int] = {}
    #: By the same keys, what each value that has changed since its import was then.
    imported: dict[str, Value | None] = {}

    def data(self) -> dict[str, Any]:
        """The sheet as JSON, with each section under its own key."""
        head = {"name": self.name, "player": self.player, "npc": self.npc, "level": self.level}
        return head | self.sections


class Section(Struct, Generic[R], frozen=True, kw_only=True):
    """A part of the sheet, such as the attributes or the skills."""

    key: str
    label: Message
    #: Reads one value under the game's house rules, or refuses it.
    read: Callable[[object, R], Value]
    #: The fixed names, each with its other spellings. Without any, players name their own.
    names: dict[str, tuple[str, ...]] = {}
    #: What files and pastes call the section: in Portuguese, Spanish and English, then otherwise.
    spellings: tuple[str, ...] = ()
    #: The sign with which the values are written, as in `Stealth +1`.
    sign: Literal["", "+", "-"] = ""
    #: Whether a column of numbers with an unknown heading names a value of this section.
    takes_columns: bool = False
    #: The names whose values go up and down in play, and are shown against a maximum.
    tracked: tuple[str, ...] = ()
    #: Whether those count up, as stress does, and so have no maximum until one is set.
    counters: bool = False
    #: Why a value that `read` accepted is still unlikely to be meant, if it is.
    doubt: Callable[[Value, R], Message | None] | None = None
    #: The number that a value in words stands for, such as a class's, if it has one.
    number: Callable[[str, R], int | None] | None = None


class Layout(Struct, Generic[R], frozen=True, kw_only=True):
    """What a game's sheets hold."""

    sections: tuple[Section[R], ...]
    has_level: bool = False


class Place(Struct, frozen=True):
    """One find in a place on a map, with the terms of the throw that searches for it."""

    name: str
    terms: dict[str, Any]
    #: The terms of a throw that must succeed before the search, if there is one.
    guard: dict[str, Any] | None = None
