"""Templates to responses, in the visitor's language."""

from typing import Any
from urllib.parse import urlencode

import litestar

from proeza.text import LANGUAGES
from proeza.web import visitors
from proeza.web.forms import pairs_in
from proeza.web.limits.protection import CSRF_COOKIE, csrf_token
from proeza.web.settings import settings_of
from proeza.web.templating import render
from proeza.web.visitors import Request, Response


def page(request: Request, template: str, /, status: int = 200, **values: Any) -> Response:
    """A page or a part of one. Its template also gets `path`, `hosts`, `csrf` and `switches`."""
    language, token = visitors.language(request), csrf_token(request)
    query = [(key, value) for key, value in pairs_in(request.query_params) if key != "lang"]
    if status >= 400:
        query = []  # an error page repeats nothing of the address, which may hold a secret
    switches = {code: "?" + urlencode([*query, ("lang", code)]) for code in LANGUAGES}
    values["path"] = visitors.url_for(request, request.scope["path"])
    settings = settings_of(request)
    values["standalone"] = settings.standalone
    values["hosts"] = settings.referee is not None or settings.standalone
    body = render(request, template, csrf=token, switches=switches, **values)
    response: Response = litestar.Response(body, status_code=status, media_type="text/html")
    response.headers["content-language"] = language
    if token != request.cookies.get(CSRF_COOKIE):
        visitors.remember(request, response, CSRF_COOKIE, token)
    if visitors.switched_language(request):
        visitors.remember(request, response, visitors.LANGUAGE_COOKIE, language)
    return response
