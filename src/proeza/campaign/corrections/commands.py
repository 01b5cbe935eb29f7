"""Voiding a throw, an answer, a proposal or a change, and erasing text, which changes no hash."""

from collections.abc import Iterable, Iterator
from typing import Annotated

from msgspec.structs import replace

from proeza.campaign.calls.call import Call
from proeza.campaign.calls.effects import returns
from proeza.campaign.characters.editing import Confirm
from proeza.campaign.context import Command, CommandContext, Verbs
from proeza.campaign.handler import voidable_handlers
from proeza.campaign.log import events as e
from proeza.campaign.log.events import call_numbers
from proeza.campaign.registry import texts_in
from proeza.campaign.state.current import State, call_text
from proeza.campaign.state.records import Character
from proeza.sheets.changes import BELONGINGS, differences
from proeza.sheets.sheet import Sheet
from proeza.terms.campaign_kinds import ENTRY, CharacterName
from proeza.terms.fields import Term
from proeza.terms.kinds import Words
from proeza.text import Catalogue, ProezaError, all_of, fold

_ = Catalogue(__name__)


class Void(Command, frozen=True, kw_only=True):
    verb = "void"
    translated = Verbs("anular", "anular")
    summary = _("Cancel a throw, an answer, a proposal or a change. It stays in the log, as void.")

    entry: Annotated[int, Term(ENTRY, _("Entry"), _("The entry to cancel."), "argument")]
    reason: Annotated[
        str,
        Term(Words(), _("Reason"), _("Why. The players read it, unless what is voided is secret.")),
    ]

    def decide(self, context: CommandContext) -> None:
        if call_numbers(context.state.entry(self.entry)):
            self._void_in_call(context)
        else:
            self._take_back(context, self.entry)

    def _take_back(self, context: CommandContext, number: int) -> None:
        handlers = voidable_handlers(context.state, number)
        # The reason for voiding a secret is likely to tell of it.
        reason = context.seal(self.reason, secret=bool(handlers[0].entry.secrets))
        reversals = (event for handler in handlers for event in handler.reversal(context))
        context.write([e.Voided(entry=number, reason=reason), *reversals])

    def _void_in_call(self, context: CommandContext) -> None:
        call = context.state.call(self.entry)
        _check_die_unused(context, call)
        given_back = returns(context.state, call, self.entry)
        reason = context.seal(self.reason, secret=call.sealed)
        voided = e.Voided(entry=self.entry, reason=reason, call=call.number, returns=given_back)
        call.take(context.next_number, voided)
        context.forget_secrets(call)
        # A seat that may answer again needs a secret that nobody has seen.
        renewed = [
            e.Recommitted(call=call.number, seat=seat.index, commitment=context.commitment())
            for seat in call.waiting
        ]
        context.write([voided, *renewed])
        # Each has a void of its own, since one entry would tell the players what a ruling changed.
        for number in sorted({n for n, _seal in call.amounts + call.descriptions}, reverse=True):
            self._take_back(context, number)


def _check_die_unused(context: CommandContext, call: Call) -> None:
    """A die that was rolled ahead cannot be taken from under the throw that used it."""
    characters = (context.state.character(seat.character) for seat in call.seats if seat.character)
    for spend in (spend for character in characters for spend in character.spent):
        if spend.call == call.number and spend.used_in:
            message = _("That die went with call {n}. Void that one first.", n=spend.used_in)
            raise ProezaError("wrong_state", message)


class Erase(Command, frozen=True, kw_only=True):
    verb = "erase"
    translated = Verbs("apagar", "borrar")
    summary = _("Erase for good a person's text, or one entry's. Faces and receipts stay.")

    character: Annotated[
        str,
        Term(
            CharacterName(),
            _("Character"),
            _("Erase their name, their sheets and their throws' text."),
        ),
    ] = ""
    entry: Annotated[int | None, Term(ENTRY, _("Entry"), _("Erase this entry's text."))] = None
    confirm: Confirm = False

    def decide(self, context: CommandContext) -> None:
        if bool(self.character) == bool(self.entry):
            raise ProezaError("usage", _("Name either a character or an entry."), "character")
        if self.entry:
            _erase_entry(context, context.state.entry(self.entry), confirm=self.confirm)
            return
        for number in _called(context, self.character):
            entries = context.state.entries_of(number)
            digests = {
                digest for entry in entries for digest in texts_in(context.state, entry, number)
            }
            erased = e.Erased(seals=_present(context, digests), character=number)
            removed = context.state.character(number).removed
            context.write([e.Retired(character=number, removed=removed), erased])


def _called(context: CommandContext, name: str) -> list[int]:
    """The character of this name, and any that had it before their import was voided."""
    state = context.state
    sheets = {c.id: state.unsealed(c.sheet, Sheet) for c in state.all("character", Character)}
    alike = [number for number, sheet in sheets.items() if sheet and fold(sheet.name) == fold(name)]
    return alike or [context.character(name)[0].id]


def _present(context: CommandContext, digests: Iterable[str | None]) -> tuple[str, ...]:
    if not (present := context.state.store.seals(set(filter(None, digests)))):
        raise ProezaError("wrong_state", _("That entry has no text to erase."), "entry")
    return tuple(sorted(present))


def _erase_entry(context: CommandContext, entry: e.Entry, *, confirm: bool) -> None:
    """Erase an entry's text, and that same text wherever it was copied to."""
    digests: list[str | None] = list(texts_in(context.state, entry, None))
    if copies := _copies(context, entry):
        events = (event for number in copies for event in context.state.entry(number).events)
        digests += (event.about for event in events if isinstance(event, e.Proposed | e.Called))
        message = _("The same action was also erased from: {entries}.", entries=all_of(copies))
        context.notices.append(message)
    sheets: list[e.SheetSaved] = []
    for number, things in _things(context, entry).items():
        versions = _sheets_with(context.state, number, things)
        if len(versions) > 1 and not confirm:
            message = _(
                "That name is on {n} versions of the sheet. Their entries will keep their amounts "
                "and dice, but not what each changed, and can no longer be voided. "
                "Confirm to erase.",
                n=len(versions),
            )
            raise ProezaError("rule_forbids", message, "confirm")
        digests += versions
        sheets += _without_names(context, context.state.character(number), things, entry.number)
    context.write([*sheets, e.Erased(seals=_present(context, digests))])


def _things(context: CommandContext, entry: e.Entry) -> dict[int, set[str]]:
    """By character, the belongings that the entry gave or took."""
    things = {}
    for event in entry.events:
        if isinstance(event, e.SheetSaved):
            before, after = (context.unsealed(seal, Sheet) for seal in (event.was, event.sheet))
            changed = differences(before, after) if before and after else []
            if names := {each.name for each in changed if each.section == BELONGINGS}:
                things[event.character] = names
    return things


def _sheets_with(state: State, character: int, things: set[str]) -> list[str]:
    versions = state.sheets_saved(character, state.entries_of(character))
    return [event.sheet for event, sheet in versions if things & sheet.belongings.keys()]


def _without_names(
    context: CommandContext, character: Character, things: set[str], entry: int
) -> Iterator[e.SheetSaved]:
    """A new sheet on which these belongings go by the entry's number, if it still has any."""
    sheet = context.unsealed(character.sheet, Sheet)
    if sheet and things & sheet.belongings.keys():
        kept = {f"#{entry}" if name in things else name: n for name, n in sheet.belongings.items()}
        sealed = context.seal(replace(sheet, belongings=kept), secret=character.npc)
        yield e.SheetSaved(
            character=character.id, sheet=sealed, was=character.sheet, npc=character.npc
        )


def _copies(context: CommandContext, entry: e.Entry) -> list[int]:
    """Where else this entry's characters have its action: calls and retries copy that text."""
    action, characters = _action(context, entry)
    others = (other for each in characters if action for other in context.state.entries_of(each))
    found = {other.number for other in others if _action(context, other)[0] == action}
    return sorted(found - {entry.number})


def _action(context: CommandContext, entry: e.Entry) -> tuple[str, list[int]]:
    """The action that an entry proposes or calls for, in words, and whose it is."""
    for event in entry.events:
        if isinstance(event, e.Proposed | e.Called):
            about = call_text(event.about, context.state.unsealed)
            action = about.words.get("action", "")
            if isinstance(event, e.Proposed):
                return action, [event.character]
            return action, [seat.character for seat in event.seats if seat.character]
    return "", []
