"""The list of commands, and `proeza discord` itself."""

import copy
import json
import os
import subprocess
import sys
import threading
from functools import partial

import pytest
from jsonschema import ValidationError

from proeza import catalog
from proeza.discord import bot
from proeza.discord.registration import registration
from proeza.rules.free_roll import FreeRoll
from tests.commandline import proeza
from tests.discord import limits
from tests.discord.fake import TOKEN
from tests.games.test_third_game import DARTS
from tests.waiting import until


@pytest.fixture(scope="module")
def commands():
    return {command["name"]: command for command in registration(catalog.games())}


def options_of(command):
    return {option["name"]: option for option in command["options"]}


def test_the_list_is_within_every_limit():
    limits.check_commands(proeza("discord commands --json").json)


def test_what_is_printed_is_what_is_registered(stage):
    assert stage.fake.commands == proeza("discord commands --json").json


@pytest.mark.parametrize(
    "change",
    [
        {"name": "Roll"},
        {"name_localizations": {"es": "tirar"}},
        {"description": "x" * 101},
        {"descripton": "misspelt"},
    ],
)
def test_the_checks_catch_a_bad_command(commands, change):
    with pytest.raises((AssertionError, ValidationError)):
        limits.check_commands([commands["roll"] | change])


def test_the_openapi_file_is_applied_when_it_is_named(commands):
    command = copy.deepcopy(commands["roll"])
    command["options"][0]["type"] = 99  # which only that file knows to be wrong
    try:
        limits.check_commands([command])
        caught = False
    except ValidationError:
        caught = True
    assert caught == bool(os.environ.get("PROEZA_DISCORD_OPENAPI"))


def test_every_throw_has_a_command_with_its_terms(commands):
    for throw in [FreeRoll, *(throw for game in catalog.games() for throw in game.throws)]:
        options = options_of(commands[throw.info.name.replace(".", "-")])
        terms = {f.key for f in throw.fields() if f.term.role != "decision"} - {"who"}
        picks = {field.key for field in throw.info.picks}
        assert terms | picks | {"odds", "character", "call", "hidden", "blind"} <= options.keys()


def test_names_and_help_come_in_three_languages(commands):
    assert commands["roll"]["name_localizations"] == {"pt-BR": "rolar", "es-ES": "tirar"}
    assert commands["acoes-test"]["name_localizations"]["pt-BR"] == "acoes-teste"
    difficulty = options_of(commands["aedos-check"])["difficulty"]
    assert difficulty["name_localizations"] == {"pt-BR": "dificuldade", "es-ES": "dificultad"}
    nodes = list(commands.values())
    for node in nodes:
        nodes += node.get("options", [])
        assert node["description"] not in node["description_localizations"].values()


def test_a_new_game_needs_nothing_here():
    listed = proeza("discord commands --json", games=lambda: [DARTS]).json
    limits.check_commands(listed)
    aim = next(command for command in listed if command["name"] == "darts-shot")["options"][0]
    assert (aim["name"], aim["type"], aim["description"]) == ("aim", 4, "Added to the dice.")


def test_the_list_reads_in_the_users_language():
    assert "/campanha vincular" in proeza("discord commands --lang pt").out


def without_hikari(*words):
    code = "import sys; sys.modules['hikari'] = None; import proeza.cli as c; sys.exit(c.main())"
    return subprocess.run(
        [sys.executable, "-c", code, "discord", *words], capture_output=True, check=False
    )


@pytest.mark.processes
@pytest.mark.slow
def test_only_running_needs_the_extra():
    assert json.loads(without_hikari("commands", "--json").stdout)[0]["name"] == "roll"
    ran = without_hikari("run", "--json")
    error = json.loads(ran.stderr)["error"]
    assert (ran.returncode, error["code"]) == (1, "missing_extra")
    assert "[discord]" in error["message"]


@pytest.fixture
def run(fake, monkeypatch):
    monkeypatch.setattr(bot, "Bot", partial(bot.Bot, rest_url=fake.url))

    def run(token, options=""):
        monkeypatch.setenv("PROEZA_DISCORD_TOKEN", token)
        return proeza(f"discord run {options}")

    return run


@pytest.mark.parametrize(
    ("token", "saying"),
    [
        ("", "needs its token"),
        ("my-client-secret", "not a bot's token"),
        ("no.es.válido", "not a bot's token"),
        ("not.base.sixtyfour", "not a bot's token"),
        (TOKEN + "x", "Discord refused the token"),
    ],
)
def test_a_missing_or_refused_token_is_explained(run, token, saying, caplog):
    ran = run(token)
    assert (ran.status, ran.out, ran.err.count("\n"), caplog.text) == (2, "", 1, "")
    assert saying in ran.err
    assert "PROEZA_DISCORD_TOKEN" in ran.err
    assert not token or token not in ran.err


def test_a_token_that_the_gateway_refuses_is_explained_too(run, fake):
    fake.gateway_refuses = True
    assert "O Discord recusou o token" in run(f' "Bot {TOKEN}"\n', "--lang pt").err


def test_a_token_that_is_reset_while_running_stops_the_bot(
    run, fake, fake_loop, monkeypatch, caplog
):
    def reset():
        until(lambda: fake.commands)
        fake_loop.run(fake.reset_token())

    monkeypatch.setattr("hikari.impl.shard._BACKOFF_WINDOW", 0)
    threading.Thread(target=reset).start()
    ran = run(TOKEN)
    assert (ran.status, "Discord refused the token" in ran.err) == (2, True)
    assert "Traceback" not in caplog.text
