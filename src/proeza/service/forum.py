"""Playing on a forum: the narrator's turn, what to post, and how far they have posted."""

from collections.abc import Sequence
from itertools import takewhile
from operator import attrgetter

from msgspec import Struct

from proeza.campaign.calls.last_round import RoundChanges
from proeza.campaign.calls.rounds import SettledAction, SettleRound
from proeza.campaign.calls.throw import MakeThrow, Retry
from proeza.campaign.calls.words import call_lines
from proeza.campaign.context import CommandContext
from proeza.campaign.forum.matches import Match, MatchChoices, Matching
from proeza.campaign.forum.matching import match
from proeza.campaign.forum.outcomes import TurnCall
from proeza.campaign.forum.posts import ShortPost, long_post
from proeza.campaign.forum.receipts import Receipts, mission_of_thread
from proeza.campaign.forum.recording import RecordTurn
from proeza.campaign.forum.thread import Thread
from proeza.campaign.forum.unasked import suggested
from proeza.campaign.log.hashing import read_receipt
from proeza.campaign.views.call_models import CallView
from proeza.campaign.views.models import CharacterView, EntryView, Written
from proeza.campaign.views.viewer import NARRATOR, PUBLIC
from proeza.campaign.views.visibility import Visibility
from proeza.reports.report import Report, line
from proeza.rules.game import Game
from proeza.service import access
from proeza.service.campaign import Campaign
from proeza.text import Catalogue, Message, ProezaError, quoted, read_integer

_ = Catalogue(__name__)


def narrowed_to_thread(campaign: Campaign, thread: Thread | None = None) -> Campaign:
    """The campaign in one mission: the one it is narrowed to, the thread's, or the one in play."""
    with campaign.backend.reading(campaign.number) as store:
        state = campaign.state_in(store)
        mission = mission_of_thread(state, thread or Thread((), ()), campaign.mission)
    return campaign.narrowed_to(mission)


def narrowed_to_last_post(campaign: Campaign, thread: Thread) -> Campaign:
    """The campaign in the mission of the thread's last post, or else where it is."""
    with campaign.backend.reading(campaign.number) as store:
        told = Receipts(campaign.state_in(store)).missions_in(thread)
    return campaign.narrowed_to(told[-1] if told else campaign.mission or 0)


def match_rolls(campaign: Campaign, thread: Thread, choices: MatchChoices) -> Matching:
    """How the thread's rolls would answer the calls. To record them, run `RecordTurn`."""
    with campaign.dry_run() as context:
        return match(context, thread, choices)


def compare_round(campaign: Campaign, round_: SettleRound) -> RoundChanges:
    with campaign.dry_run() as context:
        return round_.compare(context)


class TurnOutcome(Struct, frozen=True):
    """A call as the turn would leave it, hidden terms included, and what may be decided of it."""

    turn: TurnCall
    call: CallView
    report: Report


class TurnPreview(Struct, frozen=True, kw_only=True):
    """What confirming would do."""

    matching: Matching
    fingerprint: str
    #: The calls that it gives a die, or could close or publish.
    outcomes: Sequence[TurnOutcome]
    #: The calls that still wait for a die, and the published ones whose terms are still hidden.
    waiting: Sequence[TurnOutcome]
    hidden: Sequence[TurnOutcome]
    #: For a round, what becomes of each of its actions.
    actions: Sequence[SettledAction]
    notices: Sequence[Message]
    #: How many entries it would write.
    entries: int


def preview_turn(campaign: Campaign, turn: RecordTurn, *, strict: bool = False) -> TurnPreview:
    """Try the turn out, and record nothing. `strict` refuses a choice that it does not offer."""
    with campaign.dry_run() as context:
        played = turn.play(context)
        if strict:
            played.outcomes.check_all_used()
        context.state.just_ruled.clear()  # or a made-up die would show
        of_round = {action.call for action in played.actions}
        outcomes, waiting, hidden = (list[TurnOutcome]() for _list in range(3))
        for number, each in sorted(played.outcomes.calls.items()):
            if each.is_new or each.may_close or each.may_hold or number in of_round:
                outcomes.append(_outcome(context, each))
            elif each.may_drop or each.may_reveal or each.kept_secret_for:
                (waiting if each.may_drop else hidden).append(_outcome(context, each))
        return TurnPreview(
            matching=played.matching,
            fingerprint=played.fingerprint,
            outcomes=outcomes,
            waiting=waiting,
            hidden=hidden,
            actions=played.actions,
            notices=tuple(dict.fromkeys(context.notices)),
            entries=len(context.written),
        )


def _outcome(context: CommandContext, turn: TurnCall) -> TurnOutcome:
    """Dice that the host rolls in a trial do not count, so that call is shown before any."""
    visibility, record = Visibility(context.state, NARRATOR), context.state.call_record(turn.number)
    call = visibility.call(record, turn.number - 1 if turn.rerolled else None)
    blocks = call_lines(call, context.game)
    if turn.rerolled:
        blocks.append(line(_("Proeza rolls for this when you confirm.")))
    return TurnOutcome(turn, call, Report(None, tuple(blocks)))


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
) -> ForumNews:
    """All that a mission's thread lacks after an entry or receipt, or else after its bookmark."""
    campaign = _narrowed_to_entry(campaign, since or "")
    after = _entry_named(campaign, since) if since else bookmark(campaign)
    public = campaign.as_player()
    entries = list(public.entries(after=after))
    # The receipt is of the mission's own last entry, so that a paste of the post tells the mission.
    if campaign.mission and entries:
        outside = public.narrowed_to(0).entries(after=max(after, campaign.mission))
        before = takewhile(lambda entry: entry.number < entries[-1].number, outside)
        heard = [entry for entry in before if campaign.mission in entry.heard_in]
        entries = sorted([*entries, *heard], key=attrgetter("number"))
    reports = _post(campaign, entries, public_url, long=long, after=after, reminds=True)
    return ForumNews(after, entries, reports)


def for_posting(
    campaign: Campaign, written: Written, public_url: str | None, *, long: bool = False
) -> list[Report]:
    """What the public may see of the entries just written."""
    public = campaign.as_player()
    entries = [public.entry(entry.number) for entry in written.entries]
    after = entries[0].number - 1 if entries else 0
    return _post(campaign, entries, public_url, long=long, after=after, reminds=False)


def _post(
    campaign: Campaign,
    entries: Sequence[EntryView],
    public_url: str | None,
    *,
    long: bool,
    after: int,
    reminds: bool,
) -> list[Report]:
    if long or not entries:
        return list(long_post(entries, campaign.game, public_url))
    last = entries[-1]
    after = max(after, last.mission - 1)
    # A receipt's span anchors every call in it that waits, so the post must show them all.
    own = (call.number for entry in entries for call in entry.calls if call.status == "waiting")
    first = 0 if reminds else min(own, default=after + 1)
    with campaign.backend.reading(campaign.number) as store:
        state = campaign.state_in(store)
        public = Visibility(state, PUBLIC)
        pending = state.calls_listed("pending", last.mission)
        older = (number for number in pending if first <= number <= after)
        calls = (public.call(state.call_record(number), last.number) for number in older)
        waiting = [call for call in calls if call.status == "waiting"]
    return ShortPost(campaign.game, after, entries).reports(last, waiting, public_url)


def bookmark(campaign: Campaign) -> int:
    """The last entry that is known to be posted in the mission's thread, or 0."""
    campaign.viewer.check_narrates()
    with campaign.backend.reading(campaign.number) as store:
        return store.posted().get(campaign.mission or 0, 0)


def mark_posted(campaign: Campaign, until: str, *, may_go_back: bool = True) -> int:
    """Move the bookmark to an entry or receipt, and give the entry where it then stands."""
    campaign, number = _narrowed_to_entry(campaign, until), _entry_named(campaign, until)
    if not may_go_back and number <= (current := bookmark(campaign)):
        return current
    campaign.viewer.check_narrates()
    with campaign.backend.writing(campaign.number) as store:
        store.set_posted(campaign.mission or 0, number)
    return number


def note_posted(campaign: Campaign, thread: Thread) -> None:
    """Move the bookmark past our posts that a thread shows, so that none is told twice."""
    mark, mission = bookmark(campaign), campaign.mission or 0
    with campaign.backend.reading(campaign.number) as store:
        until = Receipts(campaign.state_in(store)).posted_until(thread, mission, mark)
    if until > mark:
        mark_posted(campaign.narrowed_to(mission), str(until), may_go_back=False)


def _narrowed_to_entry(campaign: Campaign, typed: str) -> Campaign:
    """The campaign in its mission, which an entry or a receipt may tell."""
    number = _entry_named(campaign, typed) if typed and campaign.mission is None else 0
    return (
        campaign.narrowed_to(campaign.entry(number).mission)
        if number
        else narrowed_to_thread(campaign)
    )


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
    if said:
        return said == (1,)
    with campaign.backend.reading(campaign.number) as store:
        return any(store.posted().values())


def set_on_a_forum(campaign: Campaign, *, is_on: bool) -> None:
    access.tie(campaign, "forum", "", [int(is_on)])
