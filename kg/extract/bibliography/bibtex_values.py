"""The value of a BibTeX field: its pieces joined, its macros filled in and its LaTeX printed."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from kg.errors import DocumentError
from kg.read.limits import BIBTEX_VALUE
from kg.read.lines import squeeze

_STRUCTURE = re.compile(r'\\.|[{}"#]', re.DOTALL)
_BARE_SIGN = re.compile(r"(?<!\\)([%&#])")
_BRACES = str.maketrans("", "", "{}")


def _pieces(written: str) -> Iterator[str]:
    depth, start, is_quoted = 0, 0, False
    for mark in _STRUCTURE.finditer(written):
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        if mark[0] == '"' and not depth:
            is_quoted = not is_quoted
        elif mark[0] == "#" and not depth and not is_quoted:
            yield written[start : mark.start()].strip()
            start = mark.end()
    yield written[start:].strip()


def _is_one_group(piece: str) -> bool:
    """False for `{A} year = {2020}`, which a missing comma leaves."""
    depth = 0
    for mark in _STRUCTURE.finditer(piece):
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        closes = mark[0] == ("}" if piece[0] == "{" else '"') and mark.start() > 0
        if closes and not depth:
            return mark.end() == len(piece)
    return True


def joined(written: str, macros: Mapping[str, str]) -> str:
    """A macro that is not defined stands for its own name."""
    parts, length = [], 0
    for piece in _pieces(written):
        is_enclosed = piece.startswith(("{", '"'))
        if not _is_one_group(piece) if is_enclosed else "=" in piece:
            raise DocumentError("a comma is missing between two fields")
        parts.append(piece[1:-1] if is_enclosed else macros.get(piece.casefold(), piece))
        length += len(parts[-1])
        BIBTEX_VALUE.check(length)
    return "".join(parts)


@cache
def _printer() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

    context = get_default_latex_context_db()
    logos = [MacroTextSpec(name, name) for name in ("TeX", "LaTeX", "BibTeX")]
    context.add_context_category("logos", macros=logos, prepend=True)
    return LatexNodes2Text(context, keep_braced_groups=False)


def printed(latex: str) -> str:
    if "\\" not in latex and "$" not in latex:
        text = latex.translate(_BRACES).replace("---", "—").replace("--", "–").replace("~", " ")
        return squeeze(text.replace("``", "“").replace("''", "”"))
    try:
        # In a bibliography a bare percent sign is meant as one, not as a comment.
        text = _printer().latex_to_text(_BARE_SIGN.sub(r"\\\1", latex))
    except Exception:  # pylatexenc raises errors of many kinds at a macro that lacks its arguments.
        text = latex.translate(_BRACES)
    return squeeze(unicodedata.normalize("NFC", text))


def verbatim(latex: str) -> str:
    """An address or an id, in which `~`, `_` and `%` mean themselves."""
    return squeeze(latex.replace("\\url", "").replace("\\", "").translate(_BRACES))
