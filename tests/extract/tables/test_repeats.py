import pytest

ABOVE = "Results of Wren on CIFAR-10, with two seeds."


def said(extraction):
    return [(each.method.name, dict(each.settings), each.runs) for each in extraction.results]


@pytest.mark.parametrize(("heading", "key"), [("seed", "seed"), ("Run", "run"), ("Global step", "step")])
def test_a_column_that_numbers_the_rows_is_a_setting_even_with_no_methods(read, heading, key):
    found = read(f"{heading} | Accuracy", "1 | 91.2", "2 | 90.2")
    assert said(found) == [("This work", {key: "1"}, None), ("This work", {key: "2"}, None)]


@pytest.mark.parametrize(
    "rows",
    [
        ("Model | Accuracy | Seed", "Wren | 91.2 | 42", "Wren | 90.2 | 1337"),
        ("Model | Seed 42 | Seed 1337", "Wren | 91.2 | 90.2"),
        ("Model | Accuracy", "Wren (seed 42) | 91.2", "Wren_seed1337 | 90.2"),
        ("Seed | Wren | ResNet-18", "42 | 91.2 | -", "1337 | 90.2 | -", "7 | - | 80.1"),
    ],
)
def test_a_single_run_has_its_seed_and_no_number_of_runs(read, rows):
    assert said(read(*rows, above=ABOVE))[:2] == [("Wren", {"seed": "42"}, None), ("Wren", {"seed": "1337"}, None)]


def test_the_mean_under_the_seeds_is_not_one_more_run(read):
    found = read("Model | Seed | Accuracy", "Wren | 1 | 91.2", "Wren | 2 | 90.2", "Wren | mean | 90.7", above=ABOVE)
    assert said(found)[2] == ("Wren", {"table_label": "mean"}, 2)


@pytest.mark.parametrize(("heading", "names"), [("Run", ("baseline", "big-lr")), ("Model", ("Seed 1.5", "Seed 1.6"))])
def test_runs_with_names_are_methods(read, heading, names):
    found = read(f"{heading} | Accuracy", f"{names[0]} | 91.2", f"{names[1]} | 90.2")
    assert said(found) == [(name, {}, None) for name in names]


def test_a_task_called_run_keeps_its_scores(read):
    found = read("Method | Walk | Run | Stand", "SAC | 912 | 534 | 960", "TD3 | 890 | 498 | 955", metric="return")
    assert [int(each.value) for each in found.results[:3]] == [912, 534, 960]
