"""Which of the papers that are asked for will be fetched, which the store has read, and how long it takes."""

import math
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from kg.ask import lookup
from kg.ask.engine import Engine, objects
from kg.ask.formatting import counted
from kg.errors import StoreNotFoundError
from kg.fetch import arxiv
from kg.ingest.journal import Journal
from kg.ingest.paper_lists import Wanted
from kg.ingest.rows import Ingested
from kg.names import plain_key
from kg.rdf.terms import instance
from kg.store.folder import Folder
from kg.store.local import LocalStore
from kg.wording import first_few

FULL_TEXTS = frozenset({"latex", "pdf", "html"})
"""The formats of a paper itself. A bibliography, a catalogue or a README only speaks of it."""
_IDS_NAMED = 10


def without_version(paper: str) -> str:
    number, _, version = paper.rpartition("v")
    return number if version.isdigit() and number else paper


def _version(paper: str) -> float:
    """An id without one stands for the newest."""
    return float(paper.removeprefix(without_version(paper))[1:] or math.inf)


class Library:
    """The papers of the store as it is now."""

    def __init__(self, folder: Folder) -> None:
        self.engine: Engine | None = None
        self._fetched: dict[str, str] = {}
        with suppress(StoreNotFoundError):
            store, start = LocalStore(folder.path), arxiv.location_of("")
            self.engine = Engine(*store.current())
            self._fetched = {
                without_version(each.location.removeprefix(start)): instance("source", each.source)[1:-1]
                for each in store.places()
                if each.location.startswith(start)
            }

    def _values(self, subjects: Iterable[str], name: str) -> list[str]:
        graph = self.engine.graph if self.engine else None
        return sorted({value for each in subjects for value in objects(graph, each, name)}) if graph else []

    def _named(self, name: str | None) -> list[lookup.Match]:
        return lookup.exact(self.engine, "paper", name) if self.engine and name else []

    def _titled(self, title: str | None) -> list[str]:
        """A title counts only if it is one paper's whole title."""
        found = {each.iri for each in self._named(title) if plain_key(each.name) == plain_key(title or "")}
        return list(found) if len(found) == 1 else []

    def id_of(self, title: str | None) -> str | None:
        ids = self._values(self._titled(title), "arxivId")
        return ids[0] if len(ids) == 1 else None

    def source_of(self, arxiv_id: str | None, title: str | None) -> str | None:
        """The source that holds the paper's full text, in whichever version."""
        number = arxiv_id and without_version(arxiv_id)
        if number in self._fetched:
            return self._fetched[number]
        papers = [each.iri for each in self._named(number)]
        papers += [each for each in self._titled(title) if not (number and self._values([each], "arxivId"))]
        sources = self._values(papers, "describedIn")
        return next((each for each in sources if FULL_TEXTS.intersection(self._values([each], "format"))), None)


def duration(papers: int) -> str:
    seconds = math.ceil(papers * arxiv.PACE.seconds)
    if seconds < 120:
        return counted(seconds, "second")
    hours, minutes = divmod(round(seconds / 60), 60)
    return " ".join(counted(count, unit) for count, unit in ((hours, "hour"), (minutes, "minute")) if count)


@dataclass(slots=True)
class Plan:
    papers: dict[str, Wanted] = field(default_factory=dict)
    """By id. An interrupted ingest may have fetched some."""
    missing: list[str] = field(default_factory=list)
    """The ids that are still to be fetched."""
    read: list[Ingested] = field(default_factory=list)
    unfetchable: list[Wanted] = field(default_factory=list)
    beyond: int = 0
    """How many more there are than may be fetched."""

    def sentence(self, what: str) -> str:
        count, before = len(self.missing), len(self.papers) - len(self.missing)
        sentences = [
            f"{what}: {counted(count, 'paper')} to fetch from arXiv ({first_few(self.missing, _IDS_NAMED)}). "
            f"At one request every {arxiv.PACE.seconds:g} seconds, that takes about {duration(count)}."
            if count
            else f"{what}: nothing to fetch."
        ]
        rest = {
            "Fetched before an interruption": before,
            "In the store already": len(self.read),
            "Cannot be fetched": len(self.unfetchable),
            "Beyond the number asked for": self.beyond,
        }
        return " ".join([*sentences, *(f"{name}: {number:,}." for name, number in rest.items() if number)])


def plan(wanted: Iterable[Wanted], library: Library, journal: Journal, most: int | None = None) -> Plan:
    """Each paper once, in the newest version that is named. With `most`, the first so many that can be fetched."""
    made, newest = Plan(), dict[str, str]()
    entries = [(each, each.arxiv_id or library.id_of(each.title)) for each in wanted]
    for version in sorted(filter(None, (paper for _, paper in entries)), key=_version):
        newest[without_version(version)] = version
    # These count towards `most`, so that an ingest that goes on fetches no more than one that was not interrupted.
    begun = {paper for paper in newest.values() if journal.has_fetched(arxiv.location_of(paper))}
    room = math.inf if most is None else most - len(begun)
    for each, named in entries:
        paper = named and newest.pop(without_version(named), None)
        if named and not paper:
            continue
        if paper and paper in begun and (most is None or len(made.papers) < most):
            made.papers[paper] = each
        elif source := library.source_of(paper, each.title):
            cause, location = "the store has read this paper", arxiv.location_of(paper) if paper else each.name
            made.read.append(Ingested(location, "skipped", source, notes=(cause,), skipped_for=cause))
        elif len(made.missing) >= room:
            made.beyond += bool(paper)
        elif paper:
            made.papers[paper] = each
            made.missing.append(paper)
        else:
            made.unfetchable.append(each)
    return made
