"""The odds of one group of dice, and what they cost."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from math import comb, gcd, log2

from msgspec.structs import replace

from proeza.dice.exact.costs import Plan, Weights, adding, holding, multiplying
from proeza.dice.exact.keeping import (
    highest_of_any,
    highest_of_plain,
    middle_of_any,
    single_highest,
)
from proeza.dice.exact.sums import add_pairwise, like_dice, mixed_dice, power, sparse
from proeza.dice.limits import bounds
from proeza.dice.tree import MOST_EXPLOSIONS, Dice, Selection, faces_of

_CHAIN = MOST_EXPLOSIONS + 1
_RUNS = {0: 1, 1: -1}  # 1 − x, which turns a run of equal weights into its two ends


def plan_plain(counts: Mapping[int, int], low: int) -> Plan:
    """Plain dice, `counts[s]` of them with s faces, whose least total is `low`."""
    size, bits = 1, 0.0
    for sides, count in counts.items():
        size += count * (sides - 1)
        bits += count * log2(sides)

    def run() -> Weights:
        if len(counts) != 1:
            return dict(enumerate(mixed_dice(counts), low))
        [(sides, count)] = counts.items()
        return dict(enumerate(like_dice(count, sides), low))

    work = size * (2 + 1.5 * len(counts)) * adding(bits)
    return Plan(run, low, low + size - 1, size, bits, work, holding(size, bits))


def plan_group(dice: Dice) -> Plan:
    """Any group with modifiers."""
    low, high = bounds(dice)
    if low == high:
        return Plan(lambda: {low: 1}, low, low, 1, 0, 1, 0)
    if not dice.can_explode:
        dice = replace(dice, explosion=None)
    selection = dice.selection
    if (
        selection and selection.number == selection.skipped == 0
    ):  # dropping none; keeping none was constant
        selection = None
    if selection and dice.explosion != "!" and selection.kept(dice.count) == dice.count:
        selection = None

    faces = len(faces_of(dice.sides))
    chain = _CHAIN if dice.explosion else 1
    die_bits = chain * log2(faces) * (2 if dice.reroll and dice.reroll.once else 1)
    bits, size = dice.count * die_bits, high - low + 1
    run: Callable[[], Weights]
    if selection is None:
        run, work = partial(_all_kept, dice), _sum_work(dice, size, bits, die_bits)
    elif dice.explosion == "!":
        run, work = partial(_growing_pool, dice, selection), growing_work(dice, selection, bits)
    else:
        run = partial(_fixed_pool, dice, selection)
        work = _keep_work(dice, dice.count, selection.kept(dice.count), faces * chain, bits)
    work += 8 * (faces * chain + size) * adding(die_bits)
    memory = 3 * holding(faces * chain, die_bits) + 2 * holding(size, bits)
    return Plan(run, low, high, size, bits, work, memory)


def _settled(dice: Dice) -> Weights:
    """One die after its rerolls."""
    faces, rerolled = faces_of(dice.sides), dice.rerolled
    if dice.reroll is None or not dice.reroll.once:
        return {face: 1 for face in faces if face not in rerolled}
    common = gcd(len(faces), len(rerolled))
    second, first = len(rerolled) // common, len(faces) // common
    return {face: second if face in rerolled else first + second for face in faces}


def _scored(die: Weights, dice: Dice) -> Weights:
    """What a die adds to the total: its value or, when counting, 1 or 0."""
    if dice.target is None:
        return die
    scores: Weights = defaultdict(int)
    for value, ways in die.items():
        scores[int(dice.target.holds(value))] += ways
    return dict(scores)


def chained(rest: Weights, top: int, top_ways: int) -> Weights:
    """A chain of explosions: some highest faces worth `top` and then one of `rest`, or the cap."""
    whole = sum(rest.values()) + top_ways
    chain: Weights = defaultdict(int, {_CHAIN * top: top_ways**_CHAIN})
    for explosions in range(_CHAIN):
        factor = top_ways**explosions * whole ** (MOST_EXPLOSIONS - explosions)
        for value, ways in rest.items():
            chain[explosions * top + value] += factor * ways
    return dict(chain)


def split_top(dice: Dice) -> tuple[Weights, int, int]:
    """A settled die without its highest face, then that face and its weight."""
    rest = _settled(dice)
    top = max(rest)
    return rest, top, rest.pop(top)


def whole_die(dice: Dice) -> Weights:
    """One die with its explosions added into it."""
    return chained(*split_top(dice)) if dice.explosion else _settled(dice)


def geometric(whole: int, top: int, top_ways: int) -> Weights:
    """A chain of explosions is a geometric series, which this factor telescopes."""
    return {0: whole, top: -top_ways} if top else {0: 1}


def _all_kept(dice: Dice) -> Weights:
    if dice.explosion is None or (dice.explosion == "!!" and dice.target):
        return power(_scored(whole_die(dice), dice), dice.count, {0: 1} if dice.target else _RUNS)
    rest, top, top_ways = split_top(dice)
    [score] = _scored({top: 1}, dice)
    divisor = geometric(sum(rest.values()) + top_ways, score, top_ways)
    if dice.target is None:
        divisor = add_pairwise(divisor, _RUNS)
    return power(chained(_scored(rest, dice), score, top_ways), dice.count, divisor)


def _sum_work(dice: Dice, size: int, bits: float, die_bits: float) -> float:
    if dice.count == 1:
        return 0
    terms = (28 if dice.reroll else 18) if dice.explosion else 8
    return size * (6 if dice.target else terms) * 1.5 * multiplying(bits, die_bits)


def _best(die: Weights, dice: Dice, selection: Selection, count: int, places: range) -> Weights:
    """The total of the dice at `places`, with `count` of `die` ranked as `selection` prefers."""
    kept = len(places)
    scores = _scored(die, dice)
    if kept == 0 or len(scores) == 1:
        return {kept * min(scores): sum(scores.values()) ** count}
    if kept == count:
        return power(scores, count, _RUNS)
    counts_low = dice.target is not None and dice.target.relation == "<="
    if selection.keeps_highest != counts_low:
        return _highest(scores, count, places)
    # The lowest of some dice are the highest of their negatives.
    mirrored = _highest({-score: ways for score, ways in scores.items()}, count, places)
    return {-total: ways for total, ways in mirrored.items()}


def _highest(die: Weights, count: int, places: range) -> Weights:
    kept = len(places)
    if places.start:
        return middle_of_any(die, count, places.start, kept)
    if kept == 1:
        return single_highest(die, count)
    if set(die.values()) == {1} and max(die) - min(die) + 1 == len(die):
        return sparse(highest_of_plain(count, len(die), kept), kept * min(die))
    return highest_of_any(die, count, kept)


def _fixed_pool(dice: Dice, selection: Selection) -> Weights:
    places = range(dice.count)[selection.places(dice.count)]
    return _best(whole_die(dice), dice, selection, dice.count, places)


def _keep_work(dice: Dice, count: int, kept: int, faces: int, bits: float) -> float:
    """For `_best` on dice with `faces` values and a denominator of `bits` in all."""
    if dice.target:
        faces = 2
    if kept == 0:
        return multiplying(bits, bits)
    if dice.selection and dice.selection.skipped:
        return _middle_work(min(dice.selection.skipped, count) + kept, kept, faces, bits)
    if kept == count:
        return kept * faces * 12 * multiplying(bits, bits / count)
    by_last = faces * (20 * adding(0) + multiplying(bits, bits))
    by_last += faces * kept * (4 * adding(bits) + multiplying(bits, min(count, kept * log2(count))))
    gapless = dice.reroll is None or len(dice.standing) + len(dice.rerolled) == faces
    if gapless and dice.explosion != "!!" and not dice.target:
        return by_last + faces * kept**2 * (multiplying(bits, kept / 2) + adding(bits)) * 0.7
    if kept == 1:
        return by_last
    # Packed, one kept die spans half of the faces on average.
    packed = (faces - 1) * (bits + 8) / 2
    turns, length = kept * (kept + 1) / 2, (kept + 2) / 3 * packed
    return by_last + faces * turns * (multiplying(length, bits / count) + 2 * adding(length))


def _middle_work(last: int, kept: int, faces: int, bits: float) -> float:
    """For `middle_of_any`, whose `last` kept die is at that place from the top."""
    moves = last * (last + 3) / 2
    # A state among the kept dice holds a total for each sum so far, over half the faces on average.
    totals = kept * (kept + 1) * (kept + 5) / 6 * faces / 2 if kept > 1 else 0
    step = 3 * adding(bits) + multiplying(bits, bits / 2)
    return faces * (moves * (8 * adding(0) + 3 * step) + totals * step)


def _shares(selection: Selection, tops: int, others: int) -> tuple[int, int]:
    """How many highest faces are kept, and how many other dice."""
    kept = selection.kept(tops + others)
    if selection.keeps_highest:
        kept_tops = min(max(0, tops - selection.skipped), kept)
    else:
        kept_tops = max(0, kept - others)
    return kept_tops, kept - kept_tops


def growing_cases(dice: Dice, selection: Selection) -> Iterator[tuple[int, range, Weights, int]]:
    """Keeping among dice whose explosions stand alone.

    Each chain is some highest faces and then one other die, unless it meets the cap. Given how many
    chains do, the number of highest faces is independent of what the other dice show. A case is
    the number of other dice, their places that stay, the ways by highest faces kept, and a factor.
    """
    rest, _top, top_ways = split_top(dice)
    whole = sum(rest.values()) + top_ways
    tops_in_chain = {n: top_ways**n * whole ** (MOST_EXPLOSIONS - n) for n in range(_CHAIN)}
    for capped in range(dice.count + 1):
        others = dice.count - capped
        by_others_kept: dict[range, Weights] = defaultdict(lambda: defaultdict(int))
        for tops, ways in power(tops_in_chain, others, geometric(whole, 1, top_ways)).items():
            all_tops = tops + _CHAIN * capped
            kept_tops, kept_others = _shares(selection, all_tops, others)
            first = max(0, selection.skipped - all_tops)
            by_others_kept[range(first, first + kept_others)][kept_tops] += ways
        factor = comb(dice.count, capped) * top_ways ** (_CHAIN * capped)
        for places, by_tops in by_others_kept.items():
            yield others, places, by_tops, factor


def _growing_pool(dice: Dice, selection: Selection) -> Weights:
    rest, top, _top_ways = split_top(dice)
    [score] = _scored({top: 1}, dice)
    result: Weights = defaultdict(int)
    for others, places, by_tops, factor in growing_cases(dice, selection):
        from_tops: Weights = defaultdict(int)
        for tops, ways in by_tops.items():
            from_tops[tops * score] += ways
        from_others = _best(rest, dice, selection, others, places)
        for total, ways in add_pairwise(from_tops, from_others).items():
            result[total] += factor * ways
    return dict(result)


def growing_work(dice: Dice, selection: Selection, bits: float) -> float:
    faces, chain_bits = len(faces_of(dice.sides)), bits / dice.count
    work = 0.0
    # A sample of the cases, each standing for its neighbours, keeps the estimate itself quick.
    stride = dice.count // 32 + 1
    for capped in range(0, dice.count + 1, stride):
        others = dice.count - capped
        least, most = _CHAIN * capped, _CHAIN * capped + MOST_EXPLOSIONS * others
        first, last = _shares(selection, least, others), _shares(selection, most, others)
        kept, cases = max(first[1], last[1]), abs(first[1] - last[1]) + 1
        other_bits = others * chain_bits / _CHAIN
        totals = kept * (1 if dice.target else faces) + 1
        pairs = (last[0] - first[0] + cases) * totals
        work += (most - least + 20) * (4 + 5 * multiplying(others * chain_bits, chain_bits))
        work += (cases + 1) / 2 * _keep_work(dice, others, kept, faces, other_bits)
        work += cases * 3 * faces * adding(0) + pairs * 2 * multiplying(bits, other_bits)
        outcomes = min(pairs, (last[0] - first[0] + cases * kept + 1) * faces)
        work += outcomes * 2 * multiplying(others * chain_bits, capped * (1 + chain_bits / 2))
    return work * stride
