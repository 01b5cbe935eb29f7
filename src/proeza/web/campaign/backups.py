"""When this browser last took a campaign's backup, and whether to remind the narrator."""

import re
from datetime import UTC, datetime

from msgspec import Struct

from proeza.service.campaign import Campaign
from proeza.web.hosting import referee_of
from proeza.web.visitors import Request, Response, forget, remember

_COOKIE = "proeza_backup_"


class Backup(Struct, frozen=True):
    time: datetime
    entries: int


def last_backup(request: Request, campaign: Campaign) -> Backup | None:
    noted = re.fullmatch(
        "([0-9]{1,10})-([0-9]{1,9})", request.cookies.get(_COOKIE + campaign.id, "")
    )
    return Backup(datetime.fromtimestamp(int(noted[1]), UTC), int(noted[2])) if noted else None


def note_backup(request: Request, response: Response, campaign: Campaign, entries: int) -> None:
    noted = f"{int(_now(request).timestamp())}-{entries}"
    remember(request, response, _COOKIE + campaign.id, noted)


def forget_backup(request: Request, response: Response, campaign: Campaign) -> None:
    forget(request, response, _COOKIE + campaign.id)


def entries_at_risk(request: Request, campaign: Campaign) -> int:
    """How many entries no backup has. Even a first evening's may be gone by the next visit."""
    last = last_backup(request, campaign)
    return max(0, campaign.length() - (last.entries if last else 0))


def file_name(request: Request, name: str) -> str:
    return f"{name} {_now(request).date().isoformat()}.jsonl"


def _now(request: Request) -> datetime:
    return datetime.fromisoformat(referee_of(request).backend.environment.now())
