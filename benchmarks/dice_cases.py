"""One measurement for `dice.py`, as JSON: `dice_cases.py WORK TOOL TEXT`."""

import gc
import hashlib
import json
import math
import resource
import sys
import time
import timeit
import tracemalloc
import warnings
from importlib import import_module

PEERS = ["icepool", "dyce", "d20"]


def _sum(goal, *groups):
    def through(die):
        first, *others = (count @ die(sides) for count, sides in groups)
        return sum(others, first)

    return goal, {"icepool": lambda ice: through(ice.d), "dyce": lambda dyce: through(dyce.H)}


# The goal, and how each peer is asked for the same distribution.
ODDS = {
    "300d6": _sum(400, (300, 6)),
    "30d100": _sum(400, (30, 100)),
    "100d6": _sum(150, (100, 6)),
    "60d6+60d20": _sum(150, (60, 6), (60, 20)),
    "50d10kh25": (50, {"icepool": lambda ice: ice.d(10).highest(50, 25)}),
    "100d20kh10": (50, {"icepool": lambda ice: ice.d(20).highest(100, 10)}),
    "10d6!": (15, {"icepool": lambda ice: 10 @ ice.d(6).explode(depth=20)}),
}


def _imported(tool):
    if tool == "proeza":
        import_module("proeza.dice.exact")
        import_module("proeza.dice.distribution")
        return import_module("proeza.dice")
    return import_module(tool)


def odds(tool, text):
    """From the question to every total's weight, with nothing cached. Proeza's includes parsing."""
    library = _imported(tool)
    start = time.process_time()
    weights = library.odds(text).weights if tool == "proeza" else ODDS[text][1][tool](library)
    return _measurement(time.process_time() - start, weights)


def formulas(tool, text):
    """From a game's rules to each outcome's weight. `tool` is `proeza`, or a way to ask icepool."""
    from formula_cases import QUESTIONS, loaded

    question = QUESTIONS[text]
    ask = loaded(question) if tool == "proeza" else question.in_icepool[tool]
    gc.collect(0)  # so that no tool pays, by chance, for what importing left
    start = time.process_time()
    weights = ask(question)
    return _measurement(time.process_time() - start, weights)


def refusal(_tool, text):
    from formula_cases import ask_for_too_much

    start = time.process_time()
    if ask_for_too_much(text) != "too_costly":
        sys.exit(f"{text} was not refused for its cost")
    seconds = time.process_time() - start
    return {
        "seconds": seconds,
        "megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
    }


def _measurement(seconds, weights):
    common = math.gcd(*weights.values())
    reduced = sorted((int(total), ways // common) for total, ways in weights.items() if ways)
    return {"seconds": seconds, "digest": hashlib.sha256(repr(reduced).encode()).hexdigest()}


def roll(tool, text):
    """The same text many times, so both tools' caches of parsed text are warm."""
    names = {"roll": import_module(tool).roll, "text": text}
    statement = "result = roll(text); result.total" + ("; result.faces" if tool == "proeza" else "")
    timer = timeit.Timer(statement, timer=time.process_time, globals=names)
    return {"seconds": min(timer.repeat(10, 1000)) / 1000}


def memory(tool, text):
    library = _imported(tool)
    tracemalloc.start()
    library.odds(text)
    return {"bytes": tracemalloc.get_traced_memory()[1]}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    work, tool, text = sys.argv[1:]
    works = {"odds": odds, "roll": roll, "memory": memory, "formulas": formulas, "refusal": refusal}
    print(json.dumps(works[work](tool, text)))
