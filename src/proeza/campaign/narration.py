"""What the narrator does with a call: publish, rule, close, drop, reveal and void."""

from typing import Annotated, Any

from proeza.campaign import events as e
from proeza.campaign.answers import CallNumber, chair_of, conclude
from proeza.campaign.call import Call
from proeza.campaign.desk import Command, Desk
from proeza.campaign.projection import returns, waiting_proposal
from proeza.campaign.ruling import Ruling
from proeza.campaign.staging import ENTRY, Name, Several
from proeza.campaign.state import call_numbers
from proeza.kernel.kinds import Flag, Words
from proeza.kernel.terms import Term
from proeza.text import Catalogue, ProezaError, all_of, choose

_ = Catalogue(__name__)

_FEWEST_IN_A_GROUP = 2


class Publish(Command, frozen=True, kw_only=True):
    verb = "publish"
    summary = _("Publish an outcome, with any ruling that the game leaves to the narrator.")

    call: CallNumber
    rule: Annotated[
        tuple[str, ...],
        Term(Several(), _("Ruling"), _("A ruling that the throw offers, such as raise-ten.")),
    ] = ()
    close: Annotated[
        bool, Term(Flag(), _("Close"), _("Close a group's action with the dice that are in."))
    ] = False
    reveal: Annotated[bool, Term(Flag(), _("Reveal"), _("Reveal the hidden terms too."))] = False

    def decide(self, desk: Desk) -> None:
        call = desk.state.call(self.call)
        call.check_in_play()
        ruling, before = desk.ruling(call), len(call.steps)
        if call.waiting and not (self.close and ruling.frozen.info.seating == "group"):
            raise _still_waits(desk, call)
        reveals = self.reveal and call.hidden
        if call.ruled and not (self.rule or reveals):
            raise ProezaError("wrong_state", _("Call {n} is already published.", n=call.number))
        decisions = ruling.decisions()
        for name in self.rule:
            offered = {choice.name: choice for choice in ruling.result(decisions).decisions()}
            choice = choose(name, offered, _("a ruling that this throw offers"))
            decisions |= {choice.key: choice.value}
        if reveals:
            _reveal(desk, call)
        if self.rule or not call.ruled:
            _publish(desk, ruling, decisions)
        _forget_secrets(desk, call)
        desk.write([step for _entry, step in call.steps[before:]])


def _publish(desk: Desk, ruling: Ruling, decisions: dict[str, Any]) -> None:
    # Sealed even when there are none: that a ten could be raised would give the DF away.
    shown = desk.held(decisions, hidden=ruling.call.hidden)
    ruling.call.take(desk.next_number, ruling.ruled(ruling.result(decisions), shown))


def _reveal(desk: Desk, call: Call) -> None:
    call.take(desk.next_number, e.Revealed(call=call.number, seals=tuple(call.secrets())))


def _forget_secrets(desk: Desk, call: Call) -> None:
    for chair in call.chairs:
        if chair.commitment and not chair.answers:
            desk.state.store.take_secret(chair.commitment)


def _still_waits(desk: Desk, call: Call) -> ProezaError:
    names = all_of(desk.name_at(call, chair) or _("the other side") for chair in call.waiting)
    message = _("Call {n} still waits for {names}.", n=call.number, names=names)
    return ProezaError("wrong_state", message)


class Drop(Command, frozen=True, kw_only=True):
    verb = "drop"
    summary = _("Take an absent member out of a group's action, which is then worked out anew.")

    call: CallNumber
    character: Annotated[str, Term(Name(), _("Character"), _("Who is left out."), "argument")]

    def decide(self, desk: Desk) -> None:
        call = desk.state.call(self.call)
        ruling, before = desk.ruling(call), len(call.steps)
        chair = chair_of(desk, call, self.character)
        if ruling.frozen.info.seating != "group" or len(call.seated) <= _FEWEST_IN_A_GROUP:
            message = _("Only a group of three or more can lose a member. Void the call instead.")
            raise ProezaError("rule_forbids", message)
        call.take(desk.next_number, e.Dropped(call=call.number, seat=chair.index))
        if chair.commitment:
            desk.state.store.take_secret(chair.commitment)
        conclude(desk, ruling)
        desk.write([step for _entry, step in call.steps[before:]])


class Reveal(Command, frozen=True, kw_only=True):
    verb = "reveal"
    summary = _("Show the players a hidden throw's terms, as they were fixed before the roll.")

    call: Annotated[int | None, Term(ENTRY, _("Call"), _("The call's entry."), "argument")] = None
    all: Annotated[
        bool, Term(Flag(), _("All"), _("Reveal every throw whose outcome is published."))
    ] = False

    def decide(self, desk: Desk) -> None:
        if (self.call is None) != self.all:
            raise ProezaError("usage", _("Name one call, or ask for all."), "call")
        if self.call is not None:
            calls = [desk.state.call(self.call)]
        else:
            sealed = map(desk.state.call, desk.state.all("sealed", int))
            calls = [call for call in sealed if call.ruled]
        steps: list[e.Step] = []
        for call in calls:
            before = len(call.steps)
            _reveal(desk, call)
            if call.status == "unpublished":
                _publish(desk, desk.ruling(call), {})
            steps += (step for _entry, step in call.steps[before:])
        if steps:
            desk.write(steps)
        else:
            desk.notices.append(_("There is nothing to reveal."))


class Void(Command, frozen=True, kw_only=True):
    verb = "void"
    summary = _("Cancel a throw, one answer or a proposal. It stays in the log, marked as void.")

    entry: Annotated[int, Term(ENTRY, _("Entry"), _("The entry to cancel."), "argument")]
    reason: Annotated[str, Term(Words(), _("Reason"), _("Why, for everyone to read."))]

    def decide(self, desk: Desk) -> None:
        entry = desk.state.entry(self.entry)
        if any(isinstance(event, e.Proposed) for event in entry.events):
            waiting_proposal(desk.state, self.entry)
            desk.write([e.Voided(entry=self.entry, reason=desk.seal(self.reason))])
            return
        if not call_numbers(entry):
            message = _(
                "Entry {n} is not a throw, an answer or a proposal. Correct it with a new change.",
                n=self.entry,
            )
            raise ProezaError("wrong_state", message)
        call = desk.state.call(self.entry)
        given_back = returns(desk.state, call, self.entry)
        voided = e.Voided(
            entry=self.entry, reason=desk.seal(self.reason), call=call.number, returns=given_back
        )
        call.take(desk.next_number, voided)
        # A seat that may answer again needs a secret that nobody has seen.
        renewed = recommitted(desk, call)
        if call.voided:
            _forget_secrets(desk, call)
        desk.write([voided, *renewed])


def recommitted(desk: Desk, call: Call) -> list[e.Recommitted]:
    """New secrets for the seats that wait, in place of any that the store has."""
    for chair in call.waiting:
        if chair.commitment:
            desk.state.store.take_secret(chair.commitment)
    return [
        e.Recommitted(call=call.number, seat=chair.index, commitment=desk.commitment())
        for chair in call.waiting
    ]
