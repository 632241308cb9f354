"""Read a document in a process of its own, to learn whether it is what ended the last ingest."""

import os
import pickle
import subprocess
import sys
from contextlib import suppress

from kg.errors import DocumentError, KgError
from kg.ingest.documents import pending_input
from kg.ingest.inputs import Input
from kg.ingest.time_limit import overdue, seconds_for
from kg.records import Hints

_SECONDS_TO_START = 10


def require_survival(source: Input, hints: Hints) -> None:
    seconds = seconds_for(len(source.read()))
    try:
        ran = subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            input=pickle.dumps((source, hints)),
            capture_output=True,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            timeout=seconds + _SECONDS_TO_START,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise overdue(seconds) from None
    if ran.returncode:
        raise DocumentError("it ends the process that reads it, as happens when a reader crashes or memory runs out")


if __name__ == "__main__":
    with suppress(KgError):
        pending_input(*pickle.load(sys.stdin.buffer)).extract()
