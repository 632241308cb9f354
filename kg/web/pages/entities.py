"""The views of one benchmark, method, result, paper or source."""

from kg.ask.formatting import unit_sign
from kg.ask.leaderboard import Standing
from kg.ask.lineage import Relative
from kg.ask.listing import Listing, columns_of
from kg.ask.lookup import Match
from kg.ask.results import printed_briefly
from kg.errors import UnknownNameError
from kg.export.csv_file import csv_lines
from kg.web.browse.filters import Filters
from kg.web.browse.paging import paged
from kg.web.browse.table import Arrangement
from kg.web.markdown_twin import benchmark_markdown
from kg.web.pages.responses import MEDIA_TYPES
from kg.web.pages.visit import PAGE_SIZE, File, Page, Visit

_RELATIVES = 100


def _filters(visit: Visit) -> Filters:
    """A setting's filter is `setting.KEY=VALUE`."""
    settings = {
        name.removeprefix("setting."): value
        for name, value in visit.parameters.items()
        if name.startswith("setting.") and value
    }
    named = {name: visit.text(name) for name in ("metric", "split", "run_by", "max_size")}
    return Filters(**named, settings=tuple(sorted(settings.items())))


def _lineage(visit: Visit, node: Match) -> Listing[Relative]:
    """Without the lineage of its sizes or versions, which have pages of their own."""
    try:
        found = visit.browse.of_part(("lineage", node.iri), lambda: visit.graph.lineage(node.iri))
    except UnknownNameError:  # `lineage` does not take the IRIs of someone else's RDF.
        return Listing()
    return found if found and found[0].of_id == node.iri else Listing()


def _download(visit: Visit, node: Match, rows: Listing[Standing]) -> str | bytes:
    if visit.format == "csv":
        return "".join(csv_lines((row.to_dict() for row in rows), list(columns_of(Standing))))
    if visit.format == "ttl":
        return visit.browse.turtle([node.iri], rows)
    return visit.graph.latex(rows) if visit.format == "tex" else benchmark_markdown(rows)


def benchmark(visit: Visit, node: Match) -> Page | File:
    filters = _filters(visit)
    rows = visit.browse.standings(node.iri, filters)
    if visit.format not in ("html", "json") and (rows or visit.format != "md"):
        return File(_download(visit, node, rows), MEDIA_TYPES[visit.format])
    asked = Arrangement(
        visit.text("sort"), bool(visit.text("reverse")), visit.number("group"), visit.page, visit.number("columns")
    )
    data = {
        "benchmark": visit.browse.profile("benchmark", node),
        "filters": filters,
        "board": visit.browse.board(node.iri, filters, asked),
        "lineage": _lineage(visit, node)[:_RELATIVES],
    }
    return Page("benchmark", node.name, data, {"asked": asked, "is_filtered": filters != Filters()})


def method(visit: Visit, node: Match) -> Page | File:
    results = visit.browse.method_results(node.iri)
    if visit.format == "ttl":
        return File(visit.browse.turtle([node.iri], results), MEDIA_TYPES["ttl"])
    lineage = _lineage(visit, node)
    data = {
        "method": visit.browse.profile("method", node),
        "results": paged(results, visit.page, PAGE_SIZE),
        "lineage": lineage,
        "notes": Listing((), (*results.notes, *lineage.notes)).notes,
    }
    gains = [gain for relative in lineage for gain in relative.gains]
    return Page("method", node.name, data, {"gains": paged(gains, visit.number("gains") or 1, PAGE_SIZE // 2)})


def result(visit: Visit, node: Match) -> Page | File:
    if visit.format == "ttl":
        return File(visit.browse.turtle([node.iri]), MEDIA_TYPES["ttl"])
    found = visit.graph.trace(node.iri)
    own = found[0].result
    title = f"{own.method} on {own.benchmark}: {own.metric} {printed_briefly(own)}{unit_sign(own.unit)}"
    elsewhere = paged(found[0].elsewhere, visit.page, PAGE_SIZE // 2)
    return Page("result", title, {"trace": found[0], "notes": found.notes}, {"elsewhere": elsewhere})


def paper(visit: Visit, node: Match) -> Page | File:
    found = visit.browse.of_part(("paper", node.iri), lambda: visit.graph.paper(node.iri))
    own = found[0]
    if visit.format == "ttl":
        findings = [each.id for each in (*own.key_results, *own.effects, *own.surprises, *own.limitations)]
        return File(visit.browse.turtle([node.iri, *findings], own.results), MEDIA_TYPES["ttl"])
    works = visit.browse.works(each.text for each in (*own.introduces, *own.builds_on))
    shown = {"results": paged(own.results, visit.page, PAGE_SIZE // 2), "works": works}
    return Page("paper", own.title, {"paper": own, "notes": found.notes}, shown)


def source(visit: Visit, node: Match) -> Page | File:
    if visit.format == "ttl":
        return File(visit.browse.turtle([node.iri]), MEDIA_TYPES["ttl"])
    own = next((each for each in visit.browse.sources() if each.id == node.iri), None)
    if own is None:
        raise UnknownNameError("source", node.name)
    results = visit.browse.source_results(node.iri, visit.page, PAGE_SIZE)
    return Page("source", own.name, {"source": own, "results": results})
