"""Everything that can be done in a campaign, by name."""

from typing import Protocol

from proeza.campaign import narration, roster, table
from proeza.campaign.answers import Answer
from proeza.campaign.desk import Command, Desk
from proeza.campaign.orders import Retry
from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)

COMMANDS: dict[str, type[Command]] = {
    command.verb: command
    for command in (
        *(Answer, narration.Publish, narration.Drop, narration.Reveal, narration.Void),
        *(Retry, table.Propose, table.Search, table.NextRound, table.NextSession, table.Served),
        *(roster.Add, roster.Edit, roster.Adjust, roster.Paste, roster.Retire, roster.Alias),
        *(table.SetRules, table.Allow, roster.Erase),
    )
}


class Deed(Protocol):
    """A command, a throw or an import."""

    @property
    def for_players(self) -> bool: ...

    def decide(self, desk: Desk) -> None: ...


def check_allowed(deed: Deed, desk: Desk) -> None:
    if desk.viewer.role == "spectator":
        raise ProezaError("forbidden", _("Spectators can only watch."))
    if not deed.for_players:
        desk.viewer.check_narrates()
