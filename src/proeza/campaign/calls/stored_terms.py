"""A throw's terms as the log stores them, and back."""

from collections.abc import Collection, Mapping
from typing import Any

from proeza.dice import EDITION as DICE_EDITION
from proeza.dice import as_written_today
from proeza.rules.throw import AnyThrow
from proeza.terms.fields import Terms
from proeza.terms.kinds import Notation, Words
from proeza.terms.per_class import per_class
from proeza.text import ProezaError


def freeze(throw: AnyThrow) -> tuple[dict[str, Any], dict[str, str]]:
    """The terms that decide the ruling, and apart from them the users' text, which may be erased.

    Names and declarations are in neither: the seats and their answers carry those.
    """
    terms = throw.unnamed_options()
    words = {}
    for field in throw.fields():
        is_seat_name = (field.key == "who" and throw.info.seating != "group") or (
            field.term.role == "opponent" and throw.info.seating == "opposed"
        )
        if is_seat_name or field.term.role == "declaration":
            terms.pop(field.key, None)
        elif isinstance(field.term.kind, Words) and field.key in terms:
            words[field.key] = terms.pop(field.key)
        elif isinstance(field.term.kind, Notation) and field.key in terms:
            dice = field.term.kind.parse(terms[field.key])
            terms[field.key] = dice.text
            if dice.label:
                words[field.key] = dice.label
    return terms, words


def thaw(kind: type[AnyThrow], terms: Mapping[str, Any], words: Mapping[str, str]) -> AnyThrow:
    """The throw that `freeze` took apart. Its text can never change what is rolled."""
    options = dict(terms)
    for field in kind.fields():
        if field.key in words and isinstance(field.term.kind, Words):
            options[field.key] = words[field.key]
        elif field.key in words and isinstance(field.term.kind, Notation):
            options[field.key] = _labelled(field.term.kind, terms[field.key], words[field.key])
    return kind.read(options)


def in_todays_notation(kind: type[Terms], terms: dict[str, Any], edition: int) -> dict[str, Any]:
    """Stored terms, with their dice written so that they mean what they did in that edition."""
    if edition == DICE_EDITION or not _notations(kind):
        return terms
    return terms | {
        key: as_written_today(text, edition)
        for key, notation in _notations(kind).items()
        if isinstance(text := terms.get(key), str) and not (notation.or_number and text.isdecimal())
    }


def as_thawed(kind: type[AnyThrow], terms: dict[str, Any]) -> dict[str, Any]:
    """Typed terms, with their dice spelt as they will be once stored and read back."""
    spelt = {}
    for key, notation in _notations(kind).items():
        if key in terms:
            typed = notation.parse(terms[key])
            spelt[key] = _labelled(notation, typed.text, typed.label) if typed.label else typed.text
    return terms | spelt


@per_class
def _notations(kind: type[Terms]) -> dict[str, Notation]:
    return {f.key: f.term.kind for f in kind.fields() if isinstance(f.term.kind, Notation)}


def _labelled(notation: Notation, dice: str, label: str) -> str:
    for text in (f"{dice} # {label}", f"({dice}) # {label}", f"{dice} {label}"):
        try:
            if notation.parse(text).root == notation.parse(dice).root:
                return text
        except ProezaError:  # too long, or `6 # 4d6`
            continue
    return dice


def open_terms(
    kind: type[AnyThrow], terms: Mapping[str, Any], secret_sides: Collection[int]
) -> dict[str, Any]:
    """Stored terms without those of the secret sides. A group's terms belong to all its seats."""
    if kind.info.seating == "group":
        return {}
    public = (field.key for field in kind.fields() if field.term.seat not in secret_sides)
    return {key: terms[key] for key in public if key in terms}
