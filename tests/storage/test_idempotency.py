"""Requests that the first release recorded are known again. Every hash here was made by it."""

import json
from pathlib import Path

import pytest
from msgspec import Struct, field
from sqlalchemy import update

from proeza.campaign.calls.rounds import SettleRound
from proeza.campaign.calls.throw import MakeThrow
from proeza.campaign.views.viewer import NARRATOR
from proeza.service.commands import COMMANDS
from proeza.service.idempotency import digest, request_mark
from proeza.storage.schema import entries
from proeza.tabular.rows import Row
from tests.campaign.tables import data, refused

KEPT = Path(__file__).parent.parent / "fixtures" / "format-1-requests.jsonl"
REQUESTS = list(map(json.loads, KEPT.read_text(encoding="ascii").splitlines()))


@pytest.mark.parametrize("kept", REQUESTS, ids=lambda kept: kept["command"])
def test_each_command_has_the_hash_that_it_had(kept):
    command = COMMANDS[kept["command"]].read(kept["options"])
    assert request_mark(NARRATOR, "k", [command]).asked == kept["hash"]


def test_a_round_has_the_hash_that_it_had():
    settle = SettleRound([Row(1, ("Nome", "ND")), Row(2, ("Zé",))], "", ())
    assert digest(settle) == "d7fd23ec5a2492ef48e3f523227788042811716aa871825adb3515abd1937c54"


def test_a_request_from_before_an_upgrade_returns_its_entries(referee, mission):
    ana, roll = mission.as_player("Ana"), MakeThrow("roll", {"notation": "1d20 ação"})
    first = data(ana.run(roll))
    as_it_was = update(entries).values(
        request_key="857268d76cc9c4fbacab2d04e0b51928bc351fbf2e188d89bed39a85ac45f90a",
        request_hash="27deb25d8edae90115b6e905dfae962283b7c38fbe79e657238f11acf2dbdbab",
    )
    with referee.backend.database.writing() as connection:
        connection.execute(as_it_was.where(entries.c.number == first["entry"]))
    again = ana.run(roll, key="tap")
    assert (again.repeated, data(again)) == (True, first)
    with refused("key_reused"):
        ana.run(MakeThrow("roll", {"notation": "1d6"}), key="tap")
    assert mission.overview().entries == first["entry"]


def test_a_new_name_or_an_unused_new_field_changes_no_hash():
    class Rest(Struct):
        verb = "rest"
        hours: int = 8

    class Repose(Struct):
        verb = "rest"
        watch: list[str] = field(default_factory=list)
        hours: int = 8

    class March(Rest):
        verb = "march"

    assert digest(Rest(hours=4)) == digest(Repose(hours=4))
    others = [Rest(hours=4), Rest(), Repose(["Ana"], 4), March(hours=4)]
    assert len(set(map(digest, others))) == len(others)
