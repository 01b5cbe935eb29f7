"""How many taps the commonest things take on the smallest phone. The browser does the counting."""

import re

import pytest
from playwright.sync_api import expect

from tests.campaign.tables import acoes_table
from tests.web import playing
from tests.web.playing import (
    NAMES,
    assert_in_sight,
    card,
    connected,
    details,
    go,
    latest,
    life,
    lighthouse,
    mine,
    option,
    pasted,
    settled,
)

pytestmark = pytest.mark.browser

host, site, enter = playing.host, playing.site, playing.enter

_COUNT = """document.addEventListener("pointerdown", () => {
  sessionStorage.taps = Number(sessionStorage.taps ?? 0) + 1;
}, true)"""


class Thumb:
    """Taps only what is in sight, so nothing that it does needs scrolling."""

    def __init__(self, page):
        self.page = page
        page.add_init_script(_COUNT)
        page.evaluate(_COUNT)

    @property
    def taps(self):
        return int(self.page.evaluate("sessionStorage.taps"))

    def tap(self, *targets):
        for target in targets:
            part = option(self.page, target) if isinstance(target, str) else target
            assert_in_sight(part)
            part.click()
            settled(self.page)

    def face(self, *numbers):
        self.tap(*(self.page.locator(f"#pad [value='{number}']") for number in numbers))


@pytest.mark.parametrize("locale", ["pt", "es"])
def test_a_newcomer_gets_a_ruling_in_three(visit, locale):
    page = visit("/", locale=locale)
    thumb = Thumb(page)
    thumb.tap(page.locator(".ways a[href='/roll']"), page.locator("#roll"))
    assert_in_sight(page.locator("#ruling .verdict"), page.locator("#ruling .reason"))
    assert thumb.taps <= 3


def test_a_newcomer_has_a_campaign_with_a_character_in_seven(host, visit):
    page = visit(f"/join#{host.issue_owner_token()}", locale="pt")
    page.wait_for_url("**/campaigns")
    thumb, name = Thumb(page), page.get_by_label("Nome", exact=True)
    thumb.tap(page.get_by_role("link", name="Nova campanha"), name)
    page.keyboard.type("O Cais")
    thumb.tap(page.get_by_role("button", name="Criar"))
    thumb.tap(page.get_by_role("link", name="Novo personagem"), name)
    page.keyboard.type("Bianca")
    thumb.tap(page.get_by_role("button", name="Salvar"))
    expect(page.locator("#sheets")).to_contain_text("Bianca")
    assert [each.name for each in host.campaign("O Cais").characters()] == ["Bianca"]
    assert thumb.taps <= 7


def test_a_player_attacks_in_two_and_sees_what_it_did(host, enter):
    campaign = mine(host, "Bruna", "Esqueleto 1", "Caio", "Esqueleto 2", "Esqueleto 3")
    campaign.do("edit", character="Esqueleto 3", set={"CA": 1})
    hit = {"character": "Caio", "opponent": "Esqueleto 3", "atributo": "Força"}
    campaign.throw("ataque", **hit, dice=[15, 3])
    page = enter(campaign, "Bruna")
    thumb = Thumb(page)
    thumb.tap("Longsword", "Esqueleto 3")
    expect(latest(page)).to_have_attribute("data-proved", "")
    assert_in_sight(latest(page).locator(".verdict"), latest(page).locator(".change"))
    lost = 13 - life(campaign, "Esqueleto 3")
    expect(latest(page).locator(".change")).to_have_text(f"Esqueleto 3: Damage {lost} in all")
    assert "/13<" not in page.content()
    assert thumb.taps == 2


def test_a_player_answers_in_one_wherever_they_had_scrolled(host, enter):
    campaign = acoes_table(host, next(NAMES))
    for _roll in range(15):
        campaign.throw("roll", notation="d6")
    page = enter(campaign, "Ana", locale="pt")
    card(page, 3).scroll_into_view_if_needed()
    thumb, test = Thumb(page), {"character": "Ana", "attribute": "Destreza", "nd": 9}
    for taps in (1, 2):
        (entry,) = campaign.throw("test", **test, call=True).entries
        campaign.throw("roll", notation="d6")
        thumb.tap(page.get_by_role("button", name="Rolar por Ana"))
        assert_in_sight(card(page, entry.number).locator(".verdict"))
        assert thumb.taps == taps


def test_the_narrator_asks_the_whole_party_in_five(host, enter):
    campaign = acoes_table(host, next(NAMES))
    page = enter(campaign, locale="pt")
    thumb = Thumb(page)
    thumb.tap("Todos", "Percepção", "Regular", page.locator("#ask"))
    asked = [(call.trait, call.throw.nd) for call in campaign.overview().calls]
    assert asked == [("Percepção", "Regular")] * 3
    assert thumb.taps <= 5


def test_a_monsters_blow_with_real_dice_and_its_damage_take_four(host, enter):
    campaign = mine(host, "Esqueleto 1", "Bruna", "Caio")
    page = enter(campaign, locale="pt")
    thumb = Thumb(page)
    thumb.tap("Espada curta", "Bruna")
    thumb.face(18, 4)
    assert_in_sight(latest(page).locator(".verdict"), latest(page).locator(".change"))
    assert (life(campaign, "Bruna"), thumb.taps) == (24 - (4 + 2), 4)


def test_a_blow_of_aedos_is_repeated_with_its_damage_in_four(host, enter):
    campaign = lighthouse(host, "Orco", "Aldara", "Breixo")
    sides = {"character": "Orco", "skill": "Maza", "opponent": "Aldara", "against_skill": "Espada"}
    campaign.throw("contest", **sides, dice=[1, 1])
    page = enter(campaign, locale="es")
    thumb = Thumb(page)
    thumb.tap("↻ Maza → Aldara")
    thumb.face(6, 1)  # 15 against 12
    thumb.tap(latest(page).get_by_role("button", name="Vida −3"))
    assert_in_sight(latest(page).locator(".verdict"), latest(page).locator(".change"))
    assert (life(campaign, "Aldara"), thumb.taps) == (9, 4)


def test_thirty_sheets_fit_four_screens_and_several_get_experience_at_once(host, enter):
    campaign = host.create(next(NAMES), "acoes")
    rows = [f"Herói {n},jogador{n},C,{20 + n}" for n in range(30)]
    campaign.import_characters("\n".join(["Nome,Jogador,Força,PV", *rows]).encode())
    page = enter(campaign, locale="pt")
    go(page, "Fichas")
    expect(page.locator("#sheets li")).to_have_count(30)
    assert page.evaluate("document.documentElement.scrollHeight") <= 4 * 640
    page.get_by_label("Herói 3", exact=True).check()
    page.fill("#filter", "heroi 27")
    expect(page.locator("#sheets li:visible strong")).to_have_text(["Herói 3", "Herói 27"])
    page.get_by_label("Herói 27", exact=True).check()
    page.get_by_label("Em quanto").fill("40")
    page.get_by_role("button", name="Aplicar").click()
    expect(page.locator("#alerts")).to_contain_text("Salvo")
    sections = ((c.name, own) for c in campaign.characters() for own in c.sheet.sections.values())
    given = {name: own["XP"] for name, own in sections if "XP" in own}
    assert given == {"Herói 3": 40, "Herói 27": 40}


@pytest.mark.parametrize("has_share_sheet", [True, False])
def test_a_card_is_shared_as_two_plain_lines(host, enter, has_share_sheet):
    campaign = acoes_table(host, next(NAMES))
    test = {"character": "Ana", "attribute": "Destreza", "nd": 10, "action": "Abrir o cofre"}
    (entry,) = campaign.throw("test", **test, dice=[5]).entries
    page = enter(campaign, "Ana", locale="pt")
    if has_share_sheet:
        page.evaluate("void (navigator.share = async ({ text }) => (window.shared = text))")
    details(latest(page)).get_by_role("button", name="Compartilhar").click()
    assert (page.evaluate("shared") if has_share_sheet else pasted(page)).splitlines() == [
        "Ana · Abrir o cofre: Falha",
        f"🎲 d10: 5 · 5, e precisava de 7 (6 dava parcial) · Recibo {entry.receipt}",
    ]


@pytest.mark.parametrize("path", ["/?throw=acoes.test&nd=10&ca=C", "/games", "/help/player"])
def test_a_page_copies_its_address(visit, path):
    page = visit(path)
    page.get_by_role("button", name="Copy the address of this page").click()
    assert re.fullmatch(rf"http://.+{re.escape(path)}", pasted(page))


def test_a_trait_on_the_sheet_is_a_button(host, enter):
    campaign = acoes_table(host, next(NAMES))
    narrator, page = enter(campaign), enter(campaign, "Ana")
    go(page, "Sheets", "Ana", "Destreza")
    connected(page).get_by_role("button", name="Ask the narrator").click()
    thumb = Thumb(narrator)
    thumb.tap(narrator.locator("#proposal-3").get_by_role("button", name="Regular"))
    page.get_by_role("button", name="Roll for Ana").click()
    expect(latest(narrator).locator(".verdict")).to_be_visible()
    assert (campaign.calls(1)[0].result.df, thumb.taps) == (10 - 4, 1)
