"""Importing a sheet again, without undoing what has happened to it since the last time."""

from typing import NamedTuple

from msgspec.structs import replace

from proeza.sheets.changes import value_in, values_of, with_value
from proeza.sheets.sheet import Layout, R, Sheet, Value
from proeza.sheets.tracked import maximum_key, tracked


class Clash(NamedTuple):
    """A value that the sheet and the file each have otherwise."""

    name: str
    on_sheet: Value | None
    in_file: Value | None


class Merged(NamedTuple):
    sheet: Sheet
    #: What the file still has as it was imported, and so stays as it is on the sheet.
    kept: list[Clash]
    #: What has changed on both, and now has the file's value.
    overwritten: list[Clash]


def remembering_import(changed: Sheet, before: Sheet) -> Sheet:
    """A sheet that was changed by play or by hand, with a note of what each value was."""
    old, new = values_of(before), values_of(changed)
    earlier = {
        key: value_in(old, key) for key in old | new if value_in(old, key) != value_in(new, key)
    }
    imported = earlier | before.imported
    return replace(changed, imported={k: v for k, v in imported.items() if v != value_in(new, k)})


def merged(sheet: Sheet, written: Sheet, layout: Layout[R]) -> Merged:
    """`written` is the sheet with a file's values put in."""
    old, new = values_of(sheet), values_of(written)
    maxima = {maximum_key(each.section, each.name): each.maximum for each in tracked(sheet, layout)}
    result, imported = Merged(written, [], []), dict(sheet.imported)
    for key, place in (old | new).items():
        now, wanted, maximum = value_in(old, key), value_in(new, key), maxima.get(key)
        earlier = [imported.get(key, now), *filter(None, [maximum])]
        if wanted == now:
            continue
        if all(each == now for each in earlier):
            # Whoever is unhurt stays so, at the file's number.
            if maximum and written.maxima.get(key) == maximum and isinstance(wanted, int):
                written = replace(written, maxima=written.maxima | {key: max(wanted, 0) or maximum})
            continue
        if wanted in earlier:
            written = with_value(written, place.section, place.name, now)
            result.kept.append(Clash(place.name, now, wanted))
        elif maximum and _is_higher_maximum(wanted, maximum, written.maxima.get(key)):
            assert isinstance(now, int)
            assert isinstance(wanted, int)
            written = with_value(written, place.section, place.name, now + wanted - maximum)
            written = replace(written, maxima=written.maxima | {key: wanted})
            imported[key] = wanted
        else:
            result.overwritten.append(Clash(place.name, now, wanted))
            imported.pop(key, None)
    return result._replace(sheet=replace(written, imported=imported))


def _is_higher_maximum(wanted: Value | None, maximum: int, written_maximum: int | None) -> bool:
    """As in `35` or `35/35` for `20/30`, which keeps its damage and becomes `25/35`."""
    return isinstance(wanted, int) and wanted > maximum and written_maximum in (maximum, wanted)
