"""The dump of papers with abstracts, and any other JSON list of titles and abstracts."""

from kg.extract.archives.fields import Account
from kg.extract.archives.json_list import entries_of, first_entry
from kg.extract.bibliography.paper_fields import describes_paper, profiles_of
from kg.read.document import Document
from kg.records import Extraction


def recognises(document: Document) -> bool:
    return describes_paper(first_entry(document))


def extract(document: Document) -> Extraction:
    account = Account()
    profiles = profiles_of(entries_of(document, account), account)
    return Extraction(profiles=profiles, notices=account.notices())
