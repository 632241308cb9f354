"""What people see of each answer."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from kg.ask.formatting import ARROWS, counted, number, roughly, short_id, unit_sign
from kg.ask.leaderboard import Standing, groups_of
from kg.ask.listing import by_key, grouped
from kg.ask.results import Result, board_of, printed, printed_spread
from kg.ask.verdicts import COMPARABLE
from kg.cli.output import Section
from kg.rdf.terms import PREFIXES

if TYPE_CHECKING:
    from kg.ask.compare import Comparison
    from kg.ask.sources import Source
    from kg.ask.validation import Problem


_SAMPLES = 2
_MODEL = "model-written"
_KNOWN_BY = {"registry": ", by the registry", "inferred": ", inferred", "model": f", {_MODEL}", "user": ", set by you"}


def value_of(result: Result) -> str:
    value = printed(result) + unit_sign(result.unit)
    if result.sd is not None:
        return f"{value} ± {printed_spread(result)} ({counted(result.runs, 'run') if result.runs else 'sd'})"
    return value + f" ± {number(result.stderr)}" * (result.stderr is not None)


def settings_text(settings: Mapping[str, str]) -> str:
    return ", ".join(f"{key}={value}" for key, value in settings.items())


def marked(text: str, by_model: bool) -> str:
    return f"{text} ({_MODEL})" if by_model else text


def _source(row: Result) -> str:
    return marked(row.source, row.written_by_model)


def _place(row: Result) -> str:
    return marked(f"{row.source}, {row.locator}", row.written_by_model)


def _metric(result: Result) -> str:
    return f"{result.metric} {ARROWS[result.direction]}" if result.direction else result.metric


def _marks(result: Result) -> str:
    marks = (
        "reference" * result.is_reference,
        "headline" * result.is_headline,
        "verified" * bool(result.verified),
        "mixed scales" * result.mixed_scales,
        "in doubt" * bool(result.doubts),
        result.mark,
        "quoted" * (result.run_by == "quoted"),
        f"copy from {result.origin_source}" * bool(result.origin_source),
        f"{', '.join(result.set_by_user)} set by you" * bool(result.set_by_user),
        f"{', '.join(result.named_by_model)} chosen by a model" * bool(result.named_by_model),
        f"printed as {result.written.value}" * ("value" in result.set_by_user),
        *(f"your note: {note}" for note in result.user_notes),
    )
    return "; ".join(mark for mark in marks if mark)


def grid(rows: Sequence[Result]) -> list[dict[str, str]]:
    """A table as it was understood: a line for each column of numbers, with its first few."""
    columns = by_key(
        rows, lambda row: (board_of(row), _metric(row), row.unit or "not known", settings_text(row.protocol))
    )
    return [
        {
            **dict(zip(("benchmark", "metric", "unit", "protocol"), column, strict=True)),
            "results": str(len(own)),
            "such as": "; ".join(f"{row.method} {printed(row)}" for row in own[:_SAMPLES]),
        }
        for column, own in columns.items()
    ]


def results(rows: Sequence[Result]) -> Iterator[Section]:
    """What all of a source's rows share stands once, above them."""
    for own in grouped(rows, lambda row: row.source_id):
        boards = {board_of(row) for row in own}
        title = _source(own[0])
        cells = [
            {
                "id": short_id(row.id),
                "method": row.method,
                "benchmark": board_of(row) if len(boards) > 1 else "",
                "metric": _metric(row),
                "value": value_of(row),
                "settings": settings_text(row.settings),
                "note": _marks(row),
                "place": row.locator,
            }
            for row in own
        ]
        yield Section(cells, title if len(boards) > 1 else f"{boards.pop()}, in {title}")


def _how_known(rows: Sequence[Result]) -> str:
    first = rows[0]
    units = sorted({(row.unit or "unit not known") + _KNOWN_BY.get(row.unit_basis or "", "") for row in rows})
    direction = f"{first.direction} is better" if first.direction else "direction not known"
    return f"{' and '.join(units)}; {direction}{_KNOWN_BY.get(first.direction_basis or '', '')}"


def _standing(row: Standing, *, with_source: bool, apart: bool) -> dict[str, str]:
    others = {key: value for key, value in row.settings.items() if key not in row.protocol}
    noise = f"within noise of rank {row.within_noise_of}" * bool(row.within_noise_of)
    return {
        "rank": "" if apart else str(row.rank or "–"),
        "method": row.method,
        "value": value_of(row),
        "set apart by": "; ".join(row.group_facts.conditions) if apart else "",
        "note": ", ".join(filter(None, (noise, _marks(row), settings_text(others)))),
        "place": _place(row) if with_source else row.locator,
        "id": short_id(row.id),
    }


def _ranked(group: Sequence[Standing]) -> Section:
    first = group[0]
    several = len({row.source_id for row in group}) > 1
    label = marked(first.group_label, first.written_by_model and not several)
    lines = [f"{_how_known(group)}; {first.group_reason}"]
    return Section(
        [_standing(row, with_source=several, apart=False) for row in group], f"Group {first.group}: {label}", lines
    )


def leaderboard(rows: Sequence[Standing]) -> Iterator[Section]:
    for on_metric in grouped(rows, lambda row: row.metric_id):
        groups = groups_of(on_metric)
        boards = sorted({board_of(group[0]) for group in groups})
        yield Section(title=f"{groups[0][0].metric} on {', '.join(boards)}")
        alone = [group[0] for group in groups if group[0].group_facts.size == 1]
        yield from (_ranked(group) for group in groups if group[0].group_facts.size > 1)
        if alone:
            one_source = len({row.source_id for row in alone}) == 1
            cells = [_standing(row, with_source=not one_source, apart=True) for row in alone]
            yield Section(
                cells,
                "Each on its own" + f", from {_source(alone[0])}" * one_source,
                sorted({row.group_reason for row in alone}),
            )


def _interval(row: Comparison) -> str:
    return " to ".join(roughly(end, signed=True) for end in row.interval or ())


def _noise(row: Comparison) -> str:
    if row.within_noise is None and (row.a.margin is None) != (row.b.margin is None):
        return f"Noise: not known for {(row.a if row.a.margin is None else row.b).method}, which gives no error."
    if row.margin is None:
        return (
            "Noise: at least as large as the gap."
            if row.within_noise
            else "Noise: not known, with no standard error or sample size."
        )
    if row.test:
        keys = " and ".join(row.paired_by)
        how = f"paired by {keys}" if keys else "by Welch's test, since the seeds do not pair up"
        said = f"the first less the second is {_interval(row)} at 95 percent, {how}"
        return f"Noise: {said}. So the gap is {'within' if row.within_noise else 'beyond'} noise."
    own = f"about ±{row.b.margin:.2g} for one score, by {row.b.margin_basis}"
    return f"Noise: the gap is {'within' if row.within_noise else 'beyond'} ±{row.margin:.2g} at 95 percent ({own})."


def _shared_baselines(rows: Sequence[Comparison]) -> Iterator[Section]:
    shared = {(each.a.id, each.b.id): each for row in rows for each in row.shared_baselines}
    cells = [
        {
            "method": each.method,
            "metric": _metric(each.a),
            "in the first's report": value_of(each.a),
            "in the second's": value_of(each.b),
            "gap": number(each.difference, signed=True),
            "places": f"{_place(each.a)}; {each.b.locator if each.a.source_id == each.b.source_id else _place(each.b)}",
        }
        for each in shared.values()
    ]
    if cells:
        yield Section(cells, "Measured by both reports", ["This is evidence, and does not change the verdict."])


def _why(row: Comparison) -> list[str]:
    return [f"Why: {reason}" for reason in row.reasons]


def _remedies_and_warnings(row: Comparison) -> list[str]:
    """Nobody can record other people's protocols, so where there is evidence it takes the place of that advice."""
    from kg.ask.evidence import BETWEEN_TABLES

    evidence = [f"Evidence: {BETWEEN_TABLES[row.evidence]}"] if row.evidence in BETWEEN_TABLES else []
    remedies = evidence or [f"To settle it: {each}" for each in row.to_settle]
    return [*remedies, *(f"Warning: {each}" for each in row.warnings)]


def _explanation(row: Comparison) -> list[str]:
    from kg.ask.compare import gap_of

    outcome = []
    if row.better == "tie":
        outcome = ["They tie."]
    elif row.better and row.difference is not None:
        outcome = [f"{(row.a if row.better == 'a' else row.b).method} is better by {gap_of(row)}."]
    return [*_why(row), *_remedies_and_warnings(row), *outcome, *([_noise(row)] if row.verdict == COMPARABLE else [])]


def _one_comparison(row: Comparison) -> Section:
    sides = [
        {
            "method": side.method,
            "benchmark": board_of(side),
            "metric": _metric(side),
            "value": value_of(side),
            "settings": settings_text(side.settings),
            "place": _place(side),
        }
        for side in (row.a, row.b)
    ]
    return Section(sides, row.verdict.replace("_", " ").capitalize(), _explanation(row))


def _pair(row: Comparison, swept: Iterable[str], *, with_protocol: bool) -> dict[str, str]:
    from kg.ask.compare import gap_of
    from kg.ask.evidence import BETWEEN_TABLES

    differing = [
        key for key in {**row.a.protocol, **row.b.protocol} if row.a.protocol.get(key) != row.b.protocol.get(key)
    ]
    shared = {key: own for key in swept if (own := row.a.settings.get(key)) and own == row.b.settings.get(key)}
    sides = (f"{key}={row.a.protocol.get(key, '?')} / {row.b.protocol.get(key, '?')}" for key in differing)
    return {
        "benchmark": board_of(row.a) + (f" / {board_of(row.b)}" if board_of(row.a) != board_of(row.b) else ""),
        "metric": _metric(row.a),
        "first": value_of(row.a),
        "second": value_of(row.b),
        "settings": ", ".join(sides) or settings_text({**row.a.protocol, **shared}) * with_protocol,
        "gap": gap_of(row, signed=True),
        "interval": _interval(row) if row.test else "",
        "better": {"a": "first", "b": "second", "tie": "tie"}.get(row.better or "", ""),
        "noise": {True: "within", False: "beyond", None: ""}[row.within_noise],
        "evidence": row.evidence.replace("_", " ") * (row.evidence in BETWEEN_TABLES),
        "places": f"{row.a.locator}; {row.b.locator}",
    }


def comparisons(rows: Sequence[Comparison]) -> Iterator[Section]:
    from kg.ask.pairs import telling_settings

    if len(rows) == 1:
        yield _one_comparison(rows[0])
        yield from _shared_baselines(rows)
        return
    tally = Counter(row.verdict.replace("_", " ") for row in rows)
    summary = ", ".join(f"{count} {verdict}" for verdict, count in tally.items())
    yield Section(title=f"{rows[0].a.method} (first) against {rows[0].b.method} (second): {summary}")
    parts = by_key(rows, lambda row: (row.verdict, " against ".join(dict.fromkeys((_source(row.a), _source(row.b))))))
    for (verdict, origin), own in sorted(parts.items()):
        lines = {line for row in own for line in _remedies_and_warnings(row)}
        lines |= {_noise(row) for row in own if verdict == COMPARABLE and row.within_noise is None}
        ordered = [*sorted({line for row in own for line in _why(row)}), *sorted(lines)]
        repeated = len({(board_of(row.a), row.a.metric) for row in own}) < len(own)
        swept = telling_settings((row.a, row.b) for row in own)
        cells = [_pair(row, swept, with_protocol=repeated) for row in own]
        yield Section(cells, f"{verdict.replace('_', ' ').capitalize()}, from {origin}", ordered)
    yield from _shared_baselines(rows)


def sources(rows: Sequence[Source]) -> Iterator[Section]:
    names = Counter(row.name for row in rows)
    cells = [
        {
            "id": short_id(row.id),
            "source": row.name if names[row.name] == 1 == len(row.locations) else ", ".join(row.locations),
            "format": row.format,
            "results": str(row.results),
            "findings": str(row.findings or ""),
            "quarantined": str(row.quarantined or ""),
            "note": "; ".join(filter(None, (row.coverage, row.date, _MODEL * row.written_by_model))),
        }
        for row in rows
    ]
    yield Section(cells)


def problems(rows: Sequence[Problem]) -> Iterator[Section]:
    cells = [
        {
            "severity": row.severity,
            "where": ", ".join(filter(None, (row.source, row.locator))) or row.focus,
            "about": row.about or "",
            "message": row.message,
            "id": short_id(row.focus) if row.focus.startswith(PREFIXES["result"]) else "",
        }
        for row in rows
    ]
    yield Section(cells)
