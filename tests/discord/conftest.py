import logging

import pytest
from msgspec.structs import replace

from proeza import Referee, catalog
from proeza.discord import bot
from proeza.service.backend import REAL_ENVIRONMENT
from tests.discord.fake import FakeDiscord
from tests.discord.stage import Loop, Stage


class Loaded:
    exhausted = False

    def __init__(self, coming):
        self._coming = coming

    def face(self, sides):
        return self._coming.pop(0) if self._coming else 1

    def faces(self, number, sides):
        return [self.face(sides) for _die in range(number)]


@pytest.fixture
def fake_loop():
    loop = Loop()
    yield loop
    loop.close()


@pytest.fixture
def fake(fake_loop):
    fake = FakeDiscord()
    fake_loop.run(fake.start())
    yield fake
    fake_loop.run(fake.stop())
    assert not fake.faults, fake.faults[0]


@pytest.fixture
def faces():
    """A test adds to this list the faces that a campaign will roll next. Without any, 1 falls."""
    return []


@pytest.fixture
def database(request, tmp_path):
    """Both kinds for a test that asks for `db`, and else SQLite."""
    return request.getfixturevalue("db") if "db" in request.fixturenames else tmp_path / "bot.db"


@pytest.fixture
def games():
    return catalog.games()


@pytest.fixture
def stage(fake, fake_loop, database, games, faces, monkeypatch, caplog):
    monkeypatch.setattr(bot, "POLL_EVERY", 0.05)
    monkeypatch.setattr(bot, "DEFER_AFTER", 20)  # so that a busy machine defers nothing
    environment = replace(REAL_ENVIRONMENT, dice=Loaded(faces))
    with Referee(database, games=games, environment=environment) as referee:
        stage = Stage(fake, fake_loop, referee)
        stage.start()
        yield stage
        stage.close()
    assert [r.getMessage() for r in caplog.get_records("call") if r.levelno >= logging.ERROR] == []
