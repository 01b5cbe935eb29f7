"""A request's language and kind, and the addresses and cookies that go back to its sender."""

import re
from typing import Any, TypeAlias

import litestar
from litestar.response import Redirect

from proeza.text import Language, Message, language_of
from proeza.web.settings import settings_of

Request: TypeAlias = litestar.Request[Any, Any, Any]
Response: TypeAlias = litestar.Response[Any]

LANGUAGE_COOKIE = "proeza_lang"
OWNER_COOKIE = "proeza_owner"
#: A page's script sends the first. The second gives it the address that the page should now have.
FRAGMENT_HEADER, ADDRESS_HEADER = "proeza-fragment", "proeza-address"
_YEAR = 365 * 24 * 60 * 60
_QUALITY = re.compile(r";\s*q=([01](?:\.[0-9]*)?)")


def is_api(request: Request) -> bool:
    """Whether a program is asking, which gets JSON and whose cookies are never read."""
    path = request.scope["path"]
    return path.startswith("/api/") or path in ("/api", "/openapi.json", "/healthz")


def wants_fragment(request: Request) -> bool:
    """Whether a page's script is asking, which wants a part of a page and no redirect."""
    return FRAGMENT_HEADER in request.headers


def switched_language(request: Request) -> Language | None:
    return language_of(request.query_params.get("lang", ""))


def language(request: Request) -> Language:
    """The language of `?lang=`, else the remembered one, else the browser's, else English."""
    remembered = "" if is_api(request) else request.cookies.get(LANGUAGE_COOKIE, "")
    wishes = request.headers.get("accept-language", "").split(",")[:30]
    ranked = sorted(filter(_quality, wishes), key=_quality, reverse=True)
    known = (language_of(tag.partition(";")[0]) for tag in (remembered, *ranked))
    return switched_language(request) or next((code for code in known if code), "en")


def _quality(wish: str) -> float:
    match = _QUALITY.search(wish)
    return float(match[1]) if match else 1


def url_for(request: Request, path: str) -> str:
    """One of the application's paths as a browser must ask for it, under any sub-path."""
    return settings_of(request).base_path + path


def redirect(request: Request, path: str) -> Response:
    return Redirect(url_for(request, path), status_code=303)


def leave_for(request: Request, path: str, notice: Message | None = None) -> Response:
    """The reply to a form that leads to another page."""
    if wants_fragment(request):
        said = {"notices": [notice.text(language(request))]} if notice else {}
        return litestar.Response({"go": url_for(request, path), **said})
    return redirect(request, path)


def forget(request: Request, response: Response, name: str) -> None:
    """Delete a cookie that `remember` set for the whole site."""
    response.delete_cookie(name, path=url_for(request, "") or "/")


def remember(request: Request, response: Response, name: str, value: str, path: str = "") -> None:
    """Set a cookie that scripts cannot read. It is Secure unless that would lose it."""
    public = settings_of(request).public_url or ""
    by_proxy = f"{public}/".startswith(f"https://{request.headers.get('host')}/")
    secure = by_proxy or request.scope.get("scheme") == "https"
    path = url_for(request, path) or "/"
    response.set_cookie(
        name, value, path=path, max_age=_YEAR, httponly=True, samesite="lax", secure=secure
    )
