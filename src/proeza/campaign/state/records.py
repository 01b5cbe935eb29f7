"""The records that hold a campaign's state. They are stored, so a new field needs a default."""

from typing import Any

from msgspec import Struct

from proeza.campaign.log.events import Called, ConditionLaid, SceneSet, Step
from proeza.rules.game import Clock
from proeza.sheets.sheet import Sheet


class CampaignRecord(Struct, kw_only=True):
    """A campaign's name, clock and settings. Its `name` is a seal."""

    id: str
    system: str
    name: str
    clock: Clock = Clock()
    rules: dict[str, Any] = {}
    rules_entry: int = 0
    players_enter_faces: bool = False
    shows_npc_numbers: bool = False
    asks_first: bool = False
    #: The edition of the dice language in which `rules` were written.
    dice_edition: int = 1
    #: The entry that set the scene in force, or 0 if none ever has.
    scene: int = 0
    #: As in `Character`, for throws that have no character.
    voided: dict[str, int] = {}
    #: The seals of the table's saved rolls.
    rolls: tuple[str, ...] = ()
    #: For a game from a file, the entry that holds the version in force, and its text's digest.
    game: int | None = None
    game_digest: str = ""
    #: Whether any mission was ever started.
    has_missions: bool = False


class MissionRecord(Struct, kw_only=True):
    """One of several threads of play. `clock` and `scene` are as in `CampaignRecord`."""

    id: int
    name: str
    cast: tuple[int, ...] = ()
    ended: bool = False
    clock: Clock = Clock()
    scene: int = 0


class Spend(Struct, frozen=True):
    """Something that a character spent on a call, such as destiny."""

    what: str
    session: int
    call: int
    #: The face of a die that was rolled ahead of an action, and the call that has since used it.
    face: int | None = None
    used_in: int | None = None


class Character(Struct, kw_only=True):
    """A character: the seal of their sheet, and what play has done to them."""

    id: int
    sheet: str
    npc: bool
    retired: bool = False
    #: The entry that added them is void, so their name is free again.
    removed: bool = False
    aliases: tuple[str, ...] = ()
    spent: tuple[Spend, ...] = ()
    lost: int = 0
    #: The session and round of their latest throw.
    acted: tuple[int, int] | None = None
    #: The mission whose round that was.
    acted_in: int = 0
    #: By kind of throw, how many were voided after their dice fell, since the last was called.
    voided: dict[str, int] = {}
    #: The entry and the seal of each note that stands.
    notes: tuple[tuple[int, str], ...] = ()
    #: The seal of the name by which the players know a non-player character.
    known_as: str | None = None
    #: The seals of their saved rolls.
    rolls: tuple[str, ...] = ()
    #: The entries that laid the conditions which they have.
    conditions: tuple[int, ...] = ()
    #: The seals of the ids of those who play them by an invitation.
    guests: tuple[str, ...] = ()
    #: The seal of their `Travels`, as of the last time that a file of them was imported.
    travels: str | None = None


class ConditionRecord(Struct, kw_only=True):
    """A condition, which may have ended, and how many of its character's turns it has seen."""

    entry: int
    laid: ConditionLaid
    turns: int = 0
    #: Whether the last of those is not over yet.
    in_turn: bool = False


class PlaceRecord(Struct, kw_only=True):
    """One find in a place on a map: the seal of its details, and the calls that searched it."""

    id: int
    value: str
    searches: tuple[int, ...] = ()
    #: The searches since the place was last changed. While one stands, players see the place.
    shown_by: tuple[int, ...] = ()
    dice_edition: int = 1
    #: The calls of the throw that guards it.
    attempts: tuple[int, ...] = ()
    removed: bool = False


class SceneRecord(Struct, frozen=True):
    """The scene as one entry set it, and the entry that had set it before, for a void."""

    scene: SceneSet
    earlier: int


class Proposal(Struct, frozen=True):
    """What a player proposed, and that waits for the narrator. The texts are seals."""

    entry: int
    character: int | None
    about: str
    request: str | None = None
    guest: str | None = None
    opponent: int | None = None
    mission: int = 0


class CallRecord(Struct, frozen=True):
    """A call, and all that has happened to it, each step with its entry's number."""

    entry: int
    hash: str
    called: Called
    steps: tuple[tuple[int, Step], ...] = ()
    #: How many throws of this kind by these characters were rolled and voided just before it.
    voided_before: int = 0
    #: The entry and the seal of each `Amount` that was taken from its ruling, and still stands.
    amounts: tuple[tuple[int, str], ...] = ()
    #: Likewise, of the narrator's words for what came of it.
    descriptions: tuple[tuple[int, str], ...] = ()
    mission: int = 0


def without_entry(seals: tuple[tuple[int, str], ...], entry: int) -> tuple[tuple[int, str], ...]:
    return tuple(pair for pair in seals if pair[0] != entry)


#: A character with their sheet.
Actor = tuple[Character, Sheet]
