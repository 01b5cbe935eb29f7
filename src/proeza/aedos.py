"""AEDOS for programs: its throws and its house rules."""

from proeza.systems.aedos.check import Check
from proeza.systems.aedos.contest import Contest
from proeza.systems.aedos.destiny import Destiny
from proeza.systems.aedos.fortune import Luck, Possibility
from proeza.systems.aedos.quantity import Quantity
from proeza.systems.aedos.rules import Rules

__all__ = ["Check", "Contest", "Destiny", "Luck", "Possibility", "Quantity", "Rules"]
