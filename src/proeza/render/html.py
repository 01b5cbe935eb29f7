"""Reports as HTML, styled by class alone so that a strict content security policy holds."""

from collections.abc import Iterable

from markupsafe import Markup

from proeza.dice.rolling import Mark
from proeza.render.parts import SEPARATOR, face, reason, web_address, written
from proeza.reports.report import (
    Block,
    Chart,
    Die,
    Faces,
    Heading,
    Line,
    Link,
    Part,
    Report,
    Table,
    Tone,
    Verbatim,
    Verdict,
)
from proeza.text import Catalogue, Language, Message, Text, joined

_ = Catalogue(__name__)

_SIGNS: dict[Tone, str] = {"triumph": "★", "good": "✓", "mixed": "≈", "bad": "✗", "disaster": "✗✗"}
_MARKS: dict[Mark, Message] = {
    "dropped": _.within("die", "dropped"),
    "rerolled": _.within("die", "rerolled"),
    "exploded": _.within("die", "exploded"),
    "counted": _.within("die", "counted"),
}
_SEPARATOR = Markup('<span class="separator">{}</span>').format(SEPARATOR)


def html(report: Report, language: Language) -> Markup:
    """The report as one `<div class="report">`.

    The page's style sheet must hide `.visually-hidden`, which holds words for screen readers.
    """
    blocks = [_block(block, language) for block in report.blocks]
    if report.title:
        title = Markup('<p class="report-title"><strong>{}</strong></p>')
        blocks.insert(0, title.format(written(report.title, language)))
    return Markup('<div class="report">{}</div>').format(Markup("\n").join(blocks))


def _block(block: Block, language: Language) -> Markup:
    if isinstance(block, Line):
        parts = _SEPARATOR.join(_part(part, language) for part in block.parts)
        return Markup('<p class="line line-{}">{}</p>').format(block.role, parts)
    if isinstance(block, Chart):
        return _chart(block, language)
    return _table(block, (_row(row, language) for row in block.rows), language)


def _part(part: Part, language: Language) -> Markup:
    if isinstance(part, Faces):
        return _faces(part, language)
    if isinstance(part, Verdict):
        return _verdict(part, language)
    if isinstance(part, Heading):
        return Markup('<strong class="part">{}</strong>').format(written(part.words, language))
    if isinstance(part, Verbatim):
        return _part(part.text, language)
    if not isinstance(part, Link):
        return Markup('<span class="part">{}</span>').format(written(part, language))
    if address := web_address(part):
        return Markup('<a href="{}">{}</a>').format(address, written(part.words, language))
    return _part(part.words, language)


def _faces(part: Faces, language: Language) -> Markup:
    items = [_die(die, language) for die in part.dice]
    if part.label:
        label = written(part.label, language)
        items.insert(0, Markup('<span class="faces-label">{}:</span>').format(label))
    if part.omitted:
        items.append(Markup('<span class="omitted">… (+{})</span>').format(part.omitted))
    return Markup('<span class="faces">{}</span>').format(Markup(" ").join(items))


def _die(die: Die, language: Language) -> Markup:
    classes = " ".join(("die", f"die-d{die.sides}" if die.sides else "die-fate", *die.marks))
    shown = Markup('<span class="{}">{}</span>').format(classes, face(die))
    if not die.marks:
        return shown
    marks = joined(_MARKS[mark] for mark in die.marks).text(language)
    return shown + Markup('<span class="visually-hidden"> ({})</span>').format(marks)


def _verdict(verdict: Verdict, language: Language) -> Markup:
    words = Markup.escape(written(verdict.words, language))
    if sign := _SIGNS.get(verdict.tone):
        words = Markup('<span class="sign" aria-hidden="true">{} </span>').format(sign) + words
    shown = Markup('<strong class="verdict tone-{}">{}</strong>').format(verdict.tone, words)
    if not verdict.reason:
        return shown
    why = written(reason(verdict), language)
    return shown + Markup('<span class="reason">{}</span>').format(why)


def _chart(chart: Chart, language: Language) -> Markup:
    top = max((float(bar.chance) for bar in chart.bars), default=0) or 1
    meter = Markup(
        '<td class="bar"><meter class="tone-{}" value="{:.4f}" aria-hidden="true"></meter></td>'
    )
    # Screen readers get the cells' figures. A meter's value is only relative to the longest bar.
    rows = (
        _row((bar.label, *bar.cells), language) + meter.format(bar.tone, float(bar.chance) / top)
        for bar in chart.bars
    )
    return _table(chart, rows, language)


def _row(cells: tuple[Text, ...], language: Language) -> Markup:
    return Markup().join(
        Markup("<td>{}</td>" if column else '<th scope="row">{}</th>').format(text)
        for column, text in enumerate(written(cell, language) for cell in cells)
    )


def _table(block: Table | Chart, rows: Iterable[Markup], language: Language) -> Markup:
    head = Markup().join(
        Markup('<th scope="col">{}</th>' if text else "<td></td>").format(text)
        for text in (written(heading, language) for heading in block.headings)
    )
    if head:
        over_bars = Markup("<td></td>" if isinstance(block, Chart) else "")
        head = Markup("<thead><tr>{}{}</tr></thead>").format(head, over_bars)
    body = Markup().join(Markup("<tr>{}</tr>").format(row) for row in rows)
    # The wrapper scrolls on a narrow screen, so a keyboard must be able to reach it.
    return Markup(
        '<div class="scroll" tabindex="0"><table class="{}">{}<tbody>{}</tbody></table></div>'
    ).format("chart" if isinstance(block, Chart) else "table", head, body)
