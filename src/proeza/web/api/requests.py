"""What every route of the API does with a request: its token, its query, its body, its reply."""

import re
from collections.abc import Callable, Sequence
from typing import Annotated, Any, TypeVar
from urllib.parse import urlencode

import litestar
import msgspec
from msgspec import Meta

from proeza.campaign.views.models import EntryReply, EntryView
from proeza.service.campaign import LONGEST_PAGE, Campaign
from proeza.terms.campaign_kinds import ENTRY
from proeza.terms.fields import Term, Terms
from proeza.terms.kinds import Whole
from proeza.text import Catalogue, ProezaError, quoted
from proeza.web.api.openapi import Json
from proeza.web.forms import pairs_in
from proeza.web.hosting import campaign_id, in_thread, referee_of
from proeza.web.limits.write_locks import with_write_lock
from proeza.web.settings import settings_of
from proeza.web.visitors import Request, Response

_ = Catalogue(__name__)

T = TypeVar("T")
Q = TypeVar("Q", bound=Terms)
CAMPAIGN = "/api/v1/campaigns/{campaign:str}"
KEY = "^[!-~]{1,200}$"
#: The limit on a body that holds a game's file, whose JSON escapes may triple it.
WITH_A_GAME = 256 * 1024
_DEEPEST = 8


class ListPart(Terms, frozen=True, kw_only=True):
    limit: Annotated[
        int | None, Term(Whole(1, LONGEST_PAGE), _("Limit"), _("How many, at most."))
    ] = None
    after: Annotated[
        int, Term(Whole(0, ENTRY.high), _("After"), _("Where the page before this one ended."))
    ] = 0


def list_part(request: Request) -> ListPart:
    asked = request.query_params
    return ListPart.read({field.key: asked.get(field.key) for field in ListPart.fields()})


def paged(
    request: Request, items: Sequence[T], number: Callable[[T], int], data: Callable[[T], object]
) -> Response:
    """The items as they are or, if a part is asked for, those of that part by `number`.

    The `Link` header leads to the next part. It goes on from a number, not from a count.
    """
    part = list_part(request)
    if part.limit or part.after:
        items = sorted((item for item in items if number(item) > part.after), key=number)
    response = reply(list(map(data, items[: part.limit])))
    if part.limit and len(items) > part.limit:
        following = urlencode({"limit": part.limit, "after": number(items[part.limit - 1])})
        response.headers["link"] = f'<{own_path(request)}?{following}>; rel="next"'
    return response


def bearer(request: Request) -> str:
    scheme, _space, token = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not token.strip():
        message = _("Send the part of your link after the # as “Authorization: Bearer TOKEN”.")
        raise ProezaError("unauthorized", message)
    return token.strip()


async def as_holder(request: Request, work: Callable[[Campaign], T]) -> T:
    """`work(campaign)` in a thread, on the address's campaign as the token's holder has it."""
    return await in_thread(_entering(request, work))


async def as_writer(request: Request, work: Callable[[Campaign], T]) -> T:
    """`as_holder` for work that writes, under the campaign's write lock."""
    return await with_write_lock(request, _entering(request, work))


def _entering(request: Request, work: Callable[[Campaign], T]) -> Callable[[], T]:
    referee, token = referee_of(request), bearer(request)

    def entered() -> T:
        campaign = referee.enter(token)
        if campaign.id != campaign_id(request):
            raise ProezaError("not_found", _("Your link does not open that campaign."))
        return work(campaign)

    return entered


async def as_narrator(request: Request) -> Campaign:
    def checked(campaign: Campaign) -> Campaign:
        campaign.viewer.check_narrates()
        return campaign

    return await as_holder(request, checked)


def idempotency_key(request: Request) -> str | None:
    key = request.headers.get("idempotency-key")
    if key is not None and not re.fullmatch(KEY, key):
        message = _("Idempotency-Key takes 1 to 200 ASCII characters, without spaces.")
        raise ProezaError("invalid_value", message)
    return key


def query(request: Request, kind: type[Q]) -> Q:
    options: dict[str, object] = {}
    for key, value in pairs_in(request.query_params):
        if key in options:
            raise ProezaError("invalid_value", _("{key} is given twice.", key=quoted(key)), key)
        if key != "lang":
            options[key] = value
    return kind.read(options)


async def json_object(request: Request) -> Json:
    """The request's body, which must be a JSON object or nothing."""
    body = (await request.body()).removeprefix(b"\xef\xbb\xbf")
    try:
        found = msgspec.json.decode(body.strip() or b"{}", type=Json)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        found = None
    if found is None or _is_too_deep(found):
        raise ProezaError("usage", _("The body must be a JSON object, in UTF-8."))
    return found


def _is_too_deep(value: object) -> bool:
    level: list[Any] = [value]
    for _depth in range(_DEEPEST):
        inner = (each.values() if isinstance(each, dict) else each for each in level)
        level = [item for items in inner for item in items if isinstance(item, dict | list)]
        if not level:
            return False
    return True


def reply(data: object, status: int = 200) -> Response:
    body = data if isinstance(data, bytes) else msgspec.json.encode(data)
    return litestar.Response(body, status_code=status, media_type="application/json")


def own_path(request: Request) -> str:
    return settings_of(request).base_path + request.scope["path"]


class ApiEntry(EntryReply):
    """An entry. One that is about one call has that call's keys as its own."""

    page: Annotated[str, Meta(description="The path of the entry's public page.")]


def entry_data(request: Request, entry: EntryView) -> Json:
    return entry.data() | {"page": entry.url(settings_of(request).base_path)}
