"""The short form of a test, of which the turn's page holds several: each under its own prefix."""

from collections.abc import Mapping, Sequence
from typing import Any

from litestar.datastructures import MultiDict
from msgspec.structs import replace

from proeza.campaign.views.models import Overview
from proeza.rules.throw import AnyThrow
from proeza.terms.fields import Field
from proeza.web.campaign.throw_setup import ThrowSetup
from proeza.web.forms import Control, Form, pairs_in, text_in


class ShortForm:
    """The fields whose names start with `prefix`. Until it is first sent, it holds the defaults."""

    def __init__(
        self,
        overview: Overview,
        throws: Sequence[type[AnyThrow]],
        form: Form,
        prefix: str,
        *,
        characters: Sequence[str],
        hidden: bool,
        picks: Mapping[str, Sequence[str]] = {},
    ) -> None:
        self.prefix = prefix
        own = fields_under(form, prefix)
        #: The characters that the narrator ticked. With none, it is for all of `characters`.
        self.ticked: list[str] = own.getall("character", [])
        self.hidden = text_in(own, "secrecy") == "hidden" if "secrecy" in own else hidden
        own.extend([("character", name) for name in characters if not self.ticked])
        self.setup = ThrowSetup(overview, throws, own, several=True)
        if picks and "secrecy" not in own:
            own.extend(
                (picker.name, f"{key}={trait}")
                for picker in self.setup.pickers
                for key in picker.keys
                for trait in picks.get(key, ())
            )
            self.setup = ThrowSetup(overview, throws, own, several=True)
        controls = [c for c in self.setup.controls() if not self._is_on_a_sheet(c.field)]
        self.action = str(self.setup.options.get("action", ""))
        self.main = [self._named(c) for c in controls if _is_main(c)]
        self.more = [
            self._named(c)
            for c in controls
            if not _is_main(c) and c.field.key not in ("who", "action")
        ]

    def _is_on_a_sheet(self, field: Field) -> bool:
        return field.term.role == "sheet" and bool(self.setup.opponent or not field.term.seat)

    def _named(self, control: Control) -> Control:
        return replace(control, field=replace(control.field, key=self.prefix + control.field.key))

    @property
    def has_terms(self) -> bool:
        return any(control.changed for control in self.main)

    @property
    def options(self) -> dict[str, Any]:
        """What `MakeThrow` takes. An empty list of traits says that none was left ticked."""
        none: dict[str, Any] = {picker.name: [] for picker in self.setup.pickers if picker.many}
        return none | self.setup.options | {"hidden": self.hidden}


def _is_main(control: Control) -> bool:
    term = control.field.term
    if term.alias and control.field.default:  # a game file's difficulty, which has a usual value
        return True
    return control.field.required or control.widget == "pick" or bool(term.declares or term.seat)


def fields_under(form: Form, prefix: str) -> MultiDict[Any]:
    pairs = pairs_in(form)
    return MultiDict([(k.removeprefix(prefix), v) for k, v in pairs if k.startswith(prefix)])


def without(form: Form, *prefixes: str) -> MultiDict[Any]:
    return MultiDict([pair for pair in pairs_in(form) if not pair[0].startswith(prefixes)])
