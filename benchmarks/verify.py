"""What verifying a log costs, beside only parsing and hashing it.

Run from the checkout: `uv run python -m benchmarks.verify`. It prints a Markdown table, and exits
with 1 if a goal is missed.
"""

import hashlib
import json
import random
import sys
import tempfile
import time
from pathlib import Path

import proeza
from proeza.campaign.calls.throw import MakeThrow
from tests.campaign.tables import JOAO, acoes_table, aedos_table

GOAL = 8
RUNS = 3


def acoes_test(rng):
    return "test", {
        "character": rng.choice(["Alfredo", "Ana", JOAO]),
        "attribute": rng.choice(["força", "destreza", "agilidade"]),
        "nd": rng.randint(5, 16),
        "bonus": rng.randint(0, 3),
    }


def aedos_check(rng):
    return "check", {
        "character": rng.choice(["Iria", "Nuño", "Guardián"]),
        "attribute": rng.choice(["fuerza", "destreza", "percepción"]),
        "difficulty": rng.randint(7, 20),
        "modifier": rng.randint(-2, 2),
    }


LOGS = (
    ("Ações e Testes", acoes_table, acoes_test, 10_000),
    ("Ações e Testes", acoes_table, acoes_test, 100_000),
    ("AEDOS", aedos_table, aedos_check, 10_000),
)


def write_log(table, throw, entries, file):
    """Throws on varied terms, each with its own action, and every other one hidden."""
    rng = random.Random(0)
    with proeza.Referee(file.with_suffix(".db")) as referee:
        campaign = table(referee)
        while (left := entries - campaign.overview().entries) > 0:
            drawn = ((n, *throw(rng)) for n in range(min(left, 1000)))
            own = (
                (name, terms | {"action": f"Ação {n}", "hidden": n % 2}) for n, name, terms in drawn
            )
            campaign.run(*(MakeThrow(*each) for each in own))
        with file.open("w") as out:
            out.writelines(campaign.export())


def parse_and_hash(file):
    for line in map(json.loads, file):
        entry = json.dumps(line["entry"], sort_keys=True, separators=(",", ":"))
        hashlib.sha256(entry.encode()).hexdigest()


def seconds(work, path):
    with path.open("rb") as file:
        start = time.process_time()
        work(file)
        return time.process_time() - start


def main():
    print("| Log | Entries | Parsing and hashing | `verify` | Ratio |")
    print("| --- | --- | --- | --- | --- |")
    ratios = []
    for name, table, throw, entries in LOGS:
        with tempfile.TemporaryDirectory() as folder:
            write_log(table, throw, entries, path := Path(folder) / "log.jsonl")
            runs = [
                (seconds(parse_and_hash, path), seconds(proeza.verify, path)) for _ in range(RUNS)
            ]
        bare, whole = map(min, zip(*runs, strict=True))
        ratios.append(whole / bare)
        print(f"| {name} | {entries:,} | {bare:.2f} s | {whole:.2f} s | {ratios[-1]:.1f}× |")
    return max(ratios) > GOAL


if __name__ == "__main__":
    sys.exit(main())
