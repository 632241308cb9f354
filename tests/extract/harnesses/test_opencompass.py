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
    assert dict(found.results[2].settings) == {
        "harness": "OpenCompass",
        "version": "002837",
        "mode": "ppl",
        "unrecorded": "test_range, generation arguments, judge",
    }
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
        ("ceval,aa,accuracy,gen,50", "ceval,aa,accuracy,gen,60", "unknown"),
        ("ceval,aa,accuracy,gen,50", "ceval,bb,accuracy,gen,60", "not_comparable"),
        ("ceval,aa,accuracy,gen,50", "ceval,aa,accuracy,ppl,60", "not_comparable"),
        ("ceval,aa,accuracy,gen,50.00 (4/8)", "ceval,aa,accuracy,gen,75.00 (6/8)", "unknown"),
        ("ceval,aa,accuracy,gen,50.00 (4/8)", "ceval,aa,accuracy,gen,75.00 (600/800)", "not_comparable"),
        (*(f"ceval-law,aa,accuracy,gen,50 (1/{n})\nceval,-,naive_average,gen,50" for n in "24"), "not_comparable"),
        ("ceval,-,naive_average,gen,50", "ceval,-,naive_average,gen,60", "unknown"),
        (*(f"ceval-law,{each},accuracy,gen,5\nceval,-,naive_average,gen,50" for each in "aa"), "unknown"),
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


@pytest.mark.parametrize(
    "text",
    [
        summary("gsm8k,ab,accuracy,gen,87.50 (7/8)"),
        summary("gsm8k,ab,accuracy,gen,8,87.50", model="total_count,heron"),
        summary("gsm8k,ab,accuracy,gen,87.50", "gsm8k,ab,correct_count,gen,7.00", "gsm8k,ab,total_count,gen,8.00"),
        "dataset  version  metric    mode  heron\ngsm8k    ab       accuracy  gen   87.50 (7/8)\n",
    ],
)
def test_the_number_of_items_is_protocol(text):
    (result,) = read(text)[1].results
    assert (result.value, result.sample_size, dict(result.settings)["items"]) == (87.5, 8, "8")


def test_counts_and_deviations_are_no_scores():
    rows = ("mbpp,ab,score,gen,60.00", "mbpp,ab,pass,gen,300.00", "mbpp,ab,timeout,gen,2.00", "otter,ab,f1,gen,4.00")
    more = ("otter,ab,total,gen,45.20", "spread,-,accuracy,gen,1.50", "spread,-,standard_deviation,gen,1.50")
    found = read(summary(*rows, *more))[1]
    assert [(each.metric.name, float(each.value)) for each in found.results] == [
        ("score", 60),
        ("f1", 4),
        ("total", 45.2),
    ]
    assert [notice.message[:20] for notice in found.notices] == [
        "rows that count item",
        "standard deviations ",
        "a summary shows neit",
    ]


def test_a_score_runs_as_the_usual_metric_of_its_benchmark():
    results = read(summary("nq,ab,score,gen,20", "otter,ab,score,gen,20"))[1].results
    assert [each.metric.direction for each in results] == ["higher", None]


def test_numbered_copies_of_a_data_set_are_repeats():
    results = read(summary("aime2024-run0,ab,accuracy,gen,50", "aime2024_run1,ab,accuracy,gen,50"))[1].results
    assert [(each.benchmark.name, dict(each.settings)["run"]) for each in results] == [
        ("aime2024", "0"),
        ("aime2024", "1"),
    ]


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
