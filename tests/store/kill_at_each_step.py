"""Run `kg ARGUMENTS` on copies of a store, and kill each run one step later than the last, until one ends by itself.

A step ends at the first line of the store's code that runs after something on disk has changed. The runs are forked
from this process, which therefore never opens a store: the engine's threads would not survive a fork.
"""

import gc
import inspect
import io
import os
import shutil
import signal
import sys
from collections import Counter
from contextlib import redirect_stdout, suppress
from itertools import count
from pathlib import Path

from kg.cli import run
from kg.store import change, folder, generations, loader

TURNS_OF_A_LOOP = 3
WRITING_CODE = {module.__file__ for module in (change, folder, generations, loader)}


def on_disk(folder):
    """It runs at each line, so it does without pathlib, which takes several times as long."""
    found = {}
    with suppress(FileNotFoundError), os.scandir(folder) as entries:
        for entry in entries:
            with suppress(FileNotFoundError):
                found[entry.name] = on_disk(entry) if entry.is_dir() else entry.stat().st_size
        return found
    return None


def signal_after(steps, store, number):
    seen, runs = on_disk(store), Counter()

    def each_line(frame, event, _):
        nonlocal seen, steps
        runs[line := (frame.f_code, frame.f_lineno)] += 1
        if runs[line] <= TURNS_OF_A_LOOP and (now := on_disk(store)) != seen:
            seen, steps = now, steps - 1
            if steps == 0:
                os.kill(os.getpid(), number)
        return each_line

    def each_call(frame, event, _):
        code = frame.f_code
        return each_line if code.co_filename in WRITING_CODE and not code.co_flags & inspect.CO_NESTED else None

    sys.settrace(each_call)


def warm_up(folder):
    """Import libraries and load the shapes and registries once here, and not in each run. A preview opens no store."""
    (document := folder / "warm-up.csv").write_text("method,benchmark,metric,value\nA,Board,accuracy,50\n")
    with redirect_stdout(io.StringIO()), suppress(SystemExit):
        run(["ingest", "--preview", str(document), "--store", str(folder / "none")])
    gc.freeze()


def main(signal_name, before, *arguments):
    warm_up(Path(before).parent)
    for step in count(1):
        store = Path(before).with_name(f"step-{step}")
        if Path(before).exists():
            shutil.copytree(before, store)
        if (child := os.fork()) == 0:
            signal.signal(signal.SIGINT, signal.default_int_handler)
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            signal_after(step, store, signal.Signals[signal_name])
            run([*arguments, "--store", str(store)])
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        print(store, code, flush=True)
        if code == 0:
            return


if __name__ == "__main__":
    main(*sys.argv[1:])
