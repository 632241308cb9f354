"""The time and memory of a whole command."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Cost:
    seconds: float
    processor_seconds: float
    peak_mib: float
    output: str


def python(*arguments: object, cwd: Path | None = None) -> Cost:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=output, stderr=errors, cwd=cwd)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            sys.exit(f"{' '.join(map(str, arguments))} ended with {process.returncode}: {errors.read()[-2000:]}")
        peak = usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10))
        return Cost(seconds, usage.ru_utime + usage.ru_stime, peak, output.read())


def kg(*arguments: object, checkout: Path | None = None) -> Cost:
    return python("-m", "kg", *arguments, cwd=checkout)


def medians(repeats: int, *commands: tuple[object, ...]) -> list[float]:
    """The commands take turns, so that a busy moment falls on all alike."""
    rounds = [[kg(*command).seconds for command in commands] for _ in range(repeats)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]
