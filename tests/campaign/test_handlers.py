"""An event that declares too little is refused as its module is imported."""

import subprocess
import sys
from types import new_class
from typing import Annotated, Any

import pytest
from msgspec import Meta, defstruct

import proeza.campaign.registry  # noqa: F401
from proeza.campaign.handler import (
    HANDLERS,
    Handler,
    News,
    Sealed,
    Voiding,
    nobody,
    nothing_to_check,
    register,
)
from proeza.campaign.log.events import Noted
from proeza.campaign.log.values import CallText, Digest

WHOLE = {
    "plain": ("origin",),
    "seals": (Sealed("text", str, erased_with="entry"),),
    "voiding": Voiding.UNDO,
    "news": News.STORY,
    "characters": nobody,
    "check": nothing_to_check,
    **dict.fromkeys(("apply", "undo", "words"), lambda handler: None),
}


@pytest.fixture(autouse=True)
def own_handler(monkeypatch):
    monkeypatch.delitem(HANDLERS, Noted)


def handler_with(members, kind=Noted):
    return new_class("Trial", (Handler[kind],), exec_body=lambda body: body.update(members))


def test_a_handler_that_declares_everything_is_registered():
    assert register(handler_with(WHOLE)) is HANDLERS[Noted]


@pytest.mark.parametrize("lacking", WHOLE)
def test_a_handler_that_lacks_any_part_is_refused(lacking):
    named = {"seals": "the seal of text", "plain": "the seal of origin"}.get(lacking, lacking)
    with pytest.raises(TypeError, match=f"Trial must declare: {named}$"):
        register(handler_with({name: part for name, part in WHOLE.items() if name != lacking}))
    assert Noted not in HANDLERS


@pytest.mark.parametrize(
    "annotation",
    [Annotated[str, Meta(max_length=200)], Digest | None, CallText, tuple[str, ...], Any],
    ids=str,
)
def test_a_string_must_be_declared_however_it_is_held(annotation):
    kind = defstruct("Rained", [("text", annotation)])
    with pytest.raises(TypeError, match=r"the seal of text$"):
        register(handler_with(WHOLE | {"seals": ()}, kind))


@pytest.mark.parametrize("field", [("text", tuple[str, ...]), ("text", int), ("drops", int)])
def test_a_seal_is_one_string_that_the_event_has(field):
    with pytest.raises(TypeError, match=r"the seal of text$"):
        register(handler_with(WHOLE, defstruct("Rained", [field])))


@pytest.mark.processes
def test_an_event_with_no_handler_stops_the_import():
    program = """
from proeza.campaign.log.events import Event
class Rained(Event, frozen=True, tag="rained"): pass
import proeza.campaign.registry
"""
    ran = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=False
    )
    assert "these events have no handler: Rained" in ran.stderr
