"""Commands that ask about results and findings."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from kg.ask.formatting import short_id
from kg.ask.results import board_of, place_of
from kg.cli import views
from kg.cli.app import (
    BenchmarkOption,
    MethodOption,
    MetricOption,
)
from kg.cli.output import Answer, Rows, Section
from kg.graph import Graph

if TYPE_CHECKING:
    from kg.ask.trace import Trace

TextArgument = Annotated[str | None, typer.Argument(help="Words that must all be there.")]
BenchmarkArgument = Annotated[str, typer.Argument(help="The benchmark, perhaps with a version or a split.")]
MaxSizeOption = Annotated[str | None, typer.Option(metavar="SIZE", help="Such as 9B or 350M.")]
UntilOption = Annotated[str | None, typer.Option(metavar="DATE", help="Such as 2025 or 2025-06.")]


def _story(rows: Sequence["Trace"]) -> Iterator[Section]:
    (row,) = rows
    result = row.result
    title = f"{result.method} on {board_of(result)}: {result.metric} {views.value_of(result)}"
    settings = views.settings_text(result.settings) or "none recorded"
    yield Section(title=title, lines=[f"Settings: {settings}.", *row.how_known])
    lines = [f"{'>' if line.is_own else ' '} {line.number}  {line.before}{line.cell}{line.after}" for line in row.lines]
    yield Section(title=f"{row.location or result.source}, {result.locator}", lines=lines)
    copies = [
        {
            "is": "the origin" if each is row.origin else "a copy",
            "method": each.method,
            "value": views.value_of(each),
            "place": place_of(each),
            "id": short_id(each.id),
        }
        for each in filter(None, (row.origin, *row.copies))
    ]
    if copies:
        yield Section(copies, "The same number elsewhere")
    cells = [
        {
            "value": views.value_of(each.b),
            "split": each.b.split or "",
            "settings": views.settings_text(each.b.protocol),
            "verdict": each.verdict.replace("_", " "),
            "evidence": each.evidence.replace("_", " ").removeprefix("none"),
            "place": place_of(each.b),
            "id": short_id(each.b.id),
        }
        for each in row.elsewhere
        if each.b not in (row.origin, *row.copies)
    ]
    if cells:
        yield Section(cells, "The same method elsewhere")


def sources(graph: Graph) -> Rows:
    """List the documents in the store.

    Example: `kg sources --format json`
    """
    return Rows(graph.sources(), views.sources)


def results(
    graph: Graph, method: MethodOption = None, benchmark: BenchmarkOption = None, metric: MetricOption = None
) -> Rows:
    """List results, each with its source. Names are taken in any spelling.

    Example: `kg results --method "llama 2 7b" --benchmark MMLU`
    """
    return Rows(graph.results(method, benchmark, metric), views.results, graph.latex)


def leaderboard(graph: Graph, benchmark: BenchmarkArgument, metric: MetricOption = None) -> Rows:
    """Rank results, best first, within groups that may be compared.

    Example: `kg leaderboard MMLU --metric accuracy`
    """
    return Rows(graph.leaderboard(benchmark, metric), views.leaderboard, graph.latex)


def compare(
    graph: Graph,
    a: Annotated[str, typer.Argument(help="A result's id, or a method.")],
    b: Annotated[str, typer.Argument(help="Another.")],
) -> Rows:
    """Say whether two results may be compared, or two methods on all that they share, and why.

    Example: `kg compare Llama-2-7B Llama-2-13B`
    """
    return Rows(graph.compare(a, b), views.comparisons, graph.latex)


def baselines(
    graph: Graph,
    benchmark: BenchmarkArgument,
    metric: MetricOption = None,
    max_size: MaxSizeOption = None,
    until: UntilOption = None,
) -> Rows:
    """List the best methods under each protocol, up to a size or a date.

    Example: `kg baselines TruthfulQA --max-size 13B --limit 3`
    """
    rows = graph.baselines(benchmark, metric, max_size=max_size, until=until)
    return Rows(rows, views.leaderboard, graph.latex)


def trace(graph: Graph, result: Annotated[str, typer.Argument(help="A result's id.")]) -> Answer:
    """Tell where one result is from: its lines in the source, how each fact is known, and its other reports.

    Example: `kg trace f33a4d9d`
    """
    return Answer(graph.trace(result), _story)


def lineage(graph: Graph, name: Annotated[str, typer.Argument(help="A method, benchmark or paper.")]) -> Rows:
    """Show what something derives from and what derives from it, with gains over the base.

    Example: `kg lineage Llama-2`
    """
    from kg.cli import lineage_tree

    return Rows(graph.lineage(name), lineage_tree.lineage)


def findings(graph: Graph, text: TextArgument = None) -> Rows:
    """List what papers claim: key results, effects, surprises and limitations.

    Example: `kg findings "chain of thought"`
    """
    from kg.cli import finding_views

    return Rows(graph.findings(text), finding_views.findings)


def effects(graph: Graph, text: TextArgument = None) -> Rows:
    """Say whether a change helps, from stated effects and from controlled contrasts in the results.

    Example: `kg effects CoT`
    """
    from kg.cli import finding_views

    return Rows(graph.effects(text), finding_views.effects)
