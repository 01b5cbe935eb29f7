"""`/healthz`: whether this process can serve, which includes reaching its database."""

import asyncio
import time

from litestar import get
from msgspec import Struct

from proeza.text import Catalogue, ProezaError
from proeza.web.api.openapi import operation
from proeza.web.hosting import in_thread, per_app
from proeza.web.settings import settings_of
from proeza.web.visitors import Request

_ = Catalogue(__name__)

# In seconds. Anyone may ask at any rate, so one check serves all who ask while it is fresh.
FRESH = 1.0
PATIENCE = 3.0


class Health(Struct):
    status: str = "ok"


_DESCRIBED = operation(
    "health", "Whether it is up and its database works. If not, 503.", reply=Health
)


class _Latest:
    check: asyncio.Future[ProezaError | None] | None = None
    begun = 0.0


@get("/healthz", opt={"openapi": _DESCRIBED})
async def health(request: Request) -> Health:
    if referee := settings_of(request).referee:
        latest, now = per_app(request.app, _Latest), time.monotonic()
        if latest.check is None or (latest.check.done() and now - latest.begun >= FRESH):
            latest.check = asyncio.ensure_future(in_thread(referee.backend.database.trouble))
            latest.begun = now
        await asyncio.wait([latest.check], timeout=PATIENCE)
        if not latest.check.done():
            raise ProezaError("storage_failure", _("The database does not answer."))
        if trouble := latest.check.result():
            raise ProezaError(trouble.code, trouble.message, trouble.field)
    return Health()
