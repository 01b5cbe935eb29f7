"""Ações e Testes, a Brazilian play-by-post forum's d10 system."""

from proeza.games.acoes.advice import HeatMap, Suggest, Team
from proeza.games.acoes.joint import Joint
from proeza.games.acoes.rounds import ROUNDS
from proeza.games.acoes.rules import Rules
from proeza.games.acoes.sheet import LAYOUT
from proeza.games.acoes.solo import Test
from proeza.rules.game import Game
from proeza.text import Catalogue, formula

_ = Catalogue(__name__)

GAME = Game(
    key="acoes",
    title=formula("Ações e Testes"),
    summary=_("Ações e Testes: a d10 against a final difficulty, alone or in a group."),
    rules=Rules,
    throws=(Test, Joint),
    layout=LAYOUT,
    advice=(Suggest, HeatMap, Team),
    rounds=ROUNDS,
    language="pt",
    sample=__name__,
)
