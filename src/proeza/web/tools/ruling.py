"""The Roll page's ruling: its dice, and what the narrator decides once they are rolled.

Nothing is stored. The page sends back its last ruling's terms, faces and decisions with the form.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl, urlencode
from zlib import crc32

from litestar.datastructures import MultiDict
from msgspec import Struct
from msgspec.structs import replace

from proeza.rules.free_roll import FreeRoll
from proeza.rules.named_dice import NamedDie, faces_from, named_dice
from proeza.rules.throw import AnyThrow, Result
from proeza.text import ProezaError
from proeza.web.forms import Form, query_string, submitted, text_in

_MOST_DECISIONS = 8


class PageRuling(Struct, frozen=True, kw_only=True):
    """What the page shows of the dice."""

    #: Each die with what its box holds. None while the terms do not say which dice there are.
    boxes: Sequence[tuple[NamedDie, str]] | None = None
    #: None if the page is to keep the ruling that it has.
    result: Result[Any] | None = None
    #: What the page sends back: the form's terms as they were ruled, and the decisions since.
    terms: str = ""
    decided: Sequence[str] = ()
    #: It also sends back the faces that were typed for the ruling.
    typed: str = ""
    #: Whether the ruling that the page has is for other terms than the form's.
    is_outdated: bool = False
    error: ProezaError | None = None

    @property
    def faces(self) -> str:
        """The faces to send back, which only a throw with decisions needs."""
        if self.result and _decision_keys(type(self.result.terms)):
            return " ".join(map(str, self.result.faces))
        return ""


def ruling_for(kind: type[AnyThrow], form: Form, rolling: bool) -> PageRuling:
    """A new roll, the last roll ruled anew, or only the boxes for the form's dice."""
    options, shown = submitted(kind.fields(), form), PageRuling()
    if kind is not FreeRoll and not text_in(form, "dice"):
        with suppress(ProezaError):  # the odds report it
            dice = _dice_of(kind.read(options), form)
            shown = PageRuling(boxes=[(die, text_in(form, f"dice.{die.key}")) for die in dice])
    try:
        if rolling and not text_in(form, "rule"):
            result = kind.read(options).resolve(dice=_typed_faces(form, shown))
            return replace(shown, result=result, terms=query_string(options), typed=_typed(form))
        return _revised(kind, form, shown) if "ruled.terms" in form else shown
    except ProezaError as error:
        if not rolling:
            return replace(shown, is_outdated=True)
        if error.code == "invalid_faces" and not (error.field or "").startswith("dice."):
            error.field = f"dice.{shown.boxes[-1][0].key}" if shown.boxes else "dice"
        return replace(shown, error=error)


def _dice_of(throw: AnyThrow, form: Form) -> list[NamedDie]:
    """In a group, a box's key is its member's, so that a face never passes to another."""

    def in_form(key: str) -> str:
        if throw.info.seating != "group":
            return key
        seat, _dot, which = key.partition(".")
        names = throw.names()
        name = names[int(seat)]
        # A member with no name of their own is known only by their place among so many.
        is_own = names.count(name) == 1 and not name.startswith("#")
        return f"{crc32(ascii(name if is_own else (seat, len(names))).encode()):x}.{which}"

    dice = named_dice(throw, None, lambda key: text_in(form, f"dice.{in_form(key)}"))
    return [replace(die, key=in_form(die.key)) for die in dice]


def _typed(form: Form) -> str:
    boxes = sorted({name for name in form if name.partition(".")[0] == "dice"})
    return urlencode([(name, text) for name in boxes if (text := text_in(form, name))])


def _typed_faces(form: Form, shown: PageRuling) -> Sequence[int] | str | None:
    if not shown.boxes:
        return text_in(form, "dice") or None
    return faces_from([die for die, _text in shown.boxes], {d.key: t for d, t in shown.boxes})


def _revised(kind: type[AnyThrow], form: Form, shown: PageRuling) -> PageRuling:
    """The last ruling on the same faces, if nothing but a decision has changed."""
    now = submitted(kind.fields(), form)
    then = submitted(kind.fields(), MultiDict(parse_qsl(text_in(form, "ruled.terms"), True)))
    changed = {key for key in now | then if now.get(key) != then.get(key)}
    # Emptying the boxes, to roll the next one here, says nothing against the last ruling.
    typed = text_in(form, "ruled.typed")
    changed |= {"dice"} if _typed(form) not in ("", typed) else set()
    if name := text_in(form, "rule"):
        options, decided = then, [*text_in(form, "ruled.decisions").split(), name]
    elif changed and changed <= _decision_keys(kind):
        options, decided = now, []
    else:
        return replace(shown, is_outdated=bool(changed))
    terms, faces = query_string(options), text_in(form, "ruled.faces")
    result = kind.read(options).resolve(dice=faces)
    for name in decided[:_MOST_DECISIONS]:
        options = options | {d.key: d.value for d in result.decisions() if d.name == name}
        result = kind.read(options).resolve(dice=faces)
    outdated = bool(changed and decided)
    return replace(
        shown, result=result, terms=terms, decided=decided, typed=typed, is_outdated=outdated
    )


def _decision_keys(kind: type[AnyThrow]) -> set[str]:
    return {field.key for field in kind.fields() if field.term.role == "decision"}
