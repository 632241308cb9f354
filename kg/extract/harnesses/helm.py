"""A HELM run: `stats.json`, with `run_spec.json` beside it."""

import re

from kg.errors import DocumentError
from kg.extract.fields import Fields, Settings, count, mapping, name, sequence, settings_of
from kg.extract.harnesses.arguments import cleaned, joined, settings_from
from kg.extract.harnesses.collector import ResultCollector
from kg.extract.harnesses.vocabulary import is_listed, is_proportion, listed, method_for, own_unit, task_named
from kg.read.data import head, load_json, whole_text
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

_FIRST_STAT = re.compile(r'\s*\[\s*\{[^{}\[\]]{0,600}"name"\s*:\s*\{')
_FOLDER = re.compile(r"(\w+)[-:]((?:.*,)?model=.*)")
_WORDING = ("global_prefix", "global_suffix", "instructions", "input_prefix", "output_prefix")
_ABOUT_THE_MODEL = ("model", "model_deployment", "groups")


def recognises(document: Document) -> bool:
    start = head(document)
    return bool(_FIRST_STAT.match(start)) and '"sum_squared"' in start


def extract(document: Document) -> Extraction:
    stats, collector = sequence(load_json(whole_text(document))), ResultCollector()
    specification, context = _specification(document, collector)
    adapter = mapping(specification, "adapter_spec")
    model, run = name(adapter.get("model")), name(specification.get("name"))
    method, notices = method_for(model, document)
    collector.notices += notices
    benchmark, given = _scenario(specification)
    settings = joined(given, _run_settings(specification))
    if context:
        # Arguments alone are no protocol, so they only keep runs apart.
        settings = settings_of({"notes": given})
    # HELM lists worst cases over perturbations even where it applied none. Those are copies.
    is_perturbed = bool(mapping(specification, "data_augmenter_spec").get("perturbation_specs"))
    labels = [mapping(stat, "name") for stat in stats]
    sizes = {
        _scope(label): count(stat.get("mean"))
        for stat, label in zip(stats, labels, strict=True)
        if label.get("name") == "num_instances"
    }
    passed_over = 0
    for index, (stat, label) in enumerate(zip(stats, labels, strict=True)):
        metric, locator = name(label.get("name")), f"[{index}].mean"
        if not metric:
            collector.refuse("the statistic has no name", f"[{index}]")
        elif _is_bookkeeping(metric, adapter) or (label.get("perturbation") and not is_perturbed):
            passed_over += 1
        elif (value := collector.score(stat.get("mean"), locator)) is not None:
            is_fraction = (is_proportion(metric) or "exact_match" in metric) and value <= 1
            collector.results.append(
                ResultRecord(
                    method=MethodRecord(method),
                    benchmark=BenchmarkRecord(benchmark),
                    metric=MetricRecord(metric, unit="fraction" if is_fraction else own_unit(metric)),
                    value=value,
                    written=Written(model, run, metric, str(stat["mean"])),
                    locator=locator,
                    split=name(label.get("split")) or None,
                    settings=tuple((settings | _condition(label)).items()),
                    report=ReportRecord("run"),
                    sample_size=sizes.get(_scope(label)) or None,
                )
            )
    if passed_over:
        collector.notices.append(Notice(f"statistics that are bookkeeping or copies give no result: {passed_over}"))
    return collector.extraction(f"HELM run {run}", context=context)


def _specification(document: Document, collector: ResultCollector) -> tuple[Fields, tuple[str, ...]]:
    """The run's specification, and the folder's name if it had to stand in."""
    cause = "is not beside it"
    if content := document.consult("run_spec.json"):
        try:
            found = mapping(load_json(document.decode(content, "run_spec.json") or ""))
        except DocumentError as error:
            cause = f"cannot be read ({error})"
        else:
            if name(found.get("name")) and name(mapping(found, "adapter_spec").get("model")):
                return found, ()
            cause = "does not name the run and its model"
    folder = _FOLDER.fullmatch(document.folders[-1]) if document.folders else None
    if not folder:
        raise DocumentError(f"these HELM statistics name no model or scenario, and run_spec.json {cause}")
    collector.notices.append(Notice(f"run_spec.json {cause}: names come from the folder, and the settings are unknown"))
    model = _run_arguments(folder[2])["model"].replace("_", "/", 1)
    return {"name": f"{folder[1]}:{folder[2]}", "adapter_spec": {"model": model}}, (folder[0],)


def _run_arguments(text: str) -> Settings:
    pairs = (part.partition("=") for part in text.split(","))
    return {key: value for key, equals, value in pairs if equals}


def _scenario(specification: Fields) -> tuple[str, Settings]:
    """The benchmark, and the run's other arguments."""
    scenario, _, rest = name(specification.get("name")).partition(":")
    stated = {**_run_arguments(rest), **mapping(specification, "scenario_spec", "args")}
    given = settings_from(
        "HELM", {key: each for key, each in stated.items() if key not in _ABOUT_THE_MODEL}, of_task=True
    )
    # A scenario does nothing but make the items, so its seed picks them.
    given = {"item_seed" if key == "seed" else key: text for key, text in given.items()}
    if scenario == "commonsense":
        scenario = given.pop("dataset", scenario)
    subject = given.pop("subject", "all").replace("_", " ")
    benchmark = task_named(scenario or "HELM").benchmark
    return benchmark if subject == "all" else f"{benchmark} {subject}", given


def _run_settings(specification: Fields) -> Settings:
    adapter = mapping(specification, "adapter_spec")
    metrics = (mapping(metric, "args") for metric in sequence(specification.get("metric_specs")))
    values = {
        "harness": "HELM" if "method" in adapter else None,
        "prompt_template": " … ".join(filter(None, (name(adapter.get(key)) for key in _WORDING))),
        "annotators": specification.get("annotators"),
        # `names` only chooses the metrics that are reported.
        "metric_options": [{key: each for key, each in given.items() if key != "names"} for given in metrics],
    }
    arguments = {key: value for key, value in adapter.items() if key not in _WORDING}
    others = settings_from("HELM", arguments, mapping(specification, "data_augmenter_spec"))
    return joined(settings_of(mapping(cleaned(values))), others)


def _is_bookkeeping(metric: str, adapter: Fields) -> bool:
    """Outside language modelling, a perplexity is only that of the model's own answer."""
    if is_listed("HELM likelihood", metric):
        return adapter.get("method") != "language_modeling"
    return any(metric == word or metric.startswith(f"{word}_") for word in listed("HELM bookkeeping"))


def _condition(label: Fields) -> Settings:
    return settings_of({"subset": label.get("sub_split"), "perturbation": label.get("perturbation")})


def _scope(label: Fields) -> tuple[str, ...]:
    return name(label.get("split")), *_condition(label).values()
