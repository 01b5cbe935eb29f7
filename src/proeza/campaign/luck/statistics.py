"""Statistical tests of each character's faces and outcomes against what was expected."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from math import erfc, sqrt
from typing import Any, Literal

from msgspec import Struct

from proeza.campaign.views.call_models import CallView, SeatView
from proeza.dice import SERVER_BUDGET, GivenDice
from proeza.rules.roller import Roller
from proeza.rules.throw import AnyThrow
from proeza.terms.fields import Terms
from proeza.text import ProezaError

Finding = Literal["too_few", "ordinary", "odd_alone", "unlucky", "lucky"]

#: With fewer dice than this, only luck too gross to need a test could be told from chance.
FEWEST_DICE = 20
#: How often fair dice may get anyone at all called lucky or unlucky.
FALSE_ALARMS = 0.05
_EXACT_UP_TO = 300


class Sample(Struct):
    """One character's dice: either those entered by hand, or all the others."""

    name: str = ""
    entered: bool = False
    #: How often each face came up, by the die's sides. A Fate die has 0.
    faces: dict[int, Counter[int]] = {}
    #: The chance that each action had, and how many succeeded.
    chances: list[float] = []
    successes: int = 0
    #: Their answers that were voided, and their throws in which the narrator overrode a rule.
    voided: int = 0
    overrides: int = 0

    @property
    def dice(self) -> int:
        return sum(faces.total() for faces in self.faces.values())

    def add_faces(self, draws: Iterable[tuple[int, int]]) -> None:
        """Count these dice, each given as its sides and its face."""
        for sides, face in draws:
            if sides != 1:
                self.faces.setdefault(sides, Counter())[face] += 1

    def face_score(self) -> float:
        """How many standard deviations the faces are above par, each die weighing the same."""
        excess = 0.0
        for sides, faces in self.faces.items():
            spread = sqrt(((sides or 3) ** 2 - 1) / 12)
            excess += sum((face - par(sides)) * times for face, times in faces.items()) / spread
        return excess / sqrt(self.dice or 1)

    def tests(self) -> list[tuple[float, bool]]:
        """For the faces and for the outcomes: how often chance strays this far, and if upward."""
        if self.dice < FEWEST_DICE:
            return []
        score = self.face_score()
        tests = [(erfc(abs(score) / sqrt(2)), score > 0)]
        if self.chances:
            tests.append(
                (two_tails(self.chances, self.successes), self.successes > sum(self.chances))
            )
        return tests


def par(sides: int) -> float:
    """A fair die's mean face."""
    return (sides + 1) / 2 if sides else 0.0


def two_tails(chances: Sequence[float], successes: int) -> float:
    """Twice the chance of so few successes or so many, whichever is rarer."""
    mean, variance = sum(chances), sum(chance * (1 - chance) for chance in chances)
    if len(chances) > _EXACT_UP_TO and variance:
        return erfc(max(0, abs(successes - mean) - 0.5) / sqrt(2 * variance))
    ways = [1.0]
    for chance in chances:
        ways = [
            fail * (1 - chance) + win * chance
            for fail, win in zip([*ways, 0], [0, *ways], strict=True)
        ]
    return min(1.0, 2 * min(sum(ways[: successes + 1]), sum(ways[successes:])))


class JudgedSample(Struct, frozen=True):
    """One character's dice, and whether they are unusual."""

    sample: Sample
    finding: Finding
    #: How often fair dice stray this far, in the stranger of the sample's two tests.
    rarity: float | None

    def data(self) -> dict[str, Any]:
        sample = self.sample
        return {
            "character": sample.name,
            "entered": sample.entered,
            "dice": sample.dice,
            "faces": {
                f"d{sides or 'F'}": {str(face): faces[face] for face in sorted(faces)}
                for sides, faces in sorted(sample.faces.items())
            },
            "actions": len(sample.chances),
            "successes": sample.successes,
            "expected_successes": round(sum(sample.chances), 2),
            "voided_dice": sample.voided,
            "overrides": sample.overrides,
            "verdict": self.finding,
            "p": self.rarity and float(f"{self.rarity:.3g}"),
        }


def judge(samples: Sequence[Sample]) -> list[JudgedSample]:
    """Verdicts that allow for how many tests there are, by Bonferroni's correction."""
    tests = [sample.tests() for sample in samples]
    looks = sum(map(len, tests))
    judged = []
    for sample, own in zip(samples, tests, strict=True):
        if not own:
            judged.append(JudgedSample(sample, "too_few", None))
            continue
        rarity, upward = min(own)
        finding: Finding = "odd_alone" if rarity < FALSE_ALARMS else "ordinary"
        if rarity * looks < FALSE_ALARMS:
            finding = "lucky" if upward else "unlucky"
        judged.append(JudgedSample(sample, finding, rarity))
    return judged


class _FairDraws(GivenDice):
    """Given faces that note which came from a whole die. A reroll for `rr` may not have."""

    def __init__(self, faces: Sequence[int]) -> None:
        super().__init__(faces)
        self.fair: list[tuple[int, int]] = []

    def face(self, sides: int) -> int:
        self.fair.append((sides, face := super().face(sides)))
        return face

    def face_avoiding(self, sides: int, unwanted: range) -> int:
        return super().face(sides)


def samples(calls: Iterable[CallView], names: dict[int, str]) -> list[Sample]:
    """The samples of these characters. A call counts once it is complete and its terms are seen.

    Void throws count too: leaving out the ones that somebody chose to void would bias the rest.
    """
    found: defaultdict[tuple[int, bool], Sample] = defaultdict(Sample)
    known: dict[Hashable, float | None] = {}
    for call in calls:
        for character, entered, draws, chance, succeeded in _rolls(call, known):
            if character in names:
                sample = found[character, entered]
                sample.name, sample.entered = names[character], entered
                sample.add_faces(draws)
                if chance is not None:
                    sample.chances.append(chance)
                    sample.successes += succeeded
        _count_second_chances(call, names, found)
    return [found[key] for key in sorted(found)]


def _count_second_chances(
    call: CallView, names: dict[int, str], found: defaultdict[tuple[int, bool], Sample]
) -> None:
    def sample_of(seat: SeatView, origin: str | None) -> Sample:
        if seat.character not in names:
            return Sample()
        sample = found[seat.character, origin == "entered"]
        sample.name, sample.entered = names[seat.character], origin == "entered"
        return sample

    for voided in call.voided_dice:
        sample = sample_of(call.seats[voided.seat], voided.origin)
        sample.voided += 1
        # Several faces may include a reroll that was kept from some of them, so is no fair draw.
        if call.throw and voided.dice and len(voided.dice.faces) == 1:
            sample.add_faces(zip(voided.dice.sides, voided.dice.faces, strict=True))
    for seat in call.seats:
        if seat.state == "rolled" and call.status == "void":
            sample_of(seat, seat.origin).voided += 1
    if call.overridden:
        sample_of(call.seats[0], call.seats[0].origin).overrides += 1


def _rolls(
    call: CallView, known: dict[Hashable, float | None]
) -> Iterator[tuple[int | None, bool, list[tuple[int, int]], float | None, bool]]:
    if call.own_sides and call.outcome is not None:  # the chance is secret, but not these faces
        for seat in call.seats:
            if seat.dice:
                draws = list(zip(seat.dice.sides, seat.dice.faces, strict=True))
                yield seat.character, seat.origin == "entered", draws, None, False
    if call.throw is None or call.result is None:
        return
    # The narrator's rulings come after the dice, so luck is measured without them.
    undecided = {f.name: f.default for f in call.throw.fields() if f.term.role == "decision"}
    throw, info = call.throw.replace(**undecided), call.kind.info
    seats = [seat for seat in call.seats if seat.state != "dropped"]
    sources = [_FairDraws(seat.dice.faces) if seat.dice else None for seat in seats]
    outcome, _remark = throw.rule(Roller(sources), call.rules).published()
    whole = all(sources) and any(map(info.succeeded, info.outcomes))
    chance = _chance(throw, call.rules, known) if whole else None
    for index, (seat, source) in enumerate(zip(seats, sources, strict=True)):
        if source is not None:
            acts = index == 0 or info.seating == "group"
            own = chance if acts else None
            yield (
                seat.character,
                seat.origin == "entered",
                source.fair,
                own,
                info.succeeded(outcome),
            )


def _chance(throw: AnyThrow, rules: Terms, known: dict[Hashable, float | None]) -> float | None:
    # Two versions of a game have throws that print alike.
    key = type(throw), repr((throw.replace(action=""), rules))
    if key not in known:
        try:
            known[key] = float(throw.odds(rules=rules, budget=SERVER_BUDGET).success)
        except ProezaError:  # too costly, so only its faces count
            known[key] = None
    return known[key]
