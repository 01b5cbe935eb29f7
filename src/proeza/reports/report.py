"""A report and its parts. They hold messages, so one report serves every language and format."""

from typing import TYPE_CHECKING, Literal, TypeAlias

from msgspec import Struct

from proeza.dice.rolling import Mark
from proeza.text import Text

if TYPE_CHECKING:
    from fractions import Fraction

Tone = Literal["triumph", "good", "mixed", "bad", "disaster", "neutral"]


class Die(Struct, frozen=True):
    """One face as it fell. A Fate die has 0 `sides`."""

    face: int
    sides: int
    marks: tuple[Mark, ...] = ()


class Faces(Struct, frozen=True):
    """Dice in the order rolled, as in `d10: 7`. A long roll leaves `omitted` more unshown."""

    label: Text
    dice: tuple[Die, ...]
    omitted: int = 0


class Verdict(Struct, frozen=True):
    """An outcome or a total, and the reason in brackets: `Success (7 > 6)`."""

    words: Text
    tone: Tone = "neutral"
    reason: Text | None = None


class Link(Struct, frozen=True):
    """An `http` or `https` address of our own making, never one that a user typed."""

    words: Text
    url: str


class Heading(Struct, frozen=True):
    """Words in bold that open a line, where one report holds several subjects."""

    words: Text


class Verbatim(Struct, frozen=True):
    """A user's text that must be copied whole, such as an address. It is never made a link."""

    text: str


Part: TypeAlias = Text | Faces | Verdict | Link | Heading | Verbatim


class Line(Struct, frozen=True):
    """Parts that stand side by side, with ` · ` between them.

    A `note` explains and is shown quietly; a `notice` asks for attention.
    """

    parts: tuple[Part, ...]
    role: Literal["body", "note", "notice"] = "body"
    #: A note that must stay in sight where others are folded away, such as a receipt.
    pinned: bool = False


class Bar(Struct, frozen=True):
    """One row of a chart. `cells` go between the label and the bar, under the chart's headings."""

    label: Text
    chance: "Fraction | float"
    cells: tuple[Text, ...] = ()
    tone: Tone = "neutral"


class Chart(Struct, frozen=True):
    """Bars, scaled so that the longest fills the space. `headings` cover label and cells."""

    bars: tuple[Bar, ...]
    headings: tuple[Text, ...] = ()


class Table(Struct, frozen=True):
    headings: tuple[Text, ...]
    rows: tuple[tuple[Text, ...], ...]


Block: TypeAlias = Line | Chart | Table


class Report(Struct, frozen=True):
    """One result, entry or answer."""

    title: Text | None
    blocks: tuple[Block, ...]

    def flattened(self) -> tuple[Block, ...]:
        """The blocks with the title as their first line, to go inside another report."""
        return (Line((self.title,)), *self.blocks) if self.title else self.blocks


def line(*parts: Part | None) -> Line:
    """A line of the parts that are there."""
    return Line(tuple(part for part in parts if part))


def note(*parts: Part | None) -> Line:
    return Line(line(*parts).parts, "note")


def notice(*parts: Part | None) -> Line:
    return Line(line(*parts).parts, "notice")
