"""The Verify page, and backing up and restoring on a server."""

import re
from urllib.parse import unquote

import pytest
from litestar.testing import TestClient
from playwright.sync_api import expect

from proeza import Referee
from proeza.render.bbcode import bbcode
from proeza.render.markdown import markdown
from proeza.service.access import issue_link
from proeza.web.settings import Limits
from tests.campaign.games.arena import arena_table
from tests.campaign.tables import acoes_table, exported
from tests.commandline import proeza
from tests.web import test_pages
from tests.web.conftest import assert_accessible

host, web = test_pages.host, test_pages.web


def played(referee):
    """A campaign, and the post of its third entry, in which Ana's 8 beats a DF of 6."""
    campaign = acoes_table(referee)
    terms = {"character": "Ana", "attribute": "Destreza"}
    (entry,) = campaign.throw("test", **terms, nd=10, dice=[8]).entries
    campaign.throw("test", **terms, nd=987654, hidden=True)
    return campaign, bbcode(entry.report(), "pt")


def verify(client, export, post):
    reply = client.post("/verify", data={"post": post}, files={"file": ("log.jsonl", export)})
    return reply.status_code, reply.text


@pytest.mark.browser
def test_a_player_checks_a_post(visit, tmp_path):
    with Referee(tmp_path / "narrator.db") as referee:
        campaign, post = played(referee)
        (file := tmp_path / "log.jsonl").write_bytes(exported(campaign.as_player()).read())
    page = visit("/verify", locale="pt-BR")
    page.set_input_files("[type=file]", file)
    page.fill("[name=post]", post.replace("Sucesso", "Falha"))
    page.get_by_role("button", name="Verificar").click()
    expect(page.locator("#passed")).to_contain_text("Nada até a entrada 3 foi reescrito")
    expect(page.locator("#differing")).to_contain_text("Falha")
    expect(page.locator("#named .verdict")).to_contain_text("Sucesso")
    assert_accessible(page)
    page.fill("[name=post]", "Recibo 3-aaaaaaaaaaaaaaaa")
    expect(page.locator("#passed")).to_have_count(0)
    expect(page.locator("form[aria-busy]")).to_have_count(0)
    page.get_by_role("button", name="Verificar").click()
    expect(page.locator("#failed")).to_contain_text("3-aaaaaaaaaaaaaaaa")


def test_the_narrators_ruling_on_a_partial_success_is_compared(host, web):
    campaign = acoes_table(host)
    terms = {"character": "Ana", "attribute": "Destreza", "nd": 10, "partial": "not-enough"}
    (entry,) = campaign.throw("test", **terms, dice=[6]).entries
    export, post = exported(campaign).read(), bbcode(entry.report(), "pt")
    pages = (verify(web, export, text)[1] for text in (post, post.replace("que não é", "que é")))
    assert ['id="differing"' in page for page in pages] == [False, True]


def test_what_a_post_does_and_does_not_pin(host, web):
    campaign, post = played(host)
    export, last = exported(campaign).read(), campaign.entry(4).receipt
    assert "so would one that was made up" in verify(web, export, "")[1]
    status, text = verify(web, export, f"{post} e **{last.upper()}** {post}")
    assert (status, "2 receipts match" in text, "987654" in text) == (200, True, False)
    older = b"".join(export.splitlines(keepends=True)[:3])
    assert "the log ends at entry 3" in verify(web, older, last)[1]
    assert "Entry 3 is wrong" in verify(web, export.replace(b"[8]", b"[9]"), post)[1]


@pytest.mark.parametrize("span", ["· entries 1–4", "- entradas 3-4"])
def test_a_turn_shows_every_ruling_that_it_spans(host, web, span):
    campaign, _post = played(host)
    export, last = exported(campaign).read(), campaign.entry(4).receipt

    def shown(post):
        return verify(web, export, post)[1].partition("What the log says")[2]

    assert "Success" not in shown(f"Receipt {last}")
    turn = shown(f"[i]Receipt {last} {span}[/i]")
    assert ("Success" in turn, "987654" in turn, turn.count("Receipt ")) == (True, False, 2)


@pytest.mark.parametrize(
    ("post", "cause"),
    [("Ana venceu.", "has no receipt"), ("{post} Recibo 4-abcdef", "is not a receipt")],
)
def test_a_missing_or_cut_receipt_is_refused(host, web, post, cause):
    campaign, whole = played(host)
    status, text = verify(web, exported(campaign).read(), post.format(post=whole))
    assert (status, cause in text) == (400, True)


def test_only_the_owner_restores_and_nothing_is_overwritten(host, web, tmp_path):
    with Referee(tmp_path / "phone.db") as phone:
        campaign, _post = played(phone)
        backup, public = (exported(each).read() for each in (campaign, campaign.as_player()))

    def restore(content):
        return web.post("/campaigns/restore", files={"file": ("Mesa.jsonl", content)})

    assert restore(backup).status_code == 403
    assert web.post("/campaigns/samples").status_code == 403
    web.post("/join", data={"link": host.issue_owner_token()})
    assert "Nothing was restored" in restore(b"Nome;Destreza\nAna;B").text
    assert "lacks the hidden terms" in restore(public).text
    assert restore(backup).url.path == f"/c/{campaign.id}"
    assert web.get(f"/c/{campaign.id}/export").content == backup
    host.campaign("Missão").throw("roll", notation="1d6")
    assert "This backup is older" in restore(backup).text


def test_a_strangers_backup_is_refused_before_it_is_read(web):
    body = iter([b"--x"])
    headers = {"content-type": "multipart/form-data; boundary=x", "x-csrf-token": ""}
    assert "Only the owner" in web.post("/campaigns/restore", content=body, headers=headers).text
    assert list(body) == [b"--x"]


def test_the_public_log_is_named_in_the_readers_language(host, web):
    campaign, _post = played(host)
    web.post("/join", data={"link": issue_link(campaign, "narrator")[1]})
    reply = web.get(f"/c/{campaign.id}/export?public", headers={"accept-language": "pt"})
    name = unquote(reply.headers["content-disposition"])
    assert re.search(r" \(público\) \d{4}-\d\d-\d\d\.jsonl$", name)


def verdict(client, campaign, post):
    """Whether the page is green, and the lines that it holds against the post."""
    text = verify(client, exported(campaign.as_player()).read(), post)[1]
    return "notice-done" in text, 'id="differing"' in text


@pytest.mark.parametrize(
    ("old", "new"), [("Falha", "Sucesso"), ("d10: 3", "d10: 4"), ("d10: 3", "d10: 3, 9")]
)
@pytest.mark.parametrize("write", [bbcode, markdown])
def test_a_post_whose_dice_or_outcome_were_edited_is_not_green(host, web, write, old, new):
    campaign = acoes_table(host)
    (entry,) = campaign.throw("test", character="Ana", attribute="força", nd=12, dice=[3]).entries
    post = write(entry.report(), "pt")
    assert verdict(web, campaign, f"Ana tenta, sem sucesso.\n{post}") == (True, False)
    assert old in post
    assert verdict(web, campaign, post.replace(old, new)) == (False, True)


def test_a_receipt_alone_is_not_green(host, web):
    campaign, _post = played(host)
    assert verdict(web, campaign, f"Recibo {campaign.entry(3).receipt}") == (False, False)


def test_a_long_turn_is_compared_whole_and_says_how_much_is_not_shown(local, web):
    campaign = acoes_table(local)
    for face in (3, *[9] * 44):
        campaign.throw("test", character="Ana", attribute="força", nd=10, dice=[face])
    post = proeza("forum post Missão --format bbcode").out
    assert verdict(web, campaign, post) == (True, False)
    assert verdict(web, campaign, post.replace("Failure", "Success")) == (False, True)
    shown = verify(web, exported(campaign).read(), post)[1]
    assert re.search(r"\d+ earlier entries were compared too", shown)


def test_words_that_resemble_a_receipt_are_not_one(host, web):
    campaign, post = played(host)
    assert verdict(web, campaign, f"Yo recibo 2-3 golpes.\n{post}") == (True, False)


@pytest.mark.parametrize(
    ("export", "post", "cause"),
    [(b"[" + b"0," * 2_500_000, "", "longer than the limit"), (None, "x" * 200_001, "at most")],
    ids=["line", "post"],
)
def test_what_is_too_long_is_refused(host, web, export, post, cause):
    assert cause in verify(web, export or exported(played(host)[0]).read(), post)[1]


def test_a_server_stops_checking_at_its_limit(host):
    app = test_pages.app_of(host, limits=Limits(verify_seconds=0))
    with TestClient(app) as client:
        reply = verify(test_pages.prepared(client), exported(played(host)[0]).read(), "")
    assert "too long for this server" in reply[1]


@pytest.mark.parametrize("options", ["", "--long", "--flavour forumotion"])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("12 → 9/12", "12 → 11/12"),
        ("(3)", "(1)"),
        ("Acerto", "Quase"),
        ("14", "24"),
        ("Orc", "Rui"),
    ],
)
def test_an_edit_to_any_number_or_name_of_a_turn_is_shown(local, web, options, old, new):
    arena = arena_table(local)
    arena.throw("ataque", character="Ana", opponent="Orc", atributo="força", dice=[11, 5])
    arena.do("adjust", character="Ana", value="PV", by="-1d6", dice=[3])
    post = proeza(f"forum post Arena --format bbcode --lang pt {options}").out
    assert verdict(web, arena, f"Ana, com 2 flechas, espera o Orc.\n{post}") == (True, False)
    edited = re.sub(rf"(?<![\w#-]){re.escape(old)}(?!\w)", new, post)
    assert verdict(web, arena, edited) == (False, True)


def test_a_monster_s_bare_total_is_compared(local_saga, web):
    written = local_saga.throw("roll", character="Guardián", notation="1d6+Lanza", dice=[2])
    post = bbcode(local_saga.as_player().entry(written.entries[0].number).report(), "es")
    assert verdict(web, local_saga, post) == (True, False)
    assert verdict(web, local_saga, post.replace("[b]13[/b]", "[b]7[/b]")) == (False, True)
