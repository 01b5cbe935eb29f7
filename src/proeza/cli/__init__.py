"""The command line."""

import os
import sys
from collections.abc import Sequence

from proeza.cli.commands import Games
from proeza.cli.console import Console
from proeza.cli.root import root
from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)


def main(arguments: Sequence[str] | None = None, games: Games | None = None) -> int:
    """Run one command, and give its exit status: 0, 2 for refused input, or 1 for a fault."""
    words = sys.argv[1:] if arguments is None else list(arguments)
    console = Console.guess(words)
    try:
        root(games).main(words, "proeza", obj=console, standalone_mode=False)
        sys.stdout.flush()
    except ProezaError as error:
        console.refuse(error)
        return 1 if error.is_fault else 2
    except BrokenPipeError:
        _drop_output()  # the reader has gone, as `head` does
    except OSError as error:
        message = _("Reading or writing failed: {cause}", cause=str(error))
        console.refuse(ProezaError("service_failure", message))
        try:
            sys.stdout.flush()
        except OSError:
            _drop_output()
        return 1
    return 0


def _drop_output() -> None:
    """Python would fail to write it again while shutting down, with a traceback."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
