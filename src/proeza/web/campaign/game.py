"""A campaign's game, if it is from a file: downloading it, and changing to a new version."""

from litestar import get, post

from proeza.campaign.settings.commands import SetGame
from proeza.readers.decoding import decode_nonblank
from proeza.text import Catalogue, ProezaError
from proeza.web.campaign.layout import (
    authenticate,
    authenticate_narrator,
    campaign_page,
    done,
    number_in,
    submit,
)
from proeza.web.forms import Form, file_in, text_in
from proeza.web.games import loaded
from proeza.web.hosting import in_thread
from proeza.web.replies.pages import attachment
from proeza.web.visitors import Request, Response

_ = Catalogue(__name__)


async def definition_in(form: Form) -> str:
    """The game's text that a form sends, as a `file` or as `definition`."""
    if (data := await file_in(form)) is not None:
        return decode_nonblank(data)
    if not text_in(form, "definition"):
        raise ProezaError("missing_term", _("Choose the game's file."), "file")
    # A browser sends each line break as CR LF.
    return str(form.getall("definition")[-1]).replace("\r\n", "\n")


@get("/c/{uid:str}/game.toml")
async def download(request: Request) -> Response:
    campaign = await authenticate(request)
    definition = await in_thread(campaign.definition, number_in(request, "version"))
    return attachment([definition.text.encode()], f"{campaign.name}.toml", "application/toml")


@post("/c/{uid:str}/game", status_code=200)
async def change(request: Request) -> Response:
    campaign, form = await authenticate_narrator(request), await request.form()
    definition = await definition_in(form)
    game = await loaded(request, definition)  # now, while the campaign's writers need not wait
    given = {"definition": definition, "was": text_in(form, "was")}
    gone, new = await in_thread(campaign.possible_renames, game)
    if gone and "rename" not in form:
        return campaign_page(
            request, campaign, "campaign/renames.html", given=given, gone=gone, new=new
        )
    command = SetGame.read(given | {"rename": form.getall("rename", [])})
    return done(request, campaign, await submit(request, campaign, form, command))


ROUTES = (download, change)
