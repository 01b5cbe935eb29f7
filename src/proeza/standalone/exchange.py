"""One request to an ASGI application, made without a socket, and the cookies that it leaves."""

import asyncio
import json
from collections.abc import AsyncIterator
from http.cookies import SimpleCookie
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from litestar import Litestar
from msgspec import Struct
from msgspec.structs import replace

from proeza.web.limits.protection import CSRF_COOKIE
from proeza.web.visitors import LANGUAGE_COOKIE

Headers = list[tuple[str, str]]
# Pages need these before storage is open, or when it is refused. The host page keeps the language.
_OF_THIS_TAB = (CSRF_COOKIE, LANGUAGE_COOKIE)


class PageRequest(Struct, frozen=True):
    """A request as the host page sends it. Header names are in lower case."""

    method: str
    #: The path and the query, percent-encoded.
    address: str
    headers: dict[str, str]
    body: bytes = b""

    @property
    def path(self) -> str:
        return unquote(self.address.partition("?")[0])


class ResponseHead(NamedTuple):
    status: int
    headers: Headers


class Exchange:
    """A request in progress. Its response is held back until someone reads it."""

    def __init__(self, app: Litestar, request: PageRequest, **state: object) -> None:
        path, _mark, query = request.address.partition("?")
        scope: Any = {
            "type": "http",
            "asgi": {"version": "3.0"},
            "http_version": "1.1",
            "scheme": "http",
            "method": request.method,
            "root_path": "",
            "path": request.path,
            "raw_path": path.encode(),
            "query_string": query.encode(),
            "headers": [(name.encode(), text.encode()) for name, text in request.headers.items()],
            "state": state,
        }
        self._received: asyncio.Queue[Any] = asyncio.Queue()
        self._received.put_nowait({"type": "http.request", "body": request.body})
        self._sent: asyncio.Queue[Any] = asyncio.Queue()
        self._task = asyncio.create_task(app(scope, self._received.get, self._sent.put))
        self._task.add_done_callback(lambda _task: self._sent.put_nowait(None))

    async def head(self) -> ResponseHead:
        start = await self._sent.get()
        if start is None:
            self._task.result()  # raises what stopped the application
        headers = [(name.decode(), text.decode("latin-1")) for name, text in start["headers"]]
        return ResponseHead(start["status"], headers)

    async def body(self) -> AsyncIterator[bytes]:
        while message := await self._sent.get():
            yield message["body"]
            if not message.get("more_body"):
                return
        self._task.result()  # so that half a download never passes for a whole one

    def disconnect(self) -> None:
        """Tell the application that nobody is listening, which ends a live stream."""
        self._received.put_nowait({"type": "http.disconnect"})


class CookieJar:
    """Cookies in a file beside the database, so that a campaign and its link are saved as one."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._own: dict[str, str] = {}
        self._stored: dict[str, str] = {}

    def load(self) -> None:
        self._stored = json.loads(self._file.read_bytes()) if self._file.exists() else {}

    def added_to(self, request: PageRequest) -> PageRequest:
        cookie = "; ".join(f"{name}={text}" for name, text in (self._stored | self._own).items())
        return replace(request, headers=request.headers | {"cookie": cookie})

    def take(self, headers: Headers) -> None:
        """Keep the cookies that a response sets, and drop those that it expires."""
        before = dict(self._stored)
        for header, line in headers:
            if header != "set-cookie":
                continue
            for name, cookie in SimpleCookie(line).items():
                kept = self._own if name in _OF_THIS_TAB else self._stored
                if cookie["max-age"] == "0":
                    kept.pop(name, None)
                else:
                    kept[name] = cookie.coded_value
        if self._stored != before:
            self._file.write_text(json.dumps(self._stored), "utf-8")
