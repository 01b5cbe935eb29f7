"""Whether a long log is as cheap to use as a short one, and streams in flat memory.

Run from the checkout: `uv run python -m benchmarks.campaign`. It prints Markdown tables.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from proeza import Referee
from proeza.campaign.calls.throw import MakeThrow
from tests import postgres
from tests.campaign.tables import acoes_table

SHORT, MIDDLE, LONG = 100, 10_000, 100_000
SAMPLES = 100
TERMS = {"character": "Ana", "attribute": "destreza", "using": "Explosivos", "nd": 14}
WORK = {
    "A throw": lambda campaign: campaign.throw("test", **TERMS),
    "The latest 50 entries": lambda campaign: campaign.log(),
    "One character's latest 50": lambda campaign: campaign.log(character="Ana"),
}


def grow(campaign, entries):
    """Play throws, every other one hidden, until the log has this many entries."""
    while (left := entries - campaign.overview().entries) > 0:
        batch = range(min(left, 1000))
        campaign.run(*(MakeThrow("test", TERMS | {"hidden": n % 2}) for n in batch))
    return campaign


def medians(work, campaigns):
    """Each campaign's median in milliseconds. They take turns, so that noise falls on both."""
    times = [[] for _ in campaigns]
    for _ in range(SAMPLES):
        for campaign, own in zip(campaigns, times, strict=True):
            start = time.perf_counter()
            work(campaign)
            own.append(time.perf_counter() - start)
    return [1000 * statistics.median(own) for own in times]


def command(*words, out=os.devnull):
    """The seconds and the peak resident megabytes of one whole `proeza` process."""
    # A child's peak counts its parent's at the fork, so the process reports its own.
    program = (
        "import re, sys; from pathlib import Path; from proeza.cli import main; status = main();"
        "print(re.search(r'VmHWM:\\s*(\\d+)', Path('/proc/self/status').read_text())[1],"
        "file=sys.stderr); sys.exit(status)"
    )
    start = time.perf_counter()
    with Path(out).open("wb") as file:
        line = [sys.executable, "-c", program, *map(str, words)]
        done = subprocess.run(line, stdout=file, stderr=subprocess.PIPE, check=True)
    return f"{time.perf_counter() - start:.1f} s, {int(done.stderr.split()[-1]) / 1024:.0f} MB"


def measure(name, short_db, long_db, export):
    """This database's rows of both tables."""
    with Referee(short_db) as small, Referee(long_db) as large:
        short, long = grow(acoes_table(small), SHORT), acoes_table(large)
        exporting, verifying = [], []
        for entries in (MIDDLE, LONG):
            grow(long, entries)
            exporting.append(command("campaign", "export", long.name, "--db", long_db, out=export))
            verifying.append(command("verify", export))
        costs = []
        for label, work in WORK.items():
            few, many = medians(work, (short, long))
            costs.append(f"| {label} | {name} | {few:.2f} ms | {many:.2f} ms | {many / few:.2f}× |")
    streams = [
        f"| `{label}` | {name} | {' | '.join(cells)} |"
        for label, cells in (("export", exporting), ("verify", verifying))
    ]
    return costs, streams


def main():
    with tempfile.TemporaryDirectory() as name, postgres.running(durable=True) as server:
        folder = Path(name)
        rows = [
            measure("SQLite", folder / "short.db", folder / "long.db", folder / "export"),
            measure("PostgreSQL", server.new_database(), server.new_database(), folder / "export"),
        ]
    print(f"| Work | Database | At {SHORT} entries | At {LONG:,} | Ratio |")
    print("| --- | --- | --- | --- | --- |", *(row for costs, _ in rows for row in costs), sep="\n")
    print(f"\n| Command | Database | At {MIDDLE:,} entries | At {LONG:,} |")
    print("| --- | --- | --- | --- |", *(row for _, streams in rows for row in streams), sep="\n")


if __name__ == "__main__":
    main()
