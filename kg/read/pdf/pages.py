"""A PDF file, opened page by page."""

import re
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from kg.errors import DocumentError
from kg.read.limits import PDF_MEMORY, PDF_PAGE_SECONDS, PDF_PAGE_TEXT, PDF_PAGES, LimitError
from kg.read.pdf.layout import PageView, Word, turned_word
from kg.read.pdf.paths import Shapes, joined_horizontals, shapes_of
from kg.read.pdf.prose import lines_of
from kg.read.pdf.words import UNKNOWN, glyphs_of, with_underscores, words_of

_MAY_EXPAND = re.compile(rb"/(?:Filter|XObject|CharProcs|\w{0,9}#)")
_LARGEST_UNCHECKED = 1 << 16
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
SCANNED = "it is a scan or a picture with no text layer, and needs OCR"
# PDFium must not be entered by two threads at once.
_LOCK = threading.RLock()
# What the codes of a font without a character map come out as. No language has so many accented letters.
_GARBLED = re.compile(f"[\x80-\xff\ue000-\uf8ff{UNKNOWN}]")
_CATALOGUE = re.compile(rb"(?<!\d)(\d{1,9}) 0 obj\s{0,9}<<(?:(?!endobj).){0,400}?/Type\s?/Catalog", re.DOTALL)


def _check_unpacking(content: bytes) -> None:
    """Raises LimitError where PDFium, in a process of its own, cannot unpack every page within the caps.

    A few kilobytes of packed streams, or of forms that draw each other, can stand for any amount of work. PDFium has no
    limits of its own, and ends its process where memory runs out.
    """
    if len(content) <= _LARGEST_UNCHECKED and not _MAY_EXPAND.search(content):
        return
    caps = (str(limit.most) for limit in (PDF_MEMORY, PDF_PAGE_SECONDS, PDF_PAGES))
    command = [sys.executable, "-I", "-S", "-c", _PROGRAM, *caps, *sys.path]
    child = subprocess.run(command, input=content, capture_output=True, check=False)
    place = f"page {len(child.stdout)}" if child.stdout else None
    if child.returncode == -signal.SIGXCPU:
        raise PDF_PAGE_SECONDS.error(place)
    if child.returncode:
        raise LimitError(f"it is damaged, or past {PDF_MEMORY}", place)


@dataclass(frozen=True)
class PdfPage:
    number: int
    views: tuple[PageView, ...] = ()
    """One for each direction in which text runs, that of most text first."""
    fault: str | None = None
    """Why it cannot be read."""


def is_cut_off(content: bytes) -> bool:
    return b"%%EOF" not in content.rstrip(b"\0 \r\n")[-2048:]


def pages_of(content: bytes) -> Iterator[PdfPage]:
    with _LOCK:
        file = _opened(content)
        try:
            PDF_PAGES.check(len(file))
            for index in range(len(file)):
                yield _page(file, index)
        finally:
            file.close()


def _opened(content: bytes) -> Any:
    _check_unpacking(content)
    try:
        return pdfium.PdfDocument(content)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise DocumentError("the PDF is encrypted: save a copy without its password") from error
    _check_unpacking(mended := _with_trailer(content))
    try:
        return pdfium.PdfDocument(mended)
    except pdfium.PdfiumError as error:
        fault = "cut off before its end" if is_cut_off(content) else "damaged"
        raise DocumentError(f"the PDF is {fault}, and its pages cannot be found: get the file again") from error


def _with_trailer(content: bytes) -> bytes:
    """PDFium finds the objects that are left, if it is told which one is the root."""
    root = _CATALOGUE.search(content)
    return content + b"\nendstream\nendobj\ntrailer\n<</Root %b 0 R>>\n%%%%EOF\n" % root[1] if root else content


def _page(file: Any, index: int) -> PdfPage:
    number = index + 1
    try:
        page = file[index]
        text_page = page.get_textpage()
    except pdfium.PdfiumError:
        return PdfPage(number, fault="it is damaged or missing")
    try:
        if text_page.count_chars() > PDF_PAGE_TEXT.most:
            return PdfPage(number, fault=f"it is past {PDF_PAGE_TEXT}")
        shapes = shapes_of(page.raw)
        words = {quarters: words_of(glyphs) for quarters, glyphs in glyphs_of(text_page.raw, shapes.hidden).items()}
        area = page.get_width() * page.get_height()
    finally:
        page.close()
    if fault := _fault("".join(word.text for run in words.values() for word in run), shapes, area):
        return PdfPage(number, fault=fault)
    directions = sorted((quarters for quarters in words if words[quarters]), key=lambda key: -len(words[key]))
    return PdfPage(number, tuple(_view(number, quarters, words, shapes) for quarters in directions))


def _fault(text: str, shapes: Shapes, area: float) -> str | None:
    pictured = sum(image.width * image.height for image in shapes.images) / max(area, 1)
    # A scan may carry a stamp or a page number as text.
    if (not text and (shapes.images or len(shapes.drawings) > 100)) or (len(text) < 100 and pictured > 0.8):
        return SCANNED
    if len(_GARBLED.findall(text)) > 0.45 * len(text) or text.count(UNKNOWN) > 0.3 * len(text):
        return "its fonts do not say which characters they draw, so it needs OCR"
    return None


def _view(number: int, quarters: int, words: dict[int, list[Word]], shapes: Shapes) -> PageView:
    turned = [
        turned_word(line, quarters - other)
        for other in words
        if other != quarters
        for line in lines_of(words[other], reach=0.6)
    ]
    rules = [rule.turned(quarters) for rule in shapes.rules]
    return PageView(
        number,
        with_underscores(words[quarters], rules) + turned,
        joined_horizontals(rules),
        [rule for rule in rules if rule.height > rule.width],
        [box.turned(quarters) for box in shapes.drawings + shapes.images],
    )
