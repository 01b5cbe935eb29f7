"""A command for each of a game's kinds of advice, and `proeza campaign luck`."""

import sys
from collections.abc import Iterator
from functools import partial
from typing import Any

from proeza.campaign.staging import advice_fields
from proeza.cli.commands import Command, Games, Options
from proeza.cli.console import Console
from proeza.cli.playing import DB, ONLY, WHICH, check_outside, open_campaign, shown_to
from proeza.cli.rules import RULES, rules_in
from proeza.dice import DEFAULT_BUDGET
from proeza.kernel.advice import Advice, Counsel
from proeza.kernel.kinds import NAME, words_choice
from proeza.kernel.terms import Field, Term
from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)

_CAMPAIGN = Field(
    "campaign",
    "campaign",
    Term(NAME, _("Campaign"), _("Use this campaign's sheets and house rules.")),
)
_DRAWN = Field(
    "format",
    "format",
    Term(
        words_choice("text", "json", "bbcode", "markdown", "svg", "csv"),
        _("Format"),
        _("How to print: svg is a picture, and csv a spreadsheet."),
    ),
)


def advice_command(kind: type[Advice[Any]], games: Games) -> Command:
    question = kind.question
    alone = {field.key: field for field in (*kind.asked(), RULES)}
    recorded = [field for field in (_CAMPAIGN, *advice_fields(kind), DB) if field.key not in alone]

    def run(console: Console, options: Options) -> None:
        form = _DRAWN.read(options.pop(_DRAWN.key, console.output.format))
        if form not in ("svg", "csv"):
            console.output = console.output.replace(format=form)
        if _CAMPAIGN.key in options:
            counsel = _in_campaign(console, kind, options, games)
        else:
            check_outside(options, recorded)
            house = rules_in(options.pop(RULES.key, None), games())
            counsel = kind.ask(options, house.get(question.name.partition(".")[0]), DEFAULT_BUDGET)
        _show(console, counsel, form)

    return Command(
        question.command,
        question.summary,
        [*alone.values(), *recorded, *([_DRAWN] if question.is_heat_map else [])],
        run,
        aliases=question.words.values(),
        output=("json", "flavour") if question.is_heat_map else None,
    )


def _in_campaign(
    console: Console,
    kind: type[Advice[Any]],
    options: Options,
    games: Games,
) -> Counsel:
    from proeza.service.advice import advise

    if RULES.key in options:
        message = _("A campaign has its own house rules, so it takes no --rules.")
        raise ProezaError("usage", message, RULES.key)
    with open_campaign(options, games) as campaign:
        return advise(shown_to(console, campaign), kind, options)


def _show(console: Console, counsel: Counsel, form: str) -> None:
    from proeza.render import heat

    if counsel.heat and form == "svg":
        picture = heat.svg(counsel.heat, console.language, counsel.question.title)
        sys.stdout.buffer.write(picture.encode() + b"\n")
    elif counsel.heat and form == "csv":
        sys.stdout.buffer.write(heat.csv(counsel.heat, console.language).encode("utf-8-sig"))
    else:
        console.answer(counsel.report(), counsel.data())


def commands(games: Games) -> Iterator[Command]:
    yield Command(
        "luck",
        _("Do the dice hate anyone? Each character's luck against what was expected."),
        [WHICH, ONLY, DB],
        partial(_luck, games),
        aliases=("sorte", "suerte"),
    )


def _luck(games: Games, console: Console, options: Options) -> None:
    from proeza.service.advice import luck

    with open_campaign(options, games) as campaign:
        found = luck(campaign, options.get(ONLY.key))
    console.answer(found.report(), found.data())
