"""The state machine: ways of playing, each of which checks the promises as it goes."""

import random
import sqlite3
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from multiprocessing import get_context
from pathlib import Path

from hypothesis import note
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule
from litestar.testing import TestClient

from proeza import Referee
from proeza.campaign.views.viewer import Viewer
from proeza.service.access import issue_link
from proeza.service.forum import mark_posted
from proeza.storage.sqlite import rewrite
from tests.campaign.model import moves as m
from tests.campaign.model import promises
from tests.campaign.model.planted import found_in
from tests.campaign.model.table import environment
from tests.standalone.distance.mail import Hosting, device
from tests.web.test_pages import OPEN_PAGES, app_of, join

THROWS = (m.MakeThrow, m.SettleRound, m.Retry, m.Search)
AFTER_A_THROW = (
    m.Drop,
    m.RecordTurn,
    m.Answer,
    m.Publish,
    m.Adjust,
    m.Take,
    m.Describe,
    m.SetCondition,
)
#: The other commands that a void takes back.
CHANGES = (
    *(m.Answer, m.Propose, m.Adjust, m.Track, m.Give, m.Take, m.Note, m.Describe),
    *(m.SetScene, m.NextTurn, m.SaveRoll, m.RemoveRoll, m.SetCondition),
    *(m.Add, m.ImportSheets, m.Paste, m.Edit, m.Copy, m.ImportMap, m.EditPlace, m.EditMap),
)
seeds = st.integers(0, 2**32)


@dataclass
class Room:
    """What all the sequences share, since it is slow to set up."""

    database: Path
    host: Referee
    browser: TestClient
    #: The same campaigns, as the edition with no server hosts them for distant friends.
    device: TestClient
    #: Where backups are restored.
    other_database: Path
    elsewhere: Referee
    other_process: ProcessPoolExecutor
    #: How often each command wrote something.
    done: Counter = field(default_factory=Counter)


@contextmanager
def room_in(folder):
    database, other = folder / "first.db", folder / "second.db"
    with (
        Referee(database) as host,
        TestClient(app_of(host)) as browser,
        device(host) as with_no_server,
        Referee(other) as elsewhere,
        ProcessPoolExecutor(1, get_context("spawn")) as other_process,
    ):
        yield Room(database, host, browser, with_no_server, other, elsewhere, other_process)


def send_again(database, name, viewer, command, key):
    with Referee(database) as referee:
        written = referee.campaign(name).seen_by(viewer).run(command, key=key)
        return written.repeated, [entry.receipt for entry in written.entries]


class Play(RuleBasedStateMachine):
    def __init__(self, room, game):
        super().__init__()
        self.room, self.game, self.table, self.stack = room, game, None, ExitStack()
        #: The requests that wrote something, and how many of them the last backup had.
        self.done, self.backed_up = [], 0
        #: The moves still to be made before any is made again, so that none is left out.
        self.deck = []

    @initialize(seed=seeds)
    def sit_down(self, seed):
        enter, self.rng = self.stack.enter_context, random.Random(seed)
        referee = enter(Referee(self.room.database, environment=environment(seed)))
        self.watcher = enter(closing(sqlite3.connect(self.room.database)))
        self.table = m.seated(referee, self.game, seed)
        self.campaign = self.table.campaign
        self.hosting = Hosting(self.room.device, self.campaign)
        party = [each.name for each in self.campaign.characters() if not each.sheet.npc]
        for link in (["invitation"], ["spectator"], *[["player", *party[:2]]] * bool(party)):
            self.hosting.invite(*link)

    @rule(count=st.integers(4, 12), seed=seeds)
    def play(self, count, seed):
        self.reseed(seed)
        if len(self.deck) < len(m.MOVES):
            self.deck += self.rng.sample(moves := m.weighted(m.MOVES), len(moves))
        sent = self.table.sent
        for move in list(self.deck):
            if self.table.sent - sent < count and self.send(move) is not None:
                self.deck.remove(move)

    @rule(seed=seeds)
    def play_out_a_throw(self, seed):
        self.reseed(seed)
        self.throw(self.rng.choice(m.weighted(THROWS)))
        self.play(4, seed)

    @rule(count=st.integers(1, 3), seed=seeds)
    def play_and_void(self, count, seed):
        """Void some moves, the latest first. Of a throw, only the call is voided."""
        self.reseed(seed)
        before, first, written = promises.standing(self.campaign), len(self.done), []
        for move in self.rng.choices(m.weighted(THROWS + CHANGES), k=count):
            written += self.throw(move) if move.kind in THROWS else self.send(move) or ()
        for number in reversed(written):
            assert self.send(m.MOVES[m.Void], about=number), "a void is refused"
        # A character who was added, and has been in play since, stays.
        done = self.done[first:]
        stays = any("and stays" in str(each.written.data()["notices"]) for each in done)
        if not stays and all(each.is_undoable for each in done):
            promises.check_put_back(self.campaign, before)

    @precondition(lambda self: len(self.done) > self.backed_up + 10)
    @rule(seed=seeds)
    def take_a_break(self, seed):
        """Send some requests again, post, and back up."""
        self.reseed(seed)
        for request in self.rng.sample(self.done, min(4, len(self.done))):
            self.check_done_once(request)
        mark_posted(self.campaign, self.campaign.overview().receipt)
        self.back_up()
        self.check_published(*self.hosting.bundles())

    def teardown(self):
        room = self.room
        with self.stack:
            try:
                if self.table and not sys.exception():
                    room.done += self.table.done
                    self.take_a_break(0)
                    room.elsewhere.delete(self.campaign.name)
                    self.back_up()
                    self.look_at_everything()
            finally:
                for referee in (room.host, room.elsewhere):
                    for campaign in referee.campaigns():
                        referee.remove(campaign)
                    with referee.backend.database.engine.connect() as connection:
                        rewrite(connection)  # the next sequence may plant the same words
                    referee.backend.database.scrub()

    def reseed(self, seed):
        self.rng.seed(f"{seed} {self.rng.random()}")  # Hypothesis often gives one seed again

    @property
    def player(self):
        """One who plays every character, and so is shown the most."""
        return self.campaign.seen_by(Viewer("player", tuple(self.table.characters)))

    def commits(self):
        """A number that changes whenever anything in the database does."""
        return self.watcher.execute("PRAGMA data_version").fetchone()

    def send(self, move, about=None):
        """The numbers of the entries that the move wrote, or None if it had nothing to do."""
        table = self.table
        if not (request := table.draw(move, self.rng.random(), about)):
            return None
        note(f"{request.viewer.role}: {request.command}")
        request.key, commits = f"request {table.sent}", self.commits()
        table.send(request)
        refusal, entries = request.refusal, request.written.entries if request.written else ()
        numbers = [entry.number for entry in entries]
        note(f"    {refusal or numbers}")
        assert not refusal or self.commits() == commits, "a refused command changed something"
        if not request.viewer.narrates:
            assert request.command.for_players or refusal.code == "forbidden"
            reply = f"{refusal} {refusal.suggestions}" if refusal else repr(request.written)
            promises.check_secrets(table, [reply], typed=repr(request.command))
        if move.kind is m.Erase and (entries or "no text to erase" in str(refusal)):
            table.planted.erase(request.command.entry, request.cast, had_text=bool(entries))
            self.check_erased(self.room.database)
        if entries:
            self.done.append(request)
            promises.check_secrets(table, promises.views_of(self.player, numbers[0] - 1))
            self.check_published(update := self.hosting.mail()["update"])
            promises.check_faces_on_cards(self.campaign.as_player(), update, numbers)
        if entries and move.kind is m.Void:
            promises.check_void(table, request.command.entry)
        return numbers

    def throw(self, move):
        """Make a throw and play it out. Gives the entries that made its calls, or proposed it."""
        written = self.send(move) or []
        calls = [n for n in written if "called" in self.campaign.entry(n).events]
        for kind in AFTER_A_THROW if calls else ():
            if self.rng.random() < 0.6:
                self.send(m.MOVES[kind], about=calls[-1])
        return calls or written

    def check_done_once(self, request):
        room, first = self.room, [entry.receipt for entry in request.written.entries]
        again = (room.database, self.campaign.name, request.viewer, request.command, request.key)
        commits = self.commits()
        replies = send_again(*again), room.other_process.submit(send_again, *again).result()
        assert replies == ((True, first),) * 2, "a request is done twice"
        assert self.commits() == commits, "a request is done twice"

    def check_published(self, *published):
        """What goes to the relays, as the guests decrypt it."""
        texts = self.hosting.for_guests(*published)
        promises.check_secrets(self.table, texts)
        left = found_in("".join(texts)) & self.table.planted.gone
        assert not left, f"erased text is published: {left}"

    def check_erased(self, *databases):
        on_disk = self.room.other_process.submit(promises.found_in_files, *databases).result()
        promises.check_erased(self.table, on_disk)

    def back_up(self):
        room, self.backed_up = self.room, len(self.done)
        promises.check_exports(self.campaign)
        promises.check_restore(self.campaign, room.database, room.elsewhere, room.other_database)
        self.check_erased(room.database, room.other_database)

    def look_at_everything(self):
        """Read the whole campaign as each member would, in the library, the pages and the API."""
        campaign, browser = self.campaign, self.room.browser
        for viewer in (self.player, campaign.as_player()):
            promises.check_secrets(self.table, promises.whole_views_of(viewer))
        open_pages = [page for page in OPEN_PAGES if campaign.game.maps or page != "/maps"]
        playing = [each.name for each in campaign.characters() if not each.sheet.npc][:3]
        for role, *names in (["narrator"], ["spectator"], *[["player", *playing]] * bool(playing)):
            home, api = join(browser, campaign, role, *names), f"/api/v1/campaigns/{campaign.id}"
            bearer = {"Authorization": f"Bearer {issue_link(campaign, role, names)[1]}"}
            own = ("/scene", "/forum") if role == "narrator" else ()
            own += tuple(f"/cards/{call.number}" for call in campaign.calls(3))
            pages = [browser.get(home + page) for page in (*open_pages, *own)]
            calls = [browser.get(api + route, headers=bearer) for route in ("", "/entries")]
            if role == "spectator":
                pages += (browser.get(entry.url("")) for entry in campaign.log()[-10:])
            failed = [reply.url for reply in (*pages, *calls) if not reply.is_success]
            assert failed == [], "a page fails"
            if role != "narrator":
                promises.check_secrets(self.table, (reply.text for reply in (*pages, *calls)))
