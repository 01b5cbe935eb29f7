"""Fixtures and gestures for tests that play a campaign, each person in their own browser."""

import itertools
import re

import pytest
from playwright.sync_api import expect

from proeza.service.access import issue_link
from proeza.service.referee import Referee
from proeza.web.app import create_app
from proeza.web.settings import Settings
from tests.web.conftest import PHONE, serving

expect.set_options(timeout=15_000)

NAMES = (f"Mesa {n}" for n in itertools.count())

MINE = """Nome,Tipo,Força,Destreza,Constituição,Inteligência,Sabedoria,Carisma,CA,PV,Proficiência
Bruna,PJ,3,1,2,0,1,-1,16,24,2
Caio,PJ,0,3,1,2,1,2,14,18,2
Esqueleto,PNJ,0,2,2,-2,-1,-3,13,13,2
"""
LIGHTHOUSE = """Nombre,Tipo,Nivel,Fuerza,Destreza,Vida,Habilidades
Aldara,PJ,1,4,6,12,Espada 11
Breixo,PJ,1,7,4,14,Hacha 12
Orco,PNJ,1,6,3,7,Maza 9
"""


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    with Referee(tmp_path_factory.mktemp("scenes") / "scenes.db") as referee:
        yield referee


@pytest.fixture(scope="module")
def site(host):
    with serving(create_app(Settings(games=tuple(host.games.values()), referee=host))) as address:
        yield address


@pytest.fixture
def enter(visit):
    """Opens a new link to a campaign in a new browser: the narrator's, or a character's."""

    def enter(campaign, *characters, device=PHONE, **options):
        _link, token = issue_link(campaign, "player" if characters else "narrator", characters)
        return connected(visit(f"/join#{token}", device, **options))

    return enter


def mine(host, *scene):
    """A campaign of d20, whose attacks deal their own damage."""
    campaign = host.create(next(NAMES), "d20")
    campaign.import_characters(MINE.encode())
    campaign.do("copy", character="Esqueleto", count=3)
    campaign.do("save-roll", name="Longsword", character="Bruna")
    if scene:
        campaign.do("scene", characters=scene)
    return campaign


def lighthouse(host, *scene):
    """A campaign of AEDOS in which everyone has a life to lose."""
    campaign = host.create(next(NAMES), "aedos")
    campaign.import_characters(LIGHTHOUSE.encode())
    if scene:
        campaign.do("scene", characters=scene)
    return campaign


def life(campaign, name):
    return campaign.character(name).tracked[0].value


def connected(page):
    expect(page.locator(".connection.on")).to_be_attached()
    return page


def settled(page):
    expect(page.locator("form[aria-busy]")).to_have_count(0)


def press(part, name):
    part.get_by_role("button", name=name, exact=True).click()


def go(page, *names):
    """Follows links one after another, by how their words start."""
    for name in names:
        page.get_by_role("link", name=re.compile(f"^{re.escape(name)}")).first.click()


def _labelled(page, buttons, label):
    return page.locator(buttons).filter(has=page.get_by_text(label, exact=True)).first


def option(page, label, within=".composer"):
    return _labelled(page, f"{within} .option", label)


def choose(page, *labels, within=".composer"):
    """Taps a composer's options."""
    for label in labels:
        option(page, label, within).click()
        settled(page)


def remove(page, label):
    _labelled(page, "button.choice", label).click()
    settled(page)


def chips(page):
    return page.locator(".composer .choice > span:not(.avatar, .visually-hidden)")


def answer(page, text, within=".composer"):
    """Types in the box of a composer's question."""
    box = page.locator(f"{within} .question input")
    box.fill(text)
    box.press("Enter")
    settled(page)


def faces(page, *numbers):
    for number in numbers:
        page.click(f"#pad [value='{number}']")
        settled(page)


def send(page, button):
    page.click(button)
    settled(page)


def roll_dice(page, notation):
    """A free roll, in any language."""
    page.click("#composer .option[value='throw=roll']")
    settled(page)
    page.fill("#box-notation", notation)
    page.click("#roll")


def next_turn(page, name):
    page.click("#next-turn button")
    expect(page.locator(".tile[aria-current] .who")).to_have_text(name)
    settled(page)


def card(page, call):
    return page.locator(f"#call-{call}")


def latest(page):
    return page.locator("#cards > .play").first


def details(card, fold=None):
    card.locator(".details > summary").click()
    expect(card.locator(".workings")).to_be_visible()
    if fold:
        card.get_by_text(fold, exact=True).click()
    return card


def confirm(page):
    page.click("#confirmation [value=yes]")


def assert_in_sight(*parts):
    """Each is whole on the screen, with nothing over it."""
    is_on_top = """(part) => {
      const { x, y, width, height } = part.getBoundingClientRect();
      const found = [y + 2, y + height - 2].map((y) => document.elementFromPoint(x + width / 2, y));
      return found.every((each) => part.contains(each));
    }"""
    for part in parts:
        expect(part).to_be_in_viewport(ratio=0.99)
        assert part.evaluate(is_on_top)


def pasted(page):
    """What is on the clipboard."""
    page.evaluate("document.body.appendChild(document.createElement('textarea')).focus()")
    page.keyboard.press("ControlOrMeta+v")
    return page.evaluate("document.activeElement.value")
