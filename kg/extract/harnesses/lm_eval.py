"""The results file of lm-evaluation-harness: `results[task][metric]`, or since 0.4 `results[task]["metric,filter"]`."""

import re
from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from kg.errors import DocumentError
from kg.extract.fields import Fields, Settings, count, day, mapping, name, number, sequence, settings_of, spelled
from kg.extract.harnesses.arguments import parse_arguments
from kg.extract.harnesses.collector import ResultCollector, standard_error
from kg.extract.harnesses.evaluated_model import EvaluatedModel, evaluated_model
from kg.extract.harnesses.vocabulary import is_listed, is_proportion, task_named
from kg.names import setting_key
from kg.read.data import head, load_json, whole_text
from kg.read.document import Document
from kg.records import (
    BenchmarkRecord,
    Direction,
    Extraction,
    MetricRecord,
    ReportRecord,
    ResultRecord,
    Written,
)

_RESULTS = re.compile(r'"results"\s*:\s*\{\s*"[^"]{1,300}"\s*:\s*\{')
_OWN_MARK = re.compile(
    r'"\w{1,60}_stderr(?:,[^"]{1,60})?"\s*:|"\w{1,60},none"\s*:|"(?:bootstrap_iters|n-shot|num_fewshot|model_args)"\s*:'
)
_VERSIONS = re.compile(r'"versions"\s*:\s*\{')
_TAIL = 1 << 14

_MADE_UP = re.compile(r"[a-z0-9]{8}")

_SUITE_TASK_SHOTS = re.compile(r"(\w+)\|([^|]+)\|(\d{1,4})(?:\|\d)?")
_SAMPLING = ("temperature", "top_p", "top_k", "num_beams", "max_new_tokens", "max_tokens", "max_gen_toks")


@dataclass(frozen=True, slots=True)
class _TaskProtocol:
    task: str
    settings: Settings
    split: str | None
    sample_size: int | None


@dataclass
class _HarnessRun:
    """How each task of a run was evaluated."""

    data: Fields

    def protocol(self, task: str) -> _TaskProtocol:
        """A group has what its subjects ran with: its own `n-shot` can be 0 whatever they had."""
        subjects = self._subjects(task)
        values: dict[str, set[str]] = defaultdict(set)
        for subject in subjects:
            for key, text in self._task_settings(subject).items():
                values[key].add(text)
        settings = self._run_settings | {key: spelled(sorted(texts)) for key, texts in values.items()}
        version = spelled(mapping(self.data, "versions").get(task))
        if version[:1].isdigit():
            settings["version"] = version
        if settings.get("shots") == "0":
            settings.pop("fewshot_as_multiturn", None)
        if found := _SUITE_TASK_SHOTS.fullmatch(name(task)):
            settings["shots"] = found[3]
            if found[1] != "harness":
                settings |= {"harness": "lighteval", "suite": found[1], "harness_version": ""}
        if "shots" not in settings:
            # With the harness alone as their protocol, runs with different shots would be ranked together.
            settings["notes"] = f"{settings.pop('harness')}, shots not recorded"
            settings.pop("chat_template", None)
        splits = {self._split(subject) for subject in subjects}
        sizes = [self._size(subject) for subject in subjects]
        return _TaskProtocol(
            found[2] if found else name(task),
            {key: text for key, text in settings.items() if text},
            splits.pop() if len(splits) == 1 else None,
            sum(filter(None, sizes)) if all(sizes) else None,
        )

    @cached_property
    def _run_settings(self) -> Settings:
        data, config = self.data, _config_of(self.data)
        has_filters = any("," in key for task in mapping(data, "results") for key in mapping(data, "results", task))
        values = {
            "thinking": parse_arguments(config.get("model_args")).get("enable_thinking"),
            "harness": "lm-evaluation-harness",
            # The layout dates a run that states no version, and the two generations prompt differently.
            "harness_version": data.get("lm_eval_version") or ("0.4 or later" if has_filters else "before 0.4"),
            "limit": config.get("limit") or config.get("max_samples"),
            "chat_template": bool(data["chat_template"]) if "chat_template" in data else None,
            "fewshot_as_multiturn": data.get("fewshot_as_multiturn") or None,
            "system_prompt": data.get("system_instruction"),
            "seed": config.get("fewshot_seed"),
        }
        return settings_of(values)

    def _task_settings(self, task: str) -> Settings:
        config, own = _config_of(self.data), mapping(self.data, "configs", task)
        shots = (mapping(self.data, "n-shot").get(task), own.get("num_fewshot"), config.get("num_fewshot"))
        if task in mapping(self.data, "groups") and not own:
            shots = (None, None, shots[2])
        values = {
            "shots": next((found for each in shots if (found := _shots(each)) is not None), None),
            "prompt": mapping(config, "description_dict").get(task),
            "samples": own.get("repeats") if (count(own.get("repeats")) or 0) > 1 else None,
        }
        if own.get("output_type") == "generate_until":
            generation = {**mapping(own, "generation_kwargs"), **parse_arguments(config.get("gen_kwargs"))}
            values |= {setting_key(key) or key: generation[key] for key in _SAMPLING if key in generation}
        return settings_of(values)

    def _split(self, task: str) -> str | None:
        own = mapping(self.data, "configs", task)
        return name(own.get("test_split")) or name(own.get("validation_split")) or None

    def _size(self, task: str) -> int | None:
        effective = count(mapping(self.data, "n-samples", task).get("effective"))
        scores = mapping(self.data, "results", task)
        return effective or count(scores.get("sample_len")) or count(scores.get("samples"))

    @cached_property
    def _members(self) -> dict[str, list[str]]:
        """Early files of 0.4 have no `group_subtasks`: a task names its group, or starts with the group's name."""
        if stated := mapping(self.data, "group_subtasks"):
            return {group: [each for each in sequence(tasks) if name(each)] for group, tasks in stated.items()}
        configs, groups = mapping(self.data, "configs"), mapping(self.data, "groups")
        members: dict[str, list[str]] = defaultdict(list)
        for task in configs:
            named = mapping(configs, task).get("group")
            starts = (task[: found.start()] for found in re.finditer("_", name(task)))
            for group in {*map(name, sequence(named) or [named]), *starts}:
                if group in groups and group not in configs:
                    members[group].append(task)
        return members

    def _subjects(self, task: str) -> list[str]:
        """The plain tasks under a group, through any groups between; or else the task itself."""
        waiting, seen, subjects = [task], {task}, []
        while waiting:
            members = self._members.get(current := waiting.pop())
            if not members:
                subjects.append(current)
            waiting += (member for member in dict.fromkeys(members or ()) if member not in seen)
            seen.update(members or ())
        return subjects or [task]


def _shots(value: object) -> int | None:
    """One fork gives a list, which does not say which task had which."""
    counts = {count(each) for each in sequence(value) or [value]}
    return counts.pop() if len(counts) == 1 else None


def recognises(document: Document) -> bool:
    start = head(document)
    if not start.lstrip().startswith("{"):
        return False
    # With sorted keys, the tasks' configurations can fill the head.
    if '"bootstrap_iters"' in start and '"model_args"' in start and not _RESULTS.search(start):
        return bool(_RESULTS.search(document.text or ""))
    end = (document.text or "")[-_TAIL:]
    return bool(_RESULTS.search(start) and (_OWN_MARK.search(start) or _VERSIONS.search(start + end)))


def extract(document: Document) -> Extraction:
    data = mapping(load_json(whole_text(document)))
    if not mapping(data, "results"):
        raise DocumentError("it looks like the output of lm-evaluation-harness, but has no tasks under 'results'")
    run, collector = _HarnessRun(data), ResultCollector()
    model = _model_of(data, document)
    collector.notices += model.notices
    # A group stands in both blocks, and counts once.
    blocks = dict.fromkeys(mapping(data, "results"), "results")
    blocks |= {group: "groups" for group in mapping(data, "groups") if group not in blocks}
    for task, block in blocks.items():
        scores, place = data[block][task], f"{block}.{name(task)}"
        if not isinstance(scores, dict) or not name(task):
            collector.refuse("the entry is not a named task with its metrics", place)
        else:
            _read_task(run, model, task, scores, place, collector)
    return collector.extraction(f"lm-evaluation-harness run of {model.method.name}", day(data.get("date")))


def _score_keys(scores: Fields) -> list[str]:
    """Where keys name a filter, those that do not are bookkeeping."""
    keys = [key for key in scores if "," in key] or list(scores)
    metrics = ((key, key.partition(",")[0].strip()) for key in keys)
    return [
        key for key, metric in metrics if metric and "_stderr" not in metric and not is_listed("not a score", metric)
    ]


def _unit(metric: str, value: Decimal, has_percentages: bool) -> str | None:
    """The harness's own proportions are fractions. A task that borrows a scorer, as SQuAD does, has percentages."""
    if is_listed("plain number", metric):
        return "unitless"
    if not is_proportion(metric):
        return None
    if is_listed("often percent", metric):
        return "percent" if value > 2 else None
    return None if has_percentages else "fraction"


def _has_percentages(scores: Fields, keys: list[str]) -> bool:
    metrics = ((key.partition(",")[0], number(scores[key]) or 0) for key in keys)
    return any(value > 1 and is_proportion(each) and not is_listed("often percent", each) for each, value in metrics)


def _read_task(
    run: _HarnessRun, model: EvaluatedModel, task: str, scores: Fields, place: str, collector: ResultCollector
) -> None:
    protocol = run.protocol(task)
    meaning = task_named(protocol.task)
    keys = _score_keys(scores)
    has_percentages = _has_percentages(scores, keys)
    for key in keys:
        locator = f"{place}.{name(key)}"
        if (value := collector.score(scores[key], locator)) is None:
            continue
        metric, comma, answer_filter = key.partition(",")
        is_higher = mapping(run.data, "higher_is_better", task).get(metric)
        settings = model.settings | protocol.settings
        if name(answer_filter) not in ("", "none"):
            settings["answer_extraction"] = name(answer_filter)
        if meaning.variant:
            settings["task"] = meaning.variant
        collector.results.append(
            ResultRecord(
                method=model.method,
                benchmark=BenchmarkRecord(meaning.benchmark),
                metric=MetricRecord(
                    meaning.accuracy if meaning.accuracy and metric == "acc" else name(metric),
                    (Direction.HIGHER if is_higher else Direction.LOWER) if isinstance(is_higher, bool) else None,
                    _unit(name(metric), value, has_percentages),
                ),
                value=value,
                written=Written(model.written, name(task), name(key), str(scores[key])),
                locator=locator,
                split=protocol.split,
                settings=tuple(settings.items()),
                report=ReportRecord("run"),
                stderr=standard_error(scores.get(f"{metric}_stderr{comma}{answer_filter}")),
                sample_size=protocol.sample_size,
                date=day(run.data.get("date")),
                table=place,
            )
        )


def _config_of(data: Fields) -> Fields:
    return mapping(data, "config") or mapping(data, "config_general")


def _model_of(data: Fields, document: Document) -> EvaluatedModel:
    """`config.model` is normally only the back end that loaded it."""
    config = _config_of(data)
    given = dict(parse_arguments(config.get("model_args")))
    given["revision"] = given.get("revision") or config.get("model_revision")
    given["dtype"] = config.get("model_dtype") or given.get("dtype")
    back_end, stated = name(config.get("model")), name(data.get("model_name"))
    # Given no name, the harness makes up eight letters and digits.
    names = (config.get("model_name"), "/" in back_end and back_end, not _MADE_UP.fullmatch(stated) and stated)
    return evaluated_model(given, document, next(filter(None, map(name, names)), ""))
