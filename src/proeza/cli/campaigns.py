"""`proeza campaign` and `proeza verify`."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from proeza.cli.commands import Command, Group
from proeza.text import Catalogue

if TYPE_CHECKING:
    from proeza.kernel.game import Game

_ = Catalogue(__name__)


def commands(games: "Callable[[], Sequence[Game]]") -> Iterator[Command | Group]:
    from proeza.cli import advice, campaign_keeping, campaign_playing, campaign_reading, links

    parts = (campaign_keeping, campaign_reading, campaign_playing, links, advice)
    yield Group(
        "campaign",
        _("Campaigns: sheets, calls, hidden terms, and a log that anyone can verify."),
        [partial(part.commands, games) for part in parts],
        aliases=("campanha", "campaña"),
    )
    yield campaign_keeping.verify_command(games)
