"""Faces typed into a campaign's forms, with a named box for each die."""

from collections.abc import Iterator, Sequence
from typing import Any

from litestar.datastructures import MultiDict
from msgspec.structs import replace

from proeza.campaign.views.preview import ThrowPreview
from proeza.dice import read_faces
from proeza.rules.free_roll import FreeRoll
from proeza.rules.game import Bookkeeper
from proeza.rules.named_dice import NamedDie, box_faces, exact_faces, named_dice
from proeza.text import Catalogue, ProezaError
from proeza.web.forms import Form, pairs_in, text_in

_ = Catalogue(__name__)

_PREFIX = "dice."


def typed_boxes(form: Form) -> dict[str, str]:
    """What the boxes that are not blank hold, by their dice's keys."""
    names = (name for name, _text in pairs_in(form) if name.startswith(_PREFIX))
    return {name.removeprefix(_PREFIX): text for name in names if (text := text_in(form, name))}


class FaceBoxes:
    """The boxes for the throws that one form makes. A free roll has none."""

    def __init__(self, previews: Sequence[ThrowPreview], form: Form) -> None:
        self._typed = typed_boxes(form)
        self._previews = [each for each in previews if not isinstance(each.throw, FreeRoll)]
        keys: set[str] = set()
        self._dice = [list(self._keyed(preview, keys)) for preview in self._previews]
        self.dice = [die for own in self._dice for die in own]

    def _keyed(self, preview: ThrowPreview, taken: set[str]) -> Iterator[NamedDie]:
        """Where several roll, a key has the name, so that a face follows it to another seat."""
        throw = preview.throw
        several = throw.seats > 1 or len(self._previews) > 1

        def in_form(own: str) -> str:
            seat, _dot, which = own.partition(".")
            key = f"{throw.names()[int(seat)]}.{which}" if several else which
            while key in taken:
                key += "+"
            return key

        for die in named_dice(throw, preview.rules, lambda own: self._typed.get(in_form(own))):
            taken.add(key := in_form(die.key))
            yield replace(die, key=key)

    def spread(self, form: Form) -> Form:
        """The form with its list of faces dealt into the boxes, if there is one for each."""
        faces = text_in(form, "dice").replace(",", " ").split()
        if not faces or len(faces) != len(self.dice):
            return form
        dealt = [(_PREFIX + die.key, face) for die, face in zip(self.dice, faces, strict=True)]
        return MultiDict([*(pair for pair in pairs_in(form) if pair[0] != "dice"), *dealt])

    def faces(self, form: Form) -> tuple[int, ...]:
        """The faces for all the throws, in order."""
        typed = typed_boxes(form)
        if typed.keys() - {die.key for die in self.dice}:
            message = _("The dice of this throw have changed. Check their faces.")
            raise ProezaError("invalid_faces", message)
        every: list[int] = []
        for preview, dice in zip(self._previews, self._dice, strict=True):
            every += exact_faces(preview.throw, preview.rules, dice, typed) if dice else ()
        return tuple(every)


def answer_faces(form: Form, keeper: Bookkeeper[Any]) -> tuple[int, ...] | None:
    """A seat's faces: those of what goes with its throw, such as destiny, and then the action's."""
    declared = [*form.getall("goes", []), *form.getall("declare", [])]
    typed, action = typed_boxes(form), text_in(form, "dice")
    if not (action or typed.keys() & {*declared}):
        return None
    faces: list[int] = []
    for what in declared:
        try:
            faces += box_faces(typed.get(what, ""))
        except ProezaError as error:
            raise error.at(keeper.label(what), _PREFIX + what) from None
    return (*faces, *read_faces(action))
