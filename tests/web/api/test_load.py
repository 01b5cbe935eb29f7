"""A server that is crowded, or whose database fails, still serves what it can and says why not."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from litestar import post
from litestar.testing import TestClient

from proeza import Referee
from proeza.catalog import games
from proeza.web.api import health
from proeza.web.app import create_app
from proeza.web.limits import write_locks
from proeza.web.limits.compute import compute_pool
from proeza.web.settings import Limits, Settings
from proeza.web.visitors import Request
from tests import postgres
from tests.campaign.tables import acoes_table, verified
from tests.waiting import until
from tests.web.api.conftest import PATIENCE, Holder, app_of, bearing, done, refusal, running

pytestmark = pytest.mark.slow

CAMPAIGNS = "/api/v1/campaigns"


def roll(holder):
    return holder.send("POST", "/throws/roll", json={"notation": "1d6"})


@contextmanager
def held(db, campaign):
    """Another program holds the campaign's write lock."""
    with Referee(db) as other, other.backend.writing(campaign.number):
        yield


def test_reads_are_served_while_more_writes_wait_than_there_are_threads(db, referee, mission):
    app, arrived = app_of(referee), []

    async def counting(scope, receive, send):
        arrived.append(scope.get("method"))
        await inner(scope, receive, send)

    inner, app.asgi_handler = app.asgi_handler, counting
    with running(app) as http, ThreadPoolExecutor(50) as pool:
        narrator = Holder(http, mission)
        with held(db, mission):
            rolls = [pool.submit(roll, narrator) for _ in range(50)]
            until(lambda: arrived.count("POST") == 50)
            assert narrator.get()["entries"] == 2
            assert http.get("/healthz").status_code == 200
            assert not any(each.done() for each in rolls)
        assert {each.result().status_code for each in rolls} == {200}
    assert verified(mission).entries == 52


def test_a_write_that_waits_too_long_is_refused_and_not_recorded(tmp_path, lite, monkeypatch):
    monkeypatch.setattr(write_locks, "PATIENCE", 0.1)
    table = acoes_table(lite)
    with running(app_of(lite)) as http, ThreadPoolExecutor(2) as pool:
        narrator = Holder(http, table)
        with held(tmp_path / "lite.db", table):
            rolls = [pool.submit(roll, narrator) for _ in range(2)]
            until(lambda: any(each.done() for each in rolls))
        assert sorted(each.result().status_code for each in rolls) == [200, 503]
    assert table.overview().entries == 3


def test_visitors_with_no_link_take_no_campaigns_turn(lite):
    begun, release = threading.Semaphore(0), threading.Event()

    def endless(*_budget):
        begun.release()
        return release.wait(2 * PATIENCE)

    @post("/api/quick")
    async def quick(request: Request) -> bool:
        return await compute_pool(request).run(endless)

    @post("/api/long")
    async def long(request: Request) -> bool:
        return await compute_pool(request).run_long(endless)

    settings = Settings(games=games(), referee=lite, limits=Limits(waiting_odds=1))
    with running(create_app(settings, [quick, long])) as http, ThreadPoolExecutor(2) as pool:
        try:
            for path in ("/api/quick", "/api/long"):
                pool.submit(http.post, path)
                assert begun.acquire(timeout=PATIENCE)
            assert refusal(http.post("/api/long")) == (429, "rate_limited")
            (odds,) = Holder(http, acoes_table(lite)).post("/odds/roll", notation="100d20")
            assert odds["mean"] == "1050"
        finally:
            release.set()


@pytest.mark.parametrize(
    ("limit", "refused"),
    [("open_campaigns", (403, "forbidden")), ("creations_per_hour", (429, "rate_limited"))],
)
def test_open_creation_is_capped_for_all_but_the_owner(lite, limit, refused):
    with TestClient(app_of(lite, Limits(**{limit: 2}), open_creation=True)) as http:

        def create(name, **more):
            return http.post(CAMPAIGNS, json={"name": name, "system": "acoes"}, **more)

        assert [create(name).status_code for name in "AAB"] == [201, 409, 201]
        assert refusal(create("C")) == refusal(create("C", headers=bearing("wrong"))) == refused
        done(create("C", headers=bearing(lite.issue_owner_token())))
    assert len(lite.campaigns()) == 3


def test_a_full_disk_is_named_and_unhealthy_until_there_is_room(lite, http, caplog, monkeypatch):
    def room(pages):  # on its one connection, SQLite then fails as it does on a full disk
        with lite.backend.database.reading() as connection:
            used = connection.exec_driver_sql("PRAGMA page_count").scalar()
            connection.exec_driver_sql(f"PRAGMA max_page_count = {used + pages}")

    monkeypatch.setattr(health, "FRESH", 0)
    narrator = Holder(http, acoes_table(lite))
    room(0)
    assert http.get("/healthz").status_code == 200
    failed = next(reply for _ in range(99) if not (reply := roll(narrator)).is_success)
    for reply in (failed, http.get("/healthz")):
        assert refusal(reply) == (503, "storage_failure")
        assert "disk is full" in reply.text
    assert "disk is full" in caplog.text
    room(1000)
    assert done(http.get("/healthz")) == {"status": "ok"}
    done(roll(narrator))


def test_a_database_that_hangs_is_unhealthy(lite, http, monkeypatch):
    release = threading.Event()
    monkeypatch.setattr(health, "PATIENCE", 0.05)
    monkeypatch.setattr(lite.backend.database, "trouble", lambda: release.wait(PATIENCE) and None)
    assert refusal(http.get("/healthz")) == (503, "storage_failure")
    release.set()
    until(lambda: http.get("/healthz").is_success)


@pytest.mark.postgres
@pytest.mark.processes
def test_an_outage_takes_a_few_lines_and_ends_by_itself(serve):
    with postgres.running() as server, Referee(db := server.new_database()) as referee:
        served = serve(db).wait()
        narrator = Holder(served.http, acoes_table(referee))
        with ThreadPoolExecutor(8) as pool, narrator.watching():
            list(pool.map(lambda _: narrator.get(), range(24)))  # fills the pool
            with server.stopped():
                replies = list(pool.map(roll, [narrator] * 100))
                replies += pool.map(narrator.send, ["GET"] * 100)
                replies.append(served.http.get("/healthz"))
        assert set(map(refusal, replies)) == {(503, "storage_failure")}
        assert not any("127.0.0.1" in reply.text for reply in replies)
        done(roll(narrator))
        until(lambda: served.http.get("/healthz").is_success)
        _status, logged = served.stop()
    assert "Connection refused" in logged
    assert len(logged.splitlines()) < 10, logged
