from pathlib import Path

import pytest


@pytest.fixture
def bad_files(tmp_path):
    contents = {"empty.txt": b"", "picture.png": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0", "notes.txt": b"Buy more tea.\n"}
    for name, content in contents.items():
        (tmp_path / name).write_bytes(content)
    return list(contents)


def test_each_bad_file_gets_one_line_and_the_others_land(cli, write_rows, bad_files):
    ran = cli("ingest", *bad_files, "gone.csv", write_rows("good.csv", {}))
    assert ran.code == 1
    lines = ran.err.splitlines()
    assert [line.partition(":")[0] for line in lines] == [*bad_files, "gone.csv"]
    assert ["empty" in lines[0][10:], "binary" in lines[1], "no such file" in lines[3]] == [True] * 3
    assert len(cli("results", "--format", "json").rows) == 1


def test_nothing_readable_exits_2_and_makes_no_store(cli, bad_files, tmp_path):
    assert cli("ingest", *bad_files).code == 2
    assert not (tmp_path / ".kg").exists()


def test_a_folders_other_files_are_counted_in_one_line(cli, write_rows, bad_files):
    write_rows("good.csv", {})
    for _ in range(2):  # The second time, the store lies in the folder too.
        ran = cli("ingest", ".")
        assert (ran.code, len(ran.err.splitlines())) == (0, 1)
        assert ran.err.startswith("Passed over 3 other files")


def test_a_file_that_turned_unreadable_keeps_its_earlier_content(graph, add, tmp_path):
    add("a.csv", {})
    (tmp_path / "a.csv").write_text("")
    assert "what it held before stays" in graph.ingest(tmp_path)[0].problems[0]
    assert len(graph.results()) == 1


def test_a_file_name_that_is_no_utf8_lands(graph, write_rows):
    graph.ingest(write_rows("caf\udce9.csv", {}))
    assert graph.results()[0].source == "caf\\xe9.csv"


def test_a_link_in_a_paper_s_folder_does_not_bring_in_a_file_from_outside(graph):
    table = r"\begin{tabular}{lc} Model & MMLU \\ \hline NAME-7B & 61.2 \\ NAME-13B & 65.0 \end{tabular}"
    Path("outside.tex").write_text(table.replace("NAME", "Hidden"))
    Path("paper").mkdir()
    Path("paper/link.tex").symlink_to("../outside.tex")
    body = table.replace("NAME", "Heron")
    Path("paper/main.tex").write_text(
        rf"\documentclass{{article}}\begin{{document}}{body}\input{{link}}\end{{document}}"
    )
    outcomes = graph.ingest("paper")
    assert outcomes[1].problems == ("it is a link that leads outside the folder; name its target to read it",)
    assert sorted(each.method for each in graph.results()) == ["Heron-13B", "Heron-7B"]


def test_a_csv_listing_of_kgs_own_is_not_misread_as_a_results_file(graph, add):
    add("a.csv", {"shots": 5})
    graph.export("listing.csv")
    assert "export them as .ttl" in graph.ingest("listing.csv")[0].problems[0]


def test_files_with_one_cause_are_named_together_whatever_their_details(cli, write_rows, tmp_path, monkeypatch):
    write_rows("good.csv", {})
    monkeypatch.setattr("kg.ingest.inputs.LARGEST_FILE", 1000)
    for name, size in (("a.bin", 1001), ("b.bin", 2000)):
        (tmp_path / name).write_bytes(bytes(size))
    assert cli("ingest", ".").err == "Passed over 2 other files: a.bin, b.bin (too large).\n"
