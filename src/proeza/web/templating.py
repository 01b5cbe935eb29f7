"""Jinja, set up to translate each `Message`, and the scripts, styles and fonts that pages name."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

import litestar
from jinja2 import Environment, PackageLoader, StrictUndefined, Undefined, nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.filters import do_xmlattr
from litestar import route
from litestar.exceptions import NotFoundException
from markupsafe import Markup

from proeza.render.chat import chat_message
from proeza.render.formats import formatted
from proeza.render.html import html
from proeza.reports.report import Report, line
from proeza.text import LANGUAGES, Catalogue, Language, Message, percent
from proeza.web import visitors
from proeza.web.visitors import Request, Response

_ = Catalogue(__name__)

_D6 = re.compile(r'(<span class="die die-d6(?: [a-z ]+)?")>([1-6])<')
FOLDER = Path(__file__).parent / "static"
# Not the system's table: Windows may map `.js` to `text/plain`, which no browser will run.
_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
    ".woff2": "font/woff2",
}
_WEEK = 7 * 24 * 60 * 60


def render(request: Request, template: str, /, **values: Any) -> str:
    """A template's text, in the visitor's language."""
    return _environment_of(request).get_template(template).render(values)


def _environment_of(request: Request) -> Environment:
    return template_environment(visitors.language(request), visitors.url_for(request, ""))


@cache
def template_environment(language: Language, base: str = "") -> Environment:
    """Templates write `base`, which is the server's sub-path, before each of its paths."""
    printed = partial(_printed, language=language)
    made = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=printed,
    )
    made.code_generator_class = _FinalizingGenerator

    def xmlattr(attributes: Mapping[str, object]) -> str:
        texts = {name: printed(value) for name, value in attributes.items() if value is not None}
        return do_xmlattr(nodes.EvalContext(made), texts)

    def join(items: Iterable[object], separator: str = "") -> Markup:
        return Markup.escape(separator).join(map(printed, items))

    made.globals.update(_=_, plural=_.plural, within=_.within)
    made.globals.update(language=language, languages=LANGUAGES)
    made.globals.update(base=base, static=lambda name: base + static_path(name))
    made.globals.update(percent=percent, Report=Report, line=line, mark=_mark, initials=_initials)
    made.globals.update(chat_message=chat_message)
    made.filters.update(xmlattr=xmlattr, join=join, html=partial(_html, language=language))
    made.filters["post"] = lambda report, *how: formatted(report, language, *how)
    return made


def _printed(value: Any, language: Language) -> Any:
    """What a page shows for a value. Anything that would show as a Python repr is an error."""
    if isinstance(value, Message):
        return value.text(language)
    if isinstance(value, str | int | Undefined):
        return value
    raise TypeError(f"a template printed a {type(value).__name__}")


class _FinalizingGenerator(CodeGenerator):
    """Jinja calls `finalize` on what `{{ }}` prints. This calls it on the operands of `~` too."""

    def visit_Concat(self, node: nodes.Concat, frame: Frame) -> None:  # noqa: N802 - Jinja's name
        finalize = nodes.EnvironmentAttribute("finalize")
        operands = [nodes.Call(finalize, [each], [], None, None) for each in node.nodes]
        super().visit_Concat(nodes.Concat(operands, environment=self.environment), frame)


def _mark(text: str) -> str:
    """A short name for any text, to end an id with."""
    return f"{crc32(text.encode(errors='replace')):x}"


def _initials(name: str) -> str:
    """A character's first letter or emoji, with the number that tells copies apart: `O2`."""
    number = re.search(r"(?<=\D)[0-9]{1,2}$", name)
    return (name[:1].upper() + (number[0] if number else ""))[-2:]


def _html(report: Report, language: Language) -> Markup:
    # A style sheet cannot read an element's text, and needs the face to draw its pips.
    return Markup(_D6.sub(r'\1 data-pips="\2">\2<', str(html(report, language))))


class _File(NamedTuple):
    content: bytes
    media_type: str
    version: str


@cache
def _files() -> dict[str, _File]:
    found = {}
    for path in FOLDER.rglob("*"):
        if media_type := _TYPES.get(path.suffix):
            content = path.read_bytes()
            version = hashlib.sha256(content).hexdigest()[:10]
            found[path.relative_to(FOLDER).as_posix()] = _File(content, media_type, version)
    return found


def static_path(name: str) -> str:
    """A static file's path, which changes with its content."""
    return f"/static/{name}?v={_files()[name].version}"


@route("/static/{name:path}", http_method=["GET", "HEAD"])
async def static_file(request: Request) -> Response:
    if (file := _files().get(request.path_params["name"].lstrip("/"))) is None:
        raise NotFoundException
    headers = {"cache-control": f"max-age={_WEEK}"}
    return litestar.Response(file.content, media_type=file.media_type, headers=headers)
