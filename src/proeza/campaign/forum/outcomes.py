"""The outcomes that a forum turn brings, and what the narrator may decide of each."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from proeza.campaign.calls.answer import Answer, break_ties, publish
from proeza.campaign.calls.call import Call
from proeza.campaign.calls.publishing import Publish
from proeza.campaign.calls.ruling import Ruling
from proeza.campaign.context import CommandContext
from proeza.rules.throw import Decision
from proeza.text import Catalogue, ProezaError, fold, quoted

_ = Catalogue(__name__)


class OutcomeChoice(Struct, frozen=True):
    """What the narrator decided about one call."""

    #: The names of rulings, such as `raise-ten`.
    rule: tuple[str, ...] = ()
    #: Close a group's action with the dice that are in.
    close: bool = False
    #: Leave a hidden outcome unpublished, or publish its terms with it.
    hold: bool = False
    reveal: bool = False


class TurnCall(Struct, kw_only=True):
    """A call that the turn moves on, or could."""

    number: int
    #: Its name among the choices: its number, or `r3` for the test that roll 3 becomes.
    key: str
    rulings: tuple[Decision, ...] = ()
    may_close: bool = False
    may_hold: bool = False
    #: Whether Proeza rolls more dice to break its tie, so that no outcome is known beforehand.
    rerolled: bool = False


class Outcomes:
    """Writes answers, and publishes each outcome once, with the narrator's rulings already in it.

    Hidden calls are published only with `publishes`, and blind ones never.
    """

    def __init__(
        self, context: CommandContext, choices: Mapping[str, OutcomeChoice], *, publishes: bool
    ) -> None:
        self._context, self._choices, self._publishes = context, choices, publishes
        self.calls: dict[int, TurnCall] = {}

    def answer(self, answer: Answer, key: str = "") -> None:
        context = self._context
        call = context.state.call(answer.call)
        ruling = context.ruling(call)
        turn = self._of(call, key)
        seat = call.open_seat(answer.seat or 0)
        call.take(context.next_number, answer.answer_at(context, ruling, seat))
        break_ties(context, ruling)
        turn.rerolled = len(call.steps_in(context.next_number)) > 1
        if call.status == "unpublished" and not call.hidden:
            taken = self._rulings(turn, ruling)
            publish(context, ruling, {each.key: each.value for each in taken})
        context.write(call.steps_in(context.next_number))

    def finish(self) -> None:
        """Publish the hidden calls that have their dice, and close the groups that were chosen."""
        context = self._context
        for number in context.state.all("pending", int):
            call = context.state.call(number)
            if call.masked or not any(seat.answers for seat in call.seats):
                continue
            is_group = context.state.kind_of(call.called).info.seating == "group"
            if (call.waiting and not is_group) or not self._publishes:
                continue
            turn = self._of(call)
            choice = self._choices.get(turn.key) or OutcomeChoice()
            turn.may_close = bool(call.waiting)
            if turn.may_close and not choice.close:
                continue
            turn.may_hold = call.hidden
            rule = tuple(each.name for each in self._rulings(turn, context.ruling(call)))
            if not (turn.may_hold and choice.hold):
                Publish(call=number, rule=rule, close=True, reveal=choice.reveal).decide(context)

    def check_all_used(self) -> None:
        """Refuse a choice that no call of this turn offers."""
        by_key = {turn.key: turn for turn in self.calls.values()}
        for key, choice in self._choices.items():
            turn = by_key.get(key) or TurnCall(number=0, key=key)
            offered = {fold(each.name) for each in turn.rulings}
            unused = [name for name in choice.rule if fold(name) not in offered]
            unused += ["close"] * (choice.close and not turn.may_close)
            unused += ["hold"] * (choice.hold and not turn.may_hold)
            unused += ["reveal"] * (choice.reveal and not turn.may_hold)
            if unused:
                message = _(
                    "This turn does not offer {what} for {call}.", call=key, what=quoted(unused[0])
                )
                raise ProezaError("unknown_name", message)

    def _of(self, call: Call, key: str = "") -> TurnCall:
        fresh = TurnCall(number=call.number, key=key or str(call.number))
        return self.calls.setdefault(call.number, fresh)

    def _rulings(self, turn: TurnCall, ruling: Ruling) -> Sequence[Decision]:
        """The chosen rulings that apply. One ruling may bring another, or take it away."""
        wanted = set(map(fold, (self._choices.get(turn.key) or OutcomeChoice()).rule))
        taken: list[Decision] = []
        passed: list[Decision] = []
        while True:
            offered = ruling.result({each.key: each.value for each in taken}).decisions()
            chosen = next((d for d in offered if fold(d.name) in wanted and d not in taken), None)
            if chosen is None:
                turn.rulings = tuple(dict.fromkeys([*passed, *offered]))
                return taken
            taken.append(chosen)
            passed += (each for each in offered if each.key == chosen.key)
