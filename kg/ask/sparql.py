"""A user's own SPARQL, or a named query with parameters."""

import difflib
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

from pyoxigraph import Literal, NamedNode, QuerySolutions, Store, Variable

from kg.ask import lookup
from kg.ask.engine import Engine, Solution, solutions
from kg.ask.named_queries import Argument, named_queries, questions
from kg.errors import QueryError, UnknownNameError
from kg.rdf.terms import ONTOLOGY, OWL, PREFIXES
from kg.read.text import decode
from kg.store.protocols import Answer, GraphState, Term

KNOWN_PREFIXES = {
    **PREFIXES,
    "dcterms": "http://purl.org/dc/terms/",
    "fabio": "http://purl.org/spar/fabio/",
    "mls": "http://www.w3.org/ns/mls#",
    "owl": OWL,
    "schema": "https://schema.org/",
}
_PROLOGUE = r"(?:\s|#[^\n]*+|PREFIX\s*+[^\s:]*+:\s*+<[^>]*+>|BASE\s*+<[^>]*+>)*+"
_UPDATE = re.compile(_PROLOGUE + r"(INSERT|DELETE|LOAD|CLEAR|DROP|CREATE|ADD|MOVE|COPY|WITH)\b", re.IGNORECASE)
# Each letter may be written as an escape.
_S, _E, _R, _V, _I, _C = (rf"(?:{letter}|\\u0*(?:{ord(letter):x}|{ord(letter.upper()):x}))" for letter in "servic")
_SERVICE = re.compile(f"({_S}{_E}{_R})({_V})({_I}{_C}{_E})", re.IGNORECASE)
# Strings, comments and other IRIs are matched too, so that a FROM within them is passed over.
_FROM = re.compile(
    r"""(?<![\w?$:])FROM\s*+(?:NAMED\s*+)?<([a-z][\w+.-]*+:[^<>\s\\]*+)>|<[^<>\s"]*+>|#[^\r\n]*+|\\."""
    + "".join(rf"|{quote}(?:\\.|(?!{quote}).)*+(?:{quote})?" for quote in ('"""', "'''", '"', "'")),
    re.IGNORECASE | re.DOTALL,
)
_ENGINE_ERROR = re.compile(r"error at (\d+):(\d+): (.*)", re.DOTALL)
_NAMED_KINDS = ("method", "benchmark", "metric", "paper")
_NAMED_KINDS_OF_NODE = ("method", "benchmark", "paper")


class QuerySyntaxError(QueryError):
    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


def _misspell_service(text: str) -> tuple[str, str]:
    """The text with one letter of each "service" changed, and that new word. Names that differed still differ."""
    lowered = text.lower()
    letter = next((each for each in "qxzjkwy" if f"ser{each}ice" not in lowered), None)
    if letter is None:
        raise QueryError("The query is refused: it cannot be shown to be free of SERVICE.")
    changed = _SERVICE.sub(lambda word: word[1] + (letter.upper() if word[2] == "V" else letter) + word[3], text)
    return changed, f"ser{letter}ice"


def _parse_error(text: str) -> SyntaxError | None:
    try:
        Store().query(text, prefixes=KNOWN_PREFIXES)
    except SyntaxError as error:
        return error
    return None


def _refuse_service(text: str) -> None:
    """The engine has no switch for SERVICE, and another parser may see a comment or a string where it sees the keyword.

    So the engine itself is asked, on an empty store: a query parses with the word misspelt only if it is no keyword.
    """
    if not _SERVICE.search(text):
        return
    misspelt, word = _misspell_service(text)
    if error := _parse_error(misspelt):
        if _parse_error(re.sub(rf"(?i)(?<![\w?$:]){word}(\s*silent)?\b", "GRAPH", misspelt)):
            raise _syntax_error(text, error)
        raise QueryError("SERVICE is refused: a query reads this store only, and nothing leaves the machine.")


def _own_graphs(graph: Store, iris: Iterable[str]) -> list[NamedNode]:
    """The engine fetches no graph. It takes one that it lacks as empty, which would pass for an answer."""
    nodes = [NamedNode(iri) for iri in iris]
    if foreign := [node for node in nodes if not graph.contains_named_graph(node)]:
        raise QueryError(f"The graph {foreign[0]} is refused: it is not in this store, and nothing is fetched.")
    return nodes


def _syntax_error(text: str, error: SyntaxError) -> QueryError:
    found = _ENGINE_ERROR.search(str(error))
    if not found:
        return QuerySyntaxError(f"SPARQL syntax error: {error}")
    line, lines = int(found[1]), text.split("\n")
    unknown = [
        name
        for name in re.findall(r"(?<![\w<\"'/?-])([A-Za-z][\w-]*):(?!/)", lines[line - 1])
        if name not in KNOWN_PREFIXES
    ]
    declared = set(re.findall(r"PREFIX\s+([\w-]+):", text, re.IGNORECASE))
    undeclared = [name for name in unknown if name not in declared]
    place = f"SPARQL syntax error at line {line}, column {found[2]}"
    if undeclared and "refix" in found[3]:
        return QuerySyntaxError(f"{place}: the prefix '{undeclared[0]}:' is not declared", line)
    # The parser stops at the first thing that cannot follow, which may stand a line after the mistake.
    earlier = [(number, each.strip()) for number, each in enumerate(lines[: line - 1], start=1) if each.strip()]
    starts_line = len(lines[line - 1][: int(found[2]) - 1].split()) <= 1
    after = f" (after line {earlier[-1][0]}: {earlier[-1][1]})" if earlier and starts_line else ""
    return QuerySyntaxError(f"{place}: {lines[line - 1].strip() or 'the query ends too early'}{after}", line)


def _terms(engine: Engine, name: str, value: Argument) -> list[Term]:
    """A parameter that is named for a class takes a name in any spelling. Any takes an IRI."""
    if not isinstance(value, str):
        return [
            Literal(f"{Decimal(repr(value)):f}", datatype=NamedNode(PREFIXES["xsd"] + "decimal"))
            if isinstance(value, float)
            else Literal(value)
        ]
    if name in _NAMED_KINDS:
        return [NamedNode(match.iri) for match in lookup.find(engine, name, value)]
    if name == "node":
        return [NamedNode(match.iri) for match in lookup.required(engine, value, *_NAMED_KINDS_OF_NODE)]
    if name in ("a", "b", "result"):
        if not (iri := lookup.result_id(engine, value)):
            raise UnknownNameError("result", value)
        return [NamedNode(iri)]
    try:
        iri = ONTOLOGY + value[3:] if value.startswith("kg:") else value
        return [NamedNode(iri) if re.match(r"https?://", iri) else Literal(value)]
    except ValueError as error:
        raise QueryError(f"The parameter '{name}' is no IRI: {error}") from error


def _own_text(query: str | os.PathLike[str], opens_files: bool) -> str:
    """The query itself, or the content of the file that it names."""
    if isinstance(query, str) and not (opens_files and os.path.isfile(query)):  # noqa: PTH113 (Path raises if long)
        if re.fullmatch(r"[\w./~-]*", query.strip()):
            near = difflib.get_close_matches(query, [each.name for each in questions()], cutoff=0.5)
            raise UnknownNameError("named query" + " or file" * opens_files, query, near)
        return query.encode(errors="replace").decode()
    try:
        decoded = decode(Path(query).read_bytes())
    except OSError as error:
        raise QueryError(f"{query} cannot be read: {error}") from error
    if decoded is None or decoded.assumed:
        raise QueryError(f"{query} cannot be read: it is not Unicode text. Save it as UTF-8.")
    return decoded.text


def run(
    engine: Engine, query: str | os.PathLike[str], arguments: Mapping[str, Argument], *, opens_files: bool = True
) -> Answer:
    terms = {name: _terms(engine, name, value) for name, value in arguments.items()}
    if isinstance(query, str) and query in named_queries():
        return engine.answer(query, terms)
    text = _own_text(query, opens_files)
    if several := [name for name, values in terms.items() if len(values) > 1]:
        raise QueryError(f"The parameter '{several[0]}' matches several things. Give one of them by its IRI.")
    return run_text(engine.graph, text, {name: values[0] for name, values in terms.items()})


def run_text(
    graph: GraphState,
    text: str,
    bound: Mapping[str, Term] | None = None,
    *,
    default: Sequence[str] = (),
    named: Sequence[str] = (),
) -> Answer:
    """SPARQL that only reads, and only this store. Graphs that are given replace the query's FROM and FROM NAMED."""
    if update := _UPDATE.match(text):
        raise QueryError(f"Updates are refused ({update[1].upper()}): `kg ingest` and `kg remove` change the graph.")
    try:
        _refuse_service(text)
        options: dict[str, Any] = {"substitutions": {Variable(name): term for name, term in (bound or {}).items()}}
        if not (default or named) and (answer := graph.users_query(text, KNOWN_PREFIXES, bound or {})) is not None:
            return answer
        whole = graph.whole()
        if default or named:
            options |= {"default_graph": _own_graphs(whole, default), "named_graphs": _own_graphs(whole, named)}
        else:
            _own_graphs(whole, filter(None, _FROM.findall(text)))
        return whole.query(text, prefixes=KNOWN_PREFIXES, **options)
    except SyntaxError as error:
        raise _syntax_error(text, error) from error
    except (RuntimeError, ValueError) as error:
        raise QueryError(f"The query cannot be run: {error}") from error


def rows(answer: QuerySolutions) -> Iterator[Solution]:
    """With decimals as floats, as in every other answer."""
    try:
        for row in solutions(answer):
            yield {name: float(value) if isinstance(value, Decimal) else value for name, value in row.items()}
    except RuntimeError as error:
        raise QueryError(f"The query cannot be run: {error}") from error
