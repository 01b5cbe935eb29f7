"""A forum turn on one page: paste, confirm, call for the next tests, and copy the post."""

import zlib
from typing import Any

from litestar import get, post
from litestar.datastructures import MultiDict
from msgspec.structs import replace

from proeza.campaign.calls.rounds import SettleRound
from proeza.campaign.forum import match_words
from proeza.campaign.forum.outcomes import kept_secret
from proeza.campaign.forum.thread import Thread
from proeza.campaign.views.models import Overview, Written
from proeza.dice import SERVER_BUDGET
from proeza.readers.decoding import MEGABYTE, MOST_BYTES, decode
from proeza.readers.threads import MOST_IN_A_REQUEST, read_thread
from proeza.service.campaign import Campaign
from proeza.service.forum import (
    mark_posted,
    narrowed_to_last_post,
    news,
    note_posted,
    preview_calls,
)
from proeza.service.idempotency import digest
from proeza.text import Catalogue, ProezaError
from proeza.web.campaign.composer.prompts import Prompts
from proeza.web.campaign.composer.taps import CHANGED, Tapped, read_composer
from proeza.web.campaign.composer.trial import Chances, chances, levels, try_out
from proeza.web.campaign.forum.composers import NEXT, has_terms, next_test, secrecy
from proeza.web.campaign.forum.posts import post_values
from proeza.web.campaign.forum.review import CHOICES, Review
from proeza.web.campaign.layout import authenticate_narrator, campaign_page, home
from proeza.web.forms import Form, text_in, without
from proeza.web.limits.compute import compute_pool
from proeza.web.replies.failures import CaughtRefusal
from proeza.web.settings import settings_of
from proeza.web.tools.rounds import RoundForm
from proeza.web.visitors import ADDRESS_HEADER, Request, Response, url_for

_ = Catalogue(__name__)

_LARGEST_FORM = MOST_BYTES + MEGABYTE


_ADDRESSES = ["/c/{uid:str}/forum", "/c/{uid:str}/forum/round"]


def _is_round(request: Request) -> bool:
    return request.url.path.rstrip("/").endswith("/round")


@get(_ADDRESSES)
async def blank(request: Request) -> Response:
    campaign, sheet = (
        await authenticate_narrator(request),
        RoundForm() if _is_round(request) else None,
    )
    return await compute_pool(request).run_long(
        lambda: _Turn(request, campaign, MultiDict(), sheet).page()
    )


@post(
    _ADDRESSES,
    status_code=200,
    request_max_body_size=_LARGEST_FORM,
    opt={"most_bytes": _LARGEST_FORM},
)
async def play(request: Request) -> Response:
    """Shows what the form would do, or does what its button `confirm`, `ask` or `posted` says."""
    campaign, form = await authenticate_narrator(request), await request.form()
    sheet = await RoundForm.sent(form) if _is_round(request) else None
    return await compute_pool(request).run_long(
        lambda: _Turn(request, campaign, form, sheet).reply()
    )


class _Turn:
    """One request for the page, which starts from a pasted thread or from a round's `sheet`.

    Each step that is done empties its part of the form. A round's cells stay, to be corrected.
    """

    def __init__(
        self, request: Request, campaign: Campaign, form: Form, sheet: RoundForm | None
    ) -> None:
        self._request, self._opened_in = request, campaign.mission or 0
        self._errors: dict[str, ProezaError] = {}
        self._sheet = sheet and sheet.with_file_as_cells()
        self._thread, self._round = Thread((), ()), None
        paste = (self._sheet.cells if self._sheet else text_in(form, "paste")).encode(
            errors="replace"
        )
        self._paste_mark = f"{zlib.crc32(paste):x}"
        is_same_paste = text_in(form, "of") in ("", self._paste_mark)
        self._form = form if is_same_paste else without(form, *CHOICES)
        with CaughtRefusal() as caught:
            if self._sheet and (paste or self._sheet.file):
                self._round = SettleRound(
                    self._sheet.rows(), self._sheet.throw.strip(), self._sheet.ignored
                )
            elif paste:
                self._thread = read_thread(decode(paste), MOST_IN_A_REQUEST)
        if caught.error:
            self._errors["paste"] = caught.error
        self._campaign = (
            narrowed_to_last_post(campaign, self._thread) if request.state.missions else campaign
        )
        if self._thread.receipts:
            note_posted(self._campaign, self._thread)

    def reply(self) -> Response:
        steps = {"confirm": self._confirm, "ask": self._ask, "posted": self._posted}
        step = next((name for name in steps if text_in(self._form, name)), None)
        if step is None:
            return self.page()
        written = None
        with CaughtRefusal() as caught:
            written = steps[step]()
        if caught.error:
            self._errors[step] = caught.error
        return self.page(caught.status, written)

    def _confirm(self, button: str = "confirm") -> Written:
        review = self._review(self._overview())
        if review.mistakes:
            raise review.mistakes[0]
        shown = text_in(self._form, button)
        written = self._campaign.run(replace(review.turn, shown=shown))
        if self._sheet:
            self._form = without(self._form, *CHOICES)
        elif not review.has_doubts:
            self._form = without(self._form, "paste", *CHOICES)
            self._thread, self._paste_mark = Thread((), ()), "0"
        return written

    def _ask(self) -> Written:
        calling = self._calling(self._overview())
        if calling.was_outdated:
            raise ProezaError("wrong_state", CHANGED)
        command, key = calling.composer.command(call=True), text_in(self._form, "_key")
        if text_in(self._form, "ask") != "only":  # the button also confirms what it stands below
            preview_calls(self._campaign, command)  # so that a refusal comes before either
            self._confirm("ask")
        written = self._campaign.run(command, key=f"{key}:{digest(command)}" if key else None)
        self._form = without(self._form, NEXT)
        return written

    def _posted(self) -> None:
        mark_posted(self._campaign, text_in(self._form, "posted"), may_go_back=False)

    def _overview(self) -> Overview:
        return self._campaign.overview(most_calls=0)

    def _review(self, overview: Overview) -> Review:
        return Review(self._campaign, overview, self._thread, self._round, self._form)

    def _calling(self, overview: Overview) -> Tapped:
        scope = next_test(overview, secrecy(self._campaign))
        return read_composer(self._campaign, overview, scope, self._form)

    def page(self, status: int = 200, written: Written | None = None) -> Response:
        request, campaign, overview = self._request, self._campaign, self._overview()
        composer = self._calling(overview).composer
        trial = try_out(campaign, composer)
        calling = Prompts(composer, trial.refusal)
        values: dict[str, Any] = {"review": None, "calls": (), "odds": Chances()}
        with CaughtRefusal() as unread:
            values["review"] = self._review(overview)
        with CaughtRefusal() as unfinished:
            if calling.is_ready:
                values["calls"] = preview_calls(campaign, composer.command(call=True))
        with CaughtRefusal():  # odds that cost too much need not stop the call
            at_levels = levels(campaign, composer, calling.question)
            values["odds"] = chances(trial, at_levels, SERVER_BUDGET)
        if unread.error:
            self._errors.setdefault("paste", unread.error)
        fresh = news(campaign, None, settings_of(request).public_url)
        response = campaign_page(
            request,
            campaign,
            "forum/turn.html",
            status,
            overview=overview,
            paste=text_in(self._form, "paste"),
            has_dice=bool(self._thread.rolls),
            sheet=self._sheet,
            paste_mark=self._paste_mark,
            address=text_in(self._form, "address"),
            errors=self._errors,
            written=written,
            calling=calling,
            unfinished=unfinished.error,
            words=match_words,
            kept_secret=kept_secret,
            has_terms=has_terms,
            **post_values(request, fresh),
            **values,
        )
        if (campaign.mission or 0) != self._opened_in:  # the paste is of another mission
            response.headers[ADDRESS_HEADER] = url_for(request, f"{home(campaign)}/forum")
        return response


ROUTES = (blank, play)
