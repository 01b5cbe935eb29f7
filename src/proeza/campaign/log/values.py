"""What the log's seals may hold. This is a stored format: docs/log-format.md describes it."""

from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta, Struct

from proeza.rules.throw import Measure

Digest: TypeAlias = Annotated[str, Meta(pattern="^[0-9a-f]{64}$")]
#: A digest that is checked by comparing it with another, so that its spelling need not be.
Hash: TypeAlias = str
Number: TypeAlias = Annotated[int, Meta(ge=0, lt=2**31)]
Edition: TypeAlias = Annotated[int, Meta(ge=1, lt=2**31)]
Origin = Literal["proved", "host", "entered"]
ExtraId = Annotated[str, Meta(pattern="^[0-9a-f]{16}$", max_length=16)]


class LogValue(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A value in the log. Fields with their default are left out, and unknown ones refused."""


class Identity(LogValue, frozen=True, kw_only=True):
    """What a blind call leaves out of its event: the throw, and the character at each seat."""

    throw: str
    characters: tuple[Number | None, ...]
    opponent: Number | None = None


class RoundRow(LogValue, frozen=True, kw_only=True):
    """By which an action is known again when its sheet is corrected."""

    #: The digests of who acts, of that with what they do, and of all its cells.
    who: str
    action: str
    cells: str
    #: The call that first stood for it.
    first: Number


class RolledDice(LogValue, frozen=True, kw_only=True):
    """Faces in the order drawn, and the sides of each die: 0 for a Fate die."""

    faces: tuple[int, ...]
    sides: tuple[int, ...]


class Amount(LogValue, frozen=True, kw_only=True):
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


class Narrowed(LogValue, frozen=True, kw_only=True):
    """A reroll for `rr`: the die at `index` was drawn from its faces outside `low` to `high`."""

    index: Number
    low: int
    high: int


class ProofSecret(LogValue, frozen=True, kw_only=True):
    """What it takes to draw proved dice again. It is sealed for as long as their faces are."""

    secret: Digest
    narrowed: tuple[Narrowed, ...] = ()


class LastChange(LogValue, frozen=True, kw_only=True):
    """Where a value was last changed: in which copy of the character, and in which entry."""

    copy: str
    entry: Number
    #: Whether play added to it, so that it adds up with what play did elsewhere.
    by_play: bool = False


class CopyState(LogValue, frozen=True, kw_only=True):
    """One campaign's copy of a character, as of one of its entries."""

    entry: Number
    #: A mark of each of the character's latest entries there, which a diverged backup lacks.
    trail: Annotated[tuple[str, ...], Meta(min_length=1)]
    #: By value, how much of it is from that campaign.
    added: dict[str, Annotated[int, Meta(gt=-(2**50), lt=2**50)]] = {}


class Travels(LogValue, frozen=True, kw_only=True):
    """What a sheet has had from each campaign. Values go by digest, so it holds no user's text."""

    #: By the campaign's id, a slash, and the character's number there.
    copies: dict[str, CopyState] = {}
    changes: dict[str, LastChange] = {}


class CallText(LogValue, frozen=True, kw_only=True):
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


class Basis(LogValue, frozen=True, kw_only=True):
    """What a call took from the sheets. With no `choices`, its seal holds just the words."""

    #: As in `Destreza B, Explosivos +3`.
    words: str
    #: By option, the names that the narrator gave to pick those values.
    choices: dict[str, str | tuple[str, ...]] = {}
    #: The conditions that changed its terms.
    conditions: tuple[Number, ...] = ()


#: The shape of the value under a call's `basis`.
BASIS: Any = Basis | str


class SavedRoll(LogValue, frozen=True, kw_only=True):
    """The sealed value of a saved roll. Its notation may name the values of a sheet."""

    name: str
    notation: str
    dice_edition: Edition = 2
    #: In place of a notation, one of the game's throws by its full name, and some of its terms.
    throw: str = ""
    terms: dict[str, Any] = {}
    #: Whether the narrator saved that throw, and so has given any term in it that is theirs.
    by_narrator: bool = False


class ConditionDetails(LogValue, frozen=True, kw_only=True):
    """The sealed value of a condition: one of the game's by its `key`, or else one made up."""

    key: str = ""
    #: By `section.Name`, as in a game file.
    modifies: dict[str, int] = {}
    each_turn: dict[str, str] = {}
    turns: Number | None = None


class Request(LogValue, frozen=True, kw_only=True):
    """The sealed value of a proposal that the narrator need only approve."""

    kind: Literal["throw", "adjust", "give", "edit", "add", "claim"]
    #: The throw's or the command's options. For `edit` and `add`, the sheet's new texts.
    options: dict[str, Any] = {}
    #: The throw's full name, and the keys of the terms that the narrator must give.
    throw: str = ""
    needs: tuple[str, ...] = ()
    #: For `edit`, each tracked value as it stood, by `section.Name`.
    tracked: dict[str, int] = {}


class PlaceDetails(LogValue, frozen=True, kw_only=True):
    """The sealed value of a place."""

    map: str
    name: str
    terms: dict[str, Any]
    #: The terms of a throw that must succeed before the search.
    guard: dict[str, Any] | None = None
