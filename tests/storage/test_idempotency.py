"""Telling a request that is sent again from a new one, also across an upgrade."""

import json
import shutil
from pathlib import Path

import pytest
from msgspec import Struct, field
from sqlalchemy import update

from proeza import Referee
from proeza.campaign.calls.throw import MakeThrow
from proeza.campaign.commands import COMMANDS
from proeza.service.idempotency import digest
from proeza.storage.schema import entries
from tests.campaign.tables import refused

KEPT = Path(__file__).parent.parent / "fixtures"
REQUESTS = (KEPT / "format-1-requests.jsonl").read_text(encoding="ascii").splitlines()


def test_a_request_from_before_an_upgrade_is_not_done_again(tmp_path):
    # The first release stored this for the key "tap" of the player of character 2.
    key = "857268d76cc9c4fbacab2d04e0b51928bc351fbf2e188d89bed39a85ac45f90a"
    with Referee(shutil.copy(KEPT / "format-1" / "proeza.db", tmp_path)) as referee:
        mission = referee.campaign("Missão")
        ana, length = mission.as_player("Ana"), mission.overview().entries
        (kept,) = (each for each in map(json.loads, REQUESTS) if each["command"] == "propose")
        row = (entries.c.campaign == mission.number) & (entries.c.number == 3)
        with referee.backend.database.writing() as connection:
            stored = update(entries).values(request_key=key, request_hash=kept["hash"])
            connection.execute(stored.where(row))
        again = ana.run(COMMANDS[kept["command"]].read(kept["options"]), key="tap")
        assert (again.repeated, [entry.number for entry in again.entries]) == (True, [3])
        assert mission.overview().entries == length


def test_a_new_name_or_an_unused_new_field_changes_no_hash():
    class Rest(Struct, omit_defaults=True):
        verb = "rest"
        hours: int = 8

    class Repose(Struct, omit_defaults=True):
        verb = "rest"
        watch: list[str] = field(default_factory=list)
        hours: int = 8

    class March(Rest):
        verb = "march"

    assert digest(Rest(hours=4)) == digest(Repose(hours=4))
    others = [Rest(hours=4), Rest(), Repose(["Ana"], 4), March(hours=4)]
    assert len(set(map(digest, others))) == len(others)


@pytest.mark.parametrize("kind", COMMANDS.values())
def test_every_command_leaves_its_defaults_out_of_its_hash(kind):
    assert kind.__struct_config__.omit_defaults


def test_an_option_that_is_not_json_can_be_sent_again(local_mission):
    def roll(faces):
        return local_mission.run(MakeThrow("roll", {"notation": "2d6", "dice": faces}), key="k")

    assert [roll(range(1, 3)).repeated for _each in range(2)] == [False, True]
    with refused("key_reused", "another request"):
        roll(range(2, 4))
