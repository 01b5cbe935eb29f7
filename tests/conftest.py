import gc
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, is_hypothesis_test, settings
from hypothesis.internal.conjecture import providers

from proeza import Referee
from tests import postgres
from tests.campaign.tables import acoes_table, aedos_table

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
# Hypothesis mixes in the constants of whichever modules are loaded, so one seed would give other
# cases after any edit, or with other tests in the same process.
pytest.MonkeyPatch().setattr(providers, "_get_local_constants", providers.Constants)

MARK_OF_FIXTURE = {
    "browser": "browser",
    "postgres_server": "postgres",
    # These build a whole web application or bot for each test.
    **dict.fromkeys(("http", "lite", "stage", "web"), "slow"),
}


@pytest.fixture(autouse=True)
def own_settings(monkeypatch, tmp_path):
    """No test sees the language, the colours or the campaigns of whoever runs it."""
    for name in ("PROEZA_LANG", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "NO_COLOR", "COLUMNS"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LANG", "C.UTF-8")
    monkeypatch.setenv("PROEZA_DB", str(tmp_path / "proeza.db"))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test is marked for what it takes, so that none is missed."""
    for item in items:
        for fixture in MARK_OF_FIXTURE.keys() & item.fixturenames:
            item.add_marker(MARK_OF_FIXTURE[fixture])
        if is_hypothesis_test(getattr(item, "obj", None)):
            item.add_marker("slow")


def pytest_collection_finish():
    gc.freeze()  # or the collector walks every module and test case again and again


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("PROEZA_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"No test may be skipped here: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def postgres_server():
    with postgres.running() as server:
        yield server


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.postgres)])
def db(request, tmp_path):
    """Where an empty database is. A test that takes this runs on both kinds."""
    if request.param == "sqlite":
        return str(tmp_path / "campaigns.db")
    return request.getfixturevalue("postgres_server").new_database()


@pytest.fixture
def referee(db):
    with Referee(db) as opened:
        yield opened


@pytest.fixture
def mission(referee):
    return acoes_table(referee)


@pytest.fixture
def saga(referee):
    return aedos_table(referee)


@pytest.fixture
def local():
    """The database that the command line uses."""
    with Referee() as opened:
        yield opened


@pytest.fixture
def local_mission(local):
    return acoes_table(local, "Mesa")


@pytest.fixture
def local_saga(local):
    return aedos_table(local)


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """The output of `scripts/build-site`. `PROEZA_SITE` names one that is already made."""
    if ready := os.environ.get("PROEZA_SITE"):
        return Path(ready).resolve()
    if not shutil.which("npm"):
        pytest.skip("Node.js is not on PATH")
    out = tmp_path_factory.mktemp("built")
    script = Path(__file__).parents[1] / "scripts" / "build-site"
    subprocess.run([sys.executable, script, out], check=True)
    return out
