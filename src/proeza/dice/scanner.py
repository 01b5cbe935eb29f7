"""A cursor over what was typed, which sees through look-alike signs and remembers positions."""

import re
from collections.abc import Sequence

from proeza.text import Catalogue, ErrorCode, Message, ProezaError, joined, printable, quoted

_ = Catalogue(__name__)

_LOOK_ALIKES = {
    **dict.fromkeys("−–‐‑‒﹣➖", "-"),
    **dict.fromkeys("×✕✖", "*"),
    "➕": "+",
    "÷": "/",
    "≥": ">=",
    "≤": "<=",
    "≠": "<>",
}
_FULL_WIDTH_OFFSET = ord("！") - ord("!")


def _seen_as(character: str) -> str:
    if character.isspace():
        return " "
    if "！" <= character <= "～":
        character = chr(ord(character) - _FULL_WIDTH_OFFSET)
    if "!" <= character <= "~":
        return character.lower()
    return _LOOK_ALIKES.get(character) or printable(character)


class Scanner:
    """Reads `text`: what was typed, in lower case and plain signs, less anything invisible."""

    def __init__(self, typed: str) -> None:
        seen = [_seen_as(character) for character in typed]
        self.text = "".join(seen)
        self.at = 0
        self._typed = typed
        self._places = [place for place, signs in enumerate(seen) for _sign in signs]
        self._places.append(len(typed))

    def next_is(self, *signs: str) -> bool:
        """Whether one of `signs` comes after any spaces. It spares compiling a pattern."""
        return self.text[self.at :].lstrip().startswith(signs)

    def take_sign(self, *signs: str) -> str | None:
        """Move past any spaces and the first of `signs` that is there, if one is."""
        rest = self.text[self.at :].lstrip()
        if not rest.startswith(signs):
            return None
        sign = next(filter(rest.startswith, signs))
        self.at = len(self.text) - len(rest) + len(sign)
        return sign

    def peek(self, pattern: str | re.Pattern[str]) -> re.Match[str] | None:
        compiled = re.compile(pattern) if isinstance(pattern, str) else pattern
        return compiled.match(self.text, self.at)

    def take(self, pattern: str | re.Pattern[str]) -> re.Match[str] | None:
        if match := self.peek(pattern):
            self.at = match.end()
        return match

    def skip_spaces(self) -> int:
        """Move to the next sign, and say where that is."""
        self.at = len(self.text) - len(self.text[self.at :].lstrip())
        return self.at

    def typed(self, start: int, end: int = -1) -> str:
        """A stretch of `text` as the user wrote it."""
        return printable(self._typed[self._places[start] : self._places[end]]).strip()

    def replacing(self, start: int, end: int, new: str) -> str:
        """All that the user wrote, with `new` in place of a stretch of `text`."""
        return self._typed[: self._places[start]] + new + self._typed[self._places[end] :]

    def replacing_each(self, changes: Sequence[tuple[int, int, str]]) -> str:
        """As `replacing`, for several stretches that are in order and apart."""
        typed = self._typed
        for start, end, new in reversed(changes):
            typed = typed[: self._places[start]] + new + typed[self._places[end] :]
        return typed

    def refusal(
        self, code: ErrorCode, at: int, *sentences: Message, meant: str | None = None
    ) -> ProezaError:
        """`meant` is the whole text with this one fault put right. It may hold other faults."""
        position = self._places[at] + 1
        message = _("At character {position}: {why}", position=position, why=joined(sentences, " "))
        return ProezaError(code, message, position=position, suggestions=(meant,) if meant else ())

    def invalid(self, at: int, *sentences: Message, meant: str | None = None) -> ProezaError:
        return self.refusal("invalid_notation", at, *sentences, meant=meant)

    def past_limit(self, at: int, why: Message) -> ProezaError:
        return self.refusal("limit_exceeded", at, why)

    def ambiguous(self, at: int, end: int, hint: Message, meant: str | None = None) -> ProezaError:
        why = _("{text} can be read in more than one way.", text=quoted(self.typed(at, end)))
        return self.refusal("ambiguous_notation", at, why, hint, meant=meant)

    def unexpected(self, *hints: Message, meant: str | None = None) -> ProezaError:
        """A refusal of whatever comes next."""
        if self.skip_spaces() == len(self.text):
            return self.invalid(self.at, _("The roll ends too soon."), *hints, meant=meant)
        start = self._places[self.at]
        word = re.compile(r"\w+").match(self._typed, start)
        found = quoted(word[0] if word else self._typed[start])
        return self.invalid(
            self.at, _("{text} does not fit here.", text=found), *hints, meant=meant
        )
