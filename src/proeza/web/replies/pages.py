"""What a handler answers with: a page in the visitor's language, a file, or posts to copy."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import IO, TYPE_CHECKING, Any
from urllib.parse import quote, urlencode

import litestar
from litestar.response import Stream

from proeza.render.bbcode import bbcode
from proeza.render.markdown import markdown
from proeza.render.posts import DISCORD_LIMIT, FORUM_LIMIT, split
from proeza.reports.report import Report
from proeza.text import LANGUAGES, Catalogue, Language
from proeza.web import visitors
from proeza.web.forms import pairs_in
from proeza.web.limits.protection import CSRF_COOKIE, csrf_token
from proeza.web.settings import settings_of
from proeza.web.templating import render
from proeza.web.visitors import Request, Response

if TYPE_CHECKING:
    from proeza.service.campaign import Campaign

_ = Catalogue(__name__)

_CHUNK = 256 * 1024


def page(request: Request, template: str, /, status: int = 200, **values: Any) -> Response:
    """A page or a part of one. Its template also gets what `base.html` and the forms need."""
    language, token = visitors.language(request), csrf_token(request)
    query = [(key, value) for key, value in pairs_in(request.query_params) if key != "lang"]
    if status >= 400:
        query = []  # an error page repeats nothing of the address, which may hold a secret
    switches = {code: "?" + urlencode([*query, ("lang", code)]) for code in LANGUAGES}
    values["path"] = visitors.url_for(request, request.scope["path"])
    settings = settings_of(request)
    values["standalone"], values["distant"] = settings.standalone, settings.distant
    values["hosts"] = settings.referee is not None or settings.standalone
    is_owner = settings.standalone or visitors.OWNER_COOKIE in request.cookies
    values["may_create"] = values["hosts"] and (is_owner or settings.open_creation)
    body = render(request, template, csrf=token, switches=switches, **values)
    response: Response = litestar.Response(body, status_code=status, media_type="text/html")
    response.headers["content-language"] = language
    if token != request.cookies.get(CSRF_COOKIE):
        visitors.remember(request, response, CSRF_COOKIE, token)
    if visitors.switched_language(request):
        visitors.remember(request, response, visitors.LANGUAGE_COOKIE, language)
    return response


def attachment(chunks: Iterable[bytes], name: str, media_type: str) -> Response:
    """A file for the browser to save under `name`, which may be a user's text."""
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
    return Stream(iter(chunks), media_type=media_type, headers={"content-disposition": disposition})


def spooled_export(campaign: "Campaign") -> Iterator[bytes]:
    """The export, all written out first so that a slow download holds no transaction open."""
    file = SpooledTemporaryFile(_CHUNK)  # noqa: SIM115 - `_chunks` closes it
    for line in campaign.export():  # `writelines` would hold it all in memory
        file.write(line.encode())
    return _chunks(file)


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        yield from iter(partial(file.read, _CHUNK), b"")


def posts(reports: Sequence[Report], language: Language) -> dict[str, list[str]]:
    """The posts by the name of their format."""
    forumotion = (bbcode(report, language, flavour="forumotion") for report in reports)
    return {
        "BBCode": split((bbcode(report, language) for report in reports), FORUM_LIMIT),
        _("Forumotion").text(language): split(forumotion, FORUM_LIMIT),
        "Markdown": split((markdown(report, language) for report in reports), DISCORD_LIMIT),
    }
