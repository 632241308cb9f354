from decimal import Decimal

import pytest

from kg.errors import DocumentError
from kg.extract import extract
from kg.read.document import Document
from kg.records import Direction, Extraction, MetricRecord, PaperRecord, ReportRecord

HEADER = "method,benchmark,metric,value"


def read(*lines: str) -> Extraction:
    kind, found = extract(Document("any", "\n".join(lines).encode()))
    assert kind == "results-file"
    return found


def values(found: Extraction) -> list[str]:
    return [str(result.value) for result in found.results]


def notices(found: Extraction) -> list[tuple[str, bool]]:
    return [(str(notice), notice.refused) for notice in found.notices]


def test_every_column_reaches_the_result() -> None:
    (result,) = read(
        f"{HEADER},split,unit,direction,stderr,n,date,paper,Shots,judge",
        'Wren,Reed,drift,4.50,test,ms,lower,0.2,"1,200",2025/3/4,arXiv:2401.01234,0,',
    ).results
    assert (result.method.name, result.benchmark.name, result.written.value) == ("Wren", "Reed", "4.50")
    assert result.metric == MetricRecord("drift", Direction.LOWER, "ms")
    assert (result.split, result.stderr, result.sample_size, result.date) == (
        "test",
        Decimal("0.2"),
        1200,
        "2025-03-04",
    )
    assert result.report == ReportRecord(paper=PaperRecord(arxiv_id="2401.01234"))
    assert result.settings == (("Shots", "0"),)


def test_a_spreadsheet_export_is_read() -> None:
    found = read(
        "sep=;", "My runs;;;", "", " Value ;METHOD;metric;benchmark", '71,5;"Wren', '2";f1;Reed', "1,234;Lark;f1;Reed"
    )
    assert [(r.method.name, str(r.value), r.locator) for r in found.results] == [
        ("Wren 2", "71.5", "line 5"),
        ("Lark", "1.234", "line 7"),
    ]
    assert notices(found) == [("line 2: 'My runs' stands above the header and is not read", False)]


def test_an_undecided_comma_is_refused_with_the_fix() -> None:
    assert notices(read(HEADER, 'Wren,Reed,elo,"1,234"')) == [
        ("line 2: the value '1,234' could be 1234 or 1.234; write it as one of these", True)
    ]


def test_rows_that_do_not_fit_are_reported_and_the_rest_lands() -> None:
    found = read(HEADER, "Wren,Reed,1", "Wren,Reed,f1,71,5", ",Reed,f1,2", HEADER, "Lark,Reed,f1,3")
    assert values(found) == ["3"]
    assert notices(found) == [
        ("line 2: the row has 3 cells where the header has 4", True),
        ("line 3: the row has 5 cells where the header has 4; put a cell that holds the delimiter in quotes", True),
        ("line 4: the row has no method", True),
    ]


def test_rows_under_a_second_header_in_another_order_are_not_shifted() -> None:
    found = read(HEADER, "Wren,Reed,f1,1", "benchmark,method,metric,value", "Reed,Lark,f1,2")
    assert values(found) == ["1"]
    assert [(notice.locator, notice.refused) for notice in found.notices] == [("line 3", True), ("line 4", True)]


def test_a_missing_mark_gives_no_result_and_an_unreadable_value_gives_none() -> None:
    found = read(HEADER, "A,Reed,f1,N/A", "B,Reed,f1,", "C,Reed,f1,high", "D,Reed,f1,inf")
    assert values(found) == ["None", "None", "None"]
    assert notices(found) == [("line 2: 1 cell is marked as missing and gives no result", False)]


def test_an_unreadable_detail_is_left_out_and_an_unreadable_direction_refuses_the_row() -> None:
    found = read(f"{HEADER},n,direction", "A,Reed,f1,1,many,", "B,Reed,f1,2,,sideways")
    assert values(found) == ["1"]
    assert notices(found) == [
        ("line 2: n 'many' is not a whole number above 0; the result is kept without it", True),
        ("line 3: the direction 'sideways' is unclear; write 'higher' or 'lower'", True),
    ]


def test_doubled_columns_must_agree() -> None:
    found = read(f"{HEADER},shots,shots", "A,Reed,f1,1,5,", "B,Reed,f1,2,5,0")
    assert [result.settings for result in found.results] == [(("shots", "5"),)]
    assert notices(found) == [("line 3: two columns are named 'shots' and hold '5' and '0'; rename one", True)]


def test_a_percent_sign_states_the_unit_and_must_not_contradict_it() -> None:
    found = read(f"{HEADER},unit", "A,Reed,f1,7%,", "B,Reed,f1,7%,fraction")
    assert [result.metric.unit for result in found.results] == ["percent"]
    assert notices(found) == [("line 3: the value is given in percent, but its unit is 'fraction'", True)]


def test_equal_records_are_shared() -> None:
    first, second = read(HEADER, "A,Reed,f1,1", "A,Reed,f1,2").results
    assert first.method is second.method
    assert first.report is second.report


def test_a_header_alone_is_an_error() -> None:
    with pytest.raises(DocumentError, match="line 1: the file has a header and no rows"):
        read(HEADER)


def test_spreads_counts_bounds_and_remarks_are_no_settings() -> None:
    (result,) = read(
        f"{HEADER},Std. Dev.,se,n_seeds,ci_low,95% CI,notes", 'Wren,Reed,f1,71.5,0.3,0.1,9,71.3,"[71.3, 71.7]",rerun'
    ).results
    assert (result.sd, result.stderr, result.runs, result.settings) == (Decimal("0.3"), Decimal("0.1"), 9, ())
    assert result.note == "rerun; ci_low: 71.3; 95% CI: [71.3, 71.7]"


def test_a_heading_with_another_meaning_stays_a_setting() -> None:
    (result,) = read(f"{HEADER},SE,index,state,noise_std", "Wren,Reed,f1,71.5,yes,flat,Ohio,0.1").results
    assert result.settings == (("SE", "yes"), ("index", "flat"), ("state", "Ohio"), ("noise_std", "0.1"))


def test_a_remark_that_alone_tells_two_rows_apart_describes_them() -> None:
    found = read(f"{HEADER},comment", "Wren,Reed,f1,1,", "Wren,Reed,f1,2,wider", "Kite,Reed,f1,3,rerun")
    assert [result.settings for result in found.results] == [(), (("details", "wider"),), ()]


def test_row_indexes_and_empty_values_from_pandas() -> None:
    found = read(f",Unnamed: 0,index,{HEADER}", "0,0,4,Wren,Reed,f1,1.5", "1,1,5,Kite,Reed,f1,")
    assert [(result.value, result.settings) for result in found.results] == [(Decimal("1.5"), ())]
    assert not any(refused for _, refused in notices(found))


def test_a_state_marks_only_a_run_that_did_not_finish() -> None:
    found = read(f"{HEADER},status,runtime", "Wren,Reed,f1,1,finished,30", "Kite,Reed,f1,2,Crashed,4")
    assert [result.settings for result in found.results] == [
        (("runtime (incidental)", "30"),),
        (("runtime (incidental)", "4"), ("run_state", "crashed")),
    ]
    assert notices(found) == [("line 3: a run whose state is 'crashed' is marked and not ranked", False)]


def test_the_column_that_keeps_every_row_apart_is_named() -> None:
    rows = "Wren,Reed,f1,1,kim", "Kite,Reed,f1,2,lee"
    assert notices(read(f"{HEADER},by", *rows)) == [
        (
            "line 1: the column 'by' counts as protocol and keeps every row apart, so none are ranked together; head "
            "it 'by (descriptive)' if it describes the method, or 'by (incidental)' "
            "if rows that differ in it are repeats",
            False,
        )
    ]
    assert notices(read(f"{HEADER},by", *rows, "Lark,Reed,f1,3,lee")) == []
    assert notices(read(f"{HEADER},judge", *rows)) == notices(read(f"{HEADER},by (protocol)", *rows)) == []


@pytest.mark.parametrize(("kind", "key"), [("descriptive", "details"), ("incidental", "run")])
def test_a_declared_column_lets_its_rows_be_ranked(graph, tmp_path, kind: str, key: str) -> None:
    path = tmp_path / "r.csv"
    path.write_text(f"{HEADER},by ({kind})\nWren,Reed,accuracy,61,kim\nKite,Reed,accuracy,72,lee\n")
    graph.ingest(path)
    assert [(row.method, row.rank, row.settings) for row in graph.leaderboard("Reed")] == [
        ("Kite", 1, {key: "by: lee"}),
        ("Wren", 2, {key: "by: kim"}),
    ]


@pytest.mark.parametrize(("heading", "cell"), [("stderr", "2,5"), ("sd", "2,5"), ("lr", "0,001")])
def test_a_decimal_comma_anywhere_puts_a_thousand_in_doubt(heading: str, cell: str) -> None:
    found = read(f"method;benchmark;metric;value;{heading}", f"Wren;Reed;speed;12.500;{cell}")
    assert notices(found) == [("line 2: the value '12.500' could be 12500 or 12,500; write it as one of these", True)]


def test_a_setting_has_the_decimal_comma_of_its_file() -> None:
    assert read("method;benchmark;metric;value;lr", "Wren;Reed;f1;71,5;0,001").results[0].settings == (("lr", "0.001"),)


@pytest.mark.parametrize(
    "date", ["14-Mar-24", "3/14/24", "14.03.24", "3/14/24 9:30", "45365", "Thursday, March 14, 2024", "2024年3月14日"]
)
def test_a_date_as_a_spreadsheet_spells_it(date: str) -> None:
    assert read(f"{HEADER},date", f'Wren,Reed,f1,1,"{date}"').results[0].date == "2024-03-14"


@pytest.mark.parametrize(("row", "unit"), [(",,,ms", "ms"), ("-,-,-,[%]", "%"), ("---,---,---,---", None)])
def test_a_row_of_units_gives_the_unit(row: str, unit: str | None) -> None:
    found = read(HEADER, row, "Wren,Reed,drift,4.5")
    assert ([result.metric.unit for result in found.results], notices(found)) == ([unit], [])


def test_a_file_that_is_one_code_block() -> None:
    found = read("```csv", HEADER, "Wren,Reed,f1,4.5", "```", "Enjoy")
    assert [(str(result.value), result.locator) for result in found.results] == [("4.5", "line 3")]
    assert notices(found) == [("line 4: 'Enjoy' stands below the code fence and is not read", False)]
