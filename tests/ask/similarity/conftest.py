"""A model that needs no network: each word that it knows is one axis, so a cosine can be worked out by hand."""

import json
from importlib.util import find_spec

import pytest

WORDS = ["cats", "dogs", "birds", "prompting", "pruning", "reasoners"]


def _tokenizer():
    cut_short = {"max_length": 2, "direction": "Right", "strategy": "LongestFirst", "stride": 0}
    vocabulary = {word: number for number, word in enumerate(["[UNK]", *WORDS])}
    return {
        "version": "1.0",
        "truncation": cut_short,
        "added_tokens": [],
        "normalizer": {"type": "Lowercase"},
        "pre_tokenizer": {"type": "Whitespace"},
        "model": {"type": "WordLevel", "vocab": vocabulary, "unk_token": "[UNK]"},
    }


@pytest.fixture
def make_model(tmp_path):
    if not all(map(find_spec, ("onnx", "onnxruntime", "tokenizers"))):
        pytest.skip("needs the extras `embeddings` and `dev`")
    import numpy as np
    from onnx import TensorProto, helper, numpy_helper

    def make(name="model", output="last_hidden_state", width=8):
        table = numpy_helper.from_array(np.eye(len(WORDS) + 1, width, -1, dtype=np.float32), "table")
        graph = helper.make_graph(
            [helper.make_node("Gather", ["table", "input_ids"], [output])],
            "words",
            [helper.make_tensor_value_info("input_ids", TensorProto.INT64, ["texts", "tokens"])],
            [helper.make_tensor_value_info(output, TensorProto.FLOAT, ["texts", "tokens", width])],
            [table],
        )
        folder = tmp_path / name
        (folder / "onnx").mkdir(parents=True)
        model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)])
        (folder / "onnx/model.onnx").write_bytes(model.SerializeToString())
        (folder / "tokenizer.json").write_text(json.dumps(_tokenizer()))
        return folder

    return make


@pytest.fixture
def model(make_model, monkeypatch):
    monkeypatch.setenv("KG_EMBEDDING_MODEL", str(folder := make_model()))
    return folder


@pytest.fixture
def add_papers(graph, tmp_path):
    def add(name="papers.jsonl", **abstracts):
        rows = [
            {"title": title, "abstract": abstract, "venue": "Pets", "year": 2024}
            for title, abstract in abstracts.items()
        ]
        (tmp_path / name).write_text("".join(json.dumps(row) + "\n" for row in rows))
        assert graph.ingest(tmp_path / name)[0].status in ("added", "replaced")

    return add


@pytest.fixture
def pets(graph, model, add_papers):
    add_papers(Alpha="cats", Beta="cats dogs", Gamma="cats dogs dogs", Delta="birds")
    return graph


@pytest.fixture
def encoded(model, monkeypatch):
    """The texts that the model is given."""
    from kg.ask.similarity.encoder import Encoder

    texts, encode = [], Encoder.encode
    monkeypatch.setattr(Encoder, "encode", lambda self, text: texts.append(text) or encode(self, text))
    return texts
