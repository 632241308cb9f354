"""The named queries in `queries/`, and how their parameters are bound.

`queries/internal/` holds the lookups that `kg` makes for itself. They run by name too, but people are not shown them.
A file is standard SPARQL that runs as it is. A parameter is a VALUES line, which holds UNDEF if it is optional.
A sub-select between the lines `#+ query: NAME` and `#+ end` is a named query too.
"""

import re
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from kg import resources
from kg.ask.listing import Row
from kg.errors import QueryError
from kg.store.protocols import Term

Argument = str | int | float | bool

_SLOT = re.compile(r"VALUES (?:\?(\w+)|\(([?\w ]+)\)) \{ (?:UNDEF|[(<][^}]*urn:required[^}]*) \}")
_SUMMARY = re.compile(r"^#\+ summary: (.+)$", re.MULTILINE)
_PARAMETER = re.compile(r"^#\+ +- (\w+): (.+)$", re.MULTILINE)
_PREFIX = re.compile(r"^PREFIX .+\n", re.MULTILINE)
_INNER = re.compile(r"^ +#\+ query: (\w+)\n((?: +#\+ .+\n)+)((?s:.+?)) +#\+ end$", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class NamedQuery(Row):
    name: str
    summary: str
    parameters: Mapping[str, str]
    is_internal: bool = False


@cache
def _texts() -> dict[str, tuple[str, Path]]:
    texts = {}
    for path in resources.QUERIES.rglob("*.rq"):
        text = path.read_text(encoding="utf-8")
        texts[path.stem] = text, path
        for name, header, body in _INNER.findall(text):
            texts[name] = (
                "\n".join([textwrap.dedent(header), "".join(_PREFIX.findall(text)) + textwrap.dedent(body)]),
                path,
            )
    return dict(sorted(texts.items()))


def query_text(name: str) -> str:
    return _texts()[name][0]


@cache
def named_queries() -> dict[str, NamedQuery]:
    return {
        name: NamedQuery(
            name, " ".join(_SUMMARY.findall(text)), dict(_PARAMETER.findall(text)), path.parent != resources.QUERIES
        )
        for name, (text, path) in _texts().items()
    }


def questions() -> list[NamedQuery]:
    """The named queries that people are shown."""
    return [query for query in named_queries().values() if not query.is_internal]


def bind(name: str, arguments: Mapping[str, Sequence[Term]]) -> str:
    """The query with its parameters filled in. Those that share a VALUES line are read in step, as rows."""
    parameters = named_queries()[name].parameters
    if unknown := sorted(arguments.keys() - parameters.keys()):
        takes = f"It takes: {', '.join(parameters)}." if parameters else "It takes none."
        raise QueryError(f"The query '{name}' has no parameter '{unknown[0]}'. {takes}")

    def fill(slot: re.Match[str]) -> str:
        variables = re.findall(r"\w+", slot[1] or slot[2])
        if missing := [variable for variable in variables if variable not in arguments]:
            if "UNDEF" in slot[0]:
                return ""
            raise QueryError(f"The query '{name}' needs the parameter '{missing[0]}': {parameters[missing[0]]}.")
        rows = zip(*(arguments[variable] for variable in variables), strict=True)
        block = " ".join(f"({' '.join(map(str, row))})" for row in rows)
        return f"VALUES ({' '.join('?' + variable for variable in variables)}) {{ {block} }}"

    return _SLOT.sub(fill, query_text(name))
