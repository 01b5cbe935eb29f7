import gc
import tomllib
import weakref

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import proeza
from proeza.catalog import games
from proeza.gamefiles import MOST_BYTES, check_examples, read_file, read_game, repaired
from proeza.gamefiles.parsing.shape import game_file
from proeza.gamefiles.parsing.source import Lines
from tests.campaign.tables import refused
from tests.gamefiles.files import ARENA, changed, line_of, refusal, small


def test_a_file_needs_only_a_format_a_key_and_a_throw():
    game = read_game(small())
    assert (game.key, game.title.text("pt"), game.definition) == ("g", "g", small())
    assert game["t"]().resolve(dice=[4]).data() == {
        "throw": "g.t",
        "faces": [4],
        "values": {"total": 4},
        "total": 4,
        "terms": {},
    }


def test_the_model_is_the_data_of_a_file():
    file = read_file(ARENA)
    assert game_file(msgspec.json.decode(msgspec.json.encode(file))) == file


def test_a_key_that_a_phone_began_with_a_capital_is_the_same_key():
    assert read_game(changed('"arena"', '"Arena"')).key == "arena"


def test_a_language_that_is_left_out_gets_the_nearest():
    game = read_game(changed('name = "Arena"', 'name = { es = "Ruedo", en = "Ring" }'))
    assert [game.title.text(each) for each in ("pt", "es", "en")] == ["Ruedo", "Ruedo", "Ring"]


MISTAKES = [
    ('key = "arena"', 'key = "Minha Arena"', "small letters"),
    ('key = "arena"', 'key = "roll"', "uses the key"),
    ("format = 1", "format = 2", "newer Proeza"),
    ("format = 1", "format = 0", "format = 1"),
    ("credit =", "credits =", "Did you mean “credit”?"),
    ('name = "Arena"', 'name = { fr = "Arène" }', "“fr” is not known"),
    ('"Fácil" = 10', '"Fácil" = 10.5', "whole number"),
    ('"Difícil" = 20', '"facil" = 20', "used twice"),
    ('"Difícil" = 20', '"20" = 20', "cannot be the name"),
    ("min = -5", "min = 11", "above the maximum"),
    ('["Defesa", "PV"]', '["Defesa", "PV", "forca"]', "on the sheet twice"),
    ('["Defesa", "PV"]', '["Defesa", "PV", "Nome"]', "Every sheet has"),
    ('tracked = ["PV"]', 'tracked = ["PW"]', "not a name in that section"),
    ('[sheet."perícias"]', "[sheet.npc]", "Every sheet has"),
    ('result = "dano"', 'result = "danos"', "Did you mean “dano”?"),
    ('sheet = "atributos" }', 'sheet = "atributo" }', "Did you mean “atributos”?"),
    ("combate.Defesa", "combate.Defeza", "Did you mean “Defesa”?"),
    ('table = "niveis"', 'table = "nivel"', "Did you mean “niveis”?"),
    ('of = "opponent"', 'of = "oponent"', "Did you mean “opponent”?"),
    ("default = 0 }", "default = 9, max = 5 }", "“9”"),
    ("default = 0 }", 'default = 0, of = "opponent" }', "needs a sheet"),
    ("{ default = false }", "{ default = false, min = 0 }", "yes or no"),
    ("{ default = false }", "false", "A term is a table"),
    ("vantagem = {", "se = {", "word of formulas"),
    ("vantagem = {", "BONUS = {", "used twice"),
    ('total = "natural', 'bonus = "natural', "used twice"),
    ("atributo + bonus", "atributo + bonuz", "bonus"),
    ('when = "acerta"', 'when = "1d6 > 3"', "character 1"),
    ('when = "acerta"', 'when = "against.total"', "character"),
    ('key = "acerto"', 'key = "Critico"', "used twice"),
    ('tone = "good"', 'tone = "bom"', "triumph"),
    ('name = "Erro"', 'when = "1"', "last outcome"),
    ('{ key = "empata", when = "total = against.total",', '{ key = "empata",', "Only the last"),
    ('{ key = "perde", ', "{ ", "“key” is missing"),
    ("opposed = true", 'opposed = "sim"', "true or false"),
    ("{ atributo = 3,", "{ atribut = 3,", "Did you mean “atributo”?"),
    ('outcome = "acerto"', 'outcome = "acertou"', "Did you mean “acerto”?"),
    ("{ dano = 8 }", "{ dan = 8 }", "Did you mean “dano”?"),
    ("[[throws.disputa.examples]]", "[throws.disputa.examples]", "double brackets"),
    ('[throws.tesouro]\nresult = "moedas"', "[throws.tesouro]", "outcomes, a result"),
    ("[throws.tesouro]", '[throws."o tesouro"]', "no spaces"),
    ("[throws.tesouro]", "[throws.Encontro]", "used twice"),
    ("min = -5", "min -5", "not valid TOML"),
]


@pytest.mark.parametrize(("old", "new", "saying"), MISTAKES)
def test_a_mistake_names_its_line_in_every_language(old, new, saying):
    error, line = refusal(changed(old, new)), line_of(old)
    assert error.code in ("invalid_file", "limit_exceeded")
    assert saying in str(error)
    for language, word in (("en", "Line"), ("pt", "inha"), ("es", "ínea")):
        assert f"{word} {line} " in error.message.text(language)


def test_a_mistake_in_a_formula_has_its_key_and_position():
    error = refusal(changed("atributo + bonus", "atributo + bonuz"))
    assert error.path[:4] == ("throws", "ataque", "steps", "total")
    assert error.position == len("natural + atributo + ") + 1
    assert "(total)" in str(error)


@pytest.mark.parametrize("game", games(), ids=lambda game: game.key)
def test_no_file_takes_the_key_of_a_game_written_in_python(game):
    assert "uses the key" in str(refusal(changed('"arena"', f'"{game.key}"')))


def numbered(template, count):
    return "\n".join(template.format(n=n) for n in range(count))


def outcomes(count):
    listed = numbered('[[throws.t.outcomes]]\nkey = "k{n}"\nwhen = "total = {n}"', count - 1)
    return small(more=f'{listed}\n[[throws.t.outcomes]]\nkey = "last"')


@pytest.mark.parametrize(
    ("make", "most"),
    [
        (lambda n: small(terms=numbered("t{n} = {{}}", n)), 30),
        (lambda n: small(steps='total = "1"\n' + numbered('s{n} = "1"', n - 1)), 50),
        (outcomes, 200),
        (lambda n: changed("1d6 + atributo", f"{n}d6 + atributo"), 5000),
        (lambda n: small(more=numbered("[[throws.t.examples]]", n)), 200),
        (lambda n: small(more=numbered("[tables.t{n}]", n)), 100),
        (lambda n: small(more=numbered("[sheet.s{n}]", n)), 50),
        (lambda n: small(more=numbered('[throws.x{n}]\nresult = "a"\nsteps.a = "1"', n - 1)), 50),
        (lambda n: small().ljust(n, "#"), MOST_BYTES),
        (lambda n: small(head="#" + "é" * n), (MOST_BYTES - len(small()) - 1) // 2),
    ],
)
def test_each_limit_is_exact(make, most):
    assert read_game(make(most)).throws
    assert refusal(make(most + 1)).code == "limit_exceeded"


def test_examples_that_would_take_long_are_refused():
    steps = 'total = "1"\n' + numbered('s{n} = "' + "1+" * 400 + '1"', 5)
    game = read_game(small(steps=steps, more=numbered("[[throws.t.examples]]", 200)))
    with refused("limit_exceeded", "too many examples"):
        check_examples(game)


def curly(text):
    halves = text.split('"')
    return "".join(half + "“”"[n % 2] for n, half in enumerate(halves[:-1])) + halves[-1]


SAVED = {
    "Notepad": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "Unicode": lambda text: text.encode("utf-16"),
    "ANSI": lambda text: text.encode("cp1252"),
    "Word": lambda text: curly(text).replace("= -5", "= –5").encode("cp1252"),
    "chat": lambda text: f"```toml\n{text}```".replace(" = ", "\xa0= ").encode(),
    "bare keys": lambda text: text.replace('"Fácil"', "Fácil").replace('."baús"', ".baús").encode(),
    "Mac accents": lambda text: text.replace("í", "i\u0301").encode(),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(how, tmp_path):
    (path := tmp_path / "jogo.toml").write_bytes(SAVED[how](ARENA))
    assert proeza.load_game(path).file == read_file(ARENA)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ('"Ele disse “olá”, e saiu"', "Ele disse “olá”, e saiu"),
        ("“Ele disse “olá”, e saiu” # “nota”", "Ele disse “olá”, e saiu"),
        ("‘Pau d’água’", "Pau d’água"),
        ("”Arena”", "Arena"),
        ('“Arena"', "Arena"),
        ("“””Duas\nlinhas”””", "Duas\nlinhas"),
        ("{ pt = “a”, es = “b” }", {"pt": "a", "es": "b"}),
    ],
)
def test_only_the_quotation_marks_around_a_text_are_straightened(written, meant):
    assert tomllib.loads(repaired(f"name = {written}")) == {"name": meant}


def test_lines_are_found_past_strings_that_look_like_syntax():
    text = 'a = """\n[b]\nc = 1\n"""\n"x.y" = [ # ]\n 1.5,\n { k = "}" },\n]\n[[b]]\n[[b]]\nc.d = 1'
    lines = Lines(text)
    found = [lines.of(path) for path in (("x.y",), ("x.y", 1, "k"), ("b", 0, "c"), ("b", 1, "c"))]
    assert found == [5, 7, 9, 11]


PIECES = st.sampled_from(
    [*'[]{}=,."“”\n#-', "true", "0", "1e9", "9" * 40, "[[throws.x]]", "\x00", "\ud800", "\\u0000"]
)


@settings(max_examples=150)
@given(st.lists(st.tuples(st.integers(0, len(ARENA)), st.integers(0, 12), PIECES), max_size=3))
def test_a_damaged_file_loads_or_is_refused(damage):
    text = ARENA
    for start, length, piece in damage:
        text = text[:start] + piece + text[start + length :]
    try:
        report = check_examples(read_game(text))
    except proeza.ProezaError as error:
        assert str(error).startswith("Line ")  # noqa: PT017 - either way is right
    else:
        assert msgspec.json.encode(report.data())


def test_a_game_that_was_played_is_freed():
    game = read_game(ARENA)
    game["ataque"](atributo=1, defesa=10).resolve().report()
    throw = weakref.ref(game.throws[0])
    del game
    gc.collect()
    assert throw() is None


def test_names_whose_accents_were_garbled_are_refused(tmp_path):
    (path := tmp_path / "jogo.toml").write_bytes(ARENA.replace("Força", "ForÃ§a").encode())
    with pytest.raises(proeza.ProezaError, match="“ForÃ§a” has characters that no name has"):
        proeza.load_game(path)
