"""Importing a map, and adding, changing and removing its places."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Annotated

from msgspec import Struct
from msgspec.structs import replace

from proeza.campaign.context import Command, CommandContext, Verbs
from proeza.campaign.log import events as e
from proeza.campaign.log.values import PlaceDetails
from proeza.campaign.maps.places import (
    MapName,
    PlaceName,
    Spot,
    finds,
    in_place,
    maps_of,
    on_map,
    places,
    with_find,
)
from proeza.dice import EDITION as DICE_EDITION
from proeza.tabular.rows import Row
from proeza.terms.fields import Term
from proeza.terms.kinds import NAME, Flag, Notation
from proeza.text import Catalogue, ProezaError, any_of, fold, quoted

_ = Catalogue(__name__)

MOST_PLACES = 5000

#: A find as it was, if it is not new, and as it is to be, if it is not removed.
_Edit = tuple[Spot | None, PlaceDetails | None]
_Rename = Annotated[str, Term(NAME, _("New name"), _("What to call it from now on."))]
_Remove = Annotated[bool, Term(Flag(), _("Remove"), _("Remove it. Its searches stay in the log."))]


def _write(context: CommandContext, edits: Iterable[_Edit]) -> None:
    """Write what differs as one entry. Each place stays secret until it is searched."""
    kept = {place.id: details for place, details in places(context.state)}
    last = len(context.state.store.scan("place"))
    events: list[e.Event] = []
    for old, new in edits:
        last += old is None
        number = old[0].id if old else last
        if new is None:
            del kept[number]
            events.append(e.PlaceRemoved(place=number))
        elif new != kept.get(number):
            maps_of(context.game).search.read(new.terms)
            kept[number], value = new, context.seal(new, secret=True)
            events.append(e.PlaceSaved(place=number, value=value, dice_edition=DICE_EDITION))
    if len(kept) > MOST_PLACES:
        raise ProezaError("limit_exceeded", _("A campaign has at most {n} places.", n=MOST_PLACES))
    if len({(fold(d.map), fold(d.name), _find(d)) for d in kept.values()}) < len(kept):
        raise ProezaError("already_exists", _("The map already has that place, with that find."))
    context.write_changes(events)


def _find(details: PlaceDetails) -> str:
    return fold(details.terms["of"])


def _map_called(spots: list[Spot], typed: str) -> str:
    """The map's name as it is already spelt, if there is such a map."""
    return next((d.map for _place, d in spots if fold(d.map) == fold(typed)), typed)


class ImportMap(Struct, frozen=True, omit_defaults=True):
    """The rows of a map. Importing again updates the places that it lists."""

    name: str
    rows: list[Row]

    verb = "import-map"
    for_players = False

    def decide(self, context: CommandContext) -> None:
        read, notices = maps_of(context.game).read(self.rows)
        context.notices += notices
        spots = places(context.state)
        name = _map_called(spots, NAME.read(self.name))
        old, new = defaultdict[str, list[Spot]](list), defaultdict[str, list[PlaceDetails]](list)
        for spot in spots:
            if spot[1].map == name:
                old[fold(spot[1].name)].append(spot)
        for row in read:
            details = PlaceDetails(map=name, name=row.name, terms=row.terms, guard=row.guard)
            new[fold(row.name)].append(details)
        _write(context, [edit for key in new for edit in _paired(context, old[key], new[key])])


def _paired(context: CommandContext, old: list[Spot], new: list[PlaceDetails]) -> Iterator[_Edit]:
    """A place's rows with the finds that they correct: by name, and the others in order."""
    by_name, listed = {_find(spot[1]): spot for spot in old}, set(map(_find, new))
    others = (spot for spot in old if _find(spot[1]) not in listed)
    for details in new:
        yield by_name.get(_find(details)) or next(others, None), details
    yield from ((spot, None) for spot in others if not finds(context.state, spot[0]))


class EditPlace(Command, frozen=True, kw_only=True):
    verb = "edit-place"
    translated = Verbs("local", "lugar")
    summary = _("Add a place or a find to a map, change it, or remove it.")

    place: PlaceName
    map: MapName = ""
    of: Annotated[
        str, Term(NAME, _("Find"), _("What is found there. A new name adds a find to the place."))
    ] = ""
    was: Annotated[str, Term(NAME, _("In place of"), _("The find that this one replaces."))] = ""
    notation: Annotated[
        str | None, Term(Notation(or_number=True), _("Dice"), _("How many there are, such as 2d6."))
    ] = None
    tens: Annotated[bool | None, Term(Flag(), _("In tens"), _("Each point is ten."))] = None
    units: Annotated[bool, Term(Flag(), _("In units"), _("Each point is one."))] = False
    guard: Annotated[
        str,
        Term(
            NAME,
            _("Possibility throw"),
            _("Whether one must succeed first: yes, no, or its second die's modifier, as in -1."),
        ),
    ] = ""
    rename: _Rename = ""
    remove: _Remove = False

    def decide(self, context: CommandContext) -> None:
        spots = places(context.state)
        map_name = _map_called(spots, self.map)
        is_known = any(
            fold(d.name) == fold(self.place) and map_name in ("", d.map) for _p, d in spots
        )
        if self.remove or self.was or is_known or not self.notation:
            here = in_place(spots, self.place, self.map)
            blank = replace(here[0][1], guard=None)
        else:
            here = []
            blank = PlaceDetails(map=map_name or _only_map(spots), name=self.place, terms={})
        if self.remove:
            gone = [with_find(here, self.of)] if self.of else here
            _write(context, [(spot, None) for spot in gone])
            return
        edits = {spot[0].id: (spot, spot[1]) for spot in here}
        added: list[_Edit] = []
        if any((self.of, self.notation, self.tens is not None, self.units, self.guard)):
            if old := self._meant(here):
                edits[old[0].id] = old, self._changed(context, old[1])
            else:
                added = [(None, self._changed(context, replace(blank, terms={})))]
        every = [*edits.values(), *added]
        _write(context, [(old, d and replace(d, name=self.rename or d.name)) for old, d in every])

    def _meant(self, here: list[Spot]) -> Spot | None:
        """The find to change, or None to add one."""
        if self.was:
            return with_find(here, self.was)
        unnamed = [spot for spot in here if not _find(spot[1])]
        if self.of:
            return next(iter([s for s in here if _find(s[1]) == fold(self.of)] or unnamed), None)
        if len(here) > 1 and not unnamed:
            names = any_of(details.terms["of"] for _place, details in here)
            message = _(
                "{place} has several finds. Say which: {finds}.",
                place=quoted(self.place),
                finds=names,
            )
            raise ProezaError("ambiguous_name", message, "of")
        return next(iter(unnamed or here), None)

    def _changed(self, context: CommandContext, details: PlaceDetails) -> PlaceDetails:
        given = {
            "notation": self.notation,
            "tens": False if self.units else self.tens,
            "of": self.of or None,
        }
        terms = {"tens": False, "of": ""} | details.terms
        terms |= {key: value for key, value in given.items() if value is not None}
        try:
            guard = maps_of(context.game).read_guard(self.guard) if self.guard else details.guard
        except ProezaError as error:
            raise error.at(_("Possibility throw"), "guard") from None
        return replace(details, terms=terms, guard=guard)


def _only_map(spots: list[Spot]) -> str:
    names = {details.map for _place, details in spots}
    if len(names) != 1:
        raise ProezaError("missing_term", _("Say which map the place is on."), "map")
    return names.pop()


class EditMap(Command, frozen=True, kw_only=True):
    verb = "edit-map"
    translated = Verbs("editar-mapa", "editar-mapa")
    summary = _("Rename a map, or remove it with all its places.")

    map: Annotated[str, Term(NAME, _("Map"), _("The map's name."), "argument")]
    rename: _Rename = ""
    remove: _Remove = False

    def decide(self, context: CommandContext) -> None:
        if bool(self.rename) == self.remove:
            raise ProezaError("usage", _("Give the map a new name, or remove it."), "rename")
        spots = places(context.state)
        here = on_map(spots, self.map)
        name = _map_called([spot for spot in spots if spot[1].map != here[0][1].map], self.rename)
        _write(context, [(s, None if self.remove else replace(s[1], map=name)) for s in here])
