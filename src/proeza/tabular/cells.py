"""Reading the text of one cell: as a blank, a name, a number, dice, or yes and no."""

import re
import unicodedata

from proeza.terms.kinds import LONGEST_NAME, NO, YES, Notation
from proeza.terms.ranges import refuse_dice_range
from proeza.text import (
    Catalogue,
    ProezaError,
    check_spelling,
    fold,
    printable,
    quoted,
    whole_number,
)

_ = Catalogue(__name__)

_BLANK = re.compile(r"[\s\u200b\ufeff]*+(?:[-–—]++|(?i:n/a|n/d|null|nan))?\s*+")
# Three decimals could be a thousands separator: 1.000 is left for the caller to refuse.
_ZERO_DECIMALS = re.compile(r"([-+−–]?\d+)[.,]0{1,2}")
_SCIENTIFIC = re.compile(r"(-?\d)(?:[.,](\d{1,15}))?[Ee]\+(\d\d)")
# What Excel, LibreOffice and Google Sheets show for a failed formula, in the three languages.
_ERROR = re.compile(
    r"(?i)#[¡¿]?(?:REF|DIV/0|VAL(?:UE|OR)|N[ÚU]M|NULL|NULO|ERROR?|NAME|NOME|NOMBRE|SPILL|DESPEJAR"
    r"|DESBORDAMIENTO|CALC|FIELD|CAMPO|BLOCKED|BLOQUEADO|BUSY|OCUPADO|CONNECT|UNKNOWN)[!?]"
    r"|#N/[AD]|#GETTING_DATA|#{3,}|Err(?:or?)? ?: ?[5-7]\d\d"
    r"|(?:Loading|Carregando|Cargando)(?:\.{3}|…)"
)
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]{0,20}m")


def is_blank(cell: str) -> bool:
    """Whether the cell is empty, or holds a dash or `N/A` to say so. `Nan` is a name."""
    return not cell or (_BLANK.fullmatch(cell) is not None and cell.strip() != "Nan")


def says_blank(cell: str) -> bool:
    """Whether the cell is blank by a word such as `n/a`, which may stand for a lost value."""
    return is_blank(cell) and any(map(str.isalpha, cell))


def is_error(cell: str) -> bool:
    """Whether the text is a spreadsheet's error, such as `#REF!` or `Err:502`."""
    return _ERROR.fullmatch(cell.strip()) is not None


def formula_error(cell: str) -> ProezaError:
    message = _(
        "The formula in this cell has no result ({value}). Type the value instead.",
        value=quoted(cell),
    )
    return ProezaError("invalid_file", message)


def cleaned(text: str) -> str:
    """`text` without invisible characters or extra spaces, keeping its lines."""
    text = _COLOUR_CODE.sub("", text)
    lines = (" ".join(printable(line).split()) for line in text.splitlines())
    return unicodedata.normalize("NFC", "\n".join(line for line in lines if line))


def read_name(text: str) -> str:
    """A name on one line. Refuses one that is blank, too long, or a spreadsheet's error."""
    name = cleaned(text).replace("\n", " ")
    if not fold(name) or is_blank(name):
        raise ProezaError("missing_term", _("A name cannot be blank."))
    if is_error(name):
        raise formula_error(name)
    check_spelling(name)
    if len(name) > LONGEST_NAME:
        message = _(
            "The name {name} is longer than {limit} characters.",
            name=quoted(name),
            limit=LONGEST_NAME,
        )
        raise ProezaError("limit_exceeded", message)
    return name


def without_decimals(raw: object) -> object:
    """`24` for a spreadsheet's `24.0`, `24,00` or `2.4E+01`, and anything else as it is."""
    if not isinstance(raw, str):
        return raw
    if match := _SCIENTIFIC.fullmatch(raw.strip()):
        digits, places = match[2] or "", int(match[3])
        # With fewer digits than places, the spreadsheet may have rounded the rest away.
        exact = len(digits) >= places and not digits[places:].strip("0")
        return match[1] + digits[:places] if exact else raw
    match = _ZERO_DECIMALS.fullmatch(raw.strip())
    return match[1] if match else raw


def read_number(raw: object, low: int, high: int) -> int:
    """A whole number from `low` to `high`, even if it is written with zero decimals."""
    return whole_number(without_decimals(raw), low, high)


def read_dice(text: str, kind: Notation | None = None) -> str:
    """The dice in a cell. Refuses a range such as `1-6`, which would be a subtraction."""
    refuse_dice_range(text)
    return (kind or Notation()).read(text)


def read_flag(text: str) -> bool:
    """Yes or no in any of the languages. A blank is no."""
    if fold(text) not in YES | NO | {""}:
        raise ProezaError("invalid_value", _("{value} is neither yes nor no.", value=quoted(text)))
    return fold(text) in YES
