"""What to post on the forum, and the bookmark of how far the narrator has posted."""

from collections.abc import Sequence

from msgspec import Struct

from proeza.campaign.forum.posts import ShortPost, long_post
from proeza.campaign.forum.thread import Thread
from proeza.campaign.handler import News
from proeza.campaign.log.hashing import read_receipt, receipt
from proeza.campaign.registry import news_of
from proeza.campaign.views.models import EntryView, Written
from proeza.campaign.views.viewer import PUBLIC
from proeza.campaign.views.visibility import Visibility
from proeza.reports.report import Report
from proeza.service.campaign import Campaign
from proeza.text import Catalogue, ProezaError, quoted, read_integer

_ = Catalogue(__name__)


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
