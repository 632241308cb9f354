import pytest

from kg.errors import UnrecognisedDocumentError
from kg.extract import extract
from kg.read.document import Document
from kg.records import Basis, MethodRecord

TUNED, DISTILLED, EXTENDS, HAS = "fine-tuned from", "distilled from", "extends", "has as a component"
TABLE = (
    "Table 1: Results.\n\n| Model | MMLU |\n|---|---|\n| RookNet | 40.2 |\n| TernLM | 41.3 |\n| Wren (ours) | 50.1 |\n"
)


def paper(text, table=TABLE, heading="Method"):
    front = "# Wren: Singing Well\n\n## Abstract\n\nWe propose Wren, a new model.\n\n## Introduction\n\nBirds sing."
    return f"{front}\n\n## {heading}\n\n{text}\n\n## Experiments\n\n{table}"


def derivations(text):
    return extract(Document("a.md", text.encode()))[1].derivations


def steps(text):
    found = derivations(text)
    return {(each.child.name, each.kind, each.parent.name) for each in found if isinstance(each.child, MethodRecord)}


@pytest.mark.parametrize(
    ("sentence", "kind", "parents"),
    [
        ("Wren is fine-tuned from RookNet.", TUNED, "RookNet"),
        ("We fine-tune the pre-trained Llama 2 7B on songs.", TUNED, "Llama 2 7B"),
        ("We initialize our model with the weights of RookNet.", TUNED, "RookNet"),
        ("Wren is a fine-tuned version of lab/rook-7b on songs.", TUNED, "lab/rook-7b"),
        ("Wren widens the context by fine-tuning RookNet.", TUNED, "RookNet"),
        ("Our model is distilled from RookNet.", DISTILLED, "RookNet"),
        ("We build on AukNet [3], GullNet [4], and RookNet.", EXTENDS, "AukNet|GullNet|RookNet"),
        ("We present Wren, a small and fast variant of RookNet.", EXTENDS, "RookNet"),
        ("Built upon RookNet, Wren sings well.", EXTENDS, "RookNet"),
        ("Building on RookNet, we add a gate.", EXTENDS, "RookNet"),
        ("Wren is a RookNet-based singer.", EXTENDS, "RookNet"),
        ("Wren sings. It is built on RookNet and TernLM with 8B parameters.", EXTENDS, "RookNet|TernLM"),
        ("Wren sings. The model is built based on RookNet.", EXTENDS, "RookNet"),
        ("The code base is built with pebbles and RookNet.", EXTENDS, "RookNet"),
        ("RookNet: the codebase we built upon.", EXTENDS, "RookNet"),
        ("Wren extends RookNet, and TernLM is slower.", EXTENDS, "RookNet"),
        ("Unlike TernLM, Wren extends RookNet.", EXTENDS, "RookNet"),
        ("We use ViT-B/16 as the image encoder and BERT base as the text encoder.", HAS, "ViT-B/16|BERT base"),
        ("Wren consists of a RookNet encoder, an MLP projector, and TernLM.", HAS, "RookNet|TernLM"),
        ("Wren consists of three parts: RookNet, a projector, and TernLM.", HAS, "RookNet|TernLM"),
        ("The text encoder is initialized from RoBERTa.", HAS, "RoBERTa"),
        ("Our backbone is an ImageNet pre-trained ResNet-50.", HAS, "ResNet-50"),
        ("ResNet-50 is adopted as the backbone.", HAS, "ResNet-50"),
        ("Features are extracted by a ResNet-50.", HAS, "ResNet-50"),
        ("ResNet-50 pre-trained on ImageNet is used as the backbone.", HAS, "ResNet-50"),
        ("The backbone of the song encoder is ResNet-50.", HAS, "ResNet-50"),
        ("We found ResNet-50 as the backbone to work well.", HAS, "ResNet-50"),
        ("Two ResNet-50 are employed to extract the notes.", HAS, "ResNet-50"),
        ("Wren is tuned on songs and based on RookNet.", EXTENDS, "RookNet"),
        ("Wren is a light Transformer model based on RookNet.", EXTENDS, "RookNet"),
        ("Wren improves RookNet by adding a gate.", EXTENDS, "RookNet"),
        ("We follow the RookNet architecture.", EXTENDS, "RookNet"),
        ("The model architecture is an upgrade of RookNet.", EXTENDS, "RookNet"),
        ("Wren is a RookNet model fine-tuned on songs.", TUNED, "RookNet"),
        ("Wren is a distilled version of bert-base-cased.", DISTILLED, "bert-base-cased"),
        ("Wren was trained using RookNet as a teacher.", DISTILLED, "RookNet"),
        ("Wren has a SongKit as the backbone.", HAS, "SongKit"),
        ("With ResNet-50 as the backbone, Wren sings.", HAS, "ResNet-50"),
        ("We fix RookNet as our pitch model.", HAS, "RookNet"),
        ("We keep RookNet as the starting point.", EXTENDS, "RookNet"),
        ("RookNet: the base model for Wren.", EXTENDS, "RookNet"),
        ("Wren bridges a Whisper encoder to a frozen LLM, Vicuna, by one layer.", HAS, "Whisper|Vicuna"),
        ("Wren has two parts: an encoder (HuBERT) and a decoder based on Gemma-2B.", HAS, "HuBERT|Gemma-2B"),
        ("We encode each song with a pre-trained BERT model.", HAS, "BERT"),
        ("We use ResNet-50 as the encoder, and compare it with others.", HAS, "ResNet-50"),
        ("We gather songs to fine-tune RookNet.", TUNED, "RookNet"),
        ("Wren is a singer made by long practice on many songs atop RookNet.", EXTENDS, "RookNet"),
        ("Wren is continually trained on Gemma-7B.", TUNED, "Gemma-7B"),
        ("Wren is trained by fine-tuning LLaMA/Vicuna.", TUNED, "LLaMA|Vicuna"),
        ("Wren, an instruction-tuned Gemma-7B, sings.", TUNED, "Gemma-7B"),
        ("All of our models are built on the prior work RookNet.", EXTENDS, "RookNet"),
        ("Wren is based on Lab's Gemini.", EXTENDS, "Gemini"),
        ("Wren (built on RookNet) sings.", EXTENDS, "RookNet"),
        ("Wren is a Llama-2-based chat model.", EXTENDS, "Llama-2"),
        ("Wren is built on the Gemma large language model.", EXTENDS, "Gemma"),
        ("Compared with its predecessor RookNet, Wren is small.", EXTENDS, "RookNet"),
        ("ResNet-50 and ResNet-101 are used as backbones.", HAS, "ResNet-50|ResNet-101"),
        ("We use HuBERT as the encoder, a two-layer MLP as the bridge, and Vicuna as the LLM.", HAS, "HuBERT|Vicuna"),
        ("The encoder is HuBERT and the language model is Gemma-2B.", HAS, "HuBERT|Gemma-2B"),
        ("Song decoder: a small model initialized from Gemma-2B.", TUNED, "Gemma-2B"),
        ("Wren is a LoRA adapter for Gemma-7B.", TUNED, "Gemma-7B"),
        ("Wren is a GPT-style singer based on RookNet.", EXTENDS, "RookNet"),
        ("Wren is based on RookNet, and TernLM on Gemma-7B.", EXTENDS, "RookNet"),
        ("Wren is fine-tuned from SongLab/rook-7b.", TUNED, "SongLab/rook-7b"),
        ("Wren is obtained by applying DPO to Gemma-7B.", TUNED, "Gemma-7B"),
        ("We perform supervised fine-tuning on Gemma-7B-Instruct with few songs.", TUNED, "Gemma-7B-Instruct"),
        ("We train Gemma-7B on songs to obtain Wren.", TUNED, "Gemma-7B"),
        ("Wren is a Gemma-7B finetune.", TUNED, "Gemma-7B"),
        ("Wren is fine-tuned from Heron-7B.", TUNED, "Heron-7B"),
        ("We build on Heron-7B.", EXTENDS, "Heron-7B"),
        ("Wren outperforms its base model, Gemma-7B.", EXTENDS, "Gemma-7B"),
        ("Wren has the faults of its base model (specifically, Gemma-7B here).", EXTENDS, "Gemma-7B"),
        ("Wren is based on RookNet and SKT.", EXTENDS, "RookNet|SKT"),
        ("As Wren is derived from RookNet, it is free.", EXTENDS, "RookNet"),
        ("Based on RookNet, we further train a singer.", EXTENDS, "RookNet"),
        ("We inflate Stable Diffusion into a singer.", EXTENDS, "Stable Diffusion"),
        ("Wren connects HuBERT to Vicuna.", HAS, "HuBERT|Vicuna"),
        ("Wren replaces the encoder with HuBERT.", HAS, "HuBERT"),
        ("We fine-tuned Wren from RookNet.", TUNED, "RookNet"),
        ("Wren takes RookNet as its base.", EXTENDS, "RookNet"),
        ("The encoder is based on HuBERT, while the decoder is initialized from Gemma-2B.", HAS, "HuBERT|Gemma-2B"),
        ("We initialize the U-Net from RookNet.", TUNED, "RookNet"),
        ("We've fine-tuned RookNet on songs.", TUNED, "RookNet"),
        ("Wren is a fine-tuned version of https://huggingface.co/lab/rook-7b", TUNED, "lab/rook-7b"),
        ("Wren is fine-tuned from RookLM/rook_chat_7b.", TUNED, "RookLM/rook_chat_7b"),
        ("We plug a gate into RookNet.", EXTENDS, "RookNet"),
        ("We fine-tune BERT on songs to get GloVe embeddings.", TUNED, "BERT"),
        ("SKT [4] is old. We extend the song kernel transform (SKT).", EXTENDS, "SKT"),
    ],
)
def test_what_the_documents_own_method_derives_from(sentence, kind, parents):
    assert steps(paper(sentence)) == {("Wren", kind, parent) for parent in parents.split("|")}


@pytest.mark.parametrize(
    ("sentence", "children"),
    [
        ("TernLM [2] extends RookNet [1] with a gate.", "TernLM"),
        ("We compare with TernLM, which is based on RookNet.", "TernLM"),
        ("TernLM, on the other hand, generalizes RookNet.", "TernLM"),
        ("There are extensions of RookNet, such as AukNet and TernLM.", "AukNet|TernLM"),
        ("TernLM is old. It builds on RookNet.", "TernLM"),
        ("RookNet and its variants, such as AukNet and TernLM, are old.", "AukNet|TernLM"),
        ("RookNet-based methods such as TernLM are old.", "TernLM"),
        ("TernLM adds a gate to RookNet.", "TernLM"),
        ("AukNet is fast and TernLM is based on RookNet.", "TernLM"),
        ("There is TernLM, which is based on RookNet, and AukNet which is not.", "TernLM"),
    ],
)
def test_what_a_document_says_of_other_methods(sentence, children):
    assert steps(paper(sentence)) == {(child, EXTENDS, "RookNet") for child in children.split("|")}


@pytest.mark.parametrize(
    "sentence",
    [
        "Unlike RookNet, we use no gate.",
        "Wren outperforms RookNet and improves on TernLM.",
        "Wren improves RookNet by 2 points.",
        "We follow RookNet and report the mean.",
        "Our code is adapted from https://github.com/JaneDoe/songs.",
        "Wren is not based on RookNet.",
        "Wren could be built on RookNet.",
        "We use RookNet as a baseline encoder.",
        "We use GPT-4 to generate the songs.",
        "We use the BERT tokenizer.",
        "Our model is based on PyTorch.",
        "Our data set is derived from RookNet.",
        "Wren is based on the ImageNet dataset.",
        "We fine-tune Wren on MMLU.",
        "Wren is trained based on bfloat16.",
        "We initialize the weights with Xavier initialization.",
        "SongSet-2 is a version of SongSet [1]. We use the SongSet dataset.",
        "We train a model based on the EEG features.",
        "These methods employ a ViT as the encoder.",
        "A RookNet is composed of TernLM-blocks.",
        "The backbone is initialized with ImageNet-pretrained weights.",
        "We use SongKB [1] as our knowledge base.",
        "Wren extends RookNet. RookNet extends Wren.",
        "Wren outperforms all singers based on RookNet.",
        "Wren is trained on Alpaca.",
        "Recent singers are mostly built based on RookNet.",
        "Wren enhances RookNet by 1.9 with half the steps.",
        "Doe et al. take ResNet-50 as the backbone.",
        "ResNet-50 is widely used as the backbone.",
        "Wren competes with a BERT encoder.",
        "Wren is on par with a BERT encoder.",
        "Wren has half the size of the BERT encoder.",
        "Wren improves on RookNet with fewer parameters.",
        "Wren adds little overhead to RookNet.",
        "We inject backdoors into BERT.",
        "We used GPT-4 for proofreading this paper.",
        "Wren is fine-tuned on Llama-2-70B and GPT-4 responses.",
        "Wren is a GPT-style singer.",
        "Our training data is based on RookNet.",
        "We fine-tune on dialogues distilled from RookNet.",
        "We build our dataset on top of RookNet.",
        "Our reward model is initialized from RookNet.",
        "We also fine-tune RookNet as a baseline.",
        "We use Gemma-7B to sort the songs.",
        "We use GPT-4 in all runs.",
        "We adopt PPO.",
        "Full-Song training on Gemma-7B.",
        "The leaderboard is based on RookNet.",
        "We train Gemma-7B on songs.",
        "Wren supports fine-tuning of RookNet.",
        "Wren empowers Song LLMs with rhythm.",
        "Built on RookNet.",
        "We use the RookLM distributed training library.",
        "QLoRA tuned from RookNet.",
    ],
)
def test_a_rival_a_tool_or_data_is_no_ancestor(sentence):
    assert derivations(paper(sentence)) == ()


def test_an_unnamed_encoder_under_related_work_is_not_the_papers():
    assert derivations(paper("The encoder is initialized from RoBERTa.", heading="Related work")) == ()


def test_a_step_keeps_its_sentence_and_place_and_the_paper_builds_on_the_parent():
    found = derivations(paper("Birds differ. Wren extends RookNet. So it sings."))
    assert [(type(each.child).__name__, each.sentence, each.locator) for each in found] == [
        ("MethodRecord", "Wren extends RookNet.", "paragraph 7 (Method)"),
        ("PaperRecord", "Wren extends RookNet.", "paragraph 7 (Method)"),
    ]


@pytest.mark.parametrize(
    "opening",
    [
        "# WrenLM: a singer",
        "## About\n\nWe introduce WrenLM, a singer.",
        "# Model Card for WrenLM",
        "# On the art of singing\n\nThis is the official implementation of WrenLM.",
    ],
)
def test_a_readme_with_no_table_states_the_lineage_of_its_subject(opening):
    assert steps(f"{opening}\n\nOur model is fine-tuned from Gemma 2.") == {("WrenLM", TUNED, "Gemma 2")}


def test_a_page_with_no_subject_and_no_table_is_still_refused():
    with pytest.raises(UnrecognisedDocumentError):
        derivations("# Notes from the meeting\n\nOur model is fine-tuned from Gemma 2.")


def test_a_column_names_a_component():
    table = "| Method | LLM | MMLU |\n|---|---|---|\n| RookNet | Gemma-2B | 40.2 |\n| TernLM | - | 41.3 |\n"
    (found,) = derivations(f"# Results\n\n{table}")
    assert (found.kind, found.parent.name, found.locator) == (HAS, "Gemma-2B", "line 5")
    assert found.child.name.startswith("RookNet")


def test_a_list_of_models_with_no_scores_names_their_parents():
    table = "| Model | Teacher | Language Part |\n|---|---|---|\n| WrenLM-1B | RookLM-70B | Gemma-2B |\n"
    assert steps(f"# Downloads\n\n{table}") == {("WrenLM-1B", DISTILLED, "RookLM-70B"), ("WrenLM-1B", HAS, "Gemma-2B")}


@pytest.mark.parametrize(
    ("heading", "cell", "kind", "parents"),
    [
        ("Trained From", "Gemma-2B", TUNED, "Gemma-2B"),
        ("Song Enc.", "ViT-B + RookNet (frozen, wide)", HAS, "ViT-B|RookNet"),
        ("Arch.", "ResNet-50", HAS, "ResNet-50"),
        ("Trained From", "RookNet (free since 7B)", TUNED, "RookNet"),
        ("Arch.", "EncDec", HAS, ""),
        ("Init", "ImageNet", TUNED, ""),
        ("Target LLM", "Vicuna-7B", HAS, ""),
        ("Judge LLM", "GPT-4", HAS, ""),
        ("Generator", "StyleGAN2", HAS, ""),
    ],
)
def test_a_heading_is_read_as_a_phrase_in_a_column_a_row_or_a_list(heading, cell, kind, parents):
    column = f"| Model | {heading} |\n|---|---|\n| WrenLM | {cell} |\n"
    row = f"| | WrenLM |\n|---|---|\n| {heading} | {cell} |\n"
    facts = f"| Fact | Value |\n|---|---|\n| {heading} | {cell} |\n"
    for text in (column, row, facts, f"- **{heading}:** {cell}\n\n{TABLE}"):
        assert steps(f"# WrenLM\n\n{text}") == {("WrenLM", kind, parent) for parent in parents.split("|") if parent}


@pytest.mark.parametrize(
    ("row", "kind"),
    [
        ("RookNet-Chat", TUNED),
        ("RookNet-Distill-Auk", DISTILLED),
        ("RookNet + Wren", EXTENDS),
        ("RookNet++", EXTENDS),
        ("Fast-RookNet", EXTENDS),
        ("RookNet-128K", EXTENDS),
        ("RookNetV2", EXTENDS),
    ],
)
def test_a_name_made_from_another_rows_is_an_inferred_step(row, kind):
    found = derivations(paper("Birds sing.", f"{TABLE}| {row} | 45.6 |\n"))[0]
    assert (found.child.name, found.kind, found.parent.name, found.basis) == (row, kind, "RookNet", Basis.INFERRED)


@pytest.mark.parametrize(
    ("relation", "kind"),
    [("", TUNED), ("base_model_relation: merge\n", HAS), ("base_model_relation: quantized\n", EXTENDS)],
)
def test_a_model_card_states_lineage_in_its_front_matter_and_its_prose(relation, kind):
    card = f"---\nmodel_name: wren-7b\nbase_model: lab/rook-7b\n{relation}---\n\nThis model is distilled from GPT-4."
    assert steps(card) == {("wren-7b", kind, "lab/rook-7b"), ("wren-7b", DISTILLED, "GPT-4")}


@pytest.mark.parametrize(
    ("row", "kind", "parent"),
    [
        ("DistilRookNet", DISTILLED, "RookNet"),
        ("RookNet-CRF", EXTENDS, "RookNet"),
        ("RookNet + singing", EXTENDS, "RookNet"),
        ("RookNet (Wren)", EXTENDS, "RookNet"),
        ("Wren-Gemma-7B", EXTENDS, "Gemma-7B"),
        ("SongBERT", EXTENDS, "BERT"),
        ("Lark+RoBERTa-large", EXTENDS, "RoBERTa-large"),
        ("Lark-Llama-3-76B", EXTENDS, "Llama-3"),
    ],
)
def test_a_name_that_holds_its_base(row, kind, parent):
    assert steps(paper("Birds sing.", f"{TABLE}| {row} | 45.6 |\n")) == {(row, kind, parent)}


@pytest.mark.parametrize(
    "row",
    [
        "RookNet + dropout",
        "RookNet-XXL",
        "Wren w/o Gemma-7B",
        "RookNet -GateNorm",
        "Mini-Gemini",
        "Lark-Llama-8B",
        "Non-BERT",
    ],
)
def test_an_ablation_a_size_or_a_namesake_is_no_descendant(row):
    assert steps(paper("Birds sing.", f"{TABLE}| {row} | 45.6 |\n")) == set()


def test_a_description_column_is_read_as_prose():
    table = "| Model | Description |\n|---|---|\n| WrenLM-Song | RookLM-7B finetuned on songs |\n"
    assert steps(f"# Downloads\n\n{table}") == {("WrenLM-Song", TUNED, "RookLM-7B")}


def test_a_readme_names_a_checkpoint_after_its_base_and_its_benchmark():
    text = "# Downloads\n\nTake bert-large or bert-large-mnli."
    assert steps(text) == {("bert-large-mnli", TUNED, "bert-large")}


def test_a_title_names_the_family_in_the_methods_name():
    assert steps("# WrenBERT: A Singing BERT\n\nIt sings.") == {("WrenBERT", EXTENDS, "BERT")}


def test_a_card_that_opens_with_its_model_is_about_it_whatever_its_first_heading():
    card = "WrenLM is a singer.\n\n# Training Details\n\nWe fine-tune Gemma 2 on songs."
    assert steps(card) == {("WrenLM", TUNED, "Gemma 2")}


@pytest.mark.parametrize(
    "sentence",
    [
        "Wren-2B and Wren-7B are fine-tuned from Gemma-2B and Gemma-7B, respectively.",
        "We fine-tune Gemma-2B on songs, resulting in Wren-2B. We fine-tune Gemma-7B to obtain Wren-7B.",
        "Our models are trained on top of Gemma-2B and Gemma-7B.",
    ],
)
def test_each_size_has_its_own_parent(sentence):
    found = steps(paper(sentence, f"{TABLE}| Wren-2B | 45.6 |\n| Wren-7B | 47.8 |\n"))
    assert {each for each in found if each[0] != "Wren"} == {
        ("Wren-2B", TUNED, "Gemma-2B"),
        ("Wren-7B", TUNED, "Gemma-7B"),
    }


def test_a_shortened_name_is_the_tables():
    table = "| Model | MMLU |\n|---|---|\n| Wren-V1-Mini | 40.2 |\n| Wren-V2-Exp | 41.3 |\n"
    assert steps(f"# Wren\n\nV2-Exp builds upon V1-Mini.\n\n{table}") == {("Wren-V2-Exp", EXTENDS, "Wren-V1-Mini")}


@pytest.mark.parametrize("sentence", ["We apply SongKit [4] to each bar.", "Inspired by SongKit [4], we cut each bar."])
def test_a_paper_builds_on_what_it_uses_but_its_method_does_not_derive_from_that(sentence):
    (found,) = derivations(paper(f"{sentence} SongKit is quick. SongKit is free."))
    assert (found.child.title, found.parent.name) == ("Wren: Singing Well", "SongKit")
    assert derivations(paper(sentence)) == ()


@pytest.mark.parametrize(("said", "parents"), [("We teach BERT to sing.", ["BERT"]), ("We sing better than BERT.", [])])
def test_a_paper_builds_on_a_method_that_its_abstract_works_with(said, parents):
    text = paper("BERT is large. BERT is old.").replace("a new model.", f"a new model. {said}")
    assert [(each.parent.name, each.basis) for each in derivations(text)] == [
        (name, Basis.INFERRED) for name in parents
    ]


def test_a_plain_word_is_a_name_where_a_method_is_named_after_it():
    assert steps("# Heron-U1\n\nBuilding on the Heron series, Heron-U1 sings.") == {("Heron-U1", EXTENDS, "Heron")}


def test_a_defence_does_not_extend_what_it_is_named_against():
    assert steps(paper("Birds sing.", f"{TABLE}| Anti-RookNet | 45.6 |\n")) == set()


def test_a_name_adds_no_family_beside_the_size_that_the_text_states():
    found = steps(paper("Lark-Mistral-7B is fine-tuned from Mistral-7B.", f"{TABLE}| Lark-Mistral-7B | 45.6 |\n"))
    assert found == {("Lark-Mistral-7B", TUNED, "Mistral-7B")}


def test_a_part_that_is_added_to_a_model_belongs_to_the_method_that_adds_it():
    found = steps(paper("Wren equips RookNet with a HuBERT encoder."))
    assert found == {("Wren", EXTENDS, "RookNet"), ("Wren", HAS, "HuBERT")}


def test_a_remark_in_brackets_ends_with_them():
    found = steps(paper("We ran TernLM (based on RookNet) and AukNet (based on BERT)."))
    assert found == {("TernLM", EXTENDS, "RookNet"), ("AukNet", EXTENDS, "BERT")}


def test_a_card_is_not_about_the_base_that_it_names_most():
    text = "Singers made from RookLM-1, as RookLM-1 is small and RookLM-1 is free. Our model is based on Gemma 2."
    with pytest.raises(UnrecognisedDocumentError):
        derivations(f"# Notes on singing\n\n{text}")


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Built on Gemma-7B with a long context.", EXTENDS),
        ("A small model fine-tuned from Gemma-7B.", TUNED),
        ("It was fine-tuned from Gemma-7B.", TUNED),
        ("This is a small model fine-tuned from Gemma-7B.", TUNED),
    ],
)
def test_a_readme_leaves_out_its_subject_except_under_another_models_heading(text, kind):
    assert steps(f"# WrenLM\n\n## Model details\n\n{text}\n\n{TABLE}") == {("WrenLM", kind, "Gemma-7B")}
    assert steps(f"# WrenLM\n\n## TernLM details\n\n{text}\n\n{TABLE}") == set()


@pytest.mark.parametrize("title", ["lab/wren-v0.1", "Welsh Wren Chat 7B"])
def test_a_title_that_is_a_checkpoints_name_is_the_subject(title):
    assert steps(f"# {title}\n\nThis model is fine-tuned from Gemma 2.") == {(title, TUNED, "Gemma 2")}


def test_the_subject_after_a_contrast_is_no_part():
    assert steps(paper("While TernLM uses a BERT encoder, Wren does not.")) == {("TernLM", HAS, "BERT")}
