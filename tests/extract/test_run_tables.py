from decimal import Decimal

import pytest

from kg.errors import DocumentError
from kg.extract import extract
from kg.read.document import Document
from kg.records import Extraction, Hints, ResultRecord, SettingKind
from kg.resolve.settings import resolve_settings

WANDB = "Name,State,Created,Runtime"


def read(*lines: str, benchmark: str | None = "Reed") -> Extraction:
    kind, found = extract(Document("any", "\n".join(lines).encode(), Hints(benchmark=benchmark)))
    assert kind == "results-file"
    return found


def runs(headings: str, *rows: str) -> Extraction:
    """Each row gets a name, a state and times of its own."""
    words = ("dry-sun", "wild-sea", "calm-fog", "pale-elk")
    return read(
        f"{WANDB},{headings}",
        *(f"{words[at]}-{at},finished,2025-03-0{at + 1}T10:00:00.000Z,{at}7,{row}" for at, row in enumerate(rows)),
    )


def settings(result: ResultRecord, kind: SettingKind) -> dict[str, str]:
    return {each.key: each.value.spelling for each in resolve_settings(result.settings) if each.kind is kind}


def described(found: Extraction) -> list[dict[str, str]]:
    return [settings(each, SettingKind.DESCRIPTIVE) for each in found.results]


def protocols(found: Extraction) -> list[dict[str, str]]:
    return [settings(each, SettingKind.PROTOCOL) for each in found.results]


def cells(found: Extraction) -> list[tuple[str, str, str | None, str]]:
    return [(each.method.name, each.metric.name, each.split, str(each.value)) for each in found.results]


def notices(found: Extraction) -> list[str]:
    return list(map(str, found.notices))


def test_seeds_differ_only_in_incidental_settings() -> None:
    found = runs(
        "model,seed,lr,output_dir,resume_path,epoch,_step,val/acc,eval/runtime,train/grad_norm",
        "wren,0,0.1,out/a,a.pt,7,70,0.71,1.5,0.25",
        "wren,1,0.1,out/b,b.pt,9,90,0.73,1.6,0.35",
    )
    assert cells(found) == [("wren", "acc", "val", "0.71"), ("wren", "acc", "val", "0.73")]
    assert (described(found), protocols(found)) == ([{"learning_rate": "0.1"}] * 2, [{}, {}])
    assert settings(found.results[1], SettingKind.INCIDENTAL) == {"run": "wild-sea-1", "seed": "1"}
    assert found.results[1].date == "2025-03-02"
    assert notices(found) == [
        "line 1: these columns are bookkeeping and are not read: 'Runtime', 'output_dir', 'eval/runtime', "
        "'train/grad_norm'"
    ]


def test_hyperparameters_describe_a_run_and_conditions_of_its_evaluation_are_protocol() -> None:
    found = runs(
        "model,batch_size,eval_batch_size,loss_weight,precision,mixup,num_fewshot,test_size,acc",
        "wren,32,8,0.5,16,-1,5,0.2,0.71",
    )
    details = "batch_size: 32; eval_batch_size: 8; loss_weight: 0.5; mixup: -1; precision: 16"
    assert (described(found), protocols(found)) == (
        [{"details": details}],
        [{"shots": "5", "test_size_fraction": "0.2"}],
    )


def test_a_speed_is_measured_at_its_batch_size() -> None:
    assert protocols(runs("model,batch_size,acc,latency", "wren,32,0.71,1.5")) == [{}, {"batch_size": "32"}]


def test_a_heading_can_say_what_its_column_is() -> None:
    found = runs("model,blur (protocol),hits (result),node (incidental)", "wren,2,17,a")
    assert (cells(found), protocols(found), described(found)) == ([("wren", "hits", None, "17")], [{"blur": "2"}], [{}])


def test_a_run_that_did_not_finish_is_marked() -> None:
    found = read("Name,State,model,acc", "a,finished,wren,0.7", "b,crashed,wren,0.1", "c,crashed,wren,")
    assert protocols(found) == [{}, {"run_state": "crashed"}]
    assert notices(found) == [
        "line 4: a run without any metric gives no result",
        "line 3: a run whose state is 'crashed' is marked and not ranked (lines 3, 4)",
    ]


def test_runs_that_agree_even_in_the_seed_are_told_apart_by_group_step_or_name() -> None:
    by_group = runs("Group,model,seed,acc", "plain,wren,0,0.7", "mixup,wren,0,0.8")
    assert described(by_group) == [{"details": "Group: plain"}, {"details": "Group: mixup"}]
    assert described(runs("model,seed,step,acc", "wren,0,10,0.7", "wren,0,20,0.8")) == [{"step": "10"}, {"step": "20"}]
    by_name = read("Name,State,model,acc", "old-seed1,finished,wren,0.7", "new-seed1,finished,wren,0.8")
    assert described(by_name) == [{"details": "name: old"}, {"details": "name: new"}]


def test_runs_that_nothing_tells_apart_are_reported() -> None:
    assert notices(runs("model,acc", "wren,0.7", "wren,0.8"))[0] == (
        "line 2: some runs differ in no setting, not even in a seed, and count as repeats (lines 2, 3)"
    )


@pytest.mark.parametrize(
    ("name", "method"),
    [
        ("wren_seed3", "wren"),
        ("wren-s3", "wren"),
        ("wren-50", "wren-50"),
        ("dry-sun-3", "Our model"),
        ("run_7", "Our model"),
    ],
)
def test_without_a_column_of_methods_only_a_chosen_name_gives_one(name: str, method: str) -> None:
    found = read("Name,State,seed,acc", f"{name},finished,3,0.7")
    assert found.results[0].method.name == method
    assert notices(found) == [
        f"line 2: no column names the method of some runs, which are kept as '{method}'; head one 'method' to name it"
    ]


def test_the_column_that_varies_names_the_method() -> None:
    found = runs("method,model,acc", "tuned,wren,0.7", "tuned,kite,0.8")
    assert [each.method.name for each in found.results] == ["wren", "kite"]
    assert described(found) == [{"details": "method: tuned"}] * 2


def test_a_heading_gives_split_and_benchmark_and_no_two_columns_become_one_metric() -> None:
    found = runs("model,eval/mmlu/acc,test_f1,train/loss,train_loss", "wren,0.5,0.6,0.7,0.8")
    assert [(each.benchmark.name, each.metric.name, each.split) for each in found.results] == [
        ("mmlu", "acc", None),
        ("Reed", "f1", "test"),
        ("Reed", "train/loss", "train"),
        ("Reed", "train_loss (column 2)", "train"),
    ]


def test_the_parameters_that_all_runs_share_are_summed_up_when_they_are_many() -> None:
    headings = ",".join(f"option{number}" for number in range(13))
    first, second = (described(runs(f"model,{headings},acc", f"wren,{'x,' * 12}{last},0.7"))[0] for last in "xy")
    assert first["details"].startswith("shared by all runs: 13 parameters (")
    assert first != second


def test_config_and_summary_in_one_cell_each() -> None:
    found = read(
        ",summary,config,name",
        """0,"{'acc': 0.7, 'loss': nan, 'plot': {'_type': 'image-file', 'size': 9}}","""
        """"{'model': {'name': 'wren'}, 'dataset': 'Sedge', 'optimizer': {'lr': 1e-03}}",dry-sun-1""",
        """1,"{'acc': 0.8}","{'model': {'na",wild-sea-2""",
        benchmark=None,
    )
    assert (cells(found), described(found)) == ([("wren", "acc", None, "0.7")], [{"learning_rate": "0.001"}])
    assert found.results[0].benchmark.name == "Sedge"
    assert notices(found)[0] == "line 3: the run's config is no dictionary, or is cut off"


@pytest.mark.parametrize("joint", "./_")
def test_flattened_config_and_summary(joint: str) -> None:
    found = read("name,config.model,config.depth,summary.hits".replace(".", joint), "a,wren,3,17")
    assert (cells(found), described(found)) == ([("wren", "hits", None, "17")], [{"details": "depth: 3"}])


def test_a_chart_gives_each_line_its_steps() -> None:
    found = read("Step,wren - acc,wren - acc__MIN,wren - acc__MAX,kite - acc", "1,0.5,0.5,0.5,", "2,0.6,0.6,0.6,0.7")
    assert [(each.method.name, str(each.value), each.locator) for each in found.results] == [
        ("wren", "0.5", "line 2"),
        ("wren", "0.6", "line 3"),
        ("kite", "0.7", "line 3"),
    ]
    assert described(found) == [{"step": "1"}, {"step": "2"}, {"step": "2"}]


def test_mlflow_search_runs() -> None:
    found = read(
        ",run_id,status,start_time,metrics.auc_mean,metrics.auc_std,params.model,params.C,tags.mlflow.runName,"
        "tags.mlflow.user",
        "0,ab12,FAILED,2025-03-01 10:00:00.137000+00:00,0.8,0.02,wren,2,bold-ant-12,kim",
    )
    (result,) = found.results
    assert (result.method.name, result.metric.name, result.sd, result.date) == (
        "wren",
        "auc",
        Decimal("0.02"),
        "2025-03-01",
    )
    assert result.settings == (("C (descriptive)", "2"), ("run", "bold-ant-12"), ("run_state", "failed"))


def test_mlflow_page_with_an_escaped_negative_number() -> None:
    found = read(
        "Start Time,Duration,Run ID,Name,Source Type,Source Name,User,Status,alpha,model,r2",
        "2025-03-01 10:00:00,1.2min,ab12,,LOCAL,train.py,kim,FINISHED,0.5,wren,'-0.25",
    )
    assert (cells(found), described(found)) == ([("wren", "r2", None, "-0.25")], [{"details": "alpha: 0.5"}])


def test_runs_without_a_benchmark_or_without_a_metric_say_so() -> None:
    found = read("Name,State,model,acc", "a,finished,wren,0.7", benchmark=None)
    assert found.results[0].benchmark.name.startswith("Untitled runs (")
    assert notices(found)[0].endswith("--benchmark supplies it")
    with pytest.raises(DocumentError, match="no column of these runs is known to hold a metric"):
        runs("model,depth", "wren,3")


@pytest.mark.parametrize(
    "lines",
    [
        (",,seed,acc,acc,acc", ",,mean,mean,std,count", "model,dataset,,,,", "wren,Sedge,1.0,0.7,0.02,3"),
        (",model,dataset,acc,acc,acc", ",,,mean,std,count", "0,wren,Sedge,0.7,0.02,3"),
        (",,acc,acc,acc,acc", ",,count,mean,std,25%", "model,dataset,,,,", "wren,Sedge,3.000,0.7,0.02,0.6"),
        ("model,dataset,acc_mean,acc_std,n_seeds", "wren,Sedge,0.7,0.02,3"),
        (",,,value,value,value", ",,,mean,std,count", "method,benchmark,metric,,,", "wren,Sedge,acc,0.7,0.02,3"),
        ("method,benchmark,metric,mean,std,count", "wren,Sedge,acc,0.7,0.02,3"),
    ],
)
def test_a_groupby_gives_mean_deviation_and_runs(lines: tuple[str, ...]) -> None:
    found = read(*lines, benchmark=None)
    (result,) = found.results
    assert cells(found) == [("wren", "acc", None, "0.7")]
    assert (result.benchmark.name, result.sd, result.stderr, result.runs) == ("Sedge", Decimal("0.02"), None, 3)
    assert result.settings == ()


def test_a_table_with_names_and_runtimes_is_no_export() -> None:
    assert (
        extract(Document("any.csv", b"Name,State,Runtime,Accuracy\nWren,Ohio,3.5,70.1\nKite,Utah,4.5,71.2"))[0] == "csv"
    )


def test_an_export_may_lack_names_and_end_in_a_total() -> None:
    found = read("State,model,acc", "finished,wren,0.5", "finished,kite,0.25", "Total,,0.75")
    assert cells(found) == [("wren", "acc", None, "0.5"), ("kite", "acc", None, "0.25")]
    assert notices(found) == ["line 4: the row 'Total' is no run and is not read"]


PLAIN = "method,benchmark,metric,value"


@pytest.mark.parametrize("heading", ["best_epoch", "epochs_trained", "epoch"])
def test_the_epoch_at_which_a_seed_stopped_does_not_part_a_script_s_runs(heading: str) -> None:
    found = read(f"model,seed,{heading},test_acc", "Auk,0,21,0.71", "Auk,1,28,0.72", "Rook,0,25,0.73", "Rook,1,24,0.7")
    assert [each.settings for each in found.results] == [(("seed", "0"),), (("seed", "1"),)] * 2


@pytest.mark.parametrize("heading", ["random_state", "rep", "fold (incidental)"])
def test_a_script_s_column_that_numbers_repeats_is_no_result_and_no_protocol(heading: str) -> None:
    found = read(f"model,{heading},accuracy", "Auk,0,0.71", "Auk,1,0.72")
    assert cells(found) == [("Auk", "accuracy", None, "0.71"), ("Auk", "accuracy", None, "0.72")]
    assert protocols(found) == described(found) == [{}, {}]


def test_the_time_of_a_run_is_not_its_method() -> None:
    found = read("timestamp,lr,accuracy", "2025-03-01T02:13:03,0.1,0.71", "2025-03-01T02:29:18,0.2,0.72")
    assert [(each.method.name, each.date) for each in found.results] == [("Our model", "2025-03-01")] * 2


@pytest.mark.parametrize(("seeds", "protocol"), [((0, 1), {}), ((0, 0), {"train_time": "51"})])
def test_a_run_s_time_is_protocol_only_where_one_seed_has_several(seeds: tuple[int, int], protocol: object) -> None:
    found = read(f"{PLAIN},seed,train_time", f"Auk,Reed,F1,71,{seeds[0]},51", f"Auk,Reed,F1,72,{seeds[1]},58")
    assert protocols(found)[0] == protocol


@pytest.mark.parametrize("start", [("model,seed,F1", "Auk"), ("method,benchmark,metric,seed,value", "Auk,Reed,F1")])
def test_rows_that_sum_up_the_seeds_are_not_read(start: tuple[str, str]) -> None:
    found = read(start[0], *(f"{start[1]},{row}" for row in ("0,71.2", "1,73.1", "mean,72.2", "std,1.3")))
    assert [str(each.value) for each in found.results] == ["71.2", "73.1"]
    said = "line 4: a mean or a spread of the runs beside it is not read, but worked out from them (lines 4, 5)"
    assert notices(found) == [said]


@pytest.mark.parametrize(("parent", "kept"), [("0.76", 2), ("0.9", 3)])
def test_a_parent_run_is_not_read_if_it_holds_the_mean_of_its_folds(parent: str, kept: int) -> None:
    found = runs("model,fold (incidental),rmse", "Auk,0,0.71", "Auk,1,0.81", f"Auk,,{parent}")
    assert len(found.results) == kept


@pytest.mark.parametrize(
    ("headings", "bounds", "error"),
    [
        ("ci95_low,ci95_high", "70.0,72.0", "0.510"),
        ("95% CI", '"[70.0, 72.0]"', "0.510"),
        ("95% CI", "70.0-72.0", "0.510"),
        ("ci95", "0.98", "0.5"),
        ("ci_low,ci_high", "70.0,72.0", None),
        ("ci90_low,ci90_high", "70.0,72.0", None),
        ("ci95_low,ci95_high", "70.0,74.0", None),
        ("ci95_low,ci95_high", "20.0,", None),
        ("ci95,runs", "0.98,3", None),
    ],
)
def test_a_symmetric_interval_at_95_percent_gives_the_error(headings: str, bounds: str, error: str | None) -> None:
    (result,) = read(f"{PLAIN},{headings}", f"Auk,Reed,F1,71.0,{bounds}").results
    assert (result.stderr, result.settings) == (error and Decimal(error), ())


def test_an_export_s_interval_gives_the_error_too() -> None:
    (result,) = runs("model,acc,acc_ci95", "Auk,71.0,0.98").results
    assert result.stderr == Decimal("0.5")


@pytest.mark.parametrize("date", ["14. Mrz 24", "14-Mär-24", "14-mars-24", "14 marzo 2024"])
def test_a_spreadsheet_may_name_the_month_in_its_own_language(date: str) -> None:
    assert read(f"{PLAIN},date", f"Auk,Reed,F1,71,{date}").results[0].date == "2024-03-14"


def test_generated_names_tell_an_export_that_shows_no_state_and_no_method() -> None:
    found = read("Name,seed,training.max_epoch,val_accuracy", "dry-sun-1,4,52,0.83", "wild-sea-2,5,52,0.85")
    assert [(each.method.name, each.metric.name, dict(each.settings)["run"]) for each in found.results] == [
        ("Our model", "accuracy", "dry-sun-1"),
        ("Our model", "accuracy", "wild-sea-2"),
    ]
