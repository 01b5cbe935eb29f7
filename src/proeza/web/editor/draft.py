"""A game being edited, from the form that the page sent. Nothing is kept between requests.

The form holds the file's text as it was when a part was opened, and that part's boxes. The text
takes them in only when the part is left, so a half-typed name never spoils what mentions it.
"""

import secrets
from contextlib import suppress

from proeza.gamefiles.editing.document import Document
from proeza.gamefiles.editing.hits import keeping_hits
from proeza.gamefiles.throws import FileResult
from proeza.text import Language, ProezaError, language_of
from proeza.web.editor import kinds
from proeza.web.editor.boxes import KeyBox, TextBox, one_line
from proeza.web.editor.parts import Part, fits_the_form
from proeza.web.forms import Form, text_in
from proeza.web.games import packed, unpacked

#: The places of the editor that are not a part's address.
_TABS = ("rules", "sheet", "text", "use", "shared")

_ON_THE_SHEET = (kinds.SECTION, kinds.TABLE, kinds.CONDITION, kinds.WEAPON)


def box_id(part: Part, box: TextBox) -> str:
    """The name of its input."""
    return f"{part.address}-{box.name}"


def _parts_of(text: str) -> Part | None:
    with suppress(ProezaError):  # the loader reports it
        if fits_the_form(game := Part(Document.read(text))):
            return game
    return None


class Draft:
    def __init__(self, text: str, language: Language, at: str = "rules", throw: str = "") -> None:
        #: The tab or the part that is open, and the address of the throw on trial.
        self.at, self._throw = at, throw
        #: Fixes the trial's dice, so that they stay while the rules change.
        self.seed = secrets.token_hex(8)
        #: The packed text from before a removal.
        self.undo = ""
        self._start(text, language)

    def _start(self, text: str, language: Language) -> None:
        self.opened_text, self.language = text, language
        #: The game before and after the boxes. None if only its text can be edited.
        self.opened = self.game = _parts_of(text)
        self.typed: dict[str, str] = {}
        #: By box, why its text could not be taken in.
        self.refusals: dict[str, ProezaError] = {}

    @classmethod
    def sent_in(cls, form: Form, language: Language) -> "Draft":
        """The draft in a form, or the game that a link carries in `packed`."""
        link = text_in(form, "packed")
        text = unpacked(link) if link else _exactly(form, "text").replace("\r\n", "\n")
        drawn_in = language_of(text_in(form, "language")) or language
        draft = cls(text, drawn_in, text_in(form, "at") or "rules", text_in(form, "throw"))
        draft.seed = text_in(form, "seed")[:16] or draft.seed
        draft._take_boxes(form)
        draft.undo = "" if draft.typed else text_in(form, "undo")
        if drawn_in != language and not draft.refusals:
            draft._start(draft.text, language)
        return draft

    @property
    def text(self) -> str:
        return self.game.document.text if self.game else self.opened_text

    @property
    def tab(self) -> str:
        word = self.at.partition("-")[0]
        word = "sheet" if word in (kind.key for kind in _ON_THE_SHEET) else word
        if self.game is None and word not in ("use", "shared"):
            return "text"
        return word if word in (*_TABS, "game") else "rules"

    @property
    def throw(self) -> Part | None:
        """The throw whose parts are shown, and which is on trial."""
        throws = self.game.children("throw") if self.game else []
        chosen = [part for part in throws if f"{self.at}-".startswith(f"{part.address}-")]
        chosen += [part for part in throws if part.address == self._throw]
        return next(iter(chosen + throws), None)

    def open_parts(self) -> list[Part]:
        """Those whose boxes are in the form, innermost first, as they were when opened."""
        parts: list[Part] = []
        part = self.opened.find(self.at) if self.opened else None
        while part and (not parts or part.kind in (kinds.SECTION, kinds.TABLE)):
            parts.append(part)
            part = part.parent
        return parts

    def _take_boxes(self, form: Form) -> None:
        changes = [
            (part, box, typed)
            for part in self.open_parts()
            for box in part.boxes(self.language)
            if box_id(part, box) in form
            if (typed := _exactly(form, box_id(part, box))) != box.shown(part.document, part.path)
        ]
        if not (changes and self.opened):
            return
        self.game = Part(document := self.opened.document.copy())
        # Names go last, since the other boxes find their part by its old one.
        with keeping_hits(document, self.language):
            for part, box, typed in sorted(changes, key=lambda change: _renames(change[1])):
                self.typed[box_id(part, box)] = typed
                try:
                    box.write(document, part.path, one_line(typed))
                except ProezaError as error:
                    self.refusals[box_id(part, box)] = error

    def act(self, action: str) -> None:
        """Do what a button asks, such as `open sheet` or `add throw-0 step`."""
        verb, address, kind, variant = [*action.split(), "", "", "", ""][:4]
        part = self.game.find(address) if self.game else None
        if verb == "roll":
            self.seed = secrets.token_hex(8)
        elif verb == "undo" and self.undo:
            self._start(unpacked(self.undo), self.language)
            self.undo = ""
        elif verb == "remove" and part and part.parent:
            before = packed(self.text)
            with keeping_hits(part.document, self.language):
                part.remove()
            self.go(_place_around(part))
            self.undo = before
        elif self.refusals:
            return  # to leave would lose what the box holds
        elif verb == "open":
            self.go(address)
        elif verb == "show":
            self.go(address)
            self.go("rules")
        elif verb == "close" and part:
            self.go(_place_around(part))
        elif verb == "add" and part:
            for each in (each for each in part.kind.children if each.key == kind):
                with keeping_hits(part.document, self.language):
                    added = part.add(each, self.language, variant)
                self.go(added.address)
        elif verb in ("up", "down") and part and part.parent:
            self._move(part, part.parent, -1 if verb == "up" else 1)

    def keep(self, result: FileResult) -> None:
        """Add a trial roll to its throw's examples."""
        if self.refusals or (throw := self.throw) is None:
            return
        example = {
            "terms": result.terms.facts()["terms"],
            "dice": list(result.faces),
            "outcome": result.outcome,
            "total": result.total,
        }
        example = {key: value for key, value in example.items() if value not in (None, {})}
        examples = throw.document.get((*throw.path, "examples")) or []
        if example not in examples:
            throw.document.insert((*throw.path, "examples", len(examples)), example)
        self.go("rules")

    def go(self, at: str) -> None:
        """Take the boxes into the text, and open another place."""
        self._throw = self.throw.address if self.throw else self._throw
        self.at, self.undo = at, ""
        self._start(self.text, self.language)

    def _move(self, part: Part, parent: Part, places: int) -> None:
        siblings = parent.children(part.kind.key)
        # The last outcome takes what is left, and so stays last.
        movable = len(siblings) - (part.kind is kinds.OUTCOME and not siblings[-1].get("when"))
        if part.place < movable and 0 <= part.place + places < movable:
            with keeping_hits(part.document, self.language):
                part.document.move(part.path, places)
            self.go(siblings[part.place + places].address)


def _renames(box: TextBox) -> bool:
    return isinstance(box, KeyBox) or not box.key


def _place_around(part: Part) -> str:
    if part.parent and part.parent.kind in (kinds.SECTION, kinds.TABLE):
        return part.parent.address
    return "sheet" if part.kind in _ON_THE_SHEET else "rules"


def _exactly(form: Form, name: str) -> str:
    """A box's text with its spaces, which the page gets back while its owner is still typing."""
    value = form.getall(name, [""])[-1]
    return value if isinstance(value, str) else ""
