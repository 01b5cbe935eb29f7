"""The events of a character: their sheet, their forum names and their leaving play."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import Protocol, TypeVar

from msgspec.structs import replace

from proeza.campaign.characters.changes import change_words, check_change, edit_words
from proeza.campaign.characters.renamed import sheet_now
from proeza.campaign.handler import (
    BLANK,
    EntryScope,
    Handler,
    News,
    Sealed,
    Voiding,
    Writer,
    its_character,
    nothing_to_check,
    register,
)
from proeza.campaign.log import events as e
from proeza.campaign.log.values import Amount
from proeza.campaign.state.lookups import current_scene
from proeza.campaign.state.records import CallRecord, Character, without_entry
from proeza.campaign.verify.findings import Audit, wrong
from proeza.sheets.changes import differences, undone, unedited, within_maxima
from proeza.sheets.report import sheet_report
from proeza.sheets.sheet import Sheet
from proeza.text import Catalogue, Message, ProezaError, quoted

_ = Catalogue(__name__)

#: All that players are told of what is done to a character whom they have not met.
ON_SECRET_CHARACTER = _("The narrator worked on a non-player character.")
# What can happen to a character without their having been in play.
_UPKEEP = (
    e.Retired,
    e.AliasAdded,
    e.AliasRemoved,
    e.Voided,
    e.Erased,
    e.Approved,
    e.Claimed,
    e.Arrived,
)


@register
class SheetSavedHandler(Handler[e.SheetSaved]):
    seals = (
        Sealed("sheet", Sheet, erased_with="character"),
        Sealed("amount", Amount, erased_with=None),
        Sealed("reason", str, erased_with="entry"),
    )
    plain = ("was",)
    characters = its_character

    @property
    def voiding(self) -> Voiding:
        # Format 2 could undo only a change made in play.
        return Voiding.UNDO if self.event.amount or self.entry.format > 2 else Voiding.ALONG

    @property
    def news(self) -> News:
        return News.SETUP if self.event.npc or self.event.was is None else News.STORY

    def check(self, audit: Audit) -> None:
        if self.event.amount:
            check_change(self.state, self.event, self.unseal, was_due=audit.was_due)
        if audit.whole and (sheet := self.unseal(self.event.sheet, Sheet)):
            sheet_report(sheet, self.state.game.layout)

    def apply(self) -> None:
        event, state = self.event, self.state
        new = Character(id=event.character, sheet=event.sheet, npc=event.npc)
        character = state.get("character", event.character, Character) or new
        state.put("character", new.id, replace(character, sheet=event.sheet, npc=event.npc))
        self._set_causes(stands=True)
        if event.amount and (call := self._source()):  # so that voiding the call undoes this too
            amounts = (*call.amounts, (self.entry.number, event.amount))
            state.put("call", call.entry, replace(call, amounts=amounts))

    def _set_causes(self, *, stands: bool) -> None:
        """What a condition did in a turn goes with that turn, and with the condition too."""
        if self.event.cause:
            amount = self.unseal(self.event.amount, Amount)
            for cause in (self.event.cause, amount and amount.condition):
                self.state.set_cause(self.entry.number, cause, stands=stands)

    def cause(self) -> int | None:
        return self.event.cause or (call.entry if (call := self._source()) else None)

    def brief_words(self) -> Message | None:
        return change_words(self.event, self.entry.number, self.state, self.unseal, brief=True)

    def _source(self) -> CallRecord | None:
        """The call from whose ruling the amount was taken."""
        amount = self.unseal(self.event.amount, Amount)
        return self.state.call_record(amount.call) if amount and amount.call is not None else None

    def undo(self) -> None:
        self._set_causes(stands=False)
        if call := self._source():
            amounts = without_entry(call.amounts, self.entry.number)
            self.state.put("call", call.entry, replace(call, amounts=amounts))

    def reversal(self, writer: Writer) -> Iterator[e.Event]:
        state, character = self.state, self.state.character(self.event.character)
        is_kept = all(map(state.seal, filter(None, (self.event.sheet, self.event.was))))
        if not is_kept and state.seal(character.sheet):
            message = _("What that entry did was erased. Correct it with a new change.")
            raise ProezaError("wrong_state", message)
        if sheet := self._restored(e.FORMAT):
            namesake = state.find(sheet.name)
            if namesake and namesake[0].id != character.id:
                raise name_taken(sheet.name)
            sealed = writer.seal(sheet, secret=sheet.npc)
            yield e.SheetSaved(
                character=character.id, sheet=sealed, was=character.sheet, npc=sheet.npc
            )
        elif not self.event.was and not self._has_played():
            yield e.Retired(character=character.id, removed=True)
        elif not self.event.was and (sheet := state.unsealed(character.sheet, Sheet)):
            writer.notices.append(_("{name} has been in play since, and stays.", name=sheet.name))

    def check_reversal(self, void: EntryScope) -> None:
        if due := self._restored(void.entry.format):
            saved = {x.character: x.sheet for x in void.entry.events if isinstance(x, e.SheetSaved)}
            sheet = void.unseal(saved.get(self.event.character), Sheet)
            if self.event.character not in saved or (sheet and differences(due, sheet)):
                raise wrong(_("It does not undo the change that it voids."))

    def _restored(self, log_format: int) -> Sheet | None:
        """The sheet as a void in that format leaves it, unless it is new or was erased."""
        state, event = self.state, self.event
        digests = (state.character(event.character).sheet, event.was, event.sheet)
        if not all(seals := list(map(state.seal, digests))):
            return None
        now, before, after = (state.sheet(seal) for seal in seals if seal)
        layout, revert = state.game.layout, undone if event.amount else unedited
        if log_format < 3:
            return revert(now, before, after, layout, state.rules())
        before, after = (sheet_now(state, each, self.entry.number) for each in (before, after))
        sheet = revert(now, before, after, layout, state.rules())
        return within_maxima(sheet, [now, before], layout)

    def _has_played(self) -> bool:
        def is_play(event: e.Event) -> bool:
            return (
                bool(event.amount)
                if isinstance(event, e.SheetSaved)
                else not isinstance(event, _UPKEEP)
            )

        state, number = self.state, self.event.character
        events = (event for entry in state.entries_of(number) for event in entry.events)
        return number in current_scene(state, 0)[1].order or any(map(is_play, events))

    def words(self) -> Message:
        event = self.event
        if changed := change_words(event, self.entry.number, self.state, self.unseal):
            return self.marked(changed, event.sheet)
        if event.amount and event.npc and self.state.character(event.character).known_as:
            return _("The sheet of {name} changed.", name=self.name_of(event.character))
        if sheet := self.unseal(event.sheet, Sheet):
            if event.was is None:
                return self.marked(_("{name} joins the campaign.", name=sheet.name), event.sheet)
            was = self.unseal(event.was, Sheet)
            return self.marked(edit_words(sheet, was, self.entry.number, self.state), event.sheet)
        return ON_SECRET_CHARACTER if event.npc else _("A sheet, since erased.")


def name_taken(name: str, field: str | None = None) -> ProezaError:
    message = _("There is already a character called {name}.", name=quoted(name))
    return ProezaError("already_exists", message, field)


class _OnCharacter(Protocol):
    @property
    def character(self) -> int: ...


E = TypeVar("E", bound=_OnCharacter)


class CharacterHandler(Handler[E]):
    """An event on one character, of which players learn nothing if they have not met them."""

    characters, check = its_character, nothing_to_check

    def words(self) -> Message:
        character = self.state.character(self.event.character)
        if character.npc and not (self.unseal(character.sheet, Sheet) or character.known_as):
            return ON_SECRET_CHARACTER
        return self.words_of(self.name_of(character.id))

    @abstractmethod
    def words_of(self, name: str) -> Message: ...


@register
class RetiredHandler(CharacterHandler[e.Retired]):
    voiding, news = Voiding.NEVER, News.STORY

    def apply(self) -> None:
        with self.state.changing(self.event.character) as character:
            character.retired, character.removed = not self.event.back, self.event.removed

    def words_of(self, name: str) -> Message:
        if self.event.back:
            return _("{name} is back in play.", name=name)
        if self.event.removed:
            return _("{name} is taken out of the campaign.", name=name)
        return _("{name} leaves play.", name=name)


@register
class AliasAddedHandler(CharacterHandler[e.AliasAdded]):
    seals = (Sealed("name", str, erased_with="character"),)
    plain = ("origin",)
    voiding, news = Voiding.NEVER, News.NONE

    def apply(self) -> None:
        with self.state.changing(self.event.character) as character:
            character.aliases += (self.event.name,)

    def words_of(self, name: str) -> Message:
        alias = self.unseal(self.event.name, str)
        said = _("{name} posts as {alias}.", name=name, alias=alias or BLANK)
        return self.marked(said, self.event.name) if alias else said


@register
class AliasRemovedHandler(CharacterHandler[e.AliasRemoved]):
    plain = ("alias",)
    voiding, news = Voiding.NEVER, News.NONE

    def apply(self) -> None:
        with self.state.changing(self.event.character) as character:
            if self.event.alias not in character.aliases:
                raise ProezaError("wrong_state", _("The character has no such forum name."))
            character.aliases = tuple(x for x in character.aliases if x != self.event.alias)

    def words_of(self, name: str) -> Message:
        return _("A forum name of {name} was removed.", name=name)
