"""The campaign pages' routes: who gets in, and what each may see and do."""

import io
import itertools
import re

import pytest
from litestar.testing import TestClient

import proeza
from proeza.service.access import issue_link, links
from proeza.service.referee import Referee
from proeza.web.app import create_app
from proeza.web.settings import Settings
from tests.campaign.games.league import league_table
from tests.campaign.tables import SAMPLES, acoes_table, aedos_table

CSRF = "0" * 32
SCRIPT = {"proeza-fragment": "1"}
ROLL = {"shown": "", "throw": "roll", "notation": "d6"}
# Too long to turn up in a hash by chance.
SECRET = "987654"
OPEN_PAGES = (
    *("", "/history", "/waiting", "/sheets", "/sheets.csv"),
    *("/more", "/maps", "/rules", "/records", "/export"),
)
NARRATORS_PAGES = ("/scene", "/links", "/sheets/new", "/sheets/3/edit")


@pytest.fixture
def host(tmp_path):
    with Referee(tmp_path / "pages.db") as referee:
        yield referee


def app_of(host, **settings):
    return create_app(Settings(games=tuple(host.games.values()), referee=host, **settings))


def prepared(client):
    client.cookies.set("proeza_csrf", CSRF)
    client.headers["x-csrf-token"] = CSRF
    return client


@pytest.fixture
def web(host):
    with TestClient(app_of(host, public_url="https://mesa.example")) as client:
        yield prepared(client)


def join(client, campaign, role, *characters):
    """Makes the client that member alone, and gives the campaign's address."""
    client.cookies.clear()
    reply = prepared(client).post(
        "/join", data={"link": issue_link(campaign, role, characters)[1]}, headers=SCRIPT
    )
    return reply.json()["go"]


def with_secrets(host):
    """A campaign in which every kind of secret holds `SECRET` or is called Vault or Guardián."""
    campaign = aedos_table(host)
    campaign.import_map("Vault", f"Place,Dice\nVault,1d6+{SECRET}\n".encode())
    check = {"character": "Iria", "skill": "Espada", "difficulty": SECRET}
    campaign.throw("check", **check, hidden=True, dice=[3])
    campaign.throw("check", **check, hidden=True, call=True)
    campaign.throw("roll", notation=f"1d6+{SECRET}", blind=True)
    return campaign


def leaks(text):
    return re.findall(f"{SECRET}|Vault|Guardián|Lanza", text)


@pytest.mark.parametrize("member", [("player", "Iria"), ("spectator",)])
def test_no_page_or_error_shows_a_secret(host, web, member):
    campaign = with_secrets(host)
    home = join(web, campaign, "narrator")
    assert len(set(leaks("".join(web.get(home + p).text for p in OPEN_PAGES)))) == 4
    join(web, campaign, *member)
    replies = [web.get(home + part) for part in OPEN_PAGES]
    assert {reply.status_code for reply in replies} == {200}
    replies += [web.get(f"{home}/history", params={"character": n}) for n in ("Iria", "Guardian")]
    replies += [web.get(f"{home}/{part}") for part in ("cards/5", "cards/6", "cards/7", "sheets/3")]
    replies += [web.get(home, params={name: 5}) for name in ("redo", "take-up")]
    replies += [web.get(home, params={"start": start}) for start in ("retry=5", "saved=Vault2")]
    replies += [web.get(f"/e/{entry.token}") for entry in campaign.entries()]
    for wrong, headers in itertools.product(
        ({"dice": "9"}, {"character": "Guardian"}, {"seat": "1"}, {"nonce": "abcdefgh"}),
        (SCRIPT, {}),
    ):
        replies.append(web.post(f"{home}/do/answer", data={"call": 6} | wrong, headers=headers))
    assert [leaks(reply.text) for reply in replies] == [[]] * len(replies)


def test_what_the_narrator_copies_and_links_to_is_public(host, web):
    campaign = with_secrets(host)
    home = join(web, campaign, "narrator")
    page = "".join(web.get(f"{home}/cards/{number}").text for number in (5, 6, 7))
    posts = "".join(
        re.findall('<textarea readonly.*?</textarea>|data-share=".*?"', page, re.DOTALL)
    )
    assert f"https://mesa.example/e/{campaign.entry(6).token}" in posts
    assert campaign.entry(6).receipt in posts
    assert leaks(posts) == []
    assert leaks(web.get(f"/e/{campaign.entry(5).token}").text) == []


def test_only_the_narrator_runs_the_campaign(host, web):
    campaign, other = with_secrets(host), acoes_table(host)
    home, before = f"/c/{campaign.id}", campaign.overview().entries
    posts = (
        *("/scene", "/again", "/more", "/sheets", "/sheets/award", "/maps", "/rules"),
        *("/rules/file", "/links", "/delete"),
        *("/links/1/revoke", "/do/reveal", "/do/publish", "/do/next-round", "/do/erase"),
    )
    for member, status in (
        ((campaign, "player", "Iria"), 403),
        ((campaign, "spectator"), 403),
        ((other, "narrator"), 401),
    ):
        join(web, *member)
        assert {web.get(home + part).status_code for part in NARRATORS_PAGES} == {status}
        assert {web.post(home + part).status_code for part in posts} == {status}
    web.cookies.set(f"proeza_link_{campaign.id}", issue_link(other, "narrator")[1])
    assert {web.get(home + part).status_code for part in (*OPEN_PAGES, "/live")} == {401}
    join(web, campaign, "player", "Nuño")
    assert web.post(f"{home}/do/answer", data={"call": 6}).status_code == 403
    assert web.post(home, data=ROLL | {"face": "6"}).status_code == 403
    assert campaign.overview().entries == before


def test_creating_takes_the_owners_link_unless_it_is_open(host, web):
    campaign, new = acoes_table(host), {"name": "Nova", "system": "acoes"}
    assert web.post("/campaigns", data=new).status_code == 403
    assert web.post(f"/campaigns/{campaign.id}/narrate").status_code == 403
    assert campaign.name not in web.get("/campaigns").text
    with TestClient(app_of(host, open_creation=True)) as anyone:
        assert "Who is playing?" in prepared(anyone).post("/campaigns", data=new).text
        assert campaign.name not in anyone.get("/campaigns").text


def test_a_narrator_cannot_lock_themselves_out(host, web):
    campaign = acoes_table(host)
    home = join(web, campaign, "narrator")
    web.post("/join", data={"link": issue_link(campaign, "player", ["Ana"])[1]})
    assert web.post(f"{home}/links/{links(campaign)[0].id}/revoke").status_code == 409
    assert web.get(f"{home}/links").status_code == 200


def test_a_permanent_page_leads_nowhere_and_follows_a_reveal(host, web):
    campaign = with_secrets(host)
    entry = campaign.entry(5)
    reply = web.get(f"/e/{entry.token}")
    assert reply.headers["referrer-policy"] == "no-referrer"
    assert "noindex" in reply.headers["x-robots-tag"]
    assert re.search('og:description" content="[^"]*Failure', reply.text)
    assert [e.number for e in campaign.entries() if e.token in reply.text] == [5]
    assert "/c/" not in reply.text
    campaign.do("reveal", call=5)
    assert SECRET in web.get(f"/e/{entry.token}").text
    assert web.get(f"/e/{'0' * 32}").status_code == 404


def test_a_form_sent_twice_rolls_once(host, web):
    campaign = acoes_table(host)
    home = join(web, campaign, "player", "Ana")
    for key in ("a", "a", "b"):
        web.post(home, data=ROLL | {"roll": "", "_key": key})
    assert campaign.overview().entries == 4


def test_house_rules_lose_nothing_between_the_form_and_the_file(host, web):
    campaign = acoes_table(host)
    home = join(web, campaign, "narrator")
    toml = '[acoes]\nupgrade_ten = true\n[acoes.levels]\n"Épico" = 30\n'
    web.post(f"{home}/rules/file", files={"file": ("rules.toml", toml.encode("utf-16"))})
    assert campaign.overview().rules.upgrade_ten is True
    web.post(f"{home}/rules", data={"merge_partials": "true"})
    rules = campaign.overview().rules
    assert (rules.upgrade_ten, rules.merge_partials, rules.levels["Épico"]) == (False, True, 30)
    assert web.post(f"{home}/rules/file", data={"toml": "[aedos]"}).status_code == 400
    assert campaign.overview().rules == rules


@pytest.mark.parametrize(("code", "start"), [("pt", '"Nome";"'), ("en", '"Name","')])
def test_sheets_download_with_the_separator_of_their_language(host, web, code, start):
    home = join(web, acoes_table(host), "narrator")
    assert web.get(f"{home}/sheets.csv?lang={code}").content.decode("utf-8-sig").startswith(start)


def test_downloads_come_back_in(host, web):
    campaign = aedos_table(host)
    home = join(web, campaign, "narrator")
    again = web.post(
        f"{home}/sheets", files={"file": ("a.csv", web.get(f"{home}/sheets.csv").content)}
    )
    assert re.findall(r'name="public" value="(\w+)" checked', again.text) == ["Iria", "Nuño"]
    public = web.get(f"{home}/export?public=1")
    proeza.verify(io.BytesIO(public.content), [campaign.overview().receipt])
    assert "Lanza" not in public.text
    assert "Lanza" in web.get(f"{home}/export").text


def test_a_profile_is_pasted_and_names_stay_text(host, web):
    campaign = host.create("<b>x</b>", "acoes")
    home = join(web, campaign, "narrator")
    web.post(f"{home}/do/paste", data={"text": (SAMPLES / "ficha.txt").read_text(), "confirm": "1"})
    web.post(f"{home}/do/add", data={"name": '"><b>y', "set.Destreza": "B", "set.Magia": ""})
    assert len(campaign.characters()) == 2
    for part in (*OPEN_PAGES[:4], "/sheets/2", "/sheets/2/edit", "/scene", "/links", "/records"):
        assert not re.search("<b>[xy]", web.get(home + part).text)


def test_the_log_is_paged_and_filtered(host, web):
    campaign = acoes_table(host)
    for name in ["Ana", "Alfredo"] * 17:
        campaign.throw("roll", notation="d6", character=name)
    home = join(web, campaign, "narrator")

    def numbers(**query):
        page = web.get(f"{home}/history", params=query).text
        return list(map(int, re.findall(r'data-place="(\d+)"', page)))

    assert numbers() + numbers(before=7) == list(range(36, 0, -1))
    assert numbers(character="Ana", before=9) == [7, 5, 3, 2]
    assert web.get(f"{home}/history?before=x").status_code == 400


def test_every_throw_of_every_game_can_be_made_from_the_composer(host, web):
    terms = {"shown": "", "nd": "9", "notation": "2d6", "against": "3", "opponent": "Lobo"}
    for campaign, names, trait in (
        (acoes_table(host), ["Ana", "Alfredo"], {"attribute": "Destreza"}),
        (aedos_table(host), ["Iria"], {"skill": "Espada"}),
    ):
        home = join(web, campaign, "narrator")
        for throw in campaign.game.throws:
            campaign.do("next-session")
            form = terms | trait | {"throw": throw.info.name, "character": names}
            for button in ("open", "roll"):
                assert web.post(home, data=form | {button: ""}).status_code == 200
            assert campaign.log()[-1].calls[0].kind is throw


def test_deleting_takes_the_campaigns_name(host, web):
    home = join(web, acoes_table(host), "narrator")
    assert web.post(f"{home}/delete", data={"name": "other"}).status_code == 400
    web.post(f"{home}/delete", data={"name": "missao"})
    assert host.campaigns() == []


@pytest.mark.parametrize(("language", "name"), [("pt", "Forumeiros"), ("es", "Foroactivo")])
def test_copy_buttons_name_the_forum_host_as_its_users_know_it(host, web, language, name):
    campaign = acoes_table(host)
    campaign.throw("roll", notation="1d6")  # setting up is no news, and leaves nothing to copy
    home = join(web, campaign, "narrator")
    for part in ("/cards/3", "/forum/post"):
        assert f"Copiar {name}" in web.get(home + part, headers={"Accept-Language": language}).text


def test_a_link_that_is_asked_for_twice_is_issued_once(host, web):
    campaign = acoes_table(host)
    address = join(web, campaign, "narrator") + "/links"

    def issued(key):
        page = web.post(address, data={"role": "spectator", "_key": key}).text
        return re.search(r"/join#([\w-]+)", page)[1]

    assert issued("a") == issued("a") != issued("b")
    assert len(links(campaign)) == 3


def test_the_owner_revokes_every_other_owner_s_link(host, web):
    leaked = host.issue_owner_token()
    web.post("/join", data={"link": leaked})
    web.post("/campaigns/owner")
    assert not host.is_owner(leaked)
    assert web.post("/campaigns", data={"name": "Nova", "system": "acoes"}).status_code == 200


def test_a_sheets_form_says_the_maximum_of_whoever_is_hurt(host, web):
    campaign = league_table(host)
    campaign.do("adjust", character="Bruna", value="Vida", by=-4)
    home = join(web, campaign, "narrator")
    assert "Vida (of 18)" in web.get(f"{home}/sheets/1/edit").text
    for part in ("/sheets/2/edit", "/sheets/new"):
        page = web.get(home + part)
        assert (page.status_code, "(of " in page.text) == (200, False)


def test_an_import_says_which_sheets_it_changes(host, web):
    home = join(web, league_table(host), "narrator")
    pages = (
        web.post(f"{home}/sheets", data={"text": f"Nome: {n}\nFIS 5"}) for n in ("Caio", "Rui")
    )
    assert ["changes their sheet" in page.text for page in pages] == [True, False]


def test_the_partys_file_has_secrets_only_by_the_link_that_says_so(host, web):
    campaign = league_table(host)
    campaign.do("note", character="Bruna", text=SECRET)
    campaign.do("mission", name="Torre", characters=["Bruna"])
    home = join(web, campaign, "narrator")
    for page in (f"{home}/sheets/import", f"{home}-{campaign.missions()[0].id}/mission"):
        links = re.findall(r'href="([^"]*sheets.json[^"]*)" download>([^<]*)', web.get(page).text)
        files = [(SECRET in web.get(address).text, "secrets" in label) for address, label in links]
        assert files == [(False, False), (True, True)]


def test_a_page_outside_the_missions_says_so_once_all_have_ended(host, web):
    campaign = league_table(host)
    campaign.do("mission", name="Torre", characters=["Bruna"])
    campaign.do("mission", name="Torre", end=True)
    home = join(web, campaign, "narrator")
    assert "Torre · ended" in web.get(f"{home}-0").text
    assert 'id="missions"' not in web.get(home).text
