"""Databases as people really have them: older, read-only, pooled, or at an unusual address."""

import shutil
import sqlite3
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from threading import Event
from urllib.parse import quote

import psycopg
import pytest

from proeza import Referee
from proeza.storage import migrate
from proeza.storage.postgres import connect, options_in
from tests import postgres
from tests.campaign.tables import acoes_table, data, refused, verified
from tests.storage.released import fill

KEPT = Path(__file__).parent.parent / "fixtures" / "format-1"
SAGA = (KEPT / "aedos.jsonl").read_text(encoding="ascii")


def revision(referee):
    with referee.backend.database.reading() as connection:
        return migrate.revision_of(connection)


def test_a_first_release_database_is_marked_as_newer_and_plays_on(db, tmp_path):
    fill(db, KEPT, "0001", tmp_path)
    with Referee(db) as referee:
        assert revision(referee) == "0003"
        saga = referee.campaign("Saga")
        assert "".join(saga.export()) == SAGA
        assert data(saga.throw("roll", notation="1d6"))["entry"] == verified(saga).entries == 23


@pytest.mark.postgres
def test_a_read_only_postgres_database_is_exported_as_it_is(postgres_server, tmp_path):
    db = postgres_server.new_database()
    fill(db, KEPT, "0001", tmp_path)
    with Referee(db + "?options=-cdefault_transaction_read_only%3Don") as referee:
        assert "".join(referee.campaign("Saga").export()) == SAGA
        assert revision(referee) == "0001"
        with refused("storage_failure", "may not be written"):
            referee.campaign("Saga").throw("roll", notation="1d6")


# Root may write anywhere, so the program becomes nobody, once a first run has imported all.
EXPORTER = """
import os, sys, proeza
for db in sys.argv[1:]:
    with proeza.Referee(db) as referee:
        export = "".join(referee.campaign("Saga").export())
        try:
            said = len(referee.campaign("Saga").throw("roll", notation="1d6").entries)
        except proeza.ProezaError as error:
            said = error
    if os.geteuid() == 0:
        os.setuid(65534)
print(export, said, sep="")
"""


@pytest.mark.processes
@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")
@pytest.mark.parametrize("folder_mode", [0o555, 0o777])
def test_a_read_only_file_is_exported_and_left_alone(tmp_path, folder_mode):
    with tempfile.TemporaryDirectory(suffix=" cópia #1?") as folder:
        backup = Path(shutil.copy(KEPT / "proeza.db", folder))
        backup.chmod(0o444)
        backup.parent.chmod(folder_mode)
        program = [
            sys.executable,
            "-c",
            EXPORTER,
            shutil.copy(KEPT / "proeza.db", tmp_path),
            backup,
        ]
        printed = subprocess.run(program, check=True, stdout=subprocess.PIPE, text=True).stdout
        assert printed == SAGA + "The database may not be written to. Check its permissions.\n"
        assert list(backup.parent.iterdir()) == [backup]
        assert backup.read_bytes() == (KEPT / "proeza.db").read_bytes()


def test_sqlite_is_asked_to_reach_the_disk_on_macos_too(tmp_path):
    with Referee(tmp_path / "x.db") as referee, referee.backend.database.reading() as connection:
        assert connection.exec_driver_sql("PRAGMA fullfsync").scalar() == 1
    with closing(sqlite3.connect(tmp_path / "x.db")) as plain:
        assert plain.execute("PRAGMA journal_mode").fetchone() == ("wal",)


@pytest.mark.postgres
@pytest.mark.processes
def test_play_through_pgbouncer_in_transaction_mode(postgres_server):
    with postgres.pooled(postgres_server) as db, Referee(db) as referee:
        mission = acoes_table(referee)
        with ThreadPoolExecutor(4) as pool:  # more than the pooler's sessions
            list(pool.map(lambda _: mission.throw("roll", notation="1d6"), range(60)))
        assert verified(mission).entries == 62
        # It returns at once, and leaves no LISTEN on a session that others will get.
        referee.backend.database.listen(print, Event())
        with psycopg.connect(db) as connection:
            assert connection.execute("SELECT pg_listening_channels()").fetchall() == []


@pytest.mark.postgres
def test_a_direct_connection_still_prepares_its_statements(postgres_server):
    with closing(connect(options_in(postgres_server.new_database()))) as connection:
        assert connection.prepare_threshold is not None


@pytest.mark.postgres
@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1"])
def test_a_database_in_another_encoding_keeps_accents(postgres_server, encoding):
    with Referee(postgres_server.new_database(encoding)) as referee:
        acoes_table(referee).throw("roll", notation="1d6 # 龍")
        (mission,) = referee.campaigns()
        assert (mission.name, verified(mission).entries) == ("Missão", 3)
        if encoding == "LATIN1":
            with refused("storage_failure", "UTF8"):
                referee.create("龍", "acoes")


@pytest.mark.postgres
@pytest.mark.parametrize(
    "address",
    [
        "postgres://proeza@127.0.0.1:{port},127.0.0.1:{port}/{name}?target_session_attrs=primary",
        "postgresql://proeza@{escaped}%2Fnone:{port},127.0.0.1:{port}/{name}",
        "postgresql://proeza@{escaped}:{port}/{name}",
        "postgresql://proeza@/{name}?host={folder}&port={port}",
        "postgresql:///{name}?user=proeza&host={folder}/none,{folder}&port={port}",
        "postgresql+psycopg://proeza@/{name}?host=127.0.0.1:{port}&host=127.0.0.1:{port}",
    ],
)
def test_an_address_may_name_several_hosts_or_a_socket(postgres_server, address):
    db, folder = postgres_server.new_database(), postgres_server.home
    place = {"folder": folder, "escaped": quote(folder, safe=""), "port": postgres_server.port}
    with Referee(address.format(name=db.rpartition("/")[2], **place)) as referee:
        referee.create("Missão", "acoes")
    with Referee(db) as referee:
        assert len(referee.campaigns()) == 1


@pytest.mark.parametrize("typed", ["a/b", "a%2Fb"])
def test_a_password_need_not_be_escaped(typed):
    assert options_in(f"postgresql://me:{typed}@db.test/proeza")["password"] == "a/b"


def test_an_unreadable_address_is_not_repeated():
    with refused("invalid_value") as caught:
        Referee("postgresql://me:hunter2@a.test:1,[b/proeza")
    assert "hunter2" not in str(caught.value)
