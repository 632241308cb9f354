"""Ingest and rebuild: each is one change, however many documents it reads."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING

from kg.errors import DocumentError, StoreNotFoundError, UnrecognisedDocumentError
from kg.ingest import hints as options
from kg.ingest.carrying import carry_over
from kg.ingest.cluster.request import Cluster
from kg.ingest.extracted import Extracted, note_parts, require_content, saved_map, unread_copy, unread_input
from kg.ingest.inputs import Input, Pasted, find_inputs, may_include_others
from kg.ingest.landing import land
from kg.ingest.model_maps import ModelMaps
from kg.ingest.outcome import Ingested
from kg.ingest.readers import Reader, in_process, reader_on
from kg.ingest.restoring import stand_in_for_missing
from kg.progress import Progress, no_progress
from kg.read.bulk import collector_slowed
from kg.records import Hints
from kg.store.catalogue import Location, read_catalogue
from kg.store.change import Change, changing
from kg.store.folder import Folder

if TYPE_CHECKING:
    from kg.extract.llm.server import ChatServer


def earlier_places(folder: Folder, inputs: Sequence[Input]) -> dict[str, Location]:
    with suppress(StoreNotFoundError), read_catalogue(folder) as catalogue:
        return {place.location: place for each in inputs if (place := catalogue.at(each.location))}
    return {}


def _hints_for(hints: Hints, earlier: Location | None) -> Hints:
    """With no hints, those of the last ingest from that place still hold."""
    return options.from_json(earlier.options) if earlier and hints == Hints() else hints


def _noted(extracted: Extracted, hints: Hints, earlier: Location | None, parts: dict[str, str]) -> Extracted:
    note_parts(extracted, parts)
    if _hints_for(hints, earlier) == hints:
        return extracted
    return extracted.with_notice(f"read with the options of its last ingest: {options.to_json(extracted.hints)}")


def read_input(source: Input, hints: Hints, earlier: Location | None, parts: dict[str, str]) -> Extracted:
    return _noted(unread_input(source, _hints_for(hints, earlier)).extract(), hints, earlier, parts)


def _try_reading(
    source: Input, extract: Callable[[], Extracted], hints: Hints, earlier: Location | None, parts: dict[str, str]
) -> Extracted | Ingested:
    try:
        extracted = _noted(extract(), hints, earlier, parts)
        if earlier is None:
            require_content(extracted)
    except DocumentError as error:
        if isinstance(error, UnrecognisedDocumentError) and not source.named and earlier is None:
            return Ingested(source.shown, "skipped", notes=(str(error),))
        kept = "; what it held before stays in the store" if earlier else ""
        return Ingested(source.shown, "failed", problems=(f"{error}{kept}",))
    return extracted


def _read_inputs(
    inputs: Sequence[Input], hints: Hints, earlier: dict[str, Location], reader: Reader, progress: Progress
) -> Iterator[Extracted | Ingested]:
    parts: dict[str, str] = {}

    def is_part(source: Input) -> bool:
        return source.location in parts and source.location not in earlier

    # A reader may work ahead, so it is given the other files only once the main files have named their parts.
    mains = sum(1 for _ in takewhile(may_include_others, inputs))
    for start, stage in ((0, inputs[:mains]), (mains, inputs[mains:])):
        known = {each.location for each in stage if is_part(each)}
        wanted = (each for each in stage if each.location not in known)
        readings = reader(
            (unread_input(each, _hints_for(hints, earlier.get(each.location))) for each in wanted), len(inputs)
        )
        for done, source in enumerate(stage, start):
            progress(f"Reading {Path(source.shown).name}", done, len(inputs))
            extract = None if source.location in known else next(readings)
            if extract is None or is_part(source):
                yield Ingested(source.shown, "skipped", notes=(f"read as part of {parts[source.location]}",))
            else:
                yield _try_reading(source, extract, hints, earlier.get(source.location), parts)


@contextmanager
def editing(
    folder: Folder, progress: Progress = no_progress, *, from_nothing: bool = False, reader: Reader = in_process
) -> Iterator[Change]:
    """A change that, before it is committed, brings up to date the other sources that it bears on."""
    waiting = partial(progress, "Waiting for another writer", 0, 0)
    with collector_slowed(), changing(folder, waiting, from_nothing=from_nothing) as change:
        yield change
        catalogue = change.catalogue
        gone = [source for source in change.moved if not catalogue.of_source(source)]
        for source in gone:
            catalogue.papers.record(source, ())
        outdated = [
            place for source in catalogue.papers.outdated_sources() for place in catalogue.of_source(source)[:1]
        ]
        read_again(change, outdated, progress, reader)
        stand_in_for_missing(change, gone)


def ingest(
    folder: Folder,
    given: Iterable[str | Pasted],
    hints: Hints,
    progress: Progress,
    server: "ChatServer | None" = None,
    cluster: Cluster | None = None,
) -> list[Ingested]:
    with reader_on(cluster) as reader:
        return _ingest(folder, find_inputs(given), hints, progress, server, reader)


def _ingest(
    folder: Folder, inputs: list[Input], hints: Hints, progress: Progress, server: "ChatServer | None", reader: Reader
) -> list[Ingested]:
    earlier = earlier_places(folder, inputs)
    maps = ModelMaps(folder, server)

    def tell(name: str, done: int, what: str) -> None:
        progress(f"Asking the model about {name}: {what}", done, len(inputs))

    def documents() -> Iterator[Extracted | Ingested]:
        readings = _read_inputs(inputs, hints, earlier, reader, progress)
        for done, (source, found) in enumerate(zip(inputs, readings, strict=True)):
            name, before = Path(source.shown).name, earlier.get(source.location)
            if isinstance(found, Extracted) and server and source.named and not found.extraction.full_text:
                found = found.with_notice("it is not the full text of a paper, so the model was not asked")
            yield maps.added_to(found, before, partial(tell, name, done)) if isinstance(found, Extracted) else found

    with ExitStack() as stack:
        opened: list[Change] = []

        def open_change() -> Change:
            if not opened:
                opened.append(stack.enter_context(editing(folder, progress, reader=reader)))
            return opened[0]

        outcomes = list(land(documents(), open_change))
        if opened:
            maps.share(opened[0])
            progress("Writing the graph", len(inputs), len(inputs))
    return outcomes


def read_again(
    change: Change, places: Sequence[Location], progress: Progress, reader: Reader = in_process
) -> list[Ingested]:
    """Describe sources anew from the store's copies. One that cannot be read now stays in the catalogue."""

    def documents() -> Iterator[Extracted | Ingested]:
        readings = reader((unread_copy(change.folder, change.catalogue, place) for place in places), len(places))
        for done, (place, extract) in enumerate(zip(places, readings, strict=True)):
            progress(f"Reading {place.name}", done, len(places))
            try:
                yield extract().with_map(saved_map(change.folder, place))
            except DocumentError as error:
                yield Ingested(place.location, "failed", problems=(str(error),))

    return list(land(documents(), lambda: change))


def rebuild(folder: Folder, progress: Progress, cluster: Cluster | None = None) -> list[Ingested]:
    folder.check_format()
    with reader_on(cluster) as reader, editing(folder, progress, from_nothing=True, reader=reader) as change:
        places = change.catalogue.all()
        change.set_decisions(change.catalogue.decisions())
        outcomes = read_again(change, places, progress, reader)
        return [
            outcome if outcome.landed else carry_over(change, place, outcome)
            for place, outcome in zip(places, outcomes, strict=True)
        ]
