import json
from decimal import Decimal

import pytest

from kg.extract.registry import extract
from kg.read.document import Document
from kg.records import Hints, TableHint

ARGUMENTS = "hf (pretrained=acme/heron-7b), gen_kwargs: (None), limit: None, num_fewshot: None, batch_size: 8\n"
HEADER = "|Tasks|Version|Filter|n-shot|Metric|   |Value |   |Stderr|\n|---|--:|---|--:|---|---|--:|---|--:|\n"
ROWS = (
    "|gsm8k|      3|flexible-extract|     5|exact_match|↑  |0.7551|±  |0.0118|\n"
    "|     |       |strict-match    |     5|exact_match|↑  |0.2214|±  |   N/A|\n"
)
LOG = ARGUMENTS + HEADER + ROWS
OWN = "| Model | MMLU |\n|---|---|\n| Heron | 61.2 |\n| Stoat | 51.2 |\n"


def read(text, name="run.log", **fields):
    return extract(Document(name, text.encode(), **fields))


def named(result):
    return result.method, result.benchmark, result.metric, result.value, result.stderr, dict(result.settings)


@pytest.mark.parametrize(
    "text",
    [
        LOG,
        "2026-03-01:10:15:00 INFO [evaluator:5] Running\nrequests: 100%|███| 9/9\n" + LOG + "saved: 100%|███| 1/1\n",
        "".join(f"worker-1 | \x1b[32m{line}\x1b[0m\r\n" for line in LOG.splitlines()),
        LOG.replace("\n", "\n\n"),
        LOG.replace("|0.0118|\n", "|0.0118|\nWARNING: a process group was not destroyed\n"),
        LOG.replace("pretrained=acme/heron-7b", "{'pretrained': 'acme/heron-7b'}").replace("(None)", "({})"),
        LOG.replace("pretrained=acme/heron-7b", "{'pretrained': 'acme/heron-7b', 'device': device(type='cuda')}"),
        f"```{LOG.rstrip()}```",
    ],
)
def test_a_table_is_read_however_it_was_saved(text):
    kind, found = read(text)
    assert (kind, found.notices) == ("lm-eval-console", ())
    assert [(each.method.name, each.benchmark.name, each.value, each.stderr) for each in found.results] == [
        ("acme/heron-7b", "gsm8k", Decimal("0.7551"), Decimal("0.0118")),
        ("acme/heron-7b", "gsm8k", Decimal("0.2214"), None),
    ]
    assert dict(found.results[1].settings) == {
        "harness": "lm-evaluation-harness",
        "shots": "5",
        "version": "3",
        "answer_extraction": "strict-match",
    }


def test_the_old_table_agrees_with_the_results_file_of_its_run():
    log = (
        "hf-causal (pretrained=acme/heron-7b,load_in_4bit=True), limit: 10, provide_description: False, "
        "num_fewshot: 25, batch_size: None\n|Task|Version|Metric|Value|   |Stderr|\n|-|-:|-|-:|-|-:|\n"
        "|arc_easy|0|acc|0.5|_  |0.1|\n|        | |acc_norm|0.6|_  |0.2|\n"
    )
    file = {
        "results": {"arc_easy": {"acc": 0.5, "acc_stderr": 0.1, "acc_norm": 0.6, "acc_norm_stderr": 0.2}},
        "versions": {"arc_easy": 0},
        "config": {"model_args": "pretrained=acme/heron-7b,load_in_4bit=True", "num_fewshot": 25, "limit": 10},
    }
    printed, saved = (read(each)[1].results for each in (log, json.dumps(file)))
    assert list(map(named, printed)) == list(map(named, saved))
    assert [each.locator for each in printed] == ["line 4", "line 5"]


def test_members_get_their_groups_name_and_a_group_counts_once():
    groups = "|mmlu|2|none| |acc|↑|0.5|±|0.1|\n| - social sciences|2|none| |acc|↑|0.6|±|0.1|\n"
    rows = f"{groups}|  - sociology|1|none|5|acc|↑|0.7|±|0.1|\n"
    rows += "|glue|N/A| | | | | | | |\n| - cola|1|none|0|mcc|↑|0.3|±|0.1|\n"
    found = read(f"{ARGUMENTS}{HEADER}{rows}\n{HEADER.replace('Tasks', 'Groups')}{groups}")[1]
    assert [(each.benchmark.name, dict(each.settings)["shots"]) for each in found.results] == [
        ("MMLU", "5"),
        ("MMLU social sciences", "5"),
        ("MMLU sociology", "5"),
        ("cola", "0"),
    ]


def test_each_run_of_a_log_is_a_report_with_its_own_arguments():
    limited = LOG.replace("limit: None", "limit: 10.0").replace("(None)", "(temperature=0.7)")
    first, second, third = read(f"{LOG}\n{limited}\n{HEADER}{ROWS}")[1].results[::2]
    assert len({first.report, second.report, third.report}) == 3
    assert (Decimal(dict(second.settings)["limit"]), dict(second.settings)["temperature"]) == (10, "0.7")
    assert third.method.name.startswith("Unnamed model")
    assert dict(third.settings)["notes"] == "arguments not recorded"


def test_faults_are_refused_at_their_lines():
    found = read(LOG.replace("0.7551", "oops") + "|piqa|1|none|0|acc|↑|0.7")[1]
    assert [each.value for each in found.results] == [Decimal("0.2214")]
    assert [(each.locator, each.refused) for each in found.notices] == [("line 6", True), ("line 4", True)]


def test_other_harnesses_that_print_this_table_go_by_their_own_names():
    lmms = read(LOG.replace("limit: None,", "limit: None, offset: 0,"))[1].results[0]
    old = "|Task|Version|Metric|Value| |Stderr|\n|-|-|-|-|-|-|\n|all| |em|0.5|±|0.1|\n|helm:mmlu:law:5|0|em|0.5|±|0.1|"
    (light,) = read(old)[1].results
    assert [dict(each.settings)["harness"] for each in (lmms, light)] == ["lmms-eval", "lighteval"]
    assert (light.benchmark.name, dict(light.settings)["shots"]) == ("MMLU law", "5")


@pytest.mark.parametrize("front_matter", ["", "---\nmodel_name: heron\nbase_model: acme/egret\n---\n"])
def test_a_readme_keeps_all_that_it_says_itself(front_matter):
    page = f"{front_matter}# Heron\n\n{OWN}\n```\n{LOG}```\n\n{OWN.replace('MMLU', 'PIQA')}"
    found, alone = (read(each, "README.md")[1] for each in (page, page.replace(LOG, "\n" * 5)))
    assert [float(each.value) for each in found.results] == [61.2, 51.2, 61.2, 51.2, 0.7551, 0.2214]
    assert (found.results[:4], found.title, found.derivations) == (alone.results, alone.title, alone.derivations)


def test_a_table_that_the_user_has_corrected_is_read_as_they_say():
    hints = Hints(tables=(TableHint(1, method="Egret"),))
    kind, found = read(f"# Results\n\n{HEADER}{ROWS}", "README.md", hints=hints)
    assert (kind, found.results[0].hints) == ("markdown", hints.tables)


def test_the_current_table_agrees_with_the_results_file_on_all_that_it_records():
    arguments = {"pretrained": "acme/heron-7b", "max_length": 4096}
    line = f"vllm ({arguments}), gen_kwargs: ({{'temperature': 0.7}}), limit: 20.0, num_fewshot: 5"
    log = f"{line}\n{HEADER}|gsm8k|3|none|5|exact_match|↑|0.5|±|0.1|\n|piqa|1|none|5|acc|↑|0.6|±|0.1|"
    file = {
        "results": {"gsm8k": {"exact_match,none": 0.5}, "piqa": {"acc,none": 0.6}},
        "configs": {"gsm8k": {"output_type": "generate_until"}, "piqa": {"output_type": "multiple_choice"}},
        "versions": {"gsm8k": 3, "piqa": 1},
        "n-shot": {"gsm8k": 5, "piqa": 5},
        "config": {"model": "vllm", "model_args": arguments, "gen_kwargs": {"temperature": 0.7}, "limit": 20.0},
        "lm_eval_version": "0.4.9",
    }
    printed, saved = (read(each)[1].results for each in (log, json.dumps(file)))
    assert [set(a.settings) - set(b.settings) for a, b in zip(printed, saved, strict=True)] == [set(), set()]
    shared = {"harness": "lm-evaluation-harness", "shots": "5", "limit": "20.0", "context_length": "4096"}
    assert [dict(each.settings) for each in printed] == [
        shared | {"version": "3", "temperature": "0.7"},
        shared | {"version": "1"},
    ]


def test_a_results_file_of_lmms_eval_goes_by_that_name():
    file = {"results": {"pope": {"acc,none": 0.5}}}
    assert [read(json.dumps(file | more))[0] for more in ({}, {"lmms_eval_version": "0.5"})] == ["lm-eval", "lmms-eval"]
