"""What a page is asked, and what it gives back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from starlette.datastructures import QueryParams

from kg.errors import InvalidArgumentError
from kg.graph import Graph
from kg.web.browse.questions import Browsing
from kg.web.pages.addresses import with_query
from kg.web.site import Site

PAGE_SIZE = 50
_PATIENCE_SECONDS = 3


@dataclass(frozen=True)
class Page:
    template: str
    title: str
    data: Mapping[str, object]
    """The template's variables, and the page's JSON."""
    shown: Mapping[str, object] = field(default_factory=dict)
    """Further variables, for the template alone."""
    status: int = 200


@dataclass(frozen=True)
class File:
    """An answer that is not made from the page's template."""

    content: str | bytes
    media_type: str


@dataclass(frozen=True)
class Visit:
    site: Site
    browse: Browsing
    path: str
    """Without the suffix of a format."""
    parameters: QueryParams
    format: str
    is_cross_site: bool = False

    @property
    def graph(self) -> Graph:
        return self.site.graph

    @property
    def patience(self) -> float | None:
        """A person is told that an answer is on its way. A program waits for it."""
        return _PATIENCE_SECONDS if self.format == "html" else None

    @property
    def page(self) -> int:
        return self.number("page") or 1

    def text(self, name: str) -> str | None:
        return self.parameters.get(name, "").strip() or None

    def number(self, name: str) -> int | None:
        given = self.text(name)
        if given and not (given.isdecimal() and len(given) < 10):
            raise InvalidArgumentError(f"`{name}` must be a whole number, not '{given}'.")
        return int(given) if given else None

    def link(self, suffix: str | None = None, /, **changes: object) -> str:
        """This page in another format, or with other parameters. None drops one."""
        kept = [(name, value) for name, value in self.parameters.multi_items() if name not in changes]
        path = f"{'/index' if self.path == '/' else self.path}.{suffix}" if suffix else self.path
        return with_query(path, [*kept, *changes.items()])


View = Callable[[Visit], Page | File]
