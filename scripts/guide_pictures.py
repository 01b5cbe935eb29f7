"""Plays each pictured screen of the guides on a phone, in each language, and saves it as WebP."""

import base64
import sys
import tempfile
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Browser, Page, expect, sync_playwright

from proeza import Referee, explain
from proeza.catalog import games
from proeza.service.access import issue_link
from proeza.service.campaign import Campaign
from proeza.web.app import create_app
from proeza.web.help.guides import FOLDER
from proeza.web.settings import Settings
from tests.chromium import CHROMIUM_PATH
from tests.web.conftest import HOST, serving

# `guides.css` keeps room for a picture of this shape.
SCREEN = {"width": 390, "height": 660}
SCALE, QUALITY = 1.3, 45


class Story(NamedTuple):
    """What the narrator and the players write, in one language."""

    game: str
    title: str
    hero: str
    friend: str
    orc: str
    sword: str
    action: str
    posts: tuple[str, str]
    forum_die: str


_FORUMEIROS = "O membro '{name}' realizou a seguinte ação: Lançar dados\n'{die}' : {face}"
_FOROACTIVO = (
    "El miembro '{name}' ha efectuado la acción siguiente: Lanzada de dados\n'{die}' : {face}"
)
STORIES = {
    "pt": Story(
        *("acoes", "O Cais Sete", "Bianca", "Caio", "Orc", "Espada", "Pular o muro"),
        ("Bianca toma impulso e salta.", "Caio vai logo atrás."),
        _FORUMEIROS,
    ),
    "es": Story(
        *("aedos", "El faro", "Aldara", "Breixo", "Orco", "Espada", "Saltar el muro"),
        ("Aldara coge carrerilla y salta.", "Breixo va justo detrás."),
        _FOROACTIVO,
    ),
    "en": Story(
        *("acoes", "Pier Seven", "Robin", "Sam", "Orc", "Sword", "Jump the wall"),
        ("Robin takes a run at it.", "Sam is right behind."),
        _FORUMEIROS,
    ),
}
SHEETS = {
    "acoes": "Nome,Força,Destreza,PV\n{0.hero},D,B,26\n{0.friend},A,D,40",
    "aedos": """Nombre,Tipo,Nivel,Vigor,Destreza,Vida,Habilidades
{0.hero},PJ,1,4,6,12,{0.sword} 11
{0.friend},PJ,1,7,4,14,{0.sword} 12
{0.orc},PNJ,1,6,3,7,{0.sword} 9""",
}


class Phone:
    """One person's browser, on a server with no campaigns yet."""

    def __init__(self, page: Page, referee: Referee, story: Story) -> None:
        self.page, self.referee, self.story = page, referee, story

    def campaign(self, game: str = "") -> Campaign:
        game = game or self.story.game
        campaign = self.referee.create(self.story.title, game)
        campaign.import_characters(SHEETS[game].format(self.story).encode())
        return campaign

    def throw(self, campaign: Campaign, **options: object) -> str:
        """Makes the story's throw, and gives its receipt."""
        throw, terms = "test", {"nd": 10}
        if campaign.game.key == "aedos":
            throw, terms = "check", {"difficulty": 9}
        terms |= {"character": self.story.hero, "attribute": "Destreza"}
        campaign.throw(throw, action=self.story.action, **terms | options)
        return campaign.overview().receipt

    def enter(self, campaign: Campaign, path: str = "", *characters: str) -> None:
        _link, token = issue_link(campaign, "player" if characters else "narrator", characters)
        self.page.goto(f"/join#{token}")
        expect(self.page.locator(".connection.on")).to_be_attached()
        if path:
            self.page.goto(f"/c/{campaign.id}{path}")

    def tap(self, selector: str) -> None:
        self.page.locator(selector).first.click()
        self.settle()

    def choose(self, *values: str) -> None:
        """Taps the composer's options, by the end of what they send."""
        for value in values:
            self.tap(f'#composer .option[value$="{value}"]')

    def type(self, selector: str, text: str) -> None:
        self.page.locator(selector).first.fill(text)
        self.settle()

    def settle(self) -> None:
        self.page.wait_for_timeout(400)  # a form waits for a pause in the typing
        expect(self.page.locator("form[aria-busy], .stale")).to_have_count(0)

    def look_at(self, selector: str, below: str = "") -> None:
        """Scrolls a part to the top of the screen, or to just `below` a strip that stays there."""
        gap = 12 + (
            self.page.locator(below).evaluate("strip => strip.offsetHeight") if below else 0
        )
        scroll = "(part, gap) => scrollBy(0, part.getBoundingClientRect().top - gap)"
        self.page.locator(selector).first.evaluate(scroll, gap)

    def save(self, file: Path) -> None:
        self.page.evaluate("document.activeElement.blur(); document.fonts.ready")
        self.settle()
        # Playwright's own screenshots cannot be WebP, which is a fifth of the size.
        browser = self.page.context.new_cdp_session(self.page)
        clip = {"x": 0, "y": self.page.evaluate("scrollY"), "scale": SCALE, **SCREEN}
        shot = browser.send(
            "Page.captureScreenshot", {"format": "webp", "quality": QUALITY, "clip": clip}
        )
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(base64.b64decode(shot["data"]))


def call(phone: Phone) -> None:
    campaign = phone.campaign()
    phone.throw(campaign, character=phone.story.friend, dice=[6])
    phone.enter(campaign)
    phone.choose(phone.story.hero, "Destreza")
    phone.tap(
        ".question .option:nth-child(4)" if campaign.game.key == "acoes" else ".question .option"
    )
    expect(phone.page.locator("#chance strong")).to_be_visible()


def forum(phone: Phone) -> None:
    campaign, story = phone.campaign(), phone.story
    names = [story.hero, story.friend]
    receipt = phone.throw(campaign, character=names, call=True)
    die, faces = ("D10", (9, 5)) if story.game == "acoes" else ("D6", (5, 2))
    thread = [f"Recibo {receipt} · entradas 1–{campaign.overview().entries}"]
    for name, post, face in zip(names, story.posts, faces, strict=True):
        thread += [post, story.forum_die.format(name=name, die=die, face=face)]
    phone.enter(campaign, "/forum")
    phone.page.locator("#paste").click()
    phone.page.keyboard.insert_text("\n\n".join(thread))
    expect(phone.page.locator("#roll-2")).to_be_visible()
    phone.look_at("#rolls")


def scene(phone: Phone) -> None:
    campaign, story = phone.campaign("aedos"), phone.story
    campaign.do("scene", characters=[story.hero, story.orc, story.friend])
    phone.enter(campaign)
    phone.choose("aedos.contest", story.sword, story.orc, story.sword)
    for button in ("#face-6-4", "#face-6-2", ".harm"):
        phone.tap(button)


def player(phone: Phone) -> None:
    campaign = phone.campaign()
    phone.throw(campaign, character=phone.story.friend, dice=[6])
    phone.throw(campaign, call=True)
    phone.enter(campaign, "", phone.story.hero)


def editor(phone: Phone) -> None:
    phone.page.goto("/editor/game?from=2d6")
    expect(phone.page.locator("#glance svg")).to_be_visible()
    phone.look_at("#steps", below="#glance")


def backup(phone: Phone) -> None:
    phone.enter(phone.campaign(), "/records")


def receipt(phone: Phone) -> None:
    campaign = phone.campaign()
    phone.throw(campaign, dice=[6])
    log = "".join(campaign.as_player().export()).encode()
    phone.page.goto("/verify")
    language = phone.page.evaluate("navigator.language")
    posted = explain(campaign.log(limit=1)[0], language)
    phone.type("[name=post]", posted)
    file = {"name": "log.jsonl", "mimeType": "text/plain", "buffer": log}
    phone.page.set_input_files("[name=file]", file)
    phone.tap("#verify .primary")
    expect(phone.page.locator("#passed .notice-done")).to_be_visible()
    phone.look_at("#passed")


def acoes(phone: Phone) -> None:
    _ruling(phone, "acoes.test&nd=13&ca=B&bonus=2&dice=8")


def aedos(phone: Phone) -> None:
    _ruling(phone, "aedos.check&subtotal=6&difficulty=15&destiny=true&dice=5,4")


def _ruling(phone: Phone, terms: str) -> None:
    phone.page.goto(f"/?throw={terms}&who={phone.story.hero}")
    phone.tap("#roll")
    expect(phone.page.locator("#result .die").first).to_be_visible()
    phone.look_at("#workings")


PICTURES: dict[str, Callable[[Phone], None]] = {
    play.__name__: play
    for play in (call, forum, scene, player, editor, backup, receipt, acoes, aedos)
}


@contextmanager
def _phone(browser: Browser, language: str) -> Iterator[Phone]:
    screen = {"viewport": SCREEN, "is_mobile": True, "has_touch": True, "reduced_motion": "reduce"}
    with (
        tempfile.TemporaryDirectory() as folder,
        Referee(Path(folder, "pictures.db")) as referee,
        serving(create_app(Settings(games=games(), referee=referee))) as site,
        browser.new_context(base_url=site, locale=language, **screen) as context,
    ):
        yield Phone(context.new_page(), referee, STORIES[language])


def take(browser: Browser, folder: Path, wanted: Collection[str] = ()) -> None:
    """`wanted` names languages or pictures. With none of a kind, all of that kind are taken."""
    if unknown := set(wanted) - {*STORIES, *PICTURES}:
        sys.exit(f"Unknown: {' '.join(unknown)}. Choose from: {' '.join([*STORIES, *PICTURES])}")
    for language in [each for each in STORIES if each in wanted] or STORIES:
        for name in [each for each in PICTURES if each in wanted] or PICTURES:
            with _phone(browser, language) as phone:
                PICTURES[name](phone)
                phone.save(file := folder / language / "pictures" / f"{name}.webp")
            print(f"{language}/{file.name}: {file.stat().st_size // 1000} KB")


if __name__ == "__main__":
    if CHROMIUM_PATH is None:
        sys.exit("Taking the pictures needs Chromium on PATH.")
    expect.set_options(timeout=15_000)
    with sync_playwright() as playwright:
        flags = [
            f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND",
            "--no-proxy-server",
        ]
        take(
            playwright.chromium.launch(executable_path=CHROMIUM_PATH, args=flags),
            FOLDER,
            sys.argv[1:],
        )
