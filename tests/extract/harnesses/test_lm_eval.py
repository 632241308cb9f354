import json
from decimal import Decimal

import pytest

from kg.errors import DocumentError
from kg.names import benchmark_name, method_name


def old_run(arguments="pretrained=acme/heron-7b", shots=5, score=0.5):
    return {
        "results": {"hendrycksTest-virology": {"acc": score, "acc_stderr": 0.02}},
        "versions": {"hendrycksTest-virology": 1},
        "config": {"model": "gpt2", "model_args": arguments, "num_fewshot": shots, "limit": None},
    }


NEW_RUN = {
    "results": {
        "gsm8k": {"alias": "gsm8k", "exact_match,strict-match": 0.25, "exact_match_stderr,strict-match": 0.01},
        "mmlu": {"acc,none": 0.6, "acc_stderr,none": "N/A", "sample_len": 7},
        "mmlu_virology": {"acc,none": 0.4},
    },
    "groups": {"mmlu": {"acc,none": 0.6}},
    "group_subtasks": {"mmlu": ["mmlu_other"], "mmlu_other": ["mmlu_virology"]},
    "configs": {"gsm8k": {"test_split": "test", "output_type": "generate_until", "generation_kwargs": {"top_p": 0.9}}},
    "versions": {"gsm8k": 3.0},
    "n-shot": {"gsm8k": 8, "mmlu": 0, "mmlu_virology": 5},
    "higher_is_better": {"gsm8k": {"exact_match": True}},
    "n-samples": {"gsm8k": {"original": 900, "effective": 40}, "mmlu_virology": {"effective": 30}},
    "config": {"model": "vllm", "model_args": {"pretrained": "acme/heron-7b"}, "limit": 40},
    "lm_eval_version": "0.4.5",
    "chat_template": "{{ messages }}",
    "date": 1750000000.5,
}


def test_a_result_keeps_its_protocol(read):
    result = read(NEW_RUN).results[0]
    assert (result.method.name, result.locator) == ("acme/heron-7b", "results.gsm8k.exact_match,strict-match")
    assert (result.stderr, result.sample_size, result.split, result.date) == (Decimal("0.01"), 40, "test", "2025-06-15")
    assert (result.metric.direction, result.metric.unit) == ("higher", "fraction")
    assert dict(result.settings) == {
        "harness": "lm-evaluation-harness",
        "harness_version": "0.4.5",
        "limit": "40",
        "items": "40 of 900",
        "chat_template": "yes",
        "shots": "8",
        "top_p": "0.9",
        "temperature": "0",
        "max_tokens": "256",
        "version": "3.0",
        "answer_extraction": "strict-match",
    }


def test_a_group_counts_once_with_the_shots_of_its_subjects(read):
    [group] = [each for each in read(NEW_RUN).results if each.benchmark.name == "MMLU"]
    assert (dict(group.settings)["shots"], group.sample_size, group.stderr) == ("5", 30, None)


def test_a_group_without_listed_subjects_finds_them_by_name(read):
    run = {**NEW_RUN, "group_subtasks": None, "configs": {"mmlu_virology": {}}}
    assert dict(read(run).results[1].settings)["shots"] == "5"


def test_old_and_new_subjects_are_one_benchmark_and_not_the_whole(read):
    results = (*read(old_run()).results, *read(NEW_RUN).results[1:])
    assert [benchmark_name(each.benchmark.name).name.key for each in results] == [
        "mmluvirology",
        "mmlu",
        "mmluvirology",
    ]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [(5, 5, "comparable"), (5, [5, 5], "comparable"), (0, 5, "not_comparable"), ([0, 5], [5, 0], "unknown")],
)
def test_two_models_are_ranked_only_with_the_same_shots(verdict, first, second, expected):
    assert verdict(old_run(shots=first), old_run("pretrained=acme/stork-1b,dtype=float16", second)) == expected


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("pretrained=acme/heron-7b,revision=main", "acme/heron-7b"),
        ("pretrained=acme/heron-7b,revision=step20", "acme/heron-7b (step20)"),
        ("pretrained=acme/heron-7b,peft=acme/beak", "acme/beak"),
        ("model=heron-chat,base_url=x", "heron-chat"),
        ("pretrained=./heron-7b/", "./heron-7b (local)"),
        ("pretrained=models/heron-7b", "models/heron-7b (local)"),
        ("pretrained=/hub/models--acme--heron-7b/snapshots/0123abc", "acme/heron-7b"),
    ],
)
def test_the_method_is_the_model_that_was_loaded(read, arguments, expected):
    assert read(old_run(arguments)).results[0].method.name == expected


@pytest.mark.parametrize("arguments", ["", "pretrained=./output/checkpoint-500", "pretrained=final"])
def test_models_without_a_telling_name_never_merge(read, arguments):
    first, second = (read(old_run(arguments, score=score)) for score in (0.1, 0.2))
    assert method_name(first.results[0].method.name).name.key != method_name(second.results[0].method.name).name.key
    assert "`kg merge`" in first.notices[0].message


def test_a_task_on_a_scale_of_100_gets_no_fractions(read):
    run = {**old_run(), "results": {"squad2": {"f1": 41.5, "em": 0.5}, "wmt": {"bleu": 20.5, "bleu_stderr": 1}}}
    assert [each.metric.unit for each in read(run).results] == [None, None, "percent"]


def test_shots_in_a_leaderboard_key_are_read(read):
    [result] = read({**old_run(), "results": {"harness|arc:challenge|25": {"acc": 0.5}}}).results
    assert (benchmark_name(result.benchmark.name).name.preferred, dict(result.settings)["shots"]) == (
        "ARC-Challenge",
        "25",
    )


def test_bad_and_missing_scores_leave_the_others(read):
    found = read({**old_run(), "results": {"a": {"acc": "high", "f1": float("nan"), "em": 0.5}, "b": 3}})
    assert [each.locator for each in found.results] == ["results.a.em"]
    assert [(each.locator, each.refused) for each in found.notices] == [
        ("results.a.acc", True),
        ("results.b", True),
        ("results.a.f1", False),
    ]


def test_a_cut_off_file_says_so(read):
    with pytest.raises(DocumentError, match="cut off"):
        read(json.dumps(NEW_RUN).encode()[:200])


def test_wrong_types_never_raise(damaged):
    assert all(each.value.is_finite() and each.method.name for run in (NEW_RUN, old_run()) for each in damaged(run))


def test_the_leaderboards_mean_over_all_tasks_is_no_result(read):
    results = {"harness|arc:challenge|25": {"acc": 0.5, "acc_stderr": 0.01}, "all": {"acc": 0.5}}
    found = read({"config_general": {"model_name": "acme/heron-7b"}, "results": results})
    assert [each.locator for each in found.results] == ["results.harness|arc:challenge|25.acc"]
    assert [each.locator for each in found.notices] == ["results.all"]
