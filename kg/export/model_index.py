"""One method's results as the `model-index` block of a Hugging Face model card."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from kg.ask.engine import objects
from kg.ask.formatting import first_few
from kg.ask.repeats import is_finished, unfinished_note
from kg.ask.results import Result, place_of
from kg.errors import ExportError
from kg.store.protocols import Quads

_NO_TASK = "other"
# The settings that the block has fields for. The others are the data set's `args`.
_FIELDS = {"subset": "config", "revision": "revision"}


def _identifier(name: str, joint: str) -> str:
    return re.sub(r"[^\w@./+]+", joint, name.lower()).strip(joint) or name


def _task(graph: Quads, result: Result) -> dict[str, str]:
    """With several, nothing says which of them this result is about."""
    tasks = objects(graph, result.benchmark_id, "task")
    names = objects(graph, tasks[0], "spelling") if len(tasks) == 1 else []
    return {"type": _identifier(names[0], "-"), "name": names[0]} if names else {"type": _NO_TASK}


def _dataset(result: Result) -> dict[str, Any]:
    args: dict[str, object] = {key: value for key, value in result.settings.items() if key not in _FIELDS}
    if re.fullmatch(r"\d{1,9}", result.settings.get("shots", "")):
        args["num_few_shot"] = int(str(args.pop("shots")))
    dataset = {
        "name": result.benchmark,
        "type": _identifier(result.benchmark, "_"),
        "split": result.split,
        **{field: result.settings.get(key) for key, field in _FIELDS.items()},
        "args": args,
    }
    return {field: value for field, value in dataset.items() if value}


def _source(graph: Quads, result: Result) -> dict[str, str]:
    """huggingface_hub refuses a source without a URL, so the source's IRI stands in for a missing one."""
    urls = objects(graph, result.source_id, "url")
    remark = " (written by a language model)" if result.written_by_model else ""
    return {"name": place_of(result) + remark, "url": urls[0] if urls else result.source_id}


def _entry(graph: Quads, result: Result) -> dict[str, Any]:
    unit = "%" if result.unit == "percent" else result.unit
    metric = {
        "name": f"{result.metric} ({unit})" if unit else result.metric,
        "type": _identifier(result.metric, "_"),
        "value": result.value,
    }
    return {
        "task": _task(graph, result),
        "dataset": _dataset(result),
        "metrics": [metric],
        "source": _source(graph, result),
    }


def _notes(results: Sequence[Result], entries: Sequence[dict[str, Any]]) -> Iterator[str]:
    yield "Each `type` is made from a name: put in the Hub's id of the data set, task or metric where that differs."
    if any(entry["task"]["type"] == _NO_TASK for entry in entries):
        yield f"Where a benchmark's task is not known, its type is '{_NO_TASK}'."
    if any(entry["source"]["url"] == result.source_id for result, entry in zip(results, entries, strict=True)):
        yield "Where a source has no URL, its IRI stands in, which is no page to open."
    if any((result.stderr, result.sd, result.n) != (None, None, None) for result in results):
        yield "Standard errors, deviations and sample sizes are left out: a model-index has no place for them."


def model_index(graph: Quads, results: Sequence[Result]) -> tuple[str, list[str]]:
    """The YAML, and what must be said of it. Each number is an entry of its own, since the source is the entry's."""
    import yaml

    left_out, results = unfinished_note(results), list(filter(is_finished, results))
    if left_out and not results:
        raise ExportError(left_out[0])
    methods = sorted({result.method_id: result.method for result in results}.values())
    if len(methods) != 1:
        some = first_few(methods)
        raise ExportError(
            f"A model-index is about one method, and these results have {len(methods)}: {some}. "
            "Choose one with --method, or --source."
        )
    entries = [_entry(graph, result) for result in results]
    block = {"model-index": [{"name": methods[0], "results": entries}]}
    return yaml.safe_dump(block, sort_keys=False, allow_unicode=True, width=120), [*left_out, *_notes(results, entries)]
