"""The pages that change sheets: who will be public is seen first, and nothing is undone."""

from html.parser import HTMLParser

from tests.campaign.games.arena import arena_table
from tests.campaign.tables import SAMPLES
from tests.web import test_pages
from tests.web.test_pages import join

host, web = test_pages.host, test_pages.web


class Fields(HTMLParser):
    """What a browser would send from the page's form of this id."""

    def __init__(self, page, form):
        super().__init__()
        self.wanted, self.inside, self.action, self.values = form, False, None, {}
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        given = dict(attrs)
        if tag == "form":
            self.inside = self.wanted == given.get("id")
            self.action = given["action"] if self.inside else self.action
        is_off = given.get("type") in ("checkbox", "radio") and "checked" not in given
        if tag == "input" and self.inside and "name" in given and not is_off:
            self.values.setdefault(given["name"], []).append(given.get("value") or "")


def reviewed(web, home):
    file = ("fichas.csv", (SAMPLES / "inimigos.csv").read_bytes())
    return Fields(web.post(f"{home}/sheets", files={"file": file}).text, "review")


def public_names(campaign):
    return [each.name for each in campaign.characters() if not each.sheet.npc]


def test_an_import_shows_who_will_be_a_player_s_before_it_records(host, web):
    campaign = host.create("Mesa", "acoes")
    form = reviewed(web, join(web, campaign, "narrator"))
    assert (form.values["public"], campaign.overview().entries) == (["Ana"], 1)
    web.post(form.action, data=form.values)
    assert (public_names(campaign), len(campaign.characters())) == (["Ana"], 3)


def test_the_narrator_s_ticks_decide(host, web):
    campaign = host.create("Mesa", "acoes")
    form = reviewed(web, join(web, campaign, "narrator"))
    web.post(form.action, data=form.values | {"public": ["Ghoul"]})
    assert public_names(campaign) == ["Ghoul"]


def test_saving_a_sheet_that_was_open_keeps_the_damage_taken_meanwhile(host, web):
    campaign = arena_table(host)
    form = Fields(web.get(f"{join(web, campaign, 'narrator')}/sheets/1/edit").text, "sheet")
    campaign.do("adjust", character="Ana", value="PV", by=-5)
    (strength,) = (name for name in form.values if name.startswith("set.") and "For" in name)
    web.post(form.action, data=form.values | {strength: ["4"]})
    sections = campaign.character("Ana").sheet.sections
    assert (sections["atributos"]["Força"], sections["combate"]["PV"]) == (4, 7)
