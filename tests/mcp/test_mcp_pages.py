import itertools
import json

from kg.mcp.pages import Found, page, short_error


def paged(found, offset=0, limit=1000):
    text = page(found, offset, limit)
    assert len(text) < 12_000
    return json.loads(text)


def test_the_offsets_lead_through_every_row_once():
    rows = [{"n": n, "text": "x" * 900} for n in range(30)]
    seen, offsets = [], [0]
    while offsets[-1] is not None:
        answer = paged(Found(rows, total=30), offsets[-1])
        seen += answer["rows"]
        offsets.append(answer["next_offset"])
    assert (seen, offsets) == (rows, [0, 11, 22, None])


def test_rows_are_read_only_as_far_as_the_page():
    assert paged(Found({"n": n} for n in itertools.count()), 5, 1) == {
        "rows": [{"n": 5}],
        "notes": ["These are rows 6 to 6, and there are more. For the next, call again with offset=6."],
        "total": None,
        "next_offset": 6,
    }


def test_an_offset_past_the_end_is_said():
    assert paged(Found([{"n": 1}]), 7)["notes"] == ["The offset is past the end: the answer has 1 row."]


def test_a_row_that_cannot_fit_is_cut_and_says_where():
    answer = paged(Found([{"text": "x" * 50_000, "list": [0] * 41}]))
    assert answer["rows"] == [{"text": "x" * 2000 + "… [48,000 more characters]", "list": [0] * 40 + ["… [1 more]"]}]
    assert answer["notes"] == ["The row is too long, and is cut where it says so."]


def test_an_answer_is_short_however_long_its_parts_are():
    wide = {f"key {n}": '"\0' * 100 for n in range(5000)}
    answer = paged(Found([wide] * 3, [f"{n} {'x' * 5000}" for n in range(100)], 3, {"title": "\0" * 9000}))
    assert list(answer["rows"][0]) == ["left_out"]
    assert answer["notes"][4] == "Left out: 96 more notes. A narrower question has fewer."
    assert answer["next_offset"] == 1


def test_a_number_that_json_lacks_is_given_as_text():
    assert paged(Found([{"n": float("inf")}]))["rows"] == [{"n": "inf"}]


def test_a_long_error_keeps_its_end():
    error = short_error(f"No method matches '{'x' * 50_000}'. Near matches: A.")
    assert (len(error), error[-18:]) == (3003, ". Near matches: A.")
