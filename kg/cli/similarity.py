"""The commands that rank by meaning."""

from collections.abc import Iterator, Sequence
from typing import Annotated

import typer

from kg.ask.formatting import number
from kg.ask.similarity.model_files import DEFAULT_MODEL
from kg.ask.similarity.rows import PaperNearIdea, SimilarPaper
from kg.cli.output import Answer, Section
from kg.cli.progress import progress_bar
from kg.cli.views import marked
from kg.graph import Graph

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


def _papers(rows: Sequence[SimilarPaper]) -> Iterator[Section]:
    cells = [
        {
            "similarity": f"{row.similarity:.2f}",
            "paper": row.title,
            "venue": row.venue or "",
            "date": row.date or "",
            "matched on": row.matched_on,
            "source": marked(row.source, row.written_by_model),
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
                "place": marked(
                    f"{effect.source}, {effect.locator}" + " (inferred)" * (effect.basis == "inferred"),
                    effect.written_by_model,
                ),
            }
            for effect in row.effects
        ]
        if cells:
            yield Section(cells, f"Measured in {row.title}")


def similar(
    graph: Graph,
    paper: Annotated[str, typer.Argument(help="A paper's title, short name or id.")],
    embedding_model: ModelOption = None,
    limit: NearestOption = None,
) -> Answer:
    """Rank the other papers by how near they are in meaning to this one.

    Example: `kg similar "Large Language Models are Zero-Shot Reasoners"`
    """
    with progress_bar("Ranking", logged=True) as progress:
        rows = graph.similar(paper, limit=limit, embedding_model=embedding_model, progress=progress)
    return Answer(rows, _papers)


def idea(
    graph: Graph,
    text: Annotated[str, typer.Argument(help="The idea, in a sentence or a paragraph.")],
    embedding_model: ModelOption = None,
    limit: NearestOption = None,
) -> Answer:
    """Show the papers and the measured effects that are nearest to an idea: what was tried, and whether it helped.

    Example: `kg idea "ask the model to reason step by step"`
    """
    with progress_bar("Ranking", logged=True) as progress:
        rows = graph.idea(text, limit=limit, embedding_model=embedding_model, progress=progress)
    return Answer(rows, _papers_and_effects)
