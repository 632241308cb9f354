"""What looks wrong in the graph."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import median

from kg.ask.engine import Engine, Solution, objects
from kg.ask.listing import Listing, grouped
from kg.ask.results import Result, place_order, results_without_origins
from kg.ask.verdicts import Code, verdicts_on
from kg.audit.arithmetic.totals import wrong_totals
from kg.audit.contradictions import contradictions, impossible_orders
from kg.audit.coverage import Coverage
from kg.audit.disagreements import sources_disagree
from kg.audit.flags import Flag, cited, flag, gravest_first, line_of, measure, some
from kg.audit.numbers import decimals
from kg.audit.printed.stored import as_printed
from kg.audit.word_lists import listed
from kg.names import metric_name
from kg.rdf.ontology import word_for

_EXAMPLES = 3
_GAP, _ALIKE = 5, 4
# A longer table is a board or a log, where one system may well stand under two names.
_MOST_METHODS = 200
_TOO_LONG = f"copied rows and repeated results are not looked for among more than {_MOST_METHODS} methods"


def _tables(results: Sequence[Result]) -> Iterator[list[Result]]:
    """A report is a table. A collection's rows, each of its own paper, are one table for each benchmark."""
    for source in grouped(results, lambda each: each.source_id):
        loose = []
        for report in grouped(source, lambda each: each.report_id):
            if len({each.method_id for each in report}) > 1:
                yield report
            else:
                loose += report
        yield from grouped(loose, lambda each: each.benchmark_id)


def _is_a_document(source: Sequence[Result]) -> bool:
    """As opposed to a collection of many papers' results."""
    return len({each.paper_id for each in source if each.report_id == each.table_id}) <= 1


def _contradictions(source: Sequence[Result], coverage: Coverage) -> Iterator[Flag]:
    tables = [as_printed(own) for own in grouped(source, lambda each: each.table_id)]
    if _is_a_document(source) and all(len(each.methods) <= _MOST_METHODS for each in tables):
        yield from contradictions(tables, coverage)
    else:
        if _is_a_document(source):
            coverage.skipped("source", _TOO_LONG, source[0].source)
        yield from (each for table in tables for each in impossible_orders(table, coverage))


def _named(results: Sequence[Result]) -> str:
    return some((f"{each.method} {cited(each)}" for each in results), most=_EXAMPLES)


def _are_fractions(small: Sequence[Result], large: Sequence[Result]) -> bool:
    """A gap parts them from the others, and a hundredfold closes it.

    A game's score of 0.2 beside 19.7 is no fraction: it is no known proportion, and has one decimal.
    """
    facts = metric_name(small[0].metric).facts
    low, high = ([abs(each.value) for each in side] for side in (small, large))
    are_apart = min(high) >= max(low) * _GAP and median(high) / _ALIKE <= median(low) * 100 <= median(high) * _ALIKE
    return are_apart and (bool(facts and facts.dimension) or max(map(decimals, small)) > 1)


def _mixed_scales(results: Sequence[Result], coverage: Coverage) -> Iterator[Flag]:
    for column in grouped(results, lambda each: (each.source_id, each.benchmark_id, each.metric_id)):
        coverage.checked("scale", len(column) > 1)
        if not any(each.mixed_scales for each in column):
            continue
        small, large = ([each for each in column if (abs(each.value) <= 1) is side] for side in (True, False))
        if small and large and _are_fractions(small, large):
            few, many = sorted((small, large), key=len)
            message = f"{measure(column[0])} mixes fractions and percentages: {_named(few)} beside {_named(many)}."
            yield flag("mixed_scales", f"{message} State each unit.", [*few, *many[:_EXAMPLES]])


def _disputed_directions(engine: Engine, results: Sequence[Result], claims: Sequence[Solution]) -> Iterator[Flag]:
    """The rule says where the direction is disputed. The claims say by whom."""
    sources: dict[tuple[str | None, ...], list[str]] = defaultdict(list)
    for claim in claims:
        sources[claim["benchmark"], claim["metric"], word_for(claim["direction"])].append(claim["sourceName"])
    columns = grouped(results, lambda each: (each.benchmark_id, each.metric_id))
    verdicts = verdicts_on(engine, ((column[0], column[0]) for column in columns))
    for column, verdict in zip(columns, verdicts.values(), strict=True):
        if any(each.code is Code.DIRECTION_DISPUTED for each in verdict.obstacles):
            first = column[0]
            sides = {way: [each for each in column if each.direction == way] for way in ("higher", "lower")}
            told = "; ".join(
                f"{way} for {_named(own) or some(sources[first.benchmark_id, first.metric_id, way])}"
                for way, own in sides.items()
            )
            message = f"Sources dispute which way {first.metric} on {first.benchmark} is better: {told}."
            about = [each for own in sides.values() for each in own[:_EXAMPLES]]
            yield flag("direction_conflict", message, about or [first])


def _refused_directions(entries: Sequence[Solution]) -> Iterator[Flag]:
    in_order = sorted(entries, key=lambda each: (each["sourceName"], place_order(each["locator"])))
    for own in grouped(in_order, lambda each: (each["source"], each["reason"])):
        places = [f"{each['sourceName']}, {each['locator']}" for each in own]
        told = some((f"{each['text']} ({at})" for each, at in zip(own, places, strict=True)), most=_EXAMPLES)
        message = f"In quarantine: {told}. {own[0]['reason']}"
        yield Flag("direction_conflict", message, line_of(own[0]["locator"]), tuple(dict.fromkeys(places)), ())


def audit(engine: Engine) -> Listing[Flag]:
    results, claims = results_without_origins(engine), engine.select("directions")
    coverage, sources = Coverage(), grouped(results, lambda each: each.source_id)
    documents = {each[0].source_id for each in sources if _is_a_document(each)}
    papers = {each for each in documents if listed("format of papers") & {*objects(engine.graph, each, "format")}}
    found = [
        *(each for table in _tables(results) for each in wrong_totals(as_printed(table, is_alone=True), coverage)),
        *(each for source in sources for each in _contradictions(source, coverage)),
        *sources_disagree(results, documents, papers, coverage),
        *_mixed_scales(results, coverage),
        *_disputed_directions(engine, results, [each for each in claims if each["direction"]]),
        *_refused_directions([each for each in claims if each["reason"]]),
    ]
    return Listing(gravest_first(found), [*coverage.gaps(), coverage.tally(found, len(results))])
