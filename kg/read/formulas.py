"""The simple TeX formulas that stand between dollar signs in Markdown and HTML."""

import re
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from kg.read.spans import Span

FORMULA = re.compile(
    r"\$\$?`?(?P<tex>(?=[^$\n]{0,300}[\\^_])(?:\\[^\n]|[^$\n`\\]){1,300}+|[^\s$][^$\n`]{0,300}+(?<=\S)(?!\$\d))`?\$\$?"
)
"""Two prices in one line, as in "$5 or $10", are no formula."""

_TOKEN = re.compile(
    r"\\definecolor(?:\[\w{1,9}\])?(?:\{[^{}]{0,40}\}){3}|\\pgfsys@[a-z@]{1,30}(?:\{[^{}]{0,20}\}){0,4}"
    r"|\\(?:(?:text|page)?color(?:box)?|[hv]?phantom|hspace|raisebox|scalebox)(?:\[\w{1,9}\])?\{[^{}]{0,40}\}"
    r"|\\[a-zA-Z]+|\\.|.",
    re.DOTALL,
)
_SPACED_OUT = re.compile(r"\d \. \d|(?<![\d.])\d \d(?![\d.])|[_^a-z] \{ |\{ \\")
"""Converters from PDF put a space after each token, as in "\\mathbf { 9 5 . 6 }". TeX prints none of them."""
_IDLE_SPACE = re.compile(r"(\\text[a-z]{0,6}) ?(\{)\s?([^{}]{0,200}?)\s?(\})|(\\[a-zA-Z]++ (?=[a-zA-Z])|\\ )|\s")
_BOLD = {r"\textbf", r"\mathbf", r"\bm", r"\boldsymbol", r"\pmb", r"\bold"}
_SYMBOLS = {r"\dag": "†", r"\ddag": "‡", r"\ast": "*", r"\sim": "~", r"\quad": " ", r"\\": "\n", r"\!": "", "~": " "}


def formula_spans(tex: str, style: Span) -> list[Span]:
    groups = [style]
    coming = style
    spans = []
    tex = tex.replace("%\n", "")
    is_spaced_out = _SPACED_OUT.search(tex) is not None
    tokens = _TOKEN.findall(_IDLE_SPACE.sub(r"\1\2\3\4\5", tex) if is_spaced_out else tex)
    for previous, token in pairwise(["", *tokens]):
        if token == " " and is_spaced_out and previous.startswith("\\"):
            continue
        if token in ("^", "_"):
            coming = replace(coming, script="sup" if token == "^" else "sub")
        elif token in _BOLD:
            coming = replace(coming, is_bold=True)
        elif token in (r"\bf", r"\bfseries"):
            coming = groups[-1] = replace(groups[-1], is_bold=True)
        elif token == "{":
            groups.append(coming)
        elif token == "}":
            groups = groups[:-1] or groups
            coming = groups[-1]
        elif text := _symbol(token):
            spans.append(replace(coming, text=text))
            coming = groups[-1]
    return spans


@lru_cache(maxsize=1024)
def _symbol(token: str) -> str:
    """What a command prints without its arguments: nothing, for one that only sets a style."""
    if token in _SYMBOLS or not token.startswith("\\"):
        return _SYMBOLS.get(token, token)
    if token[1] in "%$&#_{}":
        return token[1]
    from pylatexenc.latex2text import get_default_latex_context_db  # type: ignore[import-untyped,unused-ignore]

    known = get_default_latex_context_db().get_macro_spec(token[1:])
    printed = known.simplify_repl if known else None
    return printed if isinstance(printed, str) and "%" not in printed else ""
