"""Reading users' TOML, with its size and depth checked before it is parsed."""

import re
import tomllib
from typing import Any

from proeza.text.errors import ProezaError
from proeza.text.messages import Catalogue, Message
from proeza.text.names import quoted

_ = Catalogue(__name__)

#: tomllib's memory grows with the square of a dotted key's parts, and it recurses into brackets.
DEEPEST = 16

# Text copied from a post or a chat comes with odd spaces, and at times with its code fence.
_PASTED = str.maketrans("\xa0\u2007\u202f", "   ", "\u200b\ufeff")
_FENCE = re.compile(r"\s*+```(toml)?\s*")
# Strings and comments are matched whole, even if unclosed, so that what they hold is not counted.
_TOKEN = re.compile(
    r'"""(?:[^"\\]|\\.|"(?!""))*+(?:"{3,5})?'
    r"|'''(?:[^']|'(?!''))*+(?:'{3,5})?"
    r'|"(?:[^"\\\n]|\\.)*+"?'
    r"|'[^'\n]*+'?"
    r"|#[^\n]*+"
    r"|(?P<dot>\.)|(?P<open>[\[{])|(?P<close>[\]}])|(?P<end>[=,\n])",
    re.DOTALL,
)


def tidied(text: str) -> str:
    """The text without what copying and saving did to it. Every line keeps its number."""
    lines = re.split(r"\r\n|\r|\n", text.translate(_PASTED))
    return "\n".join("" if _FENCE.fullmatch(line) else line for line in lines)


class TomlSyntaxError(ProezaError):
    def __init__(self, message: Message, line: int) -> None:
        super().__init__("invalid_file", message)
        self.line = line

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.message, self.line), vars(self)


def read_toml(text: str, *, longest: int) -> dict[str, Any]:
    """The tables in a text of at most `longest` characters, or a refusal that names the line."""
    if len(text) > longest:
        message = _("This file may have at most {n} characters.", n=longest)
        raise ProezaError("limit_exceeded", message)
    text = tidied(text)
    lines = text.split("\n")
    _check_depth(text)
    try:
        return tomllib.loads(text)
    except ValueError as error:
        # tomllib has only an English sentence, which ends with the place.
        place = re.search(r"at line (\d+), column \d+\)$", str(error))
        last = max(n for n, line in enumerate(lines, 1) if line.strip() or n == 1)
        number = int(place[1]) if place else last
        message = _(
            "Line {n} is not valid TOML: {line}. Write each key once, as key = value, with true "
            'and false in lower case, and straight quotation marks ("…") around texts and around '
            "names with accents or spaces.",
            n=number,
            line=quoted(lines[min(number, len(lines)) - 1].strip()),
        )
        raise TomlSyntaxError(message, number) from None


def _check_depth(text: str) -> None:
    parts, brackets = 1, 0
    for token in _TOKEN.finditer(text):
        if token.lastgroup is None:
            continue
        parts = parts + 1 if token.lastgroup == "dot" else 1
        brackets += {"open": 1, "close": -1}.get(token.lastgroup, 0)
        if max(parts, brackets) > DEEPEST:
            message = _(
                "Line {n} goes more than {limit} levels deep, in dots or in brackets.",
                n=text.count("\n", 0, token.start()) + 1,
                limit=DEEPEST,
            )
            raise ProezaError("limit_exceeded", message)
