"""The gain of `kg ingest --jobs` on a folder of PDFs, against one process in the same run.

Each figure is the wall time of a whole command into an empty store, start of the cluster included.
"""

import argparse
import hashlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

KG = [sys.executable, "-m", "kg"]


def copy_pdfs(pdfs: list[Path], copies: int, folder: Path) -> None:
    """A comment at its end makes each copy a source of its own."""
    folder.mkdir()
    for number, pdf in enumerate(pdfs):
        for copy in range(copies):
            (folder / f"{copy}-{number}-{pdf.name}").write_bytes(pdf.read_bytes() + b"\n%% copy %d\n" % copy)


def ingest(documents: Path, store: Path, jobs: int) -> tuple[float, str]:
    """The seconds that it took, and the outcomes as JSON."""
    command = [*KG, "ingest", documents, "--store", store, "--jobs", str(jobs), "--format", "json"]
    start = time.perf_counter()
    ran = subprocess.run(command, capture_output=True, text=True)
    if ran.returncode not in (0, 1) or not ran.stdout:
        sys.exit(f"kg ingest --jobs {jobs} failed: {ran.stderr}")
    return time.perf_counter() - start, ran.stdout


def graph_digest(store: Path) -> str:
    dump = store.with_suffix(".nq")
    subprocess.run([*KG, "export", dump, "--store", store], check=True, capture_output=True)
    return hashlib.sha256(b"\n".join(sorted(dump.read_bytes().splitlines()))).hexdigest()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="searched for PDFs, with the folders under it")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--copies", type=int, default=1, help="of each PDF, where there are few")
    parser.add_argument("--repeats", type=int, default=3, help="the median of so many runs is given")
    given = parser.parse_args()
    if given.jobs < 2 or given.copies < 1 or given.repeats < 1:
        parser.error("--jobs must be 2 or more, and --copies and --repeats 1 or more")
    if not (pdfs := sorted(given.folder.rglob("*.pdf"))):
        parser.error(f"there is no PDF in {given.folder}")

    times: dict[int, list[float]] = {1: [], given.jobs: []}
    states = set()
    with tempfile.TemporaryDirectory() as scratch:
        copy_pdfs(pdfs, given.copies, documents := Path(scratch, "documents"))
        for repeat in range(given.repeats):
            for jobs in times:
                seconds, outcomes = ingest(documents, store := Path(scratch, f"store-{repeat}-{jobs}"), jobs)
                times[jobs].append(seconds)
                states.add((outcomes, graph_digest(store)))
    if len(states) > 1:
        sys.exit("The graphs or the outcomes differ.")

    results = sum(row["results"] for row in json.loads(outcomes))
    print(f"{len(pdfs)} PDFs × {given.copies}, {results:,} results, {os.cpu_count()} cores")
    for jobs, runs in times.items():
        print(f"--jobs {jobs}: {statistics.median(runs):.1f} s ({min(runs):.1f} to {max(runs):.1f})")
    gain = statistics.median(times[1]) / statistics.median(times[given.jobs])
    print(f"{gain:.2f} times as fast. The graphs and the outcomes are equal.")


if __name__ == "__main__":
    main()
