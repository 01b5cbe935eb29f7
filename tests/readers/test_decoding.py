import pytest

from proeza.readers.decoding import MOST_BYTES, decode
from proeza.text import ProezaError
from tests.sheets.tables import acoes

PORTUGUESE = "Nome;Força;Percepção\nJoão D'Ávila;A;B\n"
SPANISH = "Nombre;Percepción\nNuño;4\nGuardián;5\n"


@pytest.mark.parametrize("text", [PORTUGUESE, SPANISH])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_reads_the_same_however_it_was_saved(text, ending, encoding):
    assert decode(text.replace("\n", ending).encode(encoding)) == text


@pytest.mark.parametrize("text", ["D’Avila", "olho d’água", "“Ana” – 2…", "¡Sí!", "Šárka"])
def test_windows_punctuation_is_not_taken_for_another_code_page(text):
    assert decode(text.encode("cp1252")) == text


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("a\nb\nc".encode("utf-16")[:-1], "damaged"),
        (PORTUGUESE.encode("utf-16-le"), "Save it again as UTF-8"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "not a plain text"),
    ],
)
def test_what_is_not_whole_text_is_refused(data, cause):
    with pytest.raises(ProezaError, match=cause):
        decode(data)


def test_the_size_is_limited():
    with pytest.raises(ProezaError, match="10 MB"):
        decode(b"a" * (MOST_BYTES + 1))


@pytest.mark.parametrize("text", ["┌─┬┐\n├┤ Ana ├─┤", "“IRMÃ”", "A IRMÃ—das Sombras", "ForÃ§a"])
def test_text_is_never_repaired(text):
    assert decode(text.encode()) == text


@pytest.mark.parametrize(
    "data",
    [
        PORTUGUESE.encode("cp850"),
        PORTUGUESE.encode("mac_roman"),
        PORTUGUESE.encode().decode("cp850").encode("utf-16"),
        PORTUGUESE.encode().decode("cp1252", "replace").encode(),
        "Nome;Força\n".encode() + "João;B\n".encode("cp1252"),
        "Nome;PV\nDif├¡cil;3".encode(),
    ],
    ids=["DOS", "old Mac", "PowerShell", "spreadsheet", "mixed", "a name"],
)
def test_sheets_with_damaged_accents_are_refused(data):
    with pytest.raises(ProezaError, match="UTF-8"):
        acoes(data)
