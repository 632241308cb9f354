"""HTML before it is parsed: its limits, and the line of each tag, which the parser does not keep."""

import re
from itertools import islice

from kg.read.limits import CELLS, ELEMENTS, HTML_NESTING

LINE = "data-kg-line"
LATEX = "data-kg-latex"
"""The attribute of a <pre> that holds a LaTeX table."""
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
_STAMP = re.compile(rf' {LINE}="\d+"|<template {CUT_OFF}=""></template>')
_SPAN = re.compile(r"</span\s*+>|<span\b([^<>]*+)>")
_TABLE_PART = re.compile(r'class="ltx_(tabular|thead|tbody|tfoot|tr|td)[ "]')
_REACH = re.compile(r"\bltx_(colspan|rowspan)_(\d{1,7})")


def with_table_tags(source: str) -> str:
    """Where HTML allows no <table>, as in a scaled box, arXiv's pages build one of <span>s."""
    opened: list[str] = []

    def renamed(tag: re.Match[str]) -> str:
        if tag[1] is None:
            return f"</{opened.pop()}>" if opened else tag[0]
        part = _TABLE_PART.search(tag[1])
        opened.append("span" if not part else "th" if " ltx_th" in tag[1] else part[1].replace("tabular", "table"))
        reach = "".join(f' {name}="{count}"' for name, count in _REACH.findall(tag[1])) if part else ""
        return f"<{opened[-1]}{reach}{tag[1]}>"

    return _SPAN.sub(renamed, source) if re.search(r'<span [^<>]{0,200}class="ltx_tabular', source) else source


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
