"""Telling a label from a part of the roll that was written where it would not count."""

import re

from proeza.dice.scanner import Scanner
from proeza.dice.tree import Node
from proeza.text import Catalogue, Message, quoted

_ = Catalogue(__name__)

_DICE = r"(?<![^\W\d])\d*d(?:\d+|%|f(?![^\W\d]))|\d+ *d +\d+"
# What could pass for prose, but right after the dice reads as their next modifier or number.
_CONTINUES_THE_ROLL = r"(?:[kd][hl]?|r[or]?|d[%f])(?![\w'’])|!+|[\W_]*[\d¹²³¼-¾⁰-₉⅐-⅞]+"
_SIGNED_NUMBER = r"[-—―][ (]*\d+"
_LONGEST_SHOWN = 40
_HOW_TO_WRITE = _("Write the whole roll first, as in 4d6kh3 or 1d20+2 # attack.")


def read_label(scanner: Scanner, root: Node, repeats: int) -> str:
    """All that is left once the expression `root` has ended."""
    end, start = scanner.at, scanner.skip_spaces()
    if start == len(scanner.text):
        return ""
    if scanner.peek(r"\)"):
        raise scanner.invalid(start, _("This bracket was never opened."))
    if start == end or scanner.peek(","):
        _stretch, meant = _stray_mechanics(scanner, root, repeats, end)
        # Only a word can be a label that lacks its space. Anything else was meant to count.
        if meant is None and (word := scanner.peek(r"[, ]*(?=#|[^\W\d]{4,}(?![\w!]))")):
            meant = scanner.replacing(end, word.end(), " ")
        examples = [] if meant else [_HOW_TO_WRITE]
        raise scanner.unexpected(*examples, meant=meant)
    if scanner.take("#"):
        times = scanner.text[:end].strip()
        if times.isdecimal() and scanner.peek(rf".*?(?:{_DICE})|\W*\d"):
            hint = _("To repeat a roll, leave out the spaces: {example}.", example=f"{times}#4d6")
            raise scanner.ambiguous(start, -1, hint, meant=f"{times}#{scanner.typed(scanner.at)}")
        return scanner.typed(scanner.at)
    stretch, meant = _stray_mechanics(scanner, root, repeats, end)
    if stretch is None:
        return scanner.typed(start)
    why = _(
        "{text} looks like part of the roll, but where it stands it would not count.",
        text=quoted(scanner.typed(*stretch)),
    )
    hints = [] if meant else [_HOW_TO_WRITE]
    hints += _as_a_label(scanner.typed(0, end), scanner.typed(start))
    raise scanner.refusal("ambiguous_notation", stretch[0], why, *hints, meant=meant)


def _stray_mechanics(
    scanner: Scanner, root: Node, repeats: int, end: int
) -> tuple[tuple[int, int] | None, str | None]:
    """Where the text after the dice is no prose, and the whole text with that in its place."""
    # A roll with no label does without these.
    from proeza.dice.phrases import find_phrase
    from proeza.dice.prose import not_prose

    start = scanner.at
    unmarked = scanner.text[start:].partition("#")[0].rstrip()
    phrase = find_phrase(unmarked, root, scanner.text[:end].strip())
    code = re.match(_CONTINUES_THE_ROLL, unmarked) or re.search(_SIGNED_NUMBER, unmarked)
    span = phrase[:2] if phrase else code.span() if code else not_prose(unmarked)
    stretch = (start + span[0], start + span[1]) if span else None
    if phrase is None or not phrase.dice:
        return stretch, None
    # Whatever stands before the phrase must be a label, or the offer would drop a part of the roll.
    lead = unmarked[: phrase.start]
    if lead and (start == end or re.match(_CONTINUES_THE_ROLL, lead) or not_prose(lead)):
        return stretch, None
    rest = scanner.typed(start + phrase.end)
    if re.match(r"\w", unmarked[phrase.end :]):  # the phrase ends inside a word
        return stretch, None
    rest = f"{scanner.typed(start, start + phrase.start)} {rest}"
    rest = re.sub(r"^[ ,;:.)\]]+|[ ,;:]+$|\( *\)|\[ *\]", "", rest)
    return stretch, f"{repeats}#" * (repeats > 1) + f"{phrase.dice} {rest}"


def _as_a_label(dice: str, label: str) -> list[Message]:
    if dice.isdecimal():
        return []  # a number with a label rolls nothing
    if len(label) > _LONGEST_SHOWN:
        label = label[:_LONGEST_SHOWN] + "…"
    return [_("If it is only a label, write “{text}”.", text=f"{dice} # {label}")]
