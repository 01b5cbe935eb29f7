"""What rolls and odds share: arithmetic, and groups such as `(n)d10` whose numbers come first."""

from collections.abc import Iterable
from typing import Generic

from msgspec.structs import replace

from proeza.dice.grammar import Grammar
from proeza.dice.limits import LARGEST_VALUE, MOST_DICE, MOST_SIDES
from proeza.dice.modifiers import read_dice, why_endless
from proeza.dice.scanner import Scanner
from proeza.dice.tree import FATE, OPERATIONS, Dice, Leaf, Tree
from proeza.text import Catalogue, ProezaError, quoted

_ = Catalogue(__name__)

_AFTER_A_COUNT = "d[0-9%f(]"
DIVISIONS = ("/", "floor", "ceil", "mod")


class GroupReader(Generic[Leaf]):
    """Reads one group, and keeps what its brackets hold."""

    def __init__(self, scanner: Scanner, grammar: Grammar[Leaf]) -> None:
        self._scanner = scanner
        self._grammar = grammar
        self.start = scanner.at
        self.numbers: dict[str, Tree[Leaf]] = {}

    def read(self) -> Dice | None:
        """The group at the cursor, with stand-ins for `numbers`.

        A bracket that turns out not to be a number of dice is left as the `count` of no group.
        """
        if self.take("count") and not self._scanner.peek(_AFTER_A_COUNT):
            return None
        return read_dice(self._scanner, self)

    def take(self, slot: str) -> bool:
        opened = self._scanner.take(r"\(")
        if opened:
            self.numbers[slot] = self._grammar.bracketed(opened.start(), deep=slot != "count")
        return bool(opened)


def filled(dice: Dice, slots: Iterable[str], numbers: Iterable[int]) -> Dice:
    """`dice` with each number in its slot, or a refusal if they could not be rolled."""
    for slot, number in zip(slots, numbers, strict=True):
        dice = _with_number(dice, slot, number)
    if endless := why_endless(dice):
        raise ProezaError("invalid_value", endless)
    check_dice(dice.most_drawn)
    return dice


def check_dice(drawn: int) -> None:
    """Refuse a throw that comes to `drawn` dice, if that is too many."""
    if drawn > MOST_DICE:
        why = _("A throw can draw at most {limit} dice, counting rerolls.", limit=MOST_DICE)
        raise ProezaError("limit_exceeded", why)


def _with_number(dice: Dice, slot: str, number: int) -> Dice:
    face = number if dice.sides == FATE else max(number, 0)
    if slot == "count":
        return replace(dice, count=max(number, 0))
    if slot == "sides":
        return replace(dice, sides=_sides(number))
    if slot == "target" and dice.target:
        return replace(dice, target=replace(dice.target, number=face))
    if slot == "reroll" and dice.reroll:
        when = replace(dice.reroll.when, number=face)
        return replace(dice, reroll=replace(dice.reroll, when=when))
    assert dice.selection is not None
    field = "number" if slot == dice.selection.kind else "skipped"
    return replace(dice, selection=replace(dice.selection, **{field: max(number, 0)}))


def _sides(number: int) -> int:
    if number < 1:
        raise ProezaError("invalid_value", _("A die needs at least one side, as in 1d6."))
    if number > MOST_SIDES:
        why = _("A die can have at most {limit} sides.", limit=MOST_SIDES)
        raise ProezaError("limit_exceeded", why)
    return number


def operate(operation: str, left: int, right: int) -> int:
    if right == 0 and operation in DIVISIONS:
        raise ProezaError("invalid_value", _("This divides by zero."))
    return within_limit(OPERATIONS[operation](left, right))


def within_limit(value: int) -> int:
    if abs(value) > LARGEST_VALUE:
        why = _("A value passes the limit of ±{limit}.", limit=LARGEST_VALUE)
        raise ProezaError("limit_exceeded", why)
    return value


def in_formula(error: ProezaError, name: str) -> ProezaError:
    """`error`, with the step's name or the condition's text. No value is told: it may be hidden."""
    return error.at(_("In {formula}", formula=quoted(name)))
