"""Reading an export back, to verify it."""

from collections.abc import Iterable
from contextlib import closing
from typing import BinaryIO

from proeza import catalog
from proeza.campaign.verify.findings import Verification
from proeza.campaign.verify.verifier import Verifier
from proeza.readers.decoding import LONGEST_LINE, lines
from proeza.rules.game import Game
from proeza.storage.scratch import ScratchStore


def verify(
    export: BinaryIO, receipts: Iterable[str] = (), *, games: Iterable[Game] | None = None
) -> Verification:
    """Check an exported log, against any receipts kept from earlier. It needs no database.

    A log that fails raises `verification_failed`, naming the first wrong entry and why.
    """
    with closing(ScratchStore()) as store:
        pins = [receipts] if isinstance(receipts, str) else receipts
        return replay(export, Verifier(games or catalog.games(), lambda *_created: store, pins))


def replay(export: BinaryIO, verifier: Verifier, longest_line: int = LONGEST_LINE) -> Verification:
    for line in lines(export, longest_line):
        verifier.feed(line)
    return verifier.finish()
