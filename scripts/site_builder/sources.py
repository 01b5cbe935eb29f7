"""Fetches Pyodide and the libraries, by the versions and hashes in the two lock files."""

import hashlib
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Callable
from pathlib import Path

from bootstrap import ROOT, find_uv

HERE = Path(__file__).parent
_CACHE = ROOT / ".tools" / "site"

_BROWSER = "wasm32-pyemscripten_2026_0"
# For a library with no wheel for the browser, which works without its C part.
_BORROWED = "x86_64-manylinux_2_28"

#: What the pages import, by the pack that holds it. The first page needs only `pages`.
LIBRARIES = {
    "pages": {
        "anyio": _BROWSER,
        "charset-normalizer": _BROWSER,
        "idna": _BROWSER,
        "jinja2": _BROWSER,
        "litestar": _BROWSER,
        "markupsafe": _BORROWED,
        "msgspec": _BROWSER,
        "multidict": _BROWSER,
        "multipart": _BROWSER,
        "sniffio": _BROWSER,
        "typing-extensions": _BROWSER,
    },
    "campaigns": {
        "alembic": _BROWSER,
        "mako": _BROWSER,
        "python-calamine": _BROWSER,
        "segno": _BROWSER,
        "sqlalchemy": _BROWSER,
    },
    "help": {"markdown-it-py": _BROWSER, "mdurl": _BROWSER},
}


def program(name: str) -> str:
    if found := shutil.which(name):
        return found
    sys.exit(f"Building the site needs Node.js 18 or later, with npm. There is no {name} here.")


def pyodide() -> Path:
    """The folder of Pyodide's npm package."""
    return _node_modules(HERE) / "pyodide"


def script_libraries() -> Path:
    """The npm packages that the scripts for play at a distance import, and their bundler."""
    return _node_modules(ROOT)


def _node_modules(project: Path) -> Path:
    def fetch(folder: Path) -> None:
        for name in ("package.json", "package-lock.json"):
            shutil.copy(project / name, folder)
        flags = ["--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]
        subprocess.run([program("npm"), "ci", *flags], cwd=folder, check=True, stdout=sys.stderr)

    return cached((project / "package-lock.json").read_text(), fetch) / "node_modules"


def wheels() -> Path:
    """A folder with each pack's libraries unpacked in a folder of that name."""
    locked = tomllib.loads((ROOT / "uv.lock").read_text("utf-8"))["package"]
    lines = {
        package["name"]: f"{package['name']}=={package['version']} "
        + " ".join(f"--hash={wheel['hash']}" for wheel in package.get("wheels", ()))
        for package in locked
    }
    wanted: dict[tuple[str, str], str] = {}
    for pack, libraries in LIBRARIES.items():
        for name, platform in libraries.items():
            wanted[pack, platform] = f"{wanted.get((pack, platform), '')}{lines[name]}\n"

    def fetch(folder: Path) -> None:
        for (pack, platform), requirements in wanted.items():
            line = [find_uv(), "pip", "install", "--quiet", "--target", str(folder / pack)]
            line += ["--python", sys.executable, "--python-version", "3.14"]
            line += ["--python-platform", platform, "--only-binary", ":all:", "--no-deps"]
            line += ["--link-mode", "copy", "--require-hashes", "--requirements", "-"]
            subprocess.run(line, input=requirements, text=True, check=True)

    return cached(repr(wanted), fetch)


def cached(pins: str, fetch: Callable[[Path], None]) -> Path:
    """A folder that `fetch` has filled, now or in an earlier build with the same pins."""
    folder = _CACHE / hashlib.sha256(pins.encode()).hexdigest()[:16]
    if not folder.exists():
        _CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=_CACHE) as scratch:
            (partial := Path(scratch, "partial")).mkdir()
            fetch(partial)
            if not folder.exists():  # or another build has finished first
                partial.rename(folder)
    return folder
