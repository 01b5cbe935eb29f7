"""The page on which a player checks an export against the receipts in a post."""

import time
from collections.abc import Callable
from io import BytesIO

from litestar import get, post

from proeza.text import Catalogue, ProezaError
from proeza.web.forms import file_in, text_in
from proeza.web.limits.compute import compute_pool
from proeza.web.replies.pages import page
from proeza.web.settings import settings_of
from proeza.web.visitors import Request, Response

_ = Catalogue(__name__)

_MOST_BYTES = 32 * 1024 * 1024


@get("/verify")
async def show(request: Request) -> Response:
    return page(request, "verify.html", post="", check=None, failure=None)


@post(
    "/verify", status_code=200, request_max_body_size=_MOST_BYTES, opt={"most_bytes": _MOST_BYTES}
)
async def submit(request: Request) -> Response:
    # Imported on use, so that the edition with no server shows its first page sooner.
    from proeza.service.post_check import check_post

    form, games = await request.form(), settings_of(request).games
    export, pasted = await file_in(form), text_in(form, "post")
    if export is None:
        raise ProezaError("missing_term", _("Choose the file with the campaign's log."), "file")

    seconds = settings_of(request).limits.verify_seconds

    def work() -> Response:
        try:
            check, failure = check_post(BytesIO(export), pasted, games, _timer(seconds)), None
        except ProezaError as error:
            if error.code == "newer_format":  # which is no sign that the log is wrong
                raise ProezaError("invalid_file", error.message, "file") from None
            if error.code != "verification_failed":
                raise
            check, failure = None, error
        return page(request, "verify.html", post=pasted, check=check, failure=failure)

    return await compute_pool(request).run_long(work)


def _timer(seconds: float | None) -> Callable[[], None]:
    """A function that refuses once this thread has worked for so long."""
    end = None if seconds is None else time.thread_time() + seconds

    def tick() -> None:
        if end is not None and time.thread_time() > end:
            message = _(
                "This log is too long for this server to check. Verify it on your own device: in "
                "the Proeza that runs with no server, or with the command “proeza verify”."
            )
            raise ProezaError("too_costly", message, "file")

    return tick


ROUTES = (show, submit)
