"""A bounded load on one server process, over loopback: `python -m benchmarks.server`.

Prints a Markdown table. It exits with 1 if an entry is lost or doubled, or if a target is missed:
for the rate of rolls, or for their delay on the pages, each against a route that commits one row.
"""

import argparse
import asyncio
import itertools
import json
import multiprocessing
import re
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

import psutil
from litestar import post
from sqlalchemy import text

from proeza import Referee
from proeza.catalog import games
from proeza.service.access import issue_link
from proeza.web import server
from proeza.web.api.requests import json_object
from proeza.web.app import create_app
from proeza.web.hosting import in_thread
from proeza.web.settings import Limits, Settings
from proeza.web.visitors import Request

CAMPAIGNS = 50
PLAYERS = ("Ana", "Bia", "Caio", "Davi", "Eva", "Fausto")
SPECTATORS = 3
WRITERS = 16
RETRY_EVERY = 50
#: Rolls a second, while the viewers are on the pages' own stream.
PACE = 20
LEAST_RATIO = 0.3
MOST_DELAY = 10
# For each game: a sheet, a throw and its terms.
PLAY = {
    "acoes": ({"Destreza": "B"}, "acoes.test", {"attribute": "Destreza", "nd": 12}),
    "aedos": ({"Destreza": 6}, "aedos.check", {"attribute": "Destreza", "difficulty": 10}),
}
EVENT = re.compile(rb"^id: (\d+)\n", re.MULTILINE)


def serve(db, pipe):
    """The real application and server, with one more route and no limit on the rate."""
    referee = Referee(db)
    database, insert = referee.backend.database, text("INSERT INTO bare VALUES (:body)")
    with database.writing() as connection:
        connection.exec_driver_sql("CREATE TABLE bare (body TEXT)")

    def commit(body):
        with database.writing() as connection:
            connection.execute(insert, {"body": body})

    @post("/api/bare", status_code=200)
    async def bare(request: Request) -> dict[str, bool]:
        await in_thread(commit, str(await json_object(request)))
        return {"done": True}

    settings = Settings(games=games(), referee=referee, limits=Limits(requests_per_minute=10**9))
    listener = server.bind("127.0.0.1", 0)
    server.run(create_app(settings, [bare]), listener, lambda: pipe.send(listener.getsockname()[1]))


@dataclass
class Table:
    number: int
    id: str
    system: str
    #: The narrator's comes first.
    tokens: list[str]
    length: int
    #: When each entry's request was sent.
    asked: dict[int, float] = field(default_factory=dict)

    @property
    def path(self):
        return f"/api/v1/campaigns/{self.id}"


def set_table(referee, index):
    system = list(PLAY)[index % len(PLAY)]
    campaign = referee.create(f"Table {index}", system)
    for name in PLAYERS:
        campaign.do("add", name=name, set=PLAY[system][0])
    links = [("narrator", ()), *(("player", [name]) for name in PLAYERS)]
    links += [("spectator", ())] * SPECTATORS
    tokens = [issue_link(campaign, *link)[1] for link in links]
    return Table(campaign.number, campaign.id, system, tokens, campaign.overview().entries)


def http(method, path, token, body=b"", key="-"):
    head = (
        f"{method} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {token}\r\n"
        f"Idempotency-Key: {key}\r\nContent-Length: {len(body)}\r\n\r\n"
    )
    return head.encode() + body


class Viewer(asyncio.Protocol):
    """Notes each event's number and when it came. Plain sockets cost the least."""

    def __init__(self, table, token):
        self.table, self.token, self.start = table, token, table.length
        self.seen, self.rest, self.opened = [], b"", asyncio.Event()

    def connection_made(self, transport):
        self.transport = transport
        transport.write(self.request())

    def request(self):
        return http("GET", f"{self.table.path}/events?after={self.start}", self.token)

    def data_received(self, data):
        self.opened.set()
        whole, _break, self.rest = (self.rest + data).rpartition(b"\n")
        now = time.perf_counter()
        for number in EVENT.findall(whole + b"\n"):
            self.note(int(number), now)

    def note(self, number, now):
        self.seen.append((number, now))

    @property
    def last(self):
        return self.seen[-1][0] if self.seen else self.start

    @property
    def is_up_to_date(self):
        return self.last >= self.table.length


class PageViewer(Viewer):
    """Asks what the table asks. Its events hold HTML, and one may cover several entries."""

    def request(self):
        return (
            f"GET /c/{self.table.id}/live?after={self.start} HTTP/1.1\r\n"
            f"Host: 127.0.0.1\r\nAccept-Language: pt-BR\r\n"
            f"Cookie: proeza_link_{self.table.id}={self.token}\r\n\r\n"
        ).encode()

    def note(self, number, now):
        first = min(self.last + 1, number)  # so that an event sent twice is noted twice
        self.seen += [(each, now) for each in range(first, number + 1)]


@dataclass
class Tally:
    seconds: float = 0
    waits: list[float] = field(default_factory=list)

    @property
    def rate(self):
        return len(self.waits) / self.seconds


class Load:
    def __init__(self, port, tables):
        self.port, self.tables, self.viewers = port, tables, []
        self.turns, self.doubled = itertools.count(), 0

    async def watch(self, kind):
        loop = asyncio.get_running_loop()
        for table in self.tables:
            viewers = [kind(table, token) for token in table.tokens]
            for viewer in viewers:
                await loop.create_connection(lambda own=viewer: own, "127.0.0.1", self.port)
            await asyncio.gather(*(viewer.opened.wait() for viewer in viewers))
            self.viewers += viewers

    def leave(self):
        for viewer in self.viewers:
            viewer.transport.close()
        self.viewers = []

    def delays(self, since=0):
        return [when - v.table.asked[n] for v in self.viewers for n, when in v.seen if when > since]

    async def measure(self, tally, seconds, *, rolling, pace=None):
        """The clock runs until every viewer has every entry, so that no work goes uncounted."""
        start = time.perf_counter()
        if pace:  # a late request counts from when it was due, so a slow server hides no delay
            times = (start + turn / pace for turn in range(1, round(seconds * pace) + 1))
        else:
            times = itertools.takewhile(
                lambda now: now < start + seconds, iter(time.perf_counter, 0)
            )
        await asyncio.gather(*(self.write(tally, times, rolling) for _ in range(WRITERS)))
        deadline = time.perf_counter() + 20
        while not all(v.is_up_to_date for v in self.viewers) and time.perf_counter() < deadline:
            await asyncio.sleep(0.005)
        tally.seconds += time.perf_counter() - start

    async def write(self, tally, times, rolling):
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)

        async def ask(request):
            writer.write(request)
            head = await reader.readuntil(b"\r\n\r\n")
            body = await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
            assert head.startswith(b"HTTP/1.1 200"), body
            return json.loads(body)

        for sent in times:
            if (early := sent - time.perf_counter()) > 0:
                await asyncio.sleep(early)
            turn = next(self.turns)
            table = self.tables[turn % len(self.tables)]
            _sheet, throw, terms = PLAY[table.system]
            body = json.dumps(terms | {"character": PLAYERS[turn % len(PLAYERS)]}).encode()
            path = f"{table.path}/throws/{throw}" if rolling else "/api/bare"
            request = http("POST", path, table.tokens[0], body, f"turn-{turn}")
            answer = await ask(request)
            tally.waits.append(time.perf_counter() - sent)
            if rolling:
                table.asked[answer["entries"][0]["entry"]] = sent
                table.length += 1
                if len(tally.waits) % RETRY_EVERY == 0:
                    self.doubled += (await ask(request))["entries"] != answer["entries"]
        writer.close()

    async def compare(self, seconds, rounds, pace=None):
        """In turns, so that a slow spell of the machine falls on both."""
        bare, rolls = Tally(), Tally()
        for _ in range(rounds):
            await self.measure(bare, seconds, rolling=False, pace=pace)
            await self.measure(rolls, seconds, rolling=True, pace=pace)
        return bare, rolls

    def audit(self, lengths):
        """Events that viewers lack, and those that came twice or out of order; the same in logs."""
        lost, doubled = 0, self.doubled
        for viewer in self.viewers:
            numbers = [number for number, _when in viewer.seen]
            lost += len(set(range(viewer.start + 1, viewer.table.length + 1)) - set(numbers))
            doubled += sum(later <= earlier for earlier, later in itertools.pairwise(numbers))
        for table in self.tables:
            lost += max(table.length - lengths[table.number], 0)
            doubled += max(lengths[table.number] - table.length, 0)
        self.doubled = 0
        return lost, doubled


def p99(seconds):
    return statistics.quantiles(seconds, n=100)[98]


def percentiles(seconds):
    return f"{statistics.median(seconds) * 1000:.0f} / {p99(seconds) * 1000:.0f} ms"


async def figures(referee, tables, port, process, options):
    def memory():
        return f"{process.memory_info().rss / 2**20:.0f} MB"

    load = Load(port, tables)
    await load.compare(0.5, 1)  # warming up
    bare_alone, alone = await load.compare(options.seconds, options.rounds)
    before = memory()
    numbers = [table.number for table in tables]
    await load.watch(Viewer)
    bare, rolls = await load.compare(options.seconds, options.rounds)
    delays, watching = load.delays(), f"{len(load.viewers)} viewers"
    lost, doubled = load.audit(referee.lengths(numbers))
    load.leave()
    await load.watch(PageViewer)
    await load.compare(0.5, 1, PACE)  # the first card compiles its templates
    warm = time.perf_counter()
    bare_paced, paced = await load.compare(options.seconds, options.rounds, PACE)
    page_delays, pages = load.delays(warm), f"{len(load.viewers)} pages, {PACE} rolls a second"
    pages_lost, pages_doubled = load.audit(referee.lengths(numbers))
    lost, doubled = lost + pages_lost, doubled + pages_doubled
    slower = p99(page_delays) / p99(bare_paced.waits)
    rows = {
        "No viewers: bare commits a second": f"{bare_alone.rate:.0f}",
        "No viewers: rolls a second": f"{alone.rate:.0f}",
        "No viewers: ratio": f"{alone.rate / bare_alone.rate:.2f}",
        f"{watching}: bare commits a second": f"{bare.rate:.0f}",
        f"{watching}: rolls a second": f"{rolls.rate:.0f}",
        f"{watching}: ratio": f"**{rolls.rate / bare.rate:.2f}**",
        f"{watching}: bare reply, p50 / p99": percentiles(bare.waits),
        f"{watching}: roll's reply, p50 / p99": percentiles(rolls.waits),
        f"{watching}: request to event, p50 / p99": percentiles(delays),
        f"{pages}: bare reply, p50 / p99": percentiles(bare_paced.waits),
        f"{pages}: roll's reply, p50 / p99": percentiles(paced.waits),
        f"{pages}: request to event, p50 / p99": percentiles(page_delays),
        f"{pages}: the event's p99 over the bare reply's": f"**{slower:.1f}**",
        "Entries delivered": f"{len(delays) + len(page_delays):,}",
        "Lost / doubled": f"{lost} / {doubled}",
        "Server's memory before the viewers, and at the end": f"{before}, {memory()}",
    }
    load.leave()
    fast = rolls.rate >= LEAST_RATIO * bare.rate and slower <= MOST_DELAY
    return rows, fast and not lost and not doubled


def run(db, options):
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    with Referee(db) as referee:
        tables = [set_table(referee, index) for index in range(CAMPAIGNS)]
        child = context.Process(target=serve, args=(db, theirs))
        child.start()
        theirs.close()
        try:
            process = psutil.Process(child.pid)
            return asyncio.run(figures(referee, tables, ours.recv(), process, options))
        finally:
            child.terminate()
            child.join()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["SQLite", "PostgreSQL"])
    parser.add_argument("--seconds", type=float, default=10, help="of each turn")
    parser.add_argument("--rounds", type=int, default=2)
    options = parser.parse_args()
    columns = {}
    for name in [options.only] if options.only else ["SQLite", "PostgreSQL"]:
        with ExitStack() as stack:
            if name == "SQLite":
                db = str(Path(stack.enter_context(tempfile.TemporaryDirectory()), "load.db"))
            else:
                from tests import postgres

                db = stack.enter_context(postgres.running(durable=True)).new_database()
            columns[name] = run(db, options)
    tables = [rows for rows, _held in columns.values()]
    print(f"| | {' | '.join(columns)} |\n| --- |{' ---: |' * len(columns)}")
    for label in tables[0]:
        print(f"| {label} | {' | '.join(rows[label] for rows in tables)} |")
    return 0 if all(held for _rows, held in columns.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
