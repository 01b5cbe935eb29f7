"""What an entry's public part may hold. This is a stored format: docs/log-format.md describes it.

A `Hash` in an event stands for a sealed value. Where a field is a value or a hash, the hash means
hidden.
"""

from functools import cache, reduce
from operator import or_
from typing import Annotated, Any, Literal, TypeAlias

import msgspec
from msgspec import Meta, Struct

from proeza.rules.game import Clock
from proeza.rules.throw import Measure
from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)

FORMAT = 3
#: What a blind call has in place of its throw's name.
BLIND = "blind"
#: The `system` of a campaign whose game is defined in its own log.
FROM_FILE = "file"
#: A reveal of more calls is written as several entries, so that each can be shown whole.
MOST_CALLS_IN_AN_ENTRY = 20

Digest: TypeAlias = Annotated[str, Meta(pattern="^[0-9a-f]{64}$")]
#: A digest that is checked by comparing it with another, so that its spelling need not be.
Hash: TypeAlias = str
Number: TypeAlias = Annotated[int, Meta(ge=0, lt=2**31)]
Edition: TypeAlias = Annotated[int, Meta(ge=1, lt=2**31)]
Origin = Literal["proved", "host", "entered"]


ExtraId = Annotated[str, Meta(pattern="^[0-9a-f]{16}$", max_length=16)]


class _Part(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A value in the log. Fields with their default are left out, and unknown ones refused."""


class Event(_Part, frozen=True, kw_only=True, tag_field="event"):
    """Something that happened. Its `tag` is stored, so it must outlive any rename."""


class Created(Event, frozen=True, kw_only=True, tag="created"):
    id: Annotated[str, Meta(pattern="^[0-9a-f]{32}$")]
    system: str
    name: Hash


class GameSet(Event, frozen=True, kw_only=True, tag="game"):
    """The game from now on, as the text of its file. That version is known by this entry."""

    definition: str
    #: The new name of each value of the sheets that this version calls otherwise.
    renamed: dict[str, str] = {}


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


class Lapse(_Part, frozen=True, kw_only=True):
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


class Seat(_Part, frozen=True, kw_only=True):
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


class Identity(_Part, frozen=True, kw_only=True):
    """What a blind call leaves out of its event: the throw, and the character at each seat."""

    throw: str
    characters: tuple[Number | None, ...]
    opponent: Number | None = None


class RoundRow(_Part, frozen=True, kw_only=True):
    """By which an action is known again when its sheet is corrected."""

    #: The digests of who acts, of that with what they do, and of all its cells.
    who: str
    action: str
    cells: str
    #: The call that first stood for it.
    first: Number


class RolledDice(_Part, frozen=True, kw_only=True):
    """Faces in the order drawn, and the sides of each die: 0 for a Fate die."""

    faces: tuple[int, ...]
    sides: tuple[int, ...]


class Amount(_Part, frozen=True, kw_only=True):
    """A number, and the dice or the ruling that it came from. It holds no user's text."""

    total: int
    notation: str = ""
    dice: RolledDice | None = None
    origin: Origin | None = None
    call: Number | None = None
    measure: Measure | None = None
    #: What the source came to, where less was applied: at a maximum, or for damage below zero.
    unlimited: int | None = None
    #: Whether a limit of the value is why less was applied.
    stopped: bool = False
    #: Whether the game itself gave it: as a ruling's effect, or by the `condition` of this entry.
    effect: bool = False
    cost: bool = False
    #: The number that it is aimed at, as `section.Name`, and what conditions then added.
    value: str = ""
    modifiers: dict[str, int] = {}
    condition: Number | None = None


class Narrowed(_Part, frozen=True, kw_only=True):
    """A reroll for `rr`: the die at `index` was drawn from its faces outside `low` to `high`."""

    index: Number
    low: int
    high: int


class ProofSecret(_Part, frozen=True, kw_only=True):
    """What it takes to draw proved dice again. It is sealed for as long as their faces are."""

    secret: Digest
    narrowed: tuple[Narrowed, ...] = ()


class Carried(_Part, frozen=True, kw_only=True):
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
    """A new secret for a seat, after a restore or a voided answer."""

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


class Return(_Part, frozen=True, kw_only=True):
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


class Entry(_Part, frozen=True, kw_only=True):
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


class LastChange(_Part, frozen=True, kw_only=True):
    """Where a value was last changed: in which copy of the character, and in which entry."""

    copy: str
    entry: Number
    #: Whether play added to it, so that it adds up with what play did elsewhere.
    by_play: bool = False


class CopyState(_Part, frozen=True, kw_only=True):
    """One campaign's copy of a character, as of one of its entries."""

    entry: Number
    #: A mark of each of the character's latest entries there, which a diverged backup lacks.
    trail: Annotated[tuple[str, ...], Meta(min_length=1)]
    #: By value, how much of it is from that campaign.
    added: dict[str, Annotated[int, Meta(gt=-(2**50), lt=2**50)]] = {}


class Travels(_Part, frozen=True, kw_only=True):
    """What a sheet has had from each campaign. Values go by digest, so it holds no user's text."""

    #: By the campaign's id, a slash, and the character's number there.
    copies: dict[str, CopyState] = {}
    changes: dict[str, LastChange] = {}


class CallText(_Part, frozen=True, kw_only=True):
    """The sealed text of a call or a proposal."""

    #: The throw's free-text terms, such as `action`, and the labels of its dice.
    words: dict[str, str] = {}
    trait: str = ""
    #: For each seat, the name of whoever has no sheet that players can see.
    names: tuple[str, ...] = ()
    #: Whether the outcome is 1 or 0 for a comparison, and not a total.
    compares: bool = False
    #: In a call with `open_terms`, the values that came from the sheets that players can see.
    basis: str = ""
    #: Likewise, the conditions that bore on it.
    conditions: tuple[Number, ...] = ()


class Basis(_Part, frozen=True, kw_only=True):
    """What a call took from the sheets. With no `choices`, its seal holds just the words."""

    #: As in `Destreza B, Explosivos +3`.
    words: str
    #: By option, the names that the narrator gave to pick those values.
    choices: dict[str, str | tuple[str, ...]] = {}
    #: The conditions that changed its terms.
    conditions: tuple[Number, ...] = ()


#: The shape of the value under a call's `basis`.
BASIS: Any = Basis | str


class SavedRoll(_Part, frozen=True, kw_only=True):
    """The sealed value of a saved roll. Its notation may name the values of a sheet."""

    name: str
    notation: str
    dice_edition: Edition = 2
    #: In place of a notation, one of the game's throws by its full name, and some of its terms.
    throw: str = ""
    terms: dict[str, Any] = {}
    #: Whether the narrator saved that throw, and so has given any term in it that is theirs.
    by_narrator: bool = False


class ConditionDetails(_Part, frozen=True, kw_only=True):
    """The sealed value of a condition: one of the game's by its `key`, or else one made up."""

    key: str = ""
    #: By `section.Name`, as in a game file.
    modifies: dict[str, int] = {}
    each_turn: dict[str, str] = {}
    turns: Number | None = None


class Request(_Part, frozen=True, kw_only=True):
    """The sealed value of a proposal that the narrator need only approve."""

    kind: Literal["throw", "adjust", "give", "edit", "add", "claim"]
    #: The throw's or the command's options. For `edit` and `add`, the sheet's new texts.
    options: dict[str, Any] = {}
    #: The throw's full name, and the keys of the terms that the narrator must give.
    throw: str = ""
    needs: tuple[str, ...] = ()
    #: For `edit`, each tracked value as it stood, by `section.Name`.
    tracked: dict[str, int] = {}


class PlaceDetails(_Part, frozen=True, kw_only=True):
    """The sealed value of a place."""

    map: str
    name: str
    terms: dict[str, Any]
    #: The terms of a throw that must succeed before the search.
    guard: dict[str, Any] | None = None


def newer_log() -> ProezaError:
    return ProezaError(
        "newer_format", _("This log is from a newer Proeza. Update yours to read it.")
    )
