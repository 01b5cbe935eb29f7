"""A report in whichever format was asked for."""

from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Literal, Protocol, TypeAlias

from proeza.dice import Expression, Roll
from proeza.reports.report import Report
from proeza.text import Catalogue, Language, ProezaError, choose, quoted
from proeza.text.languages import LANGUAGES

if TYPE_CHECKING:
    from proeza.dice import Distribution
    from proeza.render.bbcode import Flavour

_ = Catalogue(__name__)

Format = Literal["text", "bbcode", "markdown"]


class Explained(Protocol):
    def report(self) -> Report: ...


_Subject: TypeAlias = "Explained | Roll | Sequence[Roll] | Distribution"


def explain(result: _Subject, language: Language = "en", format: Format = "text") -> str:
    """A ruling, rolls, odds or a campaign's entry in words, for a terminal or a post."""
    formats: dict[str, Format] = {"text": "text", "bbcode": "bbcode", "markdown": "markdown"}
    return formatted(
        _report(result),
        choose(language, {code: code for code in LANGUAGES}, _("one of the languages")),
        choose(format, formats, _("one of the formats")),
    )


def _report(result: _Subject) -> Report:
    from proeza.dice import Distribution
    from proeza.reports.histogram import histogram
    from proeza.rules.dice_odds import DiceOdds
    from proeza.rules.free_roll import rolls_report

    if hasattr(result, "report"):
        return result.report()
    if isinstance(result, Distribution):
        if not isinstance(result.expression, Expression):
            return Report(None, histogram(result))
        return DiceOdds(((result.expression, result),)).report()
    rolls = result if isinstance(result, Sequence) else [result]
    if rolls and all(isinstance(roll, Roll) for roll in rolls):
        # Rolls of different dice each get their own reading.
        reports = [
            rolls_report(list(same)) for _dice, same in groupby(rolls, lambda roll: roll.expression)
        ]
        others = (block for report in reports[1:] for block in report.flattened())
        return Report(reports[0].title, (*reports[0].blocks, *others))
    why = _("{value} is no roll, ruling or odds, so it cannot be explained.", value=quoted(result))
    raise ProezaError("usage", why)


def formatted(
    report: Report, language: Language, format: Format, flavour: "Flavour" = "phpbb"
) -> str:
    if format == "bbcode":
        from proeza.render.bbcode import bbcode

        return bbcode(report, language, flavour=flavour)
    if format == "markdown":
        from proeza.render.markdown import markdown

        return markdown(report, language)
    from proeza.render.terminal import terminal

    return terminal(report, language)
