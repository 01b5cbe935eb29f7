"""The pages' live updates: what is sent, to whom, and how often it is rendered."""

import itertools
import re
from contextlib import ExitStack

import httpx
import pytest

from proeza.web.campaign.table import stream
from tests.campaign.tables import acoes_table
from tests.web import test_pages
from tests.web.conftest import HOST, serving
from tests.web.test_pages import SECRET, app_of, join, leaks, with_secrets

pytestmark = pytest.mark.slow

host = test_pages.host
TEST = {"character": "Ana", "attribute": "Destreza", "nd": 9}


@pytest.fixture
def watch(host):
    """Opens a member's stream, and gives a function that reads its next event."""
    with serving(app_of(host)) as address, ExitStack() as stack:

        def watch(campaign, *member):
            base = address.replace(HOST, "127.0.0.1")
            client = stack.enter_context(httpx.Client(base_url=base, trust_env=False, timeout=30))
            path = f"{join(client, campaign, *member)}/live"
            query = {"after": campaign.overview().entries}
            lines = stack.enter_context(client.stream("GET", path, params=query)).iter_lines()

            def event():
                text = "\n".join(itertools.takewhile(bool, lines))
                return event() if text == ":" else text

            assert next(lines) == ":"  # it has begun to listen
            next(lines)
            return event

        yield watch


def renderings(monkeypatch):
    made, real = [], stream.render
    monkeypatch.setattr(stream, "render", lambda *a, **k: made.append(a) or real(*a, **k))
    return made


def cards_in(event):
    return list(map(int, re.findall(r'<li id="call-(\d+)"', event)))


def test_secrets_are_kept_and_viewers_alike_share_a_rendering(host, watch, monkeypatch):
    campaign = with_secrets(host)
    members = [("narrator",), ("player", "Iria"), *[("spectator",)] * 5]
    streams, made = [watch(campaign, *member) for member in members], renderings(monkeypatch)
    check = {"character": "Iria", "skill": "Espada", "difficulty": SECRET}
    campaign.throw("check", **check, hidden=True, dice=[3])
    campaign.throw("check", **check, hidden=True, call=True)
    sent = [until_card(event, 9) for event in streams]
    assert [bool(leaks(text)) for text in sent] == [True] + [False] * 6
    assert ["Roll for Iria" in text for text in sent] == [True] * 2 + [False] * 5
    assert len(made) <= 2 * 3


def until_card(event, number):
    text = event()
    return text if number in cards_in(text) else text + until_card(event, number)


def test_a_roll_sends_its_card_and_nothing_else_however_many_calls_wait(host, watch, monkeypatch):
    campaign = acoes_table(host)
    for _call in range(21):
        campaign.throw("test", **TEST, call=True)
    members = [("narrator",), ("player", "Ana"), ("player", "Alfredo"), ("spectator",)]
    streams, made = [watch(campaign, *member) for member in members], renderings(monkeypatch)
    for number in (24, 25):
        campaign.throw("roll", notation="d6")
        sent = [event() for event in streams]
        assert list(map(cards_in, sent)) == [[number]] * 4
        assert not any('id="strip"' in text for text in sent)
    assert len(made) == 2 * 2  # one for the narrator, and one for everyone else


def test_a_reveal_sends_again_only_the_card_of_its_throw(host, watch):
    campaign = acoes_table(host)
    campaign.throw("test", **TEST, hidden=True, dice=[7])
    campaign.throw("roll", notation="d6")
    event = watch(campaign, "spectator")
    campaign.do("reveal", call=3)
    assert cards_in(event()) == [3]


def test_a_wound_sends_the_strip(host, watch):
    campaign = acoes_table(host)
    event = watch(campaign, "spectator")
    campaign.do("adjust", character="Ana", value="PV", by=-4)
    assert "26/30" in event().partition('id="strip"')[2].partition("</section>")[0]
