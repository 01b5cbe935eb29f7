"""Discord's limits, from its developer documentation, and its OpenAPI file where one is named."""

import json
import os
import re
from functools import cache
from pathlib import Path

from jsonschema import Draft202012Validator

LOCALES = {"pt-BR", "es-ES", "es-419"}
# The OpenAPI file lets a misspelt key through.
MESSAGE_KEYS = {"content", "components", "flags", "allowed_mentions", "nonce", "enforce_nonce"}
NAMING_KEYS = {"type", "name", "name_localizations", "description", "description_localizations"}
OPTION_KEYS = {"required", "autocomplete", "choices", "min_value", "max_value"}


def size(text):
    return len(text.encode("utf-16-le")) // 2


@cache
def _description():
    return json.loads(Path(os.environ["PROEZA_DISCORD_OPENAPI"]).read_text("utf-8"))


@cache
def _validator(method, path):
    request = _description()["paths"][path][method.lower()]["requestBody"]
    schema = request["content"]["application/json"]["schema"]
    return Draft202012Validator(schema | {"components": _description()["components"]})


@cache
def _check_text(method, path, text):
    _validator(method, path).validate(json.loads(text))


def check_schema(method, path, body):
    if os.environ.get("PROEZA_DISCORD_OPENAPI"):
        _check_text(method, path, json.dumps(body))


def check_message(message, *, edit=False):
    assert message.keys() <= MESSAGE_KEYS
    assert message["allowed_mentions"] == {"parse": []}
    assert edit or message["content"].strip()
    assert size(message.get("content", "")) <= 2000
    assert len(message.get("nonce", "")) <= 25
    rows = message.get("components", [])
    assert len(rows) <= 5
    assert all(1 <= len(row["components"]) <= 5 for row in rows)
    buttons = [button for row in rows for button in row["components"]]
    assert len({button["custom_id"] for button in buttons}) == len(buttons)
    for button in buttons:
        assert 1 <= size(button["custom_id"]) <= 100
        assert 1 <= size(button["label"]) <= 80


def check_suggestions(choices):
    assert len(choices) <= 25
    for choice in choices:
        assert 1 <= size(choice["name"]) <= 100
        assert size(str(choice["value"])) <= 100


def check_form(form):
    assert size(form["custom_id"]) <= 100
    assert 1 <= size(form["title"]) <= 45
    assert all(size(box["label"]) <= 45 for row in form["components"] for box in row["components"])


def _spellings(node, key):
    assert node.get(f"{key}_localizations", {}).keys() <= LOCALES
    return [node[key], *node.get(f"{key}_localizations", {}).values()]


def _check_siblings(nodes):
    """Checks commands or options, and gives the characters that each counts towards 8,000."""
    for locale in LOCALES:
        shown = [{node["name"], node["name_localizations"].get(locale)} - {None} for node in nodes]
        assert len(set().union(*shown)) == sum(map(len, shown))
    return list(map(_check_node, nodes))


def _check_node(node):
    assert node.keys() <= NAMING_KEYS | OPTION_KEYS | {"options"}
    names, descriptions = _spellings(node, "name"), _spellings(node, "description")
    assert all(re.fullmatch(r"[-\w]{1,32}", name) and name == name.lower() for name in names)
    assert all(1 <= size(description) <= 100 for description in descriptions)
    options, choices = node.get("options", []), node.get("choices", [])
    required = [option.get("required", False) for option in options]
    assert len(options) <= 25
    assert required == sorted(required, reverse=True)
    assert not (choices and node.get("autocomplete"))
    check_suggestions(choices)
    counted = [names, descriptions]
    counted += [_spellings(choice, "name") for choice in choices]
    counted += [[choice["value"]] for choice in choices]
    return sum(max(map(size, each)) for each in counted) + sum(_check_siblings(options))


def check_commands(commands):
    assert len(commands) <= 100
    assert max(_check_siblings(commands)) <= 8000
    check_schema("PUT", "/applications/{application_id}/commands", commands)
