"""The child process that parses and runs users' queries, one after another. The engine can only be stopped with it."""

import io
import os
import re
import resource
import signal
import sys
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from typing import TYPE_CHECKING

from pyoxigraph import QueryBoolean, QueryResultsFormat, QuerySolutions, QueryTriples, RdfFormat, Store

from kg.ask import sparql
from kg.errors import KgError, StoreError, StoreNotFoundError
from kg.graph import open_store
from kg.rdf.terms import INSTANCES
from kg.store.generations import LocalGraph
from kg.store.protocols import GraphState, StoreReader
from kg.web.limits import MEGABYTE, Limits
from kg.web.negotiation import preferred
from kg.web.sparql.messages import JSON_RESULTS, Answer, NotAnsweredError, Question, Task

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

OUT_OF_MEMORY = 3

# After this, an idle process lets go of its generation, so that a writer can delete it.
_IDLE_SECONDS = 1
_RESULT_FORMATS = {
    JSON_RESULTS: QueryResultsFormat.JSON,
    "application/sparql-results+xml": QueryResultsFormat.XML,
    "text/csv": QueryResultsFormat.CSV,
    "text/tab-separated-values": QueryResultsFormat.TSV,
    "application/json": QueryResultsFormat.JSON,
    "application/xml": QueryResultsFormat.XML,
}
_GRAPH_FORMATS = {
    "text/turtle": RdfFormat.TURTLE,
    "application/n-triples": RdfFormat.N_TRIPLES,
    "application/rdf+xml": RdfFormat.RDF_XML,
    "application/ld+json": RdfFormat.JSON_LD,
    "text/n3": RdfFormat.TURTLE,
    "application/json": RdfFormat.JSON_LD,
    "application/xml": RdfFormat.RDF_XML,
}


class _BoundedBuffer(io.BytesIO):
    def __init__(self, megabytes: float) -> None:
        super().__init__()
        self._megabytes = megabytes

    def write(self, data: "ReadableBuffer", /) -> int:
        written = super().write(data)
        if self.tell() > self._megabytes * MEGABYTE:
            raise NotAnsweredError(
                f"The answer is larger than the limit of {self._megabytes:g} MB (--max-answer), so none of it is sent. "
                "Ask for a part with LIMIT and OFFSET.",
                500,
            )
        return written


def _media_type(accept: str | None, offered: list[str]) -> str:
    if chosen := preferred(accept, offered):
        return chosen
    raise NotAnsweredError(f"The Accept header names no format of this answer: {', '.join(offered)}.", 406)


def _run(graph: GraphState, question: Question) -> QuerySolutions | QueryBoolean | QueryTriples:
    """The protocol asks for a base IRI. It is added only where needed, so that errors quote the user's own text."""
    run = partial(sparql.run_text, graph, default=question.default_graphs, named=question.named_graphs)
    try:
        return run(question.text)
    except sparql.QuerySyntaxError:
        # With a base, `FROM <data.ttl>` would pass for an empty graph.
        if not re.search(r"(?i)FROM\s*+(?:NAMED\s*+)?[<#]", question.text):
            with suppress(sparql.QuerySyntaxError):
                return run(f"BASE <{INSTANCES}> {question.text}")
        raise


def _evaluate(graph: GraphState, question: Question, limits: Limits) -> Answer:
    found = _run(graph, question)
    body = _BoundedBuffer(limits.answer_mb)
    if isinstance(found, QueryTriples):
        media_type = _media_type(question.accept, list(_GRAPH_FORMATS))
        found.serialize(body, _GRAPH_FORMATS[media_type])
        return Answer("graph", media_type, body.getvalue())
    media_type = _media_type(question.accept, list(_RESULT_FORMATS))
    found.serialize(body, _RESULT_FORMATS[media_type])
    return Answer("ask" if isinstance(found, QueryBoolean) else "select", media_type, body.getvalue())


def _newest(store: StoreReader) -> GraphState:
    try:
        return store.current()[0]
    except StoreNotFoundError:
        return LocalGraph(Store())


def _reply(store: StoreReader, question: Question | Task, limits: Limits) -> Answer | str | NotAnsweredError:
    try:
        if not isinstance(question, Question):
            return store.consistently(lambda: question(store))
        return store.consistently(lambda: _evaluate(_newest(store), question, limits))
    except NotAnsweredError as error:
        return error
    except sparql.QuerySyntaxError as error:
        return NotAnsweredError(str(error), line=error.line)
    except KgError as error:
        return NotAnsweredError(str(error), 500 if isinstance(error, StoreError) else 400)
    except (OSError, RuntimeError, ValueError) as error:
        return NotAnsweredError(f"The query cannot be run: {error}", 500)


def _limit_memory(megabytes: int) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # The system's own limit is lower, or it has none to set.
        resource.setrlimit(resource.RLIMIT_DATA, (megabytes * MEGABYTE, megabytes * MEGABYTE))


def _answer_until_closed(server: Connection) -> None:
    (folder, endpoint), limits = server.recv()
    _limit_memory(limits.memory_mb)
    # The kernel ends the process at the alarm, even if the server is no longer there to do so.
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    # It stays open from one query to the next, since opening takes longer than most queries.
    store = open_store(folder, endpoint)
    while True:
        if not server.poll(_IDLE_SECONDS):
            store.close()
        question = server.recv()
        signal.setitimer(signal.ITIMER_REAL, limits.seconds)
        reply = _reply(store, question, limits)
        signal.setitimer(signal.ITIMER_REAL, 0)
        server.send(reply)
        del reply


def main() -> None:
    try:
        _answer_until_closed(Connection(int(sys.argv[1])))
    except MemoryError:
        os._exit(OUT_OF_MEMORY)
    except (EOFError, ConnectionError):
        return


if __name__ == "__main__":
    main()
