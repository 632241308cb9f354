import io
import json
import sys
from decimal import Decimal

import pytest

from kg.errors import DocumentError
from kg.read import limits

if sys.version_info >= (3, 14):
    import zipfile
else:
    from backports.zstd import zipfile

METRICS = {"accuracy": {"value": 0.75}, "stderr": {"value": 0.05}}
LOG = {
    "version": 2,
    "status": "success",
    "eval": {
        "task": "suite/quiz",
        "task_version": 1,
        "task_args": {"fewshot": 3},
        "model": "hf/acme/heron-7b",
        "config": {"limit": 20, "epochs": 4, "log_images": True},
    },
    "plan": {
        "steps": [{"solver": "think", "params": {"depth": 2}}],
        "config": {"temperature": 0.5, "max_connections": 9},
    },
    "results": {"total_samples": 80, "completed_samples": 80, "scores": [{"scorer": "choice", "metrics": METRICS}]},
}


def zipped(member="header.json", log=LOG, compression=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", compression) as archive:
        archive.writestr(member, json.dumps(log))
    return content.getvalue()


@pytest.mark.parametrize("log", [LOG, zipped(), zipped(compression=zipfile.ZIP_ZSTANDARD)], ids=["json", "zip", "zstd"])
def test_a_log_gives_its_score_and_settings(read, log):
    [result] = read(log).results
    assert (result.method.name, result.benchmark.name, result.metric.unit) == ("acme/heron-7b", "quiz", "fraction")
    assert (result.value, result.stderr, result.sample_size) == (Decimal("0.75"), Decimal("0.05"), 80)
    assert dict(result.settings) == {
        "shots": "3",
        "temperature": "0.5",
        "limit": "20",
        "harness": "Inspect",
        "version": "1",
        "scaffold": "think(depth=2)",
        "samples": "4",
        "scorer": "choice",
    }


@pytest.mark.parametrize(
    ("written", "expected"), [("openai/azure/heron", "heron"), ("ollama/heron:7b", "ollama/heron:7b")]
)
def test_the_provider_stays_only_where_it_has_its_own_builds(read, written, expected):
    assert read({**LOG, "eval": {**LOG["eval"], "model": written}}).results[0].method.name == expected


def test_the_scores_of_a_failed_run_stand_apart(read):
    found = read({**LOG, "status": "error", "error": {"message": "no quota"}})
    assert dict(found.results[0].settings)["incomplete"].partition("; run ")[0] == "the run failed ('no quota')"
    assert [each.locator for each in found.notices] == ["status"]


def test_two_cancelled_runs_are_not_ranked_together(verdict):
    first = {**LOG, "status": "cancelled"}
    assert verdict(first, {**first, "eval": {**LOG["eval"], "model": "hf/acme/stork-1b"}}) == "not_comparable"


def test_an_unfinished_archive_says_so(read):
    [notice] = read(zipped("_journal/start.json", {"eval": LOG["eval"]})).notices
    assert (notice.message, notice.refused) == (
        "the run did not finish (its status is 'started'), and has no scores",
        True,
    )


def test_a_header_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(limits.LOG_HEADER, "most", 100)
    with pytest.raises(DocumentError, match="past the limit of 100 bytes"):
        read(zipped())


def test_a_cut_off_archive_says_so(read):
    with pytest.raises(DocumentError, match="cut off or damaged"):
        read(zipped()[:90])


def test_wrong_types_never_raise(damaged):
    assert all(each.value.is_finite() and each.method.name for each in damaged(LOG))


def settings(read, **fields):
    """Those that some fields under `eval` add."""
    logs = (
        {**LOG, "eval": {"task": "quiz", "task_id": "a", "model": "hf/acme/heron-7b", **each}} for each in ({}, fields)
    )
    plain, other = (dict(read(log).results[0].settings) for log in logs)
    return {key: text for key, text in other.items() if plain.get(key) != text}


def items(*ids, of=3, **fields):
    return {"samples": of, "sample_ids": ids, **fields}


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"config": {"max_samples": 8, "log_buffer": 5, "score_on_error": False}, "model_base_url": "a"}, {}),
        ({"model_args": {"device": "cpu", "api_key": "k", "enable_thinking": True}}, {"thinking": "yes"}),
        ({"config": {"turn_limit": 5, "cost_limit": 0.5}}, {"max_turns": "5", "cost_limit": "0.5"}),
        ({"model_generate_config": {"verbosity": "low", "seed": 3}}, {"verbosity": "low", "seed": "3"}),
        ({"task_args": {"cache_size": 4, "harness": "own"}}, {"cache_size": "4", "harness": "Inspect, own"}),
        ({"solver": "ask", "solver_args": {"n": 2, "seed": 1}}, {"scaffold": "think(depth=2) > ask(n=2)", "seed": "1"}),
        ({"model_roles": {"judge": {"model": "owl", "config": {"top_k": 5}}}}, {"model_roles": "judge=owl(top_k=5)"}),
        ({"sandbox": {"type": "docker", "config": "/a/compose.yaml"}}, {"sandbox": "docker, compose.yaml"}),
        ({"config": {"limit": 9}, "dataset": items(1, 2, 3)}, {"items": "3"}),
        ({"config": {"limit": 2}, "dataset": items(1, 2)}, {"limit": "2", "items": "2 of 3"}),
        (
            {"config": {"sample_shuffle": 7}, "dataset": items(3, 1, 2)},
            {"sample_shuffle": "yes", "items": "3", "seed": "7"},
        ),
        ({"task_args": {"seed": 7}, "dataset": items(1, 2, 3, shuffled=True)}, {"items": "3", "seed": "7"}),
        ({"task_args": {"seed": 7, "n": 3}, "dataset": items(1, 2, 3)}, {"n": "3", "items": "3", "item_seed": "7"}),
    ],
)
def test_only_what_may_change_a_score_is_a_setting(read, fields, expected):
    assert settings(read, **fields) == expected


def test_a_part_of_the_items_is_known_by_their_ids_in_any_order(read):
    first, second, third = (settings(read, dataset=items(*ids)) for ids in ("ab", "ba", "ac"))
    assert first == second != third


@pytest.mark.parametrize(("status", "state"), [("error", "failed"), ("cancelled", "killed"), ("started", "running")])
def test_an_unfinished_run_has_a_state(read, status, state):
    assert dict(read({**LOG, "status": status}).results[0].settings)["run_state"] == state


def scored(**metrics):
    return {**LOG, "results": {"scores": [{"scorer": "choice", "metrics": metrics}]}}


def grouped(part, metric, value):
    return {"name": part, "value": value, "params": {"metric": {"name": metric}, "group_key": "area"}}


@pytest.mark.parametrize("names", [("lower", "upper"), ("ci_low", "ci_high"), ("accuracy_lower", "accuracy_upper")])
def test_an_interval_is_the_uncertainty_of_its_score(read, names):
    bounds = {key: {"value": value} for key, value in zip(names, (0.402, 0.598), strict=True)}
    [result] = read(scored(accuracy={"value": 0.5}, **bounds)).results
    assert (result.stderr, result.note) == (Decimal("0.0500009"), "confidence interval 0.402 to 0.598 at level 0.95")


def test_a_bound_without_a_score_gets_a_notice(read):
    found = read(scored(recall={"value": 0.5}, lower={"value": 0.4}))
    assert (len(found.results), [each.locator for each in found.notices]) == (1, ["results.scores[0].metrics.lower"])


def test_a_group_is_a_part_of_the_benchmark_with_its_own_error(read):
    log = scored(
        accuracy={"value": 0.5},
        all=grouped("all", "accuracy", 0.5),
        lower=grouped("lower", "accuracy", 0.25),
        all2=grouped("all", "stderr", 0.1),
        lower2=grouped("lower", "stderr", 0.2),
        stderr2={"name": "stderr", "value": 0.3},
    )
    assert [(each.benchmark.name, each.metric.name, each.value, each.stderr) for each in read(log).results] == [
        ("quiz", "accuracy", Decimal("0.5"), Decimal("0.1")),
        ("quiz lower", "accuracy", Decimal("0.25"), Decimal("0.2")),
    ]
