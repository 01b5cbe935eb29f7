"""Formulas that are valid and cannot be what was meant, such as `7-9`, and what to offer."""

import re
from collections.abc import Iterator, Sequence

from proeza.dice.formulas import Formula
from proeza.dice.formulas.tree import Part, parts_of
from proeza.dice.tree import Chain, Comparison, FunctionCall
from proeza.gamefiles.bands import band, meant
from proeza.gamefiles.parsing.mistakes import GameFileError, KeyPath
from proeza.gamefiles.procedure import Procedure
from proeza.text import Catalogue, Message, joined, quoted

_ = Catalogue(__name__)

_AND, _OR = _.within("formula", "and"), _.within("formula", "or")
_JOINT = re.compile(r"(?i) (or|ou|o|and|e|y) ")
_COMPARED = re.compile(r"(?P<left>[^()]+?) ?(?P<sign>>=|<=|<>|=|<|>) ?(?P<number>-?\d+)")


def check_conditions(procedure: Procedure, subject: str, path: KeyPath) -> None:
    """Refuse the first slip in a throw. A campaign's own copy is never checked, and keeps them."""
    for place, formula, is_condition in _formulas(procedure, path):
        if slip := next(_slips(formula, subject, is_condition=is_condition), None):
            raise GameFileError(place, slip)


def _formulas(procedure: Procedure, path: KeyPath) -> Iterator[tuple[KeyPath, Formula, bool]]:
    for index, when in enumerate(procedure.whens):
        yield (*path, "outcomes", index, "when"), when, True
    for index, rule in enumerate(procedure.effects):
        if rule.when:
            yield (*path, "effects", index, "when"), rule.when, True
    for key, steps in (("steps", procedure.steps), ("closing", procedure.closing)):
        yield from (((*path, key, step.name, "formula"), step.formula, False) for step in steps)


def _slips(formula: Formula, subject: str, *, is_condition: bool) -> Iterator[Message]:
    text = formula.text.strip()
    # A lone 0 or 1, or `1 = 1`, is never or always on purpose.
    is_meant = formula.root in (0, 1) or isinstance(formula.root, Comparison)
    if is_condition and not (formula.mentions or is_meant):
        yield meant(_("{text} says nothing of the dice.", text=quoted(text)), band(text, subject))
    for part in parts_of(formula.root):
        match part:
            case Comparison(_left, _sign, Chain(int(low), (("-", int(high)),))) if 0 < low < high:
                why = _("{text} is a subtraction here.", text=quoted(f"{low}-{high}"))
                yield meant(why, band(text, subject))
            case FunctionCall("or" | "and", operands) if _has_lone_number(operands):
                why = _("A number by itself always holds, so each needs its own comparison.")
                yield meant(why, _each_compared(text))


def _has_lone_number(operands: Sequence[Part]) -> bool:
    """Beside no comparison, a 0 or a 1 may be meant as no or yes."""
    numbers = [each for each in operands if isinstance(getattr(each, "operand", each), int)]
    compares = any(isinstance(part, Comparison) for each in operands for part in parts_of(each))
    return any(compares or number not in (0, 1) for number in numbers)


def _each_compared(text: str) -> Message | None:
    """`total = 7 or total = 8` for `total = 7 or 8`."""
    first, *rest = _JOINT.split(text)
    if not any(re.fullmatch(r"-?\d+", piece) for piece in rest):
        return None
    pieces: list[Message | str] = [first]
    last = _COMPARED.fullmatch(first)
    for word, piece in zip(rest[::2], rest[1::2], strict=True):
        joint = _OR if word.lower() in ("or", "ou", "o") else _AND
        if not re.fullmatch(r"-?\d+", piece):
            pieces += joint, piece
            last = _COMPARED.fullmatch(piece)
        elif last is None:
            return None
        elif last["sign"] in (">=", ">") and joint is _AND:
            if int(piece) <= int(last["number"]):
                return None
            pieces += joint, f"{last['left']} <= {piece}"
        else:
            joint = {"=": _OR, "<>": _AND}.get(last["sign"], joint)
            pieces += joint, f"{last['left']} {last['sign']} {piece}"
    return joined(pieces, " ")
