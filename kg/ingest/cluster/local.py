"""The cluster behind `--jobs`, inside the relay."""

import tempfile
from typing import Any

import dask
import distributed

_LOOPBACK = "127.0.0.1"


async def start(jobs: int) -> Any:
    dask.config.set(
        {
            "temporary-directory": tempfile.gettempdir(),
            "distributed.scheduler.allowed-failures": 1,
            "distributed.scheduler.http.routes": [],
            # A reader may hold the GIL for minutes, and a laptop may sleep.
            "distributed.scheduler.worker-ttl": None,
            "distributed.scheduler.idle-timeout": None,
            "distributed.worker.http.routes": [],
            "distributed.worker.multiprocessing-method": "spawn",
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
