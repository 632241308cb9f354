"""A benchmark's board, as wide tables."""

from collections.abc import Sequence
from dataclasses import dataclass

from kg.ask.coverage import extent
from kg.ask.engine import Engine
from kg.ask.leaderboard import Standing, standings
from kg.ask.listing import Listing, Row, by_key
from kg.ask.results import Result
from kg.ask.trace import Originals
from kg.web.browse.filters import Facet, Filters, facets, filtered
from kg.web.browse.paging import ListPage, paged
from kg.web.browse.side_by_side import SideBySide, blocks
from kg.web.browse.table import Arrangement, BoardTable, Layouts, table

_TABLES = 8
_LINES_ON_A_PAGE = 120
_LINES_ALONE = 100


@dataclass(frozen=True, slots=True)
class Coverage(Row):
    source: str
    source_id: str
    results: int
    date: str | None
    extent: str | None
    """How much of the board it holds, by its own word."""


@dataclass(frozen=True, slots=True)
class Board(Row):
    results: int
    """Those that pass the filters."""
    of_results: int
    methods: int
    metrics: int
    groups: int
    """The tables whose columns may be compared."""
    newest: str | None
    """The latest date of a result or of its paper."""
    facets: tuple[Facet, ...]
    coverage: tuple[Coverage, ...]
    tables: ListPage[BoardTable]
    notes: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Ranked:
    """The slow part of a board, which no sorting or paging changes."""

    rows: Listing[Standing]
    blocks: list[SideBySide]
    facets: tuple[Facet, ...]
    coverage: tuple[Coverage, ...]
    of_results: int


def _coverage(engine: Engine, rows: Sequence[Result]) -> tuple[Coverage, ...]:
    claims = engine.select("coverage", benchmark={row.benchmark_id for row in rows})
    extents = {claim["source"]: extent(claim) for claim in claims}
    by_source = by_key(rows, lambda row: row.source_id)
    dates = {row["node"]: row["date"] for row in engine.select_each("dates", node=by_source)}
    found = (Coverage(own[0].source, iri, len(own), dates.get(iri), extents.get(iri)) for iri, own in by_source.items())
    return tuple(sorted(found, key=lambda each: (-each.results, each.source)))


def ranked(engine: Engine, results: Sequence[Result], filters: Filters) -> Ranked:
    kept = filtered(results, filters)
    rows = standings(engine, kept)
    rows = Listing(rows, [*kept.notes, *rows.notes]).of(Standing)
    return Ranked(rows, blocks(rows), facets(results, filters), _coverage(engine, rows), len(results))


def board(engine: Engine, whole: Ranked, asked: Arrangement, originals: Originals) -> Board:
    rows, numbered = whole.rows, list(enumerate(whole.blocks, start=1))
    layouts = Layouts(engine, {row.benchmark_id for row in rows}, originals)
    chosen = [each for each in numbered if asked.group in (None, each[0])]
    shown = paged(chosen, asked.page, _TABLES)
    most_lines = _LINES_ALONE if len(chosen) == 1 else _LINES_ON_A_PAGE // min(len(chosen) or 1, _TABLES)
    return Board(
        results=len(rows),
        of_results=whole.of_results,
        methods=len({row.method_id for row in rows}),
        metrics=len({row.metric_id for row in rows}),
        groups=sum(block.is_comparable for block in whole.blocks),
        newest=max(filter(None, (row.date or row.paper_date for row in rows)), default=None),
        facets=whole.facets,
        coverage=whole.coverage,
        tables=shown.with_rows(table(block, number, layouts, asked, most_lines) for number, block in shown.rows),
        notes=rows.notes,
    )
