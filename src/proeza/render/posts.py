"""Packs rendered reports into posts of a limited size."""

import re
from collections.abc import Iterable, Iterator

#: The most characters in a phpBB post and in a Discord message.
FORUM_LIMIT = 60_000
DISCORD_LIMIT = 2_000

_BBCODE_TAG = re.compile(r"\[/(?:b|i|color|url|code|table)\]")
# A pair of marks and what they enclose. Our renderers never nest a mark inside its like.
_BBCODE = r"(?P<open>\[(?P<tag>[a-z]+)(?:=[^\]]*)?\])(?P<inner>.*?)(?P<close>\[/(?P=tag)\])"
_MARKDOWN = (
    r"(?P<open>(?P<fence>```\n)|(?P<mark>\*\*|_)|\[)"
    r"(?P<inner>(?(fence).*?|(?:\\.|[^\\\n])*?))"
    r"(?P<close>(?(fence)\n```|(?(mark)(?P=mark)|\]\(<[^>]*>\))))"
)


def split(blocks: Iterable[str], limit: int) -> list[str]:
    """The blocks, in BBCode or Markdown, in order and in posts of at most `limit` characters.

    A block is divided only when it is too long for a post of its own: between lines if possible,
    else between words. Tags and code blocks are closed at the cut and opened again after it.
    """
    pieces = (
        piece
        for block in blocks
        if block.strip()
        for piece in _divided(block, limit, _BBCODE if _BBCODE_TAG.search(block) else _MARKDOWN)
    )
    return list(_packed(pieces, limit, "\n\n"))


def _size(text: str) -> int:
    """The length as JavaScript counts it, with two for an emoji."""
    return len(text.encode("utf-16-le", "replace")) // 2


def _packed(pieces: Iterable[str], limit: int, separator: str) -> Iterator[str]:
    post: list[str] = []
    used = 0
    for piece in pieces:
        if post and used + _size(piece) > limit:
            yield separator.join(post)
            post, used = [], 0
        post.append(piece)
        used += _size(piece) + len(separator)
    if post:
        yield separator.join(post)


def _divided(text: str, limit: int, pair: str) -> list[str]:
    if _size(text) <= limit:
        return [text]
    whole = re.match(pair, text, re.DOTALL)
    if whole and whole.end() == len(text):
        room = limit - _size(whole["open"] + whole["close"])
        if room < 2:
            return _divided(whole["inner"], limit, pair)
        inner = "" if whole["open"] in ("```\n", "[code]") else pair
        return [
            whole["open"] + (piece.strip() if inner else piece) + whole["close"]
            for piece in _divided(whole["inner"], room, inner or "(?!)")
        ]
    for boundary in (r"\n", r" ", r"."):
        if len(units := _units(text, pair, boundary)) > 1:
            small = (piece for unit in units for piece in _divided(unit, limit, pair))
            posts = (post.rstrip().lstrip("\n") for post in _packed(small, limit, ""))
            return [post for post in posts if post]
    return [text]


def _units(text: str, pair: str, boundary: str) -> list[str]:
    """`text` cut after each `boundary` that is outside every pair of marks and every escape."""
    units, start = [], 0
    for match in re.finditer(rf"\\\S|{pair}|(?P<cut>{boundary})", text, re.DOTALL):
        if match["cut"] or boundary == ".":
            units.append(text[start : match.end()])
            start = match.end()
    return [*units, text[start:]] if start < len(text) else units
