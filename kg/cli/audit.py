"""Commands that look for faults."""

import sys
from collections.abc import Iterator, Sequence
from typing import Annotated, NoReturn

import typer

from kg.ask.listing import Listing, limited
from kg.audit.flags import Flag
from kg.cli.app import (
    BenchmarkHint,
    DirectionOption,
    EndpointOption,
    Format,
    FormatOption,
    LimitOption,
    MetricHint,
    SetOption,
    SplitHint,
    StoreOption,
    UnitOption,
    open_graph,
    pairs,
)
from kg.cli.output import Section, emit
from kg.ingest.inputs import Pasted


def _lines(flags: Sequence[Flag]) -> Iterator[Section]:
    return (Section(title=f"{each.places[0]}: {each.code}", lines=[each.message]) for each in flags)


def _report(flags: Listing[Flag], output_format: Format, limit: int | None) -> NoReturn:
    """The exit code tells of all that was found, however little is shown."""
    emit(limited(flags, limit).of(Flag), output_format, _lines)
    raise typer.Exit(1 if flags else 0)


def audit(
    context: typer.Context,
    store: StoreOption = None,
    endpoint: EndpointOption = None,
    format: FormatOption = Format.TABLE,
    limit: LimitOption = None,
) -> None:
    """Find what looks wrong in the store: averages, disagreeing sources, scales and directions. Exit 1 on a finding.

    Example: `kg audit --format json`
    """
    _report(open_graph(context, store, endpoint).audit(), format, limit)


def check(
    context: typer.Context,
    draft: Annotated[str, typer.Argument(metavar="DRAFT", help="A file or a LaTeX folder; - reads standard input.")],
    benchmark: BenchmarkHint = None,
    metric: MetricHint = None,
    split: SplitHint = None,
    unit: UnitOption = None,
    direction: DirectionOption = None,
    settings: SetOption = None,
    store: StoreOption = None,
    endpoint: EndpointOption = None,
    format: FormatOption = Format.TABLE,
    limit: LimitOption = None,
) -> None:
    """Check a draft's tables: quoted numbers, bold, baselines, protocols and averages. Exit 1 on a finding.

    Nothing is stored. The options from --benchmark to --set supply what the draft leaves out, as for ingest.

    Example: `kg check paper/main.tex --set shots=5`
    """
    flags = open_graph(context, store, endpoint).check(
        Pasted(sys.stdin.buffer.read(), "stdin") if draft == "-" else draft,
        benchmark=benchmark,
        metric=metric,
        split=split,
        unit=unit,
        direction=direction,
        settings=pairs(settings, "--set"),
    )
    _report(flags, format, limit)
