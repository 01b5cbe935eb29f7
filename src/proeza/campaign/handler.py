"""What each kind of event must declare. A feature has one `Handler` for each of its events."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from enum import Enum, IntEnum, auto
from types import UnionType
from typing import (
    Annotated,
    Any,
    ClassVar,
    Generic,
    Literal,
    NamedTuple,
    Protocol,
    TypeVar,
    Union,
    get_args,
    get_origin,
)

from msgspec import Struct
from msgspec.structs import fields

from proeza.campaign.calls.call import Call
from proeza.campaign.log import events as e
from proeza.campaign.log.hashing import Unseal
from proeza.campaign.state.current import State
from proeza.campaign.state.lookups import name_of
from proeza.campaign.state.records import Character
from proeza.campaign.verify.findings import Audit
from proeza.dice import Source
from proeza.text import Catalogue, Message, ProezaError, formula, joined

_ = Catalogue(__name__)

E = TypeVar("E")
H = TypeVar("H", bound="type[Handler[Any]]")

#: Stands for text that is erased or secret.
BLANK = formula("–")
#: By the kind of event. `registry.py` checks that none is missing.
HANDLERS: "dict[type[e.Event], type[Handler[Any]]]" = {}


class Sealed(NamedTuple):
    """A field that holds the digest of a seal, and the type of the value under it."""

    field: str
    shape: Any
    #: Users' text is erased with its character, and most with its entry. No ruling rests on it.
    erased_with: Literal["entry", "character"] | None


class Voiding(Enum):
    """What `void` does with an entry that holds the event."""

    #: Takes it back, with the handler's `undo` and `reversal`.
    UNDO = auto()
    #: Takes it back with the rest of its entry. Alone, it cannot be voided.
    ALONG = auto()
    #: Declines a proposal, with the handler's `undo`.
    DECLINE = auto()
    #: Cancels its call, or one answer to it.
    CALL = auto()
    NEVER = auto()


_NO_UNDO: tuple[object, ...] = (Voiding.ALONG, Voiding.CALL, Voiding.NEVER)


class News(IntEnum):
    """Which forum posts tell of the event."""

    NONE = auto()
    #: Only the long one, since setting up is no part of the story.
    SETUP = auto()
    STORY = auto()


class Writer(Protocol):
    """What a command offers to a `reversal`, and to what is `Due`."""

    state: State
    notices: list[Message]

    @property
    def dice(self) -> Source: ...

    def sees(self, character: Character) -> bool: ...

    def seal(self, value: object, *, secret: bool = False) -> str: ...


class Due(Protocol):
    """What the game itself does after an entry, in an entry of its own: one effect of a ruling."""

    def events(self, writer: Writer) -> list[e.Event]:
        """The events that do it, or none if it has nothing to act on."""

    def is_done_in(self, scope: "EntryScope") -> bool:
        """Whether this next entry does it. One that should and does not is refused."""


class EntryScope(Struct):
    """An entry, the state in which it is applied or read, and the seals that its reader has."""

    state: State
    entry: e.Entry
    unseal: Unseal
    #: While it is applied: its hash, and the calls that it has changed so far.
    hash: str = ""
    calls: dict[int, Call] = {}

    def handlers(self) -> "list[Handler[Any]]":
        return [HANDLERS[type(event)](event, self) for event in self.entry.events]


class Handler(ABC, Generic[E]):
    """One event in its entry: what it does, how it is undone, checked, erased and told."""

    #: The seals that the event makes.
    seals: ClassVar[tuple[Sealed, ...]] = ()
    #: Every other field that holds strings. None is ever erased, so none may be a user's words.
    plain: ClassVar[tuple[str, ...]] = ()

    def __init__(self, event: E, scope: EntryScope) -> None:
        self.event, self.scope = event, scope
        self.state, self.entry, self.unseal = scope.state, scope.entry, scope.unseal

    @property
    @abstractmethod
    def voiding(self) -> Voiding: ...

    @property
    @abstractmethod
    def news(self) -> News: ...

    @abstractmethod
    def characters(self) -> Iterable[int]:
        """Whom it is about. The entry is listed under them, and erasing one of them finds it."""

    @abstractmethod
    def check(self, audit: Audit) -> None:
        """Verify it against the state just before it, as far as this copy's seals allow."""

    @abstractmethod
    def apply(self) -> None:
        """Change the state, or refuse an event that cannot follow from it."""

    @abstractmethod
    def words(self) -> Message | None:
        """Its line in the log, from no secret but those that `self.unseal` gives."""

    def finish(self) -> None:
        """Whatever must wait until the whole entry is applied and stored."""
        return

    def due(self) -> Iterable[Due]:
        """What must follow the entry, once it is finished, as far as its reader can tell."""
        return ()

    def cause(self) -> int | None:
        """The call or the turn that it follows from, if its reader can tell."""
        return None

    def mission(self) -> int | None:
        """The mission that its entry must be in, or 0 for none, where the event settles that."""
        return self.state.entry(cause).mission if (cause := self.cause()) else None

    def is_play(self) -> bool:
        """Whether it is one thread's alone, as a throw is, and no news for other missions."""
        return self.cause() is not None

    def brief_words(self) -> Message | None:
        """Its line on the card of that call. None where the reader would learn nothing."""
        return None

    def owners(self) -> Iterable[int]:
        """Whose text it holds."""
        return self.characters()

    def check_undoable(self) -> None:
        """Refuse a void, if later entries have built on the event."""
        return

    def undo(self) -> None:
        """Take back what `apply` did to the records."""
        return

    def reversal(self, writer: Writer) -> Iterable[e.Event]:
        """The events that a void writes, for what only a new event can put back."""
        return ()

    def check_reversal(self, void: EntryScope) -> None:
        """Verify those events, in the entry of the void."""
        return

    def name_of(self, character: int) -> str:
        return name_of(self.state, character, self.unseal)

    def marked(self, said: Message, digest: str) -> Message:
        """Words about a value that the viewer has read, marked if the players cannot read it."""
        seal = self.state.seal(digest)
        return said if seal and seal.open else joined([_("Hidden"), said], " · ")


def nothing_to_check(handler: Handler[Any], audit: Audit) -> None:
    """The `check` of an event that is the narrator's word, and so cannot be wrong."""


def nobody(handler: Handler[Any]) -> Iterable[int]:
    """The `characters` of an event that is about the whole table."""
    return ()


def its_character(handler: Handler[Any]) -> Iterable[int]:
    """The `characters` of an event that has a field `character`."""
    return () if handler.event.character is None else (handler.event.character,)


def register(handler: H) -> H:
    """Make the class the handler of its event, unless it declares too little."""
    (kind,) = get_args(vars(handler)["__orig_bases__"][0])
    lacking = sorted(handler.__abstractmethods__)
    may_be_undone = "voiding" not in lacking and handler.voiding not in _NO_UNDO
    if may_be_undone and (handler.undo, handler.reversal) == (Handler.undo, Handler.reversal):
        lacking.append("undo")
    types = {field.name: field.type for field in fields(kind)}
    sealed = {seal.field for seal in handler.seals if _may_be_string(types.get(seal.field))}
    strings = {name for name, annotation in types.items() if _holds_strings(annotation)}
    unsealed = (strings - set(handler.plain)) | {seal.field for seal in handler.seals}
    lacking += (f"the seal of {name}" for name in sorted(unsealed - sealed))
    if lacking:
        raise TypeError(f"{handler.__name__} must declare: {', '.join(lacking)}")
    HANDLERS[kind] = handler
    return handler


def _may_be_string(annotation: object) -> bool:
    """Whether a value of this type can be one string, as a seal's digest is."""
    is_wrapper = get_origin(annotation) in (Annotated, Union, UnionType)
    return annotation is str or (is_wrapper and any(map(_may_be_string, get_args(annotation))))


def _holds_strings(annotation: object) -> bool:
    """Whether a value of this type can have a string anywhere in it, other than a fixed choice."""
    if isinstance(annotation, type) and issubclass(annotation, Struct):
        return any(_holds_strings(field.type) for field in fields(annotation))
    return annotation in (str, Any, dict) or any(map(_holds_strings, get_args(annotation)))


def voiding_of(handlers: Sequence[Handler[Any]]) -> Voiding:
    """What `void` does with a whole entry."""
    kinds = {handler.voiding for handler in handlers} - {Voiding.ALONG}
    kind = kinds.pop() if len(kinds) == 1 else Voiding.NEVER
    # Format 1 kept nothing to undo a change with.
    return Voiding.NEVER if kind is Voiding.UNDO and handlers[0].entry.format == 1 else kind


def voidable_handlers(state: State, number: int) -> list[Handler[Any]]:
    """The handlers of an entry that is no throw, or a refusal if it cannot be voided now."""
    handlers = EntryScope(state, state.entry(number), state.unsealed).handlers()
    voiding = voiding_of(handlers)
    if voiding not in (Voiding.UNDO, Voiding.DECLINE):
        message = _(
            "Entry {n} is of a kind that cannot be voided. Correct it with a new change.", n=number
        )
        raise ProezaError("wrong_state", message)
    if voiding is Voiding.UNDO and state.void_of(number):
        raise ProezaError("wrong_state", _("Entry {n} is already void.", n=number))
    for handler in handlers:
        handler.check_undoable()
    return handlers


def changed_since(later: int) -> ProezaError:
    message = _("Entry {n} has changed that since. Void that one first.", n=later)
    return ProezaError("wrong_state", message)
