"""The table's composer: what it offers each viewer, what a tap records, and what it then shows."""

from collections.abc import Iterator, Sequence
from urllib.parse import parse_qsl, urlencode

from litestar.datastructures import MultiDict
from msgspec import Struct
from msgspec.structs import replace

from proeza.campaign.calls.summary import summary
from proeza.campaign.calls.throw import MakeThrow, ProofAhead, Retry
from proeza.campaign.context import AnyCommand
from proeza.campaign.players.proposals import Propose
from proeza.campaign.rolls.saving import SaveRoll
from proeza.campaign.views.models import Overview
from proeza.campaign.views.preview import NeededDie
from proeza.dice import read_faces
from proeza.rules.free_roll import FreeRoll
from proeza.service.campaign import Campaign
from proeza.terms.fields import Field
from proeza.text import Catalogue, Language, Message, ProezaError, joined
from proeza.web.campaign.composer.choices import PRESET, Composer, ComposerScope, by_plain_names
from proeza.web.campaign.composer.prompts import OptionButton, Prompts
from proeza.web.campaign.composer.recall import repeated
from proeza.web.campaign.composer.taps import CHANGED, composer_of, read_composer
from proeza.web.campaign.composer.trial import TriedThrow, try_out
from proeza.web.forms import Form, pairs_in, text_in

_ = Catalogue(__name__)

SAVE = "save"


def scope_of(campaign: Campaign, overview: Overview, language: Language) -> ComposerScope | None:
    """None for a viewer who has no character to act with."""
    viewer, game, scene = campaign.viewer, overview.game, overview.scene
    present = {member.character for member in scene.members} if scene else set()
    cast = [each for each in overview.characters if viewer.plays(each.id) and not each.retired]
    cast.sort(
        key=lambda each: (each.id not in present, not overview.takes_part(each), each.sheet.npc)
    )
    cast = cast if viewer.narrates else list(filter(overview.takes_part, cast))
    if not (cast or viewer.narrates):
        return None
    narrators = [f for t in game.throws for f in t.fields() if f.key in t.info.narrators]
    picks = {pick.key for throw in game.throws for pick in throw.info.picks}

    def is_players(field: Field) -> bool:
        if field.key in ("dice", "address"):
            return overview.players_enter_faces
        if field.term.role == "opponent" or (field.key in picks and not field.term.seat):
            return True
        is_narrators = field in narrators or field.key in ("hidden", "blind", "override")
        return not (is_narrators or field.term.seat)

    turn = scene.turn if scene else None
    acts = [each for each in cast if turn and each.id == turn.character]
    throws = [t for t in game.throws if viewer.narrates or t.info.seating != "group"]
    return ComposerScope(
        throws=(*throws, FreeRoll),
        cast=cast,
        one_actor=not viewer.narrates,
        allows=(lambda _field: True) if viewer.narrates else is_players,
        saved_in=language,
        may_propose=not viewer.narrates,
        preset=[("character", acts[0].name), PRESET] if acts else (),
        occasion=f"{overview.clock.round} {acts[0].id}" if acts else "",
    )


class Screen(Struct, frozen=True, kw_only=True):
    """A composer with all that the table shows round it."""

    composer: Composer
    trial: TriedThrow
    prompts: Prompts
    #: For real dice: those whose faces are entered, then the next.
    dice: Sequence[NeededDie] = ()
    warning: Message | None = None

    @property
    def entered(self) -> list[NeededDie]:
        return [die for die in self.dice if die.face is not None]

    @property
    def targets_roll(self) -> bool:
        """A player has nothing to add once the target is chosen, unless they may roll real dice."""
        composer, question = self.composer, self.prompts.question
        is_players = composer.scope.one_actor and not composer.overview.players_enter_faces
        if not (is_players and self.prompts.is_ready and question and composer.opposing):
            return False
        return question.key == composer.opposing.key and not all(
            o.character for o in question.options
        )

    @property
    def next_die(self) -> NeededDie | None:
        return self.dice[-1] if self.dice and self.dice[-1].face is None else None


class Tap:
    """One tap on the table's composer. It has a `command` to run, or only changes the screen."""

    def __init__(
        self,
        campaign: Campaign,
        overview: Overview,
        scope: ComposerScope,
        form: Form,
        ahead: ProofAhead | None = None,
    ) -> None:
        self._ahead = ahead
        self._campaign, self._form = campaign, (form := _with_typed_face(form))
        self.composer, was_outdated, is_changed = read_composer(campaign, overview, scope, form)
        self._faces: tuple[int, ...] = ()
        self._trial: TriedThrow | None = None
        self.warning: Message | None = None
        self.command: AnyCommand | None = None
        records = any(name in form for name in ("roll", "ask", "face", "propose", SAVE))
        records &= text_in(form, "do") != "preview"
        if was_outdated and (records or "faces" in form):
            self.warning = CHANGED
        elif not is_changed:
            self._faces = read_faces(" ".join(form.getall("faces", [])))
            self.command = self._command() if records else None

    def _command(self) -> AnyCommand | None:
        form, composer = self._form, self.composer
        if "propose" in form:
            who = composer.actors[0].name if composer.actors else ""
            return Propose.read({"character": who, "action": composer.options().get("action")})
        if SAVE in form:
            return _saving(composer, text_in(form, "name"))
        if "face" in form:
            return self._with_face(text_in(form, "face") or text_in(form, "typed-face"))
        if "ask" in form:
            return composer.command(call=True)
        # A player's button for a target also rolls.
        pairs = [*composer.pairs, *parse_qsl(text_in(form, "roll"))]
        if pairs != composer.pairs:
            composer = composer_of(self._campaign, composer.overview, composer.scope, pairs)
        return self._proved(composer.command())

    def _proved(self, command: MakeThrow | Retry) -> MakeThrow | Retry:
        if not (self._ahead and isinstance(command, MakeThrow)):
            return command
        # Against a secret sheet there is no pad, so a player's real dice go in the card's box.
        if self.composer.overview.players_enter_faces and not self._tried().previews:
            return command
        return replace(command, ahead=self._ahead)

    def _with_face(self, face: str) -> AnyCommand | None:
        """The throw, once this face is its last."""
        if not (new := read_faces(face)):
            raise ProezaError("invalid_faces", _("Type the face that came up."), "typed-face")
        faces, trial = (*self._faces, *new), self._tried()
        if not trial.refusal and len(trial.dice(faces)) <= len(faces):
            return self.composer.command(dice=faces)
        self._faces = faces
        return None

    def _tried(self) -> TriedThrow:
        if self._trial is None:
            self._trial = try_out(self._campaign, self.composer)
        return self._trial

    def screen(self) -> Screen:
        campaign, composer, trial = self._campaign, self.composer, self._tried()
        if self._faces and composer.step:  # its box would change the throw under those faces
            composer = composer_of(campaign, composer.overview, composer.scope, composer.pairs)
        prompts = Prompts(composer, trial.refusal, list(self._first()))
        takes_faces = campaign.viewer.narrates or composer.overview.players_enter_faces
        dice, warning = [], self.warning
        if (
            takes_faces
            and prompts.is_ready
            and not (trial.is_proposal or composer.has("dice", "same_dice"))
        ):
            try:
                dice = trial.dice(self._faces)
            except ProezaError as error:  # such as a house rule that forbids the throw
                warning = error.message
        return Screen(composer=composer, trial=trial, prompts=prompts, dice=dice, warning=warning)

    def _first(self) -> Iterator[OptionButton]:
        """Doing again what the character did last."""
        composer = self.composer
        if composer.kind or len(composer.actors) != 1:
            return
        call = self._campaign.last_throw(composer.actors[0].id)
        if call and (pairs := repeated(composer, call)):
            told = summary(call, composer.game)
            what = told.what if dict(pairs).get("saved") else told.using or told.what
            field = call.kind.opponent_field()
            against = dict(pairs).get(field.key) if field else None
            label = joined(["↻", what, *(("→", against) if against else ())], " ")
            yield OptionButton(label, "start", urlencode(pairs), is_ready=True)


def _with_typed_face(form: Form) -> Form:
    """While a face stands in the pad's box, Enter and Roll mean that face."""
    is_sent = "roll" in form or form.get("open") == ""
    if not (is_sent and text_in(form, "typed-face")):
        return form
    kept = (pair for pair in pairs_in(form) if pair[0] not in ("roll", "open"))
    return MultiDict([*kept, ("face", "")])


def _saving(composer: Composer, name: str) -> SaveRoll:
    """The throw as a button: for its one character, or else for the whole table."""
    kind, options = composer.kind or FreeRoll, composer.options()
    who = composer.actors[0].name if len(composer.actors) == 1 else ""
    common = {"name": name, "character": who, "secret": composer.has("hidden", "blind")}
    if kind is FreeRoll:
        dice = composer.saved.notation if composer.saved else options.get("notation")
        return SaveRoll.read(common | {"notation": dice})
    fields = (*kind.fields(), *kind.info.picks)
    lasting = {f.key for f in fields if not f.term.seat and not f.term.declares}
    terms = (composer.saved.terms if composer.saved else {}) | options
    kept = {k: v for k, v in terms.items() if k in lasting - {"who", "action"}}
    return SaveRoll.read(common | {"throw": kind.info.name, "set": by_plain_names(kind, kept)})
