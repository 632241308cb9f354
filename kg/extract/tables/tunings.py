"""A name that stands among base models in one place and among tuned models in another is two methods."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from kg.extract.tables.prose import first_sentence
from kg.extract.tables.words import is_a, mentions
from kg.names import has_count, method_name
from kg.names.methods import is_released_both_ways
from kg.names.spelling import CACHE_SIZE
from kg.read.table import Table
from kg.records import ResultRecord

_BASE = "Base"
_MOST_WORDS = 4


@lru_cache(CACHE_SIZE)
def _tuning_in(*texts: str | None) -> str | None:
    """By the first text that says one."""
    for text in filter(None, texts):
        # Alone, a word such as "Chat" says it too. In a longer text it may be part of a name.
        is_tuned = mentions("tuned heading", text) or is_a("tuned heading", f"{text} model")
        if is_tuned or mentions("base heading", text) or is_a("base heading", f"{text} model"):
            return _BASE if not is_tuned else "Chat" if "chat" in text.lower() else "Instruct"
    return None


def _is_said_plainly(result: ResultRecord, table: Table) -> bool:
    """By a short label of its group or table, unlike a title that speaks of instruction tuning."""
    labels = filter(None, (result.method.group, *table.headings[-1:]))
    return any(len(text.split()) <= _MOST_WORDS and _tuning_in(text) for text in labels)


def with_tunings(results: Sequence[Sequence[ResultRecord]], tables: Sequence[Table]) -> list[list[ResultRecord]]:
    """As the field has it, a bare name with a size is the base model, and one without is the tuned model."""
    said = [
        [_tuning_in(each.method.group) or of_table for each in own]
        for own, table in zip(results, tables, strict=True)
        for of_table in [_tuning_in(first_sentence(table.caption or ""), *reversed(table.headings[-3:]))]
    ]
    if not any(map(any, said)):
        return list(map(list, results))
    kinds: dict[str, set[bool]] = defaultdict(set)
    for own, tunings in zip(results, said, strict=True):
        for each, tuning in zip(own, tunings, strict=True):
            if tuning:
                kinds[method_name(each.method.name).name.key].add(tuning == _BASE)

    def named(result: ResultRecord, tuning: str | None, is_plain: bool) -> ResultRecord:
        name = result.method.name
        is_twofold = len(kinds[method_name(name).name.key]) > 1 or (is_plain and is_released_both_ways(name))
        if not tuning or not is_twofold or mentions("tuning", name):
            return result
        is_sized = has_count(name) and bool(method_name(name).size)
        is_meant = (tuning == _BASE) == (is_sized or is_released_both_ways(name))
        return result if is_meant else replace(result, method=replace(result.method, name=f"{name} {tuning}"))

    return [
        [named(each, tuning, _is_said_plainly(each, table)) for each, tuning in zip(own, tunings, strict=True)]
        for own, tunings, table in zip(results, said, tables, strict=True)
    ]
