"""Getting in: joining by a secret link, and listing, creating and restoring campaigns."""

from contextlib import suppress
from io import BytesIO

from litestar import get, post

from proeza.campaign.views.viewer import Role
from proeza.catalog import named, ready_summaries
from proeza.rules.game import Game, first_game
from proeza.service.access import issue_link
from proeza.service.campaign import Campaign
from proeza.service.forum import set_on_a_forum
from proeza.service.samples import sample_of
from proeza.text import Catalogue, Message, ProezaError, joined
from proeza.web.campaign import backups
from proeza.web.campaign.game import definition_in
from proeza.web.campaign.layout import LINK_COOKIE, home
from proeza.web.forms import Form, file_in, text_in
from proeza.web.games import addressed_game, loaded, unpacked
from proeza.web.hosting import in_thread, referee_of
from proeza.web.limits.creation import create_campaign
from proeza.web.limits.write_locks import with_write_lock
from proeza.web.replies.pages import page
from proeza.web.settings import settings_of
from proeza.web.visitors import OWNER_COOKIE, Request, Response, language, leave_for, remember

_ = Catalogue(__name__)

_RANKS: dict[Role, int] = {"spectator": 0, "player": 1, "narrator": 2}
_MOST_HELD = 100
_LARGEST_BACKUP = 128 * 1024 * 1024
_NOT_A_BACKUP = _("Nothing was restored. Is this the file of a Proeza backup?")
_NAME_TAKEN = _(
    "That is another campaign, and was left as it is. To restore this one here, back that one up "
    "and delete it first."
)


def _held(request: Request, uid: str) -> Campaign | None:
    """The campaign as the browser's link has it, if it has one that is still good."""
    if token := request.cookies.get(LINK_COOKIE + uid):
        with suppress(ProezaError):
            if (campaign := referee_of(request).enter(token)).id == uid:
                return campaign
    return None


def _owns(request: Request) -> bool:
    if settings_of(request).standalone:
        return True  # the device is the visitor's own
    token = request.cookies.get(OWNER_COOKIE)
    return bool(token and referee_of(request).is_owner(token))


async def _check_owner(request: Request) -> None:
    if not await in_thread(_owns, request):
        raise ProezaError("forbidden", _("Only the owner of this server can do that."))


def _let_in(
    request: Request, campaign: Campaign, token: str, notice: Message | None = None
) -> Response:
    response = leave_for(request, home(campaign), notice)
    remember(request, response, LINK_COOKIE + campaign.id, token)
    return response


async def _let_in_as_narrator(
    request: Request, campaign: Campaign, notice: Message | None = None
) -> Response:
    _link, token = await with_write_lock(request, issue_link, campaign, "narrator")
    return _let_in(request, campaign, token, notice)


@get("/join")
async def invitation(request: Request) -> Response:
    """The token is after the `#`, which a browser never sends, so a link preview learns nothing."""
    return page(request, "campaign/join.html", change=None)


@post("/join", status_code=200)
async def join(request: Request) -> Response:
    referee = referee_of(request)
    # What is pasted may be the whole link, and a chat may have kept the full stop after it.
    form = await request.form()
    token = text_in(form, "link").rpartition("#")[2].strip(" .,;:!?()<>\"'")
    if await in_thread(referee.is_owner, token):
        response = leave_for(request, "/campaigns")
        remember(request, response, OWNER_COOKIE, token)
        return response
    campaign = await in_thread(referee.enter, token)
    held = await in_thread(_held, request, campaign.id)
    if await in_thread(referee.is_invitation, token):
        if held and held.viewer.role != "spectator":
            return leave_for(request, home(campaign))
        _link, own = await with_write_lock(request, referee.join, token)
        return _let_in(request, campaign, own)
    # A narrator who tries out a player's link must not lock themselves out.
    if held and _RANKS[held.viewer.role] > _RANKS[campaign.viewer.role]:
        return leave_for(request, home(campaign))
    if held and not text_in(form, "replace") and _would_lose_characters(held, campaign):
        old, new = await in_thread(lambda: (_played(held), _played(campaign)))
        change = {"link": token, "old": old, "new": new, "home": home(campaign)}
        return page(request, "campaign/join.html", change=change)
    return _let_in(request, campaign, token)


def _would_lose_characters(held: Campaign, offered: Campaign) -> bool:
    if offered.viewer.narrates:
        return False
    return not set(held.viewer.characters) <= set(offered.viewer.characters)


def _played(campaign: Campaign) -> str:
    return ", ".join(c.name for c in campaign.characters() if campaign.viewer.plays(c.id))


@get("/campaigns")
async def listing(request: Request) -> Response:
    """The first page, with the campaigns that this browser is in."""
    return await home_page(request)


async def home_page(request: Request) -> Response:
    referee = referee_of(request)
    uids = [n.removeprefix(LINK_COOKIE) for n in request.cookies if n.startswith(LINK_COOKIE)]
    titles: dict[str, Message | None] = {}

    def read() -> tuple[bool, list[Campaign], list[Campaign]]:
        owns = _owns(request)
        own = [campaign for uid in uids[:_MOST_HELD] if (campaign := _held(request, uid))]
        narrated = {campaign.id for campaign in own if campaign.viewer.narrates}
        others = [c for c in referee.campaigns() if c.id not in narrated] if owns else []
        for campaign in (*own, *others):
            titles[campaign.id] = game.title if (game := campaign.playable_game) else None
        return owns, own, others

    owns, own, others = await in_thread(read)
    return page(request, "home.html", own=own, others=others, titles=titles, owns=owns)


@get("/campaigns/new")
async def new(request: Request) -> Response:
    """`?game=` chooses the game, which may be one that came by link."""
    games, owns = settings_of(request).games, await in_thread(_owns, request)
    offered = await addressed_game(request) if request.query_params.get("game") else None
    return page(
        request,
        "campaign/new.html",
        games=games,
        offered=offered,
        chosen=offered.word if offered else first_game(games, language(request)).key,
        ready=await in_thread(ready_summaries),
        is_first=not any(name.startswith(LINK_COOKIE) for name in request.cookies),
        is_allowed=owns or settings_of(request).open_creation,
    )


@post("/campaigns", status_code=200)
async def create(request: Request) -> Response:
    form = await request.form()
    owns = await in_thread(_owns, request)
    if not (owns or settings_of(request).open_creation):
        raise ProezaError("forbidden", _("Only the owner of this server can create campaigns."))
    game = await _chosen_game(request, form)
    campaign = await create_campaign(request, text_in(form, "name"), game, None, by_owner=owns)
    await with_write_lock(request, set_on_a_forum, campaign, is_on=bool(text_in(form, "forum")))
    return await _let_in_as_narrator(request, campaign)


async def _chosen_game(request: Request, form: Form) -> Game:
    system = text_in(form, "system") or "file"
    if system == "link":
        return await loaded(request, unpacked(text_in(form, "game")))
    if system == "file":
        return await loaded(request, await definition_in(form))
    return await in_thread(named, system, referee_of(request).games.values())


@post(
    "/campaigns/restore",
    status_code=200,
    request_max_body_size=_LARGEST_BACKUP,
    opt={"most_bytes": _LARGEST_BACKUP, "check_sender": _check_owner},
)
async def restore(request: Request) -> Response:
    if (backup := await file_in(await request.form())) is None:
        raise ProezaError("missing_term", _("Choose the backup's file."), "file")
    try:
        campaign = await with_write_lock(request, referee_of(request).restore, BytesIO(backup))
    except ProezaError as error:
        if error.code == "storage_failure":
            raise
        advice = _NOT_A_BACKUP if error.code == "verification_failed" else None
        advice = _NAME_TAKEN if (error.code, error.field) == ("already_exists", "name") else advice
        message = joined([error.message, advice], " ") if advice else error.message
        raise ProezaError("invalid_file", message, "file") from None
    entries = await in_thread(campaign.length)
    notice = _("The campaign is now as in the backup, up to entry {n}.", n=entries)
    response = await _let_in_as_narrator(request, campaign, notice)
    backups.note_backup(request, response, campaign, entries)
    return response


@post("/campaigns/owner", status_code=200)
async def revoke_owner(request: Request) -> Response:
    """Revoke the owner's links, and give this browser a new one."""
    await _check_owner(request)
    await with_write_lock(request, referee_of(request).revoke_owner_tokens)
    token = await with_write_lock(request, referee_of(request).issue_owner_token)
    response = leave_for(request, "/campaigns")
    remember(request, response, OWNER_COOKIE, token)
    return response


@post("/campaigns/samples", status_code=200)
async def samples(request: Request) -> Response:
    """Enter the sample campaign in the visitor's language, which is added if it is not there."""
    await _check_owner(request)
    games = [game for game in settings_of(request).games if game.sample]
    if not games:
        raise ProezaError("not_found", _("There is no such campaign."))
    game = first_game(games, language(request))
    campaign = await with_write_lock(request, sample_of, referee_of(request), game)
    held = await in_thread(_held, request, campaign.id)
    if held and held.viewer.narrates:
        return leave_for(request, home(campaign))
    return await _let_in_as_narrator(request, campaign)


@post("/campaigns/{uid:str}/narrate", status_code=200)
async def narrate(request: Request) -> Response:
    """The owner gets a narrator's link of their own, which outlasts the owner's link."""
    await _check_owner(request)
    for campaign in await in_thread(referee_of(request).campaigns):
        if campaign.id == request.path_params["uid"]:
            return await _let_in_as_narrator(request, campaign)
    raise ProezaError("not_found", _("There is no such campaign."))


ROUTES = (invitation, join, listing, new, create, restore, revoke_owner, samples, narrate)
