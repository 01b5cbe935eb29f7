"""A command for each throw of each game, made from the throw's declaration."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from proeza.cli.commands import CliCommand, CliGroup, Games, Options
from proeza.cli.console import Console
from proeza.cli.in_campaign import (
    CAMPAIGN,
    DB,
    PUBLIC_URL,
    check_inside,
    check_outside,
    open_campaign,
    public_address,
    show_written,
    shown_to,
)
from proeza.cli.rules import RULES, rules_in
from proeza.dice import DEFAULT_BUDGET
from proeza.rules.campaign_options import throw_fields
from proeza.rules.perform import perform, request_fields, take_odds_flag
from proeza.rules.throw import AnyThrow, Odds
from proeza.terms.fields import Field

if TYPE_CHECKING:
    from proeza.rules.game import Game


def throw_command(throw: type[AnyThrow], games: Games) -> CliCommand:
    alone, recorded = _options(throw)
    info, run = throw.info, partial(make_throw, throw, games)
    fields = [*alone, *recorded]
    return CliCommand(info.command, info.summary, fields, run, aliases=info.words.values())


def _options(throw: type[AnyThrow]) -> tuple[list[Field], list[Field]]:
    """The options that need no campaign, and those that do."""
    alone = {field.key: field for field in (*request_fields(throw), RULES)}
    recorded = [f for f in (CAMPAIGN, *throw_fields(throw), DB, PUBLIC_URL) if f.key not in alone]
    return list(alone.values()), recorded


def make_throw(throw: type[AnyThrow], games: Games, console: Console, options: Options) -> None:
    if CAMPAIGN.key in options:
        _in_campaign(console, throw, options, games)
        return
    check_outside(options, _options(throw)[1])
    path = options.pop(RULES.key, None)
    house = rules_in(path, games()) if path else {}
    answer = perform(throw, options, house.get(throw.info.name.partition(".")[0]))
    if not console.wants_json:
        console.show(answer.report())
    else:
        console.dump([answer.data()] if isinstance(answer, Odds) else answer.objects())


def _in_campaign(
    console: Console,
    throw: type[AnyThrow],
    options: Options,
    games: Games,
) -> None:
    check_inside(options)
    wants_odds = take_odds_flag(options)
    public_url = public_address(options)
    with open_campaign(options, games) as campaign:
        if not wants_odds:
            show_written(console, campaign, campaign.throw(throw.info.name, **options), public_url)
            return
        from proeza.service.throws import odds_query

        query = odds_query(shown_to(console, campaign), throw.info.name, options)
        for odds in query.solve(DEFAULT_BUDGET):
            console.answer(odds.report(), odds.data())


def commands(games: Games) -> Iterator[CliGroup]:
    for game in games():
        yield CliGroup(game.key, game.summary, [partial(_of_game, game, games)])


def _of_game(game: "Game", games: Games) -> Iterator[CliCommand]:
    for throw in game.throws:
        yield throw_command(throw, games)
    from proeza.cli.advice import advice_command

    for kind in game.advice:
        yield advice_command(kind, games)
