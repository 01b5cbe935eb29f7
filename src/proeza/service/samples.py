"""A sample campaign of each game, played from the script in that game's package."""

import tomllib
from importlib.resources import files
from typing import Any

from proeza.campaign.commands import COMMANDS, Deed
from proeza.campaign.orders import Order
from proeza.campaign.roster import ImportSheets
from proeza.campaign.table import ImportMap
from proeza.readers.tables import read_rows
from proeza.service.campaign import Campaign
from proeza.service.referee import Referee
from proeza.text import ProezaError


def add_samples(referee: Referee) -> list[Campaign]:
    """The samples that were not there yet. Each ends with a call that waits for a player."""
    added = []
    for game in referee.games.values():
        if not game.sample:
            continue
        script = tomllib.loads(files(game.sample).joinpath("sample.toml").read_text("utf-8"))
        try:
            campaign = referee.create(script["name"], game.key)
        except ProezaError as error:
            if error.code != "already_exists":
                raise
        else:
            campaign.run(*map(_deed, script["steps"]))
            added.append(campaign)
    return added


def _deed(step: dict[str, Any]) -> Deed:
    if "sheets" in step:
        return ImportSheets(read_rows(step["sheets"].encode(), None))
    if "places" in step:
        return ImportMap(step["map"], read_rows(step["places"].encode(), None))
    if "throw" in step:
        return Order(step.pop("throw"), step)
    return COMMANDS[step.pop("do")].read(step)
