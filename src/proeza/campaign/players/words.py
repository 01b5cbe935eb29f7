"""A proposal in words: all that approving it would do."""

from collections.abc import Iterator, Mapping
from typing import Any

from proeza.campaign.characters.renamed import request_now
from proeza.campaign.handler import BLANK
from proeza.campaign.log.hashing import Unseal
from proeza.campaign.log.values import Request
from proeza.campaign.state.current import State
from proeza.campaign.state.lookups import call_text, name_of
from proeza.campaign.state.records import Proposal
from proeza.rules.effects import signed
from proeza.rules.game import Game
from proeza.terms.fields import Field
from proeza.text import Catalogue, Message, Text, all_of, formula, joined

_ = Catalogue(__name__)


def proposal_words(state: State, proposal: Proposal, unseal: Unseal) -> Message:
    about, request = call_text(proposal.about, unseal), unseal(proposal.request, Request)
    name = name_of(state, proposal.character, unseal) if proposal.character else BLANK
    action, game = about.words.get("action"), state.game
    if request is None:
        said = joined(filter(None, (action or BLANK, game.layout.label(about.trait))), " · ")
        return _("{name} proposes: {action}", name=name, action=said)
    request = request_now(state, request, proposal.entry)
    options = request.options
    if request.kind == "claim":
        asks = _("{player} asks to play {name}.", player=str(options.get("player")), name=name)
        return (
            joined([asks, _("Somebody plays them already.")], " ") if options.get("taken") else asks
        )
    if request.kind == "add":
        return _("A new character is proposed: {values}", values=_edits(options, game))
    if request.kind == "edit":
        return _(
            "{name} proposes to change their sheet: {values}",
            name=name,
            values=_edits(options, game),
        )
    parts = _throw(request, game) if request.kind == "throw" else _change(options, game)
    return _(
        "{name} proposes: {action}", name=name, action=joined(filter(None, (action, *parts)), " · ")
    )


def _edits(texts: Mapping[str, Any], game: Game) -> Message:
    def label(heading: str) -> Text:
        section, _dot, name = heading.partition(".")
        is_own = any(section == each.key and not each.names for each in game.layout.sections)
        return name if is_own else _HEADINGS.get(heading) or game.layout.label(heading)

    def said(heading: str, text: str) -> Text:
        signs = (each.sign for each in game.layout.sections if heading.startswith(f"{each.key}."))
        sign = next(signs, "").replace("-", "−") if text.isdecimal() else ""
        return sign + text if sign else game.layout.label(text) or BLANK

    in_order = sorted(texts.items(), key=lambda item: item[0] not in _HEADINGS)
    return joined(
        (
            formula("{name}: {text}", name=label(heading), text=said(heading, str(text)))
            for heading, text in in_order
        ),
        " · ",
    )


_HEADINGS = {"Nome": _("Name"), "Jogador": _("Player"), "Nível": _("Level")}


def _change(options: Mapping[str, Any], game: Game) -> Iterator[Text]:
    by = options.get("by", options.get("amount", 1))
    name = game.layout.label(str(options.get("value") or options.get("thing")))
    yield signed(name, by)
    yield joined(options.get("dice", ())) if options.get("dice") else ""
    yield str(options.get("reason", ""))


def _throw(request: Request, game: Game) -> Iterator[Text]:
    yield throw_words(request.throw, request.options, game)
    if needs := needed(request, game):
        yield _("waits for: {terms}", terms=all_of(field.title for field in needs))


def needed(request: Request, game: Game) -> tuple[Field, ...]:
    kind = game.by_name.get(request.throw)
    return tuple(field for field in kind.fields() if field.key in request.needs) if kind else ()


def throw_words(throw: str, terms: Mapping[str, Any], game: Game) -> Text:
    """A throw that is yet to be made, with the terms that it has been given."""
    if (kind := game.by_name.get(throw)) is None:
        return throw

    def said(value: object) -> Text | int:
        if isinstance(value, bool):
            return _("yes") if value else _("no")
        if isinstance(value, list | tuple):
            return joined(map(said, value))
        return value if isinstance(value, int) else game.layout.label(str(value))

    given = (field for field in (*kind.info.picks, *kind.fields()) if field.key in terms)
    words = (formula("{label}: {value}", label=f.title, value=said(terms[f.key])) for f in given)
    return joined([kind.info.title, *words], " · ")
