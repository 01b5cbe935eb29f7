"""The editor's page, drawn from what its own form holds."""

from collections.abc import Callable
from typing import TypeVar

from msgspec import Struct

from proeza.web.editor.draft import Draft
from proeza.web.editor.trial import Trial, rolled, weigh
from proeza.web.editor.view import EditorView
from proeza.web.forms import Form, text_in
from proeza.web.games import packed
from proeza.web.hosting import public_address
from proeza.web.limits.compute import compute_pool
from proeza.web.replies.pages import attachment, page
from proeza.web.settings import settings_of
from proeza.web.visitors import Request, Response, language

T = TypeVar("T")

#: Common proxies refuse a request whose first line is over 8 KB.
_LONGEST_QUERY = 7000
_LONGEST_QUICK_TEXT = 16_000


class EditedCampaign(Struct, frozen=True, kw_only=True):
    """The campaign whose game is being edited, with that game as it is now."""

    name: str
    home: str
    text: str
    version: int


async def editor_page(
    request: Request, source: str | Form, campaign: EditedCampaign | None = None
) -> Response:
    """The editor, with a game's text, or after doing what its form asks."""
    draft, trial = await _in_lane(request, source, lambda: _worked(request, source))
    if draft.tab in ("rules", "text"):
        await weigh(trial, compute_pool(request))
    form = None if isinstance(source, str) else source
    return await _in_lane(request, draft.text, lambda: _page(request, draft, trial, form, campaign))


async def game_file(request: Request, form: Form) -> Response:
    """The form's game as a file, right or wrong."""
    draft = await _in_lane(request, form, lambda: Draft.sent_in(form, language(request)))
    name = (draft.game.key[:32] if draft.game else "") or "game"
    return attachment([draft.text.encode()], f"{name}.toml", "application/toml")


async def _in_lane(request: Request, source: str | Form, work: Callable[[], T]) -> T:
    """A long game waits its turn with the costly odds, and so does a link, which may hold one."""
    lanes, text = (
        compute_pool(request),
        source if isinstance(source, str) else text_in(source, "text"),
    )
    if 0 < len(text) <= _LONGEST_QUICK_TEXT:
        return await lanes.run(lambda _budget: work())
    return await lanes.run_long(work)


def _worked(request: Request, source: str | Form) -> tuple[Draft, Trial]:
    if isinstance(source, str):
        draft = Draft(source, language(request))
        return draft, rolled(draft, None)
    draft, action = Draft.sent_in(source, language(request)), text_in(source, "do")
    before = draft.throw and draft.throw.address
    if action == "keep" and (result := rolled(draft, source).result):
        draft.keep(result)
    draft.act(action)
    is_same_throw = before == (draft.throw and draft.throw.address)
    return draft, rolled(draft, source if is_same_throw else None)


def _page(
    request: Request, draft: Draft, trial: Trial, form: Form | None, campaign: EditedCampaign | None
) -> Response:
    word = packed(draft.text) if trial.game and draft.tab in ("use", "shared") else ""
    fits_a_query = len(word) <= _LONGEST_QUERY or settings_of(request).standalone
    # The version of the campaign's game that the draft began from.
    was = text_in(form, "was") if form else ""
    if campaign and draft.text == campaign.text:
        was = str(campaign.version)
    return page(
        request,
        "editor/editor.html",
        draft=draft,
        trial=trial,
        view=EditorView(draft, trial, language(request)),
        action=text_in(form, "do").partition(" ")[0] if form else "",
        link=word and f"{public_address(request)}/editor/shared#{word}",
        play=f"/?game={word}" if word and fits_a_query else "",
        campaign=campaign,
        was=was,
    )
