"""Restoring a campaign from its backup, or bringing it forward."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, closing
from typing import BinaryIO

from sqlalchemy import Connection

from proeza.campaign.context import Environment
from proeza.campaign.log import events as e
from proeza.campaign.log.hashing import Seal
from proeza.campaign.registry import project
from proeza.campaign.state.current import State
from proeza.campaign.state.store import DurableStore, Store, StoredEntry
from proeza.campaign.verify.verifier import Verifier
from proeza.rules.game import Game
from proeza.service.distance.record import restore_table
from proeza.service.erasure import follow_erasures
from proeza.service.replay import replay
from proeza.storage import campaigns
from proeza.storage.campaigns import CampaignRow
from proeza.storage.scratch import ScratchStore
from proeza.storage.store import open_store
from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)


class Restoration:
    """One backup on its way into the database, inside the caller's transaction."""

    row: CampaignRow
    _store: DurableStore
    _state: State

    def __init__(
        self,
        connection: Connection,
        games: Iterable[Game],
        read_name: Callable[[str], str],
        environment: Environment,
    ) -> None:
        self._environment = environment
        self._connection, self._read_name = connection, read_name
        self._games = {game.key: game for game in games}
        self._scratch = ExitStack()
        #: How many entries the campaign had here, and how many of those the backup has too.
        self._had = self._shared = 0

    def run(self, export: BinaryIO) -> None:
        verifier = Verifier(self._games.values(), self._begin, whole=True, passed=self._take)
        with self._scratch:
            length = replay(export, verifier).entries
        if self._shared < self._had:
            raise self._behind(length)
        posted = self._store.posted()
        for mission in (0, *(each.id for each in State(self._store, None).missions())):
            if posted.get(mission, 0) < verifier.posted.get(mission, 0) <= self._store.length:
                self._store.set_posted(mission, verifier.posted[mission])
        if verifier.distance:
            restore_table(self._store, verifier.distance)
        self._store.flush()

    def _begin(self, created: e.Created, name: str) -> Store:
        """Where to replay the backup. One of a campaign that is here is checked apart from it."""
        known = campaigns.by_id(self._connection, created.id)
        self.row = known or campaigns.add(
            self._connection, created.id, self._read_name(name), created.system
        )
        self._store = open_store(self._connection, self.row.number, lock=True)
        self._state = State(self._store, self._games.get(self.row.system))
        self._had = self._store.length
        return self._scratch.enter_context(closing(ScratchStore())) if known else self._store

    def _take(self, entry: e.Entry, stored: StoredEntry, seals: Mapping[str, Seal]) -> None:
        if entry.number <= self._had:
            # Each hash covers the one before, so none is the same after the first that differs.
            self._shared += self._state.stored(entry.number).hash == stored.hash
        elif 0 < self._had == self._shared:
            project(self._state, entry, stored, seals)
            follow_erasures(self._store, entry.events, self._environment)

    def _behind(self, length: int) -> ProezaError:
        if length == self._shared:
            message = _(
                "This backup is older than {name} as it is here: it ends at entry {n}, and the "
                "campaign at entry {last}. Nothing was changed.",
                name=self.row.name,
                n=length,
                last=self._had,
            )
        else:
            message = _(
                "This backup and {name} are the same up to entry {n}, and were then played apart: "
                "the backup up to entry {length}, and the campaign here up to entry {last}. "
                "Nothing was changed. To keep the backup's story instead, first back up and "
                "delete the campaign that is here.",
                name=self.row.name,
                n=self._shared,
                length=length,
                last=self._had,
            )
        return ProezaError("already_exists", message)
