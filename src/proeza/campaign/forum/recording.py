"""Recording a thread's matched rolls, with the outcomes that they bring, and wording each match."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from msgspec import Struct

from proeza.campaign.calls.answer import Answer, break_ties, publish
from proeza.campaign.calls.call import Call
from proeza.campaign.calls.publishing import Publish
from proeza.campaign.calls.ruling import Ruling
from proeza.campaign.characters.editing import Alias, aliases_called
from proeza.campaign.context import CommandContext
from proeza.campaign.forum.matches import Match, MatchChoices, Matching
from proeza.campaign.forum.matching import match
from proeza.campaign.forum.seats import ForumSeat
from proeza.campaign.forum.thread import ForumRoll, Thread
from proeza.campaign.forum.unasked import make_test
from proeza.campaign.log.hashing import hashed
from proeza.rules.throw import Decision
from proeza.terms.campaign_kinds import ENTRY
from proeza.text import Catalogue, Language, Message, ProezaError, fold, formula, joined, quoted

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


class RecordRolls(Struct, frozen=True, omit_defaults=True):
    """Records the rolls that are ready, and remembers the names that the narrator gave.

    With `shown`, the `fingerprint` of what the narrator saw, it records that or nothing. With
    `publishes`, it also publishes the hidden calls that have their dice.
    """

    thread: Thread
    choices: MatchChoices
    address: str = ""
    shown: str | None = None
    outcomes: dict[str, OutcomeChoice] = {}
    publishes: bool = False

    verb = "record-rolls"
    for_players = False

    def decide(self, context: CommandContext) -> None:
        matching = match(context, self.thread, self.choices)
        if self.shown not in (None, fingerprint(matching)):
            message = _("The matches have changed. Look them over, and confirm again.")
            raise ProezaError("wrong_state", message)
        self.record(context, matching)

    def record(self, context: CommandContext, matching: Matching) -> Outcomes:
        for forum_name, character in self.choices.names.items():
            _rename(context, forum_name, character)
        outcomes = Outcomes(context, self.outcomes, publishes=self.publishes)
        for found in matching.matches:
            try:
                self._record(context, found, outcomes)
            except ProezaError as error:
                raise error.at(numbered(found)) from None
        outcomes.finish()
        return outcomes

    def _record(self, context: CommandContext, found: Match, outcomes: Outcomes) -> None:
        answer = partial(Answer, dice=found.faces, address=self.address, from_forum=True)
        if found.status == "ready" and (seat := found.seat):
            if found.stranger and found.rolls[0].who and isinstance(seat.person, int):
                Alias(character=seat.name, name=found.rolls[0].who).decide(context)
            outcomes.answer(answer(call=seat.call, seat=seat.index, declare=found.declared))
        elif found.status == "test":
            number = make_test(context, found.test, found.faces)
            outcomes.answer(answer(call=number), found.key)


def _rename(context: CommandContext, forum_name: str, character: str) -> None:
    """Give a forum name to this character, and take it from whoever had it by mistake."""
    chosen, _sheet = context.character(character)
    for other, sheet in context.state.roster():
        if other.id != chosen.id and aliases_called(context, other, forum_name):
            Alias(character=sheet.name, name=forum_name, remove=True).decide(context)
    Alias(character=character, name=forum_name).decide(context)


def read_seat(typed: str) -> tuple[int, str]:
    """The call and any name, from `12` or `12:Ana`."""
    call, _colon, name = typed.partition(":")
    return ENTRY.read(call), name.strip()


def ready(matching: Matching) -> list[tuple[Match, ForumSeat]]:
    return [(one, one.seat) for one in matching.matches if one.seat and one.status == "ready"]


def fingerprint(matching: Matching) -> str:
    """Stands for what would be recorded."""
    answers = [(s.call, s.index, one.faces, one.declared) for one, s in ready(matching)]
    tests = [(one.numbers, one.faces) for one in matching.matches if one.status == "test"]
    return hashed(ascii((matching.entries, answers, tests)).encode())


def numbered(found: Match) -> Message:
    return _("Roll {n}", n=joined(found.numbers, " + "))


def dice_words(rolls: Sequence[ForumRoll]) -> Message:
    """As in `Destino: 4 · D6: 3, 5`."""

    def each() -> Iterator[Message]:
        for roll in rolls:
            faces = joined(roll.faces) if roll.faces else _("no number")
            yield formula("{die}: {faces}", die=roll.die, faces=faces) if roll.die else faces

    return joined(each(), " · ")


def action_words(seat: ForumSeat) -> Message:
    """As in `Pick the lock · Destreza`."""
    return joined(dict.fromkeys(filter(None, (seat.action, seat.trait))), " · ")


def seat_words(seat: ForumSeat) -> Message:
    about = joined([seat.name, action_words(seat)], ": ") if seat.action else seat.name
    return _("call {n} ({name})", n=seat.call, name=about)


def status_words(found: Match) -> Message:
    """What becomes of a roll, or why that is in doubt."""
    if found.status == "ready" and found.seat:
        return _("Answers {call}.", call=seat_words(found.seat))
    if found.status == "test":
        return _("Becomes a test, made after its die.")
    return found.why or _("Left out.")


def match_data(found: Match, language: Language) -> Iterator[dict[str, Any]]:
    """The JSON of each of a match's rolls."""
    for number, roll in zip(found.numbers, found.rolls, strict=True):
        yield roll.data() | {
            "roll": number,
            "line": roll.line,
            "words": roll.words,
            "status": found.status,
            "call": found.seat.call if found.seat else None,
            "character": found.seat.name if found.seat else None,
            "open_calls": [seat.call for seat in found.open if found.is_question],
            "message": status_words(found).text(language),
        }
