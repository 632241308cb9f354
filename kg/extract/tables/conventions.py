"""Gives a table's benchmarks and metrics the names that the field has for them, so that documents agree."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from kg.extract.paper.cast import Cast
from kg.extract.tables.abbreviations import benchmarks_in_full
from kg.extract.tables.agreement import is_out_of_range
from kg.extract.tables.conditions import Settings
from kg.extract.tables.cut_offs import stated_cut_offs, sweeps_beyond_orders, with_cut_off
from kg.extract.tables.glued import bare_benchmark, bare_metric, language_pair, language_pairs_in, split_and_part
from kg.extract.tables.labels import is_benchmark, read_label
from kg.extract.tables.letters import letters_among
from kg.extract.tables.measures import ResultTable
from kg.extract.tables.prose import first_sentence
from kg.extract.tables.subjects import Subject, usual_direction
from kg.extract.tables.words import words_in
from kg.extract.usual_names import renamed
from kg.names import benchmark_name, metric_name, unit_named
from kg.names.benchmarks import implied_metric, known_split, short_for, task_of, usual_metric
from kg.names.measures import Meaning, meanings, summary_word
from kg.names.metrics import is_metric
from kg.names.registry import words_of
from kg.names.spelling import compact
from kg.records import Direction, MetricRecord, Role

_WORDS = "measure_words"
_SUBSET = "subset"
_MEAN_OF_SAMPLES = re.compile(r"(?i)(?:avg|mean)\.? ?@ ?([0-9]{1,4})")
_SHARES_SOLVED = ("accuracy", "pass@1")
"""What a mean over several samples of each answer estimates."""


@dataclass(frozen=True, slots=True)
class Names:
    benchmark: str
    metric: MetricRecord
    split: str | None
    settings: Settings
    is_guess: bool
    """The metric is not from the table's labels."""
    is_unnamed: bool
    is_by_cue: bool = False
    """The words around the table chose among the metric's meanings."""

    def key(self) -> tuple[object, ...]:
        return (
            benchmark_name(self.benchmark).name.key,
            metric_name(self.metric.name).name.key,
            self.split,
            self.settings,
        )

    def subsets(self) -> list[str]:
        return [value for key, value in self.settings if key == _SUBSET]

    def without(self, pair: tuple[str, str]) -> "Names":
        return replace(self, settings=tuple(each for each in self.settings if each != pair))


class Conventions:
    """For one table."""

    def __init__(self, table: ResultTable, cast: Cast) -> None:
        self._table, self._cast = table, cast
        self._measures = {each.subject: each for each in table.measures}

    def applied(self, written: dict[Subject, Names]) -> dict[Subject, Names]:
        """What the table keeps apart stays apart."""
        written = self._with_whole_metrics(written)
        bare = {subject: self._with_bare_benchmark(each) for subject, each in written.items()}
        benchmarks = list(dict.fromkeys(each.benchmark for each in bare.values()))
        fulls = benchmarks_in_full(benchmarks, self._table.around.caption, self._cast)
        uses = Counter(each.benchmark for each in {each.key(): each for each in bare.values()}.values())
        placed, found = {}, {}
        for subject, each in bare.items():
            names = _without_field(each) if len(uses) > 1 and uses[each.benchmark] == 1 else each
            names = replace(names, benchmark=fulls.get(names.benchmark, names.benchmark))
            placed[subject] = names = _dated_by_split(_as_own_benchmark(_with_part_as_subset(names)))
            found[subject] = names if names.is_unnamed else self._by_its_metric(subject, names)
        for subject in _merged(found, written):
            found[subject] = placed[subject] if found[subject].is_by_cue else found[subject]
        for earlier in (placed, written):
            found |= {subject: earlier[subject] for subject in _merged(found, written)}
        return found

    def _with_whole_metrics(self, written: dict[Subject, Names]) -> dict[Subject, Names]:
        """With their letters spelt out and their cut-offs in place."""
        labels = {subject: tag for subject in written for tag in subject.tags if tag.role is Role.METRIC}
        caption, found = self._table.around.introduction, {}
        beside = {tag.text for subject in written for tag in subject.tags}
        letters = letters_among({read_label(tag.text).core for tag in labels.values()}, beside, caption)
        swept = {each.metric.name for each in written.values() if sweeps_beyond_orders(each.metric.name, each.settings)}
        for subject, names in written.items():
            tag = labels.get(subject)
            core = read_label(tag.text).core if tag else ""
            is_alone = sum(each.role is Role.METRIC for each in subject.tags) == 1
            if core in letters and is_alone and core not in self._cast.abbreviations:
                bare = replace(names.without((_SUBSET, core)), metric=replace(names.metric, name=core))
                names = self._renamed(subject, replace(bare, is_unnamed=False), letters[core]) or names
            is_number = is_alone and core.lstrip("@").isdigit() and names.metric.name.startswith(core)
            metric = core if is_number else names.metric.name
            whole = with_cut_off(metric, names.settings, tag.heading if tag else "", caption)
            if whole and metric not in swept:
                names = self._renamed(subject, replace(names, settings=whole[1]), whole[0]) or names
            found[subject] = names
        stated = stated_cut_offs({each.metric.name for each in found.values()}, caption, self._cast)
        for subject, names in found.items():
            if names.metric.name in stated:
                found[subject] = self._renamed(subject, names, stated[names.metric.name]) or names
        return found | {subject: written[subject] for subject in _merged(found, written)}

    def _with_bare_benchmark(self, names: Names) -> Names:
        bare = bare_benchmark(names.benchmark)
        for subset in names.subsets():
            if part := split_and_part(subset):
                rest = names.without((_SUBSET, subset))
                names = replace(rest, split=rest.split or part.splits[0], settings=(*rest.settings, *part.settings))
        settings = tuple(
            ("language_pair", pair) if key == _SUBSET and (pair := language_pair(value)) else (key, value)
            for key, value in (*names.settings, *bare.settings)
        )
        is_translation = (task_of(benchmark_name(bare.name or names.benchmark)) or "").endswith("translation")
        if is_translation and "language_pair" not in dict(settings):
            pairs = language_pairs_in(self._table.around.introduction)
            settings += (("language_pair", pairs.pop()),) if len(pairs) == 1 else ()
        split = names.split or " ".join(bare.splits) or None
        return replace(names, benchmark=bare.name or names.benchmark, split=split, settings=settings)

    def _by_its_metric(self, subject: Subject, written: Names) -> Names:
        names = written
        if _summary(names.metric.name) and names.metric.measured_as:
            metric = replace(names.metric, name=names.metric.measured_as, measured_as=None)
            names = replace(names, metric=metric, settings=(*names.settings, (_SUBSET, names.metric.name)))
        spelling = metric_name(names.metric.name).name.spelling
        if names.metric.direction is Direction.LOWER and spelling[:3].lower() == "top":
            spelling = f"{spelling} error" if is_metric(f"{spelling} error") else spelling
        spelling = "FPS" if _is_frame_rate(names.metric) else spelling
        usual = usual_metric(names.benchmark)
        if usual in _SHARES_SOLVED and (mean := _MEAN_OF_SAMPLES.fullmatch(spelling)):
            spelling, names = usual, replace(names, settings=(*names.settings, ("samples", mean[1])))
        bare = bare_metric(names.benchmark, spelling)
        split = " ".join(bare.splits) or names.split
        names = replace(names, split=split, settings=(*names.settings, *bare.settings))
        for text, rest in _readings(names, bare.name):
            options = meanings(names.benchmark, text)
            meaning = self._chosen(options, subject) if options else None
            is_mean_of_subsets = meaning and rest.subsets() and _is_mean_of(meaning.metric, bare.name)
            if meaning and not is_mean_of_subsets and (meaning.metric or text == bare.name):
                new = replace(rest, benchmark=_moved(rest.benchmark, meaning), is_by_cue=bool(meaning.cues))
                return self._renamed(subject, new, meaning.metric or bare.name) or written
        names = _without_summary(names)
        is_changed = bare.name != metric_name(written.metric.name).name.spelling
        is_left = _summary(written.metric.name) and written.metric.name in names.subsets()
        return (self._renamed(subject, names, bare.name) if is_changed and not is_left else None) or (
            written if is_changed else names
        )

    @cached_property
    def _passages(self) -> list[str]:
        around = self._table.around
        opening = first_sentence(around.introduction)
        return [opening, f"{around.caption} {' '.join(around.headings[:1])}", self._cast.title]

    def _chosen(self, options: Sequence[Meaning], subject: Subject) -> Meaning | None:
        """The nearest words that speak for any of the meanings decide. If they speak for two, none is chosen."""
        if any(each.cues for each in options):
            for passage in (" ".join(tag.text for tag in subject.tags), *self._passages):
                said = [each for each in options if any(_has(passage, cue) for cue in each.cues)]
                if said:
                    return said[0] if len(said) == 1 else None
        return next((each for each in options if not each.needs_cue), None)

    def _renamed(self, subject: Subject, names: Names, name: str) -> Names | None:
        """None where an arrow, the bold type, the unit or the values speak against the name."""
        old, new = metric_name(names.metric.name), metric_name(name)
        if old.name.key == new.name.key:
            return names
        direction, measure = usual_direction(name), self._measures.get(subject)
        metric = replace(renamed(names.metric, name), measured_as=None)
        certain = metric.direction or (old.facts.direction if old.facts else None)
        if direction and certain not in (None, direction):
            return None
        is_against_bold = measure and measure.lean == (1 if direction is Direction.LOWER else -1)
        if direction and not certain and (is_against_bold or names.metric.is_against_usage):
            return None
        given = unit_named(metric.unit) if metric.unit else None
        if given and new.facts and new.facts.dimension not in (None, given.dimension):
            return None
        if measure and any(is_out_of_range(name, value) for value in measure.span):
            return None
        return replace(names, metric=metric)


def _is_frame_rate(metric: MetricRecord) -> bool:
    named = metric_name(f"{metric.name} ({metric.unit})" if metric.unit else metric.name)
    return named.stated_unit == "FramePerSecond" and named.name.key in words_of("frame rate", _WORDS)


def _has(passage: str, cue: str) -> bool:
    return f" {' '.join(words_in(cue))} " in f" {' '.join(words_in(passage))} "


def _summary(text: str) -> str | None:
    """ "Avg. (All)" is a mean."""
    found = [summary_word(word) for word in words_in(text)]
    return found[0] if found and all(found) else None


def _readings(names: Names, metric: str) -> Iterator[tuple[str, Names]]:
    """The metric with each label that may be part of its name, and then alone. Each comes with what is left."""
    name = metric_name(metric).name.preferred or metric
    for pair in names.settings:
        if pair[0] in (_SUBSET, "table_label"):
            label = _summary(pair[1]) or pair[1].rpartition(": ")[2]
            for text in (f"{label} {name}", f"{name} {label}"):
                yield text, names.without(pair)
    yield metric, _without_summary(names)


def _without_summary(names: Names) -> Names:
    """Where the headline number is the mean over the benchmark's parts, a column of means is no subset."""
    for subset in names.subsets():
        if (word := _summary(subset)) and any(each.metric for each in meanings(names.benchmark, word)):
            return names.without((_SUBSET, subset))
    return names


def _is_mean_of(mean: str, metric: str) -> bool:
    return mean == f"m{metric_name(metric).name.preferred}"


def _moved(benchmark: str, meaning: Meaning) -> str:
    split = benchmark_name(benchmark).split
    return f"{meaning.benchmark} {split or ''}".strip() if meaning.benchmark else benchmark


def _without_field(names: Names) -> Names:
    """A word such as "Code" beside one of many benchmarks sorts them, and names neither a metric nor a subset."""
    fields, metric = words_of("field", _WORDS), names.metric
    if metric.measured_as and compact(metric.name) in fields:
        return replace(names, metric=replace(metric, name=metric.measured_as, measured_as=None, group=metric.name))
    return names


def _with_part_as_subset(names: Names) -> Names:
    """A heading such as "X-Sub" names a part of its benchmark, though it stands where a metric would."""
    metric, implied = names.metric, implied_metric(names.benchmark)
    if not implied or compact(metric_name(metric.name).name.spelling) not in words_of("part of a benchmark", _WORDS):
        return names
    measure = replace(metric, name=metric.measured_as or implied, measured_as=None)
    return replace(names, metric=measure, settings=(*names.settings, (_SUBSET, metric.name)))


def _as_own_benchmark(names: Names) -> Names:
    """The registry may know a subset as a benchmark: "TGIF-QA" over "Action", or "GLUE" over "RTE"."""
    named, metric = benchmark_name(names.benchmark), names.metric
    is_suite = compact(named.name.spelling) in words_of("suite", _WORDS)
    in_metric = [] if is_metric(metric.name) else [metric.name]
    for part in (*names.subsets(), *in_metric) if named.is_registered else ():
        name = part if is_suite else f"{named.name.preferred or named.name.spelling} {part}"
        own = benchmark_name(name)
        name = name if is_suite else short_for(name, "label") or name
        if not is_benchmark(name) or own.version or own.split or own.name.key == named.name.key:
            continue
        if part == metric.name or (is_suite and names.is_guess):
            measure = implied_metric(name) or (metric.measured_as if part == metric.name else metric.name)
            if not measure:
                continue
            metric = MetricRecord(measure, metric.direction, metric.unit)
        return replace(names.without((_SUBSET, part)), benchmark=name, metric=metric, split=names.split or named.split)
    return names


def _dated_by_split(names: Names) -> Names:
    """The year of "COCO 2017" goes to the split, or else to a setting."""
    named = benchmark_name(names.benchmark)
    if not named.version_of or named.version_of.key not in words_of("dated by its split", _WORDS):
        return names
    split, year = names.split or named.split, named.version or ""
    dated = known_split(f"{split} {year}") if split else None
    settings = names.settings if dated or year in (split or "") else (*names.settings, ("version", year))
    return replace(names, benchmark=named.version_of.spelling, split=dated or split, settings=settings)


def _merged(found: dict[Subject, Names], written: dict[Subject, Names]) -> list[Subject]:
    """The subjects that have come to share their names with another."""
    was = defaultdict(set)
    for subject, each in found.items():
        was[each.key()].add(written[subject].key())
    return [subject for subject, each in found.items() if len(was[each.key()]) > 1]
