"""Games from files on the pages and in the API, which must serve those that arrive after start."""

import gc
import html
import re
import subprocess
import sys
import weakref

import pytest
import schemathesis
from litestar.testing import TestClient

from proeza import Referee, catalog
from proeza.campaign import definitions
from proeza.service.access import issue_link
from proeza.web.games import packed, unpacked
from tests.campaign.games.arena import ARENA, COIN, arena_table, changed
from tests.campaign.games.test_versions import forget_games, refuse_to_load
from tests.campaign.tables import acoes_table, refused, verified
from tests.web.api.conftest import Holder, app_of, bearing, done

CSRF = "0" * 32
PAGES = ("/scene", "/forum", "/forum/round", "/sheets", "/sheets/1", "/history", "/rules")


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    with Referee(tmp_path_factory.mktemp("files") / "files.db") as referee:
        yield referee


@pytest.fixture(scope="module")
def server(host):
    with TestClient(app_of(host)) as client:
        yield client


@pytest.fixture
def http(server, host):
    server.cookies.clear()
    server.cookies.update({"proeza_csrf": CSRF, "proeza_owner": host.issue_owner_token()})
    yield server
    for campaign in host.campaigns():
        host.remove(campaign)


def send(http, path, files=None, **form):
    return http.post(path, data={"_csrf": CSRF, **form}, files=files)


def narrating(http, campaign):
    http.cookies.set(f"proeza_link_{campaign.id}", issue_link(campaign, "narrator")[1])
    return f"/c/{campaign.id}"


def text_of(reply):
    assert reply.status_code == 200, reply.text
    return html.unescape(re.sub(r"<[^>]+>", "", reply.text))


# With no campaign

_START = """
import sys
from litestar.testing import TestClient
from proeza import Referee
from proeza.web.app import create_app
from proeza.web.settings import Settings
with Referee() as referee:
    referee.create("Mesa", "acoes").throw("test", nd=9, ca=3)
    client = TestClient(create_app(Settings(games=tuple(referee.games.values()), referee=referee)))
    for path in ("/roll", "/?game=d20"):
        print(client.get(path).status_code, "proeza.gamefiles" in sys.modules)
"""


@pytest.mark.processes
def test_nothing_of_game_files_is_loaded_until_one_is_asked_for():
    ran = subprocess.run([sys.executable, "-c", _START], capture_output=True, text=True, check=True)
    assert ran.stdout.splitlines() == ["200 False", "200 True"]


@pytest.mark.slow
@pytest.mark.parametrize("key", catalog.ready_titles())
def test_every_ready_game_has_its_pages_in_and_out_of_a_campaign(http, host, key):
    game = catalog.named(key, ())
    assert f"/?game={key}" in http.get("/games").text
    campaign = host.create("Mesa", key)
    campaign.do("add", name="Ana")
    home = narrating(http, campaign)
    paths = [f"{page}?game={key}" for page in ("/", "/advice", "/round")]
    paths += [home + page for page in (*PAGES, "/advice", "/luck")]
    for path in paths:
        assert game.title.text() in text_of(http.get(path))
    for throw in game.throws:
        chosen = f"throw={throw.info.name}&character=Ana"
        assert throw.info.title.text() in text_of(http.get("/", params={"throw": throw.info.name}))
        assert throw.info.title.text() in text_of(send(http, home, start=chosen))


def test_a_game_by_link_is_carried_from_page_to_page(http):
    word = packed(ARENA)
    front = http.get("/", params={"game": word, "throw": "arena.ataque"})
    assert "From a link" in text_of(front)
    action = html.unescape(re.search(r'id="throw".*action="([^"#]+)', front.text)[1])
    faces = {"dice.0.1": "11", "dice.0.2": "5"}
    ruled = text_of(send(http, action, term_atributo="3", term_defesa="14", **faces))
    assert "dano 8" in ruled
    links = [html.unescape(link) for link in re.findall(r'href="(/[^"#]*game=[^"#]*)', front.text)]
    assert {link.partition("?")[0] for link in links} >= {
        "/",
        "/advice",
        "/round",
        "/campaigns/new",
    }
    assert all("Arena" in text_of(http.get(link)) for link in links if "/editor" not in link)
    rows = "Personagem\tAtributo\tNível\tDado\nAna\t3\tFácil\t7"
    assert "Passa" in text_of(send(http, f"/round?game={word}", cells=rows))
    assert http.get("/?throw=arena.ataque").status_code == 404


@pytest.mark.parametrize("word", [packed(ARENA)[:-9], "~", "~é", packed("#" * 70_000)])
def test_a_link_that_is_cut_or_too_large_is_refused(word):
    with refused("invalid_file", "no whole game"):
        unpacked(word)


# Campaigns


@pytest.mark.parametrize(
    ("form", "file", "definition"),
    [
        ({"system": "2d6"}, None, catalog.named("2d6", ()).definition),
        ({"system": "file"}, ARENA.encode("utf-16"), ARENA),
        ({"system": "link", "game": packed(ARENA)}, None, ARENA),
        ({"definition": ARENA.replace("\n", "\r\n")}, None, ARENA),
    ],
    ids=["ready", "file", "link", "text"],
)
def test_a_campaign_is_created_from_any_game(http, host, form, file, definition):
    files = {"file": ("arena.toml", file)} if file else None
    assert "Mesa" in text_of(send(http, "/campaigns", files, name="Mesa", **form))
    assert http.get(f"/c/{host.campaign('Mesa').id}/game.toml").text == definition


def test_a_wrong_file_creates_and_changes_nothing(http, host):
    wrong = {"file": ("arena.toml", changed(ARENA, "soma >= nivel", "soma >= nivell").encode())}
    line = ARENA.split("soma >= nivel")[0].count("\n") + 1
    arena = arena_table(host)
    for path in ("/campaigns", narrating(http, arena) + "/game"):
        reply = send(http, path, wrong, name="Mesa", system="file")
        assert (reply.status_code, f"Line {line}" in reply.text) == (400, True)
    assert "Choose the game" in send(http, "/campaigns", name="Mesa", system="file").text
    assert (len(host.campaigns()), arena.overview().entries) == (1, 2)


def test_a_number_stands_in_for_a_pick_and_each_pick_is_its_own(http, host):
    arena = arena_table(host)
    home, form = narrating(http, arena), {"shown": "", "throw": "arena.teste", "roll": ""}
    form |= {"character": "Ana", "term_nivel": "15", "pick_atributo": "Força"}
    send(http, home, **form, pick_pericia="Furtividade")
    send(http, home, **form, term_atributo="-2")
    assert [call.data()["terms"] for call in reversed(arena.calls(2))] == [
        {"atributo": 3, "pericia": 4, "nivel": 15},
        {"atributo": -2, "nivel": 15},
    ]


def test_every_page_outlives_a_game_that_has_nothing_of_the_last(http, host):
    arena = arena_table(host)
    home = narrating(http, arena)
    arena.do("scene", characters=["Ana", "Orc"])
    attack = {"character": "Ana", "opponent": "Orc", "atributo": "força"}
    arena.throw("ataque", **attack, dice=[2])
    waiting = arena.throw("ataque", **attack, call=True).entries[0].number
    assert "no longer uses" in text_of(send(http, home + "/game", definition=COIN))
    for page in (*PAGES, "/advice", "/luck", f"/cards/{waiting}"):
        assert "Moeda" in text_of(http.get(home + page))
    assert "Ana · Força → Orc" in text_of(http.get(f"{home}?redo={waiting}"))
    assert "No longer in the game: " in text_of(http.get(home + "/sheets/1"))
    assert "Acerto" in text_of(send(http, home + "/do/answer", call=waiting, dice="11 5"))
    assert http.get(home + "/game.toml?version=1").text == ARENA


def test_one_that_cannot_be_loaded_is_listed_and_exported(http, host, monkeypatch):
    arena, other = arena_table(host), acoes_table(host)
    home, log = narrating(http, arena), "".join(arena.export())
    refuse_to_load(monkeypatch, ARENA)
    listed = http.get("/campaigns")
    assert all(words in text_of(listed) for words in ("Its game cannot be loaded.", other.name))
    assert f'href="{home}/export"' in listed.text
    assert http.get(home + "/export").text == log
    assert "can still be exported" in http.get(home).text
    every = done(http.get("/api/v1/campaigns", headers=bearing(host.issue_owner_token())))
    assert [each["system"] for each in every] == ["file", "acoes"]
    assert Holder(http, arena).send("GET", "/export").text == log


def test_the_words_of_a_file_stay_text(http, host):
    words = "<x-a>{0}{{7*7}}\\\" x-b='"
    labels = r'((?:name|label) = "[^"]*|"Muito difícil|"Destreza)"'
    hostile = re.sub(labels, lambda found: f'{found[1]}{words}"', ARENA)
    campaign = host.create("Mesa", catalog.game_from(hostile))
    campaign.do("add", name="Ana", set={"Força": 1, "Destreza" + words.replace("\\", ""): 2})
    campaign.throw("teste", character="Ana", atributo="força", nivel=3, bonus=1)
    home, query = narrating(http, campaign), f"?game={packed(hostile)}"
    replies = [http.get(home + page) for page in (*PAGES, "/advice")]
    replies += [http.get(page + query) for page in ("/", "/advice", "/round", "/campaigns/new")]
    replies.append(send(http, home, start="character=Ana"))
    for reply in replies:
        assert "<x-a>{0}{{7*7}}" in text_of(reply)
        assert not re.search("<x-a|\" x-b|x-b='", reply.text)


def test_a_server_frees_a_game_that_it_has_served(http, host, monkeypatch):
    monkeypatch.setattr(definitions, "MOST_KEPT", 1)
    forget_games()
    own = f"{ARENA}# served\n"
    arena = arena_table(host, definition=own)
    home = narrating(http, arena)
    Holder(http, arena).post("/throws/teste", character="Ana", atributo="força", nivel=9)
    for path in (*(home + page for page in (*PAGES, "/advice", "")), f"/advice?game={packed(own)}"):
        assert text_of(http.get(path))
    held = [weakref.ref(each) for each in (arena.game, *arena.game.throws)]
    del arena
    for _thread in range(4):  # an idle thread still holds its last piece of work
        assert text_of(http.get("/", params={"game": packed(COIN)}))
    while gc.collect():  # what one pass frees may let go of more
        pass
    assert [reference() for reference in held] == [None] * 5


# The API


def test_the_api_plays_a_ready_game_or_one_that_is_sent(http):
    assert {"key": "d20", "name": "d20 com vantagem"} in done(http.get("/api/v1/games?lang=pt"))
    (check, *_others) = done(http.get("/api/v1/games/d20"))["throws"]
    assert check["options"]["required"] == ["term_dificuldade"]
    odds = http.post(f"/api/v1/throws/{check['name']}", json={"dificuldade": 15, "odds": True})
    assert done(odds)["odds"]["sucesso"] == "3/10"
    sent = {"definition": ARENA, "throw": "cura", "options": {"poder": 2, "dice": [5]}}
    assert done(http.post("/api/v1/play", json=sent))["total"] == 7
    assert http.post("/api/v1/throws/d20.nada", json={}).status_code == 404


def test_the_api_plays_a_campaign_whose_game_changes(http, host):
    body = {"name": "Mesa", "definition": ARENA + "# " + "é" * 25_000}
    made = http.post("/api/v1/campaigns", json=body, headers=bearing(host.issue_owner_token()))
    assert done(made)["campaign"]["system"] == "arena"
    campaign = host.campaign("Mesa")
    narrator = Holder(http, campaign)
    narrator.post("/commands/add", name="Ana", set={"Força": 3})
    ana, terms = Holder(http, campaign, "player", "Ana"), {"atributo": "força", "nivel": 15}
    assert ana.post("/odds/arena.teste", character="Ana", **terms)[0]["odds"]["passa"] == "9/20"
    assert ana.send("POST", "/throws/arena.teste", json=terms | {"hidden": True}).status_code == 403
    narrator.post("/throws/arena.teste", character="Ana", **terms, call=True)
    narrator.post("/commands/set-game", definition=COIN, was=1)
    assert (ana.get("/game")["version"], ana.get("/game", version=1)["name"]) == (4, "Arena")
    (entry,) = ana.post("/commands/answer", call=3, nonce="abcdefgh")["entries"]
    assert entry["outcome"] == ("passa" if entry["faces"][0] >= 12 else "falha")
    assert narrator.post("/throws/teste", dice=[1])["entries"][0]["outcome"] == "cara"
    assert verified(campaign).rulings == 2
    schemathesis.openapi.from_dict(done(http.get("/openapi.json"))).validate()
