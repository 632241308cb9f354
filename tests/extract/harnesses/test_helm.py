import json

import pytest

from kg.errors import DocumentError

SPECIFICATION = {
    "name": "mmlu:subject=world_religions,model=acme_heron-7b",
    "adapter_spec": {
        "method": "generation",
        "model": "acme/heron-7b",
        "max_train_instances": 5,
        "max_eval_instances": 50,
    },
}


def stat(name, mean, **label):
    return {"name": {"name": name, "split": "test", **label}, "count": 1, "sum_squared": 1, "mean": mean}


STATS = [
    stat("exact_match", 0.5),
    stat("exact_match", 0.25, perturbation={"name": "typos"}),
    stat("num_instances", 48.0),
    stat("perplexity", 1.5),
]


def beside(specification):
    return {"run_spec.json": json.dumps(specification).encode()}.get


def test_a_run_gives_its_scores_without_bookkeeping_or_copies(read):
    [result] = read(STATS, consult=beside(SPECIFICATION)).results
    assert (result.method.name, result.benchmark.name) == ("acme/heron-7b", "MMLU world religions")
    assert (result.metric.unit, result.split, result.sample_size, result.locator) == (
        "fraction",
        "test",
        48,
        "[0].mean",
    )
    assert dict(result.settings) == {"harness": "HELM", "method": "generation", "shots": "5", "limit": "50"}


def test_applied_perturbations_stand_apart(read):
    perturbed = {**SPECIFICATION, "data_augmenter_spec": {"perturbation_specs": [{"class_name": "Typos"}]}}
    results = read(STATS, consult=beside(perturbed)).results
    assert [dict(each.settings).get("perturbation") for each in results] == [None, "name=typos"]


def test_the_folder_stands_in_for_a_missing_specification(read):
    found = read(STATS, folders=("quiz:model=acme_heron-7b",))
    assert [(each.method.name, each.benchmark.name, each.settings) for each in found.results] == [
        ("acme/heron-7b", "quiz", ())
    ]
    assert found.context == ("quiz:model=acme_heron-7b",)


def test_statistics_alone_say_what_is_missing(read):
    with pytest.raises(DocumentError, match=r"run_spec\.json is not beside it"):
        read(STATS)


def test_wrong_types_never_raise(read, damaged):
    results = [
        *damaged(STATS, lambda stats: read(stats, consult=beside(SPECIFICATION))),
        *damaged(SPECIFICATION, lambda specification: read(STATS, consult=beside(specification))),
    ]
    assert all(each.value.is_finite() for each in results)


def test_every_argument_but_a_default_or_bookkeeping_is_a_setting(read):
    adapter = {"input_suffix": "\n", "model_deployment": "a/b", "stop_sequences": ["\n"], "sample_train": False}
    specification = {
        "name": "quiz:model=acme_heron-7b",
        "scenario_spec": {"args": {"year": 2024, "random_seed": 3}},
        "adapter_spec": {"model": "acme/heron-7b", "random": "2", **adapter},
    }
    assert dict(read(STATS, consult=beside(specification)).results[0].settings) == {
        "year_argument": "2024",
        "item_seed": "3",
        "stop": "(newline)",
        "sample_train": "no",
        "seed": "2",
    }
