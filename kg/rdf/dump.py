"""Read RDF in this ontology back into entries and nodes, source by source, with every IRI as it is."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation
from functools import partial
from itertools import repeat
from urllib.parse import unquote

from pyoxigraph import BlankNode, Literal, Quad, RdfFormat, parse

from kg.errors import DocumentError, UnrecognisedDocumentError
from kg.names import benchmark_name, method_name, metric_name, plain_key
from kg.rdf.entities import named_metric_node
from kg.rdf.labels import NAMING_PROPERTIES
from kg.rdf.nodes import Entry, Node, unseen_triples
from kg.rdf.ontology import individual, term_for
from kg.rdf.terms import (
    LABEL,
    ONTOLOGY,
    PREFIXES,
    QUALIFIED_DERIVATION,
    TYPE,
    Triple,
    digest,
    facts,
    instance,
    kg,
    links,
    literal,
    typed,
)
from kg.read.data import check_json_nesting, head, unpacked
from kg.read.document import Document
from kg.read.garbage_collection import collector_paused
from kg.read.limits import IRI, STATEMENTS, TERMS, Tally, check_xml
from kg.records import Basis

_ENTRY_CLASSES = {kg("Result"), kg("Finding"), kg("QuarantinedEntry")}
_NOT_TAKEN_OVER = {kg("Correction"), kg("Unit")}
"""Only the ontology has units: a result with another one is quarantined."""
_SOURCE_ID = re.compile(f"<{re.escape(PREFIXES['source'])}([0-9a-f]{{20}})>")
_COMMENTS = r"\ufeff?(?:\s|#[^\n]*+)*+"
_SYNTAXES = (
    (
        re.compile(_COMMENTS + r"(?:<[^\s<>]*+>|_:\S+)\s+<[^\s<>]*+>\s[^\n]*\.\s*\n(?:<|_:|\Z)"),
        (RdfFormat.N_QUADS, RdfFormat.TRIG),
    ),
    (re.compile(_COMMENTS + r"(?:@prefix|@base|PREFIX\s+[\w-]*:|BASE\s*<|<[a-z]+:[^\s<>]*+>\s)"), (RdfFormat.TRIG,)),
    (re.compile(r'\ufeff?[\s\[]*+\{(?s:.{0,2000}?)"@(?:id|context|graph|type)"'), (RdfFormat.JSON_LD,)),
    (re.compile(r"\ufeff?\s*+(?:<\?xml[^>]*+>\s*+)?<rdf:RDF"), (RdfFormat.RDF_XML,)),
)
_KEYS: dict[str, Callable[[str], str]] = {
    kg("Method"): lambda name: method_name(name).name.key,
    kg("Benchmark"): lambda name: benchmark_name(name).name.key,
    kg("Metric"): lambda name: metric_name(name).name.key,
    kg("Paper"): plain_key,
}


@dataclass
class Entries:
    """Each is made as it is asked for: all at once they would take ten times the memory of their statements."""

    make: Callable[[str], Entry]
    subjects: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.subjects)

    def __iter__(self) -> Iterator[Entry]:
        return map(self.make, self.subjects)


@dataclass
class Part:
    """What a dump holds of one source."""

    name: str
    own: list[Triple]
    entries: Entries
    nodes: list[Node] = field(default_factory=list)


@dataclass(frozen=True)
class Dump:
    parts: dict[str, Part]
    """By source id. The dump's own id has what belongs to no source that `kg` made."""

    @property
    def size(self) -> int:
        return sum(len(part.entries) for part in self.parts.values())


class _Statements:
    """The triples of all the file's graphs, by subject. A triple takes two pointers, as each term is held once."""

    def __init__(self, quads: Iterator[Quad], dump: str) -> None:
        self.about: dict[str, list[str]] = {}
        """Predicates and objects in turn."""
        self.labels: dict[str, str] = {}
        self._terms: dict[str, str] = {}
        self._characters = Tally(TERMS)
        self._blanks = 0
        self._dump = dump
        known, new = self._terms.get, self._new_term
        for count, quad in enumerate(quads):
            if count == STATEMENTS.most:
                raise STATEMENTS.error()
            # One text costs less than three objects of the engine.
            s, p, o = str(quad.triple).split(" ", 2)
            subject = known(s) or new(s, quad.subject)
            pairs = self.about.get(subject) or self.about.setdefault(subject, [])
            if p == LABEL and isinstance(label := quad.object, Literal):
                self.labels[subject] = min(label.value, self.labels.get(subject, label.value))
            else:
                pairs += known(p) or new(p, quad.predicate), known(o) or new(o, quad.object)
        self._terms.clear()

    def _new_term(self, text: str, term: object) -> str:
        # A short prefix can stand for a long IRI any number of times.
        self._characters.add(len(text))
        if isinstance(term, BlankNode):
            ours = instance("node", digest(self._dump, self._blanks))
            self._blanks += 1
        elif isinstance(term, Literal):
            ours = _as_kg_writes(term)
        else:
            IRI.check(len(text) - len("<>"))
            ours = text
        self._terms[text] = ours = text if ours == text else ours
        return ours

    def triples(self, subject: str) -> list[Triple]:
        pairs = self.about[subject]
        return list(dict.fromkeys(zip(repeat(subject), pairs[::2], pairs[1::2])))

    def objects(self, subject: str, predicate: str) -> list[str]:
        pairs = self.about.get(subject, [])
        return list({pairs[at + 1]: None for at in range(0, len(pairs), 2) if pairs[at] == predicate})


def _as_kg_writes(term: Literal) -> str:
    datatype = term.datatype.value
    if datatype == PREFIXES["xsd"] + "decimal":
        try:
            return literal(Decimal(term.value))
        except InvalidOperation:
            pass  # The shapes say what is wrong with it.
    return literal(term.value) if datatype.endswith("#string") else str(term)


def _names(statements: _Statements, subject: str) -> list[Triple]:
    """The store chooses labels from spellings, and finds names by their keys. Other people's RDF has only labels."""
    label = statements.labels.get(subject)
    has_name = any(statements.objects(subject, naming) for naming in NAMING_PROPERTIES)
    if not label:
        # Questions read a setting's value from its label.
        values = [] if has_name else statements.objects(subject, kg("settingValue"))
        return [(subject, kg("spelling"), value if value.startswith('"') else literal(value)) for value in values]
    keys = [] if statements.objects(subject, kg("nameKey")) else statements.objects(subject, TYPE)
    found = (fact for each in keys if each in _KEYS for fact in facts(subject, nameKey=_KEYS[each](label)))
    return [*facts(subject, spelling=None if has_name else label), *found]


def _registry_facts(statements: _Statements, subject: str) -> list[Node]:
    """Under kg's own IRI a metric has the registry's bounds, whether or not the file repeats them."""
    if not subject.startswith(f"<{PREFIXES['metric']}") or statements.objects(subject, kg("dimension")):
        return []
    metric = metric_name(unquote(subject[1:-1].removeprefix(PREFIXES["metric"])))
    known = named_metric_node(metric)
    return [known] if metric.facts and metric.facts.dimension and known.iri == subject else []


class _Splitter:
    def __init__(self, statements: _Statements, dump: str) -> None:
        self._statements, self._dump, self._iri = statements, dump, instance("source", dump)
        self.parts: dict[str, Part] = {}
        self._add_part(dump, "", [typed(self._iri, "Source"), *facts(self._iri, format="rdf")])
        self._sources: dict[str, str] = {}
        self._entries: list[str] = []
        self._nodes: dict[str, Node] = {}
        for subject in sorted(statements.about):
            classes = set(statements.objects(subject, TYPE))
            if kg("Source") in classes:
                self._add_source(subject)
            elif classes & _ENTRY_CLASSES:
                self._entries.append(subject)
            elif not subject.startswith(f"<{ONTOLOGY[:-1]}") and classes.isdisjoint(_NOT_TAKEN_OVER):
                self._nodes[subject] = Node(subject, [], [])

    def _add_part(self, source: str, name: str, own: list[Triple]) -> None:
        self.parts[source] = Part(name, own, Entries(partial(self._entry, instance("source", source))))

    def _add_source(self, subject: str) -> None:
        found = _SOURCE_ID.fullmatch(subject)
        self._sources[subject] = found[1] if found else self._dump
        if found:
            self._add_part(found[1], self._statements.labels.get(subject, found[1]), self._statements.triples(subject))

    def _triples(self, subject: str) -> list[Triple]:
        """A source that is not one of kg's own cannot stand in the store, so the dump takes its place.

        The store links a thing to its derivations. Here that link would bring them into each source that names it.
        """
        return [
            (s, p, self._iri if self._sources.get(o) == self._dump else o)
            for s, p, o in self._statements.triples(subject)
            if p != QUALIFIED_DERIVATION or subject not in self._statements.objects(o, kg("child"))
        ]

    def _needs(self, triples: list[Triple]) -> list[Node | None]:
        units = (individual(o) for _, p, o in triples if p in _POINT_TO_INDIVIDUALS and o.startswith(f"<{ONTOLOGY}"))
        return [*(self._nodes[o] for _, _, o in triples if o in self._nodes), *units]

    def _owners(self, subject: str, *properties: str) -> list[str]:
        sources = (source for name in properties for source in self._statements.objects(subject, kg(name)))
        return [self._sources.get(source, self._dump) for source in sources]

    def _entry(self, source: str, subject: str) -> Entry:
        has_several = source == self._iri and len(self._owners(subject, "source")) > 1
        triples = self._statements.triples(subject) if has_several else self._triples(subject)
        held = {predicate for _, predicate, _ in triples}
        if kg("locator") not in held:
            cited = (self._statements.labels.get(each) for each in self._statements.objects(subject, kg("source")))
            triples += facts(subject, locator=" ".join([subject, *(f"from {name}" for name in cited if name)]))
        if kg("findingKind") in held and kg("basis") not in held:
            triples += links(subject, basis=term_for(Basis.STATED))
        return Entry(subject, source, triples, self._needs(triples), subject)

    def split(self) -> dict[str, Part]:
        for subject, node in self._nodes.items():
            assert isinstance(node.triples, list)
            assert isinstance(node.needs, list)
            node.triples.extend([*self._triples(subject), *_names(self._statements, subject)])
            node.needs.extend([*self._needs(node.triples), *_registry_facts(self._statements, subject)])
            for owner in self._owners(subject, "statedIn", "describedIn"):
                self.parts[owner].nodes.append(node)
        needed: set[str] = set()
        for subject in self._entries:
            owners = self._owners(subject, "source")
            self.parts[owners[0] if len(owners) == 1 else self._dump].entries.subjects.append(subject)
            needed.update(filter(self._nodes.__contains__, self._statements.about[subject][1::2]))
        owned = (node for part in self.parts.values() for node in part.nodes)
        reached: set[Node] = set()
        # Only the set that the walk fills is wanted.
        for _ in unseen_triples([*owned, *map(self._nodes.get, needed)], reached):
            pass
        self.parts[self._dump].nodes += (node for node in self._nodes.values() if node not in reached)
        return self.parts


_POINT_TO_INDIVIDUALS = {
    kg(name) for name in ("unit", "direction", "dimension", "betterWhen", "declaredUnit", "declaredDirection")
}


def _check_nesting(document: Document, rdf_format: RdfFormat) -> None:
    """The parsers of these two have no limits of their own."""
    check = {RdfFormat.RDF_XML: check_xml, RdfFormat.JSON_LD: check_json_nesting}.get(rdf_format)
    if check:
        with unpacked(document) as stream:
            check(iter(partial(stream.read, 1 << 20), b""))


def _parse(document: Document, formats: tuple[RdfFormat, ...], dump: str) -> _Statements:
    _check_nesting(document, formats[0])
    try:
        with unpacked(document) as stream:
            stream.read(3 * document.content.startswith(b"\xef\xbb\xbf"))
            return _Statements(parse(stream, formats[0], base_iri=instance("source", dump)[1:-1]), dump)
    except SyntaxError as error:
        if len(formats) > 1:
            return _parse(document, formats[1:], dump)
        # The parser is given no way to fetch a JSON-LD context.
        cause = (
            "its @context is a link, which kg does not follow" if "LoadDocumentCallback" in str(error) else error.msg
        )
        raise DocumentError(
            f"the RDF cannot be read: {cause}", f"line {error.lineno}" if error.lineno else None
        ) from error


@collector_paused()
def read_dump(document: Document, dump: str) -> Dump | None:
    """None for a file that is no RDF in this ontology. `dump` is the file's id as a source."""
    start = head(document)
    formats = next((formats for pattern, formats in _SYNTAXES if pattern.match(start)), None)
    if (
        formats is None
        or ONTOLOGY[:-1] not in start
        or re.search(r"^\s*(SELECT|ASK|CONSTRUCT|DESCRIBE)\b", start, re.MULTILINE)
    ):
        return None
    statements = _parse(document, formats, dump)
    classes = (each for subject in statements.about for each in statements.objects(subject, TYPE))
    if {*_ENTRY_CLASSES, *_KEYS}.isdisjoint(classes):
        raise UnrecognisedDocumentError("RDF with no results, findings or papers")
    return Dump(_Splitter(statements, dump).split())
