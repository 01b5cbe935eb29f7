"""Canonical JSON and its hashes, receipts, and seals."""

import re
from base64 import b32encode
from collections.abc import Callable
from functools import cache
from hashlib import sha256
from typing import Any, TypeAlias, TypeVar

import msgspec
from msgspec import Struct

from proeza.text import Catalogue, ProezaError, quoted

_ = Catalogue(__name__)
T = TypeVar("T")

#: What the first entry holds in place of a previous hash.
NO_HASH = "0" * 64
_LARGEST = 2**53 - 1
_decoder: Callable[..., msgspec.json.Decoder[Any]] = cache(msgspec.json.Decoder)
_SORTED = msgspec.json.Encoder(order="sorted")
# With every digit as 0 and whatever may come before a number as a colon, the search is quick.
_OUTLINE = bytes.maketrans(b"123456789,[e", b"000000000::.")
# A float or a long integer, or a text that only looks like one.
_MAYBE_INEXACT = re.compile(rb":0(?:0{15}|0*\.)")
_RECEIPT = re.compile(r"#?([0-9]{1,9})-([a-z2-7]{16})")


def canonical(value: object) -> bytes:
    """`value` as RFC 8785 JSON. Raises ValueError on a float, or an integer that is not exact."""
    return canonical_json(msgspec.to_builtins(value, str_keys=True))


def canonical_json(plain: object) -> bytes:
    """`canonical`, for a value that was itself read from JSON."""
    written = _SORTED.encode(plain)
    # msgspec sorts keys by code point, which differs from the RFC only past U+FFFF.
    is_sorted = written.isascii() or max(written) < 0xF0
    if is_sorted and not _MAYBE_INEXACT.search(b":" + written.translate(_OUTLINE, b"-")):
        return written
    return msgspec.json.encode(_ordered(plain))


def _ordered(value: Any) -> Any:
    if isinstance(value, str):
        return value
    if isinstance(value, dict):
        keys = sorted(value, key=None if "".join(value).isascii() else _utf16)
        return {key: v if type(v := value[key]) is str else _ordered(v) for key in keys}
    if isinstance(value, list | tuple):
        return [_ordered(item) for item in value]
    if isinstance(value, float) or (isinstance(value, int) and abs(value) > _LARGEST):
        raise ValueError("the log holds only exact integers")
    return value


def _utf16(key: str) -> bytes:
    return key.encode("utf-16-be")


def decoded(data: bytes, shape: type[T]) -> T:
    """JSON as a value of this type."""
    value: T = _decoder(shape).decode(data)
    return value


def hashed(data: bytes) -> str:
    return sha256(data).hexdigest()


def receipt(number: int, digest: str) -> str:
    """An entry's number and the first 80 bits of its hash, as in `12-mfrggzdfmztwq2lk`."""
    return f"{number}-{b32encode(bytes.fromhex(digest)[:10]).decode().lower()}"


def read_receipt(typed: str) -> tuple[int, str]:
    """The entry's number, and the receipt as `receipt` writes it."""
    match = _RECEIPT.fullmatch(typed.strip().lower().replace("–", "-"))
    if match is None:
        message = _(
            "{value} is not a receipt, which looks like 12-mfrggzdfmztwq2lk.", value=quoted(typed)
        )
        raise ProezaError("invalid_value", message, "receipt")
    return int(match[1]), f"{int(match[1])}-{match[2]}"


class Seal(Struct, frozen=True):
    """A value that stands in the chain only as a salted hash. Players may read it once `open`."""

    salt: bytes
    value: bytes
    open: bool

    @property
    def digest(self) -> str:
        return hashed(self.salt + self.value)

    def read(self, shape: type[T]) -> T:
        return decoded(self.value, shape)


#: Gives a sealed value of some shape, or None if the reader may not or cannot have it.
Unseal: TypeAlias = Callable[[str | None, type[Any]], Any]


def held(value: T | str, shape: type[T], unseal: Unseal) -> T | None:
    """A value that is either in the open or under a seal."""
    found: T | None = unseal(value, shape) if isinstance(value, str) else value
    return found
