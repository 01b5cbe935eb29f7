"""Looking things up in the state: names and texts as a reader knows them, proposals, the scene."""

from collections.abc import Iterable

from proeza.campaign.calls.call import Call, SeatState
from proeza.campaign.log.events import (
    Called,
    Proposed,
    SceneSet,
)
from proeza.campaign.log.hashing import Unseal
from proeza.campaign.log.values import BASIS, Basis, CallText
from proeza.campaign.state.current import State
from proeza.campaign.state.records import (
    Actor,
    Proposal,
    SceneRecord,
)
from proeza.sheets.sheet import Sheet
from proeza.text import Catalogue, ProezaError, choose

_ = Catalogue(__name__)


def call_text(digest: str | None, unseal: Unseal) -> CallText:
    """The text of a call or a proposal. It is blank if it is erased or secret."""
    text: CallText | None = unseal(digest, CallText)
    return text or CallText()


def basis_of(called: Called, unseal: Unseal) -> Basis:
    """What a call took from the sheets. It is blank if it is erased or secret."""
    basis: Basis | str | None = unseal(called.basis, BASIS)
    return basis if isinstance(basis, Basis) else Basis(words=basis or "")


def name_at(state: State, call: Call, seat: SeatState, unseal: Unseal) -> str:
    """Who sits at a seat, as far as `unseal` lets on. It is blank for a side with no name."""
    about = unseal(call.called.about, CallText)
    if about and seat.index < len(about.names) and about.names[seat.index]:
        return str(about.names[seat.index])
    return "" if seat.character is None else name_of(state, seat.character, unseal)


def name_of(state: State, character: int, unseal: Unseal) -> str:
    """A character's name as the reader knows it, or their number if it is erased or secret."""
    record = state.character(character)
    sheet = unseal(record.sheet, Sheet)
    return str(sheet.name if sheet else unseal(record.known_as, str) or f"#{character}")


def mission_name(state: State, mission: int, unseal: Unseal) -> str:
    """Blank outside any mission, and its number if the name was erased."""
    return str(unseal(state.mission(mission).name, str) or f"#{mission}") if mission else ""


def named(typed: str, roster: Iterable[Actor], field: str = "character") -> Actor:
    """The character of this name, or a refusal with the nearest one."""
    return choose(typed, {pair[1].name: pair for pair in roster}, _("a character here"), field)


def waiting_proposal(state: State, entry: int) -> Proposal:
    proposal = state.get("proposal", entry, Proposal)
    if proposal is None:
        raise ProezaError("not_found", _("Entry {n} is not a proposal that waits.", n=entry))
    return proposal


def proposers(state: State, called: Called) -> list[int]:
    """The character whose proposal a call takes up, if any. Another may be the one who rolls."""
    events = state.entry(called.proposal).events if called.proposal else ()
    return [event.character for event in events if isinstance(event, Proposed) and event.character]


def current_scene(state: State, mission: int) -> tuple[int, SceneSet]:
    """The entry that last set the scene, and the scene. Its order is empty if none is in play."""
    entry = state.thread(mission).scene
    record = state.get("scene", entry, SceneRecord) if entry else None
    return entry, record.scene if record else SceneSet()
