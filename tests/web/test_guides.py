"""The guides agree with the screens, the rules and each other.

In a guide, bold type is only for what a screen says: a whole message, or its first sentence.
"""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path

import pytest
from babel.messages.pofile import read_po
from markdown_it import MarkdownIt

import proeza
from proeza import acoes, aedos
from proeza.catalog import games
from proeza.text import LANGUAGES
from proeza.web.help.guides import CONTENTS, FOLDER, guide_files, picture_files

every_language = pytest.mark.parametrize("language", LANGUAGES)
every_guide = pytest.mark.parametrize("name", sorted(guide_files("en")))


def text_of(language, name):
    return guide_files(language)[name].read_text("utf-8")


def tokens(language, name):
    blocks = MarkdownIt().enable("table").parse(text_of(language, name))
    return [token for block in blocks for token in (block, *(block.children or ()))]


def attributes(language, name, attribute):
    return [token.attrs[attribute] for token in tokens(language, name) if attribute in token.attrs]


def labels(language, name):
    bold = re.findall(r"\*\*(.+?)\*\*", text_of(language, name), re.DOTALL)
    return [" ".join(label.split()) for label in bold]


@cache
def meanings(language):
    """What the screens say in a language, each with the English messages that it stands for."""
    found = defaultdict(set)
    catalogue = "pt" if language == "en" else language
    for path in Path(proeza.__file__).parent.rglob(f"locales/{catalogue}.po"):
        with path.open("rb") as file:
            for message in read_po(file):
                texts = (message.id, message.string)
                english, translated = (text[0] for text in texts) if message.pluralizable else texts
                said = english if language == "en" else translated
                for words in (said, said.partition(". ")[0]) if english else ():
                    found[words].add(english)
    return dict(found)


@every_language
def test_each_language_lists_the_same_guides(language):
    assert guide_files(language).keys() == guide_files("en").keys()
    listed = attributes(language, CONTENTS, "href")
    assert sorted(listed) == sorted(f"{name}.md" for name in guide_files("en") if name != CONTENTS)


@every_language
@every_guide
def test_a_label_is_what_the_screen_says(language, name):
    assert [label for label in labels(language, name) if label not in meanings(language)] == []


@pytest.mark.parametrize("language", ["pt", "es"])
@every_guide
def test_a_translation_has_the_same_headings_links_and_buttons(language, name):
    def outline(language):
        headings = [token.tag for token in tokens(language, name) if token.type == "heading_open"]
        links = sorted(attributes(language, name, "href"))
        return headings, links, attributes(language, name, "src")

    assert outline(language) == outline("en")
    for one, other in ((language, "en"), ("en", language)):
        named = set().union(*(meanings(other).get(label, ()) for label in labels(other, name)))
        assert [x for x in labels(one, name) if named.isdisjoint(meanings(one).get(x, ()))] == []


@every_language
@every_guide
def test_a_guide_opens_with_its_title_and_links_only_to_guides(language, name):
    assert tokens(language, name)[0].tag == "h1"
    files = {file.name for file in guide_files(language).values()}
    assert set(attributes(language, name, "href")) <= files


@every_language
def test_the_pictures_are_those_that_the_script_takes_and_are_small(language):
    from scripts.guide_pictures import PICTURES

    shown = {src for name in guide_files(language) for src in attributes(language, name, "src")}
    stored = picture_files(language).values()
    assert shown == {f"pictures/{name}.webp" for name in PICTURES}
    assert shown == {file.relative_to(FOLDER / language).as_posix() for file in stored}
    assert max(file.stat().st_size for file in stored) < 40_000


@every_language
@pytest.mark.parametrize("game", games(), ids=lambda game: game.key)
def test_every_house_rule_stands_beside_a_ruling(language, game):
    rules = {field.term.label.text(language) for field in game.rules.fields()}
    assert rules <= set(labels(language, f"rules-{game.key}"))


@every_language
def test_the_worked_examples_are_what_proeza_says(language):
    party = [acoes.Member("A", "B", bonus=2), acoes.Member("B", "D", bonus=1)]
    results = [
        acoes.Test(nd=13, ca="B", bonus=2).resolve(dice=[8]),
        acoes.Joint(nd=12, members=party).resolve(dice=[7, 2]),
        aedos.Check(subtotal=6, difficulty=10).resolve(dice=[4]),
    ]
    text = text_of(language, "rules-acoes") + text_of(language, "rules-aedos")
    for shown, result in zip(re.findall(r"`(.+?)`", text), results, strict=True):
        assert shown in proeza.explain(result, language)
    assert [result.outcome for result in results] == ["success", "success", "failure"]


@every_language
def test_the_tables_of_difficulties_are_the_standard_rules(language):
    levels = re.findall(
        r"^\| (.+) \| \d.+ \| (\d+) \|$", text_of(language, "rules-acoes"), re.MULTILINE
    )
    assert {name: int(nd) for name, nd in levels} == dict(acoes.Rules().levels)
    rows = re.findall(
        r"^\| (.+) \| (\d+) \| \+(\d+) \|$", text_of(language, "rules-aedos"), re.MULTILINE
    )
    assert [name for name, *_ in rows] == list(aedos.Rules().difficulties)
    for name, first, step in rows:
        check = aedos.Check(subtotal=1, difficulty=name, level=3).resolve(dice=[1])
        assert check.difficulty == int(first) + 2 * int(step)
