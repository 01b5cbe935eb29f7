"""A band of results as a rulebook writes it, such as `7-9` or `10+`, and the formula for that."""

import re
from collections.abc import Iterable, Mapping

from proeza.text import Catalogue, Message, joined

_ = Catalogue(__name__)

_BAND = re.compile(
    r"(?i)\(?(?:(?P<left>[^\W\d][\w +*.-]*?)(?: ?(?:>=|=) ?| ))??(?:(?:entre|between|de|from) )?"
    r"(?P<low>\d+)(?:(?P<open>[-+])$| ?[-−–] ?| (?:a|e|y|to|and) |$)(?P<high>\d+)?\)?"
)
_LONGEST = 100


def subject_of(steps: Mapping[str, str], result: str, amounts: Iterable[str]) -> str:
    """The step that a band is most likely about. A `result` that is in the `amounts` is damage."""
    is_damage = result and any(re.search(rf"\b{re.escape(result)}\b", each) for each in amounts)
    rolled = (name for name, text in steps.items() if re.search(r"[\d)]d[\d(F%]", text))
    likely = ["total"] if "total" in steps else list(rolled) if is_damage else [result]
    return next(filter(None, (*likely, *reversed([*steps]))), "1")


def band(text: str, subject: str) -> Message | None:
    if not (found := _BAND.fullmatch(text) if len(text) <= _LONGEST else None):
        return None
    name, low = found["left"] or subject, int(found["low"])
    if re.search(r"\w \w", name):  # words, as in `total maior que 14`
        return None
    if found["open"] or not found["high"]:
        sign = {"+": ">=", "-": "<="}.get(found["open"], "=")
        return joined([f"{name} {sign} {low}"])
    low, high = sorted((low, int(found["high"])))
    return joined([f"{name} >= {low}", _.within("formula", "and"), f"{name} <= {high}"], " ")


def meant(why: Message, text: Message | None) -> Message:
    if text is None:
        return why
    return joined([why, _("Did you mean {name}?", name=_("“{text}”", text=text))], " ")
