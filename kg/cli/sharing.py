"""The `push` command."""

from collections.abc import Iterator, Sequence
from typing import Annotated

import typer

from kg.api.sharing import Pushed
from kg.cli.app import Format, FormatOption, StoreOption, open_graph
from kg.cli.output import Section, emit
from kg.cli.progress import progress_bar


def _pushed(rows: Sequence[Pushed]) -> Iterator[Section]:
    for row in rows:
        counts = f"{row.added} added, {row.replaced} replaced, {row.removed} removed, {row.unchanged} unchanged"
        yield Section(lines=[f"Sources at {row.endpoint}: {counts}."])


def push(
    context: typer.Context,
    url: Annotated[str, typer.Argument(metavar="URL", help="The server, such as http://localhost:7878.")],
    update_url: Annotated[
        str | None, typer.Option("--update-url", metavar="URL", help="Where it takes updates, if that is unusual.")
    ] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Remove sources that another store pushed.")] = False,
    store: StoreOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Publish the graph to a SPARQL 1.1 server, and later only what changed. `--endpoint URL` then asks it.

    The login is $KG_ENDPOINT_USER and $KG_ENDPOINT_PASSWORD, or $KG_ENDPOINT_TOKEN.

    Example: `kg push http://localhost:7878`
    """
    with progress_bar("Asking the server") as progress:
        pushed = open_graph(context, store).push(url, update_url=update_url, replace=replace, progress=progress)
    emit(pushed, format, _pushed)
