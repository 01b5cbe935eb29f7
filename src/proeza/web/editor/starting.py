"""What the editor starts from: a ready game, a few answers, or a file."""

from typing import Any

from proeza.gamefiles import MOST_BYTES, ready_text
from proeza.gamefiles.editing.first_game import first_text
from proeza.gamefiles.editing.questions import Answers
from proeza.readers.decoding import decode_nonblank
from proeza.text import Catalogue, ProezaError
from proeza.web.editor.page import editor_page
from proeza.web.forms import Form, controls, file_in, query_string, submitted
from proeza.web.games import packed
from proeza.web.limits.compute import compute_pool
from proeza.web.replies.failures import status_of
from proeza.web.replies.pages import page
from proeza.web.visitors import (
    ADDRESS_HEADER,
    Request,
    Response,
    language,
    leave_for,
    wants_fragment,
)

_ = Catalogue(__name__)

_FIRST_ANSWERS = {"attribute": True, "bonus": True, "has_life": True, "damage": "weapon"}


def text_in_address(request: Request) -> str | None:
    """The game that the address names or describes, if it does."""
    if key := request.query_params.get("from"):
        return ready_text(key)
    answers = submitted(Answers.fields(), request.query_params)
    return first_text(Answers.read(answers), language(request)) if answers else None


def questions_page(
    request: Request, answers: dict[str, Any] | None = None, error: ProezaError | None = None
) -> Response:
    answers = answers or submitted(Answers.fields(), request.query_params) or _FIRST_ANSWERS
    boxes = {control.field.key: control for control in controls(Answers.fields(), answers)}
    status = status_of(error) if error else 200
    return page(request, "editor/questions.html", status, boxes=boxes, error=error)


def after_answers(request: Request, form: Form) -> Response:
    """Lead on to the editor or, with `do=preview`, only keep the answers in the address."""
    answers = submitted(Answers.fields(), form)
    if form.get("do") == "preview":
        response = questions_page(request, answers)
        response.headers[ADDRESS_HEADER] = f"?{query_string(answers)}"
        return response
    try:
        first_text(Answers.read(answers), language(request))
    except ProezaError as error:
        if wants_fragment(request):
            raise
        return questions_page(request, answers, error)
    return leave_for(request, f"/editor/game?{query_string(answers)}")


async def from_file(request: Request, form: Form) -> Response:
    """Even a file with mistakes opens, to be put right."""
    if not (data := await file_in(form)):
        raise ProezaError("missing_term", _("Choose a game's file."), "file")
    try:
        text = await compute_pool(request).run(lambda _budget: _text_of(data))
    except ProezaError as error:
        error.field = "file"
        raise
    if wants_fragment(request):
        return leave_for(request, f"/editor/game#{packed(text)}")
    return await editor_page(request, text)


def _text_of(data: bytes) -> str:
    text = decode_nonblank(data)
    if len(text.encode()) > MOST_BYTES:
        message = _("A game file holds at most {n} KB.", n=MOST_BYTES // 1024)
        raise ProezaError("limit_exceeded", message)
    return text
