"""The commands that rank by meaning."""

import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated

import typer

from kg.ask.similarity.model_files import DEFAULT_MODEL
from kg.ask.similarity.rows import PaperNearIdea, SimilarPaper
from kg.cli.app import EndpointOption, Format, FormatOption, StoreOption, open_graph
from kg.cli.output import Section, console, emit, say
from kg.cli.views import number
from kg.progress import Progress

_SECONDS_BETWEEN_LINES = 10

NearestOption = Annotated[
    int | None, typer.Option("--limit", min=0, metavar="N", help="Print the nearest N papers. Else ten.")
]
ModelOption = Annotated[
    str | None,
    typer.Option(
        "--embedding-model",
        metavar="NAME|DIR",
        help=f"An ONNX model on the Hugging Face Hub or in a folder. Else $KG_EMBEDDING_MODEL, else {DEFAULT_MODEL}.",
    ),
]


@contextmanager
def _progress() -> Iterator[Progress]:
    """A bar on a terminal. The first question can take an hour, so a log gets a line now and then."""
    if sys.stderr.isatty():
        from rich import progress

        columns = (*progress.Progress.get_default_columns(), progress.MofNCompleteColumn())
        with progress.Progress(*columns, console=console(stderr=True), transient=True) as bar:
            task = bar.add_task("Ranking", total=None)
            yield lambda doing, done, total: bar.update(task, description=doing, completed=done, total=total or None)
        return
    last_line = 0.0

    def log(doing: str, done: int, total: int) -> None:
        nonlocal last_line
        if not done or time.monotonic() - last_line > _SECONDS_BETWEEN_LINES:
            say(f"{doing}: {done:,} of {total:,}" if total else doing)
            last_line = time.monotonic()

    yield log


def _marked(source: str, written_by_model: bool) -> str:
    return f"{source} (model-written)" if written_by_model else source


def _papers(rows: Sequence[SimilarPaper]) -> Iterator[Section]:
    cells = [
        {
            "similarity": f"{row.similarity:.2f}",
            "paper": row.title,
            "venue": row.venue or "",
            "date": row.date or "",
            "matched on": row.matched_on,
            "source": _marked(row.source, row.written_by_model),
        }
        for row in rows
    ]
    yield Section(cells)


def _papers_and_effects(rows: Sequence[PaperNearIdea]) -> Iterator[Section]:
    yield from _papers(rows)
    for row in rows:
        cells = [
            {
                "similarity": f"{effect.similarity:.2f}",
                "tried": effect.intervention,
                "verdict": effect.verdict or "not known",
                "on": ", ".join(filter(None, (effect.subject, effect.scope, effect.metric))),
                "before": number(effect.before),
                "after": number(effect.after),
                "place": _marked(
                    f"{effect.source}, {effect.locator}" + " (inferred)" * (effect.basis == "inferred"),
                    effect.written_by_model,
                ),
            }
            for effect in row.effects
        ]
        if cells:
            yield Section(cells, f"Measured in {row.title}")


def similar(
    context: typer.Context,
    paper: Annotated[str, typer.Argument(help="A paper's title, short name or id.", show_default=False)],
    embedding_model: ModelOption = None,
    store: StoreOption = None,
    endpoint: EndpointOption = None,
    format: FormatOption = Format.TABLE,
    limit: NearestOption = None,
) -> None:
    """Rank the other papers by how near they are in meaning to this one.

    Example: `kg similar "Large Language Models are Zero-Shot Reasoners"`
    """
    graph = open_graph(context, store, endpoint)
    with _progress() as progress:
        rows = graph.similar(paper, limit=limit, embedding_model=embedding_model, progress=progress)
    emit(rows, format, _papers)


def idea(
    context: typer.Context,
    text: Annotated[str, typer.Argument(help="The idea, in a sentence or a paragraph.", show_default=False)],
    embedding_model: ModelOption = None,
    store: StoreOption = None,
    endpoint: EndpointOption = None,
    format: FormatOption = Format.TABLE,
    limit: NearestOption = None,
) -> None:
    """Show the papers and the measured effects that are nearest to an idea: what was tried, and whether it helped.

    Example: `kg idea "ask the model to reason step by step"`
    """
    graph = open_graph(context, store, endpoint)
    with _progress() as progress:
        rows = graph.idea(text, limit=limit, embedding_model=embedding_model, progress=progress)
    emit(rows, format, _papers_and_effects)
