"""A campaign's house rules: a form for the simple ones, and TOML for all of them."""

from typing import Any

from litestar import get, post

from proeza.campaign.settings.commands import SetRules
from proeza.readers.decoding import decode
from proeza.rules.house_rules import read_rules, write_rules
from proeza.terms.fields import as_json
from proeza.terms.kinds import Flag
from proeza.text import Catalogue, ProezaError
from proeza.web.campaign.layout import (
    authenticate,
    authenticate_narrator,
    campaign_page,
    done,
    submit,
)
from proeza.web.forms import controls, file_in, submitted, text_in
from proeza.web.hosting import in_thread
from proeza.web.settings import settings_of
from proeza.web.visitors import Request, Response, language

_ = Catalogue(__name__)

_ABSENT = object()
_CHANGED_MEANWHILE = _(
    "Someone else has changed the same table. Nothing was saved: copy your text, and open this "
    "page again."
)


@get("/c/{uid:str}/rules")
async def rules(request: Request) -> Response:
    campaign = await authenticate(request)
    overview = await in_thread(campaign.overview, most_calls=0)
    return campaign_page(
        request,
        campaign,
        "campaign/rules.html",
        overview=overview,
        definition=await in_thread(campaign.definition) if overview.game.definition else None,
        controls=controls(overview.rules.fields(), as_json(overview.rules)),
        toml=write_rules(campaign.game, overview.rules, language(request)),
    )


@post("/c/{uid:str}/rules", status_code=200)
async def change(request: Request) -> Response:
    """The rules that the narrator changed in the form. The rest stay as they are now."""
    campaign, form = await authenticate_narrator(request), await request.form()
    fields = campaign.game.rules.fields()
    unticked = {field.key: "false" for field in fields if isinstance(field.term.kind, Flag)}
    sent = unticked | submitted(fields, form)
    changed = {key: text for key, text in sent.items() if text != text_in(form, f"was.{key}")}
    return done(request, campaign, await submit(request, campaign, form, SetRules(set=changed)))


@post("/c/{uid:str}/rules/file", status_code=200)
async def replace(request: Request) -> Response:
    """A file replaces every rule. Of the page's text, only what the narrator changed counts."""
    campaign, form = await authenticate_narrator(request), await request.form()
    data = await file_in(form)

    def read(text: str) -> dict[str, Any]:
        if (own := read_rules(text, settings_of(request).games).get(campaign.game.key)) is None:
            message = _("These rules have no line that says [{game}].", game=campaign.game.key)
            raise ProezaError("invalid_rules", message)
        found: dict[str, Any] = as_json(own)
        return found

    def wanted() -> dict[str, Any]:
        typed = read(text_in(form, "toml") if data is None else decode(data))
        if not (shown := text_in(form, "was.toml")):
            return typed
        return _merged(read(shown), typed, as_json(campaign.overview(most_calls=0).rules))

    command = SetRules(set=await in_thread(wanted))
    return done(request, campaign, await submit(request, campaign, form, command))


def _merged(shown: dict[str, Any], typed: dict[str, Any], now: dict[str, Any]) -> dict[str, Any]:
    """The rules in force `now`, with the changes that turned those `shown` into those `typed`."""
    merged = {}
    for key in typed | now:
        before, own, other = (each.get(key, _ABSENT) for each in (shown, typed, now))
        if own == before:
            own = other
        elif isinstance(before, dict) and isinstance(own, dict) and isinstance(other, dict):
            own = _merged(before, own, other)
        elif isinstance(own, list) and other not in (before, own):
            raise ProezaError("wrong_state", _CHANGED_MEANWHILE)
        if own is not _ABSENT:
            merged[key] = own
    return merged


ROUTES = (rules, change, replace)
