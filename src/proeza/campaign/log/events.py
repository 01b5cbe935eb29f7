"""What an entry's public part may hold. This is a stored format: docs/log-format.md describes it.

A `Hash` in an event stands for a sealed value. Where a field is a value or a hash, the hash means
hidden.
"""

from functools import cache, reduce
from operator import or_
from typing import Annotated, Any, Literal, TypeAlias

import msgspec
from msgspec import Meta

from proeza.campaign.log.values import (
    Digest,
    Edition,
    ExtraId,
    Hash,
    LogValue,
    Narrowed,
    Number,
    Origin,
    RolledDice,
)
from proeza.rules.game import Clock
from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)

FORMAT = 3
#: What a blind call has in place of its throw's name.
BLIND = "blind"
#: The `system` of a campaign whose game is defined in its own log.
FROM_FILE = "file"
#: A reveal of more calls is written as several entries, so that each can be shown whole.
MOST_CALLS_IN_AN_ENTRY = 20


class Event(LogValue, frozen=True, kw_only=True, tag_field="event"):
    """Something that happened. Its `tag` is stored, so it must outlive any rename."""


class Created(Event, frozen=True, kw_only=True, tag="created"):
    id: Annotated[str, Meta(pattern="^[0-9a-f]{32}$")]
    system: str
    name: Hash


class GameSet(Event, frozen=True, kw_only=True, tag="game"):
    """The game from now on, as the text of its file. That version is known by this entry."""

    definition: str
    #: The new name of each value of the sheets that this version calls otherwise.
    renamed: dict[str, str] = msgspec.field(default_factory=dict)


class RulesSet(Event, frozen=True, kw_only=True, tag="rules"):
    """Every house rule from now on, the defaults included."""

    rules: dict[str, Any]
    dice_edition: Edition = 1


class FacesAllowed(Event, frozen=True, kw_only=True, tag="allowed"):
    """Whether players may enter their own faces."""

    entered: bool


class NumbersShown(Event, frozen=True, kw_only=True, tag="numbers_shown"):
    """Whether throws show the numbers of non-player characters from now on."""

    shown: bool


class ApprovalRequired(Event, frozen=True, kw_only=True, tag="ask_first"):
    """Whether a player's throws, and their changes in play, wait for the narrator from now on."""

    required: bool


class SheetSaved(Event, frozen=True, kw_only=True, tag="character"):
    """A new character or a new sheet. A non-player character's sheet is a secret."""

    character: Number
    sheet: Hash
    #: The sheet that this one replaces.
    was: Digest | None = None
    npc: bool = False
    #: For a change made in play, the seals of its `Amount` and its reason, as secret as the sheet.
    amount: Hash | None = None
    reason: Hash | None = None
    #: The call or the turn that the change belongs to, and whose void takes it back.
    cause: Number | None = None


class ConditionLaid(Event, frozen=True, kw_only=True, tag="condition"):
    """A condition on a character. It is known by its entry's number."""

    character: Number
    details: Hash
    #: Only one that was made up has a name of its own.
    name: Hash | None = None
    #: As in `SheetSaved`.
    cause: Number | None = None


class ConditionTurn(Event, frozen=True, kw_only=True, tag="condition_turn"):
    """A turn of the character who has this condition begins, or `ends`."""

    condition: Number
    ends: bool = False


class ConditionEnded(Event, frozen=True, kw_only=True, tag="condition_ended"):
    condition: Number


class Noted(Event, frozen=True, kw_only=True, tag="noted"):
    """A note on a character. It is secret if they are a non-player character, or on request."""

    character: Number
    text: Hash
    #: If it came in a character's file, its id there.
    origin: ExtraId | None = None


class RollSaved(Event, frozen=True, kw_only=True, tag="roll_saved"):
    """A `SavedRoll` of a character, or with none of the table. A non-player's is secret."""

    character: Number | None = None
    roll: Hash
    dice_edition: Edition = 1
    #: If it came in a character's file, its id there.
    origin: ExtraId | None = None


class RollRemoved(Event, frozen=True, kw_only=True, tag="roll_removed"):
    character: Number | None = None
    #: The seal that its `RollSaved` made.
    roll: Digest


class Described(Event, frozen=True, kw_only=True, tag="described"):
    """The narrator's own words for what came of a call."""

    call: Number
    text: Hash


class Introduced(Event, frozen=True, kw_only=True, tag="introduced"):
    """The name by which the players know a non-player character in a scene."""

    character: Number
    name: Hash


class OrderRolled(Event, frozen=True, kw_only=True, tag="order_rolled"):
    """A character's roll for their place in a scene: an `Amount` that is as secret as the sheet."""

    character: Number
    amount: Hash


class SceneSet(Event, frozen=True, kw_only=True, tag="scene"):
    """The scene from now on. With nobody in its order, there is none."""

    order: tuple[Number, ...] = ()
    turn: Number | None = None
    #: Those whose turn has passed in this round.
    acted: tuple[Number, ...] = ()


class Arrived(Event, frozen=True, kw_only=True, tag="arrived"):
    """A character's file was imported. Its `Travels` are as secret as the sheet."""

    character: Number
    travels: Hash
    #: The travels that these replace.
    was: Digest | None = None


class Retired(Event, frozen=True, kw_only=True, tag="retired"):
    character: Number
    back: bool = False
    #: They leave the campaign altogether, since the entry that added them is void.
    removed: bool = False


class AliasAdded(Event, frozen=True, kw_only=True, tag="alias"):
    """A name under which the character's player posts on a forum."""

    character: Number
    name: Hash
    #: If it came in a character's file, its id there.
    origin: ExtraId | None = None


class AliasRemoved(Event, frozen=True, kw_only=True, tag="unalias"):
    """A forum name that is not the character's after all."""

    character: Number
    #: The seal that its `AliasAdded` made.
    alias: Digest


class MissionSet(Event, frozen=True, kw_only=True, tag="mission"):
    """A mission as it stands from now on. It is known by the entry that started it."""

    mission: Number
    #: Only where it starts, or takes another name.
    name: Hash | None = None
    cast: tuple[Number, ...] = ()
    ended: bool = False


class Lapse(LogValue, frozen=True, kw_only=True):
    """Something that a character had not used when the game session ended."""

    character: Number
    what: str


class ClockSet(Event, frozen=True, kw_only=True, tag="clock"):
    clock: Clock
    lapsed: tuple[Lapse, ...] = ()


class ActionServed(Event, frozen=True, kw_only=True, tag="served"):
    """The character has sat out one lost action."""

    character: Number


class PlaceSaved(Event, frozen=True, kw_only=True, tag="place"):
    place: Number
    value: Hash
    dice_edition: Edition = 1


class PlaceRemoved(Event, frozen=True, kw_only=True, tag="place_removed"):
    place: Number


class Proposed(Event, frozen=True, kw_only=True, tag="proposed"):
    """An action in words or, with a `request`, something that the narrator need only approve."""

    #: None for a character who is yet to be made.
    character: Number | None = None
    about: Hash
    request: Hash | None = None
    #: The secret seal of the id of whoever asks to play the character.
    guest: Hash | None = None
    #: The character whom a throw would be made against.
    opponent: Number | None = None


class Approved(Event, frozen=True, kw_only=True, tag="approved"):
    """The rest of its entry does what this proposal asked. A throw names its own instead."""

    proposal: Number


class Claimed(Event, frozen=True, kw_only=True, tag="claimed"):
    """Whoever has the id under the secret seal `guest` plays the character."""

    character: Number
    guest: Hash


class Seat(LogValue, frozen=True, kw_only=True):
    """One who is to roll in a call."""

    character: Number | None = None
    declared: tuple[str, ...] = ()
    #: The hash of the secret from which this seat's proved dice would come.
    commitment: Digest | None = None


class Called(Event, frozen=True, kw_only=True, tag="called"):
    """A throw's frozen terms. The call is known by its entry's number."""

    throw: str
    #: The entry that holds the house rules of this call.
    rules: Number
    terms: dict[str, Any] | Hash
    seats: tuple[Seat, ...]
    about: Hash | None = None
    basis: Hash | None = None
    blind: bool = False
    overridden: bool = False
    retry: Number | None = None
    proposal: Number | None = None
    place: Number | None = None
    #: The editions of the game's rules and of the dice language that the call is ruled under.
    edition: Edition = 1
    dice_edition: Edition = 1
    #: The first of several calls that one command made on the same terms.
    batch: Number | None = None
    #: A hidden call whose outcome is a total, which beside the faces would show its modifiers.
    hides_faces: bool = False
    #: The secret seal of a blind call's `Identity`.
    identity: Hash | None = None
    #: How format 2 said that its first answer is `rolled_first`.
    rolled_first: bool = False
    #: For a game from a file, the entry that holds the version of this call.
    game: Number | None = None
    #: The character whom it is made against, where they do not roll and so have no seat.
    opponent: Number | None = None
    #: The non-player characters whose numbers stay secret: each one's seat, or 1 for `opponent`.
    secret_sides: tuple[Number, ...] = ()
    #: Where only those numbers are secret, the rest of the sealed terms.
    open_terms: dict[str, Any] | None = None
    #: It is a player's own throw, so the host rolls for the narrator's side once they answer.
    by_player: bool = False
    #: For an action of a sheet: that round's first call, and the secret seal of a `RoundRow`.
    round: Number | None = None
    row: Hash | None = None
    #: The voided call in which its dice first fell.
    same_dice: Number | None = None

    @property
    def sides(self) -> tuple[int | None, int | None]:
        """The character who acts, and the opponent."""
        return self.seats[0].character, self.seats[1].character if self.seats[1:] else self.opponent

    @property
    def characters(self) -> list[int]:
        """Those who roll, and whom it is made against."""
        seated = [seat.character for seat in self.seats if seat.character]
        return [*seated, self.opponent] if self.opponent else seated


class Carried(LogValue, frozen=True, kw_only=True):
    """A die that the character rolled earlier, in `call`, and that goes with this answer."""

    what: str
    call: Number
    face: int


class Answered(Event, frozen=True, kw_only=True, tag="answered"):
    """One seat's dice. `extra` dice are the host's, drawn later to break a tie."""

    call: Number
    seat: Number
    dice: RolledDice | Hash
    origin: Origin
    declared: tuple[str, ...] = ()
    nonce: str | None = None
    #: The nonce came with the throw, so the call's hash, which the host could vary, draws nothing.
    ahead: bool = False
    secret: Digest | None = None
    narrowed: tuple[Narrowed, ...] = ()
    address: Hash | None = None
    #: Whether the entered faces were read from a forum's dice post.
    forum: bool = False
    overridden: bool = False
    extra: bool = False
    carried: Carried | None = None
    #: With sealed dice, the secret seal of a `ProofSecret`, in place of `secret` and `narrowed`.
    proof: Hash | None = None
    #: The dice fell before the call was made, so its terms were set by one who had seen them.
    rolled_first: bool = False


class Dropped(Event, frozen=True, kw_only=True, tag="dropped"):
    call: Number
    seat: Number


class Recommitted(Event, frozen=True, kw_only=True, tag="recommitted"):
    """A new secret for a seat, after a voided answer or, in format 2, a restore."""

    call: Number
    seat: Number
    commitment: Digest


class Ruled(Event, frozen=True, kw_only=True, tag="ruled"):
    """A published outcome. A seat that has not answered by now is absent."""

    call: Number
    outcome: str
    decisions: dict[str, Any] | Hash
    edition: Number
    remark: str | None = None
    #: The actions that each seat loses, if any does.
    lost: tuple[Number, ...] = ()
    #: In a call with `open_terms`, the number that goes with the outcome, if players may see it.
    total: int | None = None


class Revealed(Event, frozen=True, kw_only=True, tag="revealed"):
    """Opens seals to the players. With `call`, they are all that this call kept hidden."""

    seals: tuple[Digest, ...]
    call: Number | None = None


class Return(LogValue, frozen=True, kw_only=True):
    """What a void gives back to one character."""

    character: Number
    spent: tuple[str, ...] = ()
    lost: Number = 0


class Voided(Event, frozen=True, kw_only=True, tag="voided"):
    """Cancels a call, one answer to a call, a proposal, or an entry of bookkeeping."""

    entry: Number
    reason: Hash
    call: Number | None = None
    returns: tuple[Return, ...] = ()


class Erased(Event, frozen=True, kw_only=True, tag="erased"):
    seals: tuple[Digest, ...]
    character: Number | None = None


#: What can happen to a call once it is made.
Step: TypeAlias = Answered | Dropped | Recommitted | Ruled | Revealed | Voided


class Entry(LogValue, frozen=True, kw_only=True):
    """The public part of an entry: what one command did."""

    format: Annotated[int, Meta(ge=1)]
    number: Number
    previous: Hash
    time: Annotated[str, Meta(pattern=r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$")]
    #: Where play stood once the entry was made.
    clock: Clock
    by: Literal["narrator", "player"]
    #: The hash of the token in the address of the entry's page.
    page: Hash
    events: tuple[Event, ...]
    #: The seals that this entry makes: those open from the start, and those that are not.
    texts: tuple[Digest, ...]
    secrets: tuple[Digest, ...]
    #: The mission that it belongs to, whose `clock` it has. 0 outside any.
    mission: Number = 0

    @property
    def seals(self) -> tuple[str, ...]:
        return self.texts + self.secrets

    @property
    def cause(self) -> int | None:
        """The call or the turn that it belongs to."""
        caused = (x.cause for x in self.events if isinstance(x, SheetSaved | ConditionLaid))
        return next(caused, None)


def decode_entry(body: bytes) -> Entry:
    return _entry_decoder(*Event.__subclasses__()).decode(body)


@cache
def _entry_decoder(*kinds: type[Event]) -> msgspec.json.Decoder[Entry]:
    """A decoder that tells these kinds of event apart by their tags."""
    events = Annotated[tuple[reduce(or_, kinds), ...], Meta(min_length=1)]  # type: ignore[misc,valid-type]
    typed = msgspec.defstruct("Entry", [("events", events)], bases=(Entry,), kw_only=True)
    return msgspec.json.Decoder(typed)


def call_numbers(entry: Entry) -> list[int]:
    """The calls that an entry makes or moves on."""
    numbers = (
        entry.number if isinstance(event, Called) else event.call
        for event in entry.events
        if isinstance(event, Called | Step)
    )
    return list(dict.fromkeys(number for number in numbers if number is not None))


def event_name(event: Event) -> str:
    return str(event.__struct_config__.tag)


def newer_log() -> ProezaError:
    return ProezaError(
        "newer_format", _("This log is from a newer Proeza. Update yours to read it.")
    )
