"""Where a results file of lmms-eval departs from those of lm-evaluation-harness, of which it is a fork."""

import re
from decimal import Decimal
from functools import cached_property
from typing import ClassVar

from kg.extract.fields import Fields, Settings, day, mapping, name
from kg.extract.harnesses.collector import standard_error
from kg.extract.harnesses.lm_eval_run import LmEvalRun
from kg.names import metric_name

_TIME = re.compile(r"(?:(\d{4})(\d\d)(\d\d)|\d{4})_\d{4,6}")
_BY_BACK_END = ("lmms_eval_specific_kwargs", "model_specific_prompt_kwargs", "model_specific_target_kwargs")
# The file states each of these elsewhere. Here `max_tokens` is what the whole run may spend.
_STATED_ELSEWHERE = {"seed", "repeats", "system_instruction", "apply_chat_template", "fewshot_as_multiturn"}
_STATED_ELSEWHERE |= {"num_fewshot", "max_tokens"}


def is_of_lmms_eval(data: Fields) -> bool:
    """Only its newest files name it."""
    configs, results = mapping(data, "configs"), mapping(data, "results")
    return (
        bool({"lmms_eval_version", "model_configs"} & data.keys())
        or name(mapping(data, "config").get("model_backend")).startswith("lmms_eval")
        or any({"doc_to_visual", *_BY_BACK_END} & mapping(configs, task).keys() for task in configs)
        or any("_stderr_clt," in key for task in results for key in mapping(results, task))
        or ("lm_eval_version" not in data and bool(_TIME.fullmatch(name(data.get("date")))))
    )


class LmmsEvalRun(LmEvalRun):
    harness: ClassVar[str] = "lmms-eval"
    generation_defaults: ClassVar[Settings] = {"temperature": "0"}

    @cached_property
    def config(self) -> Fields:
        return mapping(self.data, "config") or mapping(self.data, "model_configs")

    @cached_property
    def date(self) -> str | None:
        found = _TIME.fullmatch(name(self.data.get("date")))
        return day("-".join(found.groups()) if found and found[1] else self.data.get("date"))

    def measure(self, task: str, metric: str) -> tuple[str, str]:
        """A metric is often named after its task, as `mmmu_acc` is."""
        benchmark, measured = super().measure(task, metric)
        start, _, rest = measured.partition("_")
        return benchmark, rest if task.startswith(start) and rest and metric_name(rest).facts else measured

    def stderr(self, scores: Fields, key: str, unit: str | None) -> Decimal | None:
        """The further errors are those of the items' mean, which a sum or a percentage is not."""
        metric, comma, answer_filter = key.partition(",")
        kinds = ("_clustered", "", "_clt") if unit == "fraction" else ("",)
        errors = (standard_error(scores.get(f"{metric}_stderr{kind}{comma}{answer_filter}")) for kind in kinds)
        return next((error for error in errors if error is not None), None)

    def _run_arguments(self) -> Fields:
        given = dict(super()._run_arguments())
        flags = mapping(given.pop("resolved_cli_args", None))
        given |= {key: flags[key] for key in flags.keys() - self.config.keys() - _STATED_ELSEWHERE}
        return given | ({"run_state": "killed"} if mapping(self.data, "usage").get("budget_exceeded") else {})

    def _version(self) -> object:
        """Only new files have `branch@commit`, in which the commit is cut short."""
        stated = name(self.data.get("lmms_eval_version")).rpartition("@")[2].removeprefix("unknown")
        commit = name(self.data.get("git_hash"))
        return commit if commit.startswith(stated) else stated

    def _task_config(self, task: str) -> Fields:
        """A task lists prompts for several back ends, and only those of this run's count."""
        own, back_end = super()._task_config(task), name(self.config.get("model"))
        used = {key: mapping(own, key, back_end) or mapping(own, key, "default") for key in _BY_BACK_END}
        return {**own, **{key: value for key, value in used.items() if value}}
