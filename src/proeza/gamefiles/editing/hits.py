"""The hidden step that says whether an attack hit, which the editor keeps true to the outcomes.

A step cannot read the outcome, so the damage needs the outcomes' conditions once more.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from proeza.dice.formulas.names import in_language
from proeza.gamefiles.editing.document import Document
from proeza.gamefiles.loader import read_game
from proeza.gamefiles.parsing.mistakes import GameFileError, KeyPath
from proeza.text import Language

HIT_STEP: Mapping[Language, str] = {"pt": "_acertou", "es": "_acertó", "en": "_has_hit"}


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


def follow_outcomes(document: Document, throw: KeyPath, language: Language) -> None:
    """Write the throw's step anew, if it has one. A faulty outcome leaves it as it was."""
    outcomes = document.get((*throw, "outcomes")) or []
    for holder in ("steps", "closing"):
        for name in HIT_STEP.values():
            if was := document.get(path := (*throw, holder, name, "formula")):
                document.set(path, hit_formula(outcomes, language))
                if _is_at_fault(document, path):  # which is told at the outcome's own box
                    document.set(path, was)


def _is_at_fault(document: Document, path: KeyPath) -> bool:
    try:
        read_game(document.text)
    except GameFileError as error:
        return error.path == path
    return False
