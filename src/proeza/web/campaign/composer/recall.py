"""The choices that set a composer up as an earlier throw was, or as a player proposed."""

from collections.abc import Iterator
from contextlib import suppress

from proeza.campaign.forum.unasked import usual_throw
from proeza.campaign.views.call_models import CallView
from proeza.campaign.views.models import Overview, ProposalView
from proeza.rules.campaign_options import throw_fields
from proeza.rules.free_roll import FreeRoll
from proeza.service.campaign import Campaign
from proeza.sheets.edits import find
from proeza.terms.kinds import Notation, Sum
from proeza.text import LANGUAGES, ProezaError, Text, fold, plain
from proeza.web.campaign.composer.choices import (
    ONE_MEMBER,
    SAME_FACES,
    Composer,
    ComposerScope,
    Pair,
)
from proeza.web.campaign.composer.traits import TraitSlot


def as_proposed(overview: Overview, scope: ComposerScope, proposal: ProposalView) -> list[Pair]:
    """An action in words, with the trait that it names if the sheet has that."""
    said = [("proposal", str(proposal.entry)), ("character", proposal.name)]
    said.append(("action", proposal.action))
    throw = ("throw", usual_throw(overview.game).info.name)
    for slot in Composer(overview, scope, [*said, throw]).slots:
        for trait in slot.traits:
            if fold(proposal.trait) in (fold(plain(trait.label, each)) for each in LANGUAGES):
                return [*said, throw, trait.pair]
    return said


def repeated(composer: Composer, call: CallView) -> list[Pair]:
    """The same deed against the same target. A one-off, such as a bonus, is left out."""
    pairs, other = [*composer.pairs, *_secrecy(call)], call.opponent
    if other and (field := call.kind.opponent_field()):
        scene = composer.overview.scene
        if not scene or any(member.name == other.name for member in scene.members):
            pairs.append((field.key, other.name))
    name = call.throw.label if isinstance(call.throw, FreeRoll) else call.action
    if any(roll.name == name for roll in (*composer.saved_rolls(), *composer.weapons())):
        with_saved = Composer(composer.overview, composer.scope, [*pairs, ("saved", name)])
        given = with_saved.saved.terms if with_saved.saved else {}
        asked = [s for s in with_saved.slots if not (s.many or given.keys() & {*s.keys})]
        return [*pairs, ("saved", name), *_traits(with_saved, call, asked)]
    info = call.kind.info
    if not composer.scope.todays(call.kind) or info.seating == "group" or info.spends:
        return []
    if call.kind is FreeRoll and (call.basis or not call.throw):
        return []
    terms = dict(_terms(call))
    dice = (f.key for f in call.kind.fields() if isinstance(f.term.kind, Notation))
    pairs += [("throw", call.kind.info.name), *((k, terms[k]) for k in dice if k in terms)]
    with_throw = Composer(composer.overview, composer.scope, pairs)
    return [*pairs, *_traits(with_throw, call, [s for s in with_throw.slots if not s.many])]


def as_made(
    campaign: Campaign, overview: Overview, scope: ComposerScope, call: CallView, *, faces: bool
) -> list[Pair]:
    """All that was chosen for a call, and with `faces` the dice that were in."""
    if not scope.todays(call.kind):
        return []  # a new version of the game lacks it
    seats = [seat for seat in call.seats if seat.state != "dropped"]
    # A group's dice go with their names, since a member may be taken out.
    is_group = call.kind.info.seating == "group"
    rolled = ", ".join(
        f"{seat.name} {face}" if is_group else str(face)
        for seat in seats
        if seat.dice
        for face in seat.dice.faces
    )
    dice = [("same_dice", str(call.number)), (SAME_FACES, rolled)] if faces and rolled else []
    if call.retry_of:
        return [("retry", str(call.retry_of)), *dice]
    actors = seats if is_group else seats[:1]
    pairs = [("character", seat.name) for seat in actors if seat.character]
    pairs += [("throw", call.kind.info.name), ("proposal", str(call.proposal or ""))]
    pairs += [*_secrecy(call), *_terms(call), *_for_members(call)]
    spent = {(what, seat.seat): seat.character for seat in seats for what in seat.declared}
    for field in call.kind.fields():
        if character := spent.get((field.term.declares, field.term.seat)):
            pairs.append((field.key, str(character)))
    composer = Composer(overview, scope, pairs)
    pairs = [*pairs, *_traits(composer, call, composer.slots)]
    own = _own_sums(campaign, Composer(overview, scope, pairs))
    pairs = [pair for pair in pairs if pair[0] not in own]
    pairs += ((key, str(number)) for key, number in own.items() if number)
    return [*_with_own_numbers(campaign, Composer(overview, scope, pairs), call), *dice]


def lost_terms(scope: ComposerScope, call: CallView) -> list[Text]:
    """The labels of what was chosen for a call, and a new version of its game no longer has."""
    kind = scope.todays(call.kind)
    today = {field.key for field in throw_fields(kind)} if kind else set()
    lost = {*dict(_terms(call)), *call.choices} - today
    return [field.term.label for field in throw_fields(call.kind) if field.key in lost]


def _with_own_numbers(campaign: Campaign, composer: Composer, call: CallView) -> list[Pair]:
    """Where a group's numbers are not just those of the sheets, they are given as they were."""
    field = next((each for each in call.kind.fields() if each.term.kind.boxes), None)
    if field is None or call.throw is None:
        return composer.pairs
    members = getattr(call.throw, field.name)
    with suppress(ProezaError):
        if getattr(campaign.preview(composer.command())[0].throw, field.name) == members:
            return composer.pairs
    picks = tuple(pick.key for pick in call.kind.info.picks)
    kept = (pair for pair in composer.pairs if not pair[0].startswith(picks))
    return [*kept, (field.key, "; ".join(map(str, members)))]


def _secrecy(call: CallView) -> list[Pair]:
    """A free roll comes back as plain dice, which would show a monster's number unless hidden."""
    is_secret = call.hidden or (call.keeps_numbers and call.kind is FreeRoll)
    return [("blind" if call.blind else "hidden", "true")] if is_secret else []


def _for_members(call: CallView) -> Iterator[Pair]:
    """What was given to one member of a group alone, such as `Ana:+1`."""
    for pick in call.kind.info.picks if call.kind.info.seating == "group" else ():
        given = call.choices.get(pick.key, ()) if pick.term.kind.repeats else ()
        if own := [each for each in given if ":" in each]:
            yield pick.key + ONE_MEMBER, "; ".join(own)


def _terms(call: CallView) -> Iterator[Pair]:
    """The terms that were given, and not read from a sheet or added by a condition."""
    fields = call.kind.fields()
    usual = {field.key: field.default for field in fields}
    from_sheets = {field.key for field in fields if field.term.role == "sheet" and call.basis}
    # Formats 1 and 2 kept no choices. Their sums would count again each skill that is chosen anew.
    if call.basis and not call.choices and any(p.term.kind.repeats for p in call.kind.info.picks):
        from_sheets |= {field.key for field in fields if isinstance(field.term.kind, Sum)}
    for key, value in (call.throw.options() if call.throw else {}).items():
        was = call.choices.get(key, value) if call.conditions else value
        if key not in from_sheets and not isinstance(was, list) and was != usual.get(key):
            yield key, str(was).lower() if isinstance(was, bool) else str(was)


def _traits(composer: Composer, call: CallView, slots: list[TraitSlot]) -> Iterator[Pair]:
    """The traits that the call's choices name, however those were spelt."""
    for slot in slots:
        sides = [composer.opponent] if slot.seat else composer.actors
        typed = [call.choices.get(key, ()) for key in slot.keys]
        names = [name for each in typed for name in ([each] if isinstance(each, str) else each)]
        # Players know only the trait of a throw against a secret sheet.
        names += [call.trait] if slot is slots[0] and not (call.choices or slot.seat) else []
        for name in (name for name in names if name and ":" not in name):
            for side in filter(None, sides):
                with suppress(ProezaError):  # a number, or a value that this sheet lacks
                    found = find(side.sheet, name, composer.game.layout)
                    yield from (trait.pair for trait in slot.traits if trait.name == found.name)


def _own_sums(campaign: Campaign, composer: Composer) -> dict[str, int]:
    """The log has each sum whole. The composer must hold only what the sheets do not add again."""
    sums = [field for field in composer.terms.values() if isinstance(field.term.kind, Sum)]
    with suppress(ProezaError):  # the composer says what is amiss
        bare = campaign.preview(composer.command(**{field.key: 0 for field in sums}))[0].throw
        return {
            f.key: int(composer.last(f.key) or 0) - getattr(bare, f.name)
            for f in sums
            if composer.has(f.key)
        }
    return {}
