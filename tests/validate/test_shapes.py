from pathlib import Path

import pyshacl
import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st
from pyoxigraph import RdfFormat, serialize

from kg import resources
from kg.errors import ShapesError
from kg.rdf.nodes import Entry, Node
from kg.rdf.terms import ONTOLOGY, PREFIXES, TYPE, kg
from kg.validate.faults import find_faults, load_file, pyshacl_faults
from kg.validate.prefilter import ValidSignatures, possibly_invalid
from kg.validate.quarantine import screen
from kg.validate.shapes import load_checks

SOUND = Path(__file__).with_name("sound.ttl")

# For each shape, a change that breaks it: the subject, the property, and its new objects.
BREAKS = {
    "Result-method": ":Result kg:method :Benchmark",
    "Result-benchmark": ":Result kg:benchmark",
    "Result-metric": ":local kg:metric :score, :Method",
    "Result-configuration": ":Result kg:configuration",
    "Result-valueMissing": ":Result kg:value",
    "Result-valueDoubled": ":Result kg:value 1.5, 2.5",
    "Result-valueNumber": ':Result kg:value "high"',
    "Result-unitMissing": ":Result kg:unit",
    "Result-unitDoubled": ":Result kg:unit kg:Percent, kg:UnknownUnit",
    "Result-unitKnown": ":Result kg:unit :furlong",
    "Result-direction": ":Result kg:direction :up",
    "Result-sourceMissing": ":Result kg:source",
    "Result-sourceDoubled": ":Result kg:source :Source, :other",
    "Result-sourceKnown": ":Result kg:source :Paper",
    "Result-split": ':Result kg:split "test", "val"',
    "Result-report": ":Result kg:report :Paper",
    "Result-standardError": ":Result kg:standardError -0.5",
    "Result-standardDeviation": ":Result kg:standardDeviation -0.5",
    "Result-runs": ":Result kg:runs 0",
    "Result-sampleSize": ":Result kg:sampleSize 0",
    "Result-date": ':Result kg:date "last spring"',
    "ValueInRange": ":Result kg:value 165.0",
    "UnitFitsMetric": ":Result kg:unit kg:Second",
    "DirectionOfRegistry": ":Result kg:direction kg:LowerIsBetter",
    "DirectionOfSource": ":local kg:direction kg:HigherIsBetter",
    "DirectionUndisputed": ":Result kg:metric :score",
    "PercentageLikeItsColumn": ":reach a kg:Metric ; rdfs:label 'reach' ."
    + "".join(
        f" :on{value} kg:value {value}.5 ; kg:metric :reach ; kg:unit kg:Percent ; kg:direction kg:HigherIsBetter ;"
        " kg:source :Source ; kg:benchmark :Benchmark ."
        for value in (165, 55, 41)
    ),
    "OneScaleInColumn": ":Result kg:mixedScales true",
    "QuarantinedEntry-reason": ":bad a kg:QuarantinedEntry",
    "QuarantinedEntry-value": ':worse a kg:QuarantinedEntry ; kg:reason "No." ; kg:value 1.5',
    "Configuration-setting": ":Configuration kg:setting :Method",
    "Setting-name": ":Setting kg:settingName",
    "Setting-value": ':Setting kg:settingValue "0", "5"',
    "Setting-kind": ":Setting kg:settingKind kg:Effect",
    "Report-paper": ":Report kg:paper :Source",
    "Paper-identity": ":Paper kg:title",
    "Paper-date": ':Paper kg:date "04/2026"',
    "Paper-topic": ":Paper kg:topic :Task",
    "Method-name": ":Method rdfs:label",
    "Method-size": ':Method kg:size "7B", "72B"',
    "Method-family": ":Method kg:family :Task",
    "Method-base": ":Method prov:wasDerivedFrom :Benchmark",
    "Method-origin": ":Method kg:originPaper :Source",
    "Benchmark-name": ":Benchmark rdfs:label",
    "Benchmark-version": ':Benchmark kg:version "1", "2"',
    "Benchmark-versionOf": ":Benchmark kg:versionOf :Task",
    "Benchmark-task": ":Benchmark kg:task :Topic",
    "Metric-name": ":score rdfs:label",
    "Metric-direction": ":score kg:betterWhen kg:UnknownDirection",
    "Metric-dimension": ":score kg:dimension kg:Time, kg:Number",
    "Unit-factor": "kg:Second kg:factor 0.0",
    "MethodFamily-name": ":MethodFamily rdfs:label",
    "Task-name": ":Task rdfs:label",
    "Topic-name": ":Topic rdfs:label",
    "Source-name": ":Source rdfs:label",
    "Finding-kind": ":Finding kg:findingKind kg:Percent",
    "Finding-text": ":Finding kg:text",
    "Finding-source": ":Finding kg:source",
    "Finding-verdict": ':Finding kg:verdict "helped", "hurt"',
    "Finding-before": ':Finding kg:before "low"',
    "Finding-after": ":Finding kg:after 1.5, 2.5",
    "Finding-basis": ":Finding kg:basis :rumour",
    "Declaration-declaredFor": ":Declaration kg:declaredFor",
    "Declaration-declaredMetric": ":Declaration kg:declaredMetric",
    "Declaration-statedIn": ":Declaration kg:statedIn",
    "Derivation-child": ":Derivation kg:child",
    "Derivation-parent": ":Derivation kg:parent",
    "Derivation-kind": ":Derivation kg:derivationKind kg:Effect",
    "Derivation-statedIn": ":Derivation kg:statedIn",
    "Correction-text": ":fix a kg:Correction",
    "Coverage-coveredBenchmark": ":Coverage kg:coveredBenchmark",
    "Coverage-statedIn": ":Coverage kg:statedIn",
    "Similarity-similarFrom": ":Similarity kg:similarFrom",
    "Similarity-similarTo": ":Similarity kg:similarTo",
    "Similarity-statedIn": ":Similarity kg:statedIn",
}


def changed(*changes):
    graph = load_file(SOUND)
    for change in changes:
        subject, predicate, *objects = change.split(" ", 2)
        insert = f"; INSERT DATA {{ {change} }}" if objects else ""
        graph.update(f"DELETE WHERE {{ {subject} {predicate} ?old }} {insert}", prefixes={**PREFIXES, "": "urn:test:"})
    return graph


def faults(*changes):
    return find_faults(changed(*changes), load_checks())


def name(shape):
    return shape.rpartition("#")[2]


def test_a_sound_graph_passes():
    assert faults() == pyshacl_faults(changed()) == []


def test_every_shape_has_a_break():
    assert {name(check.shape) for check in load_checks()} == BREAKS.keys()


@pytest.mark.parametrize("shape", BREAKS)
def test_the_shape_fails_on_its_break(shape):
    assert shape in {name(fault.shape) for fault in faults(BREAKS[shape])}


@settings(max_examples=30)
@given(st.lists(st.sampled_from(sorted(BREAKS.values())), min_size=1, max_size=12))
def test_the_translated_shapes_report_just_what_pyshacl_does(changes):
    assert faults(*changes) == pyshacl_faults(changed(*changes))


@pytest.mark.parametrize("start", range(4))
def test_plain_pyshacl_on_rdflib_agrees_on_every_break(start):
    graph = changed(*sorted(BREAKS.values())[start::4])
    data = rdflib.Graph().parse(data=serialize(graph, format=RdfFormat.N_TRIPLES), format="nt")
    shapes = sum((rdflib.Graph().parse(path) for path in resources.SHAPES.glob("*.ttl")), rdflib.Graph())
    report = pyshacl.validate(data, shacl_graph=shapes)[1]
    found = {
        (str(report.value(result, rdflib.SH.sourceShape)), str(report.value(result, rdflib.SH.focusNode)))
        for result in report.objects(None, rdflib.SH.result)
    }
    assert found == {(fault.shape, fault.focus) for fault in find_faults(graph, load_checks())}


@pytest.mark.parametrize(
    ("changes", "start"),
    [
        ([":Result kg:value 165.0"], "165 is out of range for accuracy, which cannot be above 100 (percent)."),
        ([":Result kg:unit kg:Fraction"], "65 is out of range for accuracy, which cannot be above 1 (fraction)."),
        ([":Result kg:value -0.5"], "-0.5 is out of range for accuracy, which cannot be below 0 (percent)."),
        (
            [":Result kg:value 165.0", ":Result kg:unit kg:UnknownUnit"],
            "165 is out of range for accuracy, which cannot",
        ),
        ([":Result kg:value 100.000000000000000001"], "100.000000000000000001 is out of range"),
        ([":Result kg:unit kg:Second"], "The unit 'second' does not fit accuracy, which measures proportion."),
        ([":Result kg:metric :score"], "Sources dispute the direction of score on Board: higher is better in a.csv"),
    ],
)
def test_a_message_says_what_is_wrong(changes, start):
    (fault,) = faults(*changes)
    assert fault.message.startswith(start)


def test_a_metric_with_no_maximum_may_pass_100_percent():
    assert faults(":Metric kg:maximum", ":Result kg:value 141.0") == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no shapes"),
        (":s sh:targetClass", "does not load"),
        (':s sh:targetClass :C ; sh:property [ sh:path :p ; sh:maxLength 3 ; sh:message "m" ] .', "sh:maxLength"),
        (":s sh:targetClass :C ; sh:closed true .", "sh:closed"),
        (":s sh:targetNode :n .", "sh:targetNode"),
        (
            ':s sh:targetClass :C ; sh:property [ sh:path [ sh:inversePath :p ] ; sh:minCount 1 ; sh:message "m" ] .',
            "paths",
        ),
    ],
)
def test_shapes_that_cannot_be_checked_are_refused(tmp_path, text, cause):
    (tmp_path / "s.ttl").write_text(f"@prefix sh: <http://www.w3.org/ns/shacl#> . @prefix : <urn:test:> . {text}")
    with pytest.raises(ShapesError, match=cause):
        load_checks(tmp_path)


def as_entries(graph):
    triples = [(str(quad.subject), str(quad.predicate), str(quad.object)) for quad in graph]
    own = sorted({s for s, p, o in triples if p == TYPE and o in (kg("Result"), kg("Finding"))})
    shared = Node("", [triple for triple in triples if triple[0] not in own])
    return [Entry(each, "<urn:test:file>", [t for t in triples if t[0] == each], [shared], each) for each in own]


ENTRY_CHECKS = [each for each in load_checks() if name(each.target) in ("Result", "Finding")]


@pytest.mark.parametrize("shape", sorted({name(check.shape) for check in ENTRY_CHECKS}))
def test_stand_ins_single_out_the_entry_that_breaks_a_shape(shape):
    graph = changed(BREAKS[shape])
    broken = {f"<{fault.focus}>" for fault in find_faults(graph, ENTRY_CHECKS)}
    assert {entry.iri for entry in possibly_invalid(as_entries(graph), ENTRY_CHECKS, ValidSignatures())} == broken


@pytest.mark.parametrize("change", [":Metric kg:maximum 0.5", ":Method a kg:Paper", *sorted(BREAKS.values())])
def test_what_passed_in_an_earlier_batch_hides_no_fault_in_a_later_one(change):
    passed, graph = ValidSignatures(), changed(change)
    assert possibly_invalid(as_entries(changed()), ENTRY_CHECKS, passed) == []
    broken = {f"<{fault.focus}>" for fault in find_faults(graph, ENTRY_CHECKS)}
    for _ in range(2):
        assert {entry.iri for entry in possibly_invalid(as_entries(graph), ENTRY_CHECKS, passed)} == broken


@settings(max_examples=20)
@given(st.lists(st.sampled_from(sorted(BREAKS.values())), min_size=1, max_size=8))
def test_ingest_quarantines_just_the_entries_that_pyshacl_rejects(changes):
    graph, shapes = changed(*changes), {check.shape for check in ENTRY_CHECKS if check.severity == "violation"}
    rejected = {(f"<{each.focus}>", each.message) for each in pyshacl_faults(graph) if each.shape in shapes}
    assert {(entry.iri, reason) for entry, reasons in screen(as_entries(graph)) for reason in reasons} == rejected


@pytest.mark.parametrize(
    "pattern", ["$this ?any 'test'", "$this a ?class ; ?any 'test'", "$this !:other 'test'", "$this k:split 'test'"]
)
def test_a_new_rule_sees_the_properties_that_it_reads(tmp_path, pattern):
    (tmp_path / "s.ttl").write_text(f"""@prefix sh: <http://www.w3.org/ns/shacl#> . @prefix : <urn:test:> .
        :p sh:declare [ sh:prefix "" ; sh:namespace "urn:test:" ], [ sh:prefix "k" ; sh:namespace "{ONTOLOGY}" ] .
        :s sh:targetClass {kg("Result")} ;
           sh:sparql [ sh:prefixes :p ; sh:message "m" ; sh:select "SELECT $this WHERE {{ {pattern} }}" ] .""")
    entries = as_entries(changed(':Result kg:split "val"', ':local kg:split "test"'))
    assert [entry.iri for entry in possibly_invalid(entries, load_checks(tmp_path), ValidSignatures())] == [
        "<urn:test:local>"
    ]
