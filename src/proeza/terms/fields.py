"""Values whose fields are declared once, for the library and for every door."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, Self, TypeVar, cast

import msgspec
from msgspec import Struct
from msgspec.structs import force_setattr

from proeza.terms.kinds import Kind, table_items
from proeza.terms.per_class import per_class
from proeza.text import (
    Catalogue,
    Message,
    ProezaError,
    choose,
    fold,
    joined,
    quoted,
)

_ = Catalogue(__name__)

T = TypeVar("T", bound="Terms")

Role = Literal["plain", "argument", "sheet", "decision", "declaration", "opponent", "setup"]


class Term(Struct, frozen=True):
    """What a field means, given as `Annotated[int, Term(…)]`.

    Its `role` is one of:

    - `argument`: given on the command line without an option's name;
    - `sheet`: read from a character's sheet in a campaign;
    - `decision`: left to the narrator, who may give it after the dice fall;
    - `declaration`: the one at `seat` may spend what it `declares`, whose die is rolled first;
    - `opponent`: names the other side, whose sheet a campaign then uses;
    - `setup`: a house rule that most tables must choose, which a form never folds away.
    """

    kind: Kind
    label: Message
    help: Message
    role: Role = "plain"
    #: The name that doors use, where it is not the field's.
    key: str = ""
    seat: int = 0
    declares: str = ""
    #: Another name, which is accepted wherever it is no field's key.
    alias: str = ""
    #: For a pick, the key of the one term that it gives a value to, where it has one of its own.
    fills: str = ""


class Field(Struct, frozen=True):
    """A term as a door sees it: asked for by `key`, and held in the attribute `name`."""

    name: str
    key: str
    term: Term
    required: bool = False
    default: Any = None

    def read(self, raw: object) -> Any:
        try:
            return self.term.kind.read(raw)
        except ProezaError as error:
            if self.term.role == "argument":
                error.field = self.key
                raise
            raise error.at(self.title, self.key) from None

    @property
    def title(self) -> Message:
        """What messages call the term. An error's `field` has its key, for doors that use keys."""
        return self.term.label

    def missing(self) -> ProezaError:
        message = joined([_("{term} is needed.", term=self.title), self.term.help], " ")
        return ProezaError("missing_term", message, self.key)


def is_blank(raw: object) -> bool:
    """Whether an empty box or cell was given, which is the same as nothing."""
    return raw is None or (isinstance(raw, str) and not raw.strip())


def given(
    options: Mapping[str, object], fields: Iterable[Field] | Mapping[str, Field]
) -> dict[str, Any]:
    """The options that are not blank, under their fields' keys. An unknown one is refused."""
    by_key = fields if isinstance(fields, Mapping) else {field.key: field for field in fields}
    found = {}
    for key, raw in table_items(options):
        field = by_key.get(key) or next((f for f in by_key.values() if f.name == key), None)
        if field is None:
            try:
                field = choose(key, _as_offered(by_key), _("a known key"))
            except ProezaError as error:
                raise ProezaError("unknown_term", error.message) from None
        if is_blank(raw):
            continue
        if field.key in found:
            message = _("{key} is given twice.", key=quoted(field.key))
            raise ProezaError("invalid_value", message, field.key)
        found[field.key] = raw
    return found


def _as_offered(by_key: Mapping[str, Field]) -> dict[str, Field]:
    """The fields under their aliases, but for an alias that another field's key shadows."""
    keys = set(map(fold, by_key))
    return {
        f.term.alias if f.term.alias and fold(f.term.alias) not in keys else key: f
        for key, f in by_key.items()
    }


class Terms(Struct, frozen=True, kw_only=True):
    """A frozen value whose fields are terms, each read and checked on construction."""

    def __post_init__(self) -> None:
        for field in _fields(type(self)):
            raw = getattr(self, field.name)
            if field.required or raw is not field.default:
                force_setattr(self, field.name, _value(field, raw))

    @classmethod
    def fields(cls) -> tuple[Field, ...]:
        """The terms in the order to ask for them: a class's own before those it inherits."""
        return _fields(cls)

    @classmethod
    def read(cls, options: Mapping[str, object]) -> Self:
        """The value that these options describe. Every door comes through here."""
        found, fields = given(options, _by_key(cls)), _by_key(cls)
        return cls(**_required(cls) | {fields[key].name: raw for key, raw in found.items()})

    def options(self) -> dict[str, Any]:
        """The terms that differ from their defaults, as JSON that `read` takes back."""
        values = ((field, getattr(self, field.name)) for field in self.fields())
        options = {field.key: value for field, value in values if value != field.default}
        return as_json(options)

    def replace(self, **changes: Any) -> Self:
        """A checked copy with some fields changed."""
        if all(_same(getattr(self, name, msgspec.UNSET), new) for name, new in changes.items()):
            return self
        return type(self)(**msgspec.structs.asdict(self) | changes)


def with_fields(base: type[T], fields: Iterable[Field], /, **attributes: object) -> type[T]:
    """A subclass of `base` with these terms and class attributes, for terms that come as data."""
    declared = [
        (f.name, Annotated[Any, f.term], msgspec.NODEFAULT if f.required else f.default)
        for f in fields
    ]
    made = msgspec.defstruct(
        base.__name__,
        declared,
        bases=(base,),
        module=base.__module__,
        namespace=attributes,
        frozen=True,
        kw_only=True,
    )
    return cast("type[T]", made)


def _same(old: object, new: object) -> bool:
    return type(old) is type(new) and old == new


def _value(field: Field, raw: object) -> Any:
    if not is_blank(raw):
        return field.read(raw)
    if field.required:
        raise field.missing()
    factory = getattr(field.default, "factory", None)
    return field.read(factory()) if factory else field.default


def as_json(value: object) -> dict[str, Any]:
    """`value` as it would come back from JSON: with lists for tuples and texts for keys."""
    decoded: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(value))
    return decoded


@per_class
def _fields(cls: type[Terms]) -> tuple[Field, ...]:
    names = cls.__struct_fields__
    defaults = dict(zip(reversed(names), reversed(cls.__struct_defaults__), strict=False))
    fields: dict[str, Field] = {}
    for base in cls.__mro__:
        for name, annotation in getattr(base, "__annotations__", {}).items():
            if name in names and name not in fields and hasattr(annotation, "__metadata__"):
                term = annotation.__metadata__[0]
                default = defaults.get(name, msgspec.NODEFAULT)
                required = default is msgspec.NODEFAULT
                fields[name] = Field(
                    name, term.key or name, term, required, None if required else default
                )
    return tuple(fields.values())


@per_class
def _by_key(cls: type[Terms]) -> dict[str, Field]:
    return {field.key: field for field in _fields(cls)}


@per_class
def _required(cls: type[Terms]) -> dict[str, None]:
    """A blank for each required field, so that a missing one is refused in the user's words."""
    return {field.name: None for field in _fields(cls) if field.required}


def schema(fields: Iterable[Field]) -> dict[str, Any]:
    """The JSON Schema of an object with these terms."""
    listed = list(fields)
    return {
        "type": "object",
        "properties": {
            f.key: f.term.kind.schema() | {"description": f.term.help.text()} for f in listed
        },
        "required": [field.key for field in listed if field.required],
        "additionalProperties": False,
    }


def json_of(shape: type[Any], source: object, /, **given: object) -> dict[str, Any]:
    """The required keys of a `TypedDict`: as `given`, or else from the attribute of that name."""
    return {
        key: given[key] if key in given else getattr(source, key) for key in _required_keys(shape)
    }


@per_class
def _required_keys(shape: type[Any]) -> list[str]:
    return [key for key in shape.__annotations__ if key in shape.__required_keys__]
