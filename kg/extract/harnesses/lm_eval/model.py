"""The model of a run. `config.model` is normally only the back end that loaded it."""

import re
from dataclasses import dataclass

from kg.extract.harnesses.fields import Fields, Settings, mapping, name, settings_of, spelled
from kg.extract.harnesses.models import identified
from kg.extract.harnesses.vocabulary import listed
from kg.read.document import Document
from kg.records import MethodRecord, Notice

_COMMIT = re.compile(r"[0-9a-f]{7,40}")
_OFF = ("", "no", "false", "none")


@dataclass(frozen=True, slots=True)
class Model:
    method: MethodRecord
    written: str
    settings: Settings
    notices: list[Notice]


def config_of(data: Fields) -> Fields:
    return mapping(data, "config") or mapping(data, "config_general")


def arguments(value: object) -> Fields:
    """From a mapping, or from `key=value,key=value`."""
    if not isinstance(value, str):
        return mapping(value)
    pairs = (part.partition("=") for part in value.split(","))
    return {key.strip(): text.strip().strip("'\"") for key, equals, text in pairs if equals}


def _loaded(data: Fields, config: Fields, given: Fields) -> str:
    back_end = name(config.get("model"))
    candidates = [given.get(key) for key in listed("model argument")]
    candidates += [config.get("model_name"), back_end if "/" in back_end else None]
    # Given no name, the harness makes up eight letters and digits.
    if not re.fullmatch(r"[a-z0-9]{8}", name(data.get("model_name"))):
        candidates.append(data.get("model_name"))
    return next(filter(None, map(name, candidates)), "")


def _quantization(given: Fields) -> str:
    used = ((key, spelled(given.get(key))) for key in listed("quantising argument"))
    return ", ".join(key if text.lower() in ("yes", "true") else text for key, text in used if text.lower() not in _OFF)


def model_of(data: Fields, document: Document) -> Model:
    config = config_of(data)
    given = arguments(config.get("model_args"))
    loaded = _loaded(data, config, given)
    adapter = next((text for key in ("peft", "delta", "lora_local_path") if (text := name(given.get(key)))), "")
    adapter = "" if adapter.lower() in _OFF else adapter
    method, notices = identified(adapter or loaded, document)
    revision = spelled(given.get("revision") or config.get("model_revision"))
    is_commit = bool(_COMMIT.fullmatch(revision))
    # A branch such as "step1000" holds other weights than the released model.
    branch = "" if is_commit or revision.lower() in (*_OFF, "main", "master") else revision
    if checkpoint := " ".join(filter(None, (branch, name(given.get("subfolder"))))):
        method = f"{method} ({checkpoint})"
    dtype = spelled(config.get("model_dtype") or given.get("dtype")).removeprefix("torch.")
    described = {
        "base_model": identified(loaded, document)[0] if adapter and loaded else None,
        "model_revision": revision if is_commit else None,
        "model_dtype": None if dtype == "auto" else dtype,
        "quantization": _quantization(given),
        "thinking": given.get("enable_thinking"),
    }
    written = f"{loaded} + {adapter}" if adapter and loaded else adapter or loaded or method
    return Model(MethodRecord(method), written, settings_of(described), notices)
