"""Characters' sheets: the list, one sheet by itself, its form, and all of them as a spreadsheet."""

from collections.abc import Iterable
from urllib.parse import urlencode

from litestar import get, post

from proeza.campaign.commands import COMMANDS
from proeza.campaign.forum.unasked import usual_throw
from proeza.campaign.views.models import CharacterView, Overview
from proeza.render.cells import csv_text
from proeza.sheets.lists import write_list
from proeza.sheets.refitting import values_in
from proeza.sheets.report import unused_words
from proeza.sheets.rows import sheets_to_rows
from proeza.sheets.sheet import Sheet
from proeza.text import Catalogue, ProezaError
from proeza.web.campaign.composer.choices import Composer, Pair
from proeza.web.campaign.composer.traits import shown, slots_of
from proeza.web.campaign.layout import (
    authenticate,
    authenticate_narrator,
    campaign_page,
    done,
    submit,
)
from proeza.web.campaign.table.composing import scope_of
from proeza.web.forms import text_in
from proeza.web.hosting import in_thread
from proeza.web.limits.write_locks import with_write_lock
from proeza.web.replies.pages import attachment
from proeza.web.visitors import Request, Response, language

_ = Catalogue(__name__)

_EXPERIENCE = "XP"


def numbers_on(characters: Iterable[CharacterView]) -> list[str]:
    """The names of the numbers on any of these sheets."""
    sections = (values for each in characters for values in each.sheet.sections.values())
    return list({name: 0 for own in sections for name in own if isinstance(own[name], int)})


@get("/c/{uid:str}/sheets")
async def sheets(request: Request) -> Response:
    campaign = await authenticate(request)
    own = campaign.viewer.characters
    characters = sorted(
        await in_thread(campaign.characters),
        key=lambda c: (c.retired, c.id not in own, c.sheet.npc),
    )
    tracked = [each.name for character in characters for each in character.tracked]
    numbers = list(dict.fromkeys([_EXPERIENCE, *tracked, *numbers_on(characters)]))
    return campaign_page(
        request, campaign, "sheets/list.html", characters=characters, numbers=numbers
    )


@post("/c/{uid:str}/sheets/award", status_code=200)
async def award(request: Request) -> Response:
    """Change one number for several. Where a game's sheets have no XP, it is a belonging."""
    campaign, form = await authenticate_narrator(request), await request.form()
    names, what, by = form.getall("character", []), text_in(form, "value"), text_in(form, "by")
    if not names:
        raise ProezaError("missing_term", _("Tick who gets it."), "character")
    characters = await in_thread(campaign.characters)
    in_game = [name for section in campaign.game.layout.sections for name in section.names]
    if what in (*in_game, *numbers_on(characters)):
        command = COMMANDS["adjust"].read({"character": names, "value": what, "by": by})
    else:
        command = COMMANDS["give"].read({"character": names, "thing": what, "amount": by})
    # Blank XP starts at 0. Any other blank value is refused, as it is everywhere.
    newcomers = (c.name for c in characters if c.name in names and what not in numbers_on([c]))
    for name in newcomers if what == _EXPERIENCE and what in in_game else ():
        await with_write_lock(request, campaign.do, "edit", character=name, set={what: 0})
    return done(request, campaign, await submit(request, campaign, form, command))


def _character(overview: Overview, number: int) -> CharacterView:
    if (found := next((c for c in overview.characters if c.id == number), None)) is None:
        raise ProezaError("not_found", _("There is no such character."))
    return found


@get("/c/{uid:str}/sheets/{character:int}")
async def sheet(request: Request) -> Response:
    """For whoever plays the character, its traits and weapons set up the table's composer."""
    campaign = await authenticate(request)
    overview = await in_thread(campaign.overview, most_calls=0)
    character = _character(overview, request.path_params["character"])
    scope = scope_of(campaign, overview, language(request))
    who = ("character", character.name)
    composer = Composer(overview, scope, [who]) if scope and character in scope.cast else None
    return campaign_page(
        request,
        campaign,
        "sheets/sheet.html",
        overview=overview,
        character=character,
        rolls=composer.saved_rolls() if composer else (),
        weapons=composer.weapons() if composer else (),
        throws=_throws_by_trait(composer) if composer else {},
        starting=lambda *pairs: urlencode({"start": urlencode([who, *pairs])}),
        shown=shown,
        values_in=values_in,
        unused_words=unused_words,
    )


def _throws_by_trait(composer: Composer) -> dict[str, tuple[Pair, Pair]]:
    """For each value that some throw takes, the choices that use it in the likeliest."""
    found: dict[str, tuple[Pair, Pair]] = {}
    for kind in (usual_throw(composer.game), *composer.scope.throws):
        if kind.info.seating != "group":
            for slot in slots_of(kind, 0, composer.actors, composer.game.layout):
                for trait in slot.traits:
                    found.setdefault(trait.name, (("throw", kind.info.name), trait.pair))
    return found


@get(["/c/{uid:str}/sheets/new", "/c/{uid:str}/sheets/{character:int}/edit"])
async def editor(request: Request) -> Response:
    campaign, character = await authenticate(request), None
    number = request.path_params.get("character")
    if not (campaign.viewer.guest if number is None else campaign.viewer.plays(number)):
        campaign.viewer.check_narrates()
    if number is not None:
        character = _character(await in_thread(campaign.overview, most_calls=0), number)
    return campaign_page(
        request,
        campaign,
        "sheets/form.html",
        character=character,
        sheet=character.typed if character else Sheet(name="", npc="npc" in request.query_params),
        write_list=write_list,
    )


@get("/c/{uid:str}/sheets.csv")
async def spreadsheet(request: Request) -> Response:
    campaign = await authenticate(request)
    every = [character.typed for character in await in_thread(campaign.characters)]
    tongue = language(request)
    text = csv_text(sheets_to_rows(every, campaign.game.layout, tongue), tongue)
    # The mark tells Excel that it is UTF-8.
    return attachment([text.encode("utf-8-sig")], f"{campaign.name}.csv", "text/csv")


ROUTES = (sheets, award, sheet, editor, spreadsheet)
