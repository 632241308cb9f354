"""Results, with all that is known about each."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from decimal import Decimal
from itertools import islice
from sys import intern
from typing import Any

from kg.ask import lookup
from kg.ask.coverage import partial_boards
from kg.ask.engine import Engine, Solution, instances, is_by_model
from kg.ask.formatting import as_written, brief, digits
from kg.ask.listing import Listing, Row, by_key, grouped
from kg.ask.noise import deviation, margin, margin_by_deviation, rounded
from kg.names import unit, unit_named
from kg.names.sizes import parameter_count
from kg.rdf.ontology import word_for
from kg.rdf.terms import ONTOLOGY
from kg.records import SettingKind

_METRICS_NAMED = 20
_PARTIAL_NAMED = 3
_DIGITS_OF_A_SPREAD = 6
# A row takes several times the memory of its result, which is mostly text that many results have in common.
_ROWS_PER_BATCH = 20_000
_REPEATED = ("method", "methodName", "benchmark", "benchmarkName", "metric", "metricName", "source", "sourceName")
_READ_FOR_ORIGINS = ("source", "method", "benchmark", "metric", "split", "value", "writtenValue", "unit", "runBy")
MODEL_NOTE = "Rows marked as model-written come from a summary that a language model wrote: check them in the paper."
_NAMED_NOTE = "A language model chose names of some of these results: `kg trace` says which. Check them in the paper."


@dataclass(frozen=True, slots=True)
class AsWritten(Row):
    """A result's text, just as its source prints it."""

    method: str
    benchmark: str
    metric: str
    value: str


@dataclass(frozen=True, slots=True)
class Result(Row):
    """One number. What is not known is None."""

    id: str
    method: str
    method_id: str
    benchmark: str
    benchmark_id: str
    split: str | None
    metric: str
    metric_id: str
    value: float
    unit: str | None
    direction: str | None
    settings: Mapping[str, str]
    source: str
    locator: str
    written: AsWritten
    source_id: str
    protocol: Mapping[str, str]
    """The settings that bear on comparability."""
    unit_basis: str | None
    direction_basis: str | None
    """How the unit and the direction are known: stated, registry, inferred, model or user."""
    mixed_scales: bool
    written_by_model: bool
    is_reference: bool
    is_headline: bool
    verified: bool | None
    is_bold: bool
    mark: str | None
    note: str | None
    """What the source says that the mark means."""
    set_by_user: tuple[str, ...]
    """The parts that the user supplied or corrected. `written` keeps what the source prints."""
    user_notes: tuple[str, ...]
    stderr: float | None
    n: int | None
    margin: float | None
    """Half the width of the 95 percent interval, from a standard error, or from a sample size for an accuracy."""
    margin_basis: str | None
    parameters: int | None
    """The method's, from its name or from the result's settings."""
    date: str | None
    run_by: str | None
    report_id: str | None
    paper: str | None
    paper_id: str | None
    paper_date: str | None
    external_id: str | None
    doubts: tuple[str, ...]
    """A sentence on each close call in reading it."""
    named_by_model: tuple[str, ...]
    """The parts that a model chose among the document's words. The value is then the source's own."""
    origin_id: str | None = field(default=None, kw_only=True)
    origin_source: str | None = field(default=None, kw_only=True)
    """For a copy, the result that first reported its number, and that result's source."""
    table_id: str | None = field(default=None, kw_only=True)
    """The report that prints it: its own, or the one that quotes it."""
    runs: int | None = field(default=None, kw_only=True)
    sd: float | None = field(default=None, kw_only=True)
    """For a mean over runs, how many they are and their sample standard deviation."""
    run_ids: tuple[str, ...] = field(default=(), kw_only=True)
    """Where `kg` took the mean, the results of which it did. The row has the id and the place of the first."""
    repeats: tuple["Result", ...] = field(default=(), kw_only=True, repr=False, compare=False)


def result_fields(result: Result) -> dict[str, Any]:
    """Without what a leaderboard or a board has added."""
    return {each.name: getattr(result, each.name) for each in fields(Result)}


def board_of(result: Result) -> str:
    return f"{result.benchmark} ({result.split})" if result.split else result.benchmark


def optional_float(value: Decimal | None) -> float | None:
    return None if value is None else float(value)


def place_of(result: Result) -> str:
    return f"{result.source}, {result.locator}"


def converted(value: Decimal, result: Result, scale: Result) -> Decimal:
    """A quantity in the result's unit, in that of `scale`, with as many digits. Only for a pair whose scales match."""
    if result.unit and scale.unit and (own := unit_named(result.unit)) and (target := unit_named(scale.unit)):
        exact = value * own.factor / target.factor
        shifted = value * (own.factor / target.factor).normalize()
        return shifted if shifted == exact else exact
    return value


def in_unit_of(result: Result, scale: Result) -> Decimal:
    return converted(Decimal(repr(result.value)), result, scale)


def margin_in_unit_of(result: Result, scale: Result) -> float | None:
    return None if result.margin is None else float(converted(Decimal(repr(result.margin)), result, scale))


def scale_of(group: Sequence[Result]) -> Result:
    """A member in the unit that most of them have."""
    return max(grouped(group, lambda each: each.unit), key=len)[0]


def number_of(result: Result) -> Decimal:
    return as_written(result.value, result.written.value)


def _as_exact_as(number: Decimal, result: Result) -> Decimal:
    """A mean that `kg` took, or its deviation, is shown with one decimal more than its runs."""
    if not result.repeats:
        return number
    places = max(-int(converted(number_of(each), each, result).as_tuple().exponent) for each in result.repeats)
    return Decimal(f"{number:.{max(places, 0) + 1}f}")


def printed(result: Result) -> str:
    """A mean with endless decimals is cut where its deviation is."""
    number = _as_exact_as(number_of(result), result)
    if result.sd and brief(number) != digits(number):
        places = -int(Decimal(printed_spread(result) or 0).as_tuple().exponent)
        number = Decimal(f"{number:.{max(min(places, -int(number.as_tuple().exponent)), 0)}f}")
    return digits(number)


def printed_briefly(result: Result, scale: Result | None = None) -> str:
    """For a table or a plot, in the unit of `scale`."""
    return brief(converted(_as_exact_as(number_of(result), result), result, scale or result))


def printed_spread(result: Result, scale: Result | None = None) -> str | None:
    """What follows a ±: the standard deviation over runs, or else the standard error."""
    if (given := result.stderr if result.sd is None else result.sd) is None:
        return None
    spread = converted(_as_exact_as(as_written(given, result.written.value), result), result, scale or result)
    return digits(spread, 2) if len(spread.as_tuple().digits) > _DIGITS_OF_A_SPREAD else digits(spread)


def names_of(rows: Sequence[Result]) -> Iterator[str]:
    """With the settings that tell apart two rows of one name."""
    names = Counter(row.method for row in rows)
    shared = Counter((row.method, setting) for row in rows for setting in row.settings.items())
    for row in rows:
        own = [
            f"{key} = {value}"
            for key, value in row.settings.items()
            if shared[row.method, (key, value)] < names[row.method]
        ]
        yield row.method + f" ({', '.join(own)})" * bool(own)


def gain(result: Result, over: Result) -> tuple[Decimal, Decimal | None]:
    """The change from `over`, in its unit, and the same with improvement positive, where the direction tells."""
    change = in_unit_of(result, over) - in_unit_of(over, over)
    if result.direction is None or result.direction != over.direction:
        return change, None
    return change, change if result.direction == "higher" else 0 - change


def place_order(locator: str) -> list[tuple[int, str]]:
    """So that line 9 comes before line 10."""
    return [(int(part), "") if part.isdecimal() else (-1, part) for part in re.split(r"(\d{1,18})", locator)]


def _result(
    row: Solution, settings: list[Solution], paper: Solution, edits: list[Solution], items: int | None, origin: Solution
) -> Result:
    unit_name = row["unit"].removeprefix(ONTOLOGY)
    unit_label = None if unit_name == "UnknownUnit" else unit(unit_name).label
    recorded = {each["name"]: each["value"] for each in settings}
    narrowed = any(
        word_for(each["kind"]) == SettingKind.PROTOCOL and not each["fixesProtocol"] and each["name"] != "intervention"
        for each in settings
    )
    # Only where the whole benchmark was scored does its size tell how many items were.
    items = items if row["split"] in (None, "test", "full") and not narrowed else None
    stderr = optional_float(row["standardError"])
    half_width, basis = margin(float(row["value"]), unit_label, row["metricName"], stderr, row["sampleSize"], items)
    sd = optional_float(row["standardDeviation"])
    if spread := deviation(sd if stderr is None else None, stderr, row["runs"]):
        half_width, basis = margin_by_deviation(spread, row["runs"])
    sizes = (parameter_count(recorded[key]) for key in ("parameters", "size") if key in recorded)
    return Result(
        id=row["result"],
        method=row["methodName"],
        method_id=row["method"],
        benchmark=row["benchmarkName"],
        benchmark_id=row["benchmark"],
        split=row["split"],
        metric=row["metricName"],
        metric_id=row["metric"],
        value=float(row["value"]),
        unit=unit_label,
        direction=word_for(row["direction"]),
        settings=recorded,
        source=row["sourceName"],
        locator=row["locator"],
        written=AsWritten(*(row[f"written{part}"] or "" for part in ("Method", "Benchmark", "Metric", "Value"))),
        source_id=row["source"],
        protocol={each["name"]: each["value"] for each in settings if word_for(each["kind"]) == SettingKind.PROTOCOL},
        unit_basis=word_for(row["unitBasis"]),
        direction_basis=word_for(row["directionBasis"]),
        mixed_scales=bool(row["mixedScales"]),
        written_by_model=is_by_model(row),
        is_reference=bool(row["isReference"]),
        is_headline=bool(row["isHeadline"]),
        verified=row["verified"],
        is_bold=bool(row["isBold"]),
        mark=row["mark"],
        note=row["note"],
        set_by_user=tuple(sorted(each["part"] for each in edits if each["part"])),
        user_notes=tuple(sorted(each["note"] for each in edits if each["note"])),
        stderr=stderr,
        margin=half_width and rounded(half_width),
        margin_basis=basis,
        parameters=row["parameters"] or next(filter(None, sizes), None),
        n=row["sampleSize"],
        date=row["date"],
        run_by=word_for(row["runBy"]),
        report_id=row["report"],
        paper=paper.get("paperName"),
        paper_date=paper.get("paperDate") or None,
        paper_id=paper.get("paper"),
        external_id=row["externalId"],
        doubts=tuple(sorted(intern(each["doubt"]) for each in edits if each["doubt"])),
        named_by_model=tuple(sorted(each["chosen"] for each in edits if each["chosen"])),
        origin_id=origin.get("result"),
        origin_source=origin.get("sourceName"),
        table_id=row["report"] or row["quotedIn"],
        runs=row["runs"],
        sd=sd,
    )


def _origins(engine: Engine, rows: list[Solution], settings: Mapping[str, list[Solution]]) -> dict[str, Solution]:
    """Asked once for results that are alike in all that the query reads: a long log prints each value many times."""

    def what_is_read(row: Solution) -> Hashable:
        protocol = tuple(
            (each["name"], each["value"]) for each in settings[row["configuration"]] if each["fixesProtocol"]
        )
        return *(row[name] for name in _READ_FOR_ORIGINS), protocol

    alike = {own[0]["result"]: own for own in grouped(rows, what_is_read)}
    found = {row["copy"]: row["origin"] for row in engine.select_each("origins", copy=list(alike))}
    sources = {row["result"]: row for row in engine.select_each("result_sources", result=set(found.values()))}
    return {row["result"]: sources[origin] for copy, origin in found.items() for row in alike[copy]}


def _results(engine: Engine, rows: list[Solution], with_origins: bool) -> list[Result]:
    found = engine.select_each("settings", configuration={row["configuration"] for row in rows})
    settings = by_key(sorted(found, key=lambda each: each["name"]), lambda each: each["configuration"])
    reports = engine.select_each("reports", report={row["report"] for row in rows if row["report"]})
    papers = {row["report"]: row for row in reports}
    found = engine.select_each("edits", result=[row["result"] for row in rows if row["isTouched"]])
    edits = by_key(found, lambda each: each["result"])
    items = {
        row["benchmark"]: row["items"]
        for row in engine.select_each("items", benchmark={row["benchmark"] for row in rows})
    }
    origins = _origins(engine, rows, settings) if with_origins else {}
    return [
        _result(
            row,
            settings[row["configuration"]],
            papers.get(row["report"], {}),
            edits.get(row["result"], []),
            items.get(row["benchmark"]),
            origins.get(row["result"], {}),
        )
        for row in rows
    ]


def order_in_source(result: Result) -> tuple[object, ...]:
    return not result.is_headline, place_order(result.locator), result.benchmark, result.metric, result.id


def results_of(engine: Engine, **iris: Iterable[str]) -> list[Result]:
    """The results with those IRIs, or of those methods, benchmarks or metrics, or else all. In their sources' order."""
    return _selected(engine, iris, with_origins=True)


def results_without_origins(engine: Engine, **iris: Iterable[str]) -> list[Result]:
    """As `results_of`. On real papers, finding the origins takes half of the time."""
    return _selected(engine, iris, with_origins=False)


def _selected(engine: Engine, iris: Mapping[str, Iterable[str]], *, with_origins: bool) -> list[Result]:
    # Asked for all at once, the engine would hold each join whole: 10 kB for a result.
    rows = engine.select_each("results", **(iris or {"result": instances(engine.graph, "Result")}))
    by_source: dict[tuple[str, str], list[Result]] = defaultdict(list)
    texts: dict[str, str] = {}
    while batch := list(islice(rows, _ROWS_PER_BATCH)):
        for row in batch:
            row.update((name, texts.setdefault(row[name], row[name])) for name in _REPEATED)
        for result in _results(engine, batch, with_origins):
            by_source[result.source, result.source_id].append(result)
    return [result for source in sorted(by_source) for result in sorted(by_source[source], key=order_in_source)]


def results_by_id(engine: Engine, ids: Iterable[str]) -> dict[str, Result]:
    return {result.id: result for result in results_of(engine, result=set(ids))}


def matching(engine: Engine, methods: Sequence[str], benchmarks: Sequence[str], metrics: Sequence[str]) -> list[Result]:
    """The results for names in any spelling. A split in a benchmark's name narrows them to that split."""
    names = {"method": methods, "benchmark": benchmarks, "metric": metrics}
    iris = {kind: lookup.iris(engine, kind, texts) for kind, texts in names.items() if texts and kind != "metric"}
    if metrics:
        iris["metric"] = {iri for text in metrics for iri in lookup.metric_iris(engine, text, benchmarks)}
    if len(iris) > 1:
        # The engine cannot tell which filter is the narrowest, so it gets the one that usually is.
        first = next(iter(iris))
        cells = engine.select_each("cells", **{first: iris[first]})
        iris = {"result": {cell["result"] for cell in cells if all(cell[kind] in iris[kind] for kind in iris)}}
    splits = {
        (iri, engine.naming.benchmark(text).split)
        for text in benchmarks
        for iri in lookup.iris(engine, "benchmark", [text])
    }
    found = results_of(engine, **iris)
    return [
        each for each in found if not splits or splits & {(each.benchmark_id, None), (each.benchmark_id, each.split)}
    ]


def partial_boards_of(engine: Engine, results: Iterable[Result]) -> dict[tuple[str, str], str]:
    return partial_boards(engine, {(each.source_id, each.benchmark_id) for each in results})


def partial_notes(partial: Mapping[tuple[str, str], str]) -> list[str]:
    """The first few notes on sources that hold part of a board, and a count of the rest."""
    notes = list(dict.fromkeys(partial.values()))
    more = f"{len(notes) - _PARTIAL_NAMED} more sources hold only part of a board: `kg sources` lists them."
    return [*notes[:_PARTIAL_NAMED], more] if len(notes) > _PARTIAL_NAMED + 1 else notes


def model_note(rows: Iterable[Any]) -> list[str]:
    return [MODEL_NOTE] if any(row.written_by_model for row in rows) else []


def caveats(engine: Engine, results: Sequence[Result]) -> list[str]:
    """What any answer that shows these results must say."""
    named = [_NAMED_NOTE] * any(each.named_by_model for each in results)
    return [*partial_notes(partial_boards_of(engine, results)), *model_note(results), *named]


def without_model_note(notes: Iterable[str]) -> list[str]:
    """For a table or a plot, which has a legend of its own for what a model wrote."""
    return [note for note in notes if note != MODEL_NOTE]


def results(
    engine: Engine, methods: Sequence[str], benchmarks: Sequence[str], metrics: Sequence[str]
) -> Listing[Result]:
    found = matching(engine, methods, benchmarks, metrics)
    notes = caveats(engine, found)
    if not found:
        asked = ", ".join(f"'{name}'" for name in (*methods, *benchmarks, *metrics))
        notes.append(f"The store has no result for {asked}." if asked else "The store has no results.")
        if metrics and (others := sorted({each.metric for each in matching(engine, methods, benchmarks, ())})):
            notes.append(f"There are results by: {', '.join(others[:_METRICS_NAMED])}.")
    for method in methods:
        if others := lookup.possible_matches(engine, method):
            notes.append(f"Kept apart from {method}, but a possible match: {', '.join(others)}.")
    return Listing(found, notes)
