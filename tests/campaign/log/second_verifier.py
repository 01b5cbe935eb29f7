"""A verifier of chain, seals, receipts and proved dice, from docs/log-format.md and no Proeza code.

It makes no rulings.
"""

import hmac
import json
from base64 import b32encode
from collections import Counter
from hashlib import sha256
from itertools import count

import rfc8785


class WrongEntryError(Exception):
    """Its arguments are the entry's number and the check that failed."""


def digest(data):
    return sha256(data).hexdigest()


def seal(salt, value):
    return digest(bytes.fromhex(salt) + rfc8785.dumps(value))


def receipt(number, entry_hash):
    return f"{number}-{b32encode(bytes.fromhex(entry_hash)[:10]).decode().lower()}"


def words(secret, call_hash, seat, nonce):
    message = f"{call_hash}:{seat}:{nonce}".encode("ascii")
    for i in count():
        mac = hmac.digest(secret, message + i.to_bytes(4, "big"), "sha256")
        yield int.from_bytes(mac[:4], "big")


def faces(stream, sides, narrowed=()):
    drawn, barred = [], {each["index"]: range(each["low"], each["high"] + 1) for each in narrowed}
    for index, die in enumerate(sides):
        shown = range(1, die + 1) if die else (-1, 0, 1)
        left = [face for face in shown if face not in barred[index]] if index in barred else shown
        n = len(left)
        word = next(word for word in stream if word < 2**32 - 2**32 % n)
        drawn.append(left[word % n])
    return drawn


def verify(export, receipts=()):
    """How many entries, seals and proved answers were checked."""
    log = _Log(receipts)
    for line in filter(str.strip, export.split("\n")):
        log.take(json.loads(line))
    log.finish()
    return log.checked


class _Log:
    def __init__(self, receipts):
        self.receipts = [(int(each.partition("-")[0]), each) for each in receipts]
        self.hashes = ["0" * 64]
        self.commitments = {}
        self.opened = {}
        self.owed = {}
        self.erased = set()
        self.checked = Counter()

    def require(self, holds, check):
        if not holds:
            raise WrongEntryError(len(self.hashes), check)

    def take(self, line):
        entry, number = line["entry"], len(self.hashes)
        keys = line.keys() - {"posted", "missions_posted", "distance"}
        self.require(keys == {"entry", "hash", "token", "seals"}, "shape")
        self.require(digest(rfc8785.dumps(entry)) == line["hash"], "hash")
        self.require(entry["format"] in (1, 2, 3), "shape")
        self.require((entry["number"], entry["previous"]) == (number, self.hashes[-1]), "chain")
        self.require(entry["page"] == digest(line["token"].encode("ascii")), "page")
        for named, given in self.receipts:
            self.require(named != number or given == receipt(number, line["hash"]), "receipt")
        for key, opened in line["seals"].items():
            listed = key in entry["texts"] + entry["secrets"]
            self.require(listed and seal(opened["salt"], opened["value"]) == key, "seal")
        self.opened |= {key: each["value"] for key, each in line["seals"].items()}
        self.owed |= dict.fromkeys(entry["texts"], number)
        for event in entry["events"]:
            self.apply(event, number)
        self.hashes.append(line["hash"])
        self.checked.update(entries=1, seals=len(line["seals"]))

    def apply(self, event, number):
        match event:
            case {"event": "called", "seats": seats}:
                for index, seat in enumerate(seats):
                    self.commitments[number, index] = seat.get("commitment")
            case {"event": "recommitted", "call": call, "seat": seat}:
                self.commitments[call, seat] = event["commitment"]
            case {"event": "answered", "origin": "proved", "call": call, "seat": seat}:
                proof, dice = event, event["dice"]
                if "proof" in event:
                    proof, dice = self.opened.get(event["proof"]), self.opened.get(dice)
                    if proof is None:
                        return
                secret = bytes.fromhex(proof["secret"])
                self.require(digest(secret) == self.commitments.pop((call, seat), None), "secret")
                call_hash = "" if event.get("ahead") else self.hashes[call]
                stream = words(secret, call_hash, seat, event["nonce"])
                drawn = faces(stream, dice["sides"], proof.get("narrowed", ()))
                self.require(drawn == dice["faces"], "faces")
                self.checked.update(proved=1)
            case {"event": "revealed", "seals": seals}:
                self.owed |= dict.fromkeys(seals, number)
            case {"event": "erased", "seals": seals}:
                self.erased.update(seals)

    def finish(self):
        self.require(len(self.hashes) > 1, "empty")
        if missing := self.owed.keys() - self.opened.keys() - self.erased:
            raise WrongEntryError(min(self.owed[key] for key in missing), "missing")
        if beyond := [number for number, _ in self.receipts if number >= len(self.hashes)]:
            raise WrongEntryError(min(beyond), "receipt")
