"""`proeza campaign` and `proeza verify`."""

from collections.abc import Iterator
from functools import partial

from proeza.cli.commands import Command, Games, Group
from proeza.text import Catalogue

_ = Catalogue(__name__)


def commands(games: Games) -> Iterator[Command | Group]:
    from proeza.cli import advice, links
    from proeza.cli.campaign import keeping, reading, writing

    parts = (keeping, reading, writing, links, advice)
    yield Group(
        "campaign",
        _("Campaigns: sheets, calls, hidden terms, and a log that anyone can verify."),
        [partial(part.commands, games) for part in parts],
        aliases=("campanha", "campaña"),
    )
    yield keeping.verify_command(games)
