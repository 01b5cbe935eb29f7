"""What the manual names is there: commands, options, JSON keys, routes and the library's names.

These are what programs may rely on. `test_docs.py` runs the manual's examples.
"""

import json
import pkgutil
import re
import shlex
from pathlib import Path
from shutil import copytree

import pytest

import proeza as library
from proeza.catalog import games
from proeza.cli.commands import CliGroup, flag
from proeza.cli.root import root
from proeza.text import fold
from proeza.web.app import create_app
from proeza.web.settings import Settings
from tests.commandline import proeza

ROOT = Path(__file__).resolve().parent.parent
NOT_FOR_USERS = ("architecture.md", "performance.md")
MANUAL = {
    page.name: page.read_text(encoding="utf-8")
    for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
    if page.name not in NOT_FOR_USERS
}


def code_in(text):
    """What stands between backticks, outside the examples."""
    return re.findall(r"`([^`]+)`", re.sub(r"(?ms)^```.*?^```", "", text))


CODE = [" ".join(code.split()) for text in MANUAL.values() for code in code_in(text)]


def leaves(command):
    if isinstance(command, CliGroup):
        return [leaf for member in command.members() for leaf in leaves(member)]
    return [command]


def test_every_command_that_is_named_takes_the_options_shown_with_it():
    groups = "|".join(each.name for each in root().members() if isinstance(each, CliGroup))
    shown = {code for code in CODE if re.match(rf"proeza [a-z]|({groups}) [a-z]", code)}
    shown.remove("proeza seed")  # the text from which seeded dice come
    assert len(shown) > 40
    for code in sorted(shown):
        command, words = root(), code.removeprefix("proeza ").split()
        while isinstance(command, CliGroup) and words and words[0].islower():
            by_name = {n: each for each in command.members() for n in (each.name, *each.aliases)}
            assert words[0] in by_name, code
            command = by_name[words.pop(0)]
        taken = {flag(field) for leaf in leaves(command) for field in leaf.fields}
        assert {word for word in words if word.startswith("--")} <= {*taken, "--help"}, code


def test_every_option_that_is_named_alone_is_some_commands():
    taken = {flag(field) for leaf in leaves(root()) for field in leaf.fields}
    shown = {code.split()[0] for code in CODE if re.match("--[a-z]", code)}
    assert len(shown) > 60
    assert shown - taken == {"--help", "--dificultad", "--relays"}  # the last is the site's build's


def rows_of(page):
    """The first cell and the other cells of each row of the page's tables."""
    return re.findall(r"(?m)^\| (?!---)(.*?) \| (.*) \|$", MANUAL[page])


ANA = "--campaign M --character Ana --attribute destreza --nd 9"
#: For each row of the manual's tables of JSON, the commands that print those keys.
PRINTED_BY = {
    **dict.fromkeys(("A proposal", "A saved roll", "A condition"), ("campaign status M",)),
    "`acoes.test`": ["acoes test --nd 9 --ca C"],
    "`acoes.joint`": ["acoes joint --nd 9 --member A:B --member B:C"],
    "`aedos.check`": ["aedos check --subtotal 6"],
    "`aedos.contest`, `aedos.luck`": ["aedos contest --subtotal 6 --against 6", "aedos luck"],
    "`aedos.possibility`": ["aedos possibility"],
    "`aedos.quantity`": ["aedos quantity 2d6"],
    "`aedos.destiny`": ["aedos destiny"],
    "`acoes suggest`": ["acoes suggest --ca C --chance 50"],
    "`aedos suggest`": ["aedos suggest --subtotal 6 --chance 50"],
    "`heatmap`": ["acoes heatmap", "aedos heatmap"],
    "`acoes team`": ["acoes team --nd 9 --member A:B --member B:C"],
    "`aedos worth`": ["aedos worth --subtotal 6"],
    "`--odds --attempts`": ["aedos check --subtotal 6 --odds --attempts 3"],
    "`campaign luck`": ["campaign luck M"],
    "`forum turn`": ["forum turn M thread.txt --confirm"],
    "Every entry": ["campaign next-round M"],
    "An entry about one call": [f"acoes test {ANA}"],
    "An entry about several calls": ["campaign reveal M --all"],
    "A mission's entry or call": ["campaign next-round F"],
    "`status`, where there are missions": ["campaign status F"],
    "A seat": [f"acoes test {ANA}"],
    "`new`, `status`, `restore`": ["campaign status M"],
    "A scene's member": ["campaign status M"],
    "`characters`, a list": ["campaign characters M"],
    "`maps`, a list": ["campaign maps A"],
    "`list`, a list": ["campaign list"],
    "`verify`": ["verify export.jsonl"],
}
KEYS = {
    row: {code for code in code_in(cells) if re.fullmatch("[a-z_]+", code)}
    for row, cells in rows_of("json.md")
}
# Headings, and rows that list values or say nothing of their own keys.
OTHER_ROWS = {"Throw", "Command", "In", "`rule` of", "A test, or a member's die", "A group"}
OTHER_ROWS |= {"Any, with `--odds`", "`round`"}


def keys_in(value):
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    own = set(value) if isinstance(value, dict) else set()
    return own.union(*map(keys_in, inner))


def printed(line):
    ran = proeza([*shlex.split(line), "--json"])
    assert ran.status == 0, ran.err
    return ran.out


@pytest.mark.slow
def test_every_key_that_is_listed_is_printed(tmp_path, monkeypatch):
    copytree(ROOT / "tests" / "samples", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    for line in (
        "campaign new M --system acoes",
        "campaign import M personagens.csv",
        "campaign scene M Ana Alfredo",
        "campaign note M Ana Manca",
        "campaign save-roll M Golpe 2d6 --character Ana",
        "campaign condition M Ana Tonta",
        "campaign propose M --character Ana --action Saltar",
        *[f"acoes test {ANA} --hidden"] * 2,
        f"acoes test {ANA}",
        "campaign new F --system acoes",
        "campaign import F personagens.csv",
        "campaign mission F Museu Ana",
        "campaign new A --system aedos",
        "campaign import-map A mapa.csv",
        "campaign search A Patio",
    ):
        printed(line)
    receipt = json.loads(printed(f"acoes test {ANA} --call"))["receipt"]
    roll = "O membro 'Ana' realizou a seguinte ação: Lançar dados\n'D10' : 7"
    Path("thread.txt").write_text(f"Recibo {receipt}\n\n{roll}", encoding="utf-8")
    Path("export.jsonl").write_text(printed("campaign export M"), encoding="utf-8")

    assert set(KEYS) - OTHER_ROWS == set(PRINTED_BY)
    for row, lines in PRINTED_BY.items():
        for line in lines:
            found = keys_in([json.loads(each) for each in printed(line).splitlines()])
            assert KEYS[row], row
            assert KEYS[row] - found == set(), line


@pytest.mark.slow
def test_every_route_that_is_listed_is_served(local):
    def bare(path):
        return re.sub(r"\{\w+\}", "{}", path.partition("?")[0])

    app = create_app(Settings(games=games(), referee=local))
    served = {(method, bare(route.path_format)) for route in app.routes for method in route.methods}
    listed, under = set(), None
    for cell, _others in rows_of("api.md"):
        if cell.startswith("Route, under"):
            (under,) = code_in(cell)
        elif cell.startswith("`"):
            for group in cell.split(";"):
                words = " ".join(code_in(group)).replace("{verb}", "answer").split()
                paths = [word for word in words if word.startswith("/")] or [""]
                listed |= {(m, bare(under + p)) for m in words if m.isupper() for p in paths}
    assert len(listed) > 20
    assert listed - served == set()


def test_every_name_of_the_library_is_there():
    dotted = {found[0] for code in CODE if (found := re.match(r"proeza(\.[a-zA-Z_]+)+", code))}
    files = {name for name in dotted if name.endswith((".html", ".db", ".service"))}
    assert len(dotted - files) > 5
    for name in dotted - files:
        pkgutil.resolve_name(name)

    called = {found[1] for c in code_in(MANUAL["library.md"]) if (found := re.match(r"(\w+)\(", c))}
    throw = library.acoes.Test(nd=9, ca=3)
    owners = (library, library.Referee, library.Campaign, throw, throw.resolve())
    assert len(called) > 10
    assert {name for name in called if not any(hasattr(o, name) for o in owners)} == set()


def test_no_two_commands_of_a_group_share_a_name():
    for group in (root(), *(each for each in root().members() if isinstance(each, CliGroup))):
        names = [
            name
            for each in group.members()
            for name in {fold(n) for n in (each.name, *each.aliases)}
        ]
        assert sorted(names) == sorted(set(names))
