"""How a model was run on a data set, by OpenCompass's configuration."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from kg.extract.fields import Fields, Settings, digest, mapping, name, number, sequence, settings_of, spelled
from kg.extract.harnesses.argument_roles import has_role, plain_key
from kg.extract.harnesses.arguments import cleaned, joined, merged, settings_from
from kg.extract.harnesses.evaluated_model import evaluated_model
from kg.extract.harnesses.opencompass_config import Dump
from kg.extract.harnesses.vocabulary import is_listed
from kg.read.document import Document

HARNESS = "OpenCompass"

_SCOPES = ("any", HARNESS)
_SLICE = re.compile(r"\[0?:(\d*)\]")
_SPECIAL_TOKEN = re.compile(r"\s*(?:<.*>|\[/?[A-Z_]+\])\s*")
_COLDEST = Decimal("0.00001")
"""LMDeploy refuses a temperature of 0, so its users write one such as this."""
_DEFINING = ("type", "path", "name", "reader_cfg", "infer_cfg", "eval_cfg")
_READ_APART = ("type", "meta_template", "stop_words", "end_str", "max_out_len", "pred_postprocessor")


@dataclass
class ConfiguredRun:
    """The settings of one summary's cells."""

    dumps: Sequence[Dump]
    document: Document
    _known: dict[tuple[int, str, str], Settings] = field(default_factory=dict)

    def model(self, heading: str) -> Fields:
        return self.dumps[0].models.get(heading, {}) if self.dumps else {}

    def settings(self, heading: str, label: str) -> Settings | None:
        """None where the summary's own configuration lacks the model or the data set."""
        own = [self._of_group(at, heading, label) for at in range(len(self.dumps))]
        if not own or own[0] is None:
            return None
        # An answer that is there already is not made again, whatever has changed since.
        parts = self.dumps[0].parts(label)
        differing = {
            key
            for at, dump in enumerate(self.dumps)
            for part in parts
            if at and heading in dump.models and part in dump.datasets and part in self.dumps[0].datasets
            for key, _ in self._of_dataset(at, heading, part).items() ^ self._of_dataset(0, heading, part).items()
        }
        return joined(own[0], settings_of({"unrecorded": [f"{key} (changed on reuse)" for key in sorted(differing)]}))

    def _of_group(self, at: int, heading: str, label: str) -> Settings | None:
        dump = self.dumps[at]
        parts = dump.parts(label) if heading in dump.models else []
        members = [self._of_dataset(at, heading, part) for part in parts if part in dump.datasets]
        if not members or label in dump.datasets:
            return members[0] if members else None
        groups = [dump.groups[part] for part in parts if part not in dump.datasets]
        settings = merged(members)
        # A limit on one subject is not a limit on all.
        definition = _digest([groups, [(each["task_definition"], each.get("limit")) for each in members]])
        return settings | {"task_definition": definition}

    def _of_dataset(self, at: int, heading: str, label: str) -> Settings:
        if (key := (at, heading, label)) not in self._known:
            dump = self.dumps[at]
            model, dataset = dump.models[heading], dump.datasets[label]
            calls = _call_settings(model, mapping(dataset, "infer_cfg", "inferencer"))
            of_data = joined(_data_settings(dataset), _judging(dataset, dump.judges, self.document.name))
            self._known[key] = joined(joined(calls, of_data), _description(model, self.document))
        return self._known[key]


def _short(path: object) -> str:
    """A class or a function is the same from whichever module it is imported."""
    return name(path).rpartition(".")[2]


def _portable(value: object, key: str = "") -> object:
    """Without the judge, bookkeeping, and the folders and modules that differ between machines."""
    if isinstance(value, dict):
        pairs = ((plain_key(inner), each) for inner, each in value.items())
        return {
            inner: _portable(each, inner)
            for inner, each in pairs
            if each is not None and inner not in ("judge_cfg", "test_range") and not _is_bookkeeping(inner)
        }
    if isinstance(value, list):
        return [_portable(each, key) for each in value]
    if isinstance(value, str) and key.endswith("path"):
        return value.rstrip("/").rpartition("/")[2]
    return _short(value) if key == "type" else cleaned(value)


def _is_bookkeeping(key: str) -> bool:
    return has_role(key, "bookkeeping", _SCOPES)


def _digest(value: object) -> str:
    return digest(json.dumps(value, sort_keys=True, default=str).encode())


def _under(value: object, key: str) -> Iterator[object]:
    """The values of a key at any depth."""
    for inner, each in value.items() if isinstance(value, dict) else enumerate(sequence(value)):
        yield from [each] if inner == key else _under(each, key)


def _limit(test_range: object) -> str:
    """A slice takes the items in their order, and a number draws that many or that share."""
    if not isinstance(test_range, str):
        return f"{spelled(test_range)} at random" if test_range else ""
    text = "".join(test_range.split())
    return found[1] if (found := _SLICE.fullmatch(text)) else text


def _data_settings(dataset: Fields) -> Settings:
    others = {key: each for key, each in dataset.items() if key not in _DEFINING}
    stated = {
        "limit": _limit(mapping(dataset, "reader_cfg").get("test_range")),
        "task_definition": _digest(_portable({key: dataset.get(key) for key in _DEFINING})),
        "samples": None if others.get("n") == 1 else others.get("n"),
    }
    arguments = {key: each for key, each in others.items() if key != "n" and (key, each) != ("k", 1)}
    return joined(settings_from(HARNESS, mapping(_portable(arguments)), of_task=True), settings_of(stated))


def _judging(dataset: Fields, of_run: Sequence[Fields], file: str) -> Settings:
    """A summary of one of several judges is named after it."""
    judges = list(map(mapping, _under(dataset.get("eval_cfg"), "judge_cfg")))
    if _short(mapping(dataset, "eval_cfg", "evaluator").get("type")) == "LMEvaluator":
        named = [each for each in of_run if f"_by_{name(each.get('abbr'))}." in file]
        judges += [dict(each) for each in named or of_run] or [{}]
    names = [name(each.get("path")) or name(each.get("abbr")) for each in judges]
    stated = {
        "judge": cleaned(names),
        "judge_options": [_call_settings(each, {}) for each in judges if each],
        # Without one in the configuration, the judge is named by an environment variable.
        "unrecorded": None if all(names) else "judge",
    }
    return settings_of(stated)


def _stops(model: Fields) -> list[str]:
    given = (*sequence(model.get("stop_words")), model.get("end_str"))
    return [each for each in given if isinstance(each, str) and each]


def _call_settings(model: Fields, inferencer: Fields) -> Settings:
    """The data set's token budget overrides the model's. Scoring given texts takes no generation arguments."""
    given = {key: each for key, each in model.items() if key not in _READ_APART}
    stated = {
        "chat_template": bool(model.get("meta_template")) or _is_chat(_short(model.get("type"))),
        "system_prompt": cleaned(list(_under(model.get("meta_template"), "prompt"))),
    }
    if is_listed("OpenCompass inferencer that scores texts", _short(inferencer.get("type"))):
        loading = {key: each for key, each in given.items() if not has_role(key, "only in generation", _SCOPES)}
        return joined(settings_from(HARNESS, loading), settings_of(stated))
    for block in ("gen_config", "generation_kwargs", "engine_config"):
        given[block] = {key: each for key, each in mapping(given, block).items() if key != "max_new_tokens"}
    generation = {
        "max_tokens": inferencer.get("max_out_len") or model.get("max_out_len"),
        # Each model has its own tokens for the end of a turn.
        "stop": [each for each in _stops(model) if not _SPECIAL_TOKEN.fullmatch(each)],
        "answer_extraction": _portable(model.get("pred_postprocessor")),
    }
    settings = _as_greedy(settings_from(HARNESS, given))
    return joined(joined(settings, settings_from(HARNESS, generation)), settings_of(stated))


def _is_chat(kind: str) -> bool:
    return "chattemplate" in kind.lower() or kind.startswith("OpenAI")


def _as_greedy(settings: Settings) -> Settings:
    """Each back end has its own way to say that nothing is sampled."""
    temperature = number(settings.get("temperature"))
    is_cold = temperature is not None and temperature <= _COLDEST
    if not (is_cold or settings.get("do_sample") == "no" or settings.get("top_k") == "1"):
        return {key: text for key, text in settings.items() if key != "do_sample" or temperature is None}
    kept = {key: text for key, text in settings.items() if key not in ("do_sample", "top_k", "top_p")}
    return kept | {"temperature": "0"}


def _description(model: Fields, document: Document) -> Settings:
    """Two runs under one heading may have loaded other weights, and are then no repeats."""
    loading = {**mapping(model, "engine_config"), **mapping(model, "model_kwargs"), **model}
    kind = name(model.get("type"))
    details = {
        "weights": model.get("path"),
        "adapter": model.get("peft_path"),
        "revision": loading.get("revision"),
        "class": None if kind.startswith("opencompass.") else _short(kind),
    }
    described = evaluated_model(loading, document).settings
    return described | settings_of({"details": cleaned(details)})
