"""Commands and button presses in a channel that is tied to a campaign."""

from collections.abc import Iterable
from typing import Any

from proeza.campaign.calls.throw import MakeThrow
from proeza.campaign.calls.words import call_report
from proeza.campaign.context import AnyCommand
from proeza.campaign.views.call_models import CallView
from proeza.campaign.views.models import Written
from proeza.campaign.views.summaries import character_report, overview_report
from proeza.dice import SERVER_BUDGET
from proeza.discord import ties
from proeza.discord.any_game import assignments
from proeza.discord.autocomplete import split_names
from proeza.discord.buttons import (
    OLD_BUTTON,
    TYPED,
    ButtonAction,
    Buttons,
    blow_command,
    has_choices,
)
from proeza.discord.interactions import Interaction, SourceMessage
from proeza.discord.menu import JOINING_VERBS, SlashCommand
from proeza.discord.replies import Post, Reply, posts, text_posts, warning_posts
from proeza.reports.report import Report, note, notice
from proeza.rules.perform import take_odds_flag
from proeza.service.campaign import Campaign
from proeza.service.throws import odds_query, waits_for_players
from proeza.terms.campaign_kinds import Assignments, Several
from proeza.text import Catalogue, ProezaError, all_of, at_most

_ = Catalogue(__name__)

# In one reply: calls with their buttons, and further calls by number alone.
_MOST_CALLS = 10
_MOST_NUMBERS = 30


class TiedChannel:
    """Handles one interaction, with the rights that its user has in the campaign."""

    def __init__(self, campaign: Campaign, interaction: Interaction) -> None:
        joining = (
            not interaction.message and interaction.command.rpartition(" ")[2] in JOINING_VERBS
        )
        self.campaign = ties.as_user(campaign, interaction.user_id, joining=joining)
        self._interaction = interaction
        self._language = interaction.language
        self._buttons = Buttons(self.campaign, self._language)

    # Commands

    def run_command(self, slash: SlashCommand) -> Reply:
        """Make a throw, or give one of the campaign's own commands."""
        options = self._options(slash)
        if slash.throw and take_odds_flag(options):
            return self._odds(slash.throw.info.name, options)
        if (slash.throw or slash.name in ("retry", "search")) and "call" not in options:
            options["call"] = waits_for_players(self.campaign, options)
        if slash.throw:
            return self._run(MakeThrow(slash.throw.info.name, options))
        assert slash.command
        return self._run(slash.command.read(options))

    def _odds(self, throw: str, options: dict[str, Any]) -> Reply:
        """The odds and, for a secret throw, its public card. Private, as terms may be hidden."""
        query = odds_query(self.campaign, throw, options)
        shown = [*self._privately(odds.report() for odds in query.solve(SERVER_BUDGET)).private]
        if options.get("hidden") or options.get("blind"):
            options.pop("attempts", None)
            cards = self.campaign.players_would_see(MakeThrow(throw, options))
            shown += self._privately([Report(_("What the players will see"), ()), *cards]).private
        return Reply(private=shown)

    def waiting(self) -> Reply:
        overview = self.campaign.overview(most_calls=_MOST_CALLS + _MOST_NUMBERS)
        mine = sorted(overview.calls, key=lambda call: not any(s.may_answer for s in call.seats))
        shown = [*self._overview(), *self._panels(mine[:_MOST_CALLS])]
        if not mine:
            shown += text_posts(_("No call is waiting."), self._language)
        if rest := [call.number for call in mine[_MOST_CALLS:]]:
            numbers = at_most(rest, len(rest), overview.open_calls - _MOST_CALLS)
            more = _("Also waiting, for /campaign answer: {calls}.", calls=all_of(numbers))
            shown += text_posts(more, self._language)
        return Reply(private=shown)

    def sheet(self) -> Reply:
        campaign = self.campaign
        if name := self._interaction.options.get("character"):
            characters = [campaign.character(name)]
        else:
            characters = [c for c in campaign.characters() if c.id in campaign.viewer.characters]
        if not characters:
            raise ProezaError("missing_term", _("Say which character."), "character")
        return self._privately(character_report(each, campaign.game) for each in characters)

    def tie_player(self) -> Reply:
        options = self._interaction.options
        names = self._character_names(options.get("character", ""))
        names = ties.tie_player(self.campaign, str(options["user"]), names)
        message = (
            _("That user now plays {names}.", names=all_of(names))
            if names
            else _("That user now plays nobody.")
        )
        return Reply(private=text_posts(message, self._language))

    def _character_names(self, typed: str) -> list[str]:
        return split_names(typed, (character.name for character in self.campaign.characters()))

    def _options(self, slash: SlashCommand) -> dict[str, Any]:
        options = self._interaction.options
        for field in slash.fields:
            if isinstance(field.term.kind, Several) and field.key in options:
                options[field.key] = self._character_names(options[field.key])
            elif isinstance(field.term.kind, Assignments) and field.key in options:
                options[field.key] = assignments(options[field.key])
        return options

    def _run(self, command: AnyCommand) -> Reply:
        written = self._write(command, self._interaction.id)
        narrates = self.campaign.viewer.narrates
        calls = self._calls(written)
        # The channel's copy lacks a non-player character's numbers.
        worth_a_panel = (call for call in calls if has_choices(call) or call.keeps_numbers)
        panels = self._panels(worth_a_panel) if narrates else []
        books = self._books(written) if narrates else []
        return Reply(
            private=[*panels, *books, *self._notices(written)],
            has_new_entries=True,
            # Any of a narrator's options may name a secret, and a blind answer's may hold faces.
            hides_command=narrates or any(call.blind for call in calls),
        )

    def _books(self, written: Written) -> list[Post]:
        """The entries of bookkeeping of which the narrator sees more than the channel does."""
        public, shown = self.campaign.as_player(), []
        for entry in written.entries[:_MOST_CALLS]:
            if not entry.calls and entry.account != public.entry(entry.number).account:
                shown += posts(entry.report(), self._language)
        return shown

    # Buttons

    def press(self, source: SourceMessage) -> Reply:
        press = ButtonAction.read(self._interaction.data.custom_id)
        if press.campaign != self.campaign.id:
            raise ProezaError("wrong_state", OLD_BUTTON)
        if press.verb == "choices":
            self.campaign.viewer.check_narrates()
            return Reply(private=self._panels([self.campaign.call(press.number)]))
        if press.verb == "ask-session":
            self.campaign.viewer.check_narrates()
            question = _("Start the next session? This cannot be undone.")
            agree = [self._buttons.next_session(press)]
            return Reply(private=warning_posts(question, self._language, agree))
        waits = press.verb == "retry" and waits_for_players(self.campaign, {"entry": press.number})
        if press.verb == "blow":
            command = blow_command(self.campaign, press)
        else:
            command = press.command(self._interaction.options.get(TYPED, ""), waits=waits)
        # A double click is two interactions, but one button of one message.
        key = f"{source.id}:{press.custom_id}" if press.could_repeat else self._interaction.id
        written = self._write(command, key)
        if source.is_private:
            is_effect = press.verb in ("amend", "take-back")
            calls = [self.campaign.call(press.seat)] if is_effect else self._calls(written)
            first, *rest = self._panels(calls) or self._overview()
            books = self._books(written) if self.campaign.viewer.narrates else []
            private = [*rest, *books, *self._notices(written)]
            return Reply(update=first, private=private, has_new_entries=True, hides_command=True)
        is_proposal = press.verb in ("approve", "decline")
        return Reply(
            update=Post(None) if is_proposal else self._without_dead_buttons(source, press.number),
            private=self._notices(written),
            has_new_entries=True,
        )

    def _without_dead_buttons(self, source: SourceMessage, number: int) -> Post:
        """A public message with only the buttons that still do something."""
        call = ties.as_every_player(self.campaign).call(number)
        live = {button.custom_id for button in self._buttons.public(call)}
        return Post(None, tuple(button for button in source.buttons if button.custom_id in live))

    # Both

    def _write(self, command: AnyCommand, key: str) -> Written:
        if self.campaign.viewer.role == "spectator":
            message = _("You play no character here. Take one with /character claim, or make one.")
            raise ProezaError("forbidden", message)
        return self.campaign.run(command, key=f"discord:{key}")

    def _calls(self, written: Written) -> list[CallView]:
        numbers = dict.fromkeys(call.number for entry in written.entries for call in entry.calls)
        return [self.campaign.call(number) for number in list(numbers)[:_MOST_CALLS]]

    def _panels(self, calls: Iterable[CallView]) -> list[Post]:
        """Each call as this user may see it, with what they can do. Never for the channel."""
        panels = []
        for call in calls:
            report = call_report(call, self.campaign.game)
            report = Report(report.title, (note(_("Call {n}", n=call.number)), *report.blocks))
            panels += posts(report, self._language, self._buttons.private(call))
        return panels

    def _overview(self) -> list[Post]:
        overview = self.campaign.overview(most_calls=0)
        buttons = self._buttons.clock(overview) if self.campaign.viewer.narrates else []
        return posts(overview_report(overview), self._language, buttons)

    def _notices(self, written: Written) -> list[Post]:
        if written.repeated:
            return warning_posts(_("That was already done."), self._language)
        return posts(Report(None, tuple(map(notice, written.notices))), self._language)

    def _privately(self, reports: Iterable[Report]) -> Reply:
        first, *rest = reports
        blocks = (*first.blocks, *(block for report in rest for block in report.flattened()))
        return Reply(private=posts(Report(first.title, blocks), self._language))
