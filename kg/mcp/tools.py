"""The tools. A class's fields are the arguments, and its docstring is what the assistant is told.

A call is checked in the server, and then sent to one of the processes that run queries, where it can be stopped.
"""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Annotated, Any, Literal, TypeVar, cast

from pydantic import BaseModel, ConfigDict, Field
from pyoxigraph import QueryBoolean, QuerySolutions

import kg
from kg.ask import lookup, sparql
from kg.ask.engine import Engine, python_value
from kg.ask.findings import findings_by_id
from kg.ask.listing import LimitNote, Listing
from kg.ask.paper import paper
from kg.mcp import views
from kg.mcp.pages import Found, Json, page
from kg.store.protocols import StoreReader
from kg.web.browse.questions import Browsing
from kg.web.limits import DEFAULT_LIMITS, MEGABYTE

T = TypeVar("T")

Name = Annotated[str, Field(max_length=1000)]
Names = Name | Annotated[list[Name], Field(min_length=1, max_length=50)]
Text = Annotated[str, Field(max_length=int(DEFAULT_LIMITS.request_mb * MEGABYTE))]

_ACROSS_BOARDS = "Nothing is best across boards: a higher number on another board is not a better method."
_NO_VERDICT = "These rows carry no verdict. Do not rank them or take differences without `compare` or `best`."

_browsing = cast(Callable[[StoreReader], Browsing], cache(Browsing))
"""It keeps the index of names until the store changes."""


def _listed(listing: Listing[T], view: Callable[[T], Json]) -> Found:
    """The page says for itself which rows it shows."""
    notes = [note for note in listing.notes if not isinstance(note, LimitNote)]
    total = next((note.total for note in listing.notes if isinstance(note, LimitNote)), len(listing))
    return Found(map(view, listing), notes, total)


class Tool(BaseModel):
    # An argument that was dropped in silence would pass a wider answer off as the narrower one.
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    limit: int = Field(10, ge=1, description="The most rows to give. Fewer come if they do not fit in one answer.")
    offset: int = Field(0, ge=0, description="How many rows to pass over: the `next_offset` of the last answer.")

    def __call__(self, store: StoreReader) -> str:
        return page(self.find(store), self.offset, self.limit)

    def find(self, store: StoreReader) -> Found:
        raise NotImplementedError

    @property
    def needed(self) -> int:
        """One row more than the page, which shows whether another follows."""
        return self.offset + self.limit + 1


class Search(Tool):
    """Find what the store calls a benchmark, method, metric, task, paper, finding or source. Start here when unsure of
    a name. Every word must occur, so use few. A hit's name or id can be given to the other tools; a finding's id is its
    paper's."""

    text: Name = Field(description="A name, part of one, or a few words.")
    kind: Literal["benchmark", "method", "metric", "task", "paper", "topic", "finding", "source"] | None = None

    def find(self, store: StoreReader) -> Found:
        hits = [hit for hit in _browsing(store).search(self.text) if self.kind in (None, hit.kind)]
        engine = Engine(*store.current())
        if hits:
            on_page = filter(None, (hit.finding_id for hit in hits[self.offset : self.needed]))
            findings = {each.id: each for each in findings_by_id(engine, on_page)}
            return Found((views.hit(each, findings.get(each.finding_id or "")) for each in hits), total=len(hits))
        kinds = [kind for kind in ("benchmark", "method", "metric", "paper") if self.kind in (None, kind)]
        near = lookup.unknown_name(engine, self.text, *kinds).near_matches if kinds else ()
        return Found([], ["Nothing holds every word. Try fewer, or part of a name."], head={"near_matches": near})


class Best(Tool):
    """Who is best on a benchmark: each method once, with the number from the source that first reported it.

    Rows stand on boards, the largest first; `boards` gives the offset of each. Compare or rank only rows of the same
    `board`. A row with a null `rank` is not ranked. Say a row's `evidence` with its rank: `same_report` and
    `same_protocol` are comparable, while `side_by_side` and `linked` are only likely to be. The store holds some
    papers, not all, so the first row is not thereby the state of the art."""

    benchmark: Name
    metric: Name | None = Field(None, description="By default the benchmark's headline metric.")
    split: Name | None = Field(None, description="Only the boards on this split, such as test.")
    max_size: Name | float | None = Field(None, description="Only methods with up to so many parameters, such as 13B.")
    until: Name | int | None = Field(None, description="Only results up to a date, such as 2023 or 2023-06.")

    def find(self, store: StoreReader) -> Found:
        rows = kg.Graph(store).best(
            self.benchmark, self.metric, split=self.split, max_size=self.max_size, until=self.until
        )
        notes = [*[_ACROSS_BOARDS] * any(row.board > 1 for row in rows), *rows.notes]
        return Found(map(views.placing, rows), notes, len(rows), views.boards(rows, self.offset))


class Table(Tool):
    """The scores of given methods on given benchmarks, a row for each cell, each from where it was first reported.

    Numbers of different columns are never comparable. Within a column, one whose `evidence` is `none` or `conflicting`
    may not be ranked against the others. Keep the `footnotes` with their numbers, and leave a missing cell empty."""

    method: Names = Field(description="One method or a list.")
    benchmark: Names = Field(description="One benchmark or a list.")
    metric: Names | None = Field(None, description="A column for each of these, in place of the headline metric.")
    limit: int = Field(20, ge=1, description=Tool.model_fields["limit"].description)

    def find(self, store: StoreReader) -> Found:
        return _listed(kg.Graph(store).table(self.method, self.benchmark, self.metric), views.cell)


class Compare(Tool):
    """Whether two results may be compared, and which is better; or the same for two methods on all that they share.

    Call one better only where `verdict` is `comparable`, `better` names it, and `within_noise` is not true. The
    `difference` is `a` less `b`. With `not_comparable`, give no difference or order. With `unknown`, say so, with the
    `reasons` and the `evidence`: `side_by_side` and `linked` make the comparison plausible, `conflicting` speaks
    against it, and `none` is no support."""

    a: Name = Field(description="A method's name, or a result's id.")
    b: Name = Field(description="Another of the same kind.")

    def find(self, store: StoreReader) -> Found:
        return _listed(kg.Graph(store).compare(self.a, self.b, limit=self.needed), views.comparison)


class Lineage(Tool):
    """What a method, benchmark or paper derives from, and then what derives from it, with the source of each step.

    A `gain` over the base is given only where the two results are comparable. Where there is none, do not work one
    out. A step that is `inferred` rests on the names alone."""

    name: Name

    def find(self, store: StoreReader) -> Found:
        return _listed(kg.Graph(store).lineage(self.name, limit=self.needed), views.relative)


class Effects(Tool):
    """What helped and what hurt: one change on one benchmark by one metric, with the score before and after.

    Its `evidence` is `stated` by a paper, an `ablation` inferred from a table, or a `contrast` of one method under two
    settings. A change holds within its own case: do not average or compare changes across rows. Give a `text`:
    listing all the effects of a large store may take longer than a call is allowed."""

    text: Name | None = Field(None, description="Words for the change, such as 'chain of thought' or 'dropout'.")

    def find(self, store: StoreReader) -> Found:
        effects = kg.Graph(store).effects(self.text, limit=self.needed)
        rows = [row for each in effects for row in views.effect(each)]
        notes = [note for note in effects.notes if not isinstance(note, LimitNote)]
        return Found(rows, notes, len(rows) if len(effects) < self.needed else None)


class Paper(Tool):
    """What the store holds on one paper: its abstract, what it introduces and builds on, its findings and its results.

    `parts` gives the offset of each part. Results of different tables, or under different settings, need not be
    comparable even within one paper: ask `compare`. Nothing is fetched."""

    name: Name = Field(description="A title, its short name, an arXiv id or DOI, or a method that it introduces.")

    def find(self, store: StoreReader) -> Found:
        # `Graph.paper` would also seek the closest papers by meaning, which writes their vectors to the store.
        found = paper(Engine(*store.current()), self.name)
        head, rows = views.paper(found[0])
        return Found(rows, found.notes, len(rows), head)


class Trace(Tool):
    """Where one number comes from: the lines of its source with the cell in «», how each fact about it is known, who
    first reported it, and what other sources give for it. Use it before relying on a number, since tables are read by
    a program that may get a name wrong. A number `elsewhere` is comparable with it only if its `verdict` says so;
    there the traced number is `a`, and the row's is `b`."""

    result: Name = Field(description="The `id` of a result, from another answer.")

    def find(self, store: StoreReader) -> Found:
        found = kg.Graph(store).trace(self.result)
        head, rows = views.trace(found[0])
        return Found(rows, found.notes, len(rows), head)


class Check(Tool):
    """Check a draft that has a table of results: its prose against its tables, its arithmetic and bold type, its quoted
    numbers against the store, and whether it ranks numbers that may not be compared. Nothing is stored.

    An `error` is proved by the numbers; a `doubt` is worth a look. No rows does not mean that all is right: the notes
    say what was not checked."""

    draft: Text = Field(description=r"The text itself, in Markdown, LaTeX, HTML or CSV. No path or \input is opened.")
    benchmark: Name | None = Field(None, description="For tables that name none.")
    metric: Name | None = Field(None, description="For tables that name none.")
    split: Name | None = Field(None, description="For results that have none.")
    unit: Name | None = Field(None, description="Such as percent, fraction or ms.")
    direction: Name | None = Field(None, description="Which is better: higher or lower.")
    settings: dict[Name, Name | int | float] | None = Field(None, description='Such as {"shots": 5}.')

    def find(self, store: StoreReader) -> Found:
        hints = self.model_dump(exclude={"draft", "limit", "offset"})
        return _listed(kg.Graph(store).check(kg.Pasted(self.draft, "draft"), **hints), views.flag)


class Query(Tool):
    """Run SPARQL that only reads, or a named query, for what the other tools do not answer. The resources have the
    ontology (kg://ontology/kg.ttl) and the named queries (kg://queries). The prefixes kg:, rdf:, rdfs:, prov:, skos:
    and xsd: are known. Updates, SERVICE and graphs from elsewhere are refused.

    Values are on their sources' scales and under their own protocols, so ORDER BY on kg:value is no ranking. Select a
    number's result, kg:source and kg:locator with it. Paging needs an ORDER BY."""

    query: Text = Field(description="SPARQL, or the name of a query, such as `benchmarks`. Not a path.")
    parameters: dict[Name, Name | bool | int | float] = Field({}, description='Such as {"benchmark": "MMLU"}.')
    limit: int = Field(20, ge=1, description=Tool.model_fields["limit"].description)

    def find(self, store: StoreReader) -> Found:
        answer = sparql.run(Engine(*store.current()), self.query, self.parameters, opens_files=False)
        if isinstance(answer, QueryBoolean):
            return Found([{"ask": bool(answer)}])
        if isinstance(answer, QuerySolutions):
            return Found(sparql.rows(answer), [_NO_VERDICT])
        triples: Iterable[Any] = answer
        return Found(
            (dict(zip(("subject", "predicate", "object"), map(python_value, each), strict=True)) for each in triples),
            [_NO_VERDICT],
        )


TOOLS: dict[str, type[Tool]] = {tool.__name__.lower(): tool for tool in Tool.__subclasses__()}
