"""The application with campaigns, open on the in-memory copy of the device's database."""

import asyncio
import shutil
from pathlib import Path

from msgspec.structs import replace

from proeza.service.referee import Referee
from proeza.standalone.distance.routes import ROUTES
from proeza.web.app import create_app
from proeza.web.settings import Settings

#: Made by the build, since making the tables takes Alembic, which is slow to import.
EMPTY_DATABASE = Path(__file__).with_name("empty.db")


class OpenCampaigns:
    def __init__(self, database: Path, settings: Settings) -> None:
        if not database.exists() and EMPTY_DATABASE.exists():
            shutil.copyfile(EMPTY_DATABASE, database)
        self._referee = open_referee(database)
        self.app = create_app(replace(settings, referee=self._referee), ROUTES)
        self._closing = asyncio.Event()
        self._running = asyncio.create_task(self._run())

    async def _run(self) -> None:
        async with self.app.lifespan():  # which must begin and end in one task
            await self._closing.wait()

    @property
    def closed(self) -> bool:
        return self._closing.is_set()

    async def close(self) -> None:
        self._closing.set()
        await self._running
        self._referee.close()


def open_referee(database: Path) -> Referee:
    """A referee whose every commit is in the one file, with no write-ahead log beside it."""
    referee = Referee(database)
    with referee.backend.database.engine.connect() as connection:
        connection.exec_driver_sql("PRAGMA journal_mode=DELETE")
    return referee
