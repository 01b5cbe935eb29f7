"""Show that reading and matching a pasted thread take linear time, as a Markdown table.

    python benchmarks/threads.py

Each figure is the least CPU time of three. A ratio of 1 is linear: the time for each character at
5 MB, over that at an eighth of the size.
"""

import tempfile
import time
from pathlib import Path

from proeza import Referee
from proeza.campaign.forum.matches import MatchChoices
from proeza.readers.threads import read_thread
from proeza.service.forum import match_rolls

LARGE = 5 * 2**20
SMALL = LARGE // 8
ROLL = "O membro 'Ana' realizou a seguinte ação: Lançar dados\n\n'D10' : 7\n"
STORY = "Ana\nMensagens : 152\n" + "Ela avança pelo corredor, com a lanterna apagada. " * 20 + "\n"


def shapes(receipt):
    return {
        "A thread: stories, receipts and rolls": f"{STORY}Recibo {receipt}\n{STORY}{ROLL}",
        "Nothing but rolls": ROLL,
        "Nothing but receipts": f"Recibo {receipt}\n",
        "Quotations that never close": f"[quote]{ROLL}",
        "Dice posts cut short, on one line": "O membro 'Ana' realizou a seguinte ação: '",
        "Quotation marks and dashes": "'-",
    }


def seconds(campaign, text):
    times = []
    for _run in range(3):
        start = time.process_time()
        match_rolls(campaign, read_thread(text), MatchChoices())
        times.append(time.process_time() - start)
    return min(times)


def main():
    with tempfile.TemporaryDirectory() as folder, Referee(Path(folder) / "bench.db") as referee:
        campaign = referee.create("Bench", "acoes")
        campaign.do("add", name="Ana")
        (call,) = campaign.throw("test", character="Ana", nd=10, ca=3, call=True).entries
        print("| Paste | 0.625 MB | 5 MB | Ratio |\n| --- | --- | --- | --- |")
        for name, unit in shapes(call.receipt).items():
            small, large = (seconds(campaign, unit * (n // len(unit))) for n in (SMALL, LARGE))
            ratio = large / LARGE / (small / SMALL)
            print(f"| {name} | {small * 1000:.0f} ms | {large * 1000:.0f} ms | {ratio:.2f} |")


if __name__ == "__main__":
    main()
