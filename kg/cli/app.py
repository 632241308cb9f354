"""The application, and the options that its commands share."""

from collections.abc import Callable
from enum import StrEnum
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated

import typer

from kg.graph import Graph


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"
    MARKDOWN = "markdown"
    LATEX = "latex"


StoreOption = Annotated[
    Path | None,
    typer.Option("--store", metavar="DIR", help="The store. Else $KG_STORE, else ./.kg.", show_default=False),
]
EndpointOption = Annotated[
    str | None, typer.Option("--endpoint", metavar="URL", help="Ask the server that `kg push` filled, not a store.")
]
FormatOption = Annotated[Format, typer.Option("--format", "-f", case_sensitive=False, help="How to print the answer.")]
LimitOption = Annotated[int | None, typer.Option("--limit", min=0, metavar="N", help="Print the first N rows only.")]
MetricOption = Annotated[str | None, typer.Option("--metric", help="Only this metric.")]
BenchmarkHint = Annotated[str | None, typer.Option("--benchmark", help="For tables that name none.")]
MetricHint = Annotated[str | None, typer.Option("--metric", help="For tables that name none.")]
SplitHint = Annotated[str | None, typer.Option("--split", help="For results that have none.")]
UnitOption = Annotated[str | None, typer.Option("--unit", help="Such as percent, fraction or ms.")]
DirectionOption = Annotated[str | None, typer.Option("--direction", help="Which is better: higher or lower.")]
EncodingOption = Annotated[str | None, typer.Option("--encoding", help="Of files that are not Unicode: cp1251, say.")]
SetOption = Annotated[list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="A setting, such as shots=5.")]

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
    context_settings={"help_option_names": ["--help", "-h"]},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"kg {version('results-kg')}")
        raise typer.Exit


@app.callback()
def _options(
    context: typer.Context,
    store: StoreOption = None,
    endpoint: EndpointOption = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """A knowledge graph of machine-learning results: every number has a source, and every ranking a reason.

    Exit 0: done. Exit 1: done, and something was refused, quarantined or found wrong. Exit 2: nothing could be done.

    Example: `kg ingest examples/ && kg leaderboard MMLU`
    """
    context.obj = store, endpoint


def chosen(context: typer.Context, store: Path | None, endpoint: str | None) -> tuple[Path | None, str | None]:
    """`--store` and `--endpoint` may stand before the command or after it, where they win."""
    return (store, endpoint) if store or endpoint is not None else context.obj


def with_graph(command: Callable[..., None], *, asks: bool) -> Callable[..., None]:
    """Puts `--store` in the place of a command's first parameter, the graph. One that asks gets `--endpoint` too."""

    @wraps(command)
    def opened(context: typer.Context, store: Path | None, endpoint: str | None = None, **options: object) -> None:
        store, endpoint = chosen(context, store, endpoint)
        command(Graph(store, endpoint=endpoint), **options)

    added = {"context": typer.Context, "store": StoreOption, **({"endpoint": EndpointOption} if asks else {})}
    _, *own = signature(command).parameters.values()
    more = (Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=kind) for name, kind in added.items())
    vars(opened)["__signature__"] = Signature([*own, *more])
    return opened


def pairs(given: list[str] | None, flag: str) -> dict[str, str]:
    if wrong := [each for each in given or () if "=" not in each]:
        raise typer.BadParameter(f"'{wrong[0]}' is not KEY=VALUE", param_hint=flag)
    return {name: value for name, _, value in (each.partition("=") for each in given or ())}
