"""How the cost of reading and extracting grows with the document.

`time [KIND...]` gives the processor time at n and at 10 n, for each kind of document and each way in which it grows.
n is raised until the time can be measured, or until 10 n would be past a limit. It exits 1 if a ratio is far above 10.
`memory` gives the peak memory and the time of one file of 300,000 results in each main format, in a process of its own.
`runs` gives the processor time of each question on a training log of n and of 10 n rows, and exits as `time` does.
"""

import argparse
import gc
import json
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import _lru_cache_wrapper
from pathlib import Path
from timeit import repeat

sys.path.insert(0, str(Path(__file__).parent.parent))

import kg
from kg.errors import DocumentError
from tests.documents.growing import GROWING, board, eee_record, pwc_task
from tests.documents.reading import extracted
from tests.documents.table_writers import WRITERS

MEASURABLE = 0.12
"""In seconds: five times the fixed cost of a document, which would hide how the rest grows."""
WORST_RATIO = 20
LARGEST_N = 100_000
# Ten times these stay within the limits, and within the longest line of a text table.
SMALL_N = {"LaTeX": 48, "text": 40, "": 1600}
# Only its name tells that a file of mostly single cells is CSV.
NAMES = {"CSV": "scores.csv"}


def cost(content: bytes, name: str, caches: list[_lru_cache_wrapper]) -> tuple[float, str]:
    """With nothing remembered from an earlier document, which would favour the smaller one."""
    for cache in caches:
        cache.cache_clear()
    start = time.process_time()
    try:
        kind, found = extracted(content, name)
        outcome = f"{kind}, {len(found.results):,} results" if found.results else kind
    except DocumentError as error:
        outcome = f"refused: {error.cause[:60]}"
    return time.process_time() - start, outcome


def largest_n(kind: str, way: str) -> int:
    if "columns" in way:
        return SMALL_N.get(kind, SMALL_N[""])
    if (kind, way) == ("text", "one long cell"):
        return 100
    return 190 if way.startswith("files") else LARGEST_N


def growth(
    make: Callable[[int], bytes], name: str, largest: int, caches: list[_lru_cache_wrapper]
) -> tuple[int, float, float, str]:
    n = min(10, largest)
    while (small := cost(make(n), name, caches)[0]) < MEASURABLE and n < largest:
        n = min(largest, int(n * min(10, 1.3 * MEASURABLE / small)))
    tenfold = make(10 * n)
    large, outcome = cost(tenfold, name, caches)
    if 1.5 * 10 * small < large < 5:  # A busy machine slows one run down, and seldom two.
        small, large = cost(make(n), name, caches)[0], min(large, cost(tenfold, name, caches)[0])
    return n, small, large, outcome


def report_time(kinds: list[str]) -> int:
    cases = [(kind, way, make) for kind in kinds or GROWING for way, make in GROWING[kind].items()]
    for _, _, make in cases:
        cost(make(3), "document", [])
    caches = [each for each in gc.get_objects() if type(each) is _lru_cache_wrapper and each.cache_info().maxsize]
    caches = [each for each in caches if each.__module__.startswith("kg.")]
    print("| Document | Grows in | n | ms at n | ms at 10 n | Ratio | Read at 10 n as |\n|" + " --- |" * 7)
    ratios = []
    for kind, way, make in cases:
        n, small, large, outcome = growth(make, NAMES.get(kind, "document"), largest_n(kind, way), caches)
        ratios.append(large / small)
        times = f"{small * 1000:.0f} | {large * 1000:.0f} | {ratios[-1]:.1f}"
        print(f"| {kind} | {way} | {n:,} | {times} | {outcome} |", flush=True)
    ratios.sort()
    print(f"\n{len(ratios)} cases. Median ratio {ratios[len(ratios) // 2]:.1f}, highest {ratios[-1]:.1f}.")
    return int(ratios[-1] > WORST_RATIO)


def training_log(steps: int, seeds: int) -> str:
    rows = (
        f"{method},Board,accuracy,{50 + (step * 7 + seed * 3 + len(method)) % 400 / 10},percent,{step},{seed}"
        for method in ("Auk", "Rook")
        for step in range(steps)
        for seed in range(seeds)
    )
    return "\n".join(["method,benchmark,metric,value,unit,step,seed", *rows])


def question_costs(steps: int, seeds: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder, kg.open(Path(folder, "store")) as graph:
        (log := Path(folder, "log.csv")).write_text(training_log(steps, seeds), encoding="utf-8")
        graph.ingest(log)
        questions = {
            "effects": graph.effects,
            "compare": lambda: graph.compare("Auk", "Rook"),
            "leaderboard": lambda: graph.leaderboard("Board"),
            "best": lambda: graph.best("Board"),
            "table": lambda: graph.table(["Auk", "Rook"], ["Board"]),
        }
        return {name: min(repeat(ask, timer=time.process_time, repeat=2, number=1)) for name, ask in questions.items()}


def report_runs() -> int:
    print("| Question | Grows in | Rows | ms at n | ms at 10 n | Ratio |\n|" + " --- |" * 6)
    ratios = []
    for way, (steps, seeds), tenfold in (("steps", (300, 3), (3000, 3)), ("seeds", (3, 300), (3, 3000))):
        small, large = question_costs(steps, seeds), question_costs(*tenfold)
        for name in small:
            ratios.append(large[name] / small[name])
            times = f"{small[name] * 1000:.0f} | {large[name] * 1000:.0f} | {ratios[-1]:.1f}"
            print(f"| {name} | {way} | {2 * steps * seeds:,} | {times} |", flush=True)
    return int(max(ratios) > WORST_RATIO)


def large_files(results: int) -> dict[str, Callable[[], bytes]]:
    tables = ("CSV", "Markdown", "HTML", "XLSX", "LaTeX", "aligned text")
    return {
        "results file": lambda: GROWING["results file"]["rows"](results),
        **{f"{kind}, 10 scores a row": lambda kind=kind: WRITERS[kind](board(results // 10, 10)) for kind in tables},
        "Papers with Code": lambda: json.dumps([pwc_task(at, 50, 2) for at in range(results // 100)]).encode(),
        "JSON Lines": lambda: "".join(json.dumps(eee_record(at, 10)) + "\n" for at in range(results // 10)).encode(),
    }


def report_memory(results: int, kinds: list[str]) -> int:
    print("| Document | MB | Results | Seconds | Peak MiB |\n|" + " --- |" * 5)
    for kind, make in large_files(results).items():
        if not kinds or kind.partition(",")[0] in kinds:
            with tempfile.NamedTemporaryFile() as file:
                size = file.write(make())
                file.flush()
                one = subprocess.run([sys.executable, __file__, "one", file.name], stdout=subprocess.PIPE, check=True)
            print(f"| {kind} | {size / 1e6:.0f} | {one.stdout.decode().strip()} |", flush=True)
    return 0


def peak_mib() -> int:
    """On Linux `ru_maxrss` starts at the size of the parent process."""
    if (status := Path("/proc/self/status")).exists():
        return int(status.read_text().partition("VmHWM:")[2].split()[0]) >> 10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 20


def report_one(path: Path) -> int:
    found = extracted(path.read_bytes())[1]
    print(f"{len(found.results):,} | {time.process_time():.1f} | {peak_mib():,}")
    return 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", nargs="?", choices=("time", "memory", "runs", "one"), default="time")
    parser.add_argument("kinds", nargs="*", help="kinds of document, or for `one` a file to measure")
    parser.add_argument("--results", type=int, default=300_000)
    given = parser.parse_args()
    if given.part == "one":
        return report_one(Path(given.kinds[0]))
    if given.part == "runs":
        return report_runs()
    return report_time(given.kinds) if given.part == "time" else report_memory(given.results, given.kinds)


if __name__ == "__main__":
    sys.exit(main())
