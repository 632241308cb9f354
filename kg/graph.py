"""The Python face: one method for each command, under the same name.

A method checks its arguments and hands them to one stage. It imports that stage itself, so that a question does not
wait for the others, and so signatures name their rows as `kg.Result`, which is imported when it is first used.
"""

from __future__ import annotations

import datetime
import os
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar, Union, cast

from pyoxigraph import QueryBoolean, QuerySolutions

import kg
from kg import arguments as given
from kg.arguments import Name, Names, StrPath
from kg.ask.engine import Engine
from kg.ask.listing import Listing, Row, checked_count, limited
from kg.ask.named_queries import Argument, NamedQuery, named_queries
from kg.ask.results import Result, results
from kg.errors import InvalidArgumentError, StoreNotFoundError
from kg.progress import Progress, no_progress
from kg.store.folder import Folder
from kg.store.local import LocalStore
from kg.store.protocols import StoreReader

if TYPE_CHECKING:
    import networkx
    import rdflib

    from kg.ask.table import ResultsTable

Ingestible = Union[StrPath, "kg.Pasted"]
Number = float | Decimal | str
Method = TypeVar("Method", bound=Callable[..., Any])


def open(store: StrPath | None = None, *, endpoint: str | None = None) -> Graph:
    """The store in that folder, else in `$KG_STORE`, else in `./.kg`. The first ingest makes it.

    With `endpoint`, questions go to the SPARQL server at that URL, which `Graph.push` has filled.
    """
    return Graph(store, endpoint=endpoint)


def open_store(store: StrPath | None, endpoint: str | None) -> StoreReader:
    if endpoint is None:
        folder = given.path("store", "" if store is None else store) or os.environ.get("KG_STORE") or ".kg"
        return LocalStore(Path(folder).expanduser().absolute())
    if store is not None:
        raise InvalidArgumentError("Give a store or an endpoint, not both.")
    from kg.store.remote.store import RemoteStore

    return RemoteStore(given.text("endpoint", endpoint))


class Graph:
    """A store. Each question is answered from its newest state, whichever process wrote that.

    Where a method takes a name or an id, a row of an answer will do. Where a name narrows the answer, so will a list.
    """

    def __init__(self, store: StrPath | StoreReader | None = None, *, endpoint: str | None = None) -> None:
        self._store = store if isinstance(store, StoreReader) else open_store(store, endpoint)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"kg.open({'' if isinstance(self._store, LocalStore) else 'endpoint='}{self._store.shown!r})"

    @property
    def path(self) -> Path:
        return self._store.path

    def close(self) -> None:
        """Let go of the store's files. A later call opens them again."""
        self._store.close()

    def _engine(self) -> Engine:
        return Engine(*self._store.current())

    def _writable(self) -> Folder:
        """Without a snapshot held, a write can delete the generation that it replaces."""
        self.close()
        return self._store.folder()

    def _outdated(self) -> list[str]:
        from kg.ask.sources import outdated_note

        return outdated_note(self._store.folder()) if isinstance(self._store, LocalStore) else []

    @staticmethod
    def _question(method: Method) -> Method:
        """For a method that reads: it gets its whole answer from one state of the graph."""

        @wraps(method)
        def consistently(self: Graph, /, *arguments: Any, **keywords: Any) -> Any:
            return self._store.consistently(lambda: method(self, *arguments, **keywords))

        return cast(Method, consistently)

    # Documents in and out

    def ingest(
        self,
        *paths: Ingestible | Iterable[Ingestible],
        benchmark: str | None = None,
        metric: str | None = None,
        split: str | None = None,
        unit: str | None = None,
        direction: str | None = None,
        settings: Mapping[str, object] | None = None,
        encoding: str | None = None,
        fetch: bool = False,
        follow: int | None = None,
        model: str | None = None,
        model_url: str | None = None,
        jobs: int | None = None,
        scheduler: str | None = None,
        progress: Progress = no_progress,
    ) -> Listing[kg.Ingested]:
        """Read files, folders, URLs, `arxiv:ID`, `hf:OWNER/MODEL` and pasted text. Run again, it resumes a long ingest.

        The keywords supply what a document leaves out. One that cannot be read is a row with its cause.
        `encoding` is that of the files that are not Unicode.
        `fetch` gets from arXiv the papers of a BibTeX file or a list of ids, and `follow` at most so many papers of the
        documents' baselines. Neither gets one that the store has read, and `progress` is told first what they will get.
        With `model` and `model_url`, each paper's text is sent to that OpenAI-compatible server, which maps it.
        `jobs` reads in that many processes, and `scheduler` on the Dask cluster at that address. The graph is the same.
        """
        from kg.ingest.cluster import checked_cluster
        from kg.ingest.command import Request, ingest
        from kg.ingest.rows import Ingested

        hints = given.hints(benchmark, metric, split, unit, direction, settings, encoding)
        cluster, server = checked_cluster(jobs, scheduler), None
        if model is not None or model_url is not None:
            from kg.extract.llm.server import ChatServer

            server = ChatServer(given.optional_text("model", model), given.optional_text("model_url", model_url))
        request = Request(given.documents(paths), hints, bool(fetch), checked_count("number to follow", follow))
        found = ingest(self._writable(), request, given.progress(progress), server, cluster)
        return Listing(found, [*found.notes, *self._outdated()]).of(Ingested)

    def preview(
        self,
        *paths: Ingestible | Iterable[Ingestible],
        benchmark: str | None = None,
        metric: str | None = None,
        split: str | None = None,
        unit: str | None = None,
        direction: str | None = None,
        settings: Mapping[str, object] | None = None,
        encoding: str | None = None,
        fetch: bool = False,
        follow: int | None = None,
    ) -> Listing[kg.TablePreview]:
        """How `ingest` would read each file, and each table in it. Nothing is stored.

        With `fetch` or `follow`, it gives only the papers that `ingest` would fetch, and makes no request.
        """
        from kg.ingest.command import Request, preview_fetching
        from kg.ingest.preview import preview
        from kg.ingest.rows import TablePreview

        hints = given.hints(benchmark, metric, split, unit, direction, settings, encoding)
        request = Request(given.documents(paths), hints, bool(fetch), checked_count("number to follow", follow))
        if request.fetch or request.follow:
            return preview_fetching(self._store.folder(), request).of(TablePreview)
        return Listing(preview(self._store.folder(), request.given, hints)).of(TablePreview)

    def rebuild(
        self, *, jobs: int | None = None, scheduler: str | None = None, progress: Progress = no_progress
    ) -> Listing[kg.Ingested]:
        """Make the graph again from the store's copies of the documents, with today's extractors and registries."""
        from kg.ingest.cluster import checked_cluster
        from kg.ingest.pipeline import rebuild
        from kg.ingest.rows import Ingested

        cluster = checked_cluster(jobs, scheduler)
        return Listing(rebuild(self._writable(), given.progress(progress), cluster)).of(Ingested)

    def remove(self, *sources: StrPath | Row | Iterable[StrPath | Row]) -> Listing[kg.Removed]:
        """Take back all that only these sources said. Each is a path, a folder, a file's name or an id."""
        from kg.ingest.removal import remove
        from kg.ingest.rows import Removed

        return Listing(remove(self._writable(), given.sources(sources))).of(Removed)

    @_question
    def sources(self, *, limit: int | None = None) -> Listing[kg.Source]:
        from kg.ask.sources import Source, sources

        found = sources(self._engine(), self._store.places(held_too=True))
        return limited(Listing(found, [*found.notes, *self._outdated()]), limit).of(Source)

    # Results

    @_question
    def results(
        self,
        method: Names | None = None,
        benchmark: Names | None = None,
        metric: Names | None = None,
        *,
        limit: int | None = None,
    ) -> Listing[Result]:
        """Results in the order of their sources. Names are taken in any spelling."""
        names = given.names("method", method), given.names("benchmark", benchmark), given.names("metric", metric)
        return limited(results(self._engine(), *names), limit).of(Result)

    @_question
    def best(
        self,
        benchmark: Name,
        metric: Name | None = None,
        *,
        split: str | None = None,
        max_size: str | float | None = None,
        until: str | int | datetime.date | None = None,
        limit: int | None = None,
    ) -> Listing[kg.Placing]:
        """Each method once, from its origin, on the boards of the benchmark's headline metric: the largest first."""
        from kg.ask.best import Placing, best

        names = given.name("benchmark", benchmark), None if metric is None else given.name("metric", metric)
        limits = given.size("max_size", max_size), given.date("until", until)
        return limited(best(self._engine(), *names, given.optional_text("split", split), *limits), limit).of(Placing)

    @_question
    def table(self, method: Names, benchmark: Names, metric: Names | None = None) -> ResultsTable:
        """Methods by benchmarks, a row for each cell. `to_pandas` and `Graph.latex` lay it out wide."""
        from kg.ask.table import TableCell, table

        names = given.some_names("method", method), given.some_names("benchmark", benchmark)
        return table(self._engine(), *names, given.names("metric", metric)).of(TableCell)

    @_question
    def leaderboard(
        self, benchmark: Names, metric: Names | None = None, *, limit: int | None = None
    ) -> Listing[kg.Standing]:
        """Best first, in groups of comparable results. With no metric, each of the benchmark's in turn."""
        from kg.ask.leaderboard import Standing, leaderboard

        names = given.some_names("benchmark", benchmark), given.names("metric", metric)
        return limited(leaderboard(self._engine(), *names), limit).of(Standing)

    @_question
    def baselines(
        self,
        benchmark: Names,
        metric: Names | None = None,
        *,
        max_size: str | float | None = None,
        until: str | int | datetime.date | None = None,
        limit: int | None = None,
    ) -> Listing[kg.Standing]:
        """The best methods under each protocol, up to a size such as "9B" or 9e9, or a date such as "2025-06"."""
        from kg.ask.baselines import baselines
        from kg.ask.leaderboard import Standing

        names = given.some_names("benchmark", benchmark), given.names("metric", metric)
        limits = given.size("max_size", max_size), given.date("until", until)
        return limited(baselines(self._engine(), *names, *limits), limit).of(Standing)

    @_question
    def compare(self, a: Name, b: Name, *, limit: int | None = None) -> Listing[kg.Comparison]:
        """Two results, or two methods on all that they share."""
        from kg.ask.compare import Comparison, compare

        sides = given.name("a", a, "result", "method"), given.name("b", b, "result", "method")
        return limited(compare(self._engine(), *sides), limit).of(Comparison)

    @_question
    def trace(self, result: Name) -> Listing[kg.Trace]:
        """One row: the result with that id, its lines in the source, how each fact is known, and its other reports."""
        from kg.ask.trace import trace

        return trace(self._engine(), given.name("result", result), self._store.original)

    @_question
    def lineage(self, name: Name, *, limit: int | None = None) -> Listing[kg.Relative]:
        """The ancestors and then the descendants of a method, benchmark or paper, in the order of a tree."""
        from kg.ask.lineage import Relative, lineage

        start = given.name("name", name, "method", "benchmark", "paper")
        return limited(lineage(self._engine(), start), limit).of(Relative)

    # Papers and what they find

    @_question
    def papers(self, text: str | None = None, topic: str | None = None, limit: int | None = None) -> Listing[kg.Paper]:
        """The papers whose title, venue or ids hold every word of the text. Those that have a topic come first."""
        from kg.ask.papers import papers

        return papers(self._engine(), given.optional_text("text", text), given.optional_text("topic", topic), limit)

    @_question
    def paper(self, name: Name) -> Listing[kg.PaperMap]:
        """The map of one paper, by its title, its short name, an id, or a method or benchmark that it introduces."""
        from kg.ask.paper import paper
        from kg.ask.similarity import with_closest_papers

        engine = self._engine()
        return with_closest_papers(engine, self.path, paper(engine, given.name("name", name, "paper")))

    @_question
    def findings(self, text: str | None = None, *, limit: int | None = None) -> Listing[kg.Finding]:
        """The findings that hold every word of the text, themselves or in their paper's title."""
        from kg.ask.findings import Finding, findings

        return limited(findings(self._engine(), given.optional_text("text", text)), limit).of(Finding)

    @_question
    def effects(self, text: str | None = None, *, limit: int | None = None) -> Listing[kg.Effect]:
        """What helped and what hurt, from stated effects and from controlled contrasts."""
        from kg.ask.effects import Effect, effects

        return limited(effects(self._engine(), given.optional_text("text", text)), limit).of(Effect)

    @_question
    def similar(
        self,
        paper: Name,
        *,
        limit: int | None = None,
        embedding_model: StrPath | None = None,
        progress: Progress = no_progress,
    ) -> Listing[kg.SimilarPaper]:
        """The other papers that are nearest in meaning to this one: ten, unless a limit is given."""
        from kg.ask.papers import find_paper
        from kg.ask.similarity import open_embeddings
        from kg.ask.similarity.rows import SimilarPaper

        engine, limit = self._engine(), checked_count("limit", limit)
        iri = find_paper(engine, given.name("paper", paper))
        model = given.optional_path("embedding_model", embedding_model)
        embeddings = open_embeddings(engine, self.path, model, given.progress(progress))
        from kg.ask.similarity.nearest import similar

        return similar(embeddings, iri, limit).of(SimilarPaper)

    @_question
    def idea(
        self,
        text: str,
        *,
        limit: int | None = None,
        embedding_model: StrPath | None = None,
        progress: Progress = no_progress,
    ) -> Listing[kg.PaperNearIdea]:
        """The papers that are nearest in meaning to the text, each with its measured effects that are near it."""
        from kg.ask.similarity import open_embeddings
        from kg.ask.similarity.rows import PaperNearIdea

        text, limit = given.text("text", text), checked_count("limit", limit)
        if not text.strip():
            raise InvalidArgumentError("The idea is empty. Describe it in a sentence or two.")
        model = given.optional_path("embedding_model", embedding_model)
        embeddings = open_embeddings(self._engine(), self.path, model, given.progress(progress))
        from kg.ask.similarity.nearest import idea

        return idea(embeddings, text, limit).of(PaperNearIdea)

    # What looks wrong

    @_question
    def audit(self, *, limit: int | None = None) -> Listing[kg.Flag]:
        """Averages that their parts do not give, sources that disagree, mixed scales and disputed directions."""
        from kg.audit.flags import Flag
        from kg.audit.store import audit

        return limited(audit(self._engine()), limit).of(Flag)

    @_question
    def check(
        self,
        draft: Ingestible,
        *,
        benchmark: str | None = None,
        metric: str | None = None,
        split: str | None = None,
        unit: str | None = None,
        direction: str | None = None,
        settings: Mapping[str, object] | None = None,
        encoding: str | None = None,
        limit: int | None = None,
    ) -> Listing[kg.Flag]:
        """What looks wrong in a draft's tables. Nothing is stored, and with no store the draft is checked in itself.

        The keywords are those of `ingest`. A draft that cannot be read, or has no table, raises `DocumentError`.
        """
        from kg.audit.draft import check
        from kg.audit.flags import Flag

        hints = given.hints(benchmark, metric, split, unit, direction, settings, encoding)
        try:
            engine, places = self._engine(), self._store.places()
        except StoreNotFoundError:
            engine, places = None, []
        return limited(check(given.documents([draft]), hints, engine, places), limit).of(Flag)

    def validate(self, file: StrPath | None = None) -> Listing[kg.Problem]:
        """What breaks the shapes in the store, the quarantine included, or else in an RDF file."""
        from kg.ask import validation

        if file is not None:
            return validation.validate_file(Path(given.path("file", file))).of(validation.Problem)
        return self._store.consistently(lambda: validation.validate_store(self._engine())).of(validation.Problem)

    @_question
    def matches(
        self, text: str | None = None, *, save: StrPath | None = None, limit: int | None = None
    ) -> Listing[kg.PossibleMatch]:
        """Names that are kept apart, but may mean one thing, the best first. `save` also writes a file for `apply`."""
        from kg.ask.matches import PossibleMatch, matches

        rows = matches(self._engine(), given.optional_text("text", text))
        if save is not None:
            from kg.ingest.corrections_file import save_matches

            note = save_matches(Path(given.path("save", save)).expanduser(), rows, self._store.places())
            rows = Listing(rows, [*rows.notes, note])
        return limited(rows, limit).of(PossibleMatch)

    # The user's last word. Each returns the correction that it made.

    def merge(
        self,
        name: Name,
        into: Name,
        *,
        kind: str | None = None,
        source: StrPath | Row | None = None,
        benchmark: Name | None = None,
    ) -> Listing[kg.Correction]:
        """Two names of a method, benchmark or metric mean one thing, which goes by the second.

        With a source or a benchmark, only the results there take the second name.
        """
        from kg.ingest import corrections

        kind = given.optional_text("kind", kind)
        asked = given.name("name", name, kind or "method"), given.name("into", into, kind or "method"), kind
        within = None if source is None else given.source(source)
        board = None if benchmark is None else given.name("benchmark", benchmark)
        return corrections.add(self._writable(), corrections.merge, *asked, within, board)

    def separate(self, name: Name, other: Name, *, kind: str | None = None) -> Listing[kg.Correction]:
        """Two names mean two things. Where a rule merged them, the first is a spelling just as its source has it."""
        from kg.ingest import corrections

        kind = given.optional_text("kind", kind)
        asked = given.name("name", name, kind or "method"), given.name("other", other, kind or "method"), kind
        return corrections.add(self._writable(), corrections.separate, *asked)

    def declare(
        self,
        metric: Name,
        *,
        direction: str | None = None,
        unit: str | None = None,
        minimum: Number | None = None,
        maximum: Number | None = None,
        benchmark: Name | None = None,
    ) -> Listing[kg.Correction]:
        """A metric's direction, which overrules the sources; its unit, where they state none; and its range."""
        from kg.ingest import corrections

        names = given.name("metric", metric), None if benchmark is None else given.name("benchmark", benchmark)
        asked = *names, given.optional_text("direction", direction), given.optional_text("unit", unit)
        return corrections.add(self._writable(), corrections.declare, *asked, (minimum, maximum))

    def derive(self, method: Name, base: Name) -> Listing[kg.Correction]:
        """The method derives from the base."""
        from kg.ingest import corrections

        names = given.name("method", method), given.name("base", base, "method")
        return corrections.add(self._writable(), corrections.derive, *names)

    def correct(
        self,
        result: Name | StrPath,
        *,
        table: int | str | None = None,
        row: int | None = None,
        column: int | None = None,
        role: str | None = None,
        value: Number | None = None,
        unit: str | None = None,
        method: str | None = None,
        benchmark: str | None = None,
        metric: str | None = None,
        split: str | None = None,
        settings: Mapping[str, object] | None = None,
    ) -> Listing[kg.Correction]:
        """Correct the result with that id. A setting with an empty value is taken away.

        With `table`, the first argument is a source, and all that table is corrected, or one row or column of it.
        A `role` says what the labels in that row or column are, and any names given with it hold for the table.
        """
        from kg.ingest import corrections

        texts = {"unit": unit, "method": method, "benchmark": benchmark, "metric": metric, "split": split}
        fields = {"value": value, **{name: given.optional_text(name, each) for name, each in texts.items()}}
        parts = {"table": table, "row": row, "column": column, "role": role}
        part = {name: given.optional_text(name, each) for name, each in parts.items()}
        name = given.name("result", result) if table is None else given.source(result)
        asked = name, part, fields, given.settings(settings)
        return corrections.add(self._writable(), corrections.correct, *asked)

    def annotate(self, result: Name, text: str) -> Listing[kg.Correction]:
        """Add a note to the result with that id."""
        from kg.ingest import corrections

        asked = given.name("result", result), given.text("text", text)
        return corrections.add(self._writable(), corrections.annotate, *asked)

    def withdraw(self, result: Name, *, reason: str | None = None) -> Listing[kg.Correction]:
        """Take the result with that id out of all answers."""
        from kg.ingest import corrections

        asked = given.name("result", result), given.optional_text("reason", reason)
        return corrections.add(self._writable(), corrections.withdraw, *asked)

    @_question
    def corrections(self, *, save: StrPath | None = None, limit: int | None = None) -> Listing[kg.Correction]:
        """All that the user has set, the oldest first. `save` also writes all of them as a file for `apply`."""
        from kg.ingest import corrections
        from kg.ingest.rows import Correction

        decisions, places = self._store.decisions(), self._store.places()
        rows = corrections.as_rows(decisions, *self._store.current(), places)
        notes = self._outdated() if rows else ["The store has no corrections."]
        if save is not None:
            from kg.ingest import corrections_file

            corrections_file.save(Path(given.path("save", save)).expanduser(), decisions, rows, places)
            notes.append(f"Saved to {save}.")
        return limited(Listing(rows, notes), limit).of(Correction)

    def apply(self, file: StrPath) -> Listing[kg.Correction]:
        """Make all the corrections of a file, such as `corrections` saves, in one write. One bad entry stops all."""
        from kg.ingest import corrections_file
        from kg.ingest.rows import Correction

        return corrections_file.apply(self._writable(), Path(given.path("file", file)).expanduser()).of(Correction)

    def undo(self, correction: Name | None = None) -> Listing[kg.Correction]:
        """Take back the correction with that id, or the newest."""
        from kg.ingest import corrections

        return corrections.undo(self._writable(), None if correction is None else given.name("correction", correction))

    # SPARQL and other libraries

    def queries(self) -> Listing[NamedQuery]:
        """The named queries. `is_internal` marks the lookups that `kg` makes for itself."""
        return Listing(named_queries().values()).of(NamedQuery)

    @_question
    def query(
        self, query: StrPath | NamedQuery, /, **parameters: Argument | Name
    ) -> Listing[dict[str, Any]] | bool | rdflib.Graph:
        """Run a named query, a file or SPARQL. SELECT gives rows, ASK a bool, CONSTRUCT and DESCRIBE a graph."""
        from kg.ask import sparql
        from kg.export import rdf

        arguments = {name: given.query_argument(name, each) for name, each in parameters.items()}
        answer = sparql.run(self._engine(), given.query(query), arguments)
        if isinstance(answer, QuerySolutions):
            return Listing(sparql.rows(answer)).of([variable.value for variable in answer.variables])
        return bool(answer) if isinstance(answer, QueryBoolean) else rdf.as_rdflib(answer)

    @_question
    def to_rdflib(self) -> rdflib.Graph:
        """A copy in memory, with the prefixes bound."""
        from kg.export import rdf

        return rdf.as_rdflib(rdf.default_triples(self._engine().graph.whole()))

    @_question
    def to_networkx(self) -> networkx.MultiDiGraph[str]:
        """A copy. Nodes are IRIs with a `label` and a `type`; an edge has a `type`, which is also its key."""
        from kg.export import network

        return network.as_networkx(self._engine().graph.whole())

    # Files, papers and servers

    @_question
    def export(
        self,
        file: StrPath,
        format: str | None = None,
        *,
        method: Names | None = None,
        benchmark: Names | None = None,
        source: StrPath | Row | Iterable[StrPath | Row] | None = None,
    ) -> Listing[kg.Exported]:
        """Write the graph or a part of it, in that format or the extension's. The notes say what is left out."""
        from kg.export import files
        from kg.export.selection import Selection
        from kg.ingest.removal import sources_named

        engine, path, places = self._engine(), Path(given.path("file", file)), self._store.places()
        held = list({*self._store.places(held_too=True)} - {*places})
        chosen = None if source is None else sources_named(places, held, given.sources([source]))
        files.spare_sources(places, held, path)
        selection = Selection(engine, given.names("method", method), given.names("benchmark", benchmark), chosen)
        return files.export(selection, path, given.optional_text("format", format))

    def latex(self, rows: Iterable[object]) -> str:
        """An answer, or some of its rows, as booktabs tables. Results and comparisons are laid out for a paper."""
        from kg.ask.table import TableCell
        from kg.export.latex.paper_table import paper_table
        from kg.export.latex.results import latex

        listing = given.rows(rows)
        if cells := [each for each in listing if isinstance(each, TableCell)]:
            return paper_table(cells, listing.notes)
        return self._store.consistently(lambda: latex(self._engine(), listing))

    @_question
    def bibtex(self, *papers: Names, benchmark: Names | None = None, method: Names | None = None) -> str:
        """Entries for those papers, and for the papers of a benchmark or a method and its results. Else for all."""
        from kg.export.bibtex import bibtex

        cited = [each for paper in papers for each in given.some_names("paper", paper)]
        return bibtex(self._engine(), cited, given.names("benchmark", benchmark), given.names("method", method))

    @_question
    def plot(
        self,
        kind: str,
        name: Name,
        file: StrPath | None = None,
        *,
        format: str | None = None,
        metric: Name | None = None,
        group: int | None = None,
        board: int | None = None,
        limit: int | None = None,
    ) -> bytes:
        """Draw a benchmark's `leaderboard`, its scores against `size` or `date`, an `effect` or a `lineage`.

        With `board`, a board of `best` is drawn against size or date, in place of the leaderboard's groups.
        The picture is returned, and written to the file if one is named. The format is svg, pdf or png: by default
        the file's extension, else svg. Where there is nothing to plot, an `ExportError` says why.
        """
        from kg.export.plots import plot

        kind = given.text("kind", kind)
        subject = given.name("name", name, *(("method", "benchmark", "paper") if kind == "lineage" else ("benchmark",)))
        where = given.optional_path("file", file), given.optional_text("format", format)
        part = None if metric is None else given.name("metric", metric), checked_count("group", group)
        return plot(
            self._engine(), kind, subject, *where, *part, checked_count("board", board), checked_count("limit", limit)
        )

    def push(
        self, url: str, *, update_url: str | None = None, replace: bool = False, progress: Progress = no_progress
    ) -> Listing[kg.Pushed]:
        """Make the SPARQL 1.1 server at that URL hold this graph. Only the sources that differ are sent.

        `replace` allows it to remove sources that another store has pushed there.
        """
        from kg.ingest.rows import Pushed
        from kg.store.remote.client import Client
        from kg.store.remote.push import push

        client = Client(given.text("url", url), given.optional_text("update_url", update_url))
        counts = push(self._store.folder(), client, given.progress(progress), replace=replace)
        return Listing([Pushed(client.shown, *counts)]).of(Pushed)
