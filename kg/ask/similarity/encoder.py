"""A text as a vector of length one, by an ONNX model."""

import os
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kg.ask.similarity.model_files import ModelFiles, missing_extra, unusable

Vectors = NDArray[np.float32]

MOST_TOKENS = 256
# Far more than the tokens that are kept, so that a book is not tokenised to its end.
_MOST_CHARACTERS = 20_000
_ERRORS_ARE_RAISED_ONLY = 4


def _threads() -> int:
    """ONNX Runtime does not read OMP_NUM_THREADS itself. Zero leaves the choice to it."""
    given = os.environ.get("OMP_NUM_THREADS", "")
    return int(given) if given.isdecimal() else 0


class Encoder:
    """The model is loaded for the first text, so that a question on kept vectors does without it."""

    def __init__(self, files: ModelFiles, most_tokens: int = MOST_TOKENS) -> None:
        self._files = files
        self._most_tokens = most_tokens
        self.key = f"{files.digest()}-{most_tokens}"

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        # Unless told so before its import, ONNX Runtime reports its use to its makers.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(str(self._files.tokenizer))
        # A tokenizer.json may bring a shorter cut, and padding, of its own.
        tokenizer.enable_truncation(self._most_tokens)
        tokenizer.no_padding()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = _threads()
        options.log_severity_level = _ERRORS_ARE_RAISED_ONLY
        session = onnxruntime.InferenceSession(str(self._files.weights), options, ["CPUExecutionProvider"])
        return tokenizer, session

    def _pooled(self, text: str) -> Vectors:
        tokenizer, session = self._loaded
        ids = np.array([tokenizer.encode(text).ids], dtype=np.int64)
        offered = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        inputs = {each.name: offered[each.name] for each in session.get_inputs() if each.name in offered}
        names = [each.name for each in session.get_outputs()]
        name = "sentence_embedding" if "sentence_embedding" in names else names[0]
        if name == "logits":
            raise ValueError("it gives logits, not embeddings")
        output: Vectors = np.asarray(session.run([name], inputs)[0][0], dtype=np.float32)
        if output.ndim == 2:
            output = output[0] if self._files.pools_first_token else output.mean(axis=0)
        if output.ndim != 1 or not np.isfinite(output).all():
            raise ValueError("what it gives is no vector of numbers")
        return output

    def encode(self, text: str) -> Vectors:
        """One text at a time: padding costs a CPU more than a batch saves, and no vector depends on another text."""
        try:
            vector = self._pooled(text[:_MOST_CHARACTERS].encode(errors="replace").decode())
        except ImportError as error:
            raise missing_extra(f"a package that does not load ({error})") from None
        except Exception as error:  # ONNX Runtime's errors have no narrower base.
            raise unusable(self._files.name, " ".join(str(error).split())) from None
        return vector / (np.linalg.norm(vector) or np.float32(1))
