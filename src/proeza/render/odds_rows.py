"""Every row of some dice's odds, as JSON or CSV. `on_rows` is told as rows are written."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from json import dumps

from proeza.dice import Distribution, Expression
from proeza.rules.dice_odds import DiceOdds
from proeza.text import Language, fraction_text

_CSV_HEADINGS = ("dice", "total", "exactly", "at_least", "at_most", "numerator", "denominator")

_Progress = Callable[[float], object]


def _unwatched(rows: float) -> None:
    pass


def json_rows(odds: DiceOdds, on_rows: _Progress = _unwatched) -> Iterator[str]:
    """One object a line, in ASCII pieces: the output can be far larger than the weights."""
    for expression, totals in odds.columns:
        yield f'{{"throw": "roll", "terms": {{"notation": {dumps(expression.text)}}}, '
        yield f'"mean": "{fraction_text(totals.mean)}", "deviation": {totals.spread}'
        for which, key in enumerate(("odds", "at_least", "at_most")):
            lead = f', "{key}": {{'
            for total, *ways in _rows(expression, totals):
                chance = Fraction(ways[which], totals.denominator)
                yield f'{lead}"{total}": "{fraction_text(chance)}"'
                lead = ", "
                on_rows(1 / 3)
            yield "}"
        yield "}\n"


def csv_rows(odds: DiceOdds, language: Language, on_rows: _Progress = _unwatched) -> Iterator[str]:
    """Lines that spreadsheets in `language` read as numbers. `1/6` would become a date."""
    comma, point = (",", ".") if language == "en" else (";", ",")
    yield comma.join(_CSV_HEADINGS) + "\n"
    for expression, totals in odds.columns:
        # In brackets, a leading sign is no formula to a spreadsheet and means the same to us.
        text = expression.text if expression.text[0] != "-" else f"({expression.text})"
        whole = totals.denominator
        for total, *ways in _rows(expression, totals):
            shares = (f"{each / whole:.12g}".replace(".", point) for each in ways)
            top, _slash, bottom = fraction_text(Fraction(ways[0], whole)).partition("/")
            yield comma.join((f'"{text}"', str(total), *shares, top, bottom or "1")) + "\n"
            on_rows(1)


def _rows(expression: Expression, totals: Distribution) -> Iterator[tuple[int, int, int, int]]:
    """Each total, with the ways of exactly, at least and at most that."""
    weights, before = totals.weights, 0
    for total in (0, 1) if expression.is_comparison else totals:
        ways = weights.get(total, 0)
        yield total, ways, totals.denominator - before, before + ways
        before += ways
