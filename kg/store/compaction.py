"""Each write leaves small table files, which slow questions down until the engine has merged them.

It does so in the background, an index at a time: small files with each other, and into the index once they are a
twentieth of it. But closing the graph throws away the merge that is under way, and no call waits for one.
"""

import os
import time
from contextlib import suppress
from pathlib import Path

_POLL_SECONDS = 0.005
_SECONDS_BETWEEN_MERGES = 0.02
_SECONDS_OF_MERGES = 0.25
"""After this, a write waits only for the merge that is under way, and leaves the other indexes to the next."""
_SECONDS_STUCK = 10


def _last_changes(generation: Path) -> tuple[int, int]:
    """When a table file was last written, and when the manifest, in which the engine records a finished merge."""
    table = manifest = 0
    for file in os.scandir(generation):
        with suppress(FileNotFoundError):
            status = file.stat()
            # A table with a second name is an earlier generation's, and its time may be another clock's.
            if file.name.endswith(".sst") and status.st_nlink == 1:
                table = max(table, status.st_mtime_ns)
            elif file.name.startswith("MANIFEST"):
                manifest = max(manifest, status.st_mtime_ns)
    return table, manifest


def wait_for_merges(generation: Path) -> None:
    """Leaving too early costs only speed: the graph is whole with or without a merge."""
    start = changed = time.monotonic()
    table, manifest = _last_changes(generation)
    while time.monotonic() - changed < (_SECONDS_STUCK if table > manifest else _SECONDS_BETWEEN_MERGES):
        time.sleep(_POLL_SECONDS)
        before, (table, manifest) = (table, manifest), _last_changes(generation)
        if (table, manifest) != before:
            changed = time.monotonic()
        if manifest != before[1] and changed - start > _SECONDS_OF_MERGES:
            return
