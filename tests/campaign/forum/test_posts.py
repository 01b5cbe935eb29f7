import csv
import io
import re

import bbcode
import pytest

from proeza.service.forum import bookmark
from tests.campaign.forum.boards import call, fates, rolled
from tests.campaign.tables import JOAO
from tests.commandline import proeza
from tests.render.test_markup import forum_tags

HOSTILE = [
    "[b]Ana",
    "[/color][/b][url=http://x.example]y[/url]",
    "[quote][img]http://x.example/a.png[/img]",
    "[/td][/tr][/table][code]",
    "<script>&#91;i&#93; \u202e[i",
]


def post(options=""):
    return proeza(f"forum post Mesa --format bbcode {options}").out


def test_the_bookmark_moves_only_when_the_narrator_says_so(local_mission):
    first = call(local_mission, "Ana", action="Abrir")
    assert post() == post() != ""
    second = call(local_mission, "Ana", action="Fechar")
    assert proeza(f"forum posted Mesa {first.receipt} --json").json == {"bookmark": first.number}
    assert ("Abrir" in post("--long"), "Fechar" in post("--long")) == (False, True)
    assert post().splitlines()[0] == "[b]Abrir[/b] · Destreza · Still to roll: Ana · Roll 1d10"
    assert "Abrir" in post(f"--since {first.number - 1}")
    assert post(f"--since {second.receipt}") == ""
    for wrong in ("99", f"{first.number}-aaaaaaaaaaaaaaaa"):
        assert proeza(f"forum posted Mesa {wrong} --json").error["code"] == "not_found"
    assert bookmark(local_mission) == first.number


@pytest.mark.parametrize(
    ("form", "waits"), [("", "Alfredo · still"), ("--long", "Waiting for Alfredo")]
)
def test_a_throw_is_told_once_and_its_receipt_anchors_the_rolls_still_due(
    local_mission, form, waits
):
    joint = call(local_mission, "Ana", "Alfredo", throw="joint", action="Erguer")
    (answer,) = local_mission.do("answer", call=joint.number, character="Ana", dice=7).entries
    text = post(f"{form} --public-url https://mesa.example")
    assert text.count("Erguer") == 1
    assert all(words in text for words in ("DF = ", "d10: 7", waits))
    assert f"[url={answer.url('https://mesa.example')}]" in text
    assert fates(local_mission, text + rolled("Alfredo", 3)) == [("ready", joint.number)]


@pytest.mark.parametrize("format", ["text", "json", "bbcode", "markdown"])
@pytest.mark.parametrize("form", ["", "--long"])
def test_no_format_shows_a_hidden_term(local_mission, format, form):
    local_mission.throw(
        "test", character="Ana", attribute="força", nd=987654, hidden=True, action="Abrir"
    )
    text = proeza(f"forum post Mesa --format {format} {form}").out
    assert "Abrir" in text
    assert "987654" not in text


def test_a_long_stretch_is_cut_between_throws(local_mission):
    entries = [call(local_mission, "Ana") for _ in range(20)]
    posts = [part.strip() for part in post("--long --limit 600").split("========")[2::2]]
    assert len(posts) > 3
    assert all(len(one) <= 600 and forum_tags(one) for one in posts)
    assert all(sum(entry.receipt in one for one in posts) == 1 for entry in entries)


def tags_of_a_round_and_a_digest(local, name, flavour):
    sheet = io.StringIO()
    rows = [[name, name, 10, "C", 7, ""], [name, name, 10, "C", 7, 1], ["Rui", "", 10, "C", 3, 1]]
    csv.writer(sheet).writerows([["Nome", "Ação", "ND", "CA", "Dado", "Grupo"], *rows])
    campaign = local.create(name, "acoes")
    campaign.do("add", name=name)
    campaign.do("alias", character=name, name=name)
    how, data = ["--format", "bbcode", "--flavour", flavour], sheet.getvalue().encode()
    ran = [
        proeza(["round", "-", *how], stdin=data),
        proeza(["round", "-", "--campaign", name, *how], stdin=data),
        proeza(["forum", "post", name, *how]),
        proeza(["forum", "post", name, "--long", *how]),
    ]
    assert [one.status for one in ran] == [0, 0, 0, 0]
    return [forum_tags(one.out) for one in ran]


@pytest.mark.parametrize("flavour", ["phpbb", "forumotion"])
@pytest.mark.slow
def test_hostile_names_add_no_tags(local, flavour):
    plain = tags_of_a_round_and_a_digest(local, "Ana", flavour)
    allowed = {"b", "i", "color"} | ({"spoiler"} if flavour == "forumotion" else set())
    assert all(tags and set(tags) <= allowed for tags in plain)
    for name in HOSTILE:
        assert tags_of_a_round_and_a_digest(local, name, flavour) == plain


def read(text):
    """The lines that a board shows."""
    return bbcode.Parser().strip(text).splitlines()


@pytest.mark.parametrize("sizes", [[3, 3], [2, 2, 2], [1] * 6, [3, 2, 1]])
@pytest.mark.parametrize("hidden", [False, True])
@pytest.mark.slow
def test_six_calls_fit_twelve_lines_and_one_receipt_anchors_them(local_mission, sizes, hidden):
    party, entries = ["Ana", "Alfredo", JOAO], []
    for number, size in enumerate(sizes):
        options = {"attribute": "destreza", "nd": 10, "action": f"Ação {number}", "hidden": hidden}
        entries += local_mission.throw("test", character=party[:size], call=True, **options).entries
    text = post()
    assert len(read(text)) <= 12
    assert (text.count("Receipt"), text.count("Roll 1d10")) == (1, len(sizes))
    page = text + "".join(rolled(entry.calls[0].seats[0].name, 8) for entry in entries)
    for copied in (page, "\n".join(read(page))):
        assert fates(local_mission, copied) == [("ready", entry.number) for entry in entries]
    results = proeza("forum turn Mesa - --confirm --format bbcode", stdin=page.encode()).out
    assert len(read(results)) <= 12
    assert (results.count("Receipt"), results.count("d10: 8")) == (1, 6)


def test_a_party_is_called_in_one_post_and_a_skill_counts_for_those_who_have_it(local_mission):
    text = proeza(
        "acoes test --campaign Mesa --character all --attribute destreza --using Explosivos "
        "--nd 14 --action Desarmar --call --format bbcode"
    ).out
    assert read(text)[:-1] == [
        "Desarmar · Destreza · Roll 1d10",
        "Alfredo · Destreza D, Explosivos +1 · DF = 14 − (2 + 1 − 0) = 11"
        " · Automatic failure: the DF is above 10.",
        "Ana · Destreza B, Explosivos +3 · DF = 14 − (4 + 3 − 0) = 7",
        f"{JOAO} · Destreza C · DF = 14 − (3 + 0 − 0) = 11"
        " · Automatic failure: the DF is above 10.",
    ]


@pytest.mark.parametrize("form", ["", "--long"])
def test_a_secondary_attribute_stands_in_for_the_class(local_mission, form):
    local_mission.do("edit", character="Ana", set={"Resistência Mental": 3})
    options = {"character": "Ana", "attribute": "resistencia mental", "nd": 9, "dice": 7}
    (entry,) = local_mission.throw("test", **options).entries
    assert entry.calls[0].result.df == 6
    assert "secondary attribute in place of the class" in post(form)


@pytest.mark.parametrize("form", ["", "--long"])
def test_a_post_owns_up_to_voids_and_keeps_quiet_about_forum_names(local_mission, form):
    entry = call(local_mission, "Ana")
    local_mission.do("alias", character="Ana", name="lobo77")
    (answer,) = local_mission.do("answer", call=entry.number, dice=2).entries
    local_mission.do("void", entry=answer.number, reason="outro tópico")
    local_mission.do("answer", call=entry.number, dice=9)
    text = post(form)
    assert all(words in text for words in ("after 1 voided die (2)", "outro tópico", "d10: 9"))
    assert "lobo77" not in text


def test_a_post_says_that_a_rule_was_overridden(local_mission):
    local_mission.do("retire", character="Ana")
    local_mission.throw("test", character="Ana", attribute="força", nd=9, override=True)
    assert "the narrator overrode a rule" in post()


def test_a_blind_throw_leaves_no_trace_in_the_short_post(local_mission):
    secret = {"character": "Ana", "attribute": "força", "nd": 9, "action": "Mentir", "blind": True}
    local_mission.throw("test", **secret, dice=7)
    assert post() == ""
    local_mission.throw("test", **secret, call=True)
    assert read(post())[0] == "Secret throw · Ana · Roll your dice"
    assert len(read(post())) == 2


@pytest.mark.parametrize("format", ["bbcode", "markdown"])
def test_an_address_is_posted_whole_and_is_no_link(local_mission, format):
    address, entry = "https://forum.example/t8-a_b#9", call(local_mission, "Ana")
    local_mission.do("answer", call=entry.number, dice=7, address=address)
    lines = proeza(f"forum post Mesa --long --format {format}").out.splitlines()
    whole = f"[code]{address}[/code]" if format == "bbcode" else f"`{address}`"
    assert whole in map(str.strip, lines)


def test_a_free_roll_is_posted_under_its_label(local_mission):
    for label in ("Espada", "Arco"):
        local_mission.throw("roll", notation=f"1d6 # {label}", character="Ana", dice=[4])
    assert re.findall(r"^\[b\](\w+)\[/b\] · Ana", post(), re.MULTILINE) == ["Espada", "Arco"]
