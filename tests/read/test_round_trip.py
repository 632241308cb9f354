from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.documents.reading import extracted
from tests.documents.table_writers import WRITERS

# Signs that one format or another must escape or quote.
_JOINS = ["-", " ", "_", "/", ".", "+", " & ", ", ", "; ", "#", "'", '"', "%", "$", "|", "<", ">", "*", "é", "\\", "~"]
_NOT_WRITTEN = {"PDF": "|_", "drawn text": "|", "LaTeX": "\\~"}
_HEADINGS = ["Accuracy", "F1", "BLEU", "ROUGE-L", "mAP", "WER", "MMLU", "GSM8K", "HellaSwag", "SQuAD 2.0"]


def names(kind):
    joins = [join for join in _JOINS if join not in _NOT_WRITTEN.get(kind, "")]
    parts = (["Wren", "Finch", "Ibis", "Kite"], joins, ["Net", "LM", "Former", "R50", "v2b"])
    return st.tuples(*map(st.sampled_from, parts)).map("".join)


scores = st.builds(lambda digits, places: Decimal(digits).scaleb(-places), st.integers(-99, 9999), st.integers(1, 3))
scores = scores.filter(lambda score: score != -1)  # It marks a missing score.


@st.composite
def tables(draw, kind):
    """Headings, and the scores of each method. None is a dash."""
    headings = draw(st.lists(st.sampled_from(_HEADINGS), min_size=1, max_size=4, unique=True))
    methods = draw(
        st.lists(names(kind), min_size=2, max_size=6, unique_by=lambda name: "".join(filter(str.isalnum, name)))
    )
    cells = [scores, scores, *[scores | scores.map(abs) | st.none()] * 4]
    return headings, {method: [draw(cell) for _ in headings] for method, cell in zip(methods, cells, strict=False)}


def read_back(content):
    results = extracted(content)[1].results
    return sorted((each.written.method, each.written.metric or each.written.benchmark, each.value) for each in results)


@pytest.mark.parametrize("kind", WRITERS)
@settings(max_examples=15)
@given(data=st.data())
def test_a_table_reads_back_with_the_same_names_and_values(kind, data):
    headings, rows = data.draw(tables(kind))
    grid = [
        ["Model", *headings],
        *([name, *("-" if each is None else str(each) for each in rows[name])] for name in rows),
    ]
    assert read_back(WRITERS[kind](grid)) == sorted(
        (name, heading, score)
        for name, row in rows.items()
        for heading, score in zip(headings, row, strict=True)
        if score is not None
    )
