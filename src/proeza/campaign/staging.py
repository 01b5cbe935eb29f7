"""The options that go with a throw in a campaign. Light, since every throw's command loads it."""

import re
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any

from proeza.kernel.kinds import (
    NAME,
    Flag,
    GivenFaces,
    Kind,
    Whole,
    Words,
    items,
    one_or_many,
    table_items,
)
from proeza.kernel.terms import Field, Term, Terms
from proeza.kernel.throw import Throw
from proeza.text import Catalogue, ProezaError, quoted

if TYPE_CHECKING:
    from proeza.kernel.advice import Advice

_ = Catalogue(__name__)

ENTRY = Whole(1, 2**31 - 1)


class Name(Kind, frozen=True):
    """A character's name, which a door may offer from the campaign's sheets."""

    placeholder = "NAME"

    def read(self, raw: object) -> Any:
        return NAME.read(raw)

    def schema(self) -> dict[str, Any]:
        return NAME.schema()


class Several(Kind, frozen=True):
    """Any number of names or keys."""

    placeholder = "NAME"
    repeats = True

    def read(self, raw: object) -> tuple[str, ...]:
        return tuple(map(NAME.read, items(raw, r"[\r\n]")))

    def schema(self) -> dict[str, Any]:
        return one_or_many(NAME.schema())


class Address(Words, frozen=True):
    """Where a forum post is. It is shown as text, never as a link."""

    placeholder = "URL"
    longest: int = 500


class Settings(Kind, frozen=True):
    """Names with their new values: a table, or texts such as `Destreza=B`."""

    placeholder = "NAME=VALUE"
    repeats = True

    def read(self, raw: object) -> dict[str, Any]:
        if isinstance(raw, Mapping):
            return dict(table_items(raw))
        pairs = {}
        for item in items(raw, r"[\r\n]"):
            match = re.fullmatch(r"([^=]+)=(.*)", item) if isinstance(item, str) else None
            if match is None:
                message = _("{value} is not written as NAME=VALUE.", value=quoted(item))
                raise ProezaError("invalid_value", message)
            pairs[match[1].strip()] = match[2].strip()
        return pairs

    def schema(self) -> dict[str, Any]:
        return {"type": "object"}


Faces = Annotated[
    tuple[int, ...] | None,
    Term(
        GivenFaces(),
        _("Faces rolled elsewhere"),
        _("Use these faces, in the order rolled. On a d10, 0 means 10."),
    ),
]
Post = Annotated[
    str, Term(Address(), _("Post's address"), _("The post in which those faces were rolled."))
]
Declare = Annotated[
    tuple[str, ...],
    Term(Several(), _("Declare"), _("What the character spends on it, such as destiny.")),
]
Waits = Annotated[
    bool, Term(Flag(), _("Call"), _("Only call for the throw, and wait for the answers."))
]
Override = Annotated[
    bool, Term(Flag(), _("Override"), _("Do it even though a rule forbids it. The log says so."))
]


class Staging(Terms, frozen=True, kw_only=True):
    """Who makes a throw, who may see it, and when."""

    character: Annotated[
        tuple[str, ...],
        Term(Several(), _("Characters"), _("Who rolls. Name several to ask each, or for a group.")),
    ] = ()
    call: Waits = False
    hidden: Annotated[
        bool, Term(Flag(), _("Hidden"), _("Keep the terms from the players until you reveal them."))
    ] = False
    blind: Annotated[
        bool, Term(Flag(), _("Blind"), _("Hide the faces and the outcome as well."))
    ] = False
    dice: Faces = None
    address: Post = ""
    proposal: Annotated[
        int | None, Term(ENTRY, _("Proposal"), _("The entry in which a player proposed this."))
    ] = None
    override: Override = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.call and (self.blind or self.dice is not None):
            message = _("A call waits for its answers, so it takes no faces and cannot be blind.")
            raise ProezaError("usage", message, "call")


@cache
def order_fields(throw: type[Throw[Any, Any]]) -> tuple[Field, ...]:
    """Every option of this throw in a campaign. What a sheet can give is no longer required."""
    terms = [
        Field(f.name, f.key, f.term, default=f.default) if f.term.role == "sheet" else f
        for f in throw.fields()
    ]
    who, *staging = Staging.fields()
    return (who, *throw.info.picks, *terms, *staging)


CHARACTERS = Field(
    "character",
    "character",
    Term(Several(), _("Characters"), _("Whose sheet to use. Name several for a group.")),
)
CALL = Field("call", "call", Term(ENTRY, _("Call"), _("Take the terms from this call's entry.")))


def advice_fields(advice: "type[Advice[Any]]") -> tuple[Field, ...]:
    """Every option of this advice in a campaign."""
    if advice.question.is_heat_map:
        return advice.asked()
    return (CHARACTERS, *advice.asked(from_sheets=True), CALL)
