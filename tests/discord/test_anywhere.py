"""The bot in a channel with no campaign, and how it stands up to the network."""

import threading
import time

import pytest

from proeza.dice import DEFAULT_BUDGET, SERVER_BUDGET, parse
from proeza.discord import bot
from proeza.discord.bot import DEFER_AFTER
from proeza.discord.dispatcher import Dispatcher
from proeza.discord.pacing import UserRateLimit
from tests.discord.fake import APPLICATION, snowflake
from tests.discord.stage import User
from tests.waiting import until


def test_the_host_is_told_how_to_invite_the_bot(stage):
    permissions = 1 << 10 | 1 << 11 | 1 << 38  # view, send, and send in threads
    assert f"client_id={APPLICATION}&" in stage.told[1]
    assert stage.told[1].endswith(f"permissions={permissions}")


def test_a_roll_is_answered_at_once_in_a_server_or_a_direct_message(stage):
    for user in (User(stage), User(stage, direct=True)):
        seen = user.use("roll", notation="3d1+4")
        assert "**7**" in seen.public_text
        assert [response["type"] for response in seen.asked.responses] == [4]
        assert seen.private == []


@pytest.mark.parametrize(
    ("locale", "word"),
    [("pt-BR", "Sucesso"), ("es-ES", "Éxito"), ("es-419", "Éxito"), ("fr", "Success")],
)
def test_replies_follow_the_users_locale(stage, locale, word):
    seen = User(stage, locale).use("acoes-test", nd="regular", ca="C", bonus="1", dice="9")
    assert f"**{word}**" in seen.public_text


def test_faces_of_ones_own_do_not_pass_for_a_roll(stage):
    user = User(stage)
    assert "entered by hand" in user.use("roll", notation="1d20", dice="20").public_text
    assert "entered by hand" not in user.use("roll", notation="1d20").public_text


def test_every_throw_and_its_odds(stage):
    user = User(stage)
    for command, options in {
        "acoes-test": {"nd": "12", "ca": "C", "partial": "enough"},
        "acoes-joint": {"nd": "12", "member": "Alfredo:D+1, Ana:B+3-2"},
        "aedos-check": {"subtotal": 6, "difficulty": "10", "destiny": True},
        "aedos-contest": {"subtotal": 6, "against": 5, "hidden": False},
        "aedos-possibility": {},
        "aedos-luck": {"player": "1"},
        "aedos-quantity": {"notation": "2d6", "tens": True},
        "aedos-destiny": {},
    }.items():
        rolled, odds = user.use(command, **options), user.use(command, **options, odds=True)
        assert (len(rolled.public), rolled.private) == (1, []), command
        assert "%" in odds.public_text


def test_odds_of_dice_keep_to_the_servers_budget(stage):
    user = User(stage)
    assert "16.7" in user.use("odds", notation="2d6").public_text
    sums = (f"{count}d100" for count in range(100, 10_000, 100))
    costly = next(text for text in sums if parse(text).cost > SERVER_BUDGET)
    assert parse(costly).cost < DEFAULT_BUDGET
    assert user.use("odds", notation=costly).refusal
    assert user.use("roll", notation=costly, odds=True).refusal


def test_refusals_are_private_and_name_the_cause(stage):
    user = User(stage)
    assert "Did you mean" in user.use("acoes-test", nd="regullar", ca="C").refusal
    assert "/campaign tie" in user.use("acoes-test", nd="14", ca="C", hidden=True).refusal
    assert "/campaign tie" in user.use("campaign waiting").refusal
    stale = user.typed("roll", {"notation": "1d6"})
    stale.event["data"]["name"] = "gone"
    assert "no longer exists" in stage.deliver(stale).refusal


def test_a_suggested_spelling_is_one_tap_and_rolls_once(stage):
    user = User(stage)
    seen = user.use("roll", notation="4d1hk3 # força", who="Ana")
    assert "Did you mean" in seen.refusal
    (refusal,) = seen.private
    clicks = [user.click(refusal, "4d1kh3 # força") for _click in range(2)]
    (result,) = stage.deliver(*clicks).public
    assert all(part in result.content for part in ("**3**", "Ana", "força"))
    assert refusal.buttons == {}
    (refusal,) = user.use("odds", notation="1d20 mais 5").private
    assert "25" in user.press(refusal, "1d20+5").public_text


def test_difficulties_are_suggested_without_a_campaign(stage):
    offered = User(stage).offered("acoes-test", nd="DIFI")
    assert [name.lower() for name in offered[:2]] == ["difícil", "muito difícil"]
    assert User(stage).offered("acoes-test", character="") == []


def test_users_text_pings_nobody_and_adds_no_markup(stage):
    # The fake refuses any message or edit whose allowed_mentions are not empty.
    text = User(stage).use("roll", notation="1d6", who="@everyone", action="<@&1> [a](http://b.c)")
    assert not any(part in text.public_text for part in ("@", " [a](", "://"))


def test_a_long_result_is_split_and_a_longer_one_cut(stage):
    seen = User(stage).use("roll", notation="100#10d1")
    assert len(seen.public) > 1
    assert seen.public_text.count("**10**") == 100
    huge = User(stage).use("roll", notation="100#(10d1000000) > 3")
    assert len(huge.public) == 5
    assert "left out" in huge.public_text
    assert "#100" in huge.public_text


def test_a_repeated_event_rolls_once(stage):
    asked = User(stage).typed("roll", {"notation": "1d1000000"})
    assert len(stage.deliver(asked, asked).public) == 1
    assert stage.deliver(asked).public == []
    assert len(asked.responses) == 1


def test_a_429_is_waited_out_without_rolling_again(stage):
    stage.fake.rate_limits.append(0.3)
    seen = User(stage).use("roll", notation="1d6")
    refused, accepted = stage.fake.requests[-2:]
    assert accepted - refused >= 0.3
    assert len(seen.public) == 1


def test_a_dropped_connection_is_resumed_and_nothing_is_lost(stage, monkeypatch):
    monkeypatch.setattr("hikari.impl.shard._BACKOFF_WINDOW", 0)
    user = User(stage)
    user.use("roll", notation="1d1")
    stage.drop()
    assert "**2**" in user.use("roll", notation="2d1").public_text
    assert (stage.fake.identified, stage.fake.resumed, len(stage.public())) == (1, 1, 2)


@pytest.mark.slow
def test_slow_work_is_deferred_in_time_and_holds_nobody_up(stage, monkeypatch):
    release, reply = threading.Event(), Dispatcher.reply
    slow = User(stage).typed("odds", {"notation": "2d6"})

    def held(door, interaction):
        assert interaction.id != slow.event["id"] or release.wait(20)
        return reply(door, interaction)

    monkeypatch.setattr(Dispatcher, "reply", held)
    monkeypatch.setattr(bot, "DEFER_AFTER", DEFER_AFTER)
    stage.fake.deadline = 3
    stage.send(slow)
    until(lambda: slow.original)  # which the fake makes only within the deadline
    assert User(stage).use("roll", notation="1d1").public
    release.set()
    assert stage.posted("16.7").answers == slow.event["id"]
    assert [response["type"] for response in slow.responses] == [5]


def test_a_late_reply_is_reported_to_the_host_without_its_token(stage):
    late = User(stage).typed("roll", {"notation": "1d6"})
    stage.send(late, sent=time.monotonic() - stage.fake.deadline)
    until(lambda: len(stage.told) == 3)
    assert stage.told[2] == "A reply did not reach Discord: 404 Unknown interaction"


@pytest.mark.parametrize("error", [3600, -3600], ids=["host ahead", "host behind"])
def test_a_wrong_clock_loses_no_command_and_lets_no_late_one_through(stage, error):
    user = User(stage)

    def roll(age=0):
        asked = user.typed("roll", {"notation": "1d1"})
        asked.event["id"] = snowflake(error + age)
        return asked

    seen = [stage.deliver(roll()) for _each in range(11)]
    assert all("**1**" in each.public_text for each in seen)
    assert [response["type"] for response in seen[-1].asked.responses] == [4]
    stage.send(roll(age=100), sent=time.monotonic() - 100)
    until(lambda: len(stage.told) == 3)
    assert "nothing was done" in stage.told[2]


def test_a_user_may_ask_again_when_the_minute_is_over():
    limit = UserRateLimit(2, iter([0, 1, 20.5, 21, 60]).__next__)
    assert [limit.wait_for(user) for user in ("ana", "ana", "ana", "rui", "ana")] == [
        0,
        0,
        40,
        0,
        0,
    ]


def test_slow_suggestions_give_way_to_none(stage, monkeypatch):
    release = threading.Event()
    monkeypatch.setattr(bot, "DEFER_AFTER", 0.05)
    monkeypatch.setattr(Dispatcher, "suggest", lambda *_: release.wait(20) and [("late", "late")])
    assert User(stage).offered("acoes-test", nd="") == []
    release.set()
