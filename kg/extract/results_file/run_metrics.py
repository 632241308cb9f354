"""The metric, split and benchmark in a heading such as `eval/mmlu/val_acc`."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from kg.extract.results_file.words import is_a
from kg.names import benchmark_name, metric_name
from kg.names.benchmarks import known_split
from kg.names.metrics import is_metric

_PIECE = re.compile(r"[^_/ ]+[_/ ]*")
_DOT_BEFORE_WORD = re.compile(r"(?<=[A-Za-z])\.(?=[A-Za-z])")
_LONGEST = 200


@dataclass(frozen=True, slots=True)
class Measure:
    metric: str
    """Empty if the heading names only a benchmark."""
    split: str | None = None
    benchmark: str | None = None

    @property
    def is_known(self) -> bool:
        return bool(self.benchmark) or is_metric(self.metric) or bool(metric_name(self.metric).likely_direction)


def measure_in(name: str) -> Measure:
    if is_metric(name) or len(name) > _LONGEST:
        return Measure(name)
    pieces = _PIECE.findall(_DOT_BEFORE_WORD.sub("/", name))
    while len(pieces) > 1 and is_a("phase", pieces[0]):
        del pieces[0]
    splits = [piece for piece in pieces if known_split(piece) and piece.strip("_/ ") != "full"]
    # A Trainer logs under `train/` whatever does not begin with `eval` or `test`.
    split = splits[-1] if len(splits) == 1 or (len(splits) == 2 and splits[0] == "train/") else None
    rest = [piece for piece in pieces if not (split and piece in splits)]
    if not rest:
        return Measure(name)
    benchmark, metric = _take_benchmark(rest)
    return Measure(metric, split and split.strip("_/ "), benchmark)


def _take_benchmark(pieces: list[str]) -> tuple[str | None, str]:
    whole = "".join(pieces).strip("_/ ")
    for end in range(len(pieces), 0, -1) if not is_metric(whole) else ():
        start, rest = "".join(pieces[:end]).strip("_/ "), "".join(pieces[end:]).strip("_/ ")
        is_parted = not rest or pieces[end - 1].endswith("/") or is_metric(rest)
        if is_parted and benchmark_name(start).is_registered and not metric_name(start).likely_direction:
            return start, rest
    return None, whole


def measures_in(names: Sequence[str]) -> list[Measure]:
    """Two columns that would come to one measure, as `eval/loss` and `loss`, keep their whole names."""
    measures = list(map(measure_in, names))
    keys = [(metric_name(each.metric).name.key, known_split(each.split or ""), each.benchmark) for each in measures]
    claims = Counter(keys)
    taken: Counter[str] = Counter()
    for at, name in enumerate(names):
        if claims[keys[at]] > 1:
            # Even whole, `train/loss` and `train_loss` are one name.
            taken[key := metric_name(name).name.key] += 1
            measures[at] = replace(measures[at], metric=name if taken[key] == 1 else f"{name} (column {taken[key]})")
    return measures
