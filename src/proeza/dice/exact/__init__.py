"""Exact odds. A tree becomes a plan, which knows its cost before any of the work is done."""

from proeza.dice.exact.arithmetic import plan

__all__ = ["plan"]
