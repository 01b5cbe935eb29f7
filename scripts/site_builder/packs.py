"""Chooses the files that the worker needs, has Pyodide compile them, and packs them."""

import io
import json
import shutil
import subprocess
import zipfile
from fnmatch import fnmatch
from pathlib import Path

import deflate
from bootstrap import ROOT

from proeza.text import LANGUAGES
from site_builder.sources import HERE, LIBRARIES, cached, program

# Patterns for what no page imports. `prepare.py` fails the build if one takes too much.
_UNUSED = """
    *.pyi *.pyx *.pxd *.c *.h *py.typed *-linux-gnu.so bin/* .lock
    *.dist-info/[!M]* *.po
    alembic/templates/* alembic/testing/* mako/testing/* mako/ext/* anyio/_backends/*_trio*
    idna/uts46data.py
    litestar/channels/* litestar/cli/* litestar/contrib/* litestar/repository/* litestar/testing/*
    sqlalchemy/orm/* sqlalchemy/testing/* sqlalchemy/ext/[!_c]* share/*
    sqlalchemy/dialects/mssql/* sqlalchemy/dialects/mysql/* sqlalchemy/dialects/oracle/*
    _pyrepl/* bdb.py unittest/* multiprocessing/* xmlrpc/* pydoc.py doctest.py
    imaplib.py smtplib.py poplib.py ftplib.py mailbox.py optparse.py pickletools.py _pyio.py
    wsgiref/[!h_]* asyncio/windows_* concurrent/interpreters/* concurrent/futures/[ip][nr]*
    ctypes/macholib/* ctypes/_aix.py email/mime/* logging/config.py segno/cli.py markdown_it/cli/*
    sqlalchemy/connectors/*odbc.py sqlalchemy/dialects/*.txt
    _pydatetime.py http/server.py xml/dom/* xml/sax/expatreader.py trace.py pstats.py wave.py
""".split()  # noqa: SIM905 - far shorter than a list
# Litestar imports these for its debugger and its OpenAPI pages, which are both off.
_EMPTIED = ("stdlib/pdb", "pages/yaml")
_SERVER_ONLY = tuple(
    f"proeza/{name}"
    for name in (
        *("__main__.py", "cli/", "discord/", "storage/postgres.py", "web/api/", "web/server.py"),
        *("standalone/static/", "standalone/templates/"),
    )
)

Files = dict[str, bytes]


def make(pyodide: Path, wheels: Path, scratch: Path) -> Files:
    """Each pack's gzipped content, by its name."""
    build, stdlib = scratch / "build", scratch / "stdlib.zip"
    shutil.copytree(_compiled_libraries(pyodide, wheels), build)
    own = build / "pages" / "proeza"
    shutil.copytree(ROOT / "src" / "proeza", own, ignore=shutil.ignore_patterns("__pycache__"))
    guides = Path("proeza", "web", "help")
    (build / "help" / guides).mkdir(parents=True)
    for language in LANGUAGES:
        (build / "pages" / guides / language).rename(build / "help" / guides / language)
    for folder in build.iterdir():
        _prune(folder)
    # The host page has what is in these. Python needs only their names.
    for file in (own / "web" / "static").rglob("*.*"):
        file.write_bytes(b"")
    for name in _EMPTIED:
        (build / f"{name}.pyc").unlink(missing_ok=True)
        (build / f"{name}.py").touch()
    stdlib.write_bytes(_zipped(_files(build / "stdlib")))
    _run_in(pyodide, stdlib, build, "bytecode.py", "prepare.py")

    lock = json.loads((pyodide / "pyodide-lock.json").read_bytes()) | {"packages": {}}
    python = {name: (pyodide / name).read_bytes() for name in ("pyodide.js", "pyodide.asm.mjs")}
    python["pyodide-lock.json"] = json.dumps(lock).encode()
    python["python_stdlib.zip"] = stdlib.read_bytes()
    contents = {
        "wasm": (pyodide / "pyodide.asm.wasm").read_bytes(),
        "python": _joined(python),
        **{name: _joined(_files(build / name)) for name in LIBRARIES},
    }
    # libdeflate packs about 4% tighter than zlib.
    return {name: bytes(deflate.gzip_compress(content, 12)) for name, content in contents.items()}


def _compiled_libraries(pyodide: Path, wheels: Path) -> Path:
    """Everything but Proeza, which takes a minute and so is kept between builds."""

    def compile_into(folder: Path) -> None:
        with zipfile.ZipFile(pyodide / "python_stdlib.zip") as library:
            library.extractall(folder / "stdlib")
        shutil.copytree(wheels, folder, dirs_exist_ok=True)
        _run_in(pyodide, pyodide / "python_stdlib.zip", folder, "bytecode.py")

    recipe = [(HERE / "in_pyodide" / name).read_text() for name in ("bytecode.py", "run.cjs")]
    return cached(repr([pyodide, wheels, recipe]), compile_into)


def _run_in(pyodide: Path, stdlib: Path, build: Path, *scripts: str) -> None:
    line = [program("node"), HERE / "in_pyodide" / "run.cjs", pyodide, stdlib, build, *scripts]
    if subprocess.call(line):
        raise SystemExit("Pyodide could not prepare the packs.")


def _prune(folder: Path) -> None:
    for file in list(folder.rglob("*")):
        name = file.relative_to(folder).as_posix()
        if file.is_file() and (name.startswith(_SERVER_ONLY) or _is_unused(name)):
            file.unlink()


def _is_unused(name: str) -> bool:
    return any(fnmatch(name.replace(".pyc", ".py"), pattern) for pattern in _UNUSED)


def _files(folder: Path) -> Files:
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def _joined(files: Files) -> bytes:
    """The format that `static/packs.js` reads."""
    listed = json.dumps([[name, len(content)] for name, content in files.items()])
    return b"".join([listed.encode(), b"\n", *files.values()])


def _zipped(files: Files) -> bytes:
    """Not compressed, since the pack is, and the browser inflates faster than Python there."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return buffer.getvalue()
