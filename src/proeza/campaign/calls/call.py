"""A call as it stands after its steps, and which steps may come next."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from proeza.campaign.log.events import (
    BLIND,
    Answered,
    Called,
    Carried,
    Dropped,
    Recommitted,
    Revealed,
    Ruled,
    Step,
    Voided,
)
from proeza.campaign.log.values import Identity
from proeza.campaign.state.records import CallRecord
from proeza.campaign.state.store import RecordKind
from proeza.rules.throw import Throw, ThrowInfo
from proeza.terms.fields import Terms
from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)

Status = Literal["waiting", "unpublished", "ruled", "void"]


class Declared(NamedTuple):
    """What goes with a seat's throw: what it spends now, and any die that it rolled earlier."""

    spent: tuple[str, ...] = ()
    carried: Carried | None = None


class SeatState(Struct, kw_only=True):
    """One seat of a call, and what was rolled there."""

    index: int
    character: int | None
    declared: tuple[str, ...]
    commitment: str | None
    dropped: bool = False
    #: The seat's own answer, then any extra dice.
    answers: list[Answered] = []
    entry: int | None = None

    @property
    def waits(self) -> bool:
        return not self.answers and not self.dropped

    @property
    def declaration(self) -> Declared:
        if self.answers:
            return Declared(self.answers[0].declared, self.answers[0].carried)
        return Declared(self.declared)


class Call:
    """A call up to and including the entry `until`, or as it is now."""

    def __init__(self, record: CallRecord, until: int | None = None) -> None:
        self.number = record.entry
        self.hash = record.hash
        self.called = record.called
        self.mission = record.mission
        self.voided_before = record.voided_before
        self.amounts = record.amounts
        self.descriptions = record.descriptions
        #: The answers that were voided, while the call itself went on.
        self.voided_answers: list[Answered] = []
        #: The lists that the store has it on, which `listings` may have moved on from.
        self.listed: set[RecordKind] = set()
        self.steps: list[tuple[int, Step]] = []
        self.seats = [
            SeatState(
                index=i,
                character=seat.character,
                declared=seat.declared,
                commitment=seat.commitment,
            )
            for i, seat in enumerate(record.called.seats)
        ]
        self.ruled: Ruled | None = None
        self.voided: Voided | None = None
        self.revealed = False
        for entry, step in record.steps:
            if until is None or entry <= until:
                self.take(entry, step)

    @property
    def record(self) -> CallRecord:
        return CallRecord(
            self.number,
            self.hash,
            self.called,
            tuple(self.steps),
            self.voided_before,
            self.amounts,
            self.descriptions,
            self.mission,
        )

    @property
    def sealed(self) -> bool:
        """Whether the terms are sealed and not yet revealed."""
        return isinstance(self.called.terms, str) and not self.revealed

    @property
    def hidden(self) -> bool:
        """Whether all of the terms are secret, and not only a non-player character's numbers."""
        return self.sealed and self.called.open_terms is None

    @property
    def masked(self) -> bool:
        """Whether it is blind, and players have yet to learn what the throw was and whose."""
        return self.called.blind and self.hidden and not self.was_published

    @property
    def was_published(self) -> bool:
        """Whether it ever had an outcome, even one that a void has since undone."""
        return any(isinstance(step, Ruled) for _entry, step in self.steps)

    @property
    def answers(self) -> list[Answered]:
        """Every answer that it has had, the voided ones included."""
        return [step for _entry, step in self.steps if isinstance(step, Answered)]

    @property
    def overridden(self) -> bool:
        return self.called.overridden or any(answer.overridden for answer in self.answers)

    @property
    def rolled_first(self) -> bool:
        """Whether a die that stands fell before the call was made."""
        standing = (seat.answers[0] for seat in self.seats if seat.answers)
        by_call = self.called.rolled_first and not self.voided_answers
        return by_call or any(answer.rolled_first for answer in standing)

    @property
    def seated(self) -> list[SeatState]:
        return [seat for seat in self.seats if not seat.dropped]

    @property
    def waiting(self) -> list[SeatState]:
        """The seats that may still answer."""
        return [] if self.ruled or self.voided else [c for c in self.seats if c.waits]

    @property
    def status(self) -> Status:
        if self.voided:
            return "void"
        if self.ruled:
            return "ruled"
        return "waiting" if self.waiting else "unpublished"

    @property
    def is_open(self) -> bool:
        """Whether it still waits for a die, or for the narrator to publish it."""
        return not (self.ruled or self.voided)

    @property
    def listings(self) -> set[RecordKind]:
        """The lists of calls that it is on."""
        listings: set[RecordKind] = {"sealed"} if self.hidden else set()
        if self.is_open:
            listings.add("blind" if self.called.blind and not self.waiting else "pending")
        return listings

    def steps_in(self, entry: int) -> list[Step]:
        return [step for number, step in self.steps if number == entry]

    def mask(self) -> tuple[str, ...]:
        """The seals that publishing a blind call opens: what the throw was, and whose."""
        identity, about = self.called.identity, self.called.about
        return tuple(filter(None, (identity, about))) if identity else ()

    def secrets(self) -> Iterator[str]:
        """The seals that a reveal opens."""
        held: list[object] = [self.called.terms, self.called.basis, *self.mask()]
        for _entry, step in self.steps:
            if isinstance(step, Answered):
                held += (step.dice, step.proof, step.address if self.called.identity else None)
            elif isinstance(step, Ruled):
                held.append(step.decisions)
        return (value for value in held if isinstance(value, str))

    def check_in_play(self) -> None:
        if self.voided:
            raise ProezaError("wrong_state", _("Call {n} is void.", n=self.number))

    def open_seat(self, index: int) -> SeatState:
        """The seat, if it may still answer."""
        self.check_in_play()
        if index >= len(self.seats):
            raise ProezaError("not_found", _("Call {n} has no such seat.", n=self.number))
        seat = self.seats[index]
        if seat.entry is not None:
            message = _("That was already answered, in entry {n}.", n=seat.entry)
            raise ProezaError("already_answered", message)
        if seat.dropped or self.ruled:
            raise ProezaError(
                "wrong_state", _("Call {n} no longer waits for that die.", n=self.number)
            )
        return seat

    def take(self, entry: int, step: Step) -> None:
        """Move on by one step, or refuse one that cannot come now."""
        match step:
            case Answered(extra=False):
                seat = self.open_seat(step.seat)
                seat.answers, seat.entry = [step], entry
            case Answered():
                if self.status != "unpublished" or step.seat >= len(self.seats):
                    raise ProezaError(
                        "wrong_state", _("Call {n} takes no more dice.", n=self.number)
                    )
                self.seats[step.seat].answers.append(step)
            case Dropped():
                self.open_seat(step.seat).dropped = True
            case Recommitted():
                self.open_seat(step.seat).commitment = step.commitment
            case Ruled():
                self.check_in_play()
                self.ruled = step
            case Revealed():
                if not self.sealed:
                    raise ProezaError("wrong_state", _("Call {n} hides nothing.", n=self.number))
                self.revealed = True
            case Voided():
                self._void(step)
        self.steps.append((entry, step))

    def undone_by(self, entry: int) -> list[SeatState]:
        """The answers that voiding an entry cancels: its own, or all if it is the call's."""
        self.check_in_play()
        seats = [c for c in self.seats if c.entry is not None and entry in (c.entry, self.number)]
        if not seats and entry != self.number:
            message = _(
                "Entry {entry} holds no answer that stands. To cancel the whole throw, void {n}.",
                entry=entry,
                n=self.number,
            )
            raise ProezaError("wrong_state", message)
        return seats

    def _void(self, step: Voided) -> None:
        undone = self.undone_by(step.entry)
        if step.entry == self.number:
            self.voided = step
            return
        # The call waits again, and any dice that broke its tie go with the answer.
        self.ruled = None
        for seat in self.seats:
            del seat.answers[1:]
        for seat in undone:
            self.voided_answers += seat.answers
            seat.answers, seat.entry, seat.commitment = [], None, None


class BlindThrow(Throw[Terms, Any], frozen=True, kw_only=True):
    """Stands for the throw of a blind call, for a reader who may not know which it is."""

    info = ThrowInfo(
        name=BLIND,
        title=_("Secret throw"),
        summary=_("Players see only that something was rolled."),
        rules=Terms,
    )


def identity_of(called: Called) -> Identity:
    characters = tuple(seat.character for seat in called.seats)
    return Identity(throw=called.throw, characters=characters, opponent=called.opponent)


def masked(called: Called, identity: str, *, in_sight: set[int]) -> Called:
    """The event to log for a blind call. Only the seats `in_sight` keep their character."""
    seats = (
        seat if index in in_sight else replace(seat, character=None)
        for index, seat in enumerate(called.seats)
    )
    return replace(called, throw=BLIND, seats=tuple(seats), identity=identity, opponent=None)


def unmasked(called: Called, identity: Identity) -> Called:
    """The call that `masked` was given."""
    pairs = list(zip(called.seats, identity.characters, strict=True))
    if identity.throw == BLIND or any(s.character not in (None, own) for s, own in pairs):
        raise ProezaError("wrong_state", _("A sealed value does not match its seal."))
    seats = tuple(replace(seat, character=own) for seat, own in pairs)
    return replace(called, throw=identity.throw, seats=seats, opponent=identity.opponent)
