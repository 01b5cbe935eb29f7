"""Telling a sheet saved from a forum profile apart from a spreadsheet."""

import re

from proeza.readers.decoding import decode
from proeza.text import ProezaError, fold

_NAMED = re.compile(r"\W*(nome|nombre|name)\W*: *[^\s,;\t][^;\t]*")
_HEADINGS = ("nome", "nombre", "name", "personagem", "personaje", "character")
_FIRST_LINES = 10


def profile_in(data: bytes) -> str | None:
    """The file's text, if an early line such as `Nome: Marina` shows that it is one sheet."""
    try:
        text = decode(data)
    except ProezaError:  # a workbook, or a fault that the reader of tables will name
        return None
    lines = text[:2000].strip().splitlines()[:_FIRST_LINES]
    # A title above a table may say "Name: …" too, but a table has its own header.
    named = any(_NAMED.fullmatch(line.casefold()) for line in lines)
    header = any(fold(re.split("[,;\t]", line)[0]).strip('"') in _HEADINGS for line in lines)
    return text if named and not header else None
