"""Where an embedding model's files are: in a folder, or on the Hugging Face Hub."""

import hashlib
import json
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from kg.errors import KgError

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_WEIGHTS = ("onnx/model.onnx", "model.onnx")
_TOKENIZER = "tokenizer.json"
_POOLING = "1_Pooling/config.json"
_HUB_NAME = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?:/(\w[\w./-]*\.onnx))?", re.ASCII)
_HOW_TO_GET = (
    f"Name an ONNX model on the Hugging Face Hub, such as {DEFAULT_MODEL}, or a folder that holds {_TOKENIZER} and "
    f"model.onnx, with --embedding-model or KG_EMBEDDING_MODEL. With a network, `hf download {DEFAULT_MODEL} "
    f"{_TOKENIZER} {_WEIGHTS[0]} --local-dir FOLDER` makes such a folder."
)


class EmbeddingModelError(KgError):
    """The embedding model cannot be had, or cannot be run. The message says how to get one."""


def unusable(name: str, cause: str) -> EmbeddingModelError:
    return EmbeddingModelError(f"The embedding model '{name}' cannot be used: {cause.rstrip('.')}. {_HOW_TO_GET}")


def missing_extra(package: object) -> EmbeddingModelError:
    return EmbeddingModelError(f"Ranking by meaning needs {package}: install results-kg with its extra `embeddings`.")


def require_extra() -> None:
    if absent := [package for package in ("numpy", "onnxruntime", "tokenizers") if find_spec(package) is None]:
        raise missing_extra(", ".join(absent))


@dataclass(frozen=True)
class ModelFiles:
    name: str
    weights: Path
    tokenizer: Path
    pools_first_token: bool

    def digest(self) -> str:
        """By content, so that a model keeps its vectors when it moves, and loses them when it changes."""
        whole = hashlib.sha256(bytes([self.pools_first_token]))
        outside_weights = [self.weights.with_name(self.weights.name + ending) for ending in ("_data", ".data")]
        try:
            for path in (self.weights, self.tokenizer, *filter(Path.exists, outside_weights)):
                with path.open("rb") as file:
                    whole.update(hashlib.file_digest(file, "sha256").digest())
        except OSError as error:
            raise unusable(self.name, str(error)) from None
        return whole.hexdigest()[:16]


def _pools_first_token(name: str, path: Path | None) -> bool:
    """sentence-transformers says so in a file. Most other models take the mean of the tokens."""
    try:
        config = json.loads(path.read_bytes()) if path else {}
        return bool(config.get("pooling_mode_cls_token")) or config.get("pooling_mode") == "cls"
    except (ValueError, AttributeError, RecursionError):
        raise unusable(name, f"its {_POOLING} is no JSON object") from None


def _gathered(name: str, weights: str | None, get: Callable[[str], Path | None]) -> ModelFiles:
    wanted = (weights,) if weights else _WEIGHTS
    if not (found := next(filter(None, map(get, wanted)), None)):
        raise unusable(name, f"it has no {' or '.join(wanted)}")
    if not (tokenizer := get(_TOKENIZER)):
        raise unusable(name, f"it has no {_TOKENIZER}")
    return ModelFiles(name, found, tokenizer, _pools_first_token(name, get(_POOLING)))


def _on_disk(name: str, path: Path) -> ModelFiles:
    folder = path if path.is_dir() else path.parent.parent if path.parent.name == "onnx" else path.parent
    weights = None if path.is_dir() else str(path.relative_to(folder))
    return _gathered(name, weights, lambda file: folder / file if (folder / file).is_file() else None)


def _hub_cause(error: Exception) -> str:
    from huggingface_hub import constants

    if constants.HF_HUB_OFFLINE:
        return "it is not downloaded yet, and HF_HUB_OFFLINE is set"
    responses = (getattr(each, "response", None) for each in (error, error.__cause__))
    status = next((response.status_code for response in responses if response is not None), None)
    if status in (401, 403, 404):
        return f"there is no such folder, and the Hub has no such model or does not give it out (HTTP {status})"
    detail = f"HTTP {status}" if status else str(error.__cause__ or error).partition("\n")[0]
    return f"there is no such folder, and the download from the Hub failed ({detail})"


def _on_hub(name: str, repository: str, weights: str | None, on_download: Callable[[str], None]) -> ModelFiles:
    try:
        from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache
    except ImportError:
        raise missing_extra("huggingface_hub") from None

    def get(file: str) -> Path | None:
        try:
            # What was downloaded once, or found to be absent, needs no network.
            if (cached := try_to_load_from_cache(repository, file)) is not None:
                return Path(cached) if isinstance(cached, str) else None
            if file.endswith(".onnx"):
                on_download(f"Downloading {file} of {repository}")
            return Path(hf_hub_download(repository, file))
        except errors.RemoteEntryNotFoundError:
            return None
        except Exception as error:  # Those of the HTTP client, which differs between versions, have no common base.
            if file == _POOLING and isinstance(error, errors.LocalEntryNotFoundError):
                return None
            raise unusable(name, _hub_cause(error)) from None

    return _gathered(name, weights, get)


def find_model(given: str | os.PathLike[str] | None, on_download: Callable[[str], None]) -> ModelFiles:
    name = os.fspath(given or os.environ.get("KG_EMBEDDING_MODEL") or DEFAULT_MODEL)
    try:
        if (path := Path(name).expanduser()).exists():
            return _on_disk(name, path.absolute())
    except (OSError, RuntimeError) as error:
        raise unusable(name, str(error)) from None
    if not (hub_name := _HUB_NAME.fullmatch(name)):
        raise unusable(name, "there is no such folder, and a name on the Hub is OWNER/MODEL")
    return _on_hub(name, hub_name[1], hub_name[2], on_download)
