"""The examples in the README and the manual are run, and the manual's lists are complete.

Each page runs from top to bottom in a fresh folder that holds copies of tests/samples.

- A `console` block has `$ proeza …` lines, each followed by what it prints, with `...` for any
  text. A line may end in `> file` or `< file`; `$ export NAME=value` and `$ cat file` work too.
- A `pycon` block is a doctest.
- A block opened with `title="name"` is written to that file.
"""

import doctest
import re
import shlex
import shutil
from importlib.metadata import version
from itertools import pairwise
from pathlib import Path
from typing import get_args
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from proeza.catalog import games
from proeza.text import ErrorCode
from tests.commandline import proeza

ROOT = Path(__file__).resolve().parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def tokens(page):
    return MarkdownIt().parse(page.read_text(encoding="utf-8"))


def steps(block):
    """Each command of a console block, with the text shown under it."""
    before, *rest = re.split(r"^\$ ", block, flags=re.MULTILINE)
    assert not before.strip(), "a console block starts with a command"
    for step in rest:
        command, shown = re.fullmatch(r"((?:.*\\\n)*.*)\n?((?s:.*))", step).groups()
        yield command.replace("\\\n", " "), shown


def run(command, monkeypatch):
    """The exit status of a command, and what a terminal would show."""
    line, sign, file = re.fullmatch(r"(.*?)(?: ([<>]) ([\w.-]+))?", command).groups()
    program, *words = shlex.split(line)
    if program == "export":
        monkeypatch.setenv(*words[0].split("=", 1))
        return 0, ""
    if program == "cat":
        return 0, Path(words[0]).read_text(encoding="utf-8")
    assert program in ("proeza", "scripts/proeza"), f"use an sh block for {command}"
    ran = proeza(words, stdin=Path(file).read_bytes() if sign == "<" else b"")
    if sign == ">":
        Path(file).write_text(ran.out, encoding="utf-8")
        return ran.status, ran.err
    return ran.status, ran.out + ran.err


def tidy(text):
    return "".join(line.rstrip() + "\n" for line in text.strip("\n").splitlines())


def agrees(shown, status, printed):
    # A refusal must be shown as one: an example that begins with ... would hide it.
    if status and shown.startswith("..."):
        return False
    return doctest.OutputChecker().check_output(tidy(shown), tidy(printed), doctest.ELLIPSIS)


@every_page
@pytest.mark.slow
def test_the_examples_run_as_shown(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "tests" / "samples", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    names = {}
    for fence in (token for token in tokens(page) if token.type == "fence"):
        if title := re.search(r'title="(.+?)"', fence.info):
            Path(title[1]).write_text(fence.content, encoding="utf-8")
        elif fence.info == "console":
            for command, shown in steps(fence.content):
                status, printed = run(command, monkeypatch)
                assert agrees(shown, status, printed), f"$ {command}\n{printed}"
        elif fence.info == "pycon":
            where = (page.name, str(page), fence.map[0] + 1)
            example = doctest.DocTestParser().get_doctest(fence.content, names, *where)
            runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
            assert not runner.run(example, clear_globs=False).failed
            names = example.globs


def test_an_example_that_is_wrong_does_not_pass():
    assert agrees("d6: ... · Success\n", 0, "d6: 5 · Success  \n")
    assert not agrees("d6: ... · Success\n", 0, "d6: 1 · Failure\n")
    assert not agrees("", 0, "a surprise\n")
    assert not agrees("...\n", 2, "Error: no.\n")


def anchors(page):
    """As GitHub makes them from the headings."""
    titles = (text.content for tag, text in pairwise(tokens(page)) if tag.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@every_page
def test_links_lead_somewhere(page):
    inline = (child for token in tokens(page) for child in token.children or ())
    targets = [link.attrs.get("href") or link.attrs.get("src") or "" for link in inline]
    targets += re.findall(r'<img src="(.+?)"', page.read_text(encoding="utf-8"))

    def is_there(target):
        name, _, anchor = unquote(target).partition("#")
        file = page.parent / name if name else page
        return file.exists() and (not anchor or anchor in anchors(file))

    assert [target for target in targets if ":" not in target and not is_there(target)] == []


def test_the_readme_lists_every_page():
    listed = re.findall(r"\(docs/([\w-]+\.md)\)", (ROOT / "README.md").read_text(encoding="utf-8"))
    assert set(listed) == {page.name for page in ROOT.glob("docs/*.md")}


def first_cells(name):
    text = (ROOT / "docs" / name).read_text(encoding="utf-8")
    return set(re.findall(r"^\| `([\w.-]+)` \|", text, flags=re.MULTILINE))


def test_every_error_code_is_listed():
    assert set(get_args(ErrorCode)) <= first_cells("command-line.md")


@pytest.mark.parametrize("game", games(), ids=lambda game: game.key)
def test_every_house_rule_and_throw_is_described(game):
    keys = {field.key for field in game.rules.fields()}
    assert keys <= first_cells("house-rules.md")
    manual = (ROOT / "docs" / f"{game.key}.md").read_text(encoding="utf-8")
    commands = [f"$ proeza {game.key} {throw.info.command}" for throw in game.throws]
    assert [command for command in commands if command not in manual] == []
    # The game's guide names the rule beside its ruling; tests/web/test_guides.py checks that.
    assert f"/rules-{game.key}.md" in manual


def test_contributing_names_the_scripts_that_there_are():
    named = re.findall(r"([\w-]+\.js)`", (ROOT / "CONTRIBUTING.md").read_text(encoding="utf-8"))
    scripts = (path for path in (ROOT / "src").rglob("*.js") if "vendor" not in path.parts)
    assert set(named) == {path.name for path in scripts}


def test_the_changelog_starts_with_this_version():
    headings = re.findall(r"(?m)^## (.+)", (ROOT / "CHANGELOG.md").read_text(encoding="utf-8"))
    assert headings[0] == version("proeza")
