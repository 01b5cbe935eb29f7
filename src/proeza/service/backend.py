"""What all the campaigns of one referee share: the database, the clock and the live viewers."""

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Protocol

from msgspec import Struct

from proeza.campaign.context import Environment
from proeza.campaign.state.store import DurableStore
from proeza.campaign.views.models import EntryView
from proeza.dice import SecureDice
from proeza.storage import campaigns
from proeza.storage.database import Database
from proeza.storage.store import open_store


class Watcher(Protocol):
    def __call__(self, campaign: int, fresh: Sequence[EntryView] = (), /) -> None:
        """A campaign has changed. `fresh` has any new entries that look the same to everyone."""


class Backend(Struct, frozen=True):
    database: Database
    environment: Environment
    #: Each is called after this process has changed a campaign.
    watchers: list[Watcher]

    @contextmanager
    def reading(self, campaign: int) -> Iterator[DurableStore]:
        """A campaign's data as it is at one moment."""
        with self.database.reading() as connection:
            yield open_store(connection, campaign)

    @contextmanager
    def writing(self, campaign: int) -> Iterator[DurableStore]:
        """A campaign's data, locked against other writers. All is on disk once the block ends."""
        with self.database.writing() as connection:
            store = open_store(connection, campaign, lock=True)
            yield store
            store.flush()

    def count_campaigns(self) -> int:
        return self.database.read_once(campaigns.count)

    def changed(self, campaign: int, fresh: Sequence[EntryView] = ()) -> None:
        for watcher in self.watchers:
            watcher(campaign, fresh)


def _now() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


REAL_ENVIRONMENT = Environment(_now, os.urandom, SecureDice())
