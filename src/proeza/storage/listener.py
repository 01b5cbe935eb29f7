"""Hearing of the changes that other processes commit to PostgreSQL."""

import logging
from collections.abc import Callable
from contextlib import closing
from threading import Event
from typing import Any

from proeza.storage.campaigns import CHANNEL
from proeza.storage.database import Database

_log = logging.getLogger("proeza.storage")

_STOP_CHECK = 0.25  # seconds
_RETRY = 1


def listen(database: Database, heard: Callable[[int], None], stop: Event) -> None:
    """Call `heard` with each campaign announced, until `stop`, reconnecting as needed.

    What is announced while the connection is down is not heard, so callers also poll.
    """
    import psycopg

    engine = database.engine
    # Not from the pool, since it is held for good.
    _none, options = engine.dialect.create_connect_args(engine.url)
    own: dict[str, Any] = {"connect_timeout": 10, **options, "autocommit": True}
    warned = False
    while not stop.is_set():
        try:
            with closing(psycopg.connect(**own)) as connection:
                connection.execute(f"LISTEN {CHANNEL}")
                warned = False
                while not stop.is_set():
                    for notice in connection.notifies(timeout=_STOP_CHECK):
                        if notice.payload.isdecimal():
                            heard(int(notice.payload))
        except psycopg.Error:
            if not warned:
                _log.warning("Lost PostgreSQL's notifications; polling until they are back")
            warned = True
            stop.wait(_RETRY)
