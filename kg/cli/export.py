"""The command that writes the graph to a file."""

from pathlib import Path
from typing import Annotated

import typer

from kg.ask.phrases import counted
from kg.cli.app import EndpointOption, StoreOption, open_graph
from kg.cli.output import console, say
from kg.export.files import WRITERS

_FILE_HELP = "Ends in .ttl, .nt, .nq, .trig, .jsonld, .graphml, .csv, .json or .jsonl (eee), or .yaml (model-index)."


def export(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help=_FILE_HELP)],
    as_format: Annotated[
        str | None, typer.Option("--as", metavar="FORMAT", help=f"Whatever the extension: {', '.join(WRITERS)}.")
    ] = None,
    method: Annotated[str | None, typer.Option("--method", help="Only this method.")] = None,
    benchmark: Annotated[str | None, typer.Option("--benchmark", help="Only this benchmark.")] = None,
    source: Annotated[str | None, typer.Option("--source", help="Only this path, folder, file name or id.")] = None,
    store: StoreOption = None,
    endpoint: EndpointOption = None,
) -> None:
    """Write the graph, or a part of it, as RDF, GraphML, CSV, Every Eval Ever records or a model card's model-index.

    With --as eee, a name that does not end in .json or .jsonl is a folder, which gets one file for each record.

    Example: `kg export mmlu.ttl --benchmark MMLU`
    """
    with console(stderr=True).status("Writing"):
        listing = open_graph(context, store, endpoint).export(
            file, as_format, method=method, benchmark=benchmark, source=source
        )
    (written,) = listing
    findings = f" and {counted(written.findings, 'finding')}" if written.findings else ""
    say(f"Wrote {counted(written.results, 'result')}{findings} to {file}.")
    for note in listing.notes:
        say(note, "yellow")
    raise typer.Exit(1 if written.left_out else 0)
