import re
from decimal import Decimal

import pytest
from rdflib import OWL, RDF, RDFS, SKOS, BNode, Graph, Literal, Namespace, URIRef

from kg import resources
from kg.rdf.ontology import term_for, word_for
from kg.rdf.terms import ONTOLOGY, instance, literal
from kg.records import Basis, Direction, FindingKind, RunBy, SettingKind

KG = Namespace(ONTOLOGY)


@pytest.fixture(scope="module")
def ontology():
    graph = Graph()
    for path in resources.ONTOLOGY.glob("*.ttl"):
        graph.parse(path)
    return graph


def own(terms):
    return {term for term in terms if isinstance(term, URIRef) and term.startswith(ONTOLOGY)}


def test_every_term_has_a_label_and_a_definition(ontology):
    terms = own(ontology.subjects())
    assert {KG.Paper, KG.Method, KG.Benchmark, KG.Result, KG.Configuration, KG.Finding} <= terms
    assert [
        term for term in terms if not (ontology.value(term, RDFS.label) and ontology.value(term, SKOS.definition))
    ] == []


def test_every_class_is_aligned_with_another_vocabulary(ontology):
    classes = set(ontology.subjects(RDF.type, OWL.Class))
    assert [each for each in classes if not set(ontology.objects(each, RDFS.subClassOf)) - classes] == []


def test_the_main_file_opens_with_the_six_classes_and_the_four_that_support_them():
    classes = re.findall(r"^kg:(\w+) a owl:Class", (resources.ONTOLOGY / "kg.ttl").read_text(), re.MULTILINE)
    assert " ".join(classes[:10]) == "Paper Method Benchmark Result Configuration Finding Metric Task Source Report"
    assert not {"Declaration", "Derivation", "QuarantinedEntry", "Correction"} & set(classes)


def test_the_version_iri_names_the_version(ontology):
    (iri,) = ontology.subjects(RDF.type, OWL.Ontology)
    assert str(ontology.value(iri, OWL.versionIRI)) == f"{iri}/{ontology.value(iri, OWL.versionInfo)}"


def test_only_individuals_are_aligned_by_a_skos_match(ontology):
    matched = set(ontology.subjects(SKOS.closeMatch | SKOS.exactMatch))
    assert KG.Percent in matched
    assert matched <= set(ontology.subjects(RDF.type, OWL.NamedIndividual))


@pytest.mark.parametrize("enumeration", [Basis, Direction, FindingKind, RunBy, SettingKind])
def test_each_member_of_an_enumeration_is_the_one_individual_with_that_label(ontology, enumeration):
    individuals = set(ontology.subjects(RDF.type, OWL.NamedIndividual))
    for member in enumeration:
        (iri,) = individuals & set(ontology.subjects(RDFS.label, Literal(member.value)))
        assert (term_for(member), word_for(str(iri))) == (f"<{iri}>", member.value)


def test_every_term_in_use_is_defined(ontology, examples):
    files = [*resources.QUERIES.rglob("*.rq"), *resources.SHAPES.glob("*.ttl")]
    written = {KG[name] for path in files for name in re.findall(r"\bkg:(\w+)", path.read_text())}
    stored = own(term for triple in examples.to_rdflib() for term in triple)
    assert (written | stored) - own(ontology.subjects()) == set()


def test_the_graph_has_no_blank_node_and_one_label_for_each_thing(examples):
    graph = examples.to_rdflib()
    assert not any(isinstance(term, BNode) for triple in graph for term in triple)
    labelled = list(graph.subjects(RDFS.label))
    assert len(labelled) == len(set(labelled)) > 0


@pytest.mark.parametrize(
    ("value", "text"),
    [("1E-7", "0.0000001"), ("76.50", "76.5"), ("100", "100"), ("0.1234567890123456789012", "0.123456789012345679")],
)
def test_a_decimal_is_written_so_that_the_engine_reads_it(value, text):
    assert literal(Decimal(value)).startswith(f'"{text}"^^')


def test_long_keys_give_short_iris_that_stay_apart():
    first, second = instance("method", "x" * 500 + "a"), instance("method", "x" * 500 + "b")
    assert first != second
    assert len(first) < 120


def test_any_text_in_a_name_stays_text(graph, add):
    name = 'Net" . } <x> \\textbf{ü} 模型 $1'
    add("a.csv", {"method": name})
    (result,) = graph.results(method=name)
    assert result.written.method == name
