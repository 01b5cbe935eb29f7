"""The kinds of part that a game has, and the boxes of each."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from proeza.dice.formulas import check_name, name_key
from proeza.gamefiles.editing.document import Document
from proeza.gamefiles.parsing.mistakes import KeyPath
from proeza.text import Catalogue, Language, Message, fold, formula
from proeza.web.editor.boxes import (
    Choices,
    DefaultBox,
    FlagBox,
    FormulaBox,
    KeyBox,
    NumberBox,
    SelectBox,
    TermKindBox,
    TextBox,
    TrackedBox,
    WordingBox,
    spellings_at,
    translations,
)

_ = Catalogue(__name__)


class PartKind(Struct, frozen=True, kw_only=True):
    #: Its word in a part's address.
    key: str
    #: The keys under which its parent holds such parts.
    holder: KeyPath
    #: Whether they are in a list, and not in a table under names.
    listed: bool = False
    boxes: tuple[TextBox, ...]
    #: The key of the text that heads its row.
    titled_by: str
    #: What a new one is called, and what it holds under that name.
    noun: Message
    fresh: Callable[[str], Any] = lambda _name: {}
    children: tuple["PartKind", ...] = ()


def worded(document: Document, path: KeyPath, language: Language) -> str:
    """The text there, in that language or else in its first."""
    texts = translations(document.get(path), language)
    return texts.get(language) or next(iter(texts.values()), "")


def _tables(document: Document, _path: KeyPath, _language: Language) -> Choices:
    names = [str(path[-1]) for path in document.paths_in(("tables",))]
    return [("", _("No table")), *zip(names, names, strict=True)]


def _steps(document: Document, path: KeyPath, _language: Language) -> Choices:
    names = [str(step[-1]) for step in document.paths_in((*path, "steps"))]
    return [("", _("No number")), *zip(names, names, strict=True)]


def _sheet_values(document: Document, path: KeyPath, language: Language) -> Choices:
    choices: list[tuple[str, Message]] = [("", _("Whoever calls for the throw"))]
    written = str(document.get((*path, "sheet")))
    for section in document.paths_in(("sheet",)):
        label = worded(document, (*section, "label"), language) or str(section[-1])
        choices.append((str(section[-1]), _("Sheet: any of {section}", section=label)))
        for name in document.paths_in((*section, "names")):
            values = [f"{section[-1]}.{each}" for each in spellings_at(document, name)]
            said = formula("{a}: {b}", a=_("Sheet"), b=worded(document, name, language))
            is_chosen = fold(written) in map(fold, values)
            choices += [(written if is_chosen else value, said) for value in values[:1]]
    return choices


_TERM_KINDS = (
    ("", _("A number")),
    ("no", _("Yes or no, at first no")),
    ("yes", _("Yes or no, at first yes")),
)
_TONES = (
    ("triumph", _("Excellent")),
    ("good", _.within("tone", "Good")),
    ("mixed", _("Mixed")),
    ("bad", _("Bad")),
    ("disaster", _("Disastrous")),
    ("", _("Neutral")),
)

_NAME_IN_FORMULAS = KeyBox(
    "key", _("Name in formulas"), check=check_name, space="_", alike=name_key
)
_SHOWN_AS = WordingBox("label", _("Name that players see"))
_KEY_HELP = _("What commands and files call it.")
_LIMITS = (NumberBox("min", _("Minimum"), folded=True), NumberBox("max", _("Maximum"), folded=True))
_TABLE = SelectBox(
    "table",
    _.within("of names", "Table"),
    _("Its names can be given in place of numbers."),
    folded=True,
    offers=_tables,
)

TERM = PartKind(
    key="term",
    holder=("terms",),
    titled_by="label",
    noun=_.within("name", "value"),
    fresh=lambda _name: {"default": 0},
    boxes=(
        _NAME_IN_FORMULAS,
        _SHOWN_AS,
        TermKindBox("kind", _("Kind"), offers=lambda *_where: _TERM_KINDS),
        DefaultBox("default", _("Usual value"), _("Leave it empty if it must always be given.")),
        SelectBox("sheet", _("In a campaign, it comes from"), offers=_sheet_values),
        FlagBox("of", _("From the opponent's sheet"), on="opponent"),
        *_LIMITS,
        _TABLE,
        WordingBox("help", _("Hint"), folded=True),
    ),
)
STEP = PartKind(
    key="step",
    holder=("steps",),
    titled_by="label",
    noun=_.within("name", "step"),
    fresh=lambda _name: {"formula": "1d6"},
    boxes=(FormulaBox("formula", _("Formula"), needed=True), _NAME_IN_FORMULAS, _SHOWN_AS),
)
OUTCOME = PartKind(
    key="outcome",
    holder=("outcomes",),
    listed=True,
    titled_by="name",
    noun=_.within("name", "outcome"),
    fresh=lambda name: {"key": name},
    boxes=(
        WordingBox("name", _("Name")),
        FormulaBox("when", _("Happens when")),
        SelectBox("tone", _("For whoever rolls, it is"), offers=lambda *_where: _TONES),
        WordingBox("text", _("Text to read out"), folded=True),
        KeyBox("key", _("Key"), _KEY_HELP, folded=True),
    ),
)
EXAMPLE = PartKind(
    key="example",
    holder=("examples",),
    listed=True,
    titled_by="name",
    noun=_("Example"),
    boxes=(WordingBox("name", _("Name")),),
)
THROW = PartKind(
    key="throw",
    holder=("throws",),
    titled_by="name",
    noun=_.within("name", "throw"),
    fresh=lambda _name: {"result": "total", "steps": {"total": {"formula": "2d6"}}},
    boxes=(
        WordingBox("name", _("Name")),
        WordingBox("summary", _("Description")),
        SelectBox("result", _("The number that it gives"), offers=_steps),
        FlagBox(
            "opposed",
            _("Two sides roll"),
            _("Each has the same terms and steps. Outcomes can read the other side's."),
        ),
        KeyBox("key", _("Key"), _KEY_HELP, space="_"),
    ),
    children=(TERM, STEP, OUTCOME, EXAMPLE),
)
TRAIT = PartKind(
    key="trait",
    holder=("names",),
    listed=True,
    titled_by="",
    noun=_("Value"),
    fresh=lambda name: name,
    boxes=(
        WordingBox("", _("Name")),
        TrackedBox("tracked", _("Goes up and down in play"), _("As hit points do.")),
    ),
)
SECTION = PartKind(
    key="section",
    holder=("sheet",),
    titled_by="label",
    noun=_.within("name", "section"),
    boxes=(
        WordingBox("label", _("Name")),
        *_LIMITS,
        _TABLE,
        FlagBox(
            "counters",
            _("Its values count up"),
            _("As stress does. What they start at is no maximum."),
            folded=True,
        ),
        KeyBox("key", _("Key"), _KEY_HELP, folded=True),
    ),
    children=(TRAIT,),
)
ROW = PartKind(
    key="row",
    holder=(),
    titled_by="label",
    noun=_.within("name", "level"),
    fresh=lambda _name: {"value": 0},
    boxes=(
        KeyBox("key", _("Name")),
        NumberBox("value", _("Number"), needed=True),
        WordingBox("label", _("Name that players see"), folded=True),
    ),
)
TABLE = PartKind(
    key="table",
    holder=("tables",),
    titled_by="key",
    noun=_.within("name", "table"),
    boxes=(KeyBox("key", _("Name")),),
    children=(ROW,),
)
GAME = PartKind(
    key="game",
    holder=(),
    titled_by="name",
    noun=_("Game"),
    boxes=(
        WordingBox("name", _("Name")),
        WordingBox("summary", _("Description")),
        WordingBox("credit", _("Credits"), _("Who made these rules.")),
        TextBox("key", _("Key"), _KEY_HELP, needed=True),
    ),
    children=(THROW, SECTION, TABLE),
)
