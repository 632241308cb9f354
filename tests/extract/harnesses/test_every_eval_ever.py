import json
from decimal import Decimal

import pytest


def record(title="Quiz", dataset="Quiz", about="F1 on Quiz", score=0.5, model="acme/heron-7b", **fields):
    entry = {
        "evaluation_name": title,
        "source_data": {"dataset_name": dataset, "hf_split": "test"},
        "metric_config": {"evaluation_description": about, "lower_is_better": False, "min_score": 0, "max_score": 1},
        "score_details": {
            "score": score,
            "details": {"tokens": {"score": 99}},
            "uncertainty": {"standard_error": {"value": 0.01}, "num_samples": 200},
        },
        "generation_config": {
            "generation_args": {"temperature": 0.7},
            "additional_details": {"agent_scaffold": "Loop", "board_rank": "3", "shots": "5", "mood": '"calm"'},
        },
    }
    return {
        "schema_version": "0.2.2",
        "source_metadata": {
            "source_name": "Arena",
            "source_type": "documentation",
            "evaluator_relationship": "third_party",
        },
        "model_info": {"name": "Heron (7B)", "id": model, "additional_details": {"precision": "float16"}},
        "evaluation_results": [entry],
        **fields,
    }


def test_a_result_keeps_what_the_record_states(read):
    [result] = read(record()).results
    assert (result.method.name, result.written.method, result.run_by) == ("acme/heron-7b", "Heron (7B)", "independent")
    metric = result.metric
    assert (metric.name, metric.direction, metric.unit, metric.minimum, metric.maximum) == (
        "F1",
        "higher",
        "fraction",
        0,
        1,
    )
    assert (result.stderr, result.sample_size, result.split) == (Decimal("0.01"), 200, "test")
    assert dict(result.settings) == {
        "precision": "float16",
        "leaderboard": "Arena",
        "temperature": "0.7",
        "scaffold": "Loop",
        "shots": "5",
        "mood": "calm",
    }


@pytest.mark.parametrize(
    ("title", "dataset", "about", "expected"),
    [
        ("Quiz - EM", None, "A long story about the benchmark.", ("Quiz", "EM")),
        ("Quiz - Quiz Level 1", "Quiz", "Accuracy on easy questions", ("Quiz Level 1", "Accuracy")),
        ("Math", "Arena", "Math score - sums", ("Arena Math", "score")),
        ("MATH", "Arena", "EM on MATH", ("MATH", "EM")),
        ("Overall", "Quiz", "", ("Quiz", "score")),
        ("Quiz (overall)", "Quiz submissions", "accuracy", ("Quiz", "accuracy")),
        ("Hard Problems", "Hard Problems", "Pass@1 on Hard Problems", ("Arena Hard Problems", "Pass@1")),
        ("Mean win rate", None, "How often it wins", ("Arena", "Mean win rate")),
        ("Virology", "helm_mmlu", "EM on Virology", ("MMLU Virology", "EM")),
        ("accuracy on suite/quiz for scorer choice", "quiz", "accuracy", ("quiz", "accuracy")),
    ],
)
def test_benchmark_and_metric_are_found_in_prose(read, title, dataset, about, expected):
    [result] = read(record(title, dataset, about)).results
    assert (result.benchmark.name, result.metric.name) == expected


def test_a_scorer_is_no_benchmark(read):
    [result] = read(record("quiz_scorer", "Quiz", "accuracy", source_metadata={"source_name": "inspect_ai"})).results
    assert (result.benchmark.name, result.metric.name) == ("Quiz", "accuracy")


def test_minus_one_is_missing_unless_the_range_holds_it(read):
    data = record(score=-1)
    assert (read(data).results, [each.refused for each in read(data).notices]) == ((), [False])
    data["evaluation_results"][0]["metric_config"]["min_score"] = -1
    assert read(data).results[0].value == -1


def test_models_of_one_board_are_ranked_together(verdict):
    assert verdict(record(), record(model="acme/stork-1b")) == "comparable"


def test_an_array_holds_several_records(read):
    found = read([record(), 7, record(score=0.25)])
    assert [each.locator[:4] for each in found.results] == ["[0].", "[2]."]
    assert [each.locator for each in found.notices] == ["[1].model_info"]


def test_a_broken_line_leaves_the_others(read):
    line = json.dumps(record())
    found = read(f"{line}\n{line[:50]}\n{line}\n".encode())
    assert [each.locator[:6] for each in found.results] == ["line 1", "line 3"]
    assert [str(each) for each in found.notices] == ["line 2: the JSON is cut off"]


def test_an_export_gives_back_just_its_settings(read):
    source = {**record()["source_metadata"], "source_organization_name": "unknown"}
    source["additional_details"] = {"source_id": "s1", "run_by": "quoted"}
    data = record(source_metadata=source)
    data["evaluation_results"][0]["generation_config"] = {"additional_details": {"shots": "5", "lora_rank": "8"}}
    [result] = read(data).results
    assert (result.settings, result.run_by) == ((("shots", "5"), ("lora_rank", "8")), "quoted")


def test_a_newer_schema_is_read_with_a_notice(read):
    found = read(record(schema_version="0.10.0"))
    assert len(found.results) == 1
    assert found.notices[0].message == "schema 0.10.0 is newer than 0.3, and is read as far as it can be"


def test_wrong_types_never_raise(damaged):
    assert all(each.value.is_finite() and each.benchmark.name for each in damaged(record()))


def test_every_argument_of_a_run_but_bookkeeping_is_a_setting(read):
    data = record(source_metadata={"source_type": "evaluation_run"})
    data["model_info"]["additional_details"] = {"model_args": "pretrained=a,api_key=k,enable_thinking=True"}
    data["evaluation_results"][0]["generation_config"] = {
        "generation_args": {"eval_limits": {"cost_limit": 2}, "eval_plan": {"config": {"max_connections": "9"}}},
        "additional_details": {"start_date": "2024-01-01", "total_cost": "3", "hf_token": "k"},
    }
    assert dict(read(data).results[0].settings) == {"thinking": "yes", "cost_limit": "2", "start_date": "2024-01-01"}
