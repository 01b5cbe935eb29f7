"""Real relays on loopback, from the rust-nostr project, and a meddler to put in front of one."""

import asyncio
import json
import socket
import subprocess
import sys
import threading
import time
from collections import defaultdict
from contextlib import suppress

from websockets.asyncio.client import connect
from websockets.asyncio.server import serve
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect as connect_now

_RELAY = """
import asyncio, sys
from nostr_sdk import LocalRelayBuilder, RateLimit

async def main():
    limit = RateLimit(max_reqs=500, notes_per_minute=100_000)
    relay = LocalRelayBuilder().addr("127.0.0.1").port(int(sys.argv[1])).rate_limit(limit).build()
    await relay.run()
    print(flush=True)
    await asyncio.to_thread(sys.stdin.read)

asyncio.run(main())
"""


class Relay:
    def __init__(self):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"ws://localhost:{self.port}"
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._process = subprocess.Popen([sys.executable, "-c", _RELAY, str(self.port)], **pipes)
        assert self._process.stdout.readline(), "the relay did not start"

    def close(self):
        """As a crash would."""
        if self._process.returncode is None:
            self._process.kill()
            self._process.communicate()

    def events(self, **wanted):
        """What it holds."""
        with connect_now(f"ws://127.0.0.1:{self.port}", proxy=None) as relay:
            relay.send(json.dumps(["REQ", "all", wanted]))
            messages = iter(lambda: json.loads(relay.recv(10)), ["EOSE", "all"])
            return [message[2] for message in messages]


class Meddler:
    """Passes a relay's traffic on. `fate` says after what delays each event is, if at all.

    It is given the event and whether that is on its way to the relay. It may instead give the words
    of a refusal, or True to say that the event was accepted, and lose it.
    """

    def __init__(self, relay, fate=lambda _event, _is_outward: [0], latency=0.0):
        self.fate, self.is_silent = fate, False
        #: The size of each event that a browser sent, with the event.
        self.sent = []
        self._relay, self._latency, self._tasks = relay, latency, set()
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        self._server = self._call(self._listen())
        self.url = f"ws://localhost:{self._server.sockets[0].getsockname()[1]}"

    def _call(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result(30)

    async def _listen(self):
        return await serve(self._pass_on, "127.0.0.1", 0, compression=None, close_timeout=0)

    def close(self):
        async def closing():
            self._server.close()
            await self._server.wait_closed()
            for task in self._tasks:
                task.cancel()

        self._call(closing())
        self._loop.call_soon_threadsafe(self._loop.stop)

    async def _pass_on(self, browser):
        address = f"ws://127.0.0.1:{self._relay.port}"
        with suppress(OSError):
            async with connect(address, proxy=None, compression=None, close_timeout=0) as relay:
                both = [
                    self._start(self._carry(*ends, browser))
                    for ends in ((browser, relay), (relay, browser))
                ]
                await asyncio.wait(both, return_when=asyncio.FIRST_COMPLETED)

    async def _carry(self, source, target, browser):
        with suppress(WebSocketException):
            async for text in source:
                if self.is_silent:
                    continue
                delays = [0]
                if text.startswith('["EVENT"'):
                    event = json.loads(text)[-1]
                    self.sent += [(len(text), event)] * (source is browser)
                    delays = self.fate(event, source is browser)
                if isinstance(delays, str | bool):
                    said = [True, ""] if delays is True else [False, delays]
                    self._start(self._send(browser, json.dumps(["OK", event["id"], *said]), 0))
                    continue
                for delay in delays:
                    self._start(self._send(target, text, delay))

    def _start(self, work):
        self._tasks.add(task := self._loop.create_task(work))
        task.add_done_callback(self._tasks.discard)
        return task

    async def _send(self, target, text, delay):
        await asyncio.sleep(delay + self._latency)
        with suppress(WebSocketException):
            await target.send(text)


def six_a_minute():
    """A fate: each sender may have six events in hand, and gains one every ten seconds."""
    free_at = defaultdict(float)

    def fate(event, is_outward):
        now, sender = time.monotonic(), event["pubkey"]
        if is_outward and free_at[sender] - now > 50:
            return "rate-limited: you are noting too much"
        free_at[sender] = max(free_at[sender], now) + 10 * is_outward
        return [0]

    return fate
