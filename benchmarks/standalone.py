"""The edition with no server, beside a page that only starts Pyodide, and beside the server.

Run from the checkout: `scripts/build-site OUT && uv run python -m benchmarks.standalone OUT`.
It prints Markdown tables, and exits with 1 if a ratio misses its target.
"""

import argparse
import shutil
import statistics
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.campaign import grow
from proeza import Referee
from proeza.catalog import games
from proeza.service.access import issue_link
from proeza.web.app import create_app
from proeza.web.settings import Settings
from tests.campaign.tables import acoes_table
from tests.standalone.distance.playing import narrate
from tests.standalone.hosting import CHROMIUM, hosted
from tests.web.conftest import serving

SHORT = 100
TAPS = 20
# A mid-range phone's 4G. Chromium cannot slow a worker's CPU, so that is not throttled.
PHONE_NETWORK = {"latency": 100, "downloadThroughput": 10e6 / 8, "uploadThroughput": 5e6 / 8}
PYODIDE_ALONE = """<!doctype html><body><script type="module">
  import { loadPyodide } from "./pyodide.mjs";
  await loadPyodide();
  document.body.id = "ready";
</script>"""
# Each takes its time inside the page, from the start of the navigation or from the tap.
HELPERS = """
window.until = (selector) => new Promise((resolve) => {
  const look = () => document.querySelector(selector) && (resolve(performance.now()), observer.disconnect());
  const observer = new MutationObserver(look);
  observer.observe(document, { subtree: true, childList: true, attributes: true });
  look();
});
window.firstRuling = () => until("#roll").then(() => (document.getElementById("roll").click(), until("#ruling .verdict")));
window.tapRoll = async () => {
  await until("#composer:not([aria-busy])");
  document.querySelector("[value='throw=roll']").click();
  await until("#composer:not([aria-busy]) #box-notation");
  document.getElementById("box-notation").value = "d20";
  document.getElementById("ok").click();
  await until("#composer:not([aria-busy]) #roll");
  await new Promise((resolve) => setTimeout(resolve, 120)); // or drawing the last tap would count
  const next = Number(document.getElementById("after").value) + 1;
  const start = performance.now();
  document.getElementById("roll").click();
  return (await until(`#call-${next}`)) - start;
};
"""  # noqa: E501


def new_page(browser):
    context = browser.new_context(locale="pt-BR", service_workers="block")
    context.add_init_script(HELPERS)
    context.set_default_timeout(300_000)
    return context.new_page()


def seconds_until(page, address, script):
    page.goto("about:blank")
    page.goto(address, wait_until="commit")
    return page.evaluate(script) / 1000


def first_visit(browser, address, script, network=None):
    page = new_page(browser)
    with closing(page.context):
        if network:
            session = page.context.new_cdp_session(page)
            session.send("Network.enable")
            session.send("Network.emulateNetworkConditions", network | {"offline": False})
        return seconds_until(page, address, script)


def narrating(browser, site, file, entries):
    """A browser whose device holds a campaign of this length, and that campaign's address."""
    page = narrate(
        new_page(browser), site, file, lambda referee: grow(acoes_table(referee), entries)
    )
    return page, page.url


def start_up(browser, root, devices, runs):
    """Median seconds. The cases take turns, so that noise falls on all."""
    alone, ready = f"{root}/pyodide/", "until('#ready')"
    throw = "#/?throw=acoes.test&nd=regular&ca=C&bonus=1"
    returning = new_page(browser)

    def reopened(page, address, script):
        seconds = seconds_until(page, address, script)
        page.goto("about:blank")
        return seconds

    cases = {
        "Pyodide alone": lambda: first_visit(browser, alone, ready),
        "First ruling": lambda: first_visit(browser, f"{root}/site/{throw}", "firstRuling()"),
        "Pyodide alone, again": lambda: reopened(returning, alone, ready),
    }
    for entries, device in devices.items():
        name = f"Open campaign of {entries:,} entries"
        cases[name] = lambda device=device: reopened(*device, "until('#cards')")
    times = {name: [] for name in cases}
    for _run in range(runs):
        for name, case in cases.items():
            times[name].append(case())
    medians = {name: statistics.median(own) for name, own in times.items()}
    medians["Pyodide alone, on 4G"] = first_visit(browser, alone, ready, PHONE_NETWORK)
    medians["First ruling, on 4G"] = first_visit(
        browser, f"{root}/site/{throw}", "firstRuling()", PHONE_NETWORK
    )
    return medians


def taps(browser, devices, folder):
    """Median milliseconds from a tap on Roll until its entry is on the page."""
    with Referee(folder / "server.db") as referee:
        token = issue_link(grow(acoes_table(referee), SHORT), "narrator")[1]
        with serving(create_app(Settings(games=games(), referee=referee))) as server:
            pages = {"Server": new_page(browser)}
            pages["Server"].goto(f"{server}/join#{token}")
            for entries, (page, address) in devices.items():
                page.goto(address)
                pages[f"No server, {entries:,} entries"] = page
            for page in pages.values():
                page.wait_for_selector(".connection.on", state="attached")
            times = {name: [] for name in pages}
            for _tap in range(TAPS):
                for name, page in pages.items():
                    times[name].append(page.evaluate("tapRoll()"))
                    page.wait_for_selector("#composer:not([aria-busy])", state="attached")
            pages["Server"].close()
    return {name: statistics.median(own) for name, own in times.items()}


def table(title, figures, targets):
    """Print each figure and its ratio to the yardstick above it. True if all are on target."""
    print(f"\n| | {title} | Ratio | Target |\n| --- | --- | --- | --- |")
    met = True
    for name, figure in figures.items():
        if name.startswith(("Pyodide", "Server")):
            yardstick = figure
        ratio, target = figure / yardstick, targets.get(name)
        print(f"| {name} | {figure:.2f} | {ratio:.2f} | {target or ''} |", flush=True)
        met &= not target or ratio <= target
    return met


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("built", type=Path, help="the folder that scripts/build-site filled")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--entries", type=int, default=10_000, help="of the long campaign")
    given = parser.parse_args()
    sys.path.insert(0, str(Path(__file__).parents[1] / "scripts"))
    from site_builder.sources import pyodide

    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        folder = Path(scratch)
        shutil.copytree(given.built / "site", folder / "site")
        (shutil.copytree(pyodide(), folder / "pyodide") / "index.html").write_text(PYODIDE_ALONE)
        browser = playwright.chromium.launch(**CHROMIUM)
        with hosted(folder) as port:
            root = f"http://localhost:{port}"
            devices = {
                entries: narrating(browser, f"{root}/site/", folder / f"{entries}.db", entries)
                for entries in (SHORT, given.entries)
            }
            targets = {"First ruling": 1, f"Open campaign of {SHORT} entries": 1.25}
            met = table("Seconds", start_up(browser, root, devices, given.runs), targets)
            tapped = taps(browser, devices, folder)
            met &= table("Milliseconds a tap", tapped, dict.fromkeys(list(tapped)[1:], 3))
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
