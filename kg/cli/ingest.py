"""Commands that read documents into the store, and take them out."""

import sys
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from kg.ask.formatting import counted, first_few
from kg.ask.listing import Listing
from kg.cli.app import (
    BenchmarkHint,
    DirectionOption,
    EncodingOption,
    Format,
    FormatOption,
    MetricHint,
    SetOption,
    SplitHint,
    UnitOption,
    pairs,
)
from kg.cli.output import Section, emit, say
from kg.cli.progress import progress_bar
from kg.cli.views import grid
from kg.graph import Graph
from kg.ingest.inputs import Pasted
from kg.ingest.rows import Ingested, Removed, TablePreview

_NAMES_SHOWN = 5
_FILES_LISTED = 50
_DIFFERENCES_SHOWN = 10
_LONGEST_TITLE = 160

JobsOption = Annotated[int | None, typer.Option("--jobs", "-j", metavar="N", help="Read documents in N processes.")]
SchedulerOption = Annotated[
    str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Read documents on this Dask cluster.")
]


def _skipped_line(skipped: Sequence[Ingested]) -> str:
    by_cause = defaultdict(list)
    for each in skipped:
        by_cause[each.notes[0].partition(":")[0]].append(Path(each.location).name)
    parts = (f"{first_few(names, _NAMES_SHOWN)} ({cause})" for cause, names in by_cause.items())
    return f"Passed over {counted(len(skipped), 'other file')}: {'; '.join(parts)}."


def _differences(row: Ingested) -> Section:
    kinds = {"added": row.added, "changed": row.changed, "dropped": row.dropped}
    lines = [f"{kind} {each}" for kind, found in kinds.items() for each in found[:_DIFFERENCES_SHOWN]]
    if any(len(found) > _DIFFERENCES_SHOWN for found in kinds.values()):
        lines.append("... and more, which --format json lists.")
    return Section(
        title=f"{row.location}: " + ", ".join(f"{len(found)} {kind}" for kind, found in kinds.items()), lines=lines
    )


def _landed(rows: Sequence[Ingested]) -> Iterator[Section]:
    landed = [row for row in rows if row.landed]
    cells = [
        {
            "source": row.location,
            "status": row.status,
            "format": row.format or "",
            "results": str(row.results),
            "findings": str(row.findings or ""),
            "quarantined": str(row.quarantined or ""),
        }
        for row in landed
    ]
    if 0 < len(cells) <= _FILES_LISTED:
        yield Section(cells)
    yield from (_differences(row) for row in landed if row.status == "replaced")
    if len(cells) > 1:
        totals = [
            counted(sum(row.results for row in landed), "result"),
            counted(sum(row.findings for row in landed), "finding"),
        ]
        yield Section(lines=[f"{' and '.join(totals)} from {counted(len(landed), 'file')}."])


def _report(outcomes: Listing[Ingested], output_format: Format) -> None:
    for each in outcomes:
        for problem in each.problems:
            say(f"{each.location}: {problem}", "red")
        for note in each.notes if each.landed else ():
            say(f"{each.location}: {note}", "yellow")
    if skipped := [each for each in outcomes if each.status == "skipped"]:
        say(_skipped_line(skipped), "yellow")
    emit(outcomes, output_format, _landed)
    if outcomes and not any(each.landed for each in outcomes):
        raise typer.Exit(2)
    raise typer.Exit(1 if any(each.problems for each in outcomes) else 0)


def _previews(rows: Sequence[TablePreview]) -> Iterator[Section]:
    for row in rows:
        title = ": ".join(filter(None, (f"Table at {row.locator}" if row.locator else row.location, row.caption)))
        lines = [*row.explanation, *(f"Problem: {problem}" for problem in row.problems)]
        yield Section(grid(row.results), textwrap.shorten(title, _LONGEST_TITLE), lines)


def ingest(
    graph: Graph,
    paths: Annotated[
        list[str],
        typer.Argument(
            metavar="PATH...", help="Files, folders, URLs, arxiv:ID, hf:OWNER/MODEL; - reads standard input."
        ),
    ],
    preview: Annotated[bool, typer.Option("--preview", help="Show how each table is read, and store nothing.")] = False,
    benchmark: BenchmarkHint = None,
    metric: MetricHint = None,
    split: SplitHint = None,
    unit: UnitOption = None,
    direction: DirectionOption = None,
    settings: SetOption = None,
    encoding: EncodingOption = None,
    name: Annotated[str | None, typer.Option("--name", help="What to call standard input.")] = None,
    model: Annotated[
        str | None, typer.Option("--model", metavar="NAME", help="A language model to map each paper.")
    ] = None,
    model_url: Annotated[
        str | None,
        typer.Option("--model-url", metavar="URL", help="Its OpenAI-compatible server. The key is $KG_MODEL_API_KEY."),
    ] = None,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Read documents into the store. The same path again replaces what it held before.

    The options from --benchmark to --set supply what a document leaves out, and overrule nothing that it states.

    Example: `kg ingest README.md paper.pdf my-runs.csv --set shots=5`
    """
    given = [Pasted(sys.stdin.buffer.read(), name) if path == "-" else path for path in dict.fromkeys(paths)]
    hints: dict[str, Any] = {
        "benchmark": benchmark,
        "metric": metric,
        "split": split,
        "unit": unit,
        "direction": direction,
        "encoding": encoding,
    }
    if preview and (model or model_url):
        raise typer.BadParameter("a preview shows tables alone, and asks no model", param_hint="--model")
    if preview and (jobs is not None or scheduler is not None):
        raise typer.BadParameter("a preview is read in one process", param_hint="--jobs or --scheduler")
    if preview:
        tables = graph.preview(given, **hints, settings=pairs(settings, "--set"))
        emit(tables, format, _previews)
        raise typer.Exit(
            2 if not any(row.explanation for row in tables) else 1 if any(row.problems for row in tables) else 0
        )
    with progress_bar("Looking for files") as progress:
        outcomes = graph.ingest(
            given,
            **hints,
            settings=pairs(settings, "--set"),
            model=model,
            model_url=model_url,
            jobs=jobs,
            scheduler=scheduler,
            progress=progress,
        )
    _report(outcomes, format)


def rebuild(
    graph: Graph,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Make the graph again from the store's copies of the documents, after an upgrade or damage.

    Example: `kg rebuild`
    """
    with progress_bar("Looking for files") as progress:
        outcomes = graph.rebuild(jobs=jobs, scheduler=scheduler, progress=progress)
    _report(outcomes, format)


def _removed(rows: Sequence[Removed]) -> Iterator[Section]:
    kept = " Its content stays, since {} is the same document."
    yield Section(
        lines=[f"Removed {row.location}." + (kept.format(row.still_at[0]) if row.still_at else "") for row in rows]
    )


def remove(
    graph: Graph,
    sources: Annotated[list[str], typer.Argument(metavar="SOURCE...", help="A path, a file's name or an id.")],
    format: FormatOption = Format.TABLE,
) -> None:
    """Take back all that only this source said. The file itself is not touched.

    Example: `kg remove my-runs.csv`
    """
    emit(graph.remove(sources), format, _removed)
