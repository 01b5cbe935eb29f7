import os
import random
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import pytest

from proeza.dice import GivenDice, KeyedDice, SecureDice, SeededDice, read_faces, roll
from proeza.text import ProezaError


# The words behind these vectors came from `openssl dgst -sha256 -hmac`.
@pytest.mark.parametrize(
    ("sides", "keyed", "seeded"),
    [
        (6, [2, 3, 1, 5], [4, 4, 4, 2]),
        (10, [6, 1, 1, 3], [4, 10, 6, 6]),
        (20, [6, 1, 1, 13], [4, 20, 6, 16]),
        (0, [0, 1, -1, 0], [-1, -1, -1, 0]),
    ],
)
def test_vectors(sides, keyed, seeded):
    assert KeyedDice(b"key", b"call").faces(4, sides) == keyed
    assert SeededDice("proeza").faces(4, sides) == seeded


def test_the_vector_with_a_rejected_word():
    # Word 0 is 4294176124, past the last multiple of a million, and word 1 is 906887743.
    assert KeyedDice(b"key", b"909").face(1_000_000) == 887_744


def test_the_vector_for_a_reroll():
    # The first face is 4; the next word is 4 modulo 5, which picks the last of 1, 2, 3, 5, 6.
    assert roll("1d6rr4", seed="proeza").faces == (4, 6)


def test_a_seed_does_not_depend_on_how_its_accents_are_encoded():
    assert (
        roll("9d20", seed="ação") == roll("9d20", seed="ac\u0327a\u0303o") != roll("9d20", seed="a")
    )


def feed(monkeypatch, data):
    """Make `data` the system's randomness, a byte a call or a word a call."""
    chunks = iter(data)
    monkeypatch.setattr(os, "urandom", lambda size: next(chunks))


def test_the_256_bytes_give_every_face_equally_often(monkeypatch):
    for sides in range(1, 256):
        each = 256 // sides
        feed(monkeypatch, [bytes([byte]) for byte in reversed(range(256))])
        drawn = SecureDice().faces(each * sides, sides)
        assert sorted(drawn) == sorted([*range(1, sides + 1)] * each)
        assert drawn[0] == sides, "the bytes past the last whole multiple are skipped"


@pytest.mark.parametrize("sides", [3, 6, 10, 1000, 1_000_000])
def test_words_are_accepted_up_to_a_whole_multiple_of_the_sides(monkeypatch, sides):
    whole = 2**32 // sides * sides
    feed(monkeypatch, [word.to_bytes(4) for word in (2**32 - 1, whole, whole - 1, 0)])
    assert [SecureDice().face(sides), SecureDice().face(sides)] == [sides, 1]


def check_uniform(draws, outcomes):
    counts, expected, freedom = Counter(draws), len(draws) / len(outcomes), len(outcomes) - 1
    assert set(counts) == set(outcomes)
    chi_square = sum((count - expected) ** 2 / expected for count in counts.values())
    assert chi_square < freedom + 5 * (2 * freedom) ** 0.5


@pytest.fixture(params=["secure", "keyed", "seeded"])
def source(request, monkeypatch):
    monkeypatch.setattr(os, "urandom", random.Random(1).randbytes)
    return {"secure": SecureDice(), "keyed": KeyedDice(b"k", b"m"), "seeded": SeededDice("s")}[
        request.param
    ]


def test_faces_are_uniform_and_independent(source):
    check_uniform(source.faces(10_000, 100), range(1, 101))
    check_uniform(source.faces(6_000, 300), range(1, 301))
    check_uniform(source.faces(3_000, 0), (-1, 0, 1))
    pairs = [tuple(source.faces(2, 6)) for _ in range(3_600)]
    check_uniform(pairs, list(product(range(1, 7), repeat=2)))
    check_uniform([source.face_avoiding(6, range(3, 4)) for _ in range(3_000)], (1, 2, 4, 5, 6))


def test_threads_neither_share_nor_disturb_each_others_dice():
    with ThreadPoolExecutor(8) as threads:
        secure = list(threads.map(lambda _: roll("30d20ro1kh5").faces, range(400)))
        seeded = set(threads.map(lambda _: roll("30d20ro1kh5", seed="a"), range(100)))
    assert len(set(secure)) == 400
    assert seeded == {roll("30d20ro1kh5", seed="a")}


FORKING = """
import os
from proeza.dice import roll
roll("1d20+1d1000")
for _ in range(4):
    if child := os.fork():
        os.waitpid(child, 0)
    print(roll("30d20").faces, roll("9d1000").faces, sep="\\n", flush=True)
    if not child:
        os._exit(0)
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_forked_processes_never_share_dice():
    run = subprocess.run([sys.executable, "-c", FORKING], capture_output=True, check=True)
    assert len(set(run.stdout.splitlines())) == 16


@pytest.mark.parametrize("raw", ["4,8", "4 8", " 4, 8 ", "4;8", "４，８", [4, 8], ("4", "8")])
def test_faces_as_people_give_them(raw):
    assert read_faces(raw) == (4, 8)


def test_a_lone_face_and_fate_faces():
    assert read_faces(7) == read_faces("7") == (7,)
    assert read_faces("+1, −1, 0") == (1, -1, 0)


@pytest.mark.parametrize(
    "raw",
    ["4,,8", "4.5", "a", "4-8", "2²", None, True, [[4]], b"48", {4: 8}, [10**5000], "1," * 10_001],
    ids=range(12),
)
def test_what_is_not_faces_is_refused(raw):
    with pytest.raises(ProezaError):
        read_faces(raw)


@pytest.mark.parametrize(
    ("text", "faces", "words"),
    [
        ("2d6", [4], "1 given, and the roll still needs a d6"),
        ("1d6!", [6], "still needs a d6"),
        ("2d6", [4, 5, 6], "Left over: “6”"),
        ("2d6", [4, 7], r"“7” \(number 2 in the list\) does not fit a d6, which shows 1 to 6"),
        ("1d20", [0], "1 to 20"),
        ("1dF", [2], "−1 to 1"),
    ],
)
def test_faces_that_do_not_fit_are_refused(text, faces, words):
    with pytest.raises(ProezaError, match=words) as refusal:
        roll(text, dice=faces)
    assert refusal.value.code == "invalid_faces"


def test_only_given_faces_run_out():
    given, topped_up = GivenDice([1]), GivenDice([], then=SecureDice())
    assert not given.exhausted
    given.face(6)
    assert given.exhausted
    assert not topped_up.exhausted
