"""The XML of the ACL Anthology: a collection of volumes of papers."""

import io
import re
from dataclasses import replace
from xml.etree.ElementTree import Element, ParseError

from kg.errors import DocumentError
from kg.extract.dates import read_date
from kg.extract.fields import text_of, texts_of
from kg.extract.notices import CappedLog
from kg.extract.paper_ids import with_ids_from
from kg.read.data import head, whole_text
from kg.read.document import Document
from kg.read.limits import ELEMENTS, Tally, check_xml
from kg.records import BenchmarkRecord, Extraction, PaperProfile, PaperRecord

_ROOT = re.compile(r"<(?:collection|volume)\s+id=[^<>]{1,200}>")
_PART = re.compile(r"<(?:paper|volume|event)\s+id=|<meta>")
_ANTHOLOGY_ID = re.compile(r"([A-Z]\d\d-\d{1,4}|\d{4}\.[a-z0-9]+-[a-z0-9]+\.\d+)(?:\.pdf)?")
_ADDRESS = "https://aclanthology.org/"


def recognises(document: Document) -> bool:
    start = head(document).lstrip()
    root = _ROOT.search(start) if start.startswith(("<?xml", "<collection", "<volume", "<!--")) else None
    return root is not None and _PART.search(start, root.end()) is not None


def extract(document: Document) -> Extraction:
    log = CappedLog()
    root, finished = _parsed(document, log)
    profiles = []
    for volume in [root] if root.tag == "volume" else root.findall("volume"):
        shared = _volume_facts(volume)
        for paper in filter(finished.__contains__, volume.findall("paper")):
            if profile := _profile(paper, shared):
                profiles.append(profile)
            else:
                log.refuse("the paper has no title", f"volume[@id='{volume.get('id')}']/paper[@id='{paper.get('id')}']")
    return Extraction(title=root.get("id"), profiles=tuple(profiles), notices=log.notices())


def _parsed(document: Document, log: CappedLog) -> tuple[Element, set[Element]]:
    """The tree as far as it is sound, and the papers in it that reach their end."""
    from defusedxml import DefusedXmlException, ElementTree

    # Without its declaration, the parser takes it for the UTF-8 that it now is.
    content = re.sub(r"\A<\?xml[^>\n]*>", "", whole_text(document).lstrip()).encode()
    check_xml([content], Tally(ELEMENTS))
    root: Element | None = None
    finished: set[Element] = set()
    try:
        for event, element in ElementTree.iterparse(io.BytesIO(content), ("start", "end")):
            root = element if root is None else root
            if event == "end" and element.tag == "paper":
                finished.add(element)
    except DefusedXmlException as error:
        raise DocumentError("the XML declares entities, which are not expanded") from error
    except ParseError as error:
        cause, place = f"the XML is cut off or broken ({str(error).partition(':')[0]})", f"line {error.position[0]}"
        if not finished:
            raise DocumentError(cause, place) from error
        log.stop(cause, place)
    if root is None:
        raise DocumentError("the XML holds no element")
    return root, finished


def _text(element: Element | None) -> str | None:
    """With the text of inline markup, such as `<fixed-case>` and `<tex-math>`."""
    return None if element is None else text_of("".join(element.itertext()))


def _date(element: Element) -> str | None:
    year = _text(element.find("year"))
    return year and (read_date(f"{_text(element.find('month'))} {year}") or read_date(year))


def _volume_facts(volume: Element) -> PaperRecord:
    meta = volume.find("meta")
    if meta is None:
        return PaperRecord()
    return PaperRecord(venue=_text(meta.find("booktitle")) or _text(meta.find("venue")), date=_date(meta))


def _author(element: Element) -> str | None:
    return " ".join(filter(None, (_text(element.find(part)) for part in ("first", "last")))) or _text(element)


def _profile(element: Element, volume: PaperRecord) -> PaperProfile | None:
    title = _text(element.find("title"))
    if not title:
        return None
    address = _text(element.find("url"))
    own_id = found[1] if (found := _ANTHOLOGY_ID.fullmatch((address or "").rpartition("/")[2])) else None
    paper = replace(
        volume,
        title=title,
        external_id=own_id,
        url=own_id and _ADDRESS + own_id,
        date=_date(element) or volume.date,
        authors=tuple(filter(None, map(_author, element.findall("author")))),
        abstract=_text(element.find("abstract")),
        code_urls=texts_of([code.get("url") for code in element.findall("pwccode")]),
    )
    datasets = texts_of([_text(dataset) for dataset in element.findall("pwcdataset")])
    return PaperProfile(
        with_ids_from(paper, _text(element.find("doi")), address), datasets=tuple(map(BenchmarkRecord, datasets))
    )
