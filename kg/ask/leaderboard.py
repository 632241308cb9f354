"""Who is best under one protocol?"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from kg.ask import lookup
from kg.ask.engine import Engine
from kg.ask.formatting import counted, first_few
from kg.ask.listing import Listing, grouped
from kg.ask.noise import ties
from kg.ask.repeats import are_within_noise, averaged, is_finished
from kg.ask.results import (
    Result,
    in_unit_of,
    margin_in_unit_of,
    matching,
    model_note,
    partial_boards_of,
    partial_notes,
    place_of,
    result_fields,
)
from kg.ask.verdicts import Code, Group, comparable_groups, what_was_measured

_OF_SEVERAL = {
    Code.SAME_PARTY: "same report: one party measured them all",
    Code.SAME_REPORT: "same report: one table prints them all",
}
_SOURCES_NAMED = 3
_BENCHMARKS_NAMED = 8


@dataclass(frozen=True, slots=True)
class GroupFacts:
    """What a group's label and reason are made of, for the code that lays a leaderboard out."""

    size: int = 0
    codes: frozenset[Code] = frozenset()
    conditions: tuple[str, ...] = ()
    """Its protocol, and whatever else differs between the groups, such as "split = test"."""


@dataclass(frozen=True, slots=True)
class Standing(Result):
    """A result on a leaderboard."""

    group: int
    """Results are ranked only against those with the same number."""
    rank: int | None
    """None for a reference, for a result that stands alone, and where the direction is not known."""
    group_label: str
    """What sets the group apart from the others."""
    group_reason: str
    """Why the group is ranked together, or why it is not ranked."""
    partial: str | None
    """Set where the result's source holds only part of the board."""
    group_facts: GroupFacts = field(default=GroupFacts(), repr=False, compare=False)
    within_noise_of: int | None = None
    """The best rank above its own that it may equal by chance. None also where no error is known."""


def _traits(group: Group) -> dict[str, str | None]:
    first = group.members[0]
    units = "/".join(sorted({each.unit for each in group.members if each.unit}))
    return {"benchmark": first.benchmark, "split": first.split, "better": first.direction, "unit": units or None}


def _origin(group: Group) -> str:
    sources = sorted({each.source for each in group.members})
    papers = {each.paper for each in group.members}
    paper = f"paper {papers.pop()}, in " if len(papers) == 1 and None not in papers else "from "
    return paper + first_few(sources, _SOURCES_NAMED)


def _facts(groups: Sequence[Group]) -> Iterator[GroupFacts]:
    traits = list(map(_traits, groups))
    varying = [name for name in traits[0] if len({each[name] for each in traits}) > 1]
    for group, own in zip(groups, traits, strict=True):
        data = [(name, own[name]) for name in varying if name in ("benchmark", "split")]
        scale = [(name, own[name]) for name in varying if name in ("better", "unit")]
        shown = (*data, *group.members[0].protocol.items(), *scale)
        conditions = tuple(f"{name} = {value}" if value else f"{name} not recorded" for name, value in shown)
        codes = frozenset(each.code for each in group.verdict.reasons) if group.verdict else frozenset[Code]()
        yield GroupFacts(len(group.members), codes, conditions)


def _label(group: Group, facts: GroupFacts) -> str:
    return "; ".join(
        [*facts.conditions, *([] if group.members[0].protocol else ["protocol not recorded"]), _origin(group)]
    )


def _is_ranked(group: Group) -> bool:
    return len(group.members) > 1 and group.members[0].direction is not None and is_finished(group.members[0])


def _reason(group: Group) -> str:
    if not is_finished(group.members[0]):
        return "not ranked: the run did not finish"
    reasons = "; ".join(group.verdict.sentences) if group.verdict else ""
    if group.verdict and len(group.members) > 2:
        reasons = _OF_SEVERAL.get(group.verdict.reasons[0].code, reasons)
    if len(group.members) == 1:
        return "not ranked: no other result is known to be comparable" + (f" ({reasons})" if reasons else "")
    return reasons if _is_ranked(group) else f"comparable ({reasons}), but not ranked: the direction is not known"


def _ranks(group: Group) -> Iterator[tuple[Result, int | None]]:
    """Best first, with equal values sharing a rank, and then the references."""
    first = group.members[0]
    sign = {"higher": -1, "lower": 1}.get(first.direction or "", 0)

    def badness(result: Result) -> Decimal:
        return sign * in_unit_of(result, first)

    rank, previous = 0, None
    ordered = sorted(
        group.members, key=lambda each: (each.is_reference, badness(each), each.method.casefold(), each.id)
    )
    for position, result in enumerate(ordered, start=1):
        if badness(result) != previous:
            rank, previous = position, badness(result)
        yield result, rank if _is_ranked(group) and not result.is_reference else None


def _within_noise(ranked: Sequence[tuple[Result, int | None]]) -> list[int | None]:
    """Those with no rank come last."""
    first = ranked[0][0]
    scores = [(float(in_unit_of(each, first)), margin_in_unit_of(each, first)) for each, rank in ranked if rank]
    found = ties(
        scores, [rank for _, rank in ranked if rank], lambda a, b: are_within_noise(ranked[a][0], ranked[b][0])
    )
    return found + [None] * (len(ranked) - len(scores))


def _disagreements(groups: Iterable[Group]) -> Iterator[str]:
    """One note, however many there are."""
    found = [
        same
        for group in groups
        for same in grouped(group.members, lambda each: (each.method_id, tuple(each.settings.items())))
        if len({in_unit_of(each, same[0]) for each in same}) > 1
    ]
    for same in found[:1]:
        values = first_few([f"{each.written.value} ({place_of(each)})" for each in same])
        others = list(dict.fromkeys(own[0].method for own in found if own[0].method != same[0].method))
        more = f" So {'have' if others[1:] else 'has'} {first_few(others)}." * bool(others)
        yield f"{same[0].method} has different values of {same[0].metric} under the same settings: {values}.{more}"


def _once(results: Iterable[Result]) -> list[Result]:
    """A source may list one row twice."""
    rows = grouped(results, lambda each: (what_was_measured(each), *_row_key(each)))
    return [same[0] for same in rows]


def _row_key(each: Result) -> tuple[object, ...]:
    return each.source_id, each.table_id, each.method_id, each.value, each.date, tuple(each.settings.items())


def _group_order(group: Group) -> tuple[object, ...]:
    """The largest first. Groups are not comparable, so their values must not order them."""
    first = group.members[0]
    return not _is_ranked(group), -len(group.members), tuple(first.protocol.items()), first.split or ""


def _metric_order(groups: Sequence[Group]) -> tuple[object, ...]:
    """The headline metric first, and then those with the most results."""
    results = [result for group in groups for result in group.members]
    return -sum(each.is_headline for each in results), -len(results), results[0].metric.casefold(), results[0].metric_id


def standings(engine: Engine, results: list[Result]) -> Listing[Standing]:
    """The results by metric, in groups, ranked within each. Repeats are one row."""
    results = averaged(engine, results)
    partial = partial_boards_of(engine, results)
    notes = [*partial_notes(partial), *model_note(results)]
    rows: list[Standing] = []
    every = comparable_groups(engine, results)  # All metrics at once: each run of the query has a fixed cost.
    for on_metric in sorted(grouped(every, lambda group: group.members[0].metric_id), key=_metric_order):
        groups = sorted(on_metric, key=_group_order)
        for group, facts in zip(groups, _facts(groups), strict=True):
            number, label, reason = rows[-1].group + 1 if rows else 1, _label(group, facts), _reason(group)
            ranked = list(_ranks(group))
            for (result, rank), tie in zip(ranked, _within_noise(ranked), strict=True):
                own = result_fields(result)
                own.update(group=number, rank=rank, group_label=label, group_reason=reason)
                own["partial"] = partial.get((result.source_id, result.benchmark_id))
                rows.append(Standing(**own, group_facts=facts, within_noise_of=tie))
    return Listing(rows, [*notes, *_disagreements(every)])


def groups_of(rows: Iterable[Standing]) -> list[list[Standing]]:
    return grouped(rows, lambda row: row.group)


def leaderboard(engine: Engine, benchmarks: Sequence[str], metrics: Sequence[str]) -> Listing[Standing]:
    found = matching(engine, (), benchmarks, metrics)
    once = _once(found)
    rows = standings(engine, once)
    notes = list(rows.notes) if rows else [why_empty(engine, each, metrics) for each in benchmarks]
    notes += [f"Listed once: {counted(len(found) - len(once), 'row')} that a source repeats."] * (
        len(once) < len(found)
    )
    for benchmark in benchmarks:
        if others := lookup.longer_benchmark_names(engine, benchmark):
            notes.append(f"Kept apart as other benchmarks: {first_few(others, _BENCHMARKS_NAMED)}.")
    return Listing(rows, notes)


def why_empty(engine: Engine, benchmark: str, metrics: Sequence[str]) -> str:
    others = sorted({each.metric for each in matching(engine, (), [benchmark], ())})
    if others:
        return f"{benchmark} has no results by {' or '.join(metrics)}. It has results by: {', '.join(others)}."
    return f"{benchmark} is named in the store, but has no results."
