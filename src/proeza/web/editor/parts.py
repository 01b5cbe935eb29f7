"""A game as a tree of parts, each with an address that outlasts a change of its name."""

from collections.abc import Iterator
from itertools import count

from msgspec import Struct
from msgspec.structs import replace

from proeza.dice.formulas.names import in_language
from proeza.gamefiles.editing.document import Document
from proeza.gamefiles.parsing.mistakes import KeyPath
from proeza.text import LANGUAGES, Language, fold, plain
from proeza.web.editor import kinds
from proeza.web.editor.boxes import NameBox, SelectBox, TextBox, TrackedBox, WordingBox, one_line
from proeza.web.editor.kinds import PartKind, worded


class Part(Struct, frozen=True):
    document: Document
    kind: PartKind = kinds.GAME
    path: KeyPath = ()
    #: By kind and place, as in `throw-0-step-2`.
    address: str = "game"
    parent: "Part | None" = None

    def get(self, key: str) -> str:
        return one_line(self.document.get((*self.path, key)))

    def formula(self, key: str, language: Language) -> str:
        return in_language(self.get(key), language)

    @property
    def key(self) -> str:
        """What the file calls it."""
        return self.get("key") if self.kind.listed or not self.path else str(self.path[-1])

    @property
    def place(self) -> int:
        return int(self.address.rpartition("-")[2])

    def said(self, key: str, language: Language) -> str:
        return worded(self.document, (*self.path, key) if key else self.path, language)

    def title(self, language: Language) -> str:
        if self.kind is kinds.TABLE:
            return self.key
        if self.kind is kinds.EFFECT:
            boxes = (box for box in self.boxes(language) if isinstance(box, SelectBox))
            names = (
                dict(b.choices(self.document, self.path, language))[self.get(b.key)] for b in boxes
            )
            return plain(next(names, ""), language)
        return self.said(self.kind.titled_by, language) or self.key

    def children(self, key: str) -> list["Part"]:
        kind = next((kind for kind in self.kind.children if kind.key == key), None)
        if kind is None:
            return []
        paths = self.document.paths_in((*self.path, *kind.holder))
        stem = f"{self.address}-{key}" if self.parent else key
        return [Part(self.document, kind, at, f"{stem}-{n}", self) for n, at in enumerate(paths)]

    def descendants(self) -> Iterator["Part"]:
        """Itself, and then all that it holds."""
        yield self
        for kind in self.kind.children:
            for child in self.children(kind.key):
                yield from child.descendants()

    def find(self, address: str) -> "Part | None":
        return next((part for part in self.descendants() if part.address == address), None)

    def nearest(self, path: KeyPath) -> "Part":
        """The smallest part that holds `path`."""
        holders = [part for part in self.descendants() if path[: len(part.path)] == part.path]
        return holders[-1]

    def boxes(self, main: Language) -> Iterator[TextBox]:
        """Its boxes, with one for each language of a text."""
        for box in self.kind.boxes:
            if box.offered and not box.offered(self.document, self.path):
                continue
            if isinstance(box, WordingBox):
                yield from (replace(box, language=code, main=main) for code in LANGUAGES)
            else:
                yield replace(box, main=main)

    def add(self, kind: PartKind, language: Language, variant: str = "") -> "Part":
        """A new part in this one. An outcome goes before the last, which takes what is left."""
        siblings, holder = self.children(kind.key), (*self.path, *kind.holder)
        rivals = [part for each in self.kind.children for part in self.children(each.key)]
        taken = {fold(name) for part in rivals for name in (part.key, part.title(language))}
        noun = kind.noun.text(language)
        names = (f"{noun}{' ' if kind is kinds.TRAIT else ''}{n}" for n in count(1))
        name = next(name for name in names if fold(name) not in taken)
        place = max(0, len(siblings) - (kind is kinds.OUTCOME))
        fresh = kind.fresh(name)
        if kind.fitted:
            fresh.update(kind.fitted(self.document, self.path, variant))
        if kind.listed:
            self.document.insert((*holder, place), fresh)
        else:
            self.document.set((*holder, name), fresh)
        return self.children(kind.key)[place]

    def remove(self) -> None:
        for box in self.kind.boxes:
            if isinstance(box, TrackedBox | NameBox):  # or its section would still mention it
                box.write(self.document, self.path, "")
        self.document.remove(self.path)
        if self.kind is kinds.OUTCOME:
            for last in self.document.paths_in(self.path[:-1])[-1:]:  # which now takes what is left
                self.document.set((*last, "when"), None)
        if self.kind.holder and not self.document.get(self.path[:-1]):
            self.document.set(self.path[:-1], None)


def fits_the_form(game: Part) -> bool:
    """Whether every list and table is where the form expects one. Their values may be wrong."""
    document = game.document
    for part in game.descendants():
        if part.kind is not kinds.TRAIT and not isinstance(document.get(part.path), dict):
            return False
        holders = {kind.holder: list if kind.listed else dict for kind in part.kind.children}
        if part.kind is kinds.SECTION:
            holders.update({("tracked",): list, ("formulas",): dict, ("absorbs",): dict})
        for holder, shape in holders.items():
            if not isinstance(document.get((*part.path, *holder)), shape | None):
                return False
    return True
