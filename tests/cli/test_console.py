"""Languages, help, colour, encodings and completion."""

import io
import os
import subprocess
import sys
from contextlib import redirect_stdout

import pytest

from proeza.cli import main
from tests.commandline import proeza

TEST = "acoes test --nd muito-facil --ca 0 --dice 4 --who João"


@pytest.mark.parametrize(
    ("environment", "option", "word"),
    [
        ({}, "", "Success"),
        ({"LANG": "pt_BR.UTF-8"}, "", "Sucesso"),
        ({"LANG": "fr_FR.UTF-8"}, "", "Success"),
        ({"LANG": "pt_BR", "LC_ALL": "es_MX"}, "", "Éxito"),
        ({"LANG": "en_GB", "LANGUAGE": "gl:es"}, "", "Éxito"),
        ({"LANG": "pt_BR", "PROEZA_LANG": "es"}, "", "Éxito"),
        ({"LANG": "pt_BR", "PROEZA_LANG": "xx"}, "", "Sucesso"),
        ({"PROEZA_LANG": "es"}, "--lang pt", "Sucesso"),
        ({"PROEZA_LANG": "es"}, "--lang=pt-BR", "Sucesso"),
    ],
)
def test_the_choice_of_language(monkeypatch, environment, option, word):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    assert word in proeza(f"{TEST} {option}").out


def test_an_unknown_language_is_refused():
    ran = proeza(f"{TEST} --lang fr")
    assert ran.status == 2
    assert "pt, es or en" in ran.err


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("--help --lang pt", "Comandos:"),
        ("aedos --lang es", "suma"),
        ("acoes conjunta -h --lang pt", "--member NOME:CA+N-N"),
        ("aedos suma --help --lang es", "--rules ARCHIVO"),
        ("aedos quantity --help --lang es", "Uso: proeza aedos quantity DADOS [opciones]"),
        ("ajuda acoes teste --lang pt", "--nd N|NOME"),
        ("--version", "proeza 0."),
    ],
)
def test_help(command, words):
    ran = proeza(command)
    assert (ran.status, ran.err) == (0, "")
    assert words in ran.out


class Terminal(io.TextIOWrapper):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("environment", "option", "coloured"),
    [
        ({}, "", True),
        ({"NO_COLOR": ""}, "", True),
        ({"NO_COLOR": "1"}, "", False),
        ({"TERM": "dumb"}, "", False),
        ({}, "--json", False),
        ({}, "--format bbcode", False),
    ],
)
def test_colour_on_a_terminal(monkeypatch, environment, option, coloured):
    for name, value in {"TERM": "xterm", "WT_SESSION": "1", **environment}.items():
        monkeypatch.setenv(name, value)
    screen = Terminal(io.BytesIO(), "utf-8")
    with redirect_stdout(screen):
        assert main(f"{TEST} {option}".split()) == 0
    assert (b"\x1b[" in screen.buffer.getvalue()) == coloured


def test_no_colour_in_a_pipe(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    assert "\x1b" not in proeza(TEST).out


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "cp850"])
def test_a_console_that_is_not_utf8(encoding):
    ran = proeza(f"{TEST} --lang es", encoding=encoding)
    assert "DF = 3 - (0 + 0 - 0) = 3" in ran.out
    assert "?" not in ran.out + proeza("aedos destiny --odds --lang pt", encoding=encoding).out
    assert proeza(f"{TEST}龍 --json", encoding=encoding).json["terms"]["who"] == "João龍"
    assert proeza(f"{TEST} --bonus 龍 --lang pt", encoding=encoding).status == 2
    assert proeza("--help --lang es", encoding=encoding).status == 0


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("aco", "plain,acoes"),
        ("acoes j", "plain,joint"),
        ("acoes teste --re", "plain,--reducer"),
        ("aedos check --kind s", "plain,skill"),
        ("aedos check --lang p", "plain,pt"),
        ("aedos quantity 2d6 --te", "plain,--tens"),
        ("aedos check --rules h", "file,h"),
    ],
)
def test_completion(monkeypatch, capsys, typed, offered):
    monkeypatch.setenv("_PROEZA_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", f"proeza {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    with pytest.raises(SystemExit):
        main([])
    assert capsys.readouterr().out.split() == [offered]


def as_a_module(*words, **streams):
    return subprocess.run([sys.executable, "-m", "proeza", *words], check=False, **streams)


def test_python_m_proeza_gives_the_exit_status():
    ran = as_a_module("acoes", "test", capture_output=True)
    assert (ran.returncode, ran.stdout) == (2, b"")


def test_output_that_cannot_be_written_is_a_fault_without_a_traceback():
    with open(os.devnull, "rb") as read_only:  # noqa: PTH123
        ran = as_a_module("aedos", "destiny", stdout=read_only, stderr=subprocess.PIPE)
    assert (ran.returncode, ran.stderr.count(b"\n")) == (1, 1)
