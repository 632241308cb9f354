"""A benchmark's leaderboard as Markdown, which people and language models read, and `kg ingest` reads back."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from kg.ask.formatting import as_written
from kg.ask.leaderboard import Standing, groups_of
from kg.ask.listing import Listing
from kg.ask.verdicts import Code
from kg.extract.sites import markdown_twin
from kg.extract.sites.markdown_twin import escaped, settings_text

_NUMERIC = ("Rank", "Value", "Standard error", "Standard deviation", "Runs", "N", "Report")
_HOW_TO_READ = (
    "Results may be compared only within a group. Rows with one report number come from one table. "
    "Source and place say where each number stands."
)


def _method_names(rows: Sequence[Standing]) -> dict[str, str]:
    """Two papers' "Ours" must not look like one method, so each is named with its origin."""
    alike: dict[str, dict[str, Standing]] = defaultdict(dict)
    for row in rows:
        alike[row.method.casefold()].setdefault(row.method_id, row)
    return {
        method_id: row.method if len(methods) == 1 else f"{row.method} (of {row.paper or row.source})"
        for methods in alike.values()
        for method_id, row in methods.items()
    }


def _marks(row: Standing) -> str:
    marks = {
        markdown_twin.REFERENCE: row.is_reference,
        markdown_twin.MODEL_WRITTEN: row.written_by_model,
        markdown_twin.HEADLINE: row.is_headline,
        markdown_twin.VERIFIED: row.verified,
        "mixed scales": row.mixed_scales,
        "set by the user": row.set_by_user,
    }
    return ", ".join(mark for mark, applies in marks.items() if applies)


def _cells(row: Standing, method: str, report: int | None) -> dict[str, str]:
    return {
        "Rank": str(row.rank or ""),
        "Method": escaped(method),
        "Value": f"{as_written(row.value, row.written.value):f}",
        "Unit": escaped(row.unit or ""),
        "Standard error": "" if row.stderr is None else f"{as_written(row.stderr):f}",
        "Standard deviation": "" if row.sd is None else f"{as_written(row.sd):f}",
        "Runs": str(row.runs or ""),
        "N": str(row.n or ""),
        "Settings": settings_text({key: value for key, value in row.settings.items() if key not in row.protocol}),
        "Marks": _marks(row),
        "Note": escaped(row.note or ""),
        "Date": escaped(row.date or ""),
        "Run by": row.run_by or "",
        "Report": str(report or ""),
        "Paper": escaped(row.paper or ""),
        "Source": escaped(row.source),
        "Place": escaped(row.locator),
    }


def _table(rows: Sequence[Mapping[str, str]]) -> Iterator[str]:
    columns = [name for name in rows[0] if any(row[name] for row in rows)]
    rule = ["---:" if name in _NUMERIC else "---" for name in columns]
    for cells in (columns, rule, *([row[name] for name in columns] for row in rows)):
        yield f"| {' | '.join(cells)} |"


def _facts(group: Sequence[Standing]) -> Iterator[str]:
    first = group[0]
    is_disputed = Code.DIRECTION_DISPUTED in first.group_facts.codes
    facts = {
        "Benchmark": escaped(first.benchmark),
        "Split": escaped(first.split or ""),
        "Metric": escaped(first.metric),
        "Better": markdown_twin.DISPUTED if is_disputed else first.direction or markdown_twin.NOT_KNOWN,
        "Protocol": settings_text(first.protocol),
        "Comparability": escaped(first.group_reason),
        "Partial": escaped(next((row.partial for row in group if row.partial), "")),
    }
    return (f"- {name}: {value}" for name, value in facts.items() if value)


def _blocks(rows: Listing[Standing]) -> Iterator[str]:
    yield f"# {escaped(', '.join(dict.fromkeys(row.benchmark for row in rows))) or 'No results'}"
    yield markdown_twin.marker(len(rows))
    yield _HOW_TO_READ
    yield from (f"Note: {escaped(note)}" for note in rows.notes)
    methods = _method_names(rows)
    reports = {each: n for n, each in enumerate(dict.fromkeys(row.report_id for row in rows if row.report_id), 1)}
    metric_id = None
    for group in groups_of(rows):
        if group[0].metric_id != metric_id:
            metric_id = group[0].metric_id
            yield f"## {escaped(group[0].metric)}"
        yield f"### Group {group[0].group}"
        yield "\n".join(_facts(group))
        yield "\n".join(
            _table([_cells(row, methods[row.method_id], reports.get(row.report_id or "")) for row in group])
        )


def benchmark_markdown(rows: Listing[Standing]) -> str:
    return "\n\n".join(_blocks(rows)) + "\n"
