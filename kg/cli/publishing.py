"""The commands `bibtex` and `plot`."""

from pathlib import Path
from typing import Annotated

import typer

from kg.cli.app import EndpointOption, MetricOption, StoreOption, open_graph
from kg.cli.output import say


def bibtex(
    context: typer.Context,
    papers: Annotated[list[str] | None, typer.Argument(help="Titles, short names or ids.", show_default=False)] = None,
    benchmark: Annotated[
        str | None, typer.Option("--benchmark", help="The papers of its results, and its own.")
    ] = None,
    method: Annotated[str | None, typer.Option("--method", help="The papers of its results, and its own.")] = None,
    store: StoreOption = None,
    endpoint: EndpointOption = None,
) -> None:
    """Print BibTeX entries, under the keys that --format latex cites. With no name, for every paper.

    Example: `kg bibtex --benchmark MMLU > results.bib`
    """
    print(open_graph(context, store, endpoint).bibtex(*papers or (), benchmark=benchmark, method=method), end="")


def plot(
    context: typer.Context,
    kind: Annotated[str, typer.Argument(help="leaderboard, size, date, effect or lineage.")],
    name: Annotated[str, typer.Argument(help="A benchmark; for effect, words of the change; for lineage, a method.")],
    file: Annotated[Path, typer.Argument(help="Ends in .svg, .pdf or .png.")],
    metric: MetricOption = None,
    group: Annotated[
        int | None, typer.Option("--group", metavar="N", help="Only this group of the leaderboard.")
    ] = None,
    limit: Annotated[
        int | None, typer.Option("--limit", metavar="N", help="At most N rows or names in a panel. Else 25.")
    ] = None,
    store: StoreOption = None,
    endpoint: EndpointOption = None,
) -> None:
    """Draw a leaderboard, score against size or date, an effect's before and after, or a lineage.

    Example: `kg plot size TruthfulQA size.pdf`
    """
    open_graph(context, store, endpoint).plot(kind, name, file, metric=metric, group=group, limit=limit)
    say(f"Wrote {file}.")
