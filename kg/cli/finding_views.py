"""What people see of findings and effects."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from statistics import fmean

from kg.ask.effects import EVIDENCE, Case, Effect, Point
from kg.ask.findings import Finding, summed_up, tally
from kg.ask.formatting import gap_text, number, roughly
from kg.ask.listing import by_key
from kg.cli.output import Section
from kg.cli.views import marked

_MOST_CHANGES_IN_FULL = 3
_BARS, _MOST_BARS = "▁▂▃▄▅▆▇█", 16
_Measured = tuple[Effect, Case]


def findings(rows: Sequence[Finding]) -> Iterator[Section]:
    for _, group in groupby(summed_up(rows), key=lambda row: (row.source_id, row.paper)):
        own = list(group)
        all_by_model = all(row.written_by_model for row in own)
        cells = [
            {
                "kind": row.kind.replace("_", " "),
                "finding": row.text,
                "verdict": ", ".join(filter(None, (row.verdict, "inferred" * (row.basis == "inferred")))),
                "quotation": row.quotation or "",
                "place": marked(row.locator, row.written_by_model and not all_by_model),
            }
            for row in own
        ]
        origin = marked(f"From {own[0].source}", all_by_model)
        yield Section(cells, own[0].paper, [origin])


def _change(change: float | None, cases: Sequence[Case]) -> str:
    return gap_text(change, any(case.before_runs or case.after_runs for case in cases))


def _tally(row: Effect) -> str:
    counts = f"Helped {row.helped} of {len(row.cases)}, hurt {row.hurt}" + (
        f", neither {row.other}" if row.other else ""
    )
    if row.mean_change is None:
        return f"{counts}."
    if row.min_change == row.max_change:
        return f"{counts}. Change: {_change(row.mean_change, row.cases)}."
    mean = round(row.mean_change, 2 if abs(row.mean_change) >= 0.5 else 4)
    extremes = f"{_change(row.min_change, row.cases)} to {_change(row.max_change, row.cases)}"
    return f"{counts}. Change: {number(mean, signed=True)} on average ({extremes})."


def _line(own: Sequence[_Measured]) -> dict[str, str]:
    row, case = own[0]
    return {
        "change": row.intervention,
        "of": case.subject or "",
        "verdict, inferred": tally([each.verdict for _, each in own]) or "not known",
        "on": f"{row.benchmark}, {row.metric}" + f" (and {len(own) - 1} more)" * (len(own) > 1),
        "before": number(case.before),
        "after": number(case.after),
        "place": case.locator,
    }


def _ablations(rows: Sequence[Effect]) -> Iterator[Section]:
    """A line for each change. Where the question leaves only a few, a line for each of their measures."""
    measured = [(row, case) for row in rows for case in row.cases]
    changes = by_key(measured, lambda each: (each[1].source, each[0].intervention, each[1].subject))
    for source, keys in by_key(changes, lambda key: key[0]).items():
        lines = [changes[key] for key in keys]
        if len(changes) <= _MOST_CHANGES_IN_FULL:
            lines = [[each] for own in lines for each in own]
        yield Section(list(map(_line, lines)), f"Ablations in {source}", [EVIDENCE["ablation"].capitalize()])


def _score(value: float | None, sd: float | None, runs: int | None) -> str:
    if sd is None:
        return number(value)
    return f"{roughly(value, 4)} ± {roughly(sd, 2)}" + f" ({runs} runs)" * bool(runs)


def _curve(points: Sequence[Point]) -> str:
    """As bars, each the mean of an equal share of the points."""
    count = min(len(points), _MOST_BARS)
    shares = (points[at * len(points) // count : (at + 1) * len(points) // count] for at in range(count))
    heights = [fmean(each.value for each in share) for share in shares]
    low, high = min(heights, default=0), max(heights, default=0)
    return "".join(_BARS[round((each - low) / (high - low or 1) * (len(_BARS) - 1))] for each in heights)


def effects(rows: Sequence[Effect]) -> Iterator[Section]:
    yield from _ablations([row for row in rows if row.evidence == "ablation"])
    for row in (row for row in rows if row.evidence != "ablation"):
        cells = [
            {
                "subject": case.subject or "",
                "before": _score(case.before, case.before_sd, case.before_runs),
                "after": _score(case.after, case.after_sd, case.after_runs),
                "change": _change(case.change, [case]),
                "curve": _curve(case.curve),
                "best": next(
                    (
                        f"{_score(each.value, each.sd, None)} at {number(each.at)}"
                        for each in case.curve
                        if each.is_best
                    ),
                    "",
                ),
                "verdict": case.verdict or "not known",
                "place": marked(f"{case.source}, {case.locator}", case.written_by_model),
            }
            for case in row.cases
        ]
        title = row.intervention + (f", against {row.baseline}" if row.baseline else "")
        evidence = EVIDENCE[row.evidence].capitalize()
        where = ", ".join(filter(None, (row.benchmark, row.metric, row.unit)))
        yield Section(cells, title, [f"{evidence}: {where}" if where else evidence, _tally(row)])
