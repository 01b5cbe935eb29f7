"""A campaign stays on the device, whatever happens to the tab, the browser or the site."""

import json
import re
import shutil
import sqlite3
from contextlib import closing, suppress

import psutil
import pytest
from playwright.sync_api import Error, expect

from tests.campaign.tables import SAMPLES
from tests.commandline import proeza
from tests.readers import books
from tests.standalone.hosting import UNOPTIMISED, hosted, settle, watch_sockets
from tests.standalone.mirror import store_database
from tests.web.conftest import PHONE, assert_accessible
from tests.web.playing import answer, card, choose, connected, details, roll_dice, settled

pytestmark = [pytest.mark.browser, pytest.mark.slow]
FIXTURES = SAMPLES.parent / "fixtures"
expect.set_options(timeout=60_000)


@pytest.fixture
def launch(chromium, tmp_path):
    """Starts a browser on this test's one profile."""
    started, sockets = [], []

    def launch(**options):
        options = PHONE | {"locale": "en", "reduced_motion": "reduce"} | options
        started.append(
            chromium.launch_persistent_context(tmp_path / "me", **UNOPTIMISED, **options)
        )
        started[-1].set_default_timeout(60_000)
        sockets.append(watch_sockets(started[-1]))
        return started[-1]

    yield launch
    for context in started:
        with suppress(Error):
            context.close()
    assert not any(sockets)


@pytest.fixture
def site(built):
    with hosted(built) as port:
        yield f"http://localhost:{port}/site/"


def opened(browser, address):
    page = browser.new_page()
    page.goto(address)
    return settle(page)


def go(page, *names):
    for name in names:
        page.get_by_role("link", name=re.compile(f"^{name}")).first.click()
        settle(page)


def create(browser, site):
    page = opened(browser, f"{site}#/campaigns/new")
    page.get_by_label("Name", exact=True).fill("Mesa")
    page.get_by_role("button", name="Create").click()
    return connected(page)


def start_roll(page, notation="d20"):
    settled(page)
    roll_dice(page, notation)


def roll(page, number):
    """Roll, and give the receipt as it shows."""
    start_roll(page)
    return receipt(page, number)


def receipt(page, number):
    return details(card(page, number)).locator("code", has_text=f"{number}-").text_content()


def backup(page, folder):
    go(page, "More", "Backup and data")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download a backup").first.click()
    assert re.fullmatch(r"Mesa \d{4}-\d\d-\d\d\.jsonl", download.value.suggested_filename)
    page.get_by_role("button", name="Yes, I have it").click()
    download.value.save_as(folder / "Mesa.jsonl")
    return folder / "Mesa.jsonl"


def assert_log_is(page, folder, receipts):
    """Its backup verifies on the command line, and holds the first entry and these alone."""
    file = backup(page, folder)
    run = proeza(["verify", file, *(f"--receipt={each}" for each in receipts)])
    assert run.status == 0, run
    assert len(file.read_text("utf-8").splitlines()) == 1 + len(receipts)


def kill(profile):
    """End this test's browser with no warning, as a dead battery would."""
    ours = psutil.Process().children(recursive=True)
    for process in ours:
        with suppress(psutil.Error):
            if f"--user-data-dir={profile}" in " ".join(process.cmdline()):
                process.kill()


def test_the_single_file_keeps_a_roll_through_a_killed_browser(launch, built, tmp_path):
    file = (built / "proeza.html").as_uri()
    browser, requests = launch(offline=True), []
    browser.on("request", lambda sent: requests.append(sent.url))
    page = create(browser, file)
    home, first = page.url, roll(page, 2)
    kill(tmp_path / "me")
    page = opened(launch(offline=True), home)
    assert_log_is(page, tmp_path, [first, roll(page, 3)])
    assert [url for url in requests if not url.startswith((file, "blob:", "data:"))] == []


def test_a_tab_killed_in_the_middle_of_a_write_loses_only_that_write(launch, site, tmp_path):
    page = create(launch(), site)
    home, first = page.url, roll(page, 2)
    page.workers[0].evaluate(
        """() => {
          const put = IDBObjectStore.prototype.put;
          let puts = 0;
          IDBObjectStore.prototype.put = function (...given) {
            const request = put.apply(this, given);
            if (++puts === 2) request.onsuccess = () => { console.log("halfway"); for (;;); };
            return request;
          };
        }"""
    )
    with page.expect_console_message(lambda line: line.text == "halfway"):
        start_roll(page)
    expect(page.locator("#call-3")).to_have_count(0)
    kill(tmp_path / "me")
    page = opened(launch(), home)
    expect(page.locator(".play")).to_have_count(1)
    assert_log_is(page, tmp_path, [first, roll(page, 3)])


def test_two_tabs_write_one_log(launch, site, tmp_path):
    browser = launch()
    one = create(browser, site)
    two = opened(browser, one.url)
    receipts = [roll(one, 2), roll(two, 3)]
    expect(one.locator("#call-3")).to_be_visible()
    choose(one, "Dice")
    answer(one, "d6")
    # This tab is now deaf to the other, and learns that it is behind only as it saves.
    one.workers[0].evaluate(
        """() => {
          const save = DeviceStore.prototype.save;
          DeviceStore.prototype.save = async function () {
            DeviceStore.prototype.save = save;
            console.log("decided");
            await new Promise((resolve) => (self.resume = resolve));
            return save.call(this);
          };
        }"""
    )
    connected(one)
    with one.expect_console_message(lambda line: line.text == "decided"):
        one.click("#roll")
    receipts.append(roll(two, 4))
    one.workers[0].evaluate("resume()")
    expect(one.locator("#call-5")).to_contain_text("d6")
    receipts.append(receipt(one, 5))
    assert_log_is(two, tmp_path, receipts)


def test_a_full_device_refuses_a_roll_and_still_gives_a_backup(launch, site, tmp_path):
    page = create(launch(), site)
    first = roll(page, 2)
    page.workers[0].evaluate(
        """() => {
          const put = IDBObjectStore.prototype.put;
          self.freeSpace = () => (IDBObjectStore.prototype.put = put);
          IDBObjectStore.prototype.put = function (value, key) {
            if (key === "head") throw new DOMException("", "QuotaExceededError");
            return put.call(this, value, key);
          };
        }"""
    )
    start_roll(page)
    expect(page.locator(".refusal")).to_contain_text("no room left, so that was not recorded")
    expect(page.locator("#call-3")).to_have_count(0)
    assert_log_is(page, tmp_path, [first])
    page.workers[0].evaluate("void freeSpace()")
    go(page, "Table")
    expect(page.locator("#box-notation")).to_have_value("d20")
    page.click("#roll")
    assert_log_is(page, tmp_path, [first, receipt(page, 3)])


def test_refused_storage_is_explained_and_dice_still_roll(launch, site, tmp_path):
    (tmp_path / "me" / "Default").mkdir(parents=True)
    (tmp_path / "me" / "Default" / "IndexedDB").touch()  # where the browser needs a folder
    page = opened(launch(locale="es"), f"{site}#/campaigns")
    expect(page.locator("main")).to_contain_text("no deja que Proeza guarde datos")
    page.goto(f"{site}#/dice?notation=2d6")
    settle(page).click("#roll")
    expect(page.locator("#ruling [data-pips]")).to_have_count(2)


def test_a_database_of_the_first_release_is_brought_up_to_date(launch, site, tmp_path):
    page = opened(launch(), site)
    store_database(page, next((FIXTURES / "format-1").glob("*.db")).read_bytes())
    go(page, "Home")
    page.get_by_role("button", name="Enter as narrator").first.click()
    number = int(connected(page).locator("#entries").get_attribute("data-at")) + 1
    made = roll(page, number)
    page.reload()
    assert receipt(settle(page), number) == made


def test_an_older_edition_leaves_a_newer_database_alone(launch, site, tmp_path):
    with closing(sqlite3.connect(tmp_path / "newer.db")) as newer:
        newer.executescript("CREATE TABLE alembic_version AS SELECT '9999' AS version_num")
    page = opened(launch(), site)
    store_database(page, (tmp_path / "newer.db").read_bytes())
    go(page, "Home")
    expect(page.locator("#alerts")).to_contain_text("from a newer Proeza, and was left untouched")


@pytest.mark.parametrize(
    ("reply", "words"),
    [({"status": 404}, "could not be downloaded"), ({"body": "<html>"}, "could not start")],
)
def test_a_missing_or_damaged_pack_is_reported(launch, site, reply, words):
    page = launch().new_page()
    page.route("**/wasm-*", lambda route: route.fulfill(**reply))
    page.goto(site)
    expect(page.get_by_role("status")).to_contain_text(words)


def test_only_the_guides_wait_for_their_pack(launch, site):
    page = launch().new_page()
    held = []
    page.route("**/help-*.pack", lambda route: held.append(route))  # noqa: PLW0108
    page.goto(f"{site}#/campaigns/new")
    expect(page.get_by_role("button", name="Create")).to_be_visible()
    page.get_by_role("link", name="Help").click()
    held[0].abort()
    expect(page.locator("main")).to_contain_text("The guides could not be downloaded")
    page.unroute("**/help-*.pack")
    page.reload()
    expect(page.locator("h1")).to_have_text("First steps")


def publish_update(folder):
    """Make the site a new version, whose pack of pages has another name."""
    old = next(folder.glob("pages-*.pack"))
    new = old.rename(folder / "pages-next.pack")
    version = re.search('VERSION = "(.*?)"', (folder / "service-worker.js").read_text())[1]
    for file in (folder / "index.html", folder / "service-worker.js"):
        text = file.read_text("utf-8")
        file.write_text(text.replace(old.name, new.name).replace(version, "next"), "utf-8")
    return new


def update(page):
    """Have the browser look for a new version, and give the state in which that ends."""
    return page.evaluate(
        """async () => {
          const { installing } = await (await navigator.serviceWorker.ready).update();
          while (installing && !["activated", "redundant"].includes(installing.state)) {
            await new Promise((resolve) => (installing.onstatechange = resolve));
          }
          return installing?.state;
        }"""
    )


def test_it_works_offline_and_an_update_comes_whole_or_not_at_all(launch, built, tmp_path):
    folder = shutil.copytree(built / "site", tmp_path / "host" / "my" / "proeza")
    browser = launch()
    with hosted(tmp_path / "host") as port:
        page = create(browser, f"http://localhost:{port}/my/proeza/")
        home, first = page.url, roll(page, 2)
        page.evaluate("navigator.serviceWorker.ready.then(() => {})")
        errors = browser.new_cdp_session(page).send("Page.getInstallabilityErrors")
        assert errors == {"installabilityErrors": []}
        pack = publish_update(folder)
        whole = pack.read_bytes()
        pack.write_bytes(whole[:-1])
        assert update(page) == "redundant"
    browser.close()

    browser = launch()
    page = opened(browser, home)
    assert "pages-next" not in page.evaluate("build.packs.pages.file")
    second = roll(page, 3)
    pack.write_bytes(whole)
    with hosted(tmp_path / "host", port):
        assert update(page) == "activated"
    browser.close()

    page = opened(launch(), home)
    assert page.evaluate("build.packs.pages.file") == "pages-next.pack"
    assert_log_is(page, tmp_path, [first, second, roll(page, 4)])


def test_a_first_visit_from_the_first_screen_to_a_restored_backup(launch, site, tmp_path):
    page = launch().new_page()
    held = []
    page.route("**/wasm-*", lambda route: held.append(route))  # noqa: PLW0108
    page.goto(site)
    expect(page.get_by_role("status")).to_have_text("Getting ready…")
    assert_accessible(page)
    page.get_by_role("button", name="Try a sample campaign").click()
    held[0].continue_()
    expect(connected(page).locator("h1")).to_contain_text("(")
    page.unroute_all()

    go(page, "Home", "New campaign")
    page.get_by_label("Name", exact=True).fill("Mesa")
    page.get_by_role("button", name="Create").click()
    go(page, "Import")
    rows = [line.split(";") for line in ("Nome;Destreza", "Ana;B", "Rui;C")]
    (book := tmp_path / "fichas.xlsx").write_bytes(books.xlsx(Fichas=rows))
    page.set_input_files("#upload [type=file]", book)
    page.get_by_role("button", name="Upload", exact=True).click()
    page.locator("#review").get_by_role("button", name="Save").click()
    expect(page.locator("#sheets li")).to_have_count(2)
    go(page, "More", "Invite")
    expect(page.locator("#consent")).to_contain_text("through public relays")
    for _page in range(2):
        page.go_back()
        settle(page)
    expect(page.locator("#sheets li")).to_have_count(2)
    file = backup(page, tmp_path)
    expect(page.locator("#where")).to_contain_text("Only in this browser")
    assert_accessible(page)
    page.get_by_label("name to confirm").fill("Mesa")
    page.get_by_role("button", name="Delete for good").click()

    page.set_input_files("#restore [type=file]", SAMPLES / "rodada.csv")
    expect(page.locator("#restore .refusal")).to_contain_text("Nothing was restored")
    page.set_input_files("#restore [type=file]", file)
    expect(page.locator("#alerts")).to_contain_text("as in the backup, up to entry 2")
    go(page, "Sheets")
    expect(page.locator("#sheets li")).to_have_count(2)
    page.get_by_text("Português").click()
    settle(page).goto(f"{site}#/campaigns")
    page.reload()
    expect(page.locator("#own h2")).to_have_text("Suas campanhas")


def test_the_downloads_are_within_their_limits(built):
    assert sum(file.stat().st_size for file in (built / "site").iterdir()) <= 12_000_000
    assert (built / "proeza.html").stat().st_size <= 18_000_000
    for file in ("site/LICENSES.txt", "proeza.html"):
        text = (built / file).read_text("utf-8")
        for name in ("Mozilla Public License", "PYTHON SOFTWARE FOUNDATION", "Michael Bayer"):
            assert name in text


def test_a_download_is_no_backup_until_the_narrator_has_the_file(launch, site):
    page = create(launch(accept_downloads=False), site)
    go(page, "Sheets")
    reminder = page.locator("#backup-reminder")
    for words, left in (("Cancel", 1), ("Yes, I have it", 0)):
        reminder.get_by_role("link", name="Download a backup").click()
        page.locator("#confirmation").get_by_role("button", name=words).click()
        expect(reminder.locator(".reminder")).to_have_count(left)


def test_a_backup_that_the_share_sheet_took_counts(launch, site):
    browser = launch()
    browser.add_init_script(
        "navigator.canShare = () => true;"
        "navigator.share = async ({ files }) => void (self.shared = await files[0].text());"
    )
    page = create(browser, site)
    go(page, "Sheets")
    page.get_by_role("button", name="Send it to yourself").click()
    expect(page.locator(".reminder")).to_have_count(0)
    assert json.loads(page.evaluate("shared"))["entry"]["number"] == 1


IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 17_4 like Mac OS X) AppleWebKit/605.1.15 "


@pytest.mark.parametrize(
    ("agent", "way"),
    [("Mobile/15E148 Instagram 320.0", "Open in my browser"), ("Safari/604.1", "Home Screen")],
)
def test_where_storage_may_not_last_the_way_out_comes_first(launch, site, agent, way):
    page = opened(launch(user_agent=IPHONE + agent), f"{site}#/campaigns/new")
    expect(page.locator("#fleeting").get_by_text(way)).to_be_visible()
    expect(page.get_by_role("button", name="Create")).to_be_hidden()
    page.get_by_label("Go on here").check()
    expect(page.get_by_role("button", name="Create")).to_be_visible()


def test_an_old_browser_is_told_the_least_versions_and_downloads_nothing(launch, site):
    browser, requests = launch(), []
    browser.add_init_script("delete self.DecompressionStream")
    browser.on("request", lambda sent: requests.append(sent.url))
    page = browser.new_page()
    page.goto(site)
    expect(page.locator("body")).to_contain_text("at least Chrome 112")
    assert [url for url in requests if "wasm" in url] == []


def test_a_preview_of_the_file_says_why_it_cannot_run(launch, built):
    page = launch(java_script_enabled=False).new_page()
    page.goto((built / "proeza.html").as_uri())
    expect(page.get_by_text("shows this file only as a preview")).to_be_visible()


def test_a_campaign_can_be_deleted_when_the_device_is_full(launch, site):
    browser = launch()
    page = create(browser, site)
    roll(page, 2)
    page.evaluate("navigator.serviceWorker.ready.then(() => true)")  # the site is cached too
    address = page.url
    browser.close()  # or for half a minute it would remember that it had room
    browser = launch()
    page = opened(browser, address)
    # A real quota, counted by the browser, that leaves no room.
    used = page.evaluate("navigator.storage.estimate().then((found) => found.usage)")
    quota = {"origin": site.removesuffix("/site/"), "quotaSize": used}
    browser.new_cdp_session(page).send("Storage.overrideQuotaForOrigin", quota)
    start_roll(page, "5000d1000000")
    expect(page.locator(".refusal")).to_contain_text("no room left")
    go(page, "More", "Backup and data")
    page.get_by_label("name to confirm").fill("Mesa")
    page.get_by_role("button", name="Delete for good").click()
    expect(page.locator(".welcome")).to_be_visible()
    page.reload()
    expect(settle(page).locator("#own li")).to_have_count(0)
