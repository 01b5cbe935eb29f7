"""Playing on a forum: the narrator's turn, what to post, and how far they have posted."""

from collections.abc import Sequence

from msgspec import Struct

from proeza.campaign.calls.throw import MakeThrow, Retry
from proeza.campaign.calls.words import call_lines
from proeza.campaign.forum.matches import Match, MatchChoices, Matching
from proeza.campaign.forum.matching import match
from proeza.campaign.forum.posts import ShortPost, long_post
from proeza.campaign.forum.recording import (
    RecordRolls,
    TurnCall,
)
from proeza.campaign.forum.thread import Thread
from proeza.campaign.forum.unasked import suggested
from proeza.campaign.handler import News
from proeza.campaign.log.hashing import read_receipt, receipt
from proeza.campaign.registry import news_of
from proeza.campaign.views.call_models import CallView
from proeza.campaign.views.models import CharacterView, EntryView, Written
from proeza.campaign.views.viewer import PUBLIC
from proeza.campaign.views.visibility import Visibility
from proeza.reports.report import Report, line
from proeza.rules.game import Game
from proeza.service import access
from proeza.service.campaign import Campaign
from proeza.text import Catalogue, ProezaError, quoted, read_integer

_ = Catalogue(__name__)


def match_rolls(campaign: Campaign, thread: Thread, choices: MatchChoices) -> Matching:
    """How the thread's rolls would answer the calls. To record them, run `RecordRolls`."""
    with campaign.dry_run() as context:
        return match(context, thread, choices)


class TurnOutcome(Struct, frozen=True):
    """A call as the turn would leave it, hidden terms included, and what may be decided of it."""

    turn: TurnCall
    call: CallView
    report: Report


class TurnPreview(Struct, frozen=True):
    """What confirming would do."""

    matching: Matching
    outcomes: Sequence[TurnOutcome]
    #: How many entries it would write.
    entries: int


def preview_turn(campaign: Campaign, turn: RecordRolls, *, strict: bool = False) -> TurnPreview:
    """Try the turn out, and record nothing. `strict` refuses a choice that it does not offer."""
    with campaign.dry_run() as context:
        state = context.state
        matching = match(context, turn.thread, turn.choices)
        outcomes = turn.record(context, matching)
        if strict:
            outcomes.check_all_used()
        visibility, shown = Visibility(state, campaign.viewer), []
        for number, each in sorted(outcomes.calls.items()):
            call = visibility.call(state.call_record(number))
            tie = line(_("A tie, which is rolled again when you confirm."))
            blocks = [tie] if each.rerolled else call_lines(call, campaign.game)
            shown.append(TurnOutcome(each, call, Report(None, tuple(blocks))))
        return TurnPreview(matching, shown, len(context.written))


def confirm_turn(campaign: Campaign, turn: RecordRolls) -> Written:
    """Record the turn. A post of ours that the thread shows needs no telling that it is posted."""
    written = campaign.run(turn)
    mark_posted(campaign, str(posted_until(campaign, turn.thread)), may_go_back=False)
    return written


def preview_calls(campaign: Campaign, throw: MakeThrow | Retry) -> list[Report]:
    """A line for each call that the throw would make, as its narrator would see it."""
    with campaign.dry_run() as context:
        throw.decide(context)
        entries = Visibility(context.state, campaign.viewer).entries(context.written)
        calls = (call for entry in entries for call in entry.calls)
        return [Report(None, tuple(call_lines(call, campaign.game))) for call in calls]


def suggested_picks(found: Match, character: CharacterView, game: Game) -> dict[str, list[str]]:
    """By pick, the traits on the character's sheet that the roll's post names."""
    return suggested(found.rolls[0].words, character.sheet, game)


class ForumNews(Struct, frozen=True):
    """What the public may see of the entries that follow `after`."""

    after: int
    entries: Sequence[EntryView]
    reports: Sequence[Report]


def news(
    campaign: Campaign,
    since: str | None = None,
    public_url: str | None = None,
    *,
    long: bool = False,
    seen_in: Thread | None = None,
) -> ForumNews:
    """Everything after an entry or receipt, or else after the bookmark, which stays put.

    What the thread `seen_in` shows to be posted already is left out too.
    """
    after = _entry_named(campaign, since) if since else posted_until(campaign, seen_in)
    entries = list(campaign.as_player().entries(after=after))
    return ForumNews(after, entries, _post(campaign, entries, public_url, long=long, reminds=True))


def for_posting(
    campaign: Campaign, written: Written, public_url: str | None, *, long: bool = False
) -> list[Report]:
    """What the public may see of the entries just written."""
    public = campaign.as_player()
    entries = [public.entry(entry.number) for entry in written.entries]
    return _post(campaign, entries, public_url, long=long, reminds=False)


def _post(
    campaign: Campaign,
    entries: Sequence[EntryView],
    public_url: str | None,
    *,
    long: bool,
    reminds: bool,
) -> list[Report]:
    if long or not entries:
        return list(long_post(entries, campaign.game, public_url))
    after, last = entries[0].number - 1, entries[-1]
    # A receipt's span anchors every call in it that waits, so the post must show them all.
    own = (call.number for entry in entries for call in entry.calls if call.status == "waiting")
    first = 0 if reminds else min(own, default=after + 1)
    with campaign.backend.reading(campaign.number) as store:
        state = campaign.state_in(store)
        public = Visibility(state, PUBLIC)
        older = (number for number in state.all("pending", int) if first <= number <= after)
        calls = (public.call(state.call_record(number), last.number) for number in older)
        waiting = [call for call in calls if call.status == "waiting"]
    return ShortPost(campaign.game, after, entries).reports(last, waiting, public_url)


def bookmark(campaign: Campaign) -> int:
    """The last entry that is known to be posted, or 0."""
    campaign.viewer.check_narrates()
    with campaign.backend.reading(campaign.number) as store:
        return store.posted()


def mark_posted(campaign: Campaign, until: str, *, may_go_back: bool = True) -> int:
    """Move the bookmark to an entry or receipt, and give the entry where it then stands."""
    number = _entry_named(campaign, until)
    if not may_go_back and number <= (current := bookmark(campaign)):
        return current
    campaign.viewer.check_narrates()
    with campaign.backend.writing(campaign.number) as store:
        store.set_posted(number)
    return number


def posted_until(campaign: Campaign, thread: Thread | None) -> int:
    """The bookmark, moved past the short posts that a thread shows, but over no unposted news."""
    mark = bookmark(campaign)
    spans = {(r.first, r.entry, r.text) for r in thread.receipts if r.first} if thread else ()
    with campaign.backend.reading(campaign.number) as store:
        state = campaign.state_in(store)
        for first, last, text in sorted(spans):
            stored = store.entry(last) if mark < last <= store.length else None
            if stored and receipt(last, stored.hash) == text:
                skipped = (state.entry(number) for number in range(mark + 1, min(first, last)))
                mark = mark if any(news_of(state, each) is News.STORY for each in skipped) else last
    return mark


def _entry_named(campaign: Campaign, typed: str) -> int:
    if (number := read_integer(typed)) is not None:
        return campaign.entry(number).number if number else 0
    number, text = read_receipt(typed)
    if campaign.entry(number).receipt != text:
        message = _("The receipt {receipt} is not this campaign's.", receipt=quoted(text))
        raise ProezaError("not_found", message)
    return number


def is_on_a_forum(campaign: Campaign) -> bool:
    """As the narrator said or, in a campaign that was never asked, whether a post has been made."""
    said = access.ties(campaign, "forum").get("")
    return said == (1,) if said else bookmark(campaign) > 0


def set_on_a_forum(campaign: Campaign, *, is_on: bool) -> None:
    access.tie(campaign, "forum", "", [int(is_on)])
