"""Take a source out of the store."""

import difflib
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from kg import fetch
from kg.errors import AmbiguousNameError, InvalidArgumentError, UnknownNameError
from kg.ingest.inputs import location_of, printable
from kg.ingest.pipeline import editing
from kg.ingest.rows import Removed
from kg.rdf.terms import PREFIXES
from kg.store.catalogue import Catalogue, Location
from kg.store.folder import Folder

_SHORTEST_ID = 6


def find_places(places: Sequence[Location], name: str) -> list[Location]:
    """A path names one location, a folder those in it, and an id every location of its source."""
    full = fetch.location_of(name) if fetch.is_remote(name) else location_of(Path(name).expanduser())
    if name and (exact := [each for each in places if (each.location + os.sep).startswith(full + os.sep)]):
        return exact
    name = printable(name)
    source = name.removeprefix(PREFIXES["source"]).removeprefix("source:")
    by_id = [each for each in places if len(source) >= _SHORTEST_ID and each.source.startswith(source)]
    found = by_id or [each for each in places if each.location.endswith(os.sep + name)]
    if len({each.source for each in found}) > 1:
        raise AmbiguousNameError(name, [each.location for each in found])
    if not found:
        raise UnknownNameError(
            "source", name, difflib.get_close_matches(Path(name).name, {each.name for each in places})
        )
    return found


def _by_own_name(held: Iterable[Location]) -> list[Location]:
    return [replace(each, location=f"held:/{each.name}") for each in held]


def sources_named(places: list[Location], held: list[Location], names: Iterable[str]) -> set[str]:
    """A dump stands for the sources that it holds, and each of those also goes by its own name and id."""
    found = {place.source for name in names for place in find_places([*places, *_by_own_name(held)], name)}
    dumps = {place.location for place in places if place.source in found}
    return {PREFIXES["source"] + each for each in (*found, *(each.source for each in held if each.location in dumps))}


def _removable(catalogue: Catalogue, name: str) -> list[Location]:
    """`kg sources` also lists the sources inside a dump, which go only with it."""
    places = catalogue.all()
    try:
        return find_places(places, name)
    except UnknownNameError:
        held = _by_own_name({*catalogue.all_with_held()} - {*places})
        with suppress(UnknownNameError):
            dump, _ = catalogue.dumps_holding(find_places(held, name)[0].source)[0]
            raise InvalidArgumentError(
                f"'{name}' came in the RDF dump {catalogue.of_source(dump)[0].name}, and goes only with the whole dump."
            ) from None
        raise


def remove(folder: Folder, names: Sequence[str]) -> list[Removed]:
    """Remove all that the names stand for, or, if one matches nothing, none."""
    folder.check_format()
    with editing(folder) as change:
        found = list(dict.fromkeys(place for name in names for place in _removable(change.catalogue, name)))
        for place in found:
            change.vacate(place)
        return [
            Removed(
                place.location,
                PREFIXES["source"] + place.source,
                tuple(copy.location for copy in change.catalogue.of_source(place.source)),
            )
            for place in found
        ]
