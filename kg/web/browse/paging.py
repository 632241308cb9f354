"""One page of a long list."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from kg.ask.listing import Row

T = TypeVar("T")
U = TypeVar("U")


@dataclass(frozen=True)
class ListPage(Row, Generic[T]):
    rows: tuple[T, ...]
    page: int
    pages: int
    first: int
    """The place of the first row in the whole list, from 1."""
    total: int

    def with_rows(self, rows: Iterable[U]) -> "ListPage[U]":
        return ListPage(tuple(rows), self.page, self.pages, self.first, self.total)


def paged(rows: Sequence[T], page: int, size: int) -> ListPage[T]:
    """A page past the end gives the last, since a list may shrink after a link to it is made."""
    pages = max(1, -(-len(rows) // size))
    page = min(max(page, 1), pages)
    start = (page - 1) * size
    return ListPage(tuple(rows[start : start + size]), page, pages, start + 1, len(rows))
