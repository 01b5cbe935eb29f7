"""A character sheet as a report to show."""

from proeza.reports.report import Report, line, note
from proeza.sheets.refitting import unused_values, values_in
from proeza.sheets.sheet import Layout, R, Section, Sheet, Value
from proeza.sheets.tracked import belongings_words, tracked
from proeza.text import Catalogue, Message, formula, joined

_ = Catalogue(__name__)


def sheet_report(sheet: Sheet, layout: Layout[R]) -> Report:
    """The name, who plays it, and a line for each section that has values."""
    about = note(
        _("Non-player character") if sheet.npc else _("Player character"),
        _("Player: {name}", name=sheet.player) if sheet.player else None,
        _("Level {level}", level=sheet.level) if sheet.level is not None else None,
    )
    amounts = {(each.section, each.name): each.words() for each in tracked(sheet, layout)}
    sections = (
        line(
            formula(
                "{label}: {values}",
                label=section.label,
                values=joined(
                    amounts.get((section.key, name)) or _named(name, value, section)
                    for name, value in values.items()
                ),
            )
        )
        for section in layout.sections
        if (values := values_in(sheet, section))
    )
    unused = unused_words(sheet, layout)
    carried = [line(_("Belongings: {things}", things=belongings_words(sheet)))]
    rest = [*(carried if sheet.belongings else ()), *([note(unused)] if unused else ())]
    return Report(sheet.name, (about, *sections, *rest))


def unused_words(sheet: Sheet, layout: Layout[R]) -> Message | None:
    """What the sheet keeps from an earlier version of its game, if anything."""
    kept = [
        formula("{n} {v}", n=name, v=value) for _key, name, value in unused_values(sheet, layout)
    ]
    return _("No longer in the game: {values}", values=joined(kept)) if kept else None


def _named(name: str, value: Value, section: Section[R]) -> Message:
    if isinstance(value, int) and section.sign == "-":
        value = -value
    plus = section.sign == "+" and isinstance(value, int) and value >= 0
    return formula("{name} +{value}" if plus else "{name} {value}", name=name, value=value)
