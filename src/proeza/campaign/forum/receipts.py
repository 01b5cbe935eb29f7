"""What the receipts in a pasted thread tell: its mission, its calls, and how far it was posted."""

from functools import cache

from proeza.campaign.forum.thread import Receipt, Thread
from proeza.campaign.handler import EntryScope, News
from proeza.campaign.log import events as e
from proeza.campaign.log.hashing import receipt
from proeza.campaign.missions.choosing import implied_mission, which_mission
from proeza.campaign.missions.entries import heard_in
from proeza.campaign.registry import news_of
from proeza.campaign.state.current import State
from proeza.campaign.state.lookups import mission_name
from proeza.text import Catalogue, Message, ProezaError

_ = Catalogue(__name__)

_FURTHEST = 200


class Receipts:
    """Looks receipts up in the log, each entry once."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._entry = cache(state.entry)
        self._text = cache(lambda number: receipt(number, state.stored(number).hash))
        self.has_moved_on = cache(self._has_moved_on)
        self._spanned: set[int] = set()

    def is_ours(self, posted: Receipt) -> bool:
        in_log = 0 < posted.entry <= self._state.store.length
        return in_log and self._text(posted.entry) == posted.text

    def mission_of(self, posted: Receipt) -> int | None:
        """None for news of the whole campaign, which any mission's long post may have."""
        entry = self._entry(posted.entry)
        is_news = not (entry.mission or posted.first or e.call_numbers(entry))
        return None if is_news and self._state.head.has_missions else entry.mission

    def missions_in(self, thread: Thread) -> list[int]:
        """The mission of each of our posts that the thread shows, from the top down."""
        ours = (each for each in thread.receipts if not each.quoted and self.is_ours(each))
        return [mission for mission in map(self.mission_of, ours) if mission is not None]

    def _has_moved_on(self, call: int, until: int) -> bool:
        """Whether a die of the call's mission was recorded after it, up to that entry."""
        mission = self._entry(call).mission
        later = map(self._entry, range(call + 1, min(until, call + _FURTHEST) + 1))
        return until > call + _FURTHEST or any(
            entry.mission == mission and any(isinstance(x, e.Answered) for x in entry.events)
            for entry in later
        )

    def calls_of(self, posted: Receipt) -> list[int]:
        """The calls that a receipt stands for. Those in a span are given only the first time."""
        entry = self._entry(posted.entry)
        span = set(range(posted.first or posted.entry, posted.entry)) - self._spanned
        self._spanned |= span
        self._state.store.preload("call", span)
        own = (number for number in span if self._state.mission_of_call(number) == entry.mission)
        return [*own, *e.call_numbers(entry)]

    def posted_until(self, thread: Thread, mission: int, bookmark: int) -> int:
        """The bookmark, moved past the posts that the thread shows, but over no unposted news."""
        shown = {
            (each.first or each.entry, each.entry)
            for each in thread.receipts
            if each.entry > bookmark
            and self.is_ours(each)
            and self.mission_of(each) in (None, mission)
        }
        # A long post tells each throw once, under the receipt of its last step.
        told = {
            n: last for _first, last in sorted(shown) for n in e.call_numbers(self._entry(last))
        }

        def is_unposted(number: int) -> bool:
            entry = self._entry(number)
            calls = e.call_numbers(entry)
            if calls and all(told.get(call, 0) > number for call in calls):
                return False
            is_heard = mission in heard_in(EntryScope(self._state, entry, self._state.unsealed))
            return is_heard and news_of(self._state, entry) is News.STORY

        for first, last in sorted(shown):
            if any(map(is_unposted, range(bookmark + 1, min(first, last)))):
                break
            bookmark = max(bookmark, last)
        return bookmark


def mission_of_thread(state: State, thread: Thread, said: int | None) -> int:
    """The mission that was `said`, or else that of the thread's last post, or the one in play."""
    told = Receipts(state).missions_in(thread) if state.head.has_missions else []
    if said is None:
        return told[-1] if told else mission_being_played(state)
    if told and said not in told:
        raise ProezaError("usage", below_a_post_of(state, told[-1]), "mission")
    return said


def mission_being_played(state: State) -> int:
    """The one thread that is being played, or else the one that was played last."""
    under_way = [each.id for each in state.missions() if not each.ended]
    if not under_way:
        return state.entry(state.store.length).mission
    if state.calls_listed("pending", 0):
        raise which_mission(state, under_way)
    return implied_mission(state)


def below_a_post_of(state: State, mission: int) -> Message:
    if not mission:
        return _("This stands below a post that is of no mission.")
    name = mission_name(state, mission, state.unsealed)
    return _("This stands below a post of the mission {name}.", name=name)
