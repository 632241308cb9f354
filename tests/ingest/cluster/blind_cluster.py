"""Run a LocalCluster of N workers until standard input ends, and print its address.

Its scheduler has no kg, and its workers, of two threads each, die if they open anything in a folder `client-only`.
"""

import sys

from distributed import LocalCluster

BLIND = """
import os, sys
sys.addaudithook(lambda event, args: event == "open" and "/client-only" in str(args[0]) and os._exit(1))
"""

if __name__ == "__main__":
    sys.modules["kg"] = None
    with LocalCluster(
        n_workers=int(sys.argv[1]),
        threads_per_worker=2,
        processes=True,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        local_directory=sys.argv[2],
        preload=[BLIND],
    ) as cluster:
        print(cluster.scheduler_address, flush=True)
        sys.stdin.read()
