"""Recognising a request that is sent again, so that it is done only once.

The hashes made here are stored with the log's entries, and must come out the same in every release.
So a request is spelled from the fixed table below, and never from the names of today's classes.
"""

from collections.abc import Sequence
from typing import Any

from msgspec import NODEFAULT, Struct
from msgspec.structs import fields

from proeza.campaign.calls.rounds import SettleRound
from proeza.campaign.calls.throw import MakeThrow
from proeza.campaign.context import AnyCommand
from proeza.campaign.log.hashing import hashed
from proeza.campaign.state.store import RequestMark
from proeza.campaign.views.viewer import Viewer
from proeza.service.commands import COMMANDS
from proeza.tabular.rows import Row

# A name, then the fields that are always spelled. Never change a line; new commands need none.
_BY_VERB = {
    "add": "Add name set npc confirm",
    "adjust": "Adjust character value by",
    "alias": "Alias character name",
    "allow-faces": "Allow allowed",
    "answer": "Answer call character seat everyone declare dice address nonce override",
    "drop": "Drop call character",
    "edit": "Edit character set confirm",
    "erase": "Erase character entry",
    "next-round": "NextRound last",
    "next-session": "NextSession",
    "paste": "Paste text name confirm",
    "propose": "Propose action character trait",
    "publish": "Publish call rule close reveal",
    "retire": "Retire character back",
    "retry": "Retry entry ease declare call dice address override",
    "reveal": "Reveal call all",
    "search": "Search place map character call dice address",
    "served": "Served character",
    "set-rules": "SetRules set",
    "void": "Void entry reason",
}
_SPELLINGS: dict[type, str] = {
    **{COMMANDS[verb]: spelling for verb, spelling in _BY_VERB.items()},
    MakeThrow: "Order throw options",
    SettleRound: "SettleRound rows throw ignore",
    Row: "Row number cells worksheet",
    Viewer: "Viewer role characters",
}


def request_mark(viewer: Viewer, key: str, commands: Sequence[AnyCommand]) -> RequestMark:
    # A key belongs to its viewer, so that nobody can fetch or block another's request.
    # It also salts the second hash, which outlives any text in the commands that is erased.
    return RequestMark(digest((viewer, key)), digest((key, tuple(commands))))


def digest(value: object) -> str:
    """A hash of commands or plain values that is the same in every release."""
    return hashed(_spelled(value).encode())


def lasting_name(command: object) -> str:
    """A command's name for use in a key, which stays when its class is renamed."""
    spelling = _SPELLINGS.get(type(command))
    return spelling.partition(" ")[0] if spelling else getattr(command, "verb", "")


def _spelled(value: Any) -> str:
    """What `ascii` gives, with lasting names, and without later fields that have their defaults."""
    if isinstance(value, Struct | Row):
        parts = (f"{name}={_spelled(getattr(value, name))}" for name in _fields(value))
        return f"{lasting_name(value)}({', '.join(parts)})"
    if isinstance(value, dict):
        pairs = (f"{key!a}: {_spelled(item)}" for key, item in value.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(_spelled, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(_spelled, value))}{',' * (len(value) == 1)})"
    return ascii(value)


def _fields(value: Struct | Row) -> list[str]:
    always = _SPELLINGS.get(type(value), "").split()[1:]
    names = value._fields if isinstance(value, Row) else value.__struct_fields__
    later = sorted(set(names).difference(always))
    return always + [name for name in later if getattr(value, name) != _default(value, name)]


def _default(value: Struct | Row, name: str) -> object:
    if isinstance(value, Row):
        return value._field_defaults.get(name, NODEFAULT)
    (field,) = (field for field in fields(value) if field.name == name)
    return field.default if field.default_factory is NODEFAULT else field.default_factory()
