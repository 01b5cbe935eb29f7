"""The kinds of box in the editor's form. Each shows one value of a file, and writes it back."""

import re
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, TypeAlias

from msgspec import Struct

from proeza.dice.formulas.names import in_language
from proeza.gamefiles import ready_games
from proeza.gamefiles.editing.document import Document
from proeza.gamefiles.editing.renaming import follow_trait, rename
from proeza.gamefiles.parsing.mistakes import KeyPath
from proeza.gamefiles.reasons import yes_or_no
from proeza.terms.kinds import NO, YES
from proeza.text import (
    LANGUAGES,
    Catalogue,
    Language,
    Message,
    ProezaError,
    Text,
    fold,
    language_of,
    quoted,
    read_integer,
)

_ = Catalogue(__name__)

Choices: TypeAlias = Sequence[tuple[str, Text]]


_NAMED_IN_FORMULAS = ("terms", "steps", "closing")


def one_line(value: object) -> str:
    """A value as a box holds it."""
    return "" if value is None else " ".join(str(value).split())


def translations(wording: object, language: Language) -> dict[str, str]:
    """A text by language. One that is a plain string is taken to be in `language`."""
    if not isinstance(wording, dict):
        return {language: one_line(wording)} if one_line(wording) else {}
    return {
        language_of(key) or key: one_line(text) for key, text in wording.items() if key != "also"
    }


class TextBox(Struct, frozen=True):
    """A text under `key` in a part of the game. `path` is always that part's."""

    widget: ClassVar[str] = "text"

    key: str
    label: Message
    help: Message | None = None
    #: Whether it is among the "More options".
    folded: bool = False
    #: Whether its key stays when it is emptied, so that the mistake is found at this box.
    needed: bool = False
    #: Whether its part has it at all. With none, every such part does.
    offered: Callable[[Document, KeyPath], bool] | None = None
    #: The language that the form is in.
    main: Language = "en"

    @property
    def name(self) -> str:
        return self.key

    def shown(self, document: Document, path: KeyPath) -> str:
        return one_line(document.get((*path, self.key)))

    def write(self, document: Document, path: KeyPath, typed: str) -> None:
        """Even a wrong value is written, for the loader to refuse."""
        document.set((*path, self.key), typed if typed or self.needed else None)


class FormulaBox(TextBox, frozen=True):
    """The words of a formula are shown in the form's language, since any will do in a file."""

    widget = "formula"

    def shown(self, document: Document, path: KeyPath) -> str:
        return in_language(super().shown(document, path), self.main)


class ListBox(TextBox, frozen=True):
    """Texts with commas between them."""

    def shown(self, document: Document, path: KeyPath) -> str:
        listed = document.get((*path, self.key)) or []
        return ", ".join(map(one_line, listed if isinstance(listed, list) else [listed]))

    def write(self, document: Document, path: KeyPath, typed: str) -> None:
        listed = list(filter(None, map(str.strip, re.split("[,;]", typed))))
        if listed and isinstance(name := document.get(path), str):  # a plain name on the sheet
            document.set(path, {self.main: name})
        document.set((*path, self.key), listed or None)


class PairsBox(TextBox, frozen=True):
    """Names with their values, as in `Força: -2; Destreza: -1`."""

    def shown(self, document: Document, path: KeyPath) -> str:
        def said(value: object) -> str:
            return yes_or_no(value).text(self.main) if isinstance(value, bool) else one_line(value)

        own = document.paths_in((*path, self.key))
        leaves = (leaf for each in own for leaf in document.paths_in(each) or [each])
        names = {".".join(map(str, leaf[len(path) + 1 :])): document.get(leaf) for leaf in leaves}
        return "; ".join(f"{name}: {said(value)}" for name, value in names.items())

    def write(self, document: Document, path: KeyPath, typed: str) -> None:
        pairs: dict[str, object] = {}
        for item in filter(None, map(str.strip, re.split("[;,]", typed))):
            if (pair := re.fullmatch(r"(.+?)(?: ?[:=] ?| (?=[-+−–\d]))(.+)", item)) is None:
                message = _("{item} needs a colon and then its value.", item=quoted(item))
                raise ProezaError("invalid_value", message)
            number, word = read_integer(pair[2]), fold(pair[2])
            is_flag = len(word) > 1 and word in YES | NO
            pairs[pair[1]] = number if number is not None else word in YES if is_flag else pair[2]
        document.set((*path, self.key), pairs or None)


class NameBox(TextBox, frozen=True):
    """What a section's table under `key` holds for one of its `names`."""

    def shown(self, document: Document, path: KeyPath) -> str:
        return "".join(one_line(document.get(each)) for each in self._mentions(document, path)[:1])

    def write(self, document: Document, path: KeyPath, typed: str) -> None:
        for mention in self._mentions(document, path):
            document.remove(mention)
        if typed and (names := spellings_at(document, path)):
            document.set((*path[:2], self.key, names[0]), typed)
        if not document.get((*path[:2], self.key)):
            document.set((*path[:2], self.key), None)

    def _mentions(self, document: Document, path: KeyPath) -> list[KeyPath]:
        names = set(map(fold, spellings_at(document, path)))
        return [at for at in document.paths_in((*path[:2], self.key)) if fold(str(at[-1])) in names]


class SheetFormulaBox(NameBox, frozen=True):
    widget = "formula"

    def shown(self, document: Document, path: KeyPath) -> str:
        return in_language(super().shown(document, path), self.main)


class NumberBox(TextBox, frozen=True):
    widget = "number"

    def write(self, document: Document, path: KeyPath, typed: str) -> None:
        if (number := read_integer(typed)) is None:
            super().write(document, path, typed)
        else:
            document.set((*path, self.key), number)


class DefaultBox(NumberBox, frozen=True):
    """A term's default, unless the term is a yes or no."""

    def shown(self, document: Document, path: KeyPath) -> str:
        return "" if self._is_flag(document, path) else super().shown(document, path)

    def write(self, document: Document, path: KeyPath, typed: str) -> None:
        if not self._is_flag(document, path):
            super().write(document, path, typed)

    def _is_flag(self, document: Document, path: KeyPath) -> bool:
        return isinstance(document.get((*path, self.key)), bool)


class FlagBox(TextBox, frozen=True):
    widget = "flag"

    #: What the file says when it is on.
    on: bool | str = True

    def shown(self, document: Document, path: KeyPath) -> str:
        return "on" if document.get((*path, self.key)) == self.on else ""

    def write(self, document: Document, path: KeyPath, typed: str) -> None:
        document.set((*path, self.key), self.on if typed else None)


class TrackedBox(FlagBox, frozen=True):
    """Whether one of a section's `names` is in its `tracked`."""

    def shown(self, document: Document, path: KeyPath) -> str:
        return "on" if self._mentions(document, path) else ""

    def write(self, document: Document, path: KeyPath, typed: str) -> None:
        tracked = (*path[:2], "tracked")
        for mention in reversed(self._mentions(document, path)):
            document.remove(mention)
        if typed and (names := spellings_at(document, path)):
            document.insert((*tracked, len(document.paths_in(tracked))), names[0])
        if not document.get(tracked):
            document.set(tracked, None)

    def _mentions(self, document: Document, path: KeyPath) -> list[KeyPath]:
        names = set(map(fold, spellings_at(document, path)))
        listed = document.paths_in((*path[:2], "tracked"))
        return [each for each in listed if fold(one_line(document.get(each))) in names]


class SelectBox(TextBox, frozen=True, kw_only=True):
    widget = "select"

    offers: Callable[[Document, KeyPath, Language], Choices]

    def choices(self, document: Document, path: KeyPath, language: Language) -> Choices:
        """What it offers, and what the file says if that is something else."""
        offered, value = self.offers(document, path, language), self.shown(document, path)
        return offered if value in dict(offered) else [*offered, (value, value)]


class TermKindBox(SelectBox, frozen=True, kw_only=True):
    """A term is a yes or no if its default is, and may instead hold dice."""

    def shown(self, document: Document, path: KeyPath) -> str:
        default = document.get((*path, "default"))
        if document.get((*path, "dice")):
            return "dice"
        return ("yes" if default else "no") if isinstance(default, bool) else ""

    def write(self, document: Document, path: KeyPath, typed: str) -> None:
        document.set((*path, "default"), {"yes": True, "no": False, "dice": "1d6"}.get(typed))
        document.set((*path, "dice"), typed == "dice" or None)
        for key in ("min", "max", "table", "sheet", "of", "maximum", "needed") if typed else ():
            document.set((*path, key), None)


class WordingBox(TextBox, frozen=True, kw_only=True):
    """One language of a text. With no `key`, the text is the part itself: a name on the sheet."""

    language: Language = "en"

    @property
    def name(self) -> str:
        return f"{self.key or 'name'}-{self.language}"

    def shown(self, document: Document, path: KeyPath) -> str:
        return translations(document.get(self._at(path)), self.main).get(self.language, "")

    def write(self, document: Document, path: KeyPath, typed: str) -> None:
        before = translations(document.get(self._at(path)), self.main)
        texts = {code: text for code, text in (before | {self.language: typed}).items() if text}
        wording: Any = texts if set(texts) - {self.main} else texts.get(self.main)
        if self.key:
            document.set(self._at(path), wording)
            return
        also = document.get((*path, "also"))
        document.set(path, {**texts, "also": also} if also and texts else wording or "")
        if texts and (old := before.get(self.language)) and old not in texts.values():
            follow_trait(document, str(path[1]), old, typed or next(iter(texts.values())))

    def _at(self, path: KeyPath) -> KeyPath:
        return (*path, self.key) if self.key else path


class GameNameBox(WordingBox, frozen=True, kw_only=True):
    """A ready game that is given another name loses its old one in every language."""

    def write(self, document: Document, path: KeyPath, typed: str) -> None:
        names = translations(document.get(self._at(path)), self.main)
        ready = (set(map(title.text, LANGUAGES)) for title in ready_games().values())
        if typed and self.language == self.main and set(names.values()) in ready:
            document.set(self._at(path), typed)
        else:
            super().write(document, path, typed)


class KeyBox(TextBox, frozen=True, kw_only=True):
    """The name by which other parts mention this one. They follow it when it changes."""

    #: Refuses a name that could not be told apart in those mentions.
    check: Callable[[str], object] | None = None
    #: What takes the place of a space.
    space: str = " "
    #: The form in which names are compared.
    alike: Callable[[str], str] = fold

    def shown(self, document: Document, path: KeyPath) -> str:
        return super().shown(document, path) if isinstance(path[-1], int) else str(path[-1])

    def write(self, document: Document, path: KeyPath, typed: str) -> None:
        """Unlike other boxes it may refuse, since such a change could not be taken back."""
        if not (name := typed.replace(" ", self.space)):
            raise ProezaError("missing_term", _("Give it a name."))
        if self.check:
            self.check(name)
        if self.alike(name) in {
            self.alike(self.shown(document, p)) for p in _rivals(document, path)
        }:
            raise ProezaError("invalid_value", _("{name} is taken already.", name=quoted(name)))
        rename(document, path, name)


def _rivals(document: Document, path: KeyPath) -> list[KeyPath]:
    shares_names = path[0] == "throws" and path[-2] in _NAMED_IN_FORMULAS and len(path) == 4
    holders = [(*path[:2], key) for key in _NAMED_IN_FORMULAS] if shares_names else [path[:-1]]
    return [each for holder in holders for each in document.paths_in(holder) if each != path]


def spellings_at(document: Document, path: KeyPath) -> list[str]:
    return list(translations(document.get(path), "en").values())
