"""A database and exports of format 3, which every later release must open. Never remake them.

The database is format 2's, played on, so `acoes.jsonl` spans all three formats. Between them the
exports have every kind of event. `ana.json` is a character's file from another campaign.
"""

import json
from itertools import groupby
from pathlib import Path

import pytest

import proeza
from proeza.service import forum
from proeza.service.distance.invitations import distant_table
from proeza.storage.migrate import revision_of
from proeza.storage.schema import REVISIONS
from tests.campaign.log import second_verifier
from tests.campaign.tables import data, verified
from tests.storage import test_first_format as first
from tests.storage import test_second_format as second
from tests.storage.released import fill

KEPT = Path(__file__).parent.parent / "fixtures" / "format-3"
RECEIPTS = {
    "acoes": "29-sowwocrvulrq3ynq",
    "aedos": "37-5sfh7h6vadwjwqqs",
    "d20": "26-njhnhswwowkn2i5n",
}


def export(game):
    return second.export(game, KEPT)


def formats(lines):
    """Each format in an export, with how many entries it has."""
    every = (json.loads(line)["entry"]["format"] for line in lines)
    return [(number, len(list(entries))) for number, entries in groupby(every)]


def life(campaign, name):
    return campaign.character(name).tracked[0].value


@pytest.mark.parametrize("game", RECEIPTS)
def test_an_export_still_verifies_and_restores(referee, game):
    with (KEPT / f"{game}.jsonl").open("rb") as file:
        verification = proeza.verify(file, [RECEIPTS[game]])
        file.seek(0)
        restored = referee.restore(file)
    assert verification.pinned == verification.entries
    assert restored.overview().receipt == RECEIPTS[game]
    assert second_verifier.verify(export(game), [RECEIPTS[game]])["entries"] == verification.entries
    assert bool(distant_table(restored)) == (game == "d20")


def test_one_campaign_spans_all_three_formats():
    assert export("acoes").startswith(second.export("acoes"))
    assert formats(export("acoes").splitlines()) == [(1, 7), (2, 13), (3, 9)]
    receipts = [each["acoes"] for each in (first.RECEIPTS, second.RECEIPTS, RECEIPTS)]
    with (KEPT / "acoes.jsonl").open("rb") as file:
        assert proeza.verify(file, receipts).pinned == 29


@pytest.mark.parametrize(("release", "revision"), [(first, "0001"), (second, "0002")])
def test_an_earlier_database_is_migrated_and_catches_up(db, tmp_path, release, revision):
    fill(db, release.KEPT, revision, tmp_path)
    with proeza.Referee(db) as referee, (KEPT / "acoes.jsonl").open("rb") as backup:
        with referee.backend.database.reading() as connection:
            assert revision_of(connection) == REVISIONS[-1]
        assert referee.campaign("Missão").overview().receipt == release.RECEIPTS["acoes"]
        campaign = referee.restore(backup)
        assert "".join(campaign.export()) == export("acoes")
        campaign.do("answer", call=29, dice=[9])
        assert verified(campaign, release.RECEIPTS["acoes"], RECEIPTS["acoes"]).entries == 30


def test_a_database_still_opens_and_plays_on(db, tmp_path):
    fill(db, KEPT, "0003", tmp_path)
    with proeza.Referee(db) as referee:
        campaigns = {campaign.game.key: campaign for campaign in referee.campaigns()}
        assert {game: "".join(campaigns[game].export()) for game in RECEIPTS} == {
            game: export(game) for game in RECEIPTS
        }
        for viewer in (*campaigns.values(), *(each.as_player() for each in campaigns.values())):
            assert all(entry.receipt in proeza.explain(entry) for entry in viewer.entries())

        # The hidden call's secret was kept, and its DF is 12 − 4.
        docks = campaigns["acoes"].in_mission("Docas")
        assert forum.bookmark(docks) == 28
        docks.as_player("Ana").do("answer", call=29, nonce="years-later")
        answer = data(docks.do("publish", call=29))
        assert (answer["df"], answer["seats"][0]["origin"]) == (8, "proved")
        # Ana's wound came home once already, and her ropes have not.
        docks.import_characters((KEPT / "ana.json").read_bytes(), confirm=True)
        assert (life(docks, "Ana"), docks.character("Ana").sheet.belongings["cordas"]) == (25, 3)

        # Caio has bled for 1 of his 18, and burns for 2 as his turn begins.
        mine = campaigns["d20"]
        mine.do("next-turn", character="Caio")
        assert life(mine, "Caio") == 15
        assert mine.as_guest("lia").viewer.characters == (mine.character("Caio").id,)
        assert [link.characters for link in distant_table(mine).links] == [(1,)]
        assert data(mine.do("approve", entry=26, number="12"))["status"] == "waiting"
        assert verified(mine, RECEIPTS["d20"]).pinned == 26
