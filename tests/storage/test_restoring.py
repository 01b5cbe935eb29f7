"""A backup restores to the same campaign, brings it forward, or changes nothing."""

import io

import pytest

from proeza import Referee
from proeza.service.forum import bookmark, mark_posted
from tests.campaign.tables import data, exported, refused, verified

TEST = {"character": "Ana", "attribute": "força", "nd": 9}


@pytest.fixture
def elsewhere(tmp_path):
    with Referee(tmp_path / "elsewhere.db") as referee:
        yield referee


def text(campaign):
    return "".join(campaign.export())


def test_it_has_the_same_last_receipt_and_bookmark(mission, elsewhere):
    mission.throw("test", **TEST)
    mark_posted(mission, "3")
    mission.throw("test", **TEST, call=True)
    restored = elsewhere.restore(exported(mission))
    assert (restored.overview().receipt, bookmark(restored)) == (mission.overview().receipt, 3)
    assert text(restored) == text(mission)
    assert '"posted"' not in text(mission.as_player())


def test_a_newer_backup_brings_the_campaign_forward(referee, mission, elsewhere):
    call = data(mission.throw("test", **TEST, call=True))["entry"]
    hidden = data(mission.throw("test", **TEST, hidden=True))["entry"]
    away = elsewhere.restore(exported(mission))
    away.do("adjust", character="Ana", value="PV", by=-3)
    away.do("reveal", call=hidden)
    away.do("erase", character="Alfredo")
    mark_posted(away, "5")
    forward = referee.restore(exported(away))
    assert (text(forward), text(forward.as_player())) == (text(away), text(away.as_player()))
    assert (len(referee.campaigns()), bookmark(forward)) == (1, 5)
    assert forward.character("Ana").tracked[0].value == 27
    # The secret of the call that waits never left this database.
    answer = data(forward.do("answer", call=call, nonce="a-good-nonce"))
    assert answer["seats"][0]["origin"] == "proved"
    assert verified(forward).entries == answer["entry"]


def test_the_same_backup_changes_nothing(referee, mission):
    before = text(mission)
    assert text(referee.restore(exported(mission))) == before


def test_an_older_backup_changes_nothing_and_says_so(referee, mission):
    older = exported(mission)
    mission.throw("test", **TEST)
    before = text(mission)
    with refused("already_exists", "it ends at entry 2, and the campaign at entry 3"):
        referee.restore(older)
    assert text(mission) == before


def test_a_backup_that_was_played_apart_changes_nothing_and_says_where(referee, mission, elsewhere):
    away = elsewhere.restore(exported(mission))
    for campaign in (mission, away, away):
        campaign.throw("test", **TEST)
    before = text(mission)
    with refused("already_exists", "the same up to entry 2, and were then played apart"):
        referee.restore(exported(away))
    assert text(mission) == before


def test_a_newer_backup_that_fails_at_its_end_changes_nothing(referee, mission, elsewhere):
    away = elsewhere.restore(exported(mission))
    away.throw("test", **TEST, dice=[2])
    away.throw("test", **TEST, dice=[8])
    before = text(mission)
    with refused("verification_failed", "Entry 4"):
        referee.restore(io.BytesIO(text(away).replace("[8]", "[9]").encode()))
    assert text(mission) == before
