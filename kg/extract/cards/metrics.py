"""What one entry of a card's `metrics` measures. Its `type` and `name` each tell a part."""

import re
from dataclasses import dataclass

from kg.extract.cards.datasets import name_at, take_shots
from kg.names import benchmark_name, metric_name
from kg.names.splits import known_split
from kg.records import MetricRecord

UNNAMED = "score"
_SPLIT_FIRST = re.compile(r"(?P<split>[A-Za-z]+)[ _](?P<rest>.+)")
_SPLIT_LAST = re.compile(r"(?P<rest>.+?)[ _]\(?(?P<split>[A-Za-z]+)\)?")


@dataclass(frozen=True, slots=True)
class Measure:
    metric: MetricRecord
    written: str
    split: str | None = None
    shots: str | None = None
    benchmark: str | None = None
    """Set where the card puts a benchmark in the metric's place."""


def read_measure(entry: object) -> Measure | None:
    written = name_at(entry, "name") or name_at(entry, "type")
    if written is None:
        return None
    name, shots = take_shots(written)
    kind, shots_in_kind = take_shots(name_at(entry, "type") or name)
    name, split = _take_split(name)
    kind, split_in_kind = _take_split(kind)
    shots, split = shots or shots_in_kind, split or split_in_kind
    if _is_benchmark(name, kind, shots):
        return Measure(MetricRecord(kind if metric_name(kind).facts else UNNAMED), written, split, shots, name)
    return Measure(_metric(name, kind), written, split, shots)


def _take_split(name: str) -> tuple[str, str | None]:
    """As in "Test WER" and "accuracy (dev)"."""
    if not metric_name(name).facts:
        for pattern in (_SPLIT_FIRST, _SPLIT_LAST):
            if (found := pattern.fullmatch(name)) and (split := known_split(found["split"])) and split != "full":
                return found["rest"], split
    return name, None


def _is_benchmark(name: str, kind: str, shots: str | None) -> bool:
    named = metric_name(name)
    if named.facts:
        return False
    return benchmark_name(name).is_registered or (shots is not None and name == kind and not named.likely_direction)


def _metric(name: str, kind: str) -> MetricRecord:
    """The name is the finer of the two: `rouge` stands for ROUGE-1 and ROUGE-L alike."""
    by_name, by_kind = metric_name(name), metric_name(kind)
    if by_kind.facts is None:
        return MetricRecord(name)
    if _spells_out(name, kind):
        return MetricRecord(kind)
    directions = {by_name.likely_direction, by_kind.facts.direction or by_kind.likely_direction} - {None}
    return MetricRecord(name, measured_as=None if by_name.facts or len(directions) > 1 else kind)


def _spells_out(name: str, kind: str) -> bool:
    """As "normalized accuracy" does `acc_norm`."""
    long, short = (sorted(re.findall(r"[^\W_]+", text.casefold())) for text in (name, kind))
    return len(long) == len(short) > 1 and all(
        word == start or (start.isalpha() and word.isalpha() and word.startswith(start))
        for word, start in zip(long, short, strict=True)
    )
