"""A draft, read into a graph in memory."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from kg.ask import lookup
from kg.ask.engine import Engine
from kg.ask.listing import by_key
from kg.ask.results import Result
from kg.audit.grid import ResultGrid, lay_out
from kg.audit.word_lists import says
from kg.errors import DocumentError, UnrecognisedDocumentError
from kg.ingest.documents import ExtractedDocument, require_content
from kg.ingest.inputs import Input, Pasted, find_inputs
from kg.ingest.pipeline import read_input
from kg.ingest.preview import in_memory
from kg.ingest.storing import describe
from kg.names import benchmark_name, method_name
from kg.read.document import Document
from kg.read.formats import read
from kg.read.table import Table
from kg.records import BenchmarkRecord, Extraction, Hints, Notice, ResultRecord, RunBy
from kg.resolve.naming import Naming

_MOST_WORDS = 5
_WORDS_SEARCHED = 120


@dataclass(frozen=True)
class DraftTable:
    locator: str
    caption: str
    results: Sequence[Result]
    records: dict[str, ResultRecord]
    """By the id of the result."""

    @cached_property
    def grid(self) -> ResultGrid:
        return lay_out(self.results)

    def is_own(self, result: Result) -> bool:
        """The draft's own method, as opposed to a baseline."""
        return result.run_by == RunBy.AUTHORS or says(
            "own method", f"{result.written.method} {self.records[result.id].method.group or ''}"
        )

    def is_quoted(self, result: Result) -> bool:
        """A baseline's number, unless the draft says that it ran the baseline itself."""
        is_rerun = says("run again", f"{result.written.method} {result.note or ''}")
        return not (self.is_own(result) or is_rerun or method_name(result.method).is_local)


def _printed_tables(extracted: ExtractedDocument) -> Sequence[Table]:
    beside = extracted.companions.get
    reading = read(Document(extracted.place.name, extracted.content, extracted.hints, include=beside, consult=beside))
    return reading.tables if reading else ()


def _captions(extracted: ExtractedDocument) -> dict[str, str]:
    """Where a table has no caption, the paragraphs next to it stand for one."""
    accounts = extracted.extraction.tables
    printed = _printed_tables(extracted) if any(each.results and not each.caption for each in accounts) else ()
    around = {table.locator: " ".join((*table.above[-1:], *table.below[:1])) for table in printed}
    return {each.locator: each.caption or around.get(each.locator, "") for each in accounts}


@dataclass(frozen=True)
class Draft:
    extracted: ExtractedDocument
    engine: Engine
    tables: Sequence[DraftTable]
    notes: Sequence[str]

    @property
    def results(self) -> list[Result]:
        return [each for table in self.tables for each in table.results]

    @cached_property
    def blocks(self) -> dict[tuple[str, str], int]:
        """For a cell's place and text, how many rules stand above it. The graph does not keep a table's rules."""
        found, rules = dict[tuple[str, str], int](), 0
        for row in (row for table in _printed_tables(self.extracted) for row in table.rows):
            rules += row.rule_above
            found |= {(cell.locator, text): rules for cell in row.cells for text in ("", cell.text.strip())}
        return found


def _documents(inputs: Sequence[Input], hints: Hints, notes: list[str]) -> Iterator[ExtractedDocument]:
    parts: dict[str, str] = {}
    for source in (each for each in inputs if each.location not in parts):
        try:
            extracted = read_input(source, hints, None, parts)
            if not extracted.extraction.results:
                require_content(extracted)
                raise UnrecognisedDocumentError("no table of results")
        except DocumentError as error:
            is_empty = isinstance(error, UnrecognisedDocumentError)
            cause = f"the draft has no table to check ({error})" if is_empty else str(error)
            if source.named:
                raise DocumentError(cause, source.shown) from error
            notes += [] if is_empty else [f"{source.shown}: not checked: {error}"]
        else:
            yield extracted


def _is_stored(store: Engine, name: str) -> bool:
    found = lookup.exact(store, "benchmark", name)
    return any(each.has_results for each in found) or bool(lookup.members(store, found))


def _mentions(store: Engine, text: str) -> Iterator[str]:
    """The longest run of words at each place that names a stored benchmark, perhaps with its split."""
    words = [word.strip(".,;:*") for word in re.split(r"\s+", text)[:_WORDS_SEARCHED]]
    start = 0
    while start < len(words):
        runs = (words[start : start + length] for length in range(_MOST_WORDS, 0, -1))
        is_a_name = any(map(str.isupper, words[start][1:])) or any(map(str.isdigit, words[start][1:]))
        run = next((run for run in runs if is_a_name and _is_stored(store, " ".join(run))), None)
        if run:
            yield " ".join(run)
        start += len(run or [None])


def _with_stored_benchmarks(extraction: Extraction, captions: Mapping[str, str], store: Engine) -> Extraction:
    """A benchmark that no registry lists, and that the interpreter therefore missed, may still be known to the store.

    Only for a table on one benchmark that neither the store nor the registry knows, whose caption names just one.
    """
    names: dict[str, set[str]] = defaultdict(set)
    for record in extraction.results:
        names[record.table].add(record.benchmark.name)
    meant = {}
    for table, (own, *others) in names.items():
        if not (others or benchmark_name(own).is_registered or _is_stored(store, own)):
            mentioned = set(_mentions(store, captions.get(table, "")))
            if len(mentioned) == 1:
                meant[table] = mentioned.pop()
    results = (
        replace(each, benchmark=BenchmarkRecord(meant[each.table])) if each.table in meant else each
        for each in extraction.results
    )
    notices = (Notice(f"checked as a table on {name}, which the store knows", table) for table, name in meant.items())
    return replace(extraction, results=tuple(results), notices=(*extraction.notices, *notices))


def _draft(extracted: ExtractedDocument, store: Engine | None) -> Draft:
    naming, captions = store.naming if store else Naming(), _captions(extracted)
    if store and not extracted.hints.benchmark:
        extracted = replace(extracted, extraction=_with_stored_benchmarks(extracted.extraction, captions, store))
    described = describe(extracted, (), naming, {})
    outcome, engine, pairs = in_memory(described, naming)
    by_table = by_key(pairs, lambda pair: pair[0].table)
    tables = [
        DraftTable(
            at, captions.get(at, ""), [result for _, result in own], {result.id: record for record, result in own}
        )
        for at, own in by_table.items()
    ]
    passed = [
        f"{each.locator}: not checked. {each.explanation[0]}"
        for each in described.amended.tables
        if each.explanation and not each.results
    ]
    return Draft(
        extracted,
        engine,
        tables,
        [f"{extracted.place.name}: {note}" for note in (*outcome.problems, *outcome.notes, *passed)],
    )


def read_drafts(given: Iterable[str | Pasted], hints: Hints, store: Engine | None) -> tuple[list[Draft], list[str]]:
    """Each document with results, and notes on the others. In a paper's folder, the paper is the draft."""
    inputs, notes = find_inputs(given := list(given)), list[str]()
    documents = list(_documents(inputs, hints, notes))
    if not documents:
        names = ", ".join(each for each in given if isinstance(each, str))
        raise DocumentError("; ".join(["the draft has no table to check", *notes[:3]]), names)
    if any(b"\\documentclass" in each.content and each.kind == "latex" for each in documents):
        named = {each.location for each in inputs if each.named}
        others = [each for each in documents if each.kind != "latex" and each.place.location not in named]
        notes += [f"{each.shown}: not checked, since it is no part of the LaTeX paper beside it." for each in others]
        documents = [each for each in documents if each not in others]
    return [_draft(each, store) for each in documents], notes
