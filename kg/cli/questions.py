"""Commands that read the store."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import typer

from kg.ask.listing import Listing, limited
from kg.ask.phrases import counted
from kg.ask.results import board_of
from kg.ask.trace import Trace
from kg.cli import tree, views
from kg.cli.app import EndpointOption, Format, FormatOption, LimitOption, MetricOption, StoreOption, open_graph
from kg.cli.output import Section, emit


def _story(rows: Sequence[Trace]) -> Iterator[Section]:
    (row,) = rows
    result = row.result
    title = f"{result.method} on {board_of(result)}: {result.metric} {views.value_of(result)}"
    settings = views.settings_text(result.settings) or "none recorded"
    yield Section(title=title, lines=[f"Settings: {settings}.", *row.how_known])
    lines = [f"{'>' if line.is_own else ' '} {line.number}  {line.before}{line.cell}{line.after}" for line in row.lines]
    yield Section(title=f"{row.location or result.source}, {result.locator}", lines=lines)
    cells = [
        {
            "value": views.value_of(each.b),
            "split": each.b.split or "",
            "settings": views.settings_text(each.b.protocol),
            "verdict": each.verdict.replace("_", " "),
            "place": f"{each.b.source}, {each.b.locator}",
            "id": views.short_id(each.b.id),
        }
        for each in row.elsewhere
    ]
    if cells:
        yield Section(cells, "The same method elsewhere")


def baselines(
    context: typer.Context,
    benchmark: Annotated[str, typer.Argument(help="The benchmark, perhaps with a version or a split.")],
    metric: MetricOption = None,
    max_size: Annotated[str | None, typer.Option("--max-size", metavar="SIZE", help="Such as 9B or 350M.")] = None,
    until: Annotated[str | None, typer.Option("--until", metavar="DATE", help="Such as 2025 or 2025-06.")] = None,
    store: StoreOption = None,
    endpoint: EndpointOption = None,
    format: FormatOption = Format.TABLE,
    limit: LimitOption = None,
) -> None:
    """List the best methods under each protocol, up to a size or a date.

    Example: `kg baselines TruthfulQA --max-size 13B --limit 3`
    """
    graph = open_graph(context, store, endpoint)
    rows = graph.baselines(benchmark, metric, max_size=max_size, until=until, limit=limit)
    emit(rows, format, views.leaderboard, graph.latex)


def trace(
    context: typer.Context,
    result: Annotated[str, typer.Argument(help="A result's id.")],
    store: StoreOption = None,
    endpoint: EndpointOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Tell where one result is from: its lines in the source, how each fact is known, and its other reports.

    Example: `kg trace f33a4d9d`
    """
    emit(open_graph(context, store, endpoint).trace(result), format, _story)


TextArgument = Annotated[str | None, typer.Argument(help="Words that must all be there.", show_default=False)]


def sources(
    context: typer.Context,
    store: StoreOption = None,
    endpoint: EndpointOption = None,
    format: FormatOption = Format.TABLE,
    limit: LimitOption = None,
) -> None:
    """List the documents in the store.

    Example: `kg sources --format json`
    """
    emit(open_graph(context, store, endpoint).sources(limit=limit), format, views.sources)


def results(
    context: typer.Context,
    method: Annotated[str | None, typer.Option("--method", help="Only this method.")] = None,
    benchmark: Annotated[str | None, typer.Option("--benchmark", help="Only this benchmark.")] = None,
    metric: MetricOption = None,
    store: StoreOption = None,
    endpoint: EndpointOption = None,
    format: FormatOption = Format.TABLE,
    limit: LimitOption = None,
) -> None:
    """List results, each with its source. Names are taken in any spelling.

    Example: `kg results --method "llama 2 7b" --benchmark MMLU`
    """
    graph = open_graph(context, store, endpoint)
    emit(graph.results(method, benchmark, metric, limit=limit), format, views.results, graph.latex)


def leaderboard(
    context: typer.Context,
    benchmark: Annotated[str, typer.Argument(help="The benchmark, perhaps with a version or a split.")],
    metric: MetricOption = None,
    store: StoreOption = None,
    endpoint: EndpointOption = None,
    format: FormatOption = Format.TABLE,
    limit: LimitOption = None,
) -> None:
    """Rank results, best first, within groups that may be compared.

    Example: `kg leaderboard MMLU --metric accuracy`
    """
    graph = open_graph(context, store, endpoint)
    emit(graph.leaderboard(benchmark, metric, limit=limit), format, views.leaderboard, graph.latex)


def compare(
    context: typer.Context,
    a: Annotated[str, typer.Argument(help="A result's id, or a method.")],
    b: Annotated[str, typer.Argument(help="Another.")],
    store: StoreOption = None,
    endpoint: EndpointOption = None,
    format: FormatOption = Format.TABLE,
    limit: LimitOption = None,
) -> None:
    """Say whether two results may be compared, or two methods on all that they share, and why.

    Example: `kg compare Llama-2-7B Llama-2-13B`
    """
    graph = open_graph(context, store, endpoint)
    emit(graph.compare(a, b, limit=limit), format, views.comparisons, graph.latex)


def lineage(
    context: typer.Context,
    name: Annotated[str, typer.Argument(help="A method, benchmark or paper.")],
    store: StoreOption = None,
    endpoint: EndpointOption = None,
    format: FormatOption = Format.TABLE,
    limit: LimitOption = None,
) -> None:
    """Show what something derives from and what derives from it, with gains over the base.

    Example: `kg lineage Llama-2`
    """
    emit(open_graph(context, store, endpoint).lineage(name, limit=limit), format, tree.lineage)


def findings(
    context: typer.Context,
    text: TextArgument = None,
    store: StoreOption = None,
    endpoint: EndpointOption = None,
    format: FormatOption = Format.TABLE,
    limit: LimitOption = None,
) -> None:
    """List what papers claim: key results, effects, surprises and limitations.

    Example: `kg findings "chain of thought"`
    """
    emit(open_graph(context, store, endpoint).findings(text, limit=limit), format, views.findings)


def effects(
    context: typer.Context,
    text: TextArgument = None,
    store: StoreOption = None,
    endpoint: EndpointOption = None,
    format: FormatOption = Format.TABLE,
    limit: LimitOption = None,
) -> None:
    """Say whether a change helps, from stated effects and from controlled contrasts in the results.

    Example: `kg effects CoT`
    """
    emit(open_graph(context, store, endpoint).effects(text, limit=limit), format, views.effects)


def validate(
    context: typer.Context,
    file: Annotated[
        Path | None, typer.Argument(help="An RDF file to check in place of the store.", show_default=False)
    ] = None,
    store: StoreOption = None,
    endpoint: EndpointOption = None,
    format: FormatOption = Format.TABLE,
    limit: LimitOption = None,
) -> None:
    """Check the store, or an RDF file, against the shapes, and list the quarantine. Warnings alone exit 0.

    Example: `kg validate graph.ttl`
    """
    problems = open_graph(context, store, endpoint).validate(file)
    counts = Counter("quarantined" if problem.quarantined else problem.severity for problem in problems)
    tally = f"{counted(counts['violation'], 'violation')}, {counted(counts['warning'], 'warning')}."
    verdict = f"{'Not valid' if counts['violation'] else 'Valid'}: {tally}"
    verdict += f" In quarantine, and so not in the graph: {counts['quarantined']}." * bool(counts["quarantined"])
    emit(limited(Listing(problems, [*problems.notes, verdict]), limit), format, views.problems)
    raise typer.Exit(1 if counts["violation"] or counts["quarantined"] else 0)
