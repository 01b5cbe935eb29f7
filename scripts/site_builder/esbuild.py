"""Bundles and minifies scripts and styles."""

import os
import subprocess
from functools import cache
from pathlib import Path

from site_builder.sources import program, script_libraries


@cache
def bundled(module: Path) -> str:
    """A plain script that holds the module and its imports, with its exports as `distance`."""
    return _run(module, "--bundle", "--global-name=distance")


@cache
def minified(text: str, language: str) -> str:
    """Top-level names stay, since a page's scripts share them."""
    return _run(f"--loader={language}", text=text)


def _run(*arguments: str | Path, text: str = "") -> str:
    libraries = script_libraries()
    line = [program("node"), libraries / "esbuild" / "bin" / "esbuild", *arguments]
    line += ["--minify", "--charset=utf8", "--legal-comments=none", "--log-level=error"]
    line += ["--target=chrome112,firefox121,safari16.4"]
    environment = os.environ | {"NODE_PATH": str(libraries)}
    return subprocess.check_output(line, input=text, encoding="utf-8", env=environment)
