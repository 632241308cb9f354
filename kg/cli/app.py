"""The application, and the options that its commands share."""

from collections.abc import Callable, Iterator, Mapping
from functools import wraps
from importlib import import_module
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any, cast

import typer
from typer.core import TyperGroup
from typer.main import get_command

from kg.cli.audit_views import Findings, FlagFormatOption
from kg.cli.output import Answer, Format, Rows
from kg.graph import Graph

StoreOption = Annotated[
    Path | None,
    typer.Option("--store", metavar="DIR", help="The store. Else $KG_STORE, else ./.kg."),
]
EndpointOption = Annotated[
    str | None, typer.Option("--endpoint", metavar="URL", help="Ask the server that `kg push` filled, not a store.")
]
FormatOption = Annotated[Format, typer.Option("--format", "-f", case_sensitive=False, help="How to print the answer.")]
LimitOption = Annotated[int | None, typer.Option("--limit", min=0, metavar="N", help="Print the first N rows only.")]
MetricOption = Annotated[str | None, typer.Option("--metric", help="Only this metric.")]
BenchmarkOption = Annotated[str | None, typer.Option(help="Only this benchmark.")]
MethodOption = Annotated[str | None, typer.Option(help="Only this method.")]
UnitOption = Annotated[str | None, typer.Option("--unit", help="Such as percent, fraction or ms.")]
DirectionOption = Annotated[str | None, typer.Option("--direction", help="Which is better: higher or lower.")]
SetOption = Annotated[list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="A setting, such as shots=5.")]
# What a document may leave out.
_HINTS = {
    "benchmark": Annotated[str | None, typer.Option(help="For tables that name none.")],
    "metric": Annotated[str | None, typer.Option(help="For tables that name none.")],
    "split": Annotated[str | None, typer.Option(help="For results that have none.")],
    "unit": UnitOption,
    "direction": DirectionOption,
    "settings": SetOption,
    "encoding": Annotated[str | None, typer.Option(help="Of files that are not Unicode: cp1251, say.")],
}

# The commands, as `module.function` in this package, in the order of `--help`.
COMMANDS = {
    "Documents": "ingest.ingest questions.sources ingest.remove ingest.rebuild",
    "Results": "questions.results boards.best boards.table questions.leaderboard questions.compare "
    "questions.baselines questions.trace questions.lineage sparql.query",
    "Papers": "papers.papers papers.paper questions.findings questions.effects similarity.similar similarity.idea",
    "Checks": "audit.audit audit.check audit.validate",
    "Corrections": "corrections.matches corrections.merge corrections.separate corrections.declare corrections.derive "
    "corrections.correct corrections.annotate corrections.withdraw corrections.apply corrections.corrections "
    "corrections.undo",
    "Sharing": "export.export export.bibtex export.plot export.push serve.serve serve.mcp",
}
# These need the store's own folder. All others can ask a server too.
_LOCAL = (
    *("ingest", "remove", "rebuild", "push"),
    *("merge", "separate", "declare", "derive", "correct", "annotate", "withdraw", "apply", "undo"),
)
_PLACES = {
    name: (panel, module)
    for panel, paths in COMMANDS.items()
    for module, name in (path.split(".") for path in paths.split())
}


class _Commands(Mapping[str, Any]):
    """A command is imported and built when it is looked up. Building them all takes longer than most questions."""

    def __getitem__(self, name: str) -> Any:
        panel, module = _PLACES[name]
        function = getattr(import_module(f"kg.cli.{module}"), name)
        if "graph" in signature(function).parameters:
            function = with_graph(function, asks=name not in _LOCAL)
        alone = typer.Typer(add_completion=False, rich_markup_mode="markdown")
        alone.command(rich_help_panel=panel)(function)
        return get_command(alone)

    def __iter__(self) -> Iterator[str]:
        return iter(_PLACES)

    def __len__(self) -> int:
        return len(_PLACES)


class _Group(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.commands = cast(Any, _Commands())

    def list_commands(self, ctx: object) -> list[str]:
        return list(self.commands)


app = typer.Typer(
    cls=_Group,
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


def with_graph(command: Callable[..., Answer | None], *, asks: bool) -> Callable[..., None]:
    """Puts `--store` in the place of a command's first parameter, the graph. One that asks gets `--endpoint` too.

    `**hints` stands for the options in `_HINTS`, and the class of the answer brings the options that print it.
    """
    declared = signature(command)
    _, *own = declared.parameters.values()
    added: dict[str, object] = {"context": typer.Context}
    if "hints" in declared.parameters:
        own.pop()
        added |= _HINTS
    printing: dict[object, dict[str, object]] = {
        Answer: {"format": FormatOption},
        Rows: {"format": FormatOption, "limit": LimitOption},
        Findings: {"format": FlagFormatOption, "limit": LimitOption},
    }
    shown_by = printing.get(declared.return_annotation, {})
    added |= {**shown_by, "store": StoreOption, **({"endpoint": EndpointOption} if asks else {})}

    @wraps(command)
    def opened(context: typer.Context, store: Path | None, endpoint: str | None = None, **options: Any) -> None:
        store, endpoint = chosen(context, store, endpoint)
        shown = [options.pop(name) for name in shown_by]
        if "hints" in declared.parameters:
            options["settings"] = pairs(options["settings"], "--set")
        if answer := command(Graph(store, endpoint=endpoint), **options):
            answer.print(*shown)
            raise typer.Exit(answer.exit_code)

    more = (
        Parameter(
            name, Parameter.KEYWORD_ONLY, default=Format.TABLE.value if name == "format" else None, annotation=kind
        )
        for name, kind in added.items()
    )
    vars(opened)["__signature__"] = Signature([*own, *more])
    return opened


def pairs(given: list[str] | None, flag: str) -> dict[str, str]:
    if wrong := [each for each in given or () if "=" not in each]:
        raise typer.BadParameter(f"'{wrong[0]}' is not KEY=VALUE", param_hint=flag)
    return {name: value for name, _, value in (each.partition("=") for each in given or ())}
