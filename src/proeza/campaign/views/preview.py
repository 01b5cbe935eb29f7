"""A throw before it is made: its terms, the dice that it needs, and what may be declared."""

from collections.abc import Sequence

from msgspec import Struct

from proeza.campaign.views.models import CharacterView
from proeza.dice import GivenDice, SeededDice
from proeza.dice.tree import faces_of
from proeza.rules.roller import Roller
from proeza.rules.throw import AnyThrow, declarations, declared_in
from proeza.terms.fields import Field, Terms
from proeza.text import Text


class NeededDie(Struct, frozen=True):
    """One die of a throw, with its face once that is entered."""

    #: Who rolls it.
    seat: int
    name: Text
    sides: int
    #: What was declared, if this is its die and not one of the action's.
    declared: str | None
    face: int | None
    #: What it is for, in a throw with several pools.
    label: Text | None = None

    @property
    def faces(self) -> range:
        return faces_of(self.sides)


class ThrowPreview(Struct, frozen=True):
    """A throw as it would be made now, and the house rules in force."""

    throw: AnyThrow
    rules: Terms

    def dice(self, faces: Sequence[int]) -> list[NeededDie]:
        """The dice whose faces are entered, then the next one if the throw needs another."""
        throw = self.throw
        # Made-up faces follow the entered ones, only to see which die the throw asks for next.
        roller = Roller([GivenDice(faces, then=SeededDice(""))] * throw.seats)
        result = throw.rule(roller, self.rules)
        labels = [iter(result.dice_labels(seat)) for seat in range(throw.seats)]
        declared = [iter(declared_in(throw, seat)) for seat in range(throw.seats)]
        names = throw.seat_labels()
        return [
            NeededDie(
                die.seat,
                names[die.seat],
                die.sides,
                next(declared[die.seat], None),
                face,
                next(labels[die.seat], None),
            )
            for die, face in zip(roller.draws, [*faces, None], strict=False)
        ]


class Offer(Struct, frozen=True):
    """Something that a character may declare on a throw, or must."""

    field: Field
    character: int
    name: str
    compelled: bool


def offers_for(
    kind: type[AnyThrow], seated: Sequence[CharacterView | None], *, retry: bool = False
) -> list[Offer]:
    """What the character at each seat may declare. On a retry, only the actor has a choice."""
    return [
        Offer(field, character.id, character.name, what in character.compelled)
        for seat, character in enumerate(seated)
        if character
        for what, field in declarations(kind, seat).items()
        if what in (character.compelled if retry and seat else character.offers)
    ]
