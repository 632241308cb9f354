"""The two servers: `serve` for people, and `mcp` for their assistants."""

import sys
from importlib.util import find_spec
from typing import Annotated

import typer

from kg.cli.app import EndpointOption, StoreOption, chosen
from kg.cli.output import say
from kg.errors import KgError, StoreNotFoundError
from kg.web.limits import DEFAULT_LIMITS, Limits

_WEB_MODULES = ("jinja2", "starlette", "uvicorn")
_LIMITS = "Limits of a SPARQL query"


def serve(
    context: typer.Context,
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free port.")] = 8000,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="The address to listen on.")] = "127.0.0.1",
    store: StoreOption = None,
    endpoint: EndpointOption = None,
    timeout: Annotated[
        float, typer.Option(min=0.1, max=86_400, metavar="SECONDS", help="Its time.", rich_help_panel=_LIMITS)
    ] = DEFAULT_LIMITS.seconds,
    max_memory: Annotated[
        int, typer.Option(min=300, max=10**7, metavar="MB", help="Its process's memory.", rich_help_panel=_LIMITS)
    ] = DEFAULT_LIMITS.memory_mb,
    max_answer: Annotated[
        float, typer.Option(min=0.001, max=10**5, metavar="MB", help="Its answer's size.", rich_help_panel=_LIMITS)
    ] = DEFAULT_LIMITS.answer_mb,
    max_request: Annotated[
        float, typer.Option(min=0.001, max=1000, metavar="MB", help="Its request's size.", rich_help_panel=_LIMITS)
    ] = DEFAULT_LIMITS.request_mb,
    max_queries: Annotated[
        int, typer.Option(min=1, metavar="N", help="How many run at once.", rich_help_panel=_LIMITS)
    ] = DEFAULT_LIMITS.queries,
) -> None:
    """Show the store as web pages, with a SPARQL endpoint at /sparql. Both only read. Ctrl-C stops the server.

    Example: `kg serve --port 8080`
    """
    if missing := [name for name in _WEB_MODULES if find_spec(name) is None]:
        raise KgError(f"`kg serve` needs {', '.join(missing)}: install results-kg with its extra `web`.")
    from kg.web import server
    from kg.web.site import Site

    store, endpoint = chosen(context, store, endpoint)
    site = Site(store, Limits(timeout, max_memory, max_answer, max_request, max_queries), endpoint)
    try:
        site.graph.query("ASK {}")
    except StoreNotFoundError as error:
        say(str(error), "yellow")

    def announce(address: str, is_local: bool) -> None:
        if not is_local:
            say("Whoever reaches this address can read the whole store: there is no login.", "yellow")
        print(f"Serving {site.store.shown} at {address} (SPARQL: {address}sparql). Ctrl-C stops it.", flush=True)

    server.serve(site, host, port, announce)


def mcp(
    context: typer.Context,
    store: StoreOption = None,
    endpoint: EndpointOption = None,
    timeout: Annotated[
        float, typer.Option(min=0.1, max=86_400, metavar="SECONDS", help="How long one call may run.")
    ] = DEFAULT_LIMITS.seconds,
    max_memory: Annotated[
        int, typer.Option(min=300, max=10**7, metavar="MB", help="The memory that one call may take.")
    ] = DEFAULT_LIMITS.memory_mb,
) -> None:
    """Let an AI assistant ask the store: a read-only MCP server on standard input and output. The assistant starts it.

    Example: `kg mcp --store ~/papers/.kg`
    """
    try:
        from kg.mcp import server
    except ImportError as error:
        raise KgError(
            f"`kg mcp` needs the package mcp 2: install results-kg with its extra `mcp`. ({error})"
        ) from error
    from kg.web.site import Site

    store, endpoint = chosen(context, store, endpoint)
    site = Site(store, Limits(timeout, max_memory), endpoint)
    if sys.stdin.isatty():
        say(f"Waiting for an assistant to ask {site.store.shown} on standard input. Ctrl-C stops it.", "yellow")
    server.serve(site)
