"""Files named on the command line: reading one, and saving what a command prints as UTF-8."""

import errno
import io
import os
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from pathlib import Path
from typing import BinaryIO

from proeza.terms.kinds import Kind
from proeza.text import Catalogue, ProezaError, printable

_ = Catalogue(__name__)

_CAUSES = {
    errno.ENOENT: _("There is no such file."),
    errno.EISDIR: _("That is a folder, not a file."),
    errno.EACCES: _("The file may not be read. Is it open in another program?"),
}
# A database or a workbook, which no output is meant to replace.
_NOT_OURS = (b"SQLite format 3\x00", b"PK\x03\x04")


class File(Kind, frozen=True):
    """A path, or `-` for standard input. Only the command line has terms of this kind."""

    placeholder = "FILE"

    def read(self, raw: object) -> str:
        return str(raw)


@contextmanager
def opened(path: str) -> Iterator[BinaryIO]:
    """The file, with its name put before any refusal that comes while it is open."""
    try:
        if path == "-":
            yield sys.stdin.buffer
        else:
            with _open(path) as file:
                yield file
    except ProezaError as error:
        if error.is_fault or error.code in ("not_found", "already_exists") or path == "-":
            raise
        raise error.at(printable(path)) from None


def _open(path: str) -> BinaryIO:
    try:
        return Path(path).open("rb")
    except (OSError, ValueError) as error:
        cause = _CAUSES.get(getattr(error, "errno", 0), _("The file cannot be read."))
        raise ProezaError("unreadable_file", cause) from None


@contextmanager
def contents(path: str) -> Iterator[bytes]:
    """The file's bytes. One past the readers' limit is enough for them to refuse it."""
    from proeza.readers.decoding import MOST_BYTES

    with opened(path) as file:
        yield file.read(MOST_BYTES + 1)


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
