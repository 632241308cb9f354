"""Chooses the extractor for a document, by its content."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, reduce
from importlib.metadata import entry_points
from types import ModuleType

from kg.errors import DocumentError, UnrecognisedDocumentError
from kg.extract import Extractor, results_file
from kg.extract.archives import pwc_code_links, pwc_evaluations, pwc_methods, pwc_papers
from kg.extract.bibliography import anthology, bibtex, paper_list
from kg.extract.cards import eval_results, metafile, model_card
from kg.extract.harnesses import (
    console_table,
    every_eval_ever,
    helm,
    inspect_log,
    lighteval,
    lm_eval,
    lmms_eval,
    mteb,
    opencompass,
    vlmevalkit,
)
from kg.extract.harnesses.quoted_tables import is_corrected, says_more, with_run, without_lines
from kg.extract.lineage import with_lineage
from kg.extract.paper import with_findings, with_front_matter
from kg.extract.paper.citations import with_citations
from kg.extract.paper.identity import with_identity, with_provenance
from kg.extract.sites import collection_page, joined_board, markdown_twin, research_map
from kg.extract.tables import interpret
from kg.read import formats
from kg.read.document import Document
from kg.read.garbage_collection import collector_paused
from kg.read.table import Reading
from kg.records import Extraction, Notice

ENTRY_POINT_GROUP = "kg.extractors"

# Each module has the two functions of an `Extractor`. The first that recognises a document reads it, so those with
# the most distinctive marks come first.
BUILT_IN: dict[str, ModuleType] = {
    "benchmark-page": markdown_twin,
    "every-eval-ever": every_eval_ever,
    "inspect": inspect_log,
    "lighteval": lighteval,
    "lmms-eval": lmms_eval,
    "lm-eval": lm_eval,
    "helm": helm,
    "model-card": model_card,
    "eval-results": eval_results,
    "mteb": mteb,
    "vlmevalkit": vlmevalkit,
    "pwc-evaluations": pwc_evaluations,
    "pwc-methods": pwc_methods,
    "pwc-code-links": pwc_code_links,
    "pwc-papers": pwc_papers,
    "metafile": metafile,
    "bibtex": bibtex,
    "acl-anthology": anthology,
    "paper-list": paper_list,
    "results-file": results_file,
    "collection-page": collection_page,
    "research-map": research_map,
    "joined-board": joined_board,
}

# Tables that a harness prints, which may stand in any other document. Each module also tells its `lines_read`.
PRINTED: dict[str, ModuleType] = {
    "lm-eval-console": console_table,
    "opencompass": opencompass,
}


@collector_paused()
def extract(document: Document) -> tuple[str, Extraction]:
    """The kind of the document, and all that it says.

    Raises `UnrecognisedDocumentError` where no extractor knows it, and `DocumentError` where it cannot be used.
    """
    if not document.content or (document.text is not None and not document.text.strip()):
        raise UnrecognisedDocumentError("the file is empty")
    printed = {kind: module for kind, module in PRINTED.items() if module.recognises(document)}
    return _with_printed_tables(document, printed) if printed else _read(document)


def _with_printed_tables(document: Document, printed: dict[str, ModuleType]) -> tuple[str, Extraction]:
    """A README keeps all else that it says. A log, or the table alone, goes by the harness's name."""
    runs = [module.extract(document) for module in printed.values()]
    try:
        kind, page = _read(document)
    except UnrecognisedDocumentError:
        kind, page = "", Extraction()
    except DocumentError as error:
        kind, page = "", Extraction()
        runs.append(Extraction(notices=(Notice(f"only the harness's tables are read, since {error}"),)))
    lines = {line for module in printed.values() for line in module.lines_read(document)}
    if is_corrected(page, lines, document.hints):
        return kind, page
    page = without_lines(page, lines)
    if says_more(page):
        return kind, reduce(with_run, runs, page)
    return next(iter(printed)), reduce(with_run, runs)


def _read(document: Document) -> tuple[str, Extraction]:
    for kind, module in BUILT_IN.items():
        if module.recognises(document):
            return kind, module.extract(document)
    faults: list[str] = []
    for extractor in _plug_ins_for(document, faults):
        found = _run_plug_in(extractor, document)
        return extractor.kind, replace(found, notices=(*found.notices, *map(Notice, faults)))
    as_read = formats.read(document)
    if as_read and (runs := results_file.from_workbook(as_read, document)):
        return "results-file", replace(runs, notices=(*runs.notices, *map(Notice, faults)))
    reading = as_read and with_identity(with_front_matter(as_read), document)
    if as_read is None or reading is None:
        raise _refusal(document, reading, faults)
    if reading.tables or reading.paper:
        found = with_findings(interpret(reading, document), reading)
        found = with_citations(with_lineage(found, reading), reading)
    else:
        found = with_lineage(with_findings(Extraction(title=reading.title, notices=reading.notices), reading), reading)
        if not (found.derivations or found.findings):
            raise _refusal(document, reading, faults)
    found = with_provenance(found, as_read, document)
    return reading.format, replace(found, notices=(*found.notices, *map(Notice, faults)))


@cache
def plug_ins() -> tuple[Extractor | str, ...]:
    """Each installed extractor by name, or in its place the reason why it does not load."""
    loaded: list[Extractor | str] = []
    for entry in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda entry: entry.name):
        try:
            extractor = entry.load()
        except Exception as error:  # Another package's code can raise anything.
            loaded.append(f"the extractor plug-in '{entry.name}' does not load ({_described(error)})")
        else:
            is_sound = isinstance(extractor, Extractor)
            loaded.append(extractor if is_sound else f"the plug-in '{entry.name}' is not a kg.extract.Extractor")
    return tuple(loaded)


def _plug_ins_for(document: Document, faults: list[str]) -> Iterator[Extractor]:
    faults.extend(entry for entry in plug_ins() if isinstance(entry, str))
    for entry in plug_ins():
        if isinstance(entry, Extractor):
            try:
                is_recognised = entry.recognises(document)
            except Exception as error:
                faults.append(f"the extractor plug-in '{entry.kind}' failed ({_described(error)})")
            else:
                if is_recognised:
                    yield entry


def _run_plug_in(extractor: Extractor, document: Document) -> Extraction:
    try:
        found: object = extractor.extract(document)
    except DocumentError:
        raise
    except Exception as error:
        raise DocumentError(f"the extractor plug-in '{extractor.kind}' failed ({_described(error)})") from error
    if not isinstance(found, Extraction):
        raise DocumentError(f"the extractor plug-in '{extractor.kind}' did not return an Extraction")
    return found


def _described(error: Exception) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())


def _refusal(document: Document, reading: Reading | None, faults: list[str]) -> DocumentError:
    if reading and (damage := next((notice for notice in reading.notices if notice.refused), None)):
        return DocumentError(damage.message, damage.locator)
    if reading:
        cause = "; ".join(["the document holds no table", *map(str, reading.notices)])
    elif document.text is None:
        cause = "the file is binary, or is text that holds a NUL byte"
    else:
        cause = results_file.near_miss(document.text) or "not a kind of document that kg reads: it holds no table"
    return UnrecognisedDocumentError("; ".join([cause, *faults]))
