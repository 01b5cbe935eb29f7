"""The model: which typed words and numbers are still secret, and which must be gone.

It follows the manual's rules from what was asked, and reads no seal. Each word is typed for one
purpose, and each number has a hundred to itself, so a sum or a margin gives it away too.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from string import ascii_lowercase

_WORD = re.compile("xq[a-z]{5}")
_NUMBER = re.compile(r"(?<![0-9a-z])([0-9]{2,4})[1-8][0-9](?![0-9a-z])")
#: Stands for the whole table among a word's owners, and is never erased.
TABLE = 0


def found_in(text):
    """The planted words in a text, and the planted numbers that its numbers are near."""
    text = text.lower()
    words = {word.capitalize() for word in _WORD.findall(text)}
    return words | {int(hundreds) * 100 + 50 for hundreds in _NUMBER.findall(text)}


@dataclass
class Erasable:
    """Where a word was typed. It must be gone once all its entries or all its owners are erased."""

    #: "character" for what only erasing them takes, and "action" for what goes with its copies.
    kind: str
    entries: set = field(default_factory=set)
    owners: set = field(default_factory=set)


class Planted:
    def __init__(self):
        self.used, self.secret, self.gone = set(), set(), set()
        #: By topic, such as `("terms", 12)` or `("sheet", 3)`, what telling it would give away.
        self.topics = defaultdict(set)
        self.erasable = {}

    def word(self, rng):
        return self._new(lambda: "Xq" + "".join(rng.choices(ascii_lowercase, k=5)))

    def number(self, rng, below):
        return self._new(lambda: rng.randrange(2150, below, 100))

    def _new(self, draw):
        while (planted := draw()) in self.used:
            pass
        self.used.add(planted)
        return planted

    def under(self, kind, keys):
        return {planted for key in keys for planted in self.topics[kind, key]}

    def keep(self, kind, keys, planted):
        for key in keys:
            self.topics[kind, key] |= planted

    def tell(self, kind, keys):
        self.secret -= self.under(kind, keys)

    def held_by(self, entry):
        return {word for word, at in self.erasable.items() if entry in at.entries}

    def erase(self, entry, characters, *, had_text):
        for word, at in self.erasable.items():
            if entry in at.entries:
                at.entries.remove(entry)
                if (at.kind == "action" and had_text) or not at.entries:
                    self.gone.add(word)
            if at.owners & characters:
                at.owners -= characters
                if not at.owners:
                    self.gone.add(word)
