"""Recognising a request that is sent again, so that it is done only once."""

import json
from collections.abc import Sequence
from functools import partial

import msgspec

from proeza.campaign.context import AnyCommand
from proeza.campaign.log.hashing import hashed
from proeza.campaign.state.store import DurableStore, RequestMark, StoredEntry
from proeza.campaign.views.viewer import Viewer
from proeza.text import Catalogue, ProezaError

_ = Catalogue(__name__)

# A program may give an option as any object, such as a range of faces.
_as_json = partial(msgspec.to_builtins, str_keys=True, enc_hook=str)


def digest(*commands: AnyCommand, salt: str = "") -> str:
    """A hash of what the commands ask. A field that has its default is no part of it."""
    asked = [(command.verb, _as_json(command)) for command in commands]
    return hashed(json.dumps([salt, asked], sort_keys=True).encode())


def earlier_entries(
    store: DurableStore, viewer: Viewer, key: str, commands: Sequence[AnyCommand]
) -> list[StoredEntry]:
    """The entries that this request made when it was first sent. New ones are kept under it."""
    # The key salts the second hash, which outlives any text in the commands that is erased.
    request = RequestMark(_stored_key(viewer, key), digest(*commands, salt=key))
    earlier, first = store.claim(request)
    # Before format 3 the second hash was made otherwise, so there the key alone decides.
    if first != request and earlier[0].entry().format > 2:
        raise ProezaError("key_reused", _("That key was already used for another request."))
    return earlier


def is_used(store: DurableStore, viewer: Viewer, key: str) -> bool:
    """Whether any request has made entries under this key."""
    return bool(store.claim(RequestMark(_stored_key(viewer, key), ""))[0])


def _stored_key(viewer: Viewer, key: str) -> str:
    # A key belongs to its viewer, so that nobody can fetch or block another's request. Stored keys
    # are found by the hash of this very text, so it must never change.
    owned = f"(Viewer(role={viewer.role!a}, characters={viewer.characters!a}), {key!a})"
    if viewer.guest:  # who may have no character yet, or gain one between two tries
        owned = ascii((viewer.guest, key))
    return hashed(owned.encode())
