"""The button under "Did you mean…?", which gives the command again with the suggested text."""

from collections import OrderedDict
from threading import Lock

from msgspec.structs import replace

from proeza.discord.interactions import Interaction
from proeza.discord.replies import BLUE, LONGEST_LABEL, Button, clipped
from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)

_PREFIX = "corrected:"
_REMEMBERED = 1000


def is_correction(custom_id: str) -> bool:
    return custom_id.startswith(_PREFIX)


class Corrections:
    """Keeps the latest corrected commands in memory, since one may not fit in a button's id."""

    def __init__(self) -> None:
        self._commands: OrderedDict[tuple[str, str], list[Interaction]] = OrderedDict()
        self._lock = Lock()

    def offer(self, refused: Interaction, error: ProezaError) -> list[Button]:
        """A button for each of the error's suggestions for an option that was typed."""
        option = error.field or "notation"
        if not error.suggestions or refused.message or option not in refused.options:
            return []
        with self._lock:
            self._commands[refused.user_id, refused.id] = [
                refused.with_option(option, text) for text in error.suggestions
            ]
            if len(self._commands) > _REMEMBERED:
                self._commands.popitem(last=False)
        return [
            Button(
                f"{_PREFIX}{refused.id}:{n}", clipped(text, refused.language, LONGEST_LABEL), BLUE
            )
            for n, text in enumerate(error.suggestions)
        ]

    def take(self, press: Interaction) -> Interaction:
        """The command that a press stands for. It is given out once, so a double click is safe."""
        refused, _colon, choice = press.data.custom_id.removeprefix(_PREFIX).partition(":")
        with self._lock:
            commands = self._commands.pop((press.user_id, refused), None)
        if commands is None:
            message = _("That button was used already, or has expired. Type the command again.")
            raise ProezaError("wrong_state", message)
        return replace(press, data=commands[int(choice)].data, message=None)
