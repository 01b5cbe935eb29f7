"""Ações e Testes for programs: its throws and its house rules."""

from proeza.systems.acoes.joint import Joint
from proeza.systems.acoes.members import Member
from proeza.systems.acoes.rules import Rules
from proeza.systems.acoes.solo import Test

__all__ = ["Joint", "Member", "Rules", "Test"]
