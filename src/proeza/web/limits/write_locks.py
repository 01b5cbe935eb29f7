"""The queue in which writes wait, so that however many wait, reads still get a thread."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import ParamSpec, TypeVar
from weakref import WeakValueDictionary

from anyio import CapacityLimiter, to_thread
from litestar import Litestar

from proeza.text import Catalogue, ProezaError
from proeza.web.hosting import campaign_id, per_app
from proeza.web.visitors import Request

_ = Catalogue(__name__)

P = ParamSpec("P")
T = TypeVar("T")
#: Fewer than the database's connections, so that some are always left for reads.
_THREADS = 8
PATIENCE = 30.0  # seconds


class _WriteLocks:
    def __init__(self) -> None:
        self.threads = CapacityLimiter(_THREADS)
        #: A lock lasts only while some request holds it or waits for it.
        self.campaigns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()


def writes_in_hand(app: Litestar) -> int:
    """How many campaigns have a write that is running or waiting."""
    return len(per_app(app, _WriteLocks).campaigns)


async def with_write_lock(
    request: Request, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs
) -> T:
    """Like `in_thread`, for work that writes. A campaign's writes take one thread between them."""
    locks = per_app(request.app, _WriteLocks)
    lock = locks.campaigns.setdefault(campaign_id(request), asyncio.Lock())
    try:
        async with asyncio.timeout(PATIENCE):
            await lock.acquire()
    except TimeoutError:
        message = _("Too many changes are waiting. This one was not recorded; try again.")
        raise ProezaError("storage_failure", message) from None
    try:
        return await to_thread.run_sync(partial(work, *args, **kwargs), limiter=locks.threads)
    finally:
        lock.release()
