"""The seals that each event makes, and what each one holds."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from proeza.campaign import events as e
from proeza.kernel.sheet import Sheet


class Sealed(NamedTuple):
    digest: str
    shape: type[Any]

    @property
    def is_text(self) -> bool:
        """Whether it is users' text, which may be erased. No ruling depends on it."""
        return self.shape in (str, e.About, Sheet)


def sealed_by(entry: e.Entry) -> Iterator[Sealed]:
    for event in entry.events:
        yield from (Sealed(held, shape) for held, shape in _held(event) if isinstance(held, str))


def _held(event: e.Event) -> Iterator[tuple[object, type[Any]]]:
    match event:
        case e.Created(name=text) | e.Aliased(name=text) | e.Voided(reason=text):
            yield text, str
        case e.Sheeted():
            yield event.sheet, Sheet
        case e.Placed():
            yield event.value, e.Spot
        case e.Proposed():
            yield event.about, e.About
        case e.Called():
            yield from ((event.terms, dict), (event.about, e.About), (event.basis, str))
        case e.Answered():
            yield from ((event.dice, e.Dice), (event.address, str))
        case e.Ruled():
            yield event.decisions, dict
