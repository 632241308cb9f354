"""Papers with Code's papers with abstracts, and any other JSON list of titles and abstracts."""

from kg.extract.bibliography.paper_list import describes_paper, profiles_of
from kg.extract.json_stream import entries_of, first_entry
from kg.extract.notices import CappedLog
from kg.read.document import Document
from kg.records import Extraction


def recognises(document: Document) -> bool:
    return describes_paper(first_entry(document))


def extract(document: Document) -> Extraction:
    log = CappedLog()
    profiles = profiles_of(entries_of(document, log), log)
    return Extraction(profiles=profiles, notices=log.notices())
