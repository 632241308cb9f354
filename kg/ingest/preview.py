"""Show how documents would be read, through a graph in memory. Nothing is stored."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from pyoxigraph import RdfFormat, Store

from kg.ask.engine import Engine
from kg.ask.results import Result, results_of
from kg.errors import DocumentError, StoreNotFoundError, UnrecognisedDocumentError
from kg.ingest.inputs import Pasted, find_inputs
from kg.ingest.llm import GeneratedMaps
from kg.ingest.pipeline import earlier_places, read_input
from kg.ingest.rows import Ingested, TablePreview
from kg.ingest.storing import DescribedDocument, describe
from kg.ingest.tables import numbered_tables
from kg.rdf.source import result_iris
from kg.records import Hints, ResultRecord
from kg.resolve.corrections import Decision
from kg.resolve.naming import Naming
from kg.store.catalogue import read_catalogue
from kg.store.folder import Folder
from kg.store.generations import LocalGraph
from kg.store.quads import choose_labels, source_lines
from kg.validate.quarantine import screen


def in_memory(
    described: DescribedDocument, naming: Naming
) -> tuple[Ingested, Engine, list[tuple[ResultRecord, Result]]]:
    """One document as a graph of its own, and its results in their order, each with its record."""
    description, graph = described.description, Store()
    quarantined: dict[int, str] = {}
    named: set[str] = set()
    entries = described.sound_entries(screen(description.entries()), quarantined)
    lines = source_lines(description.iri, description.triples, description.nodes(), entries, named)
    graph.load("".join(lines), RdfFormat.N_QUADS, lenient=True)
    choose_labels(graph, named, {description.iri: described.extracted.place.name})
    engine, records = Engine(LocalGraph(graph), naming), described.amended.results
    results = {f"<{each.id}>": each for each in results_of(engine)}
    pairs = zip(records, result_iris(description.iri, records), strict=True)
    return (
        described.as_row("added", quarantined),
        engine,
        [(record, results[iri]) for record, iri in pairs if iri in results],
    )


def _tables(described: DescribedDocument, naming: Naming) -> Iterator[TablePreview]:
    row, _, results = in_memory(described, naming)
    found, shown = described.amended, described.extracted.shown
    by_table: dict[str, list[Result]] = {table.locator: [] for table in found.tables}
    elsewhere: list[Result] = []
    for record, result in results:
        by_table.get(record.table, elsewhere).append(result)
    counts = f"Read as {row.format}: {row.results} results, {row.findings} findings."
    yield TablePreview(shown, None, found.title, (counts, *row.notes), row.problems, tuple(elsewhere))
    numbered = {each.account.locator: each for each in numbered_tables(described.extracted)}
    for table in found.tables:
        own, known = tuple(by_table[table.locator]), numbered.get(table.locator)
        number, columns = (known.number, tuple(known.lines["column"])) if known else (None, ())
        doubts = tuple(dict.fromkeys(doubt for each in own for doubt in each.doubts))
        yield TablePreview(shown, table.locator, table.caption, table.explanation, (), own, number, columns, doubts)


def _decisions(folder: Folder) -> Sequence[Decision]:
    with suppress(StoreNotFoundError), read_catalogue(folder) as catalogue:
        return catalogue.decisions()
    return ()


def preview(folder: Folder, given: Iterable[str | Pasted], hints: Hints) -> Iterator[TablePreview]:
    inputs, decisions = find_inputs(given), _decisions(folder)
    earlier, naming = earlier_places(folder, inputs), Naming(decisions)
    parts: dict[str, str] = {}
    for source in (each for each in inputs if each.location not in parts):
        try:
            extracted = read_input(source, hints, earlier.get(source.location), parts)
        except DocumentError as error:
            passed_over = isinstance(error, UnrecognisedDocumentError) and not source.named
            said = (f"Passed over: {error}",) if passed_over else ()
            yield TablePreview(source.shown, None, None, said, () if passed_over else (str(error),), ())
            continue
        if extracted.dump:
            said = (
                f"Read as an RDF dump of {len(extracted.dump.parts) - 1} sources, with {extracted.dump.size} entries.",
            )
            yield TablePreview(source.shown, None, None, said, (), ())
        else:
            extracted = GeneratedMaps(folder, None).added_to(extracted, earlier.get(source.location))
            yield from _tables(describe(extracted, decisions, naming, {}), naming)
