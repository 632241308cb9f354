"""Tables with single spaces between their cells."""

import pytest

from kg.read.document import Document
from kg.read.formats import read
from kg.read.table import Reading


def reading(*lines: str) -> Reading:
    found = read(Document("any", "\n".join(lines).encode()))
    assert found is not None
    return found


def rows(found: Reading) -> list[str]:
    return ["|".join(cell.text for cell in row.cells) for table in found.tables for row in table.rows]


def refused(found: Reading) -> list[str | None]:
    return [notice.locator for notice in found.notices if notice.refused]


@pytest.mark.parametrize("title", ["Reed Leaderboard", "Reed", "ReedBench"])
def test_a_page_gives_title_two_levels_groups_and_notes_whatever_it_is_called(title: str) -> None:
    found = reading(
        f"{title} 🏆",
        "Sounds of the marsh.",
        "Models Size Noisy Places Voices",
        "Street Far Field Child",
        "Open Models",
        "Wren 2 7B 4.1 5.0 6.0",
        "Lark XL - 5.1 - 6.0",
        "Noisy Places:",
        "• Street: Traffic.",
        "• Far Field: A distant",
        "microphone.",
        "Voices:",
        "• Child: High.",
    )
    assert rows(found) == [
        "Models||Noisy Places|Noisy Places|Voices",
        "Models|Size|Street|Far Field|Child",
        "|".join(["Open Models"] * 5),
        "Wren 2|7B|4.1|5.0|6.0",
        "Lark XL|-|5.1|-|6.0",
    ]
    (table,) = found.tables
    assert (found.format, found.title, found.notices, table.above) == ("text", title, (), ("Sounds of the marsh.",))
    assert table.below[:3] == ("Noisy Places:", "• Street: Traffic.", "• Far Field: A distant microphone.")


def test_a_number_that_ends_a_name_is_kept_and_a_row_is_never_shifted() -> None:
    kept = ["Wren 3.5 61.2 60.1 55.0", "Lark 50.2 49.1 44.0", "Tern [12] 52.2 48.1 41.0"]
    found = reading(
        "Model Easy Hard Mixed", *kept, "Owl 3 40.2 39.1", "Rook 30.2 39.1 34.0 20.0", "Crow 30.2 oops 34.0"
    )
    assert [row.partition("|")[0] for row in rows(found)[1:]] == ["Wren 3.5", "Lark", "Tern [12]"]
    assert refused(found) == ["line 5", "line 6", "line 7"]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            "Model EM ↑ F1 (%)\nNet 2 70B 61.5 ± 0.1 72.5\nB 63.5 -",
            "Model|EM ↑|F1 (%)\nNet 2 70B|61.5 ± 0.1|72.5\nB|63.5|-",
        ),
        ("EM F1\nA 61.5 72.5\nB 63.5 70.5", "|EM|F1\nA|61.5|72.5\nB|63.5|70.5"),
        ("Bird EM F1\nA 61.5 72.5\nB 63.5 70.5", "Bird|EM|F1\nA|61.5|72.5\nB|63.5|70.5"),
        ("Model Natural Questions Marsh QA\nA 61.5 72.5", "Model|Natural Questions|Marsh QA\nA|61.5|72.5"),
        (
            "Rank Model Params (B) Win Rate Date\n🥇 Wren 7 61.5 2025-01-03\n2 Lark 2 13 55.0% May 2, 2025",
            "Rank|Model|Params (B)|Win Rate|Date\n🥇|Wren|7|61.5|2025-01-03\n2|Lark 2|13|55.0%|May 2, 2025",
        ),
        (
            "Model LLM Params Frames Acc\nWren - 2 fps 61.2\nOwl 7B 32 60.2",
            "Model|LLM Params|Frames|Acc\nWren|-|2 fps|61.2\nOwl|7B|32|60.2",
        ),
        (
            "Model Easy Hard\nAcc F1 Acc F1\nWren 1.5 2.5 3.5 4.5",
            "Model|Easy|Easy|Hard|Hard\nModel|Acc|F1|Acc|F1\nWren|1.5|2.5|3.5|4.5",
        ),
        (
            "Model Overall Sight Thought\nHue Shape Sums Logic\nWren 11.5 12.5 13.5 14.5 15.5",
            "Model|Overall|Hue|Shape|Sums|Logic\nWren|11.5|12.5|13.5|14.5|15.5",
        ),
        (
            "Reed\nModel\tRed Green\tBlue\nWren One\t11.5\t12.5\nLark Two\t\t13.5",
            "Model|Red Green|Blue\nWren One|11.5|12.5\nLark Two||13.5",
        ),
        (
            "Model\tDev set\tTest set\nEM\tF1\tEM\tF1\nWren 2\t1.5\t\t3.5\t4.5\nLark\t1.5\t2.5\t3.5\t4.5",
            "Model|Dev set|Dev set|Test set|Test set\nModel|EM|F1|EM|F1\nWren 2|1.5||3.5|4.5\nLark|1.5|2.5|3.5|4.5",
        ),
        ("Model Acc\nWren 11.5\nModel Acc\nLark 12.5", "Model|Acc\nWren|11.5\nLark|12.5"),
    ],
)
def test_cells(source: str, expected: str) -> None:
    assert rows(reading(source)) == expected.split("\n")


@pytest.mark.parametrize(
    ("source", "kept", "place"),
    [
        ("Model Size Easy Hard\nWren 7B 10.5 20.5\nLark - 30.5", 1, "line 3"),
        ("Model Size Acc F1\nWren 7B 61.2 50.0\nOwl 8B 60.2 51.0\nLark 7B 1.0 2.0 3.0", 2, "line 4"),
        ("Model Easy Hard\nA 11.5 22.5\nB 11.5 23.5\nC 11.5 2", 2, "line 4"),
        ("Model Easy Hard\nA 11.5 22.5\nMore results came later.\nC 11.5 21.5", 1, "line 4"),
    ],
)
def test_a_row_that_is_short_long_cut_off_or_astray_is_refused(source: str, kept: int, place: str) -> None:
    found = reading(source)
    assert (len(rows(found)) - 1, refused(found)) == (kept, [place])


def test_columns_whose_names_cannot_be_told_are_refused() -> None:
    found = reading("Model Overall Red Green Blue", "Wren 11.5 12.5 13.5")
    assert (rows(found), refused(found)) == (["Model|Overall", "Wren|11.5"], ["line 1"])


def test_a_header_that_cannot_be_matched_is_a_notice() -> None:
    found = reading("Model Score", "A 61.5 72.5", "B 63.5 74.5")
    assert found.tables == ()
    assert "put tabs or two spaces between the columns" in found.notices[0].message


@pytest.mark.parametrize(
    "source",
    [
        "Training log\nepoch 1 loss 0.52\nepoch 2 loss 0.41",
        "Model building takes time\nStep 1",
        "Some Calls Below\nclip(text, 0, 5)\nclip(word, 1, 4)",
    ],
)
def test_lines_that_only_end_in_numbers_are_no_table(source: str) -> None:
    assert read(Document("any", source.encode())) is None


@pytest.mark.parametrize(
    ("upper", "lower", "expected"),
    [
        ("Overall Places Voices", "Acca Accb Street Hall AccSH Child Elder AccCE", "OOPPPVVV"),
        ("Places Voices Average", "AccSH Street Hall AccCE Child Elder Acca Accb", "PPPVVVAA"),
        ("Overall Places Voices", "Acca Accb Street Hall AccXY Child Elder Cost", "--PP-VV-"),
        ("Overall Places Voices", "Acca Accb Street Hall AccSH Soft Hoarse Cost", "--PP-VV-"),
    ],
)
def test_a_column_named_by_the_initials_of_one_side_joins_its_heading(upper: str, lower: str, expected: str) -> None:
    places = ["Places:", "• Street: Traffic.", "• Hall: Echoes."]
    voices = ["Voices:", *(f"• {name}: A speaker." for name in ("Child", "Elder", "Soft", "Hoarse"))]
    found = reading(f"Models {upper}", lower, "Wren 4.1 5.0 6.0 5.5 1.2 2.2 3.2 4.2", *places, *voices)
    assert "".join(cell.text[:1] or "-" for cell in found.tables[0].rows[0].cells[1:]) == expected
    lost = ["line 1: nothing shows which columns these headings stand over: Overall"]
    assert list(map(str, found.notices)) == lost * ("-" in expected)
