"""Who runs the extractors: this process, or a cluster."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager

from kg.ingest.cluster.request import Cluster
from kg.ingest.extracted import Extracted, Unread

Reader = Callable[[Iterable[Unread], int], Iterator[Callable[[], Extracted]]]
"""Takes documents, and how many the whole change has. For each in order, it gives a call that returns or raises."""


def in_process(documents: Iterable[Unread], total: int) -> Iterator[Callable[[], Extracted]]:
    return (each.extract for each in documents)


@contextmanager
def reader_on(cluster: Cluster | None) -> Iterator[Reader]:
    if cluster is None:
        yield in_process
        return
    from kg.ingest.cluster.window import Workers  # A question needs no child processes.

    with ExitStack() as stack:
        yield Workers(cluster, stack)
