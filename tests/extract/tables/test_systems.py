"""What belongs to a method's name, so that documents join."""

import pytest

from kg.extract import extract
from kg.names import method_name
from kg.read.document import Document


@pytest.fixture
def names(read):
    return lambda *rows, **around: [each.method.name for each in read(*rows, **around).results]


@pytest.mark.parametrize(
    "written", ["Wren (CVPR'21)", "Wren, AAAI 2020", "Wren [ICLR2023]", "Wren*", "Wren[♣]", "Wren (%)"]
)
def test_venues_and_marks_are_no_part_of_a_name(names, written):
    assert names("Model | F1", f"{written} | 1.5", "Lark | 2.5") == ["Wren", "Lark"]


def test_a_mark_stays_where_only_it_tells_rows_apart_or_the_name_is_a_letter(names):
    assert names("Model | F1", "Wren | 1.5", "Wren† | 2.5", "A* | 3.5") == ["Wren", "Wren†", "A*"]


def test_the_size_of_the_language_model_is_part_of_the_name(names):
    rows = ("Wren | Vicuna-7B | 1.5", "Wren | Vicuna-13B | 2.5", "Lark | Qwen-7B | 3.5", "Tit-2B | Phi-2.7B | 4.5")
    assert names("Method | LLM | GQA", *rows) == ["Wren 7B", "Wren 13B", "Lark 7B", "Tit-2B"]


def test_two_bases_of_one_size_stay_in_the_name(names):
    found = names("Method | LLM | GQA", "Wren | Vicuna-7B | 1.5", "Wren | Mistral-7B | 2.5")
    assert found == ["Wren (Vicuna-7B)", "Wren (Mistral-7B)"]


def test_a_small_network_s_count_of_parameters_is_no_part_of_its_name(names):
    assert names("Method | Params | GQA", "Wren | 25M | 1.5", "Lark | 88M | 2.5") == ["Wren", "Lark"]


def test_a_name_among_base_models_and_among_tuned_ones_is_two_methods():
    table = "| Model | MMLU |\n|-|-|\n| Newt 8B | {0}1.5 |\n| Toad-V3 | {0}2.5 |\n"
    card = f"# Newt\n\n## Base models\n\n{table.format(5)}\n## Chat models\n\n{table.format(6)}| Frog 7B | 63.5 |\n"
    found = [each.method.name for each in extract(Document("card.md", card.encode()))[1].results]
    assert found == ["Newt 8B", "Toad-V3 Base", "Newt 8B Chat", "Toad-V3", "Frog 7B"]


def test_the_own_method_is_known_in_any_spelling_but_not_in_another_version(read):
    rows = ("Newt2-7B | 1.5", "Newt 2n | 2.5", "Newt-2.5 | 3.5", "Newt | 4.5")
    found = read("Model | MMLU", *rows, above="# Newt 2\n\nWe introduce Newt 2, a model.").results
    assert [each.run_by for each in found] == ["authors", "authors", None, None]


def test_clip_s_rn50_is_not_resnet_50():
    assert method_name("RN50").name.key != method_name("ResNet-50").name.key


def test_a_column_s_value_is_in_a_name_only_where_it_tells_that_method_s_rows_apart(read):
    found = read("Method | Depth | GQA", "Lark | 12 | 51.5", "Wren | 12 | 52.5", "Wren | 24 | 53.5").results
    assert [each.method.name for each in found] == ["Lark", "Wren (Depth = 12)", "Wren (Depth = 24)"]
    assert found[0].settings == (("details", "Depth: 12"),)


@pytest.mark.parametrize(
    ("a", "b", "is_same"),
    [
        ("Mixtral 8x22B Base", "Mixtral-8x22B", True),
        ("Qwen3-8B-Base", "Qwen3-8B", False),
        ("Llama3.1 70B Inst.", "Llama 3.1 70B Instruct", True),
    ],
)
def test_a_tuning_word_is_read_as_its_family_uses_it(a, b, is_same):
    assert (method_name(a).name.key == method_name(b).name.key) == is_same


@pytest.mark.parametrize("written", ["lark2017songs – Wren", "Lark et al. (2017) - Wren", "Lark & Tit (2017): Wren"])
def test_a_citation_before_a_name_is_no_part_of_it(names, written):
    assert names("Model | F1", f"{written} | 1.5", "Owl | 2.5") == ["Wren", "Owl"]


def test_ticks_and_counts_name_only_the_rows_that_need_them(names):
    assert names("Method | OL | GQA", "Lark | ✓ | 51.5", "Wren | ✓ | 52.5", "Wren | | 53.5") == [
        "Lark",
        "Wren + OL",
        "Wren",
    ]
    rows = ("Lark | 24M | 51.5", "Wren | 24M | 52.5", "Wren | 66M | 53.5")
    assert names("Method | Params | GQA", *rows) == ["Lark", "Wren 24M", "Wren 66M"]


def test_a_tuned_heading_is_enough_in_a_family_that_is_released_both_ways(names):
    found = names("Model | MMLU", "Mistral-7B | 55.4", "Wren-7B | 51.5", above="## Instruction-tuned models")
    assert found == ["Mistral-7B Instruct", "Wren-7B"]


def test_a_title_on_instructions_does_not_tune_its_baselines(names):
    assert names("Model | MMLU", "Mistral-7B | 55.4", "Wren | 51.5", above="# Wren: Evol-Instruct")[0] == "Mistral-7B"


def test_a_base_model_takes_its_size_from_a_column(names):
    assert names("Model | Size | MMLU", "Wren-Base | 7B | 55.4", "Wren-Base | 33B | 61.5") == [
        "Wren-Base 7B",
        "Wren-Base 33B",
    ]


@pytest.mark.parametrize("written", ["WREN (baseline)", "°WREN", "• WREN", "WREN[]", "WREN (", "WREN -", "WREN(2017)"])
def test_bullets_the_remains_of_a_citation_and_the_word_baseline_are_no_part_of_a_name(names, written):
    assert names("Model | F1", f"{written} | 1.5", "Kim (2014) | 2.5") == ["WREN", "Kim (2014)"]


def test_our_before_the_own_name_leaves_its_brackets_whole(names):
    above = "# Wren\n\nWe propose Wren, a model."
    assert names("Model | F1", "Our Wren (K = 4) | 1.5", "Ours (Wren) | 2.5", above=above) == ["Wren (K = 4)", "Wren"]


def test_sizes_under_the_names_of_a_header_join_them():
    page = """<table><tr><th></th><th></th><th colspan=2>Llama 2</th><th>Wren</th></tr>
        <tr><th>Benchmark</th><th>metric</th><th>7B</th><th>13B</th><th>3B</th></tr>
        <tr><td>MMLU</td><td>5-shot</td><td>41.5</td><td>52.5</td><td>43.5</td></tr>
        <tr><td>PIQA</td><td>0-shot</td><td>71.5</td><td>72.5</td><td>73.5</td></tr></table>"""
    found = extract(Document("page.html", page.encode()))[1].results
    assert [each.method.name for each in found[:3]] == ["Llama 2 7B", "Llama 2 13B", "Wren 3B"]


@pytest.mark.parametrize(
    ("above", "rows", "own"),
    [
        ("# Wren: Small Singers\n\nWe release Wren-32B. Wren-32B sings. Our Wren-32B is the best.",
         ["Wren-7B (ours)", "Wren-32B (ours)", "Lark-7B"], ["Wren-7B", "Wren-32B"]),
        ("# Swin Transformer\n\nWe propose Swin Transformer.", ["Swin-T", "Swin-B", "DeiT-S"], ["Swin-T", "Swin-B"]),
        ("# Open Lark\n\nWe introduce LarkSong, as its makers did. LarkSong is rebuilt here. We ran LarkSong again.",
         ["LarkSong-7B", "LarkSong-14B", "OpenLark-7B"], ["OpenLark-7B"]),
    ],
)  # fmt: skip
def test_a_page_s_own_rows_are_the_sizes_of_what_its_title_names(read, above, rows, own):
    found = read("Model | MMLU", *(f"{name} | 5{at}.5" for at, name in enumerate(rows)), above=above).results
    assert [each.method.name for each in found if each.run_by == "authors"] == own


def test_a_citation_before_a_remark_is_the_name_and_a_spread_is_no_part_of_one(names):
    rows = ("(Lark et al., 2017) (Single) | 1.5", "(Tit et al., 2018) (Single) | 2.5", "Wren ±std | 3.5")
    assert names("Model | F1", *rows) == ["Lark et al., 2017 (Single)", "Tit et al., 2018 (Single)", "Wren"]


@pytest.mark.parametrize("written", [["WREN (2016)", "WREN (2018)"], ["WREN (baseline)", "WREN"], ["WREN -", "WREN"]])
def test_what_alone_tells_two_rows_apart_stays_in_the_name(names, written):
    assert names("Model | F1", f"{written[0]} | 1.5", f"{written[1]} | 2.5") == written


def test_checkpoints_named_by_their_data_are_the_own_method_on_that_data(cells):
    rows = ("Model | RMSE", "NYUv2 (Swin-L) | 0.31", "NYUv2 (Swin-T) | 0.37", "KITTI (Swinv2-L) | 2.01")
    assert cells(*rows, above="# WrenDepth: Depth from One Image\n\nIt also runs on SUN RGB-D.\n\n## Models") == [
        "WrenDepth (Swin-L); NYUv2; RMSE; 0.31",
        "WrenDepth (Swin-T); NYUv2; RMSE; 0.37",
        "WrenDepth (Swinv2-L); KITTI; RMSE; 2.01",
    ]


def test_a_list_of_checkpoints_keeps_the_scores_among_its_settings(read):
    rows = (
        "`--model_name` | Training modality | Imagenet pretrained? | Model resolution | KITTI abs. rel. error",
        "one_512x160 | Mono | Yes | 512 x 160 | 0.121",
        "two_512x160 | Stereo | Yes | 512 x 160 | 0.113",
        "raw_512x160 | Mono | No | 512 x 160 | 0.141",
    )
    found = read(*rows, above="We provide the following options for `--model_name`:").results
    assert [(each.benchmark.name, str(each.value)) for each in found] == [("KITTI", f"0.1{n}") for n in (21, 13, 41)]


def test_a_method_that_is_named_after_a_benchmark_is_no_checkpoint(cells):
    rows = ("Method | Accuracy", "MATH-Heron (Mistral-7B) | 71.5", "MATH-Heron (DeepSeek-67B) | 82.5")
    assert cells(*rows, above="Table 1: Results on GSM8K.")[0] == "MATH-Heron (Mistral-7B); GSM8K; Accuracy; 71.5"


def test_a_backbone_is_in_a_name_only_where_that_method_has_several(read):
    found = read("Method | Features | GQA", "Lark | I3D | 51.5", "Wren | I3D | 52.5", "Wren | TSN | 53.5").results
    assert [each.method.name for each in found] == ["Lark", "Wren (I3D)", "Wren (TSN)"]
    assert found[0].settings == (("details", "Features: I3D"),)


def test_a_column_of_embeddings_that_spans_its_methods_tells_them_apart(names):
    rows = ("Static | Wren | 51.5", " | Lark | 52.5", " | Tit | 50.5", "RoBERTa | Wren | 53.5", " | Lark | 54.5")
    found = names("Embedding | Model | Accuracy", *rows)
    assert found == ["Wren (Static)", "Lark (Static)", "Tit", "Wren (RoBERTa)", "Lark (RoBERTa)"]


def test_a_counted_size_gives_way_to_the_one_that_the_model_is_called_by(names):
    rows = ("Wren | Vicuna-7B | 7.9B | 1.5", "Lark | Rook-20B | 26B | 2.5")
    assert names("Method | LLM | Size | GQA", *rows) == ["Wren 7B", "Lark 26B"]
    rows = ("Wren | 7.2B | 1.5", "Wren | 13.4B | 2.5", "Lark | 6.7B | 3.5", "Tit | 8.1B | 4.5", "Tit | 8.3B | 5.5")
    assert names("Method | Params | GQA", *rows) == ["Wren 7B", "Wren 13B", "Lark 6.7B", "Tit 8.1B", "Tit 8.3B"]


def test_a_model_of_one_size_does_not_get_it_twice(names):
    assert names("Method | LLM | GQA", "Idefics2-8B | Mistral-7B | 1.5", "Wren | Rook-7B | 2.5") == [
        "Idefics2-8B",
        "Wren 7B",
    ]


@pytest.mark.parametrize(
    ("heading", "small", "large"), [("Size", "7 B", "13 B"), ("Params (B)", "7", "13"), ("LLM", "V-7B", "V-13B")]
)
def test_a_size_joins_the_name_however_its_column_writes_it(names, heading, small, large):
    rows = (f"Wren (Lee et al., 2023b) | {small} | 51.5", f"Wren [paper] | {large} | 52.5")
    assert names(f"Method | {heading} | GQA", *rows) == ["Wren 7B", "Wren 13B"]


def test_a_row_of_sizes_under_the_methods_joins_their_names(names):
    found = names("Benchmark | Wren | Lark", "Params | 7B | 8x7B", "GQA | 51.5 | 52.5", "MMLU | 41.5 | 42.5")
    assert set(found) == {"Wren 7B", "Lark 8x7B"}


def test_a_group_s_size_parts_one_name_and_a_group_s_base_gives_each_its_size(read, names):
    rows = ("**{}** | ", "Wren | 51.5", "Lark | 52.5", "**{}** | ", "Wren | 53.5", "Tit | 54.5")
    found = read("Method | GQA", *"\n".join(rows).format("7B models", "13B models").split("\n")).results
    assert [(each.method.name, each.settings) for each in found] == [
        (name, ()) for name in ("Wren 7B", "Lark", "Wren 13B", "Tit")
    ]
    found = names("Method | GQA", *"\n".join(rows).format("Based on Vicuna-7B", "Based on Vicuna-13B").split("\n"))
    assert found == ["Wren 7B", "Lark 7B", "Wren 13B", "Tit 13B"]


def test_an_adapter_in_a_column_makes_another_system(names):
    assert names("Method | Schedule | GQA", "Wren | full-1e | 51.5", "Wren | lora-1e | 52.5") == ["Wren", "Wren (LoRA)"]


def test_a_card_s_own_model_has_the_name_that_other_documents_give_it(read):
    rows = ("This model | 51.5", "lab/Newt-3B | 41.5", "other/Toad-7B | 31.5")
    found = read("Model | MMLU", *rows, above="# Newt\n\nWe introduce Newt, a model.").results
    assert [(each.method.name, each.run_by) for each in found] == [
        ("Newt", "authors"),
        ("Newt-3B", "authors"),
        ("other/Toad-7B", None),
    ]


def test_the_other_sizes_of_a_card_s_model_are_its_authors_too(read):
    found = read("Model | MMLU", "Newt-7B | 51.5", "Newt-3B | 41.5", "Toad-7B | 31.5", above="# Newt-7B").results
    assert [each.run_by for each in found] == ["authors", "authors", None]


@pytest.mark.parametrize(
    "title",
    [
        "🐦 Newt: Small Models",
        "Model Card for Newt",
        "[CVPR 2024] Newt: Small Models",
        "Newt (ICLR'25 Spotlight)",
        "Newt — Small Models",
        'Official code for "Newt: Small Models"',
        "The Newt Project",
        ":frog: Newt",
    ],
)
def test_a_page_s_title_names_its_model_whatever_stands_around_the_name(read, title):
    found = read("Model | MMLU", "Newt-7B | 51.5", "Toad-7B | 31.5", "Ours | 52.5", above=f"# {title}").results
    assert [each.run_by for each in found] == ["authors", None, "authors"]
    assert found[2].method.name.startswith("Newt")


@pytest.mark.parametrize(
    ("opening", "run_by"), [("## Newt: Small Models for All", "authors"), ("Note: Newt is a rival", None)]
)
def test_a_lesser_heading_at_the_top_may_be_the_title(read, opening, run_by):
    found = read("Model | MMLU", "Newt-7B | 51.5", "Toad-7B | 31.5", above=f"{opening}\n\n## Results").results
    assert [each.run_by for each in found] == [run_by, None]
