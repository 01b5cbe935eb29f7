"""The contract of a game: its throws, house rules, sheet and bookkeeping."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any, Generic, TypeVar

from msgspec import Struct

from proeza.rules.advice import Advice
from proeza.rules.effects import Condition, Weapon
from proeza.rules.throw import AnyThrow, ThrowInfo
from proeza.sheets.sheet import Layout, Place
from proeza.tabular.rows import Row
from proeza.terms.fields import Terms
from proeza.text import LANGUAGES, Catalogue, Language, Message, choose, fold, formula

_ = Catalogue(__name__)

R = TypeVar("R", bound=Terms)


class Clock(Struct, frozen=True):
    """Where play stands. `last` is set once the session's last round is announced."""

    session: int = 1
    round: int = 1
    last: bool = False


class CharacterStatus(Struct, frozen=True):
    """What a bookkeeper needs to know of a character."""

    npc: bool
    #: What they have spent in this game session.
    spent: frozenset[str] = frozenset()
    #: Of those, the face of each die that still waits for their next throw.
    waiting: dict[str, int] = {}


class Bookkeeper(Generic[R]):
    """A game's rules on what characters may spend. This one knows of nothing to spend."""

    #: Whether play goes in rounds, so that acting twice in one deserves a notice.
    has_rounds = False

    def label(self, spend: str) -> Message:
        return formula("{spend}", spend=spend)

    def objection(self, spend: str, status: CharacterStatus, rules: R) -> Message | None:
        """Why the character may not spend this now, if they may not."""
        return None

    def compels(self, spend: str, status: CharacterStatus, clock: Clock, rules: R) -> bool:
        """Whether the character must spend this on the next throw that takes it."""
        return False

    def lapses(self, spend: str, status: CharacterStatus, rules: R) -> bool:
        """Whether the character would lose this, unused, if the game session ended now."""
        return False

    def reading(self, spend: str, face: int, rules: R) -> Message | None:
        """What the face of a declared die means."""
        return None

    def status(self, status: CharacterStatus, clock: Clock, rules: R) -> Iterable[Message]:
        """What to show beside the character's name."""
        return ()


class MapFormat(Struct, frozen=True):
    """How a game's maps are read from a table, and the throw that searches a place.

    That throw's terms are `notation`, `tens` and `of`: the dice, their unit and what is found.
    """

    read: Callable[[Iterable[Row]], tuple[list[Place], list[Message]]]
    search: type[AnyThrow]
    #: The terms of a place in a few words.
    describe: Callable[[dict[str, Any]], Message]
    #: The throw that may have to succeed before a search.
    guard: type[AnyThrow]
    #: Its terms from a cell, or None for no such throw; and the cell that gives those terms.
    read_guard: Callable[[str], dict[str, Any] | None]
    write_guard: Callable[[dict[str, Any]], str]


class GroupRows(Struct, frozen=True):
    """How the rows of a round that share a group become one `throw`."""

    throw: type[AnyThrow]
    #: Each row is first read as this throw, as if its character acted alone.
    member: type[AnyThrow]
    #: The terms and picks in which the rows may differ.
    own: tuple[str, ...]
    #: The options that those throws give to the group's.
    gather: Callable[[Sequence[Any]], dict[str, Any]]


class RoundFormat(Struct, frozen=True, kw_only=True):
    """What a sheet of actions needs beyond the throws' declarations."""

    #: By the key of a term or pick, the headings that players use besides its label.
    spellings: dict[str, tuple[str, ...]] = {}
    #: The picks that decide nothing once the row gives the numbers.
    captions: tuple[str, ...] = ()
    party: GroupRows | None = None
    #: A header and a row or two, in the game's own language, to show in an empty form.
    example: str = ""


class Erratum(Struct, frozen=True):
    """A throw as it was ruled up to and including `edition`, before it was corrected."""

    edition: int
    #: A subclass of today's throw that keeps the old behaviour.
    throw: type[AnyThrow]


class Game(Struct, frozen=True, kw_only=True, weakref=True, dict=True):
    """A game's throws, house rules, sheet and bookkeeping."""

    key: str
    title: Message
    summary: Message
    rules: type[Terms]
    throws: tuple[type[AnyThrow], ...]
    layout: Layout[Any] = Layout(sections=())
    bookkeeper: Bookkeeper[Any] = Bookkeeper()
    maps: MapFormat | None = None
    advice: tuple[type[Advice[Any]], ...] = ()
    rounds: RoundFormat = RoundFormat()
    conditions: dict[str, Condition] = {}
    weapons: tuple[Weapon, ...] = ()
    #: The sides of its only kind of die, if it has just one, so that `3d+2` is clear.
    only_die: int | None = None
    #: The language that it is played in, whose speakers are offered it first.
    language: Language | None = None
    #: The package that holds `sample.toml`, the script of a sample campaign.
    sample: str | None = None
    #: Goes up when a release corrects a ruling. Each call records the edition it was made under.
    edition: int = 1
    errata: tuple[Erratum, ...] = ()
    #: The text of the file that describes the game, unless it is written in Python.
    definition: str | None = None

    def throw_named(self, typed: str) -> type[AnyThrow]:
        """A throw by its command, its full name or its title, in any of the languages."""
        for names in (_commands, _titles):
            for throw in self.throws:
                if fold(typed) in map(fold, names(throw.info)):
                    return throw
        commands = {throw.info.command: throw for throw in self.throws}
        return choose(typed, commands, _("a throw of this game"))

    def as_of(self, edition: int, throw: type[AnyThrow]) -> type[AnyThrow]:
        """The class that rules on this throw as that edition did."""
        name = throw.info.name
        old = [e for e in self.errata if e.edition >= edition and e.throw.info.name == name]
        return min(old, key=lambda erratum: erratum.edition).throw if old else throw

    @cached_property
    def by_name(self) -> dict[str, type[AnyThrow]]:
        """Its throws, by their full names."""
        return {throw.info.name: throw for throw in self.throws}

    @cached_property
    def declarable(self) -> tuple[str, ...]:
        """Everything that a character can declare on some throw, such as destiny."""
        fields = (field for throw in self.throws for field in throw.fields())
        return tuple(dict.fromkeys(f.term.declares for f in fields if f.term.declares))


def _commands(info: ThrowInfo) -> Iterable[str]:
    return info.command, *info.words.values(), info.name


def _titles(info: ThrowInfo) -> Iterable[str]:
    return map(info.title.text, LANGUAGES)


def first_game(games: Sequence[Game], language: Language) -> Game:
    """The game to offer to a speaker of this language."""
    return next((game for game in games if game.language == language), games[0])
