"""Commands that look for faults."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from kg.ask.formatting import counted
from kg.ask.listing import Listing, limited
from kg.audit.flags import Flag
from kg.cli import views
from kg.cli.app import (
    BenchmarkHint,
    DirectionOption,
    EncodingOption,
    Format,
    FormatOption,
    LimitOption,
    MetricHint,
    SetOption,
    SplitHint,
    UnitOption,
    pairs,
)
from kg.cli.output import Section, emit
from kg.graph import Graph
from kg.ingest.inputs import Pasted


def _lines(flags: Sequence[Flag]) -> Iterator[Section]:
    return (Section(title=f"{each.places[0]}: {each.code}", lines=[each.message]) for each in flags)


def _report(flags: Listing[Flag], output_format: Format, limit: int | None) -> NoReturn:
    """The exit code tells of all that was found, however little is shown."""
    emit(limited(flags, limit).of(Flag), output_format, _lines)
    raise typer.Exit(1 if flags else 0)


def audit(graph: Graph, format: FormatOption = Format.TABLE, limit: LimitOption = None) -> None:
    """Find what looks wrong in the store: averages, disagreeing sources, scales and directions. Exit 1 on a finding.

    Example: `kg audit --format json`
    """
    _report(graph.audit(), format, limit)


def check(
    graph: Graph,
    draft: Annotated[str, typer.Argument(metavar="DRAFT", help="A file or a LaTeX folder; - reads standard input.")],
    benchmark: BenchmarkHint = None,
    metric: MetricHint = None,
    split: SplitHint = None,
    unit: UnitOption = None,
    direction: DirectionOption = None,
    settings: SetOption = None,
    encoding: EncodingOption = None,
    format: FormatOption = Format.TABLE,
    limit: LimitOption = None,
) -> None:
    """Check a draft's tables: quoted numbers, bold, baselines, protocols and averages. Exit 1 on a finding.

    Nothing is stored. The options from --benchmark to --set supply what the draft leaves out, as for ingest.

    Example: `kg check paper/main.tex --set shots=5`
    """
    flags = graph.check(
        Pasted(sys.stdin.buffer.read(), "stdin") if draft == "-" else draft,
        benchmark=benchmark,
        metric=metric,
        split=split,
        unit=unit,
        direction=direction,
        settings=pairs(settings, "--set"),
        encoding=encoding,
    )
    _report(flags, format, limit)


def validate(
    graph: Graph,
    file: Annotated[
        Path | None, typer.Argument(help="An RDF file to check in place of the store.", show_default=False)
    ] = None,
    format: FormatOption = Format.TABLE,
    limit: LimitOption = None,
) -> None:
    """Check the store, or an RDF file, against the shapes, and list the quarantine. Warnings alone exit 0.

    Example: `kg validate graph.ttl`
    """
    problems = graph.validate(file)
    counts = Counter("quarantined" if problem.quarantined else problem.severity for problem in problems)
    tally = f"{counted(counts['violation'], 'violation')}, {counted(counts['warning'], 'warning')}."
    verdict = f"{'Not valid' if counts['violation'] else 'Valid'}: {tally}"
    verdict += f" In quarantine, and so not in the graph: {counts['quarantined']}." * bool(counts["quarantined"])
    emit(limited(Listing(problems, [*problems.notes, verdict]), limit), format, views.problems)
    raise typer.Exit(1 if counts["violation"] or counts["quarantined"] else 0)
