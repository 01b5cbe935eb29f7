"""The languages that Proeza speaks."""

import re
from typing import Literal

Language = Literal["pt", "es", "en"]

LANGUAGES: dict[Language, str] = {"pt": "Português", "es": "Español", "en": "English"}

# Windows spells its locales out, as in "Portuguese_Brazil".
_SPELT_OUT: dict[str, Language] = {"portuguese": "pt", "spanish": "es", "english": "en"}


def language_of(tag: str) -> Language | None:
    """The language of a tag such as `pt`, `es-419` or `pt_BR.UTF-8`, if it is one of ours."""
    head = re.split(r"[-_.@ ]", tag.strip().lower(), maxsplit=1)[0]
    return next((code for code in LANGUAGES if code == head), _SPELT_OUT.get(head))
