"""The runner of rule cases: a command, the JSON that it must give, and perhaps house rules."""

import shlex

from tests.commandline import proeza


def answer(folder, command, house=""):
    words = [*shlex.split(command), "--json"]
    if house:
        path = folder / "house.toml"
        path.write_text(f"[{words[0]}]\n{house}", encoding="utf-8")
        words += ["--rules", path]
    return proeza(words).json


def check(folder, command, expected, house=""):
    assert _picked(answer(folder, command, house), expected) == expected


def _picked(found, expected):
    if isinstance(expected, dict) and isinstance(found, dict):
        return {key: _picked(found[key], value) for key, value in expected.items()}
    return found
