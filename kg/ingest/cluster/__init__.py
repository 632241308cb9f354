"""Who runs the extractors: this process, or Dask workers. Files, ids, the LLM and the store stay with the caller.

caller: batching, dask_process  ->  child process: dask_client  ->  Dask workers: worker

Only the child process and the workers import Dask.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from importlib.util import find_spec

from kg.environment import seconds_in
from kg.errors import InvalidArgumentError, KgError
from kg.ingest.documents import ExtractedDocument, PendingDocument

_TIMEOUT_SECONDS = 5

Runner = Callable[[Iterable[PendingDocument], int], Iterator[Callable[[], ExtractedDocument]]]
"""Takes documents, and how many the whole change has. For each in order, it gives a call that returns or raises."""


class ClusterError(KgError):
    """The workers cannot be reached or used."""


@dataclass(frozen=True, slots=True)
class LocalWorkers:
    jobs: int
    timeout: float = _TIMEOUT_SECONDS


@dataclass(frozen=True, slots=True)
class RemoteWorkers:
    address: str
    timeout: float


Cluster = LocalWorkers | RemoteWorkers


def checked_cluster(jobs: int | None, scheduler: str | None) -> Cluster | None:
    """None where this process is to read the documents itself."""
    if jobs is not None and scheduler is not None:
        raise InvalidArgumentError("Give --jobs or --scheduler, not both: a cluster has its own number of workers.")
    if jobs is not None and (type(jobs) is not int or jobs < 1):
        raise InvalidArgumentError(f"--jobs must be a whole number from 1 up, not {jobs!r}.")
    if scheduler is not None and not (isinstance(scheduler, str) and scheduler.strip()):
        raise InvalidArgumentError(f"--scheduler must be an address such as tcp://HOST:8786, not {scheduler!r}.")
    cluster: Cluster | None = LocalWorkers(jobs) if jobs and jobs > 1 else None
    if scheduler:
        cluster = RemoteWorkers(scheduler.strip(), seconds_in("KG_CLUSTER_TIMEOUT", _TIMEOUT_SECONDS))
    if cluster and not all(map(find_spec, ("dask", "distributed"))):
        raise ClusterError("--jobs and --scheduler need Dask: install results-kg with its extra `cluster`.")
    return cluster


def in_process(documents: Iterable[PendingDocument], total: int) -> Iterator[Callable[[], ExtractedDocument]]:
    return (each.extract for each in documents)


@contextmanager
def runner_for(cluster: Cluster | None) -> Iterator[Runner]:
    if cluster is None:
        yield in_process
        return
    from kg.ingest.cluster.batching import ClusterRunner  # A question needs no child processes.

    with ExitStack() as stack:
        yield ClusterRunner(cluster, stack)
