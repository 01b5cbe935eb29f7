"""The options that go with a throw in a campaign. Light, since every throw's command loads it."""

from typing import TYPE_CHECKING, Annotated, Any

from proeza.rules.throw import AnyThrow
from proeza.terms.campaign_kinds import ENTRY, Address, Several
from proeza.terms.fields import Field, Term, Terms
from proeza.terms.kinds import NAME, Flag, GivenFaces
from proeza.terms.per_class import per_class
from proeza.text import Catalogue, ProezaError

if TYPE_CHECKING:
    from proeza.rules.advice import Advice

_ = Catalogue(__name__)


EnteredDice = Annotated[
    tuple[int, ...] | None,
    Term(
        GivenFaces(),
        _("Faces rolled elsewhere"),
        _("Use these faces, in the order rolled. On a d10, 0 means 10."),
    ),
]
PostAddress = Annotated[
    str, Term(Address(), _("Post's address"), _("The post in which those faces were rolled."))
]
Declare = Annotated[
    tuple[str, ...],
    Term(Several(), _("Declare"), _("What the character spends on it, such as destiny.")),
]
Waits = Annotated[
    bool, Term(Flag(), _("Call"), _("Only call for the throw, and wait for the answers."))
]
Override = Annotated[
    bool, Term(Flag(), _("Override"), _("Do it even though a rule forbids it. The log says so."))
]
SameDice = Annotated[
    int | None,
    Term(ENTRY, _("Same dice"), _("A voided throw whose dice count again, on these terms.")),
]
InMission = Annotated[
    str, Term(NAME, _("Mission"), _("Which mission it belongs to, where that is not plain."))
]


class CampaignOptions(Terms, frozen=True, kw_only=True):
    """Who makes a throw, who may see it, and when."""

    character: Annotated[
        tuple[str, ...],
        Term(Several(), _("Characters"), _("Who rolls. Name several to ask each, or for a group.")),
    ] = ()
    call: Waits = False
    hidden: Annotated[
        bool, Term(Flag(), _("Hidden"), _("Keep the terms from the players until you reveal them."))
    ] = False
    blind: Annotated[
        bool, Term(Flag(), _("Blind"), _("Players see only that something was rolled."))
    ] = False
    dice: EnteredDice = None
    same_dice: SameDice = None
    address: PostAddress = ""
    proposal: Annotated[
        int | None, Term(ENTRY, _("Proposal"), _("The entry in which a player proposed this."))
    ] = None
    override: Override = False
    mission: InMission = ""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.call and self.dice is not None:
            message = _("A call waits for its answers, so it takes no faces.")
            raise ProezaError("usage", message, "call")


@per_class
def throw_fields(throw: type[AnyThrow]) -> tuple[Field, ...]:
    """Every option of this throw in a campaign. What a sheet can give is no longer required."""
    terms = [
        Field(f.name, f.key, f.term, default=f.default) if f.term.role == "sheet" else f
        for f in throw.fields()
    ]
    who, *rest = CampaignOptions.fields()
    return (who, *throw.info.picks, *terms, *rest)


CHARACTERS = Field(
    "character",
    "character",
    Term(Several(), _("Characters"), _("Whose sheet to use. Name several for a group.")),
)
CALL = Field("call", "call", Term(ENTRY, _("Call"), _("Take the terms from this call's entry.")))


def advice_fields(advice: "type[Advice[Any]]") -> tuple[Field, ...]:
    """Every option of this advice in a campaign."""
    if advice.question.is_heat_map:
        return advice.asked()
    return (CHARACTERS, *advice.asked(from_sheets=True), CALL)
