"""Which documents is the graph made of?"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from kg.ask.coverage import extent
from kg.ask.engine import Engine, is_by_model
from kg.ask.formatting import counted
from kg.ask.listing import Listing, Row, by_key
from kg.errors import StoreNotFoundError
from kg.rdf.terms import PREFIXES
from kg.store.catalogue import Location, read_catalogue
from kg.store.folder import Folder


@dataclass(frozen=True, slots=True)
class Source(Row):
    id: str
    name: str
    locations: tuple[str, ...]
    """Where it was read from: several places, if copies of it were ingested."""
    format: str
    title: str | None
    url: str | None
    date: str | None
    results: int
    findings: int
    quarantined: int
    coverage: str | None
    """How much of its leaderboard it holds, by its own word."""
    written_by_model: bool


def sources(engine: Engine, places: Iterable[Location]) -> Listing[Source]:
    locations = by_key(places, lambda place: PREFIXES["source"] + place.source)
    coverage = by_key(engine.select("coverage"), lambda row: row["source"])
    rows = [
        Source(
            id=row["source"],
            name=row["name"],
            locations=tuple(place.location for place in locations.pop(row["source"], ())),
            format=row["format"],
            title=row["title"],
            url=row["url"],
            date=row["date"],
            results=row["results"],
            findings=row["findings"],
            quarantined=row["quarantined"],
            coverage="; ".join(sorted(map(extent, coverage[row["source"]]))) or None,
            written_by_model=is_by_model(row),
        )
        for row in engine.select("sources")
    ]
    notes = [f"{own[0].location} is kept, but could not be read at the last rebuild." for own in locations.values()]
    return Listing(rows, notes if rows or notes else ["The store has no sources."])


def outdated_note(folder: Folder) -> list[str]:
    with suppress(StoreNotFoundError), read_catalogue(folder) as catalogue:
        if sources := catalogue.read_by_older_kg():
            return [
                f"An older kg read {counted(len(sources), 'source')} of this store. It recorded no doubts, and may "
                "have named results otherwise. `kg rebuild` reads them anew, and keeps your corrections."
            ]
    return []
