"""Some of the server's browser scenes, played again with no server.

Each costs three times as much here, so there is one for each kind of page and of browser feature.
To add one, name it in `SCENES`. It must get its one page from `visit`, `enter` or `narrate`.
"""

from importlib import import_module

import pytest
from playwright.sync_api import Locator, Page, expect

from tests.campaign.tables import acoes_table
from tests.standalone.hosting import UNOPTIMISED, hosted, settle
from tests.standalone.mirror import Mirror
from tests.web import test_forum_pages
from tests.web.conftest import HOST, PHONE
from tests.web.page_check import PageCheck
from tests.web.playing import connected

pytestmark = [pytest.mark.browser, pytest.mark.slow]

SCENES = {
    "test_browser": [
        "test_a_test_is_weighed_ruled_and_copied_on_a_phone",
        "test_the_dice_page_charts_and_rolls",
    ],
    "test_scenes": [
        "test_a_mission_with_forum_dice_and_only_the_narrator",
        "test_real_dice_are_tapped_in_and_a_failure_is_tried_again",
    ],
    "test_reach": [
        "test_the_narrator_asks_the_whole_party_in_five",
        "test_a_monsters_blow_with_real_dice_and_its_damage_take_four",
    ],
    "test_in_sight": ["test_a_monster_that_fell_and_left_comes_back_when_the_blow_is_voided"],
    "test_controls": ["test_a_throw_with_wrong_terms_is_set_up_again_with_its_die"],
    "test_advice_scenes": [
        "test_advice_without_a_campaign",
        "test_the_narrator_asks_for_a_difficulty_and_calls_with_it",
    ],
    "test_secret_scenes": [
        "test_a_live_card_is_copied_as_the_public_has_it_and_keeps_what_is_typed",
    ],
    "test_forum_pages": [
        "test_from_a_pasted_thread_to_the_next_post",
        "test_a_round_with_no_campaign",
    ],
    "test_saved_rolls": ["test_the_narrator_keeps_rolls_and_taps_them_at_the_table"],
    "test_editor_scenes": [
        "test_a_game_is_made_played_changed_and_verified",
        "test_a_draft_outlasts_reload_back_a_language_and_a_second_tab",
        "test_a_game_travels_as_a_file_and_as_a_link",
    ],
    "test_file_game_scenes": [
        "test_a_ready_game_is_played_with_no_campaign",
        "test_a_half_typed_sheet_outlasts_a_reload_and_is_forgotten_once_saved",
    ],
    "test_verify_page": ["test_a_player_checks_a_post"],
    "test_help_pages": ["test_a_guide_is_read_on_a_phone_and_follows_the_language"],
}
for module, names in SCENES.items():
    globals().update({name: getattr(import_module(f"tests.web.{module}"), name) for name in names})


@pytest.fixture(scope="module")
def site(built):
    """Under a sub-path, and on plain HTTP, where a browser offers the least."""
    with hosted(built) as port:
        yield f"http://{HOST}:{port}/site/"


@pytest.fixture(scope="module")
def browser(chromium):
    return chromium.launch(**UNOPTIMISED)


@pytest.fixture
def mirror(tmp_path):
    made = Mirror(tmp_path / "mirror.db")
    yield made
    made.referee.close()


@pytest.fixture
def host(mirror):
    return mirror.referee


def wait_after_steps(monkeypatch, site):
    """Playwright waits for a page from a server, but knows nothing of one from the worker."""

    def waiting(step, page_of):
        def stepped(subject, *args, **options):
            result = step(subject, *args, **options)
            settle(page_of(subject))
            return result

        return stepped

    goto = Page.goto

    def go_to_path(page, address, **options):
        return goto(page, f"{site}#{address}" if address.startswith("/") else address, **options)

    def press(page, name):
        page.get_by_role("button", name=name).click()
        expect(page.locator("form[aria-busy]")).to_have_count(0)
        settle(page)

    monkeypatch.setattr(Page, "goto", go_to_path)
    for name in ("goto", "reload", "go_back", "click"):
        monkeypatch.setattr(Page, name, waiting(getattr(Page, name), lambda page: page))
    monkeypatch.setattr(Locator, "click", waiting(Locator.click, lambda locator: locator.page))
    monkeypatch.setattr(test_forum_pages, "press", press)  # its own waits for the network


@pytest.fixture
def visit(browser, site, monkeypatch):
    wait_after_steps(monkeypatch, site)
    contexts, requests, check = [], [], PageCheck(monkeypatch)

    def visit(path, device=PHONE, **options):
        options = {"locale": "en", "reduced_motion": "reduce"} | device | options
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        check.watch(page)
        page.on("request", lambda sent: requests.append(sent.url))
        page.goto(path)
        return page

    yield visit
    try:
        check.check()
    finally:
        for context in contexts:
            context.close()
    assert [url for url in requests if not url.startswith((site, "blob:", "data:"))] == []


@pytest.fixture
def enter(visit, mirror):
    def enter(campaign, device=PHONE, **options):
        page = visit("/", device, **options)
        mirror.attach(page)
        page.goto("/campaigns")
        page.locator(f"#narrate-{campaign.id} button").click()
        return connected(page)

    return enter


@pytest.fixture
def narrate(enter):
    def narrate(campaign, path, device=PHONE, **options):
        page = enter(campaign, device, **options)
        page.goto(f"/c/{campaign.id}{path}")
        return page

    return narrate


def test_erased_text_leaves_the_database_on_the_device(host, narrate, tmp_path):
    campaign = acoes_table(host)
    page = narrate(campaign, "/records")
    page.get_by_label("Character").select_option("Ana")
    page.get_by_label("cannot be undone").check()
    page.get_by_role("button", name="Erase for good").click()
    expect(page.locator("#backup-reminder")).to_contain_text("3 entries")
    assert campaign.overview().entries == 3  # which also copies the device's file here
    stored = (tmp_path / "mirror.db").read_bytes()
    assert (b"jogador1" in stored, b"jogador2" in stored) == (True, False)
