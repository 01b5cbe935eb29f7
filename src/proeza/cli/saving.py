"""`--output FILE`: what a command prints, saved as UTF-8 whatever the shell would make of it."""

import io
import os
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from pathlib import Path

from proeza.text import Catalogue, ProezaError, printable

_ = Catalogue(__name__)

# A database or a workbook, which no output is meant to replace.
_NOT_OURS = (b"SQLite format 3\x00", b"PK\x03\x04")


@contextmanager
def printing_to(name: str | None) -> Iterator[None]:
    """Sends standard output to the file, which is replaced only if the command succeeds."""
    if name is None or name == "-":
        yield
        return
    try:
        path = Path(name)
        is_device = path.exists() and not path.is_file()
        path = path if is_device else path.resolve()
        draft = path if is_device else path.with_name(f".proeza-{os.urandom(6).hex()}.tmp")
        file = _opened(draft, path)
    except (OSError, ValueError):
        message = _(
            "This file cannot be written. Check its folder, and close it in other programs."
        )
        raise ProezaError("unreadable_file", message, "output").at(printable(name)) from None
    try:
        with file, redirect_stdout(file):
            yield
        if not is_device:
            draft.replace(path)
    finally:
        if not is_device:
            draft.unlink(missing_ok=True)


def _opened(draft: Path, path: Path) -> io.TextIOWrapper:
    """Opens the draft of `path`, so that a bad name is found before any die is rolled."""
    if path.is_file():
        with path.open("r+b") as old:
            if old.read(16).startswith(_NOT_OURS):
                message = _(
                    "{name} is a database or a workbook. Choose another file for the output.",
                    name=printable(path.name),
                )
                raise ProezaError("already_exists", message, "output")
    if draft != path:
        draft.touch(mode=0o600)  # what a narrator prints may hold secrets
    file = draft.open("w", encoding="utf-8", errors="replace", newline="")
    if path.is_file():
        with suppress(OSError):  # some file systems have no modes
            shutil.copymode(path, draft)
    return file


def keep_output_private() -> None:
    """If standard output is a file, by `--output` or by `>`, let only its owner read it."""
    with suppress(OSError, AttributeError, ValueError):  # no descriptor, or a system with no modes
        if stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode):
            os.fchmod(sys.stdout.fileno(), 0o600)
