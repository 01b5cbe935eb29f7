import tomllib

import pytest

from proeza.text import LANGUAGES
from tests.commandline import proeza

HOUSE = """\
[acoes]
upgrade_ten = true

[acoes.levels]
"Épico" = 30

[aedos.destiny_rows]
5 = { percent = 300, words = "¡\\"Triple\\"!" }
"""


@pytest.fixture
def rules(tmp_path):
    def run(content, *more):
        path = tmp_path / "house.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return proeza(["rules", "--rules", path, *more])

    return run


def test_the_defaults_are_the_documented_ones():
    found = tomllib.loads(proeza("rules").out)
    acoes = {
        "upgrade_ten": False,
        "merge_partials": False,
        "bonus_may_go_negative": True,
        "criticals_double_from": 9,
        "group_critical": "best",
    }
    aedos = {
        "roll": "1d6",
        "ties_succeed": False,
        "opposed_tie": "tie",
        "max_easing": 2,
        "destiny_reading": "six-is-zero",
    }
    assert found["acoes"].items() >= acoes.items()
    assert found["aedos"].items() >= aedos.items()


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_printed_file_reads_back_as_the_same_rules(rules, language):
    in_force = rules(HOUSE, "--json").json
    assert in_force["acoes"]["levels"].items() >= {"Épico": 30, "Regular": 10}.items()
    assert in_force["aedos"]["destiny_rows"]["5"]["words"] == '¡"Triple"!'
    assert rules(rules(HOUSE, "--lang", language).out, "--json").json == in_force


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_a_file_saved_by_any_editor(rules, encoding, ending):
    saved = HOUSE.replace("\n", ending).encode(encoding)
    assert rules(saved, "--json").json == rules(HOUSE, "--json").json


@pytest.mark.parametrize("page", ["cp850", "cp437"])
def test_a_level_whose_accents_powershell_garbled_is_refused(rules, page):
    printed = proeza("regras --lang pt").out.encode().decode(page)
    error = rules(printed.encode("utf-16"), "--json").error
    assert "“Muito F├ícil” has characters that no name has" in error["message"]


def test_rules_pasted_from_a_post(rules):
    pasted = "```toml\n" + HOUSE.replace(" = ", "\xa0=\xa0") + "```\n"
    assert rules(pasted, "--json").json == rules(HOUSE, "--json").json


def test_rules_from_standard_input():
    ran = proeza("acoes test --nd epico --ca 0 --rules - --json", stdin=HOUSE.encode())
    assert ran.json["nd"] == 30


@pytest.mark.parametrize(
    ("content", "named"),
    [
        ("[acoes]\nupgrade_tem = true", ["upgrade_tem", "Did you mean “upgrade_ten”?"]),
        ("[acoe]\nupgrade_ten = true", ["“acoe”", "Did you mean “acoes”?"]),
        ("upgrade_ten = true", ["upgrade_ten", "[acoes]"]),
        ("[acoes]\n[ACOES]", ["[acoes]", "twice"]),
        ("[acoes]\nupgrade_ten = true\nupgrade-ten = false", ["upgrade_ten", "twice"]),
        ("[acoes]\nupgrade_ten = True", ["Line 2", "lower case"]),
        ("[aedos]\nroll = “2d6”\n", ["Line 2", "straight quotation marks"]),
        ('[aedos]\nroll = "2d6\n\n', ["Line 2"]),
        ("[acoes]\nupgrade_ten = 3", ["upgrade_ten", "“3”"]),
        ('[aedos]\nopposed_tie = ""', ["opposed_tie", "blank"]),
        ("acoes = 1", ["[acoes]", "not a table"]),
        ("[acoes.levels]\nRegular = 9.5", ["Regular", "9.5"]),
        ("[acoes.levels]\nRegular = 9\nregular = 8", ["regular", "repeated"]),
        ("[acoes.classes]\n3 = 4", ["“3”", "a number"]),
        ('[aedos]\nopposed_tie = "rerol"', ["rerol", "reroll"]),
        ("[aedos]\nmax_easing = 2024-01-01", ["max_easing", "2024-01-01"]),
        ('[aedos.difficulties]\nx = "L*L"', ["L*L", "10L-3"]),
        ("[aedos.destiny_rows]\n6 = {}", ["“6”", "0 to 5"]),
        ("[aedos.destiny_rows]\n0 = { percent = 50 }", ["fails = false"]),
        ("[aedos.destiny_rows]\n0 = { fials = false }", ["fials", "fails"]),
        ('[aedos]\nroll = "1-6"', ["roll", "“1d6”"]),
        ('[acoes.levels]\n"Dif??cil" = 3', ["“Difícil”", "--output"]),
        ('[acoes.levels]\n"DifÝcil" = 3', ["“Difícil”", "--output"]),
        pytest.param("a." * 20_000 + "a=1", ["Line 1", "16 levels"], id="dotted"),
        pytest.param("x = " + "[" * 5000, ["Line 1"], id="deep"),
        pytest.param("#" * 100_001, ["100000"], id="long"),
    ],
)
def test_a_faulty_file_is_refused_whole(rules, content, named):
    error = rules(content, "--json").error
    assert error["code"] == "invalid_rules"
    assert [words for words in ["house.toml", *named] if words not in error["message"]] == []
