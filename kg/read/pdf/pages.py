"""A PDF file, opened page by page."""

import re
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from kg.errors import DocumentError
from kg.read.limits import PDF_PAGE_TEXT, PDF_PAGES
from kg.read.pdf.glyphs import UNKNOWN, glyphs_of
from kg.read.pdf.layout import Page, Word, turned_word
from kg.read.pdf.paths import Shapes, joined_horizontals, shapes_of
from kg.read.pdf.prose import lines_of
from kg.read.pdf.trial import try_pages
from kg.read.pdf.words import words_of

SCANNED = "it is a scan or a picture with no text layer, and needs OCR"
# PDFium must not be entered by two threads at once.
_LOCK = threading.RLock()
# What the codes of a font without a character map come out as. No language has so many accented letters.
_GARBLED = re.compile(f"[\x80-\xff\ue000-\uf8ff{UNKNOWN}]")
_CATALOGUE = re.compile(rb"(?<!\d)(\d{1,9}) 0 obj\s{0,9}<<(?:(?!endobj).){0,400}?/Type\s?/Catalog", re.DOTALL)


@dataclass(frozen=True)
class Sheet:
    number: int
    views: tuple[Page, ...] = ()
    """One for each direction in which text runs, that of most text first."""
    fault: str | None = None
    """Why it cannot be read."""


def is_cut_off(content: bytes) -> bool:
    return b"%%EOF" not in content.rstrip(b"\0 \r\n")[-2048:]


def sheets_of(content: bytes) -> Iterator[Sheet]:
    with _LOCK:
        file = _opened(content)
        try:
            PDF_PAGES.check(len(file))
            for index in range(len(file)):
                yield _sheet(file, index)
        finally:
            file.close()


def _opened(content: bytes) -> Any:
    try_pages(content)
    try:
        return pdfium.PdfDocument(content)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise DocumentError("the PDF is encrypted: save a copy without its password") from error
    try_pages(mended := _with_trailer(content))
    try:
        return pdfium.PdfDocument(mended)
    except pdfium.PdfiumError as error:
        fault = "cut off before its end" if is_cut_off(content) else "damaged"
        raise DocumentError(f"the PDF is {fault}, and its pages cannot be found: get the file again") from error


def _with_trailer(content: bytes) -> bytes:
    """PDFium finds the objects that are left, if it is told which one is the root."""
    root = _CATALOGUE.search(content)
    return content + b"\nendstream\nendobj\ntrailer\n<</Root %b 0 R>>\n%%%%EOF\n" % root[1] if root else content


def _sheet(file: Any, index: int) -> Sheet:
    number = index + 1
    try:
        page = file[index]
        text_page = page.get_textpage()
    except pdfium.PdfiumError:
        return Sheet(number, fault="it is damaged or missing")
    try:
        if text_page.count_chars() > PDF_PAGE_TEXT.most:
            return Sheet(number, fault=f"it is past {PDF_PAGE_TEXT}")
        words = {quarters: words_of(glyphs) for quarters, glyphs in glyphs_of(text_page.raw).items()}
        shapes = shapes_of(page.raw)
        area = page.get_width() * page.get_height()
    finally:
        page.close()
    if fault := _fault("".join(word.text for run in words.values() for word in run), shapes, area):
        return Sheet(number, fault=fault)
    directions = sorted((quarters for quarters in words if words[quarters]), key=lambda key: -len(words[key]))
    return Sheet(number, tuple(_view(number, quarters, words, shapes) for quarters in directions))


def _fault(text: str, shapes: Shapes, area: float) -> str | None:
    pictured = sum(image.width * image.height for image in shapes.images) / max(area, 1)
    # A scan may carry a stamp or a page number as text.
    if (not text and (shapes.images or len(shapes.drawings) > 100)) or (len(text) < 100 and pictured > 0.8):
        return SCANNED
    if len(_GARBLED.findall(text)) > 0.45 * len(text) or text.count(UNKNOWN) > 0.3 * len(text):
        return "its fonts do not say which characters they draw, so it needs OCR"
    return None


def _view(number: int, quarters: int, words: dict[int, list[Word]], shapes: Shapes) -> Page:
    turned = [
        turned_word(line, quarters - other)
        for other in words
        if other != quarters
        for line in lines_of(words[other], reach=0.6)
    ]
    rules = [rule.turned(quarters) for rule in shapes.rules]
    return Page(
        number,
        words[quarters] + turned,
        joined_horizontals(rules),
        [rule for rule in rules if rule.height > rule.width],
        [box.turned(quarters) for box in shapes.drawings + shapes.images],
    )
