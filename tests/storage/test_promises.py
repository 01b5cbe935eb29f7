"""What the databases promise: on SQLite, and on a real PostgreSQL."""

import hashlib
import io
import json
import random
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psycopg
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import event, func, select

from proeza import ProezaError, Referee
from proeza.campaign.calls.throw import MakeThrow
from proeza.service import access
from proeza.storage import schema
from tests.campaign.tables import acoes_table, data, exported, refused, verified
from tests.campaign.test_properties import rechained

ROLLER = """
import sys, proeza
campaign = proeza.Referee(sys.argv[1]).campaign("Missão")
for _ in range(int(sys.argv[2])):
    written = campaign.throw("test", character="Ana", attribute="força", nd=9, hidden=True)
    print(written.entries[0].receipt, flush=True)
"""


def python(program, *arguments):
    command = [sys.executable, "-X", "utf8", "-c", program, *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


@pytest.mark.processes
@pytest.mark.slow
def test_eight_writers_with_some_killed_lose_nothing_that_was_acknowledged(db, mission):
    victims = [python(ROLLER, db, 10_000) for _ in range(3)]
    survivors = [python(ROLLER, db, 25) for _ in range(5)]
    pauses, receipts = random.Random(8), []
    try:
        for victim in victims:
            # Once it is rolling it spends nearly all its time inside a write.
            receipts += [victim.stdout.readline() for _ in range(3)]
            time.sleep(pauses.random() / 20)
            victim.kill()
        for process in (*victims, *survivors):
            with process:
                receipts += process.stdout
    finally:
        for process in (*victims, *survivors):
            process.kill()
    assert [process.returncode for process in survivors] == [0] * 5
    receipts = [receipt.strip() for receipt in receipts if receipt.endswith("\n")]
    assert len(set(receipts)) == len(receipts) >= 5 * 25 + 3 * 3
    checked = verified(mission, *receipts)
    # A killed writer may have committed one entry that it never got to announce.
    assert len(receipts) <= checked.rulings <= len(receipts) + len(victims)


@pytest.mark.processes
def test_several_processes_can_be_the_first_to_open_a_database(db):
    program = "import sys, proeza; proeza.Referee(sys.argv[1]).create(sys.argv[2], 'acoes')"
    for process in [python(program, db, f"mesa {n}") for n in range(4)]:
        with process:
            assert process.wait() == 0
    with Referee(db) as referee:
        assert len(referee.campaigns()) == 4


def race(db, command):
    """Run `command` at once through separate connections, and give each result or error code."""
    start = threading.Barrier(4)

    def attempt(_number):
        with Referee(db) as referee:
            campaign = referee.campaign("Missão")
            start.wait()
            try:
                return data(command(campaign))["entry"]
            except ProezaError as error:
                return error.code

    with ThreadPoolExecutor(4) as pool:
        return sorted(pool.map(attempt, range(4)), key=str)


def test_answers_that_race_for_one_call_give_one_roll(db, mission):
    mission.throw("test", character="Ana", attribute="força", nd=9, call=True)
    results = race(db, lambda campaign: campaign.as_player("Ana").do("answer", call=3))
    assert results == [4, *["already_answered"] * 3]
    assert verified(mission).entries == 4


def test_requests_that_race_with_one_key_give_one_roll(db, mission):
    roll = MakeThrow("roll", {"notation": "1d20"})
    assert race(db, lambda campaign: campaign.run(roll, key="tap")) == [3] * 4
    with refused("key_reused"):
        mission.run(MakeThrow("roll", {"notation": "1d6"}), key="tap")
    assert data(mission.as_player("Ana").run(roll, key="tap"))["entry"] == 4


def test_several_commands_are_recorded_together_or_not_at_all(mission):
    with refused("invalid_notation"):
        mission.run(MakeThrow("roll", {"notation": "1d6"}), MakeThrow("roll", {"notation": "1d0"}))
    assert mission.overview().entries == 2


def test_a_full_disk_gives_a_clear_error_and_a_whole_log_on_sqlite(tmp_path):
    with Referee(tmp_path / "x.db") as referee:
        mission = acoes_table(referee)
        with referee.backend.database.reading() as connection:
            # On this one connection, SQLite then fails just as it does when the disk has no room.
            pages = connection.exec_driver_sql("PRAGMA page_count").scalar()
            connection.exec_driver_sql(f"PRAGMA max_page_count = {pages + 4}")
        receipts = []
        with refused("storage_failure", "disk is full"):
            receipts += (data(mission.throw("roll", notation="9d6"))["receipt"] for _ in range(999))
    with Referee(tmp_path / "x.db") as referee:
        assert verified(referee.campaign("Missão"), *receipts).entries == 2 + len(receipts) > 2


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
@pytest.mark.processes
def test_a_write_that_the_system_cuts_short_leaves_a_whole_log(tmp_path):
    with Referee(tmp_path / "x.db") as referee:
        acoes_table(referee)
    limited = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))\n"
    caught = "import sys; sys.excepthook = lambda _, error, __: print(error.code, error)\n"
    with python(limited + caught + ROLLER, tmp_path / "x.db", 999) as process:
        *receipts, last = process.stdout.read().splitlines()
    assert last.startswith("storage_failure")
    assert "disk" in last
    with Referee(tmp_path / "x.db") as referee:
        assert verified(referee.campaign("Missão"), *receipts).entries == 2 + len(receipts) > 2


def test_a_full_disk_gives_a_clear_error_and_a_whole_log_on_postgres(postgres_server):
    with Referee(postgres_server.new_database()) as referee:
        mission = acoes_table(referee)
        with referee.backend.database.writing() as connection:
            # The server's own disk_full error, raised after the entry's row has been written.
            connection.exec_driver_sql(
                "CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS "
                "'BEGIN RAISE disk_full; END';"
                "CREATE TRIGGER no_room BEFORE INSERT ON records EXECUTE FUNCTION no_room()"
            )
        with refused("storage_failure", "disk is full"):
            mission.throw("roll", notation="1d6")
        assert verified(mission).entries == 2


def test_a_dropped_postgres_connection_is_replaced(postgres_server):
    url = postgres_server.new_database()
    with Referee(url) as referee, Referee(url) as other:
        mission = acoes_table(referee)
        with other.backend.database.reading() as connection:
            connection.exec_driver_sql(
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
                "WHERE datname = current_database() AND pid <> pg_backend_pid()"
            )
        assert data(mission.throw("roll", notation="1d6"))["entry"] == 3


def test_the_migrations_make_the_tables_that_the_code_uses(referee):
    with referee.backend.database.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []


def test_data_from_a_newer_release_is_refused_untouched(db):
    with Referee(db) as referee, referee.backend.database.writing() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    before = None if "://" in db else Path(db).read_bytes()
    for _twice in range(2):
        with refused("newer_format"):
            Referee(db)
    assert before is None or Path(db).read_bytes() == before


def test_a_file_that_is_no_database_is_left_alone(tmp_path):
    sheet = tmp_path / "personagens.csv"
    sheet.write_text("Nome,PV\n" * 200)
    with refused("storage_failure", "not a Proeza database"):
        Referee(sheet)
    assert sheet.read_text() == "Nome,PV\n" * 200
    with refused("storage_failure", "cannot be"):
        Referee(sheet / "below.db")


def test_a_database_address_never_shows_its_password(postgres_server):
    missing = postgres_server.url("missing").replace("proeza@", "proeza:hunter2@")
    for address, code in ((missing, "storage_failure"), ("mysql://a:hunter2@/x", "invalid_value")):
        with refused(code) as caught:
            Referee(address)
        assert "hunter2" not in str(caught.value)


def test_campaigns_are_apart_and_deleting_one_leaves_no_row(referee, mission):
    other = acoes_table(referee, "Outra")
    with refused("already_exists"):
        referee.create("MISSAO", "aedos")
    with refused("unknown_name", "“Missão”"):
        referee.campaign("misao")
    mission.throw("test", character="Ana", attribute="força", nd=9, call=True)
    access.issue_link(mission, "spectator")
    access.tie(mission, "channel", "1", [0])
    assert other.overview().entries == 2
    referee.delete("Missão")
    with refused("not_found"):
        mission.overview()
    referee.delete("Outra")
    with referee.backend.database.reading() as connection:
        counts = (select(func.count()).select_from(t) for t in schema.metadata.tables.values())
        assert not any(connection.scalar(count) for count in counts)


def test_a_link_is_kept_only_as_a_hash_and_can_be_revoked(referee, mission):
    link, token = access.issue_link(mission, "player", ["ana"])
    player = referee.enter(token)
    assert (player.viewer.role, player.viewer.characters) == ("player", (2,))
    with referee.backend.database.reading() as connection:
        assert token not in str(connection.execute(select(schema.links)).all())
    owner = referee.issue_owner_token()
    assert (referee.is_owner(owner), referee.is_owner(token)) == (True, False)
    with refused("forbidden"):
        access.issue_link(player, "narrator")
    with refused("not_found"):
        access.revoke_links(acoes_table(referee, "Outra"), [link.id])
    access.revoke_links(mission, [link.id])
    for refused_token in (token, owner):
        with refused("unauthorized"):
            referee.enter(refused_token)


def test_a_restore_never_overwrites_and_needs_the_narrators_export(referee, mission):
    mission.throw("test", character="Ana", attribute="força", nd=9, hidden=True)
    whole, partial = exported(mission), exported(mission.as_player())
    mission.throw("roll", notation="1d6")
    with refused("already_exists", "older"):
        referee.restore(io.BytesIO(whole.getvalue()))
    referee.delete("Missão")
    with refused("invalid_file", "narrator"):
        referee.restore(partial)
    assert referee.campaigns() == []
    assert exported(referee.restore(whole)).getvalue() == whole.getvalue()


def with_token(campaign, token):
    """The export, hashed again after its second entry was given another page token."""
    lines = list(map(json.loads, campaign.export()))
    lines[1]["token"] = token
    lines[1]["entry"]["page"] = hashlib.sha256(token.encode()).hexdigest()
    return io.BytesIO("\n".join(map(json.dumps, rechained(lines))).encode())


def test_a_restore_refuses_page_tokens_that_are_short_or_taken(referee, mission):
    other = acoes_table(referee, "Outra")
    short = [with_token(mission, token) for token in ("", "1", "a" * 31, "A" * 32)]
    taken = [with_token(mission, campaign.entry(1).token) for campaign in (mission, other)]
    referee.delete("Missão")
    for export in short:
        with refused("verification_failed", "Entry 2 is wrong"):
            referee.restore(export)
    for export in taken:
        with refused("already_exists", "same page address"):
            referee.restore(export)
    assert [campaign.name for campaign in referee.campaigns()] == ["Outra"]
    assert referee.page(other.entry(1).token)[0].id == other.id


def test_a_backup_lacks_the_secrets_of_waiting_dice_so_the_host_rolls_those(referee, mission):
    mission.throw("test", character="Ana", attribute="força", nd=9, call=True)
    with referee.backend.database.reading() as connection:
        secret = connection.scalar(select(schema.secrets.c.secret))
    export = exported(mission)
    assert secret.hex().encode() not in export.getvalue()
    receipt = mission.overview().receipt
    referee.delete("Missão")
    restored = referee.restore(export)
    assert restored.overview().receipt == receipt
    answered = data(restored.as_player("Ana").do("answer", call=3, nonce="after-restore"))
    assert answered["seats"][0]["origin"] == "host"
    assert verified(restored).rulings == 1


def test_a_link_opens_after_postgres_dropped_the_connection(postgres_server):
    db = postgres_server.new_database()
    with Referee(db) as referee:
        token = referee.issue_owner_token()
        with psycopg.connect(db, autocommit=True) as other:
            other.execute(
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
                "WHERE datname = current_database() AND pid <> pg_backend_pid()"
            )
        assert referee.is_owner(token)


def test_sqlite_is_checkpointed_only_while_no_other_thread_can_write(tmp_path):
    with Referee(tmp_path / "x.db") as referee:
        database, locked = referee.backend.database, []

        @event.listens_for(database.engine, "before_cursor_execute")
        def note(_connection, _cursor, statement, *_rest):
            if "wal_checkpoint" in statement:
                locked.append(database._turn.locked())

        acoes_table(referee).do("erase", character="Ana")
        assert locked == [True]
