"""The cluster behind `--jobs`, inside the relay."""

import multiprocessing
import os
import tempfile
from multiprocessing import forkserver
from typing import Any

_PRELOADED = ["distributed", "kg.extract", "kg.ingest.cluster.worker"]
# The fork server's socket lies under the scratch folder, and a socket's path has about 100 bytes.
_LONGEST_SCRATCH_PATH = 68
_LOOPBACK = "127.0.0.1"


def _can_fork() -> bool:
    return len(os.fsencode(tempfile.gettempdir())) <= _LONGEST_SCRATCH_PATH


def prepare() -> None:
    """Load the libraries once for all workers, and for those that take the place of dead ones."""
    if _can_fork():
        multiprocessing.set_forkserver_preload(_PRELOADED)
        forkserver.ensure_running()


async def start(jobs: int) -> Any:
    import dask
    import distributed

    dask.config.set(
        {
            "temporary-directory": tempfile.gettempdir(),
            "distributed.scheduler.allowed-failures": 1,
            "distributed.scheduler.http.routes": [],
            # A reader may hold the GIL for minutes, and a laptop may sleep.
            "distributed.scheduler.worker-ttl": None,
            "distributed.scheduler.idle-timeout": None,
            "distributed.worker.http.routes": [],
            "distributed.worker.multiprocessing-method": "forkserver" if _can_fork() else "spawn",
            "distributed.worker.profile.enabled": False,
        }
    )
    cluster: Any = distributed.LocalCluster
    return await cluster(
        n_workers=jobs,
        threads_per_worker=1,
        processes=True,
        # What one process can read, a worker must not be stopped for.
        memory_limit=0,
        host=_LOOPBACK,
        dashboard_address=f"{_LOOPBACK}:0",
        scheduler_kwargs={"dashboard": False},
        asynchronous=True,
    )
