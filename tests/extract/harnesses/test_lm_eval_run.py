import json

import pytest


def run(model="acme/heron-7b", arguments=None, task=None, used=900, config=None, **fields):
    arguments = {"pretrained": model, **(arguments or {})}
    own = {
        "output_type": "generate_until",
        "doc_to_text": f"<function ask at {hex(len(model))}>",
        "generation_kwargs": {"do_sample": False},
        "metadata": {"version": 1, "config_source": f"/{model}/quiz.yaml", **arguments},
    }
    return {
        "results": {"quiz": {"exact_match,none": 0.5}},
        "configs": {"quiz": own | (task or {})},
        "n-shot": {"quiz": 5},
        "n-samples": {"quiz": {"original": 900, "effective": used}},
        "config": {"model_args": arguments, "random_seed": 0, "fewshot_seed": 1234, **(config or {})},
        "lm_eval_version": "0.4.9",
        **fields,
    }


@pytest.fixture
def changed(read):
    """The settings in which another model's run departs from the plain one."""

    def settings(**changes):
        plain, other = (dict(read(each).results[0].settings) for each in (run(), run("acme/ibis-1b", **changes)))
        return {key: other.get(key) for key in plain | other if plain.get(key) != other.get(key)}

    return settings


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"arguments": {"api_key": "k", "data_parallel_size": 2, "max_gen_toks": 256}}, {}),
        ({"config": {"batch_size": 8, "device": "cpu", "limit": 5000, "gen_kwargs": "temperature=0.0"}}, {}),
        ({"task": {"description": "", "unsafe_code": False, "target_delimiter": " "}}, {}),
        ({"arguments": {"max_gen_toks": 4096}}, {"max_tokens": "4096"}),
        ({"arguments": {"chat_template_args": {"enable_thinking": True}}}, {"thinking": "yes"}),
        ({"config": {"gen_kwargs": {"reasoning_effort": "high"}}}, {"reasoning_effort": "high"}),
        ({"config": {"gen_kwargs": "temperature=0.7"}}, {"temperature": "0.7", "do_sample": "no"}),
        ({"config": {"new_flag": 3}}, {"new_flag": "3"}),
        ({"task": {"metadata": {"max_seq_lengths": [8192]}}}, {"max_seq_lengths": "8192"}),
        ({"task": {"metadata": {"timeout": 5, "tokenizer": "a/b"}}}, {"timeout": "5"}),
        ({"arguments": {"tokenizer": "a/b"}}, {"details": "tokenizer=a/b"}),
        ({"arguments": {"tokenizer": "acme/ibis-1b", "backend": "seq2seq"}}, {"architecture": "seq2seq"}),
        ({"used": 10}, {"items": "10 of 900"}),
        ({"used": 10, "config": {"limit": 10}}, {"limit": "10", "items": "10 of 900"}),
        ({"config": {"random_seed": 7, "fewshot_seed": 7}}, {"seed": "7"}),
        ({"arguments": {"seed": 7}}, {"seed": "7"}),
    ],
)
def test_only_what_may_change_a_score_is_a_setting(changed, changes, expected):
    assert changed(**changes) == expected


def test_an_edited_prompt_is_another_protocol(verdict):
    assert verdict(run(), run("acme/ibis-1b", task={"description": "Be brief."})) == "not_comparable"


def test_other_items_are_told_by_their_hash(verdict):
    first, second = (run(f"acme/{each}-1b", used=10, task_hashes={"quiz": each}) for each in ("ibis", "owl"))
    assert verdict(first, second) == "not_comparable"


def test_items_without_a_hash_get_a_notice(read):
    assert [each.locator for each in read(run(used=10)).notices] == ["n-samples"]


def test_generation_does_not_touch_a_task_that_scores_choices(read):
    choices = {"output_type": "multiple_choice"}
    other = run(arguments={"max_gen_toks": 9}, task=choices, config={"gen_kwargs": "top_p=0.5"})
    assert read(other).results[0].settings == read(run(task=choices)).results[0].settings


def test_arguments_do_not_stand_in_for_unknown_shots(verdict):
    assert verdict(*(run(model, {"max_length": 99}, **{"n-shot": {}}) for model in ("a/ibis", "a/owl"))) == "unknown"


def lmms_run(back_end="llava", **fields):
    prompts = {"default": {"post_prompt": "Be brief."}, "other": {"post_prompt": "Answer:"}}
    return {
        "results": {
            "mme": {"mme_cognition_score,none": 410.5, "mme_cognition_score_stderr_clt,none": 0.02},
            "mmmu_val": {"mmmu_acc,none": 0.5, "mmmu_acc_stderr_clt,none": 0.01, "submission,none": []},
        },
        "configs": {"mme": {"lmms_eval_specific_kwargs": prompts}},
        "n-shot": {"mme": 0, "mmmu_val": 0},
        "config": {
            "model": back_end,
            "model_args": "pretrained=acme/heron-vl,max_frames_num=8,attn_implementation=sdpa",
            "offset": 0,
            "resolved_cli_args": {"tasks": "mme,mmmu_val", "output_path": "a", "seed": [0, 1], "force_simple": True},
        },
        "date": "20260102_030405",
        **fields,
    }


def test_lmms_eval_is_read_under_its_own_name(read):
    found = read(lmms_run(lmms_eval_version="main@v0.6-2"))
    assert (found.title, found.date, found.notices) == ("lmms-eval run of acme/heron-vl", "2026-01-02", ())
    assert [(each.benchmark.name, each.metric.name, str(each.stderr)) for each in found.results] == [
        ("MME-C", "score", "None"),
        ("mmmu_val", "acc", "0.01"),
    ]
    assert dict(found.results[1].settings) == {
        "harness": "lmms-eval",
        "harness_version": "v0.6-2",
        "shots": "0",
        "frames": "8",
        "force_simple": "yes",
    }


def test_only_the_prompts_of_the_back_end_count(read):
    first, second, third = (read(lmms_run(each)).results[0].settings for each in ("llava", "vllm", "other"))
    assert first == second != third


def test_a_run_that_spent_its_budget_did_not_finish(read):
    assert dict(read(lmms_run(usage={"budget_exceeded": True})).results[0].settings)["run_state"] == "killed"


def test_wrong_types_never_raise(damaged):
    assert all(each.value.is_finite() for data in (run(used=10), lmms_run()) for each in damaged(data))


@pytest.mark.parametrize(("used", "limit"), [(30, 30), (30, None), (None, None)])
def test_a_data_set_of_another_size_has_other_items(verdict, used, limit):
    sizes = ({"n-samples": {"quiz": {"original": whole, "effective": used or whole}}} for whole in (900, 450))
    runs = (run(f"acme/ibis-{at}b", config={"limit": limit}, **each) for at, each in enumerate(sizes))
    assert verdict(*runs) == "not_comparable"


@pytest.mark.parametrize(("used", "template"), [(10, "{{ text }}"), (900, None)])
def test_a_hash_that_depends_on_the_model_or_the_machine_keeps_no_runs_apart(verdict, used, template):
    runs = (run(f"a/{each}-1b", used=used, chat_template=template, task_hashes={"quiz": each}) for each in "xy")
    assert verdict(*runs) == "comparable"


def test_a_tokenizer_and_an_architecture_belong_to_the_model(verdict):
    first = run(arguments={"tokenizer": "a/b", "backend": "causal"})
    assert verdict(first, run("acme/ibis-1b", {"tokenizer": "c/d", "backend": "seq2seq"})) == "comparable"


@pytest.mark.parametrize(
    ("fields", "version"),
    [
        ({"git_hash": "0a1b2c3"}, "0a1b2c3"),
        ({"git_hash": "v0.6-24-g0a1b2c3", "lmms_eval_version": "main@v0.6-24-"}, "v0.6-24-g0a1b2c3"),
        ({"git_hash": None, "lmms_eval_version": "unknown@unknown"}, None),
    ],
)
def test_the_version_of_lmms_eval_is_its_commit(read, fields, version):
    assert dict(read(lmms_run(**fields)).results[0].settings).get("harness_version") == version


def test_a_metric_of_the_tasks_own_keeps_one_scale(read):
    scores = {"quiz": {"points,none": 410, "latency (ms),none": 3, "acc,none": 0.5, "brier_score,none": 0.2}}
    assert [each.metric.unit for each in read(run(results=scores)).results] == [
        "unitless",
        None,
        "fraction",
        "unitless",
    ]


def test_the_users_unit_overrides_the_harnesss_own_scale(graph, tmp_path):
    (path := tmp_path / "run.json").write_text(json.dumps(run(results={"quiz": {"wit,none": 41}})))
    graph.ingest(path, unit="percent")
    assert [each.unit for each in graph.results()] == ["percent"]
