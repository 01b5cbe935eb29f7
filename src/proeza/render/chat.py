"""A ruling as a line or two with no markup, to be shared in any chat."""

from proeza.render.parts import SEPARATOR, faces, written
from proeza.reports.gist import Gist
from proeza.reports.report import Verdict
from proeza.text import Language, Text, joined


def chat_message(
    title: Text, gist: Gist, amount: Text | None, language: Language, last: Text | None = None
) -> str:
    """As in `Bruna · Sword → Orc: Hit · Damage 8`, then the dice, the reason and `last`."""
    verdict = gist.verdict or Verdict("")
    outcome = [part for part in (verdict.words, amount) if part]
    first = written(
        joined([title, joined(outcome, SEPARATOR)], ": ") if outcome else title, language
    )
    dice = (joined(filter(None, (name, faces(own))), " ") for name, own in gist.dice)
    second = written(joined(filter(None, (*dice, verdict.reason, last)), SEPARATOR), language)
    return f"{first}\n🎲 {second}" if second else first
