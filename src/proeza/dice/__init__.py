"""The dice language: notation, sources of faces, rolling and exact odds. It knows no game."""

from typing import TYPE_CHECKING

from proeza.dice.editions import EDITION, as_written_today
from proeza.dice.expression import (
    DEFAULT_BUDGET,
    SERVER_BUDGET,
    Expression,
    check_cost,
    check_drawn,
    odds,
    parse,
    parse_amount,
    roll,
    rolls,
)
from proeza.dice.limits import MOST_DICE
from proeza.dice.rolling import Group, Roll
from proeza.dice.sources import GivenDice, KeyedDice, SecureDice, SeededDice, Source, read_faces

if TYPE_CHECKING:
    from proeza.dice.distribution import Distribution
    from proeza.dice.formulas.sheet_values import with_values
else:
    # These bring in fractions, decimal and the formulas, which a plain roll does without.
    _LAZY = {"Distribution": "distribution", "with_values": "formulas.sheet_values"}

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from importlib import import_module

        return getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)


__all__ = [
    "DEFAULT_BUDGET",
    "EDITION",
    "MOST_DICE",
    "SERVER_BUDGET",
    "Distribution",
    "Expression",
    "GivenDice",
    "Group",
    "KeyedDice",
    "Roll",
    "SecureDice",
    "SeededDice",
    "Source",
    "as_written_today",
    "check_cost",
    "check_drawn",
    "odds",
    "parse",
    "parse_amount",
    "read_faces",
    "roll",
    "rolls",
    "with_values",
]
