"""Which workers the user asks for."""

import math
import os
from dataclasses import dataclass
from importlib.util import find_spec

from kg.errors import InvalidArgumentError, KgError

_TIMEOUT_SECONDS = 5


class ClusterError(KgError):
    """The workers cannot be reached or used."""


@dataclass(frozen=True, slots=True)
class Local:
    jobs: int
    timeout: float = _TIMEOUT_SECONDS


@dataclass(frozen=True, slots=True)
class Remote:
    address: str
    timeout: float


Cluster = Local | Remote


def _timeout() -> float:
    given = os.environ.get("KG_CLUSTER_TIMEOUT") or _TIMEOUT_SECONDS
    try:
        seconds = float(given)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds < math.inf:
        raise InvalidArgumentError(f"KG_CLUSTER_TIMEOUT must be a number of seconds above 0, not '{given}'.")
    return seconds


def checked_cluster(jobs: int | None, scheduler: str | None) -> Cluster | None:
    """None where this process is to read the documents itself."""
    if jobs is not None and scheduler is not None:
        raise InvalidArgumentError("Give --jobs or --scheduler, not both: a cluster has its own number of workers.")
    if jobs is not None and (not isinstance(jobs, int) or jobs < 1):
        raise InvalidArgumentError(f"--jobs must be a whole number from 1 up, not {jobs!r}.")
    if scheduler is not None and not (isinstance(scheduler, str) and scheduler.strip()):
        raise InvalidArgumentError(f"--scheduler must be an address such as tcp://HOST:8786, not {scheduler!r}.")
    cluster = Remote(scheduler.strip(), _timeout()) if scheduler else Local(jobs) if jobs and jobs > 1 else None
    if cluster and not all(map(find_spec, ("dask", "distributed"))):
        raise ClusterError("--jobs and --scheduler need Dask: install results-kg with its extra `cluster`.")
    return cluster
