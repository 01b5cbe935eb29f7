"""A line of an export: one entry, its hash, and the seals that the reader may have."""

import json
from collections.abc import Mapping
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from proeza.campaign.log.hashing import Seal
from proeza.campaign.log.values import Hash, Number
from proeza.campaign.state.store import StoredEntry

_Hex128 = Annotated[str, Meta(pattern="^[0-9a-f]{32}$")]


class OpenedSeal(Struct, frozen=True, forbid_unknown_fields=True):
    """A seal's value, with the salt that it takes to check it."""

    salt: _Hex128
    value: Any


class ExportLine(Struct, frozen=True, forbid_unknown_fields=True):
    """One entry of an export."""

    entry: dict[str, Any]
    hash: Hash
    token: _Hex128
    seals: dict[Hash, OpenedSeal]
    #: The last entry that was posted on the forum. Only a backup has it, on its last line.
    posted: Number = 0
    #: The same for each mission.
    missions_posted: dict[Number, Number] = {}
    #: Likewise, the invitations to play at a distance.
    distance: dict[str, Any] | None = None


def export_line(stored: StoredEntry, seals: Mapping[str, Seal]) -> str:
    """The line without its line break, in ASCII so that no shell can re-encode it wrongly."""
    line = {
        "entry": msgspec.json.decode(stored.body),
        "hash": stored.hash,
        "token": stored.token,
        "seals": {
            digest: {"salt": seal.salt.hex(), "value": msgspec.json.decode(seal.value)}
            for digest, seal in sorted(seals.items())
        },
    }
    return json.dumps(line, separators=(",", ":"))


def ending_backup(line: str, posted: Mapping[int, int], distance: object) -> str:
    """A backup's last line. `posted` is by mission, with 0 for the thread outside them."""
    missions = {mission: entry for mission, entry in sorted(posted.items()) if mission}
    keys = {"posted": posted.get(0), "missions_posted": missions, "distance": distance}
    added = json.dumps({key: own for key, own in keys.items() if own}, separators=(",", ":"))
    return line if added == "{}" else f"{line[:-1]},{added[1:]}"
