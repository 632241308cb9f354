"""How each task was evaluated, in a results file of lm-evaluation-harness."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import ClassVar

from kg.extract.fields import (
    Fields,
    Settings,
    count,
    day,
    digest,
    mapping,
    name,
    number,
    sequence,
    settings_of,
    spelled,
)
from kg.extract.harnesses.argument_roles import names_of
from kg.extract.harnesses.arguments import cleaned, joined, merged, parse_arguments, settings_from
from kg.extract.harnesses.collector import standard_error
from kg.extract.harnesses.evaluated_model import EvaluatedModel, evaluated_model
from kg.extract.harnesses.vocabulary import listed, measure_named
from kg.names import setting
from kg.read.document import Document
from kg.records import SettingKind

_MADE_UP = re.compile(r"[a-z0-9]{8}")
_LEADERBOARD_KEY = re.compile(r"harness\|([^|]+)\|(\d{1,4})(?:\|\d)?")

_READ_APART = ("model_args", "gen_kwargs", "num_fewshot", "limit", "max_samples", "description_dict")
_DEFAULT_SEEDS = {"random_seed": 0, "numpy_seed": 1234, "torch_seed": 1234, "fewshot_seed": 1234}
_DEFAULT_DELIMITERS = {"target_delimiter": " ", "fewshot_delimiter": "\n\n"}
_ONLY_IN_GENERATION = ("max_tokens", "temperature", "think_end_token")


@dataclass(frozen=True, slots=True)
class TaskProtocol:
    task: str
    settings: Settings
    split: str | None
    sample_size: int | None
    has_unnamed_items: bool
    """Whether it took some of the items without saying which."""


@dataclass
class LmEvalRun:
    data: Fields

    harness: ClassVar[str] = "lm-evaluation-harness"
    generation_defaults: ClassVar[Settings] = {"temperature": "0", "max_tokens": "256"}
    """They are spelt out, so that another value is known to differ."""

    @cached_property
    def config(self) -> Fields:
        return mapping(self.data, "config") or mapping(self.data, "config_general")

    @cached_property
    def date(self) -> str | None:
        return day(self.data.get("date"))

    def model(self, document: Document) -> EvaluatedModel:
        """`config.model` is normally only the back end that loaded it."""
        config, given = self.config, dict(self._model_arguments)
        given["revision"] = given.get("revision") or config.get("model_revision")
        given["dtype"] = config.get("model_dtype") or given.get("dtype")
        back_end, stated = name(config.get("model")), name(self.data.get("model_name"))
        # Given no name, the harness makes up eight letters and digits.
        names = (config.get("model_name"), "/" in back_end and back_end, not _MADE_UP.fullmatch(stated) and stated)
        return evaluated_model(given, document, next(filter(None, map(name, names)), ""))

    def measure(self, task: str, metric: str) -> tuple[str, str]:
        return measure_named(task, metric)

    def stderr(self, scores: Fields, key: str, unit: str | None) -> Decimal | None:
        metric, comma, answer_filter = key.partition(",")
        return standard_error(scores.get(f"{metric}_stderr{comma}{answer_filter}"))

    def protocol(self, task: str) -> TaskProtocol:
        """A group has what its subjects ran with: its own `n-shot` can be 0 whatever they had."""
        subjects = self._subjects(task)
        of_tasks = merged(map(self._task_settings, subjects))
        items = self._items(subjects)
        settings = joined(self._run_settings, of_tasks) | items | self._definition(subjects)
        settings |= settings_of({"seed": settings.get("seed") or self.config.get("fewshot_seed")})
        version = spelled(mapping(self.data, "versions").get(task))
        if version[:1].isdigit():
            settings = joined(settings, {"version": version})
        if settings.get("shots") == "0":
            settings.pop("fewshot_as_multiturn", None)
        if found := _LEADERBOARD_KEY.fullmatch(name(task)):
            settings["shots"] = found[2]
        splits = {self._split(subject) for subject in subjects}
        sizes = [self._size(subject) for subject in subjects]
        settings = settings_of(settings)
        return TaskProtocol(
            found[1] if found else name(task),
            settings if "shots" in settings else _without_shots(settings),
            splits.pop() if len(splits) == 1 else None,
            sum(filter(None, sizes)) if all(sizes) else None,
            items.keys() == {"items"} and not items["items"].isdigit(),
        )

    @cached_property
    def _model_arguments(self) -> Fields:
        return parse_arguments(self.config.get("model_args"))

    def _run_arguments(self) -> Fields:
        given = {key: value for key, value in self.config.items() if key not in _READ_APART}
        return {key: value for key, value in given.items() if value != _DEFAULT_SEEDS.get(key)}

    def _version(self) -> object:
        """The layout dates a run that states no version, and the two generations prompt differently."""
        results = mapping(self.data, "results")
        has_filters = any("," in key for task in results for key in mapping(results, task))
        return self.data.get("lm_eval_version") or ("0.4 or later" if has_filters else "before 0.4")

    @cached_property
    def _run_settings(self) -> Settings:
        data = self.data
        values = {
            "harness": self.harness,
            "harness_version": self._version(),
            "chat_template": bool(data["chat_template"]) if "chat_template" in data else None,
            "fewshot_as_multiturn": data.get("fewshot_as_multiturn") or None,
            "system_prompt": cleaned(data.get("system_instruction")),
        }
        return joined(settings_of(values), settings_from(self.harness, self._run_arguments()))

    def _task_config(self, task: str) -> Fields:
        return mapping(self.data, "configs", task)

    def _task_settings(self, task: str) -> Settings:
        config, own = self.config, self._task_config(task)
        shots = (mapping(self.data, "n-shot").get(task), own.get("num_fewshot"), config.get("num_fewshot"))
        if task in mapping(self.data, "groups") and not own:
            shots = (None, None, shots[2])
        values = {
            "prompt": mapping(config, "description_dict").get(task),
            "samples": own.get("repeats") if (count(own.get("repeats")) or 0) > 1 else None,
        }
        settings = joined(joined(self._call_settings(own), self._metadata(own)), settings_of(values))
        stated = next((found for each in shots if (found := _shots(each)) is not None), None)
        return settings | settings_of({"shots": stated})

    def _call_settings(self, own: Fields) -> Settings:
        """Of the calls to the model. A task that only scores given texts is not touched by how others are generated."""
        output = name(own.get("output_type"))
        if output and not output.startswith("generate"):
            settings = settings_from(self.harness, self._model_arguments)
            return {key: text for key, text in settings.items() if key not in _ONLY_IN_GENERATION}
        generation = {**mapping(own, "generation_kwargs"), **parse_arguments(self.config.get("gen_kwargs"))}
        settings = settings_from(self.harness, self._model_arguments, generation)
        # With a temperature, sampling is the default, and this turns it off.
        if generation.get("do_sample") is False and number(settings.get("temperature")):
            settings["do_sample"] = "no"
        return (self.generation_defaults if output else {}) | settings

    def _metadata(self, own: Fields) -> Settings:
        """A task's own arguments, among which the harness copies those of the model."""
        blocks = map(mapping, sequence(own.get("metadata")) or [own.get("metadata")])
        given = {key: value for block in blocks for key, value in block.items() if key != "version"}
        copied = {*self._model_arguments, "pretrained", *names_of("names the tokenizer")}
        arguments = {key: value for key, value in given.items() if key not in copied}
        return settings_from(self.harness, arguments, of_task=True)

    def _definition(self, subjects: list[str]) -> Settings:
        """A digest of the prompts, data, filters and metrics, which can be edited under one name and version."""
        definitions = [_defining(self._task_config(subject)) for subject in sorted(subjects)]
        text = json.dumps(definitions, sort_keys=True, default=str)
        return {"task_definition": digest(text.encode())} if any(definitions) else {}

    def _items(self, subjects: list[str]) -> Settings:
        """A limit takes the first items. Of `--samples` the file has only the number, and perhaps a hash.

        The hash is no use for other runs: only `--log_samples` writes it, and the number of processes changes it.
        """
        sizes = [mapping(self.data, "n-samples", subject) for subject in subjects]
        used, whole = ([count(size.get(key)) or 0 for size in sizes] for key in ("effective", "original"))
        is_known = all(used) and all(whole)
        if is_known and sum(used) >= sum(whole):
            return {"items": str(sum(whole))}
        items = {"items": f"{sum(used)} of {sum(whole)}"} if is_known else {}
        limit = self.config.get("limit") or self.config.get("max_samples")
        if limit and number(limit) != -1:
            return items | settings_of({"limit": limit})
        hashes = "".join(name(mapping(self.data, "task_hashes").get(subject)) for subject in sorted(subjects))
        # It covers the prompts, and so the model's own chat template.
        is_of_items = items and hashes and not self.data.get("chat_template")
        return items | ({"item_hash": digest(hashes.encode())} if is_of_items else {})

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


def _defining(config: Fields) -> Fields:
    apart = listed("not of a task's definition")
    kept = {key: value for key, value in mapping(cleaned(dict(config))).items() if key not in apart}
    return {key: each for key, each in kept.items() if each is not False and each != _DEFAULT_DELIMITERS.get(key, "")}


def _without_shots(settings: Settings) -> Settings:
    """As a note the protocol still keeps runs apart, but cannot rank together runs whose shots may differ."""
    noted = [
        key
        for key, text in settings.items()
        if (found := setting(key, text)) and found.fixes_protocol and found.kind == SettingKind.PROTOCOL
    ]
    others = {key: settings[key] for key in noted if key != "harness"}
    note = spelled([settings["harness"], "shots not recorded", others])
    return joined({key: text for key, text in settings.items() if key not in noted}, {"notes": note})
