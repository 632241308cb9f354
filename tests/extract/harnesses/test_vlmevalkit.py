import json

import pytest

from kg.extract.harnesses import vlmevalkit
from kg.extract.registry import extract
from kg.read.document import Document

OVERALL = '"split","Overall"\n"none","0.5"\n'


def read(name, text, *folders):
    kind, found = extract(Document(name, text.encode(), folders=folders))
    assert kind == "vlmevalkit"
    return found


def scores(name, text):
    return [
        (each.benchmark.name, each.split, each.metric.name, float(each.value), each.metric.unit)
        for each in read(name, text).results
    ]


@pytest.mark.parametrize(
    ("name", "folders", "model", "benchmark", "split", "settings"),
    [
        ("heron_v1.5_7b_MMBench_DEV_CN_V11", (), "heron_v1.5_7b", "MMBench CN v1.1", "dev", {}),
        ("heron_GQA_sft_AI2D_TEST", ("heron",), "heron_GQA_sft", "AI2D", "test", {}),
        ("heron_MathVista_MINI_gpt-4o-mini", (), "heron", "MathVista", "testmini", {"judge": "gpt-4o-mini"}),
        ("heron_MMStar_MINI", (), "heron", "MMStar MINI", None, {}),
        ("heron_Video-MME_8frame_subs", (), "heron", "Video-MME", None, {"frames": "8", "subtitles": "yes"}),
        ("heron_7b_Otter_Bench_VAL", ("heron_7b", "T20260301_G0a1b2c3d"), "heron_7b", "Otter Bench", "val", {}),
        ("heron_7b_Otter_Bench_VAL", ("heron_7b",), "heron_7b", "Otter Bench", "val", {}),
    ],
)
def test_the_file_names_the_model_the_data_set_and_the_judge(name, folders, model, benchmark, split, settings):
    found = read(f"{name}_acc.csv", OVERALL, *folders)
    (result,) = found.results
    assert (result.method.name, result.benchmark.name, result.split) == (model, benchmark, split)
    assert (dict(result.settings), found.notices) == ({"harness": "VLMEvalKit", **settings}, ())


def test_a_guess_at_where_the_model_ends_is_said():
    (notice,) = read("heron_7b_OtterBench_VAL_acc.csv", OVERALL).notices
    assert notice.message.startswith("the file's name is read as the model 'heron_7b' on 'OtterBench_VAL'")


@pytest.mark.parametrize(
    "text", ['"split","Overall","AR"\n"dev","0.5","0.25"\n', "split;Overall;AR\r\ndev;0,5;0,25\r\n"]
)
def test_categories_are_parts_of_the_benchmark(text):
    assert scores("heron_MMMU_DEV_VAL_acc.csv", text) == [
        ("MMMU", "dev", "accuracy", 0.5, "fraction"),
        ("MMMU AR", "dev", "accuracy", 0.25, "fraction"),
    ]


def test_the_overall_score_is_by_the_benchmarks_own_metric():
    assert scores("heron_POPE_score.csv", "split,Overall,acc\nOverall,85.5,86\nrandom,87,88\n")[:3] == [
        ("POPE", None, "F1", 85.5, "percent"),
        ("POPE", None, "acc", 86, "percent"),
        ("POPE random", None, "F1", 87, "percent"),
    ]
    assert scores("heron_DocVQA_VAL_acc.csv", "val,Overall\n90.5,90.5\n") == [
        ("DocVQA", "val", "ANLS", 90.5, "percent")
    ]
    assert scores("heron_MME_score.csv", "perception,reasoning\n1500,400\n") == [
        ("MME perception", None, "score", 1500, "unitless"),
        ("MME-C", None, "score", 400, "unitless"),
    ]


def test_counts_are_no_scores():
    text = "Task&Skill,tot,prefetch,hit,prefetch_rate,acc\nOverall,1000,500,600,50.0,60.0\n"
    (result,) = read("heron_MathVista_MINI_gpt-4-turbo_score.csv", text).results
    assert (result.metric.name, result.value, result.sample_size) == ("accuracy", 60, 1000)


def test_json_scores():
    assert scores("heron_OCRBench_score.json", json.dumps({"Text Recognition": 230, "Final Score": 530})) == [
        ("OCRBench Text Recognition", None, "score", 230, "unitless"),
        ("OCRBench", None, "score", 530, "unitless"),
    ]
    assert scores("heron_COCO_VAL_score.json", json.dumps({"Bleu": [70.5], "ROUGE_L": 50})) == [
        ("COCO Captions", "val", "Bleu_1", 70.5, "percent"),
        ("COCO Captions", "val", "ROUGE_L", 50, "percent"),
    ]
    assert scores("heron_MVBench_8frame_rating.json", json.dumps({"overall": [1, 200, "0.50%"]})) == [
        ("MVBench", None, "accuracy", 0.5, "percent")
    ]


@pytest.mark.parametrize("heading", ["task", "dim.task_type"])
def test_overall_beside_successes_is_the_number_of_items(heading):
    text = f'"{heading}","success","overall","acc"\n"overall","300.0","500.0","60.0"\n'
    (result,) = read("heron_MLVU_8frame_acc.csv", text).results
    assert (result.benchmark.name, result.value, result.sample_size) == ("MLVU", 60, 500)


def test_a_rate_of_errors_is_a_metric_and_a_count_is_none():
    data = {"cad:text:cnt": 197, "Overall_Accuracy": 30.5, "Format_Err_Rate": 2.0, "object_count": 40.5}
    assert scores("heron_MMStar_score.json", json.dumps(data)) == [
        ("MMStar", None, "Accuracy", 30.5, "percent"),
        ("MMStar", None, "Format_Err_Rate", 2, "unitless"),
        ("MMStar object count", None, "accuracy", 40.5, "percent"),
    ]


def test_ratings_of_videos():
    data = {"overall": {"overall": "0.583", "question_category": {"S2E": "0.500"}}}
    assert scores("heron_LongVideoBench_8frame_rating.json", json.dumps(data)) == [
        ("LongVideoBench", None, "accuracy", 0.583, "fraction"),
        ("LongVideoBench S2E", None, "accuracy", 0.5, "fraction"),
    ]
    data = {"coarse_all": {"Overall": "1.30"}, "fine_all": {"Overall": "1.30"}}
    assert scores("heron_MMBench_Video_8frame_rating.json", json.dumps(data)) == [
        ("MMBench Video", None, "score", 1.3, "unitless")
    ]


def status(*argv):
    datasets = {"Otter": {"judge_model": "other"}, "Otter_Bench": {"judge_model": "gpt-4o"}}
    return {"model_name": "heron_7b", "commit": "0a1b2c3d", "argv": ["run.py", *argv], "datasets": datasets}


def with_status(data):
    content = data if isinstance(data, bytes) else json.dumps(data).encode()
    document = Document("heron_7b_Otter_Bench_acc.csv", OVERALL.encode(), consult={"status.json": content}.get)
    return extract(document)[1]


@pytest.mark.parametrize(
    ("argv", "settings"),
    [
        ("--data Otter Otter_Bench --model heron_7b --work-dir out --api-nproc 4 --reuse --key hidden", {}),
        ("--max-tokens 32768 --judge gpt-4o --judge-key hidden --judge-base-url http://localhost --judge-retry 2", {}),
        ("--temperature=0.7 --thinker --max-tokens 64", {"temperature": "0.7", "thinker": "yes", "max_tokens": "64"}),
        ('--extra-body {"reasoning_effort":"low"}', {"reasoning_effort": "low"}),
        ('--judge-args {"temperature":1,"key":"hidden"}', {"judge_options": "temperature=1"}),
        ('--data-config {"Otter":{"fps":2},"Otter_Bench":{"fps":1}}', {"data_options": "fps=1"}),
    ],
)
def test_the_status_of_the_run_gives_its_model_judge_and_arguments(argv, settings):
    (result,) = with_status(status(*argv.split())).results
    assert (result.method.name, result.benchmark.name) == ("heron_7b", "Otter Bench")
    assert (
        dict(result.settings) == {"harness": "VLMEvalKit", "harness_version": "0a1b2c3d", "judge": "gpt-4o"} | settings
    )


def test_a_damaged_status_leaves_the_scores(damaged):
    assert with_status(b"{").notices[0].message.startswith("status.json is not used")
    assert {each.value for each in damaged(status("--thinker"), with_status)} == {0.5}


def test_a_damaged_row_is_refused():
    found = read("heron_MMMU_DEV_VAL_acc.csv", OVERALL + '"dev"\n')
    assert [str(notice) for notice in found.notices] == ["line 3: the row has 1 cells where the header has 2"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("resnet_CIFAR10_acc.csv", "epoch,acc\n1,0.5\n2,0.6\n"),
        ("all_MMMU_acc.csv", "Model,Overall\nHeron,50\n"),
        ("bert_SQuAD_score.json", '{"exact_match": 80, "f1": 88}'),
        ("heron_MMMU_score.json", "{"),
    ],
)
def test_other_files_with_such_names_are_left_alone(name, text):
    assert not vlmevalkit.recognises(Document(name, text.encode()))


@pytest.mark.parametrize(
    ("dataset", "label", "benchmark"),
    [("Otter-2D", "2D", "Otter-2D"), ("MTVQA_TEST_JA", "JA", "MTVQA JA"), ("MMStar", "AR", "MMStar AR")],
)
def test_a_part_that_the_data_set_names_is_not_named_again(dataset, label, benchmark):
    (result,) = read(f"heron_{dataset}_acc.csv", f'"{label}"\n"0.5"\n', "heron", "T20260301_G0a1b2c3d").results
    assert result.benchmark.name == benchmark
