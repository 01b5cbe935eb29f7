"""Messages in three languages, names and numbers as people type them, and `ProezaError`."""

from proeza.text.errors import ErrorCode, ProezaError
from proeza.text.languages import LANGUAGES, Language, language_of
from proeza.text.messages import (
    Catalogue,
    Message,
    Span,
    Text,
    all_of,
    any_of,
    at_most,
    formula,
    joined,
    plain,
    spans,
)
from proeza.text.names import check_spelling, choose, fold, nearest, printable, quoted
from proeza.text.numbers import decimal, fraction_text, percent, read_integer, whole_number

__all__ = [
    "LANGUAGES",
    "Catalogue",
    "ErrorCode",
    "Language",
    "Message",
    "ProezaError",
    "Span",
    "Text",
    "all_of",
    "any_of",
    "at_most",
    "check_spelling",
    "choose",
    "decimal",
    "fold",
    "formula",
    "fraction_text",
    "joined",
    "language_of",
    "nearest",
    "percent",
    "plain",
    "printable",
    "quoted",
    "read_integer",
    "spans",
    "whole_number",
]
