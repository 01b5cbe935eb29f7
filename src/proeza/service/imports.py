"""Telling what kind of import a file of characters is."""

from contextlib import suppress

from proeza.campaign.characters.imports import ImportSheets, Paste
from proeza.campaign.travel.arriving import ImportCharacters
from proeza.campaign.travel.file import is_character_file, read_character_file
from proeza.text import ProezaError


def import_of(
    data: bytes, *, confirm: bool = False, worksheet: str | None = None, title: str = ""
) -> ImportCharacters | ImportSheets | Paste:
    """The command that imports a file of characters, a spreadsheet, or a saved forum sheet."""
    from proeza.readers.decoding import decode
    from proeza.readers.profiles import is_profile
    from proeza.readers.tables import read_rows

    text = ""
    with suppress(ProezaError):  # a workbook, or a fault that the reader of tables will name
        text = decode(data)
    if is_character_file(text):
        return ImportCharacters(read_character_file(text), confirm)
    if is_profile(text):
        return Paste(text=text, confirm=confirm)
    return ImportSheets(read_rows(data, worksheet), confirm, title)
