"""The main scenes in Firefox, and in WebKit, Safari's engine, as WebKitGTK has it.

Playwright drives only its own builds of those, so these go through WebDriver.
"""

import os
import shutil
import subprocess
from contextlib import closing, contextmanager

import pytest
from playwright.sync_api import sync_playwright
from selenium import webdriver
from selenium.common import WebDriverException
from selenium.webdriver import Keys
from selenium.webdriver.support.ui import WebDriverWait

from proeza.service.access import issue_link
from tests.campaign.tables import acoes_table
from tests.standalone.distance import playing as distance
from tests.standalone.distance.relays import Relay
from tests.standalone.hosting import UNOPTIMISED, hosted
from tests.web import playing
from tests.web.conftest import HOST
from tests.web.playing import NAMES, life, mine

pytestmark = [
    pytest.mark.browser,
    pytest.mark.slow,
    pytest.mark.filterwarnings("ignore:setting remote_server_addr"),  # Selenium's own call
]

host, site = playing.host, playing.site

_IN_SIGHT = """const { x, y, width, height } = arguments[0].getBoundingClientRect();
const found = [y + 2, y + height - 2].map((y) => document.elementFromPoint(x + width / 2, y));
return found.every((each) => arguments[0].contains(each));"""


class Phone:
    """It touches and reads only what is in sight."""

    def __init__(self, driver, site):
        self.driver, self.site = driver, site.replace(HOST, "127.0.0.1")

    def open(self, path):
        self.driver.get(self.site + path)

    def enter(self, campaign, *characters):
        role = "player" if characters else "narrator"
        self.open(f"/join#{issue_link(campaign, role, characters)[1]}")
        self.until(lambda: self.driver.find_element("css selector", ".connection.on"))

    def until(self, condition):
        waiting = WebDriverWait(self.driver, 120, 0.05, ignored_exceptions=[WebDriverException])
        return waiting.until(lambda _driver: condition())

    def see(self, selector, words=""):
        def in_sight():
            if self.driver.find_elements("css selector", "form[aria-busy], [data-loading]"):
                return None
            parts = self.driver.find_elements("css selector", selector)
            fitting = (part for part in parts if words in part.text)
            return next((p for p in fitting if self.driver.execute_script(_IN_SIGHT, p)), None)

        return self.until(in_sight)

    def tap(self, selector, words=""):
        self.see(selector, words).click()

    def choose(self, *labels):
        for label in labels:
            self.tap("#composer .option", label)


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not on PATH")


@contextmanager
def firefox(home):
    options = webdriver.FirefoxOptions()
    options.binary_location, options.enable_bidi = program("firefox-esr"), True
    options.add_argument("-headless")
    options.set_preference("network.dns.forceResolve", "127.0.0.1")  # nothing leaves this machine
    options.set_preference("intl.accept_languages", "en")
    service = webdriver.FirefoxService(program("geckodriver"), env=home)
    with webdriver.Firefox(options, service) as driver:
        size = {"width": 360, "height": 640}
        driver.browsing_context.set_viewport(context=driver.current_window_handle, viewport=size)
        yield driver


@contextmanager
def webkit(home):
    """Its window is as narrow as its toolbar allows, which is about 450 pixels."""
    command = [program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            home |= {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            service = webdriver.WebKitGTKService(program("WebKitWebDriver"), env=home)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
                driver.set_window_size(360, 640)
                toolbar = driver.execute_script("return outerHeight - innerHeight")
                driver.set_window_size(360, 640 + toolbar)
                yield driver
        finally:
            screen.terminate()


@pytest.fixture(params=[firefox, webkit])
def phone(request, site, tmp_path):
    with request.param({"PATH": os.environ["PATH"], "HOME": str(tmp_path)}) as driver:
        yield Phone(driver, site)


def test_a_newcomer_gets_a_ruling(phone):
    phone.open("/?lang=pt")
    phone.tap(".ways a", "Só rolar")
    phone.tap("#roll")
    assert phone.see("#ruling .die").text in phone.see("#ruling .reason").text


def test_the_narrator_asks_the_party_and_sees_an_answer_come(host, phone):
    campaign = acoes_table(host, next(NAMES))
    phone.enter(campaign)
    phone.choose("Everyone", "Destreza", "Regular")
    phone.tap("#ask")
    phone.see(".waiting")
    campaign.do("answer", call=4, dice=[5])
    assert phone.see("#call-4 .reason").text == "5, and needed 7 (6 for a partial)"


def test_a_monsters_blow_with_real_dice_and_its_void(host, phone):
    campaign = mine(host, "Esqueleto 1", "Bruna")
    phone.enter(campaign)
    phone.choose("Shortsword", "Bruna")
    phone.tap("#face-20-18")
    phone.tap("#face-6-4")
    assert phone.see(".play .change").text == "Bruna: HP 24 → 18/24"
    phone.tap(".details > summary")
    phone.see(".play [data-share]")
    campaign.do("void", entry=campaign.calls(1)[0].number, reason="Engano")
    phone.see(".tile", "24/24")


def test_a_player_attacks_and_answers_with_dice_that_their_browser_checks(host, phone):
    campaign = mine(host, "Bruna", "Esqueleto 1")
    phone.enter(campaign, "Bruna")
    phone.choose("Longsword", "Esqueleto 1")
    verdict = phone.see("[data-proved] .verdict").text
    assert (verdict == "Miss") == (life(campaign, "Esqueleto 1") == 13)
    check = {"character": "Bruna", "atributo": "Força", "dificuldade": 1}
    (entry,) = campaign.throw("teste", **check, call=True).entries
    phone.tap(".yours button", "Roll for Bruna")
    assert phone.see(f"#call-{entry.number}[data-proved] .verdict").text == "Success"


def test_a_campaign_with_no_server_outlasts_a_reload(phone, built):
    with hosted(built) as port:
        phone.driver.get(f"http://127.0.0.1:{port}/site/#/campaigns/new")
        phone.see("#create [name=name]").send_keys("Mesa", Keys.ENTER)
        phone.choose("Dice")
        phone.see("#box-notation").send_keys("1d1+4", Keys.ENTER)
        phone.tap("#roll")
        assert phone.see(".play .verdict").text == "5"
        phone.driver.refresh()
        assert phone.see(".play .verdict").text == "5"


def test_a_distant_player_joins_attacks_and_waits_for_the_narrator(phone, built, tmp_path):
    with hosted(built) as port, closing(Relay()) as relay, sync_playwright() as playwright:
        chromium = playwright.chromium.launch(**UNOPTIMISED)
        site, file = f"http://localhost:{port}/site/", tmp_path / "narrator.db"
        narrator = distance.narrate(chromium.new_context().new_page(), site, file)
        phone.driver.get(distance.invite(narrator, relay))
        phone.see("#claim [name=player]").send_keys("Bruna!")
        phone.tap("#claim button", "Bruna")
        distance.approve(narrator, "Bruna")
        phone.choose("Longsword", "Esqueleto 1")
        assert phone.see("[data-proved] .verdict").text == narrator.inner_text(".play .verdict")

        stored = "return Object.keys(localStorage).some((key) => key.endsWith('-composer'))"
        phone.until(lambda: phone.driver.execute_script(stored))
        phone.see("#composer .option", "↻")
        address = narrator.url
        narrator.goto("about:blank")
        phone.tap("#composer [value='saved=Longsword']")
        phone.choose("Esqueleto 2")
        phone.see(".own-waiting")
        phone.driver.refresh()
        phone.see(".own-waiting", "Esqueleto 2")
        narrator.goto(address)
        phone.see("[data-proved] .deed", "Esqueleto 2")
