"""One ingest: the documents that are named, the papers that they list, and the papers of their baselines."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from kg import fetch
from kg.ask.formatting import counted
from kg.ask.listing import Listing
from kg.errors import DocumentError, InvalidArgumentError
from kg.fetch import arxiv
from kg.ingest.baseline_papers import Baseline, baselines_in, most_used_first
from kg.ingest.cluster import Cluster, runner_for
from kg.ingest.fetch_plan import FULL_TEXTS, Library, Plan, duration, plan, without_version
from kg.ingest.inputs import Input, Pasted, find_inputs, on_arxiv
from kg.ingest.journal import Journal
from kg.ingest.paper_lists import Wanted, paper_typed, papers_listed
from kg.ingest.pipeline import earlier_places, read_input
from kg.ingest.preview import in_memory
from kg.ingest.rows import Ingested, TablePreview
from kg.ingest.steps import Ingest
from kg.ingest.storing import describe
from kg.progress import Progress
from kg.records import Hints
from kg.resolve.naming import Naming
from kg.resolve.papers import with_ids
from kg.store.folder import Folder

if TYPE_CHECKING:
    from kg.extract.llm.server import ChatServer

_LISTED, _BASELINES = "Listed", "Baselines"


@dataclass(frozen=True, slots=True)
class Request:
    given: Sequence[str | Pasted]
    hints: Hints
    fetch: bool = False
    follow: int | None = None

    def parts(self, *, offline: bool = False) -> tuple[list[Input], list[Wanted], list[str]]:
        """The documents, the papers that are listed, and the addresses that `offline` leaves unread."""
        given, wanted, unread = [], [], []
        for each in self.given:
            if self.fetch and isinstance(each, str) and not os.path.lexists(each) and (typed := paper_typed(each)):
                wanted.append(typed)
            elif offline and isinstance(each, str) and fetch.is_remote(each):
                unread.append(each)
            else:
                given.append(each)
        documents, has_list = [], bool(wanted or unread)
        for source in find_inputs(given, arxiv_later=True):
            may_list = self.fetch and source.named and not source.arxiv_id
            listed = papers_listed(source, self.hints) if may_list else None
            papers, is_document = listed or ([], True)
            wanted += papers
            documents += [source] * is_document
            has_list = has_list or listed is not None
        if self.fetch and not has_list:
            raise InvalidArgumentError(
                "--fetch needs a BibTeX file, or a file with an arXiv id or address on each line. Name the file itself."
            )
        return documents, wanted, unread


def _announce(what: str, made: Plan, progress: Progress) -> None:
    for line in (made.sentence(what), *(f"{each.name}: {each.fault}" for each in made.unfetchable)):
        progress(line, 0, 0)


def _stored_baselines(library: Library, rows: Iterable[Ingested]) -> Iterator[Baseline]:
    for source in sorted({each.source_id for each in rows if each.source_id}):
        yield from baselines_in(library.engine.graph, source) if library.engine else ()


def _uncited(baselines: Sequence[Baseline]) -> list[str]:
    names = {each.method for each in baselines} - {each.method for each in baselines if each.title}
    note = f"Baselines whose cell leads to no entry of a bibliography are not followed ({len(names):,})."
    return [note] * bool(names) if baselines else ["No baselines were found to follow."]


def _baseline_plan(folder: Folder, rows: Sequence[Ingested], journal: Journal, most: int) -> tuple[Plan, list[str]]:
    library = Library(folder)
    baselines = list(_stored_baselines(library, rows))
    # What the lists named has had its turn, whatever came of it.
    tried = {without_version(each.location).removeprefix(arxiv.location_of("")) for each in rows}
    wanted = [each for each in most_used_first(baselines, library) if each.arxiv_id not in tried]
    return plan(wanted, library, journal, most), _uncited(baselines)


def ingest(
    folder: Folder, request: Request, progress: Progress, server: "ChatServer | None", cluster: Cluster | None
) -> Listing[Ingested]:
    notes: list[str] = []
    with runner_for(cluster) as runner:
        work = Ingest(folder, request.hints, progress, server, runner)
        documents, wanted, _ = request.parts()
        listed = plan(wanted, Library(folder), work.journal) if request.fetch else Plan()
        if request.fetch:
            _announce(_LISTED, listed, progress)
        inputs = {each.location: each for each in (*documents, *map(on_arxiv, listed.papers))}
        rows = [*work.run(list(inputs.values())), *listed.read]
        if request.follow:
            followed, notes = _baseline_plan(folder, rows, work.journal, request.follow)
            _announce(_BASELINES, followed, progress)
            rows += work.run([on_arxiv(each) for each in followed.papers])
            # Nobody named these, so nothing is refused.
            rows += [
                Ingested(each.name, "skipped", notes=(each.fault or "",), skipped_for=each.fault or "")
                for each in followed.unfetchable
            ]
        rows += [Ingested(each.name, "failed", problems=(each.fault or "",)) for each in listed.unfetchable]
        work.end()
    if work.resumed:
        notes.append(f"An interrupted ingest had done {counted(work.resumed, 'document')}, and this one went on.")
    return Listing(rows, notes)


def _previewed(made: Plan) -> Iterator[TablePreview]:
    for paper in made.missing:
        each = made.papers[paper]
        yield TablePreview(arxiv.location_of(paper), None, each.title, (f"Would be fetched: {each.name}",), (), ())
    yield from (TablePreview(each.location, None, None, ("In the store already",), (), ()) for each in made.read)
    yield from (TablePreview(each.name, None, None, (), (each.fault or "",), ()) for each in made.unfetchable)


def _unstored(
    folder: Folder, documents: Sequence[Input], hints: Hints
) -> tuple[list[Baseline], set[str], list[TablePreview]]:
    """The baselines of documents as an ingest would read them, the ids of the papers among them, and what fails."""
    baselines, ids, failed, parts = list[Baseline](), set[str](), list[TablePreview](), dict[str, str]()
    earlier, naming = earlier_places(folder, documents), Naming()
    for source in (each for each in documents if each.location not in parts):
        try:
            extracted = read_input(source, hints, earlier.get(source.location), parts)
        except DocumentError as error:
            failed += [TablePreview(source.shown, None, None, (), (str(error),), ())] * source.named
            continue
        profiles = extracted.extraction.profiles
        if extracted.kind in FULL_TEXTS:
            ids.update(filter(None, (with_ids(each.paper).arxiv_id for each in profiles)))
        if any(each.baselines for each in profiles):
            described = describe(extracted, (), naming, {})
            baselines += baselines_in(in_memory(described, naming)[1].graph, described.description.iri[1:-1])
    return baselines, ids, failed


def preview_fetching(folder: Folder, request: Request) -> Listing[TablePreview]:
    """What the ingest would fetch. It makes no request."""
    documents, wanted, unread = request.parts(offline=True)
    library, journal = Library(folder), Journal(folder)
    listed = plan(wanted, library, journal)
    rows, notes = list(_previewed(listed)), [listed.sentence(_LISTED)] * request.fetch
    said = ("Would be fetched, and is not looked into before",)
    rows += [TablePreview(fetch.location_of(each), None, None, said, (), ()) for each in unread]
    if request.follow:
        baselines, ids, failed = _unstored(folder, documents, request.hints)
        named = [Wanted(each, paper) for each in unread if (paper := arxiv.paper_named(each))]
        stored = [*listed.read, *plan(named, library, journal).read]
        baselines += _stored_baselines(library, stored)
        ids.update(map(without_version, listed.papers))
        ranked = [each for each in most_used_first(baselines, library) if each.arxiv_id not in ids]
        followed = plan(ranked, library, journal, request.follow)
        rows += [*failed, *_previewed(followed)]
        unknown = len(listed.papers) + len(unread) + len(listed.read) - len(stored)
        notes += [followed.sentence(_BASELINES), *_uncited(baselines)] if baselines or not unknown else []
        if unknown:
            notes.append(
                f"The baselines of {counted(unknown, 'document')} are known only after the fetch. "
                f"Following {request.follow:,} takes about {duration(request.follow)}."
            )
    return Listing(rows, notes)
