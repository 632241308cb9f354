import json
from decimal import Decimal

import pytest

from kg.extract.registry import extract
from kg.read.document import Document


def run(model="acme/heron-7b", key="gsm8k|5", task=None, limit=None, **arguments):
    config = {"model_name": model, "generation_parameters": {"temperature": 0, "top_p": None}, **arguments}
    scores = {"em": 0.5, "em_stderr": 0.01}
    own = {
        "name": "gsm8k",
        "metrics": [{"metric_name": "em", "higher_is_better": True, "category": "GENERATIVE"}],
        "evaluation_splits": ["test"],
        "generation_size": 256,
        "original_num_docs": 1319,
        "effective_num_docs": limit or 1319,
        "version": 0,
    }
    return {
        "config_general": {"lighteval_sha": "?", "max_samples": limit, "job_id": model, "model_config": config},
        "results": {key: scores, "all": scores},
        "config_tasks": {key: own | (task or {})},
    }


@pytest.mark.parametrize(("key", "suite"), [("gsm8k|5", {}), ("leaderboard|gsm8k|5", {"suite": "leaderboard"})])
def test_a_task_has_its_shots_error_and_protocol_and_all_is_none(key, suite):
    kind, found = extract(Document("results.json", json.dumps(run(key=key, api_key="hidden")).encode()))
    (result,) = found.results
    assert (kind, result.method.name, result.benchmark.name) == ("lighteval", "acme/heron-7b", "gsm8k")
    assert (result.stderr, result.split, result.sample_size) == (Decimal("0.01"), "test", 1319)
    assert (result.metric.unit, result.metric.direction, result.locator) == ("fraction", "higher", f"results.{key}.em")
    protocol = {"harness": "lighteval", "shots": "5", "version": "0", "max_tokens": "256", "temperature": "0"}
    assert dict(result.settings) == protocol | suite | {"items": "1319"}


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"batch_size": 4, "tensor_parallel_size": 2, "seed": 7}, "comparable"),
        ({"multichoice_continuations_start_space": True}, "comparable"),
        ({"generation_parameters": {"temperature": 0.6}}, "not_comparable"),
        ({"task": {"generation_size": 4096}}, "not_comparable"),
        ({"key": "gsm8k|0"}, "not_comparable"),
        ({"limit": 10}, "unknown"),
        ({"a_new_argument": "on"}, "unknown"),
    ],
)
def test_only_like_runs_are_comparable(verdict, changes, expected):
    assert verdict(run(), run("acme/egret-7b", **changes)) == expected


def test_sampling_does_not_bear_on_likelihoods(verdict):
    task = {"metrics": [{"metric_name": "em", "category": "LOGPROBS"}]}
    assert verdict(run(task=task), run("egret", task=task, generation_parameters={"temperature": 1})) == "comparable"


def test_an_average_says_which_subjects_it_covers(read):
    scores = {"em": 0.5, "em_stderr": 0.03}
    results = dict.fromkeys(("mmlu:virology|5", "mmlu:anatomy|5", "mmlu:_average|5"), scores)
    first, _, mean = read({**run(), "results": results}).results
    assert (first.benchmark.name, mean.benchmark.name, mean.stderr) == ("MMLU virology", "MMLU", None)
    assert dict(mean.settings)["subset"] == "anatomy, virology"


@pytest.mark.parametrize(
    ("written", "metric", "samples"),
    [
        ("pass@k:k=1&n=4", "pass@1", "4"),
        ("pass@k_with_k=1&n=4", "pass@1", "4"),
        ("math_pass@1:4_samples", "pass@1", "4"),
        ("codegen_pass@1:16", "pass@1", "16"),
        ("gpqa_pass@k:k=1", "pass@1", None),
        ("maj@n:n=8", "maj@8", None),
    ],
)
def test_a_metrics_arguments_leave_its_name(read, written, metric, samples):
    (result,) = read({**run(), "results": {"aime24|0": {written: 0.5}}}).results
    assert (result.metric.name, dict(result.settings).get("samples")) == (metric, samples)


def test_the_service_that_was_called_is_no_part_of_the_model(read):
    assert read(run("openrouter/acme/heron-7b", provider="openrouter")).results[0].method.name == "acme/heron-7b"


def test_no_damage_crashes_it(damaged):
    assert all(each.value.is_finite() for each in damaged(run()))


def judged(model="acme/heron-7b", judge="owl-1", url="None", sha="?", items="a1", tokens="b1"):
    scorer = f"Judge(short_name=a, judge=Model: {judge}, Judge Backend: openai, URL: {url})"
    data = run(model, task={"metrics": [{"metric_name": ["wit"], "sample_level_fn": scorer}]})
    data["config_general"]["lighteval_sha"] = sha
    hashes = {"hash_examples": items, "hash_input_tokens": tokens, "hash_full_prompts": tokens}
    return data | {"results": {"gsm8k|5": {"wit": 7.5}}, "summary_tasks": {"gsm8k|5": {"hashes": hashes}}}


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"url": "http://127.0.0.1:1/v1", "tokens": "b2"}, "comparable"),
        ({"judge": "owl-2"}, "not_comparable"),
        ({"items": "a2"}, "not_comparable"),
        ({"sha": "b" * 40}, "not_comparable"),
        ({"sha": "?"}, "unknown"),
    ],
)
def test_the_judge_the_items_and_the_commit_are_protocol(verdict, changes, expected):
    assert verdict(judged(sha="a" * 40), judged("acme/egret-7b", **{"sha": "a" * 40} | changes)) == expected


def test_a_metric_has_its_own_scorer(read):
    data = judged()
    data["config_tasks"]["gsm8k|5"]["metrics"].append({"metric_name": "em", "sample_level_fn": "compute"})
    data["results"]["gsm8k|5"]["em"] = 0.5
    settings = [dict(each.settings) for each in read(data).results]
    assert [(each["scorer"], each.get("judge"), each.get("scorer_options")) for each in settings] == [
        ("Judge", "owl-1", "short_name=a"),
        ("compute", None, None),
    ]


def test_overlap_by_sentence_is_a_fraction(read):
    results = {"xsum|0": {"rouge1": 0.3, "bleu_4": 0.2, "bleu": 0.9}, "otter|0": {"rouge1": 12, "rouge2": 0.8}}
    found = read({**run(), "results": results})
    assert [each.metric.unit for each in found.results] == ["fraction", "fraction", "percent", "percent", "percent"]
