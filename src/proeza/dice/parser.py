"""The grammar of a roll, whose leaves are groups of dice.

text = [number "#"] comparison [label]
"""

import re
from itertools import accumulate

from proeza.dice.ambiguities import ambiguity_in, spelt_clearly
from proeza.dice.grammar import Grammar
from proeza.dice.labels import read_label
from proeza.dice.limits import MOST_CHARACTERS, MOST_NESTING, MOST_REPEATS, Bounds, bounds
from proeza.dice.modifiers import read_dice
from proeza.dice.scanner import Scanner
from proeza.dice.spelling import spelt
from proeza.dice.tree import Dice, Negation, Node
from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)

# The commonest text of all, with so few digits that it is within every limit.
_BARE_DICE = re.compile("([1-9][0-9]{0,3})d([1-9][0-9]{0,5})")
_REPEAT = " *([0-9]+)#"


def read(typed: str, *, or_number: bool = False) -> tuple[Node, int, str, str]:
    """The tree, the number of repeats, the canonical spelling and the label.

    With `or_number`, a plain number is as good as dice.
    """
    if bare := _BARE_DICE.fullmatch(typed):
        return Dice(int(bare[1]), int(bare[2])), 1, typed, ""
    scanner, root, repeats = up_to_label(typed)
    end = scanner.at
    label = read_label(scanner, root, repeats)
    scanner.at = end
    if or_number and _is_number(root):
        return root, repeats, _repeated(spelt(root), repeats), label
    _refuse_ambiguity(scanner, root, repeats)
    return root, repeats, canonical(scanner, root, repeats), label


def _refuse_ambiguity(scanner: Scanner, root: Node, repeats: int) -> None:
    """Refuse the roll that the scanner has just passed, if another may well have been meant."""
    start = scanner.text.find("#", 0, scanner.at) + 1
    found = ambiguity_in(root, scanner.text[start : scanner.at].strip())
    if found is None:
        return
    label = scanner.typed(scanner.at)
    error = scanner.refusal("ambiguous_notation", start, found.why)
    readings = filter(None, (found.likely, spelt_clearly(root)))
    error.suggestions = tuple(f"{_repeated(dice, repeats)} {label}" for dice in readings)
    raise error


def canonical(scanner: Scanner, root: Node, repeats: int) -> str:
    """The one spelling of the roll that the scanner has just passed."""
    text = _repeated(spelt_clearly(root), repeats)
    return text if _within_limits(text) else scanner.typed(0, scanner.at)


def _repeated(dice: str, repeats: int) -> str:
    return dice if repeats == 1 else f"{repeats}#{dice}"


def _is_number(root: Node) -> bool:
    return isinstance(root.operand if isinstance(root, Negation) else root, int)


def up_to_label(typed: str) -> tuple[Scanner, Node, int]:
    """A scanner that has passed the dice, their tree and the number of repeats."""
    scanner, repeats = opening(typed)
    return scanner, RollParser(scanner, repeats).expression(), repeats


def opening(typed: str) -> tuple[Scanner, int]:
    """A scanner that has passed the number of repeats, and that number."""
    if len(typed) > MOST_CHARACTERS:
        scanner = Scanner(" " * MOST_CHARACTERS)
        why = _("A roll can have at most {limit} characters.", limit=MOST_CHARACTERS)
        raise scanner.past_limit(MOST_CHARACTERS, why)
    scanner = Scanner(typed)
    return scanner, _repeats(scanner)


def _within_limits(text: str) -> bool:
    """The canonical spelling can be longer than what was typed, yet it must be readable again."""
    depths = accumulate((sign == "(") - (sign == ")") for sign in text)
    return len(text) <= MOST_CHARACTERS and max(depths) <= MOST_NESTING


def _repeats(scanner: Scanner) -> int:
    match = scanner.take(_REPEAT) if "#" in scanner.text else None
    if match is None:
        return 1
    if not 1 <= int(match[1]) <= MOST_REPEATS:
        why = _("A roll can be repeated from 1 to {limit} times.", limit=MOST_REPEATS)
        raise scanner.past_limit(match.start(1), why)
    if again := scanner.peek(_REPEAT):
        why = _("A repeat cannot hold another. Write a single one, as in 6#1d6.")
        raise scanner.invalid(again.end() - 1, why)
    return int(match[1])


class RollParser(Grammar[Dice]):
    def __init__(self, scanner: Scanner, repeats: int) -> None:
        super().__init__(scanner)
        self._repeats = repeats

    def _leaf(self, at: int) -> Node | None:
        if dice := read_dice(self._scanner):
            self._count(at, dice, self._repeats)
        return dice

    def _bounds(self, node: Node) -> Bounds:
        return bounds(node)

    def _x_for_times(self) -> str | None:
        scanner = self._scanner
        if not scanner.next_is("x"):
            return None
        if repeat := scanner.peek(r" *(x) *(?:[0-9]*d[0-9%f]|\()"):
            hint = _("Write # to repeat, as in 6#4d6, or * to multiply, as in 6*4d6.")
            times = scanner.text[: scanner.at].strip()
            meant = f"{times}#{scanner.typed(repeat.end(1))}" if times.isdecimal() else None
            raise scanner.ambiguous(*repeat.span(1), hint, meant)
        return "*" if scanner.take(" *x(?= *[0-9])") else None

    def _missing_operand(self, at: int) -> ProezaError:
        hints = [_("Dice or a number are needed, as in 2d6+1 # damage.")]
        if self._drawn and self._scanner.peek(r"[^\W\d]{3}"):
            hints.append(_("A name can be added only in a campaign, from a character's sheet."))
        return self._scanner.unexpected(*hints, meant=self._without_opening_words(at))

    def _without_opening_words(self, at: int) -> str | None:
        from proeza.dice.phrases import with_dice_first

        opens = not self._scanner.text[:at].strip()
        return with_dice_first(self._scanner.typed(0)) if opens else None
