"""A forum turn: matching a thread's dice to calls, seeing what they would bring, and confirming."""

from collections.abc import Sequence

from msgspec import Struct

from proeza.campaign.calls.throw import MakeThrow
from proeza.campaign.context import CommandContext
from proeza.campaign.forum.call_lines import call_lines
from proeza.campaign.forum.matches import Match, MatchChoices, Matching, MatchStatus, RollChoice
from proeza.campaign.forum.matching import match
from proeza.campaign.forum.outcomes import OutcomeChoice, TurnCall
from proeza.campaign.forum.recording import (
    RecordRolls,
    action_words,
    dice_words,
    fate,
    fingerprint,
    match_data,
    numbered,
    read_seat,
    ready,
    seat_words,
)
from proeza.campaign.forum.thread import Thread
from proeza.campaign.forum.unasked import difficulty_of, suggested, usual_throw
from proeza.campaign.log.events import call_numbers
from proeza.campaign.state.current import State
from proeza.campaign.state.store import DraftStore
from proeza.campaign.views.models import CallView, CharacterView, Written
from proeza.campaign.views.visibility import Visibility
from proeza.reports.report import Report, line
from proeza.rules.game import Game
from proeza.service.campaign import Campaign
from proeza.service.forum.posts import mark_posted, posted_until
from proeza.text import Catalogue

__all__ = [
    "Match",
    "MatchChoices",
    "MatchStatus",
    "Matching",
    "OutcomeChoice",
    "RecordRolls",
    "RollChoice",
    "Thread",
    "TurnOutcome",
    "TurnPreview",
    "action_words",
    "confirm_turn",
    "dice_words",
    "difficulty_of",
    "fate",
    "fingerprint",
    "match_data",
    "match_rolls",
    "numbered",
    "preview_calls",
    "preview_turn",
    "read_seat",
    "ready",
    "seat_words",
    "suggested_picks",
    "usual_throw",
]

_ = Catalogue(__name__)


def match_rolls(campaign: Campaign, thread: Thread, choices: MatchChoices) -> Matching:
    """How the thread's rolls would answer the calls. To record them, run `RecordRolls`."""
    with campaign.backend.reading(campaign.number) as store:
        return match(_context(campaign, campaign.state_in(store)), thread, choices)


def _context(campaign: Campaign, state: State) -> CommandContext:
    campaign.viewer.check_narrates()
    return CommandContext(state, campaign.viewer, campaign.backend.environment)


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
    with campaign.backend.reading(campaign.number) as store:
        state = campaign.state_in(DraftStore(store))
        context = _context(campaign, state)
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


def preview_calls(campaign: Campaign, throw: MakeThrow) -> list[Report]:
    """A line for each call that the throw would make, as its narrator would see it."""
    with campaign.backend.reading(campaign.number) as store:
        state = campaign.state_in(DraftStore(store))
        context = _context(campaign, state)
        throw.decide(context)
        visibility = Visibility(state, campaign.viewer)
        numbers = (n for stored in context.written for n in call_numbers(stored.entry()))
        calls = (visibility.call(state.call_record(number)) for number in numbers)
        return [Report(None, tuple(call_lines(call, campaign.game))) for call in calls]


def suggested_picks(found: Match, character: CharacterView, game: Game) -> dict[str, list[str]]:
    """By pick, the traits on the character's sheet that the roll's post names."""
    return suggested(found.rolls[0].words, character.sheet, game)
