"""The papers that one ingest fetches from arXiv: each once, and a few at a time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from kg.errors import DocumentError
from kg.fetch import arxiv
from kg.fetch.urls import BusyError
from kg.ingest.inputs import Input
from kg.ingest.journal import Journal

PAPERS_PER_ROUND = 20
_BYTES_PER_ROUND = 64 << 20
_MOST_FAILURES_IN_A_ROW = 10


class Downloads:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._failures = 0
        self._given_up: str | None = None

    def _fetched(self, source: Input, paper: str) -> Input:
        """A failure that may pass takes the id away, so that the journal does not count the paper as done."""
        if (content := self._journal.download(source.location)) is not None:
            return replace(source, content=content)
        if self._given_up:
            return replace(source, arxiv_id=None, unreadable=f"not asked for, since {self._given_up}: try later")
        try:
            content = arxiv.fetch(paper).content
        except arxiv.NoPaperError as error:
            self._failures = 0
            return replace(source, unreadable=str(error))
        except DocumentError as error:
            self._failures += 1
            if isinstance(error, BusyError):
                self._given_up = "arXiv has asked for a long wait"
            elif self._failures >= _MOST_FAILURES_IN_A_ROW:
                self._given_up = f"{self._failures} papers in a row could not be fetched"
            return replace(source, arxiv_id=None, unreadable=str(error))
        self._failures = 0
        self._journal.keep_download(source.location, content)
        return replace(source, content=content)

    def rounds(self, inputs: Sequence[Input], tell: Callable[[str, int], None]) -> Iterator[list[Input]]:
        """The inputs in order, ready to be read. A round is stored before the next is fetched, with no lock held."""
        ready: list[Input] = []
        papers = size = 0
        for source in inputs:
            if source.arxiv_id:
                if papers >= PAPERS_PER_ROUND or size >= _BYTES_PER_ROUND:
                    yield ready
                    ready, papers, size = [], 0, 0
                tell(f"Fetching {source.shown}", len(ready))
                source = self._fetched(source, source.arxiv_id)
                papers, size = papers + 1, size + len(source.content or b"")
            ready.append(source)
        yield ready
