"""The routes of advice: its answers, its files, and what it must not give away."""

import html
import re
from xml.etree import ElementTree

import pytest

from proeza.catalog import games
from proeza.web.questions import asked_of, questions
from tests.campaign.tables import acoes_table, aedos_table
from tests.web import test_pages
from tests.web.test_pages import SECRET, join, leaks, with_secrets

host, web = test_pages.host, test_pages.web

ASKED = [
    pytest.param(kind, throw, id=f"{kind.question.name}-{throw.info.name}")
    for game in games()
    for kind in questions(game)
    for throw in kind.question.throws
]


def composed(character, trait, throw="aedos.check"):
    return {"throw.start": f"character={character}&throw={throw}&{trait}"}


GUARD = composed("Guardián", "skill=Lanza")


def answer_in(reply):
    assert reply.status_code == 200
    part = reply.text.partition('id="advised"')[2].partition("</section>")[0]
    return html.unescape(re.sub(r"<[^>]*>", "", part))


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("acoes.suggest&ca=C&bonus=1&chance=60", "ND 8"),  # 5 to 10 beat DF 4
        ("acoes.team&nd=12&member=A:C&member=B:C&member=C:C&member=D:C", "65.7%"),  # 1 - 0.7³
        ("acoes.tries&nd=8&ca=C", "87.5%"),  # 1 - 0.5³
        ("aedos.worth&subtotal=6&difficulty=11", "Yes"),
        ("aedos.worth&throw=aedos.contest&subtotal=6", "Fill in"),
    ],
)
def test_the_address_holds_the_question(client, query, expected):
    assert expected in answer_in(client.get(f"/advice?question={query}"))


def test_the_front_page_takes_a_number_of_tries(client):
    assert "<strong>75%</strong> within 2 tries" in client.get("/?nd=8&ca=C&attempts=2").text


def test_a_heat_map_is_downloaded(client):
    address = "/advice?question=acoes.heatmap&bonus=1&format="
    assert '"8","40%","50%","60%","70%","80%","90%"' in client.get(address + "csv").text
    assert ElementTree.fromstring(client.get(address + "svg").content).tag.endswith("svg")
    assert client.get(address + "pdf").status_code == 400
    assert client.get("/advice?question=none").status_code == 404


@pytest.mark.parametrize(("kind", "throw"), ASKED)
def test_no_value_is_a_fault(host, web, kind, throw):
    table = acoes_table if throw.info.name.startswith("acoes") else aedos_table
    home = join(web, table(host), "narrator")
    chosen = {"question": kind.question.name, "throw": throw.info.name}
    for odd in ("", "2", "\x00", "<b>9" * 99):
        terms = chosen | {field.key: odd for field in (*asked_of(kind, throw), *kind.fields())}
        terms |= {f"throw.{key}": text for key, text in terms.items()} | {"throw.shown": ""}
        for path in ("/advice", f"{home}/advice"):
            reply = web.get(path, params=terms)
            assert reply.status_code == 200
            assert "<b>9" not in reply.text


def test_a_campaigns_advice_follows_its_sheets_and_house_rules(host, web):
    campaign = acoes_table(host)
    home = join(web, campaign, "narrator")
    toml = "[acoes.classes]\nE = 1\nD = 2\nC = 3\nB = 9\nA = 10\nS = 11\n"
    web.post(f"{home}/rules/file", files={"file": ("rules.toml", toml.encode())})
    join(web, campaign, "player", "Ana")
    form = composed("Ana", "attribute=Destreza", "acoes.test") | {"chance": "60"}
    assert "ND 13" in answer_in(web.post(f"{home}/advice?question=acoes.suggest", data=form))[:60]


@pytest.mark.parametrize("member", [("player", "Iria"), ("spectator",)])
def test_advice_gives_away_no_hidden_call_or_secret_sheet(host, web, member):
    home = join(web, with_secrets(host), *member)
    for kind in questions(host.games["aedos"]):
        address = f"{home}/advice?question={kind.question.name}&chance=50"
        replies = [web.get(f"{address}&call={number}") for number in (5, 6, 7)]
        assert [leaks(reply.text) for reply in replies] == [[]] * 3
        if not kind.question.is_heat_map:
            assert all("are hidden" in answer_in(reply) for reply in replies)
            secret, absent = (
                web.post(address, data=composed(name, "skill=Lanza") | {"chance": "50"})
                for name in ("Guardián", "Nadie")
            )
            assert leaks(secret.text) == []
            assert answer_in(secret) == answer_in(absent)
    assert leaks(web.get(f"{home}/luck").text) == []
    assert "/advice?" not in web.get(home).text


def test_only_advice_from_public_sheets_can_be_copied(host, web):
    address = join(web, aedos_table(host), "narrator") + "/advice?question=aedos.worth"
    assert "not for posting" in answer_in(secret := web.post(address, data=GUARD))
    assert "data-copy " not in secret.text
    iria = composed("Iria", "skill=Espada")
    assert "data-copy " in web.post(address, data=iria).text


def test_a_calls_permanent_page_says_how_it_ended_once_that_is_public(host, web):
    campaign = with_secrets(host)
    address = f"/e/{campaign.entry(6).token}"
    campaign.do("answer", call=6, dice=[3])
    assert "Failure" not in web.get(address).text
    campaign.do("publish", call=6)
    page = web.get(address).text
    assert "Failure" in page.partition("How it ended")[2]
    assert SECRET not in page
    assert [entry.number for entry in campaign.entries() if entry.token in page] == [6]
    assert "How it ended" not in web.get(f"/e/{campaign.entry(5).token}").text


def test_a_saved_heat_map_says_what_it_is_of(client):
    address = "/advice?question=acoes.heatmap&bonus=2&format="
    picture = ElementTree.fromstring(client.get(address + "svg").content)
    drawn = " ".join(text.text for text in picture.iterfind("{*}text"))
    for words in (drawn, client.get(address + "csv").text):
        assert "Chance of success by class and ND" in words
        assert "Bonus 2, reducer 0" in words
