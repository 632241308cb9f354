"""A source that an older kg read is read again: its corrections go over to the results and names that it has now."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import astuple, replace
from typing import Any

from kg.ask.engine import Engine, subjects
from kg.ask.listing import by_key, grouped
from kg.ask.results import Result, results_of
from kg.errors import StoreError
from kg.ingest.documents import ExtractedDocument
from kg.ingest.tables import numbered_tables
from kg.names import method_name, metric_name
from kg.rdf.terms import PREFIXES, instance
from kg.records import ResultRecord
from kg.resolve.anchors import labels_of, likeliest, row_of, words_of
from kg.resolve.corrections import (
    Decision,
    LineageDeclaration,
    Merge,
    MetricDeclaration,
    ResultDecision,
    TableCorrection,
    Withdrawal,
    moved,
)
from kg.resolve.naming import Naming, scope_key
from kg.resolve.papers import scope_of
from kg.store.change import Change
from kg.store.generations import open_current, reporting_damage

_STAND_IN = re.compile(r", table \d+(?: \(\w+\))?$")


class Rereading:
    """The results in the graph, paired by their places and values with those of the new reading."""

    def __init__(self, old: Sequence[Result], extracted: ExtractedDocument, naming: Naming) -> None:
        self._extracted, self._naming, self._old = extracted, naming, old
        self._records = extracted.extraction.results
        self._now = by_key(self._records, _cell)
        self._here: dict[str, Any] = {"location": extracted.place.location, "source": extracted.place.source}

    def _had(self, kind: str, text: str, scope: str = "", *, is_merged: bool = False) -> list[Result]:
        unmerged, merged = (instance(kind, each.key(kind, text, scope))[1:-1] for each in (Naming(), self._naming))
        return [
            each
            for each in self._old
            if (iri := getattr(each, f"{kind}_id")) == unmerged
            or (iri == merged and (kind in each.set_by_user or not is_merged))
        ]

    def _has(self, kind: str, text: str, scope: str = "") -> list[ResultRecord]:
        source = instance("source", self._here["source"])
        return [
            each
            for each in self._records
            if self._naming.leads_through(kind, getattr(each, kind).name, text, scope)
            and (not scope or scope == scope_key(scope_of(each, source)))
        ]

    def _is_shifted(self, benchmark: str) -> bool:
        """Whether a name such as "Title, table 3" now stands for another table."""
        if not (_STAND_IN.search(benchmark) and (has := self._has("benchmark", benchmark))):
            return False
        return {*map(_cell, has)}.isdisjoint(map(_cell, self._had("benchmark", benchmark)))

    def _renamed(self, kind: str, text: str, had: list[Result], scope: str = "") -> dict[str, list[ResultRecord]]:
        """What the name has become, with its cells. Nothing, if the source still has the name."""
        found: dict[str, list[ResultRecord]] = {}
        if not had or (self._has(kind, text, scope) and not self._is_shifted(text)):
            return found
        for group in grouped(had, lambda each: (each.report_id, getattr(each.written, kind))):
            cells = [self._now[_cell(each)] for each in group if _cell(each) in self._now]
            # A value that stands twice in a row may be either cell, so the name is the one that all cells share.
            names = [{getattr(record, kind).name for record in each} for each in cells]
            if len(shared := set.intersection(*names) if names else set()) == 1:
                name = shared.pop()
                # A name with nothing in common is another reading, and no better spelling.
                if kind == "method" or _STAND_IN.search(text) or words_of(text) & words_of(name):
                    own = (record for each in cells for record in each if getattr(record, kind).name == name)
                    found.setdefault(name, []).extend(own)
        return found

    def _new_names(self, kind: str, text: str) -> list[str]:
        return list(self._renamed(kind, text, self._had(kind, text)))

    def _merges(self, merge: Merge) -> Iterator[Decision]:
        kind, had = merge.kind, self._had(merge.kind, merge.name, merge.scope, is_merged=True)
        for name, cells in self._renamed(kind, merge.name, had, merge.scope).items():
            if Naming().key(kind, name) == self._naming.key(kind, merge.into):
                continue
            if _STAND_IN.search(merge.name):
                own = by_key(self._records, lambda each: each.table)
                for table in numbered_tables(self._extracted):
                    there = own[table.account.locator]
                    if {each.benchmark.name for each in there} == {name} and len({*there} & {*cells}) * 2 > len(there):
                        yield table.with_marks(TableCorrection(table.number, fields={kind: merge.into}, **self._here))
            elif {*self._has(kind, name)} <= {*cells}:
                yield Merge(kind, name, merge.into, **self._here)

    def kept(self, decision: Decision, decisions: Sequence[Decision]) -> Decision:
        """The decision itself, made safe from landing on other cells."""
        match decision:
            case Merge("benchmark", name) if self._is_shifted(name):
                return replace(decision, name=f"formerly {name}")
            case MetricDeclaration(_, str(name)) if self._is_shifted(name):
                return replace(decision, benchmark=f"formerly {name}")
        if isinstance(decision, ResultDecision) and decision.anchor.source == self._here["source"]:
            return decision if decision.anchor.place else self._placed(decision, decisions)
        return decision

    def _placed(self, decision: ResultDecision, decisions: Sequence[Decision]) -> Decision:
        """The first release kept no place with a correction, but its graph has the result there, or has a gap."""
        anchor = decision.anchor
        held = by_key((each for each in self._old if each.written.value == anchor.printed), lambda each: each.locator)
        gone = {each.anchor for each in decisions if isinstance(each, Withdrawal)}
        if anchor in gone:
            rows = {
                place: " ".join(map(row_of, records))
                for (place, printed), records in self._now.items()
                if printed == anchor.printed and len(records) > len(held.get(place, ()))
            }
            labels = set[str]().union(*labels_of(anchor.row))
            rows = {place: row for place, row in rows.items() if len(labels & words_of(row)) * 2 >= len(labels)}
        else:
            rows = {
                place: "|".join(("", "", "", each.split or "", *each.settings.values()))
                for place, results in held.items()
                for each in results
                if (each.set_by_user or each.user_notes)
                and words_of(" ".join(astuple(each.written)[:3])) <= words_of(anchor.row)
            }
        if (place := likeliest(anchor, rows)) is None:
            return decision
        return moved(decision, place=place, alike=len(held[place]) + (anchor in gone))

    def successors(self, decision: Decision) -> Iterator[Decision]:
        """New corrections that say the same of the names as they are now."""
        match decision:
            case Merge() if not decision.is_limited:
                yield from self._merges(decision)
            case LineageDeclaration(method):
                names = self._new_names("method", method)
                yield from (replace(decision, method=name) for name in names if not method_name(name).is_local)
            case MetricDeclaration(metric, benchmark) if not decision.source:
                metrics = self._new_names("metric", metric)
                boards = self._new_names("benchmark", benchmark) if benchmark else []
                for name in (metrics or [metric]) if metrics or boards else ():
                    # What the registry knows of the better name is not overruled in the user's name.
                    if name == metric or not metric_name(name).facts:
                        new = replace(decision, metric=name, minimum=None, maximum=None, **self._here)
                        yield from [replace(new, benchmark=each) for each in boards] or [new]


def _cell(result: Result | ResultRecord) -> tuple[str, str]:
    return result.locator, result.written.value


def earlier_reading(change: Change, extracted: ExtractedDocument, naming: Naming) -> Rereading | None:
    """None if the graph is damaged. A rebuild mends that, and what cannot be carried over then shows as lapsed."""
    with suppress(StoreError), reporting_damage(change.folder):
        graph = open_current(change.folder)
        iris = subjects(graph, "source", PREFIXES["source"] + extracted.place.source)
        return Rereading(results_of(Engine(graph, naming), result=iris), extracted, naming)
    return None
