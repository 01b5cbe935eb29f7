"""Failures as a friendly page, as the API's error object, or caught to show on the same page."""

import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import TracebackType
from typing import Self

import litestar
from litestar.exceptions import HTTPException

from proeza.text import Catalogue, ErrorCode, Message, ProezaError
from proeza.web.replies.pages import page
from proeza.web.visitors import Request, Response, is_api, language, wants_fragment

_ = Catalogue(__name__)

_log = logging.getLogger("proeza.web")
_STATUSES: dict[ErrorCode, int] = {
    "unauthorized": 401,
    "forbidden": 403,
    "not_found": 404,
    "already_exists": 409,
    "already_answered": 409,
    "wrong_state": 409,
    "key_reused": 409,
    "too_large": 413,
    "rate_limited": 429,
    "storage_failure": 503,
}
# The framework's own words are in English, and may quote the request.
_FRAMEWORK: dict[int, tuple[ErrorCode, Message]] = {
    404: ("not_found", _("There is nothing at this address. Check that the link is complete.")),
    405: ("usage", _("This address does not take that kind of request.")),
    413: ("too_large", _("That is too large.")),
}
_UNREADABLE: tuple[ErrorCode, Message] = ("usage", _("The request could not be read."))
_FAULT = _("Something went wrong on the server. Try again in a moment.")


def status_of(error: ProezaError) -> int:
    return _STATUSES.get(error.code, 500 if error.is_fault else 400)


def failure(request: Request, cause: Exception) -> Response:
    """The response to any exception, so that a handler need only raise `ProezaError`."""
    headers: dict[str, str] = {}
    if isinstance(cause, ProezaError) and not cause.is_fault:
        error, status = cause, status_of(cause)
    elif isinstance(cause, HTTPException) and cause.status_code < 500:
        status = cause.status_code
        error = ProezaError(*_FRAMEWORK.get(status, _UNREADABLE))
        headers.update(cause.headers or {})
    elif isinstance(cause, ProezaError) and cause.code == "storage_failure":
        _log.error("%s", cause)
        # The driver's own words may name the database's host and user.
        error = ProezaError(cause.code, _FAULT) if cause.field == "db" else cause
        status = status_of(error)
    else:
        # An exception's text and the address may both hold a secret; lines of code cannot.
        lines = "".join(traceback.format_tb(cause.__traceback__))
        _log.error("%s in a request\n%s", type(cause).__name__, lines)
        code = cause.code if isinstance(cause, ProezaError) else "service_failure"
        error = ProezaError(code, _FAULT)
        status = status_of(error)
    if status == 429:
        headers["retry-after"] = "60"
    if is_api(request):
        if status == 401:
            headers["www-authenticate"] = "Bearer"
        return litestar.Response(error.data(language(request)), status_code=status, headers=headers)
    template = "alert.html" if wants_fragment(request) else "error.html"
    response = page(request, template, status, error=error, number=status)
    response.headers.update(headers)
    return response


class CaughtRefusal:
    """`with CaughtRefusal() as caught:` keeps a refusal in `caught.error`. Faults pass through."""

    error: ProezaError | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, _kind: object, error: BaseException | None, _traceback: TracebackType | None
    ) -> bool:
        if isinstance(error, ProezaError) and not error.is_fault:
            self.error = error
        return self.error is not None

    @property
    def status(self) -> int:
        """The HTTP status of the page that shows it."""
        return status_of(self.error) if self.error else 200


@contextmanager
def named_by_address() -> Iterator[None]:
    """A name that is refused in this block came in the address, so there is no such page."""
    try:
        yield
    except ProezaError as error:
        if error.code != "unknown_name":
            raise
        raise ProezaError("not_found", error.message) from None
