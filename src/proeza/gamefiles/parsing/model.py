"""What a game file says, as plain data. Each field has the name of its key in the file."""

from typing import Literal, TypeAlias

from msgspec import Struct

from proeza.reports.report import Tone

FORMAT = 1

#: One string, or a string for each language. An empty one was left out.
Wording: TypeAlias = str | dict[str, str]


class _Spec(Struct, frozen=True, kw_only=True, omit_defaults=True):
    pass


class RowSpec(_Spec, frozen=True, kw_only=True):
    """A row of a table that has a name in each language. A plain row is just its number."""

    value: int
    label: Wording = ""


class SectionSpec(_Spec, frozen=True, kw_only=True):
    label: Wording = ""
    #: A name in several languages is stored under the first, and may be typed in any.
    names: tuple[Wording, ...] = ()
    tracked: tuple[str, ...] = ()
    counters: bool = False
    min: int | None = None
    max: int | None = None
    table: str = ""


class TermSpec(_Spec, frozen=True, kw_only=True):
    label: Wording = ""
    help: Wording = ""
    #: A number, yes or no, or a name in `table`.
    default: bool | int | str | None = None
    min: int | None = None
    max: int | None = None
    table: str = ""
    #: `section`, from which the narrator picks a name, or `section.Name`.
    sheet: str = ""
    of: Literal["character", "opponent"] = "character"


class StepSpec(_Spec, frozen=True, kw_only=True):
    formula: str
    label: Wording = ""


class OutcomeSpec(_Spec, frozen=True, kw_only=True):
    key: str
    name: Wording = ""
    when: str = ""
    tone: Tone = "neutral"
    text: Wording = ""


class ExampleSpec(_Spec, frozen=True, kw_only=True):
    """Terms and faces, and what must come of them. The other side's names start with `against.`."""

    name: Wording = ""
    terms: dict[str, bool | int | str] = {}
    dice: tuple[int, ...] = ()
    outcome: str = ""
    total: int | None = None
    values: dict[str, bool | int] = {}


class ThrowSpec(_Spec, frozen=True, kw_only=True):
    name: Wording = ""
    summary: Wording = ""
    opposed: bool = False
    result: str = ""
    terms: dict[str, TermSpec] = {}
    steps: dict[str, StepSpec]
    outcomes: tuple[OutcomeSpec, ...] = ()
    examples: tuple[ExampleSpec, ...] = ()


class GameFile(_Spec, frozen=True, kw_only=True):
    format: int
    key: str
    name: Wording = ""
    summary: Wording = ""
    credit: Wording = ""
    tables: dict[str, dict[str, int | RowSpec]] = {}
    sheet: dict[str, SectionSpec] = {}
    throws: dict[str, ThrowSpec]
