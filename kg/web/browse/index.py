"""Search over every name and finding."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from kg.ask import lookup
from kg.ask.engine import Engine, is_by_model, subjects
from kg.ask.listing import Row, by_key
from kg.rdf.terms import ONTOLOGY

_MOST_WORDS = 30


@dataclass(frozen=True, slots=True)
class Hit(Row):
    kind: str
    """`benchmark`, `task`, `method`, `paper`, `topic`, `metric`, `finding` or `source`."""
    id: str
    """A finding has its paper's, or else its source's."""
    name: str
    detail: str | None = None
    written_by_model: bool = False
    finding_id: str | None = field(default=None, repr=False)


@dataclass(frozen=True, slots=True)
class IndexEntry:
    hit: Hit
    text: str
    is_bare: bool = False
    """It is named, but has no results."""


def _squeezed(text: str) -> str:
    """So that "qwen 2.5 vl" finds Qwen2.5-VL."""
    return re.sub(r"[^\w+]+|_", "", unicodedata.normalize("NFKC", text).casefold())


def _named(engine: Engine) -> Iterator[IndexEntry]:
    for iri, rows in by_key(engine.select("labels"), lambda row: row["node"]).items():
        classes = {row["class"].removeprefix(ONTOLOGY) for row in rows}
        kind = min(classes).removesuffix("Family").lower()
        spellings = {rows[0]["name"], *(row["spelling"] or "" for row in rows)}
        is_bare = kind in ("method", "benchmark") and not any(subjects(engine.graph, kind, iri))
        detail = ("all sizes" if "MethodFamily" in classes else "no results of its own") if is_bare else None
        yield IndexEntry(Hit(kind, iri, rows[0]["name"], detail), " ".join(map(_squeezed, spellings)), is_bare)


def entries(engine: Engine) -> list[IndexEntry]:
    """It reads only the words, since the first search waits for it: whole findings and sources take twice as long."""
    named, rows = list(_named(engine)), engine.select("mentions")
    documents = [Hit("source", row["source"], row["name"], row["title"]) for row in rows if not row["finding"]]
    names = {hit.id: hit.name for hit in (*documents, *(entry.hit for entry in named))}
    findings = (
        Hit("finding", owner, row["text"], names.get(owner), is_by_model(row), row["finding"])
        for row in rows
        if row["finding"] and (owner := row["paper"] if row["paper"] in names else row["source"])
    )
    return [
        *named,
        *(IndexEntry(hit, _squeezed(hit.name)) for hit in findings),
        *(IndexEntry(hit, f"{_squeezed(hit.name)} {_squeezed(hit.detail or '')}") for hit in documents),
    ]


def search(engine: Engine, index: Iterable[IndexEntry], text: str) -> list[Hit]:
    """What holds every word, or goes by that name in the registries. The very name comes first."""
    words, whole = set(filter(None, map(_squeezed, text.split()[:_MOST_WORDS]))), _squeezed(text)
    if not words:
        return []
    meant = {
        each.iri for kind in ("benchmark", "method", "metric", "paper") for each in lookup.exact(engine, kind, text)
    }

    def is_meant(entry: IndexEntry) -> bool:
        return entry.hit.id in meant and entry.hit.kind != "finding"

    def order(entry: IndexEntry) -> tuple[object, ...]:
        hit = entry.hit
        is_mention = hit.kind in ("finding", "source")
        return not is_meant(entry), is_mention, whole not in entry.text, entry.is_bare, len(hit.name), hit.name, hit.id

    found = (entry for entry in index if all(word in entry.text for word in words) or is_meant(entry))
    return [entry.hit for entry in sorted(found, key=order)]
