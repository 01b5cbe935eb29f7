"""Reading an export line by line, and checking its chain of hashes, its seals and its receipts."""

from collections.abc import Callable, Iterable, Mapping

import msgspec

from proeza.campaign.log import events as e
from proeza.campaign.log.export import ExportLine
from proeza.campaign.log.hashing import NO_HASH, Seal, canonical_json, hashed, read_receipt, receipt
from proeza.campaign.registry import project, sealed_by
from proeza.campaign.state.current import State
from proeza.campaign.state.store import Store, StoredEntry
from proeza.campaign.verify.findings import Audit, Verification, wrong
from proeza.campaign.views.viewer import NARRATOR
from proeza.campaign.views.visibility import Visibility
from proeza.rules.game import Game
from proeza.text import Catalogue, Message, ProezaError, choose, quoted

_ = Catalogue(__name__)

_LINE = msgspec.json.Decoder(ExportLine)
# What a doctored entry can make the rules raise.
_MALFORMED = (
    msgspec.MsgspecError,
    LookupError,
    ValueError,
    TypeError,
    ArithmeticError,
    RuntimeError,
)


Passed = Callable[[e.Entry, StoredEntry, Mapping[str, Seal]], None]


def failure(entry: int, why: Message) -> ProezaError:
    return ProezaError("verification_failed", _("Entry {n} is wrong: {why}", n=entry, why=why))


class Verifier:
    """Replays an export line by line, into a store that `begin` gives for the campaign it names.

    With `whole`, the log is to be played on: every secret must be there, as in a narrator's
    export, and every entry must be one that can be shown. `passed` gets each entry that holds.
    `tick` is called before each piece of work, and may raise `too_costly`.
    """

    def __init__(
        self,
        games: Iterable[Game],
        begin: Callable[[e.Created, str], Store],
        receipts: Iterable[str] = (),
        *,
        whole: bool = False,
        passed: Passed | None = None,
        tick: Callable[[], None] = lambda: None,
    ) -> None:
        self._passed = passed
        #: The forum's bookmarks, by mission, as the last line gives them.
        self.posted: dict[int, int] = {}
        #: Likewise, the invitations to play at a distance.
        self.distance: object = None
        self._games = {game.key: game for game in games}
        self._begin = begin
        self._receipts: dict[int, set[str]] = {}
        for number, text in map(read_receipt, receipts):
            self._receipts.setdefault(number, set()).add(text)
        self._state: State | None = None
        self._length, self._hash = 0, NO_HASH
        self._format = 1
        self._audit = Audit(tick, whole)
        self._lacks_terms = False

    def feed(self, text: str) -> None:
        self._audit.tick()
        if not text:
            return
        number = self._length + 1
        try:
            self._take(_LINE.decode(text), number)
        except ProezaError as error:
            if error.is_fault or error.code in ("already_exists", "too_costly"):
                raise
            raise failure(number, error.message) from None
        except _MALFORMED:
            raise failure(number, _("It is not an entry in the format of the log.")) from None

    def finish(self) -> Verification:
        if not self._length:
            raise failure(1, _("The file has no entries."))
        if lost := [number for number, secret in self._audit.missing.values() if not secret]:
            raise failure(min(lost), _("A sealed value is missing, and no entry erased it."))
        if self._audit.whole and (self._audit.missing or self._lacks_terms):
            message = _("This export lacks the hidden terms. Restoring takes the narrator's.")
            raise ProezaError("invalid_file", message)
        if beyond := [number for number in self._receipts if not 0 < number <= self._length]:
            why = _("A receipt names it, but the log ends at entry {n}.", n=self._length)
            raise failure(min(beyond), why)
        pinned = max(self._receipts, default=None)
        return self._audit.verification(self._length, pinned, receipt(self._length, self._hash))

    def _take(self, exported: ExportLine, number: int) -> None:
        body = canonical_json(exported.entry)
        if hashed(body) != exported.hash:
            raise wrong(_("Its content does not match its hash."))
        if exported.entry["format"] > e.FORMAT:
            raise e.newer_log()
        entry = e.decode_entry(body)
        self._check_chain(entry, exported, number)
        seals = self._seals(entry, exported)
        state = self._state = self._state or self._start(entry, seals)
        if state.store.seals(seals):
            raise wrong(_("It makes a seal that an earlier entry made."))
        self._audit.ready.clear()
        stored = StoredEntry(number, body, exported.hash, exported.token)
        project(state, entry, stored, seals, self._audit)
        if entry.clock != state.clock(entry.mission):
            raise wrong(_("Its session or round is not the log's."))
        if self._audit.whole:
            # What the narrator's pages would build, since one bad entry would break them all.
            Visibility(state, NARRATOR).entries([stored])
        if self._passed:
            self._passed(entry, stored, seals)
        self.posted = {0: exported.posted, **exported.missions_posted}
        self.distance = exported.distance
        self._length, self._hash, self._format = number, exported.hash, entry.format

    def _check_chain(self, entry: e.Entry, exported: ExportLine, number: int) -> None:
        if entry.number != number:
            raise wrong(_("Entry {n} stands in its place.", n=entry.number))
        if entry.format < self._format:
            raise wrong(_("It is in an older format than the entry before."))
        if entry.previous != self._hash:
            raise wrong(_("It does not follow from the entry before it."))
        if hashed(exported.token.encode()) != entry.page:
            raise wrong(_("Its page's token was changed."))
        for given in self._receipts.get(number, ()):
            why = _(
                "It does not match the receipt {receipt}, so it or an earlier entry was rewritten.",
                receipt=quoted(given),
            )
            if given != receipt(number, exported.hash):
                raise wrong(why)

    def _seals(self, entry: e.Entry, exported: ExportLine) -> dict[str, Seal]:
        is_open = dict.fromkeys(entry.secrets, False) | dict.fromkeys(entry.texts, True)
        seals = {}
        for digest, opened in exported.seals.items():
            salt, value = bytes.fromhex(opened.salt), canonical_json(opened.value)
            if digest not in is_open or hashed(salt + value) != digest:
                raise wrong(_("A sealed value does not match its seal."))
            seals[digest] = Seal(salt, value, is_open[digest])
        for digest, kind in sealed_by(entry.events):
            if digest in seals:
                seals[digest].read(kind.shape)
            elif digest not in is_open:
                raise wrong(_("It uses a seal that it does not make."))
            elif not kind.erased_with:  # so no later entry can excuse it
                self._lacks_terms = True
        for digest in is_open if self._audit.whole else entry.texts:
            if digest not in seals:
                self._audit.missing[digest] = (entry.number, not is_open[digest])
        return seals

    def _start(self, entry: e.Entry, seals: dict[str, Seal]) -> State:
        created = entry.events[0]
        if not isinstance(created, e.Created):
            raise ProezaError("wrong_state", _("The log does not start by creating a campaign."))
        from_file = created.system == e.FROM_FILE
        if from_file and not any(isinstance(event, e.GameSet) for event in entry.events):
            raise wrong(_("It lacks the file of its game."))
        game = None if from_file else choose(created.system, self._games, _("a game"))
        return State(self._begin(created, seals[created.name].read(str)), game)
