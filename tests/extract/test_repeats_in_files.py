import csv
import io

import pytest
from openpyxl import Workbook

from kg.extract import extract
from kg.read.document import Document
from kg.records import Extraction, Hints, SettingKind
from kg.resolve.settings import resolve_settings

PLAIN = "method,benchmark,metric,value"


def read(*lines: str) -> Extraction:
    kind, found = extract(Document("any", "\n".join(lines).encode(), Hints(benchmark="Reed")))
    assert kind == "results-file"
    return found


def settings(found: Extraction, *kinds: SettingKind) -> list[dict[str, str]]:
    return [{s.key: s.value.spelling for s in resolve_settings(r.settings) if s.kind in kinds} for r in found.results]


def held(found: Extraction) -> list[dict[str, str]]:
    return settings(found, SettingKind.PROTOCOL, SettingKind.DESCRIPTIVE)


def notices(found: Extraction) -> list[str]:
    return list(map(str, found.notices))


def test_a_stray_quote_below_the_header_spoils_only_its_row() -> None:
    found = read(PLAIN, 'Wren,"Reed,acc,1', "Kite,Reed,acc,2")
    assert (len(found.results), notices(found)) == (1, ["line 2: a quotation mark is never closed"])


@pytest.mark.parametrize(
    "heading", ["random_state", "data_seed", "splitSeed", "seed_value", "rep", "Replicate", "run_idx", "repeat_iter"]
)
def test_a_seed_or_a_repeats_number_is_incidental_under_any_heading(heading: str) -> None:
    plain = read(f"{PLAIN},{heading}", "Wren,Reed,acc,1,0", "Wren,Reed,acc,2,1")
    export = read(f"State,model,{heading},acc", "finished,Wren,0,0.1", "finished,Wren,1,0.2")
    for found in (plain, export):
        first, second = settings(found, SettingKind.INCIDENTAL)
        assert (held(found), notices(found), first != second) == ([{}, {}], [], True)


@pytest.mark.parametrize(("heading", "cell"), [("seed_size", "10"), ("seed_words", "5"), ("rep", "pixels")])
def test_a_heading_that_only_resembles_a_seed_is_protocol(heading: str, cell: str) -> None:
    assert held(read(f"{PLAIN},{heading}", f"Wren,Reed,acc,1,{cell}")) == [{heading: cell}]


def test_a_second_seed_keeps_its_name() -> None:
    found = read(f"{PLAIN},data_seed,seed", "Wren,Reed,acc,1,7,0")
    assert settings(found, SettingKind.INCIDENTAL) == [{"run": "data_seed: 7", "seed": "0"}]


@pytest.mark.parametrize(("name", "key"), [("Wren_seed{}", "seed"), ("Wren (seed {})", "seed"), ("Wren-rep{}", "run")])
def test_a_seed_is_no_part_of_a_methods_name(name: str, key: str) -> None:
    found = read(PLAIN, f"{name.format(1)},Reed,acc,1", f"{name.format(2)},Reed,acc,2")
    assert [(each.method.name, each.settings) for each in found.results] == [("Wren", ((key, n),)) for n in "12"]
    assert notices(found) == [f"line 2: names such as '{name.format(1)}' are read as repeats of 'Wren'"]


def test_a_single_name_with_a_seed_is_a_model() -> None:
    assert read(PLAIN, "Wren-Seed-2,Reed,acc,1").results[0].method.name == "Wren-Seed-2"


@pytest.mark.parametrize(
    ("header", "metric", "doubts"),
    [(("model,0,1,2",), "score", 1), ((",acc,acc,acc", "seed,0,1,2", "model,,,"), "acc", 0)],
)
def test_a_pivot_by_seed(header: tuple[str, ...], metric: str, doubts: int) -> None:
    found = read(*header, "Wren,0.5,0.6,0.7")
    assert [(r.method.name, r.metric.name, str(r.value), r.settings, len(r.doubts)) for r in found.results] == [
        ("Wren", metric, f"0.{5 + seed}", (("seed", str(seed)),), doubts) for seed in range(3)
    ]


def test_other_numbers_are_not_taken_for_seeds() -> None:
    assert extract(Document("any.csv", b"model,0,1,5\nWren,0.5,0.6,0.7\nKite,0.4,0.5,0.6"))[0] == "csv"


@pytest.mark.parametrize("name", ["fold", "node"])
def test_a_column_that_keeps_a_methods_rows_apart_is_named(name: str) -> None:
    found = read(f"{PLAIN},{name}", *(f"{method},Reed,acc,1,{fold}" for method in ("Wren", "Kite") for fold in "01"))
    assert notices(found) == [
        f"line 1: the column '{name}' counts as protocol, so a method's rows that differ in it are ranked apart; "
        f"head it '{name} (incidental)' if they are repeats to be averaged, or '{name} (protocol)' if not"
    ]


def test_among_decimal_commas_a_point_in_a_setting_groups_thousands() -> None:
    plain = read("method;benchmark;metric;value;step;lr", "Wren;Reed;acc;1,5;12.500;1.125", "Wren;Reed;acc;2;500;0.5")
    assert held(plain) == [{"step": "12500", "learning_rate": "1.125"}, {"step": "500", "learning_rate": "0.5"}]
    export = read("State;model;step;acc", "finished;Wren;12.500;0,5", "finished;Wren;1.250.000;0,6")
    assert held(export) == [{"step": "12500"}, {"step": "1250000"}]


def test_runs_with_chosen_names_are_variants_whatever_their_seeds() -> None:
    names = ("full-1", "full-2", "no-gate")
    found = read("Name,State,model,seed,acc", *(f"{name},finished,Wren,{at},0.5" for at, name in enumerate(names)))
    assert held(found) == [{"details": "name: full"}] * 2 + [{"details": "name: no-gate"}]
    assert notices(found)[0].startswith("line 2: runs of one method that you named differently are not averaged")


@pytest.mark.parametrize("names", [("a-1-x", "a-2-x"), ("base_3fa9c1", "base_k2x9qp4z"), ("base", "base-rerun")])
def test_names_that_differ_in_a_number_or_an_id_are_repeats(names: tuple[str, str]) -> None:
    found = read("Name,State,model,seed,acc", *(f"{name},finished,Wren,{at},0.5" for at, name in enumerate(names)))
    assert (held(found), notices(found)) == ([{}, {}], [])


def test_a_short_run_is_reported_and_a_far_shorter_one_kept_apart() -> None:
    steps = (100, 400, 900, 1000)
    found = read("State,model,seed,_step,acc", *(f"finished,Wren,{at},{step},0.5" for at, step in enumerate(steps)))
    assert held(found) == [{"step": "100"}, {}, {}, {}]
    assert notices(found) == [
        "line 2: a run that is far shorter than its repeats is not averaged with them",
        "line 3: a run that is less than half as long as its repeats is averaged with them",
    ]


@pytest.mark.parametrize(
    "lines",
    [
        ("Name,State,Runtime,model,acc", "dry-sun-1,finished,9,Wren,0.5", "wild-sea-2,crashed,3,Wren,0.9"),
        ("method,benchmark,metric,state,value,std", "Wren,Reed,acc,done,0.5,0.1", "Kite,Reed,acc,failed,0.9,0.2"),
    ],
)
def test_a_workbook_gives_what_its_csv_gives(lines: tuple[str, ...]) -> None:
    book, content = Workbook(), io.BytesIO()
    for row in csv.reader(lines):
        book.worksheets[0].append([float(cell) if cell[0].isdigit() else cell for cell in row])
    book.save(content)
    kind, found = extract(Document("any.xlsx", content.getvalue(), Hints(benchmark="Reed")))
    assert kind == "results-file"
    assert [each.locator for each in found.results] == ["sheet Sheet, cell E2", "sheet Sheet, cell E3"]
    assert [(r.method, r.metric, r.value, r.sd, r.settings) for r in found.results] == [
        (r.method, r.metric, r.value, r.sd, r.settings) for r in read(*lines).results
    ]
    assert found.results[0].written.metric == ("acc value" if "value" in lines[0] else "acc")
    assert found.notices[-1].locator == "sheet Sheet, row 3"


def test_rows_that_differ_only_in_value_are_reported() -> None:
    assert notices(read(PLAIN, "Wren,Reed,acc,1", "Kite,Reed,acc,1", "Wren,Reed,acc,2", "Kite,Reed,acc,1.0")) == [
        "line 2: some rows agree in method, benchmark, metric and all settings, but not in value (lines 2, 4); "
        "if they are repeats, number them in a column 'seed' or 'run', and they are averaged"
    ]
