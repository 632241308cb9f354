"""What a document says that methods derive from: in its sentences, its columns and its names."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from kg.extract.lineage.clauses import OWN, Statement
from kg.extract.lineage.labels import in_list_of_facts, in_list_of_models, in_settings
from kg.extract.lineage.namesakes import in_checkpoints, in_names, in_title
from kg.extract.lineage.prose import in_abstract, paragraphs_of, stated_in
from kg.extract.lineage.sentences import Vocabulary, is_coined, is_shared, may_be_a_method
from kg.extract.lineage.subject import subject_of
from kg.extract.lineage.words import is_listed
from kg.names import method_name
from kg.names.usage import usage_key
from kg.read.table import Reading
from kg.records import Basis, DerivationKind, DerivationRecord, Extraction, MethodRecord, PaperRecord, Paragraph

__all__ = ["with_lineage"]


def with_lineage(extraction: Extraction, reading: Reading, own: str | None = None) -> Extraction:
    """`own` is the document's method, where the caller knows it."""
    results, paper = extraction.results, reading.paper
    introduced = (work.name for each in extraction.profiles for work in each.introduces)
    own = own or next(introduced, None)
    methods = {each.method.name for each in results}
    others = {name for each in results for name in (each.benchmark.name, each.metric.name)}
    if not (own or paper):
        own = subject_of(reading, Vocabulary(methods, others, ""))
    vocabulary = Vocabulary({*methods, *filter(None, [own])}, others, reading.typeset or reading.text)
    own = own if own and _is_distinctive(own, reading) else None
    scored = {each.number for each in extraction.tables if each.results}
    unscored = (table for number, table in enumerate(reading.tables, 1) if number not in scored)
    paragraphs = list(paragraphs_of(reading))
    stated = list(_from_prose(stated_in(reading, paragraphs, vocabulary, own), own, paper))
    steps = _settled(
        chain(
            extraction.derivations,
            stated,
            _by_size(stated, methods),
            in_abstract(paper, vocabulary, own) if paper else (),
            in_settings(results),
            *(in_list_of_models(table, own) for table in unscored),
            in_list_of_facts(paragraphs, own) if own and not paper else (),
            in_names(results, own, reading.title or ""),
            in_title(reading.title or "", own) if own else (),
            () if paper else in_checkpoints(paragraphs),
        )
    )
    built_on = [replace(step, child=paper) for step in steps if _is_step_of(step, own)] if paper and own else []
    # A page with no results is kept for the methods that it describes.
    described = (step.child for step in steps if isinstance(step.child, MethodRecord) and not results)
    return replace(
        extraction,
        methods=extraction.methods or tuple(dict.fromkeys(described)),
        derivations=_settled((*steps, *built_on)),
    )


def _is_distinctive(own: str, reading: Reading) -> bool:
    """A doubtful guess at the document's method must not give a common word, or a class of models, a lineage."""
    is_word = (
        not is_coined(own) and f" {own.lower()} " in reading.text and not (reading.title or "").startswith(f"{own}:")
    )
    is_class = is_listed(own, "architecture") or re.fullmatch(r"[A-Z]{2,5}s|.*[:,]", own)
    return not (is_class or (is_word and own.isalpha())) and may_be_a_method(own) and is_shared(own)


def _is_edition(name: str, own: str) -> bool:
    """As "Wren-7B" and "Rook + Wren" are of Wren."""
    holds = re.search(rf"(?<![^\W_]){re.escape(own)}(?![a-z])", name)
    return bool(holds) or usage_key(name).removesuffix("s") == usage_key(own).removesuffix("s")


def _is_step_of(step: DerivationRecord, own: str) -> bool:
    is_own = isinstance(step.child, MethodRecord) and _is_edition(step.child.name, own)
    return is_own and not _is_edition(step.parent.name, own)


def _from_prose(
    stated: Iterable[tuple[Statement, Paragraph]], own: str | None, paper: PaperRecord | None
) -> Iterator[DerivationRecord]:
    for statement, sentence in stated:
        parent = statement.parent.name
        child: MethodRecord | PaperRecord | None = MethodRecord(statement.child.name)
        if statement.child is OWN:
            is_itself = own and _is_edition(parent, own)
            child = None if is_itself else MethodRecord(own) if own and not statement.is_mere_use else paper
        if child:
            yield DerivationRecord(child, MethodRecord(parent), statement.kind, sentence.text, sentence.locator)


def _by_size(steps: list[DerivationRecord], methods: set[str]) -> Iterator[DerivationRecord]:
    """Where Wren is trained from Rook-7B and Rook-32B, the row Wren-7B is from Rook-7B."""
    sized = defaultdict(list)
    for step in steps:
        if size := method_name(step.parent.name).size:
            sized[_key(step.child), size].append(step)
    for row in sorted(methods) if sized else ():
        meaning = method_name(row)
        found = sized.get((meaning.family.key, meaning.size or ""), []) if meaning.family else []
        if len({_key(step.parent) for step in found}) == 1:
            yield replace(found[0], child=MethodRecord(row), basis=Basis.INFERRED)


def _key(work: MethodRecord | PaperRecord) -> str:
    return method_name(work.name).name.key.removesuffix("s") if isinstance(work, MethodRecord) else ""


def _settled(steps: Iterable[DerivationRecord]) -> tuple[DerivationRecord, ...]:
    """One step for each pair: a stated one, of the kind that says most. A pair that is read both ways has none."""
    kinds = list(DerivationKind)
    best: dict[tuple[str, str], DerivationRecord] = {}
    for step in sorted(steps, key=lambda step: (step.basis is not None, kinds.index(step.kind))):
        best.setdefault((_key(step.child), _key(step.parent)), step)
    # "Wren-Rook-7B" need not be named after Rook, where it is tuned from Rook-7B.
    parents = ((child, method_name(step.parent.name)) for (child, _), step in best.items())
    families = {(child, parent.family.key) for child, parent in parents if parent.family and parent.parameters}
    return tuple(
        step for pair, step in best.items() if pair[::-1] not in best and not (step.basis and pair in families)
    )
