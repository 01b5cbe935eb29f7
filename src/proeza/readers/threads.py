"""The dice that a Forumotion board rolled, found in the pasted text of a thread.

Every pattern starts at a fixed word and looks a bounded way around it, so that time is linear.
"""

import re
from typing import Any

from msgspec import Struct

from proeza.kernel.cells import cleaned
from proeza.readers.quotes import Quotes
from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)

LONGEST_THREAD = 10_000_000
_LONGEST_LINE_NAME = 100


class ForumRoll(Struct, frozen=True):
    """One group of dice. `position` counts characters of the paste from 0, and `line` from 1.

    `faces` is empty when the numbers are missing or unclear, as when the board shows pictures.
    """

    who: str
    die: str
    faces: tuple[int, ...]
    position: int
    line: int
    quoted: bool = False

    @property
    def no_number(self) -> bool:
        return not self.faces

    def data(self) -> dict[str, Any]:
        """The roll as JSON, with a flag only where it is true."""
        flags = {"quoted": self.quoted, "no_number": self.no_number}
        roll = {"who": self.who, "die": self.die, "faces": list(self.faces)}
        return roll | {name: True for name, raised in flags.items() if raised}


class Receipt(Struct, frozen=True):
    """A receipt in one of Proeza's own posts. The rolls below it may answer its entry."""

    text: str
    entry: int
    position: int
    line: int
    quoted: bool = False


class Thread(Struct, frozen=True):
    """What a paste holds, each in the order posted."""

    rolls: tuple[ForumRoll, ...]
    receipts: tuple[Receipt, ...]


# One character for another, so that positions stay those of the paste.
_PLAIN = str.maketrans("\t\r\xa0\u2009\u202f\u200b\u200e\u200f\ufeff‐‑–—−", " " * 9 + "-" * 5)
_QUOTE = "['\"‘’“”´`]"
_STYLE = re.compile(
    r"\[/?(?:[biu]|color|size|font|center|left)(?:=[^\[\]\n]{0,50})?\]|\*\*"
    r"|\[img[^\[\]\n]{0,50}\][^\[\n]{0,500}\[/img\]",
    re.IGNORECASE,
)
_MARGIN = re.compile(r"^ {0,8}(?:> ?){1,10}", re.MULTILINE)
_LANDMARK = re.compile(
    r"(?=[oeh0-9l])\b(?:"
    r"(?P<block>o {1,9}membro|el {1,9}miembro)"
    r"|(?P<short>(?:efec?tuou|(?:ha {1,9})?efectu(?:ado|[oó])) {1,9}(?P<count>[0-9]{1,4}) {1,9}lan)"
    r"|(?P<receipt>(?<!-)(?P<entry>[0-9]{1,12})-(?-i:[a-z2-7]{16})(?![^\W_]))"
    r")",
    re.IGNORECASE,
)
_OPENING = re.compile(
    rf" {{0,9}}(?P<who>[^\n]{{1,120}}?)\s{{0,9}}"
    r"(?:(?:realizou|efec?tuou|fez) {1,9}a {1,9}(?:seguinte {1,9}a\S{2,6}o|a\S{2,6}o {1,9}seguinte)"
    r"|(?:ha {1,9})?(?:efectu|realiz)(?:ado|\S{1,2}) {1,9}la {1,9}"
    r"(?:acci\S{1,2}n {1,9}siguiente|siguiente {1,9}acci\S{1,2}n))"
    # The label, which admins change, runs to the first group or the end of the line.
    rf"[^\n]{{0,200}}?(?=\n|$|#[0-9]|{_QUOTE}[^\n]{{1,80}}{_QUOTE} {{0,9}}:)",
    re.IGNORECASE,
)
_BETWEEN = r"[\s\-_=]{0,400}+"
_GROUP = re.compile(
    rf"{_BETWEEN}(?P<start>)(?:#[0-9]{{1,3}}\s{{0,20}})?"
    rf"{_QUOTE}(?P<die>[^\n]{{1,80}}?){_QUOTE} {{0,20}}:"
)
_RESULT = re.compile(r"\s{0,600}+(?:#[0-9]{1,3} {0,9})?Resultados?(?:\(s\))? {0,9}:", re.IGNORECASE)
# A date or a post count after a picture must not pass for a face, so nothing else may follow.
_FACES = re.compile(
    r" {0,600}+(?P<faces>-?[0-9]{1,7}(?: {0,9}[,;] {0,9}(?:\n {0,9})?-?[0-9]{1,7}){0,999}+)"
    rf"\.? {{0,600}}+(?=\n|$|\[/?quote|---|#[0-9]|{_QUOTE}|O membro|El miembro)"
)
_SHORT = re.compile(
    r"\S{1,20} {1,9}de {1,9}(?:(?:um|uma|uno?) {1,9})?(?P<die>[^\n]{1,120}?) {0,9}:"
    r"(?:\s{0,9}-(?!-))?",
    re.IGNORECASE,
)
_SHORT_DIE = re.compile(r"dados? ?\((?P<inside>.*?)\.? ?\)|(?P<before>.*?) ?\(.*\)", re.IGNORECASE)
_REST_OF_LINE = re.compile(r"[^\n]{0,500}")

# A die's name, its faces, and where it starts.
_Group = tuple[str, tuple[int, ...], int]


def read_thread(paste: str) -> Thread:
    """The rolls, in both forms and both languages, and Proeza's receipts. Nothing is guessed."""
    if len(paste) > LONGEST_THREAD:
        message = _("A pasted thread holds at most {limit} characters.", limit=LONGEST_THREAD)
        raise ProezaError("too_large", message)
    marked = _blanked(_STYLE, paste.translate(_PLAIN))
    text = _blanked(_MARGIN, marked)
    quotes, lines = Quotes(marked), _Lines(text)
    rolls: list[ForumRoll] = []
    receipts: list[Receipt] = []
    end = 0
    for mark in _LANDMARK.finditer(text):
        if (at := mark.start()) < end:
            continue
        if receipt := mark["receipt"]:
            quoted = quotes.holds(at, "receipt", receipt)
            receipts.append(Receipt(receipt, int(mark["entry"]), at, lines.at(at), quoted))
        elif post := (_block(text, mark) if mark["block"] else _short(text, mark, end)):
            who, groups, end = post
            quoted = quotes.holds(at, "roll", (who, *(group[:2] for group in groups)))
            rolls.extend(
                ForumRoll(who, die, faces, start, lines.at(start), quoted)
                for die, faces, start in groups
            )
    return Thread(tuple(rolls), tuple(receipts))


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda match: " " * len(match[0]), text)


class _Lines:
    """Line numbers for positions that only move forward."""

    def __init__(self, text: str) -> None:
        self._text, self._position, self._line = text, 0, 1

    def at(self, position: int) -> int:
        self._line += self._text.count("\n", self._position, position)
        self._position = position
        return self._line


def _block(text: str, mark: re.Match[str]) -> tuple[str, list[_Group], int] | None:
    """`O membro 'NAME' realizou a seguinte ação: LABEL`, then groups such as `'D10' : 7, 3`."""
    if (opening := _OPENING.match(text, mark.end())) is None:
        return None
    # A line that only mentions a member must not swallow a real opening further along it.
    if re.search("(?i)(?:o membro|el miembro) ", opening["who"][1:]) and not re.match(
        _QUOTE, opening["who"]
    ):
        return None
    who = cleaned(re.sub(f"^{_QUOTE}(.*){_QUOTE}$", r"\1", opening["who"].strip()))
    groups: list[_Group] = []
    end = opening.end()
    while group := _GROUP.match(text, end):
        result = _RESULT.match(text, group.end())
        faces, end = _faces(text, (result or group).end())
        groups.append((cleaned(group["die"]), faces, group.start("start")))
    return who, groups or [("", (), mark.start())], end


def _short(text: str, mark: re.Match[str], floor: int) -> tuple[str, list[_Group], int] | None:
    """`NAME efetuou 3 lançamento(s) de dados (d6.) :- 3 , 5 , 5`."""
    if (rest := _SHORT.match(text, mark.end())) is None:
        return None
    before = text[max(floor, mark.start() - _LONGEST_LINE_NAME) : mark.start()]
    name = re.split(r"(?i)\n|\[/?quote[^\]]*\]|(?:escreveu|escribió|wrote) ?:", before)[-1].lstrip()
    named = _SHORT_DIE.fullmatch(rest["die"])
    die = (named["inside"] or named["before"] or "") if named else rest["die"]
    faces, end = _faces(text, rest.end())
    whole = faces if len(faces) == int(mark["count"]) else ()
    return cleaned(name), [(cleaned(die), whole, mark.start() - len(name))], end


def _faces(text: str, start: int) -> tuple[tuple[int, ...], int]:
    """The faces that stand at `start`, and where their group ends."""
    if match := _FACES.match(text, start):
        return tuple(map(int, re.split("[,;]", match["faces"]))), match.end()
    # Words for faces, or the commas between pictures, may stand before the next group.
    rest = _REST_OF_LINE.match(text, start)
    if rest and not _GROUP.match(text, start) and not _LANDMARK.search(rest[0]):
        return (), rest.end()
    return (), start
