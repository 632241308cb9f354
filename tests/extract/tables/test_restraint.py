"""What the interpreter must not claim, and must not drop in silence."""

import pytest

from kg.errors import DocumentError
from kg.extract import extract
from kg.names import benchmark_name, metric_name, setting
from kg.read.document import Document


def from_file(*lines, name="scores.csv"):
    return extract(Document(name, "\n".join(lines).encode()))[1]


@pytest.mark.parametrize(
    "rows",
    [
        ["Model | l1 | Acc", "Wren | north | 1.5", "Wren | south | 2.5"],
        ["Model | Config | Acc", "Wren | north | 1.5", "Wren | south | 2.5"],
        ["Model | Acc", "North | ", "Wren | 1.5", "South | ", "Wren | 2.5"],
        ["Model | Acc", "Wren | 1.5/2.5"],
        ["Model | Price | Remark kind | Acc", "Wren | $3 | old | 1.5", "Finch | $4 | new | 2.5"],
    ],
)
def test_a_label_that_is_not_understood_tells_results_apart_and_fixes_no_protocol(read, rows):
    results = read(*rows).results
    first, second = ([setting(*pair) for pair in result.settings] for result in results)
    assert len({(each.method, each.benchmark, each.settings) for each in results}) == 2
    assert [each for each in first + second if each.fixes_protocol and each.kind == "protocol"] == []


def test_rows_that_name_their_papers_are_a_collection():
    found = from_file(
        "dataset,model,result,metric",
        r"Songs,Wren model in \'Wrens\',1.5,F1",
        r"Songs,Finch model in \'On the songs of finches\',2.5,F1",
        "Songs,Lark,3.5,F1",
    )
    assert [(each.method.name, each.report and each.report.paper.title) for each in found.results] == [
        ("Wren", "Wrens"),
        ("Finch", "On the songs of finches"),
        ("Lark", None),
    ]


def test_a_list_of_files_with_counts_gives_no_results():
    found = from_file("file\tformat\tresults", "a/wren.json\tjson\t350", "b/lark.csv\tcsv\t12", name="counts.tsv")
    assert (found.results, found.tables[0].explanation) == ((), ("Passed over: it lists files with counts.",))


def test_dates_and_sizes_of_data_sets_are_no_results(cells):
    rows = ["Datasets | Variants | Timesteps | Start time", "ETTh1 | 7 | 1,200 | 7/1/2016", "ILI | 9 | 900 | 5/1/2012"]
    assert cells(*rows, above="## Data") == []


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["benchmark,metric,value", "Songs,F1,1.5"], "lacks the column 'method'"),
        (["benchmark,metric,value,base_model", "Songs,F1,1.5,BERT"], "lacks the column 'method'"),
        (["method,benchmark,metric,stderr", "Wren,Songs,F1,0.5"], "lacks the column 'value'"),
        (["method,metric,value,base_model", ",F1,1.5,BERT"], "the column 'method' is empty"),
    ],
)
def test_a_results_file_without_methods_or_values_is_refused(lines, cause):
    with pytest.raises(DocumentError, match=cause):
        from_file(*lines)


@pytest.mark.parametrize("header", ["model,benchmark,metric,value", "method,benchmark,metric,score"])
def test_another_word_for_a_required_column_is_read(header):
    assert [(each.method.name, str(each.value)) for each in from_file(header, "Wren,Songs,F1,1.5").results] == [
        ("Wren", "1.5")
    ]


def test_missing_cells_are_counted_also_where_they_fill_a_row_or_a_column():
    found = from_file("model,F1,EM,BLEU", "Wren,1.5,2.5,NaN", "Finch,N/A,N/A,NaN", "Lark,3.5,NaN,NaN")
    assert found.tables[0].explanation[-1] == "Cells marked as missing: 6."


def test_an_ornament_is_a_mark_and_no_part_of_the_name(read):
    found = read("Model | F1", "Wren (Ash et al., 2019)♦ | 1.5", "A* | 2.5", below="♦ trained on more songs.")
    assert [(each.method.name, each.mark, each.note) for each in found.results] == [
        ("Wren", "♦", "trained on more songs"),
        ("A*", "*", None),
    ]


def test_a_colon_is_no_part_of_a_benchmark():
    assert benchmark_name("Songs2015:").name.spelling == "Songs2015"


def test_acc1_and_acc5_are_top_k_accuracies_and_acc_5_may_count_classes():
    assert [metric_name(name).name.preferred for name in ("acc1", "acc5", "Acc-5")] == [
        "Top-1 accuracy",
        "Top-5 accuracy",
        None,
    ]


def test_a_column_of_open_source_code_names_no_papers(read):
    found = read("Model | F1 | Open Source", "Wren | 1.5 | [wren](https://github.com/birds/wren)")
    assert found.results[0].report.from_collection is False
