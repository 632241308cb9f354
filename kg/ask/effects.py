"""Does this help?"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from kg.ask.contrasts import Contrast, contrasts, position_of
from kg.ask.engine import Engine
from kg.ask.findings import Finding, all_findings
from kg.ask.listing import Listing, Row, by_key, grouped
from kg.ask.repeats import noise_between
from kg.ask.results import (
    Result,
    converted,
    gain,
    in_unit_of,
    model_note,
    names_of,
    optional_float,
    results_without_origins,
)
from kg.ask.search import Search
from kg.names import plain_key
from kg.resolve.directions import verdict_on

_PLACES = 9
EVIDENCE = {
    "stated": "stated by the paper",
    "ablation": "inferred from an ablation table",
    "contrast": "controlled contrast",
}


@dataclass(frozen=True, slots=True)
class Point(Row):
    """One value of a swept setting, with its score."""

    at: float
    value: float
    sd: float | None
    runs: int | None
    is_best: bool
    id: str


@dataclass(frozen=True, slots=True)
class Case(Row):
    """One measurement of an effect."""

    subject: str | None
    verdict: str | None
    """The source's own, if stated. Else `helped`, `hurt`, `no change`, `no clear effect`, `unclear` or None."""
    before: float | None
    after: float | None
    change: float | None
    source: str
    locator: str
    before_id: str | None
    after_id: str | None
    written_by_model: bool
    basis: str = "stated"
    """How the verdict is known: `stated`, `inferred` from the two numbers, or written by a `model`."""
    curve: tuple[Point, ...] = ()
    """For a sweep, whose ends are `before` and `after`."""
    before_runs: int | None = None
    before_sd: float | None = None
    after_runs: int | None = None
    after_sd: float | None = None
    """Where a side is a mean over runs."""


@dataclass(frozen=True, slots=True)
class Effect(Row):
    """One change on one benchmark by one metric. Changes on different scales are never averaged."""

    intervention: str
    baseline: str | None
    evidence: str
    """`stated` by a paper, an `ablation` that was inferred from its table, or a `contrast` found in the results."""
    benchmark: str | None
    metric: str | None
    unit: str | None
    helped: int
    hurt: int
    other: int
    mean_change: float | None
    min_change: float | None
    max_change: float | None
    """After less before, over the cases that give both."""
    cases: tuple[Case, ...]
    setting: str | None = None
    """For a sweep, what is swept. Each case then has a curve."""


_Heading = tuple[str, str | None, str, str | None, str | None, str | None]


def _effect(heading: _Heading, cases: Sequence[Case]) -> Effect:
    verdicts = Counter(case.verdict for case in cases)
    changes = [Decimal(repr(case.change)) for case in cases if case.change is not None]
    mean = round(float(sum(changes) / len(changes)), _PLACES) if changes else None
    least, most = (optional_float(pick(changes, default=None)) for pick in (min, max))
    others = len(cases) - verdicts["helped"] - verdicts["hurt"]
    return Effect(*heading, verdicts["helped"], verdicts["hurt"], others, mean, least, most, tuple(cases))


def cited_results(engine: Engine, findings: Sequence[Finding]) -> dict[str, Result]:
    cited = {iri for each in findings for iri in (each.before_id, each.after_id) if iri}
    return {each.id: each for each in results_without_origins(engine, result=cited)}


def stated_cases(findings: Sequence[Finding], results: Mapping[str, Result]) -> Iterator[Case]:
    for each in findings:
        before, after, change = each.before, each.after, None
        if (old := results.get(each.before_id or "")) and (new := results.get(each.after_id or "")):
            # The results know their units, and hold the user's corrections.
            before, after = old.value, float(in_unit_of(new, old))
        if before is not None and after is not None:
            change = float(Decimal(repr(after)) - Decimal(repr(before)))
        origin = each.source, each.locator, each.before_id, each.after_id, each.written_by_model, each.basis
        yield Case(each.subject, each.verdict, before, after, change, *origin)


def _once(findings: Sequence[Finding]) -> list[Finding]:
    """Of one paper's findings with the same two numbers, as from its table and its text, the best founded."""
    kept: dict[Hashable, list[Finding]] = defaultdict(list)
    for each in sorted(findings, key=lambda each: (not each.after_id, each.written_by_model)):
        has_numbers = each.before is not None and each.after is not None
        same = kept[(each.paper_id or each.source_id, frozenset((each.before, each.after))) if has_numbers else each.id]
        # What one document gives twice in one way are two measurements that happen to agree.
        if all((other.source_id, other.basis) == (each.source_id, each.basis) for other in same):
            same.append(each)
    ids = {each.id for same in kept.values() for each in same}
    return [each for each in findings if each.id in ids]


def _stated(findings: Sequence[Finding], results: Mapping[str, Result]) -> Iterator[Effect]:
    def topic(each: Finding) -> tuple[str, ...]:
        """Two papers may give one metric on different scales, so each paper's effects stand apart."""
        about = (each.intervention or each.text, each.scope, each.metric)
        return each.source_id, each.basis, *(plain_key(text) for text in about if text)

    for group in grouped(findings, topic):
        first = group[0]
        unit = next((results[each.before_id].unit for each in group if each.before_id), None)
        evidence = "ablation" if first.basis == "inferred" else "stated"
        heading = (first.intervention or first.text, None, evidence, first.scope, first.metric, unit)
        yield _effect(heading, list(stated_cases(group, results)))


def _spread(result: Result, spread: float | None, scale: Result) -> Decimal | None:
    return None if spread is None else converted(Decimal(repr(spread)), result, scale)


def _contrast_case(before: Result, after: Result) -> Case:
    change, lead = gain(after, before)
    errors = [_spread(each, each.sd or each.stderr, before) for each in (before, after)]
    if noise := noise_between(after, before):
        errors = [Decimal(repr(noise.margin))]
    verdict = verdict_on(change, errors, None if lead is None else after.direction)
    one_source = before.source_id == after.source_id
    return Case(
        after.method,
        verdict,
        before.value,
        float(in_unit_of(after, before)),
        float(change),
        before.source if one_source else f"{before.source}; {after.source}",
        f"{before.locator}; {after.locator}" if before.locator != after.locator or not one_source else before.locator,
        before.id,
        after.id,
        before.written_by_model or after.written_by_model,
        "inferred",
        before_runs=before.runs,
        before_sd=before.sd,
        after_runs=after.runs,
        after_sd=optional_float(_spread(after, after.sd, before)),
    )


def _sweep_case(sweep: Contrast, subject: str) -> Case:
    """Its ends give no verdict where it goes further beyond them than they are apart, as around a peak."""
    first, case = sweep.before, _contrast_case(sweep.before, sweep.after)
    values = [float(in_unit_of(each, first)) for each in sweep.curve]
    best = {"higher": max(values), "lower": min(values)}.get(first.direction or "")
    curve = tuple(
        Point(
            position_of(each.settings[sweep.setting]),
            value,
            optional_float(_spread(each, each.sd, first)),
            each.runs,
            value == best,
            each.id,
        )
        for each, value in zip(sweep.curve, values, strict=True)
    )
    turns = max(values) - min(values) > 2 * abs(values[-1] - values[0])
    return replace(case, subject=subject, curve=curve, verdict="unclear" if turns else case.verdict)


def _as_asked(contrast: Contrast, search: Search) -> tuple[Result, Result] | None:
    """The pair, turned so that the value which the user names is the change. None if it is not asked for."""
    before, after = contrast.before, contrast.after
    around = (contrast.setting, after.method, after.benchmark, after.metric)
    if contrast.curve:
        is_asked = search.finds(*around, *(each.settings[contrast.setting] for each in contrast.curve))
        return (before, after) if is_asked else None
    old, new = before.settings[contrast.setting], after.settings[contrast.setting]
    if search.finds(*around, new):
        return before, after
    if search.finds(*around, old):
        return after, before
    return (before, after) if search.finds(*around, old, new) else None


def _topic(new: str, old: str | None, before: Result) -> tuple[_Heading, str]:
    """With the source, where the unit is not known."""
    board = f"{before.benchmark} {before.split}" if before.split else before.benchmark
    return (new, old, "contrast", board, before.metric, before.unit), "" if before.unit else before.source_id


def _topic_of_sweep(sweep: Contrast) -> tuple[_Heading, str]:
    first, last = (each.settings[sweep.setting] for each in (sweep.before, sweep.after))
    return _topic(f"{sweep.setting} from {first} to {last}", None, sweep.before)


def _by_change(cases: Iterable[Case]) -> list[Case]:
    return sorted(cases, key=lambda case: (-(case.change or 0), case.subject or ""))


def _contrasted(found: Sequence[Contrast], search: Search) -> Iterator[Effect]:
    groups: dict[tuple[_Heading, str], list[Case]] = defaultdict(list)
    for contrast in found:
        if not contrast.curve and (pair := _as_asked(contrast, search)):
            before, after = pair
            new, old = (f"{contrast.setting} = {each.settings[contrast.setting]}" for each in (after, before))
            groups[_topic(new, old, before)].append(_contrast_case(before, after))
    for (heading, _), cases in sorted(
        groups.items(), key=lambda item: (str(item[0][0][3:5]), item[0][0][1], str(item[0]))
    ):
        yield _effect(heading, _by_change(cases))


def _swept(found: Sequence[Contrast]) -> Iterator[Effect]:
    groups = by_key((each for each in found if each.curve), _topic_of_sweep)
    for topic in sorted(groups, key=str):
        cases = map(_sweep_case, groups[topic], names_of([each.after for each in groups[topic]]))
        yield replace(_effect(topic[0], _by_change(cases)), setting=groups[topic][0].setting)


def _measurement(before: Result, after: Result) -> Hashable:
    """The same for two numbers in either order, wherever they are printed."""
    return before.benchmark_id, before.metric_id, frozenset((each.method_id, each.value) for each in (before, after))


def effects(engine: Engine, text: str | None) -> Listing[Effect]:
    search = Search(text)
    asked = _once(
        [
            each
            for each in all_findings(engine)
            if each.kind == "effect"
            and search.finds(each.intervention or each.text, each.subject, each.scope, each.metric)
        ]
    )
    results = cited_results(engine, asked)
    tied = [(results.get(each.before_id or ""), results.get(each.after_id or "")) for each in asked]
    said = {_measurement(before, after) for before, after in tied if before and after}
    untied = {(each.source_id, frozenset((each.before, each.after))) for each in asked if not each.after_id}

    def is_new(each: Contrast) -> bool:
        numbers = each.after.source_id, frozenset((each.before.value, each.after.value))
        return bool(each.curve) or (_measurement(each.before, each.after) not in said and numbers not in untied)

    found = contrasts(engine, search, lambda each: is_new(each) and bool(_as_asked(each, search)))
    rows = [*_stated(asked, results), *_contrasted(found, search), *_swept(found)]
    if not rows:
        return Listing(
            [],
            ["No stated effect and no controlled contrast " + (f"mentions '{text}'." if text else "is in the store.")],
        )
    return Listing(rows, model_note(case for row in rows for case in row.cases))
