"""Commands that read documents into the store, and take them out."""

import shlex
import sys
import textwrap
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from kg.ask.formatting import counted, first_few
from kg.ask.listing import Listing, by_key
from kg.cli.output import Answer, Section, say
from kg.cli.progress import progress_bar
from kg.cli.views import grid
from kg.graph import Graph
from kg.ingest.inputs import Pasted
from kg.ingest.rows import Ingested, Removed, TablePreview

_FILES_LISTED = 50
_DIFFERENCES_SHOWN = 10
_LONGEST_TITLE = 160

JobsOption = Annotated[int | None, typer.Option("--jobs", "-j", metavar="N", help="Read documents in N processes.")]
SchedulerOption = Annotated[
    str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Read documents on this Dask cluster.")
]


def _skipped_line(skipped: Sequence[Ingested]) -> str:
    parts = (
        f"{first_few([Path(each.location).name for each in own])} ({cause})"
        for cause, own in by_key(skipped, lambda each: each.skipped_for).items()
    )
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


def _report(outcomes: Listing[Ingested], said: Collection[str] = ()) -> Answer:
    """`said` holds the lines that were printed before the work began."""
    for each in outcomes:
        for line in (f"{each.location}: {problem}" for problem in each.problems):
            if line not in said:
                say(line, "red")
        for note in each.notes if each.landed else ():
            say(f"{each.location}: {note}", "yellow")
    skipped = [each for each in outcomes if each.status == "skipped" and not each.source_id]
    if skipped := [each for each in skipped if f"{each.location}: {each.skipped_for}" not in said]:
        say(_skipped_line(skipped), "yellow")
    if doubtful := [each for each in outcomes if each.doubtful_tables]:
        count, example = sum(each.doubtful_tables for each in doubtful), shlex.quote(doubtful[0].location)
        where = f" in {len(doubtful)} files" * (len(doubtful) > 1)
        say(f"{counted(count, 'table')}{where} read with doubts. To see why: kg ingest --preview {example}", "yellow")
    if outcomes and not any(each.landed or each.source_id for each in outcomes):
        return Answer(outcomes, _landed, exit_code=2)
    return Answer(outcomes, _landed, exit_code=1 if any(each.problems for each in outcomes) else 0)


def _previews(rows: Sequence[TablePreview]) -> Iterator[Section]:
    for row in rows:
        name = " ".join(filter(None, ("Table", row.number, "at", row.locator))) if row.locator else row.location
        title = ": ".join(filter(None, (name, row.caption)))
        columns = "; ".join(f"{at} {head}".strip() for at, head in enumerate(row.columns, 1))
        lines = [f"Columns: {columns}."] * bool(columns and row.results) + list(row.explanation)
        lines += [*(f"Doubt: {doubt}" for doubt in row.doubts), *(f"Problem: {problem}" for problem in row.problems)]
        yield Section(grid(row.results), textwrap.shorten(title, _LONGEST_TITLE), lines)
    if any(row.doubts for row in rows):
        yield Section(lines=["After the ingest, `kg correct FILE --table N` settles a doubt. Its --help says how."])


def _fetches(rows: Sequence[TablePreview]) -> Iterator[Section]:
    cells = [
        {
            "paper": row.location,
            "title": textwrap.shorten(row.caption or "", _LONGEST_TITLE),
            "plan": " ".join(row.explanation),
        }
        for row in rows
        if not row.problems
    ]
    yield from [Section(cells)] * bool(cells)
    if lines := [f"{row.location}: {problem}" for row in rows for problem in row.problems]:
        yield Section(title="Cannot be fetched", lines=lines)


def ingest(
    graph: Graph,
    paths: Annotated[
        list[str],
        typer.Argument(
            metavar="PATH...", help="Files, folders, URLs, arxiv:ID, hf:OWNER/MODEL; - reads standard input."
        ),
    ],
    preview: Annotated[bool, typer.Option("--preview", help="Show how each table is read, and store nothing.")] = False,
    fetch: Annotated[
        bool, typer.Option("--fetch", help="Get from arXiv the papers of a BibTeX file or of a list of ids.")
    ] = False,
    follow: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Also get the papers of the N most used baselines.")
    ] = None,
    name: Annotated[str | None, typer.Option(help="What to call standard input.")] = None,
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="A language model to map papers and settle doubts.")
    ] = None,
    model_url: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Its OpenAI-compatible server. The key is $KG_MODEL_API_KEY."),
    ] = None,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
    **hints: Any,
) -> Answer:
    """Read documents into the store. The same path again replaces what it held before.

    A long ingest that is interrupted goes on where it stopped when you run it again.
    With --fetch or --follow, --preview says what would be fetched, and makes no request.

    The options from --benchmark to --set supply what a document leaves out, and overrule nothing that it states.

    Example: `kg ingest README.md paper.pdf my-runs.csv --set shots=5`
    """
    given = [Pasted(sys.stdin.buffer.read(), name) if path == "-" else path for path in dict.fromkeys(paths)]
    if preview and (model or model_url):
        raise typer.BadParameter("a preview shows tables alone, and asks no model", param_hint="--model")
    if preview and (jobs is not None or scheduler is not None):
        raise typer.BadParameter("a preview is read in one process", param_hint="--jobs or --scheduler")
    if preview and (fetch or follow):
        papers = graph.preview(given, **hints, fetch=fetch, follow=follow)
        return Answer(papers, _fetches, exit_code=1 if any(row.problems for row in papers) else 0)
    if preview:
        tables = graph.preview(given, **hints)
        exit_code = 2 if not any(row.explanation for row in tables) else 1 if any(row.problems for row in tables) else 0
        return Answer(tables, _previews, exit_code=exit_code)
    said: set[str] = set()
    with progress_bar("Looking for files") as bar:

        def progress(doing: str, done: int, total: int) -> None:
            """What has no count is news, which must outlast the bar."""
            if total:
                bar(doing, done, total)
            else:
                said.add(doing)
                say(doing)

        hints |= {"fetch": fetch, "follow": follow, "model": model, "model_url": model_url}
        outcomes = graph.ingest(given, **hints, jobs=jobs, scheduler=scheduler, progress=progress)
    return _report(outcomes, said)


def rebuild(graph: Graph, jobs: JobsOption = None, scheduler: SchedulerOption = None) -> Answer:
    """Make the graph again from the store's copies of the documents, after an upgrade or damage.

    Example: `kg rebuild`
    """
    with progress_bar("Looking for files") as progress:
        outcomes = graph.rebuild(jobs=jobs, scheduler=scheduler, progress=progress)
    return _report(outcomes)


def _removed(rows: Sequence[Removed]) -> Iterator[Section]:
    kept = " Its content stays, since {} is the same document."
    yield Section(
        lines=[f"Removed {row.location}." + (kept.format(row.still_at[0]) if row.still_at else "") for row in rows]
    )


def remove(
    graph: Graph,
    sources: Annotated[list[str], typer.Argument(metavar="SOURCE...", help="A path, a file's name or an id.")],
) -> Answer:
    """Take back all that only this source said. The file itself is not touched.

    Example: `kg remove my-runs.csv`
    """
    return Answer(graph.remove(sources), _removed)
