"""A sheet as it pastes from a forum profile: labels and values, between bars, tabs or lines."""

import re
from collections import deque
from collections.abc import Iterable
from functools import cache
from typing import Generic, NamedTuple

from proeza.sheets.edits import NAME, NPC, Editor, sheet_columns, text_field
from proeza.sheets.lists import fits, items, split_item, split_written
from proeza.sheets.own_names import OwnNames
from proeza.sheets.pieces import Piece, pieces_of, plain_lines
from proeza.sheets.rows import Imported
from proeza.sheets.sheet import Layout, R, Section, Sheet
from proeza.sheets.whose import kind_named
from proeza.sheets.written import (
    DOTS,
    LONGEST_PASSAGE,
    heads_a_list,
    heads_a_secret,
    heads_a_story,
    heads_belongings,
    is_text_heading,
    read_passage,
)
from proeza.tabular.cells import says_blank
from proeza.tabular.columns import Headings, blanks_notice
from proeza.text import Catalogue, Message, ProezaError, check_spelling, fold, joined, quoted

_ = Catalogue(__name__)

LONGEST_PASTE = 50_000
_MOST_QUOTED = 10
_LONGEST_LINE = 500
_WORDS_OF_PROSE = 6
# A year, or a number after a word such as “em”, ends a sentence and is no value.
_PROSE = re.compile(r"(?i)\d{4}|\b(?:em|en|in|de|aos|a|los|of|at) \d")

_CAPTIONS = ("classe", "clase", "class", "valor", "value", "bonus", "redutor", "atributo")
# A number, or a class such as B or SS+.
_VALUE = re.compile(r"[-+−–]? ?\d[\d.,/ ]*|[A-Za-z]{1,2}[-+]?")
_AND = re.compile(r"(?i),? (?:e|y|and|&) | ?[,/] ?")
_NUMBER = re.compile(r"[-+−–]?\d+")
# The end of each pair in `AGI 3 FOR 2` or `PV: 12/12, PM: 4`.
_AFTER_A_PAIR = re.compile(r"(?<=[\d)%●○•◦□■])[,;]? (?:[-–·•/] )?(?=[^\W\d])")


class _Field(NamedTuple):
    line: int
    heading: str
    text: str


def paste_sheet(
    text: str,
    existing: Iterable[Sheet],
    layout: Layout[R],
    rules: R,
    *,
    name: str = "",
    confirm: bool = False,
) -> Imported:
    """The one sheet in `text`, merged as by `import_sheets`. `name` overrides the pasted name."""
    if len(text) > LONGEST_PASTE:
        message = _("A pasted sheet holds at most {limit} characters.", limit=LONGEST_PASTE)
        raise ProezaError("too_large", message)
    old = {fold(sheet.name): sheet for sheet in existing}
    own = OwnNames(layout, rules, old.values())
    reader = _Reader(text, layout, rules, own)
    fields = reader.read()
    if not (fields.keys() - {NAME.key} or reader.mixed):
        message = _("No part of a sheet was found. Write each as in “Label: value”, one to a line.")
        raise ProezaError("invalid_file", message)
    pasted_name = fields.pop(NAME.key, _Field(0, "", "")).text
    if not (name := name or pasted_name):
        message = _("The sheet has no name. Add a line such as “Name: Ana”.")
        raise ProezaError("missing_term", message, "name")

    editor = Editor(layout, rules, confirm)
    sheet = before = old.get(fold(name)) or editor.blank(name)
    unsorted = _sort_by_sign(reader.mixed, fields, before, layout)
    texts = editor.with_scores_read({key: field.text for key, field in fields.items()})
    for key, field in sorted(fields.items(), key=lambda item: "/" in item[0]):
        try:
            sheet = editor.put(sheet, own.key_on(before, key), texts[key]) if field.text else sheet
        except ProezaError as error:
            raise error.at(_place(field.line, field.heading)) from None
    return Imported([sheet], [*unsorted, *reader.notices(), *_blanks(text)])


def _sort_by_sign(
    mixed: Iterable[tuple[list[str], _Field]],
    fields: dict[str, _Field],
    was: Sheet,
    layout: Layout[R],
) -> list[Message]:
    """Adds to `fields` the items under a heading of several lists, and asks about any with no sign.

    Of two lists with the same sign, an item goes to the one that has it already, or else the first.
    """
    unsigned = []
    for keys, field in mixed:
        for item in items(field.text):
            name, value = split_item(item) or ("", "")
            sign = "+" if value[:1] == "+" else "-" if re.match(r"[-−–]\d", value) else None
            lists = [one.key for one in layout.sections if one.key in keys and one.sign == sign]
            if not lists:
                unsigned.append(item)
                continue
            has_it = (key for key in lists if fold(name) in map(fold, was.sections.get(key, {})))
            key = next(has_it, lists[0])
            listed = fields.get(key, field._replace(text=""))
            fields[key] = listed._replace(text=f"{listed.text}\n{item}")
    if not unsigned:
        return []
    message = _(
        "Do these help or hinder, and by how much? {texts}. They were left out: write each as in "
        "“Name +2” or “Name -2”, and paste the sheet again.",
        texts=_some_of(unsigned),
    )
    return [message]


def _said_alone(key: str | None, piece: Piece) -> str:
    """`PNJ` needs no value after it, though `PNJ:` is a blank."""
    return piece.text if key == NPC.key and kind_named(piece.text) else ""


def _some_of(texts: list[str]) -> Message:
    return joined([*map(quoted, texts[:_MOST_QUOTED]), *"…"[: len(texts[_MOST_QUOTED:])]])


def _place(line: int, text: str) -> Message:
    return _("Line {line}, {label}", line=line, label=quoted(text))


def _blanks(text: str) -> list[Message]:
    return blanks_notice(
        (_("Line {line}", line=number), piece)
        for number, line in enumerate(plain_lines(text), 1)
        for piece in re.split(r"[|\t:=]", line)
        if says_blank(piece)
    )


class _Reader(Generic[R]):
    def __init__(self, text: str, layout: Layout[R], rules: R, own: OwnNames[R]) -> None:
        self._pieces = deque(pieces_of(text))
        self._layout, self._rules = layout, rules
        self._headings = Headings(sheet_columns(layout))
        self._own = own
        self._lists = {section.key for section in layout.sections if not section.names}
        titles = (one for section in layout.sections if section.names for one in section.spellings)
        self._captions = {*_CAPTIONS, *map(fold, titles)}
        self._unread: list[str] = []
        #: Whether the last heading was one of secrets.
        self._in_secret = False
        self._halves = cache(self._split_label)
        #: What stands under a heading that names several lists, with their keys.
        self.mixed: list[tuple[list[str], _Field]] = []

    def read(self) -> dict[str, _Field]:
        fields: dict[str, _Field] = {}
        while self._pieces:
            piece = self._pieces.popleft()
            if self._is_caption(piece.text) or self._left_as_secret(piece):
                continue
            if pairs := self._pairs(piece.text):
                self._pieces.extendleft(Piece(piece.line, text) for text in reversed(pairs))
                continue
            label, inline = self._halves(piece.text)
            if keys := self._several_lists(label):
                self.mixed.append(
                    (
                        keys,
                        _Field(
                            piece.line,
                            label,
                            self._list(inline, piece.line, self._layout.section(keys[0])),
                        ),
                    )
                )
                continue
            key = self._headings.key(label)
            if key is None and not self._own.is_value(inline or self._next_text()):
                key = text_field(label, self._layout)
            section = self._section(key)
            if section and section.text:
                text = self._passage(label, inline, piece.line)
            elif section and key in self._lists:
                text = self._list(inline, piece.line, section)
            else:
                text = inline or self._value(key, piece) or _said_alone(key, piece)
            if section and section.scores:
                text = self._with_modifier(text, piece.line)
            if key is None and (key := self._unknown(piece, label, text)) is None:
                continue
            is_another_list = key in self._lists and key in fields and fields[key].heading != label
            if key in fields and section and (section.text or is_another_list):
                text = f"{fields[key].text}\n{text}"
            elif key in fields:
                message = _(
                    "This is also in line {line}. Paste one sheet at a time.", line=fields[key].line
                )
                raise ProezaError("invalid_file", message).at(_place(piece.line, label))
            fields[key] = _Field(piece.line, label, text)
        return fields

    def notices(self) -> list[Message]:
        if not self._unread:
            return self._own.notices()
        sentences = [_("Not part of a sheet, and left out: {texts}.", texts=_some_of(self._unread))]
        hints = (self._headings.hint(self._halves(one)[0]) for one in self._unread[:_MOST_QUOTED])
        return [*self._own.notices(), joined(sentences + next(filter(None, hints), []), " ")]

    def _starts_secret(self, text: str) -> bool:
        return heads_a_secret(self._halves(text)[0]) and not (
            self._is_heading(text) or self._is_pair(text)
        )

    def _left_as_secret(self, piece: Piece) -> bool:
        """Leaves out a secret, and all under a heading of them down to the game's next value."""
        label, value = self._halves(piece.text)
        if self._starts_secret(piece.text):
            self._in_secret |= not value
        elif not self._in_secret:
            return False
        elif (section := self._section(self._headings.key(label))) and not section.text:
            self._in_secret = False
            return False
        self._unread.append(piece.text)
        return True

    def _is_caption(self, text: str) -> bool:
        return fold(text).rstrip(":") in self._captions and not self._headings.key(text)

    def _section(self, key: str | None) -> Section[R] | None:
        own = (key or "").partition("/")[0]
        return next((section for section in self._layout.sections if section.key == own), None)

    def _next_text(self) -> str:
        return self._pieces[0].text if self._pieces else ""

    def _pairs(self, line: str) -> list[str]:
        """Each name and value of a line that has several, or none.

        That is `AGI 3 FOR 2`, `Conhecimentos: Ciência 1, Direito 2` or `Bom (+3): Luta, Vigor`.
        """
        label, inline = self._halves(line)
        if len(line) > _LONGEST_LINE or self._headings.key(label) in self._lists:
            return []
        texts = _AFTER_A_PAIR.split(line)
        if len(texts) > 1 and all(map(self._is_pair, texts)):
            return texts
        if ":" not in line or self._headings.key(label) or text_field(label, self._layout):
            return []
        listed = items(inline)
        if listed and not label[0].isdecimal() and self._own.is_value(label):
            return [f"{name}: {label}" for name in listed]
        return listed if listed and all(map(self._is_pair, listed)) else []

    def _is_pair(self, text: str) -> bool:
        """Whether it is a number of the sheet's, by its name and its value."""
        label, value = self._halves(text)
        if not value or ":" in value:
            return False
        if section := self._section(self._headings.key(label)):
            return bool(section.names) and not section.text
        return self._own.is_value(value) and self._own.fits(label) and not _PROSE.search(text)

    def _passage(self, heading: str, inline: str, line: int) -> str:
        """A text: what stands beside its heading, and for a long one the lines below it too."""
        is_long = heads_a_list(heading) or heads_a_story(heading)
        is_short = not is_long and (inline or is_text_heading(heading))
        if self._pieces and self._pieces[0].line == line:  # the next cell of a table
            is_its = not (inline or self._is_heading(self._next_text()))
            return self._pieces.popleft().text if is_its else inline
        lines, length = [inline] if inline else [], len(inline)
        while self._pieces and not (is_short and lines) and not self._ends_passage(heading, lines):
            lines.append(self._pieces.popleft().text)
            if (length := length + len(lines[-1])) > LONGEST_PASSAGE:
                read_passage("".join(lines), None)  # which refuses it
        return "\n".join(lines)

    def _ends_passage(self, heading: str, so_far: list[str]) -> bool:
        """Whether the next piece starts another part of the sheet."""
        piece, following = self._pieces[0], self._pieces[1].text if len(self._pieces) > 1 else ""
        name, value = self._halves(piece.text)
        is_bulleted, is_prose = piece.text[0] in "-–", len(piece.text.split()) >= _WORDS_OF_PROSE
        if self._starts_secret(piece.text):
            return True
        if is_bulleted and not (value and self._is_heading(piece.text)):
            return False
        has_value = value or _VALUE.fullmatch(following) or self._own.is_value(following)
        section = self._section(self._headings.key(name))
        # A power may be called Força.
        if self._is_heading(piece.text):
            return bool(has_value or not section or not section.names or section.text)
        lists_things = heads_belongings(heading) and not piece.after_gap
        is_numbers = not lists_things and (self._pairs(piece.text) or self._is_pair(piece.text))
        if is_numbers or text_field(name, self._layout):
            return True
        if (
            ":" in piece.text
            and not heads_a_list(heading)
            and len(name.split()) < _WORDS_OF_PROSE - 2
        ):
            return True
        if not value and self._own.is_value(following):
            return True
        return bool(so_far) and piece.after_gap and not is_prose

    def _with_modifier(self, score: str, line: int) -> str:
        """A score with the modifier in the next cell. Any further cells are saves and the like."""
        numbers = []
        while (
            self._pieces and self._pieces[0].line == line and _NUMBER.fullmatch(self._next_text())
        ):
            numbers.append(self._pieces.popleft().text)
        signed = [each for each in (score, *numbers) if re.fullmatch(r"[-+−–]\d+|0", each)]
        return signed[0] if numbers and signed else score

    def _split_label(self, text: str) -> tuple[str, str]:
        """The label and the value in `Força: D` or `Força D`, or else the text and nothing."""
        if match := re.match("([^:=]+)[:=](.*)", text):
            return match[1].strip(), match[2].strip()
        if (joined_up := re.fullmatch(r"([^\W\d]{1,3})(\d{1,2})", text)) and self._headings.key(
            joined_up[1]
        ):
            return joined_up[1], joined_up[2]
        first, _space, rest = text.partition(" ")
        if self._headings.key(first) in self._lists and rest and all(map(split_item, items(rest))):
            return first, rest  # `Perícias Furtividade +6`
        label, _space, last = text.rpartition(" ")
        if label and not self._headings.key(text) and _VALUE.fullmatch(last):
            known = self._headings.key(label) or _NUMBER.fullmatch(last)
            # In `Força 16 +3`, the value starts at the score.
            scored = label[-1].isdecimal() and self._headings.key(label.rstrip("0123456789 "))
            if known and not scored:
                return label.rstrip(" -–"), last
        for section in self._layout.sections if not self._headings.key(text) else ():
            written = None if section.text else split_written(text, section, self._rules)
            if written and (
                section.takes_columns or self._section(self._headings.key(written[0])) is section
            ):
                return written
        return text, ""

    def _is_heading(self, text: str) -> bool:
        label = self._halves(text)[0]
        return self._is_caption(text) or bool(
            self._headings.key(label) or self._several_lists(label)
        )

    def _several_lists(self, label: str) -> list[str]:
        """The keys of the lists in a heading such as `Desvantagens, Perícias e Equipamentos`."""
        names = _AND.split(label, len(self._lists))
        keys = [self._headings.key(name) or "" for name in names] if len(names) > 1 else []
        return keys if self._lists.issuperset(keys) else []

    def _value(self, key: str | None, label: Piece) -> str:
        """Takes the next piece if it is the label's value. A blank value leaves no piece."""
        if not self._pieces or (_VALUE.fullmatch(label.text) and key is None):
            return ""
        following = self._pieces[0]
        if self._is_heading(following.text) or ":" in following.text:
            return ""
        words = key is not None and ("/" not in key or following.line == label.line)
        labels_next = len(self._pieces) > 1 and _VALUE.fullmatch(self._pieces[1].text)
        is_value = _VALUE.fullmatch(following.text) or self._own.is_value(following.text)
        if is_value or re.fullmatch(DOTS, following.text) or (words and not labels_next):
            return self._pieces.popleft().text
        return ""

    def _list(self, inline: str, line: int, section: Section[R]) -> str:
        """The items after a list's heading: on its line, or down to a blank line or a label."""
        found = [inline] if inline else []
        while self._pieces:
            piece = self._pieces[0]
            carries_on = bool(found) and (piece.line == line or found[-1].endswith((",", ";")))
            if self._is_caption(piece.text) and fold(piece.text) in _CAPTIONS:
                self._pieces.popleft()
                continue
            whole = all(
                split_item(item) or split_written(item, section, self._rules)
                for item in items(piece.text)
            )
            after = self._pieces[1].text if len(self._pieces) > 1 else ""
            has_value = whole or _NUMBER.fullmatch(after) or fits(after, section, self._rules)
            is_title = (
                section.takes_columns and found and piece.line != line and piece.text.isalpha()
            )
            if not has_value and (
                is_title or text_field(self._halves(piece.text)[0], self._layout)
            ):
                break
            # `Esquiva +2` is a skill here, though `Esquiva: 2` is the attribute.
            signed = whole and re.search(r"\+\d|\s[-−–]\d", piece.text) and ":" not in piece.text
            if self._is_heading(piece.text) and not signed:
                break
            if not (carries_on or signed) and (inline or (found and piece.after_gap)):
                break
            found.append(self._pieces.popleft().text)
            if has_value and not whole:
                found[-1] += f": {self._pieces.popleft().text}"
        return "\n".join(found)

    def _unknown(self, piece: Piece, label: str, text: str) -> str | None:
        # Labels in one row and values in the next would pair up wrongly, and leave values over.
        if _VALUE.fullmatch(piece.text):
            message = _("This value has no label before it. Put each value right after its label.")
            raise ProezaError("invalid_file", message).at(_place(piece.line, piece.text))
        try:
            check_spelling(label)
        except ProezaError as error:
            raise error.at(_("Line {line}", line=piece.line)) from None
        if text and (key := self._own.adopt(label, [text])):
            return key
        self._unread.append(f"{label}: {text}" if text else label)
        return None
