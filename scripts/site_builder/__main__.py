import argparse
import tempfile
from pathlib import Path

from bootstrap import ROOT

from proeza.service.distance.invitations import read_relays, read_site
from proeza.text import ProezaError
from site_builder import licences, outputs, packs, sources


def build(out: Path, invitations: dict[str, object]) -> None:
    pyodide, wheels = sources.pyodide(), sources.wheels()
    with tempfile.TemporaryDirectory() as scratch:
        made = packs.make(pyodide, wheels, Path(scratch))
    notices = licences.text(wheels)
    outputs.write_site(out / "site", made, notices, invitations)
    outputs.write_single_file(out / "proeza.html", made, notices, invitations)
    site = sum(file.stat().st_size for file in (out / "site").iterdir())
    print(f"{out / 'site'}: {site / 1e6:.1f} MB")
    print(f"{out / 'proeza.html'}: {(out / 'proeza.html').stat().st_size / 1e6:.1f} MB")


parser = argparse.ArgumentParser(
    "scripts/build-site", description="Build the edition with no server."
)
parser.add_argument("out", type=Path, help="gets site/ for a static host, and proeza.html")
parser.add_argument("--address", help="where site/ will be, for the invitations of proeza.html")
parser.add_argument(
    "--relays",
    type=Path,
    default=ROOT / "src" / "proeza" / "standalone" / "relays.txt",
    metavar="FILE",
    help="the relays that a new table starts with, one to a line",
)
given = parser.parse_args()
try:
    lines = given.relays.read_text("utf-8-sig").splitlines()
    relays = read_relays(" ".join(line.partition("#")[0] for line in lines))
    address = read_site(given.address) if given.address else ""
except (OSError, UnicodeError, ProezaError) as error:
    parser.error(str(error))
build(given.out, {"address": address, "relays": relays})
