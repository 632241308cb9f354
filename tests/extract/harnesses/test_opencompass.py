import pytest

from kg.extract.registry import extract
from kg.read.document import Document

CSV = (
    "dataset,version,metric,mode,heron,stoat\ngsm8k,00ab12,accuracy,gen,55.40,0.76\npiqa,002837,accuracy,ppl,76.11,-\n"
)
MARKDOWN = """\
| dataset | version | metric | mode | heron | stoat |
|----- | ----- | ----- | ----- | ----- | -----|
| gsm8k | 00ab12 | accuracy | gen | 55.40 | 0.76 |
| piqa | 002837 | accuracy | ppl | 76.11 | - |
"""
ALIGNED = """\
dataset         version    metric    mode      heron  stoat
--------------  ---------  --------  ------  -------  -----
--- Exam ---    -          -         -       -        -
gsm8k           00ab12     accuracy  gen        55.4  0.76
                -          -         -       -        -
piqa            002837     accuracy  ppl       76.11  -
"""
TEXT = (
    f"20260301\ntabulate format\n^^^^\n{ALIGNED.replace('002837', '  2837')}$$$$\n\ncsv format\n^^^^\n{CSV}$$$$\n\n"
    f"markdown format\n^^^^\n{MARKDOWN}\n$$$$\nraw format\n^^^^\nModel: heron\ngsm8k: {{'accuracy': 55.4012}}\n$$$$\n"
)


def read(text):
    return extract(Document("summary.txt", text.encode()))


def summary(*rows, model="heron"):
    return "\n".join([f"dataset,version,metric,mode,{model}", *rows])


@pytest.mark.parametrize(
    "text",
    [
        CSV,
        MARKDOWN,
        ALIGNED,
        TEXT,
        "\ufeff" + CSV.replace(",", ";").replace(".", ",").replace("\n", "\r\n"),
        "".join(f"# {line}\n" for line in ALIGNED.splitlines()),
        f"03/01 10:15:00 - OpenCompass - INFO - Partitioned into 2 tasks.\n{ALIGNED}03/01 10:15:01 - done\n{MARKDOWN}",
    ],
)
def test_every_form_gives_each_score_once(text):
    kind, found = read(text)
    assert kind == "opencompass"
    assert [(each.method.name, each.benchmark.name, float(each.value), each.metric.unit) for each in found.results] == [
        ("heron", "gsm8k", 55.4, "percent"),
        ("stoat", "gsm8k", 0.76, "percent"),
        ("heron", "piqa", 76.11, "percent"),
    ]
    assert dict(found.results[2].settings) == {"harness": "OpenCompass", "version": "002837", "mode": "ppl"}
    assert not any(notice.refused for notice in found.notices)


def test_names_give_up_their_shots_runs_and_class():
    rows = ("triviaqa_wiki_1shot,ab,score,gen,9", "openai_humaneval,ab,humaneval_pass@1 (8 runs average),gen,5")
    first, second = read(summary(*rows, model="opencompass.models.huggingface.HuggingFace_heron-7b"))[1].results
    assert (first.method.name, first.benchmark.name, dict(first.settings)["shots"]) == ("heron-7b", "TriviaQA", "1")
    assert (second.metric.name, second.runs) == ("pass@1", 8)


def test_a_damaged_row_is_refused_and_the_rest_is_read():
    found = read(summary("gsm8k,ab,accuracy", "math,ab,accuracy,gen,oops", "piqa,ab,accuracy,ppl,70"))[1]
    assert [each.benchmark.name for each in found.results] == ["piqa"]
    assert [str(notice) for notice in found.notices if notice.refused] == [
        "line 2: the row has 3 cells where the header has 5",
        "line 3: the score 'oops' is not a number",
    ]


@pytest.mark.parametrize(
    ("first", "second", "verdict"),
    [
        ("ceval,aa,accuracy,gen,50", "ceval,aa,accuracy,gen,60", "comparable"),
        ("ceval,aa,accuracy,gen,50", "ceval,bb,accuracy,gen,60", "not_comparable"),
        ("ceval,aa,accuracy,gen,50", "ceval,aa,accuracy,ppl,60", "not_comparable"),
        ("ceval,-,naive_average,gen,50", "ceval,-,naive_average,gen,60", "unknown"),
        (*(f"ceval-law,{each},accuracy,gen,5\nceval,-,naive_average,gen,50" for each in "aa"), "comparable"),
        (*(f"ceval-law,{each},accuracy,gen,5\nceval,-,naive_average,gen,50" for each in "ab"), "not_comparable"),
    ],
)
def test_the_hash_and_the_mode_are_protocol_and_a_group_has_those_of_its_subjects(
    graph, tmp_path, first, second, verdict
):
    for model, rows in (("heron", first), ("stoat", second)):
        (path := tmp_path / f"{model}.csv").write_text(summary(rows, model=model))
        graph.ingest(path)
    a, b = (each for each in graph.results() if each.benchmark == "C-Eval")
    assert (a.metric, graph.compare(a.id, b.id)[0].verdict) == ("accuracy", verdict)


def test_the_three_files_of_a_run_count_once(graph, tmp_path):
    (folder := tmp_path / "summary").mkdir()
    for ending, text in {"csv": CSV, "md": MARKDOWN, "txt": TEXT.replace("--- Exam ---", "")}.items():
        (folder / f"summary_20260301_101500.{ending}").write_text(text)
    graph.ingest(folder)
    assert len(graph.results()) == 3


def test_a_readme_keeps_its_own_tables():
    own = "# Heron\n\n| Model | MMLU |\n|---|---|\n| Heron | 61.2 |\n| Stoat | 51.2 |\n\n"
    kind, found = extract(Document("README.md", (own + MARKDOWN).encode()))
    assert (kind, [float(each.value) for each in found.results]) == ("markdown", [61.2, 51.2, 55.4, 0.76, 76.11])
