"""The real bot and the fake Discord, each on its own thread, and users to play with them."""

import asyncio
import threading
import time
from typing import NamedTuple

from proeza.discord.bot import Bot
from tests.discord.fake import APPLICATION, TOKEN, Asked, cancelled, snowflake
from tests.waiting import until

CHANNEL, OTHER_CHANNEL = "300000000000000001", "300000000000000002"
VIEW, SEND, SEND_IN_THREADS = 1 << 10, 1 << 11, 1 << 38
TEXT_CHANNEL, THREAD, PRIVATE_THREAD = 0, 11, 12
_TYPES = {3: str, 4: int, 5: bool, 6: str}


class Loop:
    def __init__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(30)

    def close(self):
        self.run(self._loop.shutdown_default_executor())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()


class WatchedBot(Bot):
    """It counts its interactions and its turns at posting, so that a test need not sleep."""

    finished = caught_up = 0

    async def _catch_up(self, channel):
        await super()._catch_up(channel)
        self.caught_up += 1

    async def _on_event(self, event):
        try:
            await super()._on_event(event)
        finally:
            self.finished += event.name == "INTERACTION_CREATE"


class Seen(NamedTuple):
    """The messages that came of an interaction."""

    asked: Asked
    public: list
    private: list

    @property
    def public_text(self):
        return "\n".join(message.content for message in self.public)

    @property
    def private_text(self):
        return "\n".join(message.content for message in self.private)

    @property
    def refusal(self):
        assert self.public == []
        assert self.private_text.startswith("⚠")
        return self.private_text


class Stage:
    def __init__(self, fake, fake_loop, referee):
        self.fake, self.referee, self.told = fake, referee, []
        self._fake_loop, self._loop = fake_loop, Loop()

    def start(self):
        async def begin():
            self.bot = WatchedBot(
                self.referee,
                TOKEN,
                lambda message: self.told.append(message.text()),
                public_url="https://mesa.example",
                rest_url=self.fake.url,
            )
            self._task = asyncio.create_task(self.bot.run())

        self.told.clear()
        self._loop.run(begin())
        until(lambda: len(self.told) == 2 or self._task.done())
        assert not self._task.done(), (self._task.exception(), self.fake.faults)

    def stop(self):
        self._loop.run(cancelled(self._task))

    def close(self):
        self.stop()
        self._loop.close()

    def drop(self):
        self._fake_loop.run(self.fake.drop())

    def send(self, asked, sent=None):
        asked.sent = sent or time.monotonic()
        self.fake.asked[asked.event["token"]] = asked
        self._fake_loop.run(self.fake.dispatch("INTERACTION_CREATE", asked.event))

    def deliver(self, *interactions):
        """Send these at once, and wait until the bot has done with them."""
        start, target = len(self.fake.messages), self.bot.finished + len(interactions)
        for asked in interactions:
            self.send(asked)
        until(lambda: self.bot.finished >= target)
        assert not self.fake.faults, self.fake.faults[0]
        assert all(asked.responses for asked in interactions)
        new = self.fake.messages[start:]
        assert not any(message.thinking for message in new)
        return Seen(
            interactions[0], [m for m in new if not m.only_for], [m for m in new if m.only_for]
        )

    def posted(self, text, channel=CHANNEL):
        """The public message that has this text, once there is one."""
        return until(lambda: [m for m in self.public(channel) if text in m.content])[0]

    def public(self, channel=CHANNEL):
        return [m for m in self.fake.messages if m.channel == channel and not m.only_for]


class User:
    def __init__(self, stage, locale="en-US", channel=CHANNEL, permissions=0, direct=False):
        self.stage, self.id, self.locale, self.channel = stage, snowflake(), locale, channel
        self.permissions, self.direct = permissions, direct
        self.channel_type = TEXT_CHANNEL
        # In a direct message Discord lists only such permissions as Embed Links.
        self.app_permissions = 1 << 14 if direct else VIEW | SEND | SEND_IN_THREADS

    def _asked(self, kind, data, **more):
        user = {"id": self.id, "username": "someone"}
        member = {"user": user, "permissions": str(self.permissions)}
        event = {"id": snowflake(), "application_id": APPLICATION, "type": kind, "data": data}
        event |= {"token": f"token{snowflake()}", "channel_id": self.channel, "locale": self.locale}
        event |= {"channel": {"id": self.channel, "type": self.channel_type}}
        event |= {"app_permissions": str(self.app_permissions)}
        who = {"user": user} if self.direct else {"member": member, "guild_id": "1"}
        return Asked(event | who | more, self.id)

    def typed(self, command, options, focused=None):
        """The interaction, which must be one that the registered commands let a user make."""
        name, *inner = command.split()
        node = next(each for each in self.stage.fake.commands if each["name"] == name)
        for word in inner:
            node = next(each for each in node["options"] if each["name"] == word)
        declared = {option["name"]: option for option in node["options"]}
        sent = []
        for key, value in options.items():
            sent.append({"name": key, "type": declared[key]["type"], "value": value})
            if key == focused:
                assert declared[key]["autocomplete"]
                sent[-1]["focused"] = True
            else:
                assert type(value) is _TYPES[declared[key]["type"]], key
        assert focused or all(key in options for key in declared if declared[key]["required"])
        nested = [{"name": inner[0], "type": 1, "options": sent}] if inner else sent
        return self._asked(4 if focused else 2, {"id": "1", "name": name, "options": nested})

    def use(self, command, **options):
        return self.stage.deliver(self.typed(command, options))

    def offered(self, command, **options):
        """What is suggested for the last option."""
        seen = self.stage.deliver(self.typed(command, options, focused=list(options)[-1]))
        return [choice["value"] for choice in seen.asked.responses[0]["data"]["choices"]]

    def click(self, message, label):
        assert message.only_for in (None, self.id)
        return self.forged(message, message.buttons[label])

    def forged(self, message, custom_id):
        data = {"custom_id": custom_id, "component_type": 2}
        return self._asked(3, data, message=message.payload())

    def press(self, message, label):
        return self.stage.deliver(self.click(message, label))

    def fill(self, seen, text):
        """Answer the form that a button opened."""
        form = seen.asked.responses[0]["data"]
        box = {"type": 4, "custom_id": form["components"][0]["components"][0]["custom_id"]}
        rows = [{"type": 1, "components": [box | {"value": text}]}]
        data = {"custom_id": form["custom_id"], "components": rows}
        return self.stage.deliver(self._asked(5, data, message=seen.asked.event["message"]))
