"""Messages that are put into a language only when they are shown.

A `Message` is our own wording. A bare `str`, alone or as a value in a message, is a user's text,
and every format escapes it. Forgetting to mark something is therefore safe.
"""

import gettext
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from string import Formatter
from typing import NamedTuple, TypeAlias

from msgspec import Struct

from proeza.text.languages import Language


class Span(NamedTuple):
    """A run of finished text. It is `foreign` when a user wrote it."""

    text: str
    foreign: bool = False


class Message(Struct, frozen=True):
    """Wording that can be given in any of the languages."""

    def spans(self, language: Language) -> Iterator[Span]:
        raise NotImplementedError

    def text(self, language: Language = "en") -> str:
        return "".join(span.text for span in self.spans(language))


Text: TypeAlias = Message | str


def spans(value: Text | int, language: Language) -> Iterator[Span]:
    """The runs of a message, of a user's text, or of a number with a true minus sign."""
    if isinstance(value, Message):
        yield from value.spans(language)
    elif isinstance(value, str):
        yield Span(value, foreign=True)
    else:
        yield Span(str(value).replace("-", "−"))


def plain(value: Text | int, language: Language) -> str:
    """The text with nothing escaped, for a place that does its own escaping."""
    return "".join(span.text for span in spans(value, language))


class _Phrase(Message, frozen=True):
    source: str
    values: tuple[tuple[str, Text | int], ...]
    module: str | None = None
    context: str | None = None
    plural: tuple[str, int] | None = None

    def spans(self, language: Language) -> Iterator[Span]:
        values = dict(self.values)
        for words, name, _, _ in Formatter().parse(self._template(language)):
            if words:
                yield Span(words)
            if name is not None:
                yield from spans(values[name], language)

    def _template(self, language: Language) -> str:
        translations = _translations(self.module, language)
        if self.plural:
            return translations.ngettext(self.source, *self.plural)
        if self.context:
            return translations.pgettext(self.context, self.source)
        return translations.gettext(self.source)


@cache
def _translations(module: str | None, language: Language) -> gettext.NullTranslations:
    path = getattr(sys.modules.get(module), "__file__", None) if module else None
    if path and language != "en":
        for folder in Path(path).parents:
            if not (folder / "__init__.py").exists():
                break
            if (compiled := folder / "locales" / f"{language}.mo").exists():
                return _load(compiled)
    return gettext.NullTranslations()


@cache
def _load(compiled: Path) -> gettext.NullTranslations:
    with compiled.open("rb") as file:
        return gettext.GNUTranslations(file)


class Catalogue:
    """Makes a module's messages: `_ = Catalogue(__name__)`, then `_("Hi, {name}", name=name)`.

    Translations come from the `locales` folder of the nearest package above the module.
    """

    def __init__(self, module: str) -> None:
        self._module = module

    def __call__(self, source: str, /, **values: Text | int) -> Message:
        return _Phrase(source, tuple(values.items()), self._module)

    def plural(self, one: str, many: str, n: int, /, **values: Text | int) -> Message:
        """A message that agrees with the number `{n}`."""
        return _Phrase(one, (("n", n), *values.items()), self._module, plural=(many, abs(n)))

    def within(self, context: str, source: str, /, **values: Text | int) -> Message:
        """A message whose English has several meanings, told apart by `context`."""
        return _Phrase(source, tuple(values.items()), self._module, context)


def formula(template: str, /, **values: Text | int) -> Message:
    """Wording of ours that is the same in every language, such as `"{die} > {df}"`."""
    return _Phrase(template, tuple(values.items()))


class _Joined(Message, frozen=True):
    items: tuple[Text | int, ...]
    separator: str

    def spans(self, language: Language) -> Iterator[Span]:
        for index, item in enumerate(self.items):
            if index:
                yield Span(self.separator)
            yield from spans(item, language)


def joined(items: Iterable[Text | int], separator: str = ", ") -> Message:
    """The items with `separator` between them."""
    return _Joined(tuple(items), separator)


_ = Catalogue(__name__)


def all_of(items: Iterable[Text | int]) -> Message:
    """A list in the form `a, b and c`."""
    listed = list(items)
    if len(listed) < 2:
        return joined(listed)
    return _("{others} and {last}", others=joined(listed[:-1]), last=listed[-1])


def any_of(items: Iterable[Text | int]) -> Message:
    """A list in the form `a, b or c`."""
    listed = list(items)
    if len(listed) < 2:
        return joined(listed)
    return _("{others} or {last}", others=joined(listed[:-1]), last=listed[-1])


def at_most(items: Sequence[Text | int], most: int, total: int = 0) -> list[Text | int]:
    """The first of these items, then how many more there are: of `total`, if that is given."""
    more = (total or len(items)) - len(shown := items[:most])
    return [*shown, _("{n} more", n=more)] if more else [*shown]
