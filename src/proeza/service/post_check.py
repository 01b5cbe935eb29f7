"""Checking a post against an export: its receipts, and the dice and outcomes above them."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import takewhile
from typing import BinaryIO, NamedTuple

from msgspec import MsgspecError, Struct

from proeza.campaign.calls.words import call_report
from proeza.campaign.forum.posts import ShortPost
from proeza.campaign.handler import News
from proeza.campaign.log import events as e
from proeza.campaign.log.hashing import read_receipt
from proeza.campaign.registry import news_of
from proeza.campaign.state.current import State
from proeza.campaign.verify.findings import Verification
from proeza.campaign.verify.verifier import Verifier
from proeza.campaign.views.call_models import CallView
from proeza.campaign.views.models import EntryView
from proeza.campaign.views.viewer import PUBLIC
from proeza.campaign.views.visibility import Visibility
from proeza.readers.decoding import MEGABYTE
from proeza.render.markdown import markdown
from proeza.reports.report import Report
from proeza.rules.free_roll import COMPARED
from proeza.rules.game import Game
from proeza.service.post_claims import ClaimReader, PostComparison, compared
from proeza.service.replay import replay
from proeza.storage.scratch import ScratchStore
from proeza.text import LANGUAGES, Catalogue, ProezaError

_ = Catalogue(__name__)

LONGEST_POST = 200_000
_MOST_LINES = 20_000
#: The entries that a post's receipts may name or span. All are compared, and the latest are shown.
MOST_TOLD = 500
MOST_SHOWN = 40
# Reading a line takes some thirty times its size in memory.
_LONGEST_LINE = 4 * MEGABYTE

_RECEIPT = r"(?<![^\W_])(?<!-)[0-9]{1,9}[-–][a-z2-7]{16}(?![^\W_])"
# After the word for a receipt, a number and some letters are one that was cut short or changed.
_LABELLED = r"\b(?:receipt|recibo):?\s{1,9}#?(?=[0-9]{1,9}[-–][0-9]{0,15}[a-z])([0-9]+[-–][^\W_]*)"
# A turn's post has one receipt, and after it the entries that it tells of: `· entries 6–10`.
_SPAN = r"(?:\W{1,9}[^\W\d]{1,20}\s{1,9}([0-9]{1,9})[-–]([0-9]{1,9})(?![^\W_]))?"


class PostCheck(Struct, frozen=True, kw_only=True):
    """A log that passed, with every receipt in a post, and how the post compares with it."""

    campaign: str
    verification: Verification
    receipts: int
    #: How many of the post's lines are the log's, and those that should be and are not.
    matched: int
    differing: tuple[str, ...]
    #: The receipts above which a result of the log is missing, and the lines that none follows.
    incomplete: tuple[str, ...]
    unreceipted: tuple[str, ...]
    #: The latest entries that the receipts name or span, as the public has them, and how many more.
    entries: tuple[EntryView, ...]
    not_shown: int

    @property
    def agrees(self) -> bool:
        """Whether something was compared, and nothing is amiss."""
        return bool(self.matched) and not (self.differing or self.incomplete or self.unreceipted)


class _Part(NamedTuple):
    """A receipt, the entries that it stands for, and the post's lines above it."""

    receipt: str
    first: int
    last: int
    lines: list[str]


class _Told(NamedTuple):
    """A part's entries as the public had them at some moment."""

    game: Game
    news: list[EntryView]
    last: EntryView
    waiting: list[CallView]
    #: The calls of the last entry as they stood at that moment.
    calls: list[CallView]
    #: The entries without a throw that lead up to the last. A long post gives them one receipt.
    run: list[EntryView]


def check_post(
    export: BinaryIO, post: str, games: Iterable[Game], tick: Callable[[], None] = lambda: None
) -> PostCheck:
    """Raises `verification_failed` as `verify` does. The post may be empty.

    `tick` is called all along, and may raise `too_costly`.
    """
    parts, rest = _parts_of(post)
    by_key = {game.key: game for game in games}
    begun: list[tuple[Game | None, str]] = []
    # A post was copied right after its last entry, or once later ones had revealed or voided some.
    moments: dict[tuple[int, int], list[_Told]] = {(p.first, p.last): [] for p in parts}
    with closing(ScratchStore()) as store:

        def begin(created: e.Created, name: str) -> ScratchStore:
            begun.append((by_key.get(created.system), name))
            return store

        def note(last: int | None) -> None:
            for span in (span for span in moments if last in (None, span[1])):
                moments[span].append(_told(State(store, begun[0][0]), *span, tick))

        receipts = {part.receipt for part in parts}
        verifier = Verifier(
            by_key.values(), begin, receipts, passed=lambda x, *_rest: note(x.number), tick=tick
        )
        verification = replay(export, verifier, _LONGEST_LINE)
        try:
            note(None)
        except (MsgspecError, LookupError, ValueError, TypeError):
            message = _("The log holds an entry that Proeza cannot have written.")
            raise ProezaError("verification_failed", message) from None
    told = [moment for own in moments.values() for moment in own]
    reader = _reader(told)
    found = [_against_log(p, moments[p.first, p.last], reader, tick) for p in parts]
    shown = {x.number: x for own in moments.values() for x in (*own[-1].news, own[-1].last)}
    return PostCheck(
        campaign=begun[0][1],
        verification=verification,
        receipts=len(receipts),
        matched=sum(each.matched for each in found),
        differing=tuple(line for each in found for line in each.differing),
        incomplete=tuple(p.receipt for p, each in zip(parts, found, strict=True) if each.lacks),
        unreceipted=tuple(claim.line for claim in reader.read(rest) if claim.is_result),
        entries=tuple(shown[number] for number in sorted(shown)[-MOST_SHOWN:]),
        not_shown=max(0, len(shown) - MOST_SHOWN),
    )


def _parts_of(post: str) -> tuple[list[_Part], list[str]]:
    """The post cut after each receipt, and the lines below the last."""
    if len(post) > LONGEST_POST:
        message = _("Paste at most {n} characters at a time.", n=LONGEST_POST)
        raise ProezaError("too_large", message, "post")
    if len(post.splitlines()) + post.count("·") > _MOST_LINES:
        raise ProezaError("too_large", _("That has too many lines. Paste less at a time."), "post")
    try:  # a receipt that was cut short would pin nothing
        for typed in re.findall(_LABELLED, post, re.IGNORECASE):
            read_receipt(typed)
    except ProezaError as error:
        raise ProezaError(error.code, error.message, "post") from None
    parts, start = [], 0
    for found in re.finditer(f"({_RECEIPT}){_SPAN}", post, re.IGNORECASE):
        last, receipt = read_receipt(found[1])
        first = int(found[2]) if found[2] and int(found[3]) == last else last
        parts.append(
            _Part(receipt, max(1, min(first, last)), last, post[start : found.start()].splitlines())
        )
        start = found.end()
    if post.strip() and not parts:
        message = _("That text has no receipt. One looks like 12-mfrggzdfmztwq2lk.")
        raise ProezaError("invalid_value", message, "post")
    if sum(last - first + 1 for first, last in {part[1:3] for part in parts}) > MOST_TOLD:
        message = _("These posts tell of over {n} entries. Paste fewer at a time.", n=MOST_TOLD)
        raise ProezaError("limit_exceeded", message, "post")
    return parts, post[start:].splitlines()


def _told(state: State, first: int, last: int, tick: Callable[[], None]) -> _Told:
    public, news = Visibility(state, PUBLIC), []
    (entry,) = public.entries([state.stored(last)])
    for number in range(first, last + 1):
        tick()
        each = state.entry(number)
        if each.mission in (0, entry.mission) and news_of(state, each) is News.STORY:
            (view,) = public.entries([state.stored(number)])
            news += [view] * (entry.mission in view.heard_in)
    called = (call.number for each in news for call in each.calls if call.number == each.number)
    then = (public.call(state.call_record(number), last) for number in called)
    calls = [public.call(state.call_record(call.number)) for call in entry.calls]
    waiting = [call for call in then if call.status == "waiting"]
    earlier = (public.entries([state.stored(n)])[0] for n in range(last, 0, -1)[:MOST_SHOWN])
    run = list(takewhile(lambda each: not each.calls, earlier)) if first == last else []
    return _Told(state.game, news, entry, waiting, calls, run[::-1])


def _reader(told: Sequence[_Told]) -> ClaimReader:
    calls = [call for each in told for entry in (*each.news, each.last) for call in entry.calls]
    kinds = {call.kind for call in calls} | {kind for each in told for kind in each.game.throws}
    outcomes = [*COMPARED.values(), *(one for kind in kinds for one in kind.info.outcomes.values())]
    words = (outcome.label.text(language) for outcome in outcomes for language in LANGUAGES)
    seats = (seat for call in calls for seat in (*call.seats, call.target) if seat)
    remarks = (remark for kind in kinds for remark in kind.info.remarks.values())
    rulings = (remark.text(language) for remark in remarks for language in LANGUAGES)
    return ClaimReader(words, {*(seat.name for seat in seats), *rulings})


def _against_log(
    part: _Part, moments: Sequence[_Told], reader: ClaimReader, tick: Callable[[], None]
) -> PostComparison:
    """The part against the nearest post that Proeza could have written for its receipt."""
    claims, found = reader.read(part.lines), []
    for reports in (each for told in moments for each in _posts(part, told)):
        for language in LANGUAGES:
            tick()
            text = "\n".join(markdown(report, language) for report in reports)
            lines = (line for line in text.splitlines() if not re.search(_RECEIPT, line))
            found.append(compared(claims, reader.read(lines)))
    return max(found, key=_closeness)


def _closeness(found: PostComparison) -> tuple[int, int, bool, int]:
    return *found.alike, not (found.differing or found.lacks), found.matched


def _posts(part: _Part, told: _Told) -> Iterator[Sequence[Report]]:
    if part.first == part.last:
        yield [told.last.account]
        yield [entry.account for entry in told.run]
        yield from ([call_report(call, told.game)] for call in told.calls)
    # A span that starts at a call which still waits reminds of it, and its news may start later.
    reminds = any(call.number == part.first for call in told.waiting)
    for after in (part.first - 1, *(entry.number for entry in told.news[:-1] if reminds)):
        news = [entry for entry in told.news if entry.number > after]
        waiting = [call for call in told.waiting if call.number <= after]
        yield ShortPost(told.game, after, news).reports(told.last, waiting, None)
