import pytest

from kg.extract import extract
from kg.extract.paper.ablations import variants
from kg.extract.paper.prose import limitations
from kg.read.document import Document
from kg.records import PaperRecord

FRONT = "# Lantern: Gated Memory\n\n## Abstract\n\nWe add a gate.\n\n## 1 Introduction\n\nReaders forget.\n\n"


def page(header, *rows, caption="Ablation on BoolQ."):
    lines = [header, "|".join(["---"] * len(header.split("|"))), *rows]
    return f"{FRONT}## 2 Experiments\n\nTable 1: {caption}\n\n" + "".join(f"|{line}|\n" for line in lines)


@pytest.fixture
def effects(graph, tmp_path):
    def read(text=None):
        if text:
            (tmp_path / "paper.md").write_text(text)
            graph.ingest("paper.md")
        return [(each.intervention, each.before, each.after, each.verdict) for each in graph.findings()]

    return read


@pytest.mark.parametrize(
    ("labels", "bases"),
    [
        (["BERT", "Ours", "w/o gate", "- memory"], {2: 1, 3: 1}),
        (["BERT", "w/o gate", "w/o memory", "Full model"], {1: 3, 2: 3}),
        (["BERT", "w/o gate", "Lantern"], {1: 2}),
        (["BERT", "w/o gate", "T5"], {}),
        (["BERT", "w/o gate", "T5", "w/o gate"], {1: 0, 3: 2}),
        (["Full model", "w/o gate", "2 layers", "w/o memory"], {1: 0, 3: 0}),
        (["Kite", "w/o gate", "2 layers", "w/o memory"], {1: 0}),
        (["BERT", "Kite", "w/o gate"], {2: 1}),
        (["BERT", "+ gate", "T5", "+gate"], {1: 0, 3: 2}),
        (["BERT + gate", "BERT", "BERT + gate + memory"], {0: 1, 2: 0}),
        (["Lantern (ours)", "Lantern (w/o gate)"], {1: 0}),
        (["Ours w/o gate", "Full model"], {0: 1}),
        (["BERT", "T5 + gate"], {}),
        (["T5 w/o gate", "T5 w/ gate"], {1: 0}),
        (["DeepLab", "DeepLab+", "DeepLab++ large", "DeepLab-large"], {}),
    ],
)
def test_a_variant_finds_its_base_or_none(labels, bases):
    assert {each.row: each.base for each in variants(labels, "Lantern: Gated Memory")} == bases


def test_the_verdict_follows_the_direction_and_there_is_none_without(effects):
    assert effects(page("Model|WER", "Full|5.0", "w/o gate|6.0")) == [("remove gate", 5, 6, "hurt")]
    assert effects(page("Model|Zorb", "Full|5.5", "w/o gate|6.5", "w/o tea|6.1"))[0] == ("remove gate", 5.5, 6.5, None)


def test_a_row_gives_its_average_or_its_first_column_and_one_that_disagrees(effects):
    rows = ("Full|70.0|60.0|50.0|40.0", "w/o gate|69.0|58.0|51.0|42.0")
    assert set(effects(page("Model|BoolQ|PIQA|RTE|COPA", *rows, caption="Accuracy."))) == {
        ("remove gate", 70, 69, "hurt"),
        ("remove gate", 50, 51, "helped"),
    }
    rows = ("Full|70.0|60.0|65.0", "w/o gate|71.0|55.0|63.0")
    assert effects(page("Model|BoolQ|PIQA|Avg.", *rows, caption="Accuracy.")) == [("remove gate", 65, 63, "hurt")]


def test_additions_that_may_be_stacked_get_a_verdict_only_if_it_holds_either_way(effects):
    table = ("Model|Accuracy", "Base|70.0", "+ gate|75.0", "+ tea|73.0", "+ memory|78.0")
    assert [each[3] for each in effects(page(*table))] == ["helped", "unclear", "helped"]
    assert effects(page(*table, caption="Parts added cumulatively on BoolQ."))[1] == ("add tea", 75, 73, "hurt")


def test_a_column_of_parameter_counts_does_not_hide_the_base(effects):
    table = ("Model|Params|Accuracy", "Full|12M|70.0", "w/o gate|10M|60.0")
    assert effects(page(*table)) == [("remove gate", 70, 60, "hurt")]


def test_a_change_within_the_stated_error_is_no_clear_effect(effects):
    assert effects(page("Model|Accuracy", "Full|70.0 ± 0.5", "w/o gate|69.8 ± 0.4"))[0][3] == "no clear effect"


def test_an_effect_follows_corrections(graph, effects):
    effects(page("Model|Accuracy", "Full|70.0", "w/o gate|60.0"))
    ablated = graph.findings()[0].after_id
    graph.correct(ablated, value="71")
    assert effects() == [("remove gate", 70, 71, "helped")]
    graph.withdraw(ablated)
    assert effects() == [("remove gate", None, None, None)]


def test_a_page_is_a_paper_only_with_an_abstract_and_an_introduction():
    text = page("Model|Accuracy", "Full|70.0", "w/o gate|60.0")
    _, paper = extract(Document("a.md", text.encode()))
    _, readme = extract(Document("a.md", text.replace("1 Introduction", "Usage").encode()))
    assert paper.profiles[0].paper == PaperRecord(title="Lantern: Gated Memory", abstract="We add a gate.")
    assert (readme.profiles, readme.findings, readme.full_text) == ((), (), ())


OWN = "We test on English questions only."


@pytest.mark.parametrize(
    ("paragraphs", "quoted"),
    [
        (["7 Limitations", "Our work has several limitations.", OWN, "Ethics", "We paid all the annotators."], [OWN]),
        (["Limitations and Future Work", f"• {OWN}"], [OWN]),
        (["6 Limitations", "6.1 Data", OWN, "7 Conclusion", "All in all it works well."], [OWN]),
        (["Discussion", f"Limitations. {OWN}", "All in all it works well."], [OWN]),
        (["Conclusion and Limitations", OWN, "It falls short on long texts."], ["It falls short on long texts."]),
        (["Limitations of Prior Work", OWN], []),
        (["Limitations of earlier readers are well known to all."], []),
    ],
)
def test_limitations_are_quoted_from_their_section(paragraphs, quoted):
    assert [each.text for each in limitations("\n\n".join(paragraphs), PaperRecord(title="A"))] == quoted
