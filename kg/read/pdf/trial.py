"""A trial run of PDFium in a process of its own, under caps on memory and time.

A few kilobytes of packed streams, or of forms that draw each other, can stand for any amount of work. PDFium has no
limits of its own, and ends its process where memory runs out.
"""

import re
import signal
import subprocess
import sys

from kg.read.limits import PDF_MEMORY, PDF_PAGE_SECONDS, PDF_PAGES, LimitError

_MAY_EXPAND = re.compile(rb"/(?:Filter|XObject|CharProcs|\w{0,9}#)")
_LARGEST_UNTRIED = 1 << 16
# It imports nothing of kg, and so starts in a twentieth of a second.
_PROGRAM = """
import os, resource, sys, time
memory, seconds, pages = map(int, sys.argv[1:4])
sys.path[:] = sys.argv[4:]
import pypdfium2_raw as raw

def cap(kind, most):
    hard = resource.getrlimit(kind)[1]
    try:
        resource.setrlimit(kind, (most if hard == resource.RLIM_INFINITY else min(most, hard), hard))
    except (ValueError, OSError):
        pass  # macOS has no cap on memory.

content = sys.stdin.buffer.read()
cap(resource.RLIMIT_CORE, 0)
cap(resource.RLIMIT_AS, memory + 2 * len(content))
cap(resource.RLIMIT_CPU, int(time.process_time()) + 1 + seconds)
raw.FPDF_InitLibrary()
file = raw.FPDF_LoadMemDocument64(content, len(content), None)
count = raw.FPDF_GetPageCount(file)
for index in range(count if count <= pages else 0):
    os.write(1, b".")
    cap(resource.RLIMIT_CPU, int(time.process_time()) + 1 + seconds)
    page = raw.FPDF_LoadPage(file, index)
    raw.FPDFText_ClosePage(raw.FPDFText_LoadPage(page))
    raw.FPDF_ClosePage(page)
"""


def try_pages(content: bytes) -> None:
    """Raises LimitError where PDFium cannot unpack every page within the caps."""
    if len(content) <= _LARGEST_UNTRIED and not _MAY_EXPAND.search(content):
        return
    caps = (str(limit.most) for limit in (PDF_MEMORY, PDF_PAGE_SECONDS, PDF_PAGES))
    command = [sys.executable, "-I", "-S", "-c", _PROGRAM, *caps, *sys.path]
    trial = subprocess.run(command, input=content, capture_output=True, check=False)
    place = f"page {len(trial.stdout)}" if trial.stdout else None
    if trial.returncode == -signal.SIGXCPU:
        raise PDF_PAGE_SECONDS.error(place)
    if trial.returncode:
        raise LimitError(f"it is damaged, or past {PDF_MEMORY}", place)
