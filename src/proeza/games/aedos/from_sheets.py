"""The numbers of a check or contest, taken from the characters' sheets."""

from typing import Any

from proeza.games.aedos.sheet import LAYOUT
from proeza.rules.throw import FilledTerms, SeatSheets
from proeza.sheets.edits import Found, find
from proeza.sheets.sheet import Sheet
from proeza.terms.fields import Field, Term
from proeza.terms.kinds import Trait
from proeza.text import Catalogue, Message, ProezaError

_ = Catalogue(__name__)

_KINDS = {"attributes": "attribute", "skills": "skill", "faculties": "faculty"}


def _pick(section: str, label: Message, explained: Message, seat: int = 0) -> Field:
    key = "against_" * seat + _KINDS[section]
    return Field(key, key, Term(Trait((section,)), label, explained, seat=seat))


_OWN = _("What the character uses: exactly one attribute, skill or faculty.")
_OPPOSING = _("What the opponent uses, if they have a sheet.")
OURS = (
    _pick("attributes", _("Attribute"), _OWN),
    _pick("skills", _("Skill"), _OWN),
    _pick("faculties", _("Faculty"), _OWN),
)
THEIRS = (
    _pick("attributes", _("Opponent's attribute"), _OPPOSING, 1),
    _pick("skills", _("Opponent's skill"), _OPPOSING, 1),
    _pick("faculties", _("Opponent's faculty"), _OPPOSING, 1),
)


def check(options: dict[str, Any], seated: SeatSheets) -> FilledTerms:
    (sheet,) = seated.sheets
    if sheet is None:
        return FilledTerms({"level": 1} | options)
    options = ({"level": sheet.level} if sheet.level else {}) | options
    trait = _trait(sheet, OURS, seated, options, "subtotal")
    if trait is None:
        return FilledTerms(options)
    found = {"subtotal": trait.value, "kind": _KINDS[trait.section]}
    return FilledTerms(options | found, trait.name, (f"{trait.name} {trait.value}",))


def contest(options: dict[str, Any], seated: SeatSheets) -> FilledTerms:
    ours = _trait(seated.sheets[0], OURS, seated, options, "subtotal")
    theirs = _trait(seated.sheets[1], THEIRS, seated, options, "against")
    traits = {key: trait for key, trait in (("subtotal", ours), ("against", theirs)) if trait}
    return FilledTerms(
        options | {key: trait.value for key, trait in traits.items()},
        ours.name if ours else "",
        tuple(f"{trait.name} {trait.value}" if trait else "" for trait in (ours, theirs)),
    )


def _trait(
    sheet: Sheet | None,
    picks: tuple[Field, ...],
    seated: SeatSheets,
    options: dict[str, Any],
    number: str,
) -> Found | None:
    """The one trait that a side uses, or None where its subtotal was given as the term `number`."""
    chosen = [
        (pick, section)
        for pick, section in zip(picks, _KINDS, strict=True)
        if pick.key in seated.picks
    ]
    if not chosen and (number in options or sheet is None):
        return None
    if sheet is None:
        message = _("Only a character with a sheet has traits to name. Give a subtotal instead.")
        raise ProezaError("usage", message, chosen[0][0].key)
    # A skill is never added to an attribute.
    if len(chosen) != 1 or number in options:
        message = _(
            "{who} uses exactly one attribute, skill or faculty, or else a subtotal that you give.",
            who=sheet.name,
        )
        raise ProezaError("usage" if chosen else "missing_term", message, picks[0].key)
    ((pick, section),) = chosen
    try:
        return find(sheet, seated.picks[pick.key], LAYOUT, [section])
    except ProezaError as error:
        error.field = pick.key
        raise
