"""Runs the command line in this process, as a user would type it."""

import io
import json
import shlex
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest import mock

from proeza.cli import main


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    @property
    def error(self):
        """The error object of a refusal that was asked for as JSON."""
        assert self.status != 0
        assert self.out == ""
        return json.loads(self.err)["error"]


def proeza(line, *, stdin=b"", encoding="utf-8", games=None):
    words = shlex.split(line) if isinstance(line, str) else [str(word) for word in line]
    out, err = (io.TextIOWrapper(io.BytesIO(), encoding, write_through=True) for _ in range(2))
    typed = io.TextIOWrapper(io.BytesIO(stdin), encoding)
    with redirect_stdout(out), redirect_stderr(err), mock.patch("sys.stdin", typed):
        status = main(words, games)
    return Ran(status, *(stream.buffer.getvalue().decode(encoding) for stream in (out, err)))
