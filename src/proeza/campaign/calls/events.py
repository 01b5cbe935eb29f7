"""The events of a call and its steps. `words.py` tells a call as a whole."""

from collections.abc import Iterable
from functools import cached_property
from typing import TypeVar

import msgspec

from proeza.campaign.calls.call import Call, unmasked
from proeza.campaign.calls.checks import CallChecks
from proeza.campaign.calls.spending import record_answer, take_voided_count
from proeza.campaign.effects.due import after_ruling
from proeza.campaign.handler import (
    Due,
    Handler,
    News,
    Sealed,
    Voiding,
    nothing_to_check,
    register,
)
from proeza.campaign.log import events as e
from proeza.campaign.log.values import BASIS, CallText, Identity, ProofSecret, RolledDice, RoundRow
from proeza.campaign.maps.places import record_search
from proeza.campaign.state.lookups import proposers, waiting_proposal
from proeza.campaign.state.records import CallRecord
from proeza.campaign.verify.findings import Audit
from proeza.text import Catalogue, Message, ProezaError

_ = Catalogue(__name__)

E = TypeVar("E")
S = TypeVar("S", e.Answered, e.Dropped, e.Recommitted, e.Ruled)


class CallHandler(Handler[E]):
    """An event that changes a call. The call is stored once, when its entry is finished."""

    voiding, news = Voiding.CALL, News.STORY

    def open_call(self, number: int) -> Call:
        if number not in self.scope.calls:
            call = self.scope.calls[number] = self.state.call(number)
            call.listed = call.listings
        return self.scope.calls[number]

    def finish(self) -> None:
        while self.scope.calls:
            _number, call = self.scope.calls.popitem()
            self.state.put("call", call.number, call.record)
            for kind in call.listings ^ call.listed:
                self.state.put(kind, call.number, None if kind in call.listed else call.number)

    def is_play(self) -> bool:
        return True

    def words(self) -> Message | None:
        return None


@register
class CalledHandler(CallHandler[e.Called]):
    seals = (
        Sealed("terms", dict, erased_with=None),
        Sealed("identity", Identity, erased_with=None),
        Sealed("about", CallText, erased_with="entry"),
        Sealed("basis", BASIS, erased_with="entry"),
        Sealed("row", RoundRow, erased_with="entry"),
    )
    plain = ("throw", "seats", "open_terms")

    @cached_property
    def call(self) -> Call:
        # A player's copy of the log lacks a blind call's identity, and the call stays masked.
        identity = self.unseal(self.event.identity, Identity)
        called = unmasked(self.event, identity) if identity else self.event
        return Call(
            CallRecord(self.entry.number, self.scope.hash, called, mission=self.entry.mission)
        )

    def characters(self) -> Iterable[int]:
        return self.call.called.characters + proposers(self.state, self.event)

    def mission(self) -> int | None:
        source = self.event.retry or self.event.proposal
        return self.state.entry(source).mission if source else None

    def check(self, audit: Audit) -> None:
        CallChecks(self.scope, audit).called(self.call)

    def apply(self) -> None:
        state, call = self.state, self.call
        if self.scope.calls.setdefault(call.number, call) is not call:
            raise ProezaError("wrong_state", _("An entry makes at most one call."))
        call.voided_before = take_voided_count(state, call)
        if call.called.proposal is not None:
            state.put("proposal", waiting_proposal(state, call.called.proposal).entry, None)
        if call.called.place:
            record_search(state, call)
        if call.called.same_dice:
            state.put("same_dice", call.called.same_dice, call.number)
        if first := call.called.round:
            earlier = state.get("round", call.mission, list[int]) if first < call.number else None
            state.put("round", call.mission, [*(earlier or ()), call.number])


class _StepHandler(CallHandler[S]):
    @property
    def call(self) -> Call:
        return self.open_call(self.event.call)

    def characters(self) -> Iterable[int]:
        return self.call.called.characters

    def mission(self) -> int | None:
        return self.state.mission_of_call(self.event.call)

    def apply(self) -> None:
        self.call.take(self.entry.number, self.event)


@register
class AnsweredHandler(_StepHandler[e.Answered]):
    seals = (
        Sealed("dice", RolledDice, erased_with=None),
        Sealed("proof", ProofSecret, erased_with=None),
        Sealed("address", str, erased_with="entry"),
    )
    plain = ("declared", "nonce", "secret", "carried")

    def owners(self) -> Iterable[int]:
        return filter(None, [self.call.seats[self.event.seat].character])

    def check(self, audit: Audit) -> None:
        CallChecks(self.scope, audit).answered(self.call, self.event)

    def apply(self) -> None:
        super().apply()
        if not self.event.extra:
            record_answer(self.state, self.call, self.event)


@register
class DroppedHandler(_StepHandler[e.Dropped]):
    check = nothing_to_check


@register
class RecommittedHandler(_StepHandler[e.Recommitted]):
    plain = ("commitment",)
    news, check = News.SETUP, nothing_to_check

    def words(self) -> Message | None:
        # After a void they go without saying. A restore in format 2 made them a whole entry.
        if isinstance(self.entry.events[0], e.Voided):
            return None
        return _("Call {n} has new secrets for its proved dice.", n=self.event.call)


@register
class RuledHandler(_StepHandler[e.Ruled]):
    seals = (Sealed("decisions", dict, erased_with=None),)
    plain = ("outcome", "remark")

    def check(self, audit: Audit) -> None:
        CallChecks(self.scope, audit).ruled(self.call, self.event)

    def apply(self) -> None:
        call = self.call
        lost_before = dict(enumerate(call.ruled.lost if call.ruled else ()))
        super().apply()
        for seat, lost in zip(call.seats, self.event.lost, strict=False):
            if seat.character is not None:
                with self.state.changing(seat.character) as character:
                    character.lost += lost - lost_before.get(seat.index, 0)
        self._ruled = call

    def due(self) -> Iterable[Due]:
        return after_ruling(self.state, self._ruled, self.unseal)


@register
class RevealedHandler(CallHandler[e.Revealed]):
    plain = ("seals",)

    def characters(self) -> Iterable[int]:
        return self.open_call(self.event.call).called.characters if self.event.call else ()

    def mission(self) -> int | None:
        return self.state.mission_of_call(self.event.call) if self.event.call else None

    def check(self, audit: Audit) -> None:
        if self.event.call is not None:
            CallChecks(self.scope, audit).revealed(self.open_call(self.event.call), self.event)
        for digest in set(self.event.seals) - audit.erased:
            if self.unseal(digest, msgspec.Raw) is None:
                audit.missing[digest] = self.entry.number, False

    def apply(self) -> None:
        if self.event.call is not None:
            self.open_call(self.event.call).take(self.entry.number, self.event)

    def finish(self) -> None:
        super().finish()
        self.state.store.open(self.event.seals)
