"""Play at a distance, beside Pyodide's start and a bare round trip through the same relay.

Run from the checkout: `scripts/build-site OUT && uv run python -m benchmarks.distance OUT`.
It prints a Markdown table, and exits with 1 if a figure misses its target.
"""

import argparse
import gzip
import shutil
import sys
import tempfile
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from benchmarks.standalone import PHONE_NETWORK, PYODIDE_ALONE, first_visit, new_page
from proeza.campaign.calls.throw import MakeThrow
from tests.standalone.distance.playing import fight, invite, link_for, narrate
from tests.standalone.distance.relays import Meddler, Relay
from tests.standalone.hosting import CHROMIUM, hosted
from tests.web.playing import choose

HEROES = ("Bruna", "Caio", "Dora", "Bruna 1", "Bruna 2")
TAPS, RUNS = 20, 5
ATTACK = {"notation": "Longsword", "character": "Bruna", "opponent": "Esqueleto 1"}
# The pages of one browser share a clock.
WATCH = """() => {
  const last = Math.max(...[...document.querySelectorAll("#cards > .ruled")].map((card) => card.dataset.place));
  const isNew = () => document.querySelector("#cards > .ruled").dataset.place > last;
  window.arrived = new Promise((resolve) => {
    const observer = new MutationObserver(() => isNew() && (resolve(Date.now()), observer.disconnect()));
    observer.observe(document.body, { subtree: true, childList: true });
  });
}"""  # noqa: E501
TAP = """async () => {
  const start = Date.now();
  document.querySelector(".composer [name=roll].option").click();
  await arrived;
  return start;
}"""


def five_heroes(entries, referee):
    campaign = fight(referee)
    campaign.do("copy", character="Bruna", count=2)
    for name in HEROES[3:]:
        campaign.do("save-roll", name="Longsword", character=name)
    while (left := entries - campaign.length()) > 0:
        campaign.run(*[MakeThrow("roll", ATTACK)] * min(max(left // 2, 1), 500))
    return campaign


class Table:
    """A narrator and five phones, and two more pages that only pass a message to and fro."""

    def __init__(self, stack, browser, site, file, entries, latency):
        def page():
            made = new_page(browser)
            stack.enter_context(closing(made.context))
            made.set_default_timeout(60_000)
            made.set_viewport_size({"width": 360, "height": 640})
            return made

        real = stack.enter_context(closing(Relay()))
        self.relay = stack.enter_context(closing(Meddler(real, latency=latency)))
        narrator = narrate(page(), site, file, partial(five_heroes, entries))
        invite(narrator, self.relay)
        self.links = [link_for(narrator, name) for name in HEROES]
        self.phones = [page() for _link in self.links]
        for phone, link in zip(self.phones, self.links, strict=True):
            phone.goto(link)
            phone.wait_for_selector("#composer")
        from site_builder.esbuild import bundled

        script = bundled(Path(__file__).with_name("bare_round_trip.js"))
        for own, other in ((1, 2), (2, 1)):
            self.bare = page()
            self.bare.add_script_tag(content=script)
            self.bare.evaluate(
                "(all) => distance.connect(...all)", [self.relay.url, own, other, own == 1]
            )
        narrator.wait_for_timeout(5000)

    def play(self):
        """Medians: a bare round trip and a tap in milliseconds, and the bytes that a tap sends."""
        trips, taps, sizes = [], [], []
        for turn in range(TAPS):
            player = self.phones[turn % len(self.phones)]
            choose(player, "Longsword")
            for phone in self.phones:
                phone.evaluate(WATCH)
            player.wait_for_timeout(200)
            trips.append(self.bare.evaluate("roundTrip()"))
            self.relay.sent.clear()
            start = player.evaluate(TAP)
            taps.append(max(phone.evaluate("arrived") for phone in self.phones) - start)
            player.wait_for_timeout(1200)  # for the bundles that follow
            sizes.append(sum(size for size, _event in self.relay.sent))
        return median(trips), median(taps), median(sizes)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("built", type=Path, help="the folder that scripts/build-site filled")
    parser.add_argument("--entries", type=int, default=10_000, help="of the long campaign")
    given = parser.parse_args()
    sys.path.insert(0, str(Path(__file__).parents[1] / "scripts"))
    from site_builder.sources import pyodide

    size = len(gzip.compress((given.built / "site" / "play.html").read_bytes()))
    rows = [("The players' page, compressed, in KB", size / 1000, 150, 1)]
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        folder, browser = Path(scratch), playwright.chromium.launch(**CHROMIUM)
        shutil.copytree(given.built / "site", folder / "site")
        (shutil.copytree(pyodide(), folder / "pyodide") / "index.html").write_text(PYODIDE_ALONE)
        with hosted(folder) as port:
            root, played = f"http://localhost:{port}", {}
            for name, entries, network in (
                ("loopback", 100, None),
                ("4G", 100, PHONE_NETWORK),
                ("long", given.entries, None),
            ):
                with ExitStack() as stack:
                    latency, file = (
                        network["latency"] / 2000 if network else 0,
                        folder / f"{name}.db",
                    )
                    table = Table(stack, browser, f"{root}/site/", file, entries, latency)
                    trip, tap, _sent = played[name] = table.play()
                    if name == "long":
                        break
                    visits = [
                        (
                            first_visit(browser, table.links[0], "until('#composer')", network),
                            first_visit(browser, f"{root}/pyodide/", "until('#ready')", network),
                        )
                        for _run in range(1 if network else RUNS)
                    ]
                    usable, started = (1000 * median(own) for own in zip(*visits, strict=True))
                    rows.append(
                        (f"Usable, against Pyodide's start, on {name}, in ms", usable, started, 0.2)
                    )
                    rows.append(
                        (
                            f"A tap on five phones, against a bare trip, on {name}, in ms",
                            tap,
                            trip,
                            5,
                        )
                    )
    sent = (played[name][2] / 1000 for name in ("long", "loopback"))
    # The size varies by a few percent with the dice on the cards.
    rows.append((f"A tap sends, at {given.entries:,} entries against 100, in KB", *sent, 1.05))
    print("| | Proeza | Against | Ratio | Target |\n| --- | --- | --- | --- | --- |")
    for name, own, against, target in rows:
        print(f"| {name} | {own:.1f} | {against:.1f} | {own / against:.2f} | {target} |")
    return int(any(own / against > target for _name, own, against, target in rows))


if __name__ == "__main__":
    sys.exit(main())
