"""A composer's choices: those that still apply, as chips, and the command that they make."""

from collections.abc import Callable, Iterator, Sequence
from hashlib import sha256
from typing import Any, TypeAlias

from litestar.datastructures import MultiDict
from msgspec import Struct
from msgspec.structs import replace

from proeza.campaign.calls.summary import summary
from proeza.campaign.calls.throw import MakeThrow, Retry
from proeza.campaign.views.call_models import CallView
from proeza.campaign.views.models import CharacterView, Overview, SavedRollView
from proeza.campaign.views.preview import Offer, offers_for
from proeza.rules.campaign_options import throw_fields
from proeza.rules.free_roll import OPPONENT, SET, FreeRoll
from proeza.rules.throw import AnyThrow, declarations
from proeza.terms import kinds
from proeza.terms.fields import Field
from proeza.text import Catalogue, Language, Text, fold, formula, plain
from proeza.web.campaign.composer.traits import TraitSlot, slots_of
from proeza.web.forms import submitted

_ = Catalogue(__name__)

Pair: TypeAlias = tuple[str, str]

#: Marks characters whom nobody chose, such as the one whose turn it is. A tap replaces them.
PRESET = ("preset", "yes")
#: The options that are chosen in other ways than as terms.
_NOT_TERMS = ("character", "call", "proposal", "mission", "same_dice")
#: The options that a saved roll takes as they are, and not as changes to its terms.
_HOW = ("action", "who", "hidden", "blind", "override", "dice", "address")
_FEWEST_AS_EVERYONE = 3
#: What the chip of `same_dice` shows. The faces that count are those in the log.
SAME_FACES = "same_faces"
#: Ends the name of the box for what helps single members of a group. `;` parts several.
ONE_MEMBER = ".one"


class ComposerScope(Struct, frozen=True, kw_only=True):
    """What one page's composer offers."""

    throws: Sequence[type[AnyThrow]]
    #: Who may be chosen to act, and whether only one of them may.
    cast: Sequence[CharacterView]
    one_actor: bool = False
    #: Which terms and options may be given.
    allows: Callable[[Field], bool]
    #: Whether saved rolls and weapons are offered, by their names in this language.
    saved_in: Language | None = None
    #: Whether an action may be put to the narrator in words.
    may_propose: bool = False
    #: What it opens with. When `occasion` changes, one that still has its preset starts anew.
    preset: Sequence[Pair] = ()
    occasion: str = ""
    #: What its fields' names start with, on a page that has several.
    prefix: str = ""
    #: The keys that always have a box, and so never a chip.
    boxes: tuple[str, ...] = ()

    def todays(self, kind: type[AnyThrow]) -> type[AnyThrow] | None:
        """That throw, if it is offered. Each version of a game has classes of its own."""
        return next((each for each in self.throws if each.info.name == kind.info.name), None)


class Chip(Struct, frozen=True):
    """Something that will count. One with no `pairs` follows from the sheets, and stays."""

    label: Text
    pairs: tuple[Pair, ...] = ()
    value: Text = ""
    character: CharacterView | None = None


class Composer:
    """Of the choices given, it keeps those that apply. For one value, the last given wins."""

    def __init__(
        self, overview: Overview, scope: ComposerScope, choices: Sequence[Pair], step: str = ""
    ) -> None:
        self.overview, self.scope, self.game = overview, scope, overview.game
        #: The key of the question that was opened, whose value is in a box.
        self.step = step
        self._given = [(name, value) for name, value in choices if value]
        self.chips: list[Chip] = []
        self.boxes: dict[str, str] = {}
        self.saved: SavedRollView | None = None
        self.opponent: CharacterView | None = None
        self.slots: list[TraitSlot] = []
        #: By key, what may be given besides traits and declarations.
        self.terms: dict[str, Field] = {}
        self.offers: list[Offer] = []
        self.actors: list[CharacterView] = []
        self.kind: type[AnyThrow] | None = None
        self._read()

    def _read(self) -> None:
        self._read_proposal()
        self.actors = self._read_actors()
        self.kind = self._read_kind()
        fields = throw_fields(self.kind or FreeRoll)
        self.terms = {
            field.key: field
            for field in fields
            if (self.kind or field.key in ("action", "hidden", "blind"))
            and self._is_term(field)
            and self.scope.allows(field)
        }
        if self.kind:
            self._read_sides(self.kind)
        in_slots = {key for slot in self.slots for key in slot.keys}
        for field in self.terms.values():
            if field.key not in in_slots and field != self.opposing:
                self._read_term(field, self.last(field.key))
        if self.kind:
            self._read_declarations(self.kind, retry=False)
        self._read_same_dice()

    def _is_term(self, field: Field) -> bool:
        picks = self.kind.info.picks if self.kind else ()
        if field in picks or field.key in _NOT_TERMS:
            return False
        if field.term.kind.boxes:  # a group's own numbers, which only a correction brings
            return bool(self.last(field.key))
        if self.saved and field.term.role == "argument":
            return False
        is_named = field.key == "who" and bool(self.actors)
        return not is_named and field.term.role not in ("decision", "declaration")

    def last(self, *keys: str) -> str:
        return next((value for name, value in reversed(self._given) if name in keys), "")

    def _read_proposal(self) -> None:
        number = self.last("proposal")
        for proposal in self.overview.proposals:
            if str(proposal.entry) == number and self.scope.saved_in:
                label = _("Proposal of {name}", name=proposal.name)
                self.chips.append(Chip(label, (("proposal", number),)))

    def _read_same_dice(self) -> None:
        if self.kind and self.scope.saved_in and (number := self.last("same_dice")):
            pairs = ("same_dice", number), (SAME_FACES, self.last(SAME_FACES))
            self.chips.append(Chip(_("Same dice"), pairs, self.last(SAME_FACES)))

    def _read_actors(self) -> list[CharacterView]:
        cast = {character.name: character for character in self.scope.cast}
        if self.scope.one_actor and len(cast) == 1:
            return [*cast.values()]
        names = dict.fromkeys(v for k, v in self._given if k == "character" and v in cast)
        actors = [cast[name] for name in names][-1 if self.scope.one_actor else 0 :]
        mark = (PRESET,) * (PRESET in self._given)
        is_group = bool((kind := self._named_kind()) and kind.info.seating == "group")
        if is_group and (leader := cast.get(self.last("leader"))) in actors:
            actors.sort(key=lambda each: each != leader)
        if len(actors) >= _FEWEST_AS_EVERYONE and actors == self.party and not is_group:
            pairs = (*(("character", each.name) for each in actors), *mark)
            self.chips.append(Chip(_("Everyone"), pairs, str(len(actors))))
            return actors
        for each in actors:
            leads = _("leads") if is_group and each is actors[0] else ""
            self.chips.append(Chip(each.name, (("character", each.name), *mark), leads, each))
        return actors

    @property
    def party(self) -> list[CharacterView]:
        return [c for c in self.scope.cast if not c.sheet.npc and self.overview.takes_part(c)]

    def saved_rolls(self) -> list[SavedRollView]:
        """The chosen character's and the table's."""
        alone = self.actors[0] if len(self.actors) == 1 else None
        rolls = self.overview.rolls_for(alone) if self.scope.saved_in else []
        return [roll for roll in rolls if not roll.throw or roll.throw in self.game.by_name]

    def weapons(self) -> list[SavedRollView]:
        """The game's, which any character can use."""
        if not (self.scope.saved_in and self.actors):
            return []
        taken = {fold(roll.name) for roll in self.saved_rolls()}
        return [
            SavedRollView(w.name.text(self.scope.saved_in), "", False, w.throw, w.terms)
            for w in self.game.weapons
            if taken.isdisjoint(map(fold, w.spellings))
        ]

    def _read_kind(self) -> type[AnyThrow] | None:
        if name := self.last("saved"):
            rolls = (*self.saved_rolls(), *self.weapons())
            self.saved = next((roll for roll in rolls if roll.name == name), None)
        if self.saved:
            secret = _.within("throw", "Hidden") if self.saved.secret else ""
            self.chips.append(Chip(name, (("saved", name),), secret or self.saved.notation))
            return self.game.by_name.get(self.saved.throw, FreeRoll)
        kind = self._named_kind()
        if kind and self.scope.throws[1:]:
            self.chips.append(Chip(title_of(kind), (("throw", kind.info.name),)))
        return kind

    def _named_kind(self) -> type[AnyThrow] | None:
        """The throw that was chosen, or the only one that is offered."""
        throws, name = self.scope.throws, self.last("throw")
        return next((each for each in throws if each.info.name == name or not throws[1:]), None)

    @property
    def opposing(self) -> Field | None:
        """The term that names the other side."""
        field = self.kind.opponent_field() if self.kind else None
        return field if field and field.key in self.terms else None

    def _read_sides(self, kind: type[AnyThrow]) -> None:
        self._read_slots(kind, 0, self.actors)
        if not self.opposing:
            return
        name = self.last(self.opposing.key)
        if any(fold(name) == fold(actor.name) for actor in self.actors):
            return
        playing = (each for each in self.overview.characters if not each.retired)
        self.opponent = next((each for each in playing if fold(each.name) == fold(name)), None)
        if self.step == self.opposing.key:
            self.boxes[self.step] = name
        elif name:
            label = _("against {name}", name=name)
            self.chips.append(Chip(label, ((self.opposing.key, name),), "", self.opponent))
        self._read_slots(kind, 1, [self.opponent] if self.opponent else [])

    def _read_slots(self, kind: type[AnyThrow], seat: int, sheets: Sequence[CharacterView]) -> None:
        for slot in slots_of(kind, seat, sheets, self.game.layout):
            if not self.scope.allows(slot.picks[0]):
                continue
            self.slots.append(slot)
            given = [pair for pair in self._given if pair[0] in slot.keys]
            given = given if slot.many else given[-1:]
            for trait in (trait for trait in slot.traits if trait.pair in given):
                self.chips.append(Chip(trait.label, (trait.pair,), trait.value))
            if slot.term and slot.term.key in self.terms:
                self._read_term(slot.term, dict(given).get(slot.term.key, ""), slot.key)
            if slot.many and kind.info.seating == "group":
                field = for_one_member(slot)
                self.terms[field.key] = field

    def _read_term(self, field: Field, value: str, step: str = "") -> None:
        is_always_open = field.key in self.scope.boxes or field.term.kind.boxes
        if self.step == (step or field.key) or is_always_open:
            self.boxes[field.key] = value
        elif value:
            self.chips.append(term_chip(field, value, self.overview))

    def _read_declarations(self, kind: type[AnyThrow], *, retry: bool) -> None:
        """What goes with the throw: what is declared, and what the sheets bring unasked."""
        keeper, is_alone = self.game.bookkeeper, len(self.actors) == 1
        seated = [*((0, actor) for actor in self.actors), (1, self.opponent)]
        for seat, each in ((seat, each) for seat, each in seated if each):
            for what in declarations(kind, seat):
                said = _("{what} of {name}", what=keeper.label(what), name=each.name)
                if what in each.waiting:
                    self.chips.append(Chip(said, value=str(each.waiting[what])))
                elif what in each.compelled:
                    self.chips.append(Chip(said))
            for condition in () if retry else each.active_conditions:
                label = condition.label(self.game)
                self.chips.append(Chip(formula("{name}: {what}", name=each.name, what=label)))
        sides = [self.actors[0] if is_alone else None, self.opponent]
        for offer in offers_for(kind, sides, retry=retry):
            what, pair = offer.field.term.declares, (offer.field.key, str(offer.character))
            owner = sides[offer.field.term.seat]
            if offer.compelled or (owner and what in owner.waiting):
                continue
            if not self.scope.allows(offer.field):
                continue
            self.offers.append(offer)
            if pair in self._given:
                self.chips.append(Chip(self.offer_words(offer), (pair,)))

    def offer_words(self, offer: Offer) -> Text:
        what = self.game.bookkeeper.label(offer.field.term.declares)
        return _("{what} of {name}", what=what, name=offer.name)

    @property
    def pairs(self) -> list[Pair]:
        """All that is on the screen."""
        chosen = (pair for chip in self.chips for pair in chip.pairs)
        return [*chosen, *((key, text) for key, text in self.boxes.items() if text)]

    def has(self, *keys: str) -> bool:
        return any(name in keys for name, _value in self.pairs)

    @property
    def fingerprint(self) -> str:
        """Differs once the chips would, or the numbers that they stand for.

        Life is left out, or each blow would stop everyone else's tap.
        """
        said = [(plain(c.label, "en"), c.pairs, plain(c.value, "en")) for c in self.chips]
        sides = filter(None, (*self.actors, self.opponent)) if self.kind else ()
        sheets = [
            (name, value)
            for each in sides
            for values in each.sheet.sections.values()
            for name, value in values.items()
            if not any(own.name == name and own.maximum for own in each.tracked)
        ]
        state = (said, sheets, self.saved, self.game.definition)
        return sha256(ascii(state).encode()).hexdigest()[:16]

    def options(self) -> dict[str, Any]:
        """What `MakeThrow` takes for `kind`, from what is on the screen and nothing else."""
        declared = {offer.field.key for offer in self.offers}
        pairs = [
            (key.removesuffix(ONE_MEMBER), "true" if key in declared else part)
            for key, value in self.pairs
            for part in (value.split(";") if key.endswith(ONE_MEMBER) else [value])
        ]
        options = submitted(throw_fields(self.kind or FreeRoll), MultiDict(pairs))
        return options | {"character": [actor.name for actor in self.actors]}

    def command(self, **how: Any) -> MakeThrow | Retry:
        """The throw, with `call` or `dice` if they are given."""
        kind, options = self.kind or FreeRoll, self.options() | how
        if not self.saved:
            return MakeThrow(kind.info.name, options)
        # Asked for by name, since a player may use terms that the narrator has saved for them.
        named = {key: options.pop(key) for key in (*_NOT_TERMS, *_HOW) if key in options}
        if self.opposing and self.opposing.key in options:
            named[OPPONENT.key] = options.pop(self.opposing.key)
        if options:
            named[SET.key] = by_plain_names(kind, options)
        return MakeThrow(FreeRoll.info.name, named | {"notation": self.saved.name})


class RetryComposer(Composer):
    """Another try at a failed throw, whose terms stay as they were."""

    def __init__(
        self,
        overview: Overview,
        scope: ComposerScope,
        choices: Sequence[Pair],
        step: str,
        failed: CallView,
    ) -> None:
        self.failed = failed
        super().__init__(overview, scope, choices, step)

    def _read(self) -> None:
        failed, known = self.failed, {each.id: each for each in self.overview.characters}
        seated = [known.get(s.character or 0) for s in failed.seats if s.state != "dropped"]
        if failed.kind.info.seating == "opposed":
            self.opponent = seated.pop()
        self.kind, self.actors = failed.kind, list(filter(None, seated))
        title = _("Again: {throw}", throw=summary(failed, self.game).title)
        self.chips.append(Chip(title, (("retry", str(failed.number)),)))
        if failed.hidden:
            self.chips.append(Chip(_.within("throw", "Hidden")))
        self.chips += map(Chip, failed.conditions)
        keys = ("ease",) * bool(failed.easing_left) + ("dice", "address", "override")
        self.terms = {field.key: field for field in Retry.fields() if field.key in keys}
        for field in self.terms.values():
            self._read_term(field, self.last(field.key))
        self._read_declarations(failed.kind, retry=True)
        self._read_same_dice()

    def command(self, **how: Any) -> Retry:
        declared = [o.field.term.declares for o in self.offers if self.has(o.field.key)]
        options = {key: value for key, value in self.pairs if key in (*self.terms, "same_dice")}
        return Retry.read(options | {"entry": self.failed.number, "declare": declared} | how)


def for_one_member(slot: TraitSlot) -> Field:
    """A box for what helps one member of a group and no other, such as `Ana:+1`."""
    term = replace(slot.picks[0].term, kind=kinds.Words(), label=_("For one member alone"))
    return Field(slot.key + ONE_MEMBER, slot.key + ONE_MEMBER, term)


def title_of(kind: type[AnyThrow]) -> Text:
    return _("Dice") if kind is FreeRoll else kind.info.title


def term_chip(field: Field, value: str, overview: Overview) -> Chip:
    kind, pairs = field.term.kind, ((field.key, value),)
    if isinstance(kind, kinds.Flag):
        return Chip(field.title, pairs, "" if fold(value) == "true" else _("no"))
    if field.key == "action":
        return Chip(formula("“{words}”", words=value), pairs)
    if field.term.role == "argument":
        return Chip(value, pairs)
    return Chip(field.title, pairs, dict(named_values(field, overview)).get(value, value))


def named_values(field: Field, overview: Overview) -> Iterator[tuple[str, Text]]:
    """The values of a term that have names, each with its label."""
    kind = field.term.kind
    if isinstance(kind, kinds.Choice):
        yield from ((option.key, option.label) for option in kind.options)
    else:
        yield from ((name, kind.label(name)) for name in kind.suggestions(overview.rules))


def by_plain_names(kind: type[AnyThrow], options: dict[str, Any]) -> dict[str, Any]:
    """Options as a saved throw takes them. In a game from a file, a term names its own trait."""
    names = {field.key: name for name, field in kind.plain_names().items()}
    names |= {pick.key: names[pick.term.fills] for pick in kind.info.picks if pick.term.fills}
    return {names[key]: value for key, value in options.items() if key in names}
