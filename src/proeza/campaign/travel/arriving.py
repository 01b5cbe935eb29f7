"""Importing a file of characters: new ones whole, and known ones with what changed elsewhere."""

from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from proeza.campaign.characters.editing import save_sheets
from proeza.campaign.context import CommandContext
from proeza.campaign.log import events as e
from proeza.campaign.log.values import LastChange, Travels
from proeza.campaign.state.current import State
from proeza.campaign.state.records import Character
from proeza.campaign.travel.checking import checked
from proeza.campaign.travel.extras import ExtrasChange, extras_change, write_extras
from proeza.campaign.travel.file import CharacterFile, Traveller
from proeza.campaign.travel.merging import Conflict, merged
from proeza.campaign.travel.packing import copy_name, packed, value_of
from proeza.sheets.parts import SheetPart, parts_of
from proeza.sheets.sheet import Layout, Sheet, Value
from proeza.text import (
    LANGUAGES,
    Catalogue,
    Message,
    ProezaError,
    Text,
    fold,
    formula,
    joined,
    plain,
    quoted,
)

_ = Catalogue(__name__)

_ALL = ("all", "todos", "todas")
_LONGEST_SHOWN = 60


class DisputedValue(Struct, frozen=True):
    """Something that was changed both here and in the file."""

    #: What `keep` and `take` call it, as in `Ana:Força`.
    key: str
    label: Text
    here: Text
    there: Text
    #: Whether the file's is taken. None until the narrator has said.
    takes: bool | None

    @property
    def words(self) -> Message:
        return _(
            "{key}: {here} here, {there} in the file",
            key=self.key,
            here=self.here,
            there=self.there,
        )


class Arrival(Struct, frozen=True, kw_only=True):
    """What a file would do to one character."""

    character: Character | None
    sheet: Sheet
    travels: Travels
    extras: ExtrasChange
    #: What is different afterwards, in words.
    changes: Sequence[Message] = ()
    questions: Sequence[DisputedValue] = ()
    warnings: Sequence[Message] = ()
    has_news: bool = True


class ImportCharacters(Struct, frozen=True, omit_defaults=True):
    """A character who is here already changes only with `confirm`, and each question answered."""

    file: CharacterFile
    confirm: bool = False
    #: The questions that go to what is here, and to the file.
    keep: tuple[str, ...] = ()
    take: tuple[str, ...] = ()

    verb = "import-characters"
    for_players = False

    def decide(self, context: CommandContext) -> None:
        arrivals = self.plan(context)
        known = [each for each in arrivals if each.character]
        said = [words for each in known for words in _told(each)]
        if asked := [q.words for each in known for q in each.questions if q.takes is None]:
            both = _("These differ on both sides: {values}.", values=joined(asked, "; "))
            message = joined([*said, both, _("Say for each whether to keep it or take it.")], " ")
            raise ProezaError("rule_forbids", message, "take")
        if said and not self.confirm:
            message = joined([*said, _("Nothing is recorded until you confirm.")], " ")
            raise ProezaError("rule_forbids", message, "confirm")
        _write(context, arrivals)

    def plan(self, context: CommandContext) -> list[Arrival]:
        state, game = context.state, context.game
        if self.file.game != game.key:
            message = _(
                "This file is of another game ({key}). This campaign plays {game}.",
                key=quoted(self.file.game),
                game=game.title,
            )
            raise ProezaError("invalid_file", message)
        roster, arrivals = state.roster(), []
        copies = {name: pair for pair in roster for name in _copy_names(state, pair[0])}
        names = {fold(sheet.name): (character, sheet) for character, sheet in roster}
        for theirs in (checked(each, game, state.rules()) for each in self.file.characters):
            same = (copies[name] for name in theirs.travels.copies if name in copies)
            if found := next(same, None) or names.get(fold(theirs.sheet.name)):
                arrivals.append(self._return(context, *found, theirs))
            else:
                extras = ExtrasChange(added=theirs.extras)
                arrivals.append(
                    Arrival(
                        character=None, sheet=theirs.sheet, travels=theirs.travels, extras=extras
                    )
                )
        whom = [each.character.id if each.character else fold(each.sheet.name) for each in arrivals]
        if len(set(whom)) < len(whom):
            raise ProezaError("invalid_file", _("The file has the same character twice."))
        return arrivals

    def _return(
        self, context: CommandContext, character: Character, sheet: Sheet, theirs: Traveller
    ) -> Arrival:
        state, layout, questions = context.state, context.game.layout, list[DisputedValue]()

        def ask(label: Text, here: Text, there: Text) -> bool:
            key = f"{sheet.name}:{plain(label, 'en')}"
            questions.append(DisputedValue(key, label, here, there, self._takes(sheet.name, label)))
            return bool(questions[-1].takes)

        def takes(conflict: Conflict) -> bool:
            part = conflict.theirs
            return ask(
                part.label(layout),
                _shown(part, conflict.here, layout),
                _shown(part, part.value, layout),
            )

        own = packed(state, character, sheet)
        now = LastChange(copy=copy_name(state, character.id), entry=context.next_number)
        merge = merged(own, _if_diverged(own, theirs, layout), layout, now, takes)
        extras = extras_change(state, character, theirs, ask)
        warnings = []
        if merge.are_strangers:
            warnings.append(
                _(
                    "This file and the {name} who is here have no known past in common.",
                    name=sheet.name,
                )
            )
        if theirs.sheet.npc and not sheet.npc:
            warnings.append(_("The file's sheet is secret, and the players see the one here."))
        return Arrival(
            character=character,
            sheet=replace(merge.sheet, imported=sheet.imported),
            travels=merge.travels,
            extras=extras,
            changes=[*_differences(sheet, merge.sheet, layout), *extras.words()],
            questions=questions,
            warnings=warnings if merge.has_news else (),
            has_news=merge.has_news,
        )

    def _takes(self, who: str, label: Text) -> bool | None:
        """An answer that names the character comes before one for the value, and then `all`."""
        labels = [plain(label, language) for language in LANGUAGES]
        for names in ([f"{who}:{each}" for each in labels], labels, _ALL):
            for answers, takes in ((self.keep, False), (self.take, True)):
                if not {*map(fold, names)}.isdisjoint(map(fold, answers)):
                    return takes
        return None


def _copy_names(state: State, character: Character) -> list[str]:
    travels = state.unsealed(character.travels, Travels)
    return [copy_name(state, character.id), *(travels.copies if travels else ())]


def _if_diverged(own: Traveller, theirs: Traveller, layout: Layout[Any]) -> Traveller:
    """A backup that was played apart from its campaign gives a past that cannot be trusted."""
    for name, copy in theirs.travels.copies.items():
        older, newer = sorted((own.travels.copies.get(name, copy), copy), key=attrgetter("entry"))
        if older.trail[-1] not in newer.trail:
            fork = f"{name}/{copy.trail[-1]}"
            parts = parts_of(theirs.sheet, layout)
            added = {key: x.value for key, x in parts.items() if isinstance(x.value, int)}
            change = LastChange(copy=fork, entry=copy.entry)
            travels = Travels(
                copies={fork: replace(copy, added=added)},
                changes=dict.fromkeys(theirs.travels.changes, change),
            )
            return replace(theirs, travels=travels)
    return theirs


def _shown(part: SheetPart, value: Value | None, layout: Layout[Any]) -> Text:
    if value is None:
        return "0" if part.kind in ("belonging", "offset") else "–"
    if isinstance(value, int):
        return "–" if part.kind == "maximum" and value <= 0 else str(value)
    return layout.label(value) if len(value) <= _LONGEST_SHOWN else value[:_LONGEST_SHOWN] + "…"


def _differences(before: Sheet, after: Sheet, layout: Layout[Any]) -> Iterator[Message]:
    old, new = parts_of(before, layout), parts_of(after, layout)
    for key, part in (old | new).items():
        was, now = (_shown(part, value_of(parts, key), layout) for parts in (old, new))
        if value_of(old, key) != value_of(new, key) and (was != now or part.kind == "value"):
            yield formula("{name} {old} → {new}", name=part.label(layout), old=was, new=now)


def _told(arrival: Arrival) -> Iterator[Message]:
    yield from arrival.warnings
    if arrival.changes:
        yield formula(
            "{name}: {changes}.", name=arrival.sheet.name, changes=joined(arrival.changes)
        )


def _write(context: CommandContext, arrivals: Sequence[Arrival]) -> None:
    last, written = context.state.last_character(), len(context.written)
    numbers = [each.character.id if each.character else (last := last + 1) for each in arrivals]
    for number, each in zip(numbers, arrivals, strict=True):
        if each.has_news:
            travels = context.seal(each.travels, secret=each.sheet.npc)
            was = each.character.travels if each.character else None
            context.along.append(e.Arrived(character=number, travels=travels, was=was))
    if context.along:
        save_sheets(context, [(each.character, each.sheet) for each in arrivals if each.has_news])
    for number, each in zip(numbers, arrivals, strict=True):
        write_extras(context, number, each.extras)
    if len(context.written) == written:
        context.notices.append(_("All that this file has is here already."))
