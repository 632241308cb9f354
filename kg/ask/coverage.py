"""Sources that hold only part of a leaderboard."""

from collections.abc import Collection

from kg.ask.engine import Engine, Solution


def extent(row: Solution) -> str:
    """Such as "20 of 57 results, page 1 of 3"."""
    counts = f"{row['held']} of {row['total']} results" if None not in (row["held"], row["total"]) else None
    page = f"page {row['page']} of {row['pages']}" if None not in (row["page"], row["pages"]) else None
    return ", ".join(filter(None, (counts, page)))


def partial_boards(engine: Engine, shown: Collection[tuple[str, str]]) -> dict[tuple[str, str], str]:
    """A note on each of those among the pairs of a source and a benchmark."""
    return {
        (row["source"], row["benchmark"]): f"{row['sourceName']} holds only part of the board of "
        f"{row['benchmarkName']} ({extent(row)}): better results may be missing."
        for row in engine.select_each("coverage", benchmark=sorted({benchmark for _, benchmark in shown}))
        if row["isPartial"] and (row["source"], row["benchmark"]) in shown
    }
