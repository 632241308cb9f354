"""How findings reach an author: places, order, comments, annotations and hooks."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from kg.audit.draft.places import Places, lines_of
from tests.documents.pdf_writer import Pdf

PAGE = (Path(__file__).parents[2] / "docs/checking.md").read_text()
TABLE = r"""\begin{table}\caption{Accuracy. The best is in bold.}\begin{tabular}{lcccc}
Model & MMLU & GQA & PIQA & Avg \\ \hline
Alder & 66.0 & 50.1 & 70.2 & 62.1 \\
Birch & 61.0 & 52.9 & 71.9 & 61.9 \\
{above}Ours & \textbf{65.0} & \textbf{58.3} & \textbf{74.4} & \textbf{69.5} \\ {beside}
\end{tabular}\end{table}
"""


def write_paper(folder, above="", beside=""):
    (folder / "parts").mkdir(parents=True)
    (folder / "parts/table.tex").write_text(TABLE.replace("{above}", above).replace("{beside}", beside))
    (folder / "main.tex").write_text(
        "\\documentclass{article}\n\\begin{document}\n\\input{parts/table}\n\\end{document}"
    )


def example(title):
    return re.search(rf"title={re.escape(title)}\n(.*?)```", PAGE, re.DOTALL)[1]


def test_a_finding_starts_with_the_file_and_line_that_an_editor_opens(cli, tmp_path):
    write_paper(tmp_path / "paper")
    assert re.match(r"paper/parts/table\.tex:5: (error|doubt): \w+\n", cli("check", "paper").out)
    assert not (tmp_path / ".kg").exists()


def test_the_files_beside_a_paper_are_named_and_not_read(graph, tmp_path):
    write_paper(tmp_path / "paper")
    (tmp_path / "paper/figure.pdf").write_bytes(b"%PDF-1.4 cut off")
    assert graph.check("paper").notes[0] == "Not checked: 1 file beside the LaTeX paper (paper/figure.pdf)."


def test_an_annotation_holds_the_drafts_words_as_text(cli, tmp_path):
    (tmp_path / "a,b.md").write_text(
        "Accuracy on MMLU.\n\n| Model | Accuracy |\n|-|-|\n| Alder 10%0A | 66.0 |\n| Ours | **65.0** |\n"
    )
    (line,) = cli("check", "a,b.md", "--format", "github").out.splitlines()
    assert re.match(r"::(error|warning) file=a%2Cb\.md,line=6,title=kg wrong_best::", line)
    assert "%0A" not in line


def test_no_findings_is_not_said_where_nothing_was_checked(graph, write_table):
    flags = graph.check(write_table("d.md", "Model,Accuracy", "Alder,66.0", "Ours,67.0"))
    assert flags.notes[-1] == "Read 2 results, but nothing in them could be checked."


def test_the_last_note_counts_what_was_checked(graph, write_table):
    caption = "Wren reaches 67.3 on MMLU and 52.4 on GQA.\n\nAccuracy (%)."
    flags = graph.check(write_table("d.md", "Model,MMLU,GQA", "Alder,66.0,50.1", "Wren,67.3,52.4", caption=caption))
    assert flags.notes[-1] == "Read 4 results and checked 2 scores in the text: none of these looks wrong."


@pytest.mark.parametrize(
    ("where", "left", "note"),
    [
        ({"beside": "% kg: ignore"}, 1, "main.tex: comments silence 1 finding."),
        (
            {"above": "% kg: ignore wrong_best 65.0 is open\n% kg: ignore\n"},
            0,
            "main.tex: comments silence 2 findings.",
        ),
        ({"beside": "% kg: ignore copied_row"}, 2, "main.tex, parts/table.tex line 5: this comment silences nothing."),
        (
            {"beside": "% kg: ignore wrong_best 65"},
            2,
            "main.tex, parts/table.tex line 5: this comment silences nothing.",
        ),
    ],
)
def test_a_comment_silences_one_finding(graph, tmp_path, where, left, note):
    write_paper(tmp_path / "paper", **where)
    flags = graph.check("paper")
    assert (len(flags), note in flags.notes) == (left, True)


def test_a_comment_in_a_markdown_row_silences_its_finding(graph, write_table):
    flags = graph.check(write_table("d.md", "Model,Accuracy", "Alder,66.0", "Ours,**65.0** <!-- kg: ignore -->"))
    assert (flags, flags.notes[0]) == ([], "d.md: comments silence 1 finding.")


def test_a_word_is_found_on_its_own_line_past_markup_and_comments():
    text = "% We reach 61.2 on the test set.\nWe reach 55.0.\n\\textbf{We} reach\n$61.2$~\\cite{a} on the\ntest set."
    places = Places(list(lines_of({"": "Nothing here.", "a.tex": text}, is_latex=True)))
    sentence = "We reach 61.2 ¶ on the test set."
    assert [places.of(sentence, sentence.index(word)) for word in ("We", "61.2", "test")] == [
        f"a.tex line {number}" for number in (3, 4, 5)
    ]
    assert places.of("Quite other words.") is None


def test_a_sentence_in_a_pdf_has_its_page(graph, tmp_path):
    pdf = Pdf()
    pdf.text(100, 100, "We propose Wren, a model that is trained on all of the data that we have.")
    pdf.new_page()
    pdf.text(100, 100, "Table 1: Accuracy on MMLU.")
    pdf.table((100, 200), 110, "Model|Accuracy", "Alder|58.3", "Birch|59.4", "Wren|61.2")
    pdf.new_page()
    pdf.text(100, 100, "In the end Wren reaches an accuracy of 62.1 on MMLU.")
    (tmp_path / "d.pdf").write_bytes(pdf.content())
    assert [(each.code, each.places[0]) for each in graph.check("d.pdf")] == [("text_mismatch", "d.pdf, page 3")]


def test_the_hook_stops_a_commit_with_an_error_and_passes_a_sound_one(tmp_path):
    (tmp_path / ".pre-commit-config.yaml").write_text(example(".pre-commit-config.yaml"))
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    options = {"cwd": tmp_path, "env": {**os.environ, "PATH": path, "PRE_COMMIT_HOME": str(tmp_path / "home")}}
    subprocess.run(["git", "init", "-q"], check=True, **options)
    draft, codes = example("draft.tex"), []
    for text in (draft, draft.replace("62.1", "61.2").replace("66.6", "56.6")):
        (tmp_path / "draft.tex").write_text(text)
        subprocess.run(["git", "add", "draft.tex", ".pre-commit-config.yaml"], check=True, **options)
        ran = subprocess.run([sys.executable, "-m", "pre_commit"], check=False, capture_output=True, **options)
        codes.append((ran.returncode, b"draft.tex:3: " in ran.stdout))
    assert codes == [(1, True), (0, False)]


def test_the_workflows_commands_annotate_the_draft(cli, tmp_path):
    for name in ("draft.tex", "runs.csv"):
        (tmp_path / name).write_text(example(name))
    steps = [step.get("run", "") for step in yaml.safe_load(example("check.yml"))["jobs"]["check"]["steps"]]
    ingested, checked = (cli(*shlex.split(step)[1:]) for step in steps if step.startswith("kg "))
    assert (ingested.code, checked.code) == (0, 1)
    assert "::error file=draft.tex,line=10,title=kg best_run::" in checked.out
