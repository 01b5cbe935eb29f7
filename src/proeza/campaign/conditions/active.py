"""The conditions that a character has, and their sheet under those."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from proeza.campaign.characters.renamed import path_now
from proeza.campaign.log.hashing import Unseal
from proeza.campaign.log.values import ConditionDetails
from proeza.campaign.state.current import State
from proeza.campaign.state.records import Character, ConditionRecord
from proeza.rules.effects import MOST_TURNS, Condition
from proeza.sheets.derived import as_played
from proeza.sheets.in_play import InPlay
from proeza.sheets.sheet import Sheet
from proeza.sheets.tracked import maximum_key
from proeza.text import Catalogue, ProezaError, Text, fold

_ = Catalogue(__name__)


class Active(Struct, frozen=True):
    """A condition that the reader can see, with what it does under the game in force."""

    record: ConditionRecord
    details: ConditionDetails
    name: Text
    #: None for one that was made up, or that the game no longer has.
    defined: Condition | None

    @property
    def entry(self) -> int:
        return self.record.entry

    @property
    def modifies(self) -> dict[str, int]:
        return (self.defined or self.details).modifies

    @property
    def each_turn(self) -> dict[str, str]:
        return (self.defined or self.details).each_turn

    @property
    def kind(self) -> tuple[str, str]:
        """What it shares with the same condition laid on again."""
        return kind_of(self.details.key, self.name if isinstance(self.name, str) else "")

    def is_like(self, other: "Active") -> bool:
        """Whether it is the same condition, on the same character."""
        return self.kind == other.kind and self.record.laid.character == other.record.laid.character

    @property
    def turns_left(self) -> int | None:
        """How many more it lasts, counting one that has begun."""
        turns, record = self.details.turns, self.record
        return None if turns is None else turns - record.turns + record.in_turn


def kind_of(key: str, name: str) -> tuple[str, str]:
    """The game's condition of this key or, with none, one that was made up as `name`."""
    return key, "" if key else fold(name)


def condition_record(state: State, entry: int) -> ConditionRecord:
    if (record := state.get("condition", entry, ConditionRecord)) is None:
        raise ProezaError("not_found", _("Entry {n} lays no condition.", n=entry))
    return record


def readable(state: State, record: ConditionRecord, unseal: Unseal) -> Active | None:
    """The condition, unless it is secret from this reader or was erased."""
    if (details := unseal(record.laid.details, ConditionDetails)) is None:
        return None
    if not details.key:
        details = replace(
            details,
            modifies={path_now(state, at, record.entry): by for at, by in details.modifies.items()},
            each_turn={
                path_now(state, at, record.entry): by for at, by in details.each_turn.items()
            },
        )
    defined = state.game.conditions.get(details.key)
    own = unseal(record.laid.name, str) or details.key or f"#{record.entry}"
    return Active(record, details, defined.name if defined else own, defined)


def conditions_of(state: State, character: Character, unseal: Unseal) -> list[Active]:
    """Those that the reader can see. Of one that is laid on twice, the one that lasts longer."""
    laid = list(named_conditions(state, character.conditions, unseal))
    longest = {x.kind: x.entry for x in sorted(laid, key=lambda x: x.turns_left or MOST_TURNS + 1)}
    return [each for each in laid if longest[each.kind] == each.entry]


def named_conditions(state: State, entries: Iterable[int], unseal: Unseal) -> Iterator[Active]:
    return filter(None, (readable(state, condition_record(state, n), unseal) for n in entries))


def sees_every_condition(state: State, character: Character, unseal: Unseal) -> bool:
    return len([*named_conditions(state, character.conditions, unseal)]) == len(
        character.conditions
    )


def counting(conditions: Sequence[Active]) -> list[Active]:
    """Those that no worse one includes."""
    milder = {key for each in conditions if each.defined for key in each.defined.includes}
    return [each for each in conditions if each.details.key not in milder]


def modifiers_of(conditions: Sequence[Active]) -> dict[str, int]:
    """By `maximum_key`, what these conditions add to a sheet's values."""
    modifiers = Counter[str]()
    for each in counting(conditions):
        for path, by in each.modifies.items():
            section, _dot, name = path.partition(".")
            modifiers[maximum_key(section, name)] += by
    return dict(modifiers)


def under(state: State, sheet: Sheet, conditions: Sequence[Active]) -> Sheet:
    """The sheet with the values of its formulas, and what these conditions add."""
    return as_played(sheet, state.game.layout, state.rules(), modifiers_of(conditions))


def with_formulas(state: State, sheet: Sheet) -> Sheet:
    """The sheet with the values of its formulas, and no condition."""
    return as_played(sheet, state.game.layout, state.rules())


def in_play(state: State, character: Character, unseal: Unseal) -> InPlay[Any]:
    """What changes the character's numbers, under the conditions that they have now."""
    modifiers = modifiers_of(conditions_of(state, character, unseal))
    return InPlay(state.game.layout, state.rules(), modifiers)


def played(state: State, character: Character, sheet: Sheet) -> Sheet:
    """The sheet that the character plays with now."""
    return under(state, sheet, conditions_of(state, character, state.unsealed))


def is_public(state: State, entry: int) -> bool:
    seal = state.seal(condition_record(state, entry).laid.details)
    return bool(seal and seal.open)
