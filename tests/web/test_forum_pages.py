import re
import threading
from unittest import mock

import pytest
from litestar.testing import TestClient
from playwright.sync_api import expect

from proeza import Referee
from proeza.catalog import games
from proeza.readers.threads import read_thread
from proeza.service.access import issue_link
from proeza.service.forum import bookmark
from proeza.web.app import create_app
from proeza.web.campaign.forum.composers import secrecy
from proeza.web.campaign.layout import LINK_COOKIE, home
from proeza.web.limits.protection import CSRF_COOKIE
from proeza.web.settings import Settings
from tests.campaign.forum.boards import call, faces_at, posted, rolled
from tests.campaign.games.league import league_table
from tests.campaign.tables import JOAO, SAMPLES, acoes_table, aedos_table
from tests.web.conftest import DESKTOP, PHONE, assert_accessible, browser, serving, visit  # noqa: F401
from tests.web.playing import answer, choose

pytestmark = pytest.mark.slow

DEVICES = pytest.mark.parametrize("device", [PHONE, DESKTOP], ids=["phone", "desktop"])
CSRF = "0" * 32


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    with Referee(tmp_path_factory.mktemp("forum") / "pages.db") as opened:
        yield opened


@pytest.fixture(scope="module")
def site(host):
    with serving(create_app(Settings(games=games(), referee=host))) as address:
        yield address


@pytest.fixture
def narrate(visit, site):  # noqa: F811
    def narrate(campaign, path, device=PHONE, **options):
        page = visit("/round", device, **options)
        cookie = {"name": LINK_COOKIE + campaign.id, "url": site}
        page.context.add_cookies([cookie | {"value": issue_link(campaign, "narrator")[1]}])
        page.goto(home(campaign) + path)
        return page

    return narrate


def press(page, name):
    with page.expect_response(lambda reply: reply.request.method == "POST"):
        page.get_by_role("button", name=name).click()
    expect(page.locator("form[aria-busy]")).to_have_count(0)
    page.wait_for_load_state()


@pytest.mark.browser
@DEVICES
def test_from_a_pasted_thread_to_the_next_post(host, narrate, device, request):
    local_mission = acoes_table(host, request.node.name)
    ana, joao = (
        call(local_mission, "Ana", action="Abrir o cofre"),
        call(local_mission, JOAO, hidden=True, nd=9876),
    )
    page = narrate(local_mission, "/forum", device)
    assert_accessible(page)
    thread = posted(ana, joao) + rolled("<i>lobo", 7) + rolled(JOAO, "") + rolled("Alfredo", 2)
    page.get_by_label("The thread's text").fill(thread)
    page.locator("#plays-1").get_by_label("Ana", exact=True).check()
    expect(page.locator("#roll-1")).to_contain_text("Abrir o cofre")
    page.get_by_label("Faces of roll 2").fill("4")
    page.get_by_label("Faces of roll 2").press("Enter")
    expect(page.locator("#roll-2")).to_contain_text("DF = 9876")
    assert_accessible(page)
    assert faces_at(local_mission, ana) == [None]
    page.get_by_role("button", name="Confirm and publish").dblclick()
    expect(page.locator("#preview")).to_contain_text("d10: 7")
    assert (faces_at(local_mission, ana), faces_at(local_mission, joao)) == ([(7,)], [(4,)])
    assert local_mission.character("Ana").forum_names == ("<i>lobo",)
    # Alfredo's roll is still in doubt, so the paste stays.
    expect(page.locator("#rolls")).to_contain_text("Rolled without being asked")
    assert "Abrir o cofre" in page.locator(".copy textarea").first.input_value()
    assert "9876" not in page.locator(".copy textarea").first.input_value()
    assert bookmark(local_mission) == joao.number
    expect(page.locator("form[aria-busy]")).to_have_count(0)
    page.get_by_role("button", name="I have posted it").click()
    expect(page.locator("#posting")).to_contain_text("nothing new to post")
    assert bookmark(local_mission) == local_mission.overview().entries


@pytest.mark.browser
def test_a_turn_can_be_played_without_scripts(host, narrate):
    mission = acoes_table(host, "No scripts")
    entry = call(mission, "Ana")
    page = narrate(mission, "/forum", java_script_enabled=False)
    page.get_by_label("The thread's text").fill(posted(entry) + rolled("Ana", 7))
    press(page, "Read the dice")
    press(page, "Confirm and publish")
    page.reload()
    assert mission.overview().entries == entry.number + 1
    assert "d10: 7" in page.inner_text("#preview")


@pytest.mark.browser
def test_enter_sends_no_call_and_a_test_after_a_hidden_one_starts_hidden(host, narrate):
    mission = acoes_table(host, "Enter")
    page, before = narrate(mission, "/forum"), mission.overview().entries
    choose(page, "Destreza")
    answer(page, "12")
    choose(page, "Hidden")
    assert mission.overview().entries == before
    page.click("#ask")
    expect(page.locator("#preview")).to_contain_text("ND hidden")
    assert [call.hidden for call in mission.overview().calls] == [True] * 3
    expect(page.locator("#next .choice", has_text="Hidden")).to_be_visible()


@pytest.mark.browser
def test_a_round_outlasts_a_reload_and_a_change_of_language(visit):  # noqa: F811
    page = visit("/round")
    rows = "Nome,ND,CA,Dados\n" + "Ana,10,C,\n" * 20
    file = {"name": "r.csv", "mimeType": "text/csv", "buffer": (rows + "Rui,x,C,").encode()}
    page.locator("[name=file]").set_input_files(file)
    page.get_by_role("button", name="Settle the round").click()
    cells = page.locator("[name=cells]")
    expect(cells).to_have_value(re.compile("Rui\tx"))
    cells.fill(cells.input_value().replace("Rui\tx", "Rui\t9"))
    page.get_by_role("button", name="Settle the round").click()
    expect(page.locator("#results .die")).to_have_count(21)
    faces = page.locator("#results .die").all_inner_texts()
    page.reload()
    expect(page.locator("#results .die")).to_have_text(faces)
    page.get_by_role("link", name="Português").click()
    expect(page.locator("#results-title")).to_have_text("Resultados")
    expect(page.locator("#results .die")).to_have_text(faces)
    expect(page.locator("form[aria-busy]")).to_have_count(0)
    page.get_by_role("button", name="Resolver de novo").click()
    page.click("#confirmation [value=yes]")
    expect(page.locator("#results .die")).not_to_have_text(faces)


@pytest.mark.browser
def test_copy_keeps_the_spaces_that_align_a_chart(visit):  # noqa: F811
    page = visit("/dice?notation=2d6&do=odds")
    page.evaluate("addEventListener('copy', () => (window.copied = String(getSelection())))")
    button = page.get_by_role("button", name="Copy BBCode").first
    button.click()
    assert "  " in page.evaluate("copied")


@pytest.mark.browser
def test_a_round_in_a_campaign_is_recorded_once_even_without_scripts(host, narrate):
    local_saga = aedos_table(host)
    page = narrate(local_saga, "/forum/round", java_script_enabled=False)
    before = local_saga.overview().entries
    page.locator("[name=file]").set_input_files(SAMPLES / "ronda.csv")
    press(page, "Read the rows")
    assert local_saga.overview().entries == before
    press(page, "Confirm and publish")
    page.reload()
    assert "24 > 18" in page.inner_text("#preview")
    assert local_saga.overview().entries == before + 3


@pytest.mark.browser
@DEVICES
def test_a_round_with_no_campaign(visit, device):  # noqa: F811
    page = visit("/round", device)
    page.get_by_label("Paste the cells").fill((SAMPLES / "rodada.csv").read_text("utf-8"))
    press(page, "Settle the round")
    assert page.locator("#results li .report").count() == 3
    assert "[b]Critical Success[/b]" in page.locator(".copy textarea").first.input_value()
    assert_accessible(page)


@pytest.fixture
def client(local):
    with TestClient(create_app(Settings(games=games(), referee=local))) as opened:
        opened.cookies.set(CSRF_COOKIE, CSRF)
        yield opened


def enter(client, campaign, *link):
    client.cookies.set(LINK_COOKIE + campaign.id, issue_link(campaign, *link)[1])
    return home(campaign) + "/forum"


def send(client, path, **fields):
    parts = {name: (None, value) for name, value in (fields | {"_csrf": CSRF}).items()}
    return client.post(path, files=parts)


def test_a_refused_round_keeps_what_was_typed(client):
    reply = send(client, "/round", cells="Nome,ND,CA,Dado\nAna,10,C,11")
    assert reply.status_code == 400
    assert "Row 2, column “Dado”" in reply.text
    assert "Ana,10,C,11</textarea>" in reply.text


@pytest.mark.parametrize("game", games())
def test_the_example_in_the_empty_form_is_a_round(client, game):
    assert send(client, "/round", cells=game.rounds.example).status_code == 200


def test_the_pages_are_the_narrators(client, local_mission):
    forum = enter(client, local_mission, "player", ["Ana"])
    replies = [client.get(forum + path) for path in ("", "/round", "/post")]
    replies += [send(client, forum + path, entry="1") for path in ("", "/round", "/posted")]
    assert {reply.status_code for reply in replies} == {403}


def test_only_what_was_shown_is_recorded(client, local_mission):
    forum, entry = enter(client, local_mission, "narrator"), call(local_mission, "Ana")
    paste = posted(entry) + rolled("Ana", 2) + rolled("Ana", 9)
    shown = re.search(r'name="confirm" value="(\w+)"', send(client, forum, paste=paste).text)[1]
    changed = send(client, forum, paste=paste, confirm=shown, **{"call.1": "skip"})
    assert (changed.status_code, faces_at(local_mission, entry)) == (409, [None])


def test_a_choice_is_shown_again_and_recorded(client, local_mission):
    forum, entry = enter(client, local_mission, "narrator"), call(local_mission, "Ana")
    paste = posted(entry) + rolled("Ana", 2) + rolled("Ana", 9)
    offered = re.search(r'name="call.2" value="(\d+:Ana)"', send(client, forum, paste=paste).text)[
        1
    ]
    again = send(client, forum, paste=paste, **{"call.2": offered}).text
    assert f'name="call.2" value="{offered}" checked>' in again
    shown = re.search(r'name="confirm" value="(\w+)"', again)[1]
    send(client, forum, paste=paste, confirm=shown, **{"call.2": offered})
    assert faces_at(local_mission, entry) == [(9,)]


def test_choices_hold_only_for_their_own_paste(client, local_mission):
    forum, entry = enter(client, local_mission, "narrator"), call(local_mission, "Ana")
    other = {"paste": posted(entry) + rolled("Ana", 2), "of": "another", "call.1": "skip"}
    assert "Confirm and publish" in send(client, forum, **other).text


@pytest.mark.parametrize(("path", "button"), [("", "posted"), ("/posted", "entry")])
def test_an_old_tab_cannot_move_the_bookmark_back(client, local_mission, path, button):
    forum = enter(client, local_mission, "narrator")
    first, second = call(local_mission, "Ana"), call(local_mission, "Ana")
    for entry in (second, first):
        send(client, forum + path, **{button: str(entry.number)})
    assert bookmark(local_mission) == second.number


def test_the_same_round_is_recorded_again_only_on_purpose(client, local_mission):
    path, cells = enter(client, local_mission, "narrator") + "/round", "Nome,ND,CA\nAna,10,C"
    before = local_mission.overview().entries

    def confirm(**choices):
        page = send(client, path, cells=cells, **choices).text
        shown = re.search(r'name="confirm" value="(\w+)"', page)
        if shown:
            send(client, path, cells=cells, confirm=shown[1], **choices)
        return page

    confirm()
    assert "already in the log" in confirm()
    assert local_mission.overview().entries == before + 1
    confirm(**{"round.is": "again"})
    assert local_mission.overview().entries == before + 2


def test_a_forum_name_is_shown_on_the_sheets_and_moved_there(client, local_mission):
    enter(client, local_mission, "narrator")
    base, ana = home(local_mission), local_mission.character("Ana")
    send(client, base + "/do/alias", character="Ana", name="lobo77")
    assert "On the forum: lobo77" in client.get(f"{base}/sheets/{ana.id}").text
    assert "<strong>lobo77</strong>" in client.get(f"{base}/sheets/{ana.id}/edit").text
    send(client, base + "/do/alias", character="Ana", name="lobo77", remove="true")
    assert "lobo77" not in client.get(f"{base}/sheets/{ana.id}").text


def test_an_automatic_failure_is_pointed_out_before_the_call(client, local_mission):
    forum, before = enter(client, local_mission, "narrator"), local_mission.overview().entries
    terms = {"next.add": "throw=acoes.test&attribute=Força&nd=14"}
    # Força D, C and A give DF 12, 11 and 9.
    assert send(client, forum, **terms).text.count("Automatic failure") == 2
    assert local_mission.overview().entries == before


def test_a_waiting_call_is_copied_as_it_stands(client, local_mission):
    enter(client, local_mission, "narrator")
    joint = call(local_mission, "Ana", "Alfredo", throw="joint")
    (entry,) = local_mission.do("answer", call=joint.number, character="Ana", dice=7).entries
    page = client.get(f"{home(local_mission)}/cards/{joint.number}").text
    copied = re.search(r"<textarea readonly[^>]*>([^<]*)", page)[1]
    assert all(words in copied for words in ("DF = ", "d10: 7", "for Alfredo", entry.receipt))


@pytest.mark.parametrize("game", games())
def test_the_empty_round_shows_an_example_of_each_game(client, game):
    assert game.rounds.example in client.get("/round").text


def test_others_are_served_while_a_five_megabyte_paste_is_read(client, local_mission):
    forum, entry = enter(client, local_mission, "narrator"), call(local_mission, "Ana")
    paste = "Era uma vez um dragão.\r\n" * 230_000 + posted(entry) + rolled("Ana", 7)
    assert len(paste) > 5 * 2**20
    reading, served, replies = threading.Event(), threading.Event(), []

    def held_up(*given):
        reading.set()
        assert served.wait(30)
        return read_thread(*given)

    with mock.patch("proeza.web.campaign.forum.turn.read_thread", held_up):
        pasting = threading.Thread(target=lambda: replies.append(send(client, forum, paste=paste)))
        pasting.start()
        assert reading.wait(30)
        assert client.get(home(local_mission)).status_code == client.get("/").status_code == 200
        served.set()
        pasting.join()
    assert "Confirm and publish" in replies[0].text


def test_a_players_own_throw_does_not_unhide_the_narrators_next_test(host):
    campaign = league_table(host)
    campaign.throw("teste", character="Bruna", atributo="Físico", alvo=12, hidden=True)
    for _throw in range(6):
        campaign.as_player("Bruna").throw("golpe", opponent="Caio", atributo="Físico")
        campaign.throw("roll", notation="1d6")
    assert [call.hidden for call in campaign.calls(13)] == [False] * 12 + [True]
    assert secrecy(campaign) == [("hidden", "true")]
