"""What a campaign keeps of play at a distance. It is no part of the log, but a backup has it."""

from collections.abc import Collection
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from proeza.campaign.state.store import Store
from proeza.text import Catalogue, Language, ProezaError

_ = Catalogue(__name__)

#: Links in all, with one for each who came by the group's. Every update has a part for each.
MOST_LINKS = 24
MOST_RELAYS = 6
#: So many revoked links are remembered, and as many of their phones.
_REMEMBERED = 40

Key = Annotated[str, Meta(pattern="^[0-9a-f]{64}$")]
RelayAddress = Annotated[str, Meta(pattern=r"^wss?://\S{1,100}$")]
DistantRole = Literal["invitation", "guest", "player", "spectator"]
#: `restored`: it came with a backup, and nothing is sent until the narrator says so. `claiming`:
#: they have, and the relays are being read. `behind`: the players have seen entries that are not
#: here, or the relays do not say. `replaced`: another device hosts.
HostStatus = Literal["hosting", "restored", "claiming", "behind", "replaced"]


class DistantLink(Struct, kw_only=True, omit_defaults=True):
    """A way in. It is a link with a `secret`, or a `phone` that came by a link for many."""

    id: int
    role: DistantRole
    created: str
    language: Language
    secret: Key | None = None
    phone: Key | None = None
    characters: tuple[int, ...] = ()
    #: The mission whose table was last asked for.
    mission: int | None = None
    #: The hashes of secrets that are kept for its next throws.
    commitments: list[str] = []
    #: A date, and how many bytes it added to the log on that day.
    written: tuple[str, int] = ("", 0)

    @property
    def mark(self) -> str:
        """What tells it from every other, even one that another device gave the same number."""
        return f"{self.id} {(self.secret or self.phone or '')[:8]}"

    @property
    def is_for_many(self) -> bool:
        return self.role in ("invitation", "spectator") and self.phone is None


class ActionOutcome(Struct, kw_only=True, omit_defaults=True):
    """What came of an action, kept for a phone that has yet to hear of it."""

    #: The notice that says why it was not done, as HTML.
    refusal: str | None = None
    #: Whether it came with a nonce.
    is_roll: bool = False
    notices: list[str] = []
    #: The `answered` events, for the phone to check.
    answers: list[dict[str, Any]] = []
    is_proposal: bool = False


class DistantPhone(Struct, kw_only=True, omit_defaults=True):
    """A phone numbers its actions. Each up to `done` was done or refused, and never is again."""

    #: 0 once its link is revoked. It is remembered for a time, since it may have another.
    link: int
    done: int = 0
    outcomes: dict[int, ActionOutcome] = {}


class DistantTable(Struct, kw_only=True, omit_defaults=True):
    #: The narrator's signing key and, while some relay has an update for a link, its public half.
    secret: Key
    public: Key | None = None
    #: Opens what the whole table sees. It changes when a link is revoked.
    key: Key
    #: The address of the site that has the players' page.
    site: Annotated[str, Meta(pattern=r"^https?://\S{1,200}/$")]
    relays: Annotated[list[RelayAddress], Meta(min_length=1, max_length=MOST_RELAYS)]
    #: Relays that were dropped, and the date until which players can still hear of that there.
    former: Annotated[dict[RelayAddress, str], Meta(max_length=MOST_RELAYS)] = {}
    links: Annotated[list[DistantLink], Meta(max_length=MOST_LINKS)] = []
    last_link: int = 0
    #: The `mark` of the latest links to be revoked, on this device or on any other.
    revoked: Annotated[list[str], Meta(max_length=_REMEMBERED)] = []
    #: By their public keys.
    phones: dict[Key, DistantPhone] = {}
    status: HostStatus = "hosting"
    #: The host's random id. Each new host takes a higher `term`, and the highest hosts.
    device: str = ""
    term: int = 1
    #: Counts the changes that its hosts have made to this record.
    revision: int = 0
    #: While `behind`, the last entry that the players have seen, or 0 if that is not known.
    seen: int = 0
    #: The last term that began by giving up entries that players had seen, and the log's length.
    rewound: tuple[int, int] = (0, 0)

    @property
    def uses_relays(self) -> bool:
        """With no link left it still does, until the players can learn that."""
        return bool(self.links or (self.public and self.status == "hosting"))

    @property
    def age(self) -> tuple[int, int]:
        """The higher of two copies is the later."""
        return self.term, self.revision

    def portable(self) -> "DistantTable":
        """What another device needs. The dice's secrets never leave this one."""
        return replace(
            self,
            links=[replace(link, commitments=[]) for link in self.links],
            phones={key: replace(phone, outcomes={}) for key, phone in self.phones.items()},
        )

    def drop(self, links: Collection[DistantLink], new_key: str) -> None:
        gone = {link.id for link in links}
        self.links = [link for link in self.links if link.id not in gone]
        self.revoked = [*self.revoked, *(link.mark for link in links)][-_REMEMBERED:]
        for key in [key for key, phone in self.phones.items() if phone.link in gone]:
            self.phones[key] = DistantPhone(link=0, done=self.phones.pop(key).done)
        guests = {link.phone for link in self.links}
        strays = [key for key, phone in self.phones.items() if not (phone.link or key in guests)]
        for key in strays[:-_REMEMBERED]:
            del self.phones[key]
        self.key = new_key


def stored_table(store: Store) -> DistantTable | None:
    data = store.get("distance", 0)
    return None if data is None else msgspec.json.decode(data, type=DistantTable)


def store_table(store: Store, table: DistantTable) -> None:
    table.revision += table.status == "hosting"
    store.put("distance", 0, msgspec.json.encode(table))


def read_table(plain: object) -> DistantTable:
    """A record that came from elsewhere."""
    try:
        return msgspec.convert(plain, DistantTable).portable()
    except msgspec.ValidationError:
        raise ProezaError("invalid_file", _("Its invitations cannot be read.")) from None


def for_backup(store: Store) -> object:
    table = stored_table(store)
    return msgspec.to_builtins(table.portable(), str_keys=True) if table and table.links else None


def restore_table(store: Store, plain: object) -> None:
    """Take a backup's invitations, unless this device has later ones."""
    table, here = read_table(plain), stored_table(store)
    if here is None or here.age < table.age:
        store_table(store, replace(table, status="restored", device=""))
    elif here.status != "hosting":
        store_table(store, replace(here, status="restored"))


def forget_erased(store: Store, characters: Collection[int | None], new_key: str) -> None:
    """An erased character's link goes with them, and the words that may quote what was erased."""
    if (table := stored_table(store)) is None:
        return
    erased = set(characters)
    if theirs := [link for link in table.links if link.characters and erased >= {*link.characters}]:
        table.drop(theirs, new_key)
    for outcome in (each for phone in table.phones.values() for each in phone.outcomes.values()):
        outcome.notices, outcome.refusal = [], outcome.refusal and ""
    store_table(store, table)
