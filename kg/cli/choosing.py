"""The commands `baselines` and `trace`."""

from collections.abc import Iterator, Sequence
from typing import Annotated

import typer

from kg.ask.results import board_of
from kg.ask.trace import Trace
from kg.cli import views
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
