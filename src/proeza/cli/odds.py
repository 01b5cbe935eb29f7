"""The work of `proeza odds`, kept apart so that a plain roll does not import it."""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from proeza.cli.console import Console
from proeza.dice import DEFAULT_BUDGET
from proeza.render.odds_rows import csv_rows, json_rows
from proeza.rules.dice_odds import DiceOdds, read_expressions
from proeza.text import Catalogue, Message

_ = Catalogue(__name__)

_LONG_WORK = 700_000  # steps
_OPENS_A_ROLL = re.compile(r"(?i)\d+[^\d\s]|\d+\s|d[\d%]|df\b|(?:floor|ceil|abs|min|max|)\(")
_LEAVES_IT_OPEN = re.compile(r"(?i)(?:[-+*/<>=(,#−–×÷≥≤]|[\d )]x|^\d+)$")


def print_odds(console: Console, words: Sequence[str], *, as_csv: bool) -> None:
    expressions = read_expressions(*_texts(words))
    cost = sum(expression.cost for expression in expressions)
    watched = _LONG_WORK < cost <= DEFAULT_BUDGET and sys.stderr.isatty()
    with _progress(console, _("Working out the odds"), None, shown=watched):
        odds = DiceOdds.of(expressions)
        report = None if as_csv or console.wants_json else odds.report()
    if report:
        console.show(report)
        return
    # Rows that scroll past on the terminal are their own sign of progress.
    shown = watched and not sys.stdout.isatty()
    with _progress(console, _("Writing the rows"), odds.rows, shown=shown) as advance:
        rows = csv_rows(odds, console.language, advance) if as_csv else json_rows(odds, advance)
        sys.stdout.writelines(rows)


def _texts(words: Sequence[str]) -> list[str]:
    """The shell's words as expressions: `1d20 + 5` is one, and `1d20 2d10` is two."""
    texts = [""]
    for word in words:
        if word.lower() == "vs":
            texts.append("")
        elif _OPENS_A_ROLL.match(word) and not _LEAVES_IT_OPEN.search(texts[-1]):
            texts.append(word)
        else:
            texts[-1] = f"{texts[-1]} {word}".strip()
    return texts


@contextmanager
def _progress(
    console: Console, doing: Message, total: int | None, *, shown: bool
) -> Iterator[Callable[[float], object]]:
    """A bar on standard error, gone when the work ends. Gives the function that advances it."""
    if not shown:
        yield lambda _rows: None
        return
    from rich.console import Console as Screen
    from rich.progress import BarColumn, Progress, TimeElapsedColumn

    columns = doing.text(console.language), BarColumn(), TimeElapsedColumn()
    with Progress(
        *columns, console=Screen(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task("", total=total)
        done = 0.0

        def advance(rows: float) -> None:
            nonlocal done
            # Telling rich of each row would take longer than writing it.
            if (done := done + rows) >= 100:
                bar.advance(task, done)
                done = 0

        yield advance
