"""A LaTeX table inside Markdown, as converters from PDF write it."""

import re

from kg.read.latex.body import Body
from kg.read.latex.tables import tables
from kg.read.latex.tokens import SourceFile, tokenise
from kg.read.limits import Tally
from kg.read.table import Table
from kg.records import Notice

_MARKDOWN = re.compile(
    r"\*\*(?P<bold>(?:[^*&\n\\]|\\[^\\\n]){1,300}+\*??)\*\*(?!\*)"
    r"|(?<![\w\\}])_(?P<italic>[^\s_&{][^_&\n]{0,300}+)_(?![\w{])"
    r"|\\\((?:[^\\\n]|\\[^()]){0,500}+\\\)|\$[^$&\n]{0,500}+\$|\\.|^[ \t]*%"
    r"|(?P<plain>%|_(?!\{))",
    re.MULTILINE,
)
"""Emphasis, what TeX would read as it stands, and signs that mean themselves outside a formula."""


def embedded_tables(source: str, line: int, places: Tally, notices: list[Notice]) -> list[Table]:
    """No macro is expanded: a converter defines none."""
    tokens = tokenise(SourceFile(_as_latex(source), first_line=line))
    return tables(Body(tokens, notices), {}, lambda key: None, places, notices)


def _as_latex(source: str) -> str:
    def rewrite(found: re.Match[str]) -> str:
        if found["bold"]:
            return f"\\textbf{{{_as_latex(found['bold'])}}}"
        if found["italic"]:
            return _as_latex(found["italic"])
        return "\\" + found[0] if found["plain"] else found[0]

    return _MARKDOWN.sub(rewrite, source)
