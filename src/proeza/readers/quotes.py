"""Which parts of a pasted thread are quotations."""

import re
from collections.abc import Hashable

_SIGN = re.compile(
    r"(?P<open>\[quote(?:[= ][^\]\n]{0,200})?\])|(?P<close>\[/quote\])"
    r"|(?P<credit>(?:escreveu|escribi[oó]|wrote|^ {0,8}(?:cita[çc][aã]o|cita|quote)) ?:)"
    r"|^ {0,8}(?:(?P<margin>>)"
    # What boards print around every post, and so never inside a quotation.
    r"|(?P<post>re ?:|(?:mensagens|mensajes|posts|assunto|tema) ?:|data de inscri|fecha de inscri"
    r"|(?:ir|voltar) (?:para (?:o )?|ao )(?:topo|baixo)|volver arriba|ir abajo))",
    re.IGNORECASE | re.MULTILINE,
)


class Quotes:
    """Follows the quotations in a text, for positions that only move forward.

    `[quote]` and `>` show where a quotation ends. One copied from the page shows only where it
    starts (`Ana escreveu:`), and is taken to hold, up to the next post, the first find of each kind
    and any that was seen before.
    """

    def __init__(self, text: str) -> None:
        self._text = text
        self._signs = _SIGN.finditer(text)
        self._next = next(self._signs, None)
        self._depth = 0
        self._margin_end = -1
        self._kinds_since_credit: set[str] | None = None
        self._seen: set[Hashable] = set()

    def holds(self, position: int, kind: str, find: Hashable) -> bool:
        """Whether `find`, which stands at `position`, is quoted."""
        while self._next and self._next.start() < position:
            self._pass(self._next)
            self._next = next(self._signs, None)
        repeated = find in self._seen
        self._seen.add(find)
        credited = False
        if self._kinds_since_credit is not None:
            credited = repeated or kind not in self._kinds_since_credit
            self._kinds_since_credit.add(kind)
        return credited or self._depth > 0 or position < self._margin_end

    def _pass(self, sign: re.Match[str]) -> None:
        match sign.lastgroup:
            case "open":
                self._depth += 1
                self._kinds_since_credit = None
            case "close":
                self._depth = max(0, self._depth - 1)
            case "margin":
                end = self._text.find("\n", sign.end())
                self._margin_end = end if end >= 0 else len(self._text)
                self._kinds_since_credit = None
            case "credit" if not self._depth and sign.start() > self._margin_end:
                self._kinds_since_credit = set()
            case "post":
                self._kinds_since_credit = None
