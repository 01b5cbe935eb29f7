"""A sample campaign of each game, played from the script in that game's package."""

import tomllib
from importlib.resources import files
from typing import Any

from proeza.campaign.calls.throw import MakeThrow
from proeza.campaign.characters.imports import ImportSheets
from proeza.campaign.commands import COMMANDS
from proeza.campaign.context import AnyCommand
from proeza.campaign.maps.editing import ImportMap
from proeza.readers.tables import read_rows
from proeza.rules.game import Game
from proeza.service.campaign import Campaign
from proeza.service.referee import Referee
from proeza.text import ProezaError


def add_samples(referee: Referee) -> list[Campaign]:
    """The samples that were not there yet. Each ends with a call that waits for a player."""
    known = {campaign.id for campaign in referee.campaigns()}
    samples = (sample_of(referee, game) for game in referee.games.values() if game.sample)
    return [campaign for campaign in samples if campaign.id not in known]


def sample_of(referee: Referee, game: Game) -> Campaign:
    """The game's sample campaign, which is played now if it is not there yet."""
    script = tomllib.loads(files(game.sample or "").joinpath("sample.toml").read_text("utf-8"))
    try:
        campaign = referee.create(script["name"], game.key)
    except ProezaError as error:
        if error.code != "already_exists":
            raise
        return referee.campaign(script["name"])
    campaign.run(*map(_command, script["steps"]))
    return campaign


def _command(step: dict[str, Any]) -> AnyCommand:
    if "sheets" in step:
        return ImportSheets(read_rows(step["sheets"].encode(), None))
    if "places" in step:
        return ImportMap(step["map"], read_rows(step["places"].encode(), None))
    if "throw" in step:
        return MakeThrow(step.pop("throw"), step)
    return COMMANDS[step.pop("do")].read(step)
