"""Reading a long file of JSON Lines, such as an exported log, a line at a time."""

import io
import json
from collections.abc import Iterator
from typing import BinaryIO

from proeza.readers.decoding import MEGABYTE
from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)

LONGEST_LINE = 64 * MEGABYTE


def lines(file: BinaryIO, longest: int = LONGEST_LINE) -> Iterator[str]:
    """The lines, stripped, from UTF-8 or from the UTF-16 that PowerShell writes."""
    buffered = io.BufferedReader(file)  # type: ignore[type-var]
    text = io.TextIOWrapper(buffered, json.detect_encoding(buffered.peek(4)), errors="replace")
    try:
        while line := text.readline(longest):
            if len(line) == longest:
                message = _("A line is longer than the limit of {n} MB.", n=longest // MEGABYTE)
                raise ProezaError("too_large", message)
            yield line.strip().strip("\ufeff\x1a")
    finally:
        if not file.closed:
            text.detach().detach()  # the file is the caller's to close
