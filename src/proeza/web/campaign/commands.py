"""The route that takes a campaign's commands from any page's forms."""

import json
from typing import Any

from litestar import post
from msgspec.structs import replace

from proeza.campaign.calls.answer import Answer
from proeza.campaign.commands import COMMANDS
from proeza.campaign.views.models import Written
from proeza.dice import read_faces
from proeza.rules.game import Bookkeeper
from proeza.rules.named_dice import box_faces
from proeza.service.campaign import Campaign
from proeza.sheets.lists import list_changes
from proeza.sheets.sheet import Layout
from proeza.terms.campaign_kinds import Assignments
from proeza.text import Catalogue, ProezaError
from proeza.web.campaign.composer.taps import CHANGED
from proeza.web.campaign.layout import authenticate, done, submit
from proeza.web.forms import Form, submitted, text_in
from proeza.web.hosting import in_thread
from proeza.web.visitors import Request, Response

_ = Catalogue(__name__)


@post("/c/{uid:str}/do/{verb:str}", status_code=200)
async def command(request: Request) -> Response:
    """Any of the campaign's commands, from a form with its fields."""
    campaign, form = await authenticate(request), await request.form()
    if (kind := COMMANDS.get(request.path_params["verb"])) is None:
        raise ProezaError("not_found", _("There is no such command."))
    if not kind.for_players:
        campaign.viewer.check_narrates()
    options = submitted(kind.fields(), form)
    if changes := _changes(form, campaign.game.layout):
        options["set"] = changes | Assignments().read(options.get("set", ()))
    if kind.verb == "answer" and any(name.startswith("dice.") for name in form):
        options["dice"] = _answer_faces(form, campaign.game.bookkeeper)
    asked = kind.read(options)
    if isinstance(asked, Answer) and asked.nonce:
        await in_thread(_check_commitment, campaign, asked, text_in(form, "commitment"))
    written = await submit(request, campaign, form, asked)
    if kind.verb == "claim":  # its card says that it waits, and stops saying so
        written = replace(written, notices=())
    answers = await in_thread(logged_answers, campaign, written) if options.get("nonce") else ()
    return done(request, campaign, written, answers=answers)


def _changes(form: Form, layout: Layout[Any]) -> dict[str, str]:
    """The boxes named `set.…` that differ from their `was.…`, so that no other edit is undone.

    A box that holds a whole list gives a change for each item of it that differs.
    """
    names = sorted(name.removeprefix("set.") for name in form if name.startswith("set."))
    lists = {section.spellings[0]: section for section in layout.sections if not section.names}
    changes: dict[str, str] = {}
    for name in names:
        # A browser sends a text box's line breaks as CRLF.
        typed, was = (text_in(form, f"{side}.{name}").replace("\r", "") for side in ("set", "was"))
        if name in lists and was:
            changes |= list_changes(was, typed, lists[name])
        elif typed != was:
            changes[name] = typed
    return changes


def _answer_faces(form: Form, keeper: Bookkeeper[Any]) -> tuple[int, ...] | None:
    """A seat's faces: those of what goes with its throw, such as destiny, and then the action's."""
    declared = [*form.getall("goes", []), *form.getall("declare", [])]
    typed, action = [text_in(form, f"dice.{what}") for what in declared], text_in(form, "dice")
    if not (action or any(typed)):
        return None
    faces: list[int] = []
    for what, text in zip(declared, typed, strict=True):
        try:
            faces += box_faces(text)
        except ProezaError as error:
            raise error.at(keeper.label(what), f"dice.{what}") from None
    return (*faces, *read_faces(action))


def _check_commitment(campaign: Campaign, answer: Answer, commitment: str) -> None:
    """A nonce that the host saw before it drew a new secret proves nothing."""
    seats = campaign.call(answer.call).seats if commitment else ()
    if any(seat.seat == answer.seat and seat.commitment != commitment for seat in seats):
        raise ProezaError("wrong_state", CHANGED)


def logged_answers(campaign: Campaign, written: Written) -> list[Any]:
    """The answers as the log holds them, for the browser to check."""
    lines = (json.loads(campaign.proof(entry.number)) for entry in written.entries)
    events = (event for line in lines for event in line["entry"]["events"])
    return [event for event in events if event["event"] == "answered" and not event.get("extra")]


ROUTES = (command,)
