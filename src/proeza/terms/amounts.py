"""How much a value changes by: a number, dice, or a ruling's margin or total."""

import re
from typing import Any

from proeza.dice import parse
from proeza.dice.tree import Chain
from proeza.terms.kinds import Kind, Notation, Whole
from proeza.text import Catalogue, ProezaError, fold, quoted, read_integer

_ = Catalogue(__name__)

_MEASURES = {"margin": "margin", "margem": "margin", "margen": "margin", "total": "total"}
_SIGNED = re.compile(r"\s*([-+−–]?)\s*(.*?)\s*", re.DOTALL)
_LONGEST = 300


class TotalDice(Notation, frozen=True):
    """Dice that give a total, and not the 1 or 0 of a comparison."""

    def read(self, raw: object) -> str:
        text = super().read(raw)
        if parse(text).is_comparison:
            message = _("{value} is a comparison, and this takes a total.", value=quoted(raw))
            raise ProezaError("invalid_notation", message)
        return text


class HowMuch(Kind, frozen=True):
    """A whole number, or a text: dice such as `-1d6`, or `margin` or `total` with their sign."""

    placeholder = "N|DICE"

    def read(self, raw: object) -> int | str:
        if not isinstance(raw, str) or len(raw) > _LONGEST or read_integer(raw) is not None:
            return Whole().read(raw)
        sign, rest = _SIGNED.fullmatch(raw).groups()  # type: ignore[union-attr]
        takes = sign not in ("", "+")
        if measure := _MEASURES.get(fold(rest)):
            return "-" * takes + measure
        if not re.search(r"d[0-9f%]", rest, re.IGNORECASE):
            return Whole().read(raw)
        # Here a minus can only take away, so `-1d20` is no disadvantage.
        taken = re.sub(r"(?i)^1?d20(?![\w!]|>>|<<)", "(1d20)", rest)
        text = TotalDice().read(f"-{taken}" if takes else rest)
        dice = parse(text)
        if takes and isinstance(dice.root, Chain) and any(s == "+" for s, _n in dice.root.steps):
            whole = f"-({dice.text.lstrip('-')})"
            message = _(
                "In {value}, the minus is only on the first part. To take it all, write {whole}.",
                value=quoted(raw),
                whole=whole,
            )
            raise ProezaError("invalid_notation", message, suggestions=(whole,))
        return text

    def schema(self) -> dict[str, Any]:
        return {"anyOf": [Whole().schema(), {"type": "string", "maxLength": _LONGEST}]}
