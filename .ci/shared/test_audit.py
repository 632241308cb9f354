"""`kg audit` on the seed documents, and `kg check` on real papers."""

import json
import subprocess

import pytest


@pytest.fixture
def findings(program, tmp_path):
    def run(*arguments):
        command = [program, *arguments, "--store", tmp_path / "store", "--format", "json"]
        ran = subprocess.run(command, capture_output=True, check=False)
        return ran.returncode, json.loads(ran.stdout)

    return run


def test_the_audit_names_internvl3_78b_and_no_other_row(findings, shared):
    findings("ingest", *sorted(shared.glob("seeds/0*.txt")))
    code, rows = findings("audit")
    assert (code, [(row["code"], row["line"]) for row in rows]) == (1, [("bad_aggregate", 50)])
    assert rows[0]["message"].startswith("InternVL3-78B has Acco 22.3")
    assert "is 26.33. Likewise InternVL3-78B has Accp 21.8 for 26.64" in rows[0]["message"]


def test_the_unchanged_papers_hold_one_wrong_mean(findings, shared):
    _, rows = findings("check", shared / "corpus/documents/latex")
    assert [(row["code"], row["places"]) for row in rows] == [("bad_aggregate", ["deepsphere-iclr2020.tex, line 1054"])]


def test_a_changed_baseline_is_traced_to_the_stored_paper(findings, shared, tmp_path):
    paper = shared / "corpus/documents/latex/cnn-graph-nips2016.tex"
    findings("ingest", paper)
    (tmp_path / "draft.tex").write_text(paper.read_text().replace("68.51", "66.51"))
    code, (row,) = findings("check", tmp_path / "draft.tex")
    assert (code, row["code"], row["line"]) == (1, "value_mismatch", 722)
    assert "the store has 68.51" in row["message"]
