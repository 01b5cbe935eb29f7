import csv
import io
import json
import os
import subprocess
import sys
from fractions import Fraction

import pytest

from proeza import explain
from proeza.dice import SERVER_BUDGET, odds, parse, roll, rolls
from proeza.reports.faces import shown
from proeza.reports.histogram import histogram, rows_for
from proeza.rules.dice_odds import DiceOdds, read_expressions
from proeza.text import ProezaError
from tests.commandline import proeza


def objects(line):
    return [json.loads(each) for each in proeza(line).out.splitlines()]


def test_a_roll_shows_its_faces_their_marks_and_its_reading():
    assert proeza("roll '3D6ro1!k2 – 1 dano' --dice 1,6,3,4,2 --lang pt").out.splitlines() == [
        "Rolagem · dano",
        "3d6ro1!kh2: (1r), 6!, (3), 4, (2) · 9",
        "3d6ro1!kh2-1 · (3 dados de 6 lados, rolando de novo uma vez se sair 1, "
        "com mais um dado a cada face máxima, mantendo os 2 maiores) menos 1",
    ]


def test_a_comparison_shows_the_outcome_and_the_margin():
    assert "Failure (9 < 12, margin −3)" in proeza("roll 1d20+2>=12 --dice 7").out
    data = proeza("roll 1d20+2>=12 --dice 13 --json").json
    assert (data["total"], data["outcome"], data["margin"]) == (1, "success", 3)


def test_a_repeat_prints_one_object_a_line():
    first, second = objects("roll 2#2d6kh1 --dice 1,5,4,2 --json")
    assert (first["faces"], first["total"], first["marks"]) == ([1, 5], 5, [["dropped"], []])
    assert (second["faces"], second["total"]) == ([4, 2], 4)


def test_repeats_share_the_limit_on_dice():
    assert proeza("roll 100#100d2! --seed a --json").error["code"] == "limit_exceeded"


def test_a_long_roll_is_summarised_and_its_total_is_whole():
    out = proeza("roll 10000d1000000 --seed a").out
    assert len(out) < 1_200
    assert f"(+9900) · {roll('10000d1000000', seed='a').total}\n" in out
    assert len(proeza("roll 10000d6 --json").json["faces"]) == 10_000


def test_a_report_stays_small_however_the_dice_are_grouped():
    out = proeza(["roll", "100#" + "+".join(["d9"] * 100), "--seed", "a"]).out
    assert out.count("d9:") == 1_000
    assert out.count("… (+90)") == 100


def test_the_median_drops_both_ends():
    assert proeza("roll 3d10dl1dh1 --dice 9,2,5").out.splitlines()[1:] == [
        "3d10dl1dh1: (9), (2), 5 · 5",
        "3d10dl1dh1 · 3 dice of 10 sides, dropping the lowest, dropping the highest",
    ]


@pytest.mark.parametrize("faces", ["-,0,+,+", "'−, 0, +, +'", "'- 0 + +'", "-0++", "-1,0,+,1"])
def test_fate_faces_are_read_as_they_are_printed(faces):
    assert "4dF: −, 0, +, + · 1" in proeza(f"roll 4dF --dice {faces}").out


def test_a_sum_is_not_taken_for_fate_faces():
    assert proeza("roll 3d6 --dice '4 + 3' --json").error["code"] == "invalid_faces"


@pytest.mark.parametrize("form", ["text", "bbcode", "markdown"])
def test_the_library_explains_rolls_and_odds_as_the_commands_do(form):
    def printed(line):
        return proeza(f"{line} --lang pt --format {form}").out.removesuffix("\n")

    one, many = "4d6kh3+1 força", "3#1d20>=10"
    assert explain(roll(one, seed="a"), "pt", form) == printed(f"roll '{one}' --seed a")
    assert explain(rolls(many, seed="a"), "pt", form) == printed(f"roll '{many}' --seed a")
    assert explain(odds(one), "pt", form) == printed(f"odds '{one}'")
    assert explain(odds(many), "pt", form) == printed(f"odds '{many}'")


def test_rolls_of_different_dice_are_each_explained():
    text = explain([roll("1d4", dice=[2]), roll("1d6+1", dice=[5])])
    assert "d4: 2 · 2\n1d4 · " in text
    assert "d6: 5 · 6\n1d6+1 · " in text


@pytest.mark.parametrize("subject", [None, "2d6", (), [3]])
def test_what_cannot_be_explained_is_refused(subject):
    with pytest.raises(ProezaError, match="cannot be explained"):
        explain(subject)


@pytest.mark.parametrize("terms", ["1d6 --of monedas", "'1d6 monedas'"])
def test_a_quantity_names_its_noun(terms):
    line = f"aedos quantity {terms} --tens"
    assert "monedas: 40" in proeza(f"{line} --dice 4").out
    assert proeza(f"{line} --dice 4 --json").json["of"] == "monedas"
    assert "monedas" in proeza(f"{line} --odds").out


def test_short_groups_stay_whole_beside_a_long_one():
    assert [(len(f.dice), f.omitted) for f in shown(roll("500d6+4d8+0d4"))] == [(96, 404), (4, 0)]


def test_a_refusal_has_its_position_in_json():
    for command in ("roll", "odds"):
        error = proeza(f"{command} '1d6!>5' --json --lang es").error
        assert (error["code"], error["position"]) == ("ambiguous_notation", 4)
        assert "escribe (1d6!)>5" in error["message"]


def test_odds_as_json():
    data = proeza("odds 2d2 --json").json
    assert data["odds"] == {"2": "1/4", "3": "1/2", "4": "1/4"}
    assert data["at_least"] == {"2": "1", "3": "3/4", "4": "1/4"}
    assert data["at_most"] == {"2": "1/4", "3": "3/4", "4": "1"}
    assert (data["mean"], data["deviation"]) == ("3", pytest.approx(0.5**0.5))


@pytest.mark.parametrize("text", ["4d6kh3", "1d6!", "1d6>6", "3#1d4-9"])
def test_both_commands_give_the_same_odds(text):
    one, other = (
        proeza(["odds", text, "--json"]).json,
        proeza(["roll", text, "--odds", "--json"]).json,
    )
    assert {key: one[key] for key in other} == other


def test_a_comparison_has_both_keys_even_when_certain():
    assert proeza("odds 1d6>6 --format json").json["odds"] == {"0": "1", "1": "0"}


def test_csv_gives_every_row():
    rows = list(csv.DictReader(io.StringIO(proeza("odds 'max(50d6,1)' --format csv").out)))
    exact = {int(r["total"]): Fraction(int(r["numerator"]), int(r["denominator"])) for r in rows}
    assert exact == dict(odds("50d6"))
    assert float(rows[-1]["at_least"]) == pytest.approx(6.0**-50, rel=1e-9, abs=0)


def test_csv_suits_the_languages_spreadsheets_and_holds_no_formula():
    assert proeza("odds '-1d2 # =A1' --format csv --lang pt").out.splitlines()[1:] == [
        '"(-1d2)";-2;0,5;1;0,5;1;2',
        '"(-1d2)";-1;0,5;0,5;1;1;2',
    ]


@pytest.mark.parametrize(
    ("words", "texts"),
    [
        ("1d20 + 5", ["1d20+5"]),
        ("1d20 - 1d4 dano", ["1d20-1d4"]),
        ("1d20 -1d4", ["1d20-1d4"]),
        ("1d20+5 2d10 d%", ["1d20+5", "2d10", "1d100"]),
        ("'1d20 + 5' 'max(1d6, 2)'", ["1d20+5", "max(1d6,2)"]),
        ("'1d6 # @x' 2d4 x 10", ["1d6", "2d4*10"]),
        ("1d6 vs -1d4", ["1d6", "-1d4"]),
        ("'1d6 # a; b; 2d4'", ["1d6", "2d4"]),
    ],
)
def test_words_become_expressions(words, texts):
    assert [each["terms"]["notation"] for each in objects(f"odds {words} --json")] == texts


@pytest.mark.parametrize("words", ["2 d6", "4d6 kh3", "1d20 5", "''", "d2 " * 7, "10000d6"])
def test_odds_that_are_refused(words):
    assert proeza(f"odds {words} --json").status == 2


def test_odds_side_by_side():
    lines = [line.split() for line in proeza("odds 2d2 '1d4 adaga'").out.splitlines()]
    exactly, least = lines.index(["Exactly:"]), lines.index(["At", "least:"])
    assert lines[exactly + 1 : exactly + 3] == [["Total", "2d2", "adaga"], ["1", "0%", "25%"]]
    assert lines[least + 4] == ["3", "75%", "50%"]


def test_comparisons_side_by_side_show_only_their_chances_of_success():
    rows = proeza("odds 1d20>10 2d20kh1>10").out.splitlines()[-2:]
    assert [row.split()[:2] for row in rows] == [["1d20>10", "50%"], ["2d20kh1>10", "75%"]]


def test_compared_expressions_share_one_budget():
    text = "400d6"
    assert SERVER_BUDGET / 6 < parse(text).cost < SERVER_BUDGET
    with pytest.raises(ProezaError) as refusal:
        DiceOdds.of(read_expressions(*[text] * 6), SERVER_BUDGET)
    assert refusal.value.code == "too_costly"


@pytest.mark.parametrize("text", ["1d6", "1d100", "100d6", "3d6!", "1d100*10", "1d20*1d20*1d20"])
def test_a_histogram_is_short_and_accounts_for_every_total(text):
    distribution = odds(text)
    bars = histogram(distribution)[1].bars
    assert len(bars) <= 31
    for bar, (first, last) in zip(bars, rows_for([distribution]), strict=True):
        assert bar.chance == distribution.at_most(last) - distribution.at_most(first - 1)
    assert sum(bar.chance for bar in bars) == 1


def test_even_odds_make_even_bins_at_any_scale():
    summary, chart, _note = histogram(odds("1d100*3"), scale=10)
    assert {bar.chance for bar in chart.bars} == {Fraction(1, 25)}
    assert (summary.parts[0].text(), chart.bars[0].label.text()) == ("Mean 1515", "30 to 120")


def test_the_histogram_fits_the_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "50")
    assert max(len(line) for line in proeza("odds 100d6").out.splitlines() if "%" in line) <= 50


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_long_work_shows_progress_on_a_terminal_only():
    command = [sys.executable, "-m", "proeza", "odds", "1d100000", "--json"]
    ours, theirs = os.openpty()
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=theirs, env=os.environ | {"TERM": "xterm"}
    ) as child:
        os.close(theirs)
        seen = b""
        while b"Writing the rows" not in seen:
            seen += os.read(ours, 4096)
        child.terminate()
    os.close(ours)
    assert b"Working out the odds" in seen
    assert proeza("odds 1d100000").err == ""


def test_the_roll_command_imports_nothing_heavy():
    program = (
        "import sys; from proeza.cli import main; main(['roll', '1d20']); "
        "sys.exit(sorted(set(sys.argv[1:]) & set(sys.modules)) or 0)"
    )
    heavy = ["fractions", "babel", "rich", "sqlalchemy", "proeza.dice.exact", "proeza.games"]
    run = subprocess.run([sys.executable, "-c", program, *heavy], capture_output=True, check=False)
    assert (run.returncode, run.stderr) == (0, b"")
