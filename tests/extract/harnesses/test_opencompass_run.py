import shutil

import pytest

from kg import Graph

TIME = "20260301_101500"
JUDGE = "eval_cfg=dict(evaluator=dict(type='opencompass.evaluator.GenericLLMEvaluator', judge_cfg=dict({})))"
GROUP = "summarizer=dict(summary_groups=[dict(name='ceval', subsets=['ceval-law'])])"


def configuration(name="heron", model="", data="", inferencer="GenInferencer'", rest=""):
    """Of two arguments with one name the later counts."""
    return f"""\
datasets=[
    dict(abbr='ceval-law',
        infer_cfg=dict(inferencer=dict(type='opencompass.openicl.icl_inferencer.{inferencer})),
        path='./data/ceval',
        type='opencompass.datasets.CEvalDataset', {data}),
    ]
models=[
    dict(abbr='{name}', batch_size=8, max_out_len=256, path='acme/{name}', run_cfg=dict(num_gpus=1),
        type='opencompass.models.HuggingFacewithChatTemplate', {model}),
    ]
{rest}
"""


@pytest.fixture
def run(tmp_path):
    def write(name="heron", row="ceval-law,aa,accuracy,gen", heading=None, **parts):
        for folder in ("configs", "summary"):
            (tmp_path / name / folder).mkdir(parents=True, exist_ok=True)
        (tmp_path / name / "configs" / f"{TIME}_77.py").write_text(configuration(name, **parts))
        text = f"dataset,version,metric,mode,{heading or name}\n{row},{40 + len(name)}.50\n"
        (tmp_path / name / "summary" / f"summary_{TIME}.csv").write_text(text)
        return tmp_path / name

    return write


def verdict_on(graph, *folders):
    graph.ingest(*folders)
    first, second = graph.results()
    return graph.compare(first.id, second.id)[0].verdict


def test_the_arguments_are_settings(graph, run):
    model = "generation_kwargs=dict(temperature=0.6, seed=3), stop_words=['<|end|>', 'Q:'], max_seq_len=4096, depth=2"
    data = "reader_cfg=dict(test_range='[0:64]'), n=4, " + JUDGE.format("path='acme/owl', temperature=0.0")
    rows = graph.ingest(run(model=model, data=data))
    assert [(row.status, row.notes) for row in rows] == [
        ("added", ()),
        ("skipped", (f"read as part of summary_{TIME}.csv",)),
    ]
    settings = dict(graph.results()[0].settings)
    assert len(settings.pop("task_definition")) == 8
    assert settings == {
        "harness": "OpenCompass",
        "version": "aa",
        "mode": "gen",
        "chat_template": "yes",
        "context_length": "4096",
        "depth": "2",
        "details": "weights=acme/heron",
        "judge": "acme/owl",
        "judge_options": "chat_template=no, temperature=0",
        "limit": "64",
        "max_tokens": "256",
        "samples": "4",
        "seed": "3",
        "stop": "Q:",
        "temperature": "0.6",
    }


@pytest.mark.parametrize(
    ("both", "first", "second", "verdict"),
    [
        ({}, {"model": "batch_size=1, stop_words=['<a>']"}, {"data": "path='opencompass/ceval', n=1"}, "comparable"),
        (
            {},
            {"model": "generation_kwargs=dict(do_sample=False)"},
            {"model": "gen_config=dict(top_k=1, temperature=1e-06, top_p=0.9, max_new_tokens=9), tp=2"},
            "comparable",
        ),
        ({}, {}, {"model": "max_out_len=9"}, "not_comparable"),
        ({"inferencer": "GenInferencer', max_out_len=5"}, {}, {"model": "max_out_len=9"}, "comparable"),
        ({"inferencer": "PPLInferencer'"}, {}, {"model": "max_out_len=9, temperature=1"}, "comparable"),
        ({}, {}, {"data": "reader_cfg=dict(test_split='dev')"}, "not_comparable"),
        ({}, *({"data": f"reader_cfg=dict(test_range={each})"} for each in ("'[:9]'", "'[0:9]'")), "comparable"),
        ({}, *({"data": f"reader_cfg=dict(test_range={each})"} for each in ("'[:9]'", 9)), "not_comparable"),
        ({}, *({"data": JUDGE.format(f"path='{each}'")} for each in ("owl", "wren")), "not_comparable"),
        ({}, *({"data": JUDGE.format(f"path='owl', key='{each}'")} for each in "ab"), "comparable"),
        ({"data": JUDGE.format("")}, {}, {}, "unknown"),
        ({"row": "ceval,-,naive_average,gen", "rest": GROUP}, {}, {}, "comparable"),
        ({"row": "ceval,-,naive_average,gen", "rest": GROUP}, {}, {"model": "max_out_len=9"}, "not_comparable"),
        ({"row": "otter,aa,accuracy,gen"}, {}, {}, "unknown"),
    ],
)
def test_like_runs_are_comparable_and_no_others(graph, run, both, first, second, verdict):
    assert verdict_on(graph, run("heron", **both, **first), run("weasel", **both, **second)) == verdict


def test_summaries_alone_do_not_show_one_protocol(graph, run):
    folders = run("heron"), run("weasel")
    for folder in folders:
        shutil.rmtree(folder / "configs")
    assert verdict_on(graph, *folders) == "unknown"
    assert len(graph.query("comparable_pairs")) == 0
    assert "keep the run's `configs` folder" in graph.ingest(folders[0])[0].notes[0]
    graph.ingest(*folders, settings={"configuration": "greedy"})
    assert verdict_on(graph, *folders) == "comparable"


def test_an_earlier_configuration_may_have_made_the_answers(graph, run):
    folder = run()
    for time, model in (("20260201_000000", "max_out_len=9, batch_size=1"), ("20260401_000000", "temperature=1")):
        (folder / "configs" / f"{time}_5.py").write_text(configuration(model=model))
    graph.ingest(folder)
    assert graph.results()[0].settings["unrecorded"] == "max_tokens (changed on reuse)"


def test_an_adapter_under_its_base_models_name_is_a_method_of_its_own(graph, run):
    graph.ingest(run(heading="heron_hf", model="abbr='heron_hf', peft_path='acme/heron-law'"))
    assert graph.results()[0].method == "acme/heron-law"


@pytest.mark.parametrize("damage", ["", "models = [ 'hunter2hunter2'"])
def test_the_store_keeps_no_secret_and_nothing_is_run(tmp_path, run, damage):
    rest = f"lark_bot_url='https://x.test/hunter2'\nopen({str(tmp_path / 'ran')!r}, 'w')  # hunter2\n{damage}"
    model = "key=['hunter2'], appid='hunter2', url='https://me:hunter2@x.test', extra=str('hunter2')"
    folder = run(model=model, data=JUDGE.format("path='owl', key='hunter'"), rest=rest)
    row = Graph(tmp_path / "store").ingest(folder)[0]
    assert (row.results, any("it is not valid Python" in note for note in row.notes)) == (1, bool(damage))
    assert not (tmp_path / "ran").exists()
    assert not [path for path in (tmp_path / "store").rglob("*") if path.is_file() and b"hunter" in path.read_bytes()]


def test_the_store_rebuilds_without_the_run_and_a_later_file_changes_no_id(graph, run):
    graph.ingest(folder := run())
    before = list(graph.results())
    (folder / "configs" / "20260401_000000_5.py").write_text(configuration(model="temperature=1"))
    assert graph.ingest(folder / "summary")[0].status == "unchanged"
    shutil.rmtree(folder)
    graph.rebuild()
    assert list(graph.results()) == before
