"""The metrics of one scorer in a log of Inspect, of which some are scores and others their uncertainty."""

from collections import defaultdict
from dataclasses import dataclass, replace
from decimal import Context, Decimal
from enum import Enum, auto
from statistics import NormalDist
from string import digits

from kg.extract.fields import Fields, count, mapping, name, number, settings_of
from kg.extract.harnesses.arguments import cleaned, joined
from kg.extract.harnesses.collector import ResultCollector, standard_error
from kg.extract.harnesses.vocabulary import is_listed, is_proportion, own_unit, words_in
from kg.records import BenchmarkRecord, MetricRecord, Notice, ResultRecord

_MEANS = ("accuracy", "mean")
_USUAL_LEVEL = Decimal("0.95")
_OF_A_WRAPPER = ("metric", "agg", "group_key", "key", "all_label", "name_template")


class _Kind(Enum):
    SCORE = auto()
    ERROR = auto()
    SPREAD = auto()
    LOWER = auto()
    UPPER = auto()


@dataclass(frozen=True, slots=True)
class _Metric:
    key: str
    value: object
    kind: _Kind
    measure: str
    """For an error or a bound, the metric that its name says it is of, if any."""
    part: str
    """The group of samples, or "" for all of them."""
    field: str
    """The field of each sample's score, where it has several."""
    options: Fields


def read_score(score: Fields, place: str, blank: ResultRecord, collector: ResultCollector) -> None:
    entries = mapping(score, "metrics")
    metrics = [_metric(key, entries) for key in entries]
    uncertainties: dict[tuple[str, str, str], list[_Metric]] = defaultdict(list)
    for each in metrics:
        if each.kind is not _Kind.SCORE:
            uncertainties[each.part, each.field, each.measure].append(each)
    parameters = mapping(cleaned(score.get("params")))
    own = {
        "scorer": [name(score.get("scorer")), score.get("name")],
        "scorer_options": {key: value for key, value in parameters.items() if key != "model"},
        "judge": parameters.get("model"),
        "reducer": None if score.get("reducer") == "mean" else score.get("reducer"),
    }
    seen, owned = set(), set()
    for metric in (each for each in metrics if each.kind is _Kind.SCORE and each.measure):
        locator = f"{place}.metrics.{name(metric.key)}"
        if (value := collector.score(metric.value, locator)) is None:
            continue
        options = settings_of({"score_field": metric.field, "metric_options": dict(metric.options)})
        # Each grouping repeats the score of the whole.
        if (identity := (metric.measure, metric.part, value, *options.items())) in seen:
            continue
        seen.add(identity)
        # A bare error or interval is that of the mean score, whatever other metrics stand beside it.
        owners = (metric.measure, "") if metric.measure in _MEANS and "all" not in metric.options else (metric.measure,)
        beside = [each for owner in owners for each in uncertainties[metric.part, metric.field, owner]]
        owned |= {each.key for each in beside}
        stderr, note = _uncertainty(beside)
        measured = f"mean {name(score.get('name'))}".strip() if metric.measure == "mean" else metric.measure
        collector.results.append(
            replace(
                blank,
                benchmark=BenchmarkRecord(f"{blank.benchmark.name} {metric.part}".strip()),
                metric=MetricRecord(
                    measured, unit="fraction" if is_proportion(measured) and value <= 1 else own_unit(measured)
                ),
                value=value,
                written=replace(blank.written, metric=_unqualified(metric.key), value=str(metric.value)),
                locator=locator,
                settings=tuple(joined(dict(blank.settings), settings_of(own) | options).items()),
                stderr=stderr,
                note=note,
                sample_size=None if metric.part else count(score.get("scored_samples")) or blank.sample_size,
            )
        )
    for each in metrics:
        if each.kind in (_Kind.LOWER, _Kind.UPPER) and each.key not in owned:
            message = "the bound of an interval belongs to no score, and is left out"
            collector.notices.append(Notice(message, f"{place}.metrics.{name(each.key)}"))


def _unqualified(text: object) -> str:
    return name(text).rpartition("/")[2]


def _metric(key: str, entries: Fields) -> _Metric:
    """`grouped()` and `aggregate()` wrap another metric, and a key that is taken gets a number: `stderr2`."""
    entry = mapping(entries, key)
    given, stated = mapping(entry, "params"), name(entry.get("name"))
    wrapped = mapping(given, "metric") or mapping(given, "agg")
    called, part = _unqualified(key), ""
    if given and stated and called.rstrip(digits) == _unqualified(stated):
        called = _unqualified(stated)
    if "group_key" in given and (stated or key) != given.get("all_label", "all"):
        before, _, after = name(given.get("name_template")).partition("{group_name}")
        part = (stated or name(key)).removeprefix(before).removesuffix(after)
    if wrapped:
        called = _unqualified(wrapped.get("name")) or called
    options = {key: each for key, each in given.items() if not (wrapped and key in _OF_A_WRAPPER)}
    if part or options.get("all") == "samples":
        options.pop("all", None)
    kind = _kind(called, name(entry.get("group")), entries)
    return _Metric(
        key,
        entry.get("value"),
        kind,
        called if kind is _Kind.SCORE else _owner(called),
        part,
        name(given.get("key")) if wrapped else "",
        mapping(cleaned(options | mapping(wrapped, "params"))),
    )


def _kind(called: str, group: str, entries: Fields) -> _Kind:
    words = words_in(called)
    if "stderr" in words:
        return _Kind.ERROR
    if words and is_listed("spread", words[-1]):
        return _Kind.SPREAD
    is_interval = any(is_listed("interval", word) for word in (*words, *words_in(group)))
    # `frequency()` names its metrics after the categories, which can be any word.
    is_bare = group != "frequency" and {"lower", "upper"} & {*words} and _owner(called) in ("", *entries)
    for kind, role in ((_Kind.LOWER, "lower bound"), (_Kind.UPPER, "upper bound")):
        if (is_interval or is_bare) and any(is_listed(role, word) for word in words):
            return kind
    return _Kind.SCORE


def _owner(called: str) -> str:
    """`f1` for `f1_stderr` or `f1_ci_lower`."""
    roles = ("spread", "interval", "lower bound", "upper bound", "bound", "way to estimate")
    words = ((word, word.rstrip(digits)) for word in called.split("_"))
    return "_".join(word for word, bare in words if bare and not any(is_listed(role, bare) for role in roles))


def _uncertainty(metrics: list[_Metric]) -> tuple[Decimal | None, str | None]:
    """The standard error, and any interval in words. An interval alone gives the error that has its width."""
    first = {each.kind: each for each in reversed(metrics)}
    values = {kind: number(each.value) for kind, each in first.items()}
    stderr, lower, upper = standard_error(values.get(_Kind.ERROR)), values.get(_Kind.LOWER), values.get(_Kind.UPPER)
    if lower is None or upper is None:
        return stderr, None
    level = number(first[_Kind.LOWER].options.get("level")) or _USUAL_LEVEL
    if stderr is None and 0.01 < level < 0.9999 and lower <= upper:
        width = 2 * NormalDist().inv_cdf((1 + float(level)) / 2)
        stderr = Context(prec=6).divide(upper - lower, Decimal(width))
    return stderr, f"confidence interval {lower} to {upper} at level {level}"
