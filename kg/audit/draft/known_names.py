"""A benchmark that no registry lists, and that the interpreter therefore missed, may still be known to the store."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

from kg.ask import lookup
from kg.ask.engine import Engine
from kg.names import benchmark_name
from kg.records import BenchmarkRecord, Extraction, Notice

_MOST_WORDS = 5
_WORDS_SEARCHED = 120


def _is_stored(store: Engine, name: str) -> bool:
    found = lookup.exact(store, "benchmark", name)
    return any(each.has_results for each in found) or bool(lookup.members(store, found))


def _mentions(store: Engine, text: str) -> Iterator[str]:
    """The longest run of words at each place that names a stored benchmark, perhaps with its split."""
    words = [word.strip(".,;:*") for word in re.split(r"\s+", text)[:_WORDS_SEARCHED]]
    start = 0
    while start < len(words):
        runs = (words[start : start + length] for length in range(_MOST_WORDS, 0, -1))
        is_a_name = any(map(str.isupper, words[start][1:])) or any(map(str.isdigit, words[start][1:]))
        run = next((run for run in runs if is_a_name and _is_stored(store, " ".join(run))), None)
        if run:
            yield " ".join(run)
        start += len(run or [None])


def with_stored_benchmarks(extraction: Extraction, captions: Mapping[str, str], store: Engine) -> Extraction:
    """Only for a table on one benchmark that neither the store nor the registry knows, whose caption names just one."""
    names: dict[str, set[str]] = defaultdict(set)
    for record in extraction.results:
        names[record.table].add(record.benchmark.name)
    meant = {}
    for table, (own, *others) in names.items():
        if not (others or benchmark_name(own).is_registered or _is_stored(store, own)):
            mentioned = set(_mentions(store, captions.get(table, "")))
            if len(mentioned) == 1:
                meant[table] = mentioned.pop()
    results = (
        replace(each, benchmark=BenchmarkRecord(meant[each.table])) if each.table in meant else each
        for each in extraction.results
    )
    notices = (Notice(f"checked as a table on {name}, which the store knows", table) for table, name in meant.items())
    return replace(extraction, results=tuple(results), notices=(*extraction.notices, *notices))
