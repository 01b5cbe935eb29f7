"""Gestures for tests in which a narrator's browser hosts friends' phones."""

from playwright.sync_api import expect

from proeza.standalone.campaigns import open_referee
from tests.standalone.hosting import settle
from tests.standalone.mirror import store_database
from tests.web.playing import MINE, choose, mine, settled

SCENE = ("Bruna", "Caio", "Esqueleto 1", "Esqueleto 2")


def fight(referee):
    """Three heroes with swords, against two skeletons."""
    campaign = mine(referee)
    campaign.import_characters(f"{MINE.splitlines()[0]}\nDora,PJ,2,2,1,0,0,1,15,20,2".encode())
    for name in ("Caio", "Dora"):
        campaign.do("save-roll", name="Longsword", character=name)
    campaign.do("scene", characters=[*SCENE, "Dora"])
    return campaign


def narrate(page, site, file, make=fight):
    """Puts a campaign on the page's device, and opens its table."""
    with open_referee(file) as referee:
        campaign = make(referee)
    page.goto(site)
    store_database(settle(page), file.read_bytes())
    page.goto(f"{site}#/campaigns")
    page.click(f"#narrate-{campaign.id} button")
    page.wait_for_selector("#cards")
    return page


def go(page, path=""):
    """Follows the places at the foot of the page, and then a link under More."""
    place = {"": "die", "/sheets": "sheets"}.get(path, "more")
    page.click(f"#place-{place}")
    if place == "more" and path != "/more":
        settle(page).click(f"main .shelf a[href$='{path}']")
    return settle(page)


def invite(page, *relays):
    """Gives the link for the group, and leaves the page at the table."""
    go(page, "/links").click("#consent summary")
    page.fill("#consent [name=relays]", "\n".join(relay.url for relay in relays))
    page.click("#consent .primary")
    link = page.input_value(".issued textarea")
    go(page)
    return link


def link_for(page, name):
    go(page, "/links").check(f"#player-link [value='{name}']")
    page.click("#player-link button")
    expect(page.locator(".issued h2")).to_have_text(name)
    link = page.input_value(".issued textarea")
    go(page)
    return link


def claim(page, name):
    page.fill("#claim [name=player]", f"{name}!")
    page.locator("#claim button", has_text=name).click()


def approve(narrator, name):
    narrator.locator("#cards > .yours", has_text=f"{name}!").locator(".primary").click()
    settled(narrator)


def attack(page, target="Esqueleto 1"):
    choose(page, "Longsword")
    page.locator(".composer [name=roll].option", has_text=target).click()
    settled(page)


def attacks(page, name):
    """The cards of this character's attacks that have been ruled on."""
    return page.locator(
        "#cards > .ruled", has=page.locator(".deed strong:first-child", has_text=name)
    )


def backup(page, file):
    go(page, "/records")
    with page.expect_download() as download:
        page.locator("main .primary[data-backup]").click()
    page.click("#confirmation [value=yes]")
    download.value.save_as(file)
    go(page)
    return file
