"""Campaigns on the command line: the names that scripts rely on, and what may be posted."""

import csv
import io
import json
import os
import re
import shutil
import stat
from pathlib import Path

import pytest

from tests.commandline import proeza

ROOT = Path(__file__).resolve().parents[2]
ANA = "acoes test --campaign M --character Ana --attribute destreza"
IRIA = "aedos check --campaign T --character Iria"


def ok(line, **options):
    ran = proeza(line, **options)
    assert ran.status == 0, f"{line}\n{ran.err}"
    return ran


@pytest.fixture(autouse=True)
def campaigns(tmp_path, monkeypatch):
    """M plays Ações e Testes and T plays AEDOS. Each has two entries."""
    shutil.copytree(ROOT / "tests" / "samples", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    for name, system, file in (("M", "acoes", "personagens"), ("T", "aedos", "personajes")):
        ok(f"campaign new {name} --system {system}")
        ok(f"campaign import {name} {file}.csv")


def entries(name):
    return ok(f"campaign status {name} --json").json["entries"]


def export(name, file, options=""):
    Path(file).write_text(ok(f"campaign export {name} {options}").out, encoding="utf-8")


def test_characters_are_a_list_of_sheets():
    sheets = ok("campaign characters M --json").json
    assert [sheet["name"] for sheet in sheets] == ["Alfredo", "Ana", "João D'Ávila"]
    assert sheets[1]["attributes"]["Destreza"] == "B"


def test_a_throw_takes_the_sheet_adds_the_options_and_is_recorded():
    data = ok(f"{ANA} --using explosivos --bonus 1 --nd 14 --dice 7 --json").json
    assert (data["throw"], data["nd"], data["df"]) == ("acoes.test", 14, 14 - (4 + 3 + 1))
    assert (data["faces"], data["outcome"], data["entry"]) == ([7], "success", 3)
    assert re.fullmatch("3-[a-z2-7]{16}", data["receipt"])
    assert ok("campaign entry M 3 --json").json | {"notices": []} == data


def test_a_check_uses_exactly_one_trait():
    data = ok(f"{IRIA} --skill espada --dice 3 --json").json
    assert (data["total"], data["difficulty"], data["session"], data["round"]) == (15, 15, 1, 1)
    assert proeza(f"{IRIA} --skill espada --attribute destreza").status == 2
    assert proeza(f"{IRIA} --difficulty 10").status == 2


def test_json_is_one_object_a_line_for_each_entry_and_each_repeat():
    several = ok(f"{ANA} --character Alfredo --nd 9 --dice 1,2 --json").out.splitlines()
    assert [(row["entry"], row["faces"]) for row in map(json.loads, several)] == [
        (3, [1]),
        (4, [2]),
    ]
    repeats = ok("roll 2#1d6 --campaign M --dice 5,6 --json").out.splitlines()
    assert [(row["entry"], row["total"]) for row in map(json.loads, repeats)] == [(5, 5), (5, 6)]
    assert ok("campaign import M personagens.csv --json").json["entry"] is None


def test_the_manual_lists_the_json_keys():
    manual = (ROOT / "docs" / "json.md").read_text(encoding="utf-8")
    listed = set(re.findall(r"`(\w+)`", manual[manual.index("## Campaigns") :]))
    ok("campaign import-map T mapa.csv")
    export("T", "t.jsonl")
    call = ok(f"{ANA} --nd 9 --call --json").json
    objects = [call, call["seats"][0], ok("campaign status T --json").json]
    objects += [ok("verify t.jsonl --json").json, ok("campaign maps T --json").json[0]]
    assert {key for each in objects for key in each} - listed == {"throw", "faces"}


@pytest.mark.parametrize(
    ("line", "code"),
    [
        (f"{ANA} --nd 9 --seed x", "usage"),
        (f"{ANA} --nd 9 --rules house.toml", "usage"),
        ("roll 1d6 --campaign M --seed x", "usage"),
        (f"{ANA} --nd 9 --dice 11", "invalid_faces"),
        (f"{ANA} --character Alfredo --nd 9 --dice 1,2,3", "invalid_faces"),
        (f"{ANA} --nd 9 --call --dice 5", "usage"),
        (f"{ANA} --nd 9 --using voar", "unknown_name"),
        ("acoes test --nd 9 --ca C --hidden", "usage"),
        ("aedos luck --campaign M", "unknown_name"),
        ("campaign new m --system acoes", "already_exists"),
        ("campaign status Nowhere", "unknown_name"),
        ("campaign answer M 99", "not_found"),
        ("campaign delete M", "usage"),
    ],
)
@pytest.mark.slow
def test_a_refusal_has_status_2_and_records_nothing(line, code):
    Path("house.toml").write_text("[acoes]\nupgrade_ten = true\n", encoding="utf-8")
    ran = proeza(f"{line} --json")
    assert (ran.status, ran.error["code"], entries("M")) == (2, code, 2)


def test_odds_come_from_the_sheet_and_record_nothing():
    alone = ok("acoes test --ca B --nd 10 --odds --json").json["odds"]
    assert (ok(f"{ANA} --nd 10 --odds --json").json["odds"], entries("M")) == (alone, 2)


def test_db_goes_before_the_environment():
    ok("campaign new Other --system acoes --db other.db")
    assert [each["name"] for each in ok("campaign list --db other.db --json").json] == ["Other"]
    assert [each["name"] for each in ok("campaign list --json").json] == ["M", "T"]


def test_verify_needs_no_database_and_fails_with_status_1(monkeypatch):
    receipt = ok(f"{ANA} --nd 10 --dice 7 --json").json["receipt"]
    export("M", "m.jsonl")
    monkeypatch.setenv("PROEZA_DB", "never.db")
    assert ok("verify m.jsonl --json").json["pinned"] is None
    assert ok(f"verify m.jsonl --receipt {receipt.upper()} --json").json["pinned"] == 3
    assert proeza("verify m.jsonl --receipt nonsense").status == 2
    doctored = Path("m.jsonl").read_bytes().replace(b'"faces":[7]', b'"faces":[8]')
    failed = proeza("verify - --json", stdin=doctored)
    assert (failed.status, failed.error["code"]) == (1, "verification_failed")
    assert "Entry 3 " in failed.error["message"]
    assert not Path("never.db").exists()


def test_restore_takes_a_narrators_export_and_overwrites_nothing():
    ok(f"{ANA} --nd 10 --hidden")
    export("M", "mine.jsonl")
    export("M", "theirs.jsonl", "--as-player")
    ok(f"{ANA} --nd 10")
    assert proeza("campaign restore mine.jsonl --json").error["code"] == "already_exists"
    ok("campaign delete M --yes")
    assert proeza("campaign restore theirs.jsonl --json").error["code"] == "invalid_file"
    ok("campaign restore mine.jsonl")
    assert ok("campaign export M").out == Path("mine.jsonl").read_text(encoding="utf-8")


# Every secret below has 777 in it, which no public word or number has.
SECRET_PLAY = [
    "campaign add M Vigia --npc --set Destreza=B --set PV=777 --set 'Perícias=Faro777 +2'",
    "campaign adjust M Vigia PV 7000 --override",
    "campaign alias M Vigia v777",
    "acoes test --campaign M --character Vigia --attribute destreza --using Faro777"
    " --nd 9 --hidden",
    f"{ANA} --nd 7777 --hidden --call",
    "campaign answer M 7",
    "campaign publish M 7",
    "campaign void M 8 --reason slip",
    "acoes joint --campaign M --character Ana --character Alfredo --character Vigia"
    " --attribute destreza --nd 7777 --hidden --call",
    "campaign answer M 11 --character Ana",
    "campaign drop M 11 Alfredo",
    "campaign publish M 11 --close",
    "roll 1d1000 --campaign M --blind --dice 777",
    "campaign import-map T secret.csv",
    "campaign search T Patio",
    "campaign edit T Guardián --set 'Habilidades=Lanza 777'",
    f"{IRIA} --skill espada --difficulty 7778 --hidden",
    "campaign retry T 6 --ease 1",
    "aedos contest --campaign T --character Iria --skill espada --opponent Guardián"
    " --against-skill lanza --hidden --call",
    "campaign answer T 8 --character Iria",
    *(
        f"campaign {command}"
        for name in "MT"
        for command in (
            *(f"{verb} {name}" for verb in ("status", "characters", "log")),
            f"characters {name} --csv",
            f"entry {name} 7",
        )
    ),
    "campaign maps T",
]


def play_in_secret(options):
    """What each command prints, without the hashes, in which any digits may turn up."""
    places = "Lugar,Hallazgo,Dados\nPatio,guardias,1d6\nCripta777,oro777,1d777\n"
    Path("secret.csv").write_text(places, encoding="utf-8")
    printed = {line: ok(f"{line} {options}").out for line in SECRET_PLAY}
    return {line: re.sub("[a-z0-9]{16,}", "", out) for line, out in printed.items()}


@pytest.mark.parametrize(
    "options",
    [
        "--format bbcode",
        "--format bbcode --flavour forumotion --lang pt",
        "--format markdown --lang es",
        "--format markdown --json",
    ],
)
@pytest.mark.slow
def test_nothing_hidden_is_printed_for_posting(options):
    printed = play_in_secret(options)
    assert all(printed.values())
    assert [line for line, out in printed.items() if re.search(r"7[.,]?7[.,]?7", out)] == []


def test_the_narrator_sees_what_is_hidden_and_is_told_so():
    printed = play_in_secret("")
    shown = {line: out for line, out in printed.items() if "777" in out}
    assert len(shown) > len(SECRET_PLAY) * 2 / 3
    marks = "Hidden|Blind|secret|Non-player|NPC"
    assert [line for line, out in shown.items() if not re.search(marks, out)] == []


def test_hidden_terms_are_in_the_narrators_json_and_in_a_post_once_revealed():
    data = ok(f"{ANA} --nd 7777 --hidden --json").json
    assert (data["nd"], data["hidden"]) == (7777, True)
    refused = proeza(f"{ANA} --nd 7777 --hidden --odds --format bbcode")
    assert (refused.status, refused.out) == (2, "")
    assert "7777" in ok("campaign reveal M 3 --format bbcode").out


def test_a_ruling_is_offered_to_the_narrator_alone_as_a_command_that_works():
    ok("campaign new 'A Torre Alta' --system acoes")
    ran = ok(
        "acoes test --campaign 'A Torre Alta' --ca B --nd 11 --hidden --dice 10 --format bbcode"
    )
    assert "raise" not in ran.out.lower()
    command = ran.err.partition(": proeza ")[2]
    assert ok(f"{command} --json").json["outcome"] == "critical_success"


def test_a_call_names_its_number_and_the_seats_that_have_no_name():
    called = ok("aedos luck --campaign T --call").out.splitlines()
    assert {"Call 3", "Waiting for Seat 0 and Seat 1"} <= set(called)
    assert "Waiting for Seat 0" in ok("campaign answer T 3 --seat 1").out.splitlines()


def test_a_post_links_to_its_page_and_keeps_the_notices_out():
    ok(f"{IRIA} --skill espada")
    ran = ok(f"{IRIA} --skill espada --format markdown --public-url https://example.org/")
    assert re.search(r"https://example\.org/e/[0-9a-f]{32}", ran.out)
    assert ("already acted" in ran.out, "already acted" in ran.err) == (False, True)


@pytest.mark.parametrize("language", ["pt", "es", "en"])
@pytest.mark.parametrize(("name", "system"), [("M", "acoes"), ("T", "aedos")])
@pytest.mark.slow
def test_exported_sheets_hold_no_formula_and_import_again(name, system, language):
    for who in ("=1+1", "@SUM(A1)", "+Zé", "-Zé Ninguém"):
        ok(["campaign", "add", name, "--set", "Jogador==A1", "--", who])
    text = ok(f"campaign characters {name} --csv --lang {language}").out
    rows = csv.reader(io.StringIO(text), delimiter="," if language == "en" else ";")
    cells = [cell for row in rows for cell in row]
    assert "'=1+1" in cells
    assert [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))] == []
    Path("sheets.csv").write_bytes(text.encode())
    ok(f"campaign new Copy --system {system}")
    ok("campaign import Copy sheets.csv")
    copy, original = (ok(f"campaign characters {each} --json").json for each in ("Copy", name))
    assert copy == original


def test_odds_for_posting_use_no_secret_sheet():
    odds = "aedos check --campaign T --character Guardián --skill lanza --odds"
    assert "11" in ok(odds).out
    posted = proeza(f"{odds} --format bbcode")
    assert (posted.status, posted.out) == (2, "")


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_a_backup_is_readable_only_by_its_owner_and_is_said_to_hold_secrets():
    Path("old.jsonl").touch(0o644)
    for name in ("new.jsonl", "old.jsonl"):
        assert "every secret" in ok(f"campaign export M --output {name}").err
        assert stat.S_IMODE(Path(name).stat().st_mode) == 0o600
    assert ok("campaign export M --as-player --output public.jsonl").err == ""
