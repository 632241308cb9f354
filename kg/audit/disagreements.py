"""One measurement with several values: `sources_disagree`, or `mixed_scales` where the digits are the same."""

from collections import Counter
from collections.abc import Container, Hashable, Iterator, Sequence
from itertools import combinations

from kg.ask.listing import by_key, grouped
from kg.ask.results import Result, printed
from kg.audit.coverage import Coverage
from kg.audit.flags import Flag, cited, flag, measure, some
from kg.audit.numbers import agree, are_scaled, decimals, factors, on_scale_of
from kg.audit.settings import are_other_models
from kg.audit.word_lists import is_only, listed, says
from kg.names import metric_name
from kg.rdf.terms import instance
from kg.records import RunBy
from kg.resolve.packed_settings import take_packed
from kg.resolve.settings import resolve_settings

# Of a measurement that more parties give, the first are compared.
MOST_PARTIES = 200
_MEASURES_NAMED = 3
_UNROUNDED = 5
_JITTER = 0.005
_TELLING = 3
_AGREEING, _FEW = 2, 3
_TWO_EXPERIMENTS = "two papers may give two experiments under one name; `kg results` lists all values"


def _measurement(result: Result) -> Hashable:
    """A metric's name may hold settings that another source gives a column: "Avg@1, 200 turns"."""
    name, packed = take_packed(result.metric)
    metric, protocol = result.metric_id, dict(result.protocol)
    if name and packed:
        named = {each.key: each.value.spelling for each in resolve_settings(packed)}
        if all(protocol.get(key, value) == value for key, value in named.items()):
            metric, protocol = instance("metric", metric_name(name).name.key)[1:-1], protocol | named
    return result.method_id, result.benchmark_id, result.split, metric, frozenset(protocol.items())


def _party(result: Result) -> Hashable:
    return result.source_id, result.report_id


def _claims(results: Sequence[Result]) -> list[Result]:
    """Where one table gives a name several values, the name stands for several things."""
    parties = grouped(results, _party)
    return [first for first, *others in parties if all(agree(first, other) for other in others)][:MOST_PARTIES]


def _are_two_submissions(a: Result, b: Result) -> bool:
    """A board that lists one name twice, on two days or without a paper, lists two systems."""
    return a.source_id == b.source_id and (a.date != b.date or not (a.report_id and b.report_id))


def _is_jitter(a: Result, b: Result) -> bool:
    """Two runs of one program differ in digits that nobody would print."""
    value = on_scale_of(a, b) or 0
    return min(decimals(a), decimals(b)) >= _UNROUNDED and abs(value - b.value) <= _JITTER * max(1, abs(b.value))


def _is_cut_off(a: Result, b: Result) -> bool:
    """As 0.6096 is in 0.609."""
    return any(printed(long).startswith(printed(short)) and decimals(short) for long, short in ((a, b), (b, a)))


def _scale_between(a: Result, b: Result) -> int | None:
    """10 or 100, where the digits are the same and no unit accounts for it."""
    return next((factor for factor in (10, 100) if 1 in factors(a, b) and are_scaled(a, b, factor)), None)


def _lacks_its_unit(a: Result, b: Result) -> bool:
    """As CIDEr 1.333 beside 133.3: above 1, nothing shows that it is a fraction."""
    small = min(a, b, key=lambda each: each.value)
    return small.unit is None and small.value > 1 and _scale_between(a, b) is not None


def _differ(a: Result, b: Result, documents: Container[str]) -> bool:
    """Two tables of one document differ in conditions that it need not have named: `two_values` judges those."""
    is_within = a.source_id == b.source_id and a.source_id in documents and not _scale_between(a, b)
    is_explained = (
        is_within or are_other_models(a, b) or _are_two_submissions(a, b) or _is_jitter(a, b) or _is_cut_off(a, b)
    )
    is_apart = not agree(a, b, either_way=True) or _lacks_its_unit(a, b)
    return bool(factors(a, b)) and is_apart and not is_explained


def _has_other_labels(a: Result, b: Result) -> bool:
    """A footnote, a run of its own, or a setting that only one of them states."""
    own, other = (each.settings.keys() - listed("bookkeeping setting") - listed("remark") for each in (a, b))
    return RunBy.INDEPENDENT in (a.run_by, b.run_by) or bool(a.mark or b.mark) or own != other


class _Papers:
    """Papers run a method anew, or quote another of its settings, and seldom say so in the table."""

    def __init__(self, results: Sequence[Result], shared: Sequence[Sequence[Result]], papers: Container[str]) -> None:
        self._tables = Counter(paper for paper, _ in {(each.source_id, each.table_id) for each in results})
        self._papers = papers
        self._agreeing = Counter(
            (frozenset((a.table_id, b.table_id)), method, agree(a, b, either_way=True))
            for claims in shared
            for a, b in combinations((each for each in claims if each.source_id in papers), 2)
            for method in (None, a.method_id)
        )

    def may_be_two_experiments(self, a: Result, b: Result) -> bool:
        """Unless the rest of the row agrees, or all else that the tables share, or the papers have little else."""
        sources, tables = (a.source_id, b.source_id), frozenset((a.table_id, b.table_id))
        if _scale_between(a, b) or not all(each in self._papers for each in sources):
            return False
        same, differing = (self._agreeing[tables, a.method_id, agrees] for agrees in (True, False))
        if same < _AGREEING * differing:
            same, differing = (self._agreeing[tables, None, agrees] for agrees in (True, False))
            are_small = all(self._tables[each] == 1 for each in sources) and differing <= _FEW
            is_plain = are_small or (differing == 1 and same >= _AGREEING and not says("backbone", a.method))
            return not is_plain or _has_other_labels(a, b)
        return says("cost", a.metric) or RunBy.INDEPENDENT in (a.run_by, b.run_by)


def _disputes(
    results: Sequence[Result], documents: Container[str], papers: Container[str], coverage: Coverage
) -> Iterator[list[Result]]:
    alike = grouped((each for each in results if not each.mixed_scales), _measurement)
    shared = [_claims(own) for own in alike if len(own) > 1 and not is_only("kind of model", own[0].method)]
    in_papers = _Papers(results, shared, papers)
    for claims in shared:
        pairs = [pair for pair in combinations(claims, 2) if _differ(*pair, documents)]
        involved = {each.id for pair in pairs if not in_papers.may_be_two_experiments(*pair) for each in pair}
        if pairs and not involved:
            told = f"{claims[0].method} has {cited(pairs[0][0])} and {cited(pairs[0][1])}"
            coverage.skipped("difference", _TWO_EXPERIMENTS, told)
        elif len({each.source_id if each.source_id in documents else each.id for each in claims}) > 1:
            coverage.checked("shared measurement")
        if involved:
            yield [each for each in claims if each.id in involved]


def _is_one_number(dispute: Sequence[Result]) -> bool:
    return all(agree(dispute[0], each) or _scale_between(dispute[0], each) for each in dispute)


def _values(dispute: Sequence[Result]) -> str:
    several_papers = len({each.paper_id for each in dispute}) > 1
    return some((cited(each, with_paper=several_papers) for each in dispute), " against ")


def _on_two_scales(disputes: Sequence[Sequence[Result]]) -> Flag:
    """One short number may be ten times another by chance."""
    first, *others = disputes[0]
    factor = max(_scale_between(first, each) or 0 for each in others)
    told = some((f"{own[0].method} has {_values(own)}" for own in disputes), "; ", _MEASURES_NAMED)
    message = f"{measure(first)} has one score on two scales, a factor of {factor} apart: {told}. State each unit."
    is_proven = len(disputes) > 1 or all(
        len(printed(each).replace(".", "").strip("-0")) >= _TELLING for each in disputes[0]
    )
    # Both scales may be in use, where a unit that was left out would explain them.
    is_proven &= not all(agree(first, each) for each in others)
    return flag("mixed_scales", message, [each for own in disputes for each in own], is_proven=is_proven)


def sources_disagree(
    results: Sequence[Result], documents: Container[str], papers: Container[str], coverage: Coverage
) -> Iterator[Flag]:
    """One flag for each method on each benchmark, and one for each measure that two sources scale differently."""
    by_kind = by_key(_disputes(results, documents, papers, coverage), _is_one_number)
    for disputes in grouped(
        by_kind[True], lambda own: (own[0].benchmark_id, own[0].metric_id, frozenset(each.source_id for each in own))
    ):
        yield _on_two_scales(disputes)
    for disputes in grouped(by_kind[False], lambda own: (own[0].method_id, own[0].benchmark_id)):
        told = some((f"{measure(own[0])} is {_values(own)}" for own in disputes), "; ", _MEASURES_NAMED)
        message = f"Sources disagree on {disputes[0][0].method}: {told}. Nothing recorded explains it."
        yield flag("sources_disagree", message, [each for own in disputes for each in own])
