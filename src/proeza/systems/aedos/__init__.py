"""AEDOS, a Spanish-language game of d6 throws."""

from proeza.kernel.game import Game, Maps
from proeza.systems.aedos.advice import HeatMap, Suggest, Worth
from proeza.systems.aedos.bookkeeping import DestinyKeeper
from proeza.systems.aedos.check import Check
from proeza.systems.aedos.contest import Contest
from proeza.systems.aedos.destiny import Destiny
from proeza.systems.aedos.fortune import Luck, Possibility
from proeza.systems.aedos.maps import describe_place, read_places
from proeza.systems.aedos.quantity import Quantity
from proeza.systems.aedos.rounds import ROUNDS
from proeza.systems.aedos.rules import Rules
from proeza.systems.aedos.sheet import LAYOUT
from proeza.text import Catalogue, formula

_ = Catalogue(__name__)

GAME = Game(
    key="aedos",
    title=formula("AEDOS"),
    summary=_("AEDOS: d6 throws for checks, contests, luck, quantities and destiny."),
    rules=Rules,
    throws=(Check, Contest, Possibility, Luck, Quantity, Destiny),
    bookkeeper=DestinyKeeper(),
    layout=LAYOUT,
    advice=(Suggest, HeatMap, Worth),
    rounds=ROUNDS,
    maps=Maps(read_places, Quantity, describe_place),
    sample=__name__,
)
