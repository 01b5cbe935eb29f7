"""The application object behind the command line, the server, the bot and the library."""

import os
import re
from collections.abc import Collection, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, Self, cast

from proeza import catalog
from proeza.campaign.context import CommandContext, Environment
from proeza.campaign.definitions import game_from
from proeza.campaign.settings.commands import create, system_of
from proeza.campaign.state.current import State
from proeza.campaign.views.viewer import NARRATOR, PUBLIC, Role, Viewer
from proeza.rules.game import Game
from proeza.service.access import Tie, guest_id, issue_link, new_token, token_hash
from proeza.service.backend import REAL_ENVIRONMENT, Backend
from proeza.service.campaign import Campaign
from proeza.service.restoring import Restoration
from proeza.storage import access, campaigns
from proeza.storage.campaigns import CampaignRow
from proeza.storage.database import Database
from proeza.storage.store import open_store
from proeza.terms.fields import Terms
from proeza.terms.kinds import NAME
from proeza.text import Catalogue, ProezaError, choose, fold

_ = Catalogue(__name__)

# An owner's link is printed at each start. The latest few stay good, for several servers.
_OWNER_LINKS = 16


def default_database() -> str | Path:
    """`PROEZA_DB`, or else a file in the user's data folder."""
    from platformdirs import user_data_path

    return os.environ.get("PROEZA_DB") or user_data_path("proeza", appauthor=False) / "proeza.db"


class Referee:
    """The campaigns in one database: a SQLite path or a `postgresql://` URL."""

    def __init__(
        self,
        db: str | Path | None = None,
        *,
        games: Iterable[Game] | None = None,
        environment: Environment = REAL_ENVIRONMENT,
    ) -> None:
        self.games = {game.key: game for game in games or catalog.games()}
        self.backend = Backend(Database.open(db or default_database()), environment, [])
        self._database = self.backend.database

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def _handle(self, row: CampaignRow, viewer: Viewer = NARRATOR) -> Campaign:
        return Campaign(self.backend, row, self.games.get(row.system), viewer)

    def create(
        self, name: str, system: str | Game, rules: Terms | Mapping[str, Any] | None = None
    ) -> Campaign:
        """A new campaign, in its first session and round, as its narrator has it.

        `system` is the key of a built-in or ready game, or a game that was loaded from a file.
        """
        from_file = isinstance(system, Game) and system.definition
        key = system.key if isinstance(system, Game) else system
        try:
            game = game_from(from_file) if from_file else catalog.named(key, self.games.values())
        except ProezaError as error:
            error.field = "system"
            raise
        house = rules if isinstance(rules, Terms) else game.rules.read(rules or {})
        if not isinstance(house, game.rules):
            raise ProezaError("invalid_rules", _("Those house rules are not this game's."))
        name, uid = _checked(name), self.backend.environment.random_bytes(16).hex()
        with self._database.writing() as connection:
            row = campaigns.add(connection, uid, name, system_of(game))
            store = open_store(connection, row.number)
            create(
                CommandContext(State(store, game), NARRATOR, self.backend.environment),
                uid,
                name,
                game,
                house,
            )
            store.flush()
        return Campaign(self.backend, row, game, NARRATOR)

    def campaigns(self) -> list[Campaign]:
        with self._database.reading() as connection:
            return [self._handle(row) for row in campaigns.listed(connection)]

    def campaign(self, name: str) -> Campaign:
        """The campaign of this name, as its narrator has it."""
        with self._database.reading() as connection:
            row = campaigns.by_name(connection, name) or choose(
                name,
                {each.name: each for each in campaigns.listed(connection)},
                _("a campaign here"),
            )
        return self._handle(row)

    def delete(self, name: str) -> None:
        """Remove a campaign for good, with its log and its links."""
        self.remove(self.campaign(name))

    def remove(self, campaign: Campaign) -> None:
        """Delete this very campaign, even if another has since taken its name."""
        campaign.viewer.check_narrates()
        number = campaign.number
        with self._database.writing() as connection:
            campaigns.remove(connection, number)
        self._database.scrub()
        self.backend.changed(number)

    def restore(self, export: BinaryIO) -> Campaign:
        """The campaign in a narrator's export, which is verified on the way in.

        One that is here already is brought forward. An older or a diverged export is refused.
        """
        with self._database.writing() as connection:
            restoration = Restoration(
                connection, self.games.values(), _checked, self.backend.environment
            )
            restoration.run(export)
        self._database.scrub()  # its new entries may have erased text that was here
        self.backend.changed(restoration.row.number)
        return self._handle(restoration.row)

    # For the server and the bot

    def enter(self, token: str) -> Campaign:
        """The campaign that a link's token opens, as the link's holder has it."""
        link, row = self._valid_link(token)
        if link.role == "guest":
            return self._handle(row).as_guest(guest_id(link))
        role = "spectator" if link.role == "invitation" else link.role
        return self._handle(row, Viewer(cast("Role", role), link.characters))

    def is_invitation(self, token: str) -> bool:
        return self._valid_link(token)[0].role == "invitation"

    def join(self, token: str) -> tuple[access.AccessLink, str]:
        """For an invitation's token, a new guest's own link and its token."""
        link, row = self._valid_link(token)
        if link.role != "invitation":
            raise ProezaError("forbidden", _("That link is no invitation."))
        return issue_link(self._handle(row), "guest")

    def _valid_link(self, token: str) -> tuple[access.AccessLink, CampaignRow]:
        link, row = self._link(token)
        if link is None or row is None:
            message = _("This link is not valid, or was revoked. Ask the narrator for a new one.")
            raise ProezaError("unauthorized", message)
        return link, row

    def issue_owner_token(self) -> str:
        """A token that lets its holder create campaigns on a server."""
        token, digest = new_token()
        with self._database.writing() as connection:
            access.add_link(connection, None, digest, "owner", (), self.backend.environment.now())
            stale = access.links_of(connection, None)[:-_OWNER_LINKS]
            access.remove_links(connection, None, [link.id for link in stale])
        return token

    def revoke_owner_tokens(self) -> None:
        with self._database.writing() as connection:
            numbers = [link.id for link in access.links_of(connection, None)]
            access.remove_links(connection, None, numbers)

    def is_owner(self, token: str) -> bool:
        link, row = self._link(token)
        return link is not None and row is None

    def _link(self, token: str) -> tuple[access.AccessLink | None, CampaignRow | None]:
        find = partial(access.find_link, digest=token_hash(token))
        return self._database.read_once(find) or (None, None)

    def page(self, token: str) -> tuple[Campaign, int]:
        """The campaign, as the public has it, and the entry whose page has this token."""
        found = None
        if re.fullmatch("[0-9a-f]{32}", token):
            with self._database.reading() as connection:
                found = campaigns.by_token(connection, token)
        if found is None:
            raise ProezaError("not_found", _("There is no such entry. Check the address."))
        return self._handle(found[0], PUBLIC), found[1]

    def tied(self, kind: Tie, outside: str) -> list[Campaign]:
        """The campaigns that an outside name is tied to, as their narrator has them."""
        with self._database.reading() as connection:
            return list(map(self._handle, access.tied_campaigns(connection, kind, outside)))

    def lengths(self, numbers: Collection[int]) -> dict[int, int]:
        """How many entries each campaign has now, for those who poll."""
        with self._database.reading() as connection:
            return campaigns.lengths(connection, numbers)


def _checked(name: str) -> str:
    try:
        name = NAME.read(name)
        if not fold(name):
            raise ProezaError("missing_term", _("A campaign needs a name."))
    except ProezaError as error:
        error.field = "name"
        raise
    return name
