"""The kinds of part that a game has, and the boxes of each."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from proeza.dice.formulas import check_name, name_key
from proeza.gamefiles.bands import subject_of
from proeza.gamefiles.editing.document import Document
from proeza.gamefiles.parsing.mistakes import KeyPath
from proeza.text import Catalogue, Language, Message, fold, formula
from proeza.web.editor.boxes import (
    Choices,
    DefaultBox,
    FlagBox,
    FormulaBox,
    GameNameBox,
    KeyBox,
    ListBox,
    NameBox,
    NumberBox,
    PairsBox,
    SelectBox,
    SheetFormulaBox,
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
    #: What it also holds so as to be right at once, given its parent and the kind asked for.
    fitted: Callable[[Document, KeyPath, str], dict[str, Any]] | None = None
    children: tuple["PartKind", ...] = ()


def worded(document: Document, path: KeyPath, language: Language) -> str:
    """The text there, in that language or else in its first."""
    texts = translations(document.get(path), language)
    return texts.get(language) or next(iter(texts.values()), "")


def _tables(document: Document, _path: KeyPath, _language: Language) -> Choices:
    names = [str(path[-1]) for path in document.paths_in(("tables",))]
    return [("", _("No table")), *zip(names, names, strict=True)]


def _steps(document: Document, path: KeyPath, _language: Language) -> Choices:
    names = _step_names(document, path)
    return [("", _("No number")), *zip(names, names, strict=True)]


def _step_names(document: Document, throw: KeyPath) -> list[str]:
    return [str(at[-1]) for key in ("steps", "closing") for at in document.paths_in((*throw, key))]


def _number_of(document: Document, throw: KeyPath) -> str:
    return str(document.get((*throw, "result")) or [*_step_names(document, throw)[-1:], "1"][0])


def _subject(document: Document, throw: KeyPath) -> str:
    steps = {
        str(at[-1]): str(document.get((*at, "formula")))
        for at in document.paths_in((*throw, "steps"))
    }
    amounts = (str(document.get((*at, "by"))) for at in document.paths_in((*throw, "effects")))
    return subject_of(steps, str(document.get((*throw, "result")) or ""), amounts)


def numbers_on_sheet(document: Document) -> list[KeyPath]:
    """Each fixed name of a number, the tracked ones first."""
    sections = (at for at in document.paths_in(("sheet",)) if not document.get((*at, "text")))
    names = [name for section in sections for name in document.paths_in((*section, "names"))]
    return sorted(names, key=lambda name: not _TRACKED.shown(document, name))


def _numbers(document: Document, _path: KeyPath, language: Language) -> Choices:
    names = (name for name in numbers_on_sheet(document) if spellings_at(document, name))
    return [(spellings_at(document, name)[0], worded(document, name, language)) for name in names]


def _named_under(holder: str) -> Callable[[Document, KeyPath, Language], Choices]:
    return lambda document, _path, language: [
        (str(at[-1]), worded(document, (*at, "name"), language) or str(at[-1]))
        for at in document.paths_in((holder,))
    ]


def _has(key: str) -> Callable[[Document, KeyPath], bool]:
    return lambda document, path: document.get((*path, key)) is not None


def _is_number(document: Document, name: KeyPath) -> bool:
    return not document.get((*name[:2], "text"))


def _needs_a_case(document: Document, outcome: KeyPath) -> bool:
    return _has("when")(document, outcome) or outcome != document.paths_in(outcome[:-1])[-1]


def _new_outcome(document: Document, throw: KeyPath, _kind: str) -> dict[str, Any]:
    is_only = not document.paths_in((*throw, "outcomes"))
    return {} if is_only else {"when": f"{_subject(document, throw)} >= 10", "tone": "good"}


def _new_effect(document: Document, throw: KeyPath, kind: str) -> dict[str, Any]:
    if kind == "condition":
        keys = [key for key, _name in _named_under("conditions")(document, throw, "en")]
        return {"on": "opponent", "condition": [*keys, ""][0]}
    value = next((name for name, _label in _numbers(document, throw, "en")), "")
    if kind == "cost":
        return {"value": value, "cost": "1"}
    return {"on": "opponent", "value": value, "by": f"-{_number_of(document, throw)}"}


def _new_closing(document: Document, throw: KeyPath, _kind: str) -> dict[str, Any]:
    last = [str(at[-1]) for at in document.paths_in((*throw, "steps"))][-1:]
    return {"formula": f"{last[0]} - against.{last[0]}" if last else "0"}


def _new_weapon(document: Document, game: KeyPath, _kind: str) -> dict[str, Any]:
    """For the first throw that takes dice, if any does."""
    throws = document.paths_in(("throws",))
    terms = (term for throw in throws for term in document.paths_in((*throw, "terms")))
    if term := next((each for each in terms if document.get((*each, "dice"))), None):
        return {"throw": term[1], "terms": {term[-1]: "1d6"}}
    return {"throw": throws[0][-1] if throws else ""}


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
    ("dice", _("Dice, such as a weapon's")),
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
_TRACKED = TrackedBox("tracked", _("Goes up and down in play"), _("As hit points do."))
_ALSO = ListBox(
    "also", _("Other spellings"), _("Such as abbreviations, with commas between them."), folded=True
)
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
        FlagBox("maximum", _("Its maximum, and not what is left"), folded=True),
        FlagBox("needed", _("A character must always say which"), folded=True),
        FlagBox("narrator", _("Only the narrator sets it"), folded=True),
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
    boxes=(
        FormulaBox("formula", _("Formula"), needed=True),
        _NAME_IN_FORMULAS,
        _SHOWN_AS,
        FlagBox("tens", _("Its d10 is a percentile's tens die"), folded=True),
    ),
)
CLOSING = replace(STEP, key="closing", holder=("closing",), fitted=_new_closing)
EFFECT = PartKind(
    key="effect",
    holder=("effects",),
    listed=True,
    titled_by="",
    noun=_("Effect"),
    fitted=_new_effect,
    boxes=(
        SelectBox("value", _("Value"), needed=True, offered=_has("value"), offers=_numbers),
        FormulaBox("by", _("Changes by"), needed=True, offered=_has("by")),
        FormulaBox("cost", _("Costs"), needed=True, offered=_has("cost")),
        SelectBox(
            "condition",
            _("Condition"),
            needed=True,
            offered=_has("condition"),
            offers=_named_under("conditions"),
        ),
        TextBox(
            "turns",
            _("Turns"),
            _("Leave it empty for it to last until it is removed."),
            offered=_has("condition"),
        ),
        FlagBox("on", _("On the opponent"), on="opponent"),
        FormulaBox("when", _("Only if")),
    ),
)
OUTCOME = PartKind(
    key="outcome",
    holder=("outcomes",),
    listed=True,
    titled_by="name",
    noun=_.within("name", "outcome"),
    fresh=lambda name: {"key": name},
    fitted=_new_outcome,
    boxes=(
        WordingBox("name", _("Name")),
        FormulaBox("when", _("Happens when"), offered=_needs_a_case),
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
    children=(TERM, STEP, CLOSING, OUTCOME, EFFECT, EXAMPLE),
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
        replace(_TRACKED, offered=_is_number),
        SheetFormulaBox("formulas", _("Worked out as"), offered=_is_number),
        _ALSO,
        NameBox(
            "absorbs",
            _("Takes damage in place of"),
            _("Another value's name, as temporary life does."),
            folded=True,
            offered=_is_number,
        ),
    ),
)
SECTION = PartKind(
    key="section",
    holder=("sheet",),
    titled_by="label",
    noun=_.within("name", "section"),
    boxes=(
        WordingBox("label", _("Name")),
        FlagBox("text", _("It holds words, such as a history")),
        *_LIMITS,
        _TABLE,
        FlagBox(
            "counters",
            _("Its values count up"),
            _("As stress does. What they start at is no maximum."),
            folded=True,
        ),
        FlagBox("scores", _("Sheets may give scores, such as 16 for +3"), folded=True),
        _ALSO,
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
        _ALSO,
    ),
)
CONDITION = PartKind(
    key="condition",
    holder=("conditions",),
    titled_by="name",
    noun=_.within("name", "condition"),
    boxes=(
        WordingBox("name", _("Name")),
        PairsBox(
            "modifies", _("While it lasts"), _("What it adds to the sheet, as in Strength: -2.")
        ),
        PairsBox(
            "each_turn", _("Each turn"), _("What it does as a turn begins, as in Life: -1d4.")
        ),
        PairsBox(
            "terms",
            _("In their own throws"),
            _("A term, and what it adds or sets: bonus: -2."),
            folded=True,
        ),
        PairsBox("against", _("In throws against them"), folded=True),
        ListBox(
            "includes",
            _("Includes"),
            _("Milder conditions, which add nothing beside it."),
            folded=True,
        ),
        WordingBox("summary", _("Description"), folded=True),
        _ALSO,
        KeyBox("key", _("Key"), _KEY_HELP, folded=True),
    ),
)
WEAPON = PartKind(
    key="weapon",
    holder=("weapons",),
    titled_by="name",
    noun=_.within("name", "weapon"),
    fitted=_new_weapon,
    boxes=(
        WordingBox("name", _("Name")),
        SelectBox("throw", _("Throw"), needed=True, offers=_named_under("throws")),
        PairsBox("terms", _("Terms"), _("Each term that it gives, as in weapon: 1d8.")),
        _ALSO,
        KeyBox("key", _("Key"), _KEY_HELP, folded=True),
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
        GameNameBox("name", _("Name")),
        WordingBox("summary", _("Description")),
        WordingBox("credit", _("Credits"), _("Who made these rules.")),
        TextBox("key", _("Key"), _KEY_HELP, needed=True),
    ),
    children=(THROW, SECTION, TABLE, CONDITION, WEAPON),
)
