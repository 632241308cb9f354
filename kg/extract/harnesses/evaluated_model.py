"""The model that a run evaluated, from the arguments that loaded it."""

import re
from dataclasses import dataclass

from kg.extract.fields import Fields, Settings, name, settings_of, spelled
from kg.extract.harnesses.argument_roles import names_of
from kg.extract.harnesses.arguments import cleaned
from kg.extract.harnesses.secrets import without_secrets
from kg.extract.harnesses.vocabulary import is_listed, method_for
from kg.read.document import Document
from kg.records import MethodRecord, Notice

_COMMIT = re.compile(r"[0-9a-f]{7,40}")
_OFF = ("", "no", "false", "none")


@dataclass(frozen=True, slots=True)
class EvaluatedModel:
    method: MethodRecord
    written: str
    settings: Settings
    """Its base, revision, number type, quantisation and tokenizer. `settings_from` reads the other arguments."""
    notices: list[Notice]


def evaluated_model(arguments: Fields, document: Document, otherwise: str = "") -> EvaluatedModel:
    """`otherwise` is the model's name where no argument gives one."""
    loaded = without_secrets(_first(arguments, "names the model") or otherwise)
    adapter = without_secrets(_first(arguments, "names an adapter"))
    method, notices = method_for(adapter or loaded, document)
    revision = spelled(arguments.get("revision"))
    is_commit = bool(_COMMIT.fullmatch(revision))
    # A branch such as "step1000" holds other weights than the released model.
    branch = "" if is_commit or revision.lower() in (*_OFF, "main", "master") else revision
    if checkpoint := " ".join(filter(None, (branch, name(arguments.get("subfolder"))))):
        method = f"{method} ({checkpoint})"
    base = loaded if adapter else name(arguments.get("base_model") or arguments.get("model_base"))
    dtype = spelled(arguments.get("dtype") or arguments.get("torch_dtype")).removeprefix("torch.")
    tokenizer, back_end = _first(arguments, "names the tokenizer"), name(arguments.get("backend"))
    described = {
        "base_model": method_for(base, document)[0] if base else None,
        "model_revision": revision if is_commit else None,
        "model_dtype": None if dtype == "auto" else dtype,
        "quantization": _quantization(arguments),
        "architecture": back_end if is_listed("architecture", back_end) else None,
        "details": {"tokenizer": None if tokenizer in (loaded, adapter) else cleaned(tokenizer)},
    }
    written = f"{loaded} + {adapter}" if adapter and loaded else adapter or loaded or method
    return EvaluatedModel(MethodRecord(method), written, settings_of(described), notices)


def _first(arguments: Fields, role: str) -> str:
    return next((text for key in names_of(role) if (text := name(arguments.get(key))).lower() not in _OFF), "")


def _quantization(arguments: Fields) -> str:
    used = ((key, spelled(arguments.get(key))) for key in names_of("quantises"))
    return ", ".join(key if text.lower() in ("yes", "true") else text for key, text in used if text.lower() not in _OFF)
