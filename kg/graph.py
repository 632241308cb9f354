"""The Python face: one method for each command, under the same name."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pyoxigraph import QueryBoolean, QuerySolutions

from kg.api.changes import Changes
from kg.api.choosing import Choosing
from kg.api.corrections import Corrections
from kg.api.judging import Judging
from kg.api.opened import StrPath, question
from kg.api.papers import Papers
from kg.api.publishing import Publishing
from kg.api.sharing import Sharing
from kg.ask import sparql, validation
from kg.ask.compare import Comparison, compare
from kg.ask.effects import Effect, effects
from kg.ask.engine import at_hand
from kg.ask.findings import Finding, findings
from kg.ask.leaderboard import Standing, leaderboard
from kg.ask.lineage import Relative, lineage
from kg.ask.listing import Listing, limited
from kg.ask.matches import PossibleMatch, matches
from kg.ask.named import NamedQuery, named_queries
from kg.ask.results import Result, results
from kg.ask.sources import Source, sources
from kg.export import files, network, rdf
from kg.export.selection import Selection
from kg.ingest.removal import find_places
from kg.rdf.terms import PREFIXES
from kg.store.catalogue import Location

if TYPE_CHECKING:
    import networkx
    import rdflib


def _sources_named(places: list[Location], held: list[Location], name: str) -> set[str]:
    """A dump stands for the sources that it holds, and each of those also goes by its own name and id."""
    by_own_name = (replace(each, location=f"held:/{each.name}") for each in held)
    found = {place.source for place in find_places([*places, *by_own_name], name)}
    dumps = {place.location for place in places if place.source in found}
    return {PREFIXES["source"] + each for each in (*found, *(each.source for each in held if each.location in dumps))}


class Graph(Changes, Choosing, Corrections, Judging, Papers, Publishing, Sharing):
    """A store. Each question is answered from its newest state, whichever process wrote that."""

    @question
    def sources(self, *, limit: int | None = None) -> Listing[Source]:
        return limited(sources(self._engine(), self._origin.places(held_too=True)), limit).of(Source)

    @question
    def results(
        self,
        method: str | None = None,
        benchmark: str | None = None,
        metric: str | None = None,
        *,
        limit: int | None = None,
    ) -> Listing[Result]:
        """Results in the order of their sources. Names are taken in any spelling."""
        return limited(results(self._engine(), method, benchmark, metric), limit).of(Result)

    @question
    def leaderboard(self, benchmark: str, metric: str | None = None, *, limit: int | None = None) -> Listing[Standing]:
        """Best first, in groups of comparable results. With no metric, each of the benchmark's in turn."""
        return limited(leaderboard(self._engine(), benchmark, metric), limit).of(Standing)

    @question
    def compare(self, a: str, b: str, *, limit: int | None = None) -> Listing[Comparison]:
        """Two results by id, or two methods on all that they share."""
        return limited(compare(self._engine(), a, b), limit).of(Comparison)

    @question
    def lineage(self, name: str, *, limit: int | None = None) -> Listing[Relative]:
        """The ancestors and then the descendants of a method, benchmark or paper, in the order of a tree."""
        return limited(lineage(self._engine(), name), limit).of(Relative)

    @question
    def findings(self, text: str | None = None, *, limit: int | None = None) -> Listing[Finding]:
        """The findings that hold every word of the text, themselves or in their paper's title."""
        return limited(findings(self._engine(), text), limit).of(Finding)

    @question
    def effects(self, text: str | None = None, *, limit: int | None = None) -> Listing[Effect]:
        """What helped and what hurt, from stated effects and from controlled contrasts."""
        return limited(effects(self._engine(), text), limit).of(Effect)

    @question
    def matches(self, text: str | None = None, *, limit: int | None = None) -> Listing[PossibleMatch]:
        """Names that are kept apart, but may mean one thing."""
        return limited(matches(self._engine(), text), limit).of(PossibleMatch)

    def queries(self) -> Listing[NamedQuery]:
        """The named queries."""
        return Listing(named_queries().values()).of(NamedQuery)

    @question
    def query(self, query: StrPath, /, **parameters: sparql.Argument) -> Listing[dict[str, Any]] | bool | rdflib.Graph:
        """Run a named query, a file or SPARQL. SELECT gives rows, ASK a bool, CONSTRUCT and DESCRIBE a graph."""
        engine = self._engine()
        answer = sparql.run(engine, query, parameters)
        if isinstance(answer, QuerySolutions):
            return Listing(sparql.rows(answer)).of([variable.value for variable in answer.variables])
        return bool(answer) if isinstance(answer, QueryBoolean) else rdf.as_rdflib(answer)

    def validate(self, file: StrPath | None = None) -> Listing[validation.Problem]:
        """What breaks the shapes in the store, the quarantine included, or else in an RDF file."""
        if file is not None:
            return validation.validate_file(Path(file)).of(validation.Problem)
        return self._origin.steady(lambda: validation.validate_store(self._engine())).of(validation.Problem)

    @question
    def export(
        self,
        file: StrPath,
        format: str | None = None,
        *,
        method: str | None = None,
        benchmark: str | None = None,
        source: StrPath | None = None,
    ) -> Listing[files.Exported]:
        """Write the graph or a part of it, in that format or the extension's. The notes say what is left out."""
        engine = self._engine()
        places = self._origin.places()
        held = list({*self._origin.places(held_too=True)} - {*places})
        chosen = None if source is None else _sources_named(places, held, os.fspath(source))
        files.spare_sources(places, held, Path(file))
        return files.export(Selection(engine, method, benchmark, chosen), Path(file), format)

    @question
    def to_rdflib(self) -> rdflib.Graph:
        """A copy in memory, with the prefixes bound."""
        engine = self._engine()
        return rdf.as_rdflib(rdf.default_triples(at_hand(engine.graph)))

    @question
    def to_networkx(self) -> networkx.MultiDiGraph[str]:
        """A copy. Nodes are IRIs with a `label` and a `type`; an edge has a `type`, which is also its key."""
        engine = self._engine()
        return network.as_networkx(at_hand(engine.graph))


def open(store: StrPath | None = None, *, endpoint: str | None = None) -> Graph:
    """The store in that folder, else in `$KG_STORE`, else in `./.kg`. The first ingest makes it.

    With `endpoint`, questions go to the SPARQL server at that URL, which `Graph.push` has filled.
    """
    return Graph(store, endpoint=endpoint)
