"""The processor time of ingesting a folder of papers, against another installed `kg` that runs beside it."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("papers", type=Path)
    parser.add_argument("baseline", help="the other `kg` program")
    given = parser.parse_args()
    programs = {"this": [sys.executable, "-m", "kg"], "baseline": [given.baseline]}
    seconds = {}
    with tempfile.TemporaryDirectory() as folder:
        running = {
            name: subprocess.Popen(
                [*program, "--store", Path(folder, name), "ingest", given.papers.resolve()],
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                cwd=folder,
            )
            for name, program in programs.items()
        }
        for name, process in running.items():
            _, status, usage = os.wait4(process.pid, 0)
            if os.waitstatus_to_exitcode(status) not in (0, 1):
                sys.exit(f"{name}: the ingest failed")
            seconds[name] = usage.ru_utime + usage.ru_stime
            print(f"{name}: {seconds[name]:.0f} processor seconds")
    print(f"ratio: {seconds['this'] / seconds['baseline']:.2f}")


if __name__ == "__main__":
    main()
