"""The table's page, and the taps on its composer."""

from contextlib import suppress
from typing import Any
from urllib.parse import urlencode

from litestar import get, post
from litestar.datastructures import MultiDict
from msgspec.structs import replace

from proeza.campaign.rolls.saving import SaveRoll
from proeza.campaign.views.cards import Cards
from proeza.campaign.views.models import Overview, Written
from proeza.service.campaign import Campaign
from proeza.service.idempotency import digest
from proeza.terms.campaign_kinds import ENTRY
from proeza.text import Catalogue, ProezaError, Text, joined, read_integer
from proeza.web.campaign.commands import logged_answers
from proeza.web.campaign.composer.recall import as_made, as_proposed, lost_terms
from proeza.web.campaign.composer.trial import Chances, chances, levels, statement
from proeza.web.campaign.layout import authenticate, campaign_page, done, notices_of
from proeza.web.campaign.table.composing import Screen, Tap, scope_of
from proeza.web.campaign.table.parts import parts_values
from proeza.web.forms import Form, text_in
from proeza.web.hosting import in_thread
from proeza.web.limits.compute import compute_pool
from proeza.web.limits.write_locks import with_write_lock
from proeza.web.settings import settings_of
from proeza.web.visitors import Request, Response, language, wants_fragment

_ = Catalogue(__name__)

_SET_UP = ("start", "redo", "faces", "take-up")


@get("/c/{uid:str}")
async def table(request: Request) -> Response:
    """`?start=` sets the composer up, as a sheet's buttons do."""
    campaign = await authenticate(request)
    asked = [(name, text) for name, text in request.query_params.items() if name in _SET_UP]
    return await _reply(request, campaign, MultiDict(asked))


@post("/c/{uid:str}", status_code=200)
async def tap(request: Request) -> Response:
    campaign, form = await authenticate(request), await request.form()
    return await _reply(request, campaign, form)


async def _reply(request: Request, campaign: Campaign, form: Form) -> Response:
    def understand() -> tuple[Overview, Tap | None]:
        overview = campaign.overview(most_calls=0)
        return overview, _tap(request, campaign, overview, form)

    overview, tapped = await in_thread(understand)
    written = await _record(request, campaign, tapped, form) if tapped else Written(())
    # A page's script has the cards up to an entry, and wants only those that changed since.
    after = read_integer(text_in(form, "after")) if wants_fragment(request) else None
    if settings_of(request).distant:
        if tapped and (tapped.command or tapped.warning or written.repeated):
            return await _outcome(request, campaign, tapped, written)
        if request.state.get("without_cards"):
            after = overview.entries

    def read() -> tuple[Cards, Overview, Screen | None]:
        cards, now, shown = campaign.cards(after), overview, tapped
        if cards.changes_sheets and cards.entries != overview.entries:
            now = campaign.overview(most_calls=0)
        if tapped and (tapped.command or written.repeated):
            shown = _tap(request, campaign, now, _emptied(tapped))
        return cards, now, shown.screen() if shown else None

    cards, overview, screen = await in_thread(read)
    calls = [call for entry in written.entries for call in entry.calls]
    newest = written.entries[0].number if written.entries else None
    parts = parts_values(campaign.viewer, cards, overview)
    parts["newest"] = newest
    # Against a secret sheet there is no pad, so a player's real dice go in the card's box.
    may_type = overview.players_enter_faces and any(
        call.keeps_numbers and not call.dice_are_secret(0) for call in calls
    )
    own_seats = [call.number for call in calls if call.seats[0].may_answer and not may_type]
    return campaign_page(
        request,
        campaign,
        "table/update.html" if wants_fragment(request) else "table/table.html",
        **parts,
        **await _composer_values(request, campaign, screen),
        has_news=cards.entries != after,
        # Proved dice take two steps, since the host must commit before it has the nonce.
        to_answer=own_seats[0] if own_seats and not campaign.viewer.narrates else None,
        notices=() if _is_proposal(written) and not written.repeated else notices_of(written),
    )


def _is_proposal(written: Written) -> bool:
    """Its card says that it waits, so it needs no notice."""
    return any("proposed" in entry.events for entry in written.entries)


async def _outcome(request: Request, campaign: Campaign, tapped: Tap, written: Written) -> Response:
    """A distant player's page empties its own composer, and needs only to hear how it went."""
    if tapped.warning and not written.repeated:
        raise ProezaError("wrong_state", tapped.warning, "shown")
    if _is_proposal(written):
        return done(request, campaign, replace(written, notices=()), is_proposal=True)
    answers = await in_thread(logged_answers, campaign, written)
    return done(request, campaign, written, answers=answers)


async def _record(request: Request, campaign: Campaign, tapped: Tap, form: Form) -> Written:
    """Run the tap's command, if it has one, and once however often it is sent.

    After a lost reply the composer may have changed, so a script's key alone says that a tap is a
    repeat. A page with no scripts has one key for all its taps, and there the command counts too.
    """
    key = text_in(form, "_key") or None
    if tapped.command is None:
        if not key or text_in(form, "do") == "preview":
            return Written(())
        return Written((), repeated=await in_thread(campaign.has_recorded, key))
    if key and not wants_fragment(request):
        key += digest(tapped.command)
    request.app.state.live.give_way()
    try:
        return await with_write_lock(request, campaign.run, tapped.command, key=key)
    except ProezaError as error:
        if error.code != "key_reused":
            raise
        return Written((), repeated=True)


def _emptied(tapped: Tap) -> Form:
    """What the composer holds once it has done its work. Only saving a roll keeps who it is for."""
    actors = tapped.composer.actors if isinstance(tapped.command, SaveRoll) else []
    return MultiDict([("start", urlencode([("character", each.name) for each in actors]))])


def _tap(request: Request, campaign: Campaign, overview: Overview, form: Form) -> Tap | None:
    if (scope := scope_of(campaign, overview, language(request))) is None:
        return None
    lost: list[Text] = []
    if campaign.viewer.narrates and (redo := text_in(form, "redo")):
        call = campaign.call(ENTRY.read(redo))
        pairs = as_made(campaign, overview, scope, call, faces="faces" in form)
        form, lost = MultiDict([("start", urlencode(pairs))]), lost_terms(scope, call)
    for proposal in overview.proposals if campaign.viewer.narrates else ():
        if text_in(form, "take-up") == str(proposal.entry):
            form = MultiDict([("start", urlencode(as_proposed(overview, scope, proposal)))])
    tapped = Tap(campaign, overview, scope, form, request.state.get("ahead"))
    if lost:
        tapped.warning = _("The game has changed. Choose again: {terms}.", terms=joined(lost))
    return tapped


async def _composer_values(
    request: Request, campaign: Campaign, screen: Screen | None
) -> dict[str, Any]:
    if screen is None or screen.composer.kind is None:
        return {"screen": screen, "odds": Chances(), "statement": None}
    composer, trial, odds = screen.composer, screen.trial, Chances()
    at_levels = await in_thread(levels, campaign, composer, screen.prompts.question)
    with suppress(ProezaError):  # odds that cost too much need not stop the throw
        odds = await compute_pool(request).run(lambda budget: chances(trial, at_levels, budget))
    return {"screen": screen, "odds": odds, "statement": statement(composer, trial)}


ROUTES = (table, tap)
