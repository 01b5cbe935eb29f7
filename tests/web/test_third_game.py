"""A game that Proeza has never heard of is played as a campaign in the browser."""

import pytest
from playwright.sync_api import expect

from proeza import Referee, verify
from tests.campaign.tables import exported
from tests.games.test_third_game import DARTS
from tests.web import playing
from tests.web.playing import (
    answer,
    choose,
    faces,
    go,
    latest,
    press,
    send,
)

site, enter = playing.site, playing.enter


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    with Referee(tmp_path_factory.mktemp("darts") / "darts.db", games=[DARTS]) as referee:
        yield referee


def aim(page, number):
    choose(page, "Meg", DARTS.throws[0].info.title.text())
    answer(page, number)


@pytest.mark.browser
def test_it_is_played_as_a_campaign(host, visit, enter):
    narrator = visit(f"/join#{host.issue_owner_token()}")
    go(narrator, "New campaign")
    narrator.get_by_label("Name", exact=True).fill("The Crown")
    press(narrator, "Create")
    go(narrator, "New character")
    narrator.get_by_label("Name", exact=True).fill("Meg")
    press(narrator, "Save")
    expect(narrator.locator("#sheets li")).to_have_count(1)
    campaign = host.campaign("The Crown")
    meg = enter(campaign, "Meg")

    go(narrator, "More", "Rules")
    narrator.get_by_label("Mark").fill("5")
    press(narrator, "Save")
    expect(narrator.locator("#alerts")).to_contain_text("Saved")
    go(narrator, "Table")
    aim(narrator, "3")
    expect(narrator.locator("#chance")).to_contain_text("100%")  # two d4 and 3 are at least 5
    send(narrator, "#ask")
    press(meg, "Roll for Meg")
    expect(meg.locator("[data-proved]")).to_be_visible()
    expect(latest(narrator)).to_contain_text("Hit")

    aim(narrator, "0")
    faces(narrator, 1, 3)
    expect(latest(meg)).to_contain_text("Miss")  # 1 + 3 is under the mark
    verify(exported(campaign), [campaign.overview().receipt], games=[DARTS])
