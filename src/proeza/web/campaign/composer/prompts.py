"""What a composer asks next, and what else it offers."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal
from urllib.parse import urlencode

from msgspec import Struct
from msgspec.structs import replace

from proeza.campaign.forum.unasked import usual_throw
from proeza.campaign.rolls.values import value_names
from proeza.campaign.views.models import CharacterView, SavedRollView
from proeza.rules.free_roll import FreeRoll
from proeza.rules.throw import AnyThrow
from proeza.terms import kinds
from proeza.terms.fields import Field
from proeza.text import Catalogue, ProezaError, Text, formula
from proeza.web.campaign.composer.choices import (
    PRESET,
    Composer,
    Pair,
    RetryComposer,
    named_values,
    title_of,
)
from proeza.web.campaign.composer.taps import CAST
from proeza.web.campaign.composer.traits import TraitSlot, slots_of
from proeza.web.forms import digits_only

_ = Catalogue(__name__)

MORE, WHAT, _LEADER = "more", "what", "leader"
#: Up to so many values of a number, and skills that may help, get a button each.
_MOST_BUTTONS, _MOST_SKILLS = 10, 6
_SELDOM = ("who", "override", "dice", "address", "blind", "eased", "roll")


class OptionButton(Struct, frozen=True):
    """A button. `name` and `sends` are as `taps.py` reads them."""

    label: Text
    name: Literal["add", "open", "start"]
    sends: str
    value: Text = ""
    character: CharacterView | None = None
    #: Whether it is a whole action, such as a weapon, and not a part of one.
    is_ready: bool = False


class Prompt(Struct, frozen=True):
    key: str
    label: Text | None
    options: Sequence[OptionButton] = ()
    #: The term that may be typed instead.
    box: Field | None = None
    #: For a box of dice, the sheet's values that it may name.
    names: Sequence[Text] = ()

    @property
    def takes_dice(self) -> bool:
        return bool(self.box and isinstance(self.box.term.kind, kinds.Notation))

    @property
    def digits_only(self) -> bool:
        return bool(self.box and digits_only(self.box.term.kind))


def adding(label: Text, *pairs: Pair, value: Text = "", **more: object) -> OptionButton:
    return replace(OptionButton(label, "add", urlencode(pairs), value), **more)


def opening(label: Text, key: str) -> OptionButton:
    return OptionButton(formula("{label}…", label=label), "open", key)


class Prompts:
    """`refusal` is why the throw cannot be made yet, which says what to ask for."""

    def __init__(
        self, composer: Composer, refusal: ProezaError | None, first: Sequence[OptionButton] = ()
    ) -> None:
        self.composer, self._first = composer, first
        self._questions = dict(self._all_questions())
        missing = refusal.field if refusal and refusal.code == "missing_term" else None
        asked = self._question_for(missing) if missing else None
        self.question = self._questions.get(composer.step) or asked or self._worth_asking()
        self.is_ready = bool(composer.kind and not refusal)
        # A weapon names its own trait, so that is asked for only if the sheet lacks it.
        is_unsheeted = composer.saved and any(
            asked == self._questions[s.key] for s in composer.slots if not s.seat
        )
        self.refusal = None if (asked and not is_unsheeted) or not composer.kind else refusal
        is_unchosen = not composer.actors or PRESET in composer.pairs
        needs_actor = (missing and not composer.actors) or (
            is_unchosen and not composer.scope.saved_in
        )
        self.cast = (
            self._cast() if not composer.kind or composer.step == CAST or needs_actor else []
        )

    @property
    def step(self) -> str:
        """The question that the form says is open."""
        asked = self.question
        return asked.key if asked and asked.label else self.composer.step

    def _all_questions(self) -> Iterator[tuple[str, Prompt]]:
        composer = self.composer
        for field in composer.terms.values():
            if not isinstance(field.term.kind, kinds.Flag):
                yield field.key, self._term_question(field)
        for slot in composer.slots:
            yield from dict.fromkeys(slot.keys, self._slot_question(slot)).items()
        if other := composer.opposing:
            yield other.key, Prompt(other.key, _("Against whom?"), self._opponents(other), other)
        leaders = [adding(a.name, (_LEADER, a.name), character=a) for a in composer.actors[1:]]
        if leaders and composer.kind and composer.kind.info.seating == "group":
            yield _LEADER, Prompt(_LEADER, _("Leader"), leaders)
        if composer.step == MORE:
            yield MORE, Prompt(MORE, _("More options"), list(self._extras(seldom=True)))

    def _question_for(self, key: str) -> Prompt | None:
        composer, opposing = self.composer, self.composer.opposing
        fields = composer.kind.fields() if composer.kind else ()
        is_theirs = any(field.key == key and field.term.seat for field in fields)
        if opposing and is_theirs and not composer.has(opposing.key):
            return self._questions[opposing.key]
        return self._questions.get(key)

    def _worth_asking(self) -> Prompt | None:
        """What is nearly always chosen, though the throw could do without it."""
        composer, kind = self.composer, self.composer.kind
        if kind is None:
            return Prompt(WHAT, None, list(self._actions()))
        if composer.step == CAST or isinstance(composer, RetryComposer):
            return None
        opposing = composer.opposing
        theirs = [field for field in kind.fields() if field.term.seat]
        needs_them = kind.info.has_effects or any(f.term.role == "sheet" for f in theirs)
        if opposing and needs_them and not composer.has(*(field.key for field in theirs)):
            return self._questions[opposing.key]
        for key, field in composer.terms.items():
            is_difficulty = key in kind.info.narrators and isinstance(
                field.term.kind, kinds.NumberOrName
            )
            if is_difficulty and not (composer.has(key) or key in self._saved_terms):
                return self._questions[key]
        return None

    @property
    def _saved_terms(self) -> Mapping[str, object]:
        return self.composer.saved.terms if self.composer.saved else {}

    def _cast(self) -> list[OptionButton]:
        composer = self.composer
        is_narrowing = PRESET in composer.pairs and composer.actors[1:]
        others = [c for c in composer.scope.cast if is_narrowing or c not in composer.actors]
        in_sight = [c for c in others if composer.step == CAST or composer.overview.takes_part(c)]
        options = [adding(c.name, ("character", c.name), character=c) for c in in_sight]
        options += [opening(_("Others"), CAST)] * (len(in_sight) < len(others))
        party = composer.party
        if party[1:] and composer.actors != party and not composer.scope.one_actor:
            options.insert(0, adding(_("Everyone"), *(("character", c.name) for c in party)))
        return options

    def _actions(self) -> Iterator[OptionButton]:
        """What the chosen characters can do, the likeliest first."""
        composer, throws = self.composer, self.composer.scope.throws

        def ready(rolls: Sequence[SavedRollView]) -> list[OptionButton]:
            return [adding(roll.name, ("saved", roll.name), is_ready=True) for roll in rolls]

        saved, weapons = composer.saved_rolls(), ready(composer.weapons())
        is_unarmed = composer.overview.scene and not any(roll.throw for roll in saved)
        yield from (*self._first, *ready(saved), *(weapons if is_unarmed else ()))
        usual = usual if (usual := usual_throw(composer.game)) in throws else throws[0]
        slots = slots_of(usual, 0, composer.actors, composer.game.layout)
        traits = next((slot.traits for slot in slots if not slot.many), ())
        others = [
            adding(title_of(kind), ("throw", kind.info.name), is_ready=True)
            for kind in throws
            if (kind is not usual or not traits)
            and (kind.info.seating != "group" or composer.actors[1:])
        ]
        # In a fight, the throws against someone come before all those of the sheet.
        fights = {kind.info.name for kind in throws if composer.overview.scene and _is_blow(kind)}
        blows = [each for each in others if each.sends.partition("=")[2] in fights]
        yield from blows
        for trait in traits:
            yield adding(trait.label, ("throw", usual.info.name), trait.pair, value=trait.value)
        yield from (each for each in others if each not in blows)
        yield from () if is_unarmed else weapons
        if composer.scope.may_propose:
            yield opening(_("Something else"), "action")

    def _opponents(self, field: Field) -> list[OptionButton]:
        """Those in the scene, or else everyone known: the other side first, and the fallen last."""
        composer, overview = self.composer, self.composer.overview
        sheets = {each.name: each for each in overview.characters if not each.retired}
        present = [member.name for member in overview.scene.members] if overview.scene else []
        is_npc = any(actor.sheet.npc for actor in composer.actors)

        def order(name: str) -> tuple[bool, ...]:
            sheet = sheets.get(name)
            is_down = bool(sheet and any(each.is_out for each in sheet.tracked))
            return name not in present, (not sheet or sheet.sheet.npc) == is_npc, is_down

        nearest_first = sorted(sheets, key=lambda name: not overview.takes_part(sheets[name]))
        known = [*present, *nearest_first, *(() if present else overview.met)]
        names = dict.fromkeys(n for n in known if all(n != a.name for a in composer.actors))
        return [
            adding(name, (field.key, name), character=sheets.get(name))
            for name in sorted(names, key=order)
        ]

    def _slot_question(self, slot: TraitSlot) -> Prompt:
        composer = self.composer
        side = composer.opponent if slot.seat else None
        label = _("What does {name} use?", name=side.name) if side else slot.label
        left = (trait for trait in slot.traits if trait.pair not in composer.pairs)
        options = [adding(trait.label, trait.pair, value=trait.value) for trait in left]
        box = slot.term if slot.term and slot.term.key in composer.terms else None
        return Prompt(slot.key, label, options, box)

    def _term_question(self, field: Field) -> Prompt:
        composer = self.composer
        values = [*named_values(field, composer.overview)] or _numbers(field)
        options = [adding(label, (field.key, value)) for value, label in values]
        box = None if isinstance(field.term.kind, kinds.Choice) else field
        names = []
        if composer.kind is FreeRoll and field.term.role == "argument" and composer.actors:
            names = value_names(composer.actors[0], composer.overview)
        return Prompt(
            field.key, field.title, options, box, [*map(composer.game.layout.label, names)]
        )

    @property
    def extras(self) -> list[OptionButton]:
        """What may be added to a throw that could be made as it is."""
        if not self.is_ready or self.composer.step == MORE:
            return []
        has_more = self.composer.scope.saved_in or any(self._extras(seldom=True))
        more = [opening(_("More"), MORE)] if has_more else []
        return [*self._extras(seldom=False), *more]

    def _extras(self, *, seldom: bool) -> Iterator[OptionButton]:
        composer = self.composer
        asked = self.question.key if seldom is False and self.question else None
        if not seldom:
            yield from self._from_sheets(asked)
        in_slots = {key for slot in composer.slots for key in slot.keys}
        for key, field in composer.terms.items():
            is_open = composer.has(key) or key in (asked, *composer.scope.boxes, *in_slots)
            if is_open or self._is_seldom(field) != seldom:
                continue
            if isinstance(field.term.kind, kinds.Flag):
                label = _("Without: {term}", term=field.title) if field.default else field.title
                yield adding(label, (key, str(not field.default).lower()))
            else:
                yield opening(field.title, key)
        is_retry = isinstance(composer, RetryComposer)
        if seldom and not (is_retry or composer.scope.one_actor):
            yield opening(_("Who rolls"), CAST)
        if not seldom and _LEADER in self._questions and not is_retry:
            yield opening(_("Leader"), _LEADER)

    def _from_sheets(self, asked: str | None) -> Iterator[OptionButton]:
        composer = self.composer
        for slot in composer.slots:
            options = self._questions[slot.key].options
            is_set = composer.has(*slot.keys) or self._saved_terms.keys() & slot.keys
            if slot.many and len(options) <= _MOST_SKILLS:
                yield from options
            elif slot.key != asked and (slot.many or not is_set):
                yield opening(slot.label, slot.key)
        for offer in composer.offers:
            if not composer.has(offer.field.key):
                yield adding(composer.offer_words(offer), (offer.field.key, str(offer.character)))

    def _is_seldom(self, field: Field) -> bool:
        if field.key in _SELDOM or field.key in self._saved_terms or field.term.role == "sheet":
            return True
        kind = self.composer.kind
        if kind and field.key in kind.info.narrators and not field.term.seat:
            return False
        is_theirs = field.term.seat and field.term.role != "opponent"
        return bool(
            is_theirs or (field.default and not isinstance(field.term.kind, kinds.Notation))
        )


def _is_blow(kind: type[AnyThrow]) -> bool:
    return bool(kind.opponent_field() and (kind.info.picks or kind.info.has_effects))


def _numbers(field: Field) -> list[tuple[str, Text]]:
    """The few values that a number usually has, if it has such."""
    kind = field.term.kind
    if isinstance(kind, kinds.Whole) and kind.high - kind.low <= _MOST_BUTTONS:
        return [(str(n), formula("{n}", n=n)) for n in range(kind.low, kind.high + 1)]
    if field.default != 0 or not isinstance(kind, kinds.Whole | kinds.Sum):
        return []
    if digits_only(kind):
        return [(str(n), str(n)) for n in (1, 2, 3)]
    return [(f"{n:+}", f"{n:+}".replace("-", "−")) for n in (-2, -1, 1, 2, 3)]
