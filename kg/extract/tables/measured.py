"""A subject with all that its labels leave out filled in, from the user's options and from what the context chose."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from kg.extract.notices import quoted
from kg.extract.tables.abbreviations import benchmarks_in_full, is_cut_short
from kg.extract.tables.close_calls import is_among
from kg.extract.tables.conditions import Settings
from kg.extract.tables.context import USUAL
from kg.extract.tables.conventions import Conventions, Names
from kg.extract.tables.data_lists import data_for_languages
from kg.extract.tables.doubts import LIKELY, SURE
from kg.extract.tables.glued import language_pair
from kg.extract.tables.label_evidence import LabelJudge
from kg.extract.tables.means import means_of_unlike_metrics
from kg.extract.tables.measures import Choice, ResultTable
from kg.extract.tables.methods import OwnMethod
from kg.extract.tables.subjects import Subject, is_summary, usual_direction
from kg.extract.tables.words import is_a, mentions
from kg.names import benchmark_name, metric_name, unit_named
from kg.names.benchmarks import implied_metric, whole_of
from kg.names.metrics import is_metric
from kg.names.usage import known_role, usage_key
from kg.records import (
    BenchmarkRecord,
    Direction,
    Doubt,
    Hints,
    MetricRecord,
    PaperRecord,
    Role,
)

UNNAMED_METRIC = "score"
IN_TABLE, BY_USER, FILE_NAME, NOWHERE = "the table", "the user's option", "the file's name", "nowhere"
OWN_PAGE = "the page's title or opening"
_ACCURACY = "accuracy"
_UNLIKELY = 0.25
_BY_CLASS = re.compile(r"(?i)per[- ](?:class|category)|(?:class|category)[- ]?wise|each (?:class|category)")
_ATTACK = re.compile(r"(?i)(?<!\bwe )(?<!\bto )\b(?:attack|jailbreak)")
_STATISTIC = re.compile(r"(?i)(?:min|max)(?:imum|\.)?|median|best|worst")
_MOST_AVERAGED = 12


@dataclass(frozen=True, slots=True)
class DocumentFacts:
    """What holds for a whole document."""

    paper: PaperRecord | None
    is_paper: bool
    own: OwnMethod
    hints: Hints
    judge: LabelJudge
    in_file_name: str | None
    """The benchmark that the name of an untitled file gives."""


@dataclass(frozen=True, slots=True)
class Measured:
    """A subject with all that its labels left out filled in."""

    benchmark: BenchmarkRecord
    metric: MetricRecord
    split: str | None
    settings: Settings
    written_benchmark: str
    written_metric: str
    sources: dict[Role, Choice]
    doubts: tuple[Doubt, ...]


class Completer:
    def __init__(self, table: ResultTable, document: DocumentFacts, stand_in: str) -> None:
        self._table, self._around, self._document, self._stand_in = table, table.around, document, stand_in
        self._labelled_metrics = {each.metric for each in table.subjects}
        self._usual_directions = {usual_direction(each) for each in self._labelled_metrics if each}
        self._means = means_of_unlike_metrics(table)
        self._peers = {
            role: list({each.may_be[role][0] for each in table.subjects[:200] if role in each.may_be})
            for role in (Role.BENCHMARK, Role.METRIC)
        }

    def _benchmark(self, subject: Subject) -> Choice:
        hint, chosen = self._document.hints.benchmark, self._table.benchmark
        if subject.benchmark or hint:
            return Choice(subject.benchmark or hint or "", IN_TABLE if subject.benchmark else BY_USER, 1)
        parts = sorted({each.benchmark for each in self._table.subjects[:200] if each.benchmark})
        if (not chosen or chosen.chance < SURE) and (paired := self._of_its_languages(subject)):
            return Choice(paired, "the text", LIKELY)
        if chosen and not (parts and (chosen.name in parts or (chosen.chance < SURE and not subject.splits))):
            return chosen
        if subject.is_average_of_benchmarks and 1 < len(parts) <= _MOST_AVERAGED:
            return Choice(f"Average of {', '.join(parts)}", IN_TABLE, 1)
        if not parts and self._document.in_file_name:
            return Choice(self._document.in_file_name, FILE_NAME, 1)
        return Choice(self._stand_in, NOWHERE, 1)

    def _of_its_languages(self, subject: Subject) -> str | None:
        pairs = (*(value for key, value in subject.settings if key == "language_pair"), *subject.subsets)
        pair = next(filter(None, map(language_pair, pairs)), None)
        return data_for_languages(pair, self._document.judge.cast) if pair else None

    def _metric(self, subject: Subject) -> Choice:
        hint, metrics = self._document.hints.metric, self._table.metrics
        if subject.metric or hint:
            return Choice(self._as_error(subject.metric or hint or ""), IN_TABLE if subject.metric else BY_USER, 1)
        if subject in self._means:
            return Choice(self._means[subject].label, IN_TABLE, 1)
        # Past the benchmarks that were weighed, what all of those agree on.
        shared = {each and each.name for each in metrics.values()}
        chosen = metrics.get(subject.benchmark, next(iter(metrics.values())) if len(shared) == 1 else None)
        full = self._in_full.get(subject.benchmark or "", "")
        if implied := implied_metric(full):
            # The context weighed the metrics without knowing what a short name stands for.
            if not chosen or (full != subject.benchmark and chosen.chance < SURE):
                return Choice(implied, USUAL, SURE)
            if chosen and implied != _ACCURACY and self._is_said_of_the_others(chosen):
                return Choice(implied, USUAL, 0.5, chosen.name)
        if not chosen and implied_metric(whole_of(full) or "") == _ACCURACY:
            return Choice(_ACCURACY, USUAL, 0.5)
        return chosen or Choice(UNNAMED_METRIC, NOWHERE, 1)

    @cached_property
    def _in_full(self) -> dict[str, str]:
        labelled = dict.fromkeys(each.benchmark for each in self._table.subjects if each.benchmark)
        return benchmarks_in_full(labelled, self._around.caption, self._document.judge.cast)

    def _is_said_of_the_others(self, chosen: Choice) -> bool:
        """Over many benchmarks, "accuracy" does not speak of the few that the field scores otherwise."""
        is_accuracy = metric_name(chosen.name).name.key == _ACCURACY
        return is_accuracy and [implied_metric(each or "") for each in self._table.metrics].count(_ACCURACY) > 2

    def _as_error(self, metric: str) -> str:
        """A bare "Top-1" is an accuracy, unless the table is said to hold errors."""
        said = self._around.introduction
        is_of_errors = mentions("error", said) and "accura" not in said.casefold()
        return f"{metric} error" if is_of_errors and is_metric(f"{metric} error") else metric

    def measured(self, subject: Subject) -> Measured:
        return self._as_the_field_names[subject]

    @cached_property
    def _as_the_field_names(self) -> dict[Subject, Measured]:
        """What the user or a benchmark's own page names stays as it is."""
        found = {each: self._as_the_document_names(each) for each in self._table.subjects}
        names = {
            subject: Names(
                each.benchmark.name,
                each.metric,
                each.split,
                each.settings,
                is_guess=each.sources[Role.METRIC].place not in (IN_TABLE, NOWHERE),
                is_unnamed=each.sources[Role.METRIC].place == NOWHERE and each.metric.name == UNNAMED_METRIC,
            )
            for subject, each in found.items()
            if not any(source.place in (BY_USER, OWN_PAGE) for source in each.sources.values())
        }
        for subject, new in Conventions(self._table, self._document.judge.cast).applied(names).items():
            metric = new.metric
            if metric.name != found[subject].metric.name:
                metric = replace(metric, is_initials=False)
            found[subject] = replace(
                found[subject],
                benchmark=BenchmarkRecord(new.benchmark),
                metric=metric,
                split=new.split,
                settings=new.settings,
            )
        return found

    def _as_the_document_names(self, subject: Subject) -> Measured:
        around, subsets = self._around, list(dict.fromkeys(subject.subsets))
        benchmark, chosen = self._benchmark(subject), self._metric(subject)
        subsets = [each for each in subsets if each != chosen.name or subject not in self._means]
        # With no metric either, labels that are likelier to be subsets name the measure.
        if chosen.place != NOWHERE or self._chance_of_label(Role.BENCHMARK, subject) > 0.5:
            benchmark = self._settled(Role.BENCHMARK, benchmark, subject, subsets)
        if subsets and (
            (benchmark.place == NOWHERE and self._stands_among_benchmarks(subsets[0]))
            or (benchmark is self._table.benchmark and subsets[0] in self._peers_of_the_benchmark)
        ):
            benchmark = Choice(subsets.pop(0), IN_TABLE, LIKELY)
        source = self._settled(Role.METRIC, _by_statistic(chosen, subsets), subject, subsets)
        metric, subset = self._metric_and_subset(subject, source, chosen.name, " ".join(subsets))
        if subject.is_average_of_benchmarks and benchmark.place == IN_TABLE and is_summary(subset):
            subset = ""
        unit, settings = subject.unit, [*subject.settings, *[("subset", subset)] * bool(subset)]
        if unit and not _is_unit_of(metric, unit):
            settings.append(("table_label", unit))
            unit = None
        over = [tag.text for tag in subject.tags if tag.role is Role.NOTHING and tag.is_header]
        has_split = benchmark_name(benchmark.name).split is not None or self._document.hints.split
        sources = {Role.BENCHMARK: benchmark, Role.METRIC: source}
        return Measured(
            BenchmarkRecord(benchmark.name),
            replace(
                with_unit(metric, unit),
                direction=subject.direction or self._stated_direction(subject, metric),
                group=" ".join(text for text in over if not is_a("plain value", text)) or None,
                is_initials=_is_initials(metric.name),
                is_against_usage=self._is_against_usage(subject, metric),
            ),
            " ".join(dict.fromkeys(subject.splits)) or (None if has_split else around.split),
            nearest_wins(around.settings, tuple(settings)),
            *self._as_written(subject, benchmark, source),
            sources,
            tuple(filter(None, (_doubt_on(role, choice) for role, choice in sources.items()))),
        )

    def _stands_among_benchmarks(self, subset: str) -> bool:
        """As "TQA" does in "PopQA (acc)" and "TQA (acc)"."""
        named = [each for each in self._table.subjects[:200] if each.benchmark]
        is_name = any(map(str.isupper, subset)) and not any(map(is_summary, subset.split()))
        return is_name and bool(named) and not any(subset in each.subsets for each in named)

    @cached_property
    def _peers_of_the_benchmark(self) -> set[str]:
        """Where the chosen benchmark heads some columns, those beside it are no parts of it."""
        chosen = self._table.benchmark
        levels = (each for each in self._table.grid.levels if each.role is Role.SUBSET and each.kind == "header")
        labels = next((each.labels for each in levels if chosen and chosen.name in each.labels), ())
        return {text for text in labels if not is_summary(text)}

    def _chance_of_label(self, role: Role, subject: Subject) -> float:
        """That the label which may be a subset is the name."""
        return self._table.named_by_labels.get(role, subject.may_be[role][1]) if role in subject.may_be else 0

    def _settled(self, role: Role, choice: Choice, subject: Subject, subsets: list[str]) -> Choice:
        """A label that may be a subset is the name where the text gives none. In a close call the name holds both."""
        label = subject.may_be.get(role, ("", 0))[0]
        if role is Role.METRIC and not label and subsets and _is_group_of_metrics(choice):
            label = subsets[-1]
        if not label or label not in subsets or choice.place == BY_USER:
            return choice
        if choice.place == IN_TABLE and choice.chance == 1:
            # Under a heading that is no known metric, such as "Text quality", the label may be the measure.
            is_vague = not usual_direction(choice.name) or mentions("kind of metrics", choice.name)
            is_group = role is Role.METRIC and is_vague and not is_metric(choice.name)
            return replace(choice, name=f"{choice.name} {subsets.pop(subsets.index(label))}") if is_group else choice
        chance = self._chance_of_label(role, subject)
        if role is Role.METRIC and any(is_cut_short(each, choice.name) for each in self._peers[role]):
            return Choice(subsets.pop(subsets.index(label)), IN_TABLE, max(chance, LIKELY))
        is_named = choice.place != NOWHERE and not is_among(choice.name, self._peers[role])
        if chance < (_UNLIKELY if is_named else _UNLIKELY / 3 if choice.place == NOWHERE else 0):
            return choice
        subsets.remove(label)
        # A label that may be a metric of its own must not take its direction from a guess.
        is_cost = role is Role.METRIC and mentions("time", label) and usual_direction(choice.name) is Direction.HIGHER
        if (
            not is_named
            or is_cost
            or chance >= SURE
            or (choice.chance < SURE and (role is Role.METRIC or chance > 0.5))
        ):
            return Choice(label, IN_TABLE, chance, choice.name if is_named else None)
        name = f"{choice.name} {label}" if role is Role.BENCHMARK else f"{label} {choice.name}"
        return replace(choice, name=name, chance=min(choice.chance, 1 - chance, SURE - 0.01), rival=label)

    def _metric_and_subset(
        self, subject: Subject, source: Choice, chosen: str, subset: str
    ) -> tuple[MetricRecord, str]:
        # Where only loose notes name the measure, as on a benchmark's own page, a column's heading stays its name.
        is_stated = source.place in (IN_TABLE, "the caption") or chosen in self._around.introduction
        is_loose = not is_stated and not self._document.is_paper
        can_be_name = any(map(str.isalpha, subset)) and not usual_direction(subset) and not is_metric(subset)
        if can_be_name and (source.place == NOWHERE or is_loose):
            return MetricRecord(subset, measured_as=None if source.place == NOWHERE else source.name), ""
        # The mean over classes is in a column of its own, so the classes' columns hold what it is the mean of.
        is_by_class = source.name in self._labelled_metrics or _BY_CLASS.search(self._around.caption)
        is_averaged = not subject.metric and not is_summary(subset) and is_by_class
        if is_averaged and subset and source.name[:1] == "m" and is_metric(source.name[1:]):
            return MetricRecord(source.name[1:]), subset
        is_qualified = source.name.endswith(f" {chosen}")
        core = source.core if source.core and is_metric(source.core) and not is_metric(chosen) else None
        measured_as = core or (chosen if is_qualified else subject.measured_as)
        return MetricRecord(source.name, measured_as=measured_as), subset

    def _as_written(self, subject: Subject, benchmark: Choice, metric: Choice) -> tuple[str, str]:
        over = " ".join(tag.text for tag in subject.tags if tag.role is Role.BENCHMARK)
        over = over or (self._around.label if benchmark.place == NOWHERE else benchmark.name)
        under = [
            tag.text
            for tag in subject.tags
            if tag.role is not Role.BENCHMARK or (subject.metric and subject.metric in tag.text)
        ]
        under += [metric.name] if metric.place in ("the caption", "a heading", "the text above") else []
        return _under(self._around.names, over), " ".join(dict.fromkeys(under))

    def _is_against_usage(self, subject: Subject, metric: MetricRecord) -> bool:
        """A cost is better low, unless the paper is about an attack that raises it."""
        likely = metric_name(metric.name).likely_direction
        leans = (
            {each.lean for each in self._table.measures if each.subject.metric == subject.metric} if likely else set()
        )
        if leans == {0} and self._around.direction not in (None, likely) and self._usual_directions == {likely}:
            return True  # The caption's "lower is better" can be meant for no other metric.
        if leans == {0} and likely is Direction.LOWER:
            return self._document.is_paper and _ATTACK.search(self._document.judge.cast.abstract) is not None
        return leans - {0} == {1 if likely is Direction.LOWER else -1}

    def _stated_direction(self, subject: Subject, metric: MetricRecord) -> Direction | None:
        """Words such as "lower is better" hold where no arrow narrows them, and nothing that is known gainsays them."""
        if subject in self._means and metric.name == self._means[subject].label:
            return self._means[subject].direction
        stated, table = self._around.direction, self._table
        facts = metric_name(metric.measured_as or metric.name).facts
        if not stated or (facts and facts.direction) or any(each.direction for each in table.subjects[:200]):
            return None
        lean = sum(each.lean for each in table.measures if each.subject.metric == subject.metric)
        if lean:
            return stated if (lean > 0) == (stated is Direction.HIGHER) else None
        is_alone = len({each.metric for each in table.subjects[:200]}) == 1
        return stated if is_alone and usual_direction(metric.name) is None else None


def _by_statistic(metric: Choice, subsets: list[str]) -> Choice:
    """The column "min" holds no "average return", but the least one."""
    first, _, rest = metric.name.partition(" ")
    label = next(filter(_STATISTIC.fullmatch, subsets), None)
    is_mean = first.lower() in ("average", "mean") and rest.lower() in (
        "return",
        "reward",
        "score",
        "error",
        "accuracy",
    )
    if not (label and is_mean) or metric.place in (IN_TABLE, BY_USER):
        return metric
    subsets.remove(label)
    return replace(metric, name=f"{label} {rest}")


def _is_group_of_metrics(choice: Choice) -> bool:
    """Plain words over other labels, such as "Text quality", which the field knows as no metric."""
    is_plain = all(word.isalpha() and word[1:].islower() for word in choice.name.split())
    return choice.place == IN_TABLE and is_plain and not known_role(usage_key(choice.name))


def _is_unit_of(metric: MetricRecord, symbol: str) -> bool:
    """Under mIoU, "MS" is multi-scale."""
    facts, unit = metric_name(metric.name).facts, unit_named(symbol)
    return not (facts and unit and facts.dimension not in (None, unit.dimension) and symbol.isalpha())


def _is_initials(metric: str) -> bool:
    """Such as "EM", "R@5" and "PR-AUC", unlike a name that is only cut short, as "RG-1" and "ACC" are."""
    name = metric_name(metric).name
    own, preferred = name.spelling, name.preferred or name.spelling
    is_other = usage_key(own) != usage_key(preferred) and (
        re.search("[a-z]{3}", preferred) or sum(map(str.isalpha, own)) > 3
    )
    return bool(is_other and re.fullmatch("[A-Z][A-Z-]{1,6}|(?:[A-Z]{1,4}|[a-z])@[0-9]+", own) and "ACC" not in own)


def _doubt_on(role: Role, choice: Choice) -> Doubt | None:
    if choice.place == NOWHERE:
        return Doubt(f"Nothing names the {role}.", role, is_unnamed=True)
    rival = f"; it may be {quoted(choice.rival)}" if choice.rival else ""
    message = f"The {role} {quoted(choice.name)} is a guess from {choice.place}{rival}."
    return Doubt(message, role) if choice.chance < SURE else None


def _under(names: Sequence[str], own: str) -> str:
    """The benchmark as written, after the headings that say more, as in "Zero-shot transfer > Kodak"."""
    path = list(dict.fromkeys(filter(None, [*names, own])))
    return " > ".join(part for part in path if not any(part != other and part in other for other in path))


def with_unit(metric: MetricRecord, unit: str | None) -> MetricRecord:
    """The unit stays in a name such as "Speed (ms)", whose direction depends on it."""
    if unit is None:
        return metric
    full = f"{metric.name} ({unit})"
    is_telling = usual_direction(metric.name) is None and metric_name(full).stated_unit and usual_direction(full)
    return replace(metric, name=full if is_telling else metric.name, unit=unit)


def nearest_wins(*layers: Settings) -> Settings:
    """A later layer's value replaces an earlier one's. Within one layer, two values of a key both stay."""
    settings: Settings = ()
    for layer in filter(None, layers):
        keys = {key for key, _ in layer} - {"table_label", "details"}
        settings = (*(pair for pair in settings if pair[0] not in keys), *layer)
    return settings
