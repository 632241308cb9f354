"""From the URL that a user pastes to the URLs at which a server may take queries and updates."""

from dataclasses import dataclass
from urllib.parse import urlsplit, urlunsplit

from kg.errors import InvalidArgumentError

# The last part of the path on Oxigraph, Fuseki and Virtuoso.
_SERVICES = ("query", "sparql", "update", "store", "data", "sparql-auth", "sparql-graph-crud", "sparql-graph-crud-auth")


@dataclass(frozen=True, slots=True)
class Address:
    shown: str
    """Without the query string, which may hold a key."""
    queries: tuple[str, ...]
    updates: tuple[str, ...]
    """Both in the order in which they are tried."""


def address(url: str) -> Address:
    try:
        parts = urlsplit(url.strip())
        is_sound = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_sound = False
    if not is_sound or not url.isascii() or len(url.split()) > 1:
        raise InvalidArgumentError("A server is named by an http or https URL, such as http://localhost:7878/query.")
    if "@" in parts.netloc + parts.path:
        raise InvalidArgumentError("Leave the login out of the URL: set KG_ENDPOINT_USER and KG_ENDPOINT_PASSWORD.")
    path = parts.path.rstrip("/")
    root, _, last = path.rpartition("/")
    if last not in _SERVICES:
        root = path

    def urls(*paths: str) -> tuple[str, ...]:
        return tuple(urlunsplit(parts._replace(path=each, fragment="")) for each in dict.fromkeys(paths) if each)

    own = path if last in ("query", "sparql", "sparql-auth") or last not in _SERVICES else ""
    return Address(
        urlunsplit(parts._replace(query="", fragment="")),
        urls(own, f"{root}/query", f"{root}/sparql"),
        urls(
            path * (last in ("update", "sparql-auth")), f"{root}/update", f"{root}/sparql-auth", own, f"{root}/sparql"
        ),
    )
