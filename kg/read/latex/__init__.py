"""LaTeX: a paper with its parts, a fragment, or an archive of sources."""

import posixpath
import re
from collections.abc import Mapping
from dataclasses import replace
from operator import attrgetter

from kg.errors import DocumentError
from kg.read.document import Document
from kg.read.latex.archive import Archive, is_archive, unpack
from kg.read.latex.bibliography import Bibliography
from kg.read.latex.body import Body
from kg.read.latex.commands import TABULARS
from kg.read.latex.expansion import Expansion
from kg.read.latex.front_matter import paper
from kg.read.latex.tables import tables, typeset, without_references
from kg.read.latex.tokens import SourceFile
from kg.read.limits import CELLS, LATEX_TEXT, Tally
from kg.read.references import CitingReading
from kg.read.table import Reading
from kg.records import Notice

_NO_PAPERS = (".sty", ".cls", ".bib", ".bst", ".bbl", ".dtx", ".py")
_MAY_QUOTE = (".md", ".markdown", ".mmd", ".html", ".htm", ".rst")
_OPENING = re.compile(r"^[ \t]*\\(?:document(?:class|style)\b|begin ?\{document\})", re.MULTILINE)
_ENVIRONMENTS = "|".join(sorted({name.rstrip("*") for name in TABULARS} - {"array"}))
_TABULAR = re.compile(rf"(?<![`\\])\\begin ?\{{(?:table|{_ENVIRONMENTS})\*?\}}")
_STRUCTURE = re.compile(r"^[ \t]*\\(?:(?:sub)*section\*?|input|include|chapter)\{", re.MULTILINE)
_PACKAGE = re.compile(r"^[ \t]*(?:\\Provides(?:Package|Class)\b|@[A-Za-z]{3,20}\{[^\s{}]{1,99},)", re.MULTILINE)
_MARKUP = re.compile(
    r"^ {0,3}(?:```(?:[a-z]{0,20}$)|~~~[a-z]{0,20}$|#{1,6} \w|\|? ?:?-{3,80}:? ?\|)"
    r"|<(?:!doctype|html|body|pre|code|table|p|div)[ >]",
    re.MULTILINE | re.IGNORECASE,
)
_ASIDE = re.compile(r"supp|append|rebuttal|response|template|sample|example|cover")
_COMMENT = re.compile(r"%(?<!\\%).*")
__all__ = ["read", "recognises"]
_MOST_NOTICES = 200


def _is_latex(name: str, text: str) -> bool:
    text = _COMMENT.sub("", text)
    opening = _OPENING.search(text)
    if name.lower().endswith(_NO_PAPERS):
        return False
    if name.lower().endswith(_MAY_QUOTE):
        return opening is not None and not text[: opening.start()].strip()
    is_named = name.lower().endswith((".tex", ".ltx"))
    first = opening or _TABULAR.search(text) or (_STRUCTURE.search(text) if is_named else None)
    if first is None or (not opening and _PACKAGE.search(text)):
        return False
    if opening or is_named:
        return not _MARKUP.search(text, 0, first.start())
    return not _MARKUP.search(text) and text.lstrip()[0] not in '["'


def _main_files(texts: Mapping[str, str]) -> list[str]:
    """Those that are documents of their own, the likeliest paper first."""
    bare = {path: _COMMENT.sub("", text) for path, text in texts.items()}

    def likelihood(path: str) -> tuple[bool, bool, int, bool, int]:
        text = bare[path]
        is_part = re.search(r"\\documentclass(?:\[[^\]]{0,200}\])?\{(?:standalone|subfiles)\}", text)
        is_aside = _ASIDE.search(path.rpartition("/")[2])
        is_named_main = re.search(r"(?:^|/)(?:main|ms|paper|arxiv)\.tex$", path)
        size = len(text) + 10_000 * len(re.findall(r"\\(?:input|include|subfile)\b", text))
        return not is_part, not is_aside, -path.count("/"), bool(is_named_main), size

    return sorted((path for path in sorted(bare) if _OPENING.search(bare[path])), key=likelihood, reverse=True)


def recognises(document: Document) -> bool:
    if is_archive(document.content):
        archive = unpack(document.content)
        return bool(_sources(archive, document)) or any(
            (notice.locator or "").endswith(".tex") for notice in archive.notices
        )
    return document.text is not None and _is_latex(document.name, document.text)


def read(document: Document) -> Reading:
    if is_archive(document.content):
        return _read_archive(unpack(document.content), document)
    return _read_source(SourceFile(document.text or ""), document)


def _sources(archive: Archive, document: Document) -> dict[str, str]:
    texts = {
        path: document.decode(content, path)
        for path, content in archive.files.items()
        if path.lower()[-4:] in ("", ".tex")
    }
    return {path: text for path, text in texts.items() if text and (path or _is_latex("", text))}


def _read_archive(archive: Archive, document: Document) -> Reading:
    sources = _sources(archive, document)
    if not sources:
        causes = archive.notices or [Notice("The archive holds no LaTeX source")]
        raise DocumentError(causes[0].message, causes[0].locator)
    mains = _main_files(sources)
    used: set[str] = set()

    def include(path: str) -> bytes | None:
        path = posixpath.normpath(posixpath.join(posixpath.dirname(mains[0]) if mains else "", path))
        used.add(path)
        content = archive.files.get(path)
        # Decoded here, so that a notice names it by its path in the archive.
        text = None if content is None else document.decode(content, path)
        return content if text is None else text.encode("utf-8-sig")

    inside = replace(document, name=posixpath.basename(mains[0]) if mains else "", include=include, consult=include)
    if mains:
        reading = _read_source(SourceFile(sources[mains[0]]), inside)
        unused = [path for path in sources if path not in used and path != mains[0] and "\\begin{tab" in sources[path]]
        passed_over = [Notice(f"This file is not read: {mains[0]} does not include it", path) for path in unused]
        return replace(reading, notices=(*archive.notices, *reading.notices, *passed_over)[:_MOST_NOTICES])
    if "" in sources:
        reading = _read_source(SourceFile(sources[""]), inside)
    else:
        # With no main file, as in a cut-off archive, each file that no other includes stands for itself.
        named = set(re.findall(r"\{([^{}]{1,250}?)(?:\.tex)?\}", "\n".join(sources.values())))
        outermost = [path for path in sorted(sources) if path[:-4] not in named]
        reading = _read_source(SourceFile("\n\n".join(f"\\input{{{path}}}" for path in outermost)), inside)
    return replace(reading, notices=(*archive.notices, *reading.notices)[:_MOST_NOTICES])


def _read_source(source: SourceFile, document: Document) -> Reading:
    LATEX_TEXT.check(len(source.text))
    CELLS.check(source.text.count("&") - source.text.count("\\&"))
    notices: list[Notice] = []
    expansion = Expansion(source, document, notices)
    body = Body(expansion.tokens, notices)
    bibliography = Bibliography(expansion.tokens, document, notices)
    found = tables(body, expansion.definitions.column_types, bibliography.name, Tally(CELLS), notices)
    edges = {"\\begin{document}", "\\end{document}"}.intersection(map(attrgetter("text"), expansion.tokens))
    if edges == {"\\begin{document}"}:
        end = source.locator(len(source.text.rstrip()))
        notices.append(Notice("The paper has no \\end{document}, so the file may be cut off", end))
    own = paper(body.front, without_references(" ".join(body.abstract)))
    text = "\n\n".join(filter(None, map(without_references, body.paragraphs)))
    references = bibliography.references() if edges else ()
    kept = tuple(dict.fromkeys(notices))[:_MOST_NOTICES]
    return CitingReading(
        "latex", tuple(found), own.title if own else None, own, text, kept, typeset(body), references=references
    )
