"""AEDOS, a Spanish-language game of d6 throws."""

from proeza.games.aedos.advice import HeatMap, Suggest, Worth
from proeza.games.aedos.check import Check
from proeza.games.aedos.contest import Contest
from proeza.games.aedos.destiny import Destiny, DestinyKeeper
from proeza.games.aedos.errata import EDITION, ERRATA
from proeza.games.aedos.fortune import Luck, Possibility
from proeza.games.aedos.maps import describe_place, read_guard, read_places, write_guard
from proeza.games.aedos.quantity import Quantity
from proeza.games.aedos.rounds import ROUNDS
from proeza.games.aedos.rules import Rules
from proeza.games.aedos.sheet import LAYOUT
from proeza.rules.game import Game, MapFormat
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
    maps=MapFormat(read_places, Quantity, describe_place, Possibility, read_guard, write_guard),
    language="es",
    sample=__name__,
    edition=EDITION,
    errata=ERRATA,
)
