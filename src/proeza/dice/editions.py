"""Keeps dice texts that were stored under an earlier edition of the language meaning the same.

Later editions read the dice in the same way, but refuse more. Edition 1 took almost any words after
them as a label, so `1d20 mais 5` was a plain `1d20`. Edition 2 still took `4d10 f1 t8` so, and
rolled forms that have two readings, such as `5d10>=7`.
"""

from contextlib import suppress
from functools import lru_cache
from typing import Final

from proeza.dice.limits import MOST_CHARACTERS
from proeza.dice.parser import canonical, read, up_to_label
from proeza.text import ProezaError

EDITION: Final = 3


def as_written_today(text: str, edition: int) -> str:
    """A text that means today what `text` meant under `edition`: itself, wherever that will do.

    If marking its label takes the text past the limit on characters, the label loses its end.
    """
    return text if edition >= EDITION else _spelt_out(text)


@lru_cache(maxsize=512)
def _spelt_out(text: str) -> str:
    with suppress(ProezaError):
        read(text)
        return text
    try:
        scanner, root, repeats = up_to_label(text)
    except ProezaError:
        return text  # it had no meaning
    dice = canonical(scanner, root, repeats)
    scanner.take_sign("#")
    label = scanner.typed(scanner.at)
    return f"{dice} # {label}"[:MOST_CHARACTERS] if label else dice
