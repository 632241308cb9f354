"""HTML before it is parsed: its encoding, and the line of each tag, which the parser does not keep."""

import codecs
import re
from itertools import islice

from kg.read.document import Document
from kg.read.limits import CELLS, ELEMENTS, HTML_NESTING

LINE = "data-kg-line"
CUT_OFF = "data-kg-cut"
"""The attribute of an element that is put at the end, to find what is still open there."""

_TAG = re.compile(r"<!--|<(/?)([a-zA-Z][\w:.-]{0,200}+)(?=[\s/>])")
_PLACED = {"table", "tr", "td", "th", "pre"}
_SELF_ENDING = {
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr", "p", "li",
    "dd", "dt", "option", "tr", "td", "th", "thead", "tbody", "path", "circle", "rect", "line", "polygon", "polyline",
    "ellipse", "use", "stop", "mspace",
}  # fmt: skip
_FORMATTING = {"b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u"}
_PARAGRAPHS = {"p", "li", "dd", "dt", "div"}
_CELL = re.compile(r"<t[dh][\s>]", re.IGNORECASE)
_RAW_ENDS = {name: re.compile(f"</{name}", re.IGNORECASE) for name in ("script", "style")}
_COMMENT_END = re.compile("-->")
_CHARSET = re.compile(rb"<(?:meta|\?xml)[^<>]{0,200}?(?:charset|encoding) ?= ?[\"']?([\w-]{2,30})", re.IGNORECASE)
_STAMP = re.compile(rf' {LINE}="\d+"|<template {CUT_OFF}=""></template>')


def page_text(document: Document) -> str:
    """A declared charset counts only where the bytes are not UTF-8: editors convert a page and leave its tag."""
    text = document.text or ""
    declared = _CHARSET.search(document.content[:4096])
    if not declared or _is_utf8(document.content):
        return text
    try:
        encoding = codecs.lookup(declared[1].decode()).name
        # Browsers, too, take Latin-1 for Windows-1252.
        if encoding.startswith("utf") or encoding in ("iso8859-1", "ascii"):
            return text
        return document.content.decode(encoding).replace("\r\n", "\n").replace("\r", "\n")
    except (LookupError, ValueError):
        return text


def _is_utf8(content: bytes) -> bool:
    try:
        codecs.getincrementaldecoder("utf-8")().decode(content)
    except UnicodeDecodeError:
        return False
    return True


def with_lines(source: str, line: int = 1) -> str:
    """The source with an attribute on each tag of a table that gives its line."""
    pieces = []
    copied = position = 0
    while tag := _TAG.search(source, position):
        position = tag.end()
        name = (tag[2] or "").lower()
        if tag[1]:
            continue
        if end_pattern := (_RAW_ENDS.get(name) if name else _COMMENT_END):
            end = end_pattern.search(source, position)
            position = end.end() if end else len(source)
        elif name in _PLACED:
            line += source.count("\n", copied, position)
            pieces += [source[copied:position], f' {LINE}="{line}"']
            copied = position
    return "".join(pieces) + source[copied:]


def without_lines(source: str) -> str:
    return _STAMP.sub("", source)


def check_counts(source: str) -> None:
    """Quick, so that it can come before all else."""
    if (tags := source.count("<") - source.count("</")) > CELLS.most:
        ELEMENTS.check(tags)
        CELLS.check(sum(1 for _ in islice(_CELL.finditer(source), CELLS.most + 1)))


def check_nesting(source: str) -> None:
    """The parser's time grows with the square of the depth. It also opens unclosed styles again in each paragraph."""
    opened: list[str] = []
    styles = copies = 0
    for tag in _TAG.finditer(source):
        name, is_end = (tag[2] or "br").lower(), tag[1]
        if name in ("td", "th", "tr"):
            styles = 0
            if is_end and "table" in opened[-50:]:
                while opened[-1] != "table":
                    opened.pop()
            continue
        if name in _FORMATTING:
            styles = max(styles - 1, 0) if is_end else styles + 1
        elif styles and name in _PARAGRAPHS and not is_end:
            copies += styles
            ELEMENTS.check(copies)
        if name in _SELF_ENDING:
            continue
        if not is_end:
            opened.append(name)
            HTML_NESTING.check(len(opened))
        elif name in opened[-50:]:
            while opened.pop() != name:
                pass
