"""All that one document says, as entries and nodes."""

from collections.abc import Iterable, Iterator, Mapping

from kg.names.settings import BASE_MODEL
from kg.rdf.entities import benchmark_node, configuration_node, method_node, metric_node, paper_node
from kg.rdf.nodes import Entry, Node, iri_of
from kg.rdf.ontology import direction_node, term_for, unit_node
from kg.rdf.statements import Attribution, coverage_node, declaration_node, derivation_node, profile_nodes, step_node
from kg.rdf.terms import TYPE, Triple, address, digest, facts, instance, kg, links, literal, typed
from kg.records import Basis, Extraction, FindingRecord, MethodRecord, PaperRecord, ReportRecord, ResultRecord
from kg.resolve.anchors import summary_of
from kg.resolve.directions import Declaration
from kg.resolve.naming import Naming
from kg.resolve.papers import scope_of
from kg.resolve.results import ResolvedResult, measured_effect, resolve
from kg.resolve.scales import telling_digits


def _entry_iris(source: str, kind: str, texts: Iterable[tuple[str, ...]]) -> Iterator[str]:
    """From the text as written, so that a new alias, a better rule or a correction leaves ids as they are."""
    occurrences: dict[str, int] = {}
    for text in texts:
        key = digest(source, kind, *text)
        count = occurrences[key] = occurrences.get(key, 0) + 1
        yield instance(kind, key if count == 1 else digest(key, count))


def result_iris(source: str, records: Iterable[ResultRecord]) -> Iterator[str]:
    texts = (
        (each.locator, each.written.method, each.written.benchmark, each.written.metric, each.written.value)
        for each in records
    )
    return _entry_iris(source, "result", texts)


def _fingerprint(record: ResultRecord, method: Node, benchmark: Node, metric: Node) -> str | None:
    """Equal for the same digits, be they a fraction or a percentage, under names that may be one.

    The starts of the names keep the results few that share one, and still find "Wren" for "Wren (full)" and "PondQA"
    for "PondQA 2.0". Two digits agree by chance too often for that, so they need the same benchmark and metric.
    """
    digits = record.value and telling_digits(record.value)
    if not digits:
        return None
    own, data = (each.iri[:-1].rpartition("/")[2] for each in (method, benchmark))
    return digest(own[:3], data[:4] if len(digits) > 2 else data + metric.iri, digits)[:12]


def _written_on(extraction: Extraction) -> str | None:
    return (
        extraction.profiles[0].paper.date if extraction.full_text and extraction.profiles else None
    ) or extraction.date


def _is_itself(method: Node, base: Node) -> bool:
    """A table of fine-tunes often names the untouched model, or its family, as its own base."""
    return base.iri == method.iri or (method.iri, kg("family"), base.iri) in method.triples


class SourceDescription:
    """The triples of one source. They depend on nothing else in the store, so the order of ingest cannot matter."""

    def __init__(
        self, source_id: str, kind: str, sha256: str, extraction: Extraction, naming: Naming, papers: Mapping[str, str]
    ) -> None:
        self.iri = instance("source", source_id)
        self._extraction = extraction
        self._naming = naming
        self._resolution = resolve(extraction, naming)
        self.notices = [*extraction.notices, *self._resolution.notices]
        self._attribution = Attribution(
            self.iri, Basis.MODEL if extraction.written_by_model else Basis.STATED, naming, papers
        )
        self._mark = term_for(Basis.MODEL) if extraction.written_by_model else None
        self._declarations: dict[Declaration, Node] = {}
        self._reports: dict[tuple[ReportRecord, str], Node] = {}
        # A step in the document's own words stands for the bare one that a setting would give.
        self._stated_steps = dict(self._steps())
        self._derivations = dict(self._stated_steps)
        self.triples: list[Triple] = [
            typed(self.iri, "Source"),
            *facts(self.iri, format=kind, sha256=sha256, title=extraction.title, date=extraction.date),
            *facts(self.iri, writtenOn=_written_on(extraction)),
            *links(self.iri, url=address(extraction.url), basis=self._mark),
        ]

    def nodes(self) -> Iterator[Node]:
        """What the source says apart from its entries."""
        for declaration in self._resolution.declarations:
            yield self._declaration(declaration)
        for record in self._extraction.methods:
            method = self._attribution.method(record, self.iri)
            yield method
            yield from self._lineage(method, record.derived_from, self.iri, None)
        yield from self._stated_steps.values()
        for coverage in self._extraction.coverage:
            yield coverage_node(coverage, self._attribution)
        for profile in self._extraction.profiles:
            yield from profile_nodes(profile, self._attribution)

    def entries(self) -> Iterator[Entry]:
        """The results, and then the findings, which may point to them."""
        findings = self._extraction.findings
        cited = {record for each in findings for record in (each.before_result, each.after_result) if record}
        iris: dict[ResultRecord | None, str] = {}
        resolved: dict[ResultRecord | None, ResolvedResult] = {}
        for result, iri in zip(self._resolution.results, result_iris(self.iri, self._extraction.results), strict=True):
            entry = self._result(result, iri)
            if cited and result.record in cited:
                iris[result.record], resolved[result.record] = entry.iri, result
            yield entry
        keys = ((each.locator, each.kind) for each in findings)
        for finding, iri in zip(findings, _entry_iris(self.iri, "finding", keys), strict=True):
            ends = resolved.get(finding.before_result), resolved.get(finding.after_result)
            yield self._finding(
                measured_effect(finding, *ends) if finding.basis is Basis.INFERRED else finding, iri, iris
            )

    def _declaration(self, declaration: Declaration) -> Node:
        if declaration not in self._declarations:
            self._declarations[declaration] = declaration_node(declaration, self._attribution)
        return self._declarations[declaration]

    def _report(self, report: ReportRecord, benchmark: Node) -> Node:
        board = benchmark.iri if report.from_collection else ""
        if (known := self._reports.get((report, board))) is None:
            paper = self._attribution.paper(report.paper)
            iri = instance("report", digest(board if paper and board else self.iri, iri_of(paper), report.name))
            triples = [typed(iri, "Report"), *links(iri, paper=iri_of(paper)), *facts(iri, spelling=report.name)]
            known = self._reports[report, board] = Node(iri, triples, (paper,))
        return known

    def _steps(self) -> Iterator[tuple[tuple[str, str], Node]]:
        for record in reversed(self._extraction.derivations):
            child, parent = self._work(record.child), self._work(record.parent)
            if not _is_itself(child, parent):
                yield (child.iri, parent.iri), step_node(record, child, parent, self._attribution)

    def _work(self, record: MethodRecord | PaperRecord) -> Node:
        if isinstance(record, PaperRecord):
            return paper_node(record, self._attribution.papers)
        return self._attribution.method(record, self.iri)

    def _lineage(self, method: Node, bases: Iterable[str], scope: str, locator: str | None) -> Iterator[Node]:
        for name in bases:
            base = method_node(MethodRecord(name), scope, self._naming)
            if not _is_itself(method, base):
                if (method.iri, base.iri) not in self._derivations:
                    self._derivations[method.iri, base.iri] = derivation_node(method, base, self._attribution, locator)
                yield self._derivations[method.iri, base.iri]

    def _set_by_user(self, record: ResultRecord, scope: str) -> list[str]:
        if not (record.set_by_user or self._naming.renames):
            return []
        names = {"method": record.method.name, "benchmark": record.benchmark.name, "metric": record.metric.name}
        renamed = (kind for kind, name in names.items() if self._naming.is_set_by_user(kind, name, scope))
        return sorted({*record.set_by_user, *renamed})

    def _result(self, result: ResolvedResult, iri: str) -> Entry:
        record, written = result.record, result.record.written
        scope = scope_of(record, self.iri)
        method = self._attribution.method(record.method, scope)
        benchmark = benchmark_node(record.benchmark, self._naming)
        metric = metric_node(record.metric.name, self._naming, record.metric.is_initials)
        related = (
            ("method", method),
            ("benchmark", benchmark),
            ("metric", metric),
            ("configuration", configuration_node(result.settings)),
            ("unit", unit_node(result.scale.unit)),
            ("direction", direction_node(result.direction)),
            ("report", self._report(record.report, benchmark) if record.report else None),
            ("quotedIn", self._report(record.quoted_in, benchmark) if record.quoted_in else None),
            ("declaration", self._declaration(result.declaration) if result.declaration else None),
        )
        triples = [(iri, TYPE, kg("Result")), (iri, kg("source"), self.iri)]
        triples += [(iri, kg(name), node.iri) for name, node in related if node]
        triples += links(
            iri,
            unitBasis=term_for(result.scale.basis),
            directionBasis=term_for(result.direction_basis),
            runBy=term_for(record.run_by),
            basis=term_for(Basis.MODEL) if record.written_by_model else self._mark,
        )
        triples += facts(
            iri,
            value=record.value,
            fingerprint=_fingerprint(record, method, benchmark, metric),
            locator=record.locator,
            split=result.split,
            mark=record.mark,
            writtenMethod=written.method,
            writtenBenchmark=written.benchmark,
            writtenMetric=written.metric,
            writtenValue=written.value,
            standardError=record.stderr,
            standardDeviation=record.sd,
            runs=record.runs,
            sampleSize=record.sample_size,
            date=record.date,
            externalId=record.external_id,
            mixedScales=result.scale.mixed or None,
            note=record.note,
            isBold=record.is_bold or None,
            isHeadline=record.is_headline or None,
            verified=record.verified,
        )
        triples += [(iri, kg("doubt"), literal(text)) for text in dict.fromkeys(each.message for each in record.doubts)]
        triples += [(iri, kg("namedByModel"), literal(part)) for part in record.named_by_model]
        for text in record.user_notes:
            triples += facts(iri, userNote=text)
        for field in self._set_by_user(record, scope):
            triples += facts(iri, setByUser=field)
        needs = [node for _, node in related]
        bases = [each.value.spelling for each in result.settings if each.key == BASE_MODEL and not each.is_baseline]
        if bases or record.method.derived_from:
            needs += self._lineage(method, (*record.method.derived_from, *bases), scope, record.locator)
        return Entry(iri, self.iri, triples, needs, summary_of(record))

    def _finding(self, record: FindingRecord, iri: str, results: dict[ResultRecord | None, str]) -> Entry:
        paper = self._attribution.paper(record.paper)
        triples = [
            typed(iri, "Finding"),
            *links(iri, source=self.iri, findingKind=term_for(record.kind), paper=iri_of(paper)),
            *links(iri, basis=term_for(record.basis or self._attribution.basis)),
            *links(iri, beforeResult=results.get(record.before_result), afterResult=results.get(record.after_result)),
            *facts(iri, text=record.text, locator=record.locator, verdict=record.verdict),
            *facts(iri, intervention=record.intervention, subject=record.subject, scope=record.scope),
            *facts(iri, measure=record.metric, before=record.before, after=record.after, quotation=record.quotation),
        ]
        return Entry(iri, self.iri, triples, (paper,), f"the finding '{record.text}'")
