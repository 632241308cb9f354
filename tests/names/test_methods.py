import pytest

from kg.names import could_match, match_stem, method_name


@pytest.mark.parametrize(
    ("text", "key", "family", "size", "parameters"),
    [
        ("Qwen2.5-VL-7B", "qwen2.5vl-7b", "Qwen2.5-VL", "7B", 7_000_000_000),
        ("Llama 2 (13b) Chat", "llama2chat-13b", "Llama 2 Chat", "13B", 13_000_000_000),
        ("facebook/opt-350m", "opt-350m", "opt", "350M", 350_000_000),
        ("Mixtral-8x7B", "mixtral-8x7b", "Mixtral", "8x7B", None),
        ("Qwen3-30B-A3B", "qwen3a3b-30b", "Qwen3-A3B", "30B", 30_000_000_000),
        ("Gemma-2B + SFT", "gemma-2b+sft", "Gemma + SFT", "2B", 2_000_000_000),
        ("LLaVA-OV-0.5B", "llavaonevision-0.5b", "LLaVA-OV", "0.5B", 500_000_000),
        ("RoBERTa-large", "roberta-large", "RoBERTa", "large", None),
        ("Swin-T", "swin-tiny", "Swin", "tiny", None),
        ("YOLOX-Large", "yolox-large", "YOLOX", "large", None),
        ("Flan-T5-11B", "flant5-xxl", "Flan-T5", "xxl", None),
    ],
)
def test_a_size_is_taken_out_of_the_name(text: str, key: str, family: str, size: str, parameters: int | None) -> None:
    method = method_name(text)
    assert (method.name.key, method.size, method.parameters) == (key, size, parameters)
    assert method.family == method_name(family).name


@pytest.mark.parametrize("text", ["YOLOv10b", "YOLO11m", "YOLOX-L", "Transformer-XL", "Gemini", "CLIP LAION-2B", "7B"])
def test_what_only_looks_like_a_size_is_none(text: str) -> None:
    assert (method_name(text).size, method_name(text).family) == (None, None)


@pytest.mark.parametrize(
    ("text", "key"), [("A*", "a*"), ("PointNet++", "pointnet++"), ("β-VAE", "βvae"), ("文心 4.0", "文心4"), ("?", "?")]
)
def test_a_key_keeps_signs_and_other_scripts(text: str, key: str) -> None:
    assert method_name(text).name.key == key


def test_the_spelling_loses_markup_citation_and_publisher() -> None:
    assert method_name("[**google/Gemma-2B**](https://example.org/g) [3]").name.spelling == "Gemma-2B"


def test_an_alias_has_the_registry_spelling() -> None:
    assert method_name("soft actor critic").name.preferred == "SAC"


@pytest.mark.parametrize(
    "text",
    [
        "Ours",
        "Ours (large)",
        "Ours-7B",
        "Baseline",
        "Baseline + FPN",
        "Proposed",
        "Full model",
        "w/o attention",
        "+ CoT",
        "- dropout",
        "ZorbNet (ours)",
        "Our method",
        "Previous SOTA",
        "Li et al. [4]",
    ],
)
def test_a_name_that_needs_its_paper_is_local(text: str) -> None:
    assert (method_name(text).is_local, method_name(text).is_reference) == (True, False)


@pytest.mark.parametrize(
    "text", ["Human", "Human Expert (best)", "Random guess", "Random baseline", "Majority class", "Oracle", "Chance"]
)
def test_human_and_chance_rows_are_references(text: str) -> None:
    assert (method_name(text).is_local, method_name(text).is_reference) == (False, True)


@pytest.mark.parametrize(
    "text", ["Random Forest", "HumanOmni", "Expert Choice", "T5 Base", "Hourglass", "DETR w/o NMS"]
)
def test_a_system_is_neither_local_nor_a_reference(text: str) -> None:
    assert (method_name(text).is_local, method_name(text).is_reference) == (False, False)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Qwen3-VL-8B", "Qwen3-VL-8B-Instruct"),
        ("alice/zorb-base", "Zorb base"),
        ("GPT-4o", "gpt-4o-2024-08-06"),
        ("Zorb-Chat", "Zorb-Chat-19B"),
        ("Zorb (Li et al., 2019)", "Zorb"),
        ("Swin-L†", "Swin-L"),
    ],
)
def test_a_name_with_details_left_out_is_offered(a: str, b: str) -> None:
    assert (could_match(a, b), could_match(b, a), match_stem(a)) == (True, True, match_stem(b))


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("InternVL3", "InternVL3.5"),
        ("Zorb-7B", "Zorb-13B-Instruct"),
        ("Zorb-7B-Thinking", "Zorb-7B-Instruct"),
        ("Zorb-base", "Zorb-large"),
        ("alice/zorb", "bob/zorb"),
        ("Zorb 7B", "zorb-7b"),
        ("Zorb-7B", "Zorb-7B + SFT"),
        ("Ours", "Ours-7B"),
    ],
)
def test_other_models_and_merged_names_are_not_offered(a: str, b: str) -> None:
    assert (could_match(a, b), could_match(b, a)) == (False, False)


def test_the_size_of_a_training_set_is_no_size_of_the_model():
    assert method_name("heron_giant_patch14.m30m_ft").parameters is None


def test_a_model_of_one_size_has_that_size_however_it_is_written():
    assert {method_name(text).parameters for text in ("Qwen-VL", "Qwen-VL 7B", "Qwen-VL-9.6B")} == {9_600_000_000}
    assert method_name("Qwen-VL 72B").parameters == 72_000_000_000


def test_a_size_does_not_make_a_local_name_a_shared_one():
    assert all(method_name(text).is_local for text in ("This model 2B", "Baseline-7B"))
