"""The terms of a throw in a game file, taken from the characters' sheets."""

from collections.abc import Sequence
from typing import Any

from proeza.gamefiles.layout import SheetSource
from proeza.gamefiles.terms import FileTerm
from proeza.rules.throw import FilledTerms, SeatSheets
from proeza.sheets.edits import Found, find
from proeza.sheets.sheet import Layout, Sheet, Value
from proeza.text import Catalogue, ProezaError, joined

_ = Catalogue(__name__)


def leading(terms: Sequence[FileTerm], seat: int) -> FileTerm | None:
    """The term that stands for a seat's trait: the first that is picked from its own sheet."""
    own = (term for term in terms if term.seat == term.field.term.seat == seat)
    return next((term for term in own if term.pick and not term.is_flag), None)


def fill(
    terms: Sequence[FileTerm], layout: Layout[Any], options: dict[str, Any], seated: SeatSheets
) -> FilledTerms:
    """A number that the narrator gives is kept. Any other `sheet` term is looked up."""
    sheets = (*seated.sheets, None)
    filled, trait = dict(options), ""
    basis: tuple[list[str], list[str]] = [], []
    for term in terms:
        given, seat = options.get(term.key), term.field.term.seat
        picked = seated.picks.get(term.pick.key) if term.pick else None
        if picked and given is not None:
            message = _("Give a value, or name one on the sheet, but not both.")
            raise ProezaError("usage", message).at(term.field.title, term.key)
        if isinstance(given, str) and not term.table.get(given):
            picked = filled.pop(term.key)
        if term.source is None or term.key in filled:
            continue
        if found := _found(term, term.source, picked, sheets[seat], layout):
            filled[term.key] = value = _as_term(term, term.source, found.value)
            basis[seat].append(f"{found.name} {found.value}")
            if term is leading(terms, 0) and value == found.value:
                trait = found.name
    return FilledTerms(filled, trait, tuple(", ".join(dict.fromkeys(own)) for own in basis))


def _found(
    term: FileTerm,
    source: SheetSource,
    picked: str | None,
    sheet: Sheet | None,
    layout: Layout[Any],
) -> Found | None:
    """The value on the sheet, or None where the term's default stands in for it."""
    name = picked or source.name
    if not picked and not term.field.required and not (name and sheet):
        return None
    if sheet is None or not name:
        raise _missing(term, source, sheet)
    try:
        return find(sheet, name, layout, [source.section.key])
    except ProezaError as error:
        # A default stands in for a blank, but never for a name that may be a slip.
        if not term.field.required and (error.code == "missing_term" or not picked):
            return None
        error.field = term.key
        raise


def _missing(term: FileTerm, source: SheetSource, sheet: Sheet | None) -> ProezaError:
    if sheet is not None:
        how = _("Name a value from {section}, or give a number.", section=source.section.label)
    elif term.field.term.seat:
        how = _("Name an opponent who has a sheet, or give a number.")
    else:
        how = _("Name a character, or give a number.")
    message = joined([_("{term} is needed.", term=term.field.title), how], " ")
    return ProezaError("missing_term", message, term.key)


def _as_term(term: FileTerm, source: SheetSource, value: Value) -> Value:
    """A name on the sheet stays a name, as long as the term reads it as the sheet does."""
    number = source.table.number(value)
    if term.is_flag:
        return bool(number)
    return value if term.table is source.table else number
