import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from proeza import Referee
from proeza.campaign.calls.throw import MakeThrow
from proeza.service.access import revoke_links
from proeza.service.campaign import LONGEST_PAGE
from proeza.web import live
from proeza.web.settings import Limits
from tests.campaign.tables import acoes_table
from tests.web.api.conftest import PATIENCE, Holder, app_of, drop, listeners, refusal, running

pytestmark = pytest.mark.slow

ROLL = MakeThrow("roll", {"notation": "d6"})


@pytest.fixture
def table(lite):
    return acoes_table(lite)


@pytest.fixture
def http(lite, monkeypatch):
    monkeypatch.setattr(live, "POLL", 3600)  # so that only this process's own wake-ups count
    with running(app_of(lite, Limits(campaign_streams=5, streams=6))) as client:
        yield client


def test_each_viewer_gets_what_they_would_read(http, table):
    roles = [("narrator",), ("player", "Ana"), ("player", "Alfredo"), ("spectator",)]
    holders = [Holder(http, table, *role) for role in roles]
    terms = {"character": "Ana", "attribute": "Destreza", "nd": 987}
    steps = [
        lambda: table.throw("test", **terms, hidden=True, call=True),
        lambda: table.do("answer", call=3),
        lambda: table.do("publish", call=3),
        lambda: table.throw("test", **terms, blind=True),
        lambda: table.throw("test", **terms | {"nd": 9}, call=True),
        lambda: table.throw("test", **terms | {"nd": 9}),
    ]
    with ExitStack() as stack:
        streams = [stack.enter_context(holder.watching()) for holder in holders]
        for number, step in enumerate(steps, 3):
            step()
            seen = [next_entry() for next_entry in streams]
            assert seen == [holder.get(f"/entries/{number}") for holder in holders]
            assert [each.get("terms", {}).get("nd") for each in seen[1:]] == [
                None if number < 7 else 9
            ] * 3


def test_a_viewer_catches_up_from_any_entry(http, table):
    table.run(*[ROLL] * (LONGEST_PAGE + 10))
    holder, last = Holder(http, table, "spectator"), LONGEST_PAGE + 12
    with (
        holder.watching(after=0) as early,
        holder.watching({"last-event-id": str(last - 1)}, after=0) as resumed,
        holder.watching(after=last + 50) as ahead,
    ):
        table.run(ROLL)
        assert [early()["entry"] for _ in range(last + 1)] == list(range(1, last + 2))
        assert [resumed()["entry"], resumed()["entry"]] == [last, last + 1]
        assert ahead()["entry"] == last + 1
    assert refusal(holder.send("GET", "/events", {"last-event-id": "x"})) == (400, "invalid_value")


def test_viewers_who_come_during_play_lose_and_double_nothing(http, table):
    holder, joined = Holder(http, table), threading.Semaphore(0)

    def watch():
        joined.acquire()
        with holder.watching(after=0) as next_entry:
            return [next_entry()["entry"] for _ in range(62)]

    with ThreadPoolExecutor(5) as pool:
        watchers = [pool.submit(watch) for _ in range(5)]
        for index in range(60):
            table.run(ROLL)
            if index % 10 == 0:
                joined.release()
        assert [watcher.result() for watcher in watchers] == [list(range(1, 63))] * 5


def test_a_stream_ends_with_its_link_or_its_campaign(lite, http, table):
    revoked, kept = Holder(http, table, "spectator"), Holder(http, table, "spectator")
    with revoked.watching() as ended, kept.watching() as going:
        revoke_links(table, [revoked.link.id])
        table.run(ROLL)
        assert (ended(), going()["entry"]) == (None, 3)
        lite.remove(table)
        assert going() is None


def test_streams_are_bounded_and_their_places_come_back(lite, http, table):
    holder, other = Holder(http, table), Holder(http, acoes_table(lite, "Outra"))
    with ExitStack() as stack:
        for _ in range(5):
            stack.enter_context(holder.watching())
        assert refusal(holder.send("GET", "/events")) == (429, "rate_limited")
        stack.enter_context(other.watching())
        assert refusal(other.send("GET", "/events")) == (429, "rate_limited")
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            with holder.watching():
                break
        except AssertionError:
            assert time.monotonic() < deadline


def test_polling_finds_what_another_process_did_and_keeps_the_stream_warm(tmp_path, monkeypatch):
    monkeypatch.setattr(live, "POLL", 0.02)
    monkeypatch.setattr(live, "HEARTBEAT", 0.2)
    with (
        Referee(tmp_path / "a.db") as ours,
        Referee(tmp_path / "a.db") as theirs,
        running(app_of(ours)) as http,
    ):
        table = acoes_table(theirs)
        holder = Holder(http, table)
        headers = {"authorization": f"Bearer {holder.token}"}
        with http.stream("GET", holder.path + "/events", headers=headers) as reply:
            lines = filter(None, reply.iter_lines())
            assert [next(lines), next(lines)] == [":", ":"]
            table.run(ROLL)
            assert next(line for line in lines if line != ":") == "id: 3"
            revoke_links(table, [holder.link.id])
            assert [line for line in lines if line.startswith("id")] == []


def test_postgres_wakes_another_process_without_polling(postgres_server, monkeypatch):
    monkeypatch.setattr(live, "POLL", 3600)
    db = postgres_server.new_database()
    with Referee(db) as ours, Referee(db) as theirs, running(app_of(ours)) as http:
        table = acoes_table(theirs)
        with Holder(http, table).watching() as next_entry:
            (first,) = listeners(db, 1)
            table.run(ROLL)
            assert next_entry()["entry"] == 3
            drop(db, [first])
            listeners(db, 1, besides=[first])
            table.run(ROLL)
            assert next_entry()["entry"] == 4
