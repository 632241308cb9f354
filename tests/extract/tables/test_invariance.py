"""Format, transposition, a title's wording and the methods' names do not change what a table means."""

from hypothesis import given, settings
from hypothesis import strategies as st

from kg.extract import extract
from kg.read.document import Document

SYLLABLE = st.tuples(st.sampled_from("bdfgklmnprstv"), st.sampled_from("aeiou")).map("".join)
METHOD = st.tuples(SYLLABLE, SYLLABLE, st.sampled_from(["rk", "nt", "lp"]), st.sampled_from(["", "-7B", "Net", "-L"]))
METHODS = st.lists(METHOD.map(lambda parts: "".join(parts[:3]).title() + parts[3]), min_size=3, max_size=3, unique=True)
# The heading of the measures, the measures, the caption, and each measure's benchmark and metric.
SUBJECTS = [
    ("Benchmark", ["MMLU", "GSM8K", "PIQA"], "Accuracy of each model.", lambda name: (name, "Accuracy")),
    ("Metric", ["BLEU", "METEOR", "CIDEr"], "Results on Flickr30K.", lambda name: ("Flickr30K", name)),
    ("Dataset", ["PondQA", "MarshBench", "ReedSet"], "F1 on three data sets.", lambda name: (name, "F1")),
]
TITLES = ["Open Leaderboard", "Results", "Our benchmark results", "Evaluation"]


def markdown(title, caption, rows):
    lines = [f"| {' | '.join(row)} |" for row in (rows[0], ["---"] * len(rows[0]), *rows[1:])]
    return "a.md", "\n".join([f"# {title}", "", f"Table 1: {caption}", "", *lines])


def html(title, caption, rows):
    body = "".join(f"<tr><td>{'<td>'.join(row)}" for row in rows)
    return "a.html", f"<html><h1>{title}</h1><table><caption>Table 1: {caption}</caption>{body}</table></html>"


def latex(title, caption, rows):
    body = r" \\ ".join(map(" & ".join, rows))
    table = rf"\begin{{table}}\caption{{{caption}}}\begin{{tabular}}{{llll}}{body}\end{{tabular}}\end{{table}}"
    return "a.tex", rf"\documentclass{{article}}\title{{{title}}}\begin{{document}}{table}\end{{document}}"


def tabbed(title, caption, rows):
    return "a.txt", "\n".join([title, "", f"Table 1: {caption}", "", *map("\t".join, rows), ""])


@settings(max_examples=120)
@given(
    METHODS,
    st.sampled_from(SUBJECTS),
    st.sampled_from(TITLES),
    st.sampled_from([markdown, html, latex, tabbed]),
    st.booleans(),
)
def test_a_table_gives_the_same_results_however_it_is_set(methods, subject, title, write, is_turned):
    heading, measures, caption, meaning = subject
    values = [[f"{40 + 11 * across + 2 * down}.{down + across}" for across in range(3)] for down in range(3)]
    rows = [
        [heading if is_turned else "Model", *measures],
        *([name, *own] for name, own in zip(methods, values, strict=True)),
    ]
    name, text = write(title, caption, list(zip(*rows, strict=True)) if is_turned else rows)
    found = extract(Document(name, text.encode()))[1].results
    assert {
        (each.method.name, each.benchmark.name, each.metric.name, str(each.value), each.settings) for each in found
    } == {
        (method, *meaning(measure), value, ())
        for method, own in zip(methods, values, strict=True)
        for measure, value in zip(measures, own, strict=True)
    }
