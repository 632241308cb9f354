"""How each task of a run was evaluated."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from kg.extract.harnesses.fields import (
    Fields,
    Settings,
    count,
    mapping,
    name,
    sequence,
    settings_of,
    spelled,
)
from kg.extract.harnesses.lm_eval.model import arguments, config_of
from kg.names import setting_key

_SUITE_TASK_SHOTS = re.compile(r"(\w+)\|([^|]+)\|(\d{1,4})(?:\|\d)?")
_SAMPLING = ("temperature", "top_p", "top_k", "num_beams", "max_new_tokens", "max_tokens", "max_gen_toks")


def _shots(value: object) -> int | None:
    """One fork gives a list, which does not say which task had which."""
    counts = {count(each) for each in sequence(value) or [value]}
    return counts.pop() if len(counts) == 1 else None


@dataclass(frozen=True, slots=True)
class Protocol:
    task: str
    settings: Settings
    split: str | None
    sample_size: int | None


@dataclass
class Run:
    data: Fields

    def protocol(self, task: str) -> Protocol:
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
        return Protocol(
            found[2] if found else name(task),
            {key: text for key, text in settings.items() if text},
            splits.pop() if len(splits) == 1 else None,
            sum(filter(None, sizes)) if all(sizes) else None,
        )

    @cached_property
    def _run_settings(self) -> Settings:
        data, config = self.data, config_of(self.data)
        has_filters = any("," in key for task in mapping(data, "results") for key in mapping(data, "results", task))
        values = {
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
        config, own = config_of(self.data), mapping(self.data, "configs", task)
        shots = (mapping(self.data, "n-shot").get(task), own.get("num_fewshot"), config.get("num_fewshot"))
        if task in mapping(self.data, "groups") and not own:
            shots = (None, None, shots[2])
        values = {
            "shots": next((found for each in shots if (found := _shots(each)) is not None), None),
            "prompt": mapping(config, "description_dict").get(task),
            "samples": own.get("repeats") if (count(own.get("repeats")) or 0) > 1 else None,
        }
        if own.get("output_type") == "generate_until":
            generation = {**mapping(own, "generation_kwargs"), **arguments(config.get("gen_kwargs"))}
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
