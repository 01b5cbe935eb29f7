"""The event of a character's file being imported."""

from proeza.campaign.handler import (
    Handler,
    News,
    Sealed,
    Voiding,
    changed_since,
    its_character,
    nothing_to_check,
    register,
)
from proeza.campaign.log import events as e
from proeza.campaign.log.values import Travels
from proeza.campaign.state.current import State
from proeza.sheets.sheet import Sheet
from proeza.text import Catalogue, Message

_ = Catalogue(__name__)


@register
class ArrivedHandler(Handler[e.Arrived]):
    seals = (Sealed("travels", Travels, erased_with="character"),)
    plain = ("was",)
    voiding, news = Voiding.UNDO, News.NONE
    characters, check = its_character, nothing_to_check

    def apply(self) -> None:
        with self.state.changing(self.event.character) as character:
            character.travels = self.event.travels

    def check_undoable(self) -> None:
        """Taking back only a part of what it brought would let the file count twice."""
        if later := _changed_after(self.state, self.event.character, self.entry.number):
            raise changed_since(later)

    def undo(self) -> None:
        with self.state.changing(self.event.character) as character:
            character.travels = self.event.was

    def words(self) -> Message | None:
        if self.unseal(self.state.character(self.event.character).sheet, Sheet) is None:
            return None if self.entry.events[0] != self.event else _("A character's file came in.")
        return _("The file of {name} came in.", name=self.name_of(self.event.character))


def _changed_after(state: State, character: int, number: int) -> int | None:
    """The last entry that changed the character's sheet since, and that stands."""
    changes = [
        entry.number
        for entry in state.entries_of(character)
        if entry.number > number
        and not isinstance(entry.events[0], e.Voided)
        and any(
            isinstance(x, e.SheetSaved | e.Arrived) and x.character == character
            for x in entry.events
        )
        and not state.void_of(entry.number)
    ]
    return max(changes, default=None)
