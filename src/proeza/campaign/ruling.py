"""From a throw to a call's frozen terms, and from a call back to its throw and its result."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias, TypeVar

from proeza.campaign.call import Call, Chair
from proeza.campaign.events import EDITION, Dice, Ruled
from proeza.dice import GivenDice, Source, parse
from proeza.kernel.hands import Draw, Hands
from proeza.kernel.kinds import Notation, Words
from proeza.kernel.terms import Field, Terms
from proeza.kernel.throw import Result, Throw
from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)
T = TypeVar("T")

AnyThrow: TypeAlias = Throw[Any, Any]
#: Gives a sealed value of some shape, or None if the reader may not or cannot have it.
Unseal: TypeAlias = Callable[[str | None, type[Any]], Any]


def declarations(throw: type[AnyThrow], seat: int) -> dict[str, Field]:
    """What may be declared at a seat, and the term that each declaration sets."""
    terms = (field for field in throw.fields() if field.term.role == "declaration")
    return {field.term.declares: field for field in terms if field.term.seat == seat}


def declared_in(throw: AnyThrow, seat: int) -> tuple[str, ...]:
    fields = declarations(type(throw), seat)
    return tuple(what for what, field in fields.items() if getattr(throw, field.name))


def freeze(throw: AnyThrow) -> tuple[dict[str, Any], dict[str, str]]:
    """The terms that decide the ruling, and apart from them the users' text, which may be erased.

    Names and declarations are in neither: the seats and their answers carry those.
    """
    terms = throw.named([""] * throw.seats).options()
    words = {}
    for field in throw.fields():
        if field.term.role == "declaration":
            terms.pop(field.key, None)
        elif isinstance(field.term.kind, Words) and field.key in terms:
            words[field.key] = terms.pop(field.key)
        elif isinstance(field.term.kind, Notation) and field.key in terms:
            dice = parse(terms[field.key])
            terms[field.key] = dice.text
            if dice.label:
                words[field.key] = dice.label
    return terms, words


def thaw(kind: type[AnyThrow], terms: Mapping[str, Any], words: Mapping[str, str]) -> AnyThrow:
    """The throw that `freeze` took apart. Its text can never change what is rolled."""
    options = dict(terms)
    for field in kind.fields():
        if field.key in words and isinstance(field.term.kind, Words):
            options[field.key] = words[field.key]
        elif field.key in words and isinstance(field.term.kind, Notation):
            options[field.key] = _labelled(terms[field.key], words[field.key])
    return kind.read(options)


def _labelled(dice: str, label: str) -> str:
    for text in (f"{dice} # {label}", f"{dice} {label}"):
        try:
            if parse(text).text == dice:
                return text
        except ProezaError:  # too long, or `6 # 4d6`
            continue
    return dice


def without_dropped(throw: AnyThrow, call: Call) -> AnyThrow:
    """The throw of the members who are still seated."""
    for chair in reversed(call.chairs):  # from the end, so that the other seats keep their places
        if chair.dropped:
            throw = throw.without(chair.index)
    return throw


def by_seat(hands: Hands) -> list[Dice]:
    """What each seat has drawn."""
    draws: list[list[Draw]] = [[] for _seat in range(hands.seats)]
    for draw in hands.draws:
        draws[draw.seat].append(draw)
    return [
        Dice(faces=tuple(d.face for d in own), sides=tuple(d.sides for d in own)) for own in draws
    ]


def held(value: T | str, shape: type[T], unseal: Unseal) -> T | None:
    """A value that is either in the open or under a seal."""
    found: T | None = unseal(value, shape) if isinstance(value, str) else value
    return found


def dice_at(chair: Chair, unseal: Unseal) -> Dice | None:
    """All of a seat's dice, unless it has none or they are sealed."""
    rolled = [dice for answer in chair.answers if (dice := held(answer.dice, Dice, unseal))]
    if len(rolled) < 2:
        return rolled[0] if rolled else None
    return Dice(
        faces=tuple(face for dice in rolled for face in dice.faces),
        sides=tuple(sides for dice in rolled for sides in dice.sides),
    )


class Ruling:
    """A call whose terms the reader has, ready to be drawn for and ruled on."""

    def __init__(self, call: Call, frozen: AnyThrow, rules: Terms, unseal: Unseal) -> None:
        self.call = call
        self.frozen = frozen
        self.rules = rules
        self._unseal = unseal

    def decisions(self) -> dict[str, Any]:
        ruled = self.call.ruled
        decisions = (held(ruled.decisions, dict, self._unseal) if ruled else None) or {}
        allowed = {field.key for field in self.frozen.fields() if field.term.role == "decision"}
        if not decisions.keys() <= allowed:
            raise ProezaError("rule_forbids", _("A ruling may not change the terms of its call."))
        return decisions

    def throw(
        self, decisions: Mapping[str, Any] | None = None, declared: Mapping[int, Sequence[str]] = {}
    ) -> AnyThrow:
        """The throw with its seats' declarations and the narrator's decisions, less who dropped."""
        changes = {}
        for chair in self.call.chairs:
            own = chair.answers[0].declared if chair.answers else chair.declared
            offered = declarations(type(self.frozen), chair.index)
            for what in declared.get(chair.index, own):
                changes[offered[what].name] = True
        names = {field.key: field.name for field in self.frozen.fields()}
        decided = self.decisions() if decisions is None else decisions
        changes |= {names[key]: value for key, value in decided.items()}
        throw = without_dropped(self.frozen, self.call)
        return throw.replace(**changes) if changes else throw

    def draw(self, chair: Chair, declared: Sequence[str], source: Source) -> Dice:
        """One seat's dice."""
        seated = self.call.seated
        hands = Hands([source] * len(seated))
        seat = [other.index for other in seated].index(chair.index)
        self.throw(declared={chair.index: declared}).draw(hands, seat, self.rules)
        return by_seat(hands)[seat]

    def result(self, decisions: Mapping[str, Any] | None = None) -> Result[Any]:
        """The result of the dice that are in, which must be just the dice that the throw draws."""
        recorded = [dice_at(chair, self._unseal) for chair in self.call.seated]
        hands = Hands([GivenDice(dice.faces) if dice else None for dice in recorded])
        result: Result[Any] = self.throw(decisions).rule(hands, self.rules)
        if any(
            dice and dice != drawn for dice, drawn in zip(recorded, by_seat(hands), strict=True)
        ):
            raise ProezaError("invalid_faces", _("Its dice are not those that its terms call for."))
        return result

    def extra_dice(self, host: Source) -> dict[int, Dice]:
        """By seat, the dice that the ruling needs beyond the answers, as when a tie is rerolled."""
        seated = self.call.seated
        own = [dice_at(chair, self._unseal) or Dice(faces=(), sides=()) for chair in seated]
        hands = Hands([_Answers(dice.faces, host) for dice in own])
        self.throw().rule(hands, self.rules)
        return {
            chair.index: Dice(faces=drawn.faces[had:], sides=drawn.sides[had:])
            for chair, dice, drawn in zip(seated, own, by_seat(hands), strict=True)
            if len(drawn.faces) > (had := len(dice.faces))
        }

    def ruled(self, result: Result[Any], decisions: dict[str, Any] | str) -> Ruled:
        """The event that publishes a result."""
        outcome, remark = result.published()
        lost = [0] * len(self.call.chairs)
        for seat, chair in enumerate(self.call.seated):
            lost[chair.index] = result.lost_actions(seat)
        return Ruled(
            call=self.call.number,
            outcome=outcome,
            remark=remark,
            decisions=decisions,
            edition=EDITION,
            lost=tuple(lost) if any(lost) else (),
        )


class _Answers(GivenDice):
    """A seat's answer, then the host's dice, but only where the throw cannot do without more."""

    @property
    def exhausted(self) -> bool:
        return self._used >= len(self._given)
