"""The licences of all that the result holds, as one text."""

from pathlib import Path

from bootstrap import ROOT

from site_builder.sources import HERE, script_libraries

#: The npm packages that the scripts for play at a distance hold.
_BUNDLED = (
    "nostr-tools",
    "@noble/ciphers",
    "@noble/curves",
    "@noble/hashes",
    "@scure/base",
    "dompurify",
)


def text(wheels: Path) -> str:
    parts = {
        "Proeza": [ROOT / "LICENSE"],
        "Pyodide and what it holds": [HERE / "pyodide-LICENSES.txt"],
    }
    for file in sorted((ROOT / "src/proeza/web/static/vendor").glob("*-LICENSE.txt")):
        parts[file.name.removesuffix("-LICENSE.txt")] = [file]
    libraries = script_libraries()
    for name in _BUNDLED:
        parts[name] = [file for file in sorted((libraries / name).iterdir()) if _is_licence(file)]
    for wheel in sorted(wheels.glob("*/*.dist-info")):
        found = [file for file in sorted(wheel.rglob("*")) if _is_licence(file)]
        if not found:
            raise SystemExit(f"{wheel.stem} has no licence file to ship.")
        parts[wheel.stem] = found
    return "\n\n".join(
        "\n\n".join([f"======== {name} ========", *(file.read_text("utf-8") for file in files)])
        for name, files in parts.items()
    )


def _is_licence(file: Path) -> bool:
    return file.is_file() and file.name.upper().startswith(("LICEN", "COPYING", "NOTICE"))
