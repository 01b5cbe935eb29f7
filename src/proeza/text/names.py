"""Names as people type them: any case, with or without accents, now and then misspelt."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import TypeVar

from proeza.text.errors import ProezaError
from proeza.text.messages import Catalogue, Message, any_of, formula, joined

_ = Catalogue(__name__)
T = TypeVar("T")

_LONGEST_QUOTE = 60
_MOST_LISTED = 20
_BREAKS = re.compile("[\t\n\v\f\r\x85\u2028\u2029]+")
# Control codes, lone surrogates, and the invisible marks that reorder or hide text.
_UNPRINTABLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069"
    "\ud800-\udfff\ufeff\ufffe\uffff]"
)
_GAPS = re.compile(r"[\s_-]+")
_NOT_IN_A_NAME = re.compile(
    "[\u2500-\u256c\ufffd¢¤¦¨¯¸ƒˆ‰˜‚]|[a-z]Ã|Ã[¡-¿‡•œš]|â€|(?<=[^\\W\\d])[£¥§‡†‹›¡Æ](?=[a-z])"
)
_LOOKALIKES = str.maketrans("’‘´`ʼ‐‑‒–—―−", "'''''-------")


def printable(text: str) -> str:
    """`text` on one line, without control or bidirectional characters."""
    return _UNPRINTABLE.sub("", _BREAKS.sub(" ", text))


def check_spelling(name: str) -> None:
    """Refuse a name with characters that no name has, as a wrong encoding leaves: `Dif├¡cil`."""
    if _NOT_IN_A_NAME.search(name):
        message = _(
            "{name} has characters that no name has: its accents were damaged when it was saved. "
            "Type it again, or save the file as UTF-8.",
            name=quoted(name),
        )
        raise ProezaError("invalid_value", message)


def quoted(value: object) -> Message:
    """What a user gave, in quotation marks and cut short, for an error message."""
    try:
        text = printable(str(value)[: 4 * _LONGEST_QUOTE])
    except (ValueError, RecursionError):  # Python will not print a huge integer or a deep list
        text = "…"
    if len(text) > _LONGEST_QUOTE:
        text = text[:_LONGEST_QUOTE] + "…"
    return _("“{text}”", text=text)


def fold(name: str) -> str:
    """The form in which names are compared: `Muito Difícil` and `muito-dificil` fold alike."""
    return _fold_short(name) if len(name) <= 100 else _fold(name)


def _fold(name: str) -> str:
    letters = unicodedata.normalize("NFKD", printable(name).translate(_LOOKALIKES)).casefold()
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    # A hyphen at the end is no gap: the class B- is not B.
    return _GAPS.sub(" ", bare).strip() + "-" * bare.rstrip().endswith("-")


_fold_short = lru_cache(maxsize=4096)(_fold)


def nearest(typed: str, names: Iterable[str], *, likeness: float = 0.6) -> str | None:
    """The name that `typed` most resembles, if any resembles it by `likeness` (0 to 1)."""
    from difflib import get_close_matches

    by_fold = {fold(name): name for name in names}
    key = fold(typed[:200])
    close = get_close_matches(key, by_fold, n=1, cutoff=likeness)
    close = close or [name for name in by_fold if len(key) > 1 and key in name]
    return by_fold[close[0]] if close else None


def choose(typed: str, options: Mapping[str, T], what: Message, field: str | None = None) -> T:
    """The option named `typed`, or a refusal that offers the nearest name.

    `what` completes "… is not …", as in "a difficulty level".
    """
    key = fold(typed)
    for name, option in options.items():
        if fold(name) == key:
            return option
    sentences = [_("{typed} is not {what}.", typed=quoted(typed), what=what)]
    if close := nearest(typed, options):
        sentences.append(_("Did you mean {name}?", name=quoted(close)))
    if len(options) > _MOST_LISTED:
        shown = formula("{names}, …", names=joined(list(options)[:_MOST_LISTED]))
        sentences.append(_("Accepted: {names}", names=shown))
    elif options:
        sentences.append(_("Accepted: {names}", names=formula("{all}.", all=any_of(options))))
    raise ProezaError("unknown_name", joined(sentences, " "), field)
