"""A draft, read into a graph in memory."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from kg.ask import lookup
from kg.ask.engine import Engine
from kg.ask.formatting import counted, first_few
from kg.ask.listing import by_key
from kg.ask.results import Result
from kg.audit.coverage import Coverage
from kg.audit.draft.places import Places, lines_of
from kg.audit.flags import Flag
from kg.audit.grid import ResultGrid, lay_out
from kg.audit.printed import PrintedTable
from kg.audit.printed.reading import printed_tables
from kg.audit.printed.stored import as_printed
from kg.audit.word_lists import says
from kg.errors import DocumentError, UnrecognisedDocumentError
from kg.extract.paper.cast import Cast
from kg.extract.paper.prose import with_front_matter
from kg.ingest.documents import ExtractedDocument, require_content
from kg.ingest.inputs import Input, Pasted, find_inputs, may_include_others
from kg.ingest.pipeline import read_input
from kg.ingest.preview import in_memory
from kg.ingest.rows import Ingested
from kg.ingest.storing import describe
from kg.names import benchmark_name, method_name
from kg.read.formats import read
from kg.read.table import Reading
from kg.records import BenchmarkRecord, Extraction, Hints, Notice, ResultRecord, RunBy
from kg.resolve.naming import Naming

_MOST_WORDS = 5
_WORDS_SEARCHED = 120
_NOTES_SHOWN = 4
_NO_PROSE = (".bib", ".bbl", ".sty", ".cls")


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

    def is_rerun(self, result: Result) -> bool:
        return says("run again", f"{result.written.method} {result.note or ''}")

    def is_quoted(self, result: Result) -> bool:
        """A baseline's number, unless the draft says that it ran the baseline itself."""
        return not (self.is_own(result) or self.is_rerun(result) or method_name(result.method).is_local)


def _reading(extracted: ExtractedDocument) -> Reading:
    """Empty for a file that holds no prose and no printed tables, such as a harness's."""
    reading = read(extracted.document())
    return with_front_matter(reading) if reading else Reading(extracted.kind)


def _captions(extracted: ExtractedDocument, reading: Reading) -> dict[str, str]:
    """Where a table has no caption, the paragraphs next to it stand for one."""
    around = {table.locator: " ".join((*table.above[-1:], *table.below[:1])) for table in reading.tables}
    return {each.locator: each.caption or around.get(each.locator, "") for each in extracted.extraction.tables}


@dataclass(frozen=True)
class Draft:
    extracted: ExtractedDocument
    engine: Engine
    tables: Sequence[DraftTable]
    notes: Sequence[str]
    reading: Reading

    @property
    def name(self) -> str:
        return self.extracted.place.name

    @cached_property
    def cast(self) -> Cast:
        return Cast(self.reading)

    @cached_property
    def printed(self) -> list[PrintedTable]:
        """Results that stand in no printed table, as those of a harness do, are laid out as one."""
        read, seen, found = {each.locator: each for each in self.tables}, Counter[str](), list[PrintedTable]()
        for table in self.reading.tables:
            seen[table.locator] += 1
            locator = table.locator if seen[table.locator] == 1 else f"{table.locator} ({seen[table.locator]})"
            own = read.get(locator)
            caption = own.caption if own else table.caption or ""
            blocks = list(printed_tables(table, self.name, own.results if own else ()))
            if any(each.has_results for each in blocks):
                del read[locator]
            found += (replace(each, caption=caption) for each in blocks if each.has_results or not own)
        return found + [replace(as_printed(each.results), caption=each.caption) for each in read.values()]

    @cached_property
    def files(self) -> dict[str, str]:
        """The text of the main file, under an empty path, and of those that it includes. A PDF has none."""
        document = self.extracted.document()
        if self.reading.pages or document.text is None:
            return {}
        parts = {path: each for path, each in self.extracted.companions.items() if not path.endswith(_NO_PROSE)}
        return {"": document.text} | {path: document.decode(each, path) or "" for path, each in parts.items()}

    @cached_property
    def _places(self) -> Places:
        return Places(self.reading.pages or list(lines_of(self.files, is_latex=self.reading.format == "latex")))

    def place_in_text(self, sentence: str, offset: int = 0) -> str:
        """Of the sentence's word at that offset, in the form of a result's place."""
        return f"{self.name}, {self._places.of(sentence, offset) or 'in the text'}"

    def file_of(self, flag: Flag) -> str | None:
        """None for a place that no editor could open, as one inside an archive."""
        locator = flag.places[0].removeprefix(f"{self.name}, ")
        part = locator.rpartition(" line ")[0]
        if part in self.files and part:
            return os.path.normpath(Path(self.extracted.shown).parent / part)
        return self.extracted.shown if self.files or self.reading.pages else None

    @property
    def results(self) -> list[Result]:
        return [each for table in self.tables for each in table.results]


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
    naming, reading = store.naming if store else Naming(), _reading(extracted)
    captions = _captions(extracted, reading)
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
    return Draft(extracted, engine, tables, list(_notes(extracted.place.name, outcome, described.amended)), reading)


def _notes(name: str, outcome: Ingested, found: Extraction) -> Iterator[str]:
    """What was not read, and what was a close call, in a few lines however long the draft is."""
    for said in (outcome.problems, outcome.notes):
        yield from (f"{name}: {note}" for note in said[:_NOTES_SHOWN])
        if len(said) > _NOTES_SHOWN:
            yield f"{name}: `kg ingest --preview` has {counted(len(said) - _NOTES_SHOWN, 'more note')} on its reading."
    coverage = Coverage()
    for table in (each for each in found.tables if each.explanation and not each.results):
        why = table.explanation[0].removeprefix("Passed over: ").rstrip(".")
        coverage.skipped("table", why, f"{name}, {table.locator}")
    yield from coverage.gaps()


def read_drafts(given: Iterable[str | Pasted], hints: Hints, store: Engine | None) -> tuple[list[Draft], list[str]]:
    """Each document with results, and notes on the others. In a paper's folder, the paper is the draft."""
    inputs, notes = find_inputs(given := list(given)), list[str]()
    has_paper = any(map(may_include_others, inputs))
    first = [each for each in inputs if each.named or not has_paper or each.location.lower().endswith(".tex")]
    documents, read_first = list(_documents(first, hints, notes)), {each.location for each in first}
    others = [each for each in inputs if each.location not in read_first]
    if not documents:
        documents = list(_documents(others, hints, notes))
    elif beside := [each.shown for each in others if not any(each.location in own.parts for own in documents)]:
        notes.append(f"Not checked: {counted(len(beside), 'file')} beside the LaTeX paper ({first_few(beside, 3)}).")
    if not documents:
        names = ", ".join(each for each in given if isinstance(each, str))
        raise DocumentError("; ".join(["the draft has no table to check", *notes[:3]]), names)
    return [_draft(each, store) for each in documents], notes
