"""What 0.2.0 left in a browser opens in the site and in the file.

The fixture is that release's IndexedDB and localStorage, and must never be remade. It has two
campaigns, a backup of one, Portuguese as the language, and three drafts of games.
"""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.standalone.hosting import UNOPTIMISED, hosted, settle
from tests.web.conftest import PHONE
from tests.web.playing import card, connected, go, roll_dice

pytestmark = [pytest.mark.browser, pytest.mark.slow]
KEPT = Path(__file__).parent.parent / "fixtures" / "format-2" / "browser-storage.json"
_STORE = """async (text) => {
  const kept = JSON.parse(text);
  Object.assign(localStorage, kept.localStorage);
  const opening = indexedDB.open("proeza", 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore("files");
  await new Promise((resolve) => (opening.onsuccess = resolve));
  const transaction = opening.result.transaction("files", "readwrite");
  for (const [key, value] of kept.files) {
    if (value.bytes) value.bytes = Uint8Array.from(atob(value.bytes), (each) => each.charCodeAt(0));
    transaction.objectStore("files").put(value, key);
  }
  await new Promise((resolve) => (transaction.oncomplete = resolve));
}"""


@pytest.fixture(params=["site", "file"])
def page(request, chromium, built, tmp_path):
    """The first page of today's edition, on a device that 0.2.0 has used."""
    context = chromium.launch_persistent_context(tmp_path, **UNOPTIMISED, **PHONE, locale="en")
    context.set_default_timeout(60_000)
    with hosted(built) as port, context:
        is_site, page = request.param == "site", context.new_page()
        # A page of the same origin that is not Proeza.
        page.goto(f"http://localhost:{port}/" if is_site else Path(__file__).parent.as_uri())
        page.evaluate(_STORE, KEPT.read_text("utf-8"))
        page.goto(f"http://localhost:{port}/site/" if is_site else (built / "proeza.html").as_uri())
        yield settle(page)


def open_draft(page, draft):
    page.goto(page.url.partition("#")[0] + "#/editor")
    settle(page).click(f"#drafts a[href*='{draft}']")


def test_its_campaigns_and_drafts_open_and_go_on(page):
    expect(page.locator("#own li")).to_contain_text(["Mesa", "Thursdays"])
    go(page, "Mesa")
    expect(card(connected(page), 2)).to_contain_text("2d6+1")
    expect(card(page, 2).locator(".die")).to_have_text(["3", "5"])
    expect(page.locator(".reminder")).to_have_count(0)
    roll_dice(page, "d20")
    expect(card(page, 3)).to_be_visible()

    open_draft(page, "d09a415e0c38")  # left in the middle of a formula
    expect(page.locator("#throw-0-step-0-formula-box")).to_have_value("2d6 + 1 + ")
    open_draft(page, "b12d3b00cb03")
    page.click('button[value="open rules"]')
    expect(page.locator("main")).to_contain_text("Graze")
    open_draft(page, "418b9e974661")  # of the game of a campaign
    expect(page.locator("#throw-0-step-1-formula-box")).to_have_value(
        "dice + attribute + bonus + 1"
    )
    page.click('button[value="open use"]')
    page.get_by_role("button", name="Salvar a nova versão").click()
    expect(page.locator("#game-text")).to_contain_text("bonus + 1")
