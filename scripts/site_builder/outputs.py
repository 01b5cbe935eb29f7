"""Writes the site and the single file, from the same packs and the same host page."""

import base64
import hashlib
import json
import mimetypes
import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from bootstrap import ROOT
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from proeza.standalone.host_page import without_scripts, words
from site_builder.esbuild import bundled, minified
from site_builder.packs import Files

_STANDALONE = ROOT / "src" / "proeza" / "standalone"
_PAGES_STATIC = ROOT / "src" / "proeza" / "web" / "static"
_HOST_SCRIPTS = ("client.js", "display.js", "navigation.js", "start.js")
_WORKER_SCRIPTS = ("packs.js", "store.js", "worker.js")
#: What a player's pages use, in their order. Its own script takes the place of `live.js`.
_PLAYERS_ASSETS = (
    *("base.css", "forms.css", "reports.css", "campaign.css", "composer.css", "table.css"),
    *("vendor/idiomorph-0.8.0.min.js", "proof.js", "requests.js", "parts.js", "typing.js"),
    *("forms.js", "controls.js", "favicon.svg"),
    *("modules/share.js", "modules/composer.js", "modules/cards.js", "modules/roster.js"),
)
_ICON_SIZES = (192, 512)


def write_site(folder: Path, packs: Files, licences: str, invitations: dict) -> None:
    names = {name: f"{name}-{_digest(content).hex()[:16]}.pack" for name, content in packs.items()}
    files = {names[name]: content for name, content in packs.items()}
    for size in _ICON_SIZES:
        files[f"icon-{size}.png"] = (_STANDALONE / "static" / f"icon-{size}.png").read_bytes()
    files["manifest.webmanifest"] = json.dumps(_manifest()).encode()
    listed = {name: {"file": names[name], "bytes": len(content)} for name, content in packs.items()}
    index = _host_page({"packs": listed, **invitations}, {})
    hashes = {name: f"sha256-{_base64(_digest(content))}" for name, content in files.items()}
    service_worker = f"const FILES = {json.dumps(hashes | {'./': ''})};\n"
    service_worker += _source("service-worker.js")
    version = _digest((index + service_worker).encode()).hex()[:16]
    files["index.html"] = f"{index}\n<!-- version {version} -->\n".encode()
    files["service-worker.js"] = f'const VERSION = "{version}";\n{service_worker}'.encode()
    files["play.html"] = _players_page().encode()
    files["LICENSES.txt"] = licences.encode()
    _empty(folder)
    for name, content in files.items():
        (folder / name).write_bytes(content)


def write_single_file(file: Path, packs: Files, licences: str, invitations: dict) -> None:
    embedded = {name: _base64(content) for name, content in packs.items()}
    file.write_bytes(_host_page({"embedded": True, **invitations}, embedded, licences).encode())


def _empty(folder: Path) -> None:
    if folder.exists():
        if any(folder.iterdir()) and not (folder / "service-worker.js").exists():
            raise SystemExit(f"{folder} holds something other than an earlier build.")
        shutil.rmtree(folder)
    folder.mkdir(parents=True)


def _manifest() -> dict[str, object]:
    icons = [
        {"src": f"icon-{size}.png", "sizes": f"{size}x{size}", "purpose": "any maskable"}
        for size in _ICON_SIZES
    ]
    return {
        "name": "Proeza",
        "start_url": "./#/campaigns",
        "scope": "./",
        "display": "standalone",
        "background_color": "#f6f1e7",
        "theme_color": "#5b32b4",
        "icons": icons,
    }


def _host_page(build: dict, embedded: dict[str, str], licences: str = "") -> str:
    names = (file.relative_to(_PAGES_STATIC).as_posix() for file in _PAGES_STATIC.rglob("*.*"))
    assets = _assets(sorted(names)) | {"worker": '"use strict";' + _source(*_WORKER_SCRIPTS)}
    script = bundled(_STANDALONE / "static" / "distance" / "hosting.js") + _source(*_HOST_SCRIPTS)
    return _page(build, script, assets, embedded, licences)


def _players_page() -> str:
    proof = ("vendor/js-sha256-1.1.0.min.js", "proof.js")
    script = bundled(_STANDALONE / "static" / "distance" / "playing.js")
    script += ";".join(_assets(proof)["texts"].values())
    script += _source("display.js", "navigation.js", "play.js")
    return _page({"forPlayers": True}, script, _assets(_PLAYERS_ASSETS), {}, "")


def _page(build: dict, script: str, assets: dict, embedded: dict[str, str], licences: str) -> str:
    first_script, style = _source("first-screen.js"), _source("host.css")
    allowed = [f"'sha256-{_base64(_digest(text.encode()))}'" for text in (first_script, script)]
    # Pyodide and the pages' scripts are evaluated. Only the site itself and relays can be reached.
    policy = (
        f"default-src 'none'; script-src {' '.join(allowed)} 'unsafe-eval'; "
        f"style-src 'sha256-{_base64(_digest(style.encode()))}'; img-src 'self' data:; "
        "font-src data:; worker-src 'self' blob:; manifest-src 'self'; form-action 'none'; "
        "connect-src 'self' wss: ws://localhost:* ws://127.0.0.1:*"
    )
    templates = Environment(
        loader=FileSystemLoader(_STANDALONE / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"ensure_ascii": False}  # and in their own order
    build = {"forPlayers": False} | build
    return templates.get_template("index.html").render(
        build=build | words(for_players=build["forPlayers"]),
        assets=assets,
        icon=assets["images"]["favicon.svg"],
        embedded=embedded,
        first_script=first_script,
        no_scripts=without_scripts(is_file=bool(embedded)),
        script=script,
        style=style,
        policy=policy,
        licences=licences,
    )


def _assets(names: Iterable[str]) -> dict:
    """These of the pages' static files, in the order given."""
    texts, images = {}, {}
    for name in names:
        file = _PAGES_STATIC / name
        if file.suffix in (".css", ".js"):
            texts[name] = minified(_with_inline_urls(file), file.suffix[1:])
        elif _media_type(file).startswith("image/"):
            images[name] = _data_url(file)
    return {"texts": texts, "images": images}


def _with_inline_urls(file: Path) -> str:
    def inline(match: re.Match[str]) -> str:
        return f'url("{_data_url(file.parent / match[1])}")'

    text = file.read_text("utf-8")
    return re.sub(r'url\("([^":?#]+)[^":]*"\)', inline, text) if file.suffix == ".css" else text


def _data_url(file: Path) -> str:
    return f"data:{_media_type(file)};base64,{_base64(file.read_bytes())}"


def _media_type(file: Path) -> str:
    return mimetypes.MimeTypes().guess_type(file)[0] or "application/octet-stream"


def _source(*names: str) -> str:
    return "\n".join((_STANDALONE / "static" / name).read_text("utf-8") for name in names)


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()
