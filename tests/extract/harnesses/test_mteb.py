import json
from decimal import Decimal
from pathlib import Path
from typing import Any

import pytest
from hypothesis import given
from hypothesis import strategies as st

import kg
from kg.errors import DocumentError
from kg.extract.harnesses import mteb
from kg.extract.hub_names import model_in_folders
from kg.names import method_name
from kg.read.document import Document
from kg.records import Extraction

COMMIT = "ab12" * 10


def task_file(**scores: object) -> dict[str, Any]:
    entry = {"hf_subset": "default", "languages": ["eng-Latn"], **scores}
    return {
        "dataset_revision": "d47a",
        "task_name": "Banking77Classification",
        "mteb_version": "1.20.0",
        "scores": {"test": [entry]},
        "evaluation_time": 3.5,
    }


def read(data: object, folders: tuple[str, ...] = ("acme__embed", COMMIT), meta: bytes | None = None) -> Extraction:
    document = Document("Task.json", json.dumps(data).encode(), folders=folders, consult=lambda _: meta)
    assert mteb.recognises(document)
    return mteb.extract(document)


def scores(found: Extraction) -> list[tuple[str, str, bool]]:
    return [(each.metric.name, str(each.value), each.is_headline) for each in found.results]


def test_a_result_carries_its_model_task_and_protocol() -> None:
    found = read(task_file(accuracy=0.8, f1=0.7, main_score=0.7, scores_per_experiment=[{"f1": 0.1}]))
    assert scores(found) == [("accuracy", "0.8", False), ("f1", "0.7", True)]
    first = found.results[0]
    assert (first.method.name, first.benchmark.name, first.split) == ("acme/embed", "Banking77", "test")
    assert (first.metric.unit, first.locator) == ("fraction", "scores.test[0].accuracy")
    assert first.settings == (("harness", "mteb"), ("revision", "d47a"), ("model_revision", COMMIT))
    assert found.context == (COMMIT, "acme/embed")


def test_the_old_layout_nests_subsets_and_similarities() -> None:
    split = {"de-en": {"cos_sim": {"pearson": 0.5, "spearman": 0.6}}, "evaluation_time": 2}
    found = read({"test": split, "mteb_dataset_name": "STS17", "dataset_revision": None})
    assert scores(found) == [("cosine_pearson", "0.5", False), ("cosine_spearman", "0.6", True)]
    assert found.results[1].locator == "test.de-en.cos_sim.spearman"
    assert dict(found.results[1].settings) == {"harness": "mteb", "subset": "de-en", "model_revision": COMMIT}


def test_the_earliest_files_are_named_by_their_file() -> None:
    found = read({"test": {"evaluation_time": 1.5, "map": 0.4, "mrr": 0.5}})
    assert scores(found) == [("map", "0.4", True), ("mrr", "0.5", False)]
    assert (found.results[0].benchmark.name, found.context[-1]) == ("Task", "Task")


def test_thresholds_spreads_pairs_and_copies_are_no_results() -> None:
    extras = {"f1_threshold": 0.3, "v_measure_std": 0.1, "f1_stderr": 0.1, "pearson": [0.4, 0.0]}
    found = read(task_file(cos_sim_pearson=0.4, cosine_pearson=0.4, nAUC_map_std=-0.2, **extras))
    assert scores(found) == [("cosine_pearson", "0.4", False), ("nauc_map_std", "-0.2", False)]


def test_a_main_score_that_repeats_nothing_is_kept() -> None:
    assert scores(read(task_file(main_score=0.3))) == [("main_score", "0.3", True)]


def test_missing_and_bad_scores_are_reported_and_the_rest_land() -> None:
    found = read(task_file(accuracy=0.8, f1=float("nan"), ap=None, recall="high"))
    assert scores(found) == [("accuracy", "0.8", True)]
    assert [(str(each), each.refused) for each in found.notices] == [
        ("scores.test[0].recall: 'high' is not the score of a metric", True),
        ("scores.test[0].f1: scores that are missing give no result: 2", False),
    ]


@pytest.mark.parametrize(
    ("values", "unit"),
    [({"accuracy": 81.0, "f1": 80.0, "ap": 0.9}, "percent"), ({"f1": 81.0}, None), ({"f1": 8, "ap": 0.9}, "fraction")],
)
def test_a_file_of_percentages_is_read_as_one(values: dict[str, float], unit: str | None) -> None:
    assert {each.metric.unit for each in read(task_file(**values)).results} == {unit}


def test_the_companion_names_the_model_and_its_base() -> None:
    meta = b'{"name": "lab/real", "revision": "external", "adapted_from": "lab/base"}'
    (result,) = read(task_file(f1=0.5), ("x", "external"), meta).results
    assert (result.method.name, result.method.derived_from) == ("lab/real", ("lab/base",))
    assert "model_revision" not in dict(result.settings)


def test_a_broken_companion_leaves_the_folders() -> None:
    found = read(task_file(f1=0.5), meta=b'{"name":')
    assert found.results[0].method.name == "acme/embed"
    assert found.notices[0].message.startswith("model_meta.json is not used")


@pytest.mark.parametrize(
    ("folders", "model"),
    [
        (("results", "embed"), "embed"),
        (("acme__embed", "2"), "acme/embed"),
        (("models--acme--embed", "snapshots", COMMIT), "acme/embed"),
        (("no_model_name_available", "no_revision_available"), None),
        (("home", "results"), None),
        ((), None),
    ],
)
def test_folders_name_the_model(folders: tuple[str, ...], model: str | None) -> None:
    assert model_in_folders(folders) == model


def test_a_newer_release_is_read_with_a_notice() -> None:
    found = read(task_file(f1=0.5) | {"mteb_version": "3.0.0"})
    assert (len(found.results), [each.locator for each in found.notices]) == (1, ["mteb_version"])


def test_a_cut_off_file_gets_its_cause() -> None:
    document = Document("Task.json", json.dumps(task_file(f1=0.5)).encode()[:-30])
    assert mteb.recognises(document)
    with pytest.raises(DocumentError, match="cut off"):
        mteb.extract(document)


@pytest.mark.parametrize("text", ['{"name": "a/b", "revision": "1"}', '{"runs": [{"hf_subset": "en"}]}', "[1]"])
def test_other_json_is_not_recognised(text: str) -> None:
    assert not mteb.recognises(Document("a.json", text.encode()))


def test_a_card_and_a_file_of_one_run_tie(tmp_path: Path) -> None:
    folder = tmp_path / "in" / "intfloat__tiny" / "external"
    folder.mkdir(parents=True)
    (folder / "Task.json").write_text(json.dumps(task_file(accuracy=0.7123456789012345, f1=0.5)))
    (tmp_path / "in" / "card.yaml").write_text(
        "model-index:\n- name: tiny\n  results:\n"
        "  - dataset: {name: MTEB Banking77Classification, config: default, split: test, revision: d47a}\n"
        "    metrics: [{type: accuracy, value: 71.23456789012346}, {type: f1, value: 50.0}]\n"
    )
    with kg.open(tmp_path / "store") as graph:
        graph.ingest(tmp_path / "in")
        first, second = graph.leaderboard("Banking77", "accuracy")
        assert (first.rank, second.rank, first.method_id) == (1, 1, second.method_id)
        assert graph.compare(first.id, second.id)[0].verdict == "comparable"


_JUNK = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["", "en", "max", "f1"]), inner),
    max_leaves=5,
)


@given(st.sampled_from(["task_name", "dataset_revision", "mteb_version", "hf_subset", "main_score", "ap"]), _JUNK)
def test_a_wrong_type_never_loses_the_other_scores(key: str, junk: object) -> None:
    data = task_file(accuracy=0.25)
    (data if key in data else data["scores"]["test"][0])[key] = junk
    data["scores"]["dev"] = junk
    assert Decimal("0.25") in [each.value for each in read(data).results]


def test_an_experiment_is_a_variant_of_its_model() -> None:
    folders = ("acme__embed", COMMIT, "experiments", "embed_dim_32__use_prompt_False")
    meta = json.dumps({"name": "acme/embed", "experiment_kwargs": {"use_prompt": False, "embed_dim": 32}}).encode()
    stated, in_folder = (read(task_file(accuracy=0.8), folders, each).results[0] for each in (meta, None))
    assert stated.method.name == "acme/embed (embed_dim=32, use_prompt=False)"
    assert method_name(in_folder.method.name).name.key == method_name(stated.method.name).name.key
    assert stated.method.derived_from == in_folder.method.derived_from == ("acme/embed",)
    assert stated.settings == in_folder.settings == read(task_file(accuracy=0.8)).results[0].settings


def test_any_other_folder_of_experiments_holds_models() -> None:
    assert read(task_file(accuracy=0.8), ("work", "experiments", "embed")).results[0].method.name == "embed"


@pytest.mark.parametrize(
    ("folder", "arguments", "variant"),
    [
        ("api_key_word__embed_dim_32", {"api_key": "word", "embed_dim": 32}, " (embed_dim=32)"),
        ("api_key_a_word__embed_dim_32", None, " (embed_dim_32)"),
        ("token_budget_32__token_word", None, " (token_budget_32)"),
        ("api_key_word", {"client": {"api_key": "word"}}, ""),
    ],
)
def test_no_secret_names_an_experiment(folder: str, arguments: object, variant: str) -> None:
    meta = json.dumps({"name": "acme/embed", "experiment_kwargs": arguments}).encode()
    found = read(task_file(accuracy=0.8), ("acme__embed", COMMIT, "experiments", folder), meta)
    assert found.results[0].method.name == f"acme/embed{variant}"
