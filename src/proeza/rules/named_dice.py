"""A throw's dice, each with a name, so that a form can give every die its own box."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple

from msgspec import Struct

from proeza.dice import GivenDice, SeededDice, Source, read_faces
from proeza.dice.tree import faces_of
from proeza.rules.entered import one_die
from proeza.rules.roller import DiceUse, Roller
from proeza.rules.throw import AnyThrow, declarations, declared_in
from proeza.rules.trials import made_up_dice
from proeza.terms.fields import Terms
from proeza.text import Catalogue, Message, ProezaError, formula, joined

_ = Catalogue(__name__)

# One side's dice past this many share a box.
_MOST_BOXES = 6
# A tie that is rerolled draws more dice, so the shortest of some made-up throws is listed.
_TRIALS = 8
_MISSING = _("Its face is missing.")
# Each typed box takes more trials. Past this many, or this much work for each made-up source,
# the last box takes all further faces.
_MOST_FOLLOWED = 24
_MOST_WORK = 25_000


class NamedDie(Struct, frozen=True):
    """One box for faces. Its `key` stays the same when another die is added before it."""

    key: str
    #: As in `Iria · Destiny` or `Orco · d6`.
    label: Message
    #: Whether it takes a list of faces, for dice that are many, explode or are rerolled.
    several: bool
    sides: int
    #: Whether it is a percentile's tens die.
    tens: bool = False


class _Box(NamedTuple):
    seat: int
    sides: int
    #: The dice's notation, if they all share this box.
    notation: str = ""
    use: DiceUse | None = None


def _boxes(roller: Roller) -> Iterator[_Box]:
    """A box for each die, or one for all the faces of dice that are many or may be more."""
    for seat, sides, roll, use in roller.rolls:
        groups = roll.groups if roll else ()
        varies = any(group.dice.reroll or group.dice.explosion for group in groups)
        if roll and roll.expression and (varies or len(sides) > _MOST_BOXES):
            yield _Box(seat, sides[0], roll.expression.text, use)
        else:
            yield from (_Box(seat, each, use=use) for each in sides)


def named_dice(
    throw: AnyThrow,
    rules: Terms | None = None,
    typed: Callable[[str], str | None] = lambda _key: None,
) -> list[NamedDie]:
    """The dice that a throw is sure to ask for, in the order in which it takes their faces.

    What is `typed` under a die's key may call for more, as a hit does for its damage.
    """
    rules = rules or throw.info.rules()
    if any(declared_in(throw, seat) for seat in range(throw.seats)):
        # A declared die may end the throw, and the others are listed all the same.
        seeds = range(_TRIALS if throw.seats == 2 else 1)
        trials = (list(_boxes(_tried(throw, rules, SeededDice(str(seed))))) for seed in seeds)
        return _named(throw, min(trials, key=len))
    faces: tuple[int, ...] = ()
    dice, work = _sure(throw, rules, faces)
    with suppress(ProezaError):  # `faces_from` says which box is wrong
        for place in range(_MOST_FOLLOWED):
            if place >= len(dice) or work > _MOST_WORK:
                break
            die = dice[place]
            faces += _faces(die, typed(die.key) or "", takes_more=die.several)
            dice, more = _sure(throw, rules, faces)
            work += more
    return dice


def _tried(throw: AnyThrow, rules: Terms, source: Source) -> Roller:
    throw.rule(roller := Roller([source] * throw.seats), rules)
    return roller


def _sure(throw: AnyThrow, rules: Terms, faces: Sequence[int]) -> tuple[list[NamedDie], int]:
    """The dice that are asked for however the ones after these faces fall, and a trial's work."""
    trials = [_tried(throw, rules, GivenDice(faces, then=then)) for then in made_up_dice()]
    places = zip(*map(_boxes, trials), strict=False)
    agreed = takewhile(lambda boxes: len(set(boxes)) == 1, places)
    work = throw.info.work + max(len(trial.draws) for trial in trials)
    return _named(throw, [boxes[0] for boxes in agreed]), work


def _named(throw: AnyThrow, boxes: Sequence[_Box]) -> list[NamedDie]:
    declared = [list(declared_in(throw, seat)) for seat in range(throw.seats)]
    own = [[box for box in boxes if box.seat == seat] for seat in range(throw.seats)]
    alike = Counter(box for seat, each in enumerate(own) for box in each[len(declared[seat]) :])
    names, at_seat, seen, dice = throw.seat_labels(), Counter[int](), Counter[_Box](), []
    for box in boxes:
        seat, sides, notation, use = box
        if declared[seat]:
            key = declared[seat].pop(0)
            # The first seat's term has the plain word, such as `Destiny`.
            terms = declarations(type(throw), seat) | declarations(type(throw), 0)
            what = terms[key].term.label
        else:
            at_seat[seat] += 1
            seen[box] += 1
            key, what = str(at_seat[seat]), formula("{die}", die=notation or f"d{sides or 'F'}")
            if alike[box] > 1:
                what = _("{die}, number {n}", die=what, n=seen[box])
        # Dice that look alike are told apart by what they are for.
        is_unclear = use and any(o.sides == sides and o.use != use for o in own[seat])
        label = joined(filter(None, (names[seat], is_unclear and use and use.label, what)), " · ")
        tens = bool(use and use.tens)
        dice.append(NamedDie(f"{seat}.{key}", label, bool(notation), sides, tens))
    return dice


def faces_from(dice: Sequence[NamedDie], typed: Mapping[str, str]) -> tuple[int, ...] | None:
    """The faces typed under the dice's keys, in the throw's order, or None if all are blank.

    Only the last boxes may be blank, as when destiny has failed the action. The very last also
    takes the faces of a tie that was rolled again. A refusal's field is `dice.` and the key.
    """
    texts = [typed.get(die.key, "").strip() for die in dice]
    while texts and not texts[-1]:
        texts.pop()
    faces: list[int] = []
    for die, text in zip(dice, texts, strict=False):
        try:
            faces += _faces(die, text, takes_more=die.several or die is dice[-1])
        except ProezaError as error:
            raise error.at(die.label, f"dice.{die.key}") from None
    return tuple(faces) or None


def box_faces(text: str, *, takes_more: bool = False) -> tuple[int, ...]:
    """What one die's box holds."""
    faces = read_faces(text)
    if not faces:
        raise ProezaError("invalid_faces", _MISSING)
    if len(faces) > 1 and not takes_more:
        raise ProezaError("invalid_faces", _("It takes one face."))
    return faces


def _faces(die: NamedDie, text: str, *, takes_more: bool) -> tuple[int, ...]:
    if not die.several and (die.sides == 100 or die.tens):
        return (one_die(box_faces(text, takes_more=die.sides == 100), die.sides),)
    faces, possible = box_faces(text, takes_more=takes_more), faces_of(die.sides)
    if not (die.several or faces[0] in possible or (die.sides, faces[0]) == (10, 0)):
        message = _("It shows {low} to {high}.", low=possible[0], high=possible[-1])
        raise ProezaError("invalid_faces", message)
    return faces
