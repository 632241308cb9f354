"""An extractor plug-in. On a worker, a document "TRAP VERB FILE" notes the process in FILE, then does as it says."""

import os
import signal
import sys
import time
from pathlib import Path

from kg.errors import DocumentError
from kg.extract import Extractor, extract
from kg.read.document import Document


class OwnError(DocumentError):
    """It does not survive pickling."""

    def __init__(self, *, line):
        super().__init__("a trap's own error", f"line {line}")


def _is_worker():
    return "distributed" in sys.modules and bool(sys.modules["distributed"].Worker._instances)


def _spring(document):
    _, verb, name = document.text.split()
    if verb == "refuse":
        raise OwnError(line=3)
    if _is_worker():
        is_first = not Path(name).exists()
        with Path(name).open("a") as log:
            print(os.getpid(), file=log)
        if verb == "kill" or (verb == "kill-once" and is_first):
            os.kill(os.getpid(), signal.SIGKILL)
        if verb == "stall":
            time.sleep(3600)
    return extract(Document("trap.csv", b"method,benchmark,metric,value\nTrap,Board,accuracy,12.5\n"))[1]


EXTRACTOR = Extractor("trap", lambda document: document.content.startswith(b"TRAP "), _spring)
