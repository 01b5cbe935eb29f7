"""A game that Proeza has never heard of plays a campaign on Discord."""

import pytest

from proeza import verify
from proeza.service.access import issue_link
from tests.campaign.tables import exported
from tests.discord.stage import User
from tests.games.test_third_game import DARTS


@pytest.fixture
def games():
    return [DARTS]


def test_it_plays_a_campaign(stage, faces):
    campaign = stage.referee.create("Pub", "darts", {"mark": 7})
    campaign.do("add", name="Ana")
    narrator, ana = User(stage), User(stage)
    narrator.use("campaign tie", link=issue_link(campaign, "narrator")[1])
    narrator.use("campaign player", user=ana.id, character="Ana")
    assert narrator.offered("darts-shot", character="") == ["Ana"]
    # Of the 16 pairs of faces, 6 come to 6 or more.
    assert "3/8" in narrator.use("darts-shot", aim=1, odds=True).private_text

    (call,) = narrator.use("darts-shot", aim=1, character="Ana").public
    faces += [2, 3]  # 6 with the aim, a hit by the standard rules
    assert "**Miss**" in ana.press(call, "Roll").public_text

    hidden = narrator.use("darts-shot", aim=2, character="Ana", hidden=True)
    faces += [2, 3]
    assert "Hit" not in ana.press(hidden.public[0], "Roll").public_text
    (panel,) = narrator.press(hidden.public[0], "Narrator's choices").private
    assert "**Hit**" in narrator.press(panel, "Publish").public_text
    form = narrator.press(panel, "Void")
    voided = narrator.fill(form, "off the board").public_text
    assert "Voided: Hit" in voided
    assert "off the board" not in voided  # the throw is still hidden
    assert verify(exported(campaign), games=[DARTS]).entries == campaign.overview().entries
