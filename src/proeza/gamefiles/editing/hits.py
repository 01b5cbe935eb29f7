"""The hidden step that says whether an attack hit, which the editor keeps true to the outcomes.

A step cannot read the outcome, so the damage needs the outcomes' conditions once more.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from proeza.dice.formulas import Scope, Step, name_key, parse_formula
from proeza.dice.formulas.names import NAME, in_language
from proeza.gamefiles.editing.document import Document
from proeza.gamefiles.parsing.mistakes import KeyPath
from proeza.text import Language, ProezaError

HIT_STEP: Mapping[Language, str] = {"pt": "_acertou", "es": "_acertó", "en": "_has_hit"}
_HOLDERS = ("steps", "closing")


def hit_formula(outcomes: Iterable[Mapping[str, Any]], language: Language) -> str:
    """The formula that holds where the first outcome that fits is a success."""
    hits, misses = list[str](), list[str]()
    for outcome in outcomes:
        when = str(outcome.get("when") or "")
        if outcome.get("tone") in ("good", "triumph"):
            own = [f"({when})" if misses else when] if when else []
            hits.append(" and ".join([*own, *misses]) or "1")
        elif when:
            misses.append(f"not ({when})")
    return in_language(" or ".join(hits) or "0", language)


@contextmanager
def keeping_hits(document: Document, language: Language) -> Iterator[None]:
    """After a change, write each such step anew, unless its author has made it their own."""
    steps = (
        (*throw, holder, name)
        for throw in document.paths_in(("throws",))
        for holder in _HOLDERS
        for name in HIT_STEP.values()
    )
    before = {step: text for step in steps if (text := _formula(document, step))}
    ours = [s for s, text in before.items() if in_language(text, "en") == _due(document, s, "en")]
    yield
    for step in (step for step in ours if _formula(document, step) == before[step]):
        if _due(document, step, "en") != in_language(before[step], "en"):
            document.set((*step, "formula"), _due(document, step, language))
        _put_last(document, step)


def _formula(document: Document, step: KeyPath) -> str:
    return str(document.get((*step, "formula")) or "")


def _names_in(formula: str) -> set[str]:
    return set(map(name_key, NAME.findall(formula)))


def _with_readers(document: Document, step: KeyPath) -> list[KeyPath]:
    """The step and those that rest on it, such as the damage, in their order."""
    found = [step]
    for other in document.paths_in(step[:-1]):
        if _names_in(_formula(document, other)) & {name_key(str(each[-1])) for each in found}:
            found.append(other)
    return found


def _due(document: Document, step: KeyPath, language: Language) -> str:
    """An outcome is left out while it has a mistake, and if it reads the damage itself."""
    throw, later = step[:2], _with_readers(document, step)
    steps = (each for holder in _HOLDERS for each in document.paths_in((*throw, holder)))
    any_dice = parse_formula("1d6", Scope())
    scope = Scope(
        terms=tuple(str(term[-1]) for term in document.paths_in((*throw, "terms"))),
        steps=tuple(Step(str(each[-1]), any_dice) for each in steps if each not in later),
        dice=False,
        against=step[2] == "closing",
    )

    def can_be_read(outcome: Mapping[str, Any]) -> bool:
        try:
            parse_formula(str(outcome.get("when") or 1), scope)
        except ProezaError:
            return False
        return True

    return hit_formula(filter(can_be_read, document.get((*throw, "outcomes")) or ()), language)


def _put_last(document: Document, step: KeyPath) -> None:
    """A step reads only those above it, and an outcome may name one that was added below."""
    every = document.paths_in(step[:-1])
    below = {name_key(str(each[-1])) for each in every[every.index(step) :]}
    if below & _names_in(_formula(document, step)):
        for each in _with_readers(document, step):
            document.move(each, len(every))
