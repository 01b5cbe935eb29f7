"""House rules as a TOML file: reading one, and writing one to start from."""

import json
import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from typing import Any

from proeza.rules.game import Game
from proeza.terms.fields import Field, Terms, as_json, given, is_blank
from proeza.terms.kinds import Choice, Names, Notation
from proeza.terms.ranges import refuse_dice_range
from proeza.text import (
    Catalogue,
    Language,
    ProezaError,
    check_spelling,
    choose,
    fold,
    printable,
    quoted,
)
from proeza.text.toml import read_toml

_ = Catalogue(__name__)

#: As in `“x” is not a game`.
A_GAME = _("a game")

_LONGEST_FILE = 100_000


def read_rules(text: str, games: Iterable[Game]) -> dict[str, Terms]:
    """The rules of each game that has a section in `text`. Any fault refuses the whole file."""
    by_key = {game.key: game for game in games}
    try:
        return _sections(text, by_key)
    except ProezaError as error:
        raise ProezaError("invalid_rules", error.message, error.field) from None


def _sections(text: str, games: dict[str, Game]) -> dict[str, Terms]:
    found = {}
    for name, section in read_toml(text, longest=_LONGEST_FILE).items():
        for game in games.values():
            if any(field.key == name for field in game.rules.fields()):
                message = _(
                    "{key} belongs under a line that says [{game}].",
                    key=quoted(name),
                    game=game.key,
                )
                raise ProezaError("invalid_rules", message)
        game = choose(name, games, A_GAME)
        if game.key in found:
            raise ProezaError("invalid_rules", _("[{game}] is there twice.", game=game.key))
        try:
            found[game.key] = _read(game, section)
        except ProezaError as error:
            key = _as_typed(error.field, section)
            place = f"[{game.key}] {key}" if key and key not in str(error) else f"[{game.key}]"
            raise error.at(place) from None
    return found


def _as_typed(key: str | None, section: object) -> str:
    """The key as the file spells it, or `""`."""
    names = section if key and isinstance(section, dict) else ()
    return next((printable(name) for name in names if fold(name) == fold(key or "")), "")


def _read(game: Game, section: dict[str, object]) -> Terms:
    rules = game.rules.read(section)
    # An empty box on a form means the default; in a file, a value was lost.
    if blank := next((key for key, value in section.items() if is_blank(value)), None):
        message = _("{key} is blank. Give it a value, or delete the line.", key=quoted(blank))
        raise ProezaError("invalid_rules", message)
    typed = given(section, rules.fields())
    for field in rules.fields():
        try:
            check_new_rule(field, typed.get(field.key))
        except ProezaError as error:
            raise error.at(field.title, field.key) from None
    return rules


def check_new_rule(field: Field, raw: object) -> None:
    """Refuses what only a new file can get wrong. Rules in a log are read as they were."""
    kind = field.term.kind
    if isinstance(kind, Notation) and isinstance(raw, str):
        refuse_dice_range(raw)
    if isinstance(kind, Names) and isinstance(raw, Mapping):
        for typed in raw:
            check_spelling(str(typed))
        for typed, (name, _value) in product(raw, kind.standard):
            if _is_damaged(typed, name):
                message = _(
                    "{typed} looks like {name} with its accents damaged. Correct the name, or "
                    "print the rules again with --output FILE.",
                    typed=quoted(typed),
                    name=quoted(name),
                )
                raise ProezaError("invalid_rules", message)


def _is_damaged(typed: str, name: str) -> bool:
    """Whether `typed` is `name` with other signs in place of its accented letters."""
    pattern = "".join(re.escape(c) if c.isascii() else r"(?:[^ -~]|[?+]){1,3}" for c in name)
    return fold(typed) != fold(name) and re.fullmatch(pattern, typed, re.IGNORECASE) is not None


def write_rules(game: Game, rules: Terms, language: Language) -> str:
    """The rules as a section of a file, each key under a comment that explains it."""
    values = as_json({field.key: getattr(rules, field.name) for field in rules.fields()})
    keys: list[str] = []
    tables: list[str] = []
    for field in rules.fields():
        comment = textwrap.fill(
            field.term.help.text(language), 88, initial_indent="# ", subsequent_indent="# "
        )
        if isinstance(kind := field.term.kind, Choice):
            comment += "".join(f'\n#   "{o.key}": {o.label.text(language)}' for o in kind.options)
        value = values[field.key]
        if isinstance(value, dict):
            tables.append("\n".join([comment, f"[{game.key}.{field.key}]", *_pairs(value)]))
        else:
            keys.append(f"{comment}\n{field.key} = {_toml(value)}")
    return "\n\n".join([f"# {game.title.text(language)}\n[{game.key}]", *keys, *tables]) + "\n"


def _pairs(table: Mapping[str, Any]) -> Iterator[str]:
    for name, value in table.items():
        yield f"{name if re.fullmatch('[A-Za-z0-9_]+', name) else _toml(name)} = {_toml(value)}"


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(_pairs(value)) + " }"
    return json.dumps(value, ensure_ascii=False)  # TOML spells these values as JSON does
