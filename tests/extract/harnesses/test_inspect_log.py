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
