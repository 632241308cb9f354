"""The `query` command."""

import signal
import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kg.ask.listing import Listing
from kg.ask.named_queries import NamedQuery, questions
from kg.ask.sparql import KNOWN_PREFIXES
from kg.cli.app import FormatOption, LimitOption, pairs
from kg.cli.output import Answer, Format, Section, write
from kg.graph import Graph

if TYPE_CHECKING:
    import rdflib


def _named(rows: Sequence[NamedQuery]) -> Iterator[Section]:
    yield Section([{"name": row.name, "answers": row.summary, "parameters": ", ".join(row.parameters)} for row in rows])


def _cell(value: object) -> str:
    text = "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
    prefix = next((prefix for prefix, namespace in KNOWN_PREFIXES.items() if text.startswith(namespace)), None)
    return f"{prefix}:{text.removeprefix(KNOWN_PREFIXES[prefix])}" if prefix else text


def _solutions(rows: Sequence[dict[str, Any]]) -> Iterator[Section]:
    yield Section([{name: _cell(value) for name, value in row.items()} for row in rows])


def _print_graph(graph: "rdflib.Graph", output_format: Format, limit: int | None) -> None:
    if output_format is Format.TABLE and limit is None:
        write(graph.serialize(format="turtle").rstrip() + "\n")
        return
    triples = sorted(tuple(map(str, triple)) for triple in graph)
    rows = Listing(dict(zip(("subject", "predicate", "object"), triple, strict=True)) for triple in triples)
    Answer(rows, _solutions).print(output_format, limit)


def query(
    graph: Graph,
    query: Annotated[
        str | None,
        typer.Argument(metavar="[NAME|FILE|SPARQL]", help="What to run; - reads standard input."),
    ] = None,
    parameters: Annotated[
        list[str] | None, typer.Option("--param", "-p", metavar="NAME=VALUE", help="Bind a parameter.")
    ] = None,
    format: FormatOption = Format.TABLE,
    limit: LimitOption = None,
) -> None:
    """Run a named query or any SPARQL that only reads. With no argument, list the named queries.

    The prefixes kg:, rdf:, rdfs:, prov:, skos: and xsd: are known. CONSTRUCT and DESCRIBE print Turtle.

    Example: `kg query "SELECT (COUNT(*) AS ?n) { ?r a kg:Result }"`
    """
    if query is None:
        named = graph.queries() if format in (Format.JSON, Format.CSV) else Listing(questions())
        Answer(named, _named).print(format, limit)
        return
    if sys.stderr.isatty():
        # Python never gets to see Ctrl-C while the engine works on a query.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    answer = graph.query(sys.stdin.read() if query == "-" else query, **pairs(parameters, "--param"))
    if isinstance(answer, bool):
        Answer(Listing([{"ask": answer}]), lambda _: [Section(lines=[_cell(answer)])]).print(format)
    elif isinstance(answer, Listing):
        Answer(answer or Listing([], ["No rows."]), _solutions).print(format, limit)
    else:
        _print_graph(answer, format, limit)
