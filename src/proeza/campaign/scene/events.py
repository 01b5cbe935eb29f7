"""The events of play between throws: the clock, a scene's turns, notes and descriptions."""

from collections.abc import Iterable, Iterator
from itertools import groupby, takewhile

from msgspec.structs import replace

from proeza.campaign.calls.spending import lapsing
from proeza.campaign.characters.changes import amount_words, check_amount
from proeza.campaign.characters.events import CharacterHandler
from proeza.campaign.conditions.active import condition_record, readable
from proeza.campaign.conditions.turns import turn_changes
from proeza.campaign.handler import (
    BLANK,
    Handler,
    News,
    Sealed,
    Voiding,
    Writer,
    changed_since,
    its_character,
    nobody,
    nothing_to_check,
    register,
)
from proeza.campaign.log import events as e
from proeza.campaign.log.values import Amount
from proeza.campaign.state.records import SceneRecord, without_entry
from proeza.campaign.verify.findings import Audit, wrong
from proeza.rules.game import Clock
from proeza.text import Catalogue, Message, ProezaError, all_of, joined

_ = Catalogue(__name__)


def clock_words(clock: Clock) -> Message:
    if clock.last:
        return _(
            "Session {session}, round {round}, the last", session=clock.session, round=clock.round
        )
    return _("Session {session}, round {round}", session=clock.session, round=clock.round)


@register
class ClockSetHandler(Handler[e.ClockSet]):
    plain = ("lapsed",)
    voiding, news = Voiding.ALONG, News.STORY
    characters = nobody

    def check(self, audit: Audit) -> None:
        lapsed = lapsing(self.state) if self._starts_session() else ()
        if self.entry.format > 1 and self.event.lapsed != lapsed:
            raise wrong(_("It misstates what was left unused."))

    def apply(self) -> None:
        if self._starts_session():
            self.state.put("session", self.event.clock.session, self.entry.number)
        self.state.change_thread(self.entry.mission, clock=self.event.clock)

    def _starts_session(self) -> bool:
        return self.event.clock.session != self.state.entry(self.entry.number - 1).clock.session

    def mission(self) -> int | None:
        return 0 if self._starts_session() else None

    def is_play(self) -> bool:
        return True

    def check_undoable(self) -> None:
        if self._starts_session():
            raise ProezaError("wrong_state", _("The start of a game session cannot be voided."))

    def reversal(self, writer: Writer) -> Iterator[e.Event]:
        if self.event.clock == self.state.clock(self.entry.mission):
            yield e.ClockSet(clock=self._before())

    def _before(self) -> Clock:
        """The clock of its mission's entry before, or a game session's first round."""
        earlier = map(self.state.entry, range(self.entry.number - 1, 0, -1))
        this_session = takewhile(lambda x: x.clock.session == self.event.clock.session, earlier)
        own = (entry.clock for entry in this_session if entry.mission == self.entry.mission)
        return next(own, Clock(self.event.clock.session))

    def words(self) -> Message:
        said = [clock_words(self.event.clock)]
        for what, lapses in groupby(self.event.lapsed, lambda lapse: lapse.what):
            names = all_of(self.name_of(lapse.character) for lapse in lapses)
            label = self.state.game.bookkeeper.label(what)
            said.append(_("{what} went unused, and is lost: {names}", what=label, names=names))
        return joined(said, " · ")


@register
class ActionServedHandler(CharacterHandler[e.ActionServed]):
    voiding, news = Voiding.ALONG, News.STORY

    def apply(self) -> None:
        with self.state.changing(self.event.character) as character:
            character.lost = max(0, character.lost - 1)

    def undo(self) -> None:
        with self.state.changing(self.event.character) as character:
            character.lost += 1

    def words_of(self, name: str) -> Message:
        return _("{name} has served a lost action.", name=name)


@register
class SceneSetHandler(Handler[e.SceneSet]):
    voiding, news = Voiding.UNDO, News.STORY
    characters = nobody

    def check(self, audit: Audit) -> None:
        rolls = {x.character: x.amount for x in self.entry.events if isinstance(x, e.OrderRolled)}
        amounts = (self.unseal(rolls.get(number), Amount) for number in self.event.order)
        totals = [amount.total for amount in amounts if amount]
        if totals != sorted(totals, reverse=True):
            raise wrong(_("Its order is not that of its rolls."))
        state, events = self.state, self.entry.events
        said = [
            event
            for event in events
            if isinstance(event, e.ConditionTurn | e.ConditionEnded)
            and readable(state, condition_record(state, event.condition), self.unseal)
        ]
        if said != list(turn_changes(state, self.entry.mission, events, self.unseal)):
            raise wrong(_("It does not count the turns of a condition as the rules do."))

    def apply(self) -> None:
        state, scene = self.state, self.event
        members = {state.character(number).id for number in scene.order}
        turn_fits = scene.turn in members - set(scene.acted) if members else scene.turn is None
        if len(members) < len(scene.order) or not (turn_fits and members.issuperset(scene.acted)):
            raise ProezaError("wrong_state", _("The turns do not fit those who are in the scene."))
        earlier = state.thread(self.entry.mission).scene
        state.put("scene", self.entry.number, SceneRecord(scene, earlier))
        state.change_thread(self.entry.mission, scene=self.entry.number)

    def is_play(self) -> bool:
        return True

    def check_undoable(self) -> None:
        if (latest := self.state.thread(self.entry.mission).scene) > self.entry.number:
            raise changed_since(latest)

    def undo(self) -> None:
        record = self.state.get("scene", self.entry.number, SceneRecord)
        self.state.put("scene", self.entry.number, None)
        self.state.change_thread(self.entry.mission, scene=record.earlier if record else 0)

    def words(self) -> Message:
        scene = self.event
        if scene.turn is None:
            return _("The scene ends.")
        said = [_("Turn of {name}", name=self.name_of(scene.turn))]
        if rest := [number for number in scene.order if number not in (scene.turn, *scene.acted)]:
            said.append(_("yet to act: {names}", names=joined(map(self.name_of, rest))))
        return joined(said, " · ")


@register
class IntroducedHandler(Handler[e.Introduced]):
    """A void leaves the name, since the players have heard it."""

    seals = (Sealed("name", str, erased_with="character"),)
    voiding, news = Voiding.ALONG, News.STORY
    characters, check = its_character, nothing_to_check

    def apply(self) -> None:
        with self.state.changing(self.event.character) as character:
            character.known_as = self.event.name

    def words(self) -> None:
        """The scene's own line names them."""


@register
class OrderRolledHandler(Handler[e.OrderRolled]):
    seals = (Sealed("amount", Amount, erased_with=None),)
    voiding, news = Voiding.ALONG, News.STORY
    characters = its_character

    def check(self, audit: Audit) -> None:
        if amount := self.unseal(self.event.amount, Amount):
            check_amount(self.state, amount, self.unseal)

    def apply(self) -> None:
        """The order that it led to is in the entry's `SceneSet`."""

    def words(self) -> Message | None:
        if (amount := self.unseal(self.event.amount, Amount)) is None:
            return None
        name = self.name_of(self.event.character)
        rolled = _("Initiative of {name}: {n}", name=name, n=amount.total)
        return self.marked(joined([rolled, *amount_words(amount)], " · "), self.event.amount)


@register
class NotedHandler(Handler[e.Noted]):
    seals = (Sealed("text", str, erased_with="entry"),)
    plain = ("origin",)
    voiding = Voiding.UNDO
    characters, check = its_character, nothing_to_check

    @property
    def news(self) -> News:
        return News.SETUP if self.event.text in self.entry.secrets else News.STORY

    def apply(self) -> None:
        with self.state.changing(self.event.character) as character:
            character.notes += ((self.entry.number, self.event.text),)

    def undo(self) -> None:
        with self.state.changing(self.event.character) as character:
            character.notes = without_entry(character.notes, self.entry.number)

    def words(self) -> Message:
        if (text := self.unseal(self.event.text, str)) is None:
            return _("A note that is secret, or was erased.")
        said = _("Note on {name}: {text}", name=self.name_of(self.event.character), text=text)
        return self.marked(said, self.event.text)


@register
class DescribedHandler(Handler[e.Described]):
    seals = (Sealed("text", str, erased_with="entry"),)
    voiding, news = Voiding.UNDO, News.STORY
    check = nothing_to_check

    def characters(self) -> Iterable[int]:
        return self.state.call_record(self.event.call).called.characters

    def apply(self) -> None:
        call = self.state.call_record(self.event.call)
        descriptions = (*call.descriptions, (self.entry.number, self.event.text))
        self.state.put("call", call.entry, replace(call, descriptions=descriptions))

    def undo(self) -> None:
        call = self.state.call_record(self.event.call)
        descriptions = without_entry(call.descriptions, self.entry.number)
        self.state.put("call", call.entry, replace(call, descriptions=descriptions))

    def cause(self) -> int:
        return self.event.call

    def words(self) -> Message:
        words = self.unseal(self.event.text, str) or BLANK
        return _("What came of call {n}: {words}", n=self.event.call, words=words)
