"""`make test-kills`: SIGKILL at 200 random moments while a write holds the store, inside the engine's own work too."""

import random
import signal
import subprocess
import sys
import time
from collections import Counter

import pytest

from kg.store.folder import Folder
from tests.store.writes import check_next_write, copy_of, prepare, state

KILLS_PER_KIND = 50
ROWS = 1200
"""In each document: enough for an ingest and a rebuild to use the bulk loader and to compact."""


def writing(store, arguments):
    """A run of `kg`, once it has begun to write."""
    process = subprocess.Popen([sys.executable, "-m", "kg", *arguments, "--store", store], stdout=subprocess.DEVNULL)
    while not Folder(store).unfinished.exists():
        assert process.poll() is None
        time.sleep(0.001)
    return process


@pytest.mark.parametrize("kind", ["ingest", "remove", "correction", "rebuild"])
def test_a_write_that_is_killed_at_random_happens_whole_or_not_at_all(tmp_path, kind):
    arguments, original = prepare(tmp_path, ROWS)[kind], tmp_path / "before"
    process, start = writing(whole := copy_of(original, "whole"), arguments), time.monotonic()
    assert process.wait() == 0
    seconds, before, after = time.monotonic() - start, state(original), state(whole)
    pick, outcomes = random.Random(kind), Counter()
    while outcomes.total() < KILLS_PER_KIND:
        process = writing(store := copy_of(original, "killed"), arguments)
        time.sleep(pick.uniform(0, seconds))
        process.kill()
        if process.wait() != -signal.SIGKILL or not Folder(store).unfinished.exists():
            continue
        found = state(store)
        assert found in (before, after)
        outcomes["as before" if found == before else "as after"] += 1
        check_next_write(store)
    print(f"\n{kind}: {dict(outcomes)}")
