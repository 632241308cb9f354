"""VLMEvalKit's score files. Their names hold the model and the data set: `MODEL_DATASET[_JUDGE]_acc.csv`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice

from kg.errors import DocumentError
from kg.extract.cells import is_missing, read_number
from kg.extract.fields import Settings, count, name, number, settings_of, spelled
from kg.extract.harnesses.collector import ResultCollector
from kg.extract.harnesses.vlmevalkit_status import HARNESS, run_status
from kg.extract.harnesses.vocabulary import (
    is_label,
    is_listed,
    is_proportion,
    listed,
    method_for,
    own_unit,
    score_direction,
    task_named,
    words_in,
)
from kg.names import benchmark_name
from kg.names.benchmarks import implied_metric, known_split
from kg.names.spelling import compact
from kg.read.data import load_json
from kg.read.delimited import delimited_rows, delimiters_of
from kg.read.document import Document
from kg.records import (
    BenchmarkRecord,
    Extraction,
    MethodRecord,
    MetricRecord,
    Notice,
    ReportRecord,
    ResultRecord,
    Written,
)

# A browser or a file manager numbers a second copy.
_FILE = re.compile(r"(.*[^_])_(acc|score|score_fine|rating)(?: ?\(\d+\)| copy)?\.(csv|json)")
_RUN_FOLDER = re.compile(r"T\d{8}[-_]\w+")
_FRAMES = re.compile(r"(\d+)frames?|([\d.]+fps)")
_VERSION = re.compile(r"V(\d)(\d)")
_MOST_ROWS = 2000
_LONGEST_DATASET = 5
"""In words."""


@dataclass(frozen=True, slots=True)
class _Cell:
    labels: tuple[str, ...]
    """Those of its row and column, or its keys."""
    value: object
    locator: str


@dataclass(frozen=True, slots=True)
class _FileName:
    model: str
    dataset: str
    judge: str | None
    is_sure: bool
    """Whether a folder or a known benchmark shows where the model's name ends."""


@dataclass(frozen=True, slots=True)
class _Dataset:
    benchmark: str
    split: str | None
    settings: Settings

    @property
    def metric(self) -> str | None:
        """A variant, such as `MathVerse Vision Only`, has its benchmark's."""
        return implied_metric(self.benchmark) or implied_metric(self.benchmark.partition(" ")[0])


def recognises(document: Document) -> bool:
    """Anyone may name a file `bert_SQuAD_score.json`, so its content or its folder must bear the name out."""
    found = _FILE.fullmatch(document.name)
    if not found or not document.text:
        return False
    if any(map(_RUN_FOLDER.fullmatch, document.folders[-1:])) or run_status(document, found[1]).model:
        return bool(_cells(document, ResultCollector()))
    try:
        cells = _cells(document, ResultCollector())
    except DocumentError:
        return False
    labels = {label for cell in cells for label in cell.labels}
    if any(is_listed("VLMEvalKit mark", label) for label in labels):
        return "_" in found[1] or _known_start([found[1]]) is not None
    if any("Overall" in re.split("[ _]", label) for label in labels):
        return _file_name(found[1], document.folders).is_sure
    is_quoted = document.text.startswith('"') and document.text.rstrip().endswith('"')
    return is_quoted and any(number(cell.value) for cell in cells) and _file_name(found[1], document.folders).is_sure


def extract(document: Document) -> Extraction:
    stem, kind, _ = next(_FILE.finditer(document.name)).groups()
    status = run_status(document, stem)
    named, collector = _file_name(stem, document.folders, status.model), ResultCollector()
    method, notices = method_for(named.model, document)
    collector.notices += [*status.notices, *notices]
    if not named.is_sure:
        said = f"the file's name is read as the model '{named.model}' on '{named.dataset}'"
        collector.notices.append(Notice(f"{said}; if that is wrong, put the file in a folder named after the model"))
    dataset = _dataset(named.dataset if named.is_sure else document.hints.benchmark or named.dataset)
    settings = status.settings | {"harness": HARNESS, **dataset.settings, **settings_of({"judge": named.judge})}
    cells, sizes = _scores_and_sizes(_cells(document, collector))
    scores = [
        (cell, value)
        for cell in cells
        if (value := collector.printed_score(spelled(cell.value), cell.locator)) is not None
    ]
    usual = dataset.metric or ("score" if kind.startswith("score") else "accuracy")
    has_overall = any(is_listed("all items", cell.labels[-1]) for cell in cells)
    meanings = [_meaning(cell.labels, dataset, usual, has_overall) for cell, _ in scores]
    unit = _unit([pair for pair, (*_, metric) in zip(scores, meanings, strict=True) if is_proportion(metric)], kind)
    seen: set[tuple[object, ...]] = set()
    for (cell, value), (benchmark, split, metric) in zip(scores, meanings, strict=True):
        # The file with the finer parts repeats the other's whole, and so does a data set's only split.
        if (benchmark, split, metric, value) in seen or (kind == "score_fine" and benchmark == dataset.benchmark):
            continue
        seen.add((benchmark, split, metric, value))
        collector.results.append(
            ResultRecord(
                MethodRecord(method),
                BenchmarkRecord(benchmark),
                MetricRecord(
                    metric,
                    score_direction(metric, dataset.benchmark),
                    unit if is_proportion(metric) else own_unit(metric),
                ),
                value,
                Written(named.model or method, named.dataset, " / ".join(cell.labels), spelled(cell.value)),
                cell.locator,
                split=split,
                settings=tuple(settings.items()),
                report=ReportRecord("run"),
                sample_size=sizes.get(cell.labels[:-1]),
            )
        )
    return collector.extraction(f"VLMEvalKit run of {method} on {named.dataset}", context=(named.model, stem))


def _cells(document: Document, collector: ResultCollector) -> list[_Cell]:
    """Empty where the layout is not one of VLMEvalKit's."""
    text = document.text or ""
    if document.name.endswith(".json"):
        data = load_json(text)
        return list(_leaves(data, ())) if isinstance(data, dict) else []
    delimiter = max(delimiters_of(text), key=text.lstrip().partition("\n")[0].count)
    rows = list(islice(delimited_rows(text, delimiter), _MOST_ROWS))
    if not 1 < len(rows) < _MOST_ROWS:
        return []
    header = list(map(name, rows[0].cells))
    labels = [at for at, heading in enumerate(header) if _labels_rows(heading)]
    scores = [at for at, heading in enumerate(header) if heading and at not in labels]
    first = rows[1].cells[scores[0] :] if scores else []
    if (len(rows) > 2 and not labels) or not (first and _is_value(first[0].strip())):
        return []
    cells = []
    for row in rows[1:]:
        place = f"line {row.line}"
        if row.fault or len(row.cells) != len(header):
            collector.refuse(
                row.fault or f"the row has {len(row.cells)} cells where the header has {len(header)}", place
            )
        else:
            own = [name(row.cells[at]) for at in labels]
            cells += [_Cell((*own, header[at]), row.cells[at].strip(), place) for at in scores]
    return cells


def _labels_rows(heading: str) -> bool:
    return is_listed("VLMEvalKit row label", heading) or is_label(heading, "a row", HARNESS)


def _is_value(text: str) -> bool:
    return not text or is_missing(text) or read_number(text, ",") is not None or read_number(text, ".") is not None


def _leaves(value: object, keys: tuple[str, ...]) -> Iterator[_Cell]:
    if isinstance(value, dict):
        for key, each in value.items():
            yield from _leaves(each, (*keys, name(key)))
    elif isinstance(value, list) and keys[-1] == "Bleu":
        yield from (_Cell((f"Bleu_{n}",), each, f"Bleu[{n - 1}]") for n, each in enumerate(value, 1))
    else:
        # Some benchmarks give the hits, the items and the percentage.
        is_tally = isinstance(value, list) and spelled(value[-1:]).endswith("%")
        yield _Cell(keys, value[-1] if isinstance(value, list) and is_tally else value, ".".join(keys))


def _scores_and_sizes(cells: Sequence[_Cell]) -> tuple[list[_Cell], dict[tuple[str, ...], int | None]]:
    """`total` and `overall` are the whole's score, unless they stand beside a number of hits."""
    size_labels: set[tuple[str, ...]] = set()
    others = []
    for cell in cells:
        *row, last = cell.labels
        if is_listed("VLMEvalKit tally", last):
            size_labels.add((*row, "total"))
        elif is_label(last, "hits out of overall", HARNESS):
            size_labels.add((*row, "overall"))
        elif not (is_label(last, "a count", HARNESS) and spelled(cell.value).isdigit()):
            others.append(cell)
    scores, sizes = [], {}
    for cell in others:
        *row, last = cell.labels
        if is_listed("number of items", last) or (*row, last.lower()) in size_labels:
            sizes[tuple(row)] = count(cell.value)
        else:
            scores.append(cell)
    return scores, sizes


def _unit(proportions: Sequence[tuple[_Cell, Decimal]], kind: str) -> str | None:
    """Multiple choice, by split or by length of video, is scored in fractions, and nearly all else in percent."""
    if any(value > 1 or spelled(cell.value).endswith("%") for cell, value in proportions):
        return "percent"
    return "fraction" if kind in ("acc", "rating") and all(len(cell.labels) > 1 for cell, _ in proportions) else None


def _meaning(labels: Sequence[str], dataset: _Dataset, usual: str, has_overall: bool) -> tuple[str, str | None, str]:
    """The benchmark or its part, the split and the metric. POPE's `Overall` is its F1, and MM-Vet's `acc` its score."""
    parts, split, metric = [], dataset.split, usual
    for label in labels:
        first, _, rest = label.partition("_")
        if (
            is_listed("all items", label)
            or is_listed("VLMEvalKit heading", label)
            or is_label(label, "a heading", HARNESS)
        ):
            continue
        if known_split(label):
            split = known_split(label)
        elif label == labels[-1] and _is_metric(label):
            is_usual = label == "acc" and not has_overall and dataset.metric
            metric = usual if is_usual else rest if first == "Overall" and _is_metric(rest) else label
        elif rest and split and known_split(first) == known_split(split):
            parts.append(rest)
        elif not _ends_with(dataset.benchmark, label):
            parts.append(label)
    whole = " ".join([dataset.benchmark, *parts]).replace("_", " ")
    return task_named(whole, "vlmevalkit").benchmark if parts else dataset.benchmark, split, metric


def _is_metric(label: str) -> bool:
    return is_label(label, "a metric", HARNESS) or any(is_listed("measure", word) for word in words_in(label))


def _ends_with(benchmark: str, label: str) -> bool:
    """An abbreviation must be whole words of it: `AR` is a part of MMStar, and `2D` none of CV-Bench-2D."""
    if not label.isupper():
        return compact(benchmark).endswith(compact(label))
    return any(compact(benchmark[word.start() :]) == compact(label) for word in re.finditer(r"[^\W_]+", benchmark))


def _known_start(words: Sequence[str]) -> int | None:
    """Where the last known benchmark starts: a model may be named after its training data."""
    for end in range(len(words), 0, -1):
        for start in range(max(end - _LONGEST_DATASET, 0), end):
            text = "_".join(words[start:end])
            if not words[start].islower() and not known_split(text) and benchmark_name(text).is_registered:
                return start
    return None


def _file_name(stem: str, folders: Sequence[str], model: str = "") -> _FileName:
    judges = "|".join(map(re.escape, listed("judge")))
    found = re.fullmatch(rf"(.+_.+?)_((?:{judges})(?:[-.\d][^_]*)?)", stem, re.IGNORECASE)
    stem, judge = found.groups() if found else (stem, None)
    words = stem.split("_")
    start = _known_start(words)
    in_run = any(map(_RUN_FOLDER.fullmatch, folders[-1:]))
    folder = model or (folders[-1 - in_run] if len(folders) > in_run else "")
    if stem.startswith(f"{folder}_") and (model or in_run or start is None):
        return _FileName(folder, stem.removeprefix(f"{folder}_"), judge, True)
    is_sure = start is not None
    if start is None:
        start = max((at for at, word in enumerate(words) if not _is_qualifier(word)), default=0)
    return _FileName("_".join(words[:start]), "_".join(words[start:]), judge, is_sure)


def _is_qualifier(word: str) -> bool:
    return bool(known_split(word) or _FRAMES.fullmatch(word) or is_listed("VLMEvalKit qualifier", word))


def _dataset(written: str) -> _Dataset:
    words: list[str] = []
    splits, settings = [], {}
    for word in written.split("_"):
        if words and (split := known_split(word)):
            splits.append(split)
        elif found := _FRAMES.fullmatch(word):
            settings["frames"] = found[1] or found[2]
        elif word == "subs":
            settings["subtitles"] = "yes"
        elif word in ("pack", "nopack"):
            settings["packed_questions"] = "yes" if word == "pack" else "no"
        elif word == "MINI" and words and (split := benchmark_name(f"{words[0]}_MINI").split):
            splits.append(split)
        else:
            words.append(f"v{found[1]}.{found[2]}" if (found := _VERSION.fullmatch(word)) else word)
    benchmark = task_named(" ".join(words) or written, "vlmevalkit").benchmark
    return _Dataset(benchmark, splits[0] if len(splits) == 1 else None, settings)
